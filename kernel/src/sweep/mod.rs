//! The sweep: one tick of every awake band.
//!
//! ```text
//! plan       serial     which bands are swept, and which are read
//! classify   parallel   sets and states of bands that are new to the tick
//! publish    parallel   each chunk shows its sources, walls and faces
//!                       (bodies read the cells here)
//! colour 0   parallel   heat, rules, burning; leaves the flux through its faces
//! colour 1   parallel   the same, using that flux
//! collect    serial     what stirred wakes its surroundings; the rest goes to sleep
//! ```
//!
//! A chunk writes only its own cells, and reads of its neighbours only what they were before the tick.

mod classify;
mod effects;
mod faces;
mod facts;
mod flow;
mod heat;
mod mail;
mod palette;
mod publish;
mod react;
mod signals;
mod spread;
mod worker;

pub(crate) use classify::{Classifier, Site};
use emberfield_layout::{Bands, ChunkMap, EDGE, ROWS};
use emberfield_scheduler::{COLOURS, Scheduler, colour};
pub(crate) use faces::FACE_STEPS;
pub(crate) use facts::Facts;
use mail::Mail;
pub(crate) use mail::Outbox;
pub(crate) use publish::Published;
use worker::Worker;

use crate::CellPos;
use crate::cells::{Cells, Slot, Stir};
use crate::event::Turned;
use crate::simd::{Level, dispatch};
use crate::tables::{Dither, Tables};
use crate::units::Ticks;
use crate::weather::Sky;

/// Rough nanoseconds for a band, so that the scheduler can tell what is worth sharing out.
const SWEEP_COST: u64 = 500;
const CLASSIFY_COST: u64 = 250;
const PUBLISH_COST: u64 = 40;
const SHRINK_COST: u64 = 5000;

/// What is the same for every chunk on one tick.
#[derive(Clone, Copy)]
pub(crate) struct Tick<'a> {
    pub tables: &'a Tables,
    pub sky: &'a Sky,
    pub level: Level,
    pub seed: u64,
    pub tick: Ticks,
    /// Whether anyone wants to know each change of material.
    pub keeps_journal: bool,
}

/// What a worker reads in one phase.
pub(crate) struct Pass<'a> {
    tables: &'a Tables,
    map: &'a ChunkMap,
    published: &'a [Option<Box<Published>>],
    mail: &'a Mail,
    level: Level,
    seed: u64,
    tick: Ticks,
    dither: Dither,
    rain_wet: bool,
    keeps_journal: bool,
}

impl<'a> Pass<'a> {
    fn new(now: Tick<'a>, map: &'a ChunkMap, published: &'a [Option<Box<Published>>], mail: &'a Mail) -> Self {
        let Tick { tables, sky, level, seed, tick, keeps_journal } = now;
        Self {
            tables,
            map,
            published,
            mail,
            level,
            seed,
            tick,
            dither: Dither::at(tick),
            rain_wet: sky.is_wet(),
            keeps_journal,
        }
    }

    #[inline(always)]
    fn site(&self, slot: u32) -> Site<'a> {
        Site { tables: self.tables, position: self.map.position(slot), rain_wet: self.rain_wet }
    }
}

/// The scratch space of the sweep. None of it is state.
#[derive(Default)]
pub(crate) struct Sweeper {
    workers: Vec<Box<Worker>>,
    /// By slot.
    pub published: Vec<Option<Box<Published>>>,
    /// The bands of each slot that this tick sweeps, and those that it reads.
    plans: Vec<[Bands; 2]>,
    /// The slots that this tick reads, and those that the last one did.
    involved: Vec<u32>,
    were_involved: Vec<u32>,
    batches: [Vec<u32>; COLOURS],
    mail: Mail,
    /// Cells that changed material, if a journal was kept.
    pub turned: Vec<Turned>,
    /// Explosives that are burning or electrified.
    pub triggered: Vec<CellPos>,
    /// How many cells the last tick swept.
    pub swept_cells: u64,
}

impl Sweeper {
    /// Must be called when the tables change.
    pub fn forget(&mut self) {
        self.published.clear();
        self.workers.iter_mut().for_each(|worker| worker.classifier.palette.forget());
    }

    /// Starts a tick by planning to sweep what is awake.
    pub fn plan(&mut self, cells: &mut Cells) {
        std::mem::swap(&mut self.involved, &mut self.were_involved);
        self.involved.clear();
        self.mail.clear();
        self.were_involved.iter().for_each(|&slot| self.plans[slot as usize] = [Bands::NONE; 2]);
        self.plans.resize(self.plans.len().max(cells.map.capacity()), [Bands::NONE; 2]);
        self.published.resize_with(self.plans.len(), || None);
        for (slot, bands) in cells.awake() {
            self.activate(slot, bands);
        }
        cells.clear_awake();
    }

    /// Plans to sweep `bands`, of which there must be some.
    #[inline]
    pub fn activate(&mut self, slot: u32, bands: Bands) {
        self.plans[slot as usize][0] |= bands;
        self.need(slot, bands);
    }

    /// Plans to publish the bands round those that are swept.
    fn surround(&mut self, cells: &Cells, tables: &Tables) {
        for index in 0..self.involved.len() {
            let slot = self.involved[index];
            let active = &mut self.plans[slot as usize][0];
            *active &= cells.chunk(slot).materials.present();
            if active.some() && !tables.program.signals.is_empty() {
                let neighbours = cells.map.neighbours(slot);
                Stir::whole(*active).spread(tables.program.reach, |step, bands| {
                    neighbours.at(step).into_iter().for_each(|other| self.need(other, bands));
                });
            }
        }
    }

    /// Hands what some bodies have sent to the chunks that it is for.
    pub fn post(&mut self, cells: &mut Cells, outbox: &mut Outbox) {
        for (slot, parcel) in self.mail.accept(outbox) {
            cells.slots[slot as usize].facts.iter_mut().for_each(|facts| facts.from_bodies.push(parcel.clone()));
        }
    }

    /// Plans to publish `bands`, of which there must be some.
    #[inline]
    pub fn need(&mut self, slot: u32, bands: Bands) {
        let needed = &mut self.plans[slot as usize][1];
        if !needed.some() {
            self.involved.push(slot);
        }
        *needed |= bands;
    }

    /// Classifies and publishes all that the plan reads.
    pub fn publish(&mut self, cells: &mut Cells, scheduler: &mut Scheduler, now: Tick<'_>) {
        self.workers.resize_with(scheduler.workers(), Box::default);
        self.surround(cells, now.tables);
        self.release(cells);
        // The same order on every tick keeps each worker on the same chunks, and neighbours in its cache.
        self.involved.sort_unstable();
        let (mut unknown, mut needed) = (0, 0);
        for &slot in &self.involved {
            let Slot { chunk, facts, .. } = &mut cells.slots[slot as usize];
            let facts = facts.get_or_insert_with(|| Facts::new(now.tables.program.set_words()));
            [facts.active, facts.needed] = self.plans[slot as usize].map(|bands| bands & chunk.materials.present());
            facts.turn_over(&mut self.published[slot as usize]);
            unknown += (facts.needed & !facts.known).size() as u64;
            needed += (facts.needed & !facts.published).size() as u64;
        }
        if cells.sky_matters {
            self.find_exposed(cells, scheduler, now.sky);
        }
        let pass = Pass::new(now, &cells.map, &[], &self.mail);
        let cost = unknown * CLASSIFY_COST + self.involved.len() as u64 * 20;
        scheduler.run(&mut cells.slots, &self.involved, &mut self.workers, cost, |worker, number, slot, _| {
            worker.classify(&pass, number, slot);
        });
        let program = &now.tables.program;
        if !program.signals.is_empty() {
            scheduler.run(
                &mut self.published,
                &self.involved,
                &mut self.workers,
                needed * PUBLISH_COST,
                |_, number, published, _| {
                    if let Slot { chunk, facts: Some(facts), .. } = &cells.slots[number as usize] {
                        let published = published.get_or_insert_with(|| Published::new(program));
                        dispatch!(now.level, simd => published.complete(simd, program, chunk, facts));
                    }
                },
            );
        }
    }

    /// Sweeps the active bands, colour by colour.
    pub fn sweep(&mut self, cells: &mut Cells, scheduler: &mut Scheduler, now: Tick<'_>) {
        let mut bands = [0; COLOURS];
        self.batches.iter_mut().for_each(Vec::clear);
        for &slot in self.involved.iter().filter(|&&slot| self.plans[slot as usize][0].some()) {
            let colour = colour(cells.map.position(slot).0);
            self.batches[colour].push(slot);
            bands[colour] += self.plans[slot as usize][0].size() as u64;
        }
        self.swept_cells = bands.iter().sum::<u64>() * (ROWS * EDGE) as u64;
        let pass = Pass::new(now, &cells.map, &self.published, &self.mail);
        for (batch, bands) in self.batches.iter().zip(bands) {
            scheduler.run(
                &mut cells.slots,
                batch,
                &mut self.workers,
                bands * SWEEP_COST,
                |worker, number, slot, others| {
                    worker.sweep(&pass, number, slot, others);
                },
            );
        }
    }

    /// Wakes what the sweep stirred, and lets the chunks that it left asleep give their memory back.
    pub fn collect(&mut self, cells: &mut Cells, scheduler: &mut Scheduler, tables: &Tables) {
        for &slot in self.batches.iter().flatten() {
            let Some(facts) = &mut cells.slots[slot as usize].facts else { continue };
            let (outcome, position) = (&mut facts.outcome, cells.map.position(slot));
            self.turned.append(&mut outcome.turned);
            self.triggered.extend(outcome.triggered.drain(..).map(|cell| position.cell(cell)));
            let (stir, restless) = (std::mem::take(&mut outcome.stir), std::mem::take(&mut outcome.restless));
            let flags = [&mut outcome.written, &mut outcome.looks_changed, &mut outcome.materials_changed];
            let [written, looks_changed, materials_changed] = flags.map(std::mem::take);
            cells.wake(slot, restless);
            cells.wake_around(slot, &stir, tables.program.reach);
            if written {
                cells.written(slot);
                cells.appraise_planes(slot);
            }
            if looks_changed {
                cells.looks_changed(slot);
            }
            if materials_changed {
                cells.appraise(slot, tables);
                if cells.sky_matters {
                    cells.sky_changed(slot);
                }
            }
        }
        let [asleep, rest] = &mut self.batches;
        asleep.append(rest);
        asleep.retain(|&slot| !cells.is_awake(slot));
        scheduler.run(
            &mut cells.slots,
            asleep,
            &mut self.workers,
            asleep.len() as u64 * SHRINK_COST,
            |_, _, slot, _| {
                slot.chunk.shrink_planes();
            },
        );
        asleep.iter().for_each(|&slot| cells.shrunk(slot));
    }

    /// Frees the scratch space of every chunk, once the world has come to rest.
    pub fn rest(&mut self, cells: &mut Cells) {
        self.plan(cells);
        self.release(cells);
    }

    pub fn memory(&self) -> usize {
        let published: usize = self.published.iter().flatten().map(|published| published.memory()).sum();
        published + self.plans.capacity() * (size_of::<[Bands; 2]>() + size_of::<usize>())
    }

    /// Frees the scratch space of chunks that the last tick read and this one does not.
    fn release(&mut self, cells: &mut Cells) {
        for &slot in self.were_involved.iter().filter(|&&slot| !self.plans[slot as usize][1].some()) {
            cells.slots[slot as usize].facts = None;
            self.published[slot as usize] = None;
        }
    }

    fn find_exposed(&self, cells: &mut Cells, scheduler: &Scheduler, sky: &Sky) {
        let lacks =
            |slot: &u32| cells.slots[*slot as usize].facts.as_ref().is_some_and(|facts| facts.exposed.is_none());
        let lacking: Vec<u32> = self.involved.iter().copied().filter(lacks).collect();
        let found = scheduler.map(lacking.len(), lacking.len() as u64 * SHRINK_COST, |index| {
            let position = cells.map.position(lacking[index]);
            sky.exposed(position, cells.column(position))
        });
        for (slot, exposed) in lacking.into_iter().zip(found) {
            if let Some(facts) = &mut cells.slots[slot as usize].facts {
                facts.exposed = Some(exposed);
            }
        }
    }
}
