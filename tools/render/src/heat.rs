//! The heat map. Its scale never changes, so that frames and runs can be compared.

use glam::{IVec3, Vec3};

use crate::color::{self, Light};
use crate::grid::{MILD, Volume, Voxel, more_extreme};
use crate::{Axis, Rgb};

/// The marks of the scale, evenly spaced on it: degrees Celsius and colour.
pub const SCALE: [(i16, Rgb); 9] = [
    (-40, [190, 235, 255]),
    (0, [50, 120, 205]),
    (20, [36, 36, 58]),
    (50, [84, 30, 112]),
    (100, [150, 38, 108]),
    (200, [212, 62, 66]),
    (400, [246, 128, 24]),
    (800, [252, 208, 60]),
    (1600, [255, 255, 235]),
];

/// The colour of a place on the scale, from 0 to 1.
pub fn scale_color(along: f32) -> Light {
    color::ramp(&SCALE.map(|(_, color)| color::linear(color)), along)
}

fn place_on_scale(degrees: i16) -> f32 {
    let share = |marks: &[(i16, Rgb)]| {
        let (low, high) = (f32::from(marks[0].0), f32::from(marks[1].0));
        ((f32::from(degrees) - low) / (high - low)).clamp(0.0, 1.0)
    };
    SCALE.windows(2).map(share).sum::<f32>() / (SCALE.len() - 1) as f32
}

/// A grid flattened along an axis, and coloured by temperature.
pub struct HeatMap {
    colors: Volume<Light>,
    axis: usize,
}

impl HeatMap {
    pub fn new(grid: &Volume<Voxel>, axis: Axis) -> Self {
        let axis = axis as usize;
        let keep = IVec3::ONE - IVec3::AXES[axis];
        let mut columns = Volume::filled((grid.size * keep).max(IVec3::ONE), Voxel::AIR);
        grid.iter().for_each(|(at, voxel)| {
            let column = columns.get_mut(at * keep);
            column.degrees = more_extreme(column.degrees, voxel.degrees);
            if !voxel.is_air() {
                column.look = voxel.look;
            }
        });
        // Where the map is dark, a faint image of the world shows what is where.
        let tint = |column: &Voxel| {
            let mild = (1.0 - f32::from(column.degrees.abs_diff(MILD)) / 20.0).max(0.0);
            let ghost = if column.is_air() { 0.0 } else { 0.004 + 0.09 * color::linear(column.look.color).y };
            scale_color(place_on_scale(column.degrees)) + ghost * mild
        };
        Self { colors: Volume { size: columns.size, values: columns.values.iter().map(tint).collect() }, axis }
    }

    pub fn at(&self, mut point: Vec3) -> Light {
        point[self.axis] = 0.0;
        self.colors.get(point.floor().as_ivec3()).unwrap_or(color::linear(color::BACKGROUND))
    }
}
