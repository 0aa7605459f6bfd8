//! Large worlds in which little is busy.

use std::time::{Duration, Instant};

use emberfield::{CellBox, Phase, State, World};
use serde_json::json;

use crate::{Job, Workload, apply, run, scatter, scene, stepping, time};

/// Edges of forests 64 cells high: of a million cells, a hundred million and a billion.
const SMALL: u32 = 128;
const MEDIUM: u32 = 1280;
const LARGE: u32 = 4096;
const MEDIUM_CELLS: u64 = MEDIUM as u64 * MEDIUM as u64 * 64;
const EDITS: u64 = 10_000;
const TICKS: u32 = 64;

pub const WORKLOADS: &[Workload] = &[
    Workload { name: "rest/small", items: 1000, prepare: || stepping(at_rest(SMALL), 1000, u32::MAX, |_| {}) },
    Workload { name: "rest/large", items: 1000, prepare: || stepping(at_rest(LARGE), 1000, u32::MAX, |_| {}) },
    Workload { name: "campfire/small", items: TICKS as u64, prepare: || each_tick(SMALL, |world, _| world.step()) },
    Workload { name: "campfire/medium", items: TICKS as u64, prepare: || each_tick(MEDIUM, |world, _| world.step()) },
    Workload { name: "campfire/large", items: TICKS as u64, prepare: || each_tick(LARGE, |world, _| world.step()) },
    Workload { name: "snapshot-and-step/medium", items: TICKS as u64, prepare: || each_tick(MEDIUM, snapshot) },
    Workload { name: "snapshot-and-step/large", items: TICKS as u64, prepare: || each_tick(LARGE, snapshot) },
    Workload { name: "restore-and-step/medium", items: TICKS as u64, prepare: || each_tick(MEDIUM, restore) },
    Workload { name: "restore-and-step/large", items: TICKS as u64, prepare: || each_tick(LARGE, restore) },
    Workload { name: "wildfire/1-thread", items: TICKS as u64, prepare: || wildfire(1) },
    Workload { name: "wildfire/2-threads", items: TICKS as u64, prepare: || wildfire(2) },
    Workload { name: "generate/1-thread", items: MEDIUM_CELLS, prepare: || Box::new(|| time(|| forest(MEDIUM, 0, 1))) },
    Workload {
        name: "generate/2-threads",
        items: MEDIUM_CELLS,
        prepare: || Box::new(|| time(|| forest(MEDIUM, 0, 2))),
    },
    Workload { name: "edits/and-waking", items: EDITS, prepare: || edits(Phase::Plan, false) },
    Workload { name: "edits/first-and-waking", items: EDITS, prepare: || edits(Phase::Plan, true) },
    Workload { name: "edits/and-their-tick", items: EDITS, prepare: || edits(Phase::Events, false) },
    Workload { name: "save", items: MEDIUM_CELLS, prepare: save },
    Workload { name: "load", items: MEDIUM_CELLS, prepare: load },
];

fn forest(edge: u32, fires: u32, threads: usize) -> World {
    scene("forest", threads, &[&format!("size={edge},64,{edge}"), &format!("terrain.fires={fires}")])
}

fn at_rest(edge: u32) -> World {
    let mut world = forest(edge, 0, 2);
    while !world.is_at_rest() {
        world.step();
    }
    world
}

/// The forest of a billion cells, at rest.
pub fn big_forest() -> World {
    at_rest(LARGE)
}

/// Eight logs in a clearing, on the corner where eight chunks meet.
fn campfire(edge: u32) -> World {
    let mut world = at_rest(edge);
    world.set_threads(emberfield::Threads::Count(1)).expect("one thread can be had");
    world.define(r#"material = { id = "log", extends = "wood", fuel = 1000000 }"#).expect("the material is valid");
    apply(&mut world, json!({ "do": "fill", "from": [24, 8, 24], "to": [39, 30, 39], "material": "dirt" }));
    apply(&mut world, json!({ "do": "fill", "from": [24, 31, 24], "to": [39, 63, 39], "material": "air" }));
    apply(
        &mut world,
        json!({ "do": "fill", "from": [31, 31, 31], "to": [32, 32, 32], "material": "log", "states": "burning" }),
    );
    run(&mut world, 1000);
    assert_eq!(world.count_in_state(State::Burning, CellBox::around([32; 3], 64)), 8);
    world
}

fn each_tick(edge: u32, tick: fn(&mut World, &mut emberfield::Snapshot)) -> Job {
    let mut world = campfire(edge);
    let mut kept = world.snapshot();
    Box::new(move || time(|| (0..TICKS).for_each(|_| tick(&mut world, &mut kept))))
}

fn snapshot(world: &mut World, kept: &mut emberfield::Snapshot) {
    *kept = world.snapshot();
    world.step();
}

fn restore(world: &mut World, kept: &mut emberfield::Snapshot) {
    world.restore(kept);
    world.step();
}

/// Sixteen fires, each a minute old.
fn wildfire(threads: usize) -> Job {
    let mut world = forest(MEDIUM, 16, threads);
    run(&mut world, 1200);
    stepping(world, TICKS, 1, |world| assert!(!world.is_at_rest()))
}

/// Sets scattered cells and steps. The time runs until `last` ends. Edits pile up from job to job, unless each is to be
/// the `first` in its forest, where most must give a band storage of its own.
fn edits(last: Phase, first: bool) -> Job {
    let (mut world, mut done) = (at_rest(MEDIUM), 0);
    let stone = world.material("stone").expect("stone is built in");
    let untouched = world.save().expect("the world is whole");
    Box::new(move || {
        if first {
            world.load_save(&untouched).expect("the save is whole");
            while !world.is_at_rest() {
                world.step();
            }
        }
        let place = |edit| {
            [scatter(3 * edit, MEDIUM), scatter(3 * edit + 1, 64), scatter(3 * edit + 2, MEDIUM)]
                .map(|part| part as i32)
        };
        let cells: Vec<_> = (done..done + EDITS).map(|edit| (place(edit), stone)).collect();
        done += EDITS;
        let (start, mut elapsed) = (Instant::now(), None);
        world.set_cells(&cells, false).expect("the cells are in the world");
        world.step_in_phases(&mut |phase| elapsed = (phase == last).then(|| start.elapsed()).or(elapsed));
        elapsed.expect("an edited world runs every phase")
    })
}

fn save() -> Job {
    let world = at_rest(MEDIUM);
    Box::new(move || time(|| world.save().expect("the world is whole")))
}

fn load() -> Job {
    let bytes = at_rest(MEDIUM).save().expect("the world is whole");
    Box::new(move || time(|| World::from_save(&bytes).expect("the save is whole")))
}

/// Starts rain, and returns the longest of the next 100 ticks, the command counted with the first.
pub fn rain_starts(world: &mut World) -> Duration {
    let command = time(|| apply(world, json!({ "do": "weather", "preset": "rain" })));
    let first = command + time(|| world.step());
    (1..100).map(|_| time(|| world.step())).fold(first, Duration::max)
}

/// Lets 64 fires grow in the large forest until a million cells burn, or fewer do than before.
/// Returns the world 1,000 ticks later, how many cells burned at their start, and their times in order.
pub fn great_fire(threads: usize) -> (World, u64, Vec<Duration>) {
    let (mut world, mut before, mut burning) = (forest(LARGE, 64, threads), 0, 0);
    while (before..1_000_000).contains(&burning) {
        run(&mut world, 200);
        (before, burning) = (burning, world.census().states[State::Burning as usize]);
    }
    let mut ticks: Vec<_> = (0..1000).map(|_| time(|| world.step())).collect();
    ticks.sort_unstable();
    (world, burning, ticks)
}
