//! Reads the configuration of 7 Days to Die, with modlets applied, as a fire ruleset.
//!
//! Each game file is parsed into a tree, patched by every modlet in order, and then read for
//! what fire needs. Nothing here decides what burns: [`GameConfig::document`] hands the facts
//! to the kernel.
//!
//! ```no_run
//! let game = emberfield_modlets::load(&["Data/Config".into(), "Mods".into()])?;
//! for warning in game.warnings() {
//!     eprintln!("{warning}");
//! }
//! let ruleset = game.document();
//! # Ok::<(), emberfield_modlets::Error>(())
//! ```

mod blocks;
mod diagnostics;
mod downgrades;
mod effects;
mod folders;
mod inheritance;
pub mod limits;
mod materials;
mod patch;
mod properties;
mod settings;
mod tokens;
mod tree;
mod xml;
mod xpath;

use std::path::PathBuf;

pub use diagnostics::{Cause, Error, Warning};
pub use effects::{Action, Effect, Filter, Owner, Requirement, Target};
pub use folders::is_game_folder;
pub use materials::GameMaterial;

use diagnostics::Warnings;
use folders::{GAME_FILES, Installation};

/// What the game's files say about fire, once every modlet is applied.
#[derive(Debug, Clone)]
pub struct GameConfig {
    settings: serde_json::Value,
    blocks: Vec<serde_json::Value>,
    materials: Vec<GameMaterial>,
    /// Sorted by owner and trigger, and otherwise in file order.
    effects: Vec<Effect>,
    warnings: Vec<Warning>,
}

/// Loads the game's `Data/Config` folder, which comes first if it is given, then modlets and
/// `Mods` folders in order.
///
/// # Errors
///
/// A folder of no known kind, an unreadable or malformed file, an `include` that leaves its
/// modlet, an `Extends` cycle, or input past one of the [`limits`]. Lesser faults are
/// [warnings](GameConfig::warnings).
pub fn load(folders: &[PathBuf]) -> Result<GameConfig, Error> {
    let warnings = &mut Warnings::default();
    let game = Installation::find(folders, warnings)?;
    let [materials, placeholders, blocks, items, buffs] = GAME_FILES;
    let material_tree = patch::patched(&game, materials, warnings)?;
    let placeholder_tree = patch::patched(&game, placeholders, warnings)?;
    let block_tree = patch::patched(&game, blocks, warnings)?;

    let materials = materials::Materials::read(&material_tree, warnings);
    let definitions = properties::Definitions::read(&block_tree, "block", "name", warnings);
    let settings = settings::read(&definitions, warnings);
    let blocks = blocks::read(&definitions, &materials, &placeholder_tree, warnings)?;

    let mut effects = Vec::new();
    for (file, owner) in [(items, Owner::Item), (buffs, Owner::Buff)] {
        effects.extend(effects::read(&patch::patched(&game, file, warnings)?, owner, warnings)?);
    }
    effects.sort_by(|a, b| a.key().cmp(&b.key()));

    let warnings = warnings.take();
    Ok(GameConfig { settings, blocks, materials: materials.listed, effects, warnings })
}

impl GameConfig {
    /// The ruleset document to apply on top of the kernel's built-in materials: `fire_checks`,
    /// and one `material` for each block.
    pub fn document(&self) -> serde_json::Value {
        serde_json::json!({ "fire_checks": self.settings, "material": self.blocks })
    }

    /// What was skipped or replaced, in the order found.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// How many blocks the files define.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// How many game materials the files define.
    pub fn material_count(&self) -> usize {
        self.materials.len()
    }

    /// The game's materials, in file order.
    pub fn materials(&self) -> &[GameMaterial] {
        &self.materials
    }

    /// Every fire effect of every item and buff.
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    /// The fire effects that `trigger` sets off on the item or buff `name`, in file order.
    pub fn triggered(&self, owner: Owner, name: &str, trigger: &str) -> &[Effect] {
        let key = (owner, name, trigger);
        let start = self.effects.partition_point(|effect| effect.key() < key);
        let end = self.effects.partition_point(|effect| effect.key() <= key);
        &self.effects[start..end]
    }
}
