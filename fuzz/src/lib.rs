//! The determinism fuzzer. A seed draws a [`Case`]; [`check`] runs it plainly under the eye of the
//! reference model and a mirror, and then again in every [`Variant`], comparing each tick; [`shrink`]
//! makes a failing case small.

mod case;
mod coverage;
mod draw;
mod oracle;
mod shrink;
mod trace;
mod variant;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use case::Case;
pub use coverage::{Coverage, Feature};
pub use shrink::shrink;
use trace::Trace;
pub use variant::Variant;

/// A broken promise.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The way of running the case that differed from the plain one, or `None` if the plain one was wrong.
    pub variant: Option<Variant>,
    /// What was wrong.
    pub message: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.variant {
            Some(variant) => write!(out, "{variant:?}: {}", self.message),
            None => write!(out, "the plain run: {}", self.message),
        }
    }
}

/// Runs a case plainly and in each of `variants`, and returns what it exercised.
pub fn check(case: &Case, variants: &[Variant]) -> Result<Coverage, Failure> {
    let (trace, coverage) = attempt(None, || Trace::record(case))?;
    for &variant in variants {
        attempt(Some(variant), || variant.run(case, &trace))?;
    }
    Ok(coverage)
}

/// A panic is a failure like any other.
fn attempt<T>(variant: Option<Variant>, run: impl FnOnce() -> Result<T, String>) -> Result<T, Failure> {
    let result = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(format!("panicked: {}", text.unwrap_or_default()))
    });
    result.map_err(|message| Failure { variant, message })
}
