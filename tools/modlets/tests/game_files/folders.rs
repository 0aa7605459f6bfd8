//! Folders are recognised and ordered, and files load however they were saved.

use std::assert_matches;

use emberfield_modlets::{Cause, is_game_folder, load};

use crate::{Game, assert_warnings, ids};

fn adds(name: &str) -> String {
    format!(r#"<append xpath="/blocks"><block name="{name}"/></append>"#)
}

#[test]
fn modlets_apply_as_listed_and_a_mods_folder_by_name() {
    let game =
        ["Zinc", "0-core", "ash"].into_iter().fold(Game::with_blocks(""), |game, name| game.modlet(name, &adds(name)));
    let order = |names: &[&str]| {
        let folders: Vec<_> = names.iter().map(|name| game.path(name)).collect();
        load(&folders).map(|config| ids(&config.document()))
    };
    assert_eq!(order(&["Data/Config", "Mods"]).unwrap(), "0-core ash Zinc");
    assert_eq!(order(&["Data", "Mods/Zinc", "Mods/ash/Config"]).unwrap(), "Zinc ash");
    assert_eq!(order(&["Mods/Zinc", "Mods"]).unwrap(), "Zinc 0-core ash");
    assert_matches!(order(&["Mods", "Data/Config"]).unwrap_err().cause, Cause::MisplacedConfig);
}

#[test]
fn only_game_folders_are_recognised() {
    let game = Game::with_blocks("").modlet("m", "").file("scenes/hill.toml", "");
    for name in ["", "Data/Config", "Mods", "Mods/m"] {
        assert!(is_game_folder(game.path(name)), "{name}");
    }
    for name in ["scenes", "missing", "Data/Config/blocks.xml"] {
        assert!(!is_game_folder(game.path(name)), "{name}");
    }
    let cause = |name| load(&[game.path(name)]).unwrap_err().cause;
    assert_matches!(cause("scenes"), Cause::NotAGameFolder);
    assert_matches!(cause("missing"), Cause::Io(_));
}

#[test]
fn files_saved_on_windows_load_alike() {
    let text = format!("\u{feff}<c>\r\n{}\r\n<remove xpath='//none'/></c>", adds("pâté"));
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        let game = Game::with_blocks("").file("Mods/m/modinfo.xml", "<xml/>");
        let config = game.file("Mods/m/config/Blocks.XML", bytes).load().unwrap();
        assert_eq!(ids(&config.document()), "pâté");
        assert_warnings(&config, &[(3, "matched nothing")]);
    }
}
