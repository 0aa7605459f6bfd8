//! Boxes in a file's own coordinates, wide enough that sums of its 32-bit numbers cannot overflow.

use std::array::from_fn;

/// A box of cells, both corners included.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub min: [i64; 3],
    pub max: [i64; 3],
}

impl Bounds {
    /// The smallest box that holds all `cells`, if there are any.
    pub fn around(cells: impl IntoIterator<Item = [i64; 3]>) -> Option<Self> {
        cells
            .into_iter()
            .map(|cell| Self { min: cell, max: cell })
            .reduce(|a, b| Self { min: Self::between(a.min, b.min).min, max: Self::between(a.max, b.max).max })
    }

    /// The box that has these two opposite corners.
    pub fn between(a: [i64; 3], b: [i64; 3]) -> Self {
        Self { min: from_fn(|axis| a[axis].min(b[axis])), max: from_fn(|axis| a[axis].max(b[axis])) }
    }

    pub fn corners(self) -> [[i64; 3]; 2] {
        [self.min, self.max]
    }

    pub fn size(self) -> [u64; 3] {
        from_fn(|axis| self.max[axis].abs_diff(self.min[axis]) + 1)
    }

    /// The position of a `cell` of this box, counted from its lowest corner.
    pub fn local(self, cell: [i64; 3]) -> [u32; 3] {
        from_fn(|axis| (cell[axis] - self.min[axis]) as u32)
    }
}
