//! What one thread does to one chunk in each phase of the sweep.

use emberfield_layout::{Bands, Chunk};
use emberfield_scheduler::{Others, colour};

use super::Pass;
use super::ambient::Site;
use super::classify::Classifier;
use super::faces::{Boundary, FACE_STEPS, Faces, touching};
use super::facts::{Edges, Facts};
use super::foresee::{foresee, foresee_after};
use super::halo::Around;
use super::heat::{Diffusion, Neighbour, is_steep};
use super::publish::Published;
use super::react::{Changes, Reactor, Reagents};
use super::slab::first_slab;
use crate::States;
use crate::cells::{Contents, Slot, Stir};
use crate::simd::*;

/// A thread's scratch space.
#[derive(Default)]
pub(crate) struct Worker {
    pub classifier: Classifier,
    diffusion: Diffusion,
    pub reactor: Reactor,
    /// The chunk whose first slab has been asked for.
    foreseen: Option<u32>,
}

/// What the calling thread needs to know of a chunk that has been swept, so that it need not visit it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Report {
    pub contents: Contents,
    pub changes: Changes,
}

impl Worker {
    /// Shows all of a chunk that this tick reads.
    pub fn publish(&mut self, pass: &Pass<'_>, number: u32, slot: &mut Slot, published: &mut Option<Box<Published>>) {
        let (chunk, program) = (&slot.chunk, &pass.tables.program);
        let facts = slot.facts.get_or_insert_with(|| Facts::new(program));
        (facts.active, facts.needed) =
            (pass.plan.active.bands(number), pass.plan.needed.bands(number) & chunk.materials.present());
        facts.turn_over(published);
        self.classify(pass, number, chunk, facts);
        if !program.signals.is_empty() {
            let published = published.get_or_insert_with(|| Published::new(program));
            dispatch!(pass.level, simd => published.complete(simd, program, chunk, facts));
        }
    }

    /// Works out what this tick reads of a chunk and is not yet known.
    fn classify(&mut self, pass: &Pass<'_>, number: u32, chunk: &Chunk, facts: &mut Facts) {
        facts.flux.iter_mut().for_each(|flux| flux.live = Bands::NONE);
        let unknown = facts.needed & !facts.known;
        if unknown.some() {
            self.classifier.palette.prepare(chunk.materials.palette(), pass.tables, pass.tick, pass.dither);
            let only_heat = chunk.planes[1..].iter().all(|plane| !plane.exists());
            let plain =
                pass.tables.program.steps.is_empty() && self.classifier.palette.plain && only_heat && !pass.rain_wet;
            if std::mem::replace(&mut facts.plain, plain) != plain {
                facts.forget(Bands::ALL);
            }
            facts.edges.reserve(facts.needed);
            if !plain {
                facts.conditions.reserve(facts.needed);
                facts.sets.fit(chunk.materials.palette(), pass.tables);
                facts.sets.reserve(facts.needed);
            }
            let site = pass.site(number);
            dispatch!(pass.level, simd => for band in facts.needed & !facts.known {
                update(simd, &mut self.classifier, site, chunk, band, facts);
            });
        }
    }

    /// Advances the active bands of a chunk by a tick, and wakes what that stirs.
    pub fn sweep(&mut self, pass: &Pass<'_>, number: u32, slot: &mut Slot, others: Others<'_, Slot>) -> Report {
        let Slot { chunk, facts: Some(facts), .. } = slot else { return Report::default() };
        self.classifier.palette.prepare(chunk.materials.palette(), pass.tables, pass.tick, pass.dither);
        let mut neighbours = [None; 6];
        if self.classifier.palette.conducts {
            for (neighbour, step) in neighbours.iter_mut().zip(FACE_STEPS) {
                let other = pass.map.neighbours(number).at(step).and_then(|other| others.get(other));
                *neighbour = other.and_then(|other| Some((&other.chunk, other.facts.as_deref()?)));
            }
        }
        let mut flux = facts.flux.take();
        let conduction = self.meet_neighbours(pass, number, (chunk, facts), neighbours, &mut flux);
        let stir = dispatch!(pass.level, simd => self.advance(simd, pass, (number, chunk, facts), conduction.as_ref(), others.next()));
        facts.flux = flux;
        stir.spread(pass.awake, pass.map.neighbours(number), pass.tables.program.reach);
        pass.awake.add(number, std::mem::take(&mut self.reactor.outcome.restless));
        let report =
            Report { contents: Contents::of(chunk), changes: std::mem::take(&mut self.reactor.outcome.changes) };
        if report.changes.values {
            slot.forget_hash();
        }
        report
    }

    /// The bands in which heat may move on this tick, and the flux through the chunk's boundary, if there are any.
    fn meet_neighbours<'a>(
        &mut self,
        pass: &Pass<'_>,
        number: u32,
        (chunk, facts): (&Chunk, &Facts),
        neighbours: [Neighbour<'a>; 6],
        flux: &'a mut Option<Box<Faces>>,
    ) -> Option<(Bands, Boundary<'a>)> {
        let (palette, warm) = (&self.classifier.palette, facts.warm & facts.active);
        if !palette.conducts {
            return None;
        }
        let with = |beside: Bands| {
            Some(facts.active & (warm.spread_vertically(1)[1] | warm.other_halves() | beside))
                .filter(|bands| bands.some())
        };
        if colour(pass.map.position(number).0) != 0 {
            // A neighbour of the first colour has been swept, so only the flux that it left can be trusted.
            let boundary = Boundary::of_neighbours(neighbours.map(|other| other?.1.flux.as_deref()));
            return Some((with(boundary.touched())?, boundary));
        }
        let bands =
            with(touching(neighbours.map(|other| other.map_or(Bands::NONE, |(_, other)| other.warm & other.active))))?;
        let (flux, now) = (flux.get_or_insert_with(Faces::new), (pass.tables, pass.dither));
        flux.live = bands;
        dispatch!(pass.level, simd => self.diffusion.exchange(simd, (chunk, facts, palette), neighbours, now, flux));
        Some((with(flux.marked.into_iter().fold(Bands::NONE, |all, marked| all | marked))?, Boundary::own(flux)))
    }

    /// Does all that a tick does to each slab of active bands, while that slab is in the cache. Returns what stirred.
    #[inline(always)]
    fn advance<S: Simd>(
        &mut self,
        simd: S,
        pass: &Pass<'_>,
        (number, chunk, facts): (u32, &mut Chunk, &mut Facts),
        conduction: Option<&(Bands, Boundary<'_>)>,
        next: Option<(u32, &Slot)>,
    ) -> Stir {
        let Self { classifier, diffusion, reactor, foreseen } = self;
        let (site, program, bands) = (pass.site(number), &pass.tables.program, facts.active);
        let mut around: Around<'_> = [None; 27];
        let bodies = std::mem::take(&mut facts.from_bodies);
        let mut reacting = Bands::NONE;
        if !facts.plain {
            for (published, other) in around.iter_mut().zip(pass.map.neighbours(number).each()) {
                *published = other.and_then(|other| pass.published[other as usize].as_deref());
            }
            reactor.receiver.start_chunk(pass.tables, &around, pass.mail.open(&bodies));
            reactor.start_chunk(program, chunk, bands);
            reacting = facts.prompted | reactor.receiver.reached();
        }
        let conducting = conduction.map_or(Bands::NONE, |&(bands, _)| bands);
        diffusion.start(chunk, conducting);
        // What was warm has moved, and what is warm afterwards will.
        let (mut stir, steep) = (facts.unsettled, conducting.some() && is_steep(facts));
        let (with, dither) = (Reagents { pass, site, around: &around, bodies: &bodies }, pass.dither);
        // The bands that have yet to be swept.
        let mut left = conducting | bands & (facts.warm | reacting);
        facts.reacting = reacting;
        if std::mem::replace(foreseen, next.map(|(next, _)| next)) != Some(number) {
            reactor.wanted.clear();
            foresee(chunk, facts, first_slab(left), &mut reactor.wanted);
        }
        while left.some() {
            let slab = first_slab(left);
            left &= !slab;
            foresee_after((chunk, facts, left), next.map(|(_, next)| next), &mut reactor.wanted);
            reactor.wanted.spread_over(3 * slab.size() + reactor.stops() * (slab & reacting).size());
            for band in slab {
                let (palette, which) = (&classifier.palette, (band, conducting));
                reactor.wanted.fetch_some();
                match conduction.filter(|_| conducting.has(band)) {
                    Some((_, flux)) if steep => {
                        apart!(simd, diffusion.diffuse::<S, true>(simd, chunk, which, palette, flux, dither))
                    }
                    Some((_, flux)) => {
                        apart!(simd, diffusion.diffuse::<S, false>(simd, chunk, which, palette, flux, dither))
                    }
                    None if facts.warm.has(band) => diffusion.cool(simd, chunk, band, palette, dither),
                    None => {}
                }
                (0..size_of::<Edges>() / 64).for_each(|line| prefetch(&facts.edges.get(band)[0], line));
                reactor.wanted.fetch_some();
            }
            if (slab & reacting).some() {
                let scratch = (&mut *classifier, &mut diffusion.thermal);
                stir.merge(reactor.react(simd, &with, (chunk, facts, slab & reacting), scratch));
            }
            reactor.wanted.spread_over(slab.size());
            for band in slab {
                reactor.wanted.fetch_some();
                let changed = update(simd, classifier, site, chunk, band, facts);
                reactor.outcome.changes.looks |= !(changed & States::VISIBLE).is_empty();
                if !program.signals.is_empty() && !facts.upcoming_bands.has(band) {
                    let upcoming = facts.upcoming.get_or_insert_with(|| Published::new(program));
                    upcoming.write(simd, program, chunk, band, (&facts.conditions.get(band)[0], facts.sets.get(band)));
                    facts.upcoming_bands.set(band, true);
                }
            }
        }
        stir.merge(facts.unsettled);
        reactor.outcome.changes.values |= conducting.some() || (stir.bands & bands).some();
        facts.from_bodies = bodies;
        facts.from_bodies.clear();
        stir.within(bands)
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
