//! What `run` writes can be read back: saves, records, events, models and pictures.

use emberfield_import::{Entry, Format, Model};
use serde_json::{Value, json};

use crate::{Desk, count};

/// A row of Minecraft blocks, as a `.schem`.
fn row_of(blocks: &[&str]) -> Vec<u8> {
    let mut model = Model::empty([blocks.len() as u32, 1, 1]).unwrap();
    for (place, block) in blocks.iter().enumerate() {
        model.cells[place] = model.add_entry(Entry::from_block(block).unwrap()).unwrap();
    }
    model.to_bytes(Format::Schem).unwrap().bytes
}

#[test]
fn a_continued_save_and_a_replay_end_like_an_unbroken_run() {
    let desk = Desk::new();
    let unbroken = desk.json("run circuit --ticks 250 --record run.rec");
    desk.json("run circuit --ticks 150 --save world.sav");
    for end in [desk.json("run world.sav --ticks 100 --save world.sav"), desk.json("replay run.rec --threads 1")] {
        assert_eq!((&end["tick"], &end["hash"]), (&json!(250), &unbroken["hash"]));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_and_then_stops() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let desk = Desk::new();
    // The warning of the failed command shows that the run is under way.
    desk.write("long.toml", "size = [4, 4, 4]\ncommand = { tick = 5, do = 'despawn', body = 'nobody' }");
    let mut command = desk.command("run long.toml --ticks 1000000000000 --save cut.sav");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(count(&desk.json("run cut.sav --ticks 0"), "tick") > 5);
}

#[test]
fn events_count_the_cells_that_burn_unless_the_scene_turns_them_off() {
    let desk = Desk::new();
    desk.write("plank.toml", "size = [5, 1, 1]\nfill = { material = 'grass' }");
    let burnt = |changes: &str| {
        desk.expect(0, &format!("run plank.toml --ignite 0,0,0 --events log.jsonl{changes}"));
        let log = String::from_utf8(desk.read("log.jsonl")).unwrap();
        let events = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        events.filter(|event| event["kind"] == "burnt" && event["tick"].is_u64()).count()
    };
    assert_eq!([burnt(""), burnt(" --set settings.cell_events=[]")], [5, 0]);
}

#[test]
fn a_bare_model_burns_from_its_centre_and_is_exported_with_the_rest_untouched() {
    let desk = Desk::new();
    let logs = ["birch_log[axis=x]"; 2];
    desk.write("ROW.SCHEM", row_of(&[&logs[..], &["granite", "oak_planks"], &["granite"; 3]].concat()));
    desk.expect(0, "run ROW.SCHEM --export ruin.schem");

    let [before, after] = ["ROW.SCHEM", "ruin.schem"].map(|file| Model::from_bytes(file, &desk.read(file)).unwrap());
    let changed = (0..7).filter(|&x| before.entry_at([x, 0, 0]).source != after.entry_at([x, 0, 0]).source);
    assert_eq!(changed.collect::<Vec<_>>(), [3]);
}

#[test]
fn a_model_with_a_mere_scrap_at_its_centre_burns_all_the_same() {
    let desk = Desk::new();
    desk.write("row.schem", row_of(&[&["oak_log"; 11][..], &["granite", "oak_planks"], &["granite"; 12]].concat()));
    assert_eq!(desk.json("run row.schem")["materials"], json!({ "ash": 12, "stone": 13 }));
}

#[test]
fn three_numbers_set_the_wind_everywhere() {
    let desk = Desk::new();
    let hash = |change: &str| desk.json(&format!("run forest --ticks 40{change}"))["hash"].clone();
    assert_eq!(hash(" --set wind=12,0,0"), hash(" --set settings.wind=12,0,0"));
    assert_ne!(hash(" --set wind=12,0,0"), hash(""));
}

#[test]
fn blocks_keep_their_own_blast_resistance() {
    let desk = Desk::new();
    desk.write("row.schem", row_of(&["obsidian", "tnt", "sandstone"]));
    desk.write("blast.toml", "model = { file = 'row.schem' }\ncommand = { do = 'light', at = [1, 0, 0], fuse = 1 }");
    assert_eq!(desk.json("run blast.toml")["materials"], json!({ "air": 2, "stone": 1 }));
}

#[test]
fn pictures_are_written_by_their_ending_and_do_not_disturb_the_run() {
    let desk = Desk::new();
    desk.write("plank.toml", "size = [5, 1, 1]\nfill = { material = 'grass' }");
    let plain = desk.json("run plank.toml --ignite 0,0,0");
    for (file, signature) in [("end.PNG", &b"\x89PNG"[..]), ("all.gif", b"GIF89a")] {
        let drawn = desk.json(&format!("run plank.toml --ignite 0,0,0 --image {file} --image-size 200x200 --frames 4"));
        assert!(desk.read(file).starts_with(signature));
        assert_eq!((&drawn["tick"], &drawn["hash"]), (&plain["tick"], &plain["hash"]));
    }
}
