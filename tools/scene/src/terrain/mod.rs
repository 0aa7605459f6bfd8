//! The `[terrain]` section: ground, trees, huts and the places where fires start.
//!
//! Features are scattered first and filed by column of chunks, so that each chunk is then generated alone.

mod features;
mod ground;
mod map;
mod noise;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use emberfield::{CellBox, CellPos, ChunkPos, Error, MaterialId, Result, World};
use features::{Feature, Kind};
use ground::{Ground, Palette, Shape};
use map::MapDef;
use noise::{Noise, ONE};
use serde::Deserialize;

use crate::Stage;
use crate::error::{Within, invalid};

const TREES_PER_COLUMN: f64 = 0.014;
const HUTS_PER_COLUMN: f64 = 0.0004;
/// A square plot of this many cells a side has room for one trunk.
const PLOT: i32 = 4;
/// Places to try for each thing that is wanted, before settling for fewer.
const TRIES: u64 = 32;
const MOST_FEATURES: u64 = 1 << 24;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainDef {
    shape: Shape,
    trees: Option<f64>,
    huts: Option<f64>,
    fires: u32,
    height_map: Option<MapDef>,
    layer_map: Option<MapDef>,
}

impl TerrainDef {
    /// Fills the whole world, and returns the cells at which fires should start.
    pub fn raise(&self, stage: &mut Stage, folder: &Path) -> Result<Vec<CellPos>> {
        let size = stage.size().ok_or_else(|| invalid("needs the world's `size`"))?;
        let ground = self.ground(&stage.world, size, folder)?;
        let columns = ground.size[0] * ground.size[2];
        let (bytes, budget) = (columns as u64 * 32, stage.world.rules().settings.memory_budget);
        if bytes >> 20 > budget {
            let what = "MiB of cells (see the setting `memory_budget`)";
            return Err(Error::Limit { what, asked: bytes >> 20, limit: budget });
        }

        let usual = |share| if self.height_map.is_some() { 0.0 } else { share };
        let huts = amount(self.huts.unwrap_or(usual(HUTS_PER_COLUMN)), columns).within("huts")?;
        let trees = amount(self.trees.unwrap_or(usual(TREES_PER_COLUMN)), columns).within("trees")?;
        let fires = amount(self.fires.into(), columns).within("fires")?;
        let mut land = Land { ground, taken: HashSet::new(), features: HashMap::new() };
        let found = [land.build_huts(huts), land.plant_trees(trees)];
        let bounds = stage.bounds();
        stage.world.generate(bounds.from, bounds.to, |part, cells| land.generate(part, cells))?;
        let lit = land.kindling(&stage.world, fires);

        let asked = [("huts", self.huts.map(|_| huts)), ("trees", self.trees.map(|_| trees)), ("fires", Some(fires))];
        for ((what, asked), found) in asked.into_iter().zip(found.into_iter().chain([lit.len() as u64])) {
            if let Some(asked) = asked.filter(|&asked| found < asked) {
                stage.warnings.push(format!("the terrain has room for only {found} of {asked} {what}"));
            }
        }
        Ok(lit)
    }

    fn ground(&self, world: &World, size: [u32; 3], folder: &Path) -> Result<Ground> {
        let heights = self.height_map.as_ref().map(|map| {
            let map = map.read(folder, Some(size[1] - 1))?;
            match map.values.iter().find(|&&height| u32::from(height) >= size[1]) {
                Some(height) => Err(invalid(format!("{height} is above the world, whose top is {}", size[1] - 1))),
                None => Ok(map),
            }
        });
        let layers = self.layer_map.as_ref().map(|map| {
            let (map, names) = (map.read(folder, None)?, &world.rules().settings.ground_materials);
            if let Some(layer) = map.values.iter().find(|&&layer| usize::from(layer) >= names.len()) {
                return Err(invalid(format!("layer {layer} is not in settings.ground_materials, which counts from 0")));
            }
            Ok((map, names.iter().map(|name| world.material(name)).collect::<Result<_>>()?))
        });
        Ok(Ground {
            size: size.map(i64::from),
            noise: Noise(world.seed()).fork(0),
            shape: self.shape,
            palette: Palette::of(world)?,
            heights: heights.transpose().within("height_map")?,
            layers: layers.transpose().within("layer_map")?,
        })
    }
}

/// A count, which below 1 is given as a share of the columns.
fn amount(given: f64, columns: i64) -> Result<u64> {
    if given < 0.0 {
        return Err(invalid(format!("must be a count, or a share of the ground below 1, not {given}")));
    }
    match if given < 1.0 { given * columns as f64 } else { given } as u64 {
        asked if asked > MOST_FEATURES => Err(Error::Limit { what: "of them", asked, limit: MOST_FEATURES }),
        count => Ok(count),
    }
}

struct Land {
    ground: Ground,
    /// The plots that hold a trunk or a hut.
    taken: HashSet<[i32; 2]>,
    /// By the x and z of each chunk that they reach.
    features: HashMap<[i32; 2], Vec<Feature>>,
}

impl Land {
    /// Seeded columns to try for `wanted` things, each with chance of its own.
    fn places(&self, purpose: u64, wanted: u64) -> impl Iterator<Item = (i32, i32, Noise)> + use<> {
        let (noise, [width, _, depth]) = (self.ground.noise.fork(purpose), self.ground.size);
        (0..(wanted * TRIES + 1024).min((width * depth) as u64 * 4)).map(move |attempt| {
            let noise = noise.fork(attempt);
            (noise.fork(0).below(width) as i32, noise.fork(1).below(depth) as i32, noise.fork(2))
        })
    }

    fn build_huts(&mut self, wanted: u64) -> u64 {
        let built =
            self.places(10, wanted).filter(|&(x, z, noise)| self.add(x, z, Kind::Hut { turned: noise.below(2) == 0 }));
        built.take(wanted as usize).count() as u64
    }

    fn plant_trees(&mut self, wanted: u64) -> u64 {
        let groves = self.ground.noise.fork(11);
        let in_grove = |&(x, z, noise): &(i32, i32, Noise)| {
            noise.fork(1).below(ONE) < ONE / 2 + groves.smooth(x.into(), z.into(), 4)
        };
        let planted =
            self.places(12, wanted).filter(in_grove).filter(|&(x, z, noise)| self.add(x, z, Kind::tree(noise)));
        planted.take(wanted as usize).count() as u64
    }

    /// Stands a feature on a column, if it is grass and there is room.
    fn add(&mut self, x: i32, z: i32, kind: Kind) -> bool {
        let (ground, reach) = (&self.ground, kind.reach());
        let is_inside = |along: i32, edge: i64| along >= reach && i64::from(along + reach) < edge;
        if !is_inside(x, ground.size[0]) || !is_inside(z, ground.size[2]) {
            return false;
        }
        let yard = if matches!(kind, Kind::Hut { .. }) { reach } else { 0 };
        let plots = CellBox::new([(x - yard) / PLOT, 0, (z - yard) / PLOT], [(x + yard) / PLOT, 0, (z + yard) / PLOT]);
        if plots.cells().any(|[x, _, z]| self.taken.contains(&[x, z])) {
            return false;
        }
        let foot = ground.column(x, z);
        let is_level = |(east, south): (i32, i32)| {
            let corner = ground.column(x + east * yard, z + south * yard);
            corner.cover == ground.palette.grass && (corner.top - foot.top).abs() <= 1
        };
        if foot.cover != ground.palette.grass
            || yard > 0 && ![(-1, -1), (-1, 1), (1, -1), (1, 1)].into_iter().all(is_level)
        {
            return false;
        }

        let feature = Feature { foot: [x, foot.top, z], kind };
        self.taken.extend(plots.grown(u32::from(yard > 0)).cells().map(|[x, _, z]| [x, z]));
        for ChunkPos([x, _, z]) in CellBox::new([x - reach, 0, z - reach], [x + reach, 0, z + reach]).chunks() {
            self.features.entry([x, z]).or_default().push(feature);
        }
        true
    }

    fn generate(&self, part: CellBox, cells: &mut [MaterialId]) -> Option<MaterialId> {
        let (palette, ChunkPos([x, _, z])) = (&self.ground.palette, ChunkPos::of(part.from));
        let floor = CellBox::new(part.from, [part.to[0], part.from[1], part.to[2]]);
        let columns: Vec<_> = floor.cells().map(|[x, _, z]| self.ground.column(x, z)).collect();
        let nearby = self.features.get(&[x, z]).into_iter().flatten();
        let features: Vec<_> =
            nearby.filter_map(|feature| Some((feature, feature.cells().intersection(part)?))).collect();
        let rock = columns.iter().map(|column| column.rock()).min()?;
        let surface = columns.iter().map(|column| column.surface).max()?;
        match features[..] {
            [] if part.from[1] > surface => return Some(MaterialId::AIR),
            [] if part.to[1] <= rock => return Some(palette.stone),
            _ => {}
        }

        for (y, layer) in (part.from[1]..=surface).zip(cells.chunks_mut(columns.len())) {
            if y <= rock {
                layer.fill(palette.stone);
            } else {
                layer.iter_mut().zip(&columns).for_each(|(cell, column)| *cell = column.material(y, palette));
            }
        }
        for (feature, inside) in features {
            inside.cells().for_each(|cell| {
                let material = &mut cells[part.index_of(cell)];
                *material = feature.material(cell, *material, palette);
            });
        }
        None
    }

    /// Cells of ground that can burn, scattered over the world. A lone one is near the middle, with room to spread.
    fn kindling(&self, world: &World, wanted: u64) -> Vec<CellPos> {
        let [width, _, depth] = self.ground.size.map(|edge| edge as i32);
        let places = self
            .places(13, wanted)
            .map(|(x, z, _)| if wanted == 1 { ((x + width) / 3, (z + depth) / 3) } else { (x, z) });
        let (rules, mut seen) = (world.rules(), HashSet::new());
        let burns =
            |&cell: &CellPos| rules.material_by_id(world.material_at(cell)).is_some_and(|cover| rules.burns(cover));
        let cells = places.map(|(x, z)| [x, self.ground.column(x, z).top, z]);
        cells.filter(burns).filter(|&cell| seen.insert(cell)).take(wanted as usize).collect()
    }
}
