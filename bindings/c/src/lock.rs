//! Rust's borrowing rule, checked at run time. It never waits, so a hook that calls its own world is
//! refused and cannot deadlock.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult};

use crate::status::{Outcome, Status};

#[derive(Default)]
pub(crate) struct Lock<T>(RwLock<T>);

impl<T: Send + Sync> Lock<T> {
    pub fn new(value: T) -> Self {
        Self(RwLock::new(value))
    }

    pub fn read(&self) -> Outcome<RwLockReadGuard<'_, T>> {
        unless_busy(self.0.try_read())
    }

    pub fn write(&self) -> Outcome<RwLockWriteGuard<'_, T>> {
        unless_busy(self.0.try_write())
    }
}

fn unless_busy<G>(attempt: TryLockResult<G>) -> Outcome<G> {
    match attempt {
        Ok(guard) => Ok(guard),
        // The world itself knows when a panic has left it unusable, and can still be restored.
        Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => {
            Err(Status::Busy.because("it is in use, by another thread or by the call that is running this hook"))
        }
    }
}
