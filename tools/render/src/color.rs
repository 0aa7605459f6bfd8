//! Linear light, and the colours that several parts of a picture share. Gamma is taken as 2, which is cheap to undo.

use glam::{Vec3, Vec3A};

use crate::Rgb;

/// Linear light; 1 is white, and more than that blooms.
pub type Light = Vec3A;

pub const BACKGROUND: Rgb = [22, 25, 34];
pub const TEXT: Rgb = [205, 210, 220];
pub const FLAME: Rgb = [255, 170, 40];
pub const EMBER: Rgb = [215, 48, 16];
pub const SMOKE: Rgb = [150, 148, 152];
pub const WET: Rgb = [40, 96, 190];
pub const FROST: Rgb = [218, 242, 255];
pub const SPARK: Rgb = [160, 110, 255];
pub const POISON: Rgb = [170, 255, 30];

pub fn linear(color: Rgb) -> Light {
    let unit = Light::from_array(color.map(f32::from)) / 255.0;
    unit * unit
}

pub fn encode(light: Light) -> Rgb {
    light.to_array().map(|channel| (channel.sqrt() * 255.0 + 0.5) as u8)
}

/// Interpolates evenly spaced stops; `along` runs from 0 to 1.
pub fn ramp<T: Copy + Into<Light>>(stops: &[T], along: f32) -> Light {
    let position = along.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    let below = (position as usize).min(stops.len() - 2);
    stops[below].into().lerp(stops[below + 1].into(), position - below as f32)
}

/// The light of a fire, from nothing at 0 through red and orange to pale yellow at 1.
pub fn fire(heat: f32) -> Light {
    const STOPS: [Vec3; 6] = [
        Vec3::ZERO,
        Vec3::new(0.55, 0.02, 0.004),
        Vec3::new(1.15, 0.11, 0.008),
        Vec3::new(1.5, 0.34, 0.02),
        Vec3::new(1.7, 0.7, 0.08),
        Vec3::new(1.8, 1.1, 0.4),
    ];
    ramp(&STOPS, heat)
}
