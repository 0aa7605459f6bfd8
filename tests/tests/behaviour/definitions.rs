//! Materials, rules and settings can be added, patched and removed while the world runs.

use std::assert_matches;

use emberfield::State::{Burning, Electrified, Poisoned};
use emberfield::{Error, MaterialId};
use serde_json::json;

use crate::stage::*;

#[test]
fn a_new_rule_wakes_a_sleeping_world_and_its_removal_lets_it_rest() {
    let mut world = solid("stone", [40, 2, 2], "");
    let statue = world.ball("stone", [90.0; 3]);
    world.settle(1);
    world.define("rule = { id = 'radon', from.material = 'stone', add.poison = 1 }").unwrap();
    world.run(SECOND);
    assert!(world.cells_in(Poisoned) == 160 && world.is(statue, Poisoned));
    world.command(json!({ "do": "remove", "rule": "radon" }));
    world.settle(60);
    assert!(world.cells_in(Poisoned) == 0 && !world.is(statue, Poisoned));
}

#[test]
fn patching_a_material_changes_the_cells_and_bodies_made_of_it() {
    let mut world = solid("stone", [2, 1, 1], "");
    world.place([1, 0, 0], "glass");
    let statue = world.ball("stone", [9.0, 0.0, 0.0]);
    world.settle(1);
    world
        .define("material = [{ id = 'stone', flammable = true, ignition = 10 }, { id = 'glass', holds.charge = 1 }]")
        .unwrap();
    world.run(2);
    assert!(world.is([0; 3], Burning) && world.is(statue, Burning) && world.is([1, 0, 0], Electrified));
    assert!(world.rules().material("stone").unwrap().wall);
}

#[test]
fn a_material_in_use_cannot_be_removed_and_its_id_is_never_reused() {
    let mut world = solid("oak", [1, 1, 1], "material = { id = 'oak', extends = 'wood' }");
    let (oak, remove) = (world.material("oak").unwrap(), json!({ "do": "remove", "id": "oak" }));
    assert!(world.attempt(remove.clone()).is_err());
    world.place([0; 3], "air");
    let table = world.ball("oak", [0.0; 3]);
    assert!(world.attempt(remove.clone()).is_err());
    world.despawn(table).unwrap();
    world.command(remove);
    assert_matches!(world.fill([0; 3], [0; 3], oak).unwrap_err().cause(), Error::Unknown { .. });
    world.define("material = { id = 'oak' }").unwrap();
    assert_eq!(world.material("oak"), Ok(MaterialId(oak.0 + 1)));
    world.ball("oak", [0.0; 3]);
    world.settle(1);
}

#[test]
fn a_material_that_another_turns_into_cannot_be_removed() {
    let error = void("").attempt(json!({ "do": "remove", "material": "ash" })).unwrap_err();
    assert!(error.to_string().contains("burns_into"), "{error}");
}

#[test]
fn a_rule_that_is_disabled_can_be_removed() {
    let mut world = void("settings.disabled_rules = ['lava_heats']");
    world.command(json!({ "do": "remove", "rule": "lava_heats" }));
    assert!(world.rules().rules.iter().all(|rule| rule.id != "lava_heats"));
}

#[test]
fn an_id_of_two_kinds_must_be_removed_by_kind() {
    let mut world = void("zone = { id = 'glass', from = [0, 0, 0], to = [1, 1, 1] }");
    assert!(world.attempt(json!({ "do": "remove", "id": "glass" })).is_err());
    world.command(json!({ "do": "remove", "zone": "glass" }));
    assert!(world.rules().zones.is_empty() && world.material("glass").is_ok());
}

#[test]
fn set_changes_any_setting_but_the_geometry_and_the_clock() {
    let mut world = void("");
    world.command(json!({ "do": "set", "temperature": 30, "explosions.block_damage": false }));
    world.command(json!({ "do": "set", "key": "fireChecks.fireDamage", "value": 7 }));
    world.command(json!({ "do": "set", "key": "tagMaterials.OldCrate", "value": "wood" }));
    let rules = world.rules();
    assert_eq!(
        (rules.settings.temperature, rules.explosions.block_damage, rules.fire_checks.fire_damage),
        (30.0, false, 7)
    );
    assert_eq!(rules.settings.tag_materials["OldCrate"], "wood");
    for (key, value) in [("tick_rate", 10), ("cell_size", 2)] {
        let error = world.attempt(json!({ "do": "set", key: value })).unwrap_err();
        assert_eq!(error.to_string(), format!("settings.{key}: is fixed when the world is made"));
    }
}

#[test]
fn hundreds_of_materials_in_one_chunk_each_keep_their_numbers() {
    let materials: Vec<_> =
        (1..=300).map(|n| json!({ "id": format!("m{n}"), "extends": "wood", "fuel": f64::from(n) / 20.0 })).collect();
    let mut world = air([30, 1, 10], &json!({ "material": materials }).to_string());
    (1..=300).zip(world.bounds().unwrap().cells()).for_each(|(n, cell)| world.place(cell, &format!("m{n}")));
    world.command(json!({ "do": "ignite", "at": [0, 0, 0], "range": 30 }));
    assert_eq!(world.until(300, |world| world.cells_of("ash") != world.tick()), None);
}
