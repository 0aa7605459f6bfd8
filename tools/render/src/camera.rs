//! An orthographic camera, fitted to what is in the world. Points are in voxels, and the screen is in pixels, y down.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::grid::{Volume, Voxel, places};
use crate::{Axis, View};

const MARGIN: f32 = 14.0;
/// Keeps a world of a few cells from filling the picture with one face.
const MAX_SCALE: f32 = 96.0;

#[derive(Clone, Copy)]
pub struct Camera {
    pub right: Vec3,
    pub down: Vec3,
    pub forward: Vec3,
    /// Pixels per voxel.
    pub scale: f32,
    offset: Vec2,
    /// The width and height of the picture.
    pub size: [usize; 2],
}

impl Camera {
    /// Frames the floor of the grid and all that stands on it within `limit`, with room above for flames and smoke.
    pub fn fit(view: View, grid: &Volume<Voxel>, limit: Vec2) -> Self {
        let (right, forward) = match view.axis() {
            None => (Vec3::new(1.0, 0.0, -1.0).normalize(), Vec3::new(-1.0, -0.9, -1.0).normalize()),
            Some(Axis::X) => (Vec3::Z, Vec3::X),
            Some(Axis::Y) => (Vec3::X, Vec3::NEG_Y),
            Some(Axis::Z) => (Vec3::X, Vec3::NEG_Z),
        };
        let down = forward.cross(right);
        let camera = Self { right, down, forward, scale: 1.0, offset: Vec2::ZERO, size: [0; 2] };

        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for foot in places(grid.size.with_y(1)) {
            let is_shown = |&y: &i32| view.is_heat() || grid.get(foot.with_y(y)).is_some_and(|voxel| !voxel.is_air());
            let top = (0..grid.size.y).rev().find(is_shown).unwrap_or(0);
            for voxel in [foot, foot.with_y(top)] {
                let center = camera.project(voxel.as_vec3() + 0.5).xy();
                (low, high) = (low.min(center), high.max(center));
            }
        }
        let half_voxel = Vec2::new(right.abs().element_sum(), down.abs().element_sum()) / 2.0;
        (low, high) = (low - half_voxel, high + half_voxel);
        if !view.is_heat() {
            low.y += down.y * (2.5 + 0.06 * (high - low).max_element());
        }

        let fitting = ((limit - 2.0 * MARGIN) / (high - low)).min_element().min(MAX_SCALE);
        // Whole pixels per voxel keep the edges of a face-on view sharp.
        let scale = if view.axis().is_some() && fitting > 4.0 { fitting.floor() } else { fitting };
        let extent = (high - low) * scale;
        let size = (extent + 2.0 * MARGIN).ceil().max(Vec2::new(640.0, 0.0)).min(limit);
        let offset = ((size - extent) / 2.0 - low * scale).round();
        Self { scale, offset, size: [size.x as usize, size.y as usize], ..camera }
    }

    /// The pixel that shows `point`, and its depth in voxels.
    pub fn project(&self, point: Vec3) -> Vec3 {
        (Vec2::new(point.dot(self.right), point.dot(self.down)) * self.scale + self.offset)
            .extend(point.dot(self.forward))
    }

    /// The point at depth 0 behind `pixel`.
    pub fn unproject(&self, pixel: Vec2) -> Vec3 {
        let flat = (pixel - self.offset) / self.scale;
        self.right * flat.x + self.down * flat.y
    }

    /// The size of flames and other effects, in voxels: one, or more where that would be too small to see.
    pub fn effect_size(&self) -> f32 {
        (5.0 / self.scale).max(1.0)
    }
}
