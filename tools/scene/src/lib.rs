//! Turns scene files, models and saves into running worlds. `docs/scenes.md` describes the files.
//!
//! ```
//! use emberfield::{SimdLevel, Threads};
//! use emberfield_scene::Scene;
//!
//! let mut scene = Scene::builtin("forest")?;
//! scene.set("size=48,24,48")?;
//! scene.set("ticks=40")?;
//! let mut stage = scene.build(Threads::Auto, SimdLevel::Auto)?;
//! while !stage.is_finished() {
//!     stage.step()?;
//! }
//! assert!(stage.report().states["burning"] > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! No clock is read, and no file is touched unless a scene names one, so all this runs on WebAssembly too.

#![forbid(unsafe_code)]

mod build;
mod builtin;
mod commands;
mod error;
mod kindling;
mod models;
mod overrides;
mod picture;
mod plan;
mod report;
mod ruleset;
mod scene;
mod stage;
mod terrain;
mod text;

pub use builtin::Builtin;
pub use error::{Error, Result};
pub use picture::{looks, spheres};
pub use report::{BodyReport, Reading, Report};
pub use ruleset::Ruleset;
pub use scene::Scene;
pub use stage::Stage;
