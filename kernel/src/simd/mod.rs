//! The vector layer: one type, a row of 32 sixteen-bit lanes, on whatever the processor has.
//!
//! Every sweep is written once over [`Lanes`]. Nothing outside this folder names an instruction set.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod lanes;
mod level;
mod lookup;
mod portable;
mod prefetch;

use std::ops::Range;

use emberfield_layout::{Band, EDGE, Mask, ROWS, Row};
pub(crate) use lanes::{Lanes, Simd};
pub use level::SimdLevel;
pub(crate) use level::{Level, dispatch};
pub(crate) use lookup::{LookedUp, Lookup, either_way, expand};
pub(crate) use prefetch::{Wanted, looking_ahead, prefetch, prefetch_item};

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, row: &Row) -> Lanes<S> {
    Lanes(simd, simd.load(row))
}

/// The 32 lanes from the start of `lanes`, which need not be aligned.
#[inline(always)]
pub(crate) fn load_from<S: Simd>(simd: S, lanes: &[i16]) -> Lanes<S> {
    load(simd, &lanes[..EDGE].as_chunks().0[0])
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: i16) -> Lanes<S> {
    Lanes(simd, simd.splat(value))
}

/// A row that repeats two values.
#[inline(always)]
pub(crate) fn splat_pair<S: Simd>(simd: S, pair: [i16; 2]) -> Lanes<S> {
    Lanes(simd, simd.splat_pair(bytemuck::cast(pair)))
}

#[inline(always)]
pub(crate) fn to_mask<S: Simd>(lanes: Lanes<S>) -> Mask {
    Mask(lanes.to_array())
}

/// Unpacks a [`Mask`] a row at a time.
pub(crate) struct RowsOf<S: Simd>(Lanes<S>);

impl<S: Simd> RowsOf<S> {
    #[inline(always)]
    pub fn new(mask: Lanes<S>) -> Self {
        Self(mask)
    }

    /// The rows from the first that has a cell of `mask` to the last, and their cells.
    #[inline(always)]
    pub fn occupied(mask: Lanes<S>) -> (Range<usize>, Self) {
        let bits = mask.bits();
        let first = bits.leading_zeros() % ROWS as u32;
        (first as usize..ROWS - bits.trailing_zeros() as usize, Self(mask << first))
    }

    /// The next row, with all bits set in the lanes that are in the mask.
    #[inline(always)]
    pub fn next(&mut self) -> Lanes<S> {
        let row = self.0 >> 15;
        self.0 = self.0 + self.0;
        row
    }
}

/// Packs a [`Mask`] from sixteen rows, first to last.
pub(crate) struct Packer<S: Simd>(Lanes<S>);

impl<S: Simd> Packer<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self(splat(simd, 0))
    }

    #[inline(always)]
    pub fn push(&mut self, row: Lanes<S>) {
        self.0 = self.0 + self.0 - row;
    }

    #[inline(always)]
    pub fn finish(self) -> Lanes<S> {
        self.0
    }
}

/// The mask of a test that is made a row at a time.
macro_rules! mask_where {
    ($simd:expr, |$row:ident| $test:expr) => {{
        let mut packer = $crate::simd::Packer::new($simd);
        for $row in 0..emberfield_layout::ROWS {
            packer.push($test);
        }
        packer.finish()
    }};
}

pub(crate) use mask_where;

/// The lowest and the highest value of a band.
#[inline(always)]
pub(crate) fn range_of<S: Simd>(simd: S, band: &Band) -> [i16; 2] {
    let (mut lowest, mut highest) = (load(simd, &band.0[0]), load(simd, &band.0[0]));
    for row in &band.0[1..] {
        (lowest, highest) = (lowest.min(load(simd, row)), highest.max(load(simd, row)));
    }
    [lowest.lowest(), highest.highest()]
}

/// Runs vector code in a function of its own, which keeps its caller's registers and compile time small.
macro_rules! apart {
    ($simd:expr, $code:expr) => {
        $crate::simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || $code,
        )
    };
}

pub(crate) use apart;

/// Swaps the bits `keep` of `rows[a]` with those that are `bits` higher in `rows[b]`.
#[inline(always)]
fn exchange<S: Simd>(rows: &mut [Lanes<S>], [a, b]: [usize; 2], bits: u32, keep: i16) {
    let moved = (rows[a] ^ rows[b].shift_down(bits)) & keep;
    rows[a] ^= moved;
    rows[b] ^= moved << bits;
}

/// Transposes four rows, as blocks of `bits` bits.
#[inline(always)]
fn transpose_four<S: Simd>(mut rows: [Lanes<S>; 4], bits: u32, keep: [i16; 2]) -> [Lanes<S>; 4] {
    exchange(&mut rows, [0, 2], 2 * bits, keep[0]);
    exchange(&mut rows, [1, 3], 2 * bits, keep[0]);
    exchange(&mut rows, [0, 1], bits, keep[1]);
    exchange(&mut rows, [2, 3], bits, keep[1]);
    rows
}

/// Transposes the 16 x 16 bits of each lane: bit 15 - j of row i changes places with bit 15 - i of row j.
///
/// This turns sixteen flags for each cell into sixteen masks.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, band: &mut Band) {
    // Two passes over four rows at a time, which is as many as fit in registers.
    #[inline(always)]
    fn pass<S: Simd>(simd: S, band: &mut Band, first: usize, stride: usize, keep: [i16; 2]) {
        let at = [first, first + stride, first + 2 * stride, first + 3 * stride];
        let rows = [
            load(simd, &band.0[at[0]]),
            load(simd, &band.0[at[1]]),
            load(simd, &band.0[at[2]]),
            load(simd, &band.0[at[3]]),
        ];
        for (row, at) in transpose_four(rows, stride as u32, keep).into_iter().zip(at) {
            row.store(&mut band.0[at]);
        }
    }

    for first in 0..ROWS / 4 {
        pass(simd, band, first, 4, [0x00ff, 0x0f0f]);
    }
    for first in 0..ROWS / 4 {
        pass(simd, band, 4 * first, 1, [0x3333, 0x5555]);
    }
}

/// Turns the masks of eight `bit`s into a number for each cell, and gives `each` the numbers of each row.
#[inline(always)]
pub(crate) fn to_numbers<S: Simd>(bit: impl Fn(usize) -> Lanes<S>, mut each: impl FnMut(usize, Lanes<S>)) {
    // This transposes the 8 x 8 bits of each byte: the high bytes are the first eight rows.
    let high = transpose_four([bit(7), bit(6), bit(5), bit(4)], 1, [0x3333, 0x5555]);
    let low = transpose_four([bit(3), bit(2), bit(1), bit(0)], 1, [0x3333, 0x5555]);
    for first in 0..4 {
        let mut rows = [high[first], low[first]];
        exchange(&mut rows, [0, 1], 4, 0x0f0f);
        for (row, numbers) in [(first, rows[0]), (first + 4, rows[1])] {
            each(row, numbers.shift_down(8));
            each(row + 8, numbers & 0xff);
        }
    }
}

#[cfg(test)]
mod tests;
