//! Streaming: the chunks in view are in the world, and the rest are bytes or not yet made.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use emberfield::{CellBox, CellPos, ChunkPos, Result, World};

/// The plain is a layer of grass under this many of air.
const HEADROOM: i32 = 2;

/// The cells of a chunk that the plain has.
pub fn cells_of(chunk: ChunkPos) -> CellBox {
    let CellBox { from, to } = chunk.cells();
    CellBox::new(from, [to[0], HEADROOM, to[2]])
}

/// The player's chunk, and the eight round it.
pub fn view_from([x, _, z]: CellPos) -> BTreeSet<ChunkPos> {
    CellBox::new([-1, 0, -1], [1, 0, 1]).cells().map(|step| ChunkPos::of([x, 0, z]).offset(step)).collect()
}

/// The chunks that have been unloaded. It is game state, so it rolls back with the world.
#[derive(Clone, Default)]
pub struct Land {
    stored: BTreeMap<ChunkPos, Arc<[u8]>>,
}

impl Land {
    /// Leaves exactly the chunks loaded that some player can see.
    pub fn stream(&mut self, world: &mut World, players: &[CellPos]) -> Result<()> {
        let wanted: BTreeSet<_> = players.iter().copied().flat_map(view_from).collect();
        let loaded: BTreeSet<_> = world.chunks().into_iter().collect();
        for &chunk in loaded.difference(&wanted) {
            let CellBox { from, to } = cells_of(chunk);
            self.stored.insert(chunk, world.unload(from, to)?.into());
        }
        for &chunk in wanted.difference(&loaded) {
            match self.stored.remove(&chunk) {
                Some(bytes) => world.reload(&bytes)?,
                None => generate(world, chunk)?,
            }
        }
        Ok(())
    }
}

fn generate(world: &mut World, chunk: ChunkPos) -> Result<()> {
    let CellBox { from, to } = cells_of(chunk);
    world.load(from, to)?;
    world.fill(from, [to[0], 0, to[2]], world.material("grass")?)
}
