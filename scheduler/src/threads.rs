//! Where helpers come from: a rayon pool, ours or the host's, or the host's own job system.

use std::fmt;
use std::num::NonZero;
use std::sync::{Arc, LazyLock, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Helper;

/// The most workers that a scheduler may have, the caller included.
pub const MAX_WORKERS: usize = 1024;

/// A host's job system.
pub trait Executor: Send + Sync {
    /// Arranges for [`Helper::run`] to be called: on any thread, at any time, or never.
    ///
    /// Called only by the thread that started the batch.
    fn spawn(&self, job: Helper);
}

/// Which threads help the caller. On WebAssembly there is always one worker.
#[derive(Clone, Default)]
pub enum Threads {
    /// The rayon pool that the caller is in, or else the global one; at most a worker per core.
    #[default]
    Auto,
    /// This many workers: the caller, and a private pool for the rest. If the system refuses to
    /// start that pool, the caller works alone.
    Count(usize),
    /// As many workers as this pool has threads, the caller being one of them.
    Pool(Arc<ThreadPool>),
    /// The host's job system.
    Host {
        /// Takes the jobs.
        executor: Arc<dyn Executor>,
        /// The most jobs that it holds or runs at once.
        helpers: usize,
    },
}

impl fmt::Debug for Threads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("Auto"),
            Self::Count(count) => f.debug_tuple("Count").field(count).finish(),
            Self::Pool(pool) => f.debug_tuple("Pool").field(pool).finish(),
            Self::Host { helpers, .. } => f.debug_struct("Host").field("helpers", helpers).finish_non_exhaustive(),
        }
    }
}

/// Why a scheduler could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The number of workers asked for, the caller included, is zero or above [`MAX_WORKERS`].
    #[error("the thread count must be from 1 to {MAX_WORKERS}, not {0}")]
    ThreadCount(usize),
}

/// A checked [`Threads`], with its private pool once that is needed.
pub(crate) struct Source {
    threads: Threads,
    workers: usize,
    own_pool: OnceLock<Option<ThreadPool>>,
}

impl Source {
    pub fn new(threads: Threads) -> Result<Self, Error> {
        // Asking rayon instead would start its global pool, perhaps before the host has set it up.
        static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

        let asked = match &threads {
            Threads::Auto => CORES.min(MAX_WORKERS),
            Threads::Count(count) => *count,
            Threads::Pool(pool) => pool.current_num_threads(),
            Threads::Host { helpers, .. } => helpers.saturating_add(1),
        };
        if !(1..=MAX_WORKERS).contains(&asked) {
            return Err(Error::ThreadCount(asked));
        }
        let workers = if cfg!(target_family = "wasm") { 1 } else { asked };
        Ok(Self { threads, workers, own_pool: OnceLock::new() })
    }

    pub fn workers(&self) -> usize {
        self.workers
    }

    /// How many of `wanted` workers there are threads for, from where the caller stands now.
    pub fn available(&self, wanted: usize) -> usize {
        let wanted = wanted.min(self.workers);
        match self.threads {
            Threads::Auto if wanted > 1 => wanted.min(rayon::current_num_threads()),
            _ => wanted,
        }
    }

    pub fn spawn(&self, helper: Helper) {
        match &self.threads {
            Threads::Auto => rayon::spawn(|| helper.run()),
            Threads::Count(_) => {
                if let Some(pool) = self.own_pool.get_or_init(|| self.start_pool()) {
                    pool.spawn(|| helper.run());
                }
            }
            Threads::Pool(pool) => pool.spawn(|| helper.run()),
            Threads::Host { executor, .. } => executor.spawn(helper),
        }
    }

    fn start_pool(&self) -> Option<ThreadPool> {
        ThreadPoolBuilder::new()
            .num_threads(self.workers - 1)
            .thread_name(|index| format!("emberfield-{index}"))
            .build()
            .ok()
    }
}
