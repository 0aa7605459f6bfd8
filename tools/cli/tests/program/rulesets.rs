//! Rule documents and game folders stack in order, and `check` says what they come to.

use serde_json::{Value, json};

use crate::{Desk, count};

fn material<'a>(checked: &'a Value, id: &str) -> &'a Value {
    checked["materials"].as_array().unwrap().iter().find(|material| material["id"] == id).unwrap()
}

fn game() -> Desk {
    let desk = Desk::new();
    let materials = r#"<materials><material id="Mpine"><property name="damage_category" value="wood"/>
        <property name="MaxDamage" value="200"/></material></materials>"#;
    let blocks = r#"<blocks><block name="shed"><property name="Material" value="Mpine"/></block></blocks>"#;
    let patch = r#"<config><append xpath="/blocks"><block name="ConfigFeatureBlock"><property class="FireManagement">
        <property name="FireEnable" value="true"/><property name="FireDamage" value="50"/></property></block></append>
        <remove xpath="/blocks/block[@name='barn']"/></config>"#;
    desk.write("Config/materials.xml", materials).write("Config/blocks.xml", blocks);
    desk.write("Mods/Fire/ModInfo.xml", "<xml/>").write("Mods/Fire/Config/blocks.xml", patch);
    desk
}

#[test]
fn check_says_which_blocks_burn_for_how_long_and_which_patches_missed() {
    let checked = game().json("check Config Mods");
    let shed = material(&checked, "shed");
    assert_eq!(
        [&shed["flammable"], &shed["burn_checks"], &shed["burn_seconds"]],
        [&json!(true), &json!(4), &json!(80.0)]
    );
    assert!(checked["warnings"][0].as_str().unwrap().contains("blocks.xml:3"), "{}", checked["warnings"]);
}

#[test]
fn the_game_burns_only_once_a_mod_turns_fire_on() {
    let desk = game();
    desk.write("scenes/shed.toml", "ruleset = '../Config'\nsize = [1, 1, 1]\nfill = { material = 'shed' }");
    let (report, warnings) = desk.expect(0, "run scenes/shed.toml --ignite 0,0,0 --ticks 1");
    assert!(warnings.contains("fire is off") && !report.contains("burning"), "{report}{warnings}");
    let modded = desk.json("run scenes/shed.toml --ignite 0,0,0 --ticks 1 --set ruleset=../Config,../Mods");
    assert_eq!(count(&modded["states"], "burning"), 1);
}

#[test]
fn a_later_document_wins_and_a_fault_is_traced_to_its_own_file() {
    let desk = Desk::new();
    desk.write("a.toml", "material = { id = 'wood', fuel = 1, burns_into = 'coal' }\n[settings]\ntemperature = 5");
    desk.write("b.json", r#"{ "element_materials": [{ "id": "wood", "fuel": 2 }, { "id": "coal" }] }"#);
    assert_eq!(material(&desk.json("check a.toml b.json"), "wood")["fuel"], 2.0);

    desk.write("c.toml", "[settings]\nweather = 'rain'");
    let (_, error) = desk.expect(2, "check a.toml c.toml");
    assert!(error.contains("a.toml: line 1") && error.contains("coal"), "{error}");
}
