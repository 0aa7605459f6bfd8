//! A row of 32 sixteen-bit lanes, and all that an instruction set must be able to do with one.

use std::ops::{Add, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Mul, Not, Shl, Shr, Sub};

use emberfield_layout::Row;

/// Proof that the processor has an instruction set. [`Lanes`] says what each operation means.
pub(crate) trait Simd: Copy {
    type Row: Copy;
    /// A group of entries, ready to be shuffled.
    type Table: Copy;
    /// Entries that one shuffle chooses among.
    const GROUP: usize;

    /// Runs `code`, which must be `#[inline(always)]`, with these instructions enabled.
    fn vectorize<R>(self, code: impl FnOnce() -> R) -> R;
    fn load(self, row: &Row) -> Self::Row;
    fn to_array(self, a: Self::Row) -> Row;
    fn splat(self, value: i16) -> Self::Row;
    fn splat_pair(self, pair: i32) -> Self::Row;
    fn widen(self, bytes: &Row<u8>) -> Self::Row;
    /// The first [`GROUP`](Self::GROUP) of `entries`.
    fn table(self, entries: &[i16]) -> Self::Table;
    /// The entry at each index. Instruction sets disagree about an index past [`GROUP`](Self::GROUP).
    fn look_up(self, table: Self::Table, indices: &Row<u8>) -> Self::Row;
    fn add(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn sub(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn mul(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn bitand(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn bitor(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn bitxor(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn min(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn max(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn saturating_add(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn saturating_sub(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn multiply_high(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn multiply_rounded(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn above(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn equals(self, a: Self::Row, b: Self::Row) -> Self::Row;
    fn west_of(self, a: Self::Row, beyond: Self::Row) -> Self::Row;
    fn east_of(self, a: Self::Row, beyond: Self::Row) -> Self::Row;
    /// `a`, plus one where `low` is above `limit`, unsigned. `a` is never `i16::MAX`.
    fn carry(self, a: Self::Row, low: Self::Row, limit: u16) -> Self::Row;
    fn shl(self, a: Self::Row, bits: u32) -> Self::Row;
    fn shr(self, a: Self::Row, bits: u32) -> Self::Row;
    fn shift_down(self, a: Self::Row, bits: u32) -> Self::Row;
    fn any(self, a: Self::Row) -> bool;
    fn lowest(self, a: Self::Row) -> i16;
    fn highest(self, a: Self::Row) -> i16;
}

/// A row of cells in registers. Arithmetic wraps, and a test sets all bits of the lanes that pass.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(pub(super) S, pub(super) S::Row);

/// A row, or one number for every lane.
pub(crate) trait Operand<S: Simd> {
    fn row(self, simd: S) -> S::Row;
}

impl<S: Simd> Operand<S> for Lanes<S> {
    #[inline(always)]
    fn row(self, _: S) -> S::Row {
        self.1
    }
}

impl<S: Simd> Operand<S> for i16 {
    #[inline(always)]
    fn row(self, simd: S) -> S::Row {
        simd.splat(self)
    }
}

impl<S: Simd> Operand<S> for &Row {
    #[inline(always)]
    fn row(self, simd: S) -> S::Row {
        simd.load(self)
    }
}

macro_rules! methods {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, other: impl Operand<S>) -> Self {
            Self(self.0, self.0.$name(self.1, other.row(self.0)))
        }
    )*};
}

impl<S: Simd> Lanes<S> {
    methods! {
        min;
        max;
        saturating_add;
        saturating_sub;
        above;
        equals;
        /// `a * b >> 16`.
        multiply_high;
        /// `(a * b + 2^14) >> 15`. Instruction sets disagree when both are `i16::MIN`, so `other` must not be.
        multiply_rounded;
        /// What is west of each lane, where `other` is the row that ends west of this one.
        west_of;
        /// What is east of each lane, where `other` is the row that starts east of this one.
        east_of;
    }

    #[inline(always)]
    pub fn below(self, other: impl Operand<S>) -> Self {
        Self(self.0, other.row(self.0)).above(self)
    }

    /// Takes `passed` in the lanes that passed this test, and `failed` in the others.
    #[inline(always)]
    pub fn select(self, passed: impl Operand<S>, failed: impl Operand<S>) -> Self {
        self & passed | !self & failed
    }

    /// Shifts right, filling with zeros.
    #[inline(always)]
    pub fn shift_down(self, bits: u32) -> Self {
        Self(self.0, self.0.shift_down(self.1, bits))
    }

    /// [`scale`](crate::spec::scale) in every lane.
    #[inline(always)]
    pub fn scale(self, fraction: impl Operand<S> + Copy, dither: u16) -> Self {
        // The dither carries into the high half when the low half is above its complement.
        Self(self.0, self.0.carry(self.multiply_high(fraction).1, (self * fraction).1, !dither))
    }

    /// Whether any lane is not zero.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any(self.1)
    }

    /// The bits that any lane has.
    #[inline(always)]
    pub fn bits(self) -> u16 {
        let quads = bytemuck::cast::<_, [u64; 8]>(self.to_array()).into_iter().fold(0, |all, quad| all | quad);
        let pairs = quads | quads >> 32;
        (pairs | pairs >> 16) as u16
    }

    #[inline(always)]
    pub fn if_any(self) -> Option<Self> {
        if self.any() { Some(self) } else { None }
    }

    #[inline(always)]
    pub fn lowest(self) -> i16 {
        self.0.lowest(self.1)
    }

    #[inline(always)]
    pub fn highest(self) -> i16 {
        self.0.highest(self.1)
    }

    #[inline(always)]
    pub fn to_array(self) -> Row {
        self.0.to_array(self.1)
    }

    #[inline(always)]
    pub fn store(self, row: &mut Row) {
        *row = self.to_array();
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $(, $assign:ident $assign_method:ident)?;)*) => {$(
        impl<S: Simd, T: Operand<S>> $operator<T> for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: T) -> Self {
                Self(self.0, self.0.$method(self.1, other.row(self.0)))
            }
        }
        $(impl<S: Simd, T: Operand<S>> $assign<T> for Lanes<S> {
            #[inline(always)]
            fn $assign_method(&mut self, other: T) {
                *self = self.$method(other);
            }
        })?
    )*};
}

operators! {
    Add add;
    Sub sub;
    Mul mul;
    BitAnd bitand, BitAndAssign bitand_assign;
    BitOr bitor, BitOrAssign bitor_assign;
    BitXor bitxor, BitXorAssign bitxor_assign;
}

impl<S: Simd> Not for Lanes<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ -1
    }
}

impl<S: Simd> Shl<u32> for Lanes<S> {
    type Output = Self;
    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0, self.0.shl(self.1, bits))
    }
}

impl<S: Simd> Shr<u32> for Lanes<S> {
    type Output = Self;
    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0, self.0.shr(self.1, bits))
    }
}
