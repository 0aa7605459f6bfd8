//! One band's tick after its heat has moved: the rules in order, what materials hold, burning, and
//! changes of material. Every condition that it reads is that of the previous tick.

use emberfield_layout::{Band, Bands, Channel, Chunk, Lane, LocalCell, Mask, ROWS};

use super::Pass;
use super::classify::Classifier;
use super::effects::{self, Heating, Targets};
use super::facts::{Conditions, Facts};
use super::heat::Thermal;
use super::signals::{Receiver, Senders};
use crate::cells::transform;
use crate::chance::{Chance, Purpose};
use crate::event::{Cause, Turned};
use crate::simd::*;
use crate::tables::{Effect, Program, Reach, Step, set};
use crate::{CellPos, MaterialId, State, units};

/// Scratch space for a band's reactions.
#[derive(Default)]
pub(crate) struct Reactor {
    pub receiver: Receiver,
    /// The steps that can do anything in the chunk in hand, and the bands in which they can.
    steps: Vec<(Bands, Step)>,
    /// What the next band reads.
    pub wanted: Wanted,
    pub outcome: Outcome,
    drafts: Drafts,
    weights: Band,
}

/// What the sweep leaves for the rest of the tick.
#[derive(Default)]
pub(crate) struct Outcome {
    /// The bands of the chunk in hand that must be swept again, though nothing round them need be.
    pub restless: Bands,
    pub changes: Changes,
    /// In every chunk so far: the changes of material, if anyone is listening.
    pub turned: Vec<Turned>,
    /// The explosives that are burning or electrified.
    pub triggered: Vec<CellPos>,
}

/// What may have changed in a chunk.
#[derive(Clone, Copy, Default)]
pub(crate) struct Changes {
    pub values: bool,
    pub looks: bool,
    pub materials: bool,
}

/// Working copies of a band's four quantities, so that a plane is written only if it changes.
#[derive(Default)]
struct Drafts {
    bands: [Band; 4],
    started: [bool; 4],
    /// Whether the band's heat keeps it and its surroundings awake whatever the rules do. It then needs no copy.
    is_unsettled: bool,
}

impl Drafts {
    #[inline(always)]
    fn of<'a>(&'a mut self, chunk: &'a mut Chunk, channel: Channel, band: usize) -> &'a mut Band {
        let quantity = channel as usize % 4;
        if channel == Channel::Heat && self.is_unsettled {
            return chunk[channel].band_mut(band);
        }
        if !std::mem::replace(&mut self.started[quantity], true) {
            copy(chunk[channel].band(band), &mut self.bands[quantity]);
        }
        &mut self.bands[quantity]
    }
}

/// What a band's reactions read.
pub(crate) struct Reagents<'a> {
    pub pass: &'a Pass<'a>,
    pub senders: Senders<'a>,
    pub band: usize,
}

impl Reactor {
    /// Starts on a chunk, once the receiver has.
    pub fn start_chunk(&mut self, program: &Program, chunk: &Chunk, active: Bands) {
        self.steps.clear();
        // Where each quantity may be other than zero, after the steps so far.
        let mut held = [0, 1, 2, 3].map(|quantity| chunk.planes[quantity].used());
        for step in program.steps.iter().filter(|step| step.acts_on_cells()) {
            let mut bands = step.signal().map_or(active, |signal| active & self.receiver.within_reach(signal));
            match &mut held[step.channel as usize] {
                held if step.drains() => bands &= *held,
                held => *held |= bands,
            }
            self.steps.extend(bands.some().then_some((bands, *step)));
        }
    }

    /// Advances a band, and returns the cells that changed.
    #[inline(always)]
    pub fn react<S: Simd>(
        &mut self,
        simd: S,
        with: &Reagents<'_>,
        chunk: &mut Chunk,
        facts: &mut Facts,
        (classifier, thermal): (&mut Classifier, &mut Thermal),
    ) -> Lanes<S> {
        let band = with.band;
        let (conditions, sets) = (&facts.conditions.get(band)[0], facts.sets.get(band));
        let exposed = facts.exposed.as_ref().map_or(&Mask::NONE, |exposed| &exposed[band]);
        (self.drafts.started, self.drafts.is_unsettled) = ([false; 4], (facts.warm & !facts.inert).has(band));
        self.receiver.start_band();
        let mut restless = self.apply_rules(simd, with, chunk, (conditions, sets, exposed), (classifier, thermal));
        self.hold(simd, chunk, band, load(simd, &sets[set::HOLDS_HEAT].0), classifier);
        let mut changed = self.commit(simd, with, chunk);

        let (burning, explosive) = (load(simd, &conditions.states[State::Burning as usize].0), &sets[set::EXPLOSIVE].0);
        let triggered = (burning | &conditions.states[State::Electrified as usize].0) & explosive;
        if let Some(triggered) = (triggered & !load(simd, &conditions.protected.0)).if_any() {
            restless = true;
            let cells = to_mask(triggered).cells().map(|(row, x)| LocalCell::new(band, row, x));
            self.outcome.triggered.extend(cells.map(|cell| with.senders.position.cell(cell)));
        }
        let burning = burning & &sets[set::IGNITABLE].0 & !(load(simd, &sets[set::ALWAYS_BURNING].0) | explosive);
        let mut burnt = splat(simd, 0);
        if burning.any() {
            (restless, self.outcome.changes.values) = (true, true);
            expand(simd, &chunk.materials, band, [&classifier.palette.fuel], &mut classifier.looked_up);
            burnt = effects::burn(simd, chunk[Channel::FuelSpent].band_mut(band), burning, &classifier.looked_up[0]);
        }
        let turning = burnt | &conditions.melting.0 | &conditions.freezing.0;
        if turning.any() {
            turn(
                with,
                chunk,
                [&to_mask(turning), &to_mask(burnt), &conditions.melting],
                &classifier.ambient,
                &mut self.outcome,
            );
            classifier.palette.prepare(chunk.materials.palette(), with.pass.tables, with.pass.tick, with.pass.dither);
            facts.sorted.set(band, false);
            changed |= turning;
        }
        self.outcome.restless.set(band, restless);
        changed
    }

    /// Returns whether a later tick's rounding might give another result.
    #[inline(always)]
    fn apply_rules<S: Simd>(
        &mut self,
        simd: S,
        with: &Reagents<'_>,
        chunk: &mut Chunk,
        (conditions, sets, exposed): (&Conditions, &[Mask], &Mask),
        (classifier, thermal): (&Classifier, &mut Thermal),
    ) -> bool {
        let (band, mut restless) = (with.band, false);
        for (_, step) in self.steps.iter().filter(|(bands, _)| bands.has(band)) {
            let Some(mut cells) = conditions.select(simd, sets, step.to) else { continue };
            match step.reach {
                Reach::Own => cells &= conditions.select(simd, sets, step.from).unwrap_or(splat(simd, 0)),
                Reach::Weather => cells &= &exposed.0,
                Reach::Signal(_) | Reach::Submerged => {}
            }
            if step.channel == Channel::Heat {
                cells &= !(load(simd, &sets[set::HOLDS_HEAT].0) | &conditions.protected.0);
            }
            if !cells.any() {
                continue;
            }
            self.wanted.fetch_some();
            let received = match step.reach {
                Reach::Signal(signal) => match self.receiver.receive(simd, &with.senders, chunk, band, signal) {
                    Some((values, reached)) if (cells & &reached.0).any() => Some((values, load(simd, &reached.0))),
                    _ => continue,
                },
                _ => None,
            };
            macro_rules! targets {
                ($cells:expr) => {
                    match received {
                        Some(received) => Targets::among(simd, $cells, received, &mut self.weights),
                        None => Targets::Cells($cells),
                    }
                };
            }
            match step.effect {
                Effect::Conduct { loss } => {
                    let received = received.map_or(i16::ZERO, |(levels, _)| levels);
                    effects::conduct(simd, self.drafts.of(chunk, step.channel, band), cells, received, loss);
                }
                Effect::Add { gain, rises: true, bound } if step.channel != Channel::Heat => {
                    let (levels, targets) = (self.drafts.of(chunk, step.channel, band), targets!(cells));
                    apart!(simd, effects::add_level::<S, true>(simd, levels, targets, gain, bound));
                }
                Effect::Add { gain, bound, .. } if step.channel != Channel::Heat => {
                    let everything = step.reach == Reach::Own && !(!cells & &sets[set::LOADED].0).any();
                    let targets = if everything { Targets::Everything } else { targets!(cells) };
                    let levels = self.drafts.of(chunk, step.channel, band);
                    apart!(simd, effects::add_level::<S, false>(simd, levels, targets, gain, bound));
                }
                Effect::Add { gain, rises, bound } => {
                    let ([_, response], dither) =
                        (thermal.of(simd, chunk, band, &classifier.palette), with.pass.dither);
                    let is_unsettled = self.drafts.is_unsettled;
                    let heat = self.drafts.of(chunk, Channel::Heat, band);
                    while cells.any() {
                        let (ambient, alike) = classifier.alike(simd, cells);
                        // Weather moves a cell's heat only back to ambient, or the whole surface would stay awake.
                        let bound = if step.reach == Reach::Weather { 0 } else { units::offset(bound, ambient) };
                        let (targets, heating) = (targets!(alike), Heating { gain, bound, response, dither });
                        restless |= !is_unsettled && effects::falls_short(simd, heat, &targets, rises, bound);
                        match rises {
                            true => apart!(simd, effects::add_heat::<S, true>(simd, heat, targets, &heating)),
                            false => apart!(simd, effects::add_heat::<S, false>(simd, heat, targets, &heating)),
                        }
                        cells &= !alike;
                    }
                }
            }
        }
        restless
    }

    #[inline(always)]
    fn hold<S: Simd>(
        &mut self,
        simd: S,
        chunk: &mut Chunk,
        band: usize,
        holds_heat: Lanes<S>,
        classifier: &mut Classifier,
    ) {
        let Classifier { palette, ambient, looked_up, .. } = classifier;
        for (quantity, &channel) in Channel::ALL[..4].iter().enumerate() {
            if palette.holds[quantity] && (channel != Channel::Heat || holds_heat.any()) {
                expand(simd, &chunk.materials, band, [&palette.held[quantity]], looked_up);
                let values = self.drafts.of(chunk, channel, band);
                if channel == Channel::Heat {
                    effects::hold_heat(simd, values, holds_heat, &looked_up[0], ambient);
                } else {
                    for row in 0..ROWS {
                        load(simd, &values.0[row]).max(load(simd, &looked_up[0].0[row])).store(&mut values.0[row]);
                    }
                }
            }
        }
    }

    /// Writes the drafts that differ from their planes, and returns the cells in which they do.
    #[inline(always)]
    fn commit<S: Simd>(&mut self, simd: S, with: &Reagents<'_>, chunk: &mut Chunk) -> Lanes<S> {
        let mut changed = splat(simd, 0);
        for (quantity, &channel) in Channel::ALL[..4].iter().enumerate() {
            if self.drafts.started[quantity] {
                let (old, new) = (chunk[channel].band(with.band), &self.drafts.bands[quantity]);
                let differs = !mask_where!(simd, |row| load(simd, &old.0[row]).equals(load(simd, &new.0[row])));
                if differs.any() {
                    self.wanted.fetch_some();
                    self.receiver.before_writing(simd, &with.senders, chunk, with.band, channel);
                    copy(new, chunk[channel].band_mut(with.band));
                    changed |= differs;
                }
            }
        }
        changed
    }
}

/// Changes the material of the `turning` cells, which are burnt, or else melting, or else freezing.
fn turn(
    with: &Reagents<'_>,
    chunk: &mut Chunk,
    [turning, burnt, melting]: [&Mask; 3],
    ambient: &Band,
    outcome: &mut Outcome,
) {
    let Pass { tables, seed, tick, keeps_journal, .. } = *with.pass;
    let chance = Chance::new(seed, tick, Purpose::Remains);
    for (row, x) in turning.cells() {
        let local = LocalCell::new(with.band, row, x);
        let (cell, from) = (with.senders.position.cell(local), chunk.materials.get(local));
        let traits = tables.traits(from);
        let (to, cause) = match (burnt.has(row, x), melting.has(row, x)) {
            (true, _) => {
                (traits.remains.as_ref().map_or(MaterialId::AIR, |remains| remains.draw(chance.at(cell))), Cause::Burnt)
            }
            (_, true) => (traits.melts_into, Cause::Melted),
            _ => (traits.freezes_into, Cause::Frozen),
        };
        transform(chunk, local, to, tables.traits(to), || ambient.0[row][x]);
        if keeps_journal {
            outcome.turned.push(Turned { cell, from, to, cause });
        }
    }
    outcome.changes = Changes { values: true, looks: true, materials: true };
}
