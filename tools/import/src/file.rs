//! Models to and from files. A file is read by its content and written by its name's ending.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::{Error, Model, Problem, Scheduler, Warning, limits, minecraft, vox};

/// A format that a model can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A Sponge schematic, version 2, for WorldEdit 7 and later.
    Schem,
    /// A MagicaVoxel scene.
    Vox,
}

impl Format {
    /// The format that a path's ending asks for, in either case.
    pub fn for_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        match ending(path).as_str() {
            "schem" => Ok(Self::Schem),
            "vox" => Ok(Self::Vox),
            _ => Err(Problem::UnknownEnding.in_file(path.display())),
        }
    }
}

/// A model as the content of a file.
#[derive(Clone, Debug)]
pub struct Export {
    /// The file's content.
    pub bytes: Vec<u8>,
    /// What the file does not hold.
    pub warnings: Vec<Warning>,
}

impl Model {
    /// Whether a path has the ending of a model file, in either case.
    pub fn is_model_path(path: impl AsRef<Path>) -> bool {
        ["vox", "schem", "schematic", "litematic", "nbt"].contains(&ending(path.as_ref()).as_str())
    }

    /// Reads a `.vox`, `.schem`, `.litematic` or structure `.nbt` file. A large one is shared among all cores.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_with(path, &mut Scheduler::default())
    }

    /// Like [`read`](Self::read), on the threads of `scheduler`.
    pub fn read_with(path: impl AsRef<Path>, scheduler: &mut Scheduler) -> Result<Self, Error> {
        let path = path.as_ref();
        load(path).and_then(|bytes| decode(&bytes, scheduler)).map_err(|problem| problem.in_file(path.display()))
    }

    /// Reads the content of such a file. The `name` is for errors only.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with(name, bytes, &mut Scheduler::default())
    }

    /// Like [`from_bytes`](Self::from_bytes), on the threads of `scheduler`.
    pub fn from_bytes_with(name: &str, bytes: &[u8], scheduler: &mut Scheduler) -> Result<Self, Error> {
        decode(bytes, scheduler).map_err(|problem| problem.in_file(name))
    }

    /// Writes a `.schem` or `.vox` file, and returns what it does not hold.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Vec<Warning>, Error> {
        let path = path.as_ref();
        let named = |problem: Problem| problem.in_file(path.display());
        let export = self.to_bytes(Format::for_path(path)?).map_err(named)?;
        fs::write(path, export.bytes).map_err(|error| named(error.into()))?;
        Ok(export.warnings)
    }

    /// Encodes the model. The same model always gives the same bytes.
    pub fn to_bytes(&self, format: Format) -> Result<Export, Problem> {
        match format {
            Format::Schem => minecraft::write(self),
            Format::Vox => vox::write(self),
        }
    }
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn load(path: &Path) -> Result<Vec<u8>, Problem> {
    let file = File::open(path)?;
    check_length(file.metadata()?.len())?;
    let mut bytes = Vec::new();
    // A pipe has no length to check beforehand.
    file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn decode(bytes: &[u8], scheduler: &mut Scheduler) -> Result<Model, Problem> {
    check_length(bytes.len() as u64)?;
    if bytes.starts_with(vox::MAGIC) { vox::read(bytes, scheduler) } else { minecraft::read(bytes, scheduler) }
}

fn check_length(bytes: u64) -> Result<(), Problem> {
    limits::check(bytes, limits::FILE_BYTES, "bytes in a file")
}
