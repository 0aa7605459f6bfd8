//! Chance and smooth noise in integers, so that terrain is the same on every machine.

/// What stands for 1 in fixed point.
pub const ONE: i64 = 1 << 12;

/// A seed that can be split by purpose and by place.
#[derive(Clone, Copy)]
pub struct Noise(pub u64);

impl Noise {
    /// An unrelated seed for each `key`. The mixer is SplitMix64's.
    #[inline]
    pub fn fork(self, key: u64) -> Self {
        let mut bits = self.0.wrapping_add(key.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ bits >> 31)
    }

    #[inline]
    pub fn at(self, x: i64, z: i64) -> Self {
        self.fork((x << 32 ^ z) as u64)
    }

    /// A number from 0 up to `limit`, which is under 2^32.
    #[inline]
    pub fn below(self, limit: i64) -> i64 {
        (((self.0 >> 32) * limit as u64) >> 32) as i64
    }

    /// From `-ONE` to `ONE`, with bumps `1 << scale` cells apart.
    #[inline]
    pub fn smooth(self, x: i64, z: i64, scale: u32) -> i64 {
        let corner = |east: i64, south: i64| self.at((x >> scale) + east, (z >> scale) + south).below(2 * ONE) - ONE;
        let [across, down] = [x, z].map(|along| ease(((along & ((1 << scale) - 1)) * ONE) >> scale));
        blend(blend(corner(0, 0), corner(1, 0), across), blend(corner(0, 1), corner(1, 1), across), down)
    }
}

/// The smoothstep of a share.
#[inline]
pub fn ease(share: i64) -> i64 {
    share * share * (3 * ONE - 2 * share) / (ONE * ONE)
}

#[inline]
pub fn blend(from: i64, to: i64, share: i64) -> i64 {
    from + (to - from) * share / ONE
}
