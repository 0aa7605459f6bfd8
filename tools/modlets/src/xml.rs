//! Reads one XML file into a [`Tree`]. Document type definitions are refused, so no entity can
//! reach another file or expand.

use std::path::Path;

use crate::diagnostics::{Origin, Warnings};
use crate::tree::{Attribute, Element, ROOT, Tree};
use crate::{Cause, Error, limits};

/// The size of the file at `path`, if it is a regular file within the limit.
pub fn size(path: &Path) -> Result<usize, Cause> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(std::io::Error::other("not a regular file").into());
    }
    let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limits::check(size, limits::FILE_BYTES, "bytes in one file")?;
    Ok(size)
}

pub fn read(path: &Path, warnings: &mut Warnings) -> Result<Tree, Error> {
    let file = Origin::whole(path);
    size(path).map_err(|cause| file.error(cause))?;
    let bytes = std::fs::read(path).map_err(|cause| file.error(cause))?;
    let (text, encoding, damaged) = encoding_rs::UTF_8.decode(&bytes);
    if damaged {
        warnings.add(&file, format!("bytes that are not {} were replaced", encoding.name()));
    }
    parse(&text, &file)
}

pub fn parse(text: &str, file: &Origin) -> Result<Tree, Error> {
    let on_line = |line| Origin { line, ..file.clone() };
    let nodes_limit = (limits::EXPANDED_BYTES / 128) as u32;
    let options = roxmltree::ParsingOptions { nodes_limit, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::*;
        let line = match error {
            UnclosedRootNode | UnexpectedEndOfStream => Some(text.lines().count() as u32),
            NoRootNode | DtdDetected | NodesLimitReached | AttributesLimitReached => None,
            _ => Some(error.pos().row),
        };
        on_line(line).error(Cause::Xml(error.to_string()))
    })?;

    // Elements arrive in file order, so each line break is counted once.
    let (mut line, mut counted) = (1, 0);
    let mut element = |node: roxmltree::Node| {
        let start = node.range().start;
        line += text[counted..start].bytes().filter(|&byte| byte == b'\n').count() as u32;
        counted = start;
        convert(node, on_line(Some(line)))
    };

    let root = document.root_element();
    let mut tree = Tree::new(element(root));
    let mut open = vec![(ROOT, root.children())];
    while let Some((parent, children)) = open.last_mut() {
        let Some(node) = children.find(roxmltree::Node::is_element) else {
            open.pop();
            continue;
        };
        let child = element(node);
        let origin = child.origin.clone();
        let id = tree.push(*parent, child).map_err(|cause| origin.error(cause))?;
        open.push((id, node.children()));
    }
    Ok(tree)
}

fn convert(node: roxmltree::Node, origin: Origin) -> Element {
    let attributes = node.attributes().map(|attribute| Attribute {
        name: attribute.name().into(),
        value: attribute.value().into(),
        origin: origin.clone(),
    });
    let text: String = node.children().filter(|child| child.is_text()).filter_map(|child| child.text()).collect();
    Element { tag: node.tag_name().name().into(), attributes: attributes.collect(), text: text.trim().into(), origin }
}
