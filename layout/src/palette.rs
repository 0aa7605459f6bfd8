//! Finding the place of a material, or of a row of them, in a chunk's palette.

use smallvec::SmallVec;
use wide::{i16x8, u8x16};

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

/// The place of each cell of a row, if all are in the palette and have ids that fit a byte.
#[inline(always)]
fn compare_row(palette: &[MaterialId], row: &Row<MaterialId>) -> Option<Row<u8>> {
    let [a, b, c, d]: [i16x8; 4] = bytemuck::cast(*row);
    let cells = [u8x16::narrow_i16x8(a, b), u8x16::narrow_i16x8(c, d)];
    // Each cell's place falls by one for each entry from its own on.
    let (mut found, mut places) = ([u8x16::ZERO; 2], [u8x16::splat(palette.len() as u8); 2]);
    for material in palette {
        for half in 0..2 {
            if let Ok(id) = u8::try_from(material.0) {
                found[half] |= cells[half].simd_eq(u8x16::splat(id));
            }
            places[half] += found[half];
        }
    }
    let fits = (a | b | c | d) & i16x8::splat(!0xff) == i16x8::ZERO;
    (fits && found[0] & found[1] == u8x16::splat(u8::MAX)).then(|| bytemuck::cast(places))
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

    /// [`enlist`] for each cell of a row: the low bytes of the places, and the high ones.
    #[inline(always)]
    pub fn enlist_row(&mut self, palette: &mut Palette, row: &Row<MaterialId>) -> [Row<u8>; 2] {
        if row.iter().fold(0, |differs, cell| differs | cell.0 ^ row[0].0) == 0 {
            let [low, high] = self.enlist(palette, row[0]).to_le_bytes();
            return [[low; EDGE], [high; EDGE]];
        }
        if let Some(places) = (palette.len() <= SHORT).then(|| compare_row(palette, row)).flatten() {
            return [places, [0; EDGE]];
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
        [places.map(|place| place as u8), places.map(|place| (place >> 8) as u8)]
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
