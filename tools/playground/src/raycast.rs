//! Finding the cell under a pointer.

use emberfield::{CellBox, CellPos};
use emberfield_render::Finish;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::cells::Triple;
use crate::json::{self, Result};
use crate::world::World;

/// How many cells each way a ray is followed in a world without bounds.
const REACH: u32 = 4096;

#[derive(Serialize)]
struct Hit {
    cell: CellPos,
    before: CellPos,
}

#[wasm_bindgen]
impl World {
    /// The first visible cell on a ray, in cells. A ray that leaves through the floor hits its last cell, so that
    /// there is something to build on in an empty world.
    #[wasm_bindgen(unchecked_return_type = "Hit | undefined")]
    pub fn raycast(&self, origin: &Triple, direction: &Triple) -> Result<JsValue> {
        let (origin, direction): ([f64; 3], [f64; 3]) = (json::read(origin)?, json::read(direction)?);
        let (world, looks) = (self.owner.world(), emberfield_scene::looks(self.owner.world()));
        let bounds = world.bounds().unwrap_or_else(|| CellBox::around(origin.map(|part| part as i32), REACH));
        let mut before = None;
        for cell in cells_on_ray(bounds, origin, direction) {
            if looks.get(usize::from(world.material_at(cell).0)).is_some_and(|look| look.finish != Finish::Air) {
                return json::write(&Hit { cell, before: before.unwrap_or(cell) });
            }
            before = Some(cell);
        }
        let on_floor = before.filter(|cell| cell[1] == bounds.from[1] && direction[1] < 0.0);
        on_floor.map_or(Ok(JsValue::UNDEFINED), |cell| json::write(&Hit { cell, before: cell }))
    }
}

/// The cells of a box that a ray passes through, in order, each sharing a face with the last.
fn cells_on_ray(bounds: CellBox, origin: [f64; 3], direction: [f64; 3]) -> impl Iterator<Item = CellPos> {
    let moving = move || (0..3).filter(move |&axis| direction[axis] != 0.0);
    // How far along the ray it enters, or leaves, the layer of cells at `layer`.
    let crossing = move |axis: usize, layer: i32, leaving: bool| {
        (f64::from(layer) + f64::from((direction[axis] > 0.0) == leaving) - origin[axis]) / direction[axis]
    };
    let entering = |axis| crossing(axis, bounds.from[axis], false).min(crossing(axis, bounds.to[axis], false));
    // A little further, so that rounding leaves the first point inside.
    let start = moving().map(entering).fold(0.0, f64::max) * (1.0 + 1e-12) + 1e-9;
    let first = [0, 1, 2].map(|axis| (origin[axis] + direction[axis] * start).floor() as i32);
    let next = move |&(mut cell): &CellPos| {
        let axis = moving().min_by(|&a, &b| crossing(a, cell[a], true).total_cmp(&crossing(b, cell[b], true)))?;
        cell[axis] = cell[axis].checked_add(direction[axis].signum() as i32)?;
        Some(cell)
    };
    std::iter::successors(Some(first), next).take_while(move |&cell| bounds.contains(cell))
}
