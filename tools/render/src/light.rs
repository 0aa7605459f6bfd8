//! The light that reaches each voxel: sun, sky, and the glow of fires.
//!
//! Daylight is swept down one layer at a time, spreading as it goes, so shadows soften with distance. Opaque voxels
//! hold none, so interpolating across a face darkens its inner corners: that is the ambient occlusion.

use glam::{IVec3, Vec2, Vec3};
use rayon::prelude::*;

use crate::Finish;
use crate::color::Light;
use crate::grid::{Volume, Voxel, place, places};
use crate::ray::Hit;

const TO_SUN: Vec3 = Vec3::new(-0.46, 0.71, 0.53);
const SUN: Light = Light::new(0.78, 0.66, 0.5);
const SKY: Light = Light::new(0.3, 0.35, 0.46);
/// Glow has no direction, so faces across x, y and z take different shares of it to keep their shape.
const FACE_GLOW: [f32; 3] = [0.65, 1.15, 0.9];
/// Where a voxel takes its light from in the layer above: x, z, and a weight out of 16.
const SUN_TAPS: [(i32, i32, u32); 4] = [(0, 0, 1), (-1, 0, 3), (0, 1, 5), (-1, 1, 7)];
const SKY_TAPS: [(i32, i32, u32); 5] = [(0, 0, 4), (-1, 0, 3), (1, 0, 3), (0, -1, 3), (0, 1, 3)];

/// The daylight on a surface that sees the shares `sun` and `sky` of each.
pub fn daylight(normal: Vec3, sun: f32, sky: f32) -> Light {
    SUN * (sun * normal.dot(TO_SUN).max(0.0) * 1.15) + SKY * (sky * (0.9 + 0.1 * normal.y))
}

pub struct Lighting {
    sun: Volume<u8>,
    sky: Volume<u8>,
    glow: Option<Glow>,
}

impl Lighting {
    /// Lights a grid. `lamps` are the voxels that shine, and `reach` is the size of flames.
    pub fn new(grid: &Volume<Voxel>, lamps: &[(Vec3, Light)], reach: f32) -> Self {
        let glow = (!lamps.is_empty()).then(|| Glow::new(grid.size, lamps, reach));
        Self { sun: sweep(grid, SUN_TAPS), sky: sweep(grid, SKY_TAPS), glow }
    }

    /// The light that a face of colour `albedo` reflects where a ray meets it.
    pub fn on(&self, grid: &Volume<Voxel>, hit: &Hit, albedo: Light) -> Light {
        let (u, v) = ((hit.axis + 1) % 3, (hit.axis + 2) % 3);
        let off_center = hit.point - hit.at.as_vec3() - 0.5;
        let toward = |axis: usize| IVec3::AXES[axis] * if off_center[axis] < 0.0 { -1 } else { 1 };
        let far = Vec2::new(off_center[u], off_center[v]).abs();
        let near = 1.0 - far;
        let front = hit.at + hit.normal;
        let mut seen = Vec3::ZERO;
        for (at, weight) in [
            (front, near.x * near.y),
            (front + toward(u), far.x * near.y),
            (front + toward(v), near.x * far.y),
            (front + toward(u) + toward(v), far.x * far.y),
        ] {
            let share = |volume: &Volume<u8>| f32::from(volume.get(at).unwrap_or(u8::MAX)) / 255.0;
            let open = if grid.get(at).is_some_and(Voxel::is_opaque) { 0.0 } else { 1.0 };
            seen += Vec3::new(share(&self.sun), share(&self.sky), open) * weight;
        }
        let (normal, open) = (hit.normal.as_vec3(), seen.z);
        let glow = self.glow.as_ref().map_or(Light::ZERO, |glow| glow.at(hit.point + normal));
        // Near a fire, daylight gives way and colours wash toward that of the flames; otherwise grass would turn lime.
        let day = daylight(normal, seen.x, 0.6 * seen.y + 0.55 * open) / (1.0 + 0.7 * glow.max_element());
        albedo * day
            + albedo.lerp(Light::splat(0.06 + 0.3 * albedo.max_element()), 0.6) * glow * (open * FACE_GLOW[hit.axis])
    }
}

fn sweep<const N: usize>(grid: &Volume<Voxel>, taps: [(i32, i32, u32); N]) -> Volume<u8> {
    let width = grid.size.x as usize;
    let area = width * grid.size.z as usize;
    let mut light = Volume::filled(grid.size, 0);
    let mut above: &[u8] = &[];
    for (layer, voxels) in light.values.chunks_mut(area).zip(grid.values.chunks(area)).rev() {
        let rows = layer.par_chunks_mut(width).zip(voxels.par_chunks(width)).enumerate();
        rows.with_min_len(32).for_each(|(z, (row, voxels))| {
            // Past the sides and the top there is no row or no value, and the light is full.
            let taps = taps.map(|(dx, dz, weight)| {
                let row = z.checked_add_signed(dz as isize).and_then(|z| above.get(z * width..(z + 1) * width));
                (row.unwrap_or_default(), dx as isize, weight)
            });
            for (x, (light, voxel)) in row.iter_mut().zip(voxels).enumerate() {
                let passed = match voxel.look.finish {
                    Finish::Air => 16,
                    Finish::Glass | Finish::Liquid => 15,
                    Finish::Solid | Finish::Glowing => continue,
                };
                let tap = |&(row, dx, weight): &(&[u8], isize, u32)| {
                    weight * u32::from(*row.get(x.wrapping_add_signed(dx)).unwrap_or(&u8::MAX))
                };
                *light = ((taps.iter().map(tap).sum::<u32>() * passed + 128) / 256) as u8;
            }
        });
        above = layer;
    }
    light
}

/// The light of all lamps, blurred on a coarse grid.
struct Glow {
    field: Volume<Light>,
    spacing: f32,
}

impl Glow {
    /// Room round the grid for the blur, in steps of the field.
    const BORDER: f32 = 2.0;

    fn new(size: IVec3, lamps: &[(Vec3, Light)], reach: f32) -> Self {
        let spacing = 2.5 * reach;
        let size = (size.as_vec3() / spacing + 2.0 * Self::BORDER).ceil().as_ivec3();
        let mut field = Volume::filled(size, Light::ZERO);
        for &(point, light) in lamps {
            let at = (point / spacing + Self::BORDER).as_ivec3().clamp(IVec3::ZERO, size - 1);
            *field.get_mut(at) += light / reach;
        }
        for axis in IVec3::AXES {
            let blur = |index| {
                let tap = |(step, weight)| field.get(place(size, index) + axis * step).unwrap_or_default() * weight;
                (-2..=2).zip([0.1_f32, 0.24, 0.32, 0.24, 0.1]).map(tap).sum()
            };
            field.values = (0..field.values.len()).into_par_iter().map(blur).collect();
        }
        // A lone flame still lights its surroundings, and a wall of fire does not bleach them.
        field.values.iter_mut().for_each(|light| *light *= 2.2 / (0.22 + light.max_element()));
        Self { field, spacing }
    }

    fn at(&self, point: Vec3) -> Light {
        let point = point / self.spacing + (Self::BORDER - 0.5);
        let corner = point.as_ivec3();
        let far = point - corner.as_vec3();
        places(IVec3::splat(2)).fold(Light::ZERO, |sum, step| {
            let weight = Vec3::select(step.cmpeq(IVec3::ONE), far, 1.0 - far).element_product();
            sum + self.field.get(corner + step).unwrap_or_default() * weight
        })
    }
}
