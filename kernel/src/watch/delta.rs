//! What changed, in a form to send to a client, and a client's copy of the world.

use emberfield_layout::{ChunkPos, LocalCell, Materials, Plane};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::event::{Cause, in_order};
use crate::save::{Kind, Reader, pack, unpack};
use crate::units::Ticks;
use crate::{CellBox, CellPos, MaterialId, States};

/// The causes in the order of their bytes.
const CAUSES: [Option<Cause>; 6] =
    [None, Some(Cause::Host), Some(Cause::Burnt), Some(Cause::Melted), Some(Cause::Frozen), Some(Cause::Blast)];
/// Bytes for each change, before compression.
const RECORD: usize = 18;
/// Records that are taken apart together, while they are in the cache.
const BATCH: usize = 1024;

/// A cell whose material or visible state changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct CellChange {
    /// The cell.
    pub at: CellPos,
    /// Its material before.
    pub was: MaterialId,
    /// Its material now.
    pub material: MaterialId,
    /// Its visible states now.
    pub states: States,
    /// Why its material changed, if it did.
    pub cause: Option<Cause>,
}

impl CellChange {
    /// The change from void to a cell with this material and these states.
    #[inline]
    pub(super) fn loaded(at: CellPos, material: MaterialId, states: States) -> Self {
        Self { at, was: MaterialId::VOID, material, states: states & States::VISIBLE, cause: Some(Cause::Host) }
    }

    /// Its bytes, where the change before it was at `last`.
    #[inline]
    fn record(&self, last: CellPos) -> [u8; RECORD] {
        let mut record = [0; RECORD];
        for (axis, bytes) in record.as_chunks_mut().0[..3].iter_mut().enumerate() {
            *bytes = self.at[axis].wrapping_sub(last[axis]).to_le_bytes();
        }
        let cause = CAUSES.iter().position(|&cause| cause == self.cause).unwrap_or(0) as u8;
        record[12..].copy_from_slice(
            [self.was.0.to_le_bytes(), self.material.0.to_le_bytes(), [self.states.0, cause]].as_flattened(),
        );
        record
    }
}

/// Changed cells, each once, ordered by y, then z, then x.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Delta {
    tick: Ticks,
    changes: Vec<CellChange>,
}

impl Delta {
    pub(super) fn new(tick: Ticks, mut changes: Vec<CellChange>) -> Self {
        // Sorting would first allocate room to merge in.
        if !changes.is_sorted_by_key(|change| in_order(change.at)) {
            changes.sort_by_key(|change| in_order(change.at));
        }
        Self { tick, changes }
    }

    /// The tick count that it brings a mirror up to.
    pub fn tick(&self) -> Ticks {
        self.tick
    }

    /// The changes.
    pub fn changes(&self) -> &[CellChange] {
        &self.changes
    }

    /// The part of it that is inside a box.
    pub fn within(&self, from: CellPos, to: CellPos) -> Self {
        let cells = CellBox::new(from, to);
        Self {
            tick: self.tick,
            changes: self.changes.iter().copied().filter(|change| cells.contains(change.at)).collect(),
        }
    }

    /// Adds a later delta, so that applying this one does the work of both.
    pub fn merge(&mut self, later: &Self) {
        *self = Self::new(later.tick, [&self.changes[..], &later.changes].concat());
        self.changes.dedup_by(|second, first| {
            let same = first.at == second.at;
            if same {
                *first = CellChange {
                    was: first.was,
                    cause: second.cause.or(first.cause).filter(|_| first.was != second.material),
                    ..*second
                };
            }
            same
        });
    }

    /// The delta as bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        pack(Kind::Delta, 1, None, |_| {
            let (count, mut last) = (self.changes.len(), [0; 3]);
            let (mut bytes, mut records) = (vec![0; size_of::<Ticks>() + count * RECORD], Vec::new());
            let (tick, columns) = bytes.split_at_mut(size_of::<Ticks>());
            tick.copy_from_slice(&self.tick.to_le_bytes());
            for (first, changes) in (0..).step_by(BATCH).zip(self.changes.chunks(BATCH)) {
                records.clear();
                records.extend(changes.iter().map(|change| change.record(std::mem::replace(&mut last, change.at))));
                // Like bytes of all the records go together, where they compress far better.
                for (place, column) in (0..RECORD).zip(columns.chunks_mut(count)) {
                    column[first..].iter_mut().zip(&records).for_each(|(byte, record)| *byte = record[place]);
                }
            }
            bytes
        })
    }

    /// The delta that was written as `bytes`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let block = unpack(Kind::Delta, bytes)?[0].open()?;
        let mut reader = Reader(&block);
        let (tick, count, mut at) = (u64::from_le_bytes(reader.array()?), reader.0.len() / RECORD, [0_i32; 3]);
        let changes = (0..count).map(|number| {
            let record: [u8; RECORD] = std::array::from_fn(|place| reader.0[place * count + number]);
            let mut record = Reader(&record);
            for part in &mut at {
                *part = part.wrapping_add(i32::from_le_bytes(record.array()?));
            }
            let [was, material] = [record.array()?, record.array()?].map(|id| MaterialId(u16::from_le_bytes(id)));
            let [states, cause] = record.array()?;
            let cause = *CAUSES
                .get(usize::from(cause))
                .ok_or_else(|| Error::Unreadable(format!("a delta has the unknown cause {cause}")))?;
            Ok(CellChange { at, was, material, states: States(states), cause })
        });
        Ok(Self::new(tick, changes.collect::<Result<_>>()?))
    }
}

/// The materials and visible states of a world, kept up to date by deltas. It starts as void.
#[derive(Clone, Debug, Default)]
pub struct Mirror {
    chunks: FxHashMap<ChunkPos, (Materials, Plane<u8>)>,
}

impl Mirror {
    /// Applies a delta or a keyframe.
    pub fn apply(&mut self, delta: &Delta) {
        for change in &delta.changes {
            let (position, cell) = (ChunkPos::of(change.at), LocalCell::of(change.at));
            let (materials, states) = self.chunks.entry(position).or_default();
            materials.set(cell, change.material);
            states.set(cell, change.states.0);
            if !materials.present().some() {
                self.chunks.remove(&position);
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
