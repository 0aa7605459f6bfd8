//! Cells, chunks and spheres in bulk, as typed arrays. A box runs along x, then z, then y.

use bytemuck::{cast_slice, cast_slice_mut};
use emberfield::{BodyId, MaterialId};
use emberfield_render::{Body, States};
use wasm_bindgen::prelude::*;

use crate::json::{Result, read};
use crate::world::World;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Triple")]
    pub type Triple;
}

/// Ticks between the blinks of a lit explosive.
const BLINK: u32 = 5;

/// The x, y and z of each of `count` things.
fn triples<T>(numbers: &[T], count: usize) -> Result<&[[T; 3]]> {
    match numbers.as_chunks() {
        (triples, []) if triples.len() == count => Ok(triples),
        _ => Err(JsError::new(&format!(
            "expected {} coordinates, three for each of {count}, not {}",
            3 * count,
            numbers.len()
        ))),
    }
}

#[wasm_bindgen]
impl World {
    /// Reads the material ids of a box.
    #[wasm_bindgen(js_name = readMaterials)]
    pub fn read_materials(&self, from: &Triple, to: &Triple, out: &mut [u16]) -> Result<()> {
        Ok(self.owner.world().read_materials(read(from)?, read(to)?, cast_slice_mut(out))?)
    }

    /// Reads the states of a box. From bit 0: burning, wet, frozen, electrified, poisoned, smoking, hot, cold.
    #[wasm_bindgen(js_name = readStates)]
    pub fn read_states(&self, from: &Triple, to: &Triple, out: &mut [u8]) -> Result<()> {
        Ok(self.owner.world().read_states(read(from)?, read(to)?, cast_slice_mut(out))?)
    }

    /// Reads one quantity of a box: heat in degrees, and the others from 0 to 1.
    #[wasm_bindgen(js_name = readQuantity)]
    pub fn read_quantity(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Quantity")] quantity: &str,
        from: &Triple,
        to: &Triple,
        out: &mut [f32],
    ) -> Result<()> {
        Ok(self.owner.world().read_quantity(emberfield_query::quantity(quantity)?, read(from)?, read(to)?, out)?)
    }

    /// Sets a box from one material id for each cell.
    #[wasm_bindgen(js_name = writeMaterials)]
    pub fn write_materials(&mut self, from: &Triple, to: &Triple, materials: &[u16]) -> Result<()> {
        let (from, to) = (read(from)?, read(to)?);
        self.edit(|owner| owner.world_mut().write_materials(from, to, cast_slice(materials)))
    }

    /// Sets scattered cells, given the x, y and z of each and its material id.
    #[wasm_bindgen(js_name = setCells)]
    pub fn set_cells(&mut self, at: &[i32], materials: &[u16], keep_state: Option<bool>) -> Result<()> {
        let edits = triples(at, materials.len())?.iter().zip(materials).map(|(&at, &id)| (at, MaterialId(id)));
        self.edit(|owner| owner.world_mut().set_cells(&edits.collect::<Vec<_>>(), keep_state.unwrap_or(false)))
    }

    /// Adds a body like `like` at each x, y and z in metres, and returns their ids.
    #[wasm_bindgen(js_name = spawnAll)]
    pub fn spawn_all(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Table")] like: &JsValue,
        at: &[f64],
    ) -> Result<Vec<f64>> {
        let (like, at) = (read(like)?, triples(at, at.len().div_ceil(3))?);
        Ok(self.edit(|owner| owner.world_mut().spawn_all(&like, at))?.iter().map(|body| body.0 as f64).collect())
    }

    /// Moves bodies, given the id of each and its x, y and z in metres.
    #[wasm_bindgen(js_name = moveBodies)]
    pub fn move_bodies(&mut self, bodies: &[f64], to: &[f64]) -> Result<()> {
        let id = |&number: &f64| match number as u64 {
            id if id as f64 == number => Ok(BodyId(id)),
            _ => Err(JsError::new(&format!("{number} is not a body's id"))),
        };
        let (bodies, to) = (bodies.iter().map(id).collect::<Result<Vec<_>>>()?, triples(to, bodies.len())?);
        self.edit(|owner| owner.world_mut().move_bodies(&bodies, to))
    }

    /// Turns a box into void, and returns the bytes that `reload` puts back.
    pub fn unload(&mut self, from: &Triple, to: &Triple) -> Result<Vec<u8>> {
        let (from, to) = (read(from)?, read(to)?);
        self.edit(|owner| owner.world_mut().unload(from, to))
    }

    /// Puts back a box that was unloaded.
    pub fn reload(&mut self, region: &[u8]) -> Result<()> {
        self.edit(|owner| owner.world_mut().reload(region))
    }

    /// The x, y and z of every loaded chunk. A chunk's first cell is at 32 times those.
    pub fn chunks(&self) -> Vec<i32> {
        self.owner.world().chunks().into_iter().flat_map(|chunk| chunk.0).collect()
    }

    /// The x, y and z of each chunk in which steps, commands or restores have changed a material or a visible
    /// state since the last call. Some may look the same.
    #[wasm_bindgen(js_name = takeChangedChunks)]
    pub fn take_changed_chunks(&mut self) -> Vec<i32> {
        self.take_changed().into_iter().flat_map(|chunk| chunk.0).collect()
    }

    /// Eight numbers for each body, projectile and lit explosive: x, y, z and radius in cells; red, green and
    /// blue from 0 to 1; and its states.
    pub fn spheres(&self) -> Vec<f32> {
        let world = self.owner.world();
        let explosives = world.primed().map(|primed| Body {
            center: primed.position.map(|metres| (metres / world.rules().settings.cell_size) as f32),
            radius: 0.6,
            color: if (primed.fuse / BLINK).is_multiple_of(2) { [255; 3] } else { [207, 58, 43] },
            states: States::empty(),
        });
        let numbers = |Body { center: [x, y, z], radius, color, states }| {
            let [red, green, blue] = color.map(|channel| f32::from(channel) / 255.0);
            [x, y, z, radius, red, green, blue, states.bits().into()]
        };
        emberfield_scene::spheres(world).into_iter().chain(explosives).flat_map(numbers).collect()
    }
}
