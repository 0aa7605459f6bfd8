//! For each band of a chunk, its cells of each set of materials.
//!
//! Among the few materials of one chunk, most sets are empty or the same as another. Those share a mask, which leaves
//! the sweep about a third as many to read.

use std::ops::Index;

use emberfield_layout::{Bands, Mask};
use smallvec::SmallVec;

use super::shelf::Shelf;
use crate::MaterialId;
use crate::tables::Tables;

type Numbers = SmallVec<u32, 16>;

fn zeros(count: usize) -> Numbers {
    std::iter::repeat_n(0, count).collect()
}

#[derive(Debug)]
pub(crate) struct Sets {
    /// For each set, which of a band's masks is its.
    places: Numbers,
    masks: Shelf<Mask>,
    /// For each of those, the first set that has it.
    firsts: Numbers,
    /// The materials that the sets were compared on.
    palette: SmallVec<MaterialId, 16>,
}

/// The masks of one band, by set.
#[derive(Clone, Copy)]
pub(crate) struct BandSets<'a> {
    pub places: &'a [u32],
    pub masks: &'a [Mask],
}

impl<'a> BandSets<'a> {
    #[inline(always)]
    pub fn get(self, set: usize) -> &'a Mask {
        &self.masks[self.places[set] as usize]
    }
}

impl Index<usize> for BandSets<'_> {
    type Output = Mask;
    #[inline(always)]
    fn index(&self, set: usize) -> &Mask {
        self.get(set)
    }
}

impl Sets {
    pub fn new(count: usize) -> Self {
        let (places, firsts) = (zeros(count), zeros(1));
        Self { places, masks: Shelf::new(1), firsts, palette: SmallVec::new() }
    }

    /// Must be called when the chunk's palette may have changed. The masks of bands that have not changed stay right.
    pub fn fit(&mut self, palette: &[MaterialId], tables: &Tables) {
        if self.palette[..] == *palette {
            return;
        }
        self.palette = palette.into();
        let (mut places, mut firsts) = (zeros(self.places.len()), zeros(1));
        for traits in palette.iter().map(|&material| tables.traits(material)) {
            // For each place, where those of its sets go that disagree with its first about this material.
            let mut parted = zeros(firsts.len());
            for (set, place) in places.iter_mut().enumerate() {
                if traits.is_in(set) != traits.is_in(firsts[*place as usize] as usize) {
                    let parted = &mut parted[*place as usize];
                    if *parted == 0 {
                        *parted = firsts.len() as u32;
                        firsts.push(set as u32);
                    }
                    *place = *parted;
                }
            }
        }
        if places != self.places {
            self.masks.rearrange(firsts.iter().map(|&set| self.places[set as usize] as usize));
            (self.places, self.firsts) = (places, firsts);
        }
    }

    pub fn reserve(&mut self, bands: Bands) {
        self.masks.reserve(bands);
    }

    #[inline(always)]
    pub fn get(&self, band: usize) -> BandSets<'_> {
        BandSets { places: &self.places, masks: self.masks.get(band) }
    }

    /// The masks of a band, and for each a set that has it.
    #[inline(always)]
    pub fn get_mut(&mut self, band: usize) -> (&mut [Mask], &[u32]) {
        (self.masks.get_mut(band), &self.firsts)
    }

    pub fn memory(&self) -> usize {
        self.masks.memory()
    }
}
