//! The end of a band's reactions: explosives go off, fuel is spent, and cells change material.

use emberfield_layout::{Channel, Chunk, LocalCell, Mask};

use super::ambient::Ambient;
use super::classify::Classifier;
use super::facts::Facts;
use super::react::{Changes, Outcome, Reagents};
use super::{Pass, effects};
use crate::cells::transform;
use crate::chance::{Chance, Purpose};
use crate::event::{Cause, Turned};
use crate::simd::*;
use crate::tables::set;
use crate::{MaterialId, State, States};

/// Returns the cells that changed material, if any did.
#[inline(always)]
pub(super) fn burn_and_turn<S: Simd>(
    simd: S,
    with: &Reagents<'_>,
    (chunk, facts, band): (&mut Chunk, &mut Facts, usize),
    classifier: &mut Classifier,
    outcome: &mut Outcome,
) -> Option<Lanes<S>> {
    let (conditions, sets) = (&facts.conditions.get(band)[0], facts.sets.get(band));
    let (burning, explosive) = (load(simd, &conditions.states[State::Burning as usize].0), &sets[set::EXPLOSIVE].0);
    let triggered = conditions.any_of(simd, States::from(State::Burning).with(State::Electrified, true)) & explosive;
    if let Some(triggered) = (triggered & !conditions.protected(simd)).if_any() {
        outcome.restless.set(band, true);
        let cells = to_mask(triggered).cells().map(|(row, x)| LocalCell::new(band, row, x));
        outcome.triggered.extend(cells.map(|cell| with.site.position.cell(cell)));
    }
    let burning = burning & &sets[set::IGNITABLE].0 & !(load(simd, &sets[set::ALWAYS_BURNING].0) | explosive);
    let mut burnt = splat(simd, 0);
    if burning.any() {
        outcome.restless.set(band, true);
        outcome.changes.values = true;
        let fuel = classifier.palette.fuel.of(simd, &chunk.materials, band, &mut classifier.looked_up);
        burnt = effects::burn(simd, chunk.planes[Channel::FuelSpent as usize].band_mut(band), burning, fuel);
    }
    let turning = (burnt | conditions.turning(simd)).if_any()?;
    classifier.ambient.enter(simd, with.site, band);
    turn(with, band, chunk, [&to_mask(turning), &to_mask(burnt), &conditions.melting], &classifier.ambient, outcome);
    classifier.palette.prepare(chunk.materials.palette(), with.pass.tables, with.pass.tick, with.pass.dither);
    facts.sets.fit(chunk.materials.palette(), with.pass.tables);
    facts.sorted.set(band, false);
    Some(turning)
}

/// Changes the material of the `turning` cells, which are burnt, or else melting, or else freezing.
fn turn(
    with: &Reagents<'_>,
    band: usize,
    chunk: &mut Chunk,
    [turning, burnt, melting]: [&Mask; 3],
    ambient: &Ambient,
    outcome: &mut Outcome,
) {
    let Pass { tables, seed, tick, keeps_journal, .. } = *with.pass;
    let chance = Chance::new(seed, tick, Purpose::Remains);
    for (row, x) in turning.cells() {
        let local = LocalCell::new(band, row, x);
        let (cell, from) = (with.site.position.cell(local), chunk.materials.get(local));
        let traits = tables.traits(from);
        let (to, cause) = match (burnt.has(row, x), melting.has(row, x)) {
            (true, _) => {
                (traits.remains.as_ref().map_or(MaterialId::AIR, |remains| remains.draw(chance.at(cell))), Cause::Burnt)
            }
            (_, true) => (traits.melts_into, Cause::Melted),
            _ => (traits.freezes_into, Cause::Frozen),
        };
        transform(chunk, local, to, tables.traits(to), || ambient.at(row, x));
        if keeps_journal {
            outcome.turned.push(Turned { cell, from, to, cause });
        }
    }
    outcome.changes = Changes { values: true, looks: true, materials: true };
}
