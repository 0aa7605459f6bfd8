//! What a block becomes when it burns down. Every name given out is a block or `air`.

use std::collections::BTreeMap;

use crate::diagnostics::Warnings;
use crate::properties::{AMOUNT, Definitions, Properties};
use crate::tree::{Id, Tree};

/// The properties that name a downgrade, the stronger first.
const PROPERTIES: [&str; 2] = ["FireDowngradeBlock", "DowngradeBlock"];
const AIR: &str = "air";

type Weights<'a> = BTreeMap<&'a str, f64>;

pub struct Downgrades<'a> {
    blocks: &'a Definitions<'a>,
    placeholders: Definitions<'a>,
    /// Only placeholders that a block burns into are read, so the rest cannot warn.
    draws: BTreeMap<Id, Weights<'a>>,
}

impl<'a> Downgrades<'a> {
    pub fn new(blocks: &'a Definitions, placeholders: &'a Tree, warnings: &mut Warnings) -> Self {
        let placeholders = Definitions::read(placeholders, "placeholder", "name", warnings);
        Self { blocks, placeholders, draws: BTreeMap::new() }
    }

    /// The block's `burns_into` and `burns_into_one_of`, of which at most one is given.
    pub fn of(&mut self, block: &Properties<'a>, warnings: &mut Warnings) -> (Option<&'a str>, Option<Weights<'a>>) {
        let mut fallback = None;
        for property in PROPERTIES {
            let Some(value) = block.get(property) else { continue };
            let name = value.trimmed();
            // A placeholder usually has a block of its name too, which only stands in for it.
            let fault = if let Some(id) = self.placeholders.find(name) {
                let read = || weights(self.placeholders.tree, id, self.blocks, warnings);
                let weights = self.draws.entry(id).or_insert_with(read);
                if !weights.is_empty() {
                    return (None, Some(weights.clone()));
                }
                "is a placeholder with nothing to draw"
            } else if is_block(self.blocks, name) {
                return (Some(name), None);
            } else {
                "is no block or placeholder"
            };
            warnings.add(&value.origin, format!("{property} is ignored: `{name}` {fault}"));
            fallback = Some(AIR);
        }
        (fallback, None)
    }
}

fn is_block(blocks: &Definitions, name: &str) -> bool {
    name == AIR || blocks.position(name).is_some()
}

fn weights<'a>(tree: &'a Tree, id: Id, blocks: &Definitions, warnings: &mut Warnings) -> Weights<'a> {
    let mut weights = Weights::new();
    for entry in tree.children_tagged(id, "block").map(|id| &tree[id]) {
        let name = entry.value("name").unwrap_or_default().trim();
        let prob = entry.attribute("prob").and_then(|prob| AMOUNT.read("prob", prob, warnings));
        let weight = prob.unwrap_or(1.0);
        if !is_block(blocks, name) {
            warnings.add(&entry.origin, format!("placeholder entry `{name}` is no block"));
        } else if weight > 0.0 {
            let total = weights.entry(name).or_default();
            *total = (*total + weight).min(f64::MAX);
        }
    }
    weights
}
