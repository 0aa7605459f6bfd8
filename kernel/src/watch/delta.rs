//! What changed, in a form to send to a client.
//!
//! Cells side by side mostly change alike, above all in a keyframe, so a delta holds runs of them.

use emberfield_layout::{ChunkPos, EDGE, LocalCell};
use serde::{Serialize, Serializer};

use crate::error::{Error, Result};
use crate::event::Cause;
use crate::save::{Kind, Reader, damaged, pack, unpack};
use crate::units::Ticks;
use crate::{CellBox, CellPos, MaterialId, States};

/// The causes in the order of their bytes.
const CAUSES: [Option<Cause>; 6] =
    [None, Some(Cause::Host), Some(Cause::Burnt), Some(Cause::Melted), Some(Cause::Frozen), Some(Cause::Blast)];
/// Bytes for each run, before compression.
const RECORD: usize = 19;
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

/// The place of a cell in a delta's order.
#[inline]
fn rank(cell: CellPos) -> (ChunkPos, LocalCell) {
    (ChunkPos::of(cell), LocalCell::of(cell))
}

/// One change, made to some cells from its own eastward, all in one chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Run {
    pub first: CellChange,
    pub length: u8,
}

impl Run {
    /// The change to the cell this many east of the first.
    #[inline]
    fn nth(&self, step: u8) -> CellChange {
        let [x, y, z] = self.first.at;
        CellChange { at: [x + i32::from(step), y, z], ..self.first }
    }

    /// Its bytes, where the run before it started at `last`.
    #[inline]
    fn record(&self, last: CellPos) -> [u8; RECORD] {
        let (mut record, CellChange { at, was, material, states, cause }) = ([self.length; RECORD], self.first);
        for (axis, bytes) in record.as_chunks_mut().0[..3].iter_mut().enumerate() {
            *bytes = at[axis].wrapping_sub(last[axis]).to_le_bytes();
        }
        let cause = CAUSES.iter().position(|&listed| listed == cause).unwrap_or(0) as u8;
        record[12..18]
            .copy_from_slice([was.0.to_le_bytes(), material.0.to_le_bytes(), [states.0, cause]].as_flattened());
        record
    }

    fn from_record(record: &[u8; RECORD], mut at: CellPos) -> Result<Self> {
        let mut record = Reader(record);
        for part in &mut at {
            *part = part.wrapping_add(i32::from_le_bytes(record.array()?));
        }
        let (was, material) = (u16::from_le_bytes(record.array()?), u16::from_le_bytes(record.array()?));
        let [states, cause, length] = record.array()?;
        let cause = *CAUSES
            .get(usize::from(cause))
            .ok_or_else(|| Error::Unreadable(format!("a delta has the unknown cause {cause}")))?;
        if !(1..=EDGE - LocalCell::of(at).x()).contains(&length.into()) {
            return Err(damaged("a run of cells does not fit in its chunk"));
        }
        let first =
            CellChange { at, was: MaterialId(was), material: MaterialId(material), states: States(states), cause };
        Ok(Self { first, length })
    }
}

/// Changed cells, each once: chunk by chunk, and within a chunk by y, then z, then x.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Delta {
    pub(super) tick: Ticks,
    #[serde(rename = "changes", serialize_with = "cell_by_cell")]
    pub(super) runs: Vec<Run>,
}

fn changes_of(runs: &[Run]) -> impl Iterator<Item = CellChange> + Clone {
    runs.iter().flat_map(|run| (0..run.length).map(|step| run.nth(step)))
}

fn cell_by_cell<S: Serializer>(runs: &[Run], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(changes_of(runs))
}

impl Delta {
    /// The delta of `changes`, of which those to one cell must be in the order that they happened.
    pub(super) fn new(tick: Ticks, mut changes: Vec<CellChange>) -> Self {
        changes.sort_by_key(|change| rank(change.at));
        changes.dedup_by(|second, first| {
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
        let goes_on = |&first: &CellChange, next: &CellChange| {
            LocalCell::of(first.at).x() < EDGE - 1 && Run { first, length: 1 }.nth(1) == *next
        };
        let runs = changes.chunk_by(goes_on).map(|alike| Run { first: alike[0], length: alike.len() as u8 });
        Self { tick, runs: runs.collect() }
    }

    /// The tick count that it brings a mirror up to.
    pub fn tick(&self) -> Ticks {
        self.tick
    }

    /// The changes.
    pub fn changes(&self) -> impl Iterator<Item = CellChange> + Clone {
        changes_of(&self.runs)
    }

    /// Whether it changes no cell.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// The part of it that is inside a box.
    pub fn within(&self, from: CellPos, to: CellPos) -> Self {
        let cells = CellBox::new(from, to);
        let clipped = self.runs.iter().filter_map(|run| {
            let inside = cells.intersection(CellBox { from: run.first.at, to: run.nth(run.length - 1).at })?;
            Some(Run { first: CellChange { at: inside.from, ..run.first }, length: inside.size()[0] as u8 })
        });
        Self { tick: self.tick, runs: clipped.collect() }
    }

    /// Adds a later delta, so that applying this one does the work of both.
    pub fn merge(&mut self, later: &Self) {
        *self = Self::new(later.tick, self.changes().chain(later.changes()).collect());
    }

    /// The delta as bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        pack(Kind::Delta, 1, None, |_| {
            let (count, mut last) = (self.runs.len(), [0; 3]);
            let (mut bytes, mut records) = (vec![0; size_of::<Ticks>() + count * RECORD], Vec::new());
            let (tick, columns) = bytes.split_at_mut(size_of::<Ticks>());
            tick.copy_from_slice(&self.tick.to_le_bytes());
            for (first, runs) in (0..).step_by(BATCH).zip(self.runs.chunks(BATCH)) {
                records.clear();
                records.extend(runs.iter().map(|run| run.record(std::mem::replace(&mut last, run.first.at))));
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
        let (tick, count) = (u64::from_le_bytes(reader.array()?), reader.0.len() / RECORD);
        let mut runs = Vec::<Run>::with_capacity(count);
        for number in 0..count {
            let record = std::array::from_fn(|place| reader.0[place * count + number]);
            let run = Run::from_record(&record, runs.last().map_or([0; 3], |last| last.first.at))?;
            if runs.last().is_some_and(|last| rank(last.nth(last.length - 1).at) >= rank(run.first.at)) {
                return Err(damaged("its cells are out of order"));
            }
            runs.push(run);
        }
        Ok(Self { tick, runs })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_back(runs: &[(CellPos, u8)]) -> Result<Delta> {
        let change =
            |at| CellChange { at, was: MaterialId::VOID, material: MaterialId::AIR, states: States::NONE, cause: None };
        let runs = runs.iter().map(|&(at, length)| Run { first: change(at), length }).collect();
        Delta::from_bytes(&Delta { tick: 0, runs }.to_bytes())
    }

    #[test]
    fn runs_that_leave_their_chunk_overlap_or_go_backwards_are_refused() {
        let last = [i32::MAX - 1; 3];
        assert_eq!(
            read_back(&[([-32, 9, 0], 32), ([0; 3], 4), ([4, 0, 0], 1), (last, 2)]).unwrap().changes().count(),
            39
        );
        for (runs, cause) in [
            (&[([0; 3], 0)][..], "does not fit"),
            (&[([30, 0, 0], 3)], "does not fit"),
            (&[(last, 3)], "does not fit"),
            (&[([0; 3], 4), ([3, 0, 0], 1)], "out of order"),
            (&[([32, 0, 0], 1), ([0, 1, 0], 1)], "out of order"),
        ] {
            assert!(read_back(runs).unwrap_err().to_string().contains(cause), "{runs:?}");
        }
    }
}
