//! Times each feature once in a burning forest of an odd size, and in one ten times as large with ten times the fires.
//! These are for finding what is slow, and what grows faster than its job.

use std::cell::LazyCell;
use std::time::Duration;

use emberfield::spec::Channel;
use emberfield::{BodyDef, CellBox, MaterialId, State, States, World};
use serde_json::{Value, json};

use crate::{apply, run, scatter, scene, time};

/// Takes a forest and its bounds, and returns how long the part that counts took.
type Feature = fn(&mut World, CellBox) -> Duration;

const TICKS: u32 = 16;

const FEATURES: &[(&str, Feature)] = &[
    ("tick", |world, _| ticks(world)),
    ("tick in rain", |world, _| ticks_after(world, json!({ "do": "weather", "preset": "rain" }))),
    ("tick in a storm", |world, _| ticks_after(world, json!({ "do": "weather", "preset": "storm" }))),
    ("tick in a blizzard", |world, _| ticks_after(world, json!({ "do": "weather", "preset": "blizzard" }))),
    ("tick in wind", |world, _| ticks_after(world, json!({ "do": "set", "wind": [7, 0, 3] }))),
    ("tick with fire of longer range", |world, _| {
        let rule = json!({ "id": "fire_spreads", "range": 3 });
        ticks_after(world, json!({ "do": "define", "settings": { "cell_reach": 3 }, "rule": rule }))
    }),
    ("tick with cell events", |world, _| {
        ticks_after(world, json!({ "do": "set", "cell_events": ["state", "material", "burnt", "cell"] }))
    }),
    ("tick with deltas", |world, _| {
        world.track_deltas(true);
        let elapsed = ticks(world);
        world.track_deltas(false);
        elapsed
    }),
    ("tick with a hash", |world, _| each_tick(world, |world| _ = std::hint::black_box(world.hash()))),
    ("tick with a snapshot", |world, _| each_tick(world, |world| drop(world.snapshot()))),
    ("tick with bodies", |world, all| {
        crowd(world, all);
        ticks(world)
    }),
    ("tick with bodies in rain", |world, all| {
        crowd(world, all);
        ticks_after(world, json!({ "do": "weather", "preset": "rain" }))
    }),
    ("spawn", |world, all| time(|| crowd(world, all))),
    ("temperature at each body", |world, all| {
        let places = crowd(world, all);
        time(|| places.iter().step_by(10).filter_map(|&at| world.temperature_at(at).ok()).sum::<f64>())
    }),
    ("scattered edits", edits),
    ("scattered edits in rain", |world, all| {
        ticks_after(world, json!({ "do": "weather", "preset": "rain" }));
        edits(world, all)
    }),
    ("change a rule", |world, _| {
        command(world, json!({ "do": "define", "rule": { "id": "poison_fades", "add": { "poison": -1 } } }))
    }),
    ("fill with stone", |world, all| fill(world, all, json!({ "material": "stone" }))),
    ("fill with water", |world, all| fill(world, all, json!({ "material": "water" }))),
    ("fill with a mix", |world, all| fill(world, all, json!({ "mix": { "wood": 1, "water": 1, "air": 2 } }))),
    ("fill with heat", |world, all| fill(world, all, json!({ "heat": 90 }))),
    ("ignite everything", |world, all| fill(world, all, json!({ "states": "burning" }))),
    ("read materials", |world, all| reading(all, MaterialId::AIR, |out| world.read_materials(all.from, all.to, out))),
    ("read states", |world, all| reading(all, States::NONE, |out| world.read_states(all.from, all.to, out))),
    ("read heat", |world, all| reading(all, 1.0, |out| world.read_quantity(Channel::Heat, all.from, all.to, out))),
    ("write materials", |world, all| {
        let mut cells = vec![MaterialId::AIR; all.volume() as usize];
        world.read_materials(all.from, all.to, &mut cells).expect("the slice fits");
        time(|| world.write_materials(all.from, all.to, &cells).expect("the slice fits"))
    }),
    ("count what burns", |world, all| time(|| world.count_in_state(State::Burning, all))),
    ("census", |world, _| time(|| world.census())),
    ("keyframe", |world, all| time(|| world.keyframe(all.from, all.to).to_bytes())),
    ("save", |world, _| time(|| world.save().expect("the world is whole"))),
    ("load", |world, _| {
        let bytes = world.save().expect("the world is whole");
        time(|| World::from_save(&bytes).expect("the save is whole"))
    }),
    ("unload", |world, all| time(|| world.unload(all.from, all.to).expect("the box is in the world"))),
    ("reload", |world, all| {
        let bytes = world.unload(all.from, all.to).expect("the box is in the world");
        time(|| world.reload(&bytes).expect("the bytes are whole"))
    }),
];

/// Each wanted feature's name, and the best of three times in the smaller forest and in the larger, on two threads.
pub fn scaling(is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = (String, [Duration; 2])> {
    let mut forests = LazyCell::new(|| {
        [("333,61,301", 3), ("1053,61,952", 30)].map(|(size, fires)| {
            let mut world =
                scene("forest", 2, &["seed=2027", &format!("size={size}"), &format!("terrain.fires={fires}")]);
            run(&mut world, 400);
            (world.save().expect("the world is whole"), world)
        })
    });
    let features = FEATURES.iter().map(|&(name, feature)| (format!("scaling/{name}"), feature));
    features.filter(move |(name, _)| is_wanted(name)).map(move |(name, feature)| {
        let best = |(start, world): &mut (Vec<u8>, World)| {
            let times = (0..3).map(|_| {
                world.load_save(start).expect("the save is whole");
                run(world, 2);
                feature(world, world.bounds().expect("the scene has a size"))
            });
            times.min().unwrap_or_default()
        };
        (name, forests.each_mut().map(best))
    })
}

fn each_tick(world: &mut World, also: impl Fn(&mut World)) -> Duration {
    let mut tick = || {
        world.step();
        also(world);
    };
    tick();
    time(|| (0..TICKS).for_each(|_| tick())) / TICKS
}

fn ticks(world: &mut World) -> Duration {
    each_tick(world, |_| {})
}

/// Ticks from a second after a command on.
fn ticks_after(world: &mut World, command: Value) -> Duration {
    apply(world, command);
    run(world, 20);
    ticks(world)
}

fn command(world: &mut World, command: Value) -> Duration {
    time(|| apply(world, command))
}

fn fill(world: &mut World, all: CellBox, mut keys: Value) -> Duration {
    (keys["do"], keys["from"], keys["to"]) = ("fill".into(), json!(all.from), json!(all.to));
    command(world, keys)
}

fn reading<T: Clone>(all: CellBox, blank: T, read: impl FnOnce(&mut [T]) -> emberfield::Result<()>) -> Duration {
    // Written, so that its pages exist.
    let mut out = std::hint::black_box(vec![blank.clone(); all.volume() as usize]);
    out.fill(blank);
    time(|| read(&mut out).expect("the slice fits"))
}

/// One cell in a thousand.
fn scattered(all: CellBox) -> impl Iterator<Item = [i32; 3]> {
    let part = move |cell: u64, axis: usize| scatter(3 * cell + axis as u64, all.size()[axis] as u32) as i32;
    (0..all.volume() / 1000).map(move |cell| [0, 1, 2].map(|axis| part(cell, axis)))
}

fn edits(world: &mut World, all: CellBox) -> Duration {
    let wood = world.material("wood").expect("wood is built in");
    let cells: Vec<_> = scattered(all).map(|cell| (cell, wood)).collect();
    time(|| world.set_cells(&cells, false).expect("the cells are in the world"))
}

/// Stands creatures on the ground, and returns where.
fn crowd(world: &mut World, all: CellBox) -> Vec<[f64; 3]> {
    let stand = |cell: [i32; 3]| {
        let [x, _, z] = cell.map(|part| f64::from(part) + 0.3);
        let at = [x, world.ground_height(x, z).unwrap_or(0.0) + 0.9, z];
        world.spawn(&BodyDef::new("flesh", at, 0.9)).map(|_| at).expect("the body is valid")
    };
    scattered(all).map(stand).collect()
}
