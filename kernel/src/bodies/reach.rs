//! What a body can reach: which cells and bodies, and how strongly.
//!
//! Distances to cells are single-precision. Its sums, products and square roots round alike on every processor.

use emberfield_layout::{Channel, EDGE, LocalBox};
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

    /// What passes between a body and a strip of cells with these [`shares`](Sphere::shares), from a source with `level`.
    #[inline]
    pub(super) fn carry(&self, shares: i16x8, level: impl FnOnce(Channel) -> i16x8) -> i16x8 {
        if let Self::Flow(channel) = self { shares & level(*channel) } else { shares }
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
        self.shares(&SignalKind::Flow(Channel::Water), cell)(0).as_array()[0] != 0
    }

    /// For the strip some rows south of the one from `first`: each cell's weight in a spread, as
    /// [`Spread::weight`](crate::tables::Spread::weight) has it, or for a flow all bits if the cell touches.
    #[inline(always)]
    pub fn shares(self, kind: &SignalKind, first: CellPos) -> impl Fn(usize) -> i16x8 {
        const CELL: f32 = PER_CELL as f32;
        let along = |axis: usize| f32x8::splat((units::centre_of(first)[axis] - self.centre[axis]) as f32);
        let (x, y, z) = (along(0), along(1), along(2));
        let x = x + f32x8::from_array([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) * CELL;
        let square = |length: f32x8| length * length;
        let outside = move |length: f32x8| square((length.abs() - CELL / 2.0).fast_max(f32x8::ZERO));
        let (to_centre, to_nearest) = (square(x) + square(y), outside(x) + outside(y));
        let (radius, full) = (f32x8::splat(self.radius as f32), f32x8::splat(FULL_WEIGHT.into()));
        let (range, fades) = match kind {
            SignalKind::Spread(spread) => (spread.cell_range as f32, spread.falloff),
            SignalKind::Flow(_) => (0.0, false),
        };
        let if_touching = if let SignalKind::Flow(_) = kind { -1 } else { FULL_WEIGHT };
        let slope = full / range.max(1.0);
        move |row| {
            let z = z + row as i32 as f32 * CELL;
            let touching = (to_nearest + outside(z)).simd_le(square(radius));
            let narrow = |lanes: f32x8| i16x8::from_i32x8_saturate(bytemuck::cast(lanes));
            if range == 0.0 {
                return narrow(touching) & i16x8::splat(if_touching);
            }
            let gap = ((to_centre + square(z)).sqrt() - radius).fast_max(f32x8::ZERO);
            let weight = match fades {
                true => (full - gap * slope).fast_max(touching & (full * 0.5)),
                false => (touching | gap.simd_le(f32x8::splat(range))) & full,
            };
            i16x8::from_i32x8_saturate((weight + 0.5).fast_trunc_int())
        }
    }
}
