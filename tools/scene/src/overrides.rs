//! `KEY=VALUE` changes to a scene's tree. They are checked with the rest of it, when it is built.

use emberfield::rules::{Document, Settings, Source};
use emberfield::{Error, PathStep, Result};
use serde_json::{Map, Value, json};

use crate::error::invalid;
use crate::plan::Plan;

/// The sections whose entries have an `id`, and can be added by naming one.
const DEFINITIONS: &[&str] = Document::SECTIONS.split_at(3).1;
const DEEPEST_KEY: usize = 16;

/// A change that has been made, kept so that an error in its value is not blamed on the file.
#[derive(Clone, Debug)]
pub struct Override {
    pub assignment: String,
    /// Each key, with its place if it led into a list.
    steps: Vec<(String, Option<usize>)>,
}

impl Override {
    pub fn label(assignment: &str) -> String {
        format!("--set {assignment}")
    }

    /// Changes `tree`, unless the assignment is refused.
    pub fn apply(assignment: &str, tree: &mut Map<String, Value>) -> Result<Self> {
        let (path, value) = assignment.split_once('=').ok_or_else(|| invalid("expected KEY=VALUE"))?;
        let mut keys: Vec<&str> = path.split(['.', '[', ']']).map(str::trim).filter(|key| !key.is_empty()).collect();
        if !(1..=DEEPEST_KEY).contains(&keys.len()) {
            return Err(invalid(format!("a key has from 1 to {DEEPEST_KEY} parts")));
        }
        // `wind` is both a setting and a list of zones; numbers mean the setting.
        let is_section =
            Plan::keys().any(|key| key == keys[0]) && !(keys.len() == 1 && parse_value(value.trim())[0].is_number());
        if !is_section && json!(Settings::default()).get(keys[0]).is_some() {
            keys.insert(0, "settings");
        }

        let mut changed = Value::Object(tree.clone());
        let (mut place, mut steps) = (&mut changed, Vec::new());
        for (depth, &key) in keys.iter().enumerate() {
            let may_add = depth == 1 && DEFINITIONS.contains(&keys[0]);
            if place.is_null() {
                *place = if may_add { json!([]) } else { json!({}) };
            }
            let (next, index) = match place {
                Value::Object(table) => (table.entry(key).or_insert(Value::Null), None),
                Value::Array(list) => entry(list, key, may_add).map(|index| (&mut list[index], Some(index)))?,
                _ => return Err(invalid(format!("`{}` has no keys", keys[..depth].join(".")))),
            };
            steps.push((key.to_owned(), index));
            place = next;
        }
        *place = parse_value(value.trim());
        *tree = changed.as_object_mut().map_or_default(std::mem::take);
        Ok(Self { assignment: assignment.to_owned(), steps })
    }

    /// Whether `error` is about the value that this set.
    pub fn explains(&self, error: &Error) -> bool {
        let Error::At { path, .. } = error else { return false };
        let agrees = |(step, (key, index)): (&PathStep, &(String, Option<usize>))| match step {
            PathStep::Key(name) => name == key,
            PathStep::Index(place) => Some(*place) == *index,
        };
        !path.0.is_empty() && path.0.iter().zip(&self.steps).all(agrees)
    }
}

/// The place in `list` of the entry with this number, `id` or `name`.
fn entry(list: &mut Vec<Value>, key: &str, may_add: bool) -> Result<usize> {
    let named = list.iter().rposition(|entry| entry["id"] == key || entry["name"] == key);
    match (named, key.parse::<usize>()) {
        (Some(index), _) => Ok(index),
        (None, Ok(index)) if index < list.len() => Ok(index),
        (None, Err(_)) if may_add => {
            list.push(json!({ "id": key }));
            Ok(list.len() - 1)
        }
        _ => Err(invalid(format!("the list has {} entries, counted from 0, and none is `{key}`", list.len()))),
    }
}

/// A TOML value, in which a list needs no brackets and a word no quotes.
fn parse_value(text: &str) -> Value {
    let toml = Source::parse(&format!("value = {text}")).ok().and_then(|mut source| source.tree.remove("value"));
    // TOML's integers stop short of the largest seeds.
    text.parse::<u64>().ok().map(Value::from).or(toml).unwrap_or_else(|| {
        let bracketed = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
        match bracketed.or(text.contains(',').then_some(text)) {
            Some(list) => list.split(',').map(|entry| parse_value(entry.trim_matches([' ', '[', ']']))).collect(),
            None => text.into(),
        }
    })
}
