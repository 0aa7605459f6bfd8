//! Every other instruction set, through `fearless_simd`, with each processor's own instruction for the two
//! multiplies that it lacks.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use emberfield_layout::Row;
use fearless_simd::prelude::*;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
use fearless_simd::{Level, kernel};
use fearless_simd::{i16x8, i16x32, i32x16, u8x16, u8x32, u16x32, u64x4};

/// Returns `$instruction` of `$a` and `$b` if `$simd` is at `$level`, halving them `$half` times to fit.
macro_rules! if_at {
    ($simd:ident, $level:ident, $register:ty, $instruction:path, $a:ident, $b:ident $(, $half:tt)*) => {
        if let Level::$level(token) = $simd.level() {
            kernel!(
                #[inline(always)]
                fn native(_token: $level, a: $register, b: $register) -> $register {
                    $instruction(a, b)
                }
            );
            return if_at!(@apply $simd, token, $a, $b $(, $half)*);
        }
    };
    (@apply $simd:ident, $token:ident, $a:ident, $b:ident) => {
        native($token, $a.into(), $b.into()).simd_into($simd)
    };
    (@apply $simd:ident, $token:ident, $a:ident, $b:ident, $first:tt $(, $half:tt)*) => {{
        let ((a0, a1), (b0, b1)) = ($a.split(), $b.split());
        let halves: [fearless_simd::$first<S>; 2] =
            [if_at!(@apply $simd, $token, a0, b0 $(, $half)*), if_at!(@apply $simd, $token, a1, b1 $(, $half)*)];
        halves[0].combine(halves[1])
    }};
}

#[inline(always)]
fn multiply_high<S: Simd>(simd: S, a: i16x32<S>, b: i16x32<S>) -> i16x32<S> {
    #[cfg(target_arch = "x86_64")]
    {
        if_at!(simd, Avx2, __m256i, _mm256_mulhi_epi16, a, b, i16x16);
        if_at!(simd, Sse4_2, __m128i, _mm_mulhi_epi16, a, b, i16x16, i16x8);
        if_at!(simd, Sse2, __m128i, _mm_mulhi_epi16, a, b, i16x16, i16x8);
    }
    let (low, high) = a.widening_mul(b);
    simd.unzip_high_i16x32(low.bitcast(), high.bitcast())
}

#[inline(always)]
fn multiply_rounded<S: Simd>(simd: S, a: i16x32<S>, b: i16x32<S>) -> i16x32<S> {
    #[cfg(target_arch = "x86_64")]
    {
        if_at!(simd, Avx2, __m256i, _mm256_mulhrs_epi16, a, b, i16x16);
        if_at!(simd, Sse4_2, __m128i, _mm_mulhrs_epi16, a, b, i16x16, i16x8);
    }
    #[cfg(target_arch = "aarch64")]
    if_at!(simd, Neon, std::arch::aarch64::int16x8_t, std::arch::aarch64::vqrdmulhq_s16, a, b, i16x16, i16x8);
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    if_at!(simd, WasmSimd128, std::arch::wasm32::v128, std::arch::wasm32::i16x8_q15mulr_sat, a, b, i16x16, i16x8);
    let high = multiply_high(simd, a, b);
    high + high + ((super::Simd::shift_down(simd, a * b, 14) + 1) >> 1)
}

macro_rules! operations {
    ($($name:ident($a:ident $(, $b:ident: $type:ty)?) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $a: i16x32<S> $(, $b: $type)?) -> $result {
            $body
        }
    )*};
    ($($name:ident($a:ident, $b:ident) = $body:expr;)*) => {
        operations!($($name($a, $b: i16x32<S>) -> i16x32<S> = $body;)*);
    };
}

impl<S: Simd> super::Simd for S {
    type Row = i16x32<S>;
    /// The low bytes of the entries and the high ones, each twice over.
    type Table = [u8x32<S>; 2];
    const GROUP: usize = 16;

    #[inline(never)]
    fn vectorize<R>(self, code: impl FnOnce() -> R) -> R {
        Simd::vectorize(self, code)
    }

    #[inline(always)]
    fn load(self, row: &Row) -> i16x32<S> {
        i16x32::load_array_ref(self, row)
    }

    #[inline(always)]
    fn splat(self, value: i16) -> i16x32<S> {
        i16x32::splat(self, value)
    }

    #[inline(always)]
    fn splat_pair(self, pair: i32) -> i16x32<S> {
        i32x16::splat(self, pair).bitcast()
    }

    #[inline(always)]
    fn carry(self, a: i16x32<S>, low: i16x32<S>, limit: u16) -> i16x32<S> {
        a - (low ^ i16::MIN).simd_gt(limit as i16 ^ i16::MIN).to_vector()
    }

    #[inline(always)]
    fn widen(self, bytes: &Row<u8>) -> i16x32<S> {
        let (west, east) = u8x32::load_array_ref(self, bytes).widen();
        west.combine(east).bitcast()
    }

    #[inline(always)]
    fn table(self, entries: &[i16]) -> Self::Table {
        let [first, second]: [u8x16<S>; 2] =
            [i16x8::from_slice(self, &entries[..8]).bitcast(), i16x8::from_slice(self, &entries[8..16]).bitcast()];
        let (low, high) = (first.unzip_low(second), first.unzip_high(second));
        [low.combine(low), high.combine(high)]
    }

    #[inline(always)]
    fn look_up(self, table: Self::Table, indices: &Row<u8>) -> i16x32<S> {
        // AVX2 pairs bytes within each 16 of them, which gives the right order if the middle eights change places first.
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(*indices);
        let indices: u8x32<S> = u64x4::simd_from(self, [a, c, b, d]).bitcast();
        let low = table[0].swizzle_dyn_within_blocks(indices).split();
        let high = table[1].swizzle_dyn_within_blocks(indices).split();
        let west = low.0.zip_low(high.0).combine(low.1.zip_low(high.1));
        west.combine(low.0.zip_high(high.0).combine(low.1.zip_high(high.1))).bitcast()
    }

    operations! {
        add(a, b) = a + b;
        sub(a, b) = a - b;
        mul(a, b) = a * b;
        bitand(a, b) = a & b;
        bitor(a, b) = a | b;
        bitxor(a, b) = a ^ b;
        min(a, b) = a.min(b);
        max(a, b) = a.max(b);
        saturating_add(a, b) = a.saturating_add(b);
        saturating_sub(a, b) = a.saturating_sub(b);
        multiply_high(a, b) = multiply_high(a.simd, a, b);
        multiply_rounded(a, b) = multiply_rounded(a.simd, a, b);
        above(a, b) = a.simd_gt(b).to_vector();
        equals(a, b) = a.simd_eq(b).to_vector();
        west_of(a, beyond) = beyond.slide::<31>(a);
        east_of(a, beyond) = a.slide::<1>(beyond);
    }

    operations! {
        to_array(a) -> Row = a.to_array();
        shl(a, bits: u32) -> i16x32<S> = a << bits;
        shr(a, bits: u32) -> i16x32<S> = a >> bits;
        shift_down(a, bits: u32) -> i16x32<S> = (a.bitcast::<u16x32<S>>() >> bits).bitcast();
        lowest(a) -> i16 = a.reduce_min();
        highest(a) -> i16 = a.reduce_max();
        any(a) -> bool = !(a.split().0 | a.split().1).bitcast::<u8x32<S>>().simd_eq(0).all_true();
    }
}
