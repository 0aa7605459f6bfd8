//! An XML tree that can be patched: elements in an arena, each with the place it was written.
//!
//! Every attached element knows its rank among its siblings, which gives document order without
//! a walk. An index by `name` attribute spares the usual patch a scan of every block.

use std::collections::HashMap;

use crate::Cause;
use crate::diagnostics::Origin;
use crate::limits::{self, Growth};

pub type Id = usize;

/// The node above the root element.
pub const DOCUMENT: Id = 0;
/// The root element.
pub const ROOT: Id = 1;

#[derive(Clone)]
pub struct Attribute {
    pub name: String,
    pub value: String,
    pub origin: Origin,
}

/// An element apart from its place in a tree.
#[derive(Clone)]
pub struct Element {
    pub tag: String,
    pub attributes: Vec<Attribute>,
    /// The element's own text, trimmed.
    pub text: String,
    pub origin: Origin,
}

impl Element {
    pub fn new(tag: &str, origin: Origin) -> Self {
        Self { tag: tag.into(), attributes: Vec::new(), text: String::new(), origin }
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|attribute| attribute.value.as_str())
    }

    pub fn bytes(&self) -> usize {
        let attributes = self.attributes.iter().map(Attribute::bytes).sum::<usize>();
        size_of::<Node>() + self.tag.len() + self.text.len() + attributes
    }
}

impl Attribute {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.name.len() + self.value.len()
    }
}

struct Node {
    element: Element,
    parent: Option<Id>,
    children: Vec<Id>,
    rank: usize,
    depth: usize,
}

pub struct Tree {
    nodes: Vec<Node>,
    /// Every element that has ever had each `name`; readers check that it still does.
    names: HashMap<String, Vec<Id>>,
    growth: Growth,
}

impl std::ops::Index<Id> for Tree {
    type Output = Element;

    fn index(&self, id: Id) -> &Element {
        &self.nodes[id].element
    }
}

impl Tree {
    pub fn new(root: Element) -> Self {
        let document = Element::new("", root.origin.clone());
        let nodes = vec![
            Node { element: document, parent: None, children: vec![ROOT], rank: 0, depth: 0 },
            Node { element: root, parent: Some(DOCUMENT), children: vec![], rank: 0, depth: 1 },
        ];
        Self { nodes, names: HashMap::new(), growth: Growth::default() }
    }

    pub fn parent(&self, id: Id) -> Option<Id> {
        self.nodes[id].parent
    }

    pub fn children(&self, id: Id) -> &[Id] {
        &self.nodes[id].children
    }

    pub fn children_tagged(&self, id: Id, tag: &str) -> impl Iterator<Item = Id> {
        self.children(id).iter().copied().filter(move |&child| self[child].tag == tag)
    }

    /// The element's position among its siblings.
    pub fn rank(&self, id: Id) -> usize {
        self.nodes[id].rank
    }

    /// The element, then its ancestors.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self.parent(id))
    }

    /// The element, then its descendants in document order.
    pub fn subtree(&self, id: Id) -> impl Iterator<Item = Id> {
        let mut stack = vec![id];
        std::iter::from_fn(move || {
            let id = stack.pop()?;
            stack.extend(self.children(id).iter().rev());
            Some(id)
        })
    }

    /// A key that sorts attached elements in document order.
    pub fn order(&self, id: Id) -> Vec<usize> {
        let mut ranks: Vec<_> = self.lineage(id).map(|id| self.rank(id)).collect();
        ranks.reverse();
        ranks
    }

    /// A superset of the elements below the root whose `name` attribute is `name`.
    pub fn ever_named(&self, name: &str) -> &[Id] {
        self.names.get(name).map_or(&[], Vec::as_slice)
    }

    /// Adds `element` as the last child of `parent`.
    pub fn push(&mut self, parent: Id, element: Element) -> Result<Id, Cause> {
        let id = self.nodes.len();
        let depth = self.nodes[parent].depth + 1;
        limits::check(depth, limits::ELEMENT_DEPTH, "levels of nested elements")?;
        self.growth.add(element.bytes())?;
        if let Some(name) = element.value("name") {
            self.names.entry(name.into()).or_default().push(id);
        }
        let rank = self.children(parent).len();
        self.nodes[parent].children.push(id);
        self.nodes.push(Node { element, parent: Some(parent), children: vec![], rank, depth });
        Ok(id)
    }

    /// Adds copies of the children of `source[from]` as the last children of `parent`.
    pub fn graft(&mut self, parent: Id, source: &Tree, from: Id) -> Result<Vec<Id>, Cause> {
        let copy = |&child: &Id| {
            let id = self.push(parent, source[child].clone())?;
            self.graft(id, source, child)?;
            Ok(id)
        };
        source.children(from).iter().map(copy).collect()
    }

    /// Makes `children` the children of `parent`, and detaches the others.
    pub fn arrange(&mut self, parent: Id, children: Vec<Id>) {
        for old in std::mem::take(&mut self.nodes[parent].children) {
            self.nodes[old].parent = None;
        }
        for (rank, &child) in children.iter().enumerate() {
            self.nodes[child].parent = Some(parent);
            self.nodes[child].rank = rank;
        }
        self.nodes[parent].children = children;
    }

    pub fn set_attribute(&mut self, id: Id, new: Attribute) -> Result<(), Cause> {
        self.growth.add(new.bytes())?;
        if new.name == "name" {
            self.names.entry(new.value.clone()).or_default().push(id);
        }
        let attributes = &mut self.nodes[id].element.attributes;
        match attributes.iter_mut().find(|old| old.name == new.name) {
            Some(old) => *old = new,
            None => attributes.push(new),
        }
        Ok(())
    }

    pub fn remove_attribute(&mut self, id: Id, index: usize) {
        self.nodes[id].element.attributes.remove(index);
    }
}
