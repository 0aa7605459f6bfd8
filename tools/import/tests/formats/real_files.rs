//! Files saved by the real editors load with the counts and sizes that other readers find, and
//! every block of the game gets a sensible material and its true blast resistance.

use std::path::{Path, PathBuf};

use emberfield_import::{Entry, Format, Model};

use crate::{materials, round_trip, sources};

fn data(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(file)
}

fn burns(material: &str) -> bool {
    ["wood", "grass", "leaves", "cloth", "tnt"].contains(&material)
}

#[test]
#[ignore = "needs ../shared/data"]
fn models_load_with_their_known_counts_and_survive_export() {
    for (file, cells, size) in [
        ("vox/scene_house5.vox", 141_185, [124, 54, 126]),
        ("vox/scene_park3.vox", 57_539, [126, 17, 126]),
        ("vox/scene_church1.vox", 181_774, [124, 24, 123]),
        ("vox/test_groups.vox", 1_754, [84, 48, 8]),
        ("vox/axes.vox", 12_452, [260, 199, 265]),
        ("minecraft/green-cottage.schem", 627, [17, 12, 12]),
        ("minecraft/sponge-v3.schem", 627, [17, 12, 12]),
        ("minecraft/demo.litematic", 8, [4, 3, 4]),
        ("minecraft/mansion.litematic", 7_815, [39, 41, 40]),
        ("minecraft/smallhouse1.schem", 3_201, [21, 28, 20]),
        ("minecraft/run_down_house_left_side.nbt", 367, [11, 9, 11]),
    ] {
        let model = Model::read(data(file)).unwrap();
        assert_eq!((model.filled_cells(), model.size), (cells, size), "{file}");
        assert_eq!(model.warnings, [], "{file}");

        let [schem, vox] = [Format::Schem, Format::Vox].map(|format| round_trip(&model, format));
        assert_eq!([schem.filled_cells(), vox.filled_cells()], [cells; 2], "{file}");
        if file.starts_with("vox") {
            let colors = |model| crate::each_cell(model, |entry| entry.color);
            assert!(colors(&vox) == colors(&model), "{file}");
        } else {
            assert!(sources(&schem) == sources(&model), "{file}");
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_parks_lawn_and_trees_burn_and_its_paving_does_not() {
    let park = Model::read(data("vox/scene_park3.vox")).unwrap();
    for (color, material) in [([0, 0x98, 0x30], "grass"), ([0x64, 0xcc, 0], "leaves"), ([0x74; 3], "stone")] {
        assert_eq!(park.palette.iter().find(|entry| entry.color == color).unwrap().material, material);
    }
    assert!(!materials(&park).contains(&"water"));
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_block_has_a_sensible_material_and_its_true_resistance() {
    let json = std::fs::read(data("minecraft/blocks-1.21.4.json")).unwrap();
    let mut wrong = Vec::new();
    for block in serde_json::from_slice::<Vec<serde_json::Value>>(&json).unwrap() {
        let name = block["name"].as_str().unwrap();
        let resistance = block["resistance"].as_f64().unwrap() as f32;
        let nether = name.contains("crimson") || name.contains("warped");
        let fuel = ["wool", "planks", "leaves", "_log", "_wood"].iter().any(|end| name.ends_with(end));
        let mineral = block["material"] == "mineable/pickaxe" && name != "coal_block";
        let entry = Entry::from_block(name);
        let right = entry.as_ref().is_some_and(|entry| {
            let sensible = if nether || mineral { !burns(&entry.material) } else { !fuel || burns(&entry.material) };
            sensible && entry.resistance == Some(resistance)
        });
        if !right {
            wrong.push(format!("{name} ({resistance}): {entry:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
