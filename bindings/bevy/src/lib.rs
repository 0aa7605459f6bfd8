//! Emberfield as a Bevy plugin.
//!
//! Add [`EmberfieldPlugin`], insert a [`Simulation`], and give entities a [`Body`]. What happens comes
//! back as the messages [`SimulationEvent`], [`ChunkChanged`], [`CellsChanged`] and [`Refused`].
//!
//! ```
//! use bevy_app::App;
//! use bevy_emberfield::emberfield::{Rules, World};
//! use bevy_emberfield::{Body, EmberfieldPlugin, Simulation};
//! use bevy_transform::components::Transform;
//!
//! let mut app = App::new();
//! app.add_plugins((bevy_time::TimePlugin, EmberfieldPlugin));
//! app.insert_resource(Simulation::new(World::new(Rules::elements(), [64, 16, 64])?));
//! app.world_mut().spawn((Body::new("oil", 0.5), Transform::from_xyz(4.0, 0.5, 4.0)));
//! app.update();
//! # Ok::<(), bevy_emberfield::emberfield::Error>(())
//! ```

#![forbid(unsafe_code)]

mod bodies;
mod messages;
mod simulation;
mod tasks;

use bevy_app::{App, FixedPostUpdate, Plugin};
use bevy_ecs::prelude::*;
pub use bodies::{Body, BodyStates};
pub use emberfield;
pub use messages::{CellsChanged, ChunkChanged, Refused, SimulationEvent};
pub use simulation::Simulation;

/// Steps the [`Simulation`], while there is one, on the fixed timestep. It needs Bevy's `TimePlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct EmberfieldPlugin;

/// The plugin's systems, which run in [`FixedPostUpdate`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EmberfieldSystems;

impl Plugin for EmberfieldPlugin {
    fn build(&self, app: &mut App) {
        let systems = (tasks::share_pool, bodies::spawn, bodies::follow, simulation::step, bodies::read_back);
        app.add_message::<SimulationEvent>()
            .add_message::<ChunkChanged>()
            .add_message::<CellsChanged>()
            .add_message::<Refused>()
            .configure_sets(FixedPostUpdate, EmberfieldSystems.run_if(resource_exists::<Simulation>))
            .add_systems(FixedPostUpdate, systems.chain_ignore_deferred().in_set(EmberfieldSystems));
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
