//! Decides how a batch runs: inline, shared, or shuffled for the fuzzer; timed or not.
//!
//! Nothing here is generic. A batch is only a count, and a task takes runs of positions in it.

use std::ops::Range;

use crate::crew::{CALLER, Crew};
use crate::deques::Deques;
use crate::threads::Source;
use crate::timing::{BatchTimes, Stopwatch};
use crate::{Error, Threads};

/// The least work, in nanoseconds, that repays waking a thread.
const WORTH_A_WORKER: u64 = 20_000;

/// Takes a worker number and a run of positions.
pub(crate) type Task<'a> = &'a (dyn Fn(usize, Range<usize>) + Sync);

/// How many workers a batch can keep busy.
pub(crate) fn useful_workers(count: usize, cost: u64) -> usize {
    (cost / WORTH_A_WORKER).min(count as u64).max(1) as usize
}

pub(crate) struct Dispatcher {
    source: Source,
    crew: Crew,
    deques: Deques,
    pub chaos: Option<fastrand::Rng>,
    pub times: Option<Vec<BatchTimes>>,
}

impl Dispatcher {
    pub fn new(threads: Threads) -> Result<Self, Error> {
        let source = Source::new(threads)?;
        let (crew, deques) = (Crew::new(source.workers()), Deques::new(source.workers()));
        Ok(Self { source, crew, deques, chaos: None, times: None })
    }

    pub fn workers(&self) -> usize {
        self.source.workers()
    }

    /// Runs `task` over `0..count`.
    ///
    /// The hand-out's soundness rests on three promises. No position is given out twice. Worker
    /// numbers are below [`Self::workers`], and calls that overlap in time have different ones.
    /// Every call has ended when this returns or unwinds.
    pub fn run(&mut self, count: usize, cost: u64, task: Task<'_>) {
        if count == 0 {
            return;
        }
        if self.times.is_none() {
            return self.run_untimed(count, cost, task);
        }
        let stopwatch = Stopwatch::new(count);
        self.run_untimed(count, cost, &|worker, run| {
            run.for_each(|at| stopwatch.time(at, || task(worker, at..at + 1)));
        });
        self.times.get_or_insert_default().push(stopwatch.finish(cost));
    }

    fn run_untimed(&mut self, count: usize, cost: u64, task: Task<'_>) {
        if let Some(chaos) = self.chaos.as_mut().map(fastrand::Rng::fork) {
            return self.run_shuffled(chaos, count, task);
        }
        match self.source.available(useful_workers(count, cost)) {
            1 => task(CALLER, 0..count),
            workers => self.share(count, workers, workers, task),
        }
    }

    fn run_shuffled(&mut self, mut chaos: fastrand::Rng, count: usize, task: Task<'_>) {
        let mut order: Vec<usize> = (0..count).collect();
        chaos.shuffle(&mut order);
        let mut aliases: Vec<usize> = (0..self.workers()).collect();
        chaos.shuffle(&mut aliases);
        self.share(count, self.source.available(usize::MAX), 1, &|worker, run| {
            order[run].iter().for_each(|&at| task(aliases[worker], at..at + 1));
        });
    }

    fn share(&mut self, count: usize, workers: usize, shares: usize, task: Task<'_>) {
        let dealt = self.deques.deal(count, shares);
        let work = |worker| dealt.drain(worker, |run| task(worker, run));
        self.crew.share(&self.source, workers, &work);
    }
}
