//! A damaged or oversized file is refused with its name and the cause, and never panics.

use emberfield_import::{Format, Model, Problem, limits};
use fastnbt::{ByteArray, Value, nbt};

use crate::nbt_files::{gzip, litematic, region, structure};
use crate::row_of;
use crate::vox_files::{bytes, group, instance, scene, shape, transform};

#[track_caller]
fn assert_refused(file: &[u8], cause: &str) {
    let message = Model::from_bytes("my model", file).unwrap_err().to_string();
    assert!(message.starts_with("my model: ") && message.contains(cause), "{message}");
}

fn vox(nodes: Vec<dot_vox::SceneNode>) -> Vec<u8> {
    bytes(&scene(vec![shape([1; 3], &[[0, 0, 0, 1]])], nodes))
}

fn schem(version: i32, side: i16, data: &[i8]) -> Value {
    nbt!({
        "Version": version, "Width": side, "Height": side, "Length": side,
        "Palette": { "stone": 0 }, "BlockData": ByteArray::new(data.into()),
    })
}

#[test]
fn an_old_schematic_is_told_how_to_convert() {
    let blocks = ByteArray::new(vec![1]);
    let file = nbt!({ "Width": 1_i16, "Materials": "Alpha", "Blocks": blocks, "Data": blocks });
    assert_refused(&gzip(&file), "//schem save");
}

#[test]
fn other_files_are_not_models() {
    for file in [&b""[..], b"\nsize = [1, 2, 3]", &gzip(&nbt!({ "Data": { "LevelName": "World" } }))] {
        assert_refused(file, "not a model");
    }
}

#[test]
fn a_broken_scene_graph_is_refused() {
    assert_refused(&vox(vec![group(&[1]), transform(0, &[])]), "contains itself");
    assert_refused(&vox(vec![group(&[5])]), "node 5 is missing");
    assert_refused(&vox(vec![instance(3)]), "model 3");
    assert_refused(&vox(vec![transform(1, &[("_r", "0")]), instance(0)]), "rotation");
    assert_refused(&vox(vec![transform(1, &[("_t", "1 2")]), instance(0)]), "translation");
    assert_refused(&vox(vec![group(&[])]), "no visible cells");
}

#[test]
fn a_voxel_list_shorter_than_its_count_is_refused() {
    let mut file = vox(vec![]);
    let list = file.windows(4).position(|id| id == b"XYZI").unwrap();
    file[list + 12] = 2;
    assert_refused(&file, "voxel list");
}

#[test]
fn a_scene_graph_past_a_limit_is_refused() {
    let chain = |levels, width| (1..=levels).map(move |next| group(&vec![next; width])).chain([instance(0)]);
    assert_refused(&vox(chain(1000, 1).collect()), "levels of nesting");
    assert_refused(&vox(chain(4, 100).collect()), "scene nodes");
    let far = transform(2, &[("_t", "2147483647 0 0")]);
    assert_refused(&vox(vec![group(&[1, 2]), far, instance(0)]), "too large");
}

#[test]
fn blocks_that_do_not_fit_their_size_or_palette_are_refused() {
    for (file, cause) in [
        (schem(2, 2, &[0; 7]), "does not fit"),
        (schem(2, 2, &[0; 9]), "does not fit"),
        (schem(2, 1, &[5]), "not in the palette"),
        (schem(2, 1, &[-1; 12]), "too long"),
        (schem(2, 30_000, &[0]), "too large"),
        (schem(4, 1, &[0]), "version 4"),
        (litematic(vec![region([0; 3], [9; 3], &["stone"], &[0])]), "too few blocks"),
        (litematic(vec![region([0; 3], [1; 3], &["stone"], &[3])]), "not in the palette"),
        (litematic(vec![region([0; 3], [i32::MIN; 3], &["stone"], &[0])]), "too large"),
        (structure([1; 3], &["stone"], &[0, 0]), "outside"),
    ] {
        assert_refused(&gzip(&file), cause);
    }
}

#[test]
fn deeply_nested_nbt_is_refused() {
    assert_refused(&[10, 0, 0].repeat(100_000), "levels of nesting");
}

#[test]
fn the_levels_inside_a_block_count_as_nesting() {
    // A list, a block and its position are three levels.
    let list = b"\x09\0\0\x0a\0\0\0\x01\x09\0\x03pos\x03\0\0\0\x03............\x03\0\x05state....\0";
    let nested = |levels: usize| [&[10, 0, 0].repeat(levels - 2)[..], list, &vec![0; levels - 2]].concat();
    let most = limits::NESTING as usize;
    assert_refused(&nested(most), &Problem::UnknownFormat.to_string());
    assert_refused(&nested(most + 1), "levels of nesting");
}

#[test]
fn every_cut_is_refused_and_no_changed_byte_panics() {
    let plain = |root| fastnbt::to_bytes(&root).unwrap();
    let model = row_of(&["iron_block", "oak_log"]);
    for file in [
        model.to_bytes(Format::Vox).unwrap().bytes,
        model.to_bytes(Format::Schem).unwrap().bytes,
        plain(schem(2, 2, &[0; 8])),
        plain(litematic(vec![region([0; 3], [2, 1, 1], &["air", "stone"], &[0, 1])])),
        plain(structure([2, 1, 1], &["air", "stone"], &[0, 1])),
    ] {
        for at in 0..file.len() {
            assert!(Model::from_bytes("cut", &file[..at]).is_err(), "cut at {at}");
            for byte in [0, 1, 9, 0x7f, 0xff] {
                let mut changed = file.clone();
                changed[at] = byte;
                if let Ok(model) = Model::from_bytes("changed", &changed) {
                    assert_eq!(model.cells.len(), model.size.iter().product::<u32>() as usize);
                }
            }
        }
    }
}
