//! Cost follows activity: what does not change is not swept, and a steady tick allocates nothing.

use emberfield::{State, World};
use serde_json::json;

use crate::stage::*;

fn lake(document: &str) -> World {
    let mut world = plain(96, document);
    world.lay([8, 1, 8], [55, 1, 55], "water");
    world.settle(60);
    world
}

fn cells_swept_in(world: &mut World, ticks: u64) -> u64 {
    let step = |_| {
        world.step();
        world.swept_cells()
    };
    (0..ticks).map(step).sum()
}

#[test]
fn rain_and_wind_do_not_wake_a_lake() {
    let mut world = lake("");
    world.command(json!({ "do": "weather", "preset": "rain" }));
    world.define("settings = { wind = [5, 0, 0] }").unwrap();
    assert_eq!(cells_swept_in(&mut world, 5 * SECOND), 0);
    assert!(world.is([90, 1, 90], State::Wet));
}

#[test]
fn a_change_that_dries_the_shore_wakes_it() {
    for change in [r#"settings = { disabled_rules = ["water_wets_contact"] }"#, "settings = { temperature = 45 }"] {
        let mut world = lake(r#"rule = [{ id = "heat_dries", to = { material = "grass" }, add = { water = -20 } }]"#);
        let before = world.cell([57, 1, 30]).water;
        world.define(change).unwrap();
        assert!(before > 0.0 && cells_swept_in(&mut world, 1) > 0, "{change}");
    }
}

#[test]
fn building_far_from_the_water_wakes_nothing() {
    let mut world = lake("");
    world.place([80, 2, 40], "stone");
    assert_eq!(cells_swept_in(&mut world, 1), 0);
    world.place([56, 1, 40], "wood");
    assert!(cells_swept_in(&mut world, 1) > 0);
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let mut world =
        lake(r#"material = { id = "log", extends = "stone", flammable = true, ignition = 200, fuel = 3000 }"#);
    world.lay([56, 1, 0], [95, 1, 95], "sand");
    world.lay([63, 2, 31], [64, 2, 32], "log");
    world.ignite(emberfield::command::Target::around([64, 2, 32], 1)).unwrap();
    let swimmer = world.ball("flesh", [30.0, 1.5, 30.0]);
    world.add(json!({ "material": "wood", "at": [80.5, 2.5, 80.5], "states": ["burning"], "fixed": true }));
    world.lay([81, 2, 79], [81, 4, 81], "stone");
    world.ball("flesh", [82.5, 2.5, 80.5]);
    world.run(90 * SECOND);
    let tick = |tick| {
        world.move_bodies(&[swimmer], &[[30.0 + f64::from(tick % 2), 1.5, 30.0]]).unwrap();
        world.step();
    };
    assert_eq!(allocation_counter::measure(|| (0..300).for_each(tick)).count_total, 0);
    assert_eq!(world.cells_in(State::Burning), 4);
}
