//! A copy of the world, shrunk by a power of two until it is no finer than the picture.
//!
//! A voxel looks like the highest cell in it and has the states of all of them, so one burning cell in a billion shows.

use std::sync::{Mutex, PoisonError};

use glam::{I64Vec3, IVec3, Vec3};
use rayon::prelude::*;

use crate::{Bounds, CHUNK, Error, Finish, Look, Source, States};

/// Bounds the memory of a picture, at ten bytes a voxel with its light.
const MAX_VOXELS: f64 = 24e6;
/// The temperature that counts as neither hot nor cold.
pub const MILD: i16 = 20;

#[derive(Clone, Copy)]
pub struct Voxel {
    pub look: Look,
    pub states: States,
    pub degrees: i16,
}

impl Voxel {
    pub const AIR: Self =
        Self { look: Look { color: [0; 3], finish: Finish::Air }, states: States::empty(), degrees: MILD };

    pub fn is_air(self) -> bool {
        self.look.finish == Finish::Air
    }

    pub fn is_opaque(self) -> bool {
        matches!(self.look.finish, Finish::Solid | Finish::Glowing)
    }
}

/// The temperature farther from [`MILD`].
pub fn more_extreme(a: i16, b: i16) -> i16 {
    if b.abs_diff(MILD) > a.abs_diff(MILD) { b } else { a }
}

/// A dense box of values that starts at the origin: x fastest, then z, then y.
pub struct Volume<T> {
    pub size: IVec3,
    pub values: Vec<T>,
}

impl<T: Copy> Volume<T> {
    pub fn filled(size: IVec3, value: T) -> Self {
        Self { size, values: vec![value; size.element_product() as usize] }
    }

    pub fn contains(&self, at: IVec3) -> bool {
        at.as_uvec3().cmplt(self.size.as_uvec3()).all()
    }

    pub fn get(&self, at: IVec3) -> Option<T> {
        self.contains(at).then(|| self.values[index(self.size, at)])
    }

    pub fn get_mut(&mut self, at: IVec3) -> &mut T {
        &mut self.values[index(self.size, at)]
    }

    pub fn iter(&self) -> impl Iterator<Item = (IVec3, T)> {
        places(self.size).zip(self.values.iter().copied())
    }
}

fn index(size: IVec3, at: IVec3) -> usize {
    ((at.y * size.z + at.z) * size.x + at.x) as usize
}

/// Every place in a box of `size`, in the order of a [`Volume`].
pub fn places(size: IVec3) -> impl Iterator<Item = IVec3> {
    (0..size.y).flat_map(move |y| (0..size.z).flat_map(move |z| (0..size.x).map(move |x| IVec3::new(x, y, z))))
}

/// The place of the value at `index` in a [`Volume`] of `size`.
pub fn place(size: IVec3, index: usize) -> IVec3 {
    let index = index as i32;
    IVec3::new(index % size.x, index / size.x / size.z, index / size.x % size.z)
}

/// The cells that a picture shows, and how many of them make a voxel.
#[derive(Clone, Copy)]
pub struct Region {
    pub min: IVec3,
    max: IVec3,
    /// A voxel is `1 << shift` cells wide, and never wider than a chunk.
    shift: i32,
}

impl Region {
    /// Shrinks `bounds`, which are not empty, to at most `side` voxels each way if it can.
    pub fn new(bounds: Bounds, side: u32) -> Result<Self, Error> {
        let (min, max) = (IVec3::from(bounds.min), IVec3::from(bounds.max));
        let coarsest = CHUNK.ilog2() as i32;
        let fits = |&shift: &i32| {
            let size = (max >> shift).as_i64vec3() - (min >> shift).as_i64vec3() + I64Vec3::ONE;
            let side = if shift == coarsest { 1 << 16 } else { i64::from(side) };
            size.max_element() <= side && size.as_dvec3().element_product() <= MAX_VOXELS
        };
        let shift = (0..=coarsest).find(fits).ok_or(Error::WorldTooLarge(bounds))?;
        Ok(Self { min, max, shift })
    }

    pub fn cells_per_voxel(self) -> f32 {
        (1 << self.shift) as f32
    }

    /// Converts a point in cells to one in voxels.
    pub fn locate(self, point: Vec3) -> Vec3 {
        point / self.cells_per_voxel() - (self.min >> self.shift).as_vec3()
    }

    fn voxel_of(self, cell: IVec3) -> IVec3 {
        (cell >> self.shift) - (self.min >> self.shift)
    }

    fn size(self) -> IVec3 {
        self.voxel_of(self.max) + 1
    }

    /// Copies the world. Unless `all_temperatures` is set, they are read only near hot cells.
    pub fn read(self, source: &dyn Source, all_temperatures: bool) -> Volume<Voxel> {
        let looks = source.looks();
        let first = self.min.div_euclid(IVec3::splat(CHUNK));
        let chunks = self.max.div_euclid(IVec3::splat(CHUNK)) - first + 1;
        let grid = Mutex::new(Volume::filled(self.size(), Voxel::AIR));
        let reader = || Reader { source, looks: &looks, all_temperatures, cells: Cells::default() };
        (0..chunks.element_product() as usize).into_par_iter().for_each_init(reader, |reader, number| {
            let chunk = first + place(chunks, number);
            let corner = chunk * CHUNK;
            let part = Self { min: corner.max(self.min), max: (corner + (CHUNK - 1)).min(self.max), ..self };
            let voxels = reader.shrink(part, source.is_uniform(chunk.into()));
            let mut grid = grid.lock().unwrap_or_else(PoisonError::into_inner);
            let rows = voxels.values.chunks(voxels.size.x as usize);
            for (row, at) in rows.zip(places(voxels.size.with_x(1))) {
                let start = index(grid.size, self.voxel_of(part.min) + at);
                grid.values[start..][..row.len()].copy_from_slice(row);
            }
        });
        grid.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The cells last read, in buffers that a thread reuses.
#[derive(Default)]
struct Cells {
    materials: Vec<u16>,
    states: Vec<States>,
    degrees: Vec<f32>,
}

struct Reader<'a> {
    source: &'a dyn Source,
    looks: &'a [Look],
    all_temperatures: bool,
    cells: Cells,
}

impl Reader<'_> {
    /// Reads a box, and tells whether its states and temperatures matter.
    fn load(&mut self, min: IVec3, max: IVec3) -> bool {
        let bounds = Bounds { min: min.into(), max: max.into() };
        let count = (max - min + 1).element_product() as usize;
        let Cells { materials, states, degrees } = &mut self.cells;
        materials.resize(count, 0);
        states.resize(count, States::empty());
        self.source.read_cells(bounds, materials, states);
        let present = states.iter().fold(States::empty(), |all, &states| all | states);
        degrees.clear();
        if self.all_temperatures || present.contains(States::HOT) {
            degrees.resize(count, 0.0);
            self.source.read_temperatures(bounds, degrees);
        }
        self.all_temperatures || !present.is_empty()
    }

    fn look(&self, material: u16) -> Option<Look> {
        self.looks.get(usize::from(material)).copied().filter(|look| look.finish != Finish::Air)
    }

    fn paint(&self, cell: IVec3, material: u16, look: Look) -> Look {
        Look { color: self.source.cell_color(cell.into(), material).unwrap_or(look.color), ..look }
    }

    /// Adds the states and temperatures of a run of the loaded cells to a voxel.
    fn absorb(&self, voxel: &mut Voxel, run: std::ops::Range<usize>) {
        voxel.states.extend(self.cells.states[run.clone()].iter().copied());
        let degrees = self.cells.degrees.get(run).unwrap_or_default();
        voxel.degrees = degrees.iter().fold(voxel.degrees, |most, &degrees| more_extreme(most, degrees as i16));
    }

    fn shrink(&mut self, part: Region, is_uniform: bool) -> Volume<Voxel> {
        let mut voxels = Volume::filled(part.size(), Voxel::AIR);
        let last = if is_uniform { part.min } else { part.max };
        let eventful = self.load(part.min, last);
        let loaded = last - part.min + 1;
        let stride = 1 << part.shift;
        for (at, voxel) in places(voxels.size).zip(&mut voxels.values) {
            let corner = ((part.min >> part.shift) + at) * stride;
            let (min, max) = (corner.max(part.min), (corner + (stride - 1)).min(part.max));
            let (low, high) = (min.min(last) - part.min, max.min(last) - part.min);
            'rows: for y in (low.y..=high.y).rev() {
                for z in low.z..=high.z {
                    let start = index(loaded, IVec3::new(low.x, y, z));
                    let run = start..start + (high.x - low.x + 1) as usize;
                    if voxel.is_air() {
                        let mut row = self.cells.materials[run.clone()].iter().zip(0..);
                        if let Some((id, look, x)) = row.find_map(|(&id, x)| Some((id, self.look(id)?, x))) {
                            voxel.look = self.paint(min + IVec3::new(x, y - low.y, z - low.z), id, look);
                        }
                    }
                    if eventful {
                        self.absorb(voxel, run);
                    } else if !voxel.is_air() {
                        break 'rows;
                    }
                }
            }
        }
        voxels
    }
}
