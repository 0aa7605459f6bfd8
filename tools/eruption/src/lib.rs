//! A volcano to escape from: arm every pylon before the lake tops the rim, and keep clear of the bombs.
//!
//! It is the worked example of embedding Emberfield, and uses only the kernel's public API. The kernel
//! simulates the mountain; the [`Director`] owns the game.
//!
//! ```
//! use emberfield_eruption::{Director, Phase, Settings};
//!
//! let mut director = Director::new(7, Settings::default())?;
//! while director.phase() == Phase::Running {
//!     director.step([0.0, -1.0])?; // straight up the slope, and over the rim
//!     for _event in director.events() { /* play a sound */ }
//!     for _chunk in director.world().changed_chunks() { /* remesh */ }
//! }
//! director.begin_run();
//! assert_eq!((director.phase(), director.clock()), (Phase::Running, 0.0));
//! # Ok::<(), emberfield::Error>(())
//! ```

#![forbid(unsafe_code)]

mod bombs;
mod director;
mod lake;
mod mountain;
mod player;
mod run;
mod settings;

pub use bombs::Bomb;
pub use director::{Director, Moment};
pub use lake::Lake;
pub use mountain::{CENTRE, RIM_HEIGHT, RIM_RADIUS, SIZE};
pub use player::Player;
pub use run::{Event, Hazard, Outcome, Phase, Pylon};
pub use settings::Settings;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/eruption.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct EmbeddingManual;
