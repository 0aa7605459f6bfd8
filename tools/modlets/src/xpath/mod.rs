//! XPath 1.0 over elements and attributes.
//!
//! It runs on the tree that patches change, so that nothing is rebuilt between patches. What it
//! lacks (text and comment nodes, namespaces, variables, the `following` and `preceding` axes) is
//! refused by name.

mod evaluate;
mod functions;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

use crate::tokens::Parsed;
use crate::tree::{DOCUMENT, Id, Tree};

/// A selected element, or one of its attributes by position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hit {
    pub element: Id,
    pub attribute: Option<usize>,
}

impl From<Id> for Hit {
    fn from(element: Id) -> Self {
        Self { element, attribute: None }
    }
}

/// What `xpath` selects in `tree`, in document order.
pub fn select(tree: &Tree, xpath: &str) -> Parsed<Vec<Hit>> {
    let expression = syntax::parse(xpath)?;
    let focus = evaluate::Focus { hit: DOCUMENT.into(), position: 1, size: 1 };
    evaluate::Evaluator::new(tree).evaluate(&expression, focus)?.nodes()
}
