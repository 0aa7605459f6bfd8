//! Measured task times, and what they predict for a machine with more cores.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::dispatch::useful_workers;

/// How long each task of one batch took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BatchTimes {
    /// The estimate that the batch was started with, in nanoseconds.
    pub cost: u64,
    /// The tasks, in the order of the batch.
    pub tasks: Vec<Duration>,
    /// The whole batch. On one thread, what this has beyond the tasks is the cost of timing them.
    pub elapsed: Duration,
}

impl BatchTimes {
    /// How long the batch would take if each task went to the first free one of `workers`, of which
    /// a cheap batch uses only a few. Ignores memory bandwidth and the time to wake a thread.
    pub fn predict(&self, workers: usize) -> Duration {
        let workers = workers.clamp(1, useful_workers(self.tasks.len(), self.cost));
        let mut free_at = BinaryHeap::from(vec![Reverse(Duration::ZERO); workers]);
        for &task in &self.tasks {
            if let Some(mut first_free) = free_at.peek_mut() {
                first_free.0 += task;
            }
        }
        free_at.into_iter().map(|time| time.0).max().unwrap_or_default()
    }
}

/// Collects the times of a running batch from all its workers.
pub(crate) struct Stopwatch {
    start: Instant,
    tasks: Vec<OnceLock<Duration>>,
}

impl Stopwatch {
    pub fn new(count: usize) -> Self {
        Self { start: Instant::now(), tasks: vec![OnceLock::new(); count] }
    }

    pub fn time(&self, position: usize, task: impl FnOnce()) {
        let start = Instant::now();
        task();
        self.tasks[position].get_or_init(|| start.elapsed());
    }

    pub fn finish(self, cost: u64) -> BatchTimes {
        let tasks = self.tasks.into_iter().filter_map(OnceLock::into_inner).collect();
        BatchTimes { cost, tasks, elapsed: self.start.elapsed() }
    }
}
