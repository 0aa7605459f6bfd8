//! Bad input ends with status 2 and one message that names the file, the line where there is one, and the cause.

use crate::Desk;

#[track_caller]
fn assert_refused(desk: &Desk, line: &str, words: &[&str]) {
    let (out, error) = desk.expect(2, line);
    assert!(out.is_empty() && error.lines().count() == 1, "{out}{error}");
    assert!(words.iter().all(|word| error.contains(word)), "{error} should have {words:?}");
}

#[test]
fn a_fault_in_a_scene_is_named_with_its_line() {
    let faults = [
        ("tiks = 3", 2, "`ticks`"),
        ("seed = ", 2, ""),
        ("ruleset = 'fire-manger'", 2, "`fire-manager`"),
        ("[settings]\ntemperature = nan", 3, "finite"),
        ("[[material]]\nid = 'x'\nconductivity = 9", 4, "unstable"),
        ("[[fill]]\nmaterial = 'wod'", 3, "`wood`"),
        ("[[fill]]\nto = [8, 0, 0]\nmaterial = 'wood'", 2, "outside the world"),
        ("[[probe]]\nname = 'p'\nat = [0, -1, 0]", 4, "outside the world"),
        ("[[body]]\nat = [1, 1, 1]\nmaterial = 'flsh'", 4, "`flesh`"),
        ("[[model]]\nfile = 'gone.vox'", 3, "gone.vox"),
        ("[terrain]\nheight_map = [[8]]", 3, "above the world"),
        ("[[command]]\ndo = 'ignite'\nbody = 'nobody'", 4, "`nobody`"),
        ("[[command]]\ntick = 900\ndo = 'fill'\nmaterial = 'stne'", 5, "`stone`"),
    ];
    for (fault, line, cause) in faults {
        let desk = Desk::new();
        desk.write("bad.toml", format!("size = [8, 8, 8]\n{fault}\n"));
        for command in ["run bad.toml", "check bad.toml"] {
            assert_refused(&desk, command, &[&format!("bad.toml: line {line}:"), cause]);
        }
    }
}

#[test]
fn a_fault_in_an_option_is_not_blamed_on_the_scene() {
    let desk = Desk::new();
    assert_refused(&desk, "run forst", &["`forest`"]);
    assert_refused(&desk, "run forest --set terrain.fire=3", &["--set terrain.fire=3", "`fires`"]);
    assert_refused(&desk, "run forest --set size=1000000,1000,1000000", &["--set size", "limit"]);
    assert_refused(&desk, "run yard --ignite -1,0,0", &["--ignite -1,0,0", "outside the world"]);
}

#[test]
fn a_damaged_file_is_refused() {
    let desk = Desk::new();
    desk.expect(0, "run yard --ticks 1 --save whole.sav --record whole.rec --export whole.vox");
    for (ending, command) in [("sav", "run"), ("rec", "replay"), ("vox", "run")] {
        let (whole, name) = (desk.read(&format!("whole.{ending}")), format!("cut.{ending}"));
        desk.write(&name, &whole[..whole.len() / 2]);
        assert_refused(&desk, &format!("{command} {name}"), &[&name]);
    }
    assert_refused(&desk, "run whole.sav --seed 3", &["seed", "save"]);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_run() {
    let desk = Desk::new();
    desk.write("mine.toml", "size = [4, 4, 4]");
    let outputs = [
        ("--save nowhere/a.sav", "nowhere/a.sav"),
        ("--events nowhere/a.jsonl", "nowhere/a.jsonl"),
        ("--image a.jpg", ".png"),
        ("--image a.png --view slice:y=9", "outside the world"),
        ("--export a.obj", ".schem"),
        ("--events mine.toml", "input"),
    ];
    for (option, cause) in outputs {
        assert_refused(&desk, &format!("run mine.toml --ticks 1000000000000 {option}"), &[cause]);
    }
    assert_eq!(std::fs::read_dir(desk.0.path()).unwrap().count(), 1);
    assert_eq!(desk.read("mine.toml"), b"size = [4, 4, 4]");
}
