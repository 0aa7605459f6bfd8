//! Errors and warnings. Each names the file, the line where there is one, and the cause.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Why loading stopped, and where.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", Place(file, *line))]
pub struct Error {
    /// The file or folder at fault.
    pub file: PathBuf,
    /// The line, counted from 1.
    pub line: Option<u32>,
    /// What is wrong.
    pub cause: Cause,
}

/// The kinds of [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// A file or folder cannot be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The path is none of the folders that can be loaded.
    #[error("not a game config folder, a modlet or a folder of modlets")]
    NotAGameFolder,
    /// A game config folder follows another, or a modlet.
    #[error("the game's config folder must come first, and only once")]
    MisplacedConfig,
    /// The file is not well-formed XML, or has a document type definition.
    #[error("invalid XML: {0}")]
    Xml(String),
    /// An `include` names no file.
    #[error("the included file `{0}` does not exist")]
    IncludeMissing(String),
    /// An `include` leads out of its modlet.
    #[error("the included file `{0}` is outside the mod folder")]
    IncludeOutside(String),
    /// A file includes itself, directly or through others.
    #[error("`{0}` includes itself")]
    IncludeCycle(String),
    /// A block extends itself, directly or through others.
    #[error("blocks extend each other in a cycle: {}", .0.join(" -> "))]
    ExtendsCycle(Vec<String>),
    /// The input is past one of the [`limits`](crate::limits).
    #[error("more than {limit} {what}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
}

/// Something that was skipped or replaced while loading went on.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Warning {
    /// The file or folder at fault.
    pub file: PathBuf,
    /// The line, counted from 1.
    pub line: Option<u32>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", Place(&self.file, self.line), self.cause)
    }
}

struct Place<'a>(&'a Path, Option<u32>);

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.0.display())?;
        self.1.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// Where an element or a value was written. It follows them through patches.
#[derive(Clone)]
pub(crate) struct Origin {
    pub file: Rc<Path>,
    pub line: Option<u32>,
}

impl Origin {
    pub fn whole(file: &Path) -> Self {
        Self { file: file.into(), line: None }
    }

    pub fn error(&self, cause: impl Into<Cause>) -> Error {
        Error { file: self.file.to_path_buf(), line: self.line, cause: cause.into() }
    }
}

/// Keeps each warning once, however many blocks inherit its cause.
#[derive(Default)]
pub(crate) struct Warnings {
    list: Vec<Warning>,
    seen: HashSet<Warning>,
}

impl Warnings {
    pub fn add(&mut self, at: &Origin, cause: impl Into<String>) {
        let warning = Warning { file: at.file.to_path_buf(), line: at.line, cause: cause.into() };
        if self.seen.insert(warning.clone()) {
            self.list.push(warning);
        }
    }

    pub fn take(&mut self) -> Vec<Warning> {
        std::mem::take(self).list
    }
}
