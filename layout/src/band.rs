//! Bands of cells, sets of bands, and one-bit-per-cell masks.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not};

use crate::EDGE;

/// Rows in a band.
pub const ROWS: usize = 16;
/// Bands in a chunk. Band `2 * y + z / 16` holds the row at `y`, `z`.
pub const BANDS: usize = 64;

/// The cells of a chunk that share a y and a z.
pub type Row<T = i16> = [T; EDGE];

/// Half of one layer of a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Band<T = i16>(pub [Row<T>; ROWS]);

/// What a plane can hold.
pub trait Lane: Copy + Default + Eq + 'static {
    /// The band that stands in for all of a plane that does not exist.
    const ZERO: &'static Band<Self>;
}

impl Lane for u8 {
    const ZERO: &'static Band<u8> = &Band([[0; EDGE]; ROWS]);
}

impl Lane for i16 {
    const ZERO: &'static Band<i16> = &Band([[0; EDGE]; ROWS]);
}

impl<T: Lane> Band<T> {
    /// A band with `value` in every cell.
    pub fn splat(value: T) -> Self {
        Self([[value; EDGE]; ROWS])
    }

    /// The cells, row after row.
    pub fn cells(&self) -> &[T] {
        self.0.as_flattened()
    }

    /// The value of every cell, if they are all equal.
    pub fn uniform(&self) -> Option<T> {
        let cells = self.cells();
        (cells[1..] == cells[..cells.len() - 1]).then_some(cells[0])
    }
}

impl<T: Lane> Default for Band<T> {
    fn default() -> Self {
        *T::ZERO
    }
}

/// A set of the bands of one chunk. Iterates upwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bands(pub u64);

impl Bands {
    /// No band.
    pub const NONE: Self = Self(0);
    /// Every band.
    pub const ALL: Self = Self(u64::MAX);
    /// The bands with z below 16.
    pub const NORTH: Self = Self(0x5555_5555_5555_5555);
    /// The bands with z from 16.
    pub const SOUTH: Self = Self(!Self::NORTH.0);

    /// One band.
    #[inline]
    pub fn one(band: usize) -> Self {
        Self(1 << band)
    }

    /// Both bands of the layers from `bottom` to `top`, inclusive.
    #[inline]
    pub fn layers(bottom: usize, top: usize) -> Self {
        Self((u64::MAX << (2 * bottom)) & (u64::MAX >> (62 - 2 * top)))
    }

    /// Whether `band` is in the set.
    #[inline]
    pub fn has(self, band: usize) -> bool {
        self.0 >> band & 1 != 0
    }

    /// Whether the set has a band.
    #[inline]
    pub fn some(self) -> bool {
        self.0 != 0
    }

    /// How many bands the set has.
    #[inline]
    pub fn size(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Adds or drops one band.
    #[inline]
    pub fn set(&mut self, band: usize, present: bool) {
        self.0 = self.0 & !(1 << band) | u64::from(present) << band;
    }

    /// The other half of each band's layer.
    #[inline]
    pub fn other_halves(self) -> Self {
        Self((self & Self::NORTH).0 << 1 | (self & Self::SOUTH).0 >> 1)
    }

    /// The bands of a chunk within `reach` above or below any of some bands: of chunks below it, level with it and above.
    #[inline]
    pub fn near(layers: [Self; 3], reach: usize) -> Self {
        layers[0].spread_vertically(reach)[2]
            | layers[1].spread_vertically(reach)[1]
            | layers[2].spread_vertically(reach)[0]
    }

    /// The bands within `layers` above or below the set: in the chunk below, this one and the one above.
    #[inline]
    pub fn spread_vertically(self, layers: usize) -> [Self; 3] {
        let [mut below, mut here, mut above] = [0, self.0, 0];
        for shift in (1..=layers).map(|layer| 2 * layer) {
            below |= self.0 << (64 - shift);
            here |= self.0 << shift | self.0 >> shift;
            above |= self.0 >> (64 - shift);
        }
        [below, here, above].map(Self)
    }
}

impl Iterator for Bands {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let band = self.0.lowest_one()? as usize;
        self.0 &= self.0 - 1;
        Some(band)
    }
}

/// One bit for each cell of a band: lane x holds its column, with row 0 in the sign bit.
///
/// Bits run across rows so that a mask turns into a row's lane mask, and back, with two vector
/// instructions on any processor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Mask(pub Row);

impl Mask {
    /// No cell.
    pub const NONE: Self = Self([0; EDGE]);
    /// Every cell.
    pub const ALL: Self = Self([-1; EDGE]);

    /// The bit that stands for `row` in each lane.
    #[inline]
    pub fn bit(row: usize) -> i16 {
        (0x8000_u16 >> row) as i16
    }

    /// Whether a cell is set.
    #[inline]
    pub fn has(&self, row: usize, x: usize) -> bool {
        self.0[x] & Self::bit(row) != 0
    }

    /// The [`shadow`](crate::LocalBox::shadow) of its cells, if it is the mask of a southern band.
    pub fn shadow(&self) -> u64 {
        let square = |rows: i16, bit: usize| u8::from(rows >> (4 * bit) & 0xf != 0) << bit;
        let strip = |lanes: &[i16; 4]| (0..4).map(|bit| square(lanes[0] | lanes[1] | lanes[2] | lanes[3], bit)).sum();
        u64::from_le_bytes(std::array::from_fn(|x| strip(&self.0.as_chunks().0[x])))
    }

    /// Sets or clears a cell.
    #[inline]
    pub fn set(&mut self, row: usize, x: usize, on: bool) {
        self.0[x] = self.0[x] & !Self::bit(row) | if on { Self::bit(row) } else { 0 };
    }

    /// Whether any cell is set.
    #[inline]
    pub fn some(&self) -> bool {
        self.0.iter().fold(0, |any, lane| any | lane) != 0
    }

    /// How many cells are set.
    #[inline]
    pub fn count(&self) -> u32 {
        self.0.iter().map(|lane| lane.count_ones()).sum()
    }

    /// The row and x of each cell that is set.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = (usize, usize)> {
        let lanes = self.0.as_chunks::<4>().0;
        let pack = |lanes: &[i16; 4]| lanes.iter().rev().fold(0, |word, &lane| word << 16 | u64::from(lane as u16));
        let words: [u64; 8] = std::array::from_fn(|word| pack(&lanes[word]));
        (0..8).flat_map(move |word| Bands(words[word]).map(move |bit| (15 - bit % 16, word * 4 + bit / 16)))
    }

    /// The cells of `band` that pass `test`.
    #[inline]
    pub fn of<T: Lane>(band: &Band<T>, test: impl Fn(T) -> bool) -> Self {
        let mut mask = Self::NONE;
        for row in &band.0 {
            for (lane, &cell) in mask.0.iter_mut().zip(row) {
                *lane = *lane << 1 | i16::from(test(cell));
            }
        }
        mask
    }

    /// The cells in which two bands differ.
    #[inline]
    pub fn between(a: &Band<u8>, b: &Band<u8>) -> Self {
        if a == b {
            return Self::NONE;
        }
        let differences = std::array::from_fn(|row| std::array::from_fn(|x| a.0[row][x] ^ b.0[row][x]));
        Self::of(&Band(differences), |difference: u8| difference != 0)
    }
}

macro_rules! set_operators {
    ($($operator:ident $method:ident $(, $assign:ident $assign_method:ident)?;)*) => {$(
        impl $operator for Bands {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
        impl $operator for Mask {
            type Output = Self;
            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for x in 0..EDGE {
                    self.0[x] = self.0[x].$method(other.0[x]);
                }
                self
            }
        }
        $(
            impl $assign for Bands {
                #[inline]
                fn $assign_method(&mut self, other: Self) {
                    *self = self.$method(other);
                }
            }
            impl $assign for Mask {
                #[inline(always)]
                fn $assign_method(&mut self, other: Self) {
                    *self = self.$method(other);
                }
            }
        )?
    )*};
}

set_operators! {
    BitAnd bitand, BitAndAssign bitand_assign;
    BitOr bitor, BitOrAssign bitor_assign;
    BitXor bitxor;
}

impl Not for Bands {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Not for Mask {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}
