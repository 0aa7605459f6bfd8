//! Conduction and cooling, in place.
//!
//! Every flux is the heat that crosses a face toward lower coordinates. It is computed once, from
//! values that have not been updated, and kept until the cell on the far side needs it. Between chunks,
//! the first colour computes it and leaves it for the second.
//!
//! A slow face conducts at the full rate of 1/12 on a share of the ticks, so on most ticks most chunks
//! only cool. No heat crosses into a band that is asleep: whatever is warm keeps its neighbours awake.

use emberfield_layout::{BANDS, Band, Bands, Channel, Chunk, EDGE, Lane, Mask, ROWS, Row};

use super::facts::{Boundary, Faces, Facts, rim_row};
use super::palette::Palette;
use crate::simd::*;
use crate::tables::{CONDUCTING, Dither, Tables};

/// Lanes before a row's eastward fluxes. The last of them holds the flux through its west face.
const MARGIN: usize = 16;

/// Scratch space for one chunk's heat.
pub(crate) struct Diffusion {
    /// The cells of each band that were or are now off ambient.
    pub warm: [Mask; BANDS],
    /// For the last four bands: whether each cell conducts, its cooling and its response.
    traits: [[Band; 3]; 4],
    /// For the last four bands, the flux through the top of each cell.
    upper: [Band; 4],
    along: Along,
    conductivity: Lookup,
}

#[repr(align(64))]
struct Along([[i16; MARGIN + EDGE]; ROWS]);

impl Default for Diffusion {
    fn default() -> Self {
        Self {
            warm: [Mask::NONE; BANDS],
            traits: Default::default(),
            upper: Default::default(),
            along: Along([[0; MARGIN + EDGE]; ROWS]),
            conductivity: Lookup::default(),
        }
    }
}

/// The flux from the cells at `high` to those at `low`, where `factor` is 1/12 or nothing.
#[inline(always)]
fn flux<S: Simd>(simd: S, low: Lanes<S>, high: Lanes<S>, factor: Lanes<S>) -> Lanes<S> {
    // The multiply rounds halves up, which would break mirror symmetry at the one difference that gives a half.
    let difference = high - low;
    multiply_rounded(simd, difference + difference.simd_eq(-16384).to_vector(), factor)
}

/// The heat after a tick, given the flux into the cell.
#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    heat: Lanes<S>,
    inflow: Lanes<S>,
    cooling: &Row,
    response: &Row,
    dither: Dither,
) -> Lanes<S> {
    over_inertia(simd, heat, inflow + scale(simd, heat, load(simd, cooling), dither.cooling), response, dither)
}

/// `heat + gain / inertia`.
#[inline(always)]
pub(super) fn over_inertia<S: Simd>(
    simd: S,
    heat: Lanes<S>,
    gain: Lanes<S>,
    response: &Row,
    dither: Dither,
) -> Lanes<S> {
    heat - scale(simd, gain.saturating_add(gain), load(simd, response), dither.inertia)
}

/// One side of a face: heat and conductivity.
type Side<'a> = (&'a Row, &'a Row);

/// The flux between two rows, given their conductivities and not their factors.
#[inline(always)]
fn flux_between<S: Simd>(simd: S, low: Side<'_>, high: Side<'_>, dither: Dither) -> Lanes<S> {
    let conducts = load(simd, low.1).min(load(simd, high.1)).simd_gt(dither.conduction);
    flux(simd, load(simd, low.0), load(simd, high.0), conducts.to_vector() & CONDUCTING)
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
            let (west, east) =
                flux_between(simd, (&ours.heat_sides, &ours.conductivity_sides), (&theirs[0], &theirs[1]), dither)
                    .split();
            (-west).combine(east).store_array(&mut out.edges[band][0]);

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
                flux_between(simd, sides[0], sides[1], dither).store_array(&mut out.edges[band][1]);
            }

            let Some(cap) = Faces::cap_of(band) else { continue };
            let Some((other, _)) = across(4 + cap / 2, band ^ (BANDS - 2)) else {
                out.caps[cap] = Band::default();
                continue;
            };
            self.conductivity
                .fill(other.materials.palette().iter().map(|&material| tables.traits(material).conductivity));
            let sides = [(other, band ^ (BANDS - 2), &self.conductivity), (chunk, band, &palette.conductivity)];
            for ((chunk, band, lookup), conductivity) in sides.into_iter().zip(&mut self.upper) {
                expand(simd, &chunk.materials, band, [lookup], std::array::from_mut(conductivity));
            }
            let [low, high] = [cap / 2, 1 - cap / 2]
                .map(|side| (sides[side].0[Channel::Heat].band(sides[side].1), &self.upper[side]));
            for row in 0..ROWS {
                let flux = flux_between(simd, (&low.0.0[row], &low.1.0[row]), (&high.0.0[row], &high.1.0[row]), dither);
                flux.store_array(&mut out.caps[cap].0[row]);
            }
        }
    }

    /// Advances `bands` by a tick on which nothing in the chunk conducts.
    #[inline(always)]
    pub fn cool<S: Simd>(&mut self, simd: S, chunk: &mut Chunk, bands: Bands, palette: &Palette, dither: Dither) {
        let [_, traits @ ..] = &mut self.traits[0];
        for band in bands {
            let heat = chunk[Channel::Heat].band(band);
            self.warm[band] = !mask_where!(simd, |row| load(simd, &heat.0[row]).simd_eq(0));
            if self.warm[band].some() {
                expand(simd, &chunk.materials, band, [&palette.cooling, &palette.response], traits);
                for (row, heat) in chunk[Channel::Heat].band_mut(band).0.iter_mut().enumerate() {
                    advance(simd, load(simd, heat), splat(simd, 0), &traits[0].0[row], &traits[1].0[row], dither)
                        .store_array(heat);
                }
            }
        }
    }

    /// Advances `bands` by a tick, given the flux through the chunk's boundary.
    #[inline(always)]
    pub fn diffuse<S: Simd>(
        &mut self,
        simd: S,
        chunk: &mut Chunk,
        bands: Bands,
        palette: &Palette,
        boundary: &Boundary<'_>,
        dither: Dither,
    ) {
        let Chunk { materials, planes: [plane, ..] } = chunk;
        plane.store(bands);
        let (mut unexpanded, mut between_halves) = (bands, [0; EDGE]);
        for band in bands {
            for ahead in unexpanded & Bands(0b111 << band) {
                expand(
                    simd,
                    materials,
                    ahead,
                    [&palette.conducting, &palette.cooling, &palette.response],
                    &mut self.traits[ahead % 4],
                );
                unexpanded.set(ahead, false);
            }
            let (heat, [factor, cooling, response]) = (plane.band(band), &self.traits[band % 4]);
            let has_above = band + 2 < BANDS && bands.has(band + 2);
            if has_above {
                let (above, factor_above) = (plane.band(band + 2), &self.traits[(band + 2) % 4][0]);
                for (row, upper) in self.upper[band % 4].0.iter_mut().enumerate() {
                    let factor = load(simd, &factor.0[row]) & load(simd, &factor_above.0[row]);
                    flux(simd, load(simd, &heat.0[row]), load(simd, &above.0[row]), factor).store_array(upper);
                }
            }
            let inside = |band: usize| if bands.has(band) { &self.upper[band % 4] } else { i16::ZERO };
            let lower = if band < 2 { boundary.cap(band) } else { inside(band - 2) };
            let upper = if has_above {
                inside(band)
            } else if band + 2 < BANDS {
                i16::ZERO
            } else {
                boundary.cap(band)
            };

            if !bands.has(band ^ 1) {
                between_halves = [0; EDGE];
            } else if band % 2 == 0 {
                let factor = load(simd, &factor.0[ROWS - 1]) & load(simd, &self.traits[(band + 1) % 4][0].0[0]);
                between_halves =
                    flux(simd, load(simd, &heat.0[ROWS - 1]), load(simd, &plane.band(band + 1).0[0]), factor)
                        .to_array();
            }
            let (north, south) = if band % 2 == 0 {
                (boundary.rim(band), &between_halves)
            } else {
                (&between_halves, boundary.rim(band))
            };
            self.along.fill(simd, heat, factor, [boundary.side(band, 0), boundary.side(band, 1)]);

            let (heat, mut at_ambient) = (plane.band_mut(band), Packer::new(simd));
            let (mut north, mut here) = (load(simd, north), load(simd, &heat.0[0]));
            for row in 0..ROWS {
                let (next, south) = match row + 1 {
                    ROWS => (here, load(simd, south)),
                    after => {
                        let next = load(simd, &heat.0[after]);
                        (next, flux(simd, here, next, load(simd, &factor.0[row]) & load(simd, &factor.0[after])))
                    }
                };
                let along =
                    load_from(simd, &self.along.0[row][MARGIN..]) - load_from(simd, &self.along.0[row][MARGIN - 1..]);
                let inflow = along + (load(simd, &upper.0[row]) - load(simd, &lower.0[row])) + (south - north);
                let new = advance(simd, here, inflow, &cooling.0[row], &response.0[row], dither);
                new.store_array(&mut heat.0[row]);
                at_ambient.push((here | new).simd_eq(0));
                (north, here) = (south, next);
            }
            self.warm[band] = !at_ambient.finish();
        }
    }
}

impl Along {
    /// Computes the flux through the east face of each cell, and adds those through the band's two sides.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, heat: &Band, factor: &Band, [west, east]: [&[i16; ROWS]; 2]) {
        for (row, out) in self.0.iter_mut().enumerate() {
            let (here, own_factor) = (load(simd, &heat.0[row]), load(simd, &factor.0[row]));
            let (next, next_factor) = match row + 1 {
                ROWS => (here.slide::<1>(here), own_factor.slide::<1>(own_factor)),
                _ => (
                    load_from(simd, &heat.cells()[row * EDGE + 1..]),
                    load_from(simd, &factor.cells()[row * EDGE + 1..]),
                ),
            };
            flux(simd, here, next, own_factor & next_factor).store_slice(&mut out[MARGIN..]);
            (out[MARGIN - 1], out[MARGIN + EDGE - 1]) = (west[row], east[row]);
        }
    }
}
