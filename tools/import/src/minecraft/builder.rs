//! Assembles a model from block states, whichever format they come from: one entry for each
//! distinct state, and one warning for all unknown blocks.

use std::collections::{BTreeMap, HashMap};

use fastnbt::Value;
use serde::Deserialize;

use super::extras::BlockEntity;
use super::nbt::Compound;
use super::table::{Traits, look_up};
use super::{AIR, block_name, with_namespace};
use crate::{Model, Problem, Source, Warning};

/// A block state as the game itself saves it.
#[derive(Deserialize)]
pub(super) struct BlockState {
    #[serde(rename = "Name")]
    name: String,
    #[serde(rename = "Properties", default)]
    properties: BTreeMap<String, String>,
}

impl BlockState {
    fn text(&self) -> String {
        let properties: Vec<_> = self.properties.iter().map(|(key, value)| format!("{key}={value}")).collect();
        match properties.as_slice() {
            [] => self.name.clone(),
            _ => format!("{}[{}]", self.name, properties.join(",")),
        }
    }
}

pub(super) struct Builder {
    pub model: Model,
    entry_of_state: HashMap<String, u16>,
    traits_of_name: BTreeMap<String, Option<Traits>>,
}

impl Builder {
    pub fn new(size: [u64; 3], data_version: Option<i32>) -> Result<Self, Problem> {
        let mut model = Model::of_size(size)?;
        model.extras.data_version = data_version;
        let entry_of_state = HashMap::from([(AIR.into(), 0)]);
        Ok(Self { model, entry_of_state, traits_of_name: BTreeMap::new() })
    }

    /// The palette index for a state such as `minecraft:oak_log[axis=y]`.
    pub fn entry(&mut self, state: &str) -> Result<u16, Problem> {
        let state = with_namespace(state);
        if let Some(&entry) = self.entry_of_state.get(&state) {
            return Ok(entry);
        }
        let name = block_name(&state);
        let traits = self.traits_of_name.entry(name.into()).or_insert_with(|| look_up(name));
        let entry = self.model.add_entry(traits.unwrap_or(Traits::UNKNOWN).entry(state.clone()))?;
        self.entry_of_state.insert(state, entry);
        Ok(entry)
    }

    /// The palette index for each state of a file's own palette.
    pub fn entries(&mut self, palette: &[BlockState]) -> Result<Vec<u16>, Problem> {
        palette.iter().map(|state| self.entry(&state.text())).collect()
    }

    /// Attaches data to a block that is already placed. As in the game, data without a block is
    /// dropped.
    pub fn add_block_entity(&mut self, position: [i64; 3], mut data: Compound) {
        let Some(cell) = self.model.inside(position) else { return };
        let Source::Block(state) = &self.model.entry_at(cell).source else { return };
        let id = match [data.remove("Id"), data.remove("id")] {
            [Some(Value::String(id)), _] | [_, Some(Value::String(id))] => id,
            // Some versions of Litematica leave the id out. Most ids are their block's name.
            _ => block_name(state).into(),
        };
        data.retain(|key, _| !["Pos", "x", "y", "z"].contains(&key.as_str()));
        let entry = self.model.cells[self.model.index(cell)];
        self.model.extras.block_entities.push(BlockEntity { position, entry, id, data });
    }

    pub fn finish(mut self) -> Model {
        let unknown = self.traits_of_name.into_iter().filter(|(_, traits)| traits.is_none());
        let unknown: Vec<_> = unknown.map(|(name, _)| name).collect();
        if !unknown.is_empty() {
            self.model.warnings.push(Warning::UnknownBlocks(unknown));
        }
        self.model
    }
}
