//! The colour of what a ray meets: materials, the marks that states leave on them, and seeing through water and glass.

use glam::{IVec3, Vec2, Vec3};

use crate::color::{self, Light, linear};
use crate::grid::{Volume, Voxel};
use crate::light::Lighting;
use crate::noise::Seed;
use crate::ray::{Caster, Hit};
use crate::sprite::Sample;
use crate::{Finish, States};

/// How brightly a voxel smoulders, from 0 to 1.
pub fn embers(voxel: Voxel) -> f32 {
    let can_smoulder = voxel.look.finish == Finish::Solid && voxel.states.contains(States::HOT);
    if can_smoulder { ((f32::from(voxel.degrees) - 200.0) / 450.0).clamp(0.0, 1.0) } else { 0.0 }
}

/// The colour of a surface in `states`, and the light that it gives off. `grain` varies over it, from 0 to 1.
pub fn weather(mut albedo: Light, states: States, grain: f32) -> (Light, Light) {
    let mut emitted = Light::ZERO;
    if states.contains(States::COLD) {
        albedo = albedo.lerp(linear(color::FROST), 0.08);
    }
    if states.contains(States::FROZEN) {
        albedo = albedo.lerp(linear(color::FROST) * Light::new(0.72, 1.0, 1.25), 0.55 + 0.4 * grain * grain);
    } else if states.contains(States::WET) {
        let is_drop = grain > 0.92;
        albedo = if is_drop { Light::new(0.2, 0.42, 0.85) } else { (albedo * 0.4).lerp(linear(color::WET), 0.25) };
    }
    if states.contains(States::POISONED) {
        let is_blotch = grain < 0.2;
        albedo = albedo.lerp(if is_blotch { Light::new(0.1, 0.2, 0.0) } else { linear(color::POISON) }, 0.75);
    }
    if states.contains(States::ELECTRIFIED) {
        albedo *= 0.4;
        emitted += linear(color::SPARK) * (0.35 + 0.3 * grain);
    }
    if states.contains(States::BURNING) {
        albedo *= 0.12;
        emitted += color::fire(0.05 + 0.45 * grain * grain);
    }
    (albedo, emitted)
}

pub struct Surfaces<'a> {
    pub grid: &'a Volume<Voxel>,
    pub caster: Caster<'a>,
    pub lighting: Lighting,
    /// Pixels per voxel, which decides how much detail can show.
    pub scale: f32,
}

impl Surfaces<'_> {
    /// What the ray through `origin` sees.
    pub fn sample(&self, origin: Vec3) -> Sample {
        let mut sample = Sample { light: Light::ZERO, depth: f32::INFINITY };
        // The share of each channel that still gets through.
        let mut clear = Light::ONE;
        // The translucent body that the ray is in: its finish, its colour and the depth at which the ray last left it.
        let mut medium = (Finish::Air, Light::ZERO, f32::NEG_INFINITY);
        self.caster.cast(origin, |hit| {
            let finish = hit.voxel.look.finish;
            let mut cover = |light: Light, opacity: Light| {
                sample.light += light * (clear * opacity);
                clear *= 1.0 - opacity;
            };
            if hit.voxel.is_opaque() {
                cover(self.shade(hit), Light::ONE);
            } else {
                if medium.0 != finish || hit.depth > medium.2 + 0.01 {
                    medium.1 = self.shade(hit);
                    cover(medium.1 * 1.25 + 0.02, Light::splat(0.38));
                }
                // A liquid swallows first the channels that its own colour lacks.
                let lack = 1.0 - medium.1 / medium.1.max_element().max(1e-4);
                let murk = if finish == Finish::Liquid { 0.2 + 0.35 * lack * lack } else { Light::splat(0.15) };
                cover(medium.1 * 0.7, 1.0 - (-1.2 * murk * hit.length).exp());
                (medium.0, medium.2) = (finish, hit.depth + hit.length);
            }
            sample.depth = hit.depth;
            clear.max_element() > 0.02
        });
        sample.light += linear(color::BACKGROUND) * clear;
        sample
    }

    fn shade(&self, hit: &Hit) -> Light {
        let Voxel { look, mut states, .. } = hit.voxel;
        let seed = Seed::at(hit.at);
        let (u, v) = ((hit.axis + 1) % 3, (hit.axis + 2) % 3);
        let within = hit.point - hit.at.as_vec3();
        let within = Vec2::new(within[u], within[v]).clamp(Vec2::ZERO, Vec2::splat(0.999));
        let texels = (self.scale / 3.0).clamp(1.0, 6.0) as i32;
        let texel = (within * texels as f32).as_uvec2();
        let grain = seed.unit(1 + texel.x + 8 * texel.y + 64 * hit.axis as u32);
        let flow = || Seed::at(IVec3::ZERO).clouds(Vec2::new(hit.point[u], hit.point[v]) * Vec2::new(0.7, 0.35));

        let variation = match look.finish {
            Finish::Glowing => {
                return linear(look.color) * (0.6 + flow()) + color::fire(flow() * grain.sqrt()) * 0.2;
            }
            Finish::Liquid => {
                states.remove(States::WET);
                0.88 + 0.3 * flow()
            }
            _ => (0.91 + 0.14 * seed.unit(0) + 0.04 * grain) * self.bevel(hit, within, [u, v]),
        };
        let (mut albedo, mut emitted) = weather(linear(look.color) * variation, states, grain);
        let embers = embers(hit.voxel);
        if embers > 0.0 && !states.contains(States::BURNING) {
            albedo *= 1.0 - 0.8 * embers.sqrt();
            emitted += color::fire(embers.sqrt() * (0.02 + 0.38 * grain.powi(4)));
        }
        self.lighting.on(self.grid, hit, albedo) + emitted
    }

    /// Lightens the outer edges of blocks that are drawn large, which separates faces that are lit alike.
    fn bevel(&self, hit: &Hit, within: Vec2, axes: [usize; 2]) -> f32 {
        let is_outer_edge = |(axis, along): (usize, f32)| {
            let beside = hit.at + IVec3::AXES[axis] * if along < 0.5 { -1 } else { 1 };
            along.min(1.0 - along) * self.scale < 1.0 && self.grid.get(beside).is_none_or(Voxel::is_air)
        };
        if self.scale >= 10.0 && axes.into_iter().zip(within.to_array()).any(is_outer_edge) { 1.25 } else { 1.0 }
    }
}
