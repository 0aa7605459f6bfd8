//! A barrel of oil rolls into a grass fire and catches light. Headless; a game would add `DefaultPlugins`.

use bevy_app::{App, AppExit, FixedUpdate, ScheduleRunnerPlugin, Startup, Update};
use bevy_ecs::prelude::*;
use bevy_emberfield::emberfield::{self, EventKind, Rules, State};
use bevy_emberfield::{Body, EmberfieldPlugin, Simulation, SimulationEvent};
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

fn main() -> AppExit {
    App::new()
        .add_plugins((ScheduleRunnerPlugin::default(), TimePlugin, EmberfieldPlugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1)) // as fast as it can
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, roll)
        .add_systems(Update, watch)
        .run()
}

fn set_up(mut commands: Commands) -> Result {
    let mut world = emberfield::World::new(Rules::elements(), [32, 8, 32])?;
    world.fill([0, 0, 0], [31, 0, 31], world.material("grass")?)?;
    world.ignite([24, 0, 16])?;
    commands.insert_resource(Simulation::new(world));
    commands.spawn((Body::new("oil", 0.5), Transform::from_xyz(2.0, 1.5, 16.0)));
    Ok(())
}

fn roll(time: Res<Time>, mut barrel: Single<&mut Transform, With<Body>>) {
    barrel.translation.x += 2.0 * time.delta_secs();
}

fn watch(simulation: Res<Simulation>, mut messages: MessageReader<SimulationEvent>, mut exit: MessageWriter<AppExit>) {
    for SimulationEvent { event, entity } in messages.read() {
        if let (EventKind::State { state: State::Burning, on: true, .. }, Some(entity)) = (&event.kind, entity) {
            println!("{entity} caught fire on tick {}", event.tick);
            exit.write(AppExit::Success);
        }
    }
    if simulation.tick() > 600 {
        exit.write(AppExit::error());
    }
}

#[test]
fn the_barrel_catches_fire() {
    assert_eq!(main(), AppExit::Success);
}
