//! The largest input that is accepted. Each limit is checked before the memory that it guards is
//! allocated, but for the first sixteenth of what is decompressed.

use crate::Problem;

/// Bytes in a file, before and after decompression.
pub const FILE_BYTES: u64 = 1 << 30;
/// Cells along one side of a model. A `.schem` can hold no more.
pub const SIDE: u64 = u16::MAX as u64;
/// Cells in a model's box, and cells placed in it by all regions or instances together.
pub const CELLS: u64 = 1 << 29;
/// Entries in a model's palette, air included.
pub const PALETTE_ENTRIES: u64 = 1 << 16;
/// Levels of nesting in NBT data or a scene graph.
pub const NESTING: u64 = 128;
/// Values in NBT data. An array counts as one.
pub const NBT_VALUES: u64 = 1 << 24;
/// Chunks in a `.vox` file, and nodes in its scene graph with every instance counted.
pub const VOX_NODES: u64 = 1 << 20;

/// Refuses an `amount` of `what` that is over `limit`.
#[inline]
pub(crate) fn check(amount: u64, limit: u64, what: &'static str) -> Result<(), Problem> {
    if amount > limit { Err(Problem::OverLimit { what, limit }) } else { Ok(()) }
}
