//! Times a step through the plugin against a plain one. Run it with `--release`.
//!
//! The two worlds take turns tick by tick, so that a noisy machine slows both alike. The plugin's time is
//! that of a whole `App::update`.

use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin};
use bevy_emberfield::emberfield::{Result, Rules, Threads, World};
use bevy_emberfield::{EmberfieldPlugin, Simulation};
use bevy_tasks::{ComputeTaskPool, TaskPool};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};

const EDGE: i32 = 256;
const TICKS: u32 = 400;

fn burning_timber() -> Result<World> {
    let mut world = World::new(Rules::elements(), [EDGE as u32, 32, EDGE as u32])?;
    world.fill([0, 0, 0], [EDGE - 1, 15, EDGE - 1], world.material("wood")?)?;
    for fire in 0..64 {
        world.ignite([fire % 8 * 32 + 16, 15, fire / 8 * 32 + 16])?;
    }
    Ok(world)
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn main() -> Result<()> {
    let threads = ComputeTaskPool::get_or_init(TaskPool::default).thread_num();
    let mut plain = burning_timber()?;
    plain.set_threads(Threads::Count(threads))?;
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, EmberfieldPlugin))
        .insert_resource(Time::<Fixed>::from_hz(plain.rules().settings.tick_rate.into()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Simulation::new(burning_timber()?))
        .update(); // Bevy's first frame takes no time, and so runs no tick.

    let (mut rust, mut bevy) = (Duration::ZERO, Duration::ZERO);
    for _ in 0..TICKS {
        rust += timed(|| plain.step());
        bevy += timed(|| app.update());
    }
    assert_eq!(app.world().resource::<Simulation>().hash(), plain.hash());
    let more = (bevy.div_duration_f64(rust) - 1.0) * 100.0;
    println!("{threads} threads: plain {:.1?} a step, plugin {:.1?} ({more:+.1}%)", rust / TICKS, bevy / TICKS);
    Ok(())
}
