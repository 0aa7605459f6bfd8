//! Runs the scenes of `tests/pinned` and panics unless each gives its pinned digest, on every SIMD level
//! and on one thread and four. `.ci/architectures` runs this on other processors.
//!
//! The digests are this program's own output: they say that all platforms agree, not that they are right.
//! The scenes have their own numbers, so retuning the built-in materials does not move them.

use emberfield::rules::{Source, decode};
use emberfield::{Result, Rules, SimdLevel, Threads, World, WorldDef};
use serde_json::{Map, Value};

const RULES: &str = include_str!("../../pinned/rules.toml");
const SCENES: [(&str, &str, u64); 4] = [
    ("heat", include_str!("../../pinned/heat.toml"), 0x41a5_99ee_884a_140c),
    ("elements", include_str!("../../pinned/elements.toml"), 0x7179_6907_b31d_64bf),
    ("checks", include_str!("../../pinned/checks.toml"), 0x0d88_6fb1_ffe0_cf97),
    ("blasts", include_str!("../../pinned/blasts.toml"), 0x7b72_38b7_f773_8dae),
];
const TICKS: u64 = 60;

/// FNV-1a over the hash and the events of every tick, with a save and a load half way.
fn digest(scene: &str, simd: SimdLevel, threads: usize) -> Result<u64> {
    let mut document: Map<String, Value> = Source::parse(scene)?.decode()?;
    let commands: Vec<Map<String, Value>> = decode(document.remove("command").unwrap_or_default())?;
    let rules = Rules::elements().with(RULES)?.patched(&decode(document.into())?)?;
    let mut world = World::with(rules, WorldDef { size: None, seed: 7, threads: Threads::Count(threads), simd })?;
    world.set_chaos((threads > 1).then_some(1));
    for mut command in commands {
        let tick = command.remove("tick").and_then(|tick| tick.as_u64()).unwrap_or(0);
        world.schedule(tick, decode(command.into())?)?;
    }
    let mut digest = 0xcbf2_9ce4_8422_2325;
    for tick in 0..TICKS {
        if tick == TICKS / 2 {
            world.load_save(&world.save()?)?;
        }
        world.step();
        let told = serde_json::json!([world.hash(), world.events()]).to_string();
        assert!(!told.contains("\"failed\""), "a command was refused: {told}");
        digest = told.bytes().fold(digest, |digest, byte| (digest ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }
    Ok(digest)
}

fn main() {
    let levels = SimdLevel::available().into_iter().map(|level| (level, 1));
    for (simd, threads) in levels.chain([(SimdLevel::Auto, 4)]) {
        let got = SCENES.map(|(name, scene, _)| format!("{name} {:#018x}", digest(scene, simd, threads).expect(name)));
        assert_eq!(got, SCENES.map(|(name, _, pinned)| format!("{name} {pinned:#018x}")), "{simd}, {threads} threads");
        println!("{simd}, {threads} threads: all {} scenes agree", SCENES.len());
    }
}

#[test]
fn this_processor_gives_the_pinned_digests() {
    main();
}
