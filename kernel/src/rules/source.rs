//! Reads TOML or JSON into one tree, and finds the line that an error is about.
//!
//! Both formats, and both spellings of keys, meet here, so every document is decoded by one path.

use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny};
use serde_json::{Map, Value};
use serde_path_to_error::Segment;

use super::Document;
use crate::error::{Error, Path, PathStep, Result, at_most};
use crate::limits;

/// Keys whose tables are keyed by the user's own names, which keep their spelling.
const NAME_TABLES: [&str; 4] = ["mix", "materials", "tag_materials", "burns_into_one_of"];
/// The GripForge dialect's names for ours.
const SYNONYMS: [(&str, &str); 4] =
    [("element_materials", "material"), ("element_rules", "rule"), ("element_climates", "climate"), ("entity", "body")];

/// The text of a document, and the tree that it spells.
#[derive(Clone, Debug)]
pub struct Source {
    text: String,
    /// The document, with keys in snake case and whole numbers as integers.
    pub tree: Map<String, Value>,
}

impl Source {
    /// Parses JSON if the text opens with a brace, and TOML if not.
    pub fn parse(text: &str) -> Result<Self> {
        at_most("bytes in a document", text.len(), limits::DOCUMENT_BYTES)?;
        let mut source = Self { text: text.trim_start_matches('\u{feff}').to_owned(), tree: Map::new() };
        let tree = match source.read(std::marker::PhantomData::<Tree>) {
            Ok(Tree(tree)) => tree,
            Err((line, message)) => {
                return Err(Error::At { line, path: Path::default(), cause: Error::Invalid(message).into() });
            }
        };
        if let Value::Object(tree) = normalise(tree, true).map_err(|error| source.locate(error))? {
            source.tree = tree;
        }
        Ok(source)
    }

    /// Decodes the whole document. An error carries its line.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        decode(Value::Object(self.tree.clone())).map_err(|error| self.locate(error))
    }

    /// Adds the line to an error whose path leads into this document.
    pub fn locate(&self, error: Error) -> Error {
        let Error::At { line: None, path, cause } = error else { return error };
        let mut steps = Vec::new();
        let mut value: Option<&Value> = None;
        for step in &path.0 {
            let (step, next) = match (step, value) {
                (PathStep::Key(id), Some(Value::Array(list))) => {
                    let Some(index) = list.iter().rposition(|entry| entry["id"] == *id) else {
                        return Error::At { line: None, path, cause };
                    };
                    (PathStep::Index(index), list.get(index))
                }
                // A list that is given as its one entry has no step for that entry.
                (PathStep::Key(id), Some(entry)) if steps.len() == 1 && entry["id"] == *id => continue,
                (PathStep::Index(0), Some(Value::Object(_))) => continue,
                (PathStep::Key(key), None) if steps.is_empty() => (step.clone(), self.tree.get(key)),
                (PathStep::Key(key), _) => (step.clone(), value.and_then(|table| table.get(key))),
                (&PathStep::Index(index), _) => (step.clone(), value.and_then(|list| list.get(index))),
            };
            steps.push(step);
            value = next;
        }
        let mut deepest_first = (1..=steps.len()).rev();
        let line = deepest_first.find_map(|depth| self.read(StopAt(&steps[..depth])).err()?.0);
        Error::At { line, path, cause }
    }

    fn read<'a, S: DeserializeSeed<'a>>(&'a self, seed: S) -> Result<S::Value, (Option<usize>, String)> {
        let opening = self.text.trim_start();
        if opening.starts_with("//") || opening.starts_with("/*") {
            let line = self.text[..=self.text.len() - opening.len()].lines().count();
            return Err((Some(line), "JSON has no comments, and those of TOML start with `#`".to_owned()));
        }
        if opening.starts_with('{') {
            let mut reader = serde_json::Deserializer::from_str(&self.text);
            let value = seed.deserialize(&mut reader).and_then(|value| reader.end().map(|()| value));
            return value.map_err(|error| {
                let message = error.to_string();
                (Some(error.line()), message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned())
            });
        }
        toml::Deserializer::parse(&self.text).and_then(|reader| seed.deserialize(reader)).map_err(|error| {
            let line =
                error.span().map(|span| self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1);
            (line, error.message().to_owned())
        })
    }
}

/// Decodes part of a [`Source`]'s tree. An error carries its path, and the nearest key to an unknown one.
pub fn decode<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let step = |segment: &Segment| match segment {
            Segment::Seq { index } => Some(PathStep::Index(*index)),
            Segment::Map { key } => Some(PathStep::Key(key.clone())),
            _ => None,
        };
        let mut path: Vec<_> = error.path().iter().filter_map(step).collect();
        let message = error.inner().to_string();
        // Serde names the unknown word and then the known ones, each in backticks.
        let mut quoted = message.split('`').skip(1).step_by(2);
        let cause = match quoted.next() {
            Some(key) if message.starts_with("unknown field") => {
                path.extend(Some(key.into()).filter(|key| path.last() != Some(key)));
                Error::unknown("key", key, quoted)
            }
            Some(name) if message.starts_with("unknown variant") => Error::unknown("name", name, quoted),
            _ => Error::Invalid(message.clone()),
        };
        Error::At { line: None, path: Path(path), cause: cause.into() }
    })
}

/// The document that gives each dotted key its value. A key that names no table is in `settings`.
pub(crate) fn document_of_settings(pairs: &[(&str, &Value)]) -> Result<Document> {
    let mut document = Value::Object(Map::new());
    for &(key, value) in pairs {
        at_most("parts in a dotted key", key.split('.').count(), 3)?;
        let first = our_spelling(key.split('.').next().unwrap_or_default());
        let has_table = ["settings", "fire_checks", "explosions"].contains(&&*first);
        let mut place = &mut document;
        for key in (!has_table).then_some("settings").into_iter().chain(key.split('.')) {
            let table = place.as_object_mut().ok_or_else(|| Error::invalid("is set twice").within(key))?;
            place = table.entry(key).or_insert_with(|| Map::new().into());
        }
        *place = value.clone();
    }
    decode(normalise(document, true)?)
}

fn our_spelling(key: &str) -> String {
    let mut spelt = String::new();
    for letter in key.chars() {
        if letter.is_ascii_uppercase() && !spelt.is_empty() {
            spelt.push('_');
        }
        spelt.push(letter.to_ascii_lowercase());
    }
    SYNONYMS.iter().find(|(theirs, _)| *theirs == spelt).map_or(spelt, |(_, ours)| (*ours).to_owned())
}

fn normalise(value: Value, respell: bool) -> Result<Value> {
    Ok(match value {
        Value::Number(number) => match number.as_f64() {
            Some(float) if number.is_f64() && float.fract() == 0.0 && float.abs() < 1e15 => (float as i64).into(),
            _ => number.into(),
        },
        Value::Array(list) => {
            let entry = |(index, entry)| normalise(entry, true).map_err(|error| error.within(PathStep::Index(index)));
            list.into_iter().enumerate().map(entry).collect::<Result<_>>()?
        }
        Value::Object(table) => {
            let mut ours = Map::new();
            for (key, value) in table {
                let key = if respell { our_spelling(&key) } else { key };
                let value = normalise(value, !NAME_TABLES.contains(&&*key)).map_err(|error| error.within(&*key))?;
                if ours.insert(key.clone(), value).is_some() {
                    return Err(Error::invalid("is given twice, in two spellings").within(&*key));
                }
            }
            ours.into()
        }
        other => other,
    })
}

/// A JSON value that refuses what `Value` would silently lose: NaN, infinity and repeated keys.
struct Tree(Value);

impl<'a> serde::Deserialize<'a> for Tree {
    fn deserialize<D: de::Deserializer<'a>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_any(Tree(Value::Null)).map(Tree)
    }
}

macro_rules! visit_as_is {
    ($($method:ident $kind:ty),*) => {$(
        fn $method<E>(self, value: $kind) -> Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'a> de::Visitor<'a> for Tree {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a value")
    }

    visit_as_is!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_str &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        if value.is_finite() { Ok(value.into()) } else { Err(E::custom(format!("{value} is not a finite number"))) }
    }

    fn visit_seq<A: de::SeqAccess<'a>>(self, mut list: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).map(|entry| entry.map(|Tree(value)| value)).collect()
    }

    fn visit_map<A: de::MapAccess<'a>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut table = Map::new();
        while let Some((key, Tree(value))) = entries.next_entry::<String, _>()? {
            if table.insert(key.clone(), value).is_some() {
                return Err(de::Error::custom(format!("the key `{key}` is given twice")));
            }
        }
        Ok(table.into())
    }
}

/// Fails on reaching the end of a path, which makes the parser say where that is.
struct StopAt<'p>(&'p [PathStep]);

impl<'a> DeserializeSeed<'a> for StopAt<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'a>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'a> de::Visitor<'a> for StopAt<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("more of the path")
    }

    fn visit_seq<A: de::SeqAccess<'a>>(self, mut list: A) -> Result<(), A::Error> {
        let (step, rest) = self.0.split_first().ok_or_else(|| de::Error::custom("found"))?;
        for index in 0.. {
            let more = match *step == PathStep::Index(index) {
                true => list.next_element_seed(StopAt(rest))?.is_some(),
                false => list.next_element::<IgnoredAny>()?.is_some(),
            };
            if !more {
                break;
            }
        }
        Ok(())
    }

    fn visit_map<A: de::MapAccess<'a>>(self, mut table: A) -> Result<(), A::Error> {
        let (step, rest) = self.0.split_first().ok_or_else(|| de::Error::custom("found"))?;
        while let Some(key) = table.next_key::<String>()? {
            if matches!(step, PathStep::Key(wanted) if *wanted == key || *wanted == our_spelling(&key)) {
                table.next_value_seed(StopAt(rest))?;
            } else {
                table.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
