//! Reads the `.nbt` files of structure blocks: a list of positions and states. What is not listed
//! is air.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::builder::{BlockState, Builder};
use super::nbt::Compound;
use crate::model::not_in_palette;
use crate::{Model, Problem};

#[derive(Deserialize)]
pub(super) struct Structure {
    #[serde(rename = "DataVersion")]
    data_version: Option<i32>,
    // As arrays, lists with too many numbers would leave the parser in the middle of them.
    size: Vec<u32>,
    palette: Option<Vec<BlockState>>,
    /// Variants that the game picks from at random, as for shipwrecks. The first is used.
    #[serde(default)]
    palettes: Vec<Vec<BlockState>>,
    blocks: Vec<Block>,
    #[serde(default)]
    entities: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Block {
    pos: Vec<i64>,
    state: u32,
    nbt: Option<Box<Compound>>,
}

pub(super) fn read(file: Structure) -> Result<Model, Problem> {
    let size = <[u32; 3]>::try_from(file.size)
        .map_err(|_| Problem::damaged("the size is not three numbers"))?;
    let palette = file.palette.as_ref().or(file.palettes.first());
    let palette = palette.ok_or_else(|| Problem::damaged("there is no palette"))?;

    let mut builder = Builder::new(size.map(u64::from), file.data_version)?;
    let entries = builder.entries(palette)?;
    for Block { pos, state, nbt } in file.blocks {
        let cell =
            pos.as_slice().try_into().ok().and_then(|position| builder.model.inside(position));
        let Some(cell) = cell else {
            return Err(Problem::damaged(format!(
                "the block at {pos:?} is outside the size {size:?}"
            )));
        };
        let index = builder.model.index(cell);
        builder.model.cells[index] =
            *entries.get(state as usize).ok_or_else(|| not_in_palette(state))?;
        if let Some(data) = nbt {
            builder.add_block_entity(cell.map(i64::from), *data);
        }
    }
    builder.model.extras.entities = file.entities.len();
    Ok(builder.finish())
}
