//! Which blocks burn under timed checks, and why.

use std::fmt;

use serde::Serialize;

use crate::rules::{FireChecks, List, Material, Rules};

/// Why a material does or does not burn under timed checks. The first that applies decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Flammability {
    /// It is tagged `inflammable`, which the game uses to mean fireproof.
    TaggedInflammable,
    /// It is a child part of a block of several cells.
    Child,
    /// It is air.
    Air,
    /// It is water.
    Water,
    /// It is tagged or marked `flammable`.
    TaggedFlammable,
    /// Its `substance` is in `material_id`.
    Substance,
    /// Its `damage_category` is in `material_damage`.
    DamageCategory,
    /// Its `surface_category` is in `material_surface`.
    SurfaceCategory,
    /// Nothing says that it burns.
    Unlisted,
}

impl Flammability {
    /// Whether the material burns.
    pub fn burns(self) -> bool {
        matches!(self, Self::TaggedFlammable | Self::Substance | Self::DamageCategory | Self::SurfaceCategory)
    }
}

impl fmt::Display for Flammability {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::TaggedInflammable => "tagged inflammable",
            Self::Child => "a child part",
            Self::Air => "air",
            Self::Water => "water",
            Self::TaggedFlammable => "tagged flammable",
            Self::Substance => "its material is listed",
            Self::DamageCategory => "its damage category is listed",
            Self::SurfaceCategory => "its surface category is listed",
            Self::Unlisted => "in no list",
        })
    }
}

fn flammability(material: &Material, is_air: bool, checks: &FireChecks) -> Flammability {
    let tagged = |wanted| material.tags.iter().any(|tag| tag.eq_ignore_ascii_case(wanted));
    let listed = |name: &Option<String>, list: &List<String>| name.as_ref().is_some_and(|name| list.contains(name));
    let reasons = [
        (tagged("inflammable"), Flammability::TaggedInflammable),
        (material.child, Flammability::Child),
        (is_air, Flammability::Air),
        (material.is_water(), Flammability::Water),
        (tagged("flammable") || material.flammable, Flammability::TaggedFlammable),
        (listed(&material.substance, &checks.material_id), Flammability::Substance),
        (listed(&material.damage_category, &checks.material_damage), Flammability::DamageCategory),
        (listed(&material.surface_category, &checks.material_surface), Flammability::SurfaceCategory),
    ];
    reasons.into_iter().find(|&(applies, _)| applies).map_or(Flammability::Unlisted, |(_, reason)| reason)
}

impl Rules {
    /// Why `material` does or does not burn under timed checks.
    pub fn flammability(&self, material: &Material) -> Flammability {
        let is_air = self.material_by_id(crate::MaterialId::AIR).is_some_and(|air| air.id == material.id);
        flammability(material, is_air, &self.fire_checks)
    }

    /// Whether `material` can burn under the fire model in use.
    pub fn burns(&self, material: &Material) -> bool {
        if self.fire_checks.enabled {
            self.flammability(material).burns()
        } else {
            material.flammable && material.fuel > 0.0
        }
    }

    /// The names that a host shows fire with, each `material`'s own or else the setting: its fire
    /// particle, its smoke particle and its sound.
    pub fn fire_effects<'a>(&'a self, material: &'a Material) -> [Option<&'a str>; 3] {
        let checks = &self.fire_checks;
        [
            (&material.fire_particle, &checks.fire_particle),
            (&material.smoke_particle, &checks.smoke_particle),
            (&material.fire_sound, &checks.fire_sound),
        ]
        .map(|(own, setting)| own.as_deref().or(setting.as_deref()))
    }
}
