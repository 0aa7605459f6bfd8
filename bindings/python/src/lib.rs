//! The compiled half of the Python package: `emberfield._native`. It takes plain values, JSON text and
//! contiguous arrays. Defaults, conversions and documentation are in the Python half.

#![cfg(feature = "extension")]

mod errors;
mod hooks;
mod mirror;
mod stepping;
mod world;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::mirror::Mirror;
    #[pymodule_export]
    use crate::stepping::step_all;
    #[pymodule_export]
    use crate::world::{Core, Snapshot};
}
