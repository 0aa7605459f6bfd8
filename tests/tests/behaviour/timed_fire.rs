//! Under timed checks blocks have hit points, and fire advances once an interval.

use emberfield::Flammability::*;
use emberfield::State::{Burning, Electrified, Smoking};
use emberfield::command::Target;
use emberfield::{CellBox, EventKind, Rules, World};
use serde_json::json;

use crate::stage::*;

/// A world of `plank`, with 200 hit points. Checks come each second, take 50, and put nothing out.
fn planks(size: [u32; 3], document: &str) -> World {
    let base = "fire_checks = { check_interval = 1, fire_damage = 50, chance_to_extinguish = 0, smoke_time = 3 }
        material = { id = 'plank', damage_category = 'wood', max_damage = 200 }";
    let mut world = world_of(Rules::fire_manager().with(base).unwrap(), Some(size), document);
    world.lay([0; 3], size.map(|edge| edge as i32 - 1), "plank");
    world
}

fn lit(size: [u32; 3], document: &str) -> World {
    let mut world = planks(size, document);
    world.ignite([0; 3]).unwrap();
    world
}

/// The share of 100,000 fires that one check puts out.
fn share_put_out(document: &str) -> f64 {
    let mut world = planks([100, 10, 100], document);
    assert_eq!(world.ignite(Target::around([0; 3], 100)), Ok(100_000));
    world.run(SECOND);
    world.cells_in(Smoking) as f64 / 100_000.0
}

#[test]
fn the_defaults_are_the_mods_and_the_first_check_is_one_interval_after_the_start() {
    let mut world = world_of(Rules::fire_manager(), Some([1, 1, 1]), "");
    let checks = world.rules().fire_checks.clone();
    assert_eq!((checks.enabled, checks.fire_spread, checks.logging), (true, true, false));
    assert_eq!([checks.smoke_time, checks.spread_chance, checks.chance_to_extinguish], [60.0, 1.0, 0.05]);
    world.place([0; 3], "wood");
    world.ignite([0; 3]).unwrap();
    assert_eq!(world.until(30 * SECOND, |world| world.cell([0; 3]).damage > 0), Some(20 * SECOND));
    assert_eq!(world.cell([0; 3]).damage, 10);
}

#[test]
fn every_built_in_fuel_passes_fire_on() {
    for material in ["wood", "grass", "leaves", "cloth", "oil", "flesh"] {
        let mut world = world_of(Rules::fire_manager(), Some([4, 1, 1]), "fire_checks.chance_to_extinguish = 0");
        world.lay([0; 3], [3, 0, 0], material);
        world.ignite([0; 3]).unwrap();
        world.settle(600);
        assert_eq!(world.cells_of(material), 0);
    }
}

#[test]
fn a_block_is_gone_at_the_fourth_check_and_a_line_advances_one_cell_a_check() {
    let mut world = lit([40, 1, 1], "");
    for check in 1..40 {
        world.run(SECOND);
        for x in 0..40 {
            let (cell, checks) = (world.cell([x, 0, 0]), check - x);
            let expected = if checks >= 4 { ("air", 0) } else { ("plank", 50 * checks.max(0) as u32) };
            assert_eq!((world.made_of([x, 0, 0]), cell.damage), expected);
            assert_eq!(cell.states.has(Burning), (0..4).contains(&checks));
        }
    }
}

#[test]
fn only_the_six_face_neighbours_catch_and_only_if_fire_spreads() {
    for (document, burning) in [("", 7), ("fire_checks.fire_spread = false", 1), ("fire_checks.spread_chance = 0", 1)] {
        let mut world = planks([34, 34, 34], document);
        world.ignite([32, 31, 32]).unwrap();
        world.run(SECOND);
        assert_eq!(world.cells_in(Burning), burning);
    }
}

#[test]
fn fire_crosses_a_face_with_the_spread_chance() {
    let mut world = planks([100, 2, 100], "fire_checks.spread_chance = 0.3");
    world.command(json!({ "do": "fill", "from": [0, 0, 0], "to": [99, 0, 99], "states": ["burning"] }));
    world.run(SECOND);
    assert_near(world.cells_in(Burning) as f64 / 10_000.0, 1.3, 0.02);
}

#[test]
fn the_share_that_goes_out_is_the_setting_doubled_in_rain_or_the_blocks_own() {
    let setting = "fire_checks.chance_to_extinguish = 0.05\n";
    let own = "material = { id = 'plank', chance_to_extinguish = 0.4 }";
    for (more, expected) in [("", 0.05), ("settings.weather = 'rain'", 0.1), (own, 0.4)] {
        let share = share_put_out(&format!("{setting}{more}"));
        println!("{share} go out at a chance of {expected}");
        assert_near(share, expected, 0.003);
    }
}

#[test]
fn a_block_that_is_put_out_keeps_its_damage_and_cannot_catch_while_it_smokes() {
    for (document, seconds) in [("", 3), ("material = { id = 'plank', smoke_time = 7 }", 7)] {
        let mut world = lit([2, 1, 1], document);
        world.run(SECOND);
        assert_eq!(world.extinguish([0; 3]), Ok(1));
        assert_eq!(world.ignite([0; 3]), Ok(0));
        assert_eq!(world.until(200, |world| world.cell([0; 3]).states != Smoking.into()), Some(seconds * SECOND));
        assert_eq!(world.cell([0; 3]).damage, 50);
    }
}

#[test]
fn what_is_protected_or_touches_water_does_not_catch_and_water_puts_out() {
    let mut world = planks([5, 1, 2], "protect = { id = 'claim', from = [1, 0, 0], to = [1, 0, 0] }");
    world.place([4, 0, 0], "water");
    world.ignite([2, 0, 0]).unwrap();
    world.run(SECOND);
    assert_eq!([[1, 0, 0], [3, 0, 0], [2, 0, 1]].map(|cell| world.is(cell, Burning)), [false, false, true]);
    world.place([3, 0, 1], "water");
    world.run(SECOND);
    assert!(world.is([2, 0, 1], Smoking) && world.is([2, 0, 0], Burning));
}

#[test]
fn a_destroyed_block_becomes_its_downgrade_or_a_weighted_draw() {
    let mut world = lit([1, 1, 1], "material = { id = 'plank', burns_into = 'ash', fire_damage = 100 }");
    assert_eq!(world.until(100, |world| world.made_of([0; 3]) == "ash"), Some(2 * SECOND));
    let mut world = planks([64, 1, 64], "material = { id = 'plank', burns_into_one_of = { ash = 3, dirt = 1 } }");
    world.ignite(Target::around([0; 3], 64)).unwrap();
    world.settle(10);
    assert_eq!(world.cells_of("ash") + world.cells_of("dirt"), 4096);
    assert_near(world.cells_of("ash") as f64 / 4096.0, 0.75, 0.03);
}

#[test]
fn hit_points_may_be_far_above_16_bits() {
    let mut world = lit([1, 1, 1], "material = { id = 'plank', max_damage = 1000000, fire_damage = 300000 }");
    assert_eq!(world.until(100, |world| world.made_of([0; 3]) == "air"), Some(4 * SECOND));
}

#[test]
fn a_destroyed_block_bursts_through_the_explosion_system() {
    for breaks in [true, false] {
        let mut world = lit(
            [3, 1, 1],
            &format!("material = {{ id = 'plank', bursts = {{ power = 3, breaks_blocks = {breaks} }} }}"),
        );
        world.lay([1, 0, 0], [2, 0, 0], "dirt");
        let blast = EventKind::Explosion { position: [0.5; 3], power: 3.0, sound: "explosion".into() };
        assert_eq!(world.run(5 * SECOND), [blast]);
        assert_eq!(world.made_of([1, 0, 0]), if breaks { "air" } else { "dirt" });
    }
}

#[test]
fn the_first_match_decides_what_is_flammable() {
    let steps = [
        (SurfaceCategory, true, "surface_category = 'paper'"),
        (DamageCategory, true, "damage_category = 'cloth'"),
        (Substance, true, "substance = 'Mhay'"),
        (TaggedFlammable, true, "tags = ['flammable']"),
        (Water, false, "liquid = true, holds.water = 1"),
        (Child, false, "child = true"),
        (TaggedInflammable, false, "tags = ['flammable', 'inflammable']"),
    ];
    let unlisted = (Unlisted, false, "substance = 'Mstone', damage_category = 'stone', surface_category = 'stone'");
    let mut world = planks([1, 1, 1], "material = { id = 'air', tags = ['flammable'] }");
    for (reason, burns, keys) in [unlisted].into_iter().chain(steps) {
        world.define(&format!("material = {{ id = 'block', {keys} }}")).unwrap();
        assert_eq!(world.rules().flammability(world.rules().material("block").unwrap()), reason);
        world.place([0; 3], "block");
        assert_eq!(world.ignite([0; 3]), Ok(burns.into()), "{keys}");
    }
    assert_eq!(world.rules().flammability(world.rules().material("air").unwrap()), Air);
}

#[test]
fn particles_and_sounds_are_the_blocks_own_or_else_the_setting() {
    let document = "fire_checks = { fire_particle = 'flame', smoke_particle = 'smoke', fire_sound = 'crackle' }
        material = { id = 'oil', fire_particle = 'blaze', smoke_particle = 'soot', fire_sound = 'roar' }";
    let rules = Rules::fire_manager().with(document).unwrap();
    assert_eq!(rules.fire_effects(rules.material("wood").unwrap()), ["flame", "smoke", "crackle"].map(Some));
    assert_eq!(rules.fire_effects(rules.material("oil").unwrap()), ["blaze", "soot", "roar"].map(Some));
}

#[test]
fn a_body_that_begins_to_touch_fire_is_told_the_buff_once() {
    let mut world = lit([1, 1, 1], "fire_checks.buff_on_fire = 'buffBurning'");
    let player = world.ball("flesh", [5.0, 0.5, 0.5]);
    assert_eq!(world.run(5), []);
    world.move_bodies(&[player], &[[1.4, 0.5, 0.5]]).unwrap();
    assert_eq!(
        world.run(5),
        [EventKind::TouchFire { subject: player.into(), at: [0; 3], buff: Some("buffBurning".into()) }]
    );
}

#[test]
fn a_body_at_rest_is_told_when_the_block_under_it_catches() {
    let mut world = lit([9, 1, 1], "");
    let sleeper = world.ball("flesh", [8.5, 1.4, 0.5]);
    assert_eq!(world.run(9 * SECOND), [EventKind::TouchFire { subject: sleeper.into(), at: [8, 0, 0], buff: None }]);
}

#[test]
fn cells_catch_by_checks_and_not_by_heat_and_other_elements_can_be_on() {
    let mut world = planks([3, 1, 1], "settings.electricity = true");
    (0..).zip(["wood", "metal", "battery"]).for_each(|(x, name)| world.place([x, 0, 0], name));
    world.command(json!({ "do": "apply", "at": [0, 0, 0], "add": { "heat": 2000 } }));
    assert_eq!(world.until(2 * SECOND, |world| world.is([0; 3], Burning)), None);
    assert!(world.is([1, 0, 0], Electrified));
}

#[test]
fn nothing_is_swept_between_checks() {
    let mut world = lit([8, 1, 8], "");
    world.run(5);
    assert_eq!(world.until(10, |world| world.swept_cells() > 0), None);
    assert!(!world.is_at_rest());
}

#[test]
fn operations_act_on_inclusive_cubes_under_both_fire_models() {
    let kinds = "material = [
        { id = 'door', extends = 'wood', substance = 'Mwood', damage_category = 'wood', surface_category = 'wood' },
        { id = 'frame', extends = 'door' },
        { id = 'crate', extends = 'door', substance = 'Mcrate', surface_category = 'paper' },
        { id = 'mat', extends = 'door', substance = 'Mmat', damage_category = 'cloth' },
    ]";
    let cases = [
        (json!(null), [true, true, true, true, true, false]),
        (json!("type"), [true, false, false, false, true, false]),
        (json!("material"), [true, true, false, false, true, false]),
        (json!("MaterialDamage"), [true, true, true, false, true, false]),
        (json!("material_surface"), [true, true, false, true, true, false]),
    ];
    for rules in [Rules::elements(), Rules::fire_manager()] {
        for (filter, expected) in &cases {
            let mut world = world_of(rules.clone(), Some([6, 1, 1]), kinds);
            (0..)
                .zip(["door", "frame", "crate", "mat", "door", "door"])
                .for_each(|(x, name)| world.place([x, 0, 0], name));
            world.command(json!({ "do": "ignite", "at": [0, 0, 0], "range": 4, "filter": filter, "delay": 0.5 }));
            assert_eq!(world.until(SECOND, |world| world.cells_in(Burning) > 0), Some(SECOND / 2 + 1));
            assert_eq!([0, 1, 2, 3, 4, 5].map(|x| world.is([x, 0, 0], Burning)), *expected, "{filter}");
            assert_eq!(world.count_in_state(Burning, CellBox::around([5, 0, 0], 1)), 1);
            world.extinguish(Target::around([0; 3], 3)).unwrap();
            assert_eq!(world.cells_in(Burning), 1);
        }
    }
}
