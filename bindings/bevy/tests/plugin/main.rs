//! The plugin's contracts, in a headless app.

mod bodies;
mod stepping;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_emberfield::emberfield::{Rules, World};
use bevy_emberfield::{EmberfieldPlugin, Simulation};
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};

const POOL_THREADS: usize = 3;

/// An app in which each update is one tick.
fn app(world: World) -> App {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(POOL_THREADS).build());
    let mut app = App::new();
    app.add_plugins((TimePlugin, EmberfieldPlugin))
        .insert_resource(Time::<Fixed>::from_hz(world.rules().settings.tick_rate.into()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .update(); // Bevy's first frame takes no time.
    app.insert_resource(Simulation::new(world));
    app
}

fn empty() -> World {
    World::new(Rules::elements(), [32, 16, 32]).unwrap()
}

fn simulation(app: &mut App) -> Mut<'_, Simulation> {
    app.world_mut().resource_mut()
}

/// Runs some frames, and returns their messages of one type.
fn run<M: Message>(app: &mut App, frames: u64) -> Vec<M> {
    let frame = |_| {
        app.update();
        app.world_mut().resource_mut::<Messages<M>>().drain().collect::<Vec<_>>()
    };
    (0..frames).flat_map(frame).collect()
}
