//! Wind drives fire under both models, and its zones push bodies.

use emberfield::{EventKind, Rules, State, World};
use serde_json::json;

use crate::stage::*;

/// How far a fire runs toward +x and toward -x from the middle of a strip of grass.
fn runs(rules: Rules, document: &str, seconds: u64) -> [f64; 2] {
    let mut world = world_of(rules, Some([161, 3, 15]), document);
    world.lay([0; 3], [160, 0, 14], "grass");
    world.ignite([80, 0, 7]).unwrap();
    world.run(seconds * SECOND);
    [1, -1].map(|sign| burnt_run(&world, [80, 0, 7], [sign, 0, 0]))
}

fn in_wind(speed: i32) -> [f64; 2] {
    runs(Rules::elements(), &format!("settings.wind = [{speed}, 0, 0]"), 12)
}

#[test]
fn fire_runs_twice_as_far_downwind_and_the_reversed_wind_mirrors_it() {
    let [down, up] = in_wind(10);
    println!("at 10 m/s: {down} downwind, {up} upwind; in still air {:?}", in_wind(0));
    assert!(down >= 2.0 * up && down > in_wind(0)[0]);
    assert_eq!(in_wind(-10), [up, down]);
}

#[test]
fn fire_still_creeps_against_a_light_wind() {
    let [down, up] = in_wind(1);
    println!("at 1 m/s: {down} downwind, {up} upwind");
    assert!(up >= 3.0 && down >= up);
}

#[test]
fn a_zone_drives_fire_like_the_global_wind_once_it_is_on() {
    let zone = "id = 'gale', from = [0, 1, 7.5], to = [161, 1, 7.5], force = 10, width = 15";
    assert_eq!(runs(Rules::elements(), &format!("wind = {{ {zone} }}"), 12), in_wind(10));
    assert_eq!(runs(Rules::elements(), &format!("wind = {{ {zone}, switch = 'fan' }}"), 12), in_wind(0));
}

#[test]
fn wind_drives_timed_fire_too() {
    let rules = Rules::fire_manager().with("fire_checks = { check_interval = 1, chance_to_extinguish = 0 }").unwrap();
    assert_eq!(runs(rules.clone(), "", 20), [20.0; 2]);
    let [down, up] = runs(rules, "settings.wind = [10, 0, 0]", 20);
    println!("timed fire at 10 m/s: {down} downwind, {up} upwind");
    assert!(down > 20.0 && down >= 2.0 * up);
}

fn push_at(world: &mut World, at: [f64; 3], flags: serde_json::Value) -> [f64; 3] {
    let mut body = flags;
    (body["material"], body["at"]) = (json!("flesh"), json!(at));
    let body = world.add(body);
    world.body(body).unwrap().push
}

#[test]
fn a_level_zone_is_turned_to_its_end_and_pushes_by_footing() {
    let mut world =
        void("wind = { id = 'draught', from = [0, 0, 0], to = [30, 3, 40], force = 20, width = 2, height = 4 }");
    for (flags, share) in [(json!({}), 1.05), (json!({ "on_ground": true }), 0.25), (json!({ "held": true }), 0.0)] {
        let push = push_at(&mut world, [15.0, 1.0, 20.0], flags);
        push.into_iter()
            .zip([0.6, 0.0, 0.8])
            .for_each(|(push, along)| assert_near(push, along * 20.0 * share / 20.0, 1e-4));
    }
    for outside in [[17.0, 1.0, 20.0], [15.0, 4.0, 20.0], [30.6, 1.0, 40.8]] {
        assert_eq!(push_at(&mut world, outside, json!({})), [0.0; 3]);
    }
}

#[test]
fn a_zone_whose_ends_differ_in_height_by_over_3_metres_blows_straight_up() {
    let mut world = void("wind = { id = 'vent', from = [0, 0, 0], to = [1, 3.1, 0], force = 20 }");
    assert_eq!(push_at(&mut world, [0.0, 1.0, 0.0], json!({})), [0.0, 1.05, 0.0]);
}

#[test]
fn the_kernel_moves_only_drifting_bodies_and_stops_them_at_solid_cells() {
    let mut world = air([20, 4, 4], "wind = { id = 'draught', from = [0, 2, 2], to = [20, 2, 2], force = 4 }");
    world.lay([12, 0, 0], [12, 3, 3], "stone");
    let [leaf, player] =
        [true, false].map(|drift| world.add(json!({ "material": "leaves", "at": [1, 2, 2], "drift": drift })));
    world.run(SECOND);
    assert_near(world.position(leaf).unwrap()[0], 1.0 + 4.0 * 1.05, 1e-3);
    world.settle(10);
    assert!((11.0..12.0).contains(&world.position(leaf).unwrap()[0]));
    assert_eq!(world.position(player), Ok([1.0, 2.0, 2.0]));
}

#[test]
fn a_drifting_body_has_the_states_and_the_held_heat_of_where_it_is_after_every_tick() {
    let mut world = air(
        [20, 4, 4],
        "wind = { id = 'draught', from = [0, 2, 2], to = [20, 2, 2], force = 4 }
        climate = { id = 'cellar', from = [4, 0, 0], to = [8, 4, 4], temperature = -30 }",
    );
    let [stone, lava] =
        ["stone", "lava"].map(|material| world.add(json!({ "material": material, "at": [1, 2, 2], "drift": true })));
    for _ in 0..2 * SECOND {
        world.step();
        assert_eq!(world.is(stone, State::Cold), (4.0..8.0).contains(&world.position(stone).unwrap()[0]));
        assert_eq!(world.body(lava).unwrap().heat, 1100.0);
    }
    assert!(world.position(stone).unwrap()[0] > 8.0);
}

#[test]
fn switches_start_off_and_a_change_is_an_event() {
    let mut world = void("wind = { id = 'draught', from = [0, 0, 0], to = [9, 0, 0], switch = 'fan' }");
    assert!(!world.wind_zones()[0].on && push_at(&mut world, [1.0, 0.0, 0.0], json!({})) == [0.0; 3]);
    (0..2).for_each(|_| _ = world.command(json!({ "do": "switch", "name": "fan", "on": true })));
    assert_eq!(world.run(1), [EventKind::Switch { switch: "fan".into(), on: true, zones: vec!["draught".into()] }]);
    assert!(world.wind_zones()[0].on && push_at(&mut world, [1.0, 0.0, 0.0], json!({}))[0] > 0.0);
}

#[test]
fn a_zone_reports_its_box_and_particles_for_drawing() {
    for (given, expected) in [(0.09, [2.0, 300.0]), (0.1, [0.1, 0.1])] {
        let particles = format!("particle_lifetime = {given}, particle_speed = {given}");
        let world = void(&format!(
            "wind = {{ id = 'a', from = [0, 0, 0], to = [0, 0, 10], force = 3, width = 2, {particles} }}"
        ));
        let zone = &world.wind_zones()[0];
        assert_eq!([zone.centre, zone.size, zone.facing], [[0.0, 0.0, 5.0], [10.0, 4.0, 2.0], [0.0, 0.0, 1.0]]);
        assert_eq!([zone.particle_lifetime, zone.particle_speed], expected);
    }
}
