//! The patch operations that change a tree. One that is skipped has changed nothing.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::Cause;
use crate::tree::{Attribute, DOCUMENT, Element, Id, Tree};
use crate::xpath::{self, Hit};

pub enum Fault {
    /// The operation cannot apply, and loading goes on.
    Skipped(String),
    Fatal(Cause),
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self::Fatal(cause)
    }
}

#[derive(Clone, Copy)]
enum Operation<'a> {
    Set,
    Append,
    Prepend,
    InsertAfter,
    InsertBefore,
    Remove,
    SetAttribute(&'a str),
    RemoveAttribute,
    Csv { add: bool, delimiter: &'a str },
}

fn required<'a>(element: &'a Element, name: &str) -> Result<&'a str, Fault> {
    let missing = || Fault::Skipped(format!("`{}` needs the attribute `{name}`", element.tag));
    element.value(name).ok_or_else(missing)
}

impl<'a> Operation<'a> {
    fn read(element: &'a Element) -> Result<Self, Fault> {
        Ok(match element.tag.to_ascii_lowercase().as_str() {
            "set" => Self::Set,
            "append" => Self::Append,
            "prepend" => Self::Prepend,
            "insertafter" => Self::InsertAfter,
            "insertbefore" => Self::InsertBefore,
            "remove" => Self::Remove,
            "setattribute" => Self::SetAttribute(required(element, "name")?),
            "removeattribute" => Self::RemoveAttribute,
            "csv" => Self::Csv {
                add: match required(element, "op")?.to_ascii_lowercase().as_str() {
                    "add" => true,
                    "remove" => false,
                    op => return Err(Fault::Skipped(format!("`csv` has no op `{op}`"))),
                },
                delimiter: match element.value("delim") {
                    None | Some("") => ",",
                    Some("\\n") => "\n",
                    Some(delimiter) => delimiter,
                },
            },
            _ => return Err(Fault::Skipped(format!("unknown operation `{}`", element.tag))),
        })
    }

    /// What `hit` is, if this operation cannot work on it.
    fn misfit(self, hit: Hit, tree: &Tree) -> Option<&'static str> {
        use Operation::*;
        match (self, hit.attribute) {
            _ if hit.element == DOCUMENT => Some("the document"),
            (InsertAfter | InsertBefore | SetAttribute(_), Some(_)) => Some("an attribute"),
            (RemoveAttribute | Csv { .. }, None) => Some("an element"),
            (InsertAfter | InsertBefore | Remove, None) => {
                (tree.parent(hit.element) == Some(DOCUMENT)).then_some("the root element")
            }
            _ => None,
        }
    }
}

/// Applies the operation `patch[id]` to `tree`.
pub fn apply(tree: &mut Tree, patch: &Tree, id: Id) -> Result<(), Fault> {
    let source = &patch[id];
    let operation = Operation::read(source)?;
    let path = required(source, "xpath")?;
    let skipped = |why: &str| Fault::Skipped(format!("`{}` {why}: {path}", source.tag));
    let hits = xpath::select(tree, path).map_err(|why| skipped(&format!("skipped ({why})")))?;
    if hits.is_empty() {
        return Err(skipped("matched nothing"));
    }
    if let Some(misfit) = hits.iter().find_map(|&hit| operation.misfit(hit, tree)) {
        return Err(skipped(&format!("cannot apply to {misfit}")));
    }

    let mut edit = Edit { tree, patch, id, operation };
    // Siblings are rearranged once for each parent, however many of them matched.
    let mut families = BTreeMap::<Id, BTreeSet<Id>>::new();
    // Backwards, so that removing an attribute leaves the positions of the others true.
    for hit in hits.into_iter().rev() {
        match (operation, hit.attribute) {
            (_, Some(index)) => edit.attribute(hit.element, index)?,
            (Operation::SetAttribute(name), _) => {
                edit.assign(hit.element, name.into(), source.text.clone())?;
            }
            (Operation::Set | Operation::Append | Operation::Prepend, _) => {
                edit.children(hit.element)?;
            }
            _ => {
                let parent = edit.tree.parent(hit.element).unwrap_or(DOCUMENT);
                families.entry(parent).or_default().insert(hit.element);
            }
        }
    }
    Ok(families.iter().try_for_each(|(&parent, matched)| edit.siblings(parent, matched))?)
}

struct Edit<'a> {
    tree: &'a mut Tree,
    patch: &'a Tree,
    id: Id,
    operation: Operation<'a>,
}

impl Edit<'_> {
    fn assign(&mut self, element: Id, name: String, value: String) -> Result<(), Cause> {
        let origin = self.patch[self.id].origin.clone();
        self.tree.set_attribute(element, Attribute { name, value, origin })
    }

    fn attribute(&mut self, element: Id, index: usize) -> Result<(), Cause> {
        let Attribute { name, value: old, .. } = &self.tree[element].attributes[index];
        let text = &self.patch[self.id].text;
        let value = match self.operation {
            Operation::Set => text.clone(),
            Operation::Append => format!("{old}{text}"),
            Operation::Prepend => format!("{text}{old}"),
            Operation::Csv { add, delimiter } => edit_list(old, text, add, delimiter),
            _ => {
                self.tree.remove_attribute(element, index);
                return Ok(());
            }
        };
        self.assign(element, name.clone(), value)
    }

    fn children(&mut self, parent: Id) -> Result<(), Cause> {
        let before = self.tree.children(parent).len();
        let new = self.tree.graft(parent, self.patch, self.id)?;
        let old = &self.tree.children(parent)[..before];
        match self.operation {
            Operation::Set => self.tree.arrange(parent, new),
            Operation::Prepend => self.tree.arrange(parent, [&new, old].concat()),
            _ => {}
        }
        Ok(())
    }

    fn siblings(&mut self, parent: Id, matched: &BTreeSet<Id>) -> Result<(), Cause> {
        let mut children = Vec::new();
        for child in self.tree.children(parent).to_vec() {
            let mut copies = || self.tree.graft(parent, self.patch, self.id);
            match self.operation {
                _ if !matched.contains(&child) => children.push(child),
                Operation::InsertAfter => children.extend([vec![child], copies()?].concat()),
                Operation::InsertBefore => children.extend([copies()?, vec![child]].concat()),
                _ => {}
            }
        }
        self.tree.arrange(parent, children);
        Ok(())
    }
}

fn edit_list(list: &str, changes: &str, add: bool, delimiter: &str) -> String {
    let mut entries: Vec<_> = crate::properties::entries(list, delimiter).collect();
    let changes = crate::properties::entries(changes, delimiter);
    if add {
        let mut present: HashSet<_> = entries.iter().copied().collect();
        entries.extend(changes.filter(|&entry| present.insert(entry)));
    } else {
        changes.for_each(|pattern| entries.retain(|entry| !fits(entry, pattern)));
    }
    entries.join(delimiter)
}

/// Whether `text` fits `pattern`, in which `*` stands for any run of characters.
fn fits(text: &str, pattern: &str) -> bool {
    let mut parts = pattern.split('*');
    let (Some(first), Some(last)) = (parts.next(), parts.next_back()) else {
        return text == pattern;
    };
    let middle = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}
