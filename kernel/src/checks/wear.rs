//! What a check does to nearly every burning block, a row at a time: it takes damage, and burns on.

use emberfield_layout::{Band, Chunk, EDGE, LocalCell, Mask};

use crate::chance::Chance;
use crate::simd::*;
use crate::tables::{Tables, Traits};
use crate::{CellPos, MaterialId};

/// The fire damage, hit points and odds of going out of a chunk's materials, cut down to 15 bits.
#[derive(Default)]
pub(super) struct Wear {
    lookups: [Lookup; 3],
    looked_up: [Band; 3],
}

impl Wear {
    pub fn new(tables: &Tables, palette: &[MaterialId]) -> Self {
        let numbers: [fn(&Traits) -> u64; 3] = [
            |traits| traits.checks.fire_damage.into(),
            |traits| if traits.flammable { traits.checks.max_damage.into() } else { 0 },
            |traits| traits.checks.goes_out.0 >> 17,
        ];
        let mut wear = Self::default();
        for (lookup, number) in wear.lookups.iter_mut().zip(numbers) {
            lookup.fill(palette.iter().map(|&material| number(tables.traits(material)).try_into().unwrap_or(i16::MAX)));
        }
        wear
    }

    /// Hurts those `cells` that are sure to burn on, in the band that starts at `first`, and returns them.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &mut self,
        simd: S,
        chunk: &mut Chunk,
        first: CellPos,
        cells: &Mask,
        goes_out: Chance,
    ) -> Mask {
        let (band, mut cells) = (LocalCell::of(first).band(), RowsOf::new(load(simd, &cells.0)));
        expand(simd, &chunk.materials, band, self.lookups.each_ref(), self.looked_up.each_mut());
        let [.., low, high, _] = &mut chunk.planes;
        let (low, high, [damage, hit_points, odds]) = (low.band_mut(band), high.band(band), &self.looked_up);
        to_mask(mask_where!(simd, |row| {
            let mut worn = cells.next();
            if worn.any() {
                let mut draws = [0; EDGE];
                for (x, draw) in (first[0]..).zip(&mut draws) {
                    *draw = goes_out.at([x, first[1], first[2] + row as i32]).below(1 << 15) as i16;
                }
                let before = load(simd, &low.0[row]);
                let after = before.saturating_add(&damage.0[row]);
                worn &= (before >> 15 | &high.0[row]).equals(0)
                    & after.below(&hit_points.0[row])
                    & load(simd, &draws).above(&odds.0[row]);
                worn.select(after, before).store(&mut low.0[row]);
            }
            worn
        }))
    }
}
