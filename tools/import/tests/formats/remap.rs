//! A scene's `materials` table overrides the guesses, and a refused one changes nothing.

use crate::vox_files::{bytes, scene, shape};
use crate::{load, materials, row_of};

#[test]
fn the_most_exact_key_wins_in_any_order() {
    let mut table = [("*", "sand"), ("*_log", "oil"), ("minecraft:oak_log", "ice"), ("oak_log[axis=x]", "tnt")];
    for _ in 0..2 {
        let mut model = row_of(&["stone", "birch_log", "oak_log[axis=y]", "oak_log[axis=x]", "cave_air"]);
        model.remap(table).unwrap();
        assert_eq!(materials(&model), ["sand", "oil", "ice", "tnt", "air"]);
        assert_eq!(model.entry_at([0; 3]).resistance, None);
        table.reverse();
    }
}

#[test]
fn a_vox_key_is_the_index_in_the_file() {
    let mut model = load(&bytes(&scene(vec![shape([2, 1, 1], &[[0, 0, 0, 12], [1, 0, 0, 1]])], vec![])));
    model.remap([("12", "oil"), ("1", "tnt")]).unwrap();
    assert_eq!(materials(&model), ["oil", "tnt"]);
    assert!(model.remap([("*_log", "oil")]).is_err());
}

#[test]
fn a_mapped_block_is_no_longer_unknown() {
    let mut model = row_of(&["forestry:larch_planks"]);
    model.remap([("forestry:*", "wood")]).unwrap();
    assert_eq!(model.warnings, []);
}

#[test]
fn a_misspelt_key_is_refused_with_the_nearest_name_first() {
    let mut model = row_of(&["dirt", "oak_planks"]);
    let before = model.clone();
    let message = model.remap([("dirt", "oil"), ("oak_plnks", "oil")]).unwrap_err().to_string();
    assert!(message.contains("`oak_plnks`") && message.ends_with("oak_planks, dirt"), "{message}");
    assert_eq!(model, before);
}
