//! A host's panic leaves no half-stepped world in use, and a long run holds its memory flat.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use emberfield::command::Target;
use emberfield::{Error, Executor, Helper, Threads, World};
use serde_json::json;

use crate::stage::*;

/// Checks that a world which `sabotage` makes panic refuses all use, and that a snapshot then revives it.
fn recovers(sabotage: impl FnOnce(&mut World), repair: impl FnOnce(&mut World)) {
    let mut world = solid("wood", [96, 32, 96], "");
    world.set_threads(Threads::Count(2)).unwrap();
    world.ball("cloth", [9.0, 32.4, 9.0]);
    world.ignite(Target::around([0; 3], 99)).unwrap();
    let snapshot = world.snapshot();
    let (events, hash) = (world.run(10), world.hash());
    world.restore(&snapshot);

    sabotage(&mut world);
    assert!(catch_unwind(AssertUnwindSafe(|| world.run(10))).is_err());
    assert_eq!(world.try_step(), Err(Error::Poisoned));
    assert_eq!(world.ignite([0; 3]), Err(Error::Poisoned));
    assert_eq!(world.save(), Err(Error::Poisoned));
    assert!(catch_unwind(AssertUnwindSafe(|| world.step())).is_err());

    repair(&mut world);
    world.restore(&snapshot);
    assert_eq!((world.run(10), world.hash()), (events, hash));
}

#[test]
fn a_panicking_hook_poisons_the_world_until_it_is_restored() {
    recovers(|world| world.on_enter(|_| panic!("a faulty hook")), World::clear_hooks);
}

#[test]
fn a_panicking_executor_poisons_the_world_until_it_is_restored() {
    struct Faulty;
    impl Executor for Faulty {
        fn spawn(&self, _: Helper) {
            panic!("a faulty executor");
        }
    }
    recovers(
        |world| world.set_threads(Threads::Host { executor: Arc::new(Faulty), helpers: 2 }).unwrap(),
        |world| world.set_threads(Threads::Count(2)).unwrap(),
    );
}

#[test]
fn a_hook_that_panics_during_a_command_poisons_the_world_too() {
    let mut world = solid("metal", [1, 1, 1], "");
    world.on_strike(|_| panic!("a faulty hook"));
    assert!(catch_unwind(AssertUnwindSafe(|| world.attempt(json!({ "do": "lightning", "at": [0, 0, 0] })))).is_err());
    assert_eq!(world.try_step(), Err(Error::Poisoned));
}

/// A player walks for ever: land streams in ahead, burns, and streams out behind, with snapshots and rollbacks.
fn soak(ticks: u64) {
    const LEG: u64 = 100;
    let (mut world, mut bodies, mut memory) = (void(""), VecDeque::new(), Vec::new());
    for leg in 0..(ticks / LEG) as i32 {
        let x = leg * 32;
        world.load([x, 0, 0], [x + 31, 2, 7]).unwrap();
        world.lay([x, 0, 0], [x + 31, 0, 7], "grass");
        world.place([x + 9, 1, 4], "tnt");
        world.ignite([x + 8, 0, 4]).unwrap();
        let tags = [format!("traveller {leg}")];
        bodies.push_back(world.add(json!({ "material": "metal", "at": [x + 4, 1.5, 4], "tags": tags })));
        if leg >= 3 {
            world.unload([x - 96, 0, 0], [x - 65, 31, 31]).unwrap();
            world.despawn(bodies.pop_front().unwrap()).unwrap();
        }
        let snapshot = world.snapshot();
        world.run(5);
        world.restore(&snapshot);
        world.run(LEG);
        memory.push([world.stats().memory_bytes, world.save().unwrap().len()]);
    }
    let (early, late) = memory.split_at(memory.len() / 4);
    for (measure, name) in ["memory", "the save"].into_iter().enumerate() {
        let [early, late] = [early, late].map(|part| part.iter().map(|sizes| sizes[measure]).max().unwrap());
        println!("{name}: at most {early} bytes in the first quarter, and {late} after it");
        assert!(late <= early + early / 20, "{name} grew from {early} to {late} bytes");
    }
}

#[test]
fn a_soak_of_streaming_fires_and_snapshots_holds_its_memory_flat() {
    soak(20_000);
}

#[test]
#[ignore = "slow"]
fn a_soak_of_a_million_ticks_holds_its_memory_flat() {
    soak(1_000_000);
}
