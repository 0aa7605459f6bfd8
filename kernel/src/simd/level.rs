//! Choosing an instruction set at run time.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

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

    fn detect(self) -> Option<Level> {
        match self {
            Self::Baseline => Some(Level::baseline()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse4 => Level::new().as_sse4_2().map(Level::Sse4_2),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(Level::Neon),
            _ => None,
        }
    }
}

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
