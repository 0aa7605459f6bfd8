//! The client's side of deltas.

use emberfield::{CellPos, Delta};
use pyo3::prelude::*;

use crate::errors::raised;

/// The materials and visible states of a world, kept up to date by deltas. It starts as void.
#[pyclass(module = "emberfield")]
pub struct Mirror(emberfield::Mirror);

#[pymethods]
impl Mirror {
    #[new]
    fn new() -> Self {
        Self(emberfield::Mirror::default())
    }

    /// Apply a delta or a keyframe.
    fn apply(&mut self, py: Python<'_>, delta: &[u8]) -> PyResult<()> {
        py.detach(|| Delta::from_bytes(delta).map(|delta| self.0.apply(&delta))).map_err(raised)
    }

    /// Return a cell's material and the bits of its visible states.
    fn cell(&self, at: CellPos) -> (u16, u8) {
        let (material, states) = self.0.cell(at);
        (material.0, states.0)
    }
}
