//! The masks of one signal round a slab, laid out so that a shift any way within reach is one load.

use emberfield_layout::{BANDS, Bands, EDGE, ROWS, Row};
use wide::u16x8;

use super::publish::{Masks, Published};
use super::slab::SLAB;
use crate::simd::*;
use crate::tables::MOST_REACH;

/// What the 27 chunks round and including one have published, by x, then z, then y.
pub(crate) type Around<'a> = [Option<&'a Published>; 27];

/// The mask of a band, between the nearest lanes of those west and east of it.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line {
    west: [[i16; 2 * MOST_REACH]; 2],
    middle: Row,
    east: [[i16; 2 * MOST_REACH]; 2],
}

impl Line {
    /// For each cell, the bit of the one `x` east of it.
    #[inline(always)]
    pub fn east_by<S: Simd>(&self, simd: S, x: isize) -> Lanes<S> {
        let lanes: &[i16; 2 * EDGE] = bytemuck::cast_ref(self);
        load_from(simd, &lanes[(EDGE / 2).wrapping_add_signed(x)..])
    }

    /// Half of `beyond` is what is east of `middle`, and the rest is what is west of it.
    #[inline(always)]
    fn set<S: Simd>(&mut self, (middle, beyond): (Lanes<S>, u16x8)) {
        middle.store(&mut self.middle);
        [self.west[1], self.east[0]] = [bytemuck::cast(beyond); 2];
    }
}

/// The masks of one chunk, as far as they can reach the chunk in hand.
#[derive(Clone, Copy)]
struct View<'a>(Bands, &'a Masks);

impl<'a> View<'a> {
    const EMPTY: Self = Self(Bands::NONE, &Masks::NONE);

    #[inline(always)]
    fn of(self, band: usize) -> &'a Masks {
        std::hint::select_unpredictable(self.0.has(band), self.1, Self::EMPTY.1)
    }
}

/// Its bands are numbered upwards from [`MOST_REACH`] layers below the chunk.
#[derive(Default)]
pub(super) struct Halo {
    /// A line for each offset in z, for each of a ring of bands.
    lines: Vec<Line>,
    /// How far the offsets go, and the last place in the ring, whose length is a power of two.
    reach: usize,
    last: usize,
    /// The bands that have been taken in, and those of them that may not be empty.
    covered: u128,
    occupied: u128,
}

/// The number that a halo has for band 0.
const FIRST: usize = 2 * MOST_REACH;

/// The bands of a halo that are within `reach` above or below some `bands` of the chunk.
#[inline(always)]
fn within(bands: Bands, reach: usize) -> u128 {
    (0..2 * reach + 1).fold(0, |all, layer| all | u128::from(bands.0) << (FIRST - 2 * reach + 2 * layer))
}

impl Halo {
    /// Starts on another chunk, whose slabs must then be covered upwards.
    pub fn reset(&mut self) {
        (self.covered, self.occupied) = (0, 0);
    }

    /// Takes in all that is within `reach` of some bands of a slab.
    #[inline(always)]
    pub fn cover<S: Simd>(&mut self, simd: S, around: &Around<'_>, signal: usize, bands: Bands, reach: usize) {
        if self.reach != reach {
            let ring = (SLAB + 4 * reach).next_power_of_two();
            (self.reach, self.last, self.lines) = (reach, ring - 1, vec![Line::default(); ring * (2 * reach + 1)]);
        }
        let missing = within(bands, reach) & !self.covered;
        self.covered |= missing;
        // Those of the chunks below, those level with this one and those above.
        let levels = [missing << (BANDS - FIRST), missing >> FIRST, missing >> (FIRST + BANDS)];
        for (level, bands) in levels.map(|bands| Bands(bands as u64)).into_iter().enumerate() {
            if bands.some() {
                // With the usual reach as a constant, the loops unroll.
                match reach {
                    1 => apart!(simd, self.take_in(simd, (around, signal), (level, bands), 1)),
                    _ => apart!(simd, self.take_in(simd, (around, signal), (level, bands), reach)),
                }
            }
        }
    }

    #[inline(always)]
    fn take_in<S: Simd>(
        &mut self,
        simd: S,
        (around, signal): (&Around<'_>, usize),
        (level, bands): (usize, Bands),
        reach: usize,
    ) {
        let (mut views, mut occupied) = ([[View::EMPTY; 3]; 3], Bands::NONE);
        let last = (BANDS - 1) - bands.0.leading_zeros() as usize % BANDS;
        for z in 0..3 {
            for x in 0..3 {
                let (way_x, way_z) = (1 - x as i32, 1 - z as i32);
                let Some(published) = around[level * 9 + z * 3 + x] else { continue };
                if let Some((bands, masks)) = published.facing(signal, way_x, way_z) {
                    views[z][x] = View(bands, masks);
                    if x != 1 {
                        prefetch(&masks.ends[usize::from(x == 0)][last], 1);
                    }
                    occupied |= published.toward(signal, way_x, way_z);
                }
            }
        }
        for band in bands {
            // North of the band, the band itself, and south of it.
            let (mut middle, mut beyond) = ([splat(simd, 0); 3], [u16x8::ZERO; 3]);
            for (z, [west, own, east]) in [&views[band % 2], &views[1], &views[band % 2 + 1]].into_iter().enumerate() {
                let band = (band ^ usize::from(z != 1)) % BANDS;
                let mask = &own.of(band).bands[band];
                prefetch(mask, SLAB);
                middle[z] = load(simd, &mask.0);
                beyond[z] = bytemuck::cast([east.of(band).ends[0][band], west.of(band).ends[1][band]]);
            }
            let number = FIRST + level * BANDS + band - BANDS;
            self.occupied |= u128::from(occupied.has(band)) << number;
            let lines = &mut self.lines[(number & self.last) * (2 * reach + 1)..][..2 * reach + 1];
            lines[reach].set((middle[1], beyond[1]));
            // The sixteen rows that start some way into one of the three, and end in the next.
            macro_rules! rows_from {
                ($z:expr, $first:expr) => {{
                    let (first, rest) = ($first as u32, (ROWS - $first) as u32);
                    (
                        middle[$z] << first | middle[$z + 1].shift_down(rest),
                        beyond[$z] << first | beyond[$z + 1] >> rest,
                    )
                }};
            }
            for rows in 1..reach + 1 {
                lines[reach - rows].set(rows_from!(0, ROWS - rows));
                lines[reach + rows].set(rows_from!(1, rows));
            }
        }
    }

    /// Whether anything may be within reach of a covered band.
    #[inline(always)]
    pub fn is_near(&self, band: usize) -> bool {
        let lowest = (self.occupied >> (FIRST - 2 * self.reach + band)) as u64;
        (Bands(lowest) & Bands::NORTH & Bands::layers(0, 2 * self.reach)).some()
    }

    /// For a covered band, the lines `y` above it, from `reach` north to south.
    #[inline(always)]
    pub fn layer(&self, band: usize, y: isize, reach: usize) -> &[Line] {
        let middle = ((FIRST + band).wrapping_add_signed(2 * y) & self.last) * (2 * self.reach + 1) + self.reach;
        &self.lines[middle - reach..][..2 * reach + 1]
    }
}
