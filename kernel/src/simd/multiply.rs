//! The two 16-bit multiplies that `fearless_simd` lacks, from each processor's own instruction.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use fearless_simd::prelude::*;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
use fearless_simd::{Level, kernel};

use super::{Lanes, shift_down, splat};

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

/// `a * b >> 16`.
#[inline(always)]
fn multiply_high<S: Simd>(simd: S, a: Lanes<S>, b: Lanes<S>) -> Lanes<S> {
    #[cfg(target_arch = "x86_64")]
    {
        if_at!(simd, Avx512, __m512i, _mm512_mulhi_epi16, a, b);
        if_at!(simd, Avx2, __m256i, _mm256_mulhi_epi16, a, b, i16x16);
        if_at!(simd, Sse4_2, __m128i, _mm_mulhi_epi16, a, b, i16x16, i16x8);
        if_at!(simd, Sse2, __m128i, _mm_mulhi_epi16, a, b, i16x16, i16x8);
    }
    let (low, high) = a.widening_mul(b);
    simd.unzip_high_i16x32(low.bitcast(), high.bitcast())
}

/// `(a * b + 2^14) >> 15`. Instruction sets disagree when both are `i16::MIN`, so `b` must not be.
#[inline(always)]
pub(crate) fn multiply_rounded<S: Simd>(simd: S, a: Lanes<S>, b: Lanes<S>) -> Lanes<S> {
    #[cfg(target_arch = "x86_64")]
    {
        if_at!(simd, Avx512, __m512i, _mm512_mulhrs_epi16, a, b);
        if_at!(simd, Avx2, __m256i, _mm256_mulhrs_epi16, a, b, i16x16);
        if_at!(simd, Sse4_2, __m128i, _mm_mulhrs_epi16, a, b, i16x16, i16x8);
    }
    #[cfg(target_arch = "aarch64")]
    if_at!(simd, Neon, std::arch::aarch64::int16x8_t, std::arch::aarch64::vqrdmulhq_s16, a, b, i16x16, i16x8);
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    if_at!(simd, WasmSimd128, std::arch::wasm32::v128, std::arch::wasm32::i16x8_q15mulr_sat, a, b, i16x16, i16x8);
    let high = multiply_high(simd, a, b);
    high + high + ((shift_down(a * b, 14) + 1) >> 1)
}

/// [`scale`](crate::spec::scale) in every lane.
#[inline(always)]
pub(crate) fn scale<S: Simd>(simd: S, value: Lanes<S>, fraction: Lanes<S>, dither: u16) -> Lanes<S> {
    // The dither carries into the high half when the low half is above its complement, unsigned.
    let carries = ((value * fraction) ^ i16::MIN).simd_gt(splat(simd, !dither as i16 ^ i16::MIN));
    multiply_high(simd, value, fraction) - carries.to_vector()
}
