//! The sweep: one tick of every awake band.
//!
//! ```text
//! plan       which bands are swept, and which are read
//! publish    each chunk classifies the bands that are new to the tick, and shows its sources, walls and faces
//!            (bodies read the cells here)
//! colour 0   heat, rules, burning; leaves the flux through its faces; wakes what it stirred
//! colour 1   the same, using that flux
//! collect    serial: lists what changed. What is not awake gives its memory back
//! ```
//!
//! A chunk writes only its own cells, and reads of its neighbours only what they were before the tick.

mod ambient;
mod burn;
mod classify;
mod drafts;
mod effects;
mod faces;
mod facts;
mod flow;
mod foresee;
mod halo;
mod heat;
mod mail;
mod palette;
mod plan;
mod publish;
mod react;
mod sets;
mod shelf;
mod signals;
mod slab;
mod spread;
mod worker;

pub(crate) use ambient::Site;
pub(crate) use classify::Classifier;
use emberfield_layout::{ChunkMap, EDGE, ROWS};
use emberfield_scheduler::{COLOURS, Scheduler, colour};
pub(crate) use faces::FACE_STEPS;
pub(crate) use facts::Facts;
use mail::Mail;
pub(crate) use mail::Outbox;
pub(crate) use palette::Palette;
pub(crate) use plan::Plan;
pub(crate) use publish::Published;
use worker::{Report, Worker};

use crate::CellPos;
use crate::cells::{Cells, Contents, Roll};
use crate::event::Turned;
use crate::simd::Level;
use crate::tables::{Dither, Tables};
use crate::units::Ticks;
use crate::weather::Sky;

/// Rough nanoseconds for a band, so that the scheduler can tell what is worth sharing out.
const SWEEP_COST: u64 = 500;
/// The same for a chunk: to keep it published, to publish it afresh, and to shrink it.
const PUBLISH_COST: u64 = 250;
const CLASSIFY_COST: u64 = 3000;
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
    plan: &'a Plan,
    /// What the next tick sweeps.
    awake: &'a Roll,
    level: Level,
    seed: u64,
    tick: Ticks,
    dither: Dither,
    rain_wet: bool,
    keeps_journal: bool,
}

impl<'a> Pass<'a> {
    fn new(
        now: Tick<'a>,
        (map, awake): (&'a ChunkMap, &'a Roll),
        plan: &'a Plan,
        published: &'a [Option<Box<Published>>],
        mail: &'a Mail,
    ) -> Self {
        let Tick { tables, sky, level, seed, tick, keeps_journal } = now;
        Self {
            tables,
            map,
            published,
            mail,
            plan,
            awake,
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
        Site::new(self.tables, self.map.position(slot), self.rain_wet)
    }
}

/// The scratch space of the sweep. None of it is state.
#[derive(Default)]
pub(crate) struct Sweeper {
    workers: Vec<Box<Worker>>,
    /// By slot.
    pub published: Vec<Option<Box<Published>>>,
    reports: Vec<Report>,
    pub plan: Plan,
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
    pub fn start(&mut self, cells: &mut Cells) {
        self.plan.start(cells);
        self.mail.clear();
        self.published.resize_with(self.published.len().max(cells.slots.len()), || None);
        self.reports.resize(cells.slots.len(), Report::default());
    }

    /// Hands what some bodies have sent to the chunks that it is for.
    pub fn post(&mut self, cells: &mut Cells, outbox: &mut Outbox) {
        for (slot, bundle) in self.mail.accept(outbox) {
            cells.slots[slot as usize].facts.iter_mut().for_each(|facts| facts.from_bodies.push(bundle.clone()));
        }
    }

    /// Classifies and publishes all that the plan reads.
    pub fn publish(&mut self, cells: &mut Cells, scheduler: &mut Scheduler, now: Tick<'_>) {
        self.workers.resize_with(scheduler.workers(), Box::default);
        self.plan.settle(cells, &now.tables.program, scheduler);
        let fresh = self.plan.newcomers().max(std::mem::take(&mut cells.absorbed).min(self.plan.involved.len()));
        self.release(cells);
        if cells.sky_matters {
            self.find_exposed(cells, scheduler, now);
        }
        let (pass, involved) =
            (Pass::new(now, (&cells.map, &cells.awake), &self.plan, &[], &self.mail), &self.plan.involved);
        let cost = involved.len() as u64 * PUBLISH_COST + fresh as u64 * CLASSIFY_COST;
        let chunks = (&mut cells.slots[..], &mut self.published[..]);
        scheduler.run_with(chunks, involved, &mut self.workers, cost, |worker, number, (slot, published), _| {
            worker.publish(&pass, number, slot, published);
        });
    }

    /// Sweeps the active bands, colour by colour.
    pub fn sweep(&mut self, cells: &mut Cells, scheduler: &mut Scheduler, now: Tick<'_>) {
        let (mut bands, active) = ([0; COLOURS], &self.plan.active);
        self.batches.iter_mut().for_each(Vec::clear);
        for &slot in &self.plan.swept {
            let colour = colour(cells.map.position(slot).0);
            self.batches[colour].push(slot);
            bands[colour] += active.bands(slot).size() as u64;
        }
        self.swept_cells = bands.iter().sum::<u64>() * (ROWS * EDGE) as u64;
        let pass = Pass::new(now, (&cells.map, &cells.awake), &self.plan, &self.published, &self.mail);
        for (batch, bands) in self.batches.iter().zip(bands) {
            let (chunks, cost) = ((&mut cells.slots[..], &mut self.reports[..]), bands * SWEEP_COST);
            scheduler.run_with(chunks, batch, &mut self.workers, cost, |worker, number, (slot, report), others| {
                *report = worker.sweep(&pass, number, slot, others);
            });
        }
    }

    /// Lists what the sweep changed, and lets the chunks that it left asleep give their memory back.
    pub fn collect(&mut self, cells: &mut Cells, scheduler: &mut Scheduler, tables: &Tables) {
        for outcome in self.workers.iter_mut().map(|worker| &mut worker.reactor.outcome) {
            self.turned.append(&mut outcome.turned);
            self.triggered.append(&mut outcome.triggered);
        }
        let [asleep, _] = &mut self.batches;
        asleep.clear();
        for &slot in &self.plan.swept {
            let Report { contents, changes } = self.reports[slot as usize];
            if changes.values {
                cells.swept(slot, contents, tables);
            }
            if changes.looks {
                cells.looks_changed(slot);
            }
            if changes.materials && cells.sky_matters {
                cells.sky_changed(slot);
            }
            asleep.extend((!cells.awake.bands(slot).some()).then_some(slot));
        }
        let (chunks, cost) = ((&mut cells.slots[..], &mut self.reports[..]), asleep.len() as u64 * SHRINK_COST);
        scheduler.run_with(chunks, asleep, &mut self.workers, cost, |_, _, (slot, report), _| {
            slot.chunk.shrink_planes();
            report.contents = Contents::of(&slot.chunk);
        });
        asleep.iter().for_each(|&slot| cells.swept(slot, self.reports[slot as usize].contents, tables));
    }

    /// Frees the scratch space of every chunk, once the world has come to rest.
    pub fn rest(&mut self, cells: &mut Cells) {
        self.start(cells);
        self.release(cells);
    }

    pub fn memory(&self) -> usize {
        let published: usize = self.published.iter().flatten().map(|published| published.memory()).sum();
        published + 2 * self.plan.needed.memory() + self.reports.capacity() * (size_of::<Report>() + size_of::<usize>())
    }

    /// Frees the scratch space of chunks that the last tick read and this one does not.
    fn release(&mut self, cells: &mut Cells) {
        self.plan.dropped().for_each(|slot| (cells.slots[slot].facts, self.published[slot]) = (None, None));
    }

    fn find_exposed(&self, cells: &mut Cells, scheduler: &Scheduler, now: Tick<'_>) {
        let lacks = |slot: &u32| cells.slots[*slot as usize].facts.as_ref().is_none_or(|facts| facts.exposed.is_none());
        let lacking: Vec<u32> = self.plan.involved.iter().copied().filter(lacks).collect();
        let found = scheduler.map(lacking.len(), lacking.len() as u64 * SHRINK_COST, |index| {
            let position = cells.map.position(lacking[index]);
            now.sky.exposed(position, cells.column(position))
        });
        for (slot, exposed) in lacking.into_iter().zip(found) {
            let facts = cells.slots[slot as usize].facts.get_or_insert_with(|| Facts::new(&now.tables.program));
            facts.exposed = Some(exposed);
        }
    }
}
