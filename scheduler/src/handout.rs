//! Turns the positions and worker numbers that [`Dispatcher::run`] gives out into references.
//!
//! Invariant: a member of the batch is reached only by its one task, an item outside the batch is
//! only read, and a scratch entry is reached only by its worker.

use std::marker::PhantomData;

use crate::dispatch::Dispatcher;

/// Which items are in the running batch. Stamping, where a flag would need clearing, keeps the
/// cost in proportion to the batch and survives a panic.
#[derive(Default)]
pub(crate) struct Members {
    stamps: Vec<u32>,
    current: u32,
}

impl Members {
    /// Makes `batch` the running batch, having checked that its indices are distinct and in range.
    fn admit(&mut self, batch: &[u32], items: usize) {
        if self.current == u32::MAX {
            *self = Self::default();
        }
        self.current += 1;
        if self.stamps.len() < items {
            self.stamps.resize(items, 0);
        }
        for &index in batch {
            assert!((index as usize) < items, "the batch names item {index} of only {items}");
            let previous = std::mem::replace(&mut self.stamps[index as usize], self.current);
            assert!(previous != self.current, "the batch names item {index} twice");
        }
    }
}

/// A mutable slice whose elements go to different threads.
struct Split<'a, T> {
    first: *mut T,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: sharing a `Split` moves exclusive access to single elements between threads.
unsafe impl<T: Send> Sync for Split<'_, T> {}

impl<'a, T> Split<'a, T> {
    fn new(slice: &'a mut [T]) -> Self {
        Self { first: slice.as_mut_ptr(), borrow: PhantomData }
    }

    /// # Safety
    /// `index` is in range, and nothing else refers to that element while the result is in use.
    unsafe fn claim(&self, index: usize) -> &'a mut T {
        // SAFETY: the caller's contract.
        unsafe { &mut *self.first.add(index) }
    }

    fn others(&self, stamps: &'a [u32], running: u32, next: Option<u32>) -> Others<'a, T> {
        Others { first: self.first, stamps, running, next, borrow: PhantomData }
    }
}

/// Read access to the items that are not in the running batch.
pub struct Others<'a, T> {
    first: *const T,
    /// Exactly one for each item.
    stamps: &'a [u32],
    running: u32,
    next: Option<u32>,
    borrow: PhantomData<&'a [T]>,
}

impl<'a, T> Others<'a, T> {
    /// The item at `index`, unless it is a member of the running batch or out of range.
    #[inline]
    pub fn get(&self, index: u32) -> Option<&'a T> {
        let outside = *self.stamps.get(index as usize)? != self.running;
        // SAFETY: the index has a stamp, so it is in range, and only members are ever claimed.
        outside.then(|| unsafe { &*self.first.add(index as usize) })
    }

    /// The member that this worker takes next, and its index, if that is settled. A task can fetch it in advance.
    #[inline]
    pub fn next(&self) -> Option<(u32, &'a T)> {
        // SAFETY: it is in this worker's run, so nothing claims it until the task that was given `self` has ended.
        self.next.map(|index| (index, unsafe { &*self.first.add(index as usize) }))
    }
}

impl<T> Clone for Others<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Others<'_, T> {}

/// Runs `task` on the items that `batch` lists, each with the companion at the same index.
pub(crate) fn listed<T: Send + Sync, U: Send, W: Send>(
    dispatcher: &mut Dispatcher,
    members: &mut Members,
    (items, companions): (&mut [T], &mut [U]),
    batch: &[u32],
    scratch: &mut [W],
    cost: u64,
    task: impl Fn(&mut W, u32, (&mut T, &mut U), Others<'_, T>) + Sync,
) {
    assert!(scratch.len() >= dispatcher.workers(), "scratch needs an entry for each worker");
    assert!(companions.len() >= items.len(), "each item needs a companion");
    members.admit(batch, items.len());
    let (stamps, running) = (&members.stamps[..items.len()], members.current);
    let (items, companions, scratch) = (Split::new(items), Split::new(companions), Split::new(scratch));
    dispatcher.run(batch.len(), cost, &|worker, run| {
        // SAFETY: there is an entry for each worker, and no overlapping call has this number.
        let scratch = unsafe { scratch.claim(worker) };
        let mut run = batch[run].iter().copied().peekable();
        while let Some(index) = run.next() {
            // SAFETY: each position comes once, `admit` found the indices distinct and in range
            // of both slices, and `Others` refuses members.
            let item = unsafe { (items.claim(index as usize), companions.claim(index as usize)) };
            task(scratch, index, item, items.others(stamps, running, run.peek().copied()));
        }
    });
}

/// Runs `task` on every item.
pub(crate) fn all<T: Send>(
    dispatcher: &mut Dispatcher,
    items: &mut [T],
    cost: u64,
    task: impl Fn(usize, &mut T) + Sync,
) {
    let count = items.len();
    let items = Split::new(items);
    dispatcher.run(count, cost, &|_, run| {
        for index in run {
            // SAFETY: each position comes once and is below `count`.
            task(index, unsafe { items.claim(index) });
        }
    });
}

#[cfg(test)]
mod tests {
    use super::Members;

    #[test]
    fn old_stamps_are_forgotten_when_the_counter_wraps() {
        let mut members = Members::default();
        members.admit(&[0], 3);
        members.current = u32::MAX;
        members.admit(&[1], 3);
        let running: Vec<_> = members.stamps.iter().map(|&s| s == members.current).collect();
        assert_eq!(running, [false, true, false]);
    }
}
