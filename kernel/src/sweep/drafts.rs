//! Working copies of one quantity of a slab, so that a plane is written only where it changes.

use emberfield_layout::{Band, Bands, Materials, Plane};

use super::classify::stir_of;
use super::slab::Slab;
use crate::cells::Stir;
use crate::simd::*;
use crate::units::Level;

#[derive(Default)]
pub(super) struct Drafts {
    bands: Slab<Band>,
    started: Bands,
    /// The bands that stay awake, with their surroundings, whatever the rules do. They need no copy.
    pub in_place: Bands,
    spare: Band,
}

impl Drafts {
    /// Starts those of some bands of water, charge or poison, with `fade` taken from every cell.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, simd: S, plane: &Plane, bands: Bands, fade: Level) {
        self.started = bands;
        for band in bands {
            for (old, new) in plane.band(band).0.iter().zip(&mut self.bands[band].0) {
                (load(simd, old).max(fade) - fade).store(new);
            }
        }
    }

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

    /// Raises the drafts to what their materials hold, if there is a table of that, and writes those that then differ
    /// from the plane. Returns what that stirs.
    #[inline(always)]
    pub fn commit<S: Simd>(
        &mut self,
        simd: S,
        plane: &mut Plane,
        (materials, held): (&Materials, Option<&Lookup>),
        reach: usize,
        wanted: &mut Wanted,
    ) -> Stir {
        let mut stir = Stir::default();
        for band in std::mem::take(&mut self.started) {
            let (old, new) = (plane.band(band), &mut self.bands[band]);
            let same = if let Some(held) = held {
                let held = held.of(simd, materials, band, &mut self.spare);
                either_way!(held => mask_where!(simd, |row| {
                    let level = held.row(row).max(&new.0[row]);
                    level.store(&mut new.0[row]);
                    level.equals(&old.0[row])
                }))
            } else {
                mask_where!(simd, |row| load(simd, &new.0[row]).equals(&old.0[row]))
            };
            if let Some(differs) = (!same).if_any() {
                wanted.fetch_some();
                stir.merge(stir_of(band, differs, reach));
                let (rows, _) = RowsOf::occupied(differs);
                plane.band_mut(band).0[rows.clone()].copy_from_slice(&new.0[rows]);
            }
        }
        stir
    }
}
