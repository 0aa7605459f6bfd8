//! Which bands the next tick sweeps.
//!
//! A band is swept if something within reach of it *stirred* on the last tick: it changed, or a later
//! tick's rounding could change it. An edit stirs too, but only near something lively, so building in
//! a cold world wakes nothing.

use emberfield_layout::{Bands, EDGE, LocalBox, LocalCell, Neighbours, ROWS};
use emberfield_scheduler::Scheduler;

use super::{Cells, Contents, Roll};
use crate::tables::{MOST_REACH, Tables};

/// Rough nanoseconds to find what the edits of a chunk wake.
const WAKE_COST: u64 = 100;

/// The bands of a chunk in which something stirred, and those in which it was within reach of each side.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stir {
    pub bands: Bands,
    /// Low x, high x, the band's first rows and its last.
    sides: [Bands; 4],
}

impl Stir {
    pub fn whole(bands: Bands) -> Self {
        Self { bands, sides: [bands; 4] }
    }

    #[inline]
    pub fn of_box(part: LocalBox) -> Self {
        let bands = part.bands();
        let (west, east) = (*part.lanes().start() < MOST_REACH, *part.lanes().end() >= EDGE - MOST_REACH);
        let mut sides = [west, east, false, false].map(|near| if near { bands } else { Bands::NONE });
        for (half, of_half) in [bands & Bands::NORTH, bands & Bands::SOUTH].into_iter().enumerate() {
            if of_half.some() {
                let (first, last) = part.rows(half).into_inner();
                sides[2] |= if first < MOST_REACH { of_half } else { Bands::NONE };
                sides[3] |= if last >= ROWS - MOST_REACH { of_half } else { Bands::NONE };
            }
        }
        Self { bands, sides }
    }

    #[inline]
    pub fn of_cell(cell: LocalCell) -> Self {
        let (x, row) = (cell.x(), cell.row());
        Self::of_band(cell.band(), [x < MOST_REACH, x >= EDGE - MOST_REACH, row < MOST_REACH, row >= ROWS - MOST_REACH])
    }

    /// Some cells of one band, given whether any is within reach of each side.
    #[inline(always)]
    pub fn of_band(band: usize, near: [bool; 4]) -> Self {
        let side = |side: usize| Bands(u64::from(near[side]) << band);
        Self { bands: Bands::one(band), sides: [side(0), side(1), side(2), side(3)] }
    }

    /// Takes what stirs in one band from `other`, which has no others.
    #[inline(always)]
    pub fn replace(&mut self, band: usize, other: Self) {
        *self = self.within(!Bands::one(band));
        self.merge(other);
    }

    /// The part that is in `bands`.
    #[inline(always)]
    pub fn within(mut self, bands: Bands) -> Self {
        self.bands &= bands;
        self.sides.iter_mut().for_each(|side| *side &= bands);
        self
    }

    #[inline(always)]
    pub fn merge(&mut self, other: Self) {
        self.bands |= other.bands;
        self.sides.iter_mut().zip(other.sides).for_each(|(ours, theirs)| *ours |= theirs);
    }

    /// The bands in which it is within reach of the chunk `x` east and `z` south.
    #[inline(always)]
    pub fn facing(&self, x: i32, z: i32) -> Bands {
        let [west, east, north, south] = self.sides;
        self.bands
            & [west, self.bands, east][(x + 1) as usize]
            & [north & Bands::NORTH, self.bands, south & Bands::SOUTH][(z + 1) as usize]
    }

    /// The bands of the same layers that are within reach, in the chunk `x` east and `z` south.
    #[inline(always)]
    pub fn toward(&self, x: i32, z: i32) -> Bands {
        let ([.., north, south], bands) = (self.sides, self.facing(x, z));
        match z {
            0 => bands | (bands & (north & Bands::SOUTH | south & Bands::NORTH)).other_halves(),
            _ => bands.other_halves(),
        }
    }

    /// Adds to `roll` all that is within `reach`, given the `neighbours` of the chunk.
    pub fn spread(&self, roll: &Roll, neighbours: &Neighbours, reach: usize) {
        for x in -1..2 {
            for z in -1..2 {
                let bands = self.toward(x, z);
                if bands.some() {
                    for (y, bands) in (-1..).zip(bands.spread_vertically(reach)) {
                        neighbours.at([x, y, z]).into_iter().for_each(|slot| roll.add(slot, bands));
                    }
                }
            }
        }
    }
}

impl Cells {
    /// Whether no band is awake, or waiting to be woken.
    pub fn are_at_rest(&self) -> bool {
        self.awake.slots().len() == 0 && self.edited.is_empty()
    }

    #[inline]
    pub(super) fn disturb(&mut self, slot: u32, stir: Stir) {
        let marks = &mut self.marks[slot as usize];
        marks.edits.merge(stir);
        marks.appraised = 0;
        self.list_edited(slot);
    }

    #[inline]
    pub(super) fn list_edited(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.listed[slot as usize].edited, true) {
            self.edited.push(slot);
            self.at_most_bytes = self.at_most_bytes.saturating_add(1 << 20);
        }
    }

    /// Notes that a chunk's cells were made under other rules, in which its materials may have held less.
    pub fn redefined(&mut self, slot: u32) {
        self.marks[slot as usize].redefined = true;
    }

    /// Forgets all that follows from the rules and the weather, and has the chunks that they may move looked at again.
    pub fn reconsider(&mut self, tables: &Tables, holds_changed: bool) {
        self.tempers.clear();
        for slot in self.map.slots().collect::<Vec<_>>() {
            self.slots[slot as usize].facts = None;
            self.marks[slot as usize].redefined |= holds_changed;
            if holds_changed || !self.is_unmoved_by(slot, tables) {
                self.disturb(slot, Stir::whole(Bands::ALL));
            }
        }
    }

    /// Wakes what the edits since the last tick can affect, and drops chunks that they left all void.
    /// Returns whether there were any.
    pub fn absorb_edits(&mut self, tables: &Tables, scheduler: &mut Scheduler) -> bool {
        if self.edited.is_empty() {
            return false;
        }
        let (mut edited, reach) = (std::mem::take(&mut self.edited), tables.program.reach);
        // In order, each array is read from front to back.
        edited.sort_unstable();
        let (mut contents, cost) = (std::mem::take(&mut self.edited_contents), edited.len() as u64 * WAKE_COST);
        contents.resize(edited.len(), Default::default());
        scheduler.for_each(&mut contents, cost, |place, found| {
            let (slot, contents) = (edited[place], Contents::of(self.chunk(edited[place])));
            *found = (contents, self.is_appraised(slot, contents).then(|| self.lively_with(slot, contents)));
        });
        for (&slot, &(contents, lively)) in edited.iter().zip(&contents) {
            match lively {
                Some(lively) => self.lively[slot as usize] = lively,
                None => self.appraise(slot, contents, tables),
            }
        }
        self.absorbed += edited.len();
        scheduler.for_each(&mut edited, cost, |_, &mut slot| {
            let mut stir = self.marks[slot as usize].edits;
            stir.bands &= self.near_lively(slot, &stir, reach);
            if stir.bands.some() {
                stir.spread(&self.awake, self.map.neighbours(slot), reach);
            }
        });
        for (slot, (contents, _)) in edited.drain(..).zip(&contents) {
            let marks = &mut self.marks[slot as usize];
            (marks.edits, marks.redefined, self.listed[slot as usize].edited) = Default::default();
            if !contents.present.some() {
                self.archive.forget(self.map.position(slot));
                self.map.remove(slot);
                (self.slots[slot as usize], self.marks[slot as usize]) = Default::default();
                // The list of changes is by position, so it can no longer say that this slot is in it.
                self.listed[slot as usize].changed_until = 0;
            }
        }
        (self.edited, self.edited_contents) = (edited, contents);
        true
    }

    /// The bands of a chunk in which what stirred may be within `reach` of a lively one.
    fn near_lively(&self, slot: u32, stir: &Stir, reach: usize) -> Bands {
        let neighbours = self.map.neighbours(slot);
        let lively = |other: Option<u32>| other.map_or(Bands::NONE, |other| self.lively[other as usize]);
        let near = |layers| Bands::near(layers, reach) | Bands::near(layers, reach).other_halves();
        // Most edits are not even level with anything lively.
        if !(near(neighbours.fold_layers(&self.lively)) & stir.bands).some() {
            return Bands::NONE;
        }
        let mut layers = [Bands::NONE; 3];
        for z in -1..2 {
            for x in -1..2 {
                let level = stir.toward(x, z);
                if level.some() {
                    for (y, (layer, bands)) in (-1..).zip(layers.iter_mut().zip(level.spread_vertically(reach))) {
                        *layer |= bands & lively(neighbours.at([x, y, z]));
                    }
                }
            }
        }
        near(layers)
    }
}
