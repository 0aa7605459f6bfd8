//! An export keeps every untouched cell as it was, and gives a changed one a fitting stand-in.

use std::collections::HashMap;

use emberfield_import::{Entry, Format, Model, Warning};
use fastnbt::{ByteArray, IntArray, Value, nbt};

use crate::nbt_files::gzip;
use crate::vox_files::{bytes, scene, shape};
use crate::{each_cell, load, materials, round_trip, row_of, sources};

fn burn(model: &mut Model, position: [u32; 3]) {
    let index = model.index(position);
    model.cells[index] = model.add_entry(Entry::from_material("ash", [70; 3])).unwrap();
}

#[test]
fn a_schem_keeps_hundreds_of_states_and_unknown_blocks() {
    let mut states: Vec<_> = (0..300).map(|n| format!("oak_sign[n={n}]")).collect();
    states.extend(["create:shaft[axis=x]".into(), "cave_air".into()]);
    let mut model = row_of(&Vec::from_iter(states.iter().map(String::as_str)));
    burn(&mut model, [7, 0, 0]);
    states[7] = "gray_concrete_powder".into();
    assert_eq!(sources(&round_trip(&model, Format::Schem)), states);
}

#[test]
fn an_untouched_chest_keeps_its_items_and_its_place_in_the_world() {
    let triple = |x| IntArray::new(vec![x, 0, 0]);
    let items = nbt!([{ "id": "minecraft:diamond", "Count": 16_i8 }]);
    let chest = |x| nbt!({ "Id": "minecraft:chest", "Pos": triple(x), "Data": { "Items": items } });
    let chests = load(&gzip(&nbt!({ "Schematic": {
        "Version": 3, "DataVersion": 3465, "Width": 2_i16, "Height": 1_i16, "Length": 1_i16,
        "Offset": triple(10),
        "Metadata": { "WorldEdit": { "Origin": triple(100) } },
        "Blocks": {
            "Palette": { "minecraft:chest": 0 },
            "Data": ByteArray::new(vec![0, 0]),
            "BlockEntities": [chest(0), chest(1)],
        },
    }})));
    let mut world = row_of(&["stone"; 5]);
    world.paste(&chests, [3, 0, 0]).unwrap();
    burn(&mut world, [3, 0, 0]);

    let file = world.to_bytes(Format::Schem).unwrap().bytes;
    let root: HashMap<String, Value> = fastnbt::from_reader(flate2::read::GzDecoder::new(&*file)).unwrap();
    assert_eq!(root["BlockEntities"], nbt!([{ "Id": "minecraft:chest", "Pos": triple(4), "Items": items }]));
    assert_eq!(root["DataVersion"], nbt!(3465));
    assert_eq!(root["Offset"], Value::IntArray(triple(107)));
    assert_eq!(root["Metadata"], nbt!({ "WEOffsetX": 7, "WEOffsetY": 0, "WEOffsetZ": 0 }));
    let [once, again] = [load(&file), load(&file)].map(|m| m.to_bytes(Format::Schem).unwrap());
    assert_eq!(once.bytes, again.bytes, "equal models give equal files");
}

#[test]
fn a_paste_is_cut_off_at_the_edges_and_its_air_is_clear() {
    let mut world = row_of(&["stone"; 3]);
    world.paste(&row_of(&["dirt", "sand", "air", "ice", "tnt"]), [-1, 0, 0]).unwrap();
    assert_eq!(sources(&world), ["sand", "stone", "ice"]);
}

#[test]
fn a_vox_keeps_palette_indices_and_gives_ash_a_free_one() {
    let voxels = [[0, 0, 0, 1], [1, 0, 0, 200], [2, 0, 0, 200]];
    let mut model = load(&bytes(&scene(vec![shape([3, 1, 1], &voxels)], vec![])));
    burn(&mut model, [2, 0, 0]);
    let ruin = round_trip(&model, Format::Vox);
    assert_eq!(sources(&ruin), ["1", "200", "2"]);
    assert_eq!(each_cell(&ruin, |entry| entry.color), each_cell(&model, |entry| entry.color));
}

#[test]
fn a_vox_longer_than_256_on_any_axis_comes_back_whole() {
    for size in [[515, 2, 3], [3, 257, 2], [2, 3, 600]] {
        let mut model = Model::empty(size).unwrap();
        for shade in 0..7 {
            model.add_entry(Entry::from_material("stone", [shade * 30; 3])).unwrap();
        }
        model.cells.iter_mut().zip((1..=7).cycle()).for_each(|(cell, entry)| *cell = entry);
        let back = round_trip(&model, Format::Vox);
        assert_eq!(back.size, size);
        assert_eq!(each_cell(&back, |entry| entry.color), each_cell(&model, |entry| entry.color));
    }
}

#[test]
fn colours_past_255_take_a_near_one() {
    // 200 well separated colours, each with a twin one step away.
    let mut model = Model::empty([400, 1, 1]).unwrap();
    for n in 0..400 {
        let color = [n / 2 % 6 * 50 + n % 2, n / 12 % 6 * 50, n / 72 * 50].map(|channel| channel as u8);
        model.cells[n] = model.add_entry(Entry::from_material("stone", color)).unwrap();
    }
    let file = model.to_bytes(Format::Vox).unwrap();
    assert_eq!(file.warnings, [Warning::ColorsMerged(400 - 255)]);
    let without_twins = |model| each_cell(model, |entry| entry.color.map(|channel| channel & !1));
    assert_eq!(without_twins(&load(&file.bytes)), without_twins(&model));
}

#[test]
fn each_built_in_material_becomes_a_block_that_behaves_like_it() {
    let same = "air wood grass leaves cloth metal stone dirt sand glass water ice snow lava battery tnt";
    let other = [("oil", "wood"), ("flesh", "cloth"), ("ash", "sand"), ("salt_water", "water")];
    let rest = [("poison", "dirt"), ("torch", "wood"), ("unheard_of", "stone")];
    for (material, back) in same.split(' ').map(|name| (name, name)).chain(other).chain(rest) {
        let mut model = Model::empty([1; 3]).unwrap();
        model.cells[0] = model.add_entry(Entry::from_material(material, [160, 130, 80])).unwrap();
        assert_eq!(materials(&round_trip(&model, Format::Schem)), [back], "{material}");
    }
}

#[test]
fn dyes_survive_a_trip_through_vox() {
    let blocks = ["red_wool", "lime_stained_glass", "iron_block", "spruce_planks"];
    let colors = round_trip(&row_of(&blocks), Format::Vox);
    let mut colors_as_wool = colors.clone();
    colors_as_wool.remap([("*", "cloth")]).unwrap();
    assert_eq!(sources(&round_trip(&colors, Format::Schem))[1..], blocks[1..]);
    assert_eq!(sources(&round_trip(&colors_as_wool, Format::Schem))[..2], ["red_wool", "lime_wool"]);
}

#[test]
fn a_file_is_written_by_its_ending_in_either_case() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (model, path) = (row_of(&["tnt"]), folder.join("château en ruine.SCHEM"));
    model.write(&path).unwrap();
    assert_eq!(sources(&Model::read(&path).unwrap()), ["tnt"]);
    assert!(model.write(folder.join("ruin.obj")).unwrap_err().to_string().contains("ruin.obj"));
}
