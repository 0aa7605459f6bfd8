//! Emberfield for C. Doc comments on exported items are copied into `emberfield.h`.
//!
//! # Safety
//! Every exported function has the one contract that opens the header: a pointer is null or valid for the
//! call, and an array is as long as its count and overlaps no other argument. `pointers` turns that
//! into references, `status::guard` stops panics, and `lock` refuses calls that would alias a handle.

#![expect(unsafe_code, reason = "this is the C boundary")]

mod bodies;
mod bytes;
mod callbacks;
mod cells;
mod documents;
mod history;
mod lock;
mod pointers;
mod status;
mod tick;
mod world;
