//! A slab's tick after its heat has moved: the rules in order, what materials hold, burning, and
//! changes of material. Every condition that it reads is that of the previous tick, so no quantity waits for another.

use emberfield_layout::{Band, Bands, Channel, Chunk, Mask};

use super::Pass;
use super::ambient::Site;
use super::burn::burn_and_turn;
use super::classify::{Classifier, stir_of};
use super::drafts::Drafts;
use super::effects::{self, Heating, Targets};
use super::facts::Facts;
use super::halo::Around;
use super::heat::Thermal;
use super::mail::Bundle;
use super::signals::Receiver;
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
    pub around: &'a Around<'a>,
    /// What bodies send to it.
    pub bodies: &'a [Bundle],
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

    /// About how often it stops to fetch, for each band.
    pub fn stops(&self) -> usize {
        2 * self.tasks.len()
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
        self.receiver.gather(simd, with, chunk, &mut self.wanted);
        self.receiver.keep_top(simd, with, chunk, slab);
        let (mut stir, &Program { reach, fades, .. }, mut next) = (Stir::default(), &with.pass.tables.program, 0);
        for &channel in &Channel::ALL[..4] {
            let (is_heat, holds) = (channel == Channel::Heat, classifier.palette.holds[channel as usize]);
            self.drafts.in_place = if is_heat { facts.warm & !facts.inert } else { Bands::NONE };
            if !is_heat {
                let (plane, fade) = (&chunk[channel], fades[channel as usize]);
                let fading = if fade > 0 { slab & plane.used() } else { Bands::NONE };
                self.drafts.start(simd, plane, if holds { slab } else { fading }, fade);
            }
            while self.tasks.get(next).is_some_and(|task| task.step.channel == channel) {
                self.apply(simd, with, next, chunk, (classifier, thermal));
                next += 1;
            }
            if is_heat && holds {
                apart!(simd, self.hold_heat(simd, with.site, (chunk, facts, slab), classifier));
            }
            let held = (&chunk.materials, (holds && !is_heat).then_some(&classifier.palette.held[channel as usize]));
            stir.merge(self.drafts.commit(simd, &mut chunk.planes[channel as usize], held, reach, &mut self.wanted));
        }
        for band in slab {
            if let Some(turned) = burn_and_turn(simd, with, (chunk, facts, band), classifier, &mut self.outcome) {
                stir.merge(stir_of(band, turned, reach));
            }
        }
        stir
    }

    /// Finds the cells that each step would act on if they were reached, and asks for the signals that it needs there.
    #[inline(always)]
    fn choose_targets<S: Simd>(&mut self, simd: S, facts: &Facts, slab: Bands) {
        self.tasks.iter_mut().for_each(|task| task.chosen = Bands::NONE);
        self.receiver.start_slab();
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
                if cells.any() {
                    cells.store(&mut targets[band].0);
                    *chosen |= Bands::one(band);
                    if let Some(signal) = step.signal() {
                        self.receiver.ask(signal, band, cells);
                    }
                }
            }
        }
    }

    /// Runs one task on the slab.
    #[inline(always)]
    fn apply<S: Simd>(
        &mut self,
        simd: S,
        with: &Reagents<'_>,
        number: usize,
        chunk: &mut Chunk,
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
                let levels = drafts.of(&mut chunk[step.channel], band);
                effects::add_level::<S, false>(simd, levels, targets!(band, cells), gain, bound);
            }),
            Effect::Add { gain, rises, bound } => for_bands!(|band, cells| {
                let (response, dither) = (thermal.response(simd, chunk, band, &classifier.palette), with.pass.dither);
                let (is_awake, mut cells) = (drafts.in_place.has(band), cells);
                let heat = drafts.of(&mut chunk[Channel::Heat], band);
                classifier.ambient.enter(simd, with.site, band);
                while cells.any() {
                    let (ambient, alike) = classifier.ambient.alike(simd, cells);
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

    /// Gives cells the temperatures that their materials hold.
    #[inline(always)]
    fn hold_heat<S: Simd>(
        &mut self,
        simd: S,
        site: Site<'_>,
        (chunk, facts, slab): (&mut Chunk, &Facts, Bands),
        classifier: &mut Classifier,
    ) {
        for band in slab {
            let Some(cells) = load(simd, &facts.sets.get(band)[set::HOLDS_HEAT].0).if_any() else { continue };
            classifier.ambient.enter(simd, site, band);
            let held = classifier.palette.held[0].of(simd, &chunk.materials, band, &mut classifier.looked_up);
            let heat = self.drafts.of(&mut chunk.planes[Channel::Heat as usize], band);
            effects::hold_heat(simd, heat, cells, held, &classifier.ambient);
        }
    }
}
