//! Finding the place of a material, or of a row of them, in a chunk's palette.

use smallvec::SmallVec;
use wide::i16x8;

use crate::{EDGE, MaterialId, Row};

pub(crate) type Palette = SmallVec<MaterialId, 12>;

/// The place of `material` in the palette, where it is added if need be.
#[inline]
pub(crate) fn enlist(palette: &mut Palette, material: MaterialId) -> u16 {
    palette.iter().position(|&listed| listed == material).unwrap_or_else(|| {
        palette.push(material);
        palette.len() - 1
    }) as u16
}

/// Up to this many entries, comparing a whole row with each is quicker than looking each cell up.
const SHORT: usize = 16;

/// The place of each cell of a row, if all are in the palette.
#[inline(always)]
fn compare_row(palette: &[MaterialId], row: &Row<MaterialId>) -> Option<Row<u16>> {
    let cells: [i16x8; 4] = bytemuck::cast(*row);
    // A cell's count is that of the entries from its own on, and so zero if it has none.
    let (mut found, mut counts) = ([i16x8::ZERO; 4], [i16x8::ZERO; 4]);
    for material in palette.iter().map(|material| i16x8::splat(material.0 as i16)) {
        for part in 0..4 {
            found[part] |= cells[part].simd_eq(material);
            counts[part] += found[part];
        }
    }
    let places = counts.map(|minus_count| i16x8::splat(palette.len() as i16) + minus_count);
    (found[0] & found[1] & found[2] & found[3]).all().then(|| bytemuck::cast(places))
}

/// Remembers places in one palette by a material's low byte, to save searching for each cell.
pub(crate) struct Finder {
    materials: [MaterialId; 256],
    places: [u16; 256],
}

#[inline]
fn slot(material: MaterialId) -> usize {
    usize::from(material.0 as u8)
}

impl Finder {
    pub fn new() -> Self {
        // No material matches its own slot's first guess.
        Self { materials: std::array::from_fn(|slot| MaterialId(slot as u16 + 1)), places: [0; 256] }
    }

    /// [`enlist`] for each cell of a row.
    #[inline(always)]
    pub fn enlist_row(&mut self, palette: &mut Palette, row: &Row<MaterialId>) -> Row<u16> {
        if row.iter().fold(0, |differs, cell| differs | cell.0 ^ row[0].0) == 0 {
            return [self.enlist(palette, row[0]); EDGE];
        }
        if let Some(places) = (palette.len() <= SHORT).then(|| compare_row(palette, row)).flatten() {
            return places;
        }
        // Guessing the whole row and then checking it needs no branch for each cell.
        let (mut places, mut missed) = ([0; EDGE], 0);
        for (place, &material) in places.iter_mut().zip(row) {
            missed |= self.materials[slot(material)].0 ^ material.0;
            *place = self.places[slot(material)];
        }
        if missed != 0 {
            places.iter_mut().zip(row).for_each(|(place, &material)| *place = self.enlist(palette, material));
        }
        places
    }

    #[inline]
    fn enlist(&mut self, palette: &mut Palette, material: MaterialId) -> u16 {
        let slot = slot(material);
        if self.materials[slot] != material {
            (self.materials[slot], self.places[slot]) = (material, enlist(palette, material));
        }
        self.places[slot]
    }
}
