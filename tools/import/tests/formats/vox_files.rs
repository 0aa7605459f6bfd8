//! Builds MagicaVoxel files with `dot_vox`'s writer, which shares nothing with ours.

use dot_vox::{DEFAULT_PALETTE, Dict, DotVoxData, Frame, SceneNode, ShapeModel, Size, Voxel};

pub fn dict(pairs: &[(&str, &str)]) -> Dict {
    pairs.iter().map(|&(key, value)| (key.into(), value.into())).collect()
}

/// A voxel list, each voxel a z-up position and a palette index as in the file.
pub fn shape([x, y, z]: [u32; 3], voxels: &[[u8; 4]]) -> dot_vox::Model {
    let voxels = voxels.iter().map(|&[x, y, z, index]| Voxel { x, y, z, i: index - 1 }).collect();
    dot_vox::Model { size: Size { x, y, z }, voxels }
}

pub fn transform(child: u32, frame: &[(&str, &str)]) -> SceneNode {
    SceneNode::Transform { attributes: dict(&[]), frames: vec![Frame::new(dict(frame))], child, layer_id: 0 }
}

pub fn group(children: &[u32]) -> SceneNode {
    SceneNode::Group { attributes: dict(&[]), children: children.into() }
}

pub fn instance(model_id: u32) -> SceneNode {
    SceneNode::Shape { attributes: dict(&[]), models: vec![ShapeModel { model_id, attributes: dict(&[]) }] }
}

pub fn scene(models: Vec<dot_vox::Model>, scenes: Vec<SceneNode>) -> DotVoxData {
    let palette = DEFAULT_PALETTE.clone();
    DotVoxData { version: 150, index_map: vec![], models, palette, materials: vec![], scenes, layers: vec![] }
}

pub fn bytes(file: &DotVoxData) -> Vec<u8> {
    let mut bytes = Vec::new();
    file.write_vox(&mut bytes).unwrap();
    bytes
}
