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
#[derive(Clone, Debug)]
pub(crate) struct Parcel {
    pub band: u8,
    pub signal: u8,
    /// Which of the tick's lists of doses has them, and where.
    list: u16,
    doses: Range<u32>,
}

/// What the bodies of one task send.
#[derive(Default)]
pub(crate) struct Outbox {
    /// With the slot of the chunk that each is for.
    parcels: Vec<(u32, Parcel)>,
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
        if !doses.is_empty() {
            self.parcels.push((slot, Parcel { band: band as u8, signal: signal as u8, list: 0, doses }));
        }
    }
}

/// The doses of every outbox.
#[derive(Default)]
pub(crate) struct Mail {
    lists: Vec<Vec<Dose>>,
    used: usize,
}

impl Mail {
    pub fn clear(&mut self) {
        self.used = 0;
    }

    /// Empties an outbox, and returns its parcels with the slots that they are for.
    pub fn accept(&mut self, outbox: &mut Outbox) -> impl Iterator<Item = (u32, Parcel)> {
        let list = self.used;
        self.used += 1;
        self.lists.resize_with(self.lists.len().max(self.used), Vec::new);
        std::mem::swap(&mut self.lists[list], &mut outbox.doses);
        outbox.doses.clear();
        outbox.parcels.drain(..).map(move |(slot, parcel)| (slot, Parcel { list: list as u16, ..parcel }))
    }

    /// Asks for the start of a parcel, which another thread may have written.
    #[inline]
    pub fn prefetch(&self, parcel: &Parcel) {
        (0..2).for_each(|line| prefetch(&self.lists[usize::from(parcel.list)][parcel.doses.start as usize], line));
    }

    /// Adds a parcel to what the cells of its band have `received`. Returns the rows, as a lane of a mask.
    #[inline]
    pub fn deliver(&self, parcel: &Parcel, kind: &SignalKind, received: &mut Band) -> i16 {
        let doses = &self.lists[usize::from(parcel.list)][parcel.doses.start as usize..parcel.doses.end as usize];
        doses.iter().fold(0, |rows, dose| {
            let cells = &mut received.0.as_flattened_mut()[usize::from(dose.first)..].as_chunks_mut().0[0];
            *cells = kind.combine_strips(i16x8::from_array(*cells), i16x8::from_array(dose.values)).to_array();
            rows | Mask::bit(usize::from(dose.first) / EDGE)
        })
    }
}
