//! The kernel's refusals as the exceptions of `emberfield.errors`.

use std::fmt::Display;

use emberfield::Error;
use pyo3::{PyErr, import_exception};

import_exception!(emberfield.errors, InvalidError);
import_exception!(emberfield.errors, LimitError);
import_exception!(emberfield.errors, OutsideWorldError);
import_exception!(emberfield.errors, PoisonedError);
import_exception!(emberfield.errors, StaleBodyError);
import_exception!(emberfield.errors, UnavailableError);
import_exception!(emberfield.errors, UnknownError);
import_exception!(emberfield.errors, UnreadableError);

pub fn raised(error: Error) -> PyErr {
    of_kind(&error, error.to_string())
}

pub fn raised_by_scene(error: emberfield_scene::Error) -> PyErr {
    let message = error.to_string();
    match error {
        emberfield_scene::Error::Refused { cause, .. } => of_kind(&cause, message),
        emberfield_scene::Error::Io { cause, .. } => std::io::Error::new(cause.kind(), message).into(),
        _ => UnreadableError::new_err(message),
    }
}

fn of_kind(error: &Error, message: String) -> PyErr {
    match error.cause() {
        Error::Unknown { .. } => UnknownError::new_err(message),
        Error::OutsideWorld { .. } => OutsideWorldError::new_err(message),
        Error::Limit { .. } => LimitError::new_err(message),
        Error::StaleBody(_) => StaleBodyError::new_err(message),
        Error::Unreadable(_) => UnreadableError::new_err(message),
        Error::Unavailable(_) => UnavailableError::new_err(message),
        Error::Poisoned => PoisonedError::new_err(message),
        _ => InvalidError::new_err(message),
    }
}

pub fn invalid(cause: impl Display) -> PyErr {
    InvalidError::new_err(cause.to_string())
}
