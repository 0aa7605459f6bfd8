//! The order in which bodies are visited: neighbours together, so that the cells round them are in the
//! cache. It never shapes a result, so it may lag behind their movements.

use super::Bodies;
use crate::units;

/// Bodies that one task takes.
const BLOCK: usize = 512;
/// Ticks between sorts.
const PERIOD: u32 = 64;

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

    /// The slots that the task with this number takes.
    #[inline(always)]
    pub fn block(&self, number: usize) -> impl Iterator<Item = usize> + Clone {
        self.entries.chunks(BLOCK).nth(number).unwrap_or_default().iter().map(|&(_, slot)| slot as usize)
    }
}
