//! Reads Sponge schematics (`.schem`), versions 1 to 3: a palette of state strings, and one
//! variable-length number for each cell.

use std::array::from_fn;
use std::collections::BTreeMap;

use fastnbt::{IntArray, Value};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::builder::Builder;
use super::extras::Anchor;
use super::nbt::Compound;
use crate::model::{not_in_palette, volume};
use crate::shares::{SHARE, try_each};
use crate::{Model, Problem, Scheduler, limits};

/// The bit of a byte that says that its number goes on.
const MORE: u8 = 0x80;

/// Version 3 puts everything one level down.
#[derive(Deserialize)]
pub(super) struct Wrapped<'a> {
    #[serde(rename = "Schematic", borrow)]
    pub schematic: Schematic<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Schematic<'a> {
    version: i32,
    data_version: Option<i32>,
    width: i16,
    height: i16,
    length: i16,
    offset: Option<IntArray>,
    #[serde(default)]
    metadata: Compound,
    #[serde(default)]
    entities: Vec<IgnoredAny>,
    /// Version 3 groups the three fields below here.
    #[serde(borrow)]
    blocks: Option<Blocks<'a>>,
    #[serde(default)]
    palette: BTreeMap<String, u32>,
    #[serde(default)]
    block_data: &'a [u8],
    block_entities: Option<Vec<Compound>>,
    /// Version 1's name for block entities.
    #[serde(default)]
    tile_entities: Vec<Compound>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Blocks<'a> {
    palette: BTreeMap<String, u32>,
    data: &'a [u8],
    #[serde(default)]
    block_entities: Vec<Compound>,
}

pub(super) fn read(file: Schematic, scheduler: &mut Scheduler) -> Result<Model, Problem> {
    let anchor = file.anchor();
    let blocks = match file.version {
        1 | 2 => Blocks {
            palette: file.palette,
            data: file.block_data,
            block_entities: file.block_entities.unwrap_or(file.tile_entities),
        },
        3 => file.blocks.ok_or(Problem::Empty)?,
        version => return Err(Problem::UnsupportedVersion { format: "Sponge schematic", version }),
    };
    let size = [file.width, file.height, file.length].map(|side| u64::from(side.cast_unsigned()));
    if blocks.data.len() < volume(size)? {
        return Err(wrong_length());
    }

    let mut builder = Builder::new(size, file.data_version)?;
    let mut entries = Vec::new();
    for (state, &number) in &blocks.palette {
        // Numbers may have gaps, as when a mod writes the game's own ids.
        limits::check(number.into(), limits::NBT_VALUES, "for a number in the palette")?;
        entries.resize(entries.len().max(number as usize + 1), None);
        entries[number as usize] = Some(builder.entry(state)?);
    }
    decode_cells(blocks.data, &entries, &mut builder.model.cells, scheduler)?;

    for mut block in blocks.block_entities {
        let position = block.get("Pos").and_then(vector);
        let position = position.ok_or_else(|| Problem::damaged("a block entity has no position"))?;
        if file.version == 3
            && let Some(Value::Compound(data)) = block.remove("Data")
        {
            block.extend(data);
        }
        builder.add_block_entity(position, block);
    }
    builder.model.extras.anchor = Some(anchor);
    builder.model.extras.entities = file.entities.len();
    Ok(builder.finish())
}

impl Schematic<'_> {
    /// WorldEdit's `Offset` is from the world's origin in version 2, and from the player in 3.
    fn anchor(&self) -> Anchor {
        let offset = self.offset.as_deref().and_then(triple).unwrap_or_default();
        let number = |key| Some(i64::from(self.metadata.get(key)?.as_i64()? as i32));
        match (["WEOffsetX", "WEOffsetY", "WEOffsetZ"].map(number), self.metadata.get("WorldEdit")) {
            ([Some(x), Some(y), Some(z)], _) => Anchor { in_world: offset, from_player: [x, y, z] },
            (_, Some(Value::Compound(editor))) if self.version == 3 => {
                let player = editor.get("Origin").and_then(vector).unwrap_or_default();
                Anchor { in_world: from_fn(|axis| player[axis] + offset[axis]), from_player: offset }
            }
            _ if self.version == 3 => Anchor { in_world: offset, from_player: offset },
            _ => Anchor { in_world: offset, from_player: [0; 3] },
        }
    }
}

fn vector(value: &Value) -> Option<[i64; 3]> {
    let Value::IntArray(numbers) = value else { return None };
    triple(numbers)
}

fn triple(numbers: &[i32]) -> Option<[i64; 3]> {
    Some(<[i32; 3]>::try_from(numbers).ok()?.map(i64::from))
}

/// Cuts the data between numbers, and gives each part as many cells as it has numbers.
fn decode_cells(
    mut data: &[u8],
    entries: &[Option<u16>],
    mut cells: &mut [u16],
    scheduler: &mut Scheduler,
) -> Result<(), Problem> {
    let (mut parts, count) = (Vec::new(), cells.len());
    while !data.is_empty() {
        let end = data.iter().skip(SHARE).position(|&byte| byte < MORE).map_or(data.len(), |last| SHARE + last + 1);
        let (part, rest) = data.split_at(end);
        // Sums that fit a byte take a vector of bytes at a time.
        let ends = part.chunks(128).map(|bytes| bytes.iter().map(|&byte| u8::from(byte < MORE)).sum::<u8>());
        parts.push((part, cells.split_off_mut(..ends.map(usize::from).sum()).ok_or_else(wrong_length)?));
        data = rest;
    }
    try_each(scheduler, parts, count, |(part, cells)| decode_part(part, entries, cells))?;
    if cells.is_empty() { Ok(()) } else { Err(wrong_length()) }
}

/// Each number is seven bits to a byte, lowest first.
fn decode_part(data: &[u8], entries: &[Option<u16>], cells: &mut [u16]) -> Result<(), Problem> {
    let mut cells = cells.iter_mut();
    let (mut number, mut shift) = (0, 0);
    for &byte in data {
        number |= usize::from(byte & !MORE) << shift;
        if byte < MORE {
            let entry = entries.get(number).copied().flatten().ok_or_else(|| not_in_palette(number))?;
            *cells.next().ok_or_else(wrong_length)? = entry;
            (number, shift) = (0, 0);
        } else if shift < 21 {
            shift += 7;
        } else {
            return Err(Problem::damaged("a number in the block data is too long"));
        }
    }
    Ok(())
}

#[cold]
fn wrong_length() -> Problem {
    Problem::damaged("the number of blocks does not fit the size")
}
