//! What a body can reach: which cells and bodies, and how strongly.
//!
//! Distances to cells are single-precision. Its sums, products and square roots round alike on every processor.

use emberfield_layout::{Channel, EDGE, LocalBox, ROWS};
use wide::{f32x8, i16x8};

use crate::tables::SignalKind;
use crate::units::{self, FULL_WEIGHT, PER_CELL, Point};
use crate::{CellBox, CellPos};

/// Cells along x that are worked on at once.
pub(super) const STRIP: usize = 8;
/// The number of each lane of a strip.
pub(super) const LANES: i16x8 = i16x8::from_array([0, 1, 2, 3, 4, 5, 6, 7]);

/// The strip of `lanes` from `first` on.
#[inline(always)]
pub(super) fn strip_of(lanes: &[i16], first: usize) -> i16x8 {
    i16x8::from_array(lanes[first..][..STRIP].as_chunks().0[0])
}

/// Covers the width of a box with strips that stay within a row: the first x of each, and all bits in its own lanes.
#[inline(always)]
pub(super) fn strips(part: LocalBox) -> impl Iterator<Item = (usize, i16x8)> {
    let (mut next, end) = (*part.lanes().start(), part.lanes().end() + 1);
    std::iter::from_fn(move || {
        let (first, x) = (next, next.min(EDGE - STRIP));
        next += STRIP;
        let before = |bound: usize| i16x8::splat(bound as i16).simd_gt(LANES + x as i16);
        (first < end).then(|| (x, before(end) & !before(first)))
    })
}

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

    /// What passes between bodies `gap` apart, from one whose level is `level`.
    #[inline]
    pub(super) fn between_bodies(&self, gap: f64, level: impl FnOnce(Channel) -> i16) -> i16 {
        match self {
            Self::Spread(spread) => {
                (spread.weight(gap.max(0.0), spread.range, gap <= 0.0) * f64::from(FULL_WEIGHT) + 0.5) as i16
            }
            Self::Flow(channel) if gap <= 0.0 => level(*channel),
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

    pub fn touches(self, cell: CellPos) -> bool {
        let [x, y, z] = self.offset_of(cell);
        Squares::of(f32x8::splat(x)).and(y).and(z).touch(self.radius as f32).any()
    }

    /// From its centre to that of a cell.
    #[inline(always)]
    fn offset_of(self, cell: CellPos) -> [f32; 3] {
        let centre = units::centre_of(cell);
        [0, 1, 2].map(|axis| (centre[axis] - self.centre[axis]) as f32)
    }
}

const CELL: f32 = PER_CELL as f32;

/// The squares of the distances from a point to the centres of some cells and to their nearest points, along some axes.
#[derive(Clone, Copy)]
struct Squares {
    to_centre: f32x8,
    to_nearest: f32x8,
}

impl Squares {
    /// Along one axis, for cells whose centres are `length` away.
    #[inline(always)]
    fn of(length: f32x8) -> Self {
        let outside = (length.abs() - CELL / 2.0).fast_max(f32x8::ZERO);
        Self { to_centre: length * length, to_nearest: outside * outside }
    }

    /// With another axis, along which all are `length` away.
    #[inline(always)]
    fn and(self, length: f32) -> Self {
        let more = Self::of(f32x8::splat(length));
        Self { to_centre: self.to_centre + more.to_centre, to_nearest: self.to_nearest + more.to_nearest }
    }

    #[inline(always)]
    fn touch(self, radius: f32) -> f32x8 {
        self.to_nearest.simd_le(f32x8::splat(radius * radius))
    }
}

/// How a signal fades between a sphere and the cells of a column.
pub(super) struct Falloff {
    along_x: Squares,
    /// From the sphere's centre to that of the column's base.
    y: f32,
    z: f32,
    radius: f32,
    range: f32,
    /// The weight that is lost with each step of distance, if any is.
    slope: Option<f32>,
    /// With no range, the share of a cell that touches.
    if_touching: i16,
}

impl Falloff {
    #[inline(always)]
    pub fn new(sphere: Sphere, kind: &SignalKind, base: CellPos) -> Self {
        let ([x, y, z], radius) = (sphere.offset_of(base), sphere.radius as f32);
        let along_x = Squares::of(f32x8::from_array([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) * CELL + x);
        let (range, fades, if_touching) = match kind {
            SignalKind::Spread(spread) => (spread.cell_range as f32, spread.falloff, FULL_WEIGHT),
            SignalKind::Flow(_) => (0.0, false, -1),
        };
        Self { along_x, y, z, radius, range, slope: fades.then(|| f32::from(FULL_WEIGHT) / range), if_touching }
    }

    /// The shares of some cells of the strip in one layer of the chunk.
    #[inline(always)]
    pub fn shares(&self, layer: usize, cells: i16x8) -> Shares<'_> {
        let rows = cells.to_array().iter().fold(0, |rows, lane| rows | lane) as u16;
        Shares { falloff: self, layer: self.along_x.and(self.y + layer as i32 as f32 * CELL), cells, rows }
    }
}

/// For each row that has any of some cells, their shares: the weight of each in a spread, as
/// [`Spread::weight`](crate::tables::Spread::weight) has it, or for a flow all bits if it touches.
pub(super) struct Shares<'a> {
    falloff: &'a Falloff,
    layer: Squares,
    cells: i16x8,
    rows: u16,
}

impl Iterator for Shares<'_> {
    type Item = (usize, i16x8);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let row = ROWS as u32 - 1 - self.rows.lowest_one()?;
        self.rows &= self.rows - 1;
        let Falloff { z, radius, range, slope, if_touching, .. } = *self.falloff;
        let squares = self.layer.and(z + row as i32 as f32 * CELL);
        let (touching, full) = (squares.touch(radius), f32x8::splat(FULL_WEIGHT.into()));
        let shares = if range == 0.0 {
            i16x8::from_i32x8_saturate(bytemuck::cast(touching)) & i16x8::splat(if_touching)
        } else {
            let gap = (squares.to_centre.sqrt() - radius).fast_max(f32x8::ZERO);
            let weight = match slope {
                Some(slope) => (full - gap * slope).fast_max(touching & (full * 0.5)),
                None => (touching | gap.simd_le(f32x8::splat(range))) & full,
            };
            i16x8::from_i32x8_saturate((weight + 0.5).fast_trunc_int())
        };
        Some((row as usize, shares & (self.cells << row >> 15)))
    }
}
