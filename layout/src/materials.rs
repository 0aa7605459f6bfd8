//! The material of each cell of a chunk: a palette, and an index into it for each cell.
//!
//! Indices are one byte, with a second plane of high bytes that exists only past 256 materials.
//! Bands outside `present` are void whatever their indices say, so a flat world stores one layer.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::palette::{Finder, Palette, enlist};
use crate::{Band, Bands, EDGE, LocalBox, LocalCell, Mask, Plane, ROWS, Row};

/// A material's number in its world.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    bytemuck::Pod,
    bytemuck::Zeroable,
)]
#[repr(transparent)]
pub struct MaterialId(pub u16);

impl MaterialId {
    /// Empty space.
    pub const AIR: Self = Self(0);
    /// What is not loaded.
    pub const VOID: Self = Self(u16::MAX);
}

/// The materials of one chunk.
#[derive(Clone, Debug)]
pub struct Materials {
    palette: Palette,
    low: Plane<u8>,
    high: Plane<u8>,
    present: Bands,
}

impl Default for Materials {
    fn default() -> Self {
        Self::uniform(MaterialId::VOID, Bands::NONE)
    }
}

impl Materials {
    /// `material` throughout the `present` bands, and void elsewhere. Owns no buffer.
    pub fn uniform(material: MaterialId, present: Bands) -> Self {
        Self { palette: SmallVec::from([material]), low: Plane::default(), high: Plane::default(), present }
    }

    /// Materials from their parts. Returns `None` if an index is past the end of the palette.
    pub fn from_parts(palette: &[MaterialId], [low, high]: [Plane<u8>; 2], present: Bands) -> Option<Self> {
        let materials = Self { palette: palette.into(), low, high, present };
        let highest = |band| match materials.high.exists() {
            false => usize::from(materials.low.band(band).cells().iter().copied().max().unwrap_or(0)),
            true => materials.indices(band).max().unwrap_or(0),
        };
        // One band without storage speaks for all the others.
        let mut checked = materials.mixed().chain((!materials.mixed()).next());
        checked.all(|band| highest(band) < palette.len()).then_some(materials)
    }

    /// Every material in the chunk, and perhaps some that have left it.
    #[inline]
    pub fn palette(&self) -> &[MaterialId] {
        &self.palette
    }

    /// The low and the high bytes of each cell's place in the palette.
    #[inline]
    pub fn index_planes(&self) -> [&Plane<u8>; 2] {
        [&self.low, &self.high]
    }

    /// The bands that hold something other than void.
    #[inline]
    pub fn present(&self) -> Bands {
        self.present
    }

    /// The bands that may hold more than one material.
    #[inline]
    pub fn mixed(&self) -> Bands {
        self.low.stored() | self.high.stored()
    }

    /// A cell's place in the palette. Meaningless outside the present bands.
    #[inline]
    pub fn index(&self, cell: LocalCell) -> usize {
        usize::from(self.low.get(cell)) | usize::from(self.high.get(cell)) << 8
    }

    /// The place in the palette of each cell of a present band.
    #[inline]
    pub fn indices(&self, band: usize) -> impl Iterator<Item = usize> {
        let bytes = self.low.band(band).cells().iter().zip(self.high.band(band).cells());
        bytes.map(|(&low, &high)| usize::from(low) | usize::from(high) << 8)
    }

    /// A cell's material.
    #[inline]
    pub fn get(&self, cell: LocalCell) -> MaterialId {
        if self.present.has(cell.band()) { self.palette[self.index(cell)] } else { MaterialId::VOID }
    }

    /// The material throughout each present band that is not [`mixed`](Self::mixed), if there can be such a band.
    #[inline]
    pub fn filler(&self) -> Option<MaterialId> {
        self.palette.get(usize::from(u16::from_le_bytes([self.low.filler(), self.high.filler()]))).copied()
    }

    /// The highest y, from that of `lowest` up its column, of a present cell whose material passes `test`.
    #[inline]
    pub fn highest(&self, lowest: LocalCell, test: impl Fn(MaterialId) -> bool) -> Option<usize> {
        let column = Bands(Bands::NORTH.0 << lowest.band()) & self.present;
        let mut bands = if self.filler().is_some_and(&test) { column } else { column & self.mixed() };
        loop {
            let band = bands.0.highest_one()? as usize;
            if test(self.palette[self.index(LocalCell::new(band, lowest.row(), lowest.x()))]) {
                return Some(band / 2);
            }
            bands.set(band, false);
        }
    }

    /// Reads part of a row, from `start` on.
    #[inline]
    pub fn read_row(&self, start: LocalCell, out: &mut [MaterialId]) {
        let (band, palette) = (start.band(), self.palette.as_slice());
        if !(self.mixed() & self.present).has(band) {
            return out.fill(self.get(start));
        }
        let [low, high] = [&self.low, &self.high].map(|plane| &plane.band(band).0[start.row()][start.x()..]);
        for ((cell, &low), &high) in out.iter_mut().zip(low).zip(high) {
            *cell = palette[usize::from(low) | usize::from(high) << 8];
        }
    }

    /// The cells of a band whose material passes `test`.
    pub fn mask(&self, band: usize, test: impl Fn(MaterialId) -> bool) -> Mask {
        if !(self.mixed() & self.present).has(band) {
            return if test(self.get(LocalCell::new(band, 0, 0))) { Mask::ALL } else { Mask::NONE };
        }
        let mut mask = Mask::NONE;
        if self.palette.len() <= 16 {
            for (index, _) in self.palette.iter().enumerate().filter(|&(_, &material)| test(material)) {
                mask |= Mask::of(self.low.band(band), |cell| cell == index as u8);
            }
        } else {
            for (cell, index) in self.indices(band).enumerate() {
                mask.set(cell / EDGE, cell % EDGE, test(self.palette[index]));
            }
        }
        mask
    }

    /// How many cells of the present bands have each palette entry.
    pub fn counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.palette.len()];
        for band in self.present {
            if self.mixed().has(band) {
                self.indices(band).for_each(|index| counts[index] += 1);
            } else {
                counts[self.index(LocalCell::new(band, 0, 0))] += (ROWS * EDGE) as u32;
            }
        }
        counts
    }

    /// Sets one cell.
    #[inline]
    pub fn set(&mut self, cell: LocalCell, material: MaterialId) {
        self.set_run(cell, 1, material);
    }

    /// Sets `length` cells of a row, from `cell` on.
    #[inline(always)]
    pub fn set_run(&mut self, cell: LocalCell, length: usize, material: MaterialId) {
        if !self.present.has(cell.band()) {
            self.make_present(Bands::one(cell.band()), Bands::NONE);
        }
        let [low, high] = enlist(&mut self.palette, material).to_le_bytes();
        self.low.set_run(cell, length, low);
        self.high.set_run(cell, length, high);
        if material == MaterialId::VOID {
            self.drop_if_void(cell.band());
        }
    }

    /// Gives storage, in one allocation, to the bands that [setting](Self::set) these cells would.
    #[inline]
    pub fn make_room(&mut self, cells: impl Iterator<Item = (LocalCell, MaterialId)>) {
        let filler = self.filler();
        let differs = |(cell, material): (LocalCell, _)| u64::from(Some(material) != filler) << cell.band();
        self.low.store(Bands(cells.map(differs).fold(0, |all, band| all | band)) & self.present);
    }

    /// Sets a box to one material.
    pub fn fill(&mut self, part: LocalBox, material: MaterialId) {
        if part.whole_bands() == part.bands() && !(self.present & !part.bands()).some() {
            let present = if material == MaterialId::VOID { Bands::NONE } else { part.bands() };
            *self = Self::uniform(material, present);
        } else {
            let row = [material; EDGE];
            self.write(part, |_| &row);
        }
    }

    /// Sets a box, given the materials of each row from its first cell on.
    pub fn write<'a>(&mut self, part: LocalBox, row_from: impl Fn(LocalCell) -> &'a [MaterialId]) {
        if !(self.present & !part.whole_bands()).some() {
            let first = part.row_starts().next().expect("a box has a row");
            *self = Self::uniform(row_from(first)[0], Bands::NONE);
        }
        self.make_present(part.bands(), part.whole_bands());
        let (lanes, mut finder) = (part.lanes(), Finder::new());
        let kept: Row<u8> = std::array::from_fn(|x| if lanes.contains(&x) { 0 } else { u8::MAX });
        let (start, width, mut rows) = (*lanes.start(), lanes.count(), [[MaterialId::AIR; EDGE]; ROWS]);
        for band in part.bands() {
            // The rows lie far apart, so a loop that only copies them waits for many at once.
            for row in part.rows(band) {
                let materials = &row_from(LocalCell::new(band, row, start))[..width];
                // Padded to full width, every loop over a row is unrolled.
                rows[row] = materials.try_into().unwrap_or_else(|_| {
                    let mut padded = [materials[0]; EDGE];
                    padded[start..start + width].copy_from_slice(materials);
                    padded
                });
            }
            let [mut low, mut high] = [*self.low.band(band), *self.high.band(band)];
            for row in part.rows(band) {
                let indices = finder.enlist_row(&mut self.palette, &rows[row]);
                for (bytes, indices) in [(&mut low.0[row], &indices[0]), (&mut high.0[row], &indices[1])] {
                    *bytes = std::array::from_fn(|x| bytes[x] & kept[x] | indices[x] & !kept[x]);
                }
            }
            for (plane, bytes) in [(&mut self.low, &low), (&mut self.high, &high)] {
                if plane.band(band) != bytes {
                    plane.store(part.bands() & !Bands((1 << band) - 1));
                    *plane.band_mut(band) = *bytes;
                }
            }
        }
        self.shrink();
    }

    /// Renames the palette's entries.
    pub fn translate(&mut self, rename: impl Fn(MaterialId) -> MaterialId) {
        self.palette.iter_mut().for_each(|material| *material = rename(*material));
    }

    /// Drops palette entries that no cell uses, void bands, and storage that is not needed.
    pub fn shrink(&mut self) {
        if self.palette.contains(&MaterialId::VOID) {
            self.present.for_each(|band| self.drop_if_void(band));
        }
        let used: SmallVec<bool, 16> = if self.palette.len() <= 16 {
            let is_used = |index| { self.present }.any(|band| self.low.band(band).cells().contains(&(index as u8)));
            (0..self.palette.len()).map(is_used).collect()
        } else {
            self.counts().iter().map(|&count| count > 0).collect()
        };
        if used.contains(&false) {
            self.rebuild((0..used.len()).filter(|&index| used[index]));
        }
        self.low.shrink(self.present);
        self.high.shrink(self.present);
    }

    /// Keeps only the palette entries in `order`, which must include all that are in use.
    pub fn rebuild(&mut self, order: impl Iterator<Item = usize>) {
        let mut rebuilt = Self { palette: SmallVec::new(), ..Self::uniform(MaterialId::VOID, self.present) };
        let mut moved_to = vec![0_u16; self.palette.len()];
        for index in order {
            moved_to[index] = enlist(&mut rebuilt.palette, self.palette[index]);
        }
        if rebuilt.palette.len() > 1 {
            rebuilt.low.store(self.present);
            for band in self.present {
                let mut high = Band::default();
                let bytes = rebuilt.low.band_mut(band).0.as_flattened_mut().iter_mut().zip(high.0.as_flattened_mut());
                bytes
                    .zip(self.indices(band))
                    .for_each(|((low, high), old)| [*low, *high] = moved_to[old].to_le_bytes());
                if rebuilt.palette.len() > 256 {
                    *rebuilt.high.band_mut(band) = high;
                }
            }
        }
        *self = if rebuilt.palette.is_empty() { Self::default() } else { rebuilt };
    }

    /// Whether both are clones of one chunk's materials, neither changed since.
    pub fn shares_storage_with(&self, other: &Self) -> bool {
        (self.present, &self.palette) == (other.present, &other.palette)
            && self.low.shares_storage_with(&other.low)
            && self.high.shares_storage_with(&other.high)
    }

    /// Bytes on the heap.
    pub fn memory(&self) -> usize {
        let palette = if self.palette.spilled() { self.palette.capacity() * size_of::<MaterialId>() } else { 0 };
        palette + self.low.memory() + self.high.memory()
    }

    #[cold]
    fn drop_if_void(&mut self, band: usize) {
        let loaded = self.mask(band, |material| material != MaterialId::VOID).some();
        self.present.set(band, loaded);
    }

    /// Makes `bands` present, and still void unless they are about to be `overwritten`.
    fn make_present(&mut self, bands: Bands, overwritten: Bands) {
        for band in bands & !self.present & !overwritten {
            let bytes = enlist(&mut self.palette, MaterialId::VOID).to_le_bytes();
            for (plane, byte) in [&mut self.low, &mut self.high].into_iter().zip(bytes) {
                if plane.band(band).uniform() != Some(byte) {
                    *plane.band_mut(band) = Band::splat(byte);
                }
            }
        }
        self.present |= bands;
    }
}
