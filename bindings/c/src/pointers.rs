//! The caller's pointers as references. Null and misaligned ones are refused here, by the argument's name.
//!
//! # Safety
//! Each function needs any other pointer to be valid for `'a`, as the header demands.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{Outcome, Status};

fn check<T>(name: &str, pointer: *const T, count: usize) -> Outcome {
    if pointer.is_null() || !pointer.is_aligned() {
        let fault = if pointer.is_null() { "NULL" } else { "misaligned" };
        return Err(Status::BadPointer.because(format_args!("`{name}` is {fault}")));
    }
    let too_long = |_| Status::Limit.because(format_args!("`{name}` cannot have {count} items"));
    std::alloc::Layout::array::<T>(count).map(drop).map_err(too_long)
}

pub(crate) unsafe fn one<'a, T>(name: &str, pointer: *const T) -> Outcome<&'a T> {
    check(name, pointer, 1)?;
    // SAFETY: it is not null, so it is valid.
    Ok(unsafe { &*pointer })
}

/// A place for a result. Taken before the work, so that a bad pointer changes nothing.
pub(crate) unsafe fn result<'a, T>(name: &str, pointer: *mut T) -> Outcome<&'a mut MaybeUninit<T>> {
    check(name, pointer, 1)?;
    // SAFETY: it is not null, so it is valid and aliases nothing.
    Ok(unsafe { &mut *pointer.cast() })
}

/// A place for a result that the caller may decline.
pub(crate) unsafe fn optional<'a, T>(name: &str, pointer: *mut T) -> Outcome<Option<&'a mut MaybeUninit<T>>> {
    // SAFETY: the same contract.
    (!pointer.is_null()).then(|| unsafe { result(name, pointer) }).transpose()
}

pub(crate) unsafe fn array<'a, T>(name: &str, pointer: *const T, count: usize) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(name, pointer, count)?;
    // SAFETY: it is not null, so it points at `count` items.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// An array to fill. It may be uninitialised: `T` has no invalid value and no destructor, and is never read.
pub(crate) unsafe fn buffer<'a, T: Copy>(name: &str, pointer: *mut T, count: usize) -> Outcome<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(name, pointer, count)?;
    // SAFETY: it is not null, so it points at `count` items and aliases nothing.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer, count) })
}

pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Outcome<&'a str> {
    check(name, pointer, 1)?;
    // SAFETY: it is not null, so it ends in a zero.
    let text = unsafe { CStr::from_ptr(pointer) };
    text.to_str().map_err(|error| Status::Invalid.because(format_args!("`{name}` is not UTF-8: {error}")))
}

pub(crate) unsafe fn optional_text<'a>(name: &str, pointer: *const c_char) -> Outcome<Option<&'a str>> {
    // SAFETY: the same contract.
    (!pointer.is_null()).then(|| unsafe { text(name, pointer) }).transpose()
}

pub(crate) fn check_room(name: &str, capacity: usize, needed: u64) -> Outcome {
    if (capacity as u64) < needed {
        return Err(Status::ShortBuffer.because(format_args!("`{name}` holds {capacity} items, not {needed}")));
    }
    Ok(())
}

/// Hands over a list in the way that the header describes.
pub(crate) unsafe fn list<T: Copy>(
    items: impl ExactSizeIterator<Item = T>,
    out: *mut T,
    capacity: usize,
    count: *mut usize,
) -> Outcome {
    // SAFETY: the same contract.
    let (places, count) = unsafe { (buffer("out", out.cast::<MaybeUninit<T>>(), capacity)?, result("count", count)?) };
    count.write(items.len());
    if !out.is_null() {
        check_room("out", capacity, items.len() as u64)?;
        places.iter_mut().zip(items).for_each(|(place, item)| *place = MaybeUninit::new(item));
    }
    Ok(())
}

/// Gives the caller a new handle, or null if `make` fails.
pub(crate) unsafe fn hand_out<T>(out: *mut *mut T, make: impl FnOnce() -> Outcome<T>) -> Outcome {
    // SAFETY: the same contract.
    let out = unsafe { result("out", out) }?.write(std::ptr::null_mut());
    *out = Box::into_raw(Box::new(make()?));
    Ok(())
}

/// Takes back a handle from [`hand_out`], which the caller then never uses again.
pub(crate) unsafe fn take_back<T>(handle: *mut T) -> Option<Box<T>> {
    // SAFETY: a live handle came from `Box::into_raw`.
    (!handle.is_null()).then(|| unsafe { Box::from_raw(handle) })
}
