//! The scheduler's contracts, through its public API.

mod batches;
mod executors;
mod faults;
mod hosts;
mod measuring;
