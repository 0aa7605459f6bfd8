//! One kind of cell in a model: what the file called it, how it looks and what it is made of.

use std::collections::BTreeMap;

use crate::{Color, minecraft};

/// What an entry was in its file, which is what an export writes back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A colour of a MagicaVoxel palette.
    Vox {
        /// Its index in the file, from 1 to 255.
        index: u8,
        /// Its render settings, such as `_type` and `_rough`.
        surface: BTreeMap<String, String>,
    },
    /// A Minecraft block with its state, such as `minecraft:oak_log[axis=y]`.
    Block(String),
    /// No file: an export picks something that resembles the material and colour.
    Material,
}

/// An entry of a model's palette.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// What this was in its file.
    pub source: Source,
    /// How to draw it.
    pub color: Color,
    /// The name of a built-in material, or the one given to [`Model::remap`](crate::Model::remap).
    pub material: String,
    /// Minecraft's blast resistance for the block. Without one, the material's own applies.
    pub resistance: Option<f32>,
}

impl Entry {
    /// An entry for cells that came from no file, or that have changed since.
    pub fn from_material(material: impl Into<String>, color: Color) -> Self {
        Self { source: Source::Material, color, material: material.into(), resistance: None }
    }

    /// The entry for a Minecraft block, such as `oak_log[axis=y]`, if the block table knows it.
    pub fn from_block(state: &str) -> Option<Self> {
        let state = minecraft::with_namespace(state);
        minecraft::look_up(minecraft::block_name(&state)).map(|traits| traits.entry(state))
    }

    /// Whether cells of this entry are empty. Besides entry 0, blocks such as `cave_air` are.
    pub fn is_air(&self) -> bool {
        self.material == "air"
    }
}
