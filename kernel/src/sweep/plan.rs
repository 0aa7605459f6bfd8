//! Which bands a tick sweeps, and which it reads.

use emberfield_layout::Bands;
use emberfield_scheduler::Scheduler;

use crate::cells::{Cells, Roll, Stir};
use crate::tables::Program;

/// Rough nanoseconds to find what is round a chunk.
const SURROUND_COST: u64 = 150;

#[derive(Default)]
pub(crate) struct Plan {
    /// The bands to sweep. Bodies add to these, and to those that are needed.
    pub active: Roll,
    /// The bands to publish.
    pub needed: Roll,
    /// Once it is settled, the slots of the one and of the other, lowest first. That keeps each worker on the same
    /// chunks from tick to tick, and neighbours in its cache.
    pub swept: Vec<u32>,
    pub involved: Vec<u32>,
    were_involved: Vec<u32>,
}

impl Plan {
    /// Starts a tick with what is awake.
    pub fn start(&mut self, cells: &mut Cells) {
        std::mem::swap(&mut self.involved, &mut self.were_involved);
        self.involved.clear();
        for roll in [&mut self.active, &mut self.needed] {
            roll.clear();
            roll.reserve(cells.map.capacity());
        }
        std::mem::swap(&mut self.active, &mut cells.awake);
    }

    /// Drops what is not loaded from the active bands, and adds the rest and all round them to those needed.
    pub fn settle(&mut self, cells: &Cells, program: &Program, scheduler: &mut Scheduler) {
        let Self { active, needed, swept, involved, .. } = self;
        active.sorted(swept);
        let cost = swept.len() as u64 * SURROUND_COST;
        scheduler.for_each(swept, cost, |_, &mut slot| {
            let bands = active.trim(slot, cells.chunk(slot).materials.present());
            match program.signals.is_empty() {
                true => needed.add(slot, bands),
                false => Stir::whole(bands).spread(needed, cells.map.neighbours(slot), program.reach),
            }
        });
        swept.retain(|&slot| active.bands(slot).some());
        needed.sorted(involved);
    }

    /// How many chunks this tick reads and the last did not.
    pub fn newcomers(&self) -> usize {
        self.involved.len() + self.dropped().count() - self.were_involved.len()
    }

    /// The slots that the last tick read and this one does not.
    pub fn dropped(&self) -> impl Iterator<Item = usize> {
        self.were_involved.iter().filter(|&&slot| self.needed.bands(slot) == Bands::NONE).map(|&slot| slot as usize)
    }
}
