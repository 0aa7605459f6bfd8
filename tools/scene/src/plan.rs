//! The keys of a scene file, other than the sections that it shares with rule documents.

use std::collections::BTreeMap;
use std::path::PathBuf;

use emberfield::rules::{Document, List, decode};
use emberfield::{CellPos, Error, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::error::{Within, invalid};
use crate::terrain::TerrainDef;

/// An entry whose coordinates cannot be read until the world's size is known.
pub type Table = Map<String, Value>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Plan {
    pub ruleset: List<PathBuf>,
    pub seed: u64,
    pub ticks: Option<u64>,
    pub size: Option<[u32; 3]>,
    pub terrain: Option<TerrainDef>,
    pub model: List<ModelDef>,
    pub fill: List<Table>,
    pub body: List<Table>,
    pub probe: List<Table>,
    pub command: List<Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelDef {
    pub file: PathBuf,
    #[serde(default)]
    pub at: CellPos,
    #[serde(default)]
    pub materials: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProbeDef {
    pub name: String,
    pub at: CellPos,
}

impl Plan {
    /// The keys that make a world, and so cannot apply to a save.
    pub const FOUNDING_KEYS: [&str; 5] = ["ruleset", "seed", "size", "terrain", "model"];

    /// Every key at the top of a scene.
    pub fn keys() -> impl Iterator<Item = &'static str> {
        Self::FOUNDING_KEYS.into_iter().chain(["ticks", "fill", "body", "probe", "command"]).chain(Document::SECTIONS)
    }

    /// Splits a scene's tree into its plan and its rule document.
    pub fn read(tree: &Table) -> Result<(Self, Document)> {
        if let Some(key) = tree.keys().find(|&key| Self::keys().all(|known| known != key)) {
            return Err(Error::unknown("key", key, Self::keys())).within(&**key);
        }
        let (sections, own): (Table, Table) =
            tree.clone().into_iter().partition(|(key, _)| Document::SECTIONS.contains(&&**key));
        Ok((decode(own.into())?, decode(sections.into())?))
    }
}

/// The world that coordinates such as `"50%"` are shares of.
#[derive(Clone, Copy)]
pub struct Frame {
    pub size: Option<[u32; 3]>,
    pub cell_size: f64,
}

impl Frame {
    /// Decodes an entry whose coordinates are cells.
    pub fn in_cells<T: DeserializeOwned>(self, entry: Table) -> Result<T> {
        self.decode(entry, |share, edge| json!((share * f64::from(edge - 1)).round() as i64))
    }

    /// Decodes an entry whose coordinates are metres.
    pub fn in_metres<T: DeserializeOwned>(self, entry: Table) -> Result<T> {
        self.decode(entry, |share, edge| json!(share * f64::from(edge) * self.cell_size))
    }

    /// Gives a box the corners of the world in place of those that it leaves out.
    pub fn whole_by_default(self, mut entry: Table) -> Table {
        if let Some(size) = self.size {
            entry.entry("from").or_insert(json!([0, 0, 0]));
            entry.entry("to").or_insert(json!(size.map(|edge| edge - 1)));
        }
        entry
    }

    fn decode<T: DeserializeOwned>(self, mut entry: Table, scale: impl Fn(f64, u32) -> Value) -> Result<T> {
        let resolve = |coordinate: &mut Value, axis: usize| {
            let percent = coordinate.as_str().and_then(|text| text.strip_suffix('%')?.trim().parse::<f64>().ok());
            if let Some(percent) = percent.filter(|percent| percent.is_finite()) {
                let size = self.size.ok_or_else(|| invalid("a percentage needs the world's `size`"))?;
                *coordinate = scale(percent / 100.0, size[axis]);
            }
            Ok(())
        };
        for (key, value) in &mut entry {
            match (&**key, value) {
                ("at" | "from" | "to", Value::Array(point)) => {
                    point.iter_mut().zip(0..3).try_for_each(|(coordinate, axis)| resolve(coordinate, axis))
                }
                ("level", height) => resolve(height, 1),
                _ => Ok(()),
            }
            .within(&**key)?;
        }
        decode(entry.into())
    }
}
