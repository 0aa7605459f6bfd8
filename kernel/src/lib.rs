//! Heat, fire, electricity, water, ice, poison, explosions and wind for voxel worlds.
//!
//! ```
//! use emberfield::{Rules, World};
//!
//! let mut world = World::new(Rules::elements(), [64, 16, 64])?;
//! let wood = world.material("wood")?;
//! world.fill([0, 0, 0], [63, 0, 63], wood)?;
//! world.ignite([32, 0, 32])?;
//! while !world.is_at_rest() {
//!     world.step();
//!     for _chunk in world.changed_chunks() { /* remesh */ }
//! }
//! assert_eq!(world.cell([0, 0, 0]).material, world.material("ash")?);
//! # Ok::<(), emberfield::Error>(())
//! ```
//!
//! The same rules, seed and commands give the same [`World::hash`] and the same [`World::events`] on
//! any number of threads and any processor. Cells are addressed by integers, with y up, and boxes
//! include both corners. Bodies and zones are in metres. The crate opens no file and reads no clock.

mod action;
mod blast;
mod bodies;
mod cells;
mod chance;
mod checks;
pub mod command;
mod error;
mod eruption;
mod event;
pub mod limits;
pub mod rules;
mod save;
mod simd;
mod state;
mod sweep;
mod tables;
mod units;
mod watch;
mod weather;
mod wind;
mod world;

pub use blast::{BlastCounters, Primed};
pub use bodies::{Body, BodyDef, BodyId, Enter, Modifiers, Strike};
pub use cells::{Cell, Census};
pub use checks::Flammability;
pub use command::{Command, Reply};
pub use emberfield_layout::{CellBox, CellPos, ChunkPos, MaterialId};
pub use emberfield_scheduler::{BatchTimes, Executor, Helper, Threads};
pub use error::{Error, Path, PathStep, Result};
pub use eruption::Projectile;
pub use event::{Cause, Event, EventKind, Subject};
pub use rules::{Document, Rules, Weather};
pub use save::{Mismatch, Replay, Snapshot};
pub use simd::SimdLevel;
pub use state::{State, States};
pub use watch::{CellChange, Delta, Mirror};
pub use wind::WindZone;
pub use world::{Explanation, Phase, Stats, World, WorldDef};

/// The compiled rules and the fixed-point arithmetic: all that a second implementation, such as the
/// reference model, needs in order to agree with this one bit for bit. A game needs none of it.
pub mod spec {
    pub use emberfield_layout::Channel;

    pub use crate::bodies::{FINE, RawBody};
    pub use crate::cells::hash_of_cell;
    pub use crate::chance::{Chance, Lottery, Odds, Purpose};
    pub use crate::checks::{CheckTables, CheckTraits, LIT, smoke_stamp};
    pub use crate::tables::*;
    pub use crate::units::*;
}
