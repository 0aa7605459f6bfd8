//! Scene files mean what `docs/scenes.md` says, however they were saved.

use serde_json::json;

use crate::{Desk, count, first};

const PLANK: &str = "size = [8, 2, 1]\n[[fill]]\nto = [7, 0, 0]\nmaterial = \"wood\"\n\
    [[probe]]\nname = \"été\"\nat = [0, 0, 0]\n[[command]]\ntick = 3\ndo = \"ignite\"\nat = [0, 0, 0]\n";

#[test]
fn a_scene_without_ticks_runs_until_it_is_at_rest() {
    let end = Desk::new().write("plank.toml", PLANK).json("run plank.toml");
    assert_eq!((&end["materials"], &end["awake_chunks"]), (&json!({ "air": 8, "ash": 8 }), &json!(0)));
    assert_eq!(first(&end["probes"]["été"], "burning"), Some(4));
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let desk = Desk::new();
    let windows = format!("\u{feff}{}", PLANK.replace('\n', "\r\n").replace("[8, 2, 1]", "[8.0, 2.0, 1.0]"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let as_json = r#"{ "size": [8, 2, 1], "fill": { "to": ["100%", 0, 0], "material": "wood" },
        "command": [{ "tick": 3, "do": "ignite", "at": [0, 0, 0] }] }"#;
    desk.write("a.toml", PLANK).write("forêt/B.TOML", windows).write("c.toml", utf16).write("d.json", as_json);
    let hash = |file| desk.json(&format!("run {file} --ticks 60"))["hash"].clone();
    for file in ["forêt/B.TOML", "c.toml", "d.json"] {
        assert_eq!(hash(file), hash("a.toml"), "{file}");
    }
}

#[test]
fn set_reaches_settings_list_entries_and_definitions() {
    let changes =
        "--set temperature=30 --set altitude_cooling=0 --set fill.0.material=grass --set material.grass.fuel=9";
    let end = Desk::new().write("plank.toml", PLANK).json(&format!("run plank.toml --ticks 0 {changes}"));
    let probe = &end["probes"]["été"];
    assert_eq!([&probe["material"], &probe["heat"], &probe["fuel"]], [&json!("grass"), &json!(30.0), &json!(9.0)]);
}

#[test]
fn ground_follows_a_height_map_and_a_layer_map() {
    let scene = "size = [4, 4, 2]\nsettings.ground_materials = ['sand', 'metal']\n\
        [terrain]\nheight_map = [[0, 2]]\nlayer_map = [[0], [1]]";
    let end = Desk::new().write("ground.toml", scene).json("run ground.toml --ticks 0");
    assert_eq!(end["materials"], json!({ "sand": 4, "metal": 4, "dirt": 8, "air": 16 }));
}

#[test]
fn a_later_command_may_use_a_material_that_an_earlier_one_defines() {
    let scene = "size = [2, 1, 1]\ncommand = [{ tick = 9, do = 'fill', material = 'slag' },\n\
        { tick = 2, do = 'define', material = { id = 'slag' } }]";
    assert_eq!(count(&Desk::new().write("late.toml", scene).json("run late.toml")["materials"], "slag"), 2);
}

#[test]
fn the_scenes_in_the_manual_run() {
    let desk = Desk::new();
    desk.expect(0, "run yard-cells --ticks 0 --export cabin.schem");
    let examples = include_str!("../../../../docs/scenes.md").split("```toml\n").skip(1);
    for example in examples.map(|rest| rest.split_once("```").unwrap().0) {
        desk.write("example.toml", example).expect(0, "run example.toml --ticks 5");
    }
}
