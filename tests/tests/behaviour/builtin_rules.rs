//! Each built-in rule has an effect that nothing else has, and each group can be switched off.

use emberfield::State::{Burning, Cold, Electrified, Frozen, Hot, Poisoned, Wet};
use emberfield::{Rules, World};
use serde_json::json;

use crate::stage::*;

const A: [i32; 3] = [1, 0, 0];
const B: [i32; 3] = [2, 0, 0];
/// Two cells from `A`.
const C: [i32; 3] = [3, 0, 0];

fn pair(world: &mut World, a: &str, b: &str) {
    world.place(A, a);
    world.place(B, b);
}

fn soak(world: &mut World, cell: [i32; 3], heat: f64) {
    world.command(json!({ "do": "fill", "from": cell, "to": cell, "water": 1, "heat": heat }));
}

fn within(world: &mut World, seconds: u64, done: impl FnMut(&World) -> bool) -> bool {
    world.until(seconds * SECOND, done).is_some()
}

/// Whether the effect that `rule` is for comes about.
fn has_its_effect(rule: &str, world: &mut World) -> bool {
    match rule {
        "fire_spreads" => {
            pair(world, "wood", "wood");
            world.ignite(A).unwrap();
            within(world, 6, |world| world.is(B, Burning))
        }
        "fire_feeds_itself" => {
            world.place(A, "wood");
            world.ignite(A).unwrap();
            within(world, 20, |world| world.made_of(A) == "ash")
        }
        "fire_dries" => {
            world.add(json!({ "material": "wood", "at": [1, 0, 0], "states": ["burning"], "fixed": true }));
            world.define("material = { id = 'sponge', inertia = 10000 }").unwrap();
            let sponge = world.add(json!({ "material": "sponge", "at": [2.1, 0, 0], "states": ["wet"] }));
            within(world, 10, |world| !world.is(sponge, Wet))
        }
        "lava_heats" => {
            pair(world, "lava", "wood");
            within(world, 10, |world| world.is(B, Burning))
        }
        "rain_wets" => {
            world.place(A, "stone");
            world.command(json!({ "do": "weather", "preset": "rain" }));
            within(world, 5, |world| world.is(A, Wet))
        }
        "water_soaks" => {
            world.place(A, "water");
            let diver = world.ball("flesh", [1.5, 0.5, 0.5]);
            within(world, 1, |world| world.body(diver).unwrap().water == 1.0)
        }
        "water_wets_contact" => {
            pair(world, "water", "stone");
            within(world, 1, |world| world.is(B, Wet))
        }
        "water_douses" => {
            pair(world, "water", "wood");
            world.ignite(B).unwrap();
            within(world, 3, |world| !world.is(B, Hot))
        }
        "water_evaporates" => {
            world.place(A, "stone");
            soak(world, A, 18.0);
            within(world, 120, |world| world.cell(A).water == 0.0)
        }
        "heat_dries" => {
            world.place(A, "stone");
            soak(world, A, 500.0);
            within(world, 15, |world| !world.is(A, Wet))
        }
        "snow_chills" => {
            world.command(json!({ "do": "weather", "preset": "snow" }));
            let walker = world.ball("flesh", [1.5, 0.5, 0.5]);
            within(world, 10, |world| world.is(walker, Cold))
        }
        "cold_spreads" => {
            world.ball("ice", [1.0, 0.5, 0.5]);
            let near = world.ball("flesh", [2.2, 0.5, 0.5]);
            within(world, 10, |world| world.is(near, Cold))
        }
        "electricity_conducts" => {
            pair(world, "battery", "metal");
            within(world, 1, |world| world.is(B, Electrified))
        }
        "electricity_through_water" => {
            pair(world, "battery", "water");
            world.place(C, "wood");
            within(world, 1, |world| world.is(B, Electrified) && world.is(C, Electrified))
        }
        "electricity_fades" => {
            world.place(A, "metal");
            world.command(json!({ "do": "electrify", "at": A }));
            within(world, 5, |world| !world.is(A, Electrified))
        }
        "poison_on_contact" => {
            pair(world, "poison", "flesh");
            within(world, 1, |world| world.is(B, Poisoned))
        }
        "poison_fades" => {
            let victim = world.add(json!({ "material": "flesh", "at": [9, 9, 9], "states": ["poisoned"] }));
            within(world, 30, |world| !world.is(victim, Poisoned))
        }
        _ => panic!("no scene shows what `{rule}` does"),
    }
}

fn acts_under(rule: &str, document: &str) -> bool {
    has_its_effect(rule, &mut air([5, 1, 1], document))
}

#[test]
fn every_rule_has_its_effect_only_while_it_is_enabled() {
    let rules = Rules::elements().rules;
    assert_eq!(rules.len(), 17);
    for id in rules.into_iter().map(|rule| rule.id) {
        assert!(acts_under(&id, ""), "{id} does nothing");
        assert!(!acts_under(&id, &format!("settings.disabled_rules = ['{id}']")), "{id} is not needed");
    }
}

#[test]
fn a_copy_of_a_rule_under_another_id_does_the_same() {
    for id in Rules::elements().rules.into_iter().map(|rule| rule.id) {
        let document = format!("settings.disabled_rules = ['{id}']\nrule = {{ id = 'mine', extends = '{id}' }}");
        assert!(acts_under(&id, &document), "a copy of {id} does nothing");
    }
}

#[test]
fn builtin_rules_can_all_be_switched_off_leaving_the_users() {
    let document = "settings.builtin_rules = false\nrule = { id = 'mine', extends = 'lava_heats' }";
    assert!(acts_under("lava_heats", document));
    assert!(!acts_under("electricity_conducts", document));
}

#[test]
fn a_group_that_is_off_has_no_states() {
    let groups =
        [("fire", Burning), ("water", Wet), ("ice", Frozen), ("electricity", Electrified), ("poison", Poisoned)];
    let switches = groups.map(|(group, state)| (format!("{group} = false"), state));
    let listed = groups.into_iter().chain([("temperature", Hot)]);
    let listed = listed.map(|(group, state)| (format!("disabled_groups = ['{group}']"), state));
    for (setting, state) in switches.into_iter().chain(listed) {
        let mut world = air([8, 1, 1], "");
        (0..)
            .zip(["torch", "water", "ice", "battery", "poison", "wood"])
            .for_each(|(x, name)| world.place([x, 0, 0], name));
        assert!(world.cells_in(state) > 0);
        world.define(&format!("settings.{setting}")).unwrap();
        world.ignite([5, 0, 0]).unwrap();
        assert_eq!(world.until(SECOND, |world| world.cells_in(state) > 0), None, "{setting}");
    }
}

#[test]
fn sources_of_groups_that_are_off_store_nothing() {
    for material in ["water", "battery", "poison"] {
        let mut world = solid(material, [32; 3], "settings = { water = false, electricity = false, poison = false }");
        world.settle(1);
        assert_eq!(world.uniform_material(emberfield::ChunkPos([0; 3])), world.material(material).ok());
    }
}
