//! Why a scene was refused. Each error names the file or the option, the line where there is one, and the cause.

use std::fmt::Display;

use emberfield::PathStep;

/// The result of reading or building a scene.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a scene was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene, a ruleset, a save or an override is wrong.
    #[error("{origin}: {cause}")]
    Refused {
        /// The file, the built-in scene or the override.
        origin: String,
        /// What is wrong there.
        cause: emberfield::Error,
    },
    /// A file cannot be read.
    #[error("{file}: {cause}")]
    Io {
        /// Its path.
        file: String,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A model is wrong.
    #[error(transparent)]
    Model(#[from] emberfield_import::Error),
    /// A game folder is wrong.
    #[error(transparent)]
    Game(#[from] emberfield_modlets::Error),
}

impl Error {
    pub(crate) fn refused(origin: impl Display, cause: emberfield::Error) -> Self {
        Self::Refused { origin: origin.to_string(), cause }
    }
}

pub(crate) fn invalid(message: impl Display) -> emberfield::Error {
    emberfield::Error::Invalid(message.to_string())
}

/// Says where in a document an error is, innermost key first.
pub(crate) trait Within {
    fn within(self, step: impl Into<PathStep>) -> Self;
}

impl<T> Within for emberfield::Result<T> {
    fn within(self, step: impl Into<PathStep>) -> Self {
        self.map_err(|error| error.within(step))
    }
}
