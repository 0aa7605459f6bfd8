//! The global fire settings: class `FireManagement` of the block `ConfigFeatureBlock`.

use serde_json::{Value, json};

use crate::diagnostics::Warnings;
use crate::properties::{AMOUNT, CHANCE, Definitions, POSITIVE, Properties, SWITCH, WHOLE, given};

/// The document's `fire_checks`.
pub fn read(blocks: &Definitions, warnings: &mut Warnings) -> Value {
    let all = blocks.find("ConfigFeatureBlock").map(|id| Properties::read(blocks.tree, id, |_| true));
    let members = all
        .into_iter()
        .flat_map(|all| all.0)
        .filter_map(|(name, property)| Some((name.strip_prefix("FireManagement.")?.into(), property)));
    let fire = Properties(members.collect());
    given(json!({
        "enabled": fire.parse("FireEnable", SWITCH, warnings).unwrap_or(false),
        "logging": fire.parse("Logging", SWITCH, warnings).unwrap_or(false),
        "check_interval": fire.parse("CheckInterval", POSITIVE, warnings),
        "fire_damage": fire.parse("FireDamage", WHOLE, warnings),
        "smoke_time": fire.parse("SmokeTime", AMOUNT, warnings),
        "fire_spread": fire.parse("FireSpread", SWITCH, warnings),
        "spread_chance": fire.parse("SpreadChance", CHANCE, warnings),
        "chance_to_extinguish": fire.parse("ChanceToExtinguish", CHANCE, warnings),
        "material_id": fire.list("MaterialID"),
        "material_damage": fire.list("MaterialDamage"),
        "material_surface": fire.list("MaterialSurface"),
        "fire_particle": fire.text("FireParticle"),
        "smoke_particle": fire.text("SmokeParticle"),
        "fire_sound": fire.text("FireSound"),
        "buff_on_fire": fire.text("BuffOnFire"),
    }))
}
