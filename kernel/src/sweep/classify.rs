//! Works out, 512 cells at a time, which sets of materials and which states the cells of a band are in.

use emberfield_layout::{Band, Channel, Chunk, ChunkPos, Lane, Mask, ROWS};

use super::facts::{Conditions, Facts, rim_row, sides};
use super::palette::Palette;
use crate::State;
use crate::cells::ambient_of_band;
use crate::checks::LIT;
use crate::simd::*;
use crate::tables::{Tables, set};
use crate::units::{ELECTRIFIED, POISONED, WET};

/// Scratch space for classifying the bands of one chunk after another.
#[derive(Default)]
pub(crate) struct Classifier {
    pub palette: Palette,
    /// The ambient temperature of the band in hand.
    pub ambient: Band,
    pub looked_up: [Band; 1],
    temperature: Band,
}

/// A chunk in its surroundings.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub tables: &'a Tables,
    pub position: ChunkPos,
    /// Whether rain has made what is open to the sky wet.
    pub rain_wet: bool,
}

impl Classifier {
    /// Brings all that is kept about a band up to date. The palette and the ambient must be the band's.
    #[inline(always)]
    pub fn update<S: Simd>(&mut self, simd: S, site: Site<'_>, chunk: &Chunk, band: usize, facts: &mut Facts) {
        let edges = &mut facts.edges.get_mut(band)[0];
        edges.heat_sides = sides(chunk[Channel::Heat].band(band));
        if !facts.sorted.has(band) {
            expand(simd, &chunk.materials, band, [&self.palette.conductivity], &mut self.looked_up);
            edges.conductivity_sides = sides(&self.looked_up[0]);
            edges.conductivity_rim = self.looked_up[0].0[rim_row(band)];
            if !facts.plain {
                self.sort(simd, chunk, band, facts.sets.get_mut(band));
            }
        }
        if !facts.plain {
            let exposed = facts.exposed.as_ref().map_or(&Mask::NONE, |exposed| &exposed[band]);
            let conditions = &mut facts.conditions.get_mut(band)[0];
            self.find_states(simd, site, chunk, band, (facts.sets.get(band), exposed), conditions);
            for (level_sides, plane) in conditions.level_sides.iter_mut().zip(&chunk.planes[1..]) {
                *level_sides = if plane.used().has(band) { sides(plane.band(band)) } else { i16::ZERO.0[0] };
            }
        }
        facts.sorted.set(band, true);
        facts.known.set(band, true);
        facts.published.set(band, false);
    }

    /// The conditions of a band, with nothing kept. The palette must be the chunk's.
    pub fn inspect(&mut self, level: Level, site: Site<'_>, chunk: &Chunk, band: usize, exposed: &Mask) -> Conditions {
        let (mut sets, mut conditions) = ([Mask::NONE; ROWS], Conditions::default());
        if chunk.materials.present().has(band) {
            dispatch!(level, simd => {
                ambient_of_band(&site.tables.surroundings, site.position, band, &mut self.ambient);
                self.sort(simd, chunk, band, &mut sets);
                self.find_states(simd, site, chunk, band, (&sets, exposed), &mut conditions);
            });
        }
        conditions
    }

    /// Finds the cells of each set of materials, for as many sixteens of sets as there is room for.
    #[inline(always)]
    fn sort<S: Simd>(&mut self, simd: S, chunk: &Chunk, band: usize, sets: &mut [Mask]) {
        simd.vectorize(
            #[inline(always)]
            || {
                for (lookup, sets) in self.palette.sets.iter().zip(sets.as_chunks_mut::<ROWS>().0) {
                    expand(simd, &chunk.materials, band, [lookup], &mut self.looked_up);
                    transpose(simd, &mut self.looked_up[0]);
                    for (set, row) in sets.iter_mut().zip(&self.looked_up[0].0) {
                        set.0 = *row;
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn find_states<S: Simd>(
        &mut self,
        simd: S,
        site: Site<'_>,
        chunk: &Chunk,
        band: usize,
        masks: (&[Mask], &Mask),
        out: &mut Conditions,
    ) {
        let (Site { tables, position, rain_wet }, (sets, exposed)) = (site, masks);
        let Self { palette, ambient, looked_up, temperature } = self;
        let heat = chunk[Channel::Heat].band(band);
        let (mut lowest, mut highest) = (splat(simd, i16::MAX), splat(simd, i16::MIN));
        for row in 0..ROWS {
            let absolute = load(simd, &heat.0[row]).saturating_add(load(simd, &ambient.0[row]));
            (lowest, highest) = (lowest.min(absolute), highest.max(absolute));
            absolute.store_array(&mut temperature.0[row]);
        }
        // Most bands are wholly on one side of most thresholds, which saves comparing their cells.
        let (lowest, highest) = (lowest.reduce_min(), highest.reduce_max());
        macro_rules! above {
            ($threshold:expr) => {
                match $threshold {
                    threshold if highest <= threshold => Mask::NONE,
                    threshold if lowest > threshold => Mask::ALL,
                    threshold => mask_where!(simd, |row| load(simd, &temperature.0[row]).simd_gt(threshold)),
                }
            };
        }
        macro_rules! against_own {
            ($possible:expr, $lookup:expr, $compare:ident) => {
                if $possible {
                    expand(simd, &chunk.materials, band, [&$lookup], looked_up);
                    mask_where!(simd, |row| load(simd, &temperature.0[row]).$compare(load(simd, &looked_up[0].0[row])))
                } else {
                    Mask::NONE
                }
            };
        }
        macro_rules! in_plane {
            ($channel:expr, $compare:ident, $value:expr) => {
                if chunk[$channel].used().has(band) {
                    let values = chunk[$channel].band(band);
                    mask_where!(simd, |row| load(simd, &values.0[row]).$compare($value))
                } else {
                    Mask::NONE
                }
            };
        }

        out.protected = tables.surroundings.protected(position, band);
        let free = !out.protected;
        let wet = in_plane!(Channel::Water, simd_gt, WET - 1) | if rain_wet { *exposed } else { Mask::NONE };
        let wet = if tables.allowed.has(State::Wet) { wet } else { Mask::NONE };
        let (lit, smoking) = if tables.checks.is_some() {
            let lit = in_plane!(Channel::Flame, simd_eq, LIT);
            (lit, in_plane!(Channel::Flame, simd_ne, 0) & !lit)
        } else {
            (
                against_own!(highest >= palette.lowest_ignition, palette.ignition, simd_ge)
                    & sets[set::IGNITABLE]
                    & !wet,
                Mask::NONE,
            )
        };
        out.states = [
            lit & free | sets[set::ALWAYS_BURNING],
            wet,
            wet & !above!(tables.freezing) | sets[set::ALWAYS_FROZEN],
            in_plane!(Channel::Charge, simd_gt, ELECTRIFIED - 1),
            in_plane!(Channel::Poison, simd_gt, POISONED - 1),
            smoking,
            above!(tables.hot_above) & sets[set::LOADED],
            !above!(tables.cold_below - 1) & sets[set::LOADED],
        ];
        for state in (!tables.allowed).iter() {
            out.states[state as usize] = Mask::NONE;
        }
        out.melting = against_own!(highest > palette.lowest_melting, palette.melt_at, simd_gt) & free;
        out.freezing = against_own!(lowest <= palette.highest_freezing, palette.freeze_at, simd_le) & free;
    }
}
