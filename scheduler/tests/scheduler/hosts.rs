//! Stand-ins for a host's job system, good and bad.

use std::sync::Arc;

use emberfield_scheduler::{Executor, Helper, Scheduler, Threads};
use parking_lot::Mutex;

/// A cost that makes any batch worth sharing.
pub const LARGE: u64 = u64::MAX;

struct Host<F>(F);

impl<F: Fn(Helper) + Send + Sync> Executor for Host<F> {
    fn spawn(&self, job: Helper) {
        self.0(job);
    }
}

pub fn host(helpers: usize, spawn: impl Fn(Helper) + Send + Sync + 'static) -> Threads {
    Threads::Host { executor: Arc::new(Host(spawn)), helpers }
}

pub fn start_thread(job: Helper) {
    std::thread::spawn(|| job.run());
}

/// A scheduler whose jobs only pile up in the returned queue.
pub fn hoarding(helpers: usize) -> (Scheduler, Arc<Mutex<Vec<Helper>>>) {
    let queue = Arc::new(Mutex::new(Vec::new()));
    let hoard = Arc::clone(&queue);
    (Scheduler::new(host(helpers, move |job| hoard.lock().push(job))).unwrap(), queue)
}

pub fn pool(threads: usize) -> Arc<rayon::ThreadPool> {
    Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
}

/// A scheduler on each kind of thread source, with and without chaos.
pub fn every_kind() -> impl Iterator<Item = Scheduler> {
    let kinds = [
        Threads::Auto,
        Threads::Count(1),
        Threads::Count(2),
        Threads::Count(7),
        Threads::Pool(pool(3)),
        host(0, start_thread),
        host(3, start_thread),
        host(3, Helper::run),
        host(3, drop),
        host(3, std::mem::forget),
    ];
    kinds.into_iter().flat_map(|threads| {
        [None, Some(1)].map(|seed| {
            let mut scheduler = Scheduler::new(threads.clone()).unwrap();
            scheduler.set_chaos(seed);
            scheduler
        })
    })
}

/// Checks that a shared batch runs each of its tasks once.
pub fn assert_works(scheduler: &mut Scheduler) {
    let mut runs = [0; 100];
    scheduler.for_each(&mut runs, LARGE, |_, runs| *runs += 1);
    assert_eq!(runs, [1; 100]);
}
