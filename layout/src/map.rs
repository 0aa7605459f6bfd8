//! The sparse set of chunks in a world, each with a slot number and links to its 26 neighbours.
//!
//! Slot numbers are dense and reused, so other arrays can run parallel to the map. They depend on
//! the order of loading, and so must never shape a result.

use std::ops::BitOr;

use rustc_hash::FxHashMap;

use crate::{CellBox, ChunkPos};

const ABSENT: u32 = u32::MAX;
const AROUND: CellBox = CellBox { from: [-1; 3], to: [1; 3] };

/// The slots of a chunk and of those round it.
#[derive(Clone, Copy, Debug)]
pub struct Neighbours([u32; 27]);

impl Neighbours {
    /// The slot of the chunk `step` away, each part from -1 to 1.
    #[inline]
    pub fn at(&self, step: [i32; 3]) -> Option<u32> {
        Some(self.0[Self::place(step)]).filter(|&slot| slot != ABSENT)
    }

    /// The slot of each, the chunk's own included: along x, then z, then y.
    #[inline]
    pub fn each(&self) -> impl Iterator<Item = Option<u32>> {
        self.0.iter().map(|&slot| Some(slot).filter(|&slot| slot != ABSENT))
    }

    /// The union of `items`, which run parallel to the map, over those below the chunk, level with it and above.
    #[inline]
    pub fn fold_layers<T: Copy + Default + BitOr<Output = T>>(&self, items: &[T]) -> [T; 3] {
        let item = |slot: u32| items.get(slot as usize).copied().unwrap_or_default();
        let layer = |y: usize| self.0[9 * y..][..9].iter().fold(T::default(), |all, &slot| all | item(slot));
        [layer(0), layer(1), layer(2)]
    }

    #[inline]
    fn place([x, y, z]: [i32; 3]) -> usize {
        (y * 9 + z * 3 + x + 13) as usize
    }
}

/// Which chunks exist, and in which slots.
#[derive(Clone, Debug, Default)]
pub struct ChunkMap {
    slots: FxHashMap<ChunkPos, u32>,
    positions: Vec<ChunkPos>,
    links: Vec<Neighbours>,
    free: Vec<u32>,
    /// The heights of the chunks at each x and z, lowest first.
    columns: FxHashMap<[i32; 2], Vec<i32>>,
}

impl ChunkMap {
    /// How many chunks exist.
    pub fn count(&self) -> usize {
        self.slots.len()
    }

    /// One more than the highest slot ever given out.
    pub fn capacity(&self) -> usize {
        self.positions.len()
    }

    /// The slot of the chunk at `position`.
    #[inline]
    pub fn slot(&self, position: ChunkPos) -> Option<u32> {
        self.slots.get(&position).copied()
    }

    /// The position of the chunk in `slot`.
    #[inline]
    pub fn position(&self, slot: u32) -> ChunkPos {
        self.positions[slot as usize]
    }

    /// The neighbours of the chunk in `slot`.
    #[inline]
    pub fn neighbours(&self, slot: u32) -> &Neighbours {
        &self.links[slot as usize]
    }

    /// The slots in use, lowest first.
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        (0..self.links.len() as u32).filter(|&slot| self.neighbours(slot).at([0; 3]).is_some())
    }

    /// The slots of the chunks that share an x and a z with `position`, highest first.
    pub fn column(&self, ChunkPos([x, _, z]): ChunkPos) -> impl Iterator<Item = u32> {
        self.columns.get(&[x, z]).into_iter().flatten().rev().map(move |&y| self.slots[&ChunkPos([x, y, z])])
    }

    /// The slots of the chunks that `cells` touches, ordered by position. However large the box,
    /// this costs no more than listing the map.
    pub fn overlapping(&self, cells: CellBox) -> Vec<u32> {
        let grid = cells.chunk_grid();
        let mut slots: Vec<u32> = if grid.volume() <= self.count() as u64 {
            cells.chunks().filter_map(|position| self.slot(position)).collect()
        } else {
            self.slots().filter(|&slot| grid.contains(self.position(slot).0)).collect()
        };
        slots.sort_unstable_by_key(|&slot| self.position(slot));
        slots
    }

    /// The slot of the chunk at `position`, which is added if it is new.
    pub fn insert(&mut self, position: ChunkPos) -> u32 {
        if let Some(slot) = self.slot(position) {
            return slot;
        }
        let slot = self.free.pop().unwrap_or_else(|| {
            self.positions.push(position);
            self.links.push(Neighbours([ABSENT; 27]));
            self.links.len() as u32 - 1
        });
        self.positions[slot as usize] = position;
        self.slots.insert(position, slot);
        for step in AROUND.cells() {
            if let Some(other) = self.slot(position.offset(step)) {
                self.links[slot as usize].0[Neighbours::place(step)] = other;
                self.links[other as usize].0[26 - Neighbours::place(step)] = slot;
            }
        }
        let [x, y, z] = position.0;
        let column = self.columns.entry([x, z]).or_default();
        column.insert(column.partition_point(|&lower| lower < y), y);
        slot
    }

    /// Removes the chunk in `slot`.
    pub fn remove(&mut self, slot: u32) {
        let position = self.position(slot);
        let links = std::mem::replace(&mut self.links[slot as usize], Neighbours([ABSENT; 27]));
        for (place, other) in links.0.into_iter().enumerate().filter(|&(_, other)| other != ABSENT) {
            self.links[other as usize].0[26 - place] = ABSENT;
        }
        self.slots.remove(&position);
        self.free.push(slot);
        let [x, y, z] = position.0;
        let column = self.columns.entry([x, z]).or_default();
        column.retain(|&other| other != y);
        if column.is_empty() {
            self.columns.remove(&[x, z]);
        }
    }

    /// Roughly, bytes on the heap.
    pub fn memory(&self) -> usize {
        self.slots.capacity() * size_of::<(ChunkPos, u32)>()
            + self.links.capacity() * (size_of::<Neighbours>() + size_of::<ChunkPos>())
            + self.columns.capacity() * (size_of::<([i32; 2], Vec<i32>)>() + 16)
    }
}
