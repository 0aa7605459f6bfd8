//! What a body can reach: which cells and bodies, how strongly, and whether walls are in the way.

use emberfield_layout::{Chunk, ChunkPos, LocalCell};
use smallvec::{SmallVec, smallvec};

use crate::cells::Cells;
use crate::tables::{SignalKind, Tables};
use crate::units::{self, FULL_WEIGHT, PER_CELL, Point};
use crate::{CellBox, CellPos};

/// Between cells further apart than a box of this volume, only the straightest path is tried.
const SEARCHED: u64 = 1 << 15;

#[derive(Clone, Copy)]
pub(super) struct Sphere {
    pub centre: Point,
    pub radius: i64,
}

impl SignalKind {
    /// How far past its surface a body sends this to bodies, and to cells.
    #[inline]
    pub(super) fn ranges(&self) -> [i64; 2] {
        if let Self::Spread(spread) = self { [spread.range, spread.cell_range] } else { [0; 2] }
    }

    /// What arrives from a source whose level is `level`. Zero if nothing does.
    #[inline]
    pub(super) fn carried(&self, gap: f64, range: i64, touching: bool, level: impl FnOnce(usize) -> i16) -> i16 {
        match self {
            Self::Spread(spread) => {
                (spread.weight(gap.max(0.0), range, touching) * f64::from(FULL_WEIGHT) + 0.5) as i16
            }
            Self::Flow(channel) if touching => level(*channel as usize),
            Self::Flow(_) => 0,
        }
    }
}

impl Sphere {
    /// Holds every cell that it touches, or whose centre is within `range` of its surface.
    #[inline]
    pub fn cells(self, range: i64) -> CellBox {
        let reach = self.radius + (range - PER_CELL / 2).max(0);
        CellBox {
            from: units::cell_of(self.centre.map(|part| part - reach - 1)),
            to: units::cell_of(self.centre.map(|part| part + reach)),
        }
    }

    /// How far a cell's centre is from its surface, and whether they touch.
    #[inline]
    pub fn gap_to(self, cell: CellPos) -> (f64, bool) {
        let centre = units::centre_of(cell);
        let outside = [0, 1, 2].map(|axis| ((centre[axis] - self.centre[axis]).abs() - PER_CELL / 2).max(0));
        let touching = outside.iter().map(|part| part * part).sum::<i64>() <= self.radius * self.radius;
        (units::distance(centre, self.centre) - self.radius as f64, touching)
    }
}

/// Whether every shortest face-to-face path between two cells crosses a wall. The two themselves do not count.
pub(crate) fn is_shielded(cells: &Cells, tables: &Tables, from: CellPos, to: CellPos) -> bool {
    Walls::new(cells, tables).shield(from, to)
}

/// Looks for walls, remembering the last chunk that it looked in.
pub(super) struct Walls<'a> {
    cells: &'a Cells,
    tables: &'a Tables,
    last: Option<(ChunkPos, Option<&'a Chunk>)>,
}

impl<'a> Walls<'a> {
    pub fn new(cells: &'a Cells, tables: &'a Tables) -> Self {
        Self { cells, tables, last: None }
    }

    #[inline]
    fn is_wall(&mut self, cell: CellPos) -> bool {
        let position = ChunkPos::of(cell);
        let (_, chunk) = self
            .last
            .filter(|&(last, _)| last == position)
            .unwrap_or_else(|| *self.last.insert((position, self.cells.chunk_at(position))));
        chunk.is_some_and(|chunk| self.tables.traits(chunk.materials.get(LocalCell::of(cell))).wall)
    }

    pub fn shield(&mut self, from: CellPos, to: CellPos) -> bool {
        let (span, mut cell) = (CellBox::new(from, to), from);
        let size = span.size();
        // Most paths are open, so try one before all: always along the axis with the most of its way to go.
        loop {
            let left = [0, 1, 2].map(|axis| (u64::from(to[axis].abs_diff(cell[axis])) << 32) / size[axis] as u64);
            let axis = if left[0] >= left[1].max(left[2]) { 0 } else { 1 + usize::from(left[2] > left[1]) };
            cell[axis] += (to[axis] - cell[axis]).signum();
            if cell == to {
                return false;
            } else if self.is_wall(cell) {
                break;
            }
        }
        if span.volume() > SEARCHED {
            return true;
        }
        let (mut open, strides): (SmallVec<[bool; 128]>, _) =
            (smallvec![false; span.volume() as usize], [1, size[0] * size[2], size[0]]);
        for (place, steps) in CellBox::new([0; 3], size.map(|edge| edge as i32 - 1)).cells().enumerate() {
            let cell = [0, 1, 2].map(|axis| from[axis] + steps[axis] * (to[axis] - from[axis]).signum());
            let reached = (0..3).any(|axis| steps[axis] > 0 && open[place - strides[axis]]);
            open[place] = place == 0 || reached && (cell == to || !self.is_wall(cell));
        }
        open.last() != Some(&true)
    }
}
