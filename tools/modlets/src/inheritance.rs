//! Resolves `Extends`: a block has its parent's properties, less those that `param1` lists, under
//! its own. A parent may be defined before or after its child, and each is resolved once.

use std::collections::HashSet;

use crate::diagnostics::Warnings;
use crate::properties::{Definitions, Properties, entries};
use crate::{Cause, Error, limits};

/// The `wanted` properties of each block, in the order of `blocks`.
pub fn resolve<'a>(
    blocks: &Definitions<'a>,
    wanted: &[&str],
    warnings: &mut Warnings,
) -> Result<Vec<Properties<'a>>, Error> {
    let keep = |name: &str| name == "Extends" || wanted.contains(&name);
    let mut properties: Vec<_> = blocks.list.iter().map(|&(_, id)| Properties::read(blocks.tree, id, keep)).collect();
    // How many ancestors each block has, once it is resolved.
    let mut depths = vec![None; properties.len()];

    for start in 0..properties.len() {
        let mut links = Vec::new();
        let mut block = start;
        while depths[block].is_none() {
            let Some(extends) = properties[block].get("Extends") else { break };
            let Some(parent) = blocks.position(extends.trimmed()) else {
                let name = extends.trimmed();
                warnings.add(&extends.origin, format!("Extends names no block: `{name}`"));
                break;
            };
            links.push((block, parent, &extends.origin));
            if let Some(first) = links.iter().position(|link| link.0 == parent) {
                let cycle = links[first..].iter().map(|link| link.0).chain([parent]);
                let names = cycle.map(|block| blocks.list[block].0.into()).collect();
                return Err(extends.origin.error(Cause::ExtendsCycle(names)));
            }
            check_depth(links.len()).map_err(|cause| extends.origin.error(cause))?;
            block = parent;
        }
        let mut depth = *depths[block].get_or_insert(0);
        for (child, parent, origin) in links.into_iter().rev() {
            depth += 1;
            check_depth(depth).map_err(|cause| origin.error(cause))?;
            depths[child] = Some(depth);
            properties[child] = inherit(&properties[child], &properties[parent]);
        }
    }
    Ok(properties)
}

fn check_depth(ancestors: usize) -> Result<(), Cause> {
    limits::check(ancestors, limits::EXTENDS_DEPTH, "levels of Extends")
}

fn inherit<'a>(child: &Properties<'a>, parent: &Properties<'a>) -> Properties<'a> {
    let list = child.0.get("Extends").and_then(|extends| extends.value("param1"));
    let excluded: HashSet<_> = entries(list.unwrap_or_default(), ",").collect();
    let mut merged = parent.clone();
    merged.0.retain(|name, _| {
        let class = name.split('.').next().unwrap_or(name);
        !excluded.contains(name.as_str()) && !excluded.contains(class)
    });
    merged.0.extend(child.0.clone());
    merged
}
