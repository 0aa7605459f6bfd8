//! Changing the rules while the world runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::World;
use crate::command::Remove;
use crate::error::{Error, Result};
use crate::rules::{Document, Rules, decode, document_of_settings};
use crate::tables::Tables;
use crate::{EventKind, MaterialId};

impl World {
    pub(super) fn run_define(&mut self, document: &Document) -> Result<()> {
        let rules = self.rules().modded(document)?;
        for (id, material) in self.rules().materials().filter(|&(id, _)| rules.material_by_id(id).is_none()) {
            if self.is_in_use(id) {
                return Err(Error::invalid("cannot be removed while a cell or a body is made of it")
                    .within(&*material.id)
                    .within("material"));
            }
        }
        self.adopt(Arc::new(rules), self.now.switches.clone())
    }

    pub(super) fn run_remove(&mut self, remove: &Remove) -> Result<()> {
        let rules = self.rules();
        let kinds: [(&str, &[String], Vec<&String>); 7] = [
            ("material", &remove.material, rules.materials().map(|(_, material)| &material.id).collect()),
            ("rule", &remove.rule, rules.rules.iter().map(|rule| &rule.id).collect()),
            ("zone", &remove.zone, rules.zones.iter().map(|zone| &zone.id).collect()),
            ("climate", &remove.climate, rules.climates.iter().map(|climate| &climate.id).collect()),
            ("protect", &remove.protect, rules.protects.iter().map(|protect| &protect.id).collect()),
            ("hook", &remove.hook, rules.hooks.iter().map(|hook| &hook.id).collect()),
            ("wind", &remove.wind, rules.winds.iter().map(|wind| &wind.id).collect()),
        ];
        for id in remove.id.iter() {
            match kinds.iter().filter(|(.., known)| known.contains(&id)).map(|(kind, ..)| *kind).collect::<Vec<_>>()[..]
            {
                [_] => {}
                [] => {
                    return Err(
                        Error::unknown("definition", id, kinds.iter().flat_map(|(.., known)| known)).within("id")
                    );
                }
                ref kinds => {
                    return Err(
                        Error::invalid(format!("`{id}` is a {}; say which", kinds.join(" and a "))).within("id")
                    );
                }
            }
        }
        let sections = kinds.iter().map(|(kind, named, known)| {
            let ids = named.iter().chain(remove.id.iter().filter(|id| known.contains(id)));
            ((*kind).to_owned(), ids.map(|id| json!({ "id": id, "remove": true })).collect())
        });
        self.run_define(&decode(Value::Object(sections.collect()))?)
    }

    pub(super) fn run_set(&mut self, settings: &Map<String, Value>) -> Result<()> {
        let pairs: Vec<(&str, &Value)> = match (settings.get("key").or(settings.get("setting")), settings.get("value"))
        {
            (Some(Value::String(key)), Some(value)) if settings.len() == 2 => vec![(key, value)],
            _ => settings.iter().map(|(key, value)| (&**key, value)).collect(),
        };
        self.run_define(&document_of_settings(&pairs)?)
    }

    pub(super) fn run_switch(&mut self, name: &str, on: bool) -> Result<()> {
        let winds = &self.rules().winds;
        let zones: Vec<String> =
            winds.iter().filter(|wind| wind.switch.as_deref() == Some(name)).map(|wind| wind.id.clone()).collect();
        if zones.is_empty() {
            return Err(
                Error::unknown("switch", name, winds.iter().filter_map(|wind| wind.switch.as_ref())).within("name")
            );
        }
        let mut switches = BTreeSet::clone(&self.now.switches);
        if if on { switches.insert(name.to_owned()) } else { switches.remove(name) } {
            self.adopt(self.now.rules.clone(), Arc::new(switches))?;
            self.emit(EventKind::Switch { switch: name.to_owned(), on, zones });
        }
        Ok(())
    }

    fn is_in_use(&self, material: MaterialId) -> bool {
        let in_cells = |slot| {
            let materials = &self.cells.chunk(slot).materials;
            materials.palette().contains(&material)
                && materials.present().any(|band| materials.mask(band, |id| id == material).some())
        };
        self.now.bodies.iter().any(|body| body.material == material) || self.cells.loaded().any(in_cells)
    }

    fn adopt(&mut self, rules: Arc<Rules>, switches: Arc<BTreeSet<String>>) -> Result<()> {
        let tables = Arc::new(Tables::compile(rules.clone(), &switches)?);
        let (before, after) = (&self.now.rules.settings, &rules.settings);
        let holds_changed = before.ground_cells != after.ground_cells
            || rules.materials().any(|(id, _)| self.tables.traits(id).held != tables.traits(id).held);
        // New materials, wind and budgets change how no cell looks. Most other things might.
        let looks_changed = !tables.gives_the_states_of(&self.tables);
        if before.damage != after.damage {
            self.settle_damage();
        }
        (self.now.rules, self.now.switches, self.tables) = (rules, switches, tables);
        self.surroundings_changed(holds_changed, looks_changed);
        Ok(())
    }

    /// Forgets all that was worked out from the tables and the rain.
    pub(crate) fn surroundings_changed(&mut self, holds_changed: bool, looks_changed: bool) {
        self.sweeper.forget();
        self.body_pass.forget();
        self.cells.reconsider(&self.tables, holds_changed);
        self.cells.sky_matters = self.now.sky.matters(&self.tables);
        if looks_changed {
            let is_empty = |slot| {
                self.cells
                    .chunk(slot)
                    .materials
                    .palette()
                    .iter()
                    .all(|id| [MaterialId::AIR, MaterialId::VOID].contains(id))
            };
            let slots: Vec<u32> =
                self.cells.loaded().filter(|&slot| !is_empty(slot) || self.cells.emitting(slot).some()).collect();
            slots.into_iter().for_each(|slot| self.cells.looks_changed(slot));
        }
    }
}
