//! Reads MagicaVoxel models and Minecraft structures into one dense, y-up [`Model`], and writes a
//! model back as `.vox` or `.schem`.
//!
//! Materials are plain names, so this crate does not depend on the kernel. Only [`Model::read`]
//! and [`Model::write`] touch files.
//!
//! ```
//! use emberfield_import::{Entry, Format, Model};
//!
//! let mut ruin = Model::empty([4, 1, 4])?;
//! let ash = ruin.add_entry(Entry::from_material("ash", [70, 70, 70]))?;
//! let corner = ruin.index([3, 0, 3]);
//! ruin.cells[corner] = ash;
//!
//! let file = ruin.to_bytes(Format::Schem)?;
//! assert_eq!(Model::from_bytes("ruin.schem", &file.bytes)?.filled_cells(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod bounds;
mod color;
mod entry;
mod error;
mod file;
pub mod limits;
mod minecraft;
mod model;
mod remap;
mod shares;
mod vox;

pub use color::Color;
pub use emberfield_scheduler::{Scheduler, Threads};
pub use entry::{Entry, Source};
pub use error::{Error, Problem, Warning};
pub use file::{Export, Format};
pub use model::Model;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/models.md")]
struct ManualExamples;
