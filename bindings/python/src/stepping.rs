//! Many ticks of many worlds in one call, with the interpreter lock released and Ctrl-C honoured.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use emberfield::{ChunkPos, Delta, Event, Threads, World};
use emberfield_scene::Stage;
use emberfield_scheduler::Scheduler;
use pyo3::prelude::*;

use crate::errors::{invalid, raised};
use crate::world::Core;

/// How long signals wait. Only where a call pauses depends on the clock, and no result.
const BETWEEN_SIGNALS: Duration = Duration::from_millis(50);
/// A guess at the nanoseconds of a small world's tick, from which the scheduler decides whether to call for help.
const TICK_COST: u64 = 20_000;

/// What all the ticks of the last call left, where the kernel keeps only those of the last tick.
#[derive(Default)]
pub struct Journal {
    pub events: Vec<Event>,
    pub changed: BTreeSet<ChunkPos>,
    pub delta: Delta,
}

impl Journal {
    fn add(&mut self, world: &World) {
        self.events.extend_from_slice(world.events());
        self.changed.extend(world.changed_chunks());
        if self.delta.is_empty() || !world.delta().is_empty() {
            self.delta.merge(world.delta());
        }
    }
}

/// One world's part in a call.
pub struct Run<'a> {
    core: &'a mut Core,
    ticks_left: u64,
    until_rest: bool,
    outcome: PyResult<()>,
}

impl<'a> Run<'a> {
    pub fn new(core: &'a mut Core, ticks: u64, until_rest: bool) -> Self {
        core.journal = Journal::default();
        Self { core, ticks_left: ticks, until_rest, outcome: Ok(()) }
    }

    pub fn advance(&mut self, pause: Instant) {
        let Core { stage: Stage { world, .. }, journal, pending } = self.core;
        while self.ticks_left > 0 && self.outcome.is_ok() && Instant::now() < pause {
            if self.until_rest && world.is_at_rest() {
                self.ticks_left = 0;
                return;
            }
            self.ticks_left -= 1;
            self.outcome = world.try_step().map_err(raised).map(|()| journal.add(world)).and(pending.raise());
        }
    }
}

/// Finishes `runs`, or stops between two ticks at the first exception.
pub fn finish(
    py: Python<'_>,
    runs: &mut [Run<'_>],
    mut advance: impl FnMut(&mut [Run<'_>], Instant) + Send,
) -> PyResult<()> {
    while runs.iter().any(|run| run.ticks_left > 0) {
        py.detach(|| advance(runs, Instant::now() + BETWEEN_SIGNALS));
        runs.iter_mut().try_for_each(|run| std::mem::replace(&mut run.outcome, Ok(())))?;
        py.check_signals()?;
    }
    Ok(())
}

/// Uses the kernel's scheduler, whose caller can finish alone, and so still works in a forked process.
#[pyfunction]
pub fn step_all(py: Python<'_>, cores: Vec<Bound<'_, Core>>, ticks: u64) -> PyResult<()> {
    let borrowed: Result<Vec<_>, _> = cores.iter().map(Bound::try_borrow_mut).collect();
    let mut borrowed = borrowed.map_err(|_| invalid("a world is listed twice, or is in use by another thread"))?;
    let mut runs: Vec<_> = borrowed.iter_mut().map(|core| Run::new(core, ticks, false)).collect();
    let mut scheduler = Scheduler::new(Threads::Auto).map_err(invalid)?;
    let cost = (TICK_COST * runs.len() as u64).saturating_mul(ticks);
    finish(py, &mut runs, |runs, pause| scheduler.for_each(runs, cost, |_, run| run.advance(pause)))
}
