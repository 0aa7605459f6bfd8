//! Works out, 512 cells at a time, which sets of materials and which states the cells of a band are in.

use std::ops::Range;

use emberfield_layout::{Band, Channel, Chunk, EDGE, Mask, ROWS};

use super::ambient::{Ambient, Site};
use super::faces::{rim_row, sides};
use super::facts::{Conditions, Facts};
use super::palette::Palette;
use super::sets::BandSets;
use crate::cells::Stir;
use crate::checks::LIT;
use crate::simd::*;
use crate::tables::{MOST_REACH, Tables, set};
use crate::units::{ELECTRIFIED, Heat, POISONED, WET};
use crate::{State, States};

/// The places of water, charge and poison among the channels.
pub(super) const LEVELS: Range<usize> = 1..4;

/// Scratch space for classifying the bands of one chunk after another.
#[derive(Default)]
pub(crate) struct Classifier {
    pub palette: Palette,
    pub(super) ambient: Ambient,
    pub looked_up: Band,
    temperatures: Band,
}

impl Classifier {
    /// Brings all that is kept about a band up to date, and returns the states that any cell took or
    /// left. The palette must be the chunk's.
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
        let (heat_range, mut same) = (range_of(simd, heat), (facts.sorted & facts.known).has(band));
        // Stored later, it would be worked out later too, from a copy of the band on the stack.
        facts.heat_ranges[band] = heat_range;
        sides(heat, &mut edges.heat_sides);
        edges.heat_rim = heat.0[rim_row(band)];
        if !facts.sorted.has(band) {
            expand(simd, &chunk.materials, band, [&self.palette.conductivity], [&mut self.looked_up]);
            sides(&self.looked_up, &mut edges.conductivity_sides);
            edges.conductivity_rim = self.looked_up.0[rim_row(band)];
            if !facts.plain {
                self.sort(simd, chunk, band, facts.sets.get_mut(band));
                facts.inert.set(band, load(simd, &facts.sets.get(band)[set::INERT].0).any());
            }
        }
        let mut warm = match heat_range {
            [0, 0] => splat(simd, 0),
            [lowest, highest] if lowest > 0 || highest < 0 => splat(simd, -1),
            _ => !mask_where!(simd, |row| load(simd, &heat.0[row]).equals(0)),
        };
        let mut changed = States::NONE;
        if !facts.plain {
            self.ambient.enter(simd, site, band);
            if facts.inert.has(band) {
                warm &= !load(simd, &facts.sets.get(band)[set::INERT].0);
            }
            // Cells that are new may have yet to be given the levels that their materials hold.
            let has_levels = chunk.planes[LEVELS].iter().any(|plane| plane.used().has(band))
                || !same && self.palette.holds[LEVELS].contains(&true);
            let mild = !has_levels && self.is_mild(site.tables, heat_range);
            if !(mild && same && facts.mild.has(band)) {
                let exposed = facts.exposed.as_ref().map_or(&Mask::NONE, |exposed| &exposed[band]);
                let (conditions, sets) = (&mut facts.conditions.get_mut(band)[0], facts.sets.get(band));
                changed = self.find_states(simd, site, chunk, (band, heat_range), (sets, exposed), conditions);
                for (level_sides, plane) in conditions.level_sides.iter_mut().zip(&chunk.planes[LEVELS]) {
                    if plane.used().has(band) {
                        sides(plane.band(band), level_sides);
                        same = false;
                    }
                }
                facts.prompted.set(band, has_levels || conditions.prompt(simd, sets, &site.tables.program));
                facts.mild.set(band, mild);
                facts.burning.set(band, conditions.present.has(State::Burning));
                facts.states_seen |= conditions.present;
            }
        }
        facts.warm.set(band, heat_range != [0; 2]);
        facts.unsettled.replace(band, stir_of(band, warm, site.tables.program.reach));
        facts.sorted.set(band, true);
        facts.known.set(band, true);
        if !same || !(changed & site.tables.program.signalled_states).is_empty() {
            facts.published.set(band, false);
            facts.upcoming_bands.set(band, false);
        }
        changed
    }

    /// Whether a band with this range of heat neither burns, melts nor freezes, and has no threshold between
    /// any cell and ambient.
    #[inline(always)]
    fn is_mild(&self, tables: &Tables, heat_range: [Heat; 2]) -> bool {
        let lowest = heat_range[0].min(0).saturating_add(self.ambient.range[0]);
        let highest = heat_range[1].max(0).saturating_add(self.ambient.range[1]);
        let Palette { lowest_ignition, lowest_melting, highest_freezing, .. } = self.palette;
        let thresholds = [tables.freezing, tables.hot_above, tables.cold_below - 1];
        thresholds.iter().all(|threshold| !(lowest..highest).contains(threshold))
            && (highest < lowest_ignition && highest <= lowest_melting && lowest > highest_freezing)
    }

    /// The conditions of a band, with nothing kept. The palette must be the chunk's.
    pub fn inspect(&mut self, level: Level, site: Site<'_>, chunk: &Chunk, band: usize, exposed: &Mask) -> Conditions {
        let (mut masks, mut conditions) = ([Mask::NONE; set::OWN], Conditions::default());
        let places: &[u32; set::OWN] = &std::array::from_fn(|set| set as u32);
        if chunk.materials.present().has(band) {
            dispatch!(level, simd => {
                self.ambient.enter(simd, site, band);
                let heat_range = range_of(simd, chunk[Channel::Heat].band(band));
                self.sort(simd, chunk, band, (&mut masks, places));
                let sets = BandSets { places, masks: &masks };
                self.find_states(simd, site, chunk, (band, heat_range), (sets, exposed), &mut conditions);
            });
        }
        conditions
    }

    /// Finds the mask of each of some sets of materials.
    #[inline(always)]
    fn sort<S: Simd>(&mut self, simd: S, chunk: &Chunk, band: usize, (masks, sets): (&mut [Mask], &[u32])) {
        apart!(
            simd,
            for (word, lookup) in self.palette.sets.iter().enumerate() {
                if sets.iter().any(|&set| set as usize / ROWS == word) {
                    expand(simd, &chunk.materials, band, [lookup], [&mut self.looked_up]);
                    transpose(simd, &mut self.looked_up);
                    for (mask, &set) in masks.iter_mut().zip(sets).filter(|&(_, &set)| set as usize / ROWS == word) {
                        mask.0 = self.looked_up.0[set as usize % ROWS];
                    }
                }
            }
        );
    }

    #[inline(always)]
    fn find_states<S: Simd>(
        &mut self,
        simd: S,
        site: Site<'_>,
        chunk: &Chunk,
        (band, heat_range): (usize, [Heat; 2]),
        masks: (BandSets<'_>, &Mask),
        out: &mut Conditions,
    ) -> States {
        let (Site { tables, position, rain_wet, .. }, (sets, exposed)) = (site, masks);
        let Self { palette, ambient, looked_up, temperatures } = self;
        let (temperatures, base) = ambient.under(simd, chunk[Channel::Heat].band(band), temperatures);
        // Most bands are wholly on one side of most thresholds, which saves comparing their cells.
        let (lowest, highest) =
            (heat_range[0].saturating_add(ambient.range[0]), heat_range[1].saturating_add(ambient.range[1]));
        let (none, all) = (splat(simd, 0), splat(simd, -1));
        macro_rules! above {
            ($threshold:expr) => {
                match $threshold {
                    threshold if highest <= threshold => none,
                    threshold if lowest > threshold => all,
                    threshold => {
                        mask_where!(simd, |row| load(simd, &temperatures.0[row]).above(threshold.saturating_sub(base)))
                    }
                }
            };
        }
        macro_rules! against_own {
            ($possible:expr, $lookup:expr, |$temperature:ident, $own:ident| $test:expr, $otherwise:expr) => {
                if $possible {
                    let own = $lookup.of(simd, &chunk.materials, band, looked_up);
                    either_way!(own => mask_where!(simd, |row| {
                        let ($temperature, $own) = (load(simd, &temperatures.0[row]).saturating_add(base), own.row(row));
                        $test
                    }))
                } else {
                    $otherwise
                }
            };
        }
        macro_rules! in_plane {
            ($channel:expr, $compare:ident, $value:expr) => {
                if chunk[$channel].used().has(band) {
                    let values = chunk[$channel].band(band);
                    mask_where!(simd, |row| load(simd, &values.0[row]).$compare($value))
                } else {
                    none
                }
            };
        }

        let protected = match tables.surroundings.protects.is_empty() {
            true => none,
            false => load(simd, &tables.surroundings.protected(position, band).0),
        };
        let wet = in_plane!(Channel::Water, above, WET - 1) | if rain_wet { load(simd, &exposed.0) } else { none };
        let wet = if tables.allowed.has(State::Wet) { wet } else { none };
        let (lit, smoking) = if tables.checks.is_some() {
            let lit = in_plane!(Channel::Flame, equals, LIT);
            (lit, in_plane!(Channel::Flame, above, LIT) | in_plane!(Channel::Flame, below, 0))
        } else {
            let too_cool =
                against_own!(highest >= palette.lowest_ignition, palette.ignition, |now, at| now.below(at), all);
            (!(too_cool | wet) & &sets[set::IGNITABLE].0, none)
        };
        let states = [
            lit & !protected | &sets[set::ALWAYS_BURNING].0,
            wet,
            wet & !above!(tables.freezing) | &sets[set::ALWAYS_FROZEN].0,
            in_plane!(Channel::Charge, above, ELECTRIFIED - 1),
            in_plane!(Channel::Poison, above, POISONED - 1),
            smoking,
            above!(tables.hot_above) & &sets[set::LOADED].0,
            !above!(tables.cold_below - 1) & &sets[set::LOADED].0,
        ];
        let (mut changed, mut present) = (States::NONE, States::NONE);
        for (number, state) in State::ALL.into_iter().enumerate() {
            let (old, new) = (&mut out.states[number].0, states[number]);
            present = present.with(state, new.any());
            if ((present | out.present) & tables.allowed).has(state) {
                changed = changed.with(state, (new ^ &*old).any());
                new.store(old);
            }
        }
        out.present = present & tables.allowed;
        let melting = against_own!(highest > palette.lowest_melting, palette.melt_at, |now, at| now.above(at), none);
        let freezing =
            !against_own!(lowest <= palette.highest_freezing, palette.freeze_at, |now, at| now.above(at), all);
        (out.melting_or_freezing, out.any_protected) = (((melting | freezing) & !protected).any(), protected.any());
        if out.melting_or_freezing | out.any_protected {
            (out.melting, out.freezing) = (to_mask(melting & !protected), to_mask(freezing & !protected));
            out.protected = to_mask(protected);
        }
        changed
    }
}

/// What stirs if these `cells` of a band do.
#[inline(always)]
pub(super) fn stir_of<S: Simd>(band: usize, cells: Lanes<S>, reach: usize) -> Stir {
    let (rows, lanes) = (cells.bits(), cells.to_array());
    if rows == 0 {
        return Stir::default();
    }
    // Each end of the row is one word, with its outermost lane lowest in the west and highest in the east.
    let [west, .., east]: [u64; EDGE / MOST_REACH] = bytemuck::cast(lanes);
    let (other_lanes, other_rows) = (16 * (MOST_REACH - reach), ROWS - reach);
    Stir::of_band(
        band,
        [west << other_lanes != 0, east >> other_lanes != 0, rows >> other_rows != 0, rows << other_rows != 0],
    )
}
