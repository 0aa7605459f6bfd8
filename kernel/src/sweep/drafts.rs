//! Working copies of one quantity of a slab, so that a plane is written only where it changes.

use emberfield_layout::{Band, Bands, Plane};

use super::classify::stir_of;
use super::slab::Slab;
use crate::cells::Stir;
use crate::simd::*;

#[derive(Default)]
pub(super) struct Drafts {
    bands: Slab<Band>,
    started: Bands,
    /// The bands that stay awake, with their surroundings, whatever the rules do. They need no copy.
    pub in_place: Bands,
}

impl Drafts {
    #[inline(always)]
    pub fn of<'a>(&'a mut self, plane: &'a mut Plane, band: usize) -> &'a mut Band {
        if self.in_place.has(band) {
            return plane.band_mut(band);
        }
        if !self.started.has(band) {
            self.started |= Bands::one(band);
            self.bands[band] = *plane.band(band);
        }
        &mut self.bands[band]
    }

    /// Writes the drafts that differ from the plane, and returns what that stirs.
    #[inline(always)]
    pub fn commit<S: Simd>(&mut self, simd: S, plane: &mut Plane, reach: usize, wanted: &mut Wanted) -> Stir {
        let mut stir = Stir::default();
        for band in std::mem::take(&mut self.started) {
            let (old, new) = (plane.band(band), &self.bands[band]);
            let differs = !mask_where!(simd, |row| load(simd, &old.0[row]).equals(load(simd, &new.0[row])));
            if differs.any() {
                wanted.fetch_some();
                stir.merge(stir_of(simd, band, differs, reach));
                *plane.band_mut(band) = *new;
            }
        }
        stir
    }
}
