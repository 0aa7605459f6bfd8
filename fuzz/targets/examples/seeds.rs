//! Writes a first input for each target into `corpus/`, so that the fuzzer starts inside each format.

use std::error::Error;
use std::io::Read;
use std::path::Path;

use emberfield::{SimdLevel, Threads};
use emberfield_import::{Entry, Format, Model};
use emberfield_scene::Scene;

const SCENE: &str = r#"size = [34, 3, 4]
material = [{ id = "oak", extends = "wood", fuel = 4, holds = { charge = 0.5 } }]
rule = [{ id = "embers", from = { state = "burning" }, range = 2, add = { heat = 100 }, falloff = true }]
fill = [{ from = [28, 0, 0], to = [33, 0, 3], mix = { oak = 3, ice = 1, tnt = 1 }, heat = [20, 900] }]
body = [{ name = "crate", material = "wood", at = [30, 1.5, 1] }]
wind = [{ id = "draught", from = [20, 1, 1], to = [33, 1, 2] }]
command = [
    { do = "ignite", at = [30, 0, 1], range = 1, tick = 9 },
    { do = "launch", from = [9, 2, 1], velocity = [3, 0, 0], on_impact = [{ do = "explode" }] },
]
"#;

const MODLET: [&str; 4] = [
    r#"<blocks><block name="a"><property name="Material" value="Mwood"/></block>
<block name="b"><property name="Extends" value="a" param1="Tags"/><property name="DowngradeBlock" value="a"/></block></blocks>"#,
    r#"<materials><material id="Mwood"><property name="damage_category" value="wood"/></material></materials>"#,
    r#"<c><append xpath="//block[starts-with(@name,'a') or not(property[1])]"><property name="Tags" value="x"/></append>
<csv xpath="/blocks/block/property[@name='Tags']/@value" op="add" delim=",">flammable</csv><remove xpath="//block[2]"/></c>"#,
    r#"<c><append xpath="/items"><item name="i"><triggered_effect action="AddFireDamage, SCore" range="5"/></item></append></c>"#,
];

/// The plain blocks of a file, as `emberfield_fuzz_targets::seal` takes them.
fn unseal(file: &[u8]) -> Vec<Vec<u8>> {
    let (mut rest, mut blocks) = (&file[20..], Vec::new());
    while let [packed, plain, ..] = rest.as_chunks().0 {
        let [packed, plain] = [packed, plain].map(|&length| u64::from_le_bytes(length) as usize);
        blocks.push(lz4_flex::block::decompress(&rest[16..][..packed], plain).expect("the kernel wrote it"));
        rest = &rest[16 + packed + 4..];
    }
    blocks
}

fn input(blocks: &[Vec<u8>]) -> Vec<u8> {
    blocks.iter().flat_map(|block| [&(block.len() as u32).to_le_bytes()[..], block].concat()).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = Scene::parse(SCENE)?.build(Threads::Count(1), SimdLevel::Auto)?.world;
    world.track_deltas(true);
    world.start_recording(2)?;
    world.ignite([29, 0, 1])?;
    (0..3).for_each(|_| world.step());
    let replay = unseal(&world.stop_recording().ok_or("it was recording")?.to_bytes());

    let mut model = Model::empty([3, 2, 2])?;
    model.cells[1] = model.add_entry(Entry::from_material("wood", [150, 100, 60]))?;
    let mut schematic = Vec::new();
    flate2::read::GzDecoder::new(&model.to_bytes(Format::Schem)?.bytes[..]).read_to_end(&mut schematic)?;

    let seeds = [
        ("save", input(&unseal(&world.save()?))),
        ("delta", input(&unseal(&world.keyframe([30, 0, 0], [33, 1, 1]).to_bytes()))),
        ("region", input(&unseal(&world.unload([29, 0, 0], [33, 1, 3])?))),
        ("replay", [input(&replay[..1]), input(&unseal(&replay[1]))].concat()),
        ("scene", SCENE.into()),
        ("vox", model.to_bytes(Format::Vox)?.bytes[4..].to_vec()),
        ("minecraft", schematic),
        ("modlet", MODLET.join("\0").into()),
    ];
    for (target, bytes) in seeds {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join("seed"), bytes)?;
    }
    Ok(())
}
