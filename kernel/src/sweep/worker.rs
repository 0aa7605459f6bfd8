//! What one thread does to one chunk in each phase of the sweep.

use emberfield_layout::{Bands, Channel, Chunk, Mask};
use emberfield_scheduler::{Others, colour};

use super::Pass;
use super::classify::Classifier;
use super::facts::{Boundary, FACE_STEPS, Faces, Facts};
use super::heat::{Diffusion, Neighbour};
use super::react::{Reactor, Reagents};
use super::signals::Senders;
use super::spread::Around;
use crate::cells::{Slot, ambient_of_band};
use crate::simd::*;
use crate::tables::{Reach, set};
use crate::{CellBox, States};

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
                ambient_of_band(&pass.tables.surroundings, site.position, band, &mut self.classifier.ambient);
                self.update(simd, pass, number, chunk, band, facts);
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
        let moved = dispatch!(pass.level, simd => self.move_heat(simd, pass, chunk, facts, neighbours, first_colour));
        dispatch!(pass.level, simd => self.react(simd, pass, number, chunk, facts, moved));
    }

    /// Returns the bands whose heat was advanced.
    #[inline(always)]
    fn move_heat<S: Simd>(
        &mut self,
        simd: S,
        pass: &Pass<'_>,
        chunk: &mut Chunk,
        facts: &mut Facts,
        neighbours: [Neighbour<'_>; 6],
        first_colour: bool,
    ) -> Bands {
        let palette = &self.classifier.palette;
        // A neighbour of the first colour has been swept, so only the flux that it left can be trusted.
        let left = neighbours.map(|other| other?.1.flux.as_deref().filter(|flux| flux.live.some()));
        let warm_nearby = match first_colour {
            true => neighbours.iter().flatten().any(|(other, _)| other[Channel::Heat].exists()),
            false => left.iter().any(Option::is_some),
        };
        if !palette.conducts || !(warm_nearby || chunk[Channel::Heat].exists()) {
            let bands = facts.active & chunk[Channel::Heat].used();
            self.diffusion.cool(simd, chunk, bands, palette, pass.dither);
            return bands;
        }
        if first_colour {
            let mut flux = facts.flux.take().unwrap_or_else(Faces::new);
            self.diffusion.exchange(simd, (chunk, facts, palette), neighbours, (pass.tables, pass.dither), &mut flux);
            facts.flux = Some(flux);
        }
        let boundary = facts.flux.as_deref().map_or(Boundary::of_neighbours(left), Boundary::own);
        simd.vectorize(
            #[inline(always)]
            || self.diffusion.diffuse(simd, chunk, facts.active, palette, &boundary, pass.dither),
        );
        facts.outcome.written = true;
        facts.active
    }

    #[inline(always)]
    fn react<S: Simd>(
        &mut self,
        simd: S,
        pass: &Pass<'_>,
        number: u32,
        chunk: &mut Chunk,
        facts: &mut Facts,
        moved: Bands,
    ) {
        let (tables, position) = (pass.tables, pass.map.position(number));
        let mut around: Around<'_> = [None; 27];
        facts.from_bodies.sort_unstable_by_key(|sent| sent.cell.band());
        let bodies = std::mem::take(&mut facts.from_bodies);
        if !facts.plain {
            for (published, step) in around.iter_mut().zip(CellBox::around([0; 3], 1).cells()) {
                *published = pass
                    .map
                    .neighbours(number)
                    .at(step)
                    .and_then(|other| pass.published.get(other as usize)?.as_deref());
            }
            let near = self.reactor.receiver.start_chunk(tables, &around);
            let near = bodies.iter().fold(near, |near, sent| near | 1 << sent.signal);
            self.reactor.steps.clear();
            self.reactor.steps.extend(tables.program.steps.iter().filter(|step| match step.reach {
                Reach::Signal(signal) => near >> signal & 1 != 0,
                _ => step.acts_on_cells(),
            }));
        }
        for band in facts.active {
            let mut stirred = if moved.has(band) { self.diffusion.warm[band] } else { Mask::NONE };
            facts.outcome.written |= stirred.some();
            if facts.plain {
                self.update(simd, pass, number, chunk, band, facts);
            } else {
                stirred &= !facts.sets.get(band)[set::INERT];
                ambient_of_band(&tables.surroundings, position, band, &mut self.classifier.ambient);
                let in_band = bodies.partition_point(|sent| sent.cell.band() < band)
                    ..bodies.partition_point(|sent| sent.cell.band() <= band);
                let with = Reagents {
                    pass,
                    band,
                    senders: Senders { tables, position, around: &around, bodies: &bodies[in_band] },
                };
                stirred |= self.reactor.react(simd, &with, chunk, facts, &mut self.classifier);
                // States follow from values, so where none changed they need not be looked at.
                if stirred.some() {
                    let before = facts.conditions.get(band)[0].states;
                    self.update(simd, pass, number, chunk, band, facts);
                    let after = &facts.conditions.get(band)[0].states;
                    let mut differ = Mask::NONE;
                    for state in States::VISIBLE.iter() {
                        differ |= before[state as usize] ^ after[state as usize];
                    }
                    facts.outcome.looks_changed |= differ.some();
                }
            }
            facts.outcome.stir.add(band, &stirred, tables.program.reach);
        }
        facts.from_bodies = bodies;
        facts.from_bodies.clear();
    }

    #[inline(always)]
    fn update<S: Simd>(
        &mut self,
        simd: S,
        pass: &Pass<'_>,
        number: u32,
        chunk: &Chunk,
        band: usize,
        facts: &mut Facts,
    ) {
        // One copy of a large function for each level, and not one for each caller.
        #[inline(never)]
        fn apart<S: Simd>(
            simd: S,
            classifier: &mut Classifier,
            site: super::Site<'_>,
            chunk: &Chunk,
            band: usize,
            facts: &mut Facts,
        ) {
            simd.vectorize(
                #[inline(always)]
                || classifier.update(simd, site, chunk, band, facts),
            );
        }
        apart(simd, &mut self.classifier, pass.site(number), chunk, band, facts);
    }
}
