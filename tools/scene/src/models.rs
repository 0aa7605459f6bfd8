//! Models in a world. Each is kept, so that cells which have not changed are drawn and exported as they came.

use std::collections::{BTreeMap, btree_map};
use std::path::Path;

use emberfield::rules::{Document, List, MaterialDef};
use emberfield::{CellBox, CellPos, MaterialId, Result, Rules, World};
use emberfield_import::{Entry, Model, Problem, Scheduler};

use crate::Stage;
use crate::commands::known;
use crate::error::{Within, invalid};
use crate::plan::ModelDef;

/// A model and its place.
#[derive(Debug)]
pub struct Placed {
    pub model: Model,
    pub at: CellPos,
    /// The material of each palette entry, once it is in a world.
    materials: Vec<MaterialId>,
}

/// A material's name without the blast resistance that was added to it for a model.
pub fn plain_name(name: &str) -> &str {
    name.rsplit_once('@').filter(|(_, resistance)| resistance.parse::<f32>().is_ok()).map_or(name, |(plain, _)| plain)
}

/// The name of the variant of an entry's material that has the block's own blast resistance.
fn variant_name(entry: &Entry) -> Option<String> {
    entry.resistance.filter(|_| !entry.is_air()).map(|resistance| format!("{}@{resistance}", entry.material))
}

/// Adds a variant of a material for each blast resistance that blocks have and it has not.
pub fn add_resistances(rules: &Rules, models: &[Placed]) -> Result<Rules> {
    let variant = |entry: &Entry| {
        let resistance = entry.resistance.filter(|&own| {
            rules.material(&entry.material).is_some_and(|plain| plain.resistance as f32 != own && !plain.liquid)
        });
        let (id, extends) = (variant_name(entry)?, Some(entry.material.clone()));
        Some((id.clone(), MaterialDef { id, extends, resistance: Some(resistance?.into()), ..MaterialDef::default() }))
    };
    let variants: BTreeMap<_, _> = models.iter().flat_map(|placed| &placed.model.palette).filter_map(variant).collect();
    let material = List(variants.values().cloned().collect());
    let mut rules = rules.patched(&Document { material, ..Document::default() })?;
    for selector in rules.rules.iter_mut().flat_map(|rule| [&mut rule.from, &mut rule.to]) {
        for List(names) in [&mut selector.material, &mut selector.not_material] {
            let plain = names.clone();
            names.extend(variants.keys().filter(|id| plain.iter().any(|name| name == plain_name(id))).cloned());
        }
    }
    Ok(rules)
}

impl Placed {
    pub fn new(model: Model, at: CellPos) -> Self {
        Self { model, at, materials: Vec::new() }
    }

    pub fn read(def: &ModelDef, folder: &Path, rules: &Rules, scheduler: &mut Scheduler) -> Result<Self> {
        for (key, material) in &def.materials {
            known(rules, material).within(&**key).within("materials")?;
        }
        let mut model = Model::read_with(folder.join(&def.file), scheduler).map_err(invalid).within("file")?;
        model.remap(&def.materials).map_err(invalid).within("materials")?;
        Ok(Self::new(model, def.at))
    }

    pub fn cells(&self) -> CellBox {
        let far = [0, 1, 2].map(|axis| self.at[axis].saturating_add_unsigned(self.model.size[axis] - 1));
        CellBox::new(self.at, far)
    }

    /// Writes the model into the world. Its air leaves what is there.
    pub fn put(&mut self, world: &mut World) -> Result<()> {
        let material = |entry: &Entry| {
            let variant = variant_name(entry).filter(|name| world.rules().material(name).is_some());
            world.material(variant.as_ref().unwrap_or(&entry.material))
        };
        self.materials = self.model.palette.iter().map(material).collect::<Result<_>>()?;
        let cells = self.cells();
        let mut materials = vec![MaterialId::AIR; self.model.cells.len()];
        world.read_materials(cells.from, cells.to, &mut materials).within("at")?;
        for (material, &entry) in materials.iter_mut().zip(&self.model.cells) {
            if entry != 0 {
                *material = self.materials[usize::from(entry)];
            }
        }
        world.write_materials(cells.from, cells.to, &materials).within("at")
    }

    /// The entry that a cell came from, if it still has that entry's material.
    #[inline]
    pub fn untouched(&self, cell: CellPos, material: MaterialId) -> Option<&Entry> {
        let cells = self.cells();
        let entry = usize::from(cells.contains(cell).then(|| self.model.cells[cells.index_of(cell)])?);
        (entry != 0 && self.materials[entry] == material).then(|| &self.model.palette[entry])
    }
}

impl Stage {
    /// The whole world as a model, in which a cell that came from a model and has not changed is as it was.
    pub fn export(&self) -> Result<Model, Problem> {
        let (world, cells) = (&self.world, self.bounds());
        let mut model = match &self.models[..] {
            [only] if only.cells() == cells => only.model.clone(),
            models => {
                let mut model = Model::empty(cells.size().map(|edge| edge as u32))?;
                let offset = |placed: &Placed| [0, 1, 2].map(|axis| placed.at[axis] - cells.from[axis]);
                models.iter().try_for_each(|placed| model.paste(&placed.model, offset(placed)))?;
                model
            }
        };

        let mut entries = BTreeMap::from([(MaterialId::AIR, 0), (MaterialId::VOID, 0)]);
        let names: Vec<String> = model.palette.iter().map(|entry| entry.material.clone()).collect();
        let mut layer = vec![MaterialId::AIR; cells.size()[0] * cells.size()[2]];
        for y in cells.from[1]..=cells.to[1] {
            let (from, to) = ([cells.from[0], y, cells.from[2]], [cells.to[0], y, cells.to[2]]);
            world.read_materials(from, to, &mut layer).expect("the slice has the size of the layer");
            for (index, &material) in (cells.index_of(from)..).zip(&layer) {
                let (entry, name) = (model.cells[index], || plain_name(world.material_name(material)));
                if (entry, material) == (0, MaterialId::AIR) || entry != 0 && names[usize::from(entry)] == name() {
                    continue;
                }
                if let btree_map::Entry::Vacant(vacant) = entries.entry(material) {
                    let color = world.rules().material_by_id(material).map_or([0; 3], |material| material.color.0);
                    vacant.insert(model.add_entry(Entry::from_material(name(), color))?);
                }
                model.cells[index] = entries[&material];
            }
        }
        Ok(model)
    }
}
