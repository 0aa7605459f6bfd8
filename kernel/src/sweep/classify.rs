//! Works out, 512 cells at a time, which sets of materials and which states the cells of a band are in.

use std::ops::Range;

use emberfield_layout::{Band, Channel, Chunk, ChunkPos, EDGE, Mask, ROWS};

use super::faces::{rim_row, sides};
use super::facts::{Conditions, Facts};
use super::palette::Palette;
use super::sets::BandSets;
use crate::cells::{Stir, ambient_of_band};
use crate::checks::LIT;
use crate::simd::*;
use crate::tables::{Tables, set};
use crate::units::{ELECTRIFIED, Heat, POISONED, WET};
use crate::{State, States};

/// The places of water, charge and poison among the channels.
pub(super) const LEVELS: Range<usize> = 1..4;

/// Scratch space for classifying the bands of one chunk after another.
#[derive(Default)]
pub(crate) struct Classifier {
    pub palette: Palette,
    /// The ambient temperature of the band in hand.
    pub ambient: Band,
    pub looked_up: Band,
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

impl Site<'_> {
    #[inline(always)]
    fn ambient_at_height(self, band: usize) -> Heat {
        self.tables.surroundings.ambient_at_height(self.position.origin()[1] + band as i32 / 2)
    }

    #[inline(always)]
    fn has_climate(self) -> bool {
        self.tables.surroundings.climates_in(self.position.cells()).next().is_some()
    }
}

impl Classifier {
    /// Finds the ambient temperature of a band.
    #[inline(always)]
    pub fn enter<S: Simd>(&mut self, simd: S, site: Site<'_>, band: usize) {
        let (level, has_climate) = (site.ambient_at_height(band), site.has_climate());
        if has_climate || self.ambient_range != [level; 2] {
            ambient_of_band(&site.tables.surroundings, site.position, band, &mut self.ambient);
            self.ambient_range = if has_climate { range_of(simd, &self.ambient) } else { [level; 2] };
        }
    }

    /// The ambient temperature of one of `cells`, and all of them that share it. Only a climate's edge divides a band.
    #[inline(always)]
    pub fn alike<S: Simd>(&mut self, simd: S, site: Site<'_>, band: usize, cells: Lanes<S>) -> (Heat, Lanes<S>) {
        if !site.has_climate() {
            return (site.ambient_at_height(band), cells);
        }
        ambient_of_band(&site.tables.surroundings, site.position, band, &mut self.looked_up);
        let ambient = to_mask(cells).cells().next().map_or(0, |(row, x)| self.looked_up.0[row][x]);
        (ambient, cells & mask_where!(simd, |row| load(simd, &self.looked_up.0[row]).equals(ambient)))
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
            }
        }
        facts.warm.set(band, heat_range != [0; 2]);
        facts.unsettled.replace(band, stir_of(simd, band, warm, site.tables.program.reach));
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
        let lowest = heat_range[0].min(0).saturating_add(self.ambient_range[0]);
        let highest = heat_range[1].max(0).saturating_add(self.ambient_range[1]);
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
                self.enter(simd, site, band);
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
        let (Site { tables, position, rain_wet }, (sets, exposed)) = (site, masks);
        let Self { palette, ambient, ambient_range, looked_up } = self;
        let heat = chunk[Channel::Heat].band(band);
        // Most bands are wholly on one side of most thresholds, which saves comparing their cells.
        let (lowest, highest) =
            (heat_range[0].saturating_add(ambient_range[0]), heat_range[1].saturating_add(ambient_range[1]));
        let (none, all) = (splat(simd, 0), splat(simd, -1));
        macro_rules! temperature {
            ($row:ident) => {
                load(simd, &heat.0[$row]).saturating_add(load(simd, &ambient.0[$row]))
            };
        }
        macro_rules! above {
            ($threshold:expr) => {
                match $threshold {
                    threshold if highest <= threshold => none,
                    threshold if lowest > threshold => all,
                    threshold => mask_where!(simd, |row| temperature!(row).above(threshold)),
                }
            };
        }
        macro_rules! against_own {
            ($possible:expr, $lookup:expr, |$temperature:ident, $own:ident| $test:expr) => {
                if $possible {
                    expand(simd, &chunk.materials, band, [&$lookup], [looked_up]);
                    mask_where!(simd, |row| {
                        let ($temperature, $own) = (temperature!(row), load(simd, &looked_up.0[row]));
                        $test
                    })
                } else {
                    none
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
            let alight = against_own!(highest >= palette.lowest_ignition, palette.ignition, |now, at| !now.below(at));
            (alight & &sets[set::IGNITABLE].0 & !wet, none)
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
        let melting = against_own!(highest > palette.lowest_melting, palette.melt_at, |now, at| now.above(at));
        let freezing = against_own!(lowest <= palette.highest_freezing, palette.freeze_at, |now, at| !now.above(at));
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
pub(super) fn stir_of<S: Simd>(simd: S, band: usize, cells: Lanes<S>, reach: usize) -> Stir {
    if !cells.any() {
        return Stir::default();
    }
    // A window into this has all bits set in as many lanes as wanted, from the west.
    const FIRST_LANES: [[i16; EDGE]; 2] = [[-1; EDGE], [0; EDGE]];
    let west = load_from(simd, &FIRST_LANES.as_flattened()[EDGE - reach..]);
    let east = !load_from(simd, &FIRST_LANES.as_flattened()[reach..]);
    let (north, south) = (!(u16::MAX >> reach) as i16, !(-1 << reach));
    Stir::of_band(band, [(cells & west).any(), (cells & east).any(), (cells & north).any(), (cells & south).any()])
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
