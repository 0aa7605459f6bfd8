//! Named definitions, their `<property>` children, and the types that values are read as.
//! A value of the wrong type gives a warning at the line that wrote it, and counts as absent.

use std::collections::{BTreeMap, HashMap};

use crate::diagnostics::Warnings;
use crate::tree::{Attribute, Element, Id, ROOT, Tree};

/// The root's children of one kind. A later definition of a name replaces the earlier one.
pub struct Definitions<'a> {
    pub tree: &'a Tree,
    pub list: Vec<(&'a str, Id)>,
    positions: HashMap<&'a str, usize>,
}

impl<'a> Definitions<'a> {
    pub fn read(tree: &'a Tree, tag: &str, key: &str, warnings: &mut Warnings) -> Self {
        let (mut list, mut positions) = (Vec::new(), HashMap::new());
        for &id in tree.children(ROOT) {
            let element = &tree[id];
            if element.tag != tag {
                if element.value("xpath").is_some() {
                    warnings.add(&element.origin, "a patch outside a modlet's Config is ignored");
                }
                continue;
            }
            let Some(name) = element.value(key).filter(|name| !name.is_empty()) else {
                warnings.add(&element.origin, format!("a {tag} with no `{key}` is ignored"));
                continue;
            };
            let position = *positions.entry(name).or_insert(list.len());
            if let Some(earlier) = list.get_mut(position) {
                warnings.add(&element.origin, format!("{tag} `{name}` replaces an earlier one"));
                *earlier = (name, id);
            } else {
                list.push((name, id));
            }
        }
        Self { tree, list, positions }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub fn find(&self, name: &str) -> Option<Id> {
        self.position(name).map(|position| self.list[position].1)
    }
}

/// Properties by name. A member of a class is `Class.Member`, however it was written.
#[derive(Clone, Default)]
pub struct Properties<'a>(pub BTreeMap<String, &'a Element>);

impl<'a> Properties<'a> {
    /// The properties of `tree[owner]` whose names pass `wanted`. The last of a name wins.
    pub fn read(tree: &'a Tree, owner: Id, wanted: impl Fn(&str) -> bool) -> Self {
        let mut properties = BTreeMap::new();
        let mut add = |prefix: &str, element: &'a Element| {
            if let (Some(name), Some(_)) = (element.value("name"), element.value("value")) {
                let name = [prefix, name].concat();
                properties.extend(wanted(&name).then_some((name, element)));
            }
        };
        for id in tree.children_tagged(owner, "property") {
            match tree[id].value("class").map(|class| format!("{class}.")) {
                Some(class) => {
                    tree.children_tagged(id, "property").for_each(|id| add(&class, &tree[id]));
                }
                None => add("", &tree[id]),
            }
        }
        Self(properties)
    }

    /// The property's value, blank or not.
    pub fn written(&self, name: &str) -> Option<&'a Attribute> {
        self.0.get(name)?.attribute("value")
    }

    /// The property's value, unless it is blank.
    pub fn get(&self, name: &str) -> Option<&'a Attribute> {
        self.written(name).filter(|value| !value.trimmed().is_empty())
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(|value| value.trimmed().into())
    }

    pub fn list(&self, name: &str) -> Option<Vec<String>> {
        self.written(name).map(|list| entries(&list.value, ",").map(String::from).collect())
    }

    pub fn parse<T>(&self, name: &str, kind: Kind<T>, warnings: &mut Warnings) -> Option<T> {
        kind.read(name, self.get(name)?, warnings)
    }
}

impl Attribute {
    pub fn trimmed(&self) -> &str {
        self.value.trim()
    }
}

/// The trimmed, non-empty entries of a list.
pub fn entries<'a>(list: &'a str, delimiter: &str) -> impl Iterator<Item = &'a str> {
    list.split(delimiter).map(str::trim).filter(|entry| !entry.is_empty())
}

/// A type of value: what it is called, and how it is parsed.
pub struct Kind<T>(pub &'static str, pub fn(&str) -> Option<T>);

impl<T> Kind<T> {
    pub fn read(&self, name: &str, value: &Attribute, warnings: &mut Warnings) -> Option<T> {
        let Self(expected, parse) = self;
        let parsed = parse(value.trimmed());
        if parsed.is_none() {
            let found = &value.value;
            warnings.add(&value.origin, format!("{name} `{found}` is ignored: not {expected}"));
        }
        parsed
    }
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn amount(text: &str) -> Option<f64> {
    number(text).filter(|&number| number >= 0.0)
}

pub const AMOUNT: Kind<f64> = Kind("a number of 0 or more", amount);
pub const POSITIVE: Kind<f64> = Kind("a number above 0", |text| number(text).filter(|&n| n > 0.0));
/// The game compares a random draw with the value, so one outside 0 to 1 means never or always.
pub const CHANCE: Kind<f64> = Kind("a number", |text| number(text).map(|n| n.clamp(0.0, 1.0)));
/// A fraction is dropped.
pub const WHOLE: Kind<u32> =
    Kind("a number from 0 to 4294967295", |text| amount(text).and_then(|number| u32::try_from(number as u64).ok()));
pub const SWITCH: Kind<bool> = Kind("true or false", |text| text.to_lowercase().parse().ok());
pub const COLOR: Kind<String> = Kind("red, green and blue from 0 to 255", |text| {
    let channel = |text| WHOLE.1(text).and_then(|level| u8::try_from(level).ok());
    match entries(text, ",").map(channel).collect::<Option<Vec<_>>>()?[..] {
        [r, g, b] | [r, g, b, _] => Some(format!("#{r:02x}{g:02x}{b:02x}")),
        _ => None,
    }
});

/// Drops the members of a JSON object that are null: what the files do not give.
pub fn given(mut object: serde_json::Value) -> serde_json::Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    object
}
