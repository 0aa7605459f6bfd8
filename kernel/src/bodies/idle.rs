//! Most bodies are *idle*: they hold nothing, keep nothing, send nothing and do not drift. One word stands for all but
//! the position of each, which spares the survey from reading its other columns.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::States;
use crate::limits::BODY_RADIUS;
use crate::simd::prefetch;
use crate::units::PER_CELL;

/// All that a body's surroundings depend on, but for its position.
#[derive(Clone, Copy)]
pub(super) struct Profile {
    pub radius: i64,
    pub kind: u32,
    pub states: States,
}

/// Set in the word of every idle body. Below it are a radius, states and a kind, in 23, 8 and 32 bits.
const IDLE: u64 = 1 << 63;
const _: () = assert!(BODY_RADIUS as i64 * PER_CELL < 1 << 23);

/// The bodies that are known to be idle, by slot. Each task writes only those of its own.
#[derive(Default)]
pub(super) struct Idlers(Vec<AtomicU64>);

impl Idlers {
    pub fn resize(&mut self, slots: usize) {
        self.0.resize_with(slots, AtomicU64::default);
    }

    #[inline]
    pub fn prefetch(&self, slot: usize) {
        prefetch(self.0.as_ptr().wrapping_add(slot), 0);
    }

    #[inline]
    pub fn get(&self, slot: usize) -> Option<Profile> {
        let word = self.0[slot].load(Relaxed).checked_sub(IDLE)?;
        Some(Profile { radius: (word >> 40) as i64, states: States((word >> 32) as u8), kind: word as u32 })
    }

    #[inline]
    pub fn remember(&self, slot: usize, Profile { radius, states, kind }: Profile) {
        self.0[slot].store(IDLE | (radius as u64) << 40 | u64::from(states.0) << 32 | u64::from(kind), Relaxed);
    }

    /// Must be called when anything about a body changes, but for its position.
    #[inline]
    pub fn forget(&mut self, slot: usize) {
        self.0.get_mut(slot).into_iter().for_each(|word| *word.get_mut() = 0);
    }
}
