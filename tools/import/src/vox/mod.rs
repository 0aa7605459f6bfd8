//! MagicaVoxel files. They are z-up: the file's `(x, y, z)` is our `(x, z, -y)`, a turn that
//! mirrors nothing.

mod guess;
mod outline;
mod scene;
mod swatches;
mod write;

use std::collections::BTreeMap;

use dot_vox::{DEFAULT_PALETTE, DotVoxData, Voxel};

use crate::bounds::Bounds;
use crate::{Entry, Model, Problem, Source, Warning, limits};
use outline::Outline;
use scene::Scene;
pub(crate) use write::write;

pub(crate) const MAGIC: &[u8] = b"VOX ";

/// Reads the occupied box of the visible scene.
pub(crate) fn read(bytes: &[u8]) -> Result<Model, Problem> {
    let outline = Outline::of(bytes)?;
    let file = dot_vox::load_bytes(bytes).map_err(Problem::damaged)?;
    outline.check_complete(&file)?;
    let scene = Scene::flatten(&file, &outline)?;

    let voxels = |shape: usize| &file.models[shape].voxels;
    let placed = scene.instances.iter().map(|instance| voxels(instance.shape).len() as u64).sum();
    limits::check(placed, limits::CELLS, "voxels placed")?;

    let occupied: Vec<_> = file.models.iter().map(|shape| Bounds::around(shape.voxels.iter().map(position))).collect();
    let corners = scene.instances.iter().flat_map(|instance| {
        let corners = occupied[instance.shape].into_iter().flat_map(Bounds::corners);
        corners.map(|corner| instance.place(corner))
    });
    let bounds = Bounds::around(corners).ok_or(Problem::Empty)?;

    let mut model = Model::of_size(bounds.size())?;
    let mut entry_of_color = [0; 256];
    for instance in &scene.instances {
        for voxel in voxels(instance.shape) {
            let entry = &mut entry_of_color[usize::from(voxel.i)];
            if *entry == 0 {
                *entry = model.add_entry(color_entry(&file, voxel.i))?;
            }
            let index = model.index(bounds.local(instance.place(position(voxel))));
            model.cells[index] = *entry;
        }
    }
    guess::assign_materials(&mut model);
    model.warnings.extend(scene.animated.then_some(Warning::FirstFrameOnly));
    Ok(model)
}

fn position(voxel: &Voxel) -> [i64; 3] {
    [voxel.x, voxel.y, voxel.z].map(i64::from)
}

/// The entry for a palette `slot`. Slots count from 0; the file and its materials count from 1.
fn color_entry(file: &DotVoxData, slot: u8) -> Entry {
    let index = slot + 1;
    let color = file.palette.get(usize::from(slot)).unwrap_or(&DEFAULT_PALETTE[usize::from(slot)]);
    let material = file.materials.iter().find(|material| material.id == u32::from(index));
    let surface = material.map_or_else(BTreeMap::new, |m| m.properties.clone().into_iter().collect());
    Entry { source: Source::Vox { index, surface }, ..Entry::from_material("stone", [color.r, color.g, color.b]) }
}
