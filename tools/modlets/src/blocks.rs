//! Turns each block into a material of the kernel's ruleset document.

use serde_json::{Value, json};

use crate::diagnostics::Warnings;
use crate::downgrades::Downgrades;
use crate::limits::Growth;
use crate::materials::{GameMaterial, Materials};
use crate::properties::{AMOUNT, CHANCE, COLOR, Definitions, Properties, WHOLE, given};
use crate::tree::Tree;
use crate::{Error, inheritance};

/// The properties that matter to fire. Only these are inherited.
const PROPERTIES: [&str; 15] = [
    "ChanceToExtinguish",
    "DowngradeBlock",
    "Explosion.BlockDamage",
    "Explosion.ParticleIndex",
    "Explosion.RadiusBlocks",
    "FireDamage",
    "FireDowngradeBlock",
    "FireParticle",
    "FireSound",
    "Map.Color",
    "Material",
    "MaxDamage",
    "SmokeParticle",
    "SmokeTime",
    "Tags",
];

/// The power of an explosion that gives no `RadiusBlocks`.
const DEFAULT_POWER: f64 = 1.0;

/// The document's `material` list.
pub fn read(
    blocks: &Definitions,
    materials: &Materials,
    placeholders: &Tree,
    warnings: &mut Warnings,
) -> Result<Vec<Value>, Error> {
    let resolved = inheritance::resolve(blocks, &PROPERTIES, warnings)?;
    let mut downgrades = Downgrades::new(blocks, placeholders, warnings);
    let mut growth = Growth::default();
    let mut list = Vec::new();
    for (&(name, id), block) in blocks.list.iter().zip(&resolved) {
        let material = block.get("Material").and_then(|id| {
            let material = materials.find(id.trimmed());
            if material.is_none() {
                warnings.add(&id.origin, format!("Material names no material: `{}`", id.value));
            }
            material
        });
        let unknown = GameMaterial::default();
        let entry = describe(name, block, material.unwrap_or(&unknown), &mut downgrades, warnings);
        growth.add(bytes(&entry)).map_err(|cause| blocks.tree[id].origin.error(cause))?;
        list.push(entry);
    }
    Ok(list)
}

fn describe<'a>(
    name: &str,
    block: &Properties<'a>,
    material: &GameMaterial,
    downgrades: &mut Downgrades<'a>,
    warnings: &mut Warnings,
) -> Value {
    let (burns_into, burns_into_one_of) = downgrades.of(block, warnings);
    let bursts = block.get("Explosion.ParticleIndex").map(|_| {
        let power = block.parse("Explosion.RadiusBlocks", AMOUNT, warnings);
        let damage = block.parse("Explosion.BlockDamage", AMOUNT, warnings);
        json!({ "power": power.unwrap_or(DEFAULT_POWER), "breaks_blocks": damage != Some(0.0) })
    });
    given(json!({
        "id": name,
        "tags": block.list("Tags"),
        "substance": block.text("Material"),
        "damage_category": material.damage_category,
        "surface_category": material.surface_category,
        "liquid": material.liquid.then_some(true),
        "holds": material.liquid.then(|| json!({ "water": 1 })),
        "max_damage": block.parse("MaxDamage", WHOLE, warnings).or(material.max_damage),
        "fire_damage": material.fire_damage.or(block.parse("FireDamage", WHOLE, warnings)),
        "fire_particle": material.fire_particle.clone().or(block.text("FireParticle")),
        "chance_to_extinguish": block.parse("ChanceToExtinguish", CHANCE, warnings),
        "smoke_time": block.parse("SmokeTime", AMOUNT, warnings),
        "fire_sound": block.text("FireSound"),
        "smoke_particle": block.text("SmokeParticle"),
        "burns_into": burns_into,
        "burns_into_one_of": burns_into_one_of,
        "bursts": bursts,
        "color": block.parse("Map.Color", COLOR, warnings),
    }))
}

/// Roughly the memory that `value` takes.
fn bytes(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(bytes).sum(),
            Value::Object(members) => members.iter().map(|(key, v)| key.len() + bytes(v)).sum(),
            _ => 0,
        }
}
