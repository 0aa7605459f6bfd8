//! A chunk is swept a *slab* of four layers at a time, and each stage of the tick takes all of a slab's bands before
//! the next begins. The whole tick has more code and scratch space than the nearest caches hold, but one stage does not.

use std::ops::{Index, IndexMut};

use emberfield_layout::{BANDS, Bands};

/// Bands in a slab.
pub(super) const SLAB: usize = 8;
/// The top layer of every slab.
pub(super) const TOPS: Bands = Bands((u64::MAX / ((1 << SLAB) - 1)) * (0b11 << (SLAB - 2)));

/// The lowest slab that has any of `bands`, if there are any: those of them that it has.
#[inline(always)]
pub(super) fn first_slab(bands: Bands) -> Bands {
    bands & Bands((u64::MAX >> (BANDS - SLAB)) << (bands.0.trailing_zeros() as usize % BANDS / SLAB * SLAB))
}

/// An item for each band of the slab in hand, found by the band's number in its chunk.
#[derive(Clone, Copy)]
pub(super) struct Slab<T>([T; SLAB]);

impl<T: Copy> Slab<T> {
    #[inline(always)]
    pub fn splat(item: T) -> Self {
        Self([item; SLAB])
    }
}

impl<T: Copy + Default> Default for Slab<T> {
    fn default() -> Self {
        Self::splat(T::default())
    }
}

impl<T> Index<usize> for Slab<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, band: usize) -> &T {
        &self.0[band % SLAB]
    }
}

impl<T> IndexMut<usize> for Slab<T> {
    #[inline(always)]
    fn index_mut(&mut self, band: usize) -> &mut T {
        &mut self.0[band % SLAB]
    }
}
