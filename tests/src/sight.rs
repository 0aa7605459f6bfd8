//! How walls shield one subject from another.

use emberfield::CellPos;
use rustc_hash::FxHashMap;

use crate::Model;

/// Which cells some shortest face-to-face path from the eye reaches without crossing a wall. The kernel tries only
/// the straightest path past 127 cells, so a model must be smaller than that or have no rule that reaches so far.
pub(crate) struct Sight<'a> {
    model: &'a Model,
    eye: CellPos,
    known: FxHashMap<CellPos, bool>,
}

impl<'a> Sight<'a> {
    pub fn new(model: &'a Model, eye: CellPos) -> Self {
        Self { model, eye, known: FxHashMap::from_iter([(eye, true)]) }
    }

    pub fn reaches(&mut self, at: CellPos) -> bool {
        if let Some(&reached) = self.known.get(&at) {
            return reached;
        }
        let (model, eye) = (self.model, self.eye);
        let reached = (0..3).filter(|&axis| at[axis] != eye[axis]).any(|axis| {
            let mut nearer = at;
            nearer[axis] += (eye[axis] - at[axis]).signum();
            nearer == eye || !model.traits(model.cell(nearer)).wall && self.reaches(nearer)
        });
        self.known.insert(at, reached);
        reached
    }
}
