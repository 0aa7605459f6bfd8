//! Why a picture could not be made. Writers have no name, so the caller adds that of the file.

use crate::{Axis, Bounds, Options};

/// Why a picture could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text names no view.
    #[error("unknown view {0:?}: use isometric, above, slice or heat, or name a plane, as in slice:z=12 or heat:y=0")]
    UnknownView(String),
    /// The picture would be too small or too large.
    #[error("a picture of {} x {} pixels: each side must be from {} to {}", .0[0], .0[1], Options::SIDES.start(), Options::SIDES.end())]
    Size([u32; 2]),
    /// The bounds hold no cell.
    #[error("there are no cells to draw between {:?} and {:?}", .0.min, .0.max)]
    EmptyWorld(Bounds),
    /// The bounds hold too many cells.
    #[error("the world from {:?} to {:?} is too large to draw", .0.min, .0.max)]
    WorldTooLarge(Bounds),
    /// The plane misses the world.
    #[error("the slice {axis}={at} is outside the world, where {axis} runs from {min} to {max}")]
    SliceOutside {
        /// The axis across the plane.
        axis: Axis,
        /// The coordinate asked for.
        at: i32,
        /// The lowest valid coordinate.
        min: i32,
        /// The highest valid coordinate.
        max: i32,
    },
    /// A series does not fit its chart.
    #[error("the series {0:?} needs one finite value of zero or more for each category")]
    Series(String),
    /// Writing a PNG failed.
    #[error("cannot write the PNG: {0}")]
    Png(#[from] png::EncodingError),
    /// Writing a GIF failed.
    #[error("cannot write the GIF: {0}")]
    Gif(#[from] gif::EncodingError),
    /// The writer failed.
    #[error("cannot write the picture: {0}")]
    Io(#[from] std::io::Error),
}
