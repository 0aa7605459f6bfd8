//! The workloads that are timed. `cargo bench` gives each to criterion, and the program `figures`
//! sets them against each other and against the peers.

mod dense;
mod forest;
mod systems;

use std::time::{Duration, Instant};

use emberfield::spec::{Chance, Purpose};
use emberfield::{Command, SimdLevel, Threads, World};
use emberfield_scene::Scene;
pub use forest::{big_forest, great_fire, rain_starts};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Does a workload's job once, and returns how long the part that counts took.
pub type Job = Box<dyn FnMut() -> Duration>;

/// Something to time.
pub struct Workload {
    /// Its name.
    pub name: &'static str,
    /// How many cells, bodies, edits or ticks one job is.
    pub items: u64,
    /// Builds its world.
    pub prepare: fn() -> Job,
}

/// Every workload.
pub fn workloads() -> impl Iterator<Item = &'static Workload> {
    dense::WORKLOADS.iter().chain(forest::WORKLOADS).chain(systems::WORKLOADS)
}

/// How long `work` takes.
pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    let elapsed = start.elapsed();
    drop(result);
    elapsed
}

/// The world of a built-in scene, changed as by `--set`.
fn scene(name: &str, threads: usize, settings: &[&str]) -> World {
    let mut scene = Scene::builtin(name).expect("the scene is built in");
    settings.iter().for_each(|setting| scene.set(setting).expect("the setting is valid"));
    scene.build(Threads::Count(threads), SimdLevel::Auto).expect("the scene is valid").world
}

fn apply(world: &mut World, command: serde_json::Value) {
    world.apply(Command::parse(&command.to_string()).expect("it is a command")).expect("the command is valid");
}

fn run(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| world.step());
}

/// A job of `ticks` steps. The world goes back to how it is now every `lasts` jobs, before its fire changes much.
fn stepping(mut world: World, ticks: u32, lasts: u32, check: impl Fn(&World) + 'static) -> Job {
    let (start, mut jobs) = (world.snapshot(), 0);
    Box::new(move || {
        if jobs % lasts == 0 {
            world.restore(&start);
            // These steps copy what the snapshot shares.
            run(&mut world, 2);
        }
        jobs += 1;
        let elapsed = time(|| run(&mut world, ticks));
        check(&world);
        elapsed
    })
}

/// A number from 0 up to `bound` that looks random.
fn scatter(number: u64, bound: u32) -> u32 {
    Chance::new(0, number, Purpose::Mix).below(bound)
}
