//! Finds the bodies that may reach another. Only those that send something are in it, which is usually few.

use super::reach::Sphere;
use crate::simd::prefetch;
use crate::units::{PER_CELL, Point};

/// A body that sends something that some body can receive.
#[derive(Clone, Copy)]
pub(super) struct Sender {
    pub index: u32,
    pub sphere: Sphere,
    pub signals: u64,
    /// The longest range of those.
    pub range: i64,
}

/// Each sender is listed in every bucket of space that holds a centre it may reach. Buckets share lists by hash.
#[derive(Default)]
pub(super) struct Grid {
    /// The edge of a bucket is the finest times 2 to this power.
    shift: u32,
    senders: Vec<Sender>,
    /// The first entry of each list.
    heads: Vec<u32>,
    /// A bit for each list that has any. Unlike `heads`, these stay in the cache.
    occupied: Vec<u64>,
    /// A sender, and the next entry of its list.
    entries: Vec<[u32; 2]>,
}

const END: u32 = u32::MAX;
/// No bucket's edge is less than 2 to this power.
const FINEST: u32 = PER_CELL.ilog2() + 1;

/// Enough of a point to find its bucket in any grid.
#[derive(Clone, Copy)]
pub(super) struct Spot([i32; 3]);

impl Spot {
    #[inline]
    pub fn of([x, y, z]: Point) -> Self {
        Self([(x >> FINEST) as i32, (y >> FINEST) as i32, (z >> FINEST) as i32])
    }
}

impl Grid {
    /// Lists `senders`, for bodies with a radius of at most `widest`.
    pub fn fill(&mut self, senders: impl Iterator<Item = Sender>, widest: i64) {
        self.senders.clear();
        self.senders.extend(senders);
        self.entries.clear();
        self.heads.clear();
        self.heads.resize(16 * self.senders.len() + 1, END);
        self.occupied.clear();
        self.occupied.resize(self.heads.len().div_ceil(64), 0);
        let range = self.senders.iter().map(|sender| sender.range).max().unwrap_or(0);
        self.shift = (4 * widest + 2 * range).max(PER_CELL).ilog2() + 1 - FINEST;
        for (number, sender) in (0..).zip(&self.senders) {
            let reach = sender.sphere.radius + sender.range + widest;
            let [low, high] =
                [-reach, reach].map(|way| self.bucket_of(Spot::of(sender.sphere.centre.map(|part| part + way))));
            for x in low[0]..high[0] + 1 {
                for y in low[1]..high[1] + 1 {
                    for z in low[2]..high[2] + 1 {
                        let list = self.list_of([x, y, z]);
                        self.occupied[list / 64] |= 1 << (list % 64);
                        let head = &mut self.heads[list];
                        // Two of its buckets may share a list, and it must be heard only once.
                        if self.entries.get(*head as usize).is_none_or(|&[latest, _]| latest != number) {
                            let next = std::mem::replace(head, self.entries.len() as u32);
                            self.entries.push([number, next]);
                        }
                    }
                }
            }
        }
    }

    #[inline]
    fn bucket_of(&self, Spot([x, y, z]): Spot) -> [i32; 3] {
        [x >> self.shift, y >> self.shift, z >> self.shift]
    }

    #[inline]
    fn list_of(&self, [x, y, z]: [i32; 3]) -> usize {
        let hash = x
            .wrapping_mul(0x4f1b_bcdd)
            .wrapping_add(y.wrapping_mul(0x3504_f333))
            .wrapping_add(z.wrapping_mul(0x5db3_d743));
        ((u64::from(hash.cast_unsigned()) * self.heads.len() as u64) >> 32) as usize
    }

    /// The list of senders for a spot, unless it is empty.
    #[inline]
    pub fn list_at(&self, spot: Spot) -> Option<usize> {
        Some(self.list_of(self.bucket_of(spot))).filter(|list| self.occupied[list / 64] >> (list % 64) & 1 != 0)
    }

    /// Asks for the start of the list for a point.
    #[inline]
    pub fn prefetch(&self, point: Point) {
        self.list_at(Spot::of(point)).into_iter().for_each(|list| prefetch(&self.heads[list], 0));
    }

    /// The senders that may reach a sphere.
    #[inline]
    pub fn near(&self, Sphere { centre: [x, y, z], radius }: Sphere) -> impl Iterator<Item = &Sender> {
        let entry = |place: u32| self.entries.get(place as usize);
        let first = self.list_at(Spot::of([x, y, z])).and_then(|list| entry(self.heads[list]));
        let reaches = move |&&Sender { sphere: Sphere { centre, radius: theirs }, range, .. }: &&Sender| {
            (centre[0] - x).abs().max((centre[1] - y).abs()).max((centre[2] - z).abs()) <= theirs + range + radius
        };
        std::iter::successors(first, move |&&[_, next]| entry(next))
            .map(|&[sender, _]| &self.senders[sender as usize])
            .filter(reaches)
    }
}
