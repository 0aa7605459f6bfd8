//! How a call ends: a status, and for a failure a message that the same thread can fetch.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use emberfield::Error;

/// How a call ended. A refused call changes nothing, and `ember_last_error` gives the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    /// It worked.
    Ok = 0,
    /// A pointer was NULL or misaligned.
    BadPointer = 1,
    /// An array was too short.
    ShortBuffer = 2,
    /// The handle is in use, by another thread or by the call that is running this hook.
    Busy = 3,
    /// A value or a document makes no sense.
    Invalid = 4,
    /// Nothing has that name or material id.
    Unknown = 5,
    /// A cell is beyond the world's size.
    OutsideWorld = 6,
    /// A limit or the memory budget would be passed.
    Limit = 7,
    /// The body is gone, or never was.
    StaleBody = 8,
    /// A file, save, region, delta or replay cannot be read.
    Unreadable = 9,
    /// The SIMD level or the threads cannot be had.
    Unavailable = 10,
    /// The library has a bug. Restore a snapshot, load a save or free the world.
    Panic = 11,
    /// A replay did not reach its recorded hash. The world is left at that tick.
    Diverged = 12,
}

pub(crate) struct Failure(Status, String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Status {
    pub(crate) fn because(self, cause: impl Display) -> Failure {
        Failure(self, cause.to_string())
    }

    pub(crate) fn of(error: &Error) -> Self {
        match error.cause() {
            Error::Unknown { .. } => Self::Unknown,
            Error::OutsideWorld { .. } => Self::OutsideWorld,
            Error::Limit { .. } => Self::Limit,
            Error::StaleBody(_) => Self::StaleBody,
            Error::Unreadable(_) => Self::Unreadable,
            Error::Unavailable(_) => Self::Unavailable,
            Error::Poisoned => Self::Panic,
            _ => Self::Invalid,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Status::of(&error).because(error)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function, so that no panic leaves it.
pub(crate) fn guard(call: impl FnOnce() -> Outcome) -> Status {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Status::Panic.because(format_args!("panic: {}", message.unwrap_or_default())))
    });
    let Err(Failure(status, message)) = outcome else { return Status::Ok };
    // The host's own thread-local destructors may call in after ours has run.
    LAST_ERROR.try_with(|last| last.replace(CString::new(message.replace('\0', "\\0")).unwrap_or_default())).ok();
    status
}

/// Why this thread's last failed call failed. Never NULL, and valid until its next failure.
#[unsafe(no_mangle)]
pub extern "C" fn ember_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("out of {}", "\0bounds".to_owned())), Status::Panic);
        assert_eq!(LAST_ERROR.take().to_str(), Ok("panic: out of \\0bounds"));
    }
}
