//! Where Emberfield keeps its cells: a sparse map of structure-of-arrays chunks.
//!
//! ```text
//! chunk   32 x 32 x 32 cells: a palette, and one plane per channel
//! plane   64 bands, copy-on-write; only bands that differ from the rest are stored
//! band    16 rows of one layer: the unit of storage, waking and sweeping
//! row     32 cells along x: one 512-bit vector of 16-bit lanes
//! mask    one bit for each cell of a band: also one 512-bit vector
//! ```
//!
//! This crate knows no rules and starts no threads.

#![forbid(unsafe_code)]

mod band;
mod chunk;
mod coords;
mod map;
mod materials;
mod palette;
mod plane;

pub use band::{BANDS, Band, Bands, Lane, Mask, ROWS, Row};
pub use chunk::{Channel, Chunk};
pub use coords::{CellBox, CellPos, ChunkPos, EDGE, LocalBox, LocalCell};
pub use map::{ChunkMap, Neighbours};
pub use materials::{MaterialId, Materials};
pub use plane::Plane;
