//! Stacks a scene's rulesets, its own sections and its mods into one set of rules.

use std::path::{Path, PathBuf};

use emberfield::rules::{Document, Source, decode};
use emberfield::{Rules, World};
use emberfield_modlets::GameConfig;

use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::scene::Start;
use crate::{Scene, text};

/// What a scene's documents and game folders come to.
#[derive(Debug)]
pub struct Ruleset {
    /// The checked rules.
    pub rules: Rules,
    /// The game's files, if the scene names any.
    pub game: Option<GameConfig>,
    /// What was skipped, and what will surprise. One line each.
    pub warnings: Vec<String>,
}

enum Layer<'a> {
    /// The scene's own sections, which alone may set the clock and the size of a cell.
    Own(&'a Document),
    Mod {
        name: String,
        source: Box<Source>,
    },
    Game {
        name: String,
        document: Box<Document>,
    },
}

/// The document that turns the elements into the built-in ruleset with this name.
pub(crate) fn builtin(name: &Path) -> Option<&'static str> {
    match name.to_str()? {
        "elements" => Some(""),
        "fire-manager" => Some(Rules::FIRE_MANAGER),
        _ => None,
    }
}

impl Layer<'_> {
    fn of_mod(path: &Path, bytes: &[u8]) -> Result<Self> {
        let source = text::parse(bytes).map_err(|cause| Error::refused(path.display(), cause))?;
        Ok(Self::Mod { name: path.display().to_string(), source: source.into() })
    }

    fn apply(&self, rules: &Rules) -> emberfield::Result<Rules> {
        match self {
            Self::Own(document) => rules.patched(document),
            Self::Mod { source, .. } => rules.modded(&source.decode()?),
            Self::Game { document, .. } => rules.patched(&Document::parse(Rules::FIRE_MANAGER)?)?.modded(document),
        }
    }

    fn blame(&self, scene: &Scene, error: emberfield::Error) -> Error {
        match self {
            Self::Own(_) => scene.blame(error),
            Self::Mod { name, source } => Error::refused(name, source.locate(error)),
            Self::Game { name, .. } => Error::refused(name, error),
        }
    }
}

impl Scene {
    /// Resolves and checks the scene's rules, without building its world.
    pub fn ruleset(&self) -> Result<Ruleset> {
        let (plan, own) = Plan::read(&self.source.tree).map_err(|error| self.blame(error))?;
        let base = match &self.start {
            Start::Save(bytes) => World::from_save(bytes).map_err(|error| self.blame(error))?.rules().clone(),
            _ => Rules::elements(),
        };
        self.stack(base, &plan, &own)
    }

    pub(crate) fn stack(&self, base: Rules, plan: &Plan, own: &Document) -> Result<Ruleset> {
        let (layers, game) = self.layers(plan, own)?;
        let (mut rules, mut earlier) = (base, Vec::new());
        for layer in &layers {
            let next = layer.apply(&rules).map_err(|error| layer.blame(self, error))?;
            earlier.push(std::mem::replace(&mut rules, next));
        }
        if let Err(error) = rules.check() {
            // One document may rely on a later one, so the fault lies with the last that brought this error in.
            let culprit = earlier.iter().rposition(|before| before.check().err().as_ref() != Some(&error));
            return Err(layers[culprit.unwrap_or(0)].blame(self, error));
        }

        let mut warnings: Vec<_> = game.iter().flat_map(GameConfig::warnings).map(ToString::to_string).collect();
        if game.is_some() && !rules.fire_checks.enabled {
            rules.settings.fire = false;
            warnings.push(
                "fire is off: the game's files do not set FireEnable to true; add a mod that does, or set \
                 fire_checks.enabled = true"
                    .to_owned(),
            );
        }
        Ok(Ruleset { rules, game, warnings })
    }

    /// The layers in order. Modlets patch each other, so all game folders make one, in the place of the first.
    fn layers<'a>(&self, plan: &Plan, own: &'a Document) -> Result<(Vec<Layer<'a>>, Option<GameConfig>)> {
        let beside_scene = |name: &PathBuf| if builtin(name).is_some() { name.clone() } else { self.folder.join(name) };
        let rulesets = plan.ruleset.iter().map(beside_scene).map(Some);
        let (mut layers, mut folders, mut game_place) = (Vec::new(), Vec::new(), None);
        for path in rulesets.chain([None]).chain(self.mods.iter().cloned().map(Some)) {
            match (path.as_deref().and_then(builtin), path) {
                (_, None) => layers.push(Layer::Own(own)),
                (Some(document), Some(name)) => layers.push(Layer::of_mod(&name, document.as_bytes())?),
                (None, Some(folder)) if folder.is_dir() => {
                    game_place.get_or_insert(layers.len());
                    folders.push(folder);
                }
                (None, Some(file)) => {
                    let missing = |error| self.blame(missing_ruleset(error));
                    layers.push(Layer::of_mod(&file, &text::read(&file).map_err(missing)?)?);
                }
            }
        }
        let Some(place) = game_place else { return Ok((layers, None)) };
        let (game, name) = (emberfield_modlets::load(&folders)?, folders[0].display().to_string());
        let document = decode(game.document()).map_err(|cause| Error::refused(&name, cause))?;
        layers.insert(place, Layer::Game { name, document });
        Ok((layers, Some(game)))
    }
}

fn missing_ruleset(error: Error) -> emberfield::Error {
    crate::error::invalid(format!("{error}; the built-in rulesets are `elements` and `fire-manager`")).within("ruleset")
}
