//! Minecraft structures. They are y-up and ordered as a [`Model`] is, so cells are only renumbered.

mod builder;
mod extras;
mod litematic;
mod nbt;
mod sponge;
mod stand_in;
mod structure;
mod table;
mod write;

use crate::{Model, Problem, Scheduler};
pub(crate) use extras::Extras;
pub(crate) use table::look_up;
pub(crate) use write::write;

const AIR: &str = "minecraft:air";

/// Reads any of the formats, told apart by the names at the root.
pub(crate) fn read(bytes: &[u8], scheduler: &mut Scheduler) -> Result<Model, Problem> {
    let nbt = nbt::Document::open(bytes)?;
    if nbt.has("Schematic") {
        sponge::read(nbt.parse::<sponge::Wrapped>()?.schematic, scheduler)
    } else if nbt.has("Regions") {
        litematic::read(nbt.parse()?, scheduler)
    } else if nbt.has("Width") && nbt.has("Version") && !nbt.has("Materials") {
        sponge::read(nbt.parse()?, scheduler)
    } else if nbt.has("Width") && nbt.has("Blocks") {
        Err(Problem::NumericSchematic)
    } else if nbt.has("size") && nbt.has("blocks") {
        structure::read(&nbt)
    } else {
        Err(Problem::UnknownFormat)
    }
}

/// `minecraft:oak_log`, of `minecraft:oak_log[axis=y]`.
pub(crate) fn block_name(state: &str) -> &str {
    state.split_once('[').map_or(state, |(name, _)| name)
}

/// Each `key=value` between a state's brackets.
pub(crate) fn block_properties(state: &str) -> impl Iterator<Item = &str> {
    state.split(['[', ',', ']']).skip(1).filter(|property| !property.is_empty())
}

/// The state with the namespace that the game assumes where none is written.
pub(crate) fn with_namespace(state: &str) -> String {
    if block_name(state).contains(':') { state.into() } else { format!("minecraft:{state}") }
}
