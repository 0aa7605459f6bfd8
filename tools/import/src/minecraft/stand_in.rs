//! Picks a block for a cell that never was one, or has changed: of the blocks that behave like its
//! material, the nearest in colour. Every one exists since Minecraft 1.13.

use std::collections::HashMap;

use super::{block_name, look_up};
use crate::color::distance;
use crate::{Color, Entry};

const DYES: &str =
    "white light_gray gray black brown red orange yellow lime green cyan light_blue blue purple magenta pink";
const WOODS: &str = "oak spruce birch jungle acacia dark_oak";

/// The blocks that may stand in for a material, where `DYE` and `WOOD` stand for each kind.
fn patterns(material: &str) -> &'static str {
    match material {
        "air" => "air",
        "wood" => "WOOD_planks DYE_wool",
        "grass" => "grass_block",
        // Leaves away from a log decay unless they are persistent.
        "leaves" => "WOOD_leaves[persistent=true]",
        "cloth" | "flesh" => "DYE_wool",
        "oil" => "coal_block",
        "metal" => "iron_block gold_block",
        "stone" => "stone smooth_stone DYE_concrete",
        "dirt" => "dirt",
        "sand" => "sand red_sand",
        "glass" => "glass DYE_stained_glass",
        "ash" => "gray_concrete_powder",
        "water" | "salt_water" => "water",
        "ice" => "ice",
        "snow" => "snow_block",
        "poison" => "slime_block",
        "lava" => "lava",
        "battery" => "redstone_block",
        "torch" => "torch",
        "tnt" => "tnt",
        _ => "DYE_concrete",
    }
}

/// The states and colours to choose from, for each material met so far.
#[derive(Default)]
pub(super) struct StandIns(HashMap<&'static str, Vec<(String, Color)>>);

impl StandIns {
    pub fn state_for(&mut self, entry: &Entry) -> String {
        let choices = self.0.entry(patterns(&entry.material)).or_insert_with_key(|patterns| {
            let states = patterns.split(' ').flat_map(expand);
            states.filter_map(|state| look_up(block_name(&state)).map(|traits| (state, traits.color))).collect()
        });
        let nearest = choices.iter().min_by_key(|(_, color)| distance(*color, entry.color));
        nearest.expect("every stand-in is in the block table").0.clone()
    }
}

fn expand(pattern: &str) -> Vec<String> {
    let (kinds, rest) = match pattern.split_once('_') {
        Some(("DYE", rest)) => (DYES, rest),
        Some(("WOOD", rest)) => (WOODS, rest),
        _ => return vec![format!("minecraft:{pattern}")],
    };
    kinds.split(' ').map(|kind| format!("minecraft:{kind}_{rest}")).collect()
}
