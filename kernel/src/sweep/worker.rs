//! What one thread does to one chunk in each phase of the sweep.

use emberfield_layout::{BANDS, Bands, Channel, Chunk};
use emberfield_scheduler::{Others, colour};

use super::Pass;
use super::classify::{Classifier, Site};
use super::facts::{Boundary, FACE_STEPS, Faces, Facts};
use super::heat::{Diffusion, Neighbour, is_steep};
use super::react::{Reactor, Reagents};
use super::signals::Senders;
use super::spread::Around;
use crate::States;
use crate::cells::Slot;
use crate::simd::*;
use crate::tables::{Reach, set};

/// A thread's scratch space.
#[derive(Default)]
pub(crate) struct Worker {
    pub classifier: Classifier,
    diffusion: Diffusion,
    reactor: Reactor,
}

impl Worker {
    /// Works out what this tick reads of a chunk and is not yet known.
    pub fn classify(&mut self, pass: &Pass<'_>, number: u32, slot: &mut Slot) {
        let Slot { chunk, facts: Some(facts), .. } = slot else { return };
        facts.flux.iter_mut().for_each(|flux| flux.live = Bands::NONE);
        let unknown = facts.needed & !facts.known;
        if unknown.some() {
            self.classifier.palette.prepare(chunk.materials.palette(), pass.tables, pass.tick);
            let only_heat = chunk.planes[1..].iter().all(|plane| !plane.exists());
            let plain =
                pass.tables.program.steps.is_empty() && self.classifier.palette.plain && only_heat && !pass.rain_wet;
            if std::mem::replace(&mut facts.plain, plain) != plain {
                facts.forget(Bands::ALL);
            }
            facts.edges.reserve(facts.needed);
            if !plain {
                facts.conditions.reserve(facts.needed);
                facts.sets.reserve(facts.needed);
            }
            let site = pass.site(number);
            dispatch!(pass.level, simd => for band in facts.needed & !facts.known {
                self.classifier.enter(simd, site, band);
                update(simd, &mut self.classifier, site, chunk, band, facts);
            });
        }
        facts.published &= facts.known;
        facts.to_publish = facts.needed & !facts.published;
        facts.published |= facts.needed;
    }

    /// Advances the active bands of a chunk by a tick.
    pub fn sweep(&mut self, pass: &Pass<'_>, number: u32, slot: &mut Slot, others: Others<'_, Slot>) {
        let Slot { chunk, facts: Some(facts), .. } = slot else { return };
        self.classifier.palette.prepare(chunk.materials.palette(), pass.tables, pass.tick);
        let neighbours = FACE_STEPS.map(|step| {
            let other = others.get(pass.map.neighbours(number).at(step)?)?;
            Some((&other.chunk, other.facts.as_deref()?))
        });
        let first_colour = colour(pass.map.position(number).0) == 0;
        dispatch!(pass.level, simd => self.move_heat(simd, pass, chunk, facts, neighbours, first_colour));
        dispatch!(pass.level, simd => self.react(simd, pass, number, chunk, facts));
    }

    #[inline(always)]
    fn move_heat<S: Simd>(
        &mut self,
        simd: S,
        pass: &Pass<'_>,
        chunk: &mut Chunk,
        facts: &mut Facts,
        neighbours: [Neighbour<'_>; 6],
        first_colour: bool,
    ) {
        let palette = &self.classifier.palette;
        // A neighbour of the first colour has been swept, so only the flux that it left can be trusted.
        let left = neighbours.map(|other| other?.1.flux.as_deref().filter(|flux| flux.live.some()));
        let warm_nearby = match first_colour {
            true => neighbours.iter().flatten().any(|(other, _)| other[Channel::Heat].exists()),
            false => left.iter().any(Option::is_some),
        };
        if !palette.conducts || !(warm_nearby || chunk[Channel::Heat].exists()) {
            return self.diffusion.cool(simd, chunk, facts, palette, pass.dither);
        }
        if first_colour {
            let mut flux = facts.flux.take().unwrap_or_else(Faces::new);
            self.diffusion.exchange(simd, (chunk, facts, palette), neighbours, (pass.tables, pass.dither), &mut flux);
            facts.flux = Some(flux);
        }
        let boundary = facts.flux.as_deref().map_or(Boundary::of_neighbours(left), Boundary::own);
        let (diffusion, bands, dither) = (&mut self.diffusion, facts.active, pass.dither);
        match is_steep(facts) {
            true => apart!(simd, diffusion.diffuse::<S, true>(simd, chunk, bands, palette, &boundary, dither)),
            false => apart!(simd, diffusion.diffuse::<S, false>(simd, chunk, bands, palette, &boundary, dither)),
        }
        facts.outcome.written = true;
    }

    #[inline(always)]
    fn react<S: Simd>(&mut self, simd: S, pass: &Pass<'_>, number: u32, chunk: &mut Chunk, facts: &mut Facts) {
        let (tables, position) = (pass.tables, pass.map.position(number));
        let mut around: Around<'_> = [None; 27];
        facts.from_bodies.sort_unstable_by_key(|sent| sent.cell.band());
        let bodies = std::mem::take(&mut facts.from_bodies);
        if !facts.plain {
            for (published, other) in around.iter_mut().zip(pass.map.neighbours(number).each()) {
                *published = other.and_then(|other| pass.published[other as usize].as_deref());
            }
            let near = self.reactor.receiver.start_chunk(tables, &around, &bodies);
            self.reactor.steps.clear();
            self.reactor.steps.extend(tables.program.steps.iter().filter(|step| match step.reach {
                Reach::Signal(signal) => near >> signal & 1 != 0,
                _ => step.acts_on_cells(),
            }));
        }
        let (site, mut ahead) = (pass.site(number), facts.active.skip(1));
        for band in facts.active {
            // What was warm has moved, and what is warm now will.
            let (mut warm, mut stirred) = (load(simd, &facts.edges.get(band)[0].warm.0), splat(simd, 0));
            if !facts.plain {
                if let Some(next) = ahead.next() {
                    fetch(chunk, facts, next);
                }
                self.classifier.enter(simd, site, band);
                let in_band = bodies.partition_point(|sent| sent.cell.band() < band)
                    ..bodies.partition_point(|sent| sent.cell.band() <= band);
                let with = Reagents {
                    pass,
                    band,
                    senders: Senders { tables, position, around: &around, bodies: &bodies[in_band] },
                };
                stirred = load(simd, &self.reactor.react(simd, &with, chunk, facts, &mut self.classifier).0);
            }
            let changed = update(simd, &mut self.classifier, site, chunk, band, facts);
            warm |= load(simd, &facts.edges.get(band)[0].warm.0);
            if !facts.plain {
                warm &= !load(simd, &facts.sets.get(band)[set::INERT].0);
            }
            facts.outcome.looks_changed |= !(changed & States::VISIBLE).is_empty();
            facts.outcome.stir.add(band, &to_mask(stirred | warm), tables.program.reach);
        }
        facts.outcome.written |= facts.outcome.stir.bands.some();
        facts.from_bodies = bodies;
        facts.from_bodies.clear();
    }
}

/// Asks for all that a band's reactions read, but for its heat, which has just been swept.
#[inline(always)]
fn fetch(chunk: &Chunk, facts: &Facts, band: usize) {
    facts.prefetch(band);
    for plane in &chunk.planes[Channel::Water as usize..=Channel::FuelSpent as usize] {
        // Flows read a layer ahead.
        if plane.stored().has(band) {
            prefetch(plane.band((band + 2) % BANDS));
        }
    }
}

/// One copy of a large function for each level, and not one for each caller.
#[inline(never)]
fn update<S: Simd>(
    simd: S,
    classifier: &mut Classifier,
    site: Site<'_>,
    chunk: &Chunk,
    band: usize,
    facts: &mut Facts,
) -> States {
    apart!(simd, classifier.update(simd, site, chunk, band, facts))
}
