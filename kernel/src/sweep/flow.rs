//! `conduct`: finds, for each cell of a band, the highest level among the sources that touch it.

use emberfield_layout::{BANDS, Band, Bands, EDGE, Lane, Mask, Plane, ROWS, Row};

use super::faces::{Boundary, swap_pairs};
use super::publish::Published;
use crate::simd::*;

/// From the band below the one in hand to the band above it.
const RING: usize = 5;

/// The levels of one flow's sources in the bands round the one in hand, as they were before the tick.
#[derive(Default)]
pub(crate) struct Flow {
    ring: [Padded; RING],
    held: Bands,
}

/// A band between a row north of it and a row south, so that a step any way is a load.
#[derive(Default)]
#[repr(align(64))]
struct Padded([Row; ROWS + 2]);

/// Copies the `levels` of `cells`, and zero for the rest.
#[inline(always)]
pub(super) fn keep_only<S: Simd>(simd: S, levels: &Band, cells: &Mask, out: &mut [Row]) {
    let mut cells = RowsOf::new(load(simd, &cells.0));
    for row in 0..ROWS {
        (cells.next() & &levels.0[row]).store(&mut out[row]);
    }
}

impl Flow {
    /// Starts on another chunk.
    pub fn reset(&mut self) {
        self.held = Bands::NONE;
    }

    /// Keeps a band's levels. Must be called before the band is overwritten, and bands must be swept upwards.
    #[inline(always)]
    pub fn hold<S: Simd>(&mut self, simd: S, plane: &Plane, published: &Published, signal: usize, band: usize) {
        if let Some(sources) = published.sources(signal, band).filter(|_| !self.held.has(band)) {
            prefetch(sources, super::slab::SLAB);
            keep_only(simd, plane.band(band), sources, &mut self.ring[band % RING].0[1..]);
            self.held.set(band, true);
        }
    }

    /// Writes the strongest level that touches each cell.
    #[inline(always)]
    pub fn gather<S: Simd>(
        &mut self,
        simd: S,
        (plane, published, signal): (&Plane, &Published, usize),
        boundary: &Boundary<'_>,
        band: usize,
        out: &mut Band,
    ) {
        for other in (Bands::one(band).spread_vertically(1)[1] | Bands::one(band ^ 1)) & !self.held {
            self.hold(simd, plane, published, signal, other);
        }
        if !self.held.has(band) {
            self.ring[band % RING] = Padded::default();
        }
        let half = band % 2;
        let between = self.rows(band ^ 1)[half * (ROWS - 1)];
        let here = &mut self.ring[band % RING].0;
        (here[half * (ROWS + 1)], here[(1 - half) * (ROWS + 1)]) = (*boundary.rim(band), between);

        let here = self.ring[band % RING].0.as_flattened();
        let below = if band < 2 { &boundary.cap(band).0 } else { self.rows(band - 2) };
        let above = if band >= BANDS - 2 { &boundary.cap(band).0 } else { self.rows(band + 2) };
        let (first_lane, last_lane) = (splat(simd, 0).west_of(-1), splat(simd, 0).east_of(-1));
        let beyond = swap_pairs(simd, boundary.beyond_sides(simd, band)).to_array();
        for row in 0..ROWS {
            let (first, beyond) = ((row + 1) * EDGE, splat_pair(simd, beyond.as_chunks().0[row]));
            let west = first_lane.select(beyond, load_from(simd, &here[first - 1..]));
            let east = last_lane.select(beyond, load_from(simd, &here[first + 1..]));
            let level =
                west.max(east).max(load_from(simd, &here[first - EDGE..])).max(load_from(simd, &here[first + EDGE..]));
            level.max(&below[row]).max(&above[row]).store(&mut out.0[row]);
        }
    }

    #[inline(always)]
    fn rows(&self, band: usize) -> &[Row; ROWS] {
        if self.held.has(band) { &self.ring[band % RING].0[1..].as_chunks().0[0] } else { &i16::ZERO.0 }
    }
}
