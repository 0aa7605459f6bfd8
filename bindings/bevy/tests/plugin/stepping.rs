//! The plugin steps a world at its tick rate, on Bevy's pool, to the result that plain Rust gives.

use bevy_emberfield::emberfield::{Mirror, SimdLevel, Threads};
use bevy_emberfield::{CellsChanged, ChunkChanged, SimulationEvent};
use emberfield_scene::Scene;

use super::*;

fn grass_fire() -> World {
    let mut world = World::new(Rules::elements(), [64, 4, 64]).unwrap();
    world.fill([0, 0, 0], [63, 0, 63], world.material("grass").unwrap()).unwrap();
    world.ignite([30, 0, 30]).unwrap();
    world
}

#[test]
fn a_scene_gives_the_hash_and_the_events_that_plain_rust_does() {
    let yard = || Scene::builtin("yard").unwrap().build(Threads::Count(1), SimdLevel::Auto).unwrap().world;
    let (mut app, mut plain, mut events) = (app(yard()), yard(), 0);
    for _ in 0..300 {
        plain.step();
        let sent: Vec<_> = run::<SimulationEvent>(&mut app, 1).into_iter().map(|message| message.event).collect();
        assert_eq!((&sent[..], simulation(&mut app).hash()), (plain.events(), plain.hash()));
        events += sent.len();
    }
    assert!(events > 0);
}

#[test]
fn the_world_keeps_its_tick_rate_at_any_fixed_timestep() {
    for hertz in [5, 20, 64] {
        let mut app = app(empty());
        app.insert_resource(Time::<Fixed>::from_hz(hertz.into()));
        (0..3 * hertz).for_each(|_| app.update());
        assert_eq!(simulation(&mut app).tick(), 3 * 20);
    }
}

#[test]
fn its_workers_are_those_of_the_compute_pool() {
    let mut world = empty();
    world.set_threads(Threads::Count(1)).unwrap();
    let mut app = app(world);
    app.update();
    assert_eq!(simulation(&mut app).threads(), POOL_THREADS);
}

#[test]
fn every_changed_chunk_is_sent_though_a_fixed_step_holds_four_ticks() {
    let (mut app, mut plain, mut expected) = (app(grass_fire()), grass_fire(), Vec::new());
    app.insert_resource(Time::<Fixed>::from_hz(5.0));
    for _ in 0..100 {
        plain.step();
        expected.extend(plain.changed_chunks().iter().copied().map(ChunkChanged));
    }
    assert!(expected.len() > 4);
    assert_eq!(run::<ChunkChanged>(&mut app, 25), expected);
}

#[test]
fn deltas_keep_a_mirror_right() {
    let (mut world, mut mirror) = (grass_fire(), Mirror::default());
    let cells = world.bounds().unwrap();
    mirror.apply(&world.keyframe(cells.from, cells.to));
    world.track_deltas(true);
    let mut app = app(world);
    run(&mut app, 120).iter().for_each(|CellsChanged(delta)| mirror.apply(delta));
    let world = simulation(&mut app);
    assert_eq!(mirror.cell([30, 0, 30]).0, world.material("ash").unwrap());
    assert!(cells.cells().all(|cell| mirror.cell(cell).0 == world.material_at(cell)));
}

#[test]
fn the_manual_shows_the_example_as_it_is() {
    let (example, _test) = include_str!("../../examples/barrel.rs").split_once("\n#[test]").unwrap();
    let (_, code) = example.split_once("use ").unwrap();
    assert!(include_str!("../../../../docs/bevy.md").contains(code));
}
