//! Setting single cells. Many at once are dealt out by slot, to be shared among threads.

use emberfield_layout::{Channel, ChunkPos, LocalCell};

use super::{Cells, Marks, Slot, Stir, impose_holds};
use crate::error::{Result, at_most};
use crate::simd::prefetch;
use crate::tables::Tables;
use crate::{CellBox, CellPos, MaterialId, World, limits};

/// Each cell is several cache misses deep, and those of this many are waited for together.
const BATCH: usize = 32;
/// The most tasks.
const SHARES: usize = 64;
/// Rough nanoseconds for a cell.
const COST: u64 = 80;
/// In place of the slot of a chunk that does not exist yet.
const NEW: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Edit {
    slot: u32,
    cell: CellPos,
    material: MaterialId,
}

/// A run of slots, and the edits to them in the order given.
struct Share<'a> {
    first: usize,
    slots: &'a mut [Slot],
    marks: &'a mut [Marks],
    edits: &'a [Edit],
    /// Afterwards, the slots that were edited, lowest first.
    edited: Vec<u32>,
}

impl Cells {
    /// Puts a chunk in every list that an edit does.
    #[inline]
    fn enlist(&mut self, slot: u32) {
        self.list_edited(slot);
        self.list_unarchived(slot);
        self.looks_changed(slot);
        if self.sky_matters {
            self.sky_changed(slot);
        }
    }
}

impl World {
    pub(crate) fn run_set_cells(&mut self, edits: &[(CellPos, MaterialId)], keep_state: bool) -> Result<()> {
        for &(cell, material) in edits {
            self.check_place(CellBox::around(cell, 0))?;
            self.check_material(material)?;
        }
        if self.now.bounds.is_none() {
            let chunks = self.cells.map.count() + edits.len().min(limits::CHUNKS / 2);
            at_most("chunks", chunks, limits::CHUNKS + limits::CHUNKS / 2)?;
        }
        if edits.len() < BATCH {
            edits.iter().for_each(|&(cell, material)| self.put(cell, material, keep_state));
        } else {
            self.scatter(edits, keep_state);
        }
        Ok(())
    }

    /// Sets one cell.
    #[inline]
    pub(crate) fn put(&mut self, cell: CellPos, material: MaterialId, keep_state: bool) {
        let slot = self.cells.ensure(ChunkPos::of(cell));
        self.cells.enlist(slot);
        let chunk = (&mut self.cells.slots[slot as usize], &mut self.cells.marks[slot as usize]);
        set(chunk, &self.tables, Edit { slot, cell, material }, keep_state);
    }

    fn scatter(&mut self, edits: &[(CellPos, MaterialId)], keep_state: bool) {
        let Self { cells, tables, scheduler, .. } = self;
        let mut slots = vec![NEW; edits.len()];
        let mut runs: Vec<_> = slots.chunks_mut(8 * BATCH).zip(edits.chunks(8 * BATCH)).collect();
        scheduler.for_each(&mut runs, edits.len() as u64 * COST / 4, |_, (slots, edits)| {
            let slot_of = |&(cell, _)| cells.map.slot(ChunkPos::of(cell)).unwrap_or(NEW);
            slots.iter_mut().zip(*edits).for_each(|(slot, edit)| *slot = slot_of(edit));
        });
        for (slot, &(cell, _)) in slots.iter_mut().zip(edits).filter(|(slot, _)| **slot == NEW) {
            *slot = cells.ensure(ChunkPos::of(cell));
        }
        let shift = cells.slots.len().div_ceil(SHARES).next_power_of_two().ilog2();
        // A counting sort, which leaves the end of each share in `next`.
        let (mut next, mut dealt) = ([0; SHARES + 1], vec![Edit::default(); edits.len()]);
        slots.iter().for_each(|&slot| next[(slot >> shift) as usize + 1] += 1);
        (1..SHARES).for_each(|share| next[share] += next[share - 1]);
        for (&slot, &(cell, material)) in slots.iter().zip(edits) {
            let next = &mut next[(slot >> shift) as usize];
            dealt[*next] = Edit { slot, cell, material };
            *next += 1;
        }
        let runs = cells.slots.chunks_mut(1 << shift).zip(cells.marks.chunks_mut(1 << shift)).enumerate();
        let shares = runs.map(|(share, (slots, marks))| {
            let edits = &dealt[share.checked_sub(1).map_or(0, |before| next[before])..next[share]];
            Share { first: share << shift, slots, marks, edits, edited: Vec::new() }
        });
        let mut shares: Vec<_> = shares.filter(|share| !share.edits.is_empty()).collect();
        scheduler.for_each(&mut shares, edits.len() as u64 * COST, |_, share| share.apply(tables, keep_state));
        let edited: Vec<_> = shares.into_iter().map(|share| share.edited).collect();
        edited.into_iter().flatten().for_each(|slot| cells.enlist(slot));
    }
}

impl Share<'_> {
    fn apply(&mut self, tables: &Tables, keep_state: bool) {
        let place = |edit: &Edit| edit.slot as usize - self.first;
        for batch in self.edits.chunks(BATCH) {
            for edit in batch {
                (0..size_of::<Slot>().div_ceil(64) + 1).for_each(|line| prefetch(&self.slots[place(edit)], line));
                (0..2).for_each(|line| prefetch(&self.marks[place(edit)], line));
            }
            for chunk in batch.iter().map(|edit| &self.slots[place(edit)].chunk) {
                for index in [chunk.materials.index_planes()[0].index_address(), chunk[Channel::Water].index_address()]
                {
                    (0..3).for_each(|line| prefetch(index, line));
                }
            }
            for edit in batch {
                let (chunk, cell) = (&self.slots[place(edit)].chunk, LocalCell::of(edit.cell));
                prefetch(&chunk.materials.index_planes()[0].band(cell.band()).0[cell.row()], 0);
                prefetch(&chunk[Channel::Water].band(cell.band()).0[cell.row()], 0);
            }
            for edit in batch {
                set((&mut self.slots[place(edit)], &mut self.marks[place(edit)]), tables, *edit, keep_state);
            }
        }
        self.edited.extend(self.edits.iter().map(|edit| edit.slot));
        self.edited.sort_unstable();
        self.edited.dedup();
    }
}

#[inline]
fn set((slot, marks): (&mut Slot, &mut Marks), tables: &Tables, Edit { cell, material, .. }: Edit, keep_state: bool) {
    let (local, traits, ambient) = (LocalCell::of(cell), tables.traits(material), || tables.surroundings.ambient(cell));
    let stir = Stir::of_cell(local);
    marks.edits.merge(stir);
    let chunk = slot.open(stir.bands);
    chunk.materials.set(local, material);
    if keep_state && material != MaterialId::VOID {
        impose_holds(chunk, local, traits, ambient);
        if !traits.flammable {
            chunk[Channel::Flame].set(local, 0);
        }
    } else {
        let mut fresh = [0; Channel::ALL.len()];
        if !traits.starts_at_zero() {
            fresh[..4].copy_from_slice(&traits.fresh(ambient()));
        }
        chunk.planes.iter_mut().zip(fresh).for_each(|(plane, value)| plane.set(local, value));
    }
}
