//! Bodies, timed fire, blasts and bulk access.

use std::time::Duration;

use emberfield::{BodyDef, MaterialId, Rules, Threads, World, WorldDef};
use serde_json::json;

use crate::{Job, Workload, apply, run, scatter, scene, time};

const CHECKED: [u32; 3] = [256, 160, 256];
const CHECKED_CELLS: u64 = 256 * 160 * 256;
const BOX_CELLS: u64 = 256 * 256 * 256;

pub const WORKLOADS: &[Workload] = &[
    Workload { name: "bodies/none", items: 1, prepare: || bodies(0, 1) },
    Workload { name: "bodies/10000", items: 1, prepare: || bodies(10_000, 1) },
    Workload { name: "bodies/100000", items: 1, prepare: || bodies(100_000, 1) },
    Workload { name: "bodies/none/2-threads", items: 1, prepare: || bodies(0, 2) },
    Workload { name: "bodies/100000/2-threads", items: 1, prepare: || bodies(100_000, 2) },
    Workload { name: "check/8-materials", items: CHECKED_CELLS, prepare: || check(8) },
    Workload { name: "check/200-materials", items: CHECKED_CELLS, prepare: || check(200) },
    Workload { name: "check/between", items: 1000, prepare: between_checks },
    Workload { name: "blast/in-stone", items: 1, prepare: blast },
    Workload { name: "blast/chain", items: 1, prepare: || chain(|ticks| ticks.iter().sum()) },
    Workload {
        name: "blast/chain-worst-tick",
        items: 1,
        prepare: || chain(|ticks| ticks.iter().copied().max().unwrap_or_default()),
    },
    Workload { name: "box/write", items: BOX_CELLS, prepare: || bulk(true) },
    Workload { name: "box/read", items: BOX_CELLS, prepare: || bulk(false) },
];

fn on_one_thread(rules: Rules, size: [u32; 3]) -> World {
    World::with(rules, WorldDef { size: Some(size), threads: Threads::Count(1), ..WorldDef::default() })
        .expect("the world fits")
}

/// A tick of a burning forest in which creatures run about on the ground, moving them included.
fn bodies(count: u64, threads: usize) -> Job {
    const EDGE: u32 = 1024;
    let mut world = scene("forest", 2, &["size=1024,64,1024", "terrain.fires=16"]);
    run(&mut world, 600);
    let place = |body: u64| {
        let [x, z] = [0, 1].map(|axis| f64::from(scatter(2 * body + axis, EDGE * 100)) / 100.0);
        [x, world.ground_height(x, z).unwrap_or(0.0) + 0.5, z]
    };
    let mut positions: Vec<_> = (0..count).map(place).collect();
    let ids: Vec<_> =
        positions.iter().map(|&at| world.spawn(&BodyDef::new("flesh", at, 0.5)).expect("the body is valid")).collect();
    // They burn into ash, so none is removed.
    world.set_threads(Threads::Count(threads)).expect("the threads can be had");
    run(&mut world, 20);
    let start = world.snapshot();
    Box::new(move || {
        world.restore(&start);
        run(&mut world, 2);
        let ticks = [0.1, -0.1].repeat(4).into_iter().map(|stride| {
            positions.iter_mut().for_each(|position| position[0] += stride);
            time(|| world.move_bodies(&ids, &positions).map(|()| world.step()).expect("the bodies live"))
        });
        ticks.sum::<Duration>() / 8
    })
}

/// Ten million blocks that are all alight, and have the hit points to stay so.
fn all_alight(materials: usize, interval: f64) -> World {
    let names: Vec<_> = (0..materials).map(|number| format!("block{number}")).collect();
    let blocks: Vec<_> = names.iter().map(|id| json!({ "id": id, "flammable": true, "max_damage": 50_000 })).collect();
    let checks = json!({ "check_interval": interval, "fire_damage": 1, "chance_to_extinguish": 0.0001 });
    let rules = Rules::fire_manager().with(&json!({ "material": blocks, "fire_checks": checks }).to_string());
    let mut world = on_one_thread(rules.expect("the rules are valid"), CHECKED);
    let mix: serde_json::Map<_, _> = names.into_iter().map(|id| (id, 1.into())).collect();
    apply(
        &mut world,
        json!({ "do": "fill", "from": [0, 0, 0], "to": CHECKED.map(|edge| edge - 1), "mix": mix, "states": "burning" }),
    );
    run(&mut world, 4);
    world
}

/// One interval: the check, and the ticks that follow from it.
fn check(materials: usize) -> Job {
    let mut world = all_alight(materials, 0.2);
    Box::new(move || time(|| run(&mut world, 4)))
}

fn between_checks() -> Job {
    let mut world = all_alight(8, 1e8);
    Box::new(move || time(|| run(&mut world, 1000)))
}

fn stone() -> World {
    let mut world = on_one_thread(Rules::elements(), [96; 3]);
    apply(&mut world, json!({ "do": "fill", "from": [0, 0, 0], "to": [95, 95, 95], "material": "stone" }));
    world
}

/// One tnt block's blast in stone: tracing it, and the step that breaks the cells.
fn blast() -> Job {
    let mut world = stone();
    world.fill([40; 3], [40; 3], MaterialId::AIR).expect("the cell is in the world");
    let start = world.snapshot();
    let explode =
        emberfield::Command::parse(r#"{ "do": "explode", "at": [40, 40, 40], "power": 4 }"#).expect("it is a command");
    Box::new(move || {
        world.restore(&start);
        world.step();
        let elapsed = time(|| world.apply(explode.clone()).map(|_| world.step()));
        assert!(world.blast_counters().blocks_broken > 0);
        elapsed
    })
}

/// 512 tnt blocks buried in stone, from the first blast to the last.
fn chain(summary: fn(&[Duration]) -> Duration) -> Job {
    let mut world = stone();
    apply(&mut world, json!({ "do": "fill", "from": [44, 44, 44], "to": [51, 51, 51], "material": "tnt" }));
    apply(&mut world, json!({ "do": "light", "at": [48, 48, 48], "fuse": 1 }));
    let start = world.snapshot();
    Box::new(move || {
        world.restore(&start);
        let ticks: Vec<_> = std::iter::from_fn(|| (!world.is_at_rest()).then(|| time(|| world.step()))).collect();
        assert_eq!(world.blast_counters().exploded, 512);
        summary(&ticks)
    })
}

/// A box of terrain, on all cores.
fn bulk(writes: bool) -> Job {
    let mut world = scene("forest", 2, &["size=256,256,256", "terrain.fires=0"]);
    let mut cells = vec![MaterialId::AIR; BOX_CELLS as usize];
    world.read_materials([0; 3], [255; 3], &mut cells).expect("the slice fits the box");
    Box::new(move || match writes {
        true => time(|| world.write_materials([0; 3], [255; 3], &cells).expect("the slice fits the box")),
        false => time(|| world.read_materials([0; 3], [255; 3], &mut cells).expect("the slice fits the box")),
    })
}
