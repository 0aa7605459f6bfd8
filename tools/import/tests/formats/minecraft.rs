//! Each Minecraft format puts every block, with its state, where its specification says.

use emberfield_import::{Entry, Warning};
use fastnbt::{ByteArray, nbt};

use crate::nbt_files::{gzip, litematic, region, structure};
use crate::{load, materials, row_of, sources};

#[test]
fn both_sponge_versions_read_numbers_of_several_bytes() {
    let palette = nbt!({ "minecraft:air": 3, "minecraft:oak_log[axis=y]": 0, "tnt": 300 });
    let data = ByteArray::new([0_u8, 3, 0xac, 2, 3].map(u8::cast_signed).into());
    let two = nbt!({
        "Version": 2, "Width": 2_i16, "Height": 2_i16, "Length": 1_i16, "Palette": palette, "BlockData": data,
    });
    let three = nbt!({ "Schematic": {
        "Version": 3, "Width": 2_i16, "Height": 2_i16, "Length": 1_i16,
        "Blocks": { "Palette": palette, "Data": data },
    }});
    for file in [gzip(&two), gzip(&three), fastnbt::to_bytes(&two).unwrap()] {
        let model = load(&file);
        assert_eq!(model.size, [2, 2, 1]);
        assert_eq!(sources(&model), ["oak_log[axis=y]", ".", "tnt", "."]);
    }
}

#[test]
fn regions_with_negative_sizes_join_and_air_gives_way() {
    let forwards = region([-2, 5, 0], [2, 1, 1], &["air", "stone", "dirt"], &[1, 2]);
    let backwards = region([1, 5, 0], [-3, -1, -1], &["air", "sand", "ice"], &[0, 1, 2]);
    let model = load(&gzip(&litematic(vec![forwards, backwards])));
    assert_eq!(model.size, [4, 1, 1]);
    assert_eq!(sources(&model), ["stone", "dirt", "sand", "ice"]);
}

#[test]
fn packed_numbers_of_any_width_may_span_words() {
    for count in [1, 4, 5, 17, 100, 600] {
        let states: Vec<_> = (0..count).map(|n| format!("stone[n={n}]")).collect();
        let states: Vec<_> = states.iter().map(String::as_str).collect();
        let cells: Vec<_> = (0..5 * 7 * 11).map(|n| n * 37 % count).collect();
        let model = load(&gzip(&litematic(vec![region([0; 3], [5, 7, 11], &states, &cells)])));
        assert_eq!(sources(&model), Vec::from_iter(cells.iter().map(|&cell| states[cell])));
    }
}

#[test]
fn a_structure_is_air_where_it_lists_nothing() {
    let model = load(&gzip(&structure([1, 2, 2], &["oak_slab[waterlogged=false,type=top]"], &[0])));
    assert_eq!(sources(&model), ["oak_slab[type=top,waterlogged=false]", ".", ".", "."]);
}

#[test]
fn the_order_of_a_blocks_fields_does_not_matter() {
    let position = |x: u8| [&b"\x09\0\x03pos\x03\0\0\0\x03\0\0\0"[..], &[x], &[0; 8]].concat();
    let state = |state: u8| [&b"\x03\0\x05state\0\0\0"[..], &[state]].concat();
    let mut file = fastnbt::to_bytes(&nbt!({
        "size": [3, 1, 1], "palette": [{ "Name": "stone" }, { "Name": "dirt" }, { "Name": "sand" }],
    }))
    .unwrap();
    file.pop();
    file.extend(b"\x09\0\x06blocks\x0a\0\0\0\x03");
    file.extend([position(2), state(1), vec![0]].concat());
    file.extend([state(2), position(0), vec![0]].concat());
    file.extend([position(1), state(0), b"\x01\0\x04more\x07".into(), vec![0, 0]].concat());
    assert_eq!(sources(&load(&file)), ["sand", "stone", "dirt"]);
}

#[test]
fn unknown_blocks_become_stone_with_one_warning() {
    let model = row_of(&["create:shaft[axis=x]", "create:shaft[axis=y]", "whatsit", "oak_planks"]);
    assert_eq!(materials(&model), ["stone", "stone", "stone", "wood"]);
    let names = vec!["create:shaft".into(), "minecraft:whatsit".into()];
    assert_eq!(model.warnings, [Warning::UnknownBlocks(names)]);
}

#[test]
fn blocks_have_their_material_and_the_games_resistance() {
    for (block, material, resistance) in [
        ("dark_oak_planks", "wood", 3.0),
        ("crimson_planks", "stone", 3.0),
        ("stone_button", "stone", 0.5),
        ("red_wool", "cloth", 0.8),
        ("obsidian", "stone", 1200.0),
        ("redstone_block", "battery", 6.0),
        ("water[level=0]", "water", 100.0),
        ("cave_air", "air", 0.0),
    ] {
        let entry = Entry::from_block(block).unwrap();
        assert_eq!((entry.material.as_str(), entry.resistance), (material, Some(resistance)), "{block}");
    }
}
