//! TOML and JSON, in either spelling and however saved, mean the same. An error gives the line and the cause.

use emberfield::{Command, Error, Rules};

use crate::stage::*;

const CLEAN: &str = r#"[settings]
tick_rate = 10
temperature = 21
tag_materials = { OldCrate = "chêne vert" }

[[material]]
id = "chêne vert"
extends = "wood"
fuel = 40
burns_into = "dirt"

[[rule]]
id = "embers"
from = { state = "burning", not_state = "wet" }
range = 2
add = { heat = 100 }

[[climate]]
id = "cave"
from = [0, 0, 0]
to = [4, 4, 4]
temperature = -3

[[hook]]
id = "ward"
hook = "enter"
match = { body = "boss" }
cancel = true
"#;

fn load(text: &str) -> Result<Rules, Error> {
    Rules::elements().with(text)
}

#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let message = load(&text).unwrap_err().to_string();
        assert!(message.starts_with(&format!("line {line}: ")) && message.contains(cause), "{message}\n{text}");
    }
}

#[test]
fn a_document_means_the_same_however_it_is_saved() {
    let decimals = CLEAN.replace("= 10\n", "= 10.0\n").replace("= 40", "= 40.0");
    for text in [format!("\u{feff}{CLEAN}"), CLEAN.replace('\n', "\r\n"), decimals] {
        assert_eq!(load(&text).unwrap(), load(CLEAN).unwrap());
    }
}

#[test]
fn the_gripforge_dialect_in_json_means_the_same() {
    let dialect = r#"
    { "settings": { "tickRate": 10.0, "temperature": 21, "tagMaterials": { "OldCrate": "chêne vert" } },
      "element_materials": [{ "id": "chêne vert", "extends": "wood", "fuel": 40, "burnsInto": "dirt" }],
      "element_rules": [{ "id": "embers", "from": { "state": "burning", "notState": "wet" }, "range": 2, "add": { "heat": 100 } }],
      "element_climates": [{ "id": "cave", "from": [0, 0, 0], "to": [4, 4, 4], "temperature": -3 }],
      "hook": [{ "id": "ward", "hook": "elements.enter", "match": { "entity": "boss" }, "cancel": true }] }"#;
    assert_eq!(load(&format!("\u{feff}{dialect}")).unwrap(), load(CLEAN).unwrap());
    assert_eq!(
        Command::parse(r#"{ "do": "ignite", "entity": "boss" }"#),
        Command::parse("do = 'ignite'\nbody = 'boss'")
    );
}

#[test]
fn null_in_json_takes_a_value_away() {
    let rules =
        load(r#"{ "material": [{ "id": "wood", "burnsInto": null }, { "id": "tnt", "explosive": null }] }"#).unwrap();
    assert_eq!((&rules.material("wood").unwrap().burns_into, rules.material("tnt").unwrap().explosive), (&None, None));
}

#[test]
fn the_plain_fire_rule_loads_as_written_and_spreads_fire() {
    let rule = r#"{ "id": "fire_spreads", "group": "fire", "from": { "state": "burning" }, "range": 2, "add": { "heat": 260 }, "falloff": true }"#;
    let mut world = solid("grass", [8, 1, 8], &format!(r#"{{ "element_rules": [{rule}] }}"#));
    world.ignite([0; 3]).unwrap();
    world.settle(300);
    assert_eq!(world.cells_of("ash"), 64);
}

#[test]
fn later_documents_of_a_stack_patch_earlier_ones() {
    let rules = load(CLEAN).unwrap().with("material = { id = 'chêne vert', ignition = 400 }").unwrap();
    let rules = rules.with(r#"{ "rule": [{ "id": "embers", "remove": true }] }"#).unwrap();
    let oak = rules.material("chêne vert").unwrap();
    assert_eq!((oak.flammable, oak.fuel, oak.ignition), (true, 40.0, 400.0));
    assert_eq!(rules.rules, Rules::elements().rules);
}

#[test]
fn a_comment_that_opens_json_is_named_as_the_cause() {
    assert_refused("// My mod\n{}", 1, "JSON has no comments");
    assert_refused("\r\n/* My mod */ {}", 2, "JSON has no comments");
}

#[test]
fn an_unknown_key_gives_its_line_and_the_nearest_key() {
    assert_refused(&CLEAN.replace("temperature = 21", "temprature = 21"), 3, "did you mean `temperature`?");
    assert_refused(&CLEAN.replace("fuel", "feul"), 9, "unknown key `feul`; did you mean `fuel`?");
    assert_refused(&CLEAN.replace("not_state", "not_stat"), 14, "did you mean `not_state`?");
    assert_refused(&CLEAN.replace("[[climate]]", "[[climat]]"), 18, "did you mean `climate`?");
    assert_refused(
        "{ \"element_materials\": [\n{ \"id\": \"a\" },\n{ \"id\": \"b\",\n\"burnsInot\": \"ash\"\n}] }",
        4,
        "`burns_into`?",
    );
}

#[test]
fn an_unknown_name_gives_its_line_and_the_nearest_name() {
    assert_refused(&CLEAN.replace("\"wood\"", "\"wod\""), 8, "did you mean `wood`?");
    assert_refused(&CLEAN.replace("\"wood\"", "\"WOOD\""), 8, "did you mean `wood`?");
    assert_refused(&CLEAN.replace("\"dirt\"", "\"drit\""), 10, "did you mean `dirt`?");
    assert_refused(&CLEAN.replace("\"burning\"", "\"burnin\""), 14, "did you mean `burning`?");
    assert_refused(&CLEAN.replace("not_state = \"wet\"", "material = \"ston\""), 14, "did you mean `stone`?");
    assert_refused("\n[settings]\ndisabled_rules = ['fire_spread']", 3, "did you mean `fire_spreads`?");
    assert_refused("\n[material]\nid = 'wood'\nburns_into = 'ahs'", 4, "did you mean `ash`?");
}

#[test]
fn a_bad_value_gives_its_line_and_the_cause() {
    assert_refused(&CLEAN.replace("= 40", "= nan"), 9, "not a finite number");
    assert_refused(&CLEAN.replace("= 40", "= -inf"), 9, "not a finite number");
    assert_refused(&CLEAN.replace("= 40", "= 'long'"), 9, "fuel");
    assert_refused(&CLEAN.replace("fuel = 40", "conductivity = 0.9"), 9, "unstable");
    assert_refused(&CLEAN.replace("fuel = 40", "cooling = 5.1"), 9, "unstable");
    assert_refused(&CLEAN.replace("fuel = 40", "inertia = 0.5"), 9, "must be from 1");
    assert_refused(&CLEAN.replace("= 10\n", "= 10.5\n"), 2, "tick_rate");
    assert_refused(&CLEAN.replace("range = 2", "range = 1e9"), 15, "must be from 0 to 64");
    assert_refused("{ \"settings\": {\n\"temperature\": 1e999 } }", 2, "out of range");
}

#[test]
fn broken_or_ambiguous_text_gives_its_line() {
    assert_refused(&CLEAN.replace("fuel = 40", "fuel = "), 9, "");
    assert_refused("{\n\"settings\": {\n\"fire\": true,,\n} }", 3, "");
    assert_refused("{ \"settings\": {\n\"fire\": true,\n\"fire\": false } }", 3, "twice");
    assert_refused("\nsettings = { hot_above = 1, hotAbove = 2 }", 2, "two spellings");
}

#[test]
fn a_rule_that_names_a_tag_which_nothing_has_is_reported() {
    let rules = load("rule = { id = 'curse', from.tag = 'cursed', add.poison = 1 }").unwrap();
    assert_eq!(rules.warnings(&[]), ["rule `curse` names the tag `cursed`, which no material or body has"]);
    assert!(rules.warnings(&["cursed"]).is_empty());
}
