//! Shapes painted over the traced world, and hidden where it is in front of them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::camera::Camera;
use crate::color::{self, Light};
use crate::noise::Seed;
use crate::{States, light, surface};

/// Samples along each side of a pixel.
pub const SUPERSAMPLING: usize = 2;

#[derive(Clone, Copy)]
pub struct Sample {
    pub light: Light,
    pub depth: f32,
}

#[derive(Clone, Copy)]
pub enum Shape {
    /// A tongue of flame, whose tip leans sideways and whose outline waves with `phase`.
    Flame { heat: f32, lean: f32, phase: f32 },
    /// A ragged cloud.
    Puff { light: Light, opacity: f32, seed: Seed },
    /// A point of light.
    Mote(Light),
    /// A ring of poison.
    Bubble,
    /// A jagged electric arc.
    Bolt(Seed),
    /// A body.
    Ball { albedo: Light, states: States },
}

pub struct Sprite {
    /// In pixels, with the depth in voxels.
    pub center: Vec3,
    /// Half the width and height, in pixels.
    pub reach: Vec2,
    pub shape: Shape,
}

impl Sprite {
    /// Paints the part of the sprite in `band`: whole rows of samples, from row `top` of the samples down.
    pub fn paint(&self, camera: &Camera, band: &mut [Sample], top: usize) {
        let width = camera.size[0] * SUPERSAMPLING;
        let (center, reach) = (self.center.xy() * SUPERSAMPLING as f32, self.reach * SUPERSAMPLING as f32);
        let (low, high) = ((center - reach).as_usizevec2(), (center + reach + 1.0).as_usizevec2());
        for y in low.y.max(top)..high.y.min(top + band.len() / width) {
            // Smoke thins toward the top of the picture instead of being cut off by it.
            let fade = if matches!(self.shape, Shape::Puff { .. }) { (y as f32 / 120.0).min(1.0).powi(2) } else { 1.0 };
            for x in low.x..high.x.min(width) {
                let sample = &mut band[(y - top) * width + x];
                let point = (Vec2::new(x as f32, y as f32) + 0.5 - center) / reach;
                if self.center.z < sample.depth
                    && let Some((light, opacity)) = self.shape.at(point, camera)
                {
                    sample.light = sample.light.lerp(light, opacity.clamp(0.0, 1.0) * fade);
                }
            }
        }
    }
}

impl Shape {
    /// The light and opacity at `point`, which runs from -1 to 1 each way, y down.
    fn at(self, point: Vec2, camera: &Camera) -> Option<(Light, f32)> {
        let inside = 1.0 - point.length_squared();
        match self {
            Self::Flame { heat, lean, phase } => {
                let rise = ((1.0 - point.y) / 2.0).clamp(0.0, 1.0);
                let spine = rise * (lean * rise + 0.24 * (phase - 6.5 * rise).sin());
                let half_width = 1.75 * rise.sqrt() * (1.0 - rise) * (1.0 - 0.4 * rise);
                let across = (point.x - spine) / half_width.max(1e-4);
                let core = 1.0 - across * across;
                let opacity = (core * 1.7).min(0.92) * (rise * 6.0).min(1.0);
                (core > 0.0).then(|| (color::fire(0.33 + heat * core * (0.78 - 0.7 * rise)), opacity))
            }
            _ if inside <= 0.0 => None,
            Self::Puff { light, opacity, seed } => {
                let billow = seed.clouds(point * 2.2);
                let density = (inside * (0.5 + 1.2 * billow) - 0.15).clamp(0.0, 1.0);
                Some((light * (0.8 + 0.35 * billow - 0.3 * point.y), opacity * density * density.sqrt()))
            }
            Self::Mote(light) => Some((light, inside * inside)),
            Self::Bubble => Some((color::linear(color::POISON) * 1.2, if inside < 0.5 { 0.9 } else { 0.2 })),
            Self::Bolt(seed) => {
                let along = (point.y + 1.0) * 2.5;
                let (joint, past) = (along as u32, along.fract());
                let spine = 1.3 * (seed.unit(joint) * (1.0 - past) + seed.unit(joint + 1) * past - 0.5);
                let away = (point.x - spine).abs();
                let halo = (color::linear(color::SPARK) * 1.8, (0.8 - 2.0 * away) * inside);
                Some(if away < 0.11 { (Light::new(1.7, 1.7, 3.0), 4.0 * inside) } else { halo })
            }
            Self::Ball { albedo, states } => {
                let normal = camera.right * point.x + camera.down * point.y - camera.forward * inside.sqrt();
                let grain = Seed::at((normal * 5.0).floor().as_ivec3()).unit(0);
                let (albedo, emitted) = surface::weather(albedo, states, grain);
                Some((albedo * light::daylight(normal, 1.0, 1.0) + emitted, 1.0))
            }
        }
    }
}
