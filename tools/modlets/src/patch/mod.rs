//! Applies modlets to one game file. This module walks patch files, through their `include`s and
//! `conditional`s; [`edit`] carries out each change.

mod condition;
mod edit;

use std::path::{Path, PathBuf};

use crate::diagnostics::{Origin, Warnings};
use crate::folders::{self, Installation, Modlet};
use crate::limits::{self, Growth};
use crate::tree::{Element, Id, ROOT, Tree};
use crate::{Cause, Error, xml};

/// The game file `name` with every modlet applied. A file that the game lacks starts empty.
pub fn patched(game: &Installation, name: &str, warnings: &mut Warnings) -> Result<Tree, Error> {
    let mut tree = match game.config.as_ref().and_then(|dir| folders::game_file(dir, name)) {
        Some(path) => xml::read(&path, warnings)?,
        None => Tree::new(Element::new(name, Origin::whole(Path::new(name)))),
    };
    for modlet in &game.modlets {
        let config = folders::entry(&modlet.folder, "Config");
        if let Some(path) = config.and_then(|dir| folders::game_file(&dir, name)) {
            let (tree, includes) = (&mut tree, Includes::default());
            Patcher { game, modlet, tree, warnings, includes }.apply_file(&path)?;
        }
    }
    resolve_conditionals(&mut tree, ROOT, game, warnings);
    Ok(tree)
}

/// Replaces each `conditional` that stands among the data by the branch that holds.
fn resolve_conditionals(tree: &mut Tree, parent: Id, game: &Installation, warnings: &mut Warnings) {
    let mut pending: Vec<_> = tree.children(parent).iter().rev().copied().collect();
    let mut kept = Vec::new();
    while let Some(id) = pending.pop() {
        if !tree[id].tag.eq_ignore_ascii_case("conditional") {
            resolve_conditionals(tree, id, game, warnings);
            kept.push(id);
        } else if let Some(branch) = condition::branch(tree, id, game, tree, warnings) {
            pending.extend(tree.children(branch).iter().rev());
        }
    }
    tree.arrange(parent, kept);
}

#[derive(Default)]
struct Includes {
    /// The included files now being applied, outermost first.
    open: Vec<PathBuf>,
    count: usize,
    bytes: Growth,
}

struct Patcher<'a> {
    game: &'a Installation,
    modlet: &'a Modlet,
    tree: &'a mut Tree,
    warnings: &'a mut Warnings,
    includes: Includes,
}

impl Patcher<'_> {
    fn apply_file(&mut self, path: &Path) -> Result<(), Error> {
        let patch = xml::read(path, self.warnings)?;
        let mut pending: Vec<_> = patch.children(ROOT).iter().rev().copied().collect();
        while let Some(id) = pending.pop() {
            let operation = &patch[id];
            let at = |cause| operation.origin.error(cause);
            if operation.tag.eq_ignore_ascii_case("conditional") {
                let branch = condition::branch(&patch, id, self.game, self.tree, self.warnings);
                pending.extend(branch.iter().flat_map(|&id| patch.children(id).iter().rev()));
            } else if !operation.tag.eq_ignore_ascii_case("include") {
                match edit::apply(self.tree, &patch, id) {
                    Ok(()) => {}
                    Err(edit::Fault::Skipped(why)) => self.warnings.add(&operation.origin, why),
                    Err(edit::Fault::Fatal(cause)) => return Err(at(cause)),
                }
            } else if let Some(name) = operation.value("filename") {
                let included = self.open_include(path, name).map_err(at)?;
                self.apply_file(&included)?;
                self.includes.open.pop();
            } else {
                self.warnings.add(&operation.origin, "`include` needs a `filename` attribute");
            }
        }
        Ok(())
    }

    /// Finds `name` beside the file `from`. Nothing outside the modlet is looked into.
    fn open_include(&mut self, from: &Path, name: &str) -> Result<PathBuf, Cause> {
        let outside = || Cause::IncludeOutside(name.into());
        if name.starts_with(['/', '\\']) || name.contains(':') {
            return Err(outside());
        }
        let mut path = from.parent().unwrap_or(from).to_path_buf();
        for part in name.split(['/', '\\']) {
            path = folders::entry(&path, part).ok_or_else(|| Cause::IncludeMissing(name.into()))?;
            if !path.canonicalize()?.starts_with(&self.modlet.boundary) {
                return Err(outside());
            }
        }
        let includes = &mut self.includes;
        let real = path.canonicalize()?;
        if includes.open.contains(&real) {
            return Err(Cause::IncludeCycle(name.into()));
        }
        includes.open.push(real);
        includes.count += 1;
        limits::check(includes.open.len(), limits::INCLUDE_DEPTH, "levels of includes")?;
        limits::check(includes.count, limits::INCLUDES, "includes")?;
        includes.bytes.add(xml::size(&path)?)?;
        Ok(path)
    }
}
