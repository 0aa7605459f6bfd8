//! Lends a job that lives on the caller's stack to helpers that may outlive it.
//!
//! Invariant: a helper touches the job only between entering and leaving, it can enter only while
//! the gate is open, and [`Keeper::lend`] neither returns nor unwinds until the gate is closed and
//! everyone has left.

use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicU64};

use crossbeam_utils::sync::{Parker, Unparker};
use parking_lot::Mutex;

// The state word, from the low end: how many are inside, whether it is open, the job's number.
const INSIDE: u64 = OPEN - 1;
const OPEN: u64 = 1 << 16;
const NEXT_JOB: u64 = OPEN << 1;

/// How long the keeper spins for stragglers before it parks: about what parking would cost.
const SPINS_BEFORE_PARKING: u32 = 1024;

struct Job<'a> {
    work: &'a (dyn Fn(usize) + Sync),
    panics: Mutex<Vec<Box<dyn std::any::Any + Send>>>,
}

/// The helpers' side.
pub(crate) struct Gate {
    state: AtomicU64,
    job: AtomicPtr<Job<'static>>,
    keeper: Unparker,
}

/// The last job that a helper served, so that it enters each only once.
#[derive(Default)]
pub(crate) struct Served(u64);

impl Served {
    fn admits(&self, state: u64) -> bool {
        state & OPEN != 0 && state / NEXT_JOB != self.0
    }
}

impl Gate {
    /// Whether a job other than `served` is open.
    pub fn has_work(&self, served: &Served) -> bool {
        served.admits(self.state.load(SeqCst))
    }

    /// Works on the open job as `worker`, if there is one other than `served`.
    pub fn serve(&self, worker: usize, served: &mut Served) -> bool {
        let enter = |state| served.admits(state).then_some(state + 1);
        let Ok(state) = self.state.try_update(Acquire, Relaxed, enter) else { return false };
        served.0 = state / NEXT_JOB;
        {
            // SAFETY: we entered an open gate, which acquired the pointer stored before it opened.
            // The keeper keeps that job alive until we leave, below.
            let job = unsafe { &*self.job.load(Relaxed) };
            if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| (job.work)(worker))) {
                job.panics.lock().push(payload);
            }
        }
        let last_out_of_closed_gate = self.state.fetch_sub(1, Release) & (OPEN | INSIDE) == 1;
        if last_out_of_closed_gate {
            self.keeper.unpark();
        }
        true
    }
}

/// The caller's side. Each gate has exactly one.
pub(crate) struct Keeper {
    gate: Arc<Gate>,
    parker: Parker,
}

impl Keeper {
    pub fn new() -> Self {
        let parker = Parker::new();
        let keeper = parker.unparker().clone();
        let gate = Gate { state: AtomicU64::new(0), job: AtomicPtr::default(), keeper };
        Self { gate: Arc::new(gate), parker }
    }

    pub fn gate(&self) -> Arc<Gate> {
        Arc::clone(&self.gate)
    }

    /// Offers `work` to helpers while `meanwhile` runs, then passes on any panic from either.
    pub fn lend(&mut self, work: &(dyn Fn(usize) + Sync), meanwhile: impl FnOnce()) {
        let job = Job { work, panics: Mutex::default() };
        self.gate.job.store(ptr::from_ref(&job).cast_mut().cast(), Relaxed);
        self.gate.state.fetch_add(NEXT_JOB | OPEN, SeqCst);
        let outcome = panic::catch_unwind(AssertUnwindSafe(meanwhile));
        self.close();
        let from_helper = job.panics.into_inner().into_iter().next();
        if let Some(payload) = outcome.err().or(from_helper) {
            panic::resume_unwind(payload);
        }
    }

    fn close(&self) {
        self.gate.state.fetch_and(!OPEN, Relaxed);
        let mut spins = 0;
        while self.gate.state.load(Acquire) & INSIDE != 0 {
            if spins < SPINS_BEFORE_PARKING {
                spins += 1;
                std::hint::spin_loop();
            } else {
                self.parker.park();
            }
        }
    }
}
