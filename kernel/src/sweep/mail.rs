//! What bodies send to cells on one tick. It stays where it was written, and each chunk is told where to find its own.

use std::ops::Range;

use emberfield_layout::{Band, EDGE, Mask};
use wide::i16x8;

use crate::simd::prefetch;
use crate::tables::SignalKind;

/// What eight cells of a band are sent, from the one at `first` on.
struct Dose {
    first: u16,
    values: [i16; 8],
}

/// Some doses of one signal for one band.
pub(crate) struct Parcel {
    pub band: u8,
    pub signal: u8,
    doses: Range<u32>,
}

/// Some parcels for one chunk: which of the tick's outboxes has them, and where.
#[derive(Clone, Debug)]
pub(crate) struct Bundle {
    outbox: u32,
    parcels: Range<u32>,
}

/// What the bodies of one task send.
#[derive(Default)]
pub(crate) struct Outbox {
    /// The slot of a chunk, and a run of parcels that are for it.
    runs: Vec<(u32, Range<u32>)>,
    parcels: Vec<Parcel>,
    doses: Vec<Dose>,
}

impl Outbox {
    /// Sends a signal to some rows of the strip from `x` on, in a band of the chunk in a slot.
    #[inline(always)]
    pub fn add(
        &mut self,
        (slot, band, signal): (u32, usize, usize),
        x: usize,
        rows: impl Iterator<Item = (usize, i16x8)>,
    ) {
        let start = self.doses.len() as u32;
        for (row, values) in rows {
            self.doses.push(Dose { first: (row * EDGE + x) as u16, values: values.to_array() });
        }
        let doses = start..self.doses.len() as u32;
        if doses.is_empty() {
            return;
        }
        let number = self.parcels.len() as u32;
        self.parcels.push(Parcel { band: band as u8, signal: signal as u8, doses });
        match self.runs.last_mut() {
            Some((to, run)) if *to == slot => run.end += 1,
            _ => self.runs.push((slot, number..number + 1)),
        }
    }

    /// Asks for the start of one of its parcels, which another thread may have written.
    #[inline]
    pub fn prefetch(&self, parcel: &Parcel) {
        prefetch(&self.doses[parcel.doses.start as usize], 0);
    }

    /// Adds one of its parcels to what the cells of its band have `received`. Returns the rows, as a lane of a mask.
    #[inline]
    pub fn deliver(&self, parcel: &Parcel, kind: &SignalKind, received: &mut Band) -> i16 {
        self.doses[parcel.doses.start as usize..parcel.doses.end as usize].iter().fold(0, |rows, dose| {
            let cells = &mut received.0.as_flattened_mut()[usize::from(dose.first)..].as_chunks_mut().0[0];
            *cells = kind.combine_strips(i16x8::from_array(*cells), i16x8::from_array(dose.values)).to_array();
            rows | Mask::bit(usize::from(dose.first) / EDGE)
        })
    }
}

/// Every outbox of the tick.
#[derive(Default)]
pub(crate) struct Mail {
    outboxes: Vec<Outbox>,
    used: usize,
}

impl Mail {
    pub fn clear(&mut self) {
        self.used = 0;
    }

    /// Empties an outbox, and returns its bundles with the slots that they are for.
    pub fn accept(&mut self, outbox: &mut Outbox) -> impl Iterator<Item = (u32, Bundle)> {
        let number = self.used;
        self.used += 1;
        self.outboxes.resize_with(self.outboxes.len().max(self.used), Outbox::default);
        std::mem::swap(&mut self.outboxes[number], outbox);
        outbox.parcels.clear();
        outbox.doses.clear();
        let runs = self.outboxes[number].runs.drain(..);
        runs.map(move |(slot, parcels)| (slot, Bundle { outbox: number as u32, parcels }))
    }

    /// Each parcel of some bundles, with its outbox.
    #[inline]
    pub fn open<'a>(&'a self, bundles: &'a [Bundle]) -> impl Iterator<Item = (&'a Outbox, &'a Parcel)> {
        bundles.iter().flat_map(|Bundle { outbox, parcels }| {
            let outbox = &self.outboxes[*outbox as usize];
            outbox.parcels[parcels.start as usize..parcels.end as usize].iter().map(move |parcel| (outbox, parcel))
        })
    }
}
