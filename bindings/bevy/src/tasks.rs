//! Running a tick's jobs on Bevy's compute pool, so that the kernel starts no threads of its own.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPool};
use emberfield::{Executor, Helper, Threads};

use crate::Simulation;

struct OnPool(&'static TaskPool);

impl Executor for OnPool {
    fn spawn(&self, job: Helper) {
        self.0.spawn(async { job.run() }).detach();
    }
}

/// Waits for a simulation's first step, by which time the app has had its say on the size of the pool.
pub(crate) fn share_pool(mut simulation: ResMut<Simulation>) -> Result {
    if simulation.is_new {
        let pool = ComputeTaskPool::get_or_init(TaskPool::default);
        // The system that steps is a worker too, and usually holds one of the pool's threads.
        let helpers = pool.thread_num().saturating_sub(1);
        simulation.set_threads(Threads::Host { executor: Arc::new(OnPool(pool)), helpers })?;
    }
    Ok(())
}
