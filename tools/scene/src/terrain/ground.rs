//! The height and the cover of each column, as a function of the seed and the place alone.

use emberfield::{MaterialId, Result, World};
use serde::Deserialize;

use super::map::Map;
use super::noise::{Noise, ONE, blend, ease};

/// Each lake has a tile of about this many cells a side to itself.
const LAKE_TILE: i64 = 128;
const SOIL_DEPTH: i32 = 3;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// Rolling hills with lakes.
    #[default]
    Hills,
    /// One cone in the middle, with a crater.
    Volcano,
}

/// The materials that terrain is made of.
#[derive(Clone, Copy)]
pub struct Palette {
    pub stone: MaterialId,
    pub dirt: MaterialId,
    pub sand: MaterialId,
    pub grass: MaterialId,
    pub water: MaterialId,
    pub wood: MaterialId,
    pub leaves: MaterialId,
    pub cloth: MaterialId,
    pub glass: MaterialId,
}

impl Palette {
    pub fn of(world: &World) -> Result<Self> {
        let [stone, dirt, sand, grass, water, wood, leaves, cloth, glass] =
            ["stone", "dirt", "sand", "grass", "water", "wood", "leaves", "cloth", "glass"]
                .map(|name| world.material(name));
        Ok(Self {
            stone: stone?,
            dirt: dirt?,
            sand: sand?,
            grass: grass?,
            water: water?,
            wood: wood?,
            leaves: leaves?,
            cloth: cloth?,
            glass: glass?,
        })
    }
}

/// One column: stone, soil, a cell of `cover` at `top`, and water up to `surface`.
#[derive(Clone, Copy)]
pub struct Column {
    pub top: i32,
    pub surface: i32,
    pub cover: MaterialId,
}

impl Column {
    /// The highest cell of its bedrock.
    pub fn rock(self) -> i32 {
        self.top - SOIL_DEPTH - 1
    }

    #[inline]
    pub fn material(self, y: i32, palette: &Palette) -> MaterialId {
        match y {
            _ if y > self.surface => MaterialId::AIR,
            _ if y > self.top => palette.water,
            _ if y == self.top => self.cover,
            _ if y > self.rock() && self.cover != palette.stone => palette.dirt,
            _ => palette.stone,
        }
    }
}

pub struct Ground {
    pub size: [i64; 3],
    pub noise: Noise,
    pub shape: Shape,
    pub palette: Palette,
    pub heights: Option<Map>,
    /// The map, and the material of each of its numbers.
    pub layers: Option<(Map, Vec<MaterialId>)>,
}

impl Ground {
    pub fn column(&self, x: i32, z: i32) -> Column {
        let (x, z) = (i64::from(x), i64::from(z));
        let mut column = match (&self.heights, self.shape) {
            (Some(heights), _) => dry(i64::from(heights.over(x, z, self.size)) * ONE, self.palette.grass),
            (None, Shape::Hills) => self.hills(x, z),
            (None, Shape::Volcano) => self.volcano(x, z),
        };
        if let Some((layers, materials)) = &self.layers {
            column.cover = materials[usize::from(layers.over(x, z, self.size))];
        }
        column
    }

    /// From `-ONE` to `ONE`.
    fn rolling(&self, x: i64, z: i64) -> i64 {
        (3 * self.noise.smooth(x, z, 5) + self.noise.fork(1).smooth(x, z, 4)) / 4
    }

    fn hills(&self, x: i64, z: i64) -> Column {
        let (base, relief) = (self.size[1] / 4, (self.size[1] / 5).min(8));
        let (height, level) = (base * ONE + relief * self.rolling(x, z), base - relief / 3);
        let (shore, beach, slope) = (ONE, ONE + ONE / 6, 2 * ONE + ONE / 4);
        match self.lake_distance(x, z) {
            distance if distance < shore => {
                let bed = level - 1 - 4 * (shore - distance) / ONE;
                Column { top: bed as i32, surface: level as i32, cover: self.palette.sand }
            }
            distance if distance < beach => dry(level * ONE, self.palette.sand),
            distance => {
                let inland = ((distance - beach) * ONE / (slope - beach)).min(ONE);
                dry(blend(level * ONE + ONE / 2, height, ease(inland)), self.palette.grass)
            }
        }
    }

    /// How far a column is from the middle of its tile's lake, where the shore is at `ONE`.
    fn lake_distance(&self, x: i64, z: i64) -> i64 {
        let [(east, across), (south, down)] = [(x, self.size[0]), (z, self.size[2])].map(|(along, edge)| {
            let place = along * (edge / LAKE_TILE).max(1) * ONE / edge;
            (place / ONE, place % ONE)
        });
        let lake = self.noise.fork(2).at(east, south);
        let [centre_x, centre_z] = [0, 1].map(|axis| ONE * 3 / 10 + lake.fork(axis).below(ONE * 4 / 10));
        let distance = ((across - centre_x).pow(2) + (down - centre_z).pow(2)).isqrt() * 9;
        if distance > 3 * ONE { distance } else { distance + distance * lake.smooth(x, z, 3) / (5 * ONE) }
    }

    fn volcano(&self, x: i64, z: i64) -> Column {
        let [across, down] =
            [(x, self.size[0]), (z, self.size[2])].map(|(along, edge)| (2 * along + 1 - edge) * ONE / edge);
        let (distance, rim) = ((across * across + down * down).isqrt(), ONE / 5);
        let (foot, floor, peak) = (self.size[1] * ONE / 12, self.size[1] * ONE * 2 / 5, self.size[1] * ONE * 3 / 5);
        if distance < rim {
            return dry(blend(floor, peak, (distance * ONE / rim).pow(3) / (ONE * ONE)), self.palette.stone);
        }
        let climb = (ONE - distance).max(0) * ONE / (ONE - rim);
        let ridges = (self.rolling(x, z) + self.noise.fork(3).smooth(x, z, 3) / 2) * self.size[1] / 16;
        let height = blend(foot + ridges, peak, climb * climb / ONE).max(0);
        let is_bare = climb + self.noise.fork(4).smooth(x, z, 2) / 12 > ONE * 2 / 3;
        dry(height, if is_bare { self.palette.stone } else { self.palette.grass })
    }
}

fn dry(height: i64, cover: MaterialId) -> Column {
    let top = (height / ONE) as i32;
    Column { top, surface: top, cover }
}
