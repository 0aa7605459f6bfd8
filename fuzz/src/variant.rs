//! The ways of running a case that must make no difference.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use emberfield::{BlastCounters, Command, Replay, SimdLevel, Threads, World};
use fastrand::Rng;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Case;
use crate::draw::{self, LONGEST_DELAY};
use crate::oracle::Client;
use crate::trace::Trace;

/// A way of running a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// On another instruction set.
    Simd(SimdLevel),
    /// With every cell swept on every tick.
    Sleepless,
    /// On this many threads, with batches shuffled and steals forced.
    Threads(usize),
    /// Saved and loaded at random ticks, into the same world or a new one.
    Saves,
    /// With snapshots at random ticks, each restored after a detour, and with a client watching.
    Rollback,
    /// With a random box unloaded and put back at random ticks.
    Regions,
    /// Recorded, and played again.
    Replay,
}

impl Variant {
    /// All that this processor can run.
    pub fn all() -> Vec<Self> {
        let levels = SimdLevel::available().into_iter().skip(1).map(Self::Simd);
        let others = [Self::Sleepless, Self::Saves, Self::Rollback, Self::Regions, Self::Replay];
        levels.chain(others).chain([1, 2, 3, 4, 8, 16, 64].map(Self::Threads)).collect()
    }

    pub(crate) fn run(self, case: &Case, trace: &Trace) -> Result<(), String> {
        let (mut world, mut rng) = (case.world()?, Rng::with_seed(case.seed));
        match self {
            Self::Simd(level) => world.set_simd(level).map_err(text)?,
            Self::Sleepless => world.set_sleeping(false),
            Self::Threads(count) => {
                world.set_threads(Threads::Pool(pool(count))).map_err(text)?;
                world.set_chaos(Some(case.seed));
            }
            Self::Replay => world.start_recording(1).map_err(text)?,
            Self::Rollback => return roll_back(case, trace, world, rng),
            Self::Regions => return stream(case, trace, world, rng),
            Self::Saves => {}
        }
        for tick in &trace.ticks {
            tick.command(&mut world)?;
            if self == Self::Saves && rng.u8(..8) == 0 {
                let bytes = world.save().map_err(text)?;
                if rng.bool() {
                    world = case.world()?;
                }
                world.load_save(&bytes).map_err(text)?;
                same_save(&world, &bytes)?;
            }
            tick.step(&mut world)?;
        }
        if let Some(replay) = world.stop_recording() {
            let played = Replay::from_bytes(&replay.to_bytes()).and_then(|replay| replay.play(&mut world, |_| {}));
            played.map_err(text)?.map_or(Ok(()), |mismatch| Err(format!("{mismatch:?}")))?;
        }
        same_save(&world, &trace.save)
    }
}

fn text(error: emberfield::Error) -> String {
    error.to_string()
}

fn same_save(world: &World, expected: &[u8]) -> Result<(), String> {
    if world.save().map_err(text)? == expected {
        return Ok(());
    }
    Err(format!("tick {}: equal worlds gave different saves", world.tick()))
}

/// Starting threads for each case would cost more than the case.
fn pool(threads: usize) -> Arc<ThreadPool> {
    static POOLS: Mutex<BTreeMap<usize, Arc<ThreadPool>>> = Mutex::new(BTreeMap::new());
    let start = || Arc::new(ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started"));
    POOLS.lock().expect("no holder panics").entry(threads).or_insert_with(start).clone()
}

fn roll_back(case: &Case, trace: &Trace, mut world: World, mut rng: Rng) -> Result<(), String> {
    let mut client = Client::new(&mut world, case.extent()?);
    let (mut snapshots, mut jumps) = (Vec::new(), 4);
    let commands: Vec<&Command> =
        trace.ticks.iter().flat_map(|tick| &tick.applied).map(|(command, _)| command).collect();
    let mut commanded = false;
    while let Some(tick) = trace.ticks.get(world.tick() as usize) {
        if !std::mem::take(&mut commanded) {
            tick.command(&mut world)?;
        }
        if rng.u8(..8) == 0 {
            snapshots.push(world.snapshot());
        }
        if !snapshots.is_empty() && jumps > 0 && rng.u8(..12) == 0 {
            for &command in rng.choose_multiple(&commands, 3) {
                // On a detour, a refusal is as good as anything else.
                drop(world.apply(command.clone()));
                for _ in 0..rng.u8(..3) {
                    world.step();
                    client.follow(&world)?;
                }
            }
            world.restore(&snapshots[snapshots.len().saturating_sub(rng.usize(1..4))]);
            (commanded, jumps) = (true, jumps - 1);
            continue;
        }
        tick.step(&mut world)?;
        client.follow(&world).map_err(|message| format!("tick {}: {message}", world.tick() - 1))?;
    }
    same_save(&world, &trace.save)
}

/// Events are not compared, as unloading reports its own. What waits in a box comes back at the end of
/// its queue, so boxes are unloaded only while nothing does.
fn stream(case: &Case, trace: &Trace, mut world: World, mut rng: Rng) -> Result<(), String> {
    let (extent, mut quiet_from) = (case.extent()?, 0);
    for tick in &trace.ticks {
        tick.command(&mut world)?;
        if !tick.applied.is_empty() {
            quiet_from = world.tick() + LONGEST_DELAY + 1;
        }
        let no_blasts = matches!(world.blast_counters(), BlastCounters { primed: 0, waiting_cells: 0, .. });
        if no_blasts && world.tick() >= quiet_from && rng.u8(..4) == 0 {
            let cells = draw::box_in(&mut rng, extent);
            world.unload(cells.from, cells.to).and_then(|bytes| world.reload(&bytes)).map_err(text)?;
        }
        tick.step_to_hash(&mut world)?;
    }
    same_save(&world, &trace.save)
}
