//! Chance as a pure function of the seed, the tick, a position and a purpose.

use crate::CellPos;
use crate::units::Ticks;

/// What a draw is for. Draws for different purposes are independent.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    /// The material of a mixed fill.
    Mix = 1,
    /// A quantity that a fill draws from a range.
    Spread,
    /// Whether lightning strikes, and where.
    Lightning,
    /// Whether a fire goes out at a check.
    GoOut,
    /// Whether a fire passes to a neighbour at a check.
    Catch,
    /// Which of several materials a burnt cell becomes.
    Remains,
    /// The force of a blast's ray.
    Ray,
    /// The fuse of an explosive that a blast lights.
    Fuse,
}

/// A source of draws. Copy it freely: drawing changes nothing.
#[derive(Clone, Copy, Debug)]
pub struct Chance(u64);

/// Stirs the bits of `value`: the finaliser of SplitMix64.
#[inline]
pub fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// Folds `value` into a running hash.
#[inline]
pub fn fold(hash: u64, value: u64) -> u64 {
    mix(hash.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ value)
}

/// Hashes bytes alike on every platform.
pub fn hash_bytes(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |hash, &byte| fold(hash, byte.into()))
}

impl Chance {
    /// The draws for one purpose on one tick.
    pub fn new(seed: u64, tick: Ticks, purpose: Purpose) -> Self {
        Self(fold(fold(mix(seed), tick), purpose as u64))
    }

    /// An independent source for each `number`.
    #[inline]
    pub fn nth(self, number: u64) -> Self {
        Self(fold(self.0, number))
    }

    /// An independent source for each cell.
    #[inline]
    pub fn at(self, cell: CellPos) -> Self {
        let (x, y, z) = (cell[0] as u64, cell[1] as u64, cell[2] as u64);
        let place = x.wrapping_mul(0xd1b5_4a32_d192_ed03).wrapping_add(y.wrapping_mul(0xaef1_7502_108e_f2d9));
        self.nth(place.wrapping_add(z.wrapping_mul(0xf135_7aea_2e62_a9c5)))
    }

    /// A number from 0 up to, but not including, `bound`.
    #[inline]
    pub fn below(self, bound: u32) -> u32 {
        (((self.0 >> 32) * u64::from(bound)) >> 32) as u32
    }

    /// True with the given odds.
    #[inline]
    pub fn happens(self, odds: Odds) -> bool {
        self.0 >> 32 < odds.0
    }
}

/// A probability, in steps of 2^-32.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Odds(pub u64);

impl Odds {
    /// What always happens.
    pub const CERTAIN: Self = Self(1 << 32);

    /// The odds of a probability, which is clamped to between 0 and 1.
    pub fn of(probability: f64) -> Self {
        Self((probability.clamp(0.0, 1.0) * Self::CERTAIN.0 as f64).round() as u64)
    }
}

/// A weighted choice.
#[derive(Clone, Debug, Default)]
pub struct Lottery<T>(Vec<(Odds, T)>);

impl<T: Copy> Lottery<T> {
    /// A choice among `entries` by their weights, unless none has any.
    pub fn new(entries: &[(T, f64)]) -> Option<Self> {
        let total: f64 = entries.iter().map(|&(_, weight)| weight).sum();
        let running = entries.iter().scan(0.0, |sum, &(prize, weight)| {
            *sum += weight;
            Some((Odds::of(*sum / total), prize))
        });
        (total > 0.0).then(|| Self(running.collect()))
    }

    /// The prize that `chance` draws.
    #[inline]
    pub fn draw(&self, chance: Chance) -> T {
        self.0[self.0.partition_point(|&(odds, _)| !chance.happens(odds))].1
    }

    /// The prize, if there is only one.
    pub fn only(&self) -> Option<T> {
        if let [(_, prize)] = self.0[..] { Some(prize) } else { None }
    }
}
