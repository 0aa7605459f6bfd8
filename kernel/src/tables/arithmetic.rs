//! The rounding that lets 16 bits follow a slow equation.
//!
//! Rounding to nearest would stall whatever changes by less than half a step a tick. So each product
//! is rounded down after adding an offset that varies evenly from tick to tick and is the same in
//! every cell, which is exact on average and keeps mirrored scenes mirrored.

use crate::units::{FULL_WEIGHT, Ticks};

/// The highest conductivity: 1/12, in 15 bits.
const TOP: u64 = 2731;

/// The compiled form of a conductivity that is `share` of the highest.
///
/// Applied on every tick, a slow one would round to nothing; applied rarely at full strength, it would
/// blow flames out. So a face moves `c / 32768` of the difference on `(c / TOP)^3` of the ticks. Both grow
/// with `c`, so the smaller `c` of two cells is exactly that of the face between them. It is odd, which
/// leaves only one difference whose flux is a whole number and a half.
pub(super) fn conductivity(share: f64) -> i16 {
    if share > 0.0 { (share.sqrt().sqrt() * TOP as f64) as i16 | 1 } else { 0 }
}

fn cube_root(cube: u64) -> u64 {
    (0..12).rev().fold(0, |root, bit| if (root | 1_u64 << bit).pow(3) <= cube { root | 1 << bit } else { root })
}

/// The rounding offsets of one tick. Each follows its own sequence: shared ones would drift.
#[derive(Clone, Copy, Debug)]
pub struct Dither {
    /// A face conducts on this tick if the conductivity on both sides is above this.
    pub conduction: i16,
    /// Rounds cooling.
    pub cooling: u16,
    /// Rounds division by inertia.
    pub inertia: u16,
    /// Rounds the heat that rules add.
    pub heating: u16,
}

impl Dither {
    /// Rounds to nearest. Water, charge and poison use it, so that they can settle.
    pub const NEAREST: u16 = 1 << 15;

    /// The offsets of `tick`: its bits reversed, and its multiples of three unrelated irrationals.
    pub fn at(tick: Ticks) -> Self {
        let turn = |irrational: u64| (tick.wrapping_mul(irrational) >> 48) as u16;
        Self {
            conduction: cube_root((u64::from((tick as u16).reverse_bits()) * TOP.pow(3)) >> 16) as i16,
            cooling: turn(0x9e37_79b9_7f4a_7c15),
            inertia: turn(0x6a09_e667_f3bc_c908),
            heating: turn(0xbb67_ae85_84ca_a73b),
        }
    }
}

/// `value * fraction / 65536`, rounded by `dither`.
#[inline]
pub fn scale(value: i16, fraction: i16, dither: u16) -> i16 {
    ((i32::from(value) * i32::from(fraction) + i32::from(dither)) >> 16) as i16
}

/// What a rule adds in a tick for each step of weight: `whole + fraction / 65536`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gain {
    /// The nearest whole number.
    pub whole: i16,
    /// The rest, from -1/2 to 1/2.
    pub fraction: i16,
    /// More weight than this adds no more, which keeps the product within 16 bits.
    pub cap: i16,
}

impl Gain {
    /// The gain of `per_tick` at full weight. Amounts stop growing between `enough` and `most`.
    pub(crate) fn new(per_tick: f64, enough: i16, most: i16) -> Self {
        let per_step = per_tick / f64::from(FULL_WEIGHT);
        let cap = (f64::from(enough) / per_step).ceil().clamp(1.0, i16::MAX.into());
        let fixed = (per_step.min(f64::from(most - 1) / cap) * 65536.0).round() as i32;
        Self { whole: ((fixed + 0x8000) >> 16) as i16, fraction: fixed as i16, cap: cap as i16 }
    }

    /// The amount for a total `weight` of sources.
    #[inline]
    pub fn amount(self, weight: i16, dither: u16) -> i16 {
        let weight = weight.min(self.cap);
        weight.wrapping_mul(self.whole).wrapping_add(scale(weight, self.fraction, dither))
    }
}
