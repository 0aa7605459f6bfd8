//! Reads the `.nbt` files of structure blocks: a list of positions and states. What is not listed
//! is air.
//!
//! The list spends a compound on every block, so it is walked directly, several times faster than
//! through `serde`.

use fastnbt::Tag;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::builder::{BlockState, Builder};
use super::nbt::{Compound, Document, Placed, Walk};
use crate::model::not_in_palette;
use crate::{Model, Problem};

#[derive(Deserialize)]
struct Header {
    #[serde(rename = "DataVersion")]
    data_version: Option<i32>,
    // As an array, a list with too many numbers would leave the parser in the middle of it.
    size: Vec<u32>,
    palette: Option<Vec<BlockState>>,
    /// Variants that the game picks from at random, as for shipwrecks. The first is used.
    #[serde(default)]
    palettes: Vec<Vec<BlockState>>,
    #[serde(default)]
    entities: Vec<IgnoredAny>,
}

pub(super) fn read(file: &Document) -> Result<Model, Problem> {
    let (header, mut blocks) = file.parse_except::<Header>("blocks")?;
    let size = <[u32; 3]>::try_from(header.size).map_err(|_| Problem::damaged("the size is not three numbers"))?;
    let palette = header.palette.as_ref().or(header.palettes.first());
    let palette = palette.ok_or_else(|| Problem::damaged("there is no palette"))?;

    let mut builder = Builder::new(size.map(u64::from), header.data_version)?;
    let entries = builder.entries(palette)?;
    let not_a_list = || Problem::damaged("`blocks` is not a list of blocks");
    let Some((Tag::List, _)) = blocks.field()? else { return Err(not_a_list()) };
    let ((Tag::Compound, count) | (_, count @ 0)) = blocks.list()? else {
        return Err(not_a_list());
    };
    for _ in 0..count {
        let ((position, state), data) = match blocks.plain_block() {
            Some(plain) => (plain, None),
            None => read_block(&mut blocks)?,
        };
        let (position, model) = (position.map(i64::from), &mut builder.model);
        let Some(index) = model.inside(position).map(|cell| model.index(cell)) else {
            return Err(Problem::damaged(format!("the block at {position:?} is outside the size {size:?}")));
        };
        model.cells[index] = *entries.get(state as usize).ok_or_else(|| not_in_palette(state))?;
        if let Some(data) = data {
            builder.add_block_entity(position, data);
        }
    }
    builder.model.extras.entities = header.entities.len();
    Ok(builder.finish())
}

fn read_block(block: &mut Walk) -> Result<(Placed, Option<Compound>), Problem> {
    let incomplete = || Problem::damaged("a block lacks a state or a position of three numbers");
    let (mut position, mut state, mut data) = (None, None, None);
    while let Some(field) = block.field()? {
        match field {
            (Tag::List, b"pos") => {
                let (Tag::Int, 3) = block.list()? else { return Err(incomplete()) };
                position = Some([block.int()?, block.int()?, block.int()?]);
            }
            (Tag::Int, b"state") => state = Some(block.int()?),
            (Tag::Compound, b"nbt") => data = Some(block.compound()?),
            (tag, _) => block.skip(tag, 1)?,
        }
    }
    Ok((position.zip(state).ok_or_else(incomplete)?, data))
}
