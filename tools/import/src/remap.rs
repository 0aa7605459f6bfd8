//! A scene's own choice of materials for a model, by palette index or block name pattern.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use wildmatch::WildMatch;

use crate::error::abridge;
use crate::minecraft::{block_name, block_properties};
use crate::{Entry, Model, Problem, Source, Warning};

impl Model {
    /// Applies a table of keys and material names.
    ///
    /// A key is a `.vox` palette index, or a block name in which `*` stands for any text, with or
    /// without its namespace, and optionally some of its state: `*_log`, `campfire[lit=true]`.
    /// Where several keys match, the one with the most characters other than `*` wins, and then
    /// the last. A mapped entry gives up its blast resistance for that of its new material.
    ///
    /// A key that matches nothing is refused, and the model is then unchanged.
    pub fn remap<K: AsRef<str>, M: AsRef<str>>(
        &mut self,
        table: impl IntoIterator<Item = (K, M)>,
    ) -> Result<(), Problem> {
        let mut table: Vec<_> =
            table.into_iter().map(|(key, material)| (Key::new(key.as_ref()), key, material)).collect();
        table.sort_by_key(|(key, ..)| key.precision());

        let mut chosen = vec![None; self.palette.len()];
        for (key, text, material) in &table {
            let mut matched = false;
            for (choice, _) in chosen.iter_mut().zip(&self.palette).filter(|(_, e)| key.matches(e)) {
                *choice = Some(material.as_ref());
                matched = true;
            }
            if !matched {
                let present = abridge(&self.keys_like(key));
                return Err(Problem::UnmatchedKey { key: text.as_ref().into(), present });
            }
        }

        let mut mapped_blocks = BTreeSet::new();
        for (entry, material) in self.palette.iter_mut().zip(chosen) {
            let Some(material) = material else { continue };
            entry.material = material.into();
            entry.resistance = None;
            if let Source::Block(state) = &entry.source {
                mapped_blocks.insert(block_name(state));
            }
        }
        self.warnings.retain_mut(|warning| match warning {
            Warning::UnknownBlocks(names) => {
                names.retain(|name| !mapped_blocks.contains(name.as_str()));
                !names.is_empty()
            }
            _ => true,
        });
        Ok(())
    }

    /// The keys of this model's entries, those that begin or end like `key` first.
    fn keys_like(&self, key: &Key) -> Vec<String> {
        let keys = self.palette.iter().filter_map(|entry| match &entry.source {
            Source::Vox { index, .. } => Some(index.to_string()),
            Source::Block(state) => Some(without_namespace(block_name(state)).into()),
            Source::Material => None,
        });
        let mut keys = Vec::from_iter(BTreeSet::from_iter(keys));
        let wanted = without_namespace(block_name(&key.text));
        let same = |(a, b): &(u8, u8)| a == b;
        keys.sort_by_cached_key(|name| {
            let start = name.bytes().zip(wanted.bytes()).take_while(same).count();
            Reverse(start + name.bytes().rev().zip(wanted.bytes().rev()).take_while(same).count())
        });
        keys
    }
}

/// One key of a `materials` table.
struct Key {
    text: String,
    name: WildMatch,
}

impl Key {
    fn new(text: &str) -> Self {
        let text = text.to_ascii_lowercase().replace(' ', "");
        Self { name: WildMatch::new(block_name(&text)), text }
    }

    fn precision(&self) -> usize {
        self.text.trim_start_matches("minecraft:").chars().filter(|&c| c != '*').count()
    }

    fn matches(&self, entry: &Entry) -> bool {
        // `"*" = "wood"` means the build, not the cave air around it.
        if entry.is_air() && self.text.contains('*') {
            return false;
        }
        match &entry.source {
            Source::Vox { index, .. } => self.name.matches(&index.to_string()),
            Source::Block(state) => {
                let name = block_name(state);
                (self.name.matches(name) || self.name.matches(without_namespace(name)))
                    && block_properties(&self.text)
                        .all(|wanted| block_properties(state).any(|property| property == wanted))
            }
            Source::Material => false,
        }
    }
}

fn without_namespace(name: &str) -> &str {
    name.split_once(':').map_or(name, |(_, name)| name)
}
