//! A slab's tick after its heat has moved: the rules in order, what materials hold, burning, and
//! changes of material. Every condition that it reads is that of the previous tick, so no quantity waits for another.

use emberfield_layout::{Band, Bands, Channel, Chunk, Mask, ROWS};

use super::Pass;
use super::burn::burn_and_turn;
use super::classify::{Classifier, Site, stir_of};
use super::drafts::Drafts;
use super::effects::{self, Heating, Targets};
use super::facts::Facts;
use super::heat::Thermal;
use super::signals::{Receiver, Senders};
use super::slab::Slab;
use crate::cells::Stir;
use crate::event::Turned;
use crate::simd::*;
use crate::tables::{Effect, Program, Reach, Step, set};
use crate::{CellPos, units};

/// Scratch space for a slab's reactions.
#[derive(Default)]
pub(crate) struct Reactor {
    pub receiver: Receiver,
    /// The steps that can do anything in the chunk in hand, quantity by quantity.
    tasks: Vec<Task>,
    /// For each of those, its targets in the slab in hand.
    targets: Vec<Slab<Mask>>,
    /// What will soon be read.
    pub wanted: Wanted,
    pub outcome: Outcome,
    drafts: Drafts,
    weights: Band,
}

/// A step in one chunk.
struct Task {
    step: Step,
    /// The bands in which it can do anything.
    possible: Bands,
    /// Those of the slab in hand in which it has targets.
    chosen: Bands,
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

/// What a chunk's reactions read.
pub(crate) struct Reagents<'a> {
    pub pass: &'a Pass<'a>,
    pub site: Site<'a>,
    pub senders: Senders<'a>,
}

impl Reactor {
    /// Starts on a chunk, once the receiver has.
    pub fn start_chunk(&mut self, program: &Program, chunk: &Chunk, active: Bands) {
        self.tasks.clear();
        for (steps, plane) in program.on_cells.iter().zip(&chunk.planes) {
            // Where the quantity may be other than zero, after the steps so far.
            let mut held = plane.used();
            for &step in steps {
                let mut possible = step.signal().map_or(active, |signal| active & self.receiver.within_reach(signal));
                match step.drains() {
                    true => possible &= held,
                    false => held |= possible,
                }
                self.tasks.extend(possible.some().then_some(Task { step, possible, chosen: Bands::NONE }));
            }
        }
        self.targets.resize_with(self.targets.len().max(self.tasks.len()), Slab::default);
    }

    /// Advances some bands of a slab, and returns what changed.
    #[inline(always)]
    pub fn react<S: Simd>(
        &mut self,
        simd: S,
        with: &Reagents<'_>,
        (chunk, facts, slab): (&mut Chunk, &mut Facts, Bands),
        (classifier, thermal): (&mut Classifier, &mut Thermal),
    ) -> Stir {
        apart!(simd, self.choose_targets(simd, facts, slab));
        self.receiver.gather(simd, &with.senders, chunk, &mut self.wanted);
        self.receiver.keep_top(simd, &with.senders, chunk, slab);
        let (mut stir, reach, mut next) = (Stir::default(), with.pass.tables.program.reach, 0);
        for &channel in &Channel::ALL[..4] {
            self.drafts.in_place = if channel == Channel::Heat { facts.warm & !facts.inert } else { Bands::NONE };
            while self.tasks.get(next).is_some_and(|task| task.step.channel == channel) {
                self.apply(simd, with, next, (chunk, facts), (classifier, thermal));
                next += 1;
            }
            if classifier.palette.holds[channel as usize] {
                apart!(simd, self.hold(simd, with.site, (chunk, facts, slab), channel, classifier));
            }
            stir.merge(self.drafts.commit(simd, &mut chunk[channel], reach, &mut self.wanted));
        }
        for band in slab {
            if let Some(turned) = burn_and_turn(simd, with, (chunk, facts, band), classifier, &mut self.outcome) {
                stir.merge(stir_of(simd, band, turned, reach));
            }
        }
        stir
    }

    /// Finds the cells that each step would act on if they were reached, and asks for the signals that it needs there.
    #[inline(always)]
    fn choose_targets<S: Simd>(&mut self, simd: S, facts: &Facts, slab: Bands) {
        self.tasks.iter_mut().for_each(|task| task.chosen = Bands::NONE);
        for band in slab {
            let (conditions, sets) = (&facts.conditions.get(band)[0], facts.sets.get(band));
            for (Task { step, possible, chosen }, targets) in self.tasks.iter_mut().zip(&mut self.targets) {
                if !possible.has(band) {
                    continue;
                }
                let Some(mut cells) = conditions.select(simd, sets, step.to) else { continue };
                match step.reach {
                    Reach::Own => cells &= conditions.select(simd, sets, step.from).unwrap_or(splat(simd, 0)),
                    Reach::Weather => cells &= &facts.exposed.as_ref().map_or(&Mask::NONE, |exposed| &exposed[band]).0,
                    Reach::Signal(_) | Reach::Submerged => {}
                }
                if step.channel == Channel::Heat {
                    cells &= !(load(simd, &sets[set::HOLDS_HEAT].0) | conditions.protected(simd));
                }
                cells.store(&mut targets[band].0);
                chosen.0 |= u64::from(cells.any()) << band;
            }
        }
        self.receiver.start_slab();
        for task in &self.tasks {
            task.step.signal().into_iter().for_each(|signal| self.receiver.ask(signal, task.chosen));
        }
    }

    /// Runs one task on the slab.
    #[inline(always)]
    fn apply<S: Simd>(
        &mut self,
        simd: S,
        with: &Reagents<'_>,
        number: usize,
        (chunk, facts): (&mut Chunk, &Facts),
        (classifier, thermal): (&mut Classifier, &mut Thermal),
    ) {
        let Self { receiver, tasks, targets, wanted, outcome, drafts, weights } = self;
        let (Task { step, chosen, .. }, targets) = (&tasks[number], &targets[number]);
        let (reaching, received) = step.signal().map(|signal| receiver.received(signal)).unzip();
        let bands = *chosen & reaching.unwrap_or(Bands::ALL);
        if !bands.some() {
            return;
        }
        // Runs `$body` for each band in which any of its `$cells` is reached.
        macro_rules! for_bands {
            (|$band:ident, $cells:ident| $body:expr) => {
                apart!(
                    simd,
                    for $band in bands {
                        let $cells = load(simd, &targets[$band].0);
                        if received.is_none_or(
                            #[inline(always)]
                            |received| ($cells & &received[$band].1.0).any(),
                        ) {
                            wanted.fetch_some();
                            $body;
                        }
                    }
                )
            };
        }
        macro_rules! targets {
            ($band:ident, $cells:expr) => {
                match received {
                    Some(received) => Targets::among(simd, $cells, &received[$band], weights),
                    None => Targets::Cells($cells),
                }
            };
        }
        match step.effect {
            Effect::Conduct { loss } => for_bands!(|band, cells| if let Some(received) = received {
                effects::conduct(simd, drafts.of(&mut chunk[step.channel], band), cells, &received[band].0, loss);
            }),
            Effect::Add { gain, rises: true, bound } if step.channel != Channel::Heat => for_bands!(|band, cells| {
                let levels = drafts.of(&mut chunk[step.channel], band);
                effects::add_level::<S, true>(simd, levels, targets!(band, cells), gain, bound);
            }),
            Effect::Add { gain, bound, .. } if step.channel != Channel::Heat => for_bands!(|band, cells| {
                let everything = step.reach == Reach::Own && !(!cells & &facts.sets.get(band)[set::LOADED].0).any();
                let targets = if everything { Targets::Everything } else { targets!(band, cells) };
                effects::add_level::<S, false>(simd, drafts.of(&mut chunk[step.channel], band), targets, gain, bound);
            }),
            Effect::Add { gain, rises, bound } => for_bands!(|band, cells| {
                let (response, dither) = (thermal.response(simd, chunk, band, &classifier.palette), with.pass.dither);
                let (is_awake, mut cells) = (drafts.in_place.has(band), cells);
                let heat = drafts.of(&mut chunk[Channel::Heat], band);
                while cells.any() {
                    let (ambient, alike) = classifier.alike(simd, with.site, band, cells);
                    // Weather moves a cell's heat only back to ambient, or the whole surface would stay awake.
                    let bound = if step.reach == Reach::Weather { 0 } else { units::offset(bound, ambient) };
                    let (targets, heating) = (targets!(band, alike), Heating { gain, bound, response, dither });
                    // A later tick's rounding might give another result.
                    if !is_awake && effects::falls_short(simd, heat, &targets, rises, bound) {
                        outcome.restless.set(band, true);
                    }
                    match rises {
                        true => effects::add_heat::<S, true>(simd, heat, targets, &heating),
                        false => effects::add_heat::<S, false>(simd, heat, targets, &heating),
                    }
                    cells &= !alike;
                }
            }),
        }
    }

    /// Gives cells what their materials hold of one quantity.
    #[inline(always)]
    fn hold<S: Simd>(
        &mut self,
        simd: S,
        site: Site<'_>,
        (chunk, facts, slab): (&mut Chunk, &Facts, Bands),
        channel: Channel,
        classifier: &mut Classifier,
    ) {
        for band in slab {
            let holds_heat = load(simd, &facts.sets.get(band)[set::HOLDS_HEAT].0);
            if channel == Channel::Heat && !holds_heat.any() {
                continue;
            }
            let held = &classifier.palette.held[channel as usize];
            expand(simd, &chunk.materials, band, [held], [&mut classifier.looked_up]);
            let values = self.drafts.of(&mut chunk[channel], band);
            if channel == Channel::Heat {
                classifier.enter(simd, site, band);
                effects::hold_heat(simd, values, holds_heat, &classifier.looked_up, &classifier.ambient);
            } else {
                for row in 0..ROWS {
                    load(simd, &values.0[row]).max(&classifier.looked_up.0[row]).store(&mut values.0[row]);
                }
            }
        }
    }
}
