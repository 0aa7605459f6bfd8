//! Puts a picture together. A shot fixes the region and the camera, and can then be taken at any tick.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::camera::Camera;
use crate::color::{self, Light};
use crate::effects::Effects;
use crate::grid::{Region, Volume, Voxel};
use crate::heat::HeatMap;
use crate::light::Lighting;
use crate::ray::Caster;
use crate::sprite::{SUPERSAMPLING, Sample, Sprite};
use crate::surface::Surfaces;
use crate::{Bounds, Error, Options, Picture, Source, States, View, caption};

/// The rows of pixels that a thread draws at a time.
const BAND: usize = 16;

/// Draws the world as it is now, on rayon's current pool.
pub fn draw(source: &dyn Source, options: Options) -> Result<Picture, Error> {
    Ok(Shot::first(source, options)?.1)
}

impl Options {
    /// Refuses what could not be drawn of a world with these bounds, without drawing it.
    pub fn check(self, bounds: Bounds) -> Result<(), Error> {
        self.region(bounds).map(drop)
    }

    fn region(self, bounds: Bounds) -> Result<Region, Error> {
        if !self.size.iter().all(|side| Self::SIDES.contains(side)) {
            return Err(Error::Size(self.size));
        }
        if (0..3).any(|axis| bounds.min[axis] > bounds.max[axis]) {
            return Err(Error::EmptyWorld(bounds));
        }
        let shown = self.view.plane().map_or(Ok(bounds), |plane| plane.cut(bounds))?;
        Region::new(shown, self.size[0].max(self.size[1]))
    }
}

pub struct Shot {
    options: Options,
    region: Region,
    camera: Camera,
}

impl Shot {
    /// Frames the world, and takes the first picture.
    pub fn first(source: &dyn Source, options: Options) -> Result<(Self, Picture), Error> {
        let ([width, height], region) = (options.size, options.region(source.bounds())?);
        let grid = region.read(source, options.view.is_heat());
        let limit = Vec2::new(width as f32, (height as usize - caption::height(options)) as f32);
        let shot = Self { options, region, camera: Camera::fit(options.view, &grid, limit) };
        let picture = shot.develop(source, &grid);
        Ok((shot, picture))
    }

    /// Takes another picture, framed as the first was.
    pub fn next(&self, source: &dyn Source) -> Picture {
        self.develop(source, &self.region.read(source, self.options.view.is_heat()))
    }

    fn develop(&self, source: &dyn Source, grid: &Volume<Voxel>) -> Picture {
        let camera = &self.camera;
        let (light, shown) = match (self.options.view, self.options.view.axis()) {
            (View::Heat(_), Some(axis)) => {
                let map = HeatMap::new(grid, axis);
                (self.expose(|origin| Sample { light: map.at(origin), depth: 0.0 }, &[]), States::empty())
            }
            _ => {
                let effects = Effects::new(source, self.region, self.options.view.plane(), grid, camera);
                let lighting = Lighting::new(grid, &effects.lamps, camera.effect_size());
                let surfaces =
                    Surfaces { grid, caster: Caster::new(grid, camera.forward), lighting, scale: camera.scale };
                let mut light = self.expose(|origin| surfaces.sample(origin), &effects.sprites);
                bloom(&mut light, camera.size[0]);
                (light, effects.shown)
            }
        };
        let mut picture = Picture { width: camera.size[0], pixels: light.into_par_iter().map(color::encode).collect() };
        let mut title = format!("tick {}", source.tick());
        if let Some(plane) = self.options.view.plane() {
            title += &format!(", {} = {}", plane.axis, self.region.min[plane.axis as usize]);
        }
        caption::append(&mut picture, self.options, &title, shown);
        picture
    }

    /// The light at each pixel: the mean of its samples, with the sprites painted over them.
    fn expose(&self, trace: impl Fn(Vec3) -> Sample + Sync, sprites: &[Sprite]) -> Vec<Light> {
        let [width, height] = self.camera.size;
        let columns = width * SUPERSAMPLING;
        let mut pixels = vec![Light::ZERO; width * height];
        pixels.par_chunks_mut(width * BAND).enumerate().for_each(|(band, pixels)| {
            let top = band * BAND * SUPERSAMPLING;
            let sample = |index: usize| {
                let at = Vec2::new((index % columns) as f32, (top + index / columns) as f32) + 0.5;
                trace(self.camera.unproject(at / SUPERSAMPLING as f32))
            };
            let mut samples: Vec<_> = (0..pixels.len() * SUPERSAMPLING.pow(2)).map(sample).collect();
            sprites.iter().for_each(|sprite| sprite.paint(&self.camera, &mut samples, top));
            for (y, row) in samples.chunks(columns).enumerate() {
                for (x, sample) in row.iter().enumerate() {
                    pixels[y / SUPERSAMPLING * width + x / SUPERSAMPLING] += sample.light / SUPERSAMPLING.pow(2) as f32;
                }
            }
        });
        pixels
    }
}

/// Spreads light that is brighter than white into a halo.
fn bloom(pixels: &mut [Light], width: usize) {
    let mut halo: Vec<_> = pixels.iter().map(|&light| light * (light.max_element() - 1.0).clamp(0.0, 0.5)).collect();
    // An exponential blur, run both ways along the rows and then the columns.
    let keep = 1.0 - 1.0 / (2.0 + width as f32 / 110.0);
    for row in halo.chunks_mut(width) {
        (1..width).for_each(|x| row[x] = row[x].lerp(row[x - 1], keep));
        (1..width).rev().for_each(|x| row[x - 1] = row[x - 1].lerp(row[x], keep));
    }
    (width..halo.len()).for_each(|at| halo[at] = halo[at].lerp(halo[at - width], keep));
    (width..halo.len()).rev().for_each(|at| halo[at - width] = halo[at - width].lerp(halo[at], keep));
    pixels.iter_mut().zip(halo).for_each(|(pixel, halo)| *pixel += halo * 0.4);
}
