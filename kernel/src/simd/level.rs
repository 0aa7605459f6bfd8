//! Choosing an instruction set at run time.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// An instruction set for the sweeps. Every level gives the same result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SimdLevel {
    /// The widest that the processor has.
    #[default]
    Auto,
    /// 512 bits on x86.
    Avx512,
    /// 256 bits on x86.
    Avx2,
    /// 128 bits on x86.
    Sse4,
    /// 128 bits on Arm.
    Neon,
    /// Whatever the program was compiled for.
    Baseline,
}

const NAMES: [(SimdLevel, &str); 6] = [
    (SimdLevel::Auto, "auto"),
    (SimdLevel::Avx512, "avx512"),
    (SimdLevel::Avx2, "avx2"),
    (SimdLevel::Sse4, "sse4"),
    (SimdLevel::Neon, "neon"),
    (SimdLevel::Baseline, "baseline"),
];

impl SimdLevel {
    /// The levels that this processor has, widest first.
    pub fn available() -> Vec<Self> {
        NAMES[1..].iter().map(|&(level, _)| level).filter(|level| level.detect().is_some()).collect()
    }

    /// The level itself, or the widest for `Auto`, with the proof that the processor has it.
    pub(crate) fn resolve(self) -> Result<(Self, Level)> {
        let level = if self == Self::Auto { Self::available()[0] } else { self };
        let lacking = || {
            Error::Unavailable(format!("this processor lacks {level}; its widest level is {}", Self::available()[0]))
        };
        Ok((level, level.detect().ok_or_else(lacking)?))
    }

    #[cfg(target_arch = "x86_64")]
    fn detect(self) -> Option<Level> {
        let widest = fearless_simd::Level::new();
        match self {
            Self::Avx512 => super::avx512::Avx512::detect().map(Level::Avx512),
            Self::Avx2 => widest.as_avx2().map(Level::Avx2),
            Self::Sse4 => widest.as_sse4_2().map(Level::Sse4),
            Self::Baseline => widest.as_sse2().map(Level::Sse2),
            Self::Auto | Self::Neon => None,
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn detect(self) -> Option<Level> {
        (self == Self::Baseline || self == Self::Neon && cfg!(target_arch = "aarch64")).then(Level::baseline)
    }
}

/// A level, with the proof that the processor has it.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    Avx512(super::avx512::Avx512),
    Avx2(fearless_simd::Avx2),
    Sse4(fearless_simd::Sse4_2),
    Sse2(fearless_simd::Sse2),
}

/// Runs `$code` as compiled for `$level`.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $code:expr) => {
        match $level {
            $crate::simd::Level::Avx512($simd) => $crate::simd::apart!($simd, $code),
            $crate::simd::Level::Avx2($simd) => $crate::simd::apart!($simd, $code),
            $crate::simd::Level::Sse4($simd) => $crate::simd::apart!($simd, $code),
            $crate::simd::Level::Sse2($simd) => $crate::simd::apart!($simd, $code),
        }
    };
}

#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::{Level, dispatch};

impl fmt::Display for SimdLevel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(NAMES[*self as usize].1)
    }
}

impl FromStr for SimdLevel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = NAMES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name));
        found.map(|&(level, _)| level).ok_or_else(|| Error::unknown("SIMD level", name, NAMES.map(|(_, known)| known)))
    }
}
