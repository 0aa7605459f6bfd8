//! Conduction and cooling, in place.
//!
//! Every flux is the heat that crosses a face toward lower coordinates. It is computed once, from
//! values that have not been updated, and kept until the cell on the far side needs it. Between chunks,
//! the first colour computes it and leaves it for the second.
//!
//! A slow face conducts on only a share of the ticks, so on most ticks most chunks only cool.
//! No heat crosses into a band that is asleep: whatever is warm keeps its neighbours awake.

use emberfield_layout::{BANDS, Band, Bands, Channel, Chunk, EDGE, Lane, ROWS, Row};

use super::facts::{Boundary, Faces, Facts, rim_row};
use super::palette::Palette;
use crate::simd::*;
use crate::tables::{Dither, Tables};

/// Lanes before a row's eastward fluxes. The last of them holds the flux through its west face.
const MARGIN: usize = 16;

/// Scratch space for one chunk's heat.
pub(crate) struct Diffusion {
    /// For the last four bands: whether each cell conducts, its cooling and its response.
    traits: [[Band; 3]; 4],
    /// For each half of the chunk, the flux through the top of the last layer that was swept.
    vertical: [Band; 2],
    along: Along,
    conductivity: Lookup,
}

#[repr(align(64))]
struct Along([[i16; MARGIN + EDGE]; ROWS]);

impl Default for Diffusion {
    fn default() -> Self {
        Self {
            traits: Default::default(),
            vertical: Default::default(),
            along: Along([[0; MARGIN + EDGE]; ROWS]),
            conductivity: Lookup::default(),
        }
    }
}

/// The one difference of heat whose flux is a whole number and a half.
const TIE: i16 = 16384;

/// The flux from the cells at `high` to those at `low`, where `factor` is the face's conductivity or nothing. Unless
/// `STEEP`, they must differ by less than [`TIE`].
#[inline(always)]
fn flux<S: Simd, const STEEP: bool>(low: Lanes<S>, high: Lanes<S>, factor: Lanes<S>) -> Lanes<S> {
    // The multiply rounds halves up, which would break mirror symmetry.
    let difference = high - low;
    (if STEEP { difference + difference.equals(-TIE) } else { difference }).multiply_rounded(factor)
}

/// Whether two cells of the active bands might differ by [`TIE`]: over 2,000 degrees.
pub(super) fn is_steep(facts: &Facts) -> bool {
    let ranges = facts.active.map(|band| facts.edges.get(band)[0].heat_range);
    let [lowest, highest] = ranges.fold([0; 2], |[low, high], range| [low.min(range[0]), high.max(range[1])]);
    highest - lowest >= TIE
}

/// The heat after a tick, given the flux into the cell.
#[inline(always)]
fn advance<S: Simd>(
    heat: Lanes<S>,
    inflow: Lanes<S>,
    cooling: &Row,
    response: &Row,
    dither: Dither,
) -> Lanes<S> {
    over_inertia(heat, inflow + heat.scale(cooling, dither.cooling), response, dither)
}

/// `heat + gain / inertia`.
#[inline(always)]
pub(super) fn over_inertia<S: Simd>(heat: Lanes<S>, gain: Lanes<S>, response: &Row, dither: Dither) -> Lanes<S> {
    heat - gain.saturating_add(gain).scale(response, dither.inertia)
}

/// One side of a face: heat and conductivity.
type Side<'a> = (&'a Row, &'a Row);

/// The flux between two rows, given their conductivities and not their factors.
#[inline(always)]
fn flux_between<S: Simd>(simd: S, low: Side<'_>, high: Side<'_>, dither: Dither) -> Lanes<S> {
    let conductivity = load(simd, low.1).min(load(simd, high.1));
    flux::<S, true>(load(simd, low.0), load(simd, high.0), conductivity & conductivity.above(dither.conduction))
}

/// A chunk that shares a face with the one in hand, and has not been swept yet.
pub(crate) type Neighbour<'a> = Option<(&'a Chunk, &'a Facts)>;

impl Diffusion {
    /// Computes the flux through the boundary of a chunk of the first colour.
    #[inline(always)]
    pub fn exchange<S: Simd>(
        &mut self,
        simd: S,
        (chunk, facts, palette): (&Chunk, &Facts, &Palette),
        neighbours: [Neighbour<'_>; 6],
        (tables, dither): (&Tables, Dither),
        out: &mut Faces,
    ) {
        out.live = facts.active;
        let across = |face: usize, band: usize| neighbours[face].filter(|(_, facts)| facts.active.has(band));
        for band in facts.active {
            let ours = &facts.edges.get(band)[0];
            // Lay the west neighbour's east side and the east one's west side out as ours are.
            let mut theirs = [[0; EDGE]; 2];
            for side in 0..2 {
                if let Some((_, facts)) = across(side, band) {
                    let edges = &facts.edges.get(band)[0];
                    for (ours, theirs) in theirs.iter_mut().zip([&edges.heat_sides, &edges.conductivity_sides]) {
                        ours.as_chunks_mut::<ROWS>().0[side] = theirs.as_chunks().0[1 - side];
                    }
                }
            }
            let inward =
                flux_between(simd, (&ours.heat_sides, &ours.conductivity_sides), (&theirs[0], &theirs[1]), dither);
            (inward * &[[-1; ROWS], [1; ROWS]].as_flattened().as_chunks().0[0]).store(&mut out.edges[band][0]);

            out.edges[band][1] = [0; EDGE];
            if let Some((other, other_facts)) = across(2 + band % 2, band ^ 1) {
                let mut sides = [
                    (
                        &other[Channel::Heat].band(band ^ 1).0[rim_row(band ^ 1)],
                        &other_facts.edges.get(band ^ 1)[0].conductivity_rim,
                    ),
                    (&chunk[Channel::Heat].band(band).0[rim_row(band)], &ours.conductivity_rim),
                ];
                sides.rotate_left(band % 2);
                flux_between(simd, sides[0], sides[1], dither).store(&mut out.edges[band][1]);
            }

            let Some(cap) = Faces::cap_of(band) else { continue };
            let Some((other, _)) = across(4 + cap / 2, band ^ (BANDS - 2)) else {
                out.caps[cap] = Band::default();
                continue;
            };
            self.conductivity
                .fill(other.materials.palette().iter().map(|&material| tables.traits(material).conductivity));
            let sides = [(other, band ^ (BANDS - 2), &self.conductivity), (chunk, band, &palette.conductivity)];
            for ((chunk, band, lookup), conductivity) in sides.into_iter().zip(&mut self.vertical) {
                expand(simd, &chunk.materials, band, [lookup], std::array::from_mut(conductivity));
            }
            let [low, high] = [cap / 2, 1 - cap / 2]
                .map(|side| (sides[side].0[Channel::Heat].band(sides[side].1), &self.vertical[side]));
            for row in 0..ROWS {
                let flux = flux_between(simd, (&low.0.0[row], &low.1.0[row]), (&high.0.0[row], &high.1.0[row]), dither);
                flux.store(&mut out.caps[cap].0[row]);
            }
        }
    }

    /// Advances the active bands by a tick on which nothing in the chunk conducts.
    #[inline(always)]
    pub fn cool<S: Simd>(&mut self, simd: S, chunk: &mut Chunk, facts: &Facts, palette: &Palette, dither: Dither) {
        let [_, traits @ ..] = &mut self.traits[0];
        let warm = facts.active & facts.warm;
        for band in warm {
            fetch_ahead(chunk, warm, band);
            expand(simd, &chunk.materials, band, [&palette.cooling, &palette.response], traits);
            for (row, heat) in chunk[Channel::Heat].band_mut(band).0.iter_mut().enumerate() {
                advance(load(simd, heat), splat(simd, 0), &traits[0].0[row], &traits[1].0[row], dither)
                    .store(heat);
            }
        }
    }

    /// Advances `bands` by a tick, given the flux through the chunk's boundary.
    #[inline(always)]
    pub fn diffuse<S: Simd, const STEEP: bool>(
        &mut self,
        simd: S,
        chunk: &mut Chunk,
        bands: Bands,
        palette: &Palette,
        boundary: &Boundary<'_>,
        dither: Dither,
    ) {
        chunk[Channel::Heat].store(bands);
        let (mut unexpanded, mut between_halves) = (bands, [0; EDGE]);
        for band in bands {
            for ahead in unexpanded & Bands(0b111 << band) {
                fetch_ahead(chunk, bands, ahead);
                let lookups = [&palette.conducting, &palette.cooling, &palette.response];
                expand(simd, &chunk.materials, ahead, lookups, &mut self.traits[ahead % 4]);
                unexpanded.set(ahead, false);
            }
            let (plane, vertical) = (&mut chunk[Channel::Heat], &mut self.vertical[band % 2]);
            let (heat, [factor, cooling, response]) = (plane.band(band), &self.traits[band % 4]);
            if band < 2 {
                *vertical = *boundary.cap(band);
            } else if !bands.has(band - 2) {
                *vertical = Band::default();
            }
            if band >= BANDS - 2 {
                // Nothing is swept above, so the top face's flux can join the bottom one's.
                for (row, top) in vertical.0.iter_mut().zip(&boundary.cap(band).0) {
                    (load(simd, row) - load(simd, top)).store(row);
                }
            }
            if !bands.has(band ^ 1) {
                between_halves = [0; EDGE];
            } else if band % 2 == 0 {
                let factor = load(simd, &factor.0[ROWS - 1]).min(load(simd, &self.traits[(band + 1) % 4][0].0[0]));
                let (last, first) = (load(simd, &heat.0[ROWS - 1]), load(simd, &plane.band(band + 1).0[0]));
                between_halves = flux::<S, STEEP>(last, first, factor).to_array();
            }
            let mut rims = [boundary.rim(band), &between_halves];
            rims.swap(0, band % 2);
            self.along.fill::<S, STEEP>(simd, heat, factor, [boundary.side(band, 0), boundary.side(band, 1)]);

            let ((heat, above), factor_above) = match band + 2 < BANDS && bands.has(band + 2) {
                true => (plane.band_mut_with(band, band + 2), &self.traits[(band + 2) % 4][0]),
                false => ((plane.band_mut(band), i16::ZERO), i16::ZERO),
            };
            let (mut north, mut here) = (load(simd, rims[0]), load(simd, &heat.0[0]));
            for row in 0..ROWS {
                let own = load(simd, &factor.0[row]);
                let (next, south) = match row + 1 {
                    ROWS => (here, load(simd, rims[1])),
                    after => {
                        let next = load(simd, &heat.0[after]);
                        (next, flux::<S, STEEP>(here, next, own.min(load(simd, &factor.0[after]))))
                    }
                };
                let top = flux::<S, STEEP>(here, load(simd, &above.0[row]), own.min(load(simd, &factor_above.0[row])));
                let along = &self.along.0[row];
                let along = load_from(simd, &along[MARGIN..]) - load_from(simd, &along[MARGIN - 1..]);
                let inflow = along + (top - load(simd, &vertical.0[row])) + (south - north);
                top.store(&mut vertical.0[row]);
                advance(here, inflow, &cooling.0[row], &response.0[row], dither).store(&mut heat.0[row]);
                (north, here) = (south, next);
            }
        }
    }
}

/// Asks for the heat and the materials of the next band but one after `band`.
#[inline(always)]
fn fetch_ahead(chunk: &Chunk, bands: Bands, band: usize) {
    if let Some(ahead) = (bands & Bands(u64::MAX << band)).nth(2) {
        prefetch(chunk[Channel::Heat].band(ahead));
        prefetch(chunk.materials.index_planes()[0].band(ahead));
    }
}

impl Along {
    /// Computes the flux through the east face of each cell, and adds those through the band's two sides.
    #[inline(always)]
    fn fill<S: Simd, const STEEP: bool>(
        &mut self,
        simd: S,
        heat: &Band,
        factor: &Band,
        [west, east]: [&[i16; ROWS]; 2],
    ) {
        for row in 0..ROWS - 1 {
            let (next, next_factor) = (&heat.cells()[row * EDGE + 1..], &factor.cells()[row * EDGE + 1..]);
            let factor = load(simd, &factor.0[row]).min(load_from(simd, next_factor));
            flux::<S, STEEP>(load(simd, &heat.0[row]), load_from(simd, next), factor)
                .store(&mut self.0[row][MARGIN..].as_chunks_mut().0[0]);
        }
        // There is no cell to load after the last row.
        let (last, factor) = (load(simd, &heat.0[ROWS - 1]), load(simd, &factor.0[ROWS - 1]));
        flux::<S, STEEP>(last, last.east_of(0), factor.min(factor.east_of(0)))
            .store(&mut self.0[ROWS - 1][MARGIN..].as_chunks_mut().0[0]);
        for (row, out) in self.0.iter_mut().enumerate() {
            (out[MARGIN - 1], out[MARGIN + EDGE - 1]) = (west[row], east[row]);
        }
    }
}
