//! Positions and inclusive boxes, in the world and inside one chunk. y is up.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{Bands, Mask, ROWS};

/// Cells along each edge of a chunk.
pub const EDGE: usize = 32;

/// A cell's x, y and z in the world.
pub type CellPos = [i32; 3];

/// A chunk's x, y and z: those of its cells divided by 32, rounded down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ChunkPos(pub [i32; 3]);

impl Hash for ChunkPos {
    /// Three words, where an array would be hashed as its length and a string of bytes.
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&part| hasher.write_i32(part));
    }
}

impl ChunkPos {
    /// The chunk that holds `cell`.
    #[inline]
    pub fn of(cell: CellPos) -> Self {
        Self([cell[0] >> 5, cell[1] >> 5, cell[2] >> 5])
    }

    /// Its lowest cell.
    #[inline]
    pub fn origin(self) -> CellPos {
        [self.0[0] << 5, self.0[1] << 5, self.0[2] << 5]
    }

    /// All of its cells.
    #[inline]
    pub fn cells(self) -> CellBox {
        let from = self.origin();
        CellBox { from, to: from.map(|low| low + 31) }
    }

    /// Where one of its cells is in the world.
    #[inline]
    pub fn cell(self, local: LocalCell) -> CellPos {
        let [x, y, z] = self.origin();
        [x + local.x() as i32, y + local.y() as i32, z + local.z() as i32]
    }

    /// The chunk `step` chunks away.
    #[inline]
    pub fn offset(self, step: [i32; 3]) -> Self {
        Self([self.0[0] + step[0], self.0[1] + step[1], self.0[2] + step[2]])
    }
}

/// A cell within its chunk. Orders by y, then z, then x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LocalCell(u16);

impl LocalCell {
    /// Where `cell` is within its chunk.
    #[inline]
    pub fn of(cell: CellPos) -> Self {
        Self(((cell[1] & 31) << 10 | (cell[2] & 31) << 5 | cell[0] & 31) as u16)
    }

    /// The cell at `x` in one row of a band.
    #[inline]
    pub fn new(band: usize, row: usize, x: usize) -> Self {
        Self((band << 9 | row << 5 | x) as u16)
    }

    /// Its band.
    #[inline]
    pub fn band(self) -> usize {
        usize::from(self.0 >> 9 & 63)
    }

    /// Its row in that band.
    #[inline]
    pub fn row(self) -> usize {
        usize::from(self.0 >> 5 & 15)
    }

    /// Its x in the chunk, which is its lane in the row.
    #[inline]
    pub fn x(self) -> usize {
        usize::from(self.0 & 31)
    }

    /// Its y in the chunk.
    #[inline]
    pub fn y(self) -> usize {
        self.band() / 2
    }

    /// Its z in the chunk.
    #[inline]
    pub fn z(self) -> usize {
        usize::from(self.0 >> 5 & 31)
    }
}

/// The cells from one corner to the other, both included. `from` is never above `to` on any axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellBox {
    /// The lowest corner.
    pub from: CellPos,
    /// The highest corner.
    pub to: CellPos,
}

impl CellBox {
    /// The box between any two opposite corners.
    #[inline]
    pub fn new(a: CellPos, b: CellPos) -> Self {
        Self { from: [0, 1, 2].map(|axis| a[axis].min(b[axis])), to: [0, 1, 2].map(|axis| a[axis].max(b[axis])) }
    }

    /// The cube that reaches `range` cells each way from `centre`.
    #[inline]
    pub fn around(centre: CellPos, range: u32) -> Self {
        Self { from: centre, to: centre }.grown(range)
    }

    /// The box with `cells` more on every side.
    #[inline]
    pub fn grown(self, cells: u32) -> Self {
        Self {
            from: self.from.map(|low| low.saturating_sub_unsigned(cells)),
            to: self.to.map(|high| high.saturating_add_unsigned(cells)),
        }
    }

    /// Cells along each axis.
    #[inline]
    pub fn size(self) -> [usize; 3] {
        [0, 1, 2].map(|axis| (self.to[axis].abs_diff(self.from[axis]) as usize).saturating_add(1))
    }

    /// How many cells it has, or `u64::MAX` if more.
    pub fn volume(self) -> u64 {
        self.size().iter().fold(1, |volume, &edge| volume.saturating_mul(edge as u64))
    }

    /// Whether `cell` is inside.
    #[inline]
    pub fn contains(self, cell: CellPos) -> bool {
        (0..3).all(|axis| self.from[axis] <= cell[axis] && cell[axis] <= self.to[axis])
    }

    /// The cells in both boxes.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let from = [0, 1, 2].map(|axis| self.from[axis].max(other.from[axis]));
        let to = [0, 1, 2].map(|axis| self.to[axis].min(other.to[axis]));
        (0..3).all(|axis| from[axis] <= to[axis]).then_some(Self { from, to })
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { from: Self::new(self.from, other.from).from, to: Self::new(self.to, other.to).to }
    }

    /// Where `cell` is in a slice of the box's cells, which runs along x, then z, then y.
    #[inline]
    pub fn index_of(self, cell: CellPos) -> usize {
        let [width, _, depth] = self.size();
        let [x, y, z] = [0, 1, 2].map(|axis| cell[axis].abs_diff(self.from[axis]) as usize);
        (y * depth + z) * width + x
    }

    /// Every cell, in the order of [`index_of`](Self::index_of).
    pub fn cells(self) -> impl Iterator<Item = CellPos> {
        let along = move |axis: usize| self.from[axis]..=self.to[axis];
        along(1).flat_map(move |y| along(2).flat_map(move |z| along(0).map(move |x| [x, y, z])))
    }

    /// The positions of the chunks that it touches, as a box.
    #[inline]
    pub fn chunk_grid(self) -> Self {
        Self { from: ChunkPos::of(self.from).0, to: ChunkPos::of(self.to).0 }
    }

    /// The chunks that it touches.
    pub fn chunks(self) -> impl Iterator<Item = ChunkPos> {
        self.chunk_grid().cells().map(ChunkPos)
    }

    /// Gives `each` the part of it that lies in each chunk. Quick for a small box.
    #[inline(always)]
    pub fn for_each_part(self, mut each: impl FnMut(ChunkPos, LocalBox)) {
        // Plain variables, since small arrays would go through memory and stall.
        let ([west, bottom, north], [east, top, south]) = (self.from, self.to);
        let (mut x, mut y, mut z) = (west, bottom, north);
        let local = |x: i32, y: i32, z: i32| [x as u8 & 31, y as u8 & 31, z as u8 & 31];
        loop {
            let (last_x, last_y, last_z) = (east.min(x | 31), top.min(y | 31), south.min(z | 31));
            each(ChunkPos::of([x, y, z]), LocalBox { from: local(x, y, z), to: local(last_x, last_y, last_z) });
            if (last_x ^ east) | (last_y ^ top) | (last_z ^ south) == 0 {
                return;
            }
            let (next_row, next_layer) = (last_x == east, (last_x == east) & (last_z == south));
            x = if next_row { west } else { last_x.wrapping_add(1) };
            z = if next_layer {
                north
            } else if next_row {
                last_z.wrapping_add(1)
            } else {
                z
            };
            y = if next_layer { last_y + 1 } else { y };
        }
    }

    /// The part of it that lies in `chunk`.
    #[inline]
    pub fn within(self, chunk: ChunkPos) -> Option<LocalBox> {
        let part = self.intersection(chunk.cells())?;
        Some(LocalBox { from: part.from.map(|low| low as u8 & 31), to: part.to.map(|high| high as u8 & 31) })
    }
}

/// A box inside one chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalBox {
    from: [u8; 3],
    to: [u8; 3],
}

impl LocalBox {
    /// The whole chunk.
    pub const ALL: Self = Self { from: [0; 3], to: [31; 3] };

    /// One cell.
    #[inline]
    pub fn of(cell: LocalCell) -> Self {
        let at = [cell.x() as u8, cell.y() as u8, cell.z() as u8];
        Self { from: at, to: at }
    }

    /// The lanes that it covers in each of its rows.
    #[inline]
    pub fn lanes(self) -> RangeInclusive<usize> {
        usize::from(self.from[0])..=usize::from(self.to[0])
    }

    /// The rows that it covers in one of its bands.
    #[inline]
    pub fn rows(self, band: usize) -> RangeInclusive<usize> {
        let first = band % 2 * ROWS;
        usize::from(self.from[2]).saturating_sub(first)..=(usize::from(self.to[2]) - first).min(ROWS - 1)
    }

    /// The bands that it touches.
    #[inline]
    pub fn bands(self) -> Bands {
        let halves = Bands::NORTH.0 << (self.from[2] / 16 % 2) | Bands::NORTH.0 << (self.to[2] / 16 % 2);
        Bands::layers(self.from[1].into(), self.to[1].into()) & Bands(halves)
    }

    /// Which squares of 4 by 4 cells it stands over: a byte for each along x, and in that a bit for each along z,
    /// highest first as in a [`Mask`].
    #[inline]
    pub fn shadow(self) -> u64 {
        let ([west, _, north], [east, _, south]) = (self.from.map(|low| low / 4 % 8), self.to.map(|high| high / 4 % 8));
        let along_z = u64::from(0xff_u8 >> north & 0xff << (7 - south)) * 0x0101_0101_0101_0101;
        along_z & u64::MAX << (8 * west) & u64::MAX >> (56 - 8 * east)
    }

    /// The bands that it covers completely.
    pub fn whole_bands(self) -> Bands {
        let mut whole = self.bands();
        for band in self.bands() {
            whole.set(band, self.lanes() == (0..=EDGE - 1) && self.rows(band) == (0..=ROWS - 1));
        }
        whole
    }

    /// Its cells in any band.
    #[inline]
    pub fn mask(self, band: usize) -> Mask {
        let mut mask = Mask::NONE;
        if self.bands().has(band) {
            mask.0[self.lanes()].fill(self.row_bits(band) as i16);
        }
        mask
    }

    /// The bits of a mask's lane that stand for its rows in one of its bands.
    #[inline]
    pub fn row_bits(self, band: usize) -> u16 {
        let (first, last) = self.rows(band).into_inner();
        0xffff >> first & 0xffff << (15 - last)
    }

    /// The first cell of each of its rows.
    #[inline]
    pub fn row_starts(self) -> impl Iterator<Item = LocalCell> {
        self.bands()
            .flat_map(move |band| self.rows(band).map(move |row| LocalCell::new(band, row, self.from[0].into())))
    }

    /// Every cell.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = LocalCell> {
        self.row_starts().flat_map(move |start| self.lanes().map(move |x| LocalCell::new(start.band(), start.row(), x)))
    }
}
