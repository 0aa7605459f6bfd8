//! A client's copy of the world, and the keyframes that start one.

use emberfield_layout::{ChunkPos, LocalCell, Materials, Plane};
use rustc_hash::FxHashMap;

use super::delta::{CellChange, Delta, Run};
use crate::event::Cause;
use crate::{CellBox, CellPos, MaterialId, States, World};

/// Rough nanoseconds for a chunk of a keyframe.
const KEYFRAME_COST: u64 = 50_000;

/// The materials and visible states of a world, kept up to date by deltas. It starts as void.
#[derive(Clone, Debug, Default)]
pub struct Mirror {
    chunks: FxHashMap<ChunkPos, (Materials, Plane<u8>)>,
}

impl Mirror {
    /// Applies a delta or a keyframe.
    pub fn apply(&mut self, delta: &Delta) {
        let chunk_of = |run: &Run| ChunkPos::of(run.first.at);
        for runs in delta.runs.chunk_by(|a, b| chunk_of(a) == chunk_of(b)) {
            let (materials, states) = self.chunks.entry(chunk_of(&runs[0])).or_default();
            for &Run { first, length } in runs {
                materials.set_run(LocalCell::of(first.at), length.into(), first.material);
                states.set_run(LocalCell::of(first.at), length.into(), first.states.0);
            }
            if !materials.present().some() {
                self.chunks.remove(&chunk_of(&runs[0]));
            }
        }
    }

    /// A cell's material and visible states.
    pub fn cell(&self, cell: CellPos) -> (MaterialId, States) {
        let (chunk, local) = (self.chunks.get(&ChunkPos::of(cell)), LocalCell::of(cell));
        chunk.map_or((MaterialId::VOID, States::NONE), |(materials, states)| {
            (materials.get(local), States(states.get(local)))
        })
    }
}

impl World {
    /// Every loaded cell of a box, as the delta that turns void into it.
    pub fn keyframe(&self, from: CellPos, to: CellPos) -> Delta {
        let (cells, map) = (CellBox::new(from, to), &self.cells.map);
        let slots = map.overlapping(cells).into_iter();
        let parts: Vec<_> = slots.filter_map(|slot| cells.intersection(map.position(slot).cells())).collect();
        let runs =
            self.scheduler.map(parts.len(), parts.len() as u64 * KEYFRAME_COST, |part| self.runs_in(parts[part]));
        Delta { tick: self.now.tick, runs: runs.concat() }
    }

    /// The keyframe of a box that is within one chunk.
    fn runs_in(&self, part @ CellBox { from, to }: CellBox) -> Vec<Run> {
        let (count, width) = (part.volume() as usize, part.size()[0]);
        let (mut materials, mut states) = (vec![MaterialId::VOID; count], vec![States::NONE; count]);
        let read = self.read_materials(from, to, &mut materials).and(self.read_states(from, to, &mut states));
        read.expect("the slices are as long as the box");
        let looks: Vec<u32> = std::iter::zip(&materials, &states)
            .map(|(material, &states)| u32::from(material.0) << 8 | u32::from((states & States::VISIBLE).0))
            .collect();
        let (mut runs, starts) = (Vec::new(), CellBox { from, to: [from[0], to[1], to[2]] }.cells());
        for ([mut x, y, z], row) in starts.zip(looks.chunks(width)) {
            let mut add = |alike: &[u32]| {
                let (material, states) = (MaterialId((alike[0] >> 8) as u16), States(alike[0] as u8));
                let first =
                    CellChange { at: [x, y, z], was: MaterialId::VOID, material, states, cause: Some(Cause::Host) };
                runs.extend((material != MaterialId::VOID).then_some(Run { first, length: alike.len() as u8 }));
                x += alike.len() as i32;
            };
            // Most rows are all one, which is far quicker to find out.
            if row[1..] == row[..width - 1] { add(row) } else { row.chunk_by(u32::eq).for_each(add) }
        }
        runs
    }
}
