//! Lists what the sweep of a slab will read, so that it can be fetched while the slab before is worked on. A large
//! world waits on memory about as long as it computes, unless the two overlap. None of this shapes a result.

use std::mem::offset_of;

use emberfield_layout::{Bands, Channel, Chunk, Mask};

use super::classify::LEVELS;
use super::facts::{Conditions, Facts};
use super::heat::HEAT_AHEAD;
use super::slab::first_slab;
use crate::cells::Slot;
use crate::simd::Wanted;

/// The lines of a band's conditions at which its states and its sides start. Line 0 says what is present.
const STATES: usize = offset_of!(Conditions, states) / size_of::<Mask>();
const SIDES: usize = offset_of!(Conditions, level_sides) / size_of::<Mask>();

/// Foresees the first slab of what is `left` of a chunk. If nothing is, guesses at that of the worker's `next` chunk.
#[inline(always)]
pub(super) fn foresee_after((chunk, facts, left): (&Chunk, &Facts, Bands), next: Option<&Slot>, wanted: &mut Wanted) {
    if left.some() {
        foresee(chunk, facts, first_slab(left), wanted);
    } else if let Some(Slot { chunk, facts: Some(facts), .. }) = next {
        foresee(chunk, facts, first_slab(facts.active & (facts.warm | facts.reacting)), wanted);
    }
}

/// Adds to `wanted` what these bands of a slab need, in the order in which they do.
#[inline(never)]
pub(super) fn foresee(chunk: &Chunk, facts: &Facts, slab: Bands, wanted: &mut Wanted) {
    let (materials, reacting) = (chunk.materials.index_planes()[0], slab & facts.reacting);
    // The loops of heat ask for the rest themselves.
    for band in slab & !Bands((facts.active & facts.warm).0 << HEAT_AHEAD) {
        wanted.add(chunk[Channel::Heat].band(band));
        if materials.stored().has(band) {
            wanted.add(materials.band(band));
        }
    }
    if facts.plain {
        return;
    }
    let levels = &chunk.planes[LEVELS];
    let sides = levels.iter().rev().fold(0, |lines, plane| lines << 1 | u32::from((plane.used() & slab).some()));
    let lines = 1 | u32::from(facts.states_seen.0) << STATES | sides << SIDES;
    for band in reacting | slab & !facts.mild {
        wanted.add_lines(facts.conditions.get(band), lines);
        wanted.add(facts.sets.get(band).masks);
    }
    // A flow reads a layer ahead, so the lowest is at hand if the one below it has reacted.
    let flowing = (reacting | Bands(reacting.0 << 2)) & !Bands((facts.reacting & !slab).0 << 2);
    for plane in levels {
        (flowing & plane.stored()).for_each(|band| wanted.add(plane.band(band)));
    }
    (slab & facts.burning).for_each(|band| wanted.add(chunk[Channel::FuelSpent].band(band)));
}
