//! Some bands of some chunks, which any number of threads can add to at once.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use emberfield_layout::Bands;

/// Only adding may overlap in time: the end of a batch orders it before all else. The order of the list depends on
/// the threads, and so must never shape a result.
#[derive(Default)]
pub(crate) struct Roll {
    /// By slot.
    bands: Vec<AtomicU64>,
    /// The slots that have any, as far as `count`.
    listed: Vec<AtomicU32>,
    count: AtomicUsize,
}

impl Roll {
    /// Makes room for this many slots.
    pub fn reserve(&mut self, slots: usize) {
        if self.bands.len() < slots {
            self.bands.resize_with(slots, AtomicU64::default);
            self.listed.resize_with(slots, AtomicU32::default);
        }
    }

    #[inline]
    pub fn add(&self, slot: u32, bands: Bands) {
        if (bands & !self.bands(slot)).some() && self.bands[slot as usize].fetch_or(bands.0, Relaxed) == 0 {
            self.listed[self.count.fetch_add(1, Relaxed)].store(slot, Relaxed);
        }
    }

    /// Drops all but `kept` of a chunk's bands. Nothing may be added afterwards, until it is cleared.
    #[inline]
    pub fn trim(&self, slot: u32, kept: Bands) -> Bands {
        let bands = self.bands(slot) & kept;
        self.bands[slot as usize].store(bands.0, Relaxed);
        bands
    }

    #[inline]
    pub fn bands(&self, slot: u32) -> Bands {
        Bands(self.bands[slot as usize].load(Relaxed))
    }

    pub fn slots(&self) -> impl ExactSizeIterator<Item = u32> {
        self.listed[..self.count.load(Relaxed)].iter().map(|slot| slot.load(Relaxed))
    }

    /// Replaces the contents of `into` with the slots, lowest first.
    pub fn sorted(&self, into: &mut Vec<u32>) {
        into.clear();
        // Where a good share of the slots is listed, looking at all is quicker than sorting.
        if self.slots().len() * 16 < self.bands.len() {
            into.extend(self.slots());
            return into.sort_unstable();
        }
        into.resize(self.slots().len() + 1, 0);
        let mut found = 0;
        for slot in 0..self.bands.len() as u32 {
            into[found] = slot;
            found += usize::from(self.bands(slot).some());
        }
        into.truncate(found);
    }

    pub fn clear(&mut self) {
        self.slots().for_each(|slot| self.bands[slot as usize].store(0, Relaxed));
        self.count = AtomicUsize::new(0);
    }

    pub fn memory(&self) -> usize {
        self.bands.capacity() * (size_of::<u64>() + size_of::<u32>())
    }
}
