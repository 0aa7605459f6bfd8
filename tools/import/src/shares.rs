//! Shares the work on a model's cells among threads. No result depends on how many there are.

use emberfield_scheduler::Scheduler;

use crate::Problem;

/// Cells, voxels or bytes that are worth a task of their own.
pub(crate) const SHARE: usize = 1 << 15;

/// Runs `task` on each of `parts`, which have this many `cells` in all. Returns the first one's problem, if any has one.
pub(crate) fn try_each<T: Send>(
    scheduler: &mut Scheduler,
    parts: impl IntoIterator<Item = T>,
    cells: usize,
    task: impl Fn(&mut T) -> Result<(), Problem> + Sync,
) -> Result<(), Problem> {
    let mut parts: Vec<_> = parts.into_iter().map(|part| (part, Ok(()))).collect();
    scheduler.for_each(&mut parts, cost_of(cells), |_, (part, outcome)| *outcome = task(part));
    parts.into_iter().try_for_each(|(_, outcome)| outcome)
}

/// Rough nanoseconds for some cells.
pub(crate) fn cost_of(cells: usize) -> u64 {
    cells as u64 / 2
}
