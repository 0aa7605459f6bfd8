//! Copies of all the chunks that cost only what has changed since the last copy.

use std::sync::Arc;

use emberfield_layout::{Bands, Chunk, ChunkPos, Materials};
use imbl::OrdMap;
use imbl::ordmap::DiffItem;

use super::{Cells, Stir};

/// A chunk as it once was. Equal only to its own clones.
#[derive(Clone)]
struct Kept(Arc<Chunk>);

impl PartialEq for Kept {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Every loaded chunk at one moment. Keyed by x, z and then y, so that a column is a range.
#[derive(Clone, Default)]
pub(crate) struct Archive(OrdMap<[i32; 3], Kept>);

/// Turns a position into a key, and a key into a position.
fn swap([a, b, c]: [i32; 3]) -> [i32; 3] {
    [a, c, b]
}

impl Archive {
    pub fn get(&self, position: ChunkPos) -> Option<&Chunk> {
        self.0.get(&swap(position.0)).map(|kept| &*kept.0)
    }

    pub fn positions(&self) -> impl Iterator<Item = ChunkPos> {
        self.0.keys().map(|&key| ChunkPos(swap(key)))
    }

    /// The materials of the chunks that share an x and a z with a position, highest first.
    pub fn column(&self, ChunkPos([x, _, z]): ChunkPos) -> impl Iterator<Item = (ChunkPos, &Materials)> {
        self.0
            .range([x, z, i32::MIN]..=[x, z, i32::MAX])
            .rev()
            .map(|(&key, kept)| (ChunkPos(swap(key)), &kept.0.materials))
    }

    /// Where two archives may differ. Skips all that they share.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = ChunkPos> {
        self.0.diff(&other.0).map(|item| match item {
            DiffItem::Add(key, _) | DiffItem::Remove(key, _) | DiffItem::Update { new: (key, _), .. } => {
                ChunkPos(swap(*key))
            }
        })
    }

    pub(super) fn forget(&mut self, position: ChunkPos) {
        self.0.remove(&swap(position.0));
    }
}

impl Cells {
    /// The chunks as they are now.
    pub fn archive(&mut self) -> &Archive {
        for slot in self.unarchived.drain(..) {
            self.listed[slot as usize].unarchived = false;
            let (position, chunk) = (self.map.position(slot), &self.slots[slot as usize].chunk);
            if chunk.materials.present().some() {
                self.archive.0.insert(swap(position.0), Kept(Arc::new(chunk.clone())));
            } else if self.map.slot(position) == Some(slot) {
                self.archive.forget(position);
            }
        }
        &self.archive
    }

    /// Puts the chunks back as they were, with only `awake` to sweep.
    pub fn restore(&mut self, archive: &Archive, awake: &[(ChunkPos, Bands)]) {
        let now = self.archive().clone();
        for position in now.differences(archive) {
            let slot = self.ensure(position);
            let chunk = archive.get(position).cloned().unwrap_or_default();
            let old = &mut self.slots[slot as usize];
            if let Some(facts) = &mut old.facts {
                facts.forget_values(!old.chunk.materials.shares_storage_with(&chunk.materials));
            }
            old.chunk = chunk;
            old.forget_hash();
            self.disturb(slot, Stir::default());
            self.looks_changed(slot);
            if self.sky_matters {
                self.sky_changed(slot);
            }
        }
        self.archive = archive.clone();
        self.awake.clear();
        self.edited.iter().for_each(|&slot| self.marks[slot as usize].edits = Stir::default());
        for &(position, bands) in awake {
            self.map.slot(position).into_iter().for_each(|slot| self.awake.add(slot, bands));
        }
    }
}
