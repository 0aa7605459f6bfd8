//! A MagicaVoxel scene loads as the editor shows its first frame, y-up, with plausible materials.

use dot_vox::{Color, Layer, Material, SceneNode, ShapeModel};
use emberfield_import::Warning;

use crate::vox_files::{bytes, dict, group, instance, scene, shape, transform};
use crate::{load, materials, sources};

#[test]
fn z_up_becomes_y_up_without_mirroring() {
    let axes = shape([9, 9, 9], &[[4, 4, 4, 1], [5, 4, 4, 2], [4, 5, 4, 3], [4, 4, 5, 4]]);
    let model = load(&bytes(&scene(vec![axes], vec![])));
    assert_eq!(model.size, [2, 2, 2]);
    assert_eq!(sources(&model), ["3", ".", "1", "2", ".", ".", "4", "."]);
}

#[test]
fn sizes_that_all_come_first_pair_with_their_voxel_lists_in_order() {
    let shapes = vec![shape([1; 3], &[[0, 0, 0, 9]]), shape([6, 1, 1], &[[5, 0, 0, 2]])];
    let alternating = bytes(&scene(shapes, vec![group(&[1, 2]), instance(0), instance(1)]));
    let start_of = |id: &[u8], nth| (0..).filter(|&at| alternating[at..].starts_with(id)).nth(nth).unwrap();
    let mut sizes_first = alternating.clone();
    sizes_first[start_of(b"XYZI", 0)..start_of(b"XYZI", 1)].rotate_left(start_of(b"SIZE", 1) - start_of(b"XYZI", 0));
    assert_ne!(sizes_first, alternating);
    assert_eq!(sources(&load(&sizes_first)), ["9", ".", "2"]);
}

#[test]
fn a_groups_rotation_turns_its_childrens_offsets_too() {
    // 17 has the rows (0, -1, 0), (1, 0, 0), (0, 0, 1): a quarter turn that takes x to y. The bar's
    // centres are at x = 2.5 and 3.5, y = 0.5 before it, and so at y = 2.5 and 3.5, x = -0.5 after.
    let shapes = vec![shape([1; 3], &[[0, 0, 0, 9]]), shape([2, 1, 1], &[[0, 0, 0, 1], [1, 0, 0, 2]])];
    let nodes =
        vec![group(&[1, 2]), instance(0), transform(3, &[("_r", "17")]), transform(4, &[("_t", "3 0 0")]), instance(1)];
    let model = load(&bytes(&scene(shapes, nodes)));
    assert_eq!(model.size, [2, 1, 4]);
    assert_eq!(sources(&model), ["2", ".", "1", ".", ".", ".", ".", "9"]);
}

#[test]
fn hidden_nodes_and_layers_are_left_out() {
    let at = |x, layer_id, hidden| SceneNode::Transform {
        attributes: dict(&[("_hidden", hidden)]),
        frames: vec![dot_vox::Frame::new(dict(&[("_t", x)]))],
        child: 4,
        layer_id,
    };
    let nodes = vec![group(&[1, 2, 3]), at("0 0 0", 0, "0"), at("1 0 0", 0, "1"), at("2 0 0", 1, "0"), instance(0)];
    let mut file = scene(vec![shape([1; 3], &[[0, 0, 0, 7]])], nodes);
    file.layers = ["0", "1"].map(|hidden| Layer { attributes: dict(&[("_hidden", hidden)]) }).into();
    assert_eq!(sources(&load(&bytes(&file))), ["7"]);
}

#[test]
fn an_animation_gives_its_first_frame() {
    let frames = || vec![shape([1; 3], &[[0, 0, 0, 1]]), shape([1; 3], &[[0, 0, 0, 2]])];
    let key = |model_id, frame| ShapeModel { model_id, attributes: dict(&[("_f", frame)]) };
    let keyed = SceneNode::Shape { attributes: dict(&[]), models: vec![key(0, "10"), key(1, "2")] };
    for (nodes, first) in [(vec![keyed], "2"), (vec![], "1")] {
        let model = load(&bytes(&scene(frames(), nodes)));
        assert_eq!(sources(&model), [first]);
        assert_eq!(model.warnings, [Warning::FirstFrameOnly]);
    }
}

#[test]
fn a_render_type_belongs_to_the_index_in_the_file() {
    let mut file = scene(vec![shape([3, 1, 1], &[[0, 0, 0, 1], [1, 0, 0, 2], [2, 0, 0, 3]])], vec![]);
    file.palette = vec![Color { r: 120, g: 120, b: 120, a: 255 }; 256];
    let material = |(id, kind)| Material { id, properties: dict(&[("_type", kind)]) };
    file.materials = [(2, "_metal"), (3, "_glass")].map(material).into();
    assert_eq!(materials(&load(&bytes(&file))), ["stone", "metal", "glass"]);
}

#[test]
fn a_short_palette_continues_with_the_default_one() {
    let mut file = scene(vec![shape([1; 3], &[[0, 0, 0, 255]])], vec![]);
    file.palette.truncate(4);
    assert_eq!(load(&bytes(&file)).entry_at([0; 3]).color, [0x11; 3]);
}

#[test]
fn a_colour_is_judged_by_its_hue_and_how_it_lies() {
    for ([r, g, b], as_ground, as_pillar) in [
        ([40, 150, 50], "grass", "leaves"),
        ([110, 70, 30], "wood", "wood"),
        ([128, 128, 128], "stone", "stone"),
        ([40, 100, 220], "water", "cloth"),
        ([240, 240, 240], "stone", "wood"),
    ] {
        let ground = (0..64).map(|n| [n % 8, n / 8, 0, 1]);
        let voxels: Vec<_> = ground.chain((1..5).map(|z| [3, 3, z, 2])).collect();
        let mut file = scene(vec![shape([8; 3], &voxels)], vec![]);
        file.palette = vec![Color { r, g, b, a: 255 }; 256];
        let model = load(&bytes(&file));
        assert_eq!(model.entry_at([0; 3]).material, as_ground);
        assert_eq!(model.entry_at([3, 2, 4]).material, as_pillar);
    }
}
