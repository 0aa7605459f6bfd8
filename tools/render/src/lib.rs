//! Pictures of voxel worlds, drawn on the processor: PNG stills, animated GIFs, and SVG charts of benchmarks.
//!
//! Implement [`Source`] for a world, then call [`draw`] or feed an [`Animation`]. A picture is made in four steps:
//!
//! ```text
//! Source -> grid (at most about a voxel per pixel) -> light -> one ray per sample -> flames, smoke and sparks on top
//! ```
//!
//! A picture depends only on the world, its tick and the [`Options`], never on the number of threads.

mod animation;
mod camera;
mod caption;
mod chart;
mod color;
mod effects;
mod error;
mod grid;
mod heat;
mod light;
mod noise;
mod palette;
mod picture;
mod ray;
mod shot;
mod source;
mod sprite;
mod surface;
mod view;

pub use animation::Animation;
pub use chart::{Chart, Series};
pub use error::Error;
pub use picture::Picture;
pub use shot::draw;
pub use source::{Body, Bounds, CHUNK, Finish, Look, Rgb, Source, States};
pub use view::{Axis, Options, Plane, View};
