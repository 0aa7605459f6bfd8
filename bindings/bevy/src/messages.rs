//! What the plugin tells the game.

use bevy_ecs::prelude::*;
use emberfield::{ChunkPos, Delta, Error, Event};

/// One of the world's events. They arrive in the world's order.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct SimulationEvent {
    /// What happened.
    pub event: Event,
    /// The entity that it happened to, if its subject is the body of one.
    pub entity: Option<Entity>,
}

/// A chunk that needs remeshing. It is sent once for each tick on which it changed.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChunkChanged(pub ChunkPos);

/// The cells that a tick changed, if any did and [`track_deltas`](emberfield::World::track_deltas) is on.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct CellsChanged(pub Delta);

/// The world refused to add or move a body, or to step. It is also logged as a warning.
#[derive(Message, Debug)]
pub struct Refused {
    /// The entity whose body it was, or `None` for a step.
    pub entity: Option<Entity>,
    /// Why.
    pub error: Error,
}

impl Refused {
    pub(crate) fn logged(entity: Option<Entity>, error: Error) -> Self {
        match entity {
            Some(entity) => log::warn!("the body of {entity} was refused: {error}"),
            None => log::warn!("the simulation cannot step: {error}"),
        }
        Self { entity, error }
    }
}
