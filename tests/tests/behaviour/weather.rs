//! Ambient is the setting, less altitude, plus weather and climates. Rain reaches what is open to the sky.

use emberfield::State::{Burning, Electrified, Wet};
use emberfield::{EventKind, Reply, Rules, Subject, Threads, World, WorldDef};
use serde_json::json;

use crate::stage::*;

fn weather(world: &mut World, preset: &str) {
    world.command(json!({ "do": "weather", "preset": preset }));
}

fn struck(world: &mut World, aim: [i32; 3]) -> Subject {
    world.command(json!({ "do": "lightning", "at": aim }));
    let strike = world.run(1).into_iter().find(|event| matches!(event, EventKind::Lightning { .. }));
    strike.unwrap().subject().unwrap()
}

#[test]
fn ambient_is_the_temperature_less_altitude_plus_weather() {
    let mut world = air([1, 256, 1], "settings = { temperature = 20, altitude_ref = 100 }");
    for (preset, offset) in [("clear", 0.0), ("rain", -4.0), ("snow", -12.0), ("blizzard", -22.0), ("storm", -4.0)] {
        weather(&mut world, preset);
        assert_eq!([0, 100, 200].map(|y| world.ambient([0, y, 0])), [20.0 + offset, 20.0 + offset, 14.0 + offset]);
        assert_eq!(world.cell([0, 200, 0]).heat, 14.0 + offset);
    }
    world.define("settings.weather_offsets.storm = -9").unwrap();
    assert_eq!(world.ambient([0; 3]), 11.0);
}

#[test]
fn a_climate_adds_to_ambient_or_sets_it() {
    let mut world = solid(
        "water",
        [30, 1, 1],
        "zone = { id = 'cave', from = [20, 0, 0], to = [30, 1, 1] }
        climate = [
            { id = 'oasis', from = [0, 0, 0], to = [10, 1, 1], temperature = 10 },
            { id = 'frost', zone = 'cave', temperature = -5, set = true },
        ]",
    );
    weather(&mut world, "rain");
    assert_eq!([9, 10, 19, 20].map(|x| world.ambient([x, 0, 0])), [24.0, 14.0, 14.0, -5.0]);
    world.run(2);
    assert_eq!(world.cells_of("ice"), 10);
    world.command(json!({ "do": "remove", "id": "frost" }));
    world.settle(300);
    assert_eq!(world.cells_of("ice"), 0);
}

#[test]
fn a_fire_warms_the_air_by_25_degrees_fading_to_none_at_6_metres() {
    let mut world = air([40, 1, 1], "");
    world.place([0; 3], "torch");
    world.add(json!({ "material": "wood", "at": [30.5, 0.5, 0.5], "radius": 0, "states": ["burning"] }));
    for (fire, metres) in [0.5, 30.5].into_iter().flat_map(|fire| [0.0, 3.0, 6.0, 7.0].map(|metres| (fire, metres))) {
        let expected = 18.0 + 25.0 * (1.0 - metres / 6.0_f64).max(0.0);
        assert_near(world.temperature_at([fire + metres, 0.5, 0.5]).unwrap(), expected, 1e-9);
    }
}

#[test]
fn the_warmth_of_a_body_goes_where_it_goes_and_ends_with_its_fire() {
    let mut world = void("settings.altitude_cooling = 0");
    let rag = world.add(json!({ "material": "cloth", "at": [0, 0, 0], "radius": 1, "states": ["burning"] }));
    let felt = |world: &World| [4.0, 96.0].map(|x| world.temperature_at([x, 0.0, 0.0]).unwrap());
    assert_eq!(felt(&world), [30.5, 18.0]);
    let start = world.snapshot();
    world.move_bodies(&[rag], &[[100.0, 0.0, 0.0]]).unwrap();
    assert_eq!(felt(&world), [18.0, 30.5]);
    world.run(10 * SECOND);
    assert_eq!(felt(&world), [18.0, 18.0]);
    world.restore(&start);
    assert_eq!(felt(&world), [30.5, 18.0]);
}

#[test]
fn rain_ends_an_open_grass_fire_and_not_one_under_a_roof() {
    for roofed in [false, true] {
        let mut world = plain(24, "");
        if roofed {
            world.lay([0, 4, 0], [23, 4, 23], "stone");
        }
        world.ignite([12, 1, 12]).unwrap();
        world.run(2 * SECOND);
        weather(&mut world, "rain");
        world.run(3 * SECOND);
        assert_eq!(world.cells_in(Burning) > 0, roofed);
        world.settle(400);
        assert_eq!(world.cells_of("grass") == 0, roofed);
    }
}

#[test]
fn rain_and_snow_reach_only_bodies_that_are_open_to_the_sky() {
    let mut world = air([12, 8, 4], "settings.weather = 'rain'");
    world.lay([0, 6, 0], [3, 6, 3], "stone");
    let [sheltered, open] = [2.0, 9.0].map(|x| world.ball("flesh", [x, 1.0, 2.0]));
    world.run(2 * SECOND);
    assert_eq!([sheltered, open].map(|body| world.is(body, Wet)), [false, true]);
    weather(&mut world, "snow");
    world.run(10 * SECOND);
    let [sheltered, open] = [sheltered, open].map(|body| world.body(body).unwrap());
    assert!(sheltered.heat == sheltered.ambient && open.heat < open.ambient - 3.0);
}

#[test]
fn the_ground_dries_after_rain() {
    let mut world = plain(4, "settings.weather = 'rain'");
    world.settle(30);
    assert!(world.is([1; 3], Wet));
    weather(&mut world, "clear");
    world.settle(200);
    assert_eq!([0, 1].map(|y| world.cell([1, y, 1]).water), [0.0; 2]);
}

#[test]
fn a_lake_freezes_in_a_blizzard_and_thaws_after_it() {
    let mut world = plain(16, "");
    world.lay([4, 0, 4], [11, 1, 11], "water");
    for (preset, ice) in [("blizzard", 128), ("clear", 0)] {
        weather(&mut world, preset);
        world.settle(300);
        assert_eq!([world.cells_of("ice"), world.cells_of("water")], [ice, 128 - ice]);
    }
}

#[test]
fn a_forest_with_a_lake_sleeps_in_any_steady_weather() {
    for preset in ["clear", "rain", "snow", "blizzard"] {
        let mut world = plain(40, &format!("settings.weather = '{preset}'"));
        world.lay([24, 0, 24], [35, 1, 35], "water");
        for x in [5, 22, 31] {
            world.lay([x - 2, 4, 20], [x + 2, 4, 24], "leaves");
            world.lay([x, 2, 22], [x, 3, 22], "wood");
        }
        world.settle(120);
        world.step();
        assert_eq!(world.swept_cells(), 0);
    }
}

#[test]
fn lightning_strikes_the_highest_metal_in_reach_or_else_the_highest_point() {
    let mut world = air([100, 16, 3], "");
    world.lay([0; 3], [99, 0, 2], "dirt");
    world.lay([20, 1, 1], [20, 9, 1], "stone");
    world.lay([60, 1, 1], [60, 12, 1], "metal");
    assert_eq!(struck(&mut world, [5, 0, 1]), [20, 9, 1].into());
    world.lay([30, 1, 1], [30, 2, 1], "metal");
    assert_eq!(struck(&mut world, [5, 0, 1]), [30, 2, 1].into());
    let knight = world.ball("metal", [10.0, 4.0, 1.0]);
    assert_eq!(struck(&mut world, [5, 0, 1]), knight.into());
    assert_eq!(struck(&mut world, [25, 0, 1]), [60, 12, 1].into());
}

#[test]
fn lightning_adds_400_degrees_and_electrifies() {
    let mut world = solid("wood", [1, 1, 1], "");
    assert_eq!(world.command(json!({ "do": "lightning", "at": [0, 0, 0] })), Reply::Count(1));
    assert_eq!(world.cell([0; 3]).heat, 418.0);
    assert!(world.is([0; 3], Electrified) && world.is([0; 3], Burning));
}

#[test]
fn lightning_on_a_pond_electrifies_a_swimmer() {
    let mut world = air([16, 6, 8], "");
    world.lay([0; 3], [15, 2, 7], "water");
    let swimmer = world.ball("flesh", [10.0, 2.2, 4.0]);
    world.run(SECOND);
    assert_eq!(struck(&mut world, [2, 2, 4]), [2, 2, 4].into());
    assert!(world.until(SECOND, |world| world.is(swimmer, Electrified)).is_some());
    world.settle(300);
    assert!(!world.is(swimmer, Electrified));
}

#[test]
fn a_storm_wakes_the_resting_body_that_it_strikes() {
    let mut world = air([8; 3], r#"settings = { weather = "storm", lightning_interval = 100 }"#);
    let body = world.ball("metal", [4.0; 3]);
    assert!(world.until(1000 * SECOND, |world| world.is(body, Electrified)).is_some_and(|ticks| ticks > 3 * SECOND));
    // Charge fades by 1 a second.
    assert!(world.until(SECOND, |world| !world.is(body, Electrified)).is_some());
}

#[test]
fn a_storm_strikes_by_the_seed_at_its_mean_interval() {
    let strikes = |seed| {
        let rules = Rules::elements().with("settings = { weather = 'storm', lightning_interval = 1 }").unwrap();
        let def = WorldDef { size: Some([8, 1, 8]), seed, threads: Threads::Count(1), ..WorldDef::default() };
        let mut world = World::with(rules, def).unwrap();
        world.lay([0; 3], [7, 0, 7], "stone");
        world.run(100 * SECOND)
    };
    assert_near(strikes(1).len() as f64, 100.0, 35.0);
    assert_eq!(strikes(1), strikes(1));
    assert_ne!(strikes(1), strikes(2));
}
