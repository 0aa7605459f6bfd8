//! What one thread does to one chunk in each phase of the sweep.

use emberfield_layout::{BANDS, Bands, Channel, Chunk, ROWS};
use emberfield_scheduler::{Others, colour};

use super::Pass;
use super::classify::{Classifier, Site, stir_of};
use super::faces::{Boundary, FACE_STEPS, Faces};
use super::facts::{Edges, Facts};
use super::heat::{Diffusion, Neighbour, is_steep};
use super::publish::Published;
use super::react::{Reactor, Reagents};
use super::signals::Senders;
use super::spread::Around;
use crate::States;
use crate::cells::Slot;
use crate::simd::*;
use crate::tables::Reach;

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
        let mut flux = facts.flux.take();
        let boundary = self.meet_neighbours(pass, number, (chunk, facts), neighbours, &mut flux);
        dispatch!(pass.level, simd => self.advance(simd, pass, number, chunk, facts, boundary.as_ref()));
        facts.flux = flux;
    }

    /// The flux through a chunk's boundary, unless no heat moves in or round the chunk on this tick.
    fn meet_neighbours<'a>(
        &mut self,
        pass: &Pass<'_>,
        number: u32,
        (chunk, facts): (&Chunk, &Facts),
        neighbours: [Neighbour<'a>; 6],
        flux: &'a mut Option<Box<Faces>>,
    ) -> Option<Boundary<'a>> {
        let (palette, warm) = (&self.classifier.palette, chunk[Channel::Heat].exists());
        if !palette.conducts {
            return None;
        }
        if colour(pass.map.position(number).0) != 0 {
            // A neighbour of the first colour has been swept, so only the flux that it left can be trusted.
            let left = neighbours.map(|other| other?.1.flux.as_deref().filter(|flux| flux.live.some()));
            return (warm || left.iter().any(Option::is_some)).then(|| Boundary::of_neighbours(left));
        }
        if !warm && !neighbours.iter().flatten().any(|(other, _)| other[Channel::Heat].exists()) {
            return None;
        }
        let (flux, now) = (flux.get_or_insert_with(Faces::new), (pass.tables, pass.dither));
        dispatch!(pass.level, simd => self.diffusion.exchange(simd, (chunk, facts, palette), neighbours, now, flux));
        Some(Boundary::own(flux))
    }

    /// Does all that a tick does to each active band, while that band is in the cache.
    #[inline(always)]
    fn advance<S: Simd>(
        &mut self,
        simd: S,
        pass: &Pass<'_>,
        number: u32,
        chunk: &mut Chunk,
        facts: &mut Facts,
        boundary: Option<&Boundary<'_>>,
    ) {
        let Self { classifier, diffusion, reactor } = self;
        let (site, program, bands) = (pass.site(number), &pass.tables.program, facts.active);
        let mut around: Around<'_> = [None; 27];
        facts.from_bodies.sort_unstable_by_key(|sent| sent.cell.band());
        let bodies = std::mem::take(&mut facts.from_bodies);
        if !facts.plain {
            for (published, other) in around.iter_mut().zip(pass.map.neighbours(number).each()) {
                *published = other.and_then(|other| pass.published[other as usize].as_deref());
            }
            let near = reactor.receiver.start_chunk(pass.tables, &around, &bodies);
            reactor.steps.clear();
            reactor.steps.extend(program.steps.iter().filter(|step| match step.reach {
                Reach::Signal(signal) => near >> signal & 1 != 0,
                _ => step.acts_on_cells(),
            }));
        }
        if boundary.is_some() {
            diffusion.start(chunk, bands);
        }
        // What was warm has moved, and what is warm afterwards will.
        let (mut stir, steep, mut ahead) = (facts.unsettled, boundary.is_some() && is_steep(facts), bands.skip(1));
        for band in bands {
            let (palette, dither, which) = (&classifier.palette, pass.dither, (band, bands));
            match boundary {
                Some(flux) if steep => {
                    apart!(simd, diffusion.diffuse::<S, true>(simd, chunk, which, palette, flux, dither))
                }
                Some(flux) => apart!(simd, diffusion.diffuse::<S, false>(simd, chunk, which, palette, flux, dither)),
                None if facts.warm.has(band) => diffusion.cool(simd, chunk, band, palette, dither),
                None => {}
            }
            let next = ahead.next().unwrap_or(band);
            (0..size_of::<Edges>() / 64).for_each(|line| prefetch(&facts.edges.get(next)[0], line));
            if !facts.plain {
                want(chunk, facts, next, &mut reactor.wanted);
                classifier.enter(simd, site, band);
                let in_band = bodies.partition_point(|sent| sent.cell.band() < band)
                    ..bodies.partition_point(|sent| sent.cell.band() <= band);
                let senders =
                    Senders { tables: pass.tables, position: site.position, around: &around, bodies: &bodies[in_band] };
                let changed = reactor.react(simd, &Reagents { pass, band, senders }, chunk, facts, classifier);
                stir.merge(stir_of(simd, band, changed, program.reach));
                reactor.wanted.fetch_all();
            }
            let changed = update(simd, classifier, site, chunk, band, facts);
            facts.outcome.looks_changed |= !(changed & States::VISIBLE).is_empty();
            if !program.signals.is_empty() && !facts.upcoming_bands.has(band) {
                let upcoming = facts.upcoming.get_or_insert_with(|| Published::new(program));
                upcoming.write(simd, program, chunk, band, (&facts.conditions.get(band)[0], facts.sets.get(band)));
                facts.upcoming_bands.set(band, true);
            }
        }
        stir.merge(facts.unsettled);
        facts.outcome.stir = stir.within(bands);
        facts.outcome.written |= boundary.is_some() || facts.outcome.stir.bands.some();
        facts.from_bodies = bodies;
        facts.from_bodies.clear();
    }
}

/// Lists what a band's reactions read, but for its heat and its materials.
#[inline(always)]
fn want(chunk: &Chunk, facts: &Facts, band: usize, wanted: &mut Wanted) {
    wanted.add(&facts.conditions.get(band)[0]);
    wanted.add(&facts.sets.get(band)[..ROWS]);
    for plane in &chunk.planes[Channel::Water as usize..=Channel::FuelSpent as usize] {
        // Flows read a layer ahead.
        if plane.stored().has((band + 2) % BANDS) {
            wanted.add(plane.band((band + 2) % BANDS));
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
