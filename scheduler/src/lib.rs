//! Runs batches of independent tasks on the calling thread and on whichever helpers turn up.
//!
//! ```text
//! caller   deal runs -> open the gate -> call helpers -> work, steal -> close -> wait for those inside
//! helper   take a seat -> [ enter -> work, steal -> leave -> linger ]* -> back to the pool
//! ```
//!
//! A batch is dealt in contiguous shares, one to a deque, so a worker meets the same items every
//! tick. The caller steals like anyone else and waits only for helpers that are inside the batch,
//! so it finishes alone if none ever starts.
//!
//! Once warm, [`Scheduler::run`] and [`Scheduler::for_each`] allocate nothing themselves. Calling
//! back a helper that has returned to a rayon pool costs rayon one small box, and a queue block
//! every 63 calls; a lingering helper costs nothing.
//!
//! ```
//! use emberfield_scheduler::{Scheduler, Threads};
//!
//! let mut scheduler = Scheduler::new(Threads::Auto)?;
//! let mut scratch = vec![(); scheduler.workers()];
//! let mut items = [1, 10, 2, 20];
//! scheduler.run(&mut items, &[0, 2], &mut scratch, 100, |_, index, item, others| {
//!     *item += others.get(index + 1).unwrap();
//! });
//! assert_eq!(items, [11, 10, 22, 20]);
//! # Ok::<(), emberfield_scheduler::Error>(())
//! ```

mod colouring;
mod crew;
mod deques;
mod dispatch;
#[expect(unsafe_code, reason = "lends a job on the caller's stack to other threads")]
mod gate;
#[expect(unsafe_code, reason = "hands disjoint items to different threads")]
mod handout;
mod threads;
mod timing;

use parking_lot::Mutex;

pub use colouring::{COLOURS, colour};
pub use crew::Helper;
pub use handout::Others;
pub use threads::{Error, Executor, MAX_WORKERS, Threads};
pub use timing::BatchTimes;

use dispatch::Dispatcher;
use handout::Members;

/// Shares batches of tasks among a fixed number of workers.
///
/// A panic in a task or in the [`Executor`] reaches the caller once every worker has let go of the
/// batch. Some tasks may then not have run; the scheduler itself stays usable.
pub struct Scheduler {
    workers: usize,
    members: Members,
    /// Locked only by [`Self::map`]; the other methods have `&mut self`.
    dispatcher: Mutex<Dispatcher>,
}

impl Scheduler {
    /// Makes a scheduler. No thread starts before the first batch that is worth sharing.
    ///
    /// # Errors
    /// If `threads` asks for no worker, or for more than [`MAX_WORKERS`].
    pub fn new(threads: Threads) -> Result<Self, Error> {
        let dispatcher = Dispatcher::new(threads)?;
        let workers = dispatcher.workers();
        Ok(Self { workers, members: Members::default(), dispatcher: Mutex::new(dispatcher) })
    }

    /// The most threads that ever work on one batch, the caller included.
    pub fn workers(&self) -> usize {
        self.workers
    }

    /// With a seed, shuffles every batch and the scratch entries, deals all work to one deque so
    /// that the other workers must steal, and shares even the smallest batch. For fuzzing.
    pub fn set_chaos(&mut self, seed: Option<u64>) {
        self.dispatcher.get_mut().chaos = seed.map(fastrand::Rng::with_seed);
    }

    /// Starts or stops timing every task, dropping times not yet taken. The clock is read only
    /// while this is on, which it must not be on a target that has no clock.
    pub fn set_timing(&mut self, on: bool) {
        self.dispatcher.get_mut().times = on.then(Vec::new);
    }

    /// The batches timed since the last call, in the order in which they ran.
    pub fn take_timings(&mut self) -> Vec<BatchTimes> {
        self.dispatcher.get_mut().times.as_mut().map_or_default(std::mem::take)
    }

    /// Runs `task` once on `items[i]` for each `i` in `batch`, with its worker's entry of `scratch`
    /// and a view of the items outside the batch.
    ///
    /// `cost` estimates the whole batch in nanoseconds; a small one runs on the calling thread.
    ///
    /// # Panics
    /// Before any task runs, if an index is repeated or out of range, or if `scratch` has fewer
    /// than [`Self::workers`] entries.
    pub fn run<T: Send + Sync, W: Send>(
        &mut self,
        items: &mut [T],
        batch: &[u32],
        scratch: &mut [W],
        cost: u64,
        task: impl Fn(&mut W, u32, &mut T, Others<'_, T>) + Sync,
    ) {
        let nothing = &mut vec![(); items.len()];
        self.run_with((items, nothing), batch, scratch, cost, |scratch, index, (item, ()), others| {
            task(scratch, index, item, others)
        });
    }

    /// Like [`Self::run`], where each item has a companion at its index in a second slice.
    ///
    /// # Panics
    /// Also if the second slice is the shorter.
    pub fn run_with<T: Send + Sync, U: Send, W: Send>(
        &mut self,
        items: (&mut [T], &mut [U]),
        batch: &[u32],
        scratch: &mut [W],
        cost: u64,
        task: impl Fn(&mut W, u32, (&mut T, &mut U), Others<'_, T>) + Sync,
    ) {
        handout::listed(self.dispatcher.get_mut(), &mut self.members, items, batch, scratch, cost, task);
    }

    /// Runs `task` once on every item, with its index. `cost` is as in [`Self::run`].
    pub fn for_each<T: Send>(&mut self, items: &mut [T], cost: u64, task: impl Fn(usize, &mut T) + Sync) {
        handout::all(self.dispatcher.get_mut(), items, cost, task);
    }

    /// Maps `0..count` in parallel and returns the results in order. `cost` is as in [`Self::run`].
    ///
    /// The helpers serve one call at a time: a nested or concurrent call runs on its own thread.
    pub fn map<R: Send>(&self, count: usize, cost: u64, task: impl Fn(usize) -> R + Sync) -> Vec<R> {
        let Some(mut dispatcher) = self.dispatcher.try_lock() else {
            return Vec::from_fn(count, task);
        };
        let mut results = Vec::from_fn(count, |_| None);
        handout::all(&mut dispatcher, &mut results, cost, |index, slot| *slot = Some(task(index)));
        results.into_iter().map(|slot| slot.expect("every task has run")).collect()
    }
}

impl Default for Scheduler {
    fn default() -> Self {
        Self::new(Threads::Auto).expect("there is a worker for each core, within the limit")
    }
}

impl std::fmt::Debug for Scheduler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scheduler").field("workers", &self.workers).finish_non_exhaustive()
    }
}
