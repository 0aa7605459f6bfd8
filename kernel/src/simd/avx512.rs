//! AVX-512, where a row is one register. `fearless_simd` offers it only from Ice Lake and Zen 4 on; these few
//! instructions are also in the Skylake and Cascade Lake servers that clouds rent out.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use emberfield_layout::Row;

use super::Simd;

/// Exists only if the processor has every feature that [`Simd::vectorize`] enables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let wide = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        // The AVX2 level of `fearless_simd` vouches for the scalar features.
        (wide && fearless_simd::Level::new().as_avx2().is_some()).then_some(Self(()))
    }
}

macro_rules! instructions {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            // SAFETY: `self` proves that the processor has the instructions, and none of them takes a pointer.
            unsafe { $body }
        }
    )*};
    ($($name:ident = $instruction:ident;)*) => {
        instructions!($(fn $name(a: __m512i, b: __m512i) -> __m512i = $instruction(a, b);)*);
    };
}

impl Simd for Avx512 {
    type Row = __m512i;
    type Table = __m512i;
    const GROUP: usize = 32;

    #[inline(always)]
    fn vectorize<R>(self, code: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn enabled<R>(code: impl FnOnce() -> R) -> R {
            code()
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { enabled(code) }
    }

    #[inline(always)]
    fn load(self, row: &Row) -> __m512i {
        cast(*row)
    }

    #[inline(always)]
    fn table(self, entries: &[i16]) -> __m512i {
        cast(entries.as_chunks::<32>().0[0])
    }

    #[inline(always)]
    fn to_array(self, a: __m512i) -> Row {
        cast(a)
    }

    #[inline(always)]
    fn highest(self, a: __m512i) -> i16 {
        !self.lowest(self.bitxor(a, self.splat(-1)))
    }

    instructions! {
        add = _mm512_add_epi16;
        sub = _mm512_sub_epi16;
        mul = _mm512_mullo_epi16;
        bitand = _mm512_and_si512;
        bitor = _mm512_or_si512;
        bitxor = _mm512_xor_si512;
        min = _mm512_min_epi16;
        max = _mm512_max_epi16;
        saturating_add = _mm512_adds_epi16;
        saturating_sub = _mm512_subs_epi16;
        multiply_high = _mm512_mulhi_epi16;
        multiply_rounded = _mm512_mulhrs_epi16;
    }

    instructions! {
        fn splat(value: i16) -> __m512i = _mm512_set1_epi16(value);
        fn splat_pair(pair: i32) -> __m512i = _mm512_set1_epi32(pair);
        fn carry(a: __m512i, low: __m512i, limit: u16) -> __m512i =
            _mm512_mask_adds_epi16(a, _mm512_cmpgt_epu16_mask(low, _mm512_set1_epi16(limit as i16)), a, _mm512_set1_epi16(1));
        fn widen(bytes: &Row<u8>) -> __m512i = _mm512_cvtepu8_epi16(cast(*bytes));
        fn look_up(table: __m512i, indices: &Row<u8>) -> __m512i = _mm512_permutexvar_epi16(_mm512_cvtepu8_epi16(cast(*indices)), table);
        fn above(a: __m512i, b: __m512i) -> __m512i = _mm512_movm_epi16(_mm512_cmpgt_epi16_mask(a, b));
        fn equals(a: __m512i, b: __m512i) -> __m512i = _mm512_movm_epi16(_mm512_cmpeq_epi16_mask(a, b));
        fn west_of(a: __m512i, beyond: __m512i) -> __m512i = _mm512_alignr_epi8::<14>(a, _mm512_alignr_epi64::<6>(a, beyond));
        fn east_of(a: __m512i, beyond: __m512i) -> __m512i = _mm512_alignr_epi8::<2>(_mm512_alignr_epi64::<2>(beyond, a), a);
        fn shl(a: __m512i, bits: u32) -> __m512i = _mm512_sllv_epi16(a, _mm512_set1_epi16(bits as i16));
        fn shr(a: __m512i, bits: u32) -> __m512i = _mm512_srav_epi16(a, _mm512_set1_epi16(bits as i16));
        fn shift_down(a: __m512i, bits: u32) -> __m512i = _mm512_srlv_epi16(a, _mm512_set1_epi16(bits as i16));
        fn any(a: __m512i) -> bool = _mm512_test_epi32_mask(a, a) != 0;
        fn lowest(a: __m512i) -> i16 = {
            let half = _mm256_min_epi16(_mm512_castsi512_si256(a), _mm512_extracti64x4_epi64::<1>(a));
            let quarter = _mm_min_epi16(_mm256_castsi256_si128(half), _mm256_extracti128_si256::<1>(half));
            // The instruction that finishes the job is unsigned.
            _mm_cvtsi128_si32(_mm_minpos_epu16(_mm_xor_si128(quarter, _mm_set1_epi16(i16::MIN)))) as i16 ^ i16::MIN
        };
    }
}
