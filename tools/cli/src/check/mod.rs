//! `emberfield check`: validates scenes and stacks of mods, and prints the rules that they come to.

mod fate;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use emberfield::rules::{Material, Rule};
use emberfield::{Rules, SimdLevel, Threads};
use emberfield_scene::{Ruleset, Scene};
use fate::Fate;
use serde::Serialize;
use serde_json::{Value, json};

use crate::Outcome;
use crate::console::{self, list};

#[derive(Args)]
pub struct Check {
    /// Worlds, rule documents and game folders. The last two are applied in order, on top of each world
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Prints everything as JSON
    #[arg(long)]
    json: bool,
}

/// What the game's files hold.
#[derive(Serialize)]
struct GameCounts {
    blocks: usize,
    flammable_blocks: usize,
    materials: usize,
    flammable_materials: usize,
}

impl Check {
    pub fn execute(self) -> Result<Outcome> {
        // A lone document is taken for a scene, which may set what a mod may not.
        let is_mod = |path: &&PathBuf| Scene::is_mod(path) && (self.paths.len() > 1 || !path.is_file());
        let (mods, worlds): (Vec<_>, Vec<_>) = self.paths.iter().partition(is_mod);
        let mut scenes = worlds.into_iter().map(Scene::open).collect::<Result<Vec<_>, _>>()?;
        if scenes.is_empty() {
            scenes.push(Scene::parse("")?);
        }
        let mut resolved = Vec::new();
        for mut scene in scenes {
            mods.iter().for_each(|&path| scene.add_mod(path));
            let warnings = scene.build(Threads::Auto, SimdLevel::Auto)?.warnings;
            resolved.push(Ruleset { warnings, ..scene.ruleset()? });
        }
        for ruleset in &resolved {
            if self.json { console::print_json(&as_json(ruleset)) } else { console::print(as_text(ruleset)) }?;
            console::warn(&ruleset.warnings);
        }
        Ok(Outcome::Done)
    }
}

/// Whether blocks are judged by timed checks. The game's are, even while its fire is off.
fn is_timed(ruleset: &Ruleset) -> bool {
    ruleset.game.is_some() || ruleset.rules.fire_checks.enabled
}

fn game_counts(Ruleset { rules, game, .. }: &Ruleset) -> Option<GameCounts> {
    let (game, burns) = (game.as_ref()?, |material: &Material| rules.flammability(material).burns());
    let document = game.document();
    let names: BTreeSet<&str> =
        document["material"].as_array()?.iter().filter_map(|block| block["id"].as_str()).collect();
    let bare_blocks = game.materials().iter().map(|material| Material {
        substance: Some(material.id.clone()),
        damage_category: material.damage_category.clone(),
        surface_category: material.surface_category.clone(),
        ..Material::default()
    });
    Some(GameCounts {
        blocks: game.block_count(),
        flammable_blocks: rules.materials().filter(|(_, block)| names.contains(&*block.id) && burns(block)).count(),
        materials: game.material_count(),
        flammable_materials: bare_blocks.filter(burns).count(),
    })
}

fn as_json(ruleset: &Ruleset) -> Value {
    let rules = &ruleset.rules;
    let merged = |mut own: Value, more: Value| {
        own.as_object_mut().into_iter().zip(more.as_object()).for_each(|(own, more)| own.extend(more.clone()));
        own
    };
    let material = |(_, material)| merged(json!(material), json!(Fate::of(material, rules, is_timed(ruleset))));
    let rule = |rule: &Rule| merged(json!(rule), json!({ "enabled": rules.is_enabled(rule) }));
    json!({
        "settings": rules.settings,
        "fire_checks": rules.fire_checks,
        "explosions": rules.explosions,
        "materials": rules.materials().map(material).collect::<Vec<_>>(),
        "rules": rules.rules.iter().map(rule).collect::<Vec<_>>(),
        "zones": rules.zones,
        "climates": rules.climates,
        "protects": rules.protects,
        "hooks": rules.hooks,
        "winds": rules.winds,
        "game": game_counts(ruleset),
        "warnings": ruleset.warnings,
    })
}

fn as_text(ruleset: &Ruleset) -> String {
    let (rules, timed) = (&ruleset.rules, is_timed(ruleset));
    let mut parts = vec![section("settings", json!(rules.settings)), section("explosions", json!(rules.explosions))];
    parts.extend(timed.then(|| section("fire_checks", json!(rules.fire_checks))));

    let heading = ["material", "burns", "why", "lasts", "becomes"].map(str::to_owned);
    let row = |(_, material)| Fate::of(material, rules, timed).row(material);
    parts.push(console::table([heading].into_iter().chain(rules.materials().map(row))));
    let heading = ["rule", "on", "group", "what it does"].map(str::to_owned);
    parts.push(console::table([heading].into_iter().chain(rules.rules.iter().map(|rule| rule_row(rule, rules)))));

    parts.push(match game_counts(ruleset) {
        Some(GameCounts { blocks, flammable_blocks, materials, flammable_materials }) => {
            format!(
                "valid: {flammable_blocks} of {blocks} blocks burn, and {flammable_materials} of {materials} materials"
            )
        }
        None => format!("valid: {} materials and {} rules", rules.materials().count(), rules.rules.len()),
    });
    parts.join("\n\n")
}

fn section(name: &str, table: Value) -> String {
    let rows = table.as_object().into_iter().flatten().map(|(key, value)| [key.clone(), brief(value)]);
    format!("[{name}]\n{}", console::table(rows))
}

fn rule_row(rule: &Rule, rules: &Rules) -> [String; 4] {
    let fields = json!(rule);
    let says_something = |value: &Value| ![json!(null), json!(false), json!({})].contains(value);
    let given = ["from", "to", "range", "falloff", "add", "up_to", "conduct"]
        .into_iter()
        .filter(|&key| says_something(&fields[key]));
    let on = if rules.is_enabled(rule) { "yes" } else { "no" };
    [
        rule.id.clone(),
        on.to_owned(),
        brief(&fields["group"]),
        list(given.map(|key| format!("{key} {}", brief(&fields[key])))),
    ]
}

/// A value without the quotes and the needless decimals of JSON.
fn brief(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        Value::Bool(switch) => switch.to_string(),
        Value::Array(items) => list(items.iter().map(brief)),
        Value::Object(table) if table.is_empty() => "none".to_owned(),
        Value::Object(table) => {
            format!("({})", list(table.iter().map(|(key, value)| format!("{key} {}", brief(value)))))
        }
    }
}
