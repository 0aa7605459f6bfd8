//! A file's voxel lists, read where they lie, and their placing in a model.
//!
//! A list is cut into pieces, and the model into slabs. Each slab takes the pieces that reach it in the file's order, so
//! a later voxel replaces an earlier one whichever thread places it.

use std::array::from_fn;

use emberfield_scheduler::Scheduler;

use super::outline::Shape;
use super::scene::Instance;
use crate::Model;
use crate::bounds::Bounds;
use crate::shares::{SHARE, cost_of};

/// A position, and then a palette index that counts from 1.
pub(super) type Voxel = [u8; 4];

/// Some voxels of one list.
struct Piece<'a> {
    voxels: &'a [Voxel],
    corners: [[i64; 3]; 2],
    /// The palette indices that they use, in the order of first use.
    colors: Vec<u8>,
}

impl<'a> Piece<'a> {
    fn new(voxels: &'a [Voxel]) -> Self {
        let (mut low, mut high, mut used, mut colors) = ([u8::MAX; 4], [0; 4], [false; 256], Vec::new());
        for voxel in voxels {
            (low, high) = (from_fn(|part| low[part].min(voxel[part])), from_fn(|part| high[part].max(voxel[part])));
        }
        for &[.., color] in voxels {
            if !used[usize::from(color)] {
                used[usize::from(color)] = true;
                colors.push(color);
            }
        }
        Self { voxels, corners: [low, high].map(|corner| from_fn(|axis| corner[axis].into())), colors }
    }
}

/// The voxels of a scene.
pub(super) struct Voxels<'a> {
    instances: &'a [Instance],
    /// For each shape.
    pieces: Vec<Vec<Piece<'a>>>,
}

impl<'a> Voxels<'a> {
    pub fn survey(shapes: &[Shape<'a>], instances: &'a [Instance], scheduler: &Scheduler) -> Self {
        let lists: Vec<_> = shapes.iter().flat_map(|shape| shape.voxels.chunks(SHARE)).collect();
        let cost = cost_of(lists.iter().map(|list| list.len()).sum());
        let mut pieces = scheduler.map(lists.len(), cost, |number| Piece::new(lists[number])).into_iter();
        let of_shape = |shape: &Shape| pieces.by_ref().take(shape.voxels.len().div_ceil(SHARE)).collect();
        Self { instances, pieces: shapes.iter().map(of_shape).collect() }
    }

    /// Every piece of every instance, in the file's order.
    fn placed(&self) -> impl Iterator<Item = (&Instance, &Piece<'a>)> {
        self.instances
            .iter()
            .flat_map(|instance| self.pieces[instance.shape].iter().map(move |piece| (instance, piece)))
    }

    /// The box of the cells that they fill, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.placed().flat_map(|(instance, piece)| piece.corners.map(|corner| instance.place(corner))))
    }

    /// The palette indices in the order of first use, some of them again later.
    pub fn colors(&self) -> impl Iterator<Item = u8> {
        self.placed().flat_map(|(_, piece)| piece.colors.iter().copied())
    }

    /// Writes the entry of each voxel's colour into a `model` of their `bounds`.
    pub fn place(&self, model: &mut Model, bounds: Bounds, entries: &[u16; 256], scheduler: &mut Scheduler) {
        let [width, _, depth] = model.size.map(i64::from);
        let index_of = |cell: [i64; 3]| {
            let [x, y, z] = from_fn(|axis| cell[axis] - bounds.min[axis]);
            (y * depth + z) * width + x
        };
        let count: usize = self.placed().map(|(_, piece)| piece.voxels.len()).sum();
        // A list in no order is read once for each slab, so there are few.
        let length = model.cells.len().div_ceil(scheduler.workers().min(count.div_ceil(SHARE)));
        let mut slabs: Vec<_> = model.cells.chunks_mut(length).collect();
        scheduler.for_each(&mut slabs, cost_of(count), |number, slab| {
            let start = (number * length) as i64;
            for (instance, piece) in self.placed() {
                let [a, b] = piece.corners.map(|corner| instance.place(corner));
                let [first, last] = Bounds::between(a, b).corners().map(index_of);
                if last < start || first >= start + slab.len() as i64 {
                    continue;
                }
                let origin = index_of(instance.place([0; 3]));
                let [east, north, up] =
                    [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(|step| index_of(instance.place(step)) - origin);
                for &[x, y, z, color] in piece.voxels {
                    let index = origin - start + i64::from(x) * east + i64::from(y) * north + i64::from(z) * up;
                    if let Some(cell) = usize::try_from(index).ok().and_then(|index| slab.get_mut(index)) {
                        *cell = entries[usize::from(color)];
                    }
                }
            }
        });
    }
}
