//! Setting single cells. Many at once are sorted by chunk, so that each chunk's books are kept once and the chunks
//! are shared among threads.

use emberfield_layout::{Channel, Chunk, ChunkPos, LocalCell};

use super::{Cells, Stir, impose_holds};
use crate::error::{Result, at_most};
use crate::simd::prefetch;
use crate::tables::Tables;
use crate::{CellBox, CellPos, MaterialId, World, limits};

/// Chunks that one task takes. Each cell is several cache misses deep, and these are waited for together.
const GROUP: usize = 16;
/// Rough nanoseconds for a cell.
const COST: u64 = 60;

/// A chunk's slot and a place in the list of edits, as one number that sorts by the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ticket(u64);

impl Ticket {
    fn slot(self) -> u32 {
        (self.0 >> 32) as u32
    }

    fn edit(self) -> usize {
        self.0 as u32 as usize
    }
}

impl Cells {
    /// The chunk in `slot`, in which to set single cells within `stir`.
    #[inline]
    fn edit_cells(&mut self, slot: u32, stir: Stir) -> &mut Chunk {
        let appraised = self.marks[slot as usize].appraised;
        self.looks_changed(slot);
        self.edit_bands(slot, stir);
        self.marks[slot as usize].appraised = appraised;
        &mut self.slots[slot as usize].chunk
    }
}

impl World {
    pub(crate) fn run_set_cells(&mut self, edits: &[(CellPos, MaterialId)], keep_state: bool) -> Result<()> {
        at_most("cells in one call", edits.len(), u32::MAX)?;
        for &(cell, material) in edits {
            self.check_place(CellBox::around(cell, 0))?;
            self.check_material(material)?;
        }
        if self.now.bounds.is_none() {
            let chunks = self.cells.map.count() + edits.len().min(limits::CHUNKS / 2);
            at_most("chunks", chunks, limits::CHUNKS + limits::CHUNKS / 2)?;
        }
        if edits.len() < GROUP {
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
        set(self.cells.edit_cells(slot, stir_at(cell)), &self.tables, (cell, material), keep_state);
    }

    fn scatter(&mut self, edits: &[(CellPos, MaterialId)], keep_state: bool) {
        let Self { cells, tables, scheduler, .. } = self;
        let ticket = |(place, &(cell, _))| Ticket(u64::from(cells.ensure(ChunkPos::of(cell))) << 32 | place as u64);
        let mut tickets: Vec<_> = edits.iter().enumerate().map(ticket).collect();
        tickets.sort_unstable();
        let mut work = Vec::with_capacity(tickets.len().min(cells.map.count()));
        for tickets in tickets.chunk_by(|a, b| a.slot() == b.slot()) {
            let mut stir = Stir::default();
            tickets.iter().for_each(|ticket| stir.merge(stir_at(edits[ticket.edit()].0)));
            work.push((std::mem::take(cells.edit_cells(tickets[0].slot(), stir)), tickets));
        }
        let mut groups: Vec<_> = work.chunks_mut(GROUP).collect();
        scheduler.for_each(&mut groups, edits.len() as u64 * COST, |_, group| {
            for (chunk, tickets) in group.iter() {
                for cell in tickets.iter().take(GROUP).map(|ticket| LocalCell::of(edits[ticket.edit()].0)) {
                    prefetch(&chunk.materials.index_planes()[0].band(cell.band()).0[cell.row()], 0);
                    prefetch(&chunk[Channel::Water].band(cell.band()).0[cell.row()], 0);
                }
            }
            for (chunk, tickets) in group.iter_mut() {
                tickets.iter().for_each(|ticket| set(chunk, tables, edits[ticket.edit()], keep_state));
            }
        });
        work.into_iter().for_each(|(chunk, tickets)| cells.slots[tickets[0].slot() as usize].chunk = chunk);
    }
}

#[inline]
fn stir_at(cell: CellPos) -> Stir {
    Stir::of_cell(LocalCell::of(cell))
}

#[inline]
fn set(chunk: &mut Chunk, tables: &Tables, (cell, material): (CellPos, MaterialId), keep_state: bool) {
    let (local, traits, ambient) = (LocalCell::of(cell), tables.traits(material), || tables.surroundings.ambient(cell));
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
