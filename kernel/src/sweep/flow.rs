//! `conduct`: finds, for each cell of a band, the highest level among the sources that touch it.

use emberfield_layout::{BANDS, Band, Bands, Lane, Mask, Plane, ROWS};

use super::faces::Boundary;
use super::publish::Published;
use crate::simd::*;

/// From the band below the one in hand to the band above it.
const RING: usize = 5;

/// The levels of one flow's sources in the bands round the one in hand, as they were before the tick.
#[derive(Default)]
pub(crate) struct Flow {
    ring: [Band; RING],
    held: Bands,
}

/// Copies the `levels` of `cells`, and zero for the rest.
#[inline(always)]
pub(super) fn keep_only<S: Simd>(simd: S, levels: &Band, cells: &Mask, out: &mut Band) {
    let mut cells = RowsOf::new(load(simd, &cells.0));
    for row in 0..ROWS {
        (load(simd, &levels.0[row]) & cells.next()).store(&mut out.0[row]);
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
            prefetch(sources, 4);
            keep_only(simd, plane.band(band), sources, &mut self.ring[band % RING]);
            self.held.set(band, true);
        }
    }

    /// Writes the strongest level that touches each cell, unless there is plainly none.
    #[inline(always)]
    pub fn gather<S: Simd>(
        &mut self,
        simd: S,
        (plane, published, signal): (&Plane, &Published, usize),
        boundary: &Boundary<'_>,
        band: usize,
        out: &mut Band,
    ) -> bool {
        let near = Bands::one(band).spread_vertically(1)[1] | Bands::one(band ^ 1);
        if !(near & published.live(signal)).some() && !boundary.touched().has(band) {
            return false;
        }
        for other in near {
            self.hold(simd, plane, published, signal, other);
        }
        let held = |band: usize| if self.held.has(band) { &self.ring[band % RING] } else { i16::ZERO };
        let (here, other_half) = (held(band), held(band ^ 1));
        let below = if band < 2 { boundary.cap(band) } else { held(band - 2) };
        let above = if band >= BANDS - 2 { boundary.cap(band) } else { held(band + 2) };
        let (north, south) = match band % 2 {
            0 => (boundary.rim(band), &other_half.0[0]),
            _ => (&other_half.0[ROWS - 1], boundary.rim(band)),
        };
        let beyond = boundary.beyond_sides(simd, band).to_array();
        let (mut before, mut levels) = (load(simd, north), load(simd, &here.0[0]));
        for row in 0..ROWS {
            let after = load(simd, here.0.get(row + 1).unwrap_or(south));
            let beyond = splat_pair(simd, beyond.as_chunks().0[row]);
            let along = levels.west_of(beyond).max(levels.east_of(beyond));
            let upright = load(simd, &below.0[row]).max(load(simd, &above.0[row]));
            along.max(upright).max(before.max(after)).store(&mut out.0[row]);
            (before, levels) = (levels, after);
        }
        true
    }
}
