//! A scene before it is built: where it came from, and what has been changed since.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use emberfield::rules::{Document, Source};
use emberfield::{CellPos, World};
use emberfield_import::Model;

use crate::error::{Error, Result, invalid};
use crate::overrides::Override;
use crate::{ruleset, text};

/// A description of a world, from which any number of equal worlds can be built.
#[derive(Clone, Debug)]
pub struct Scene {
    /// What errors call it.
    pub(crate) name: String,
    /// What the files that it names are relative to.
    pub(crate) folder: PathBuf,
    pub(crate) source: Source,
    pub(crate) start: Start,
    pub(crate) mods: Vec<PathBuf>,
    pub(crate) ignitions: Vec<CellPos>,
    pub(crate) wants_cell_events: bool,
    overrides: Vec<Override>,
}

/// What is there before the document's own sections are applied.
#[derive(Clone, Debug)]
pub(crate) enum Start {
    Nothing,
    /// Models are read when the world is built, on its threads.
    ModelFile(PathBuf),
    ModelBytes(Arc<[u8]>),
    Save(Arc<[u8]>),
}

impl Scene {
    /// One of [`BUILTIN`](Self::BUILTIN).
    pub fn builtin(name: &str) -> Result<Self> {
        let builtin = Self::builtin_named(name)?;
        Self::of_text(builtin.name, builtin.text.as_bytes())
    }

    /// A scene in TOML or JSON. The files that it names are relative to the working directory.
    pub fn parse(text: &str) -> Result<Self> {
        Self::of_text("scene", text.as_bytes())
    }

    /// A built-in scene by its name, or else a scene file, a model file or a save. A model makes a world of its
    /// own size, lit at the flammable cell nearest its centre.
    pub fn open(world: impl AsRef<Path>) -> Result<Self> {
        let path = world.as_ref();
        let name = path.display().to_string();
        let is_a_word = path.extension().is_none() && path.parent() == Some(Path::new(""));
        match Self::builtin(&name) {
            Ok(scene) => return Ok(scene),
            Err(unknown) if is_a_word && !path.exists() => return Err(unknown),
            Err(_) => {}
        }
        if Model::is_model_path(path) {
            return Ok(Self::blank(&name, Start::ModelFile(path.to_owned())));
        }
        if path.is_dir() {
            return Err(Error::refused(name, invalid("is a folder; a game folder goes in a scene's `ruleset`")));
        }
        Ok(Self { folder: path.parent().unwrap_or(path).to_owned(), ..Self::from_bytes(&name, &text::read(path)?)? })
    }

    /// The content of a scene file, a model file or a save, whose `name` has the file's ending.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        if Model::is_model_path(name) {
            Ok(Self::blank(name, Start::ModelBytes(bytes.into())))
        } else if World::is_save(bytes) {
            Ok(Self::blank(name, Start::Save(bytes.into())))
        } else {
            Self::of_text(name, bytes)
        }
    }

    /// Whether it continues a save.
    pub fn is_save(&self) -> bool {
        matches!(self.start, Start::Save(_))
    }

    /// Changes any key, as in `size=64,32,64`, `terrain.fires=0` or `material.wood.fuel=40`.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let applied = Override::apply(assignment, &mut self.source.tree);
        self.overrides.push(applied.map_err(|cause| Error::refused(Override::label(assignment), cause))?);
        Ok(())
    }

    /// Lights a cell before the first tick. A bare model is then lit nowhere else.
    pub fn ignite(&mut self, cell: CellPos) {
        self.ignitions.push(cell);
    }

    /// Applies a ruleset's name, a rule document or a game folder after the scene's own sections.
    pub fn add_mod(&mut self, path: impl Into<PathBuf>) {
        self.mods.push(path.into());
    }

    /// Whether [`add_mod`](Self::add_mod) takes `path`: it defines rules and places nothing.
    pub fn is_mod(path: &Path) -> bool {
        let only_defines = |source: Source| source.tree.keys().all(|key| Document::SECTIONS.contains(&&**key));
        let is_document = || text::read(path).is_ok_and(|bytes| text::parse(&bytes).is_ok_and(only_defines));
        ruleset::builtin(path).is_some() || path.is_dir() || is_document()
    }

    /// Has cells report `burnt`, `material` and `state`, unless the scene sets `cell_events` or is too large.
    pub fn want_cell_events(&mut self) {
        self.wants_cell_events = true;
    }

    /// Traces an error whose path leads into this scene to the override or the line that caused it.
    pub(crate) fn blame(&self, error: emberfield::Error) -> Error {
        match self.overrides.iter().rfind(|set| set.explains(&error)) {
            Some(set) => Error::refused(Override::label(&set.assignment), error),
            None => Error::refused(&self.name, self.source.locate(error)),
        }
    }

    fn of_text(name: &str, bytes: &[u8]) -> Result<Self> {
        let source = text::parse(bytes).map_err(|cause| Error::refused(name, cause))?;
        Ok(Self { source, ..Self::blank(name, Start::Nothing) })
    }

    fn blank(name: &str, start: Start) -> Self {
        Self {
            name: name.to_owned(),
            folder: PathBuf::new(),
            source: Source::parse("").expect("an empty document is valid"),
            start,
            mods: Vec::new(),
            ignitions: Vec::new(),
            wants_cell_events: false,
            overrides: Vec::new(),
        }
    }
}
