//! What can go wrong with a model, and what a user should know when nothing did.

use std::fmt;

use crate::limits;

/// A [`Problem`] with the file that has it.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {problem}")]
pub struct Error {
    /// The file's path or name, as it was given.
    pub file: String,
    /// The cause.
    pub problem: Problem,
}

/// Why a model was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The file could not be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The content is of no format that this crate reads.
    #[error("not a model: expected MagicaVoxel .vox, Sponge .schem, .litematic or structure .nbt")]
    UnknownFormat,
    /// The name of a file to write ends in no format that this crate writes.
    #[error("a model is written as .schem or .vox; end the name in one of those")]
    UnknownEnding,
    /// The file is an MCEdit schematic.
    #[error(
        "this is an old .schematic with numeric block ids, from Minecraft 1.12 or earlier. To \
         convert it, use WorldEdit 7 or later: `//schem load NAME`, then `//schem save NEW_NAME`, \
         which writes a .schem"
    )]
    NumericSchematic,
    /// The file is of a version of its format that this crate does not know.
    #[error("{format} version {version} is not supported")]
    UnsupportedVersion {
        /// The format's name.
        format: &'static str,
        /// The version in the file.
        version: i32,
    },
    /// The content breaks its format's rules, in the way described.
    #[error("damaged model: {0}")]
    Damaged(String),
    /// The model has nothing to place.
    #[error("the model has no visible cells")]
    Empty,
    /// The model's box is over [`limits::SIDE`] or [`limits::CELLS`].
    #[error(
        "a model of {} x {} x {} cells is too large: the limits are {} a side and {} in all",
        .0[0], .0[1], .0[2], limits::SIDE, limits::CELLS
    )]
    TooLarge([u64; 3]),
    /// Another of the [`limits`] is passed.
    #[error("over the limit of {limit} {what}")]
    OverLimit {
        /// What was counted.
        what: &'static str,
        /// The most that is accepted.
        limit: u64,
    },
    /// A key of a `materials` table selects nothing.
    #[error("materials key `{key}` matches nothing in the model, which has {present}")]
    UnmatchedKey {
        /// The key as it was written.
        key: String,
        /// Keys that would match, the most alike first.
        present: String,
    },
}

impl Problem {
    #[cold]
    pub(crate) fn damaged(cause: impl fmt::Display) -> Self {
        Self::Damaged(cause.to_string())
    }

    /// Names the file that has this problem.
    pub fn in_file(self, file: impl fmt::Display) -> Error {
        Error { file: file.to_string(), problem: self }
    }
}

/// Something that was guessed or left out. Each displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// These blocks are not in the block table, and became stone.
    UnknownBlocks(Vec<String>),
    /// Only the first frame of an animation was read.
    FirstFrameOnly,
    /// This many colours were written as their nearest neighbour, for lack of palette space.
    ColorsMerged(usize),
    /// This many entities of the source file were not written.
    EntitiesLeftOut(usize),
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownBlocks(names) => {
                write!(f, "unknown blocks became stone (a scene's `materials` can map them): {}", abridge(names))
            }
            Self::FirstFrameOnly => write!(f, "only the first frame of the animation is used"),
            Self::ColorsMerged(count) => {
                write!(f, "a .vox file holds 255 colours, so {count} more took the nearest of those")
            }
            Self::EntitiesLeftOut(count) => {
                write!(f, "entities such as mobs and item frames are not exported: {count} left out")
            }
        }
    }
}

/// The first few of `names` on one line, and how many more there are.
pub(crate) fn abridge(names: &[String]) -> String {
    let (shown, rest) = names.split_at(names.len().min(8));
    let shown = shown.join(", ").escape_debug().to_string();
    match (names.len(), rest.len()) {
        (0, _) => "only air".into(),
        (_, 0) => shown,
        (_, more) => format!("{shown} and {more} more"),
    }
}
