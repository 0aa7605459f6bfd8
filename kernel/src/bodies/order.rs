//! The order in which bodies are visited: neighbours together, so that the cells round them are in the
//! cache. It never shapes a result, so it may lag behind their movements.

use super::Bodies;
use crate::simd::{prefetch, prefetch_item};
use crate::units;

/// Bodies that one task takes.
const BLOCK: usize = 512;
/// Ticks between sorts.
const PERIOD: u32 = 64;
/// How many bodies ahead to ask for memory.
const AHEAD: usize = 12;

#[derive(Default)]
pub(super) struct Order {
    /// A place and a slot, for every slot.
    entries: Vec<(u32, u32)>,
    /// Ticks since the last sort, and how many slots there were then.
    age: u32,
    sorted: usize,
}

impl Order {
    /// Must be called on each tick, before [`block`](Self::block).
    pub fn update(&mut self, bodies: &Bodies) {
        let slots = bodies.positions.len();
        if self.entries.len() > slots {
            (self.entries, self.sorted) = (Vec::new(), 0);
        }
        self.entries.extend((self.entries.len()..slots).map(|slot| (0, slot as u32)));
        self.age += 1;
        if self.age >= PERIOD || slots > 2 * self.sorted {
            for (place, slot) in &mut self.entries {
                // Squares of 8 cells, a chunk's together. Places far apart may coincide.
                let [x, _, z] = units::cell_of(bodies.positions[*slot as usize]).map(|part| part as u32 >> 3);
                *place = (z >> 2) << 18 | (x >> 2 & 0x3fff) << 4 | (z & 3) << 2 | x & 3;
            }
            self.entries.sort_unstable_by_key(|&(place, _)| place);
            (self.age, self.sorted) = (0, slots);
        }
    }

    pub fn blocks(&self) -> usize {
        self.entries.len().div_ceil(BLOCK)
    }

    /// Gives `each` the living bodies that the task with this number takes.
    #[inline(always)]
    pub fn for_block(&self, number: usize, bodies: &Bodies, mut each: impl FnMut(usize)) {
        for place in number * BLOCK..self.entries.len().min((number + 1) * BLOCK) {
            if let Some(&(_, ahead)) = self.entries.get(place + AHEAD) {
                prefetch(bodies.generations.as_ptr().wrapping_add(ahead as usize), 0);
                prefetch_item(&bodies.positions, ahead as usize);
                prefetch_item(&bodies.builds, ahead as usize);
                prefetch_item(&bodies.vitals, ahead as usize);
            }
            let slot = self.entries[place].1 as usize;
            if bodies.is_alive(slot) {
                each(slot);
            }
        }
    }
}
