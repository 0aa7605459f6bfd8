//! XPath's four types and the conversions between them.

use std::borrow::Cow;

use super::Hit;
use crate::tokens::Parsed;
use crate::tree::Tree;

pub enum Value<'a> {
    Nodes(Vec<Hit>),
    Text(Cow<'a, str>),
    Number(f64),
    Bool(bool),
}

impl Hit {
    pub(super) fn name(self, tree: &Tree) -> &str {
        let element = &tree[self.element];
        self.attribute.map_or(&element.tag, |index| &element.attributes[index].name)
    }

    /// The game keeps all its data in attributes, so an element's string is its own text alone.
    pub(super) fn text(self, tree: &Tree) -> &str {
        let element = &tree[self.element];
        self.attribute.map_or(&element.text, |index| &element.attributes[index].value)
    }
}

impl<'a> Value<'a> {
    pub fn nodes(self) -> Parsed<Vec<Hit>> {
        match self {
            Self::Nodes(nodes) => Ok(nodes),
            _ => Err("expected a path, found a value".into()),
        }
    }

    pub fn truth(&self) -> bool {
        match self {
            Self::Nodes(nodes) => !nodes.is_empty(),
            Self::Text(text) => !text.is_empty(),
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Bool(truth) => *truth,
        }
    }

    pub fn text(&self, tree: &'a Tree) -> Cow<'a, str> {
        match self {
            Self::Nodes(nodes) => nodes.first().map_or("", |hit| hit.text(tree)).into(),
            Self::Text(text) => text.clone(),
            // Adding zero turns -0 into 0.
            Self::Number(number) => (number + 0.0).to_string().replace("inf", "Infinity").into(),
            Self::Bool(truth) => truth.to_string().into(),
        }
    }

    pub fn number(&self, tree: &'a Tree) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Bool(truth) => f64::from(*truth),
            _ => {
                let text = self.text(tree);
                let plain = |text: &&str| text.bytes().all(|b| b"0123456789.-".contains(&b));
                Some(text.trim()).filter(plain).and_then(|t| t.parse().ok()).unwrap_or(f64::NAN)
            }
        }
    }
}
