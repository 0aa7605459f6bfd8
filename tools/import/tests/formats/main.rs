//! Every format through the public API, on files that the tests build and on real ones.

mod bad_input;
mod export;
mod minecraft;
mod nbt_files;
mod real_files;
mod remap;
mod threads;
mod vox;
mod vox_files;

use emberfield_import::{Format, Model, Source};

fn load(bytes: &[u8]) -> Model {
    Model::from_bytes("test", bytes).unwrap()
}

fn round_trip(model: &Model, format: Format) -> Model {
    load(&model.to_bytes(format).unwrap().bytes)
}

/// A row of blocks along x.
fn row_of(states: &[&str]) -> Model {
    let cells = Vec::from_iter(0..states.len());
    load(&nbt_files::gzip(&nbt_files::structure([states.len() as i32, 1, 1], states, &cells)))
}

/// Something about each cell's entry, in the cells' order.
fn each_cell<'a, T>(model: &'a Model, of: impl Fn(&'a emberfield_import::Entry) -> T) -> Vec<T> {
    model.cells.iter().map(|&cell| of(&model.palette[usize::from(cell)])).collect()
}

fn materials(model: &Model) -> Vec<&str> {
    each_cell(model, |entry| entry.material.as_str())
}

/// Each cell's block state without the game's namespace, or its palette index, or `.` for entry 0.
fn sources(model: &Model) -> Vec<String> {
    each_cell(model, |entry| match &entry.source {
        Source::Block(state) => state.trim_start_matches("minecraft:").into(),
        Source::Vox { index, .. } => index.to_string(),
        Source::Material => ".".into(),
    })
}
