//! A world given as a function from a place to a cell, which checks that every read keeps the contract of `Source`.

use emberfield_render::{Body, Bounds, CHUNK, Finish, Look, Options, Picture, Rgb, Source, States, draw};

pub const AIR: u16 = 0;
pub const STONE: u16 = 1;
pub const RED: u16 = 2;
pub const WATER: u16 = 3;

/// Material, states and degrees.
pub type Cell = (u16, States, f32);

pub fn plain(material: u16) -> Cell {
    (material, States::empty(), 20.0)
}

pub struct World {
    pub bounds: Bounds,
    pub cell: Box<dyn Fn([i32; 3]) -> Cell + Sync>,
    pub uniform: bool,
    pub paint: Option<Rgb>,
    pub bodies: Vec<Body>,
    pub tick: u64,
}

impl World {
    pub fn new(min: [i32; 3], max: [i32; 3], cell: impl Fn([i32; 3]) -> Cell + Sync + 'static) -> Self {
        let bounds = Bounds { min, max };
        Self { bounds, cell: Box::new(cell), uniform: false, paint: None, bodies: Vec::new(), tick: 0 }
    }

    /// A flat world of 8 x 8 like cells.
    pub fn floor(cell: Cell) -> Self {
        Self::new([0; 3], [7, 0, 7], move |_| cell)
    }

    pub fn picture(&self, view: &str) -> Picture {
        draw(self, small(view)).unwrap()
    }

    fn cells(&self, Bounds { min, max }: Bounds, count: usize) -> impl Iterator<Item = Cell> {
        for axis in 0..3 {
            assert!(self.bounds.min[axis] <= min[axis] && max[axis] <= self.bounds.max[axis]);
            assert_eq!(min[axis].div_euclid(CHUNK), max[axis].div_euclid(CHUNK));
        }
        assert_eq!((0..3).map(|axis| (max[axis] - min[axis] + 1) as usize).product::<usize>(), count);
        let rows = (min[1]..=max[1]).flat_map(move |y| (min[2]..=max[2]).map(move |z| (y, z)));
        rows.flat_map(move |(y, z)| (min[0]..=max[0]).map(move |x| (self.cell)([x, y, z])))
    }
}

impl Source for World {
    fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn looks(&self) -> Vec<Look> {
        let solid = |color| Look { color, finish: Finish::Solid };
        let water = Look { color: [50, 120, 200], finish: Finish::Liquid };
        vec![Look::default(), solid([130; 3]), solid([220, 20, 20]), water]
    }

    fn read_cells(&self, region: Bounds, materials: &mut [u16], states: &mut [States]) {
        for (index, cell) in self.cells(region, materials.len()).enumerate() {
            (materials[index], states[index], _) = cell;
        }
    }

    fn read_temperatures(&self, region: Bounds, degrees: &mut [f32]) {
        self.cells(region, degrees.len()).zip(degrees).for_each(|(cell, degrees)| *degrees = cell.2);
    }

    fn is_uniform(&self, _: [i32; 3]) -> bool {
        self.uniform
    }

    fn cell_color(&self, _: [i32; 3], _: u16) -> Option<Rgb> {
        self.paint
    }

    fn tick(&self) -> u64 {
        self.tick
    }

    fn bodies(&self) -> Vec<Body> {
        self.bodies.clone()
    }
}

pub fn small(view: &str) -> Options {
    Options { view: view.parse().unwrap(), size: [160, 160], caption: false }
}
