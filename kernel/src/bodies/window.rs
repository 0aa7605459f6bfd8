//! The cells within one range of a body, cut into columns of strips. It is worked out once for all that the body sends
//! and hears at that range.

use emberfield_layout::{Bands, ChunkPos, EDGE, LocalBox, LocalCell, Mask};
use wide::i16x8;

use super::reach::{STRIP, Sphere, strip_of, strips};
use super::sight::Sight;
use super::survey::Patch;
use crate::{CellBox, CellPos};

/// One strip of each of some bands, one above the other in one chunk.
#[derive(Clone, Copy)]
pub(super) struct Column {
    /// The cells of each strip that are in the window.
    inside: i16x8,
    pub bands: Bands,
    pub slot: u32,
    /// The strip's first lane.
    pub x: usize,
    /// The first cell of the strip in the chunk's lowest layer.
    pub base: CellPos,
}

impl Column {
    /// Cuts a part of the chunk in a slot into columns.
    #[inline(always)]
    pub fn cut((slot, position): (u32, ChunkPos), part: LocalBox, mut each: impl FnMut(Self)) {
        let all = part.bands();
        for half in Bands(u64::from((all & Bands::NORTH).some()) | u64::from((all & Bands::SOUTH).some()) << 1) {
            let (bands, rows) = (all & Bands(Bands::NORTH.0 << half), i16x8::splat(part.row_bits(half) as i16));
            for (x, lanes) in strips(part) {
                each(Self { inside: lanes & rows, bands, slot, x, base: position.cell(LocalCell::new(half, 0, x)) });
            }
        }
    }

    /// The cells of a band's mask that are in the column.
    #[inline(always)]
    pub fn of(&self, mask: &Mask) -> i16x8 {
        strip_of(&mask.0, self.x.min(EDGE - STRIP)) & self.inside
    }
}

#[derive(Default)]
pub(super) struct Window {
    pub area: CellBox,
    /// Its range, once it has been opened for the body in hand.
    range: Option<i64>,
    pub columns: Vec<Column>,
    pub sight: Sight,
    /// Whether `sight` is its own. Walls are looked for only when they might matter.
    pub has_looked: bool,
}

impl Window {
    /// Starts on another body.
    #[inline]
    pub fn close(&mut self) {
        self.range = None;
    }

    /// Opens on the cells of some patches that are within `range` of a sphere.
    #[inline]
    pub fn open(&mut self, sphere: Sphere, range: i64, patches: &[Patch]) {
        if self.range != Some(range) {
            self.reopen(sphere, range, patches);
        }
    }

    fn reopen(&mut self, sphere: Sphere, range: i64, patches: &[Patch]) {
        (self.range, self.has_looked, self.area) = (Some(range), false, sphere.cells(range));
        self.columns.clear();
        for &Patch { slot, position, .. } in patches {
            if let Some(part) = self.area.within(position) {
                Column::cut((slot, position), part, |column| self.columns.push(column));
            }
        }
    }
}
