//! Writes a model as a scene of tiles, since one MagicaVoxel object is at most 256 cells a side.
//!
//! `dot_vox` can write too, but in the order of its hash maps, which differs from run to run.

use std::array::from_fn;
use std::collections::BTreeMap;

use super::MAGIC;
use super::swatches::Swatches;
use crate::{Export, Model, Problem, Warning};

const TILE: u32 = 256;
const VERSION: u32 = 150;
/// The id that stands for no layer, and fills reserved fields.
const NONE: u32 = u32::MAX;

/// The voxels of each tile, four bytes each, by the tile's lowest corner in the file's axes.
type Tiles = BTreeMap<[u32; 3], Vec<u8>>;

pub(crate) fn write(model: &Model) -> Result<Export, Problem> {
    let swatches = Swatches::fit(model)?;
    let tiles = cut_into_tiles(model, &swatches.slot_of_entry);
    let size = [model.size[0], model.size[2], model.size[1]];
    let tile_size = |corner: &[u32; 3]| from_fn::<_, 3, _>(|axis| TILE.min(size[axis] - corner[axis]));

    let mut chunks = Bytes::default();
    for (corner, voxels) in &tiles {
        chunks.chunk(b"SIZE", Bytes::default().numbers(tile_size(corner)));
        chunks.chunk(b"XYZI", Bytes::default().numbers([voxels.len() as u32 / 4]).raw(voxels));
    }

    // Node 0 is the root and node 1 a group of one transform and one shape for each tile.
    let transform_ids = (0..tiles.len() as u32).map(|tile| 2 + 2 * tile);
    chunks.chunk(b"nTRN", node(0).numbers([1, NONE, NONE, 1]).dict([]));
    chunks.chunk(b"nGRP", node(1).numbers([tiles.len() as u32]).numbers(transform_ids.clone()));
    for ((corner, id), shape) in tiles.keys().zip(transform_ids).zip(0..) {
        // The editor's origin is the middle of the ground.
        let origin = [size[0] / 2, size[1] / 2, 0];
        let [x, y, z] = from_fn(|axis| (corner[axis] + tile_size(corner)[axis] / 2) as i32 - origin[axis] as i32);
        let centre = format!("{x} {y} {z}");
        chunks.chunk(b"nTRN", node(id).numbers([id + 1, NONE, 0, 1]).dict([("_t", centre.as_str())]));
        chunks.chunk(b"nSHP", node(id + 1).numbers([1, shape]).dict([]));
    }
    chunks.chunk(b"LAYR", node(0).numbers([NONE]));

    let mut colors = [[128, 128, 128, 255]; 256];
    for (&slot, swatch) in &swatches.slots {
        colors[usize::from(slot) - 1][..3].copy_from_slice(&swatch.color);
    }
    chunks.chunk(b"RGBA", Bytes::default().raw(colors.as_flattened()));
    for (&slot, swatch) in swatches.slots.iter().filter(|(_, swatch)| !swatch.surface.is_empty()) {
        let surface = swatch.surface.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        chunks.chunk(b"MATL", Bytes::default().numbers([slot.into()]).dict(surface));
    }

    let header = Bytes::default().raw(MAGIC).numbers([VERSION]).raw(b"MAIN");
    let Bytes(bytes) = header.numbers([0, chunks.0.len() as u32]).raw(&chunks.0);
    let merged = (swatches.merged > 0).then_some(Warning::ColorsMerged(swatches.merged));
    Ok(Export { bytes, warnings: Vec::from_iter(merged) })
}

fn cut_into_tiles(model: &Model, slot_of_entry: &[u8]) -> Tiles {
    let [width, _, depth] = model.size;
    let mut tiles = Tiles::new();
    for (row, cells) in (0..).zip(model.cells.chunks(width as usize)) {
        let (y, z) = (depth - 1 - row % depth, row / depth);
        for (tile_x, cells) in (0..).zip(cells.chunks(TILE as usize)) {
            let voxels = tiles.entry([tile_x * TILE, y - y % TILE, z - z % TILE]).or_default();
            for (x, &cell) in (0..=255).zip(cells) {
                let slot = slot_of_entry[usize::from(cell)];
                if slot != 0 {
                    voxels.extend([x, (y % TILE) as u8, (z % TILE) as u8, slot]);
                }
            }
        }
    }
    // A file needs one object, even when everything has burnt away.
    tiles.retain(|&corner, voxels| !voxels.is_empty() || corner == [0; 3]);
    tiles
}

/// The start of a node or layer with no attributes.
fn node(id: u32) -> Bytes {
    Bytes::default().numbers([id]).dict([])
}

/// Little-endian content under construction.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn raw(mut self, bytes: &[u8]) -> Self {
        self.0.extend_from_slice(bytes);
        self
    }

    fn numbers(mut self, numbers: impl IntoIterator<Item = u32>) -> Self {
        self.0.extend(numbers.into_iter().flat_map(u32::to_le_bytes));
        self
    }

    fn dict<'a>(self, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let texts: Vec<&str> = pairs.into_iter().flat_map(<[&str; 2]>::from).collect();
        let start = self.numbers([texts.len() as u32 / 2]);
        texts.iter().fold(start, |bytes, text| bytes.numbers([text.len() as u32]).raw(text.as_bytes()))
    }

    fn chunk(&mut self, id: &[u8; 4], Self(content): Self) {
        *self = std::mem::take(self).raw(id).numbers([content.len() as u32, 0]).raw(&content);
    }
}
