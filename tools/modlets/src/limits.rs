//! The bounds on input. The unmodded game uses a few percent of each, or less.

use crate::Cause;

/// Bytes in one file.
pub const FILE_BYTES: usize = 64 << 20;
/// Levels of XML elements, before and after patching.
pub const ELEMENT_DEPTH: usize = 64;
/// Files in one chain of `include`s.
pub const INCLUDE_DEPTH: usize = 16;
/// `include`s reached from one of a modlet's files.
pub const INCLUDES: usize = 4096;
/// Ancestors of one block.
pub const EXTENDS_DEPTH: usize = 256;
/// Bytes that one game file may grow to through patches, includes or inheritance.
pub const EXPANDED_BYTES: usize = 512 << 20;
/// Levels of brackets and signs in an XPath or a condition.
pub const EXPRESSION_DEPTH: usize = 32;
/// Nodes visited and operations done for one XPath.
pub const XPATH_STEPS: usize = 50_000_000;

/// Refuses an `amount` of `what` above `limit`.
pub(crate) fn check(amount: usize, limit: usize, what: &'static str) -> Result<(), Cause> {
    if amount > limit { Err(Cause::Limit { what, limit }) } else { Ok(()) }
}

/// Counts bytes against [`EXPANDED_BYTES`], so that a small file cannot multiply without end.
#[derive(Default)]
pub(crate) struct Growth(usize);

impl Growth {
    pub fn add(&mut self, bytes: usize) -> Result<(), Cause> {
        self.0 = self.0.saturating_add(bytes);
        check(self.0, EXPANDED_BYTES, "bytes after patches, includes and inheritance")
    }
}
