//! Deals the positions of a batch into deques as contiguous runs, and takes them out again.
//!
//! The caller fills every deque before any helper looks, and all workers take from the stealing
//! end. So the share of a helper that never comes is as easy to reach as any other, and a deque
//! seen empty stays empty.

use std::ops::Range;

use crossbeam_deque::{Steal, Stealer, Worker};

/// What a crossbeam deque holds without growing.
const RUNS_PER_DEQUE: usize = 64;

pub(crate) struct Deques {
    fillers: Box<[Worker<Range<usize>>]>,
    takers: Box<[Stealer<Range<usize>>]>,
}

impl Deques {
    pub fn new(count: usize) -> Self {
        let fillers: Box<[_]> = (0..count).map(|_| Worker::new_fifo()).collect();
        let takers = fillers.iter().map(Worker::stealer).collect();
        Self { fillers, takers }
    }

    /// Deals `0..count` evenly into the first `shares` deques.
    pub fn deal(&mut self, count: usize, shares: usize) -> Dealt<'_> {
        let boundary = |share: usize| count / shares * share + share.min(count % shares);
        for (share, deque) in self.fillers[..shares].iter().enumerate() {
            // A batch that panicked may have left runs behind.
            while deque.pop().is_some() {}
            tapering_runs(boundary(share)..boundary(share + 1)).for_each(|run| deque.push(run));
        }
        Dealt(&self.takers[..shares])
    }
}

/// Cuts `share` into runs that shrink towards its end, so that workers finish close together.
fn tapering_runs(mut share: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    (1..=RUNS_PER_DEQUE).rev().map_while(move |runs_left| {
        let run = share.start..share.start + share.len().div_ceil(runs_left.div_ceil(2));
        share.start = run.end;
        (!run.is_empty()).then_some(run)
    })
}

/// The deques that hold a batch.
pub(crate) struct Dealt<'a>(&'a [Stealer<Range<usize>>]);

impl Dealt<'_> {
    /// Takes runs from `worker`'s own deque, then from each of the others, until all are empty.
    pub fn drain(&self, worker: usize, mut each: impl FnMut(Range<usize>)) {
        let (before, from_own) = self.0.split_at(worker % self.0.len());
        for deque in from_own.iter().chain(before) {
            loop {
                match deque.steal() {
                    Steal::Success(run) => each(run),
                    Steal::Retry => std::hint::spin_loop(),
                    Steal::Empty => break,
                }
            }
        }
    }
}
