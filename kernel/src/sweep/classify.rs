//! Works out, 512 cells at a time, which sets of materials and which states the cells of a band are in.

use emberfield_layout::{Band, Channel, Chunk, ChunkPos, Mask, ROWS};

use super::facts::{Conditions, Facts, rim_row, sides};
use super::palette::Palette;
use crate::cells::ambient_of_band;
use crate::checks::LIT;
use crate::simd::*;
use crate::tables::{Tables, set};
use crate::units::{ELECTRIFIED, Heat, POISONED, WET};
use crate::{State, States};

/// Scratch space for classifying the bands of one chunk after another.
#[derive(Default)]
pub(crate) struct Classifier {
    pub palette: Palette,
    /// The ambient temperature of the band in hand.
    pub ambient: Band,
    pub looked_up: [Band; 1],
    /// The lowest and the highest of `ambient`.
    ambient_range: [Heat; 2],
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
    /// Finds the ambient temperature of a band.
    #[inline(always)]
    pub fn enter<S: Simd>(&mut self, simd: S, site: Site<'_>, band: usize) {
        let surroundings = &site.tables.surroundings;
        let level = surroundings.ambient_at_height(site.position.origin()[1] + band as i32 / 2);
        if !surroundings.climates.is_empty() || self.ambient_range != [level; 2] {
            ambient_of_band(surroundings, site.position, band, &mut self.ambient);
            self.ambient_range =
                if surroundings.climates.is_empty() { [level; 2] } else { range_of(simd, &self.ambient) };
        }
    }

    /// Brings all that is kept about a band up to date, and returns the states that any cell took or
    /// left. The palette and the ambient must be the band's.
    #[inline(always)]
    pub fn update<S: Simd>(
        &mut self,
        simd: S,
        site: Site<'_>,
        chunk: &Chunk,
        band: usize,
        facts: &mut Facts,
    ) -> States {
        let (edges, heat) = (&mut facts.edges.get_mut(band)[0], chunk[Channel::Heat].band(band));
        (edges.heat_sides, edges.heat_range) = (sides(heat), range_of(simd, heat));
        edges.warm = match edges.heat_range {
            [0, 0] => Mask::NONE,
            [lowest, highest] if lowest > 0 || highest < 0 => Mask::ALL,
            _ => !mask_where!(simd, |row| load(simd, &heat.0[row]).equals(0)),
        };
        facts.warm.set(band, edges.heat_range != [0; 2]);
        let (heat_range, mut same) = (edges.heat_range, (facts.sorted & facts.known).has(band));
        if !facts.sorted.has(band) {
            expand(simd, &chunk.materials, band, [&self.palette.conductivity], &mut self.looked_up);
            edges.conductivity_sides = sides(&self.looked_up[0]);
            edges.conductivity_rim = self.looked_up[0].0[rim_row(band)];
            if !facts.plain {
                self.sort(simd, chunk, band, facts.sets.get_mut(band));
            }
        }
        let mut changed = States::NONE;
        if !facts.plain {
            let exposed = facts.exposed.as_ref().map_or(&Mask::NONE, |exposed| &exposed[band]);
            let conditions = &mut facts.conditions.get_mut(band)[0];
            changed =
                self.find_states(simd, site, chunk, (band, heat_range), (facts.sets.get(band), exposed), conditions);
            for (level_sides, plane) in conditions.level_sides.iter_mut().zip(&chunk.planes[1..]) {
                if plane.used().has(band) {
                    (*level_sides, same) = (sides(plane.band(band)), false);
                }
            }
        }
        facts.sorted.set(band, true);
        facts.known.set(band, true);
        if !same || !(changed & site.tables.program.signalled_states).is_empty() {
            facts.published.set(band, false);
        }
        changed
    }

    /// The conditions of a band, with nothing kept. The palette must be the chunk's.
    pub fn inspect(&mut self, level: Level, site: Site<'_>, chunk: &Chunk, band: usize, exposed: &Mask) -> Conditions {
        let (mut sets, mut conditions) = ([Mask::NONE; ROWS], Conditions::default());
        if chunk.materials.present().has(band) {
            dispatch!(level, simd => {
                self.enter(simd, site, band);
                let heat_range = range_of(simd, chunk[Channel::Heat].band(band));
                self.sort(simd, chunk, band, &mut sets);
                self.find_states(simd, site, chunk, (band, heat_range), (&sets, exposed), &mut conditions);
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
        (band, heat_range): (usize, [Heat; 2]),
        masks: (&[Mask], &Mask),
        out: &mut Conditions,
    ) -> States {
        let (Site { tables, position, rain_wet }, (sets, exposed)) = (site, masks);
        let Self { palette, ambient, ambient_range, looked_up } = self;
        let heat = chunk[Channel::Heat].band(band);
        // Most bands are wholly on one side of most thresholds, which saves comparing their cells.
        let (lowest, highest) =
            (heat_range[0].saturating_add(ambient_range[0]), heat_range[1].saturating_add(ambient_range[1]));
        macro_rules! temperature {
            ($row:ident) => {
                load(simd, &heat.0[$row]).saturating_add(load(simd, &ambient.0[$row]))
            };
        }
        macro_rules! above {
            ($threshold:expr) => {
                match $threshold {
                    threshold if highest <= threshold => Mask::NONE,
                    threshold if lowest > threshold => Mask::ALL,
                    threshold => mask_where!(simd, |row| temperature!(row).above(threshold)),
                }
            };
        }
        macro_rules! against_own {
            ($possible:expr, $lookup:expr, |$temperature:ident, $own:ident| $test:expr) => {
                if $possible {
                    expand(simd, &chunk.materials, band, [&$lookup], looked_up);
                    mask_where!(simd, |row| {
                        let ($temperature, $own) = (temperature!(row), load(simd, &looked_up[0].0[row]));
                        $test
                    })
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
        let wet = in_plane!(Channel::Water, above, WET - 1) | if rain_wet { *exposed } else { Mask::NONE };
        let wet = if tables.allowed.has(State::Wet) { wet } else { Mask::NONE };
        let (lit, smoking) = if tables.checks.is_some() {
            let lit = in_plane!(Channel::Flame, equals, LIT);
            (lit, in_plane!(Channel::Flame, above, LIT) | in_plane!(Channel::Flame, below, 0))
        } else {
            (
                against_own!(highest >= palette.lowest_ignition, palette.ignition, |now, at| !now.below(at))
                    & sets[set::IGNITABLE]
                    & !wet,
                Mask::NONE,
            )
        };
        let states = [
            lit & free | sets[set::ALWAYS_BURNING],
            wet,
            wet & !above!(tables.freezing) | sets[set::ALWAYS_FROZEN],
            in_plane!(Channel::Charge, above, ELECTRIFIED - 1),
            in_plane!(Channel::Poison, above, POISONED - 1),
            smoking,
            above!(tables.hot_above) & sets[set::LOADED],
            !above!(tables.cold_below - 1) & sets[set::LOADED],
        ];
        let mut changed = States::NONE;
        for (state, (old, new)) in State::ALL.into_iter().zip(out.states.iter_mut().zip(&states)) {
            if tables.allowed.has(state) && any(simd, &(*old ^ *new)) {
                (*old, changed) = (*new, changed.with(state, true));
            }
        }
        out.melting = against_own!(highest > palette.lowest_melting, palette.melt_at, |now, at| now.above(at)) & free;
        out.freezing =
            against_own!(lowest <= palette.highest_freezing, palette.freeze_at, |now, at| !now.above(at)) & free;
        changed
    }
}

/// The lowest and the highest value of a band.
#[inline(always)]
fn range_of<S: Simd>(simd: S, band: &Band) -> [i16; 2] {
    let (mut lowest, mut highest) = (load(simd, &band.0[0]), load(simd, &band.0[0]));
    for row in &band.0[1..] {
        (lowest, highest) = (lowest.min(load(simd, row)), highest.max(load(simd, row)));
    }
    [lowest.lowest(), highest.highest()]
}
