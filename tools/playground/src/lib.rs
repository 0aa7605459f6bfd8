//! Emberfield for browsers and Node.js. `docs/playground.md` is its manual.
//!
//! Commands, queries and their answers cross as JSON, and cells as typed arrays. A refusal is thrown as an `Error`.
//! There is no simulation logic here: only the crossing, and what a page needs to draw and pick cells.

mod cells;
mod eruption;
mod json;
mod mesh;
mod owner;
mod raycast;
mod world;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");
