//! The scene: an island volcano with a crater, wooded slopes and pylons. A cell is a metre.
//!
//! Geometry here uses square roots and no trigonometry, whose last digit differs between platforms.

use emberfield::{CellBox, CellPos, MaterialId, Result, Rules, World, WorldDef};
use fastrand::Rng;

/// The world's cells along x, y and z.
pub const SIZE: [u32; 3] = [96, 32, 96];
/// The x and z of the middle of the crater.
pub const CENTRE: [f64; 2] = [48.0, 48.0];
/// The height of the top of the rim.
pub const RIM_HEIGHT: i32 = 26;
/// How far the middle of the rim is from [`CENTRE`].
pub const RIM_RADIUS: i32 = 12;

pub(crate) const CRATER_FLOOR: i32 = 14;
pub(crate) const SHORE_RADIUS: f64 = 47.0;
pub(crate) const START: [f64; 2] = [48.5, 88.5];
pub(crate) const PYLONS: [[f64; 2]; 5] = [[72.5, 70.5], [74.5, 32.5], [48.5, 35.5], [18.5, 30.5], [28.5, 66.5]];

/// Heights by distance from the centre, with straight slopes between them.
const PROFILE: [(f64, i32); 7] = [
    (0.0, CRATER_FLOOR),
    (4.0, CRATER_FLOOR),
    (RIM_RADIUS as f64 - 1.5, RIM_HEIGHT),
    (RIM_RADIUS as f64 + 1.5, RIM_HEIGHT),
    (22.0, 15),
    (34.0, 6),
    (SHORE_RADIUS, 2),
];
const TREE_LINE: f64 = 19.0;
/// At most one tree grows in each square of this many cells.
const TREE_SPACING: i32 = 5;
/// How far trees keep from the start and the pylons.
const CLEARING: f64 = 5.5;
const PYLON_HEIGHT: i32 = 5;

/// The distance between two points of a plane or of space.
pub(crate) fn distance<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

/// What the director needs to know of the scene that it built.
pub(crate) struct Mountain {
    /// What the player stands on. Trees and pylons are walked through.
    soils: [MaterialId; 4],
    /// The cell on top of each pylon.
    pub lamps: [CellPos; PYLONS.len()],
    /// What a lamp is made of once its pylon is armed. It electrifies the mast.
    pub lit_lamp: MaterialId,
}

impl Mountain {
    pub fn build(seed: u64) -> Result<(World, Self)> {
        let rules = Rules::elements().with(include_str!("mountain.toml"))?;
        let mut world = World::with(rules, WorldDef { size: Some(SIZE), seed, ..WorldDef::default() })?;
        let [basalt, dirt, grass] = [world.material("basalt")?, world.material("dirt")?, world.material("grass")?];
        let bounds = CellBox::new([0; 3], SIZE.map(|edge| edge as i32 - 1));
        let layer = |[x, y, z]: CellPos| match (height([x, z]) - y, from_centre([x, z]) >= TREE_LINE) {
            (..=0, _) => MaterialId::AIR,
            (1, true) => grass,
            (2, true) => dirt,
            _ => basalt,
        };
        world.write_materials(bounds.from, bounds.to, &bounds.cells().map(layer).collect::<Vec<_>>())?;
        plant_trees(&mut world, &mut Rng::with_seed(seed))?;

        let lamps = PYLONS.map(|at| at.map(|part| part as i32)).map(|[x, z]| [x, height([x, z]) + PYLON_HEIGHT - 1, z]);
        for [x, y, z] in lamps {
            world.fill([x, height([x, z]), z], [x, y, z], world.material("metal")?)?;
        }
        let soils = [basalt, dirt, grass, world.material("ash")?];
        let lit_lamp = world.material("battery")?;
        Ok((world, Self { soils, lamps, lit_lamp }))
    }

    /// The height of the soil, under whatever stands on it, or `None` off the island.
    pub fn ground(&self, world: &World, [x, z]: [f64; 2]) -> Option<f64> {
        let top = world.ground_height(x, z)? as i32;
        let is_soil = |&y: &i32| self.soils.contains(&world.material_at([x.floor() as i32, y, z.floor() as i32]));
        (0..top).rev().find(is_soil).map(|y| f64::from(y + 1))
    }
}

fn middle_of(column: [i32; 2]) -> [f64; 2] {
    column.map(|part| f64::from(part) + 0.5)
}

pub(crate) fn from_centre(column: [i32; 2]) -> f64 {
    distance(middle_of(column), CENTRE)
}

/// How many cells of a column are soil.
fn height(column: [i32; 2]) -> i32 {
    let radius = from_centre(column);
    PROFILE.array_windows().find(|[_, outer]| radius <= outer.0).map_or(0, |&[(near, from), (far, to)]| {
        from + (f64::from(to - from) * (radius - near) / (far - near)).round() as i32
    })
}

fn plant_trees(world: &mut World, dice: &mut Rng) -> Result<()> {
    let (trunk, leaves) = (world.material("trunk")?, world.material("leaves")?);
    let squares = CellBox::new([0; 3], [SIZE[0] as i32 / TREE_SPACING, 0, SIZE[2] as i32 / TREE_SPACING]);
    let mut cells = Vec::new();
    for [x, _, z] in squares.cells() {
        let [x, z] = [x, z].map(|part| part * TREE_SPACING + dice.i32(0..TREE_SPACING - 1));
        let is_wooded = (TREE_LINE + 3.0..SHORE_RADIUS - 4.0).contains(&from_centre([x, z]));
        let is_clearing = PYLONS.into_iter().chain([START]).any(|place| distance(middle_of([x, z]), place) < CLEARING);
        if !is_wooded || is_clearing || dice.u32(0..3) == 0 {
            continue;
        }
        let root = height([x, z]);
        let crown = [x, root + dice.i32(4..=6), z];
        let is_leaf = |&cell: &CellPos| distance(cell.map(f64::from), crown.map(f64::from)) < 2.1;
        cells.extend(CellBox::around(crown, 2).cells().filter(is_leaf).map(|cell| (cell, leaves)));
        cells.extend((root..crown[1]).map(|y| ([x, y, z], trunk)));
    }
    world.set_cells(&cells, false)
}
