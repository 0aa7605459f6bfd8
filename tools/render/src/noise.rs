//! Randomness that is a function of place, so that it holds still from frame to frame.

use glam::{IVec3, Vec2};

/// A point in a repeatable random sequence.
#[derive(Clone, Copy)]
pub struct Seed(u32);

impl Seed {
    pub fn at(place: IVec3) -> Self {
        let [x, y, z] = place.as_uvec3().to_array();
        Self(x.wrapping_mul(0x8da6_b343) ^ y.wrapping_mul(0xd816_3841)).fork(z)
    }

    /// An independent seed for each `salt`.
    pub fn fork(self, salt: u32) -> Self {
        let mixed = self.0.wrapping_add(salt.wrapping_add(1).wrapping_mul(0x9e37_79b9));
        let mixed = (mixed ^ (mixed >> 16)).wrapping_mul(0x7feb_352d);
        let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x846c_a68b);
        Self(mixed ^ (mixed >> 16))
    }

    /// A number from 0 up to 1 for each `salt`.
    pub fn unit(self, salt: u32) -> f32 {
        (self.fork(salt).0 >> 8) as f32 / (1 << 24) as f32
    }

    /// Smooth noise from 0 to 1, with features about one unit wide.
    pub fn clouds(self, point: Vec2) -> f32 {
        // The shift makes truncation round down for the small negative points that sprites ask for.
        let point = point + 64.0;
        let corner = point.as_uvec2();
        let within = point - corner.as_vec2();
        let ease = within * within * (3.0 - 2.0 * within);
        let row = |y: u32| {
            let first = corner.x.wrapping_add(y.wrapping_mul(7919));
            self.unit(first) * (1.0 - ease.x) + self.unit(first.wrapping_add(1)) * ease.x
        };
        row(corner.y) * (1.0 - ease.y) + row(corner.y.wrapping_add(1)) * ease.y
    }
}
