//! What a structure holds besides its blocks. The simulation ignores it; an export writes it back.

use std::array::from_fn;

use super::nbt::Compound;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Extras {
    /// The game version that the blocks are from, which tells the game how to upgrade them.
    pub(super) data_version: Option<i32>,
    pub(super) anchor: Option<Anchor>,
    pub(super) block_entities: Vec<BlockEntity>,
    /// Mobs, item frames and the like are only counted.
    pub(super) entities: usize,
}

/// Where a structure's lowest corner goes when it is pasted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Anchor {
    pub in_world: [i64; 3],
    pub from_player: [i64; 3],
}

/// The content of a chest, the text of a sign, and so on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct BlockEntity {
    pub position: [i64; 3],
    /// The palette entry of its block. Once the cell holds another, this is gone too.
    pub entry: u16,
    pub id: String,
    /// Everything but the id and position.
    pub data: Compound,
}

impl Extras {
    /// Takes in the extras of a model that is pasted `at` a position, with its entries renumbered.
    pub fn paste(&mut self, other: &Self, at: [i64; 3], entry_shift: u16) {
        self.data_version = self.data_version.max(other.data_version);
        self.anchor = self.anchor.or(other.anchor.map(|anchor| Anchor {
            in_world: from_fn(|axis| anchor.in_world[axis] - at[axis]),
            from_player: from_fn(|axis| anchor.from_player[axis] - at[axis]),
        }));
        self.entities += other.entities;
        self.block_entities.extend(other.block_entities.iter().map(|block| BlockEntity {
            position: from_fn(|axis| block.position[axis] + at[axis]),
            entry: block.entry + entry_shift,
            ..block.clone()
        }));
    }
}
