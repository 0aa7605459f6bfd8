//! The game's materials: what blocks are made of. The kernel calls one a substance.

use crate::diagnostics::Warnings;
use crate::properties::{Definitions, Properties, SWITCH, WHOLE};
use crate::tree::{Id, Tree};

/// A `<material>` of materials.xml.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
pub struct GameMaterial {
    /// Its id, which `MaterialID` lists.
    pub id: String,
    /// The category that `MaterialDamage` lists.
    pub damage_category: Option<String>,
    /// The category that `MaterialSurface` lists.
    pub surface_category: Option<String>,
    /// Whether it is a liquid, which in the game is always water.
    pub liquid: bool,
    /// Hit points of the blocks that give none of their own.
    pub max_damage: Option<u32>,
    /// Damage per check, which overrides the block's.
    pub fire_damage: Option<u32>,
    /// The flame's particle, which overrides the block's.
    pub fire_particle: Option<String>,
}

pub(crate) struct Materials<'a> {
    pub listed: Vec<GameMaterial>,
    definitions: Definitions<'a>,
}

impl<'a> Materials<'a> {
    pub fn read(tree: &'a Tree, warnings: &mut Warnings) -> Self {
        let definitions = Definitions::read(tree, "material", "id", warnings);
        let material = |&(id, element): &(&str, Id)| {
            let properties = Properties::read(tree, element, |_| true);
            GameMaterial {
                id: id.into(),
                damage_category: properties.text("damage_category"),
                surface_category: properties.text("surface_category"),
                liquid: properties.parse("liquid", SWITCH, warnings).unwrap_or(id == "Mwater"),
                max_damage: properties.parse("MaxDamage", WHOLE, warnings),
                fire_damage: properties.parse("FireDamage", WHOLE, warnings),
                fire_particle: properties.text("FireParticle"),
            }
        };
        Self { listed: definitions.list.iter().map(material).collect(), definitions }
    }

    pub fn find(&self, id: &str) -> Option<&GameMaterial> {
        self.definitions.position(id).map(|position| &self.listed[position])
    }
}
