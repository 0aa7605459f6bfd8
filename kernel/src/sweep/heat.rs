//! Conduction and cooling, in place.
//!
//! Every flux is the heat that crosses a face toward lower coordinates. It is computed once, from
//! values that have not been updated, and kept until the cell on the far side needs it. Between chunks,
//! the first colour computes it and leaves it for the second.
//!
//! A slow face conducts on only a share of the ticks, so on most ticks most chunks only cool.
//! No heat crosses into a band that is asleep: whatever is warm keeps its neighbours awake.

use emberfield_layout::{BANDS, Band, Bands, Channel, Chunk, EDGE, Lane, ROWS, Row};

use super::faces::{Boundary, Faces, pair_up, swap_pairs};
use super::facts::Facts;
use super::palette::Palette;
use super::slab::Slab;
use crate::simd::*;
use crate::tables::{Dither, Tables};

/// Scratch space for one chunk's heat.
#[derive(Default)]
pub(crate) struct Diffusion {
    /// For the last four bands, each cell's factor of a temperature difference on this tick.
    factors: [Band; 4],
    /// The bands that are yet to be looked up for `factors`.
    unexpanded: Bands,
    /// For each half of the chunk, the flux through the top of the last layer that was swept.
    vertical: [Band; 2],
    between_halves: Row,
    pub thermal: Thermal,
    conductivity: Lookup,
}

/// The cooling of each cell of a band, and the response of each cell of a slab, which heat and the rules share.
#[derive(Default)]
pub(crate) struct Thermal {
    cooling: Band,
    responses: Slab<Band>,
    /// The bands whose responses have been looked up.
    known: Bands,
}

impl Thermal {
    #[inline(always)]
    fn of<S: Simd>(&mut self, simd: S, chunk: &Chunk, band: usize, palette: &Palette) -> [&Band; 2] {
        let (lookups, out) = ([&palette.cooling, &palette.response], [&mut self.cooling, &mut self.responses[band]]);
        apart!(simd, expand(simd, &chunk.materials, band, lookups, out));
        self.known.set(band, true);
        [&self.cooling, &self.responses[band]]
    }

    #[inline(always)]
    pub fn response<S: Simd>(&mut self, simd: S, chunk: &Chunk, band: usize, palette: &Palette) -> &Band {
        if self.known.has(band) { &self.responses[band] } else { self.of(simd, chunk, band, palette)[1] }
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
    let ranges = facts.active.map(|band| facts.heat_ranges[band]);
    let [lowest, highest] = ranges.fold([0; 2], |[low, high], range| [low.min(range[0]), high.max(range[1])]);
    highest - lowest >= TIE
}

/// The heat after a tick, given the flux into the cell.
#[inline(always)]
fn advance<S: Simd>(heat: Lanes<S>, inflow: Lanes<S>, cooling: &Row, response: &Row, dither: Dither) -> Lanes<S> {
    let gain = inflow + heat.scale(cooling, dither.cooling);
    heat - gain.saturating_add(gain).scale(response, dither.inertia)
}

/// The flux between two rows, each of which is heat and conductivity.
#[inline(always)]
fn flux_between<S: Simd>(low: [Lanes<S>; 2], high: [Lanes<S>; 2], dither: Dither) -> Lanes<S> {
    let conductivity = low[1].min(high[1]);
    flux::<S, true>(low[0], high[0], conductivity & conductivity.above(dither.conduction))
}

/// A chunk that shares a face with the one in hand, and has not been swept yet.
pub(crate) type Neighbour<'a> = Option<(&'a Chunk, &'a Facts)>;

impl Diffusion {
    /// Computes the flux through the boundary of a chunk of the first colour, for the live bands of `out`.
    #[inline(always)]
    pub fn exchange<S: Simd>(
        &mut self,
        simd: S,
        (chunk, facts, palette): (&Chunk, &Facts, &Palette),
        neighbours: [Neighbour<'_>; 6],
        (tables, dither): (&Tables, Dither),
        out: &mut Faces,
    ) {
        out.marked = [Bands::NONE; 6];
        let across = |face: usize, band: usize| neighbours[face].filter(|(_, facts)| facts.active.has(band));
        for band in out.live {
            let ours = &facts.edges.get(band)[0];
            let mut theirs = [[splat(simd, 0); 2]; 2];
            for (side, theirs) in theirs.iter_mut().enumerate() {
                if let Some((_, facts)) = across(side, band) {
                    let edges = &facts.edges.get(band)[0];
                    *theirs = [load(simd, &edges.heat_sides), load(simd, &edges.conductivity_sides)];
                }
            }
            // Lay the west neighbour's east side and the east one's west side out as ours are.
            let [west, east] = theirs;
            let theirs =
                [swap_pairs(simd, pair_up(simd, east[0], west[0])), swap_pairs(simd, pair_up(simd, east[1], west[1]))];
            let inward =
                flux_between([load(simd, &ours.heat_sides), load(simd, &ours.conductivity_sides)], theirs, dither);
            (inward * splat_pair(simd, [-1, 1])).store(&mut out.sides[band]);
            out.marked[0].set(band, (inward & splat_pair(simd, [-1, 0])).any());
            out.marked[1].set(band, (inward & splat_pair(simd, [0, -1])).any());

            let mut inward = splat(simd, 0);
            if let Some((_, facts)) = across(2 + band % 2, band ^ 1) {
                let theirs = &facts.edges.get(band ^ 1)[0];
                let theirs = [load(simd, &theirs.heat_rim), load(simd, &theirs.conductivity_rim)];
                inward = flux_between([load(simd, &ours.heat_rim), load(simd, &ours.conductivity_rim)], theirs, dither);
            }
            (inward * [-1, 1][band % 2]).store(out.rim_mut(band));
            out.marked[2 + band % 2].set(band, inward.any());

            let Some(cap) = Faces::cap_of(band) else { continue };
            let Some((other, _)) = across(4 + cap / 2, band ^ (BANDS - 2)) else { continue };
            self.conductivity
                .fill(other.materials.palette().iter().map(|&material| tables.traits(material).conductivity));
            let sides = [(other, band ^ (BANDS - 2), &self.conductivity), (chunk, band, &palette.conductivity)];
            for ((chunk, band, lookup), conductivity) in sides.into_iter().zip(&mut self.vertical) {
                expand(simd, &chunk.materials, band, [lookup], [conductivity]);
            }
            let [low, high] = [cap / 2, 1 - cap / 2]
                .map(|side| (sides[side].0[Channel::Heat].band(sides[side].1), &self.vertical[side]));
            let mut crossing = splat(simd, 0);
            for row in 0..ROWS {
                let flux = flux_between(
                    [load(simd, &low.0.0[row]), load(simd, &low.1.0[row])],
                    [load(simd, &high.0.0[row]), load(simd, &high.1.0[row])],
                    dither,
                );
                flux.store(&mut out.caps[cap].0[row]);
                crossing |= flux;
            }
            out.marked[4 + cap / 2].set(band, crossing.any());
        }
    }

    /// Advances a band by a tick on which nothing in the chunk conducts.
    #[inline(always)]
    pub fn cool<S: Simd>(&mut self, simd: S, chunk: &mut Chunk, band: usize, palette: &Palette, dither: Dither) {
        let (ahead, [cooling, response]) = (Ahead::of(chunk, band), self.thermal.of(simd, chunk, band, palette));
        let heat = &mut chunk[Channel::Heat].band_mut(band).0;
        for row in 0..ROWS {
            ahead.fetch(row);
            advance(load(simd, &heat[row]), splat(simd, 0), &cooling.0[row], &response.0[row], dither)
                .store(&mut heat[row]);
        }
    }

    /// Starts on a chunk, each of whose `bands` must then be given to [`diffuse`](Self::diffuse), upwards.
    pub fn start(&mut self, chunk: &mut Chunk, bands: Bands) {
        chunk[Channel::Heat].store(bands);
        (self.unexpanded, self.thermal.known) = (bands, Bands::NONE);
    }

    /// Advances one of `bands` by a tick, given the flux through the chunk's boundary.
    #[inline(always)]
    pub fn diffuse<S: Simd, const STEEP: bool>(
        &mut self,
        simd: S,
        chunk: &mut Chunk,
        (band, bands): (usize, Bands),
        palette: &Palette,
        boundary: &Boundary<'_>,
        dither: Dither,
    ) {
        for next in self.unexpanded & Bands(0b111 << band) {
            expand(simd, &chunk.materials, next, [&palette.conducting], [&mut self.factors[next % 4]]);
            self.unexpanded.set(next, false);
        }
        let [cooling, response] = self.thermal.of(simd, chunk, band, palette);
        let (ahead, plane, vertical) =
            (Ahead::of(chunk, band), &mut chunk[Channel::Heat], &mut self.vertical[band % 2]);
        let factor = &self.factors[band % 4];
        if band < 2 {
            *vertical = *boundary.cap(band);
        } else if !bands.has(band - 2) {
            *vertical = Band::default();
        }
        if band >= BANDS - 2 {
            // Nothing is swept above, so the top face's flux can join the bottom one's.
            for (row, top) in vertical.0.iter_mut().zip(&boundary.cap(band).0) {
                (load(simd, row) - top).store(row);
            }
        }
        if !bands.has(band ^ 1) {
            self.between_halves = [0; EDGE];
        } else if band % 2 == 0 {
            let factor = load(simd, &factor.0[ROWS - 1]).min(&self.factors[(band + 1) % 4].0[0]);
            let (last, first) = (load(simd, &plane.band(band).0[ROWS - 1]), load(simd, &plane.band(band + 1).0[0]));
            flux::<S, STEEP>(last, first, factor).store(&mut self.between_halves);
        }
        let (rim, between) = (boundary.rim(band), &self.between_halves);
        let (first_north, last_south) = if band % 2 == 0 { (rim, between) } else { (between, rim) };
        // The last lane of a splatted pair is the flux through a row's west face in one, and its east in the other.
        let beyond = boundary.beyond_sides(simd, band);
        let (wests, easts, last_lane) = (beyond.to_array(), beyond.west_of(0).to_array(), splat(simd, 0).east_of(-1));

        let ((heat, above), factor_above) = match band + 2 < BANDS && bands.has(band + 2) {
            true => (plane.band_mut_with(band, band + 2), &self.factors[(band + 2) % 4]),
            false => ((plane.band_mut(band), i16::ZERO), i16::ZERO),
        };
        let mut north = load(simd, first_north);
        // Only `north` is kept from row to row: more would not fit in the registers of AVX2.
        macro_rules! finish_row {
            ($row:expr, |$here:ident, $own:ident| $east:expr, $south:expr) => {{
                ahead.fetch($row);
                let ($here, $own) = (load(simd, &heat.0[$row]), load(simd, &factor.0[$row]));
                let (east, south) = ($east, $south);
                let west = east.west_of(splat_pair(simd, wests.as_chunks().0[$row]));
                let east = last_lane.select(splat_pair(simd, easts.as_chunks().0[$row]), east);
                let top = flux::<S, STEEP>($here, load(simd, &above.0[$row]), $own.min(&factor_above.0[$row]));
                let inflow = (east - west) + (top - &vertical.0[$row]) + (south - std::mem::replace(&mut north, south));
                top.store(&mut vertical.0[$row]);
                advance($here, inflow, &cooling.0[$row], &response.0[$row], dither).store(&mut heat.0[$row]);
            }};
        }
        macro_rules! toward {
            ($here:ident, $own:ident, $cell:expr) => {
                flux::<S, STEEP>(
                    $here,
                    load_from(simd, &heat.cells()[$cell..]),
                    $own.min(load_from(simd, &factor.cells()[$cell..])),
                )
            };
        }
        for row in 0..ROWS - 1 {
            finish_row!(row, |here, own| toward!(here, own, row * EDGE + 1), toward!(here, own, (row + 1) * EDGE));
        }
        finish_row!(
            ROWS - 1,
            |here, own| flux::<S, STEEP>(here, here.east_of(0), own.min(own.east_of(0))),
            load(simd, last_south)
        );
    }
}

/// Two layers, in bands.
pub(super) const HEAT_AHEAD: usize = 4;

/// The heat and the materials that are needed that far on, which a band's loop asks for a row at a time.
struct Ahead(*const Band, *const Band<u8>);

impl Ahead {
    #[inline(always)]
    fn of(chunk: &Chunk, band: usize) -> Self {
        let band = (band + HEAT_AHEAD) % BANDS;
        Self(chunk[Channel::Heat].band(band), chunk.materials.index_planes()[0].band(band))
    }

    #[inline(always)]
    fn fetch(&self, row: usize) {
        prefetch(self.0, row);
        prefetch(self.1, row / 2);
    }
}
