//! Reads Litematica files: named regions, each with its own palette and bit-packed cells.

use std::array::from_fn;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::builder::{BlockState, Builder};
use super::extras::Anchor;
use super::nbt::Compound;
use crate::bounds::Bounds;
use crate::model::{not_in_palette, volume};
use crate::shares::try_each;
use crate::{Model, Problem, Scheduler, limits};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Litematic<'a> {
    minecraft_data_version: Option<i32>,
    #[serde(borrow)]
    regions: BTreeMap<String, Region<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Region<'a> {
    position: Vector,
    size: Vector,
    block_state_palette: Vec<BlockState>,
    /// Big-endian 64-bit words.
    block_states: &'a [u8],
    #[serde(default)]
    tile_entities: Vec<Compound>,
    #[serde(default)]
    entities: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Vector {
    x: i32,
    y: i32,
    z: i32,
}

impl Vector {
    fn wide(&self) -> [i64; 3] {
        [self.x, self.y, self.z].map(i64::from)
    }
}

/// Reads the box around all regions. Where they overlap, air gives way to blocks.
pub(super) fn read(file: Litematic, scheduler: &mut Scheduler) -> Result<Model, Problem> {
    let regions: Vec<_> =
        file.regions.into_iter().filter_map(|(name, region)| Some((name, region.bounds()?, region))).collect();
    let mut placed = 0;
    for (name, bounds, region) in &regions {
        let cells = volume(bounds.size())? as u64;
        if (region.block_states.len() as u64 / 8) * 64 < cells * u64::from(region.bits()) {
            return Err(Problem::damaged(format!("region {name:?} has too few blocks for its size")));
        }
        placed += cells;
    }
    limits::check(placed, limits::CELLS, "cells in all regions")?;

    let corners = regions.iter().flat_map(|(_, bounds, _)| bounds.corners());
    let whole = Bounds::around(corners).ok_or(Problem::Empty)?;
    let mut builder = Builder::new(whole.size(), file.minecraft_data_version)?;
    builder.model.extras.anchor = Some(Anchor { in_world: whole.min, from_player: whole.min });
    for (_, bounds, region) in regions {
        region.place(&mut builder, whole.local(bounds.min), bounds.size().map(|side| side as usize), scheduler)?;
    }
    Ok(builder.finish())
}

impl Region<'_> {
    /// A negative size runs backwards from the position. Cells still start at the lowest corner.
    fn bounds(&self) -> Option<Bounds> {
        let (start, size) = (self.position.wide(), self.size.wide());
        let end = from_fn(|axis| start[axis] + size[axis] - size[axis].signum());
        (!size.contains(&0)).then(|| Bounds::between(start, end))
    }

    fn bits(&self) -> u32 {
        self.block_state_palette.len().next_power_of_two().trailing_zeros().max(2)
    }

    fn place(
        self,
        builder: &mut Builder,
        corner: [u32; 3],
        [width, height, depth]: [usize; 3],
        scheduler: &mut Scheduler,
    ) -> Result<(), Problem> {
        let (entries, bits) = (builder.entries(&self.block_state_palette)?, self.bits());
        let (start, [stride, _, rows]) = (builder.model.index(corner), builder.model.size.map(|side| side as usize));
        let layers = builder.model.cells[start..].chunks_mut(stride * rows).take(height).enumerate();
        try_each(scheduler, layers, width * height * depth, |(y, layer)| {
            let mut next_number = unpack(self.block_states, bits, *y * width * depth);
            for row in layer.chunks_mut(stride).take(depth) {
                for cell in &mut row[..width] {
                    let number = next_number();
                    let entry = *entries.get(number).ok_or_else(|| not_in_palette(number))?;
                    *cell = if entry == 0 { *cell } else { entry };
                }
            }
            Ok(())
        })?;

        for block in self.tile_entities {
            let [Some(x), Some(y), Some(z)] = ["x", "y", "z"].map(|key| block.get(key)?.as_i64()) else {
                return Err(Problem::damaged("a block entity has no position"));
            };
            let position = from_fn(|axis| [x, y, z][axis].saturating_add(corner[axis].into()));
            builder.add_block_entity(position, block);
        }
        builder.model.extras.entities += self.entities.len();
        Ok(())
    }
}

/// Yields numbers of `bits` bits, lowest first, after `skipped` of them. Unlike in the game's chunks, one may span two words.
fn unpack(words: &[u8], bits: u32, skipped: usize) -> impl FnMut() -> usize {
    let first = skipped as u64 * u64::from(bits);
    let mut words = words.as_chunks().0[(first / 64) as usize..].iter().map(|&word| u64::from_be_bytes(word));
    let (mut buffer, mut buffered) = (words.next().unwrap_or(0) >> (first % 64), 64 - (first % 64) as u32);
    move || {
        let mut number = buffer;
        if buffered < bits {
            let word = words.next().unwrap_or(0);
            number |= word << buffered;
            buffer = word >> (bits - buffered);
            buffered += 64;
        } else {
            buffer >>= bits;
        }
        buffered -= bits;
        (number & ((1 << bits) - 1)) as usize
    }
}
