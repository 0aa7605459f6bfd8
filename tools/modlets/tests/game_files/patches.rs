//! Each patch operation changes what it selects, or warns and changes nothing.

use serde_json::json;

use crate::{Game, assert_warnings, block, ids};

fn patched(patches: &str) -> Game {
    let blocks = block("a", &[("Tags", "old,older")]) + &block("b", &[]);
    Game::with_blocks(&blocks).modlet("m", patches)
}

#[test]
fn elements_are_added_and_removed_in_place() {
    let new = r#"<block name="x"/><block name="y"/>"#;
    for (operation, xpath, expected) in [
        ("set", "/blocks", "x y"),
        ("APPEND", "/blocks", "a b x y"),
        ("Prepend", "/blocks", "x y a b"),
        ("insertAfter", "//block[@name='a']", "a x y b"),
        ("insertbefore", "/blocks/block[2]", "a x y b"),
        ("remove", "//block[property]", "b"),
        ("remove", "/blocks//*", ""),
    ] {
        let patch = format!(r#"<{operation} xpath="{xpath}">{new}</{operation}>"#);
        assert_eq!(ids(&patched(&patch).document()), expected, "{patch}");
    }
}

#[test]
fn attributes_are_edited() {
    for (patch, expected) in [
        ("<set xpath='//@value'>\n new <!-- why --></set>", json!(["new"])),
        ("<append xpath='//@value'>,new</append>", json!(["old", "older", "new"])),
        ("<prepend xpath='//@value'>c</prepend>", json!(["cold", "older"])),
        ("<setAttribute xpath='//property' name='value'>new</setAttribute>", json!(["new"])),
        ("<removeattribute xpath='//property/@*'/>", json!(null)),
        ("<csv xpath='//@value' op='add'>old, new</csv>", json!(["old", "older", "new"])),
        ("<csv xpath='//@value' op='add' delim=';'>new</csv>", json!(["old", "older;new"])),
        ("<csv xpath='//@value' op='remove'>old</csv>", json!(["older"])),
        ("<csv xpath='//@value' op='remove'>o*d*r</csv>", json!(["old"])),
    ] {
        assert_eq!(patched(patch).document()["material"][0]["tags"], expected, "{patch}");
    }
}

#[test]
fn later_patches_see_earlier_ones() {
    let game = patched(
        r#"<set xpath="/blocks/block[@name='a']/@name">c</set>
           <remove xpath="/blocks/block[@name='a']"/>
           <insertAfter xpath="/blocks/block[@name='c']"><block name="d"/></insertAfter>
           <remove xpath="//block[@name='c']"/>
           <remove xpath="//block[@name='c']"/>
           <remove xpath="//property[@name='Tags']"/>"#,
    );
    let config = game.load().unwrap();
    assert_eq!(ids(&config.document()), "d b");
    assert_warnings(&config, &[2, 5, 6].map(|line| (line, "matched nothing")));
    assert_eq!(config.warnings()[0].file, game.path("Mods/m/Config/blocks.xml"));
}

#[test]
fn a_patch_that_cannot_apply_changes_nothing() {
    let game = patched(
        r#"<delete xpath="//block"/>
           <remove/>
           <remove xpath="//block | /blocks"/>
           <remove xpath="//block/comment()"/>
           <removeattribute xpath="//block"/>
           <conditional><if cond="gamepref('x')"/><else><remove xpath="//block"/></else></conditional>"#,
    );
    let config = game.load().unwrap();
    assert_eq!(config.document(), patched("").document());
    let causes = ["`delete`", "`xpath`", "root", "`comment()`", "an element", "`gamepref()`"];
    assert_warnings(&config, &(1..).zip(causes).collect::<Vec<_>>());
}

#[test]
fn a_conditional_takes_one_branch_among_patches_or_data() {
    for (condition, expected) in [
        ("mod_loaded('later_mod')", "b yes"),
        ("mod_loaded('absent')", "a no"),
        ("mod_loaded('absent') == false", "b yes"),
        ("!mod_loaded('m_mod') || (true and not true)", "a no"),
        ("mod_version('m_mod') >= version(1, 9, 5)", "b yes"),
        ("xpath('/blocks/block') != null", "b yes"),
    ] {
        let choose = |yes: &str, no: &str| {
            format!(r#"<conditional><if cond="{condition}">{yes}</if><else>{no}</else></conditional>"#)
        };
        let patches = choose("<remove xpath='//block[1]'/>", "<remove xpath='//block[2]'/>");
        let data = choose("<block name='yes'/>", "<block name='no'/>");
        let game = patched(&format!("{patches}<append xpath='/blocks'>{data}</append>"));
        assert_eq!(ids(&game.modlet("later", "").document()), expected, "{condition}");
    }
}

#[test]
fn an_include_is_found_beside_the_file_that_names_it() {
    let game = patched(r#"<include filename="Parts\First.xml"/>"#)
        .file("Mods/m/Config/parts/first.xml", "<c><include filename='../../last.xml'/></c>")
        .file("Mods/m/last.xml", "<c><remove xpath='//block[1]'/></c>");
    assert_eq!(ids(&game.document()), "b");
}
