//! A client, which simulates nothing and knows only what it is sent.

use std::collections::{BTreeMap, BTreeSet};

use emberfield::{ChunkPos, Delta, Mirror, Result, States, World};

use crate::land::cells_of;

/// What a server sends, reliably and in order.
pub enum Packet {
    /// A keyframe or a delta of one chunk.
    Cells(ChunkPos, Vec<u8>),
    /// A chunk has gone out of view.
    Forget(ChunkPos),
}

impl Packet {
    pub fn size(&self) -> usize {
        size_of::<ChunkPos>() + if let Self::Cells(_, bytes) = self { bytes.len() } else { 0 }
    }
}

#[derive(Default)]
pub struct Client {
    mirrors: BTreeMap<ChunkPos, Mirror>,
}

impl Client {
    pub fn receive(&mut self, packet: Packet) -> Result<()> {
        match packet {
            Packet::Cells(chunk, bytes) => self.mirrors.entry(chunk).or_default().apply(&Delta::from_bytes(&bytes)?),
            Packet::Forget(chunk) => drop(self.mirrors.remove(&chunk)),
        }
        Ok(())
    }

    /// Checks that it has just the chunks of `view`, and that every cell of them looks as it does in `world`.
    pub fn assert_mirrors(&self, world: &World, view: &BTreeSet<ChunkPos>) {
        assert!(self.mirrors.keys().eq(view));
        for (&chunk, mirror) in &self.mirrors {
            let cells = cells_of(chunk);
            let mut states = vec![States::NONE; cells.volume() as usize];
            world.read_states(cells.from, cells.to, &mut states).expect("the slice is as long as the box");
            for (cell, states) in cells.cells().zip(states) {
                let real = (world.material_at(cell), states & States::VISIBLE);
                assert_eq!(mirror.cell(cell), real, "{cell:?} on tick {}", world.tick());
            }
        }
    }
}
