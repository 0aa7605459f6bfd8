//! Walks a ray through the grid, voxel by voxel, and over empty bricks in one step.

use glam::{IVec3, Vec3};

use crate::grid::{Volume, Voxel};

const BRICK_SHIFT: i32 = 3;

/// The passage of a ray through a voxel that is not air.
pub struct Hit {
    pub voxel: Voxel,
    pub at: IVec3,
    /// Where the ray enters, and the axis and outward normal of that face.
    pub point: Vec3,
    pub axis: usize,
    pub normal: IVec3,
    pub depth: f32,
    /// The distance travelled inside the voxel.
    pub length: f32,
}

/// Casts parallel rays.
pub struct Caster<'a> {
    grid: &'a Volume<Voxel>,
    occupied: Volume<bool>,
    direction: Vec3,
    inverse: Vec3,
    step: IVec3,
}

impl<'a> Caster<'a> {
    pub fn new(grid: &'a Volume<Voxel>, direction: Vec3) -> Self {
        let mut occupied = Volume::filled(((grid.size - 1) >> BRICK_SHIFT) + 1, false);
        grid.iter()
            .filter(|(_, voxel)| !voxel.is_air())
            .for_each(|(at, _)| *occupied.get_mut(at >> BRICK_SHIFT) = true);
        // A slight slope along the other axes spares face-on views a division by zero.
        let direction = Vec3::select(direction.cmpeq(Vec3::ZERO), Vec3::splat(1e-20), direction);
        Self { grid, occupied, direction, inverse: direction.recip(), step: direction.signum().as_ivec3() }
    }

    /// Calls `visit` for each hit, nearest first, until it returns `false`.
    pub fn cast(&self, origin: Vec3, mut visit: impl FnMut(&Hit) -> bool) {
        let (a, b) = (-origin * self.inverse, (self.grid.size.as_vec3() - origin) * self.inverse);
        let entries = a.min(b);
        let (mut axis, mut depth) = (entries.max_position(), entries.max_element());
        if depth >= a.max(b).min_element() {
            return;
        }
        let ahead = self.step.max(IVec3::ZERO);
        let mut at = (origin + self.direction * depth).as_ivec3().clamp(IVec3::ZERO, self.grid.size - 1);
        while self.grid.contains(at) {
            let is_occupied = self.occupied.get(at >> BRICK_SHIFT) == Some(true);
            let side = if is_occupied { 1 } else { 1 << BRICK_SHIFT };
            let corner = at & !(side - 1);
            let walls = corner + ahead * side;
            let exits = (walls.as_vec3() - origin) * self.inverse;
            let exit_axis = exits.min_position();
            let exit = exits[exit_axis];
            if !is_occupied {
                at = (origin + self.direction * exit).as_ivec3().clamp(corner, corner + (side - 1));
            } else if let Some(voxel) = self.grid.get(at).filter(|voxel| !voxel.is_air()) {
                let (point, normal) = (origin + self.direction * depth, -self.step * IVec3::AXES[axis]);
                if !visit(&Hit { voxel, at, point, axis, normal, depth, length: exit - depth }) {
                    return;
                }
            }
            at[exit_axis] = walls[exit_axis] + ahead[exit_axis] - 1;
            (axis, depth) = (exit_axis, exit);
        }
    }
}
