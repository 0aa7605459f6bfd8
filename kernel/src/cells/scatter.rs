//! Setting single cells. Many at once are dealt out by slot, to be shared among threads and done a chunk at a time.

use emberfield_layout::{Channel, ChunkMap, ChunkPos, LocalCell, Plane};

use super::{Cells, Marks, Slot, Stir, impose_holds};
use crate::error::{Result, at_most};
use crate::simd::prefetch;
use crate::tables::Tables;
use crate::{CellBox, CellPos, MaterialId, World, limits};

/// Each chunk is several cache misses deep, and those of this many are waited for together.
const BATCH: usize = 16;
/// Cells whose chunks one task finds.
const RUN: usize = 256;
/// The most tasks.
const SHARES: usize = 64;
/// Rough nanoseconds for a cell.
const COST: u64 = 80;
/// In place of the slot of a chunk that does not exist yet.
const NEW: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Edit {
    slot: u32,
    cell: LocalCell,
    material: MaterialId,
}

/// A run of slots, and the edits to them. Those to one chunk are in the order given, and mostly together.
struct Share<'a, 'e> {
    first: usize,
    slots: &'a mut [Slot],
    marks: &'a mut [Marks],
    edits: &'e [Edit],
    /// Afterwards, the edits to each chunk, by its place in `slots`.
    by_chunk: Vec<(usize, &'e [Edit])>,
}

/// What all the edits of one command have in common.
#[derive(Clone, Copy)]
struct Editor<'a> {
    tables: &'a Tables,
    map: &'a ChunkMap,
    keep_state: bool,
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
        let Cells { map, slots, marks, .. } = &mut self.cells;
        let (editor, edit) =
            (Editor { tables: &self.tables, map, keep_state }, Edit { slot, cell: LocalCell::of(cell), material });
        editor.set(&mut slots[slot as usize], &mut marks[slot as usize], &[edit]);
    }

    fn scatter(&mut self, edits: &[(CellPos, MaterialId)], keep_state: bool) {
        let Self { cells, tables, scheduler, .. } = self;
        let mut slots = vec![NEW; edits.len()];
        let mut runs: Vec<_> = slots.chunks_mut(RUN).zip(edits.chunks(RUN)).collect();
        scheduler.for_each(&mut runs, edits.len() as u64 * COST / 4, |_, (slots, edits)| {
            let slot_of = |&(cell, _)| cells.map.slot(ChunkPos::of(cell)).unwrap_or(NEW);
            slots.iter_mut().zip(*edits).for_each(|(slot, edit)| *slot = slot_of(edit));
        });
        for (slot, &(cell, _)) in slots.iter_mut().zip(edits).filter(|(slot, _)| **slot == NEW) {
            *slot = cells.ensure(ChunkPos::of(cell));
        }
        let (dealt, shift) = (deal(edits, &slots, cells.slots.len()), shift_for(cells.slots.len(), SHARES));
        let (runs, mut left) = (cells.slots.chunks_mut(1 << shift).zip(cells.marks.chunks_mut(1 << shift)), &dealt[..]);
        let shares = (0..).step_by(1 << shift).zip(runs).map(|(first, (slots, marks))| {
            let count = left.partition_point(|edit| (edit.slot as usize) < first + slots.len());
            Share { first, slots, marks, edits: left.split_off(..count).unwrap_or_default(), by_chunk: Vec::new() }
        });
        let mut shares: Vec<_> = shares.filter(|share| !share.edits.is_empty()).collect();
        let editor = Editor { tables, map: &cells.map, keep_state };
        scheduler.for_each(&mut shares, edits.len() as u64 * COST, |_, share| share.apply(editor));
        for (first, by_chunk) in shares.into_iter().map(|share| (share.first, share.by_chunk)).collect::<Vec<_>>() {
            by_chunk.into_iter().for_each(|(place, _)| cells.enlist((first + place) as u32));
        }
    }
}

/// The length of a run, as a power of two, that cuts `slots` into no more than `runs`.
fn shift_for(slots: usize, runs: usize) -> u32 {
    slots.div_ceil(runs).next_power_of_two().ilog2()
}

/// A counting sort of `edits` by their `slots`, of which there are `count` in all. In a world with more chunks than
/// edits it sorts only by runs of slots, each within one share, so that it costs no more than the edits do.
fn deal(edits: &[(CellPos, MaterialId)], slots: &[u32], count: usize) -> Vec<Edit> {
    let shift = shift_for(count, edits.len().max(SHARES));
    let (mut next, mut dealt) = (vec![0; (count >> shift) + 2], vec![Edit::default(); edits.len()]);
    slots.iter().for_each(|&slot| next[(slot >> shift) as usize + 1] += 1);
    (1..next.len()).for_each(|run| next[run] += next[run - 1]);
    for (&slot, &(cell, material)) in slots.iter().zip(edits) {
        let next = &mut next[(slot >> shift) as usize];
        dealt[*next] = Edit { slot, cell: LocalCell::of(cell), material };
        *next += 1;
    }
    dealt
}

impl Share<'_, '_> {
    fn apply(&mut self, editor: Editor<'_>) {
        let runs = self.edits.chunk_by(|a, b| a.slot == b.slot);
        self.by_chunk.reserve(self.edits.len());
        self.by_chunk.extend(runs.map(|edits| (edits[0].slot as usize - self.first, edits)));
        for chunks in self.by_chunk.chunks(BATCH) {
            for &(place, _) in chunks {
                (0..size_of::<Slot>().div_ceil(64) + 1).for_each(|line| prefetch(&self.slots[place], line));
                (0..2).for_each(|line| prefetch(&self.marks[place], line));
            }
            for chunk in chunks.iter().map(|&(place, _)| &self.slots[place].chunk) {
                for index in [chunk.materials.index_planes()[0].index_address(), chunk[Channel::Water].index_address()]
                {
                    (0..3).for_each(|line| prefetch(index, line));
                }
            }
            for &(place, edits) in chunks {
                let chunk = &self.slots[place].chunk;
                for &Edit { cell, .. } in edits.iter().take(BATCH) {
                    prefetch(chunk.materials.index_planes()[0].address_of(cell), 0);
                    prefetch(chunk[Channel::Water].address_of(cell), 0);
                }
            }
            for &(place, edits) in chunks {
                editor.set(&mut self.slots[place], &mut self.marks[place], edits);
            }
        }
    }
}

impl Editor<'_> {
    /// Makes the edits to one chunk, in order.
    #[inline]
    fn set(self, slot: &mut Slot, marks: &mut Marks, edits: &[Edit]) {
        let mut stir = Stir::default();
        edits.iter().for_each(|edit| stir.merge(Stir::of_cell(edit.cell)));
        marks.edits.merge(stir);
        let chunk = slot.open(stir.bands);
        chunk.materials.make_room(edits.iter().map(|edit| (edit.cell, edit.material)));
        let mut holds_values = chunk.planes.iter().any(Plane::exists);
        for &Edit { slot, cell, material } in edits {
            chunk.materials.set(cell, material);
            let traits = self.tables.traits(material);
            holds_values |= !traits.starts_at_zero();
            if !holds_values {
                continue;
            }
            let ambient = || self.tables.surroundings.ambient(self.map.position(slot).cell(cell));
            if self.keep_state && material != MaterialId::VOID {
                impose_holds(chunk, cell, traits, ambient);
                if !traits.flammable {
                    chunk[Channel::Flame].set(cell, 0);
                }
            } else {
                let mut fresh = [0; Channel::ALL.len()];
                if !traits.starts_at_zero() {
                    fresh[..4].copy_from_slice(&traits.fresh(ambient()));
                }
                chunk.planes.iter_mut().zip(fresh).for_each(|(plane, value)| plane.set(cell, value));
            }
        }
    }
}
