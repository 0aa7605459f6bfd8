//! Decides where flames, smoke, sparks and bodies go, and which voxels light their surroundings.
//!
//! Nothing is remembered between frames: each particle's place is a function of its voxel and the tick.

use std::collections::BTreeMap;

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};

use crate::camera::Camera;
use crate::color::{self, Light, linear};
use crate::grid::{Region, Volume, Voxel};
use crate::noise::Seed;
use crate::sprite::{Shape, Sprite};
use crate::{Body, Finish, Plane, Source, States, surface};

const FIRELIGHT: Light = Light::new(1.0, 0.3, 0.05);
const PUFFS_PER_PLUME: u32 = 7;

/// The smoke of a few neighbouring columns.
#[derive(Default)]
struct Plume {
    sum: Vec3,
    sources: f32,
    flames: f32,
}

pub struct Effects<'a> {
    /// In the order of painting: smoke, which would dull the flames if it covered them, then the rest; farthest first.
    pub sprites: Vec<Sprite>,
    pub lamps: Vec<(Vec3, Light)>,
    /// The states that the key should explain; `HOT` stands for embers.
    pub shown: States,
    plumes: BTreeMap<[i32; 2], Plume>,
    camera: &'a Camera,
    size: f32,
    time: f32,
    drift: Vec3,
}

impl<'a> Effects<'a> {
    pub fn new(
        source: &dyn Source,
        region: Region,
        plane: Option<Plane>,
        grid: &Volume<Voxel>,
        camera: &'a Camera,
    ) -> Self {
        let breeze = Vec3::new(0.3, 0.0, -0.2);
        let mut effects = Self {
            sprites: Vec::new(),
            lamps: Vec::new(),
            shown: States::empty(),
            plumes: BTreeMap::new(),
            camera,
            size: camera.effect_size(),
            // Wrapped, so that late ticks keep their precision.
            time: (source.tick() % (1 << 16)) as f32,
            drift: (breeze + Vec3::from(source.wind()).with_y(0.0) * 0.15).clamp_length_max(1.5),
        };
        let is_exposed = |at: IVec3| {
            let is_open = |step: IVec3| !grid.get(at + step).is_some_and(Voxel::is_opaque);
            let facing = -camera.forward.round().as_ivec3();
            IVec3::AXES.into_iter().any(|axis| is_open(axis) || (axis.y == 0 && is_open(-axis))) || is_open(facing)
        };
        grid.iter()
            .filter(|&(at, voxel)| (!voxel.states.is_empty() || voxel.look.finish == Finish::Glowing) && is_exposed(at))
            .for_each(|(at, voxel)| effects.add_voxel(at, voxel));
        for (body, number) in source.bodies().into_iter().zip(0..) {
            effects.add_body(body, Seed::at(IVec3::splat(number)), region, plane);
        }
        effects.add_smoke();
        let layer = |sprite: &Sprite| !matches!(sprite.shape, Shape::Puff { .. });
        effects.sprites.sort_by(|a, b| layer(a).cmp(&layer(b)).then(b.center.z.total_cmp(&a.center.z)));
        effects
    }

    /// Adds a sprite, drawn as if it were `nearer` voxels closer so that what it grows from does not hide it.
    fn add(&mut self, point: Vec3, reach: Vec2, nearer: f32, shape: Shape) {
        let center = self.camera.project(point) - Vec3::Z * nearer;
        self.sprites.push(Sprite { center, reach: reach * self.camera.scale, shape });
    }

    fn add_voxel(&mut self, at: IVec3, voxel: Voxel) {
        let center = at.as_vec3() + 0.5;
        let mut states = voxel.states - States::HOT;
        if voxel.look.finish == Finish::Glowing {
            self.lamps.push((center, linear(voxel.look.color) * 0.3));
        } else if surface::embers(voxel) > 0.0 && !states.contains(States::BURNING) {
            self.lamps.push((center, linear(color::EMBER) * 0.03 * surface::embers(voxel)));
            states |= States::HOT;
        }
        if matches!(voxel.look.finish, Finish::Liquid | Finish::Air) {
            states -= States::WET;
        }
        if voxel.is_air() && states.contains(States::POISONED) {
            let puff = Shape::Puff { light: linear(color::POISON) * 0.6, opacity: 0.2, seed: Seed::at(at) };
            self.add(center, Vec2::splat(1.3), 0.0, puff);
        }
        self.emit(center, Seed::at(at), states, self.size);
    }

    fn add_body(&mut self, body: Body, seed: Seed, region: Region, plane: Option<Plane>) {
        let center = region.locate(body.center.into());
        let radius = (body.radius / region.cells_per_voxel()).max(2.0 / self.camera.scale);
        let is_cut_away = plane.is_some_and(|plane| (center[plane.axis as usize] - 0.5).abs() > radius + 0.5);
        if center.is_finite() && radius.is_finite() && !is_cut_away {
            let ball = Shape::Ball { albedo: linear(body.color), states: body.states };
            self.add(center, Vec2::splat(radius), radius, ball);
            self.emit(center + Vec3::Y * radius * 0.4, seed, body.states - States::HOT, self.size.max(radius * 1.3));
        }
    }

    /// How far through its life a particle is, from 0 to 1, and a seed that is new for each life.
    fn age(&self, seed: Seed, lifetime: f32) -> (f32, Seed) {
        let lives = self.time / lifetime + seed.unit(0);
        (lives.fract(), seed.fork(lives as u32))
    }

    /// Adds what rises from something in `states` at `center`.
    fn emit(&mut self, center: Vec3, seed: Seed, states: States, size: f32) {
        self.shown |= states;
        let center = center + Vec3::new(seed.unit(1) - 0.5, 0.0, seed.unit(2) - 0.5) * 0.6;
        // Effects that are enlarged to be seen are also fewer.
        let chance = seed.unit(3) * self.size * self.size;
        let is_burning = states.contains(States::BURNING);
        if is_burning {
            self.lamps.push((center + Vec3::Y, FIRELIGHT));
            self.add_flame(center, seed, if chance < 1.0 { size } else { size * 0.45 });
        }
        if states.intersects(States::BURNING | States::SMOKING) {
            let column = (center.xz() / (4.0 * self.size)).as_ivec2();
            let plume = self.plumes.entry(column.into()).or_default();
            plume.sum += center;
            plume.sources += 1.0;
            plume.flames += f32::from(is_burning);
        }
        if is_burning && chance < 0.12 {
            let (age, life) = self.age(seed, 50.0);
            let path = Vec3::new(life.unit(1) - 0.5, 1.0, life.unit(2) - 0.5) + self.drift;
            let reach = Vec2::splat((0.09 * size).max(1.1 / self.camera.scale));
            self.add(center + path * size * (1.0 + 7.0 * age), reach, 1.0, Shape::Mote(color::fire(1.0 - 0.6 * age)));
        }
        if states.contains(States::ELECTRIFIED) {
            self.lamps.push((center, linear(color::SPARK) * 0.05));
            let (_, life) = self.age(seed, 3.0);
            if life.unit(9) * self.size * self.size < 0.22 {
                self.add(center + Vec3::Y * 0.9 * size, Vec2::new(0.6, 1.0) * size, size, Shape::Bolt(life));
            }
        }
        if states.contains(States::POISONED) && chance < 0.15 {
            let (age, _) = self.age(seed, 60.0);
            let point = center + Vec3::Y * size * (0.6 + 1.8 * age);
            self.add(point, Vec2::splat(size * (0.18 + 0.17 * age)), size, Shape::Bubble);
        }
    }

    fn add_flame(&mut self, foot: Vec3, seed: Seed, size: f32) {
        let phase = self.time * (0.35 + 0.3 * seed.unit(4)) + 40.0 * seed.unit(5);
        // Most tongues are low, and a few leap.
        let leap = (30.0 / self.camera.scale).min(1.7);
        let stature = 0.72 + leap * seed.unit(6).powi(4);
        let upright = self.camera.down.y.abs().max(0.55);
        let reach = Vec2::new(0.5 + 0.4 * stature, 1.45 * upright * stature * (1.0 + 0.2 * (phase * 0.7).sin())) * size;
        let lean = (self.drift.dot(self.camera.right) * 0.6).clamp(-0.7, 0.7);
        let shape = Shape::Flame { heat: 0.55 + 0.45 * seed.unit(7), lean, phase };
        self.add(foot + Vec3::Y * 0.15 - self.camera.down * (reach.y - 0.25), reach, 0.8 + 0.2 * reach.y, shape);
    }

    fn add_smoke(&mut self) {
        let plumes = std::mem::take(&mut self.plumes);
        // The smoke of a large fire is thinned, or it would hide the fire.
        let thinning = (40.0 / plumes.len() as f32).powf(0.3).clamp(0.4, 1.0);
        for ([x, z], plume) in plumes {
            let foot = plume.sum / plume.sources;
            let fiery = plume.flames / plume.sources;
            let strength = (0.45 + plume.sources / (20.0 * self.size)).min(1.0) * thinning;
            for puff in 0..PUFFS_PER_PLUME {
                let (age, life) = self.age(Seed::at(IVec3::new(x, 0, z)).fork(puff), 110.0);
                let scatter = Vec3::new(life.unit(1) - 0.5, 0.0, life.unit(2) - 0.5) * (1.0 + 3.0 * age);
                let path = Vec3::Y * (1.0 + 2.0 * fiery + 16.0 * age) + self.drift * 16.0 * age.powf(1.4) + scatter;
                let gray = linear(color::SMOKE) * (0.95 - 0.68 * fiery);
                let light = gray + FIRELIGHT * (0.35 * fiery * (1.0 - age).powi(4));
                let opacity = 0.7 * strength * (age * 6.0).min(1.0) * (1.0 - age);
                let radius = self.size * (1.1 + 3.0 * age);
                let shape = Shape::Puff { light, opacity, seed: life };
                self.add(foot + path * self.size, Vec2::splat(radius), 0.6, shape);
            }
            self.shown |= States::SMOKING;
        }
    }
}
