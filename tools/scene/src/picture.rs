//! A stage as the renderer sees it.

use emberfield::rules::Material;
use emberfield::spec::Channel;
use emberfield::{CellBox, ChunkPos, MaterialId, Weather, World};
use emberfield_render::{Body, Bounds, Finish, Look, Rgb, Source, States};

use crate::Stage;
use crate::models::plain_name;

/// The temperature from which a material that holds it gives light.
const GLOWING: f64 = 500.0;
const SLICE_FITS: &str = "the renderer gives slices of the region's size";

impl Source for Stage {
    fn bounds(&self) -> Bounds {
        let CellBox { from, to } = Stage::bounds(self);
        Bounds { min: from, max: to }
    }

    fn looks(&self) -> Vec<Look> {
        looks(&self.world)
    }

    fn read_cells(&self, Bounds { min, max }: Bounds, materials: &mut [u16], states: &mut [States]) {
        let mut ours = vec![emberfield::States::NONE; states.len()];
        self.world.read_materials(min, max, bytemuck::cast_slice_mut(materials)).expect(SLICE_FITS);
        self.world.read_states(min, max, &mut ours).expect(SLICE_FITS);
        states.iter_mut().zip(ours).for_each(|(theirs, ours)| *theirs = drawn(ours));
    }

    fn read_temperatures(&self, Bounds { min, max }: Bounds, degrees: &mut [f32]) {
        self.world.read_quantity(Channel::Heat, min, max, degrees).expect(SLICE_FITS);
    }

    fn is_uniform(&self, chunk: [i32; 3]) -> bool {
        let rules = self.world.rules();
        // Rain wets only the top of a chunk, and without bounds some of its layers may be void.
        let is_even = self.world.bounds().is_some() && rules.settings.weather == Weather::Clear;
        let material = self.world.uniform_material(ChunkPos(chunk));
        rules.climates.is_empty()
            && material.is_some_and(|id| is_even || id == MaterialId::AIR || id == MaterialId::VOID)
    }

    fn cell_color(&self, cell: [i32; 3], material: u16) -> Option<Rgb> {
        self.models
            .iter()
            .rev()
            .find_map(|placed| placed.untouched(cell, MaterialId(material)))
            .map(|entry| entry.color)
    }

    fn tick(&self) -> u64 {
        self.world.tick()
    }

    fn bodies(&self) -> Vec<Body> {
        spheres(&self.world)
    }

    fn wind(&self) -> [f32; 3] {
        self.world.rules().settings.wind.map(|speed| speed as f32)
    }
}

/// The look of each material, by id.
pub fn looks(world: &World) -> Vec<Look> {
    let mut looks = vec![Look::default(); world.rules().material_ids()];
    for (id, material) in world.rules().materials().filter(|&(id, _)| id != MaterialId::AIR) {
        looks[usize::from(id.0)] = Look { color: material.color.0, finish: finish(material) };
    }
    looks
}

/// The bodies and the projectiles, as they are drawn.
pub fn spheres(world: &World) -> Vec<Body> {
    let cell_size = world.rules().settings.cell_size;
    let sphere = |metres: [f64; 3], radius: f64, color, states| Body {
        center: metres.map(|along| (along / cell_size) as f32),
        radius: (radius / cell_size) as f32,
        color,
        states,
    };
    let bodies = world.bodies().filter_map(|id| world.body(id).ok()).filter_map(|body| {
        let color = world.rules().material_by_id(body.material)?.color.0;
        Some(sphere(body.position, body.radius, color, drawn(body.states)))
    });
    let bombs = world.projectiles().map(|bomb| sphere(bomb.position, 0.7, [255, 106, 20], States::BURNING));
    bodies.chain(bombs).collect()
}

/// Both crates give the states the same bits.
fn drawn(states: emberfield::States) -> States {
    States::from_bits_retain(states.0)
}

fn finish(material: &Material) -> Finish {
    match material {
        _ if material.has_tag("gas") => Finish::Air,
        _ if material.holds.heat.is_some_and(|heat| heat >= GLOWING) => Finish::Glowing,
        _ if material.liquid => Finish::Liquid,
        _ if plain_name(&material.id) == "glass" || material.has_tag("glass") => Finish::Glass,
        _ => Finish::Solid,
    }
}
