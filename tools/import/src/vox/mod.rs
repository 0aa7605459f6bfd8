//! MagicaVoxel files. They are z-up: the file's `(x, y, z)` is our `(x, z, -y)`, a turn that
//! mirrors nothing.

mod guess;
mod outline;
mod scene;
mod swatches;
mod voxels;
mod write;

use std::collections::BTreeMap;

use dot_vox::{DEFAULT_PALETTE, DotVoxData};

use crate::{Entry, Model, Problem, Scheduler, Source, Warning, limits};
use outline::Outline;
use scene::Scene;
use voxels::Voxels;
pub(crate) use write::write;

pub(crate) const MAGIC: &[u8] = b"VOX ";

/// Reads the occupied box of the visible scene.
pub(crate) fn read(bytes: &[u8], scheduler: &mut Scheduler) -> Result<Model, Problem> {
    let outline = Outline::of(bytes)?;
    let file = outline.parse_others()?;
    let scene = Scene::flatten(&file, &outline)?;
    let placed = scene.instances.iter().map(|instance| outline.shapes[instance.shape].voxels.len() as u64).sum();
    limits::check(placed, limits::CELLS, "voxels placed")?;

    let voxels = Voxels::survey(&outline.shapes, &scene.instances, scheduler);
    let bounds = voxels.bounds().ok_or(Problem::Empty)?;
    let mut model = Model::of_size(bounds.size())?;
    let mut entries = [0; 256];
    // Index 0 is not a colour, and is taken as 1.
    for index in voxels.colors().map(|index| index.max(1)) {
        if entries[usize::from(index)] == 0 {
            entries[usize::from(index)] = model.add_entry(color_entry(&file, index))?;
        }
    }
    entries[0] = entries[1];
    voxels.place(&mut model, bounds, &entries, scheduler);
    guess::assign_materials(&mut model, scheduler);
    model.warnings.extend(scene.animated.then_some(Warning::FirstFrameOnly));
    Ok(model)
}

/// The entry for a palette `index`, which counts from 1.
fn color_entry(file: &DotVoxData, index: u8) -> Entry {
    let slot = usize::from(index - 1);
    let color = file.palette.get(slot).unwrap_or(&DEFAULT_PALETTE[slot]);
    let material = file.materials.iter().find(|material| material.id == u32::from(index));
    let surface = material.map_or_else(BTreeMap::new, |m| m.properties.clone().into_iter().collect());
    Entry { source: Source::Vox { index, surface }, ..Entry::from_material("stone", [color.r, color.g, color.b]) }
}
