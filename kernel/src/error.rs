//! Why something was refused. A refusal changes nothing.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use crate::CellPos;

/// The result of anything that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The cause of a refusal.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name that nothing has.
    #[error("unknown {kind} `{name}`{}", nearest.as_ref().map_or_default(|name| format!("; did you mean `{name}`?")))]
    Unknown {
        /// What was looked for: a key, a material, a rule and so on.
        kind: &'static str,
        /// The name as given.
        name: String,
        /// The known name that is most like it.
        nearest: Option<String>,
    },
    /// A value that makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// A cell beyond the world's size, or beyond the coordinates that any world has.
    #[error("cell {cell:?} is outside the world, which spans {from:?} to {to:?}")]
    OutsideWorld {
        /// The cell.
        cell: CellPos,
        /// The world's lowest cell.
        from: CellPos,
        /// The world's highest cell.
        to: CellPos,
    },
    /// More of something than [`limits`](crate::limits) or the memory budget allows.
    #[error("{asked} {what} is over the limit of {limit}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// How many were asked for.
        asked: u64,
        /// How many are allowed.
        limit: u64,
    },
    /// The id of a body that is gone, or never was.
    #[error("body {0} does not exist")]
    StaleBody(u64),
    /// A save, region, delta or replay that cannot be read.
    #[error("{0}")]
    Unreadable(String),
    /// The processor lacks a SIMD level, or threads cannot be had.
    #[error("{0}")]
    Unavailable(String),
    /// A hook or an executor panicked during a step. Restore a snapshot or load a save.
    #[error("the world was left half stepped by a panic; restore a snapshot or load a save")]
    Poisoned,
    /// An error, and where in a document it is.
    #[error("{}{path}{cause}", line.map_or_default(|line| format!("line {line}: ")))]
    At {
        /// The line, from 1, if the document's text is known.
        line: Option<usize>,
        /// The keys that lead to the value.
        path: Path,
        /// What is wrong there.
        cause: Box<Error>,
    },
}

/// The keys that lead from the top of a document to a value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(pub Vec<PathStep>);

/// One step into a document.
#[derive(Clone, Debug, PartialEq)]
pub enum PathStep {
    /// A key of a table, or the entry of a list that has this `id`.
    Key(String),
    /// A place in a list, from 0.
    Index(usize),
}

impl From<&str> for PathStep {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for PathStep {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, step) in self.0.iter().enumerate() {
            match step {
                PathStep::Key(key) => write!(out, "{}{key}", if depth == 0 { "" } else { "." })?,
                PathStep::Index(index) => write!(out, "[{index}]")?,
            }
        }
        out.write_str(if self.0.is_empty() { "" } else { ": " })
    }
}

impl Error {
    /// An unknown name, with the nearest of the `known` ones.
    pub fn unknown(kind: &'static str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let typed: String = name.chars().take(64).flat_map(char::to_lowercase).collect();
        let distance = |known: &str| strsim::damerau_levenshtein(&typed, &known.to_lowercase());
        let nearest = known.into_iter().min_by_key(|known| distance(known.as_ref()));
        Self::Unknown { kind, name: name.to_owned(), nearest: nearest.map(|name| name.as_ref().to_owned()) }
    }

    /// The same error, one step deeper in a document.
    pub fn within(self, step: impl Into<PathStep>) -> Self {
        match self {
            Self::At { line, mut path, cause } => {
                path.0.insert(0, step.into());
                Self::At { line, path, cause }
            }
            cause => Self::At { line: None, path: Path(vec![step.into()]), cause: Box::new(cause) },
        }
    }

    /// The error without its place in a document.
    pub fn cause(&self) -> &Self {
        if let Self::At { cause, .. } = self { cause } else { self }
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::Invalid(message.to_string())
    }
}

/// Refuses a number outside `range`, which NaN always is.
#[inline]
pub(crate) fn in_range(key: &str, value: f64, range: RangeInclusive<f64>) -> Result<f64> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Error::invalid(format!("must be from {} to {}, not {value}", range.start(), range.end())).within(key))
}

/// Refuses a count over `limit`.
pub(crate) fn at_most(what: &'static str, asked: impl TryInto<u64>, limit: impl TryInto<u64>) -> Result<()> {
    let (asked, limit) = (asked.try_into().unwrap_or(u64::MAX), limit.try_into().unwrap_or(u64::MAX));
    if asked <= limit { Ok(()) } else { Err(Error::Limit { what, asked, limit }) }
}
