//! The life of a helper: called, seated, lingering between batches, gone.
//!
//! Invariant: a seat has at most one helper, so a worker number means one thread at a time. There
//! are never more [`Helper`] values than seats, so an executor that never runs them holds few.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crossbeam_utils::Backoff;

use crate::gate::{Gate, Keeper, Served};
use crate::threads::Source;

/// How often an idle helper looks for the next batch before it goes: some tens of microseconds.
/// All but the first few looks yield the core, so lingering starves no thread that has work.
const PATIENCE: u32 = 128;

/// The worker number of the thread that starts a batch; seat `n` is worker `n + 1`.
pub(crate) const CALLER: usize = 0;

thread_local! {
    /// A thread that returns to its last seat is dealt the items that are in its cache.
    static LAST_SEAT: Cell<usize> = const { Cell::new(0) };
}

struct Roster {
    gate: Arc<Gate>,
    /// How many [`Helper`] values exist, queued or running.
    called: AtomicUsize,
    seats: Box<[AtomicBool]>,
}

impl Roster {
    /// One more helper, unless there are `limit` already.
    fn call(self: &Arc<Self>, limit: usize) -> Option<Helper> {
        self.called.try_update(SeqCst, SeqCst, |n| (n < limit).then_some(n + 1)).ok()?;
        Some(Helper { roster: Arc::clone(self) })
    }

    fn take_seat(&self) -> usize {
        let mut seat = LAST_SEAT.get() % self.seats.len();
        while self.seats[seat].swap(true, Acquire) {
            seat = (seat + 1) % self.seats.len();
        }
        LAST_SEAT.set(seat);
        seat
    }

    /// Serves batches until none has come for a while.
    fn attend(&self, served: &mut Served) {
        let seat = self.take_seat();
        let backoff = Backoff::new();
        let mut looks = 0;
        while looks < PATIENCE {
            if self.gate.serve(seat + 1, served) {
                backoff.reset();
                looks = 0;
            } else {
                backoff.snooze();
                looks += 1;
            }
        }
        self.seats[seat].store(false, Release);
    }
}

/// A job for an [`Executor`](crate::Executor). It may be run late, even after its scheduler is
/// gone, or dropped.
pub struct Helper {
    roster: Arc<Roster>,
}

impl Helper {
    /// Helps with the running batch, if any, and with those that follow it closely.
    ///
    /// Never blocks, and never unwinds: a task's panic goes to the thread that started the batch.
    pub fn run(mut self) {
        let roster = Arc::clone(&self.roster);
        let mut served = Served::default();
        loop {
            roster.attend(&mut served);
            drop(self);
            // A batch that opened as we left has counted on us, and called nobody in our place.
            if !roster.gate.has_work(&served) {
                return;
            }
            let Some(again) = roster.call(roster.seats.len()) else { return };
            self = again;
        }
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.roster.called.fetch_sub(1, SeqCst);
    }
}

impl std::fmt::Debug for Helper {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Helper").field("called", &self.roster.called.load(Relaxed)).finish()
    }
}

/// The caller's handle on its helpers.
pub(crate) struct Crew {
    keeper: Keeper,
    roster: Arc<Roster>,
}

impl Crew {
    pub fn new(workers: usize) -> Self {
        let keeper = Keeper::new();
        let seats = (1..workers).map(|_| AtomicBool::new(false)).collect();
        let roster = Roster { gate: keeper.gate(), called: AtomicUsize::new(0), seats };
        Self { keeper, roster: Arc::new(roster) }
    }

    /// Runs `work` here and on each helper that arrives in time, having called enough of them to
    /// make up `workers`. Each thread passes its own worker number.
    pub fn share(&mut self, source: &Source, workers: usize, work: &(dyn Fn(usize) + Sync)) {
        let helpers = (workers - 1).min(self.roster.seats.len());
        self.keeper.lend(work, || {
            for helper in (0..helpers).map_while(|_| self.roster.call(helpers)) {
                source.spawn(helper);
            }
            work(CALLER);
        });
    }
}
