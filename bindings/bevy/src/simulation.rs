//! The world as a resource, and stepping it at its own tick rate whatever the fixed timestep is.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use emberfield::{BodyId, Subject};

use crate::bodies::Links;
use crate::{CellsChanged, ChunkChanged, Refused, SimulationEvent};

/// The simulated world. It dereferences to [`emberfield::World`], for commands, queries and saves.
///
/// Remove it to stop the simulation. Insert another for a new level: each entity with a
/// [`Body`](crate::Body) then gets a new body in that world.
#[derive(Resource)]
pub struct Simulation {
    pub(crate) world: emberfield::World,
    pub(crate) links: Links,
    /// Whether the plugin has yet to run on it.
    pub(crate) is_new: bool,
    /// Fixed time that has passed and not yet been simulated.
    owed: Duration,
}

impl Simulation {
    /// Wraps a world. From its first step, its threads are those of Bevy's compute pool.
    pub fn new(world: emberfield::World) -> Self {
        Self { world, links: Links::default(), is_new: true, owed: Duration::ZERO }
    }

    /// An entity's body, which it has from the first fixed step after it was given a [`Body`](crate::Body).
    pub fn body_of(&self, entity: Entity) -> Option<BodyId> {
        self.links.body_of(entity)
    }

    /// The entity that a body belongs to, if any.
    pub fn entity_of(&self, body: BodyId) -> Option<Entity> {
        self.links.entity_of(body)
    }
}

impl Deref for Simulation {
    type Target = emberfield::World;

    fn deref(&self) -> &Self::Target {
        &self.world
    }
}

impl DerefMut for Simulation {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.world
    }
}

pub(crate) fn step(
    time: Res<Time>,
    mut simulation: ResMut<Simulation>,
    mut events: MessageWriter<SimulationEvent>,
    mut chunks: MessageWriter<ChunkChanged>,
    mut cells: MessageWriter<CellsChanged>,
    mut refusals: MessageWriter<Refused>,
) {
    let Simulation { world, links, is_new, owed } = &mut *simulation;
    *is_new = false;
    *owed += time.delta();
    // Rounded as `Time::from_hz` rounds, so that equal rates give exactly one tick for each fixed step.
    let tick = Duration::from_secs_f64(1.0 / f64::from(world.rules().settings.tick_rate));
    while *owed >= tick {
        *owed -= tick;
        if let Err(error) = world.try_step() {
            refusals.write(Refused::logged(None, error));
            continue;
        }
        events.write_batch(world.events().iter().map(|event| {
            let entity =
                if let Some(Subject::Body(body)) = event.kind.subject() { links.entity_of(body) } else { None };
            SimulationEvent { event: event.clone(), entity }
        }));
        chunks.write_batch(world.changed_chunks().iter().copied().map(ChunkChanged));
        if !world.delta().is_empty() {
            cells.write(CellsChanged(world.delta().clone()));
        }
    }
}
