//! A chunk: everything that is stored about 32 x 32 x 32 cells. Cloning one copies no cells.

use std::ops::{Index, IndexMut};

use crate::{Band, Bands, LocalCell, Materials, Plane};

/// The 16-bit values that a cell has besides its material. Each is zero in a cell at rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Difference from the ambient temperature.
    Heat,
    /// Wetness.
    Water,
    /// Electric charge.
    Charge,
    /// Poison.
    Poison,
    /// Fuel burnt so far.
    FuelSpent,
    /// The low half of the damage taken.
    DamageLow,
    /// The high half of the damage taken.
    DamageHigh,
    /// Under timed checks: whether the cell is lit, or when it stops smoking.
    Flame,
}

impl Channel {
    /// Every channel, in the order that they are hashed and saved.
    pub const ALL: [Self; 8] = [
        Self::Heat,
        Self::Water,
        Self::Charge,
        Self::Poison,
        Self::FuelSpent,
        Self::DamageLow,
        Self::DamageHigh,
        Self::Flame,
    ];
}

/// The cells of one chunk. Index it by [`Channel`] to reach a plane.
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    /// What each cell is made of.
    pub materials: Materials,
    /// One plane for each of [`Channel::ALL`].
    pub planes: [Plane; Channel::ALL.len()],
}

impl Chunk {
    /// The value of each of a present cell's channels.
    #[inline(always)]
    pub fn values(&self, cell: LocalCell) -> [i16; Channel::ALL.len()] {
        let mut values = [0; Channel::ALL.len()];
        for (value, plane) in values.iter_mut().zip(&self.planes) {
            *value = plane.get(cell);
        }
        values
    }

    /// Gives back whatever storage its planes do not need.
    pub fn shrink_planes(&mut self) {
        self.planes.iter_mut().for_each(|plane| plane.shrink(self.materials.present()));
    }

    /// Zeroes those of `bands` that are not present, where a plane may hold anything. Must come before loading them.
    #[inline]
    pub fn clear_absent(&mut self, bands: Bands) {
        for band in bands & !self.materials.present() {
            for plane in self.planes.iter_mut().filter(|plane| plane.used().has(band)) {
                *plane.band_mut(band) = Band::default();
            }
        }
    }

    /// Whether both are clones of one chunk, neither written since.
    pub fn shares_storage_with(&self, other: &Self) -> bool {
        self.materials.shares_storage_with(&other.materials)
            && self.planes.iter().zip(&other.planes).all(|(ours, theirs)| ours.shares_storage_with(theirs))
    }

    /// Bytes on the heap.
    pub fn memory(&self) -> usize {
        self.materials.memory() + self.planes.iter().map(Plane::memory).sum::<usize>()
    }
}

impl Index<Channel> for Chunk {
    type Output = Plane;

    #[inline]
    fn index(&self, channel: Channel) -> &Plane {
        &self.planes[channel as usize]
    }
}

impl IndexMut<Channel> for Chunk {
    #[inline]
    fn index_mut(&mut self, channel: Channel) -> &mut Plane {
        &mut self.planes[channel as usize]
    }
}
