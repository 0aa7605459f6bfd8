//! Turns chunks into triangles, and keeps the queue of those that need it.
//!
//! A chunk's faces depend on the cells just outside it, so when the shape of one of its sides changes, the chunk
//! on that side is queued too. A change of state alone queues nothing more.

mod block;
mod faces;

use std::collections::{HashMap, HashSet, VecDeque};

use block::Block;
use emberfield::{ChunkPos, limits};
use faces::ChunkMesh;
use wasm_bindgen::prelude::*;

use crate::json::Result;
use crate::world::World;

/// Meshes the chunks of one world, oldest change first.
#[wasm_bindgen]
#[derive(Default)]
pub struct Mesher {
    queue: VecDeque<ChunkPos>,
    queued: HashSet<ChunkPos>,
    /// A hash of the shape of each side of each chunk, as it was last meshed.
    sides: HashMap<ChunkPos, [u64; 6]>,
    block: Block,
}

#[wasm_bindgen]
impl Mesher {
    /// A mesher with nothing queued.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Queues chunks, given as `World.chunks` and `World.takeChangedChunks` give them.
    pub fn mark(&mut self, chunks: &[i32]) -> Result<()> {
        let (chunks, rest) = chunks.as_chunks();
        let farthest = (limits::COORDINATE / block::EDGE) as u32;
        if !rest.is_empty() || chunks.iter().flatten().any(|part| part.unsigned_abs() > farthest) {
            return Err(JsError::new(&format!("expected three numbers for each chunk, each within {farthest} of 0")));
        }
        chunks.iter().for_each(|&chunk| self.enqueue(ChunkPos(chunk)));
        Ok(())
    }

    /// How many chunks are queued.
    #[wasm_bindgen(getter)]
    pub fn waiting(&self) -> usize {
        self.queue.len()
    }

    /// Meshes the next chunk in the queue, if there is one. Call the mesh's `free` when it has been read.
    #[wasm_bindgen(js_name = next)]
    pub fn mesh_next(&mut self, world: &World) -> Result<Option<ChunkMesh>> {
        let Some(chunk) = self.queue.pop_front() else { return Ok(None) };
        self.queued.remove(&chunk);
        self.block.read(world.owner.world(), chunk)?;

        let sides = self.block.side_shapes();
        let before = self.sides.insert(chunk, sides);
        for (side, step) in block::SIDES.into_iter().enumerate() {
            let neighbour = chunk.offset(step);
            if before.is_some_and(|before| before[side] != sides[side]) && self.sides.contains_key(&neighbour) {
                self.enqueue(neighbour);
            }
        }
        Ok(Some(ChunkMesh::of(&self.block, chunk, &world.owner)))
    }

    fn enqueue(&mut self, chunk: ChunkPos) {
        if self.queued.insert(chunk) {
            self.queue.push_back(chunk);
        }
    }
}
