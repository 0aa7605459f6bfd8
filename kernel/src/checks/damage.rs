//! The first half of a check: each burning block is hurt, destroyed, put out, or left to spread.

use emberfield_layout::{BANDS, Bands, Channel, Chunk, ChunkPos, LocalCell, Mask};

use super::wear::Wear;
use super::{LIT, by_water, damage, put_out};
use crate::cells::{Stir, transform};
use crate::chance::{Chance, Purpose};
use crate::event::{Cause, Turned, in_order};
use crate::simd::{Level, dispatch};
use crate::tables::Tables;
use crate::units::Ticks;
use crate::{MaterialId, World};

/// The cells that still burn, by slot.
pub(super) type Spreading = Vec<(u32, Box<[Mask; BANDS]>)>;

/// What is the same for every chunk in one check.
struct Check<'a> {
    tables: &'a Tables,
    level: Level,
    goes_out: Chance,
    remains: Chance,
    now: Ticks,
}

/// One chunk's part of a check.
struct Job {
    slot: u32,
    position: ChunkPos,
    chunk: Chunk,
    lit: Box<[Mask; BANDS]>,
    by_water: Option<Box<[Mask; BANDS]>>,
    /// The bands in which a cell stopped burning.
    ended: Bands,
    destroyed: Vec<Turned>,
    smoke_ends: Vec<Ticks>,
}

impl World {
    pub(super) fn damage_fires(&mut self, now: Ticks) -> Spreading {
        let (tables, cells) = (&*self.tables, &self.cells);
        let slots: Vec<u32> = cells.loaded().filter(|&slot| cells.chunk(slot)[Channel::Flame].exists()).collect();
        let cost = slots.len() as u64 * 20_000;
        let mut jobs = self.scheduler.map(slots.len(), cost, |index| {
            let (slot, mut lit) = (slots[index], Box::new([Mask::NONE; BANDS]));
            let chunk = cells.chunk(slot);
            for band in chunk[Channel::Flame].used() & chunk.materials.present() {
                lit[band] = Mask::of(chunk[Channel::Flame].band(band), |flame| flame == LIT);
            }
            let (position, by_water) = (cells.map.position(slot), by_water(cells, tables, slot));
            Job {
                slot,
                position,
                chunk: Chunk::default(),
                lit,
                by_water,
                ended: Bands::NONE,
                destroyed: Vec::new(),
                smoke_ends: Vec::new(),
            }
        });
        jobs.iter_mut().for_each(|job| std::mem::swap(&mut job.chunk, &mut self.cells.slots[job.slot as usize].chunk));
        let [goes_out, remains] =
            [Purpose::GoOut, Purpose::Remains].map(|purpose| Chance::new(self.now.seed, self.now.tick, purpose));
        let check = Check { tables, level: self.level, goes_out, remains, now };
        self.scheduler.for_each(&mut jobs, cost, |_, job| job.run(&check));

        let (mut spreading, mut destroyed) = (Spreading::new(), Vec::new());
        for mut job in jobs {
            self.cells.slots[job.slot as usize].chunk = job.chunk;
            self.cells.written(job.slot);
            if job.ended.some() {
                self.cells.edit_bands(job.slot, Stir::whole(job.ended));
                self.cells.looks_changed(job.slot);
            }
            self.now.timers.smoke.extend(job.smoke_ends.iter().map(|&tick| (tick, job.position)));
            let matters =
                |turned: &Turned| self.keeps_journal() || self.tables.traits(turned.from).checks.bursts.is_some();
            destroyed.extend(job.destroyed.drain(..).filter(matters));
            if job.lit.iter().any(Mask::some) {
                spreading.push((job.slot, job.lit));
            }
        }
        destroyed.sort_unstable_by_key(|turned| in_order(turned.cell));
        for turned in destroyed {
            self.report_turned(turned);
            self.tables
                .traits(turned.from)
                .checks
                .bursts
                .into_iter()
                .for_each(|burst| self.queue_burst(turned.cell, burst));
        }
        spreading
    }
}

impl Job {
    fn run(&mut self, check: &Check<'_>) {
        let burning =
            (0..BANDS).fold(Bands::NONE, |bands, band| bands | Bands(u64::from(self.lit[band].some()) << band));
        self.chunk[Channel::DamageLow].store(burning);
        let mut wear = Wear::new(check.tables, self.chunk.materials.palette());
        for band in burning {
            let protected = check.tables.surroundings.protected(self.position, band);
            let by_water = self.by_water.as_ref().map_or(Mask::NONE, |masks| masks[band]);
            let (lit, first) = (self.lit[band], self.position.cell(LocalCell::new(band, 0, 0)));
            let (exposed, entries) = (lit & !(protected | by_water), self.chunk.materials.palette().len());
            let worn =
                dispatch!(check.level, simd => wear.apply(simd, &mut self.chunk, first, &exposed, check.goes_out));
            for (row, x) in (lit & !worn).cells() {
                let cell = LocalCell::new(band, row, x);
                self.decide(check, cell, protected.has(row, x), by_water.has(row, x));
                self.lit[band].set(row, x, self.chunk[Channel::Flame].get(cell) == LIT);
            }
            self.ended.set(band, self.lit[band] != lit);
            if self.chunk.materials.palette().len() != entries {
                wear = Wear::new(check.tables, self.chunk.materials.palette());
            }
        }
    }

    /// All that a check can do to one burning block.
    fn decide(&mut self, check: &Check<'_>, local: LocalCell, protected: bool, by_water: bool) {
        let (chunk, cell, tables) = (&mut self.chunk, self.position.cell(local), check.tables);
        let from = chunk.materials.get(local);
        let traits = tables.traits(from);
        if protected || !traits.flammable {
            return chunk[Channel::Flame].set(local, 0);
        }
        if !by_water {
            let taken = damage(chunk[Channel::DamageLow].get(local), chunk[Channel::DamageHigh].get(local));
            let taken = taken.saturating_add(traits.checks.fire_damage);
            if taken >= traits.checks.max_damage {
                let to =
                    traits.remains.as_ref().map_or(MaterialId::AIR, |lottery| lottery.draw(check.remains.at(cell)));
                self.destroyed.push(Turned { cell, from, to, cause: Cause::Burnt });
                return transform(chunk, local, to, tables.traits(to), || tables.surroundings.ambient(cell));
            }
            chunk[Channel::DamageLow].set(local, taken as i16);
            chunk[Channel::DamageHigh].set(local, (taken >> 16) as i16);
        }
        if by_water || check.goes_out.at(cell).happens(traits.checks.goes_out) {
            chunk[Channel::Flame].set(local, put_out(&traits.checks, check.now, &mut self.smoke_ends));
        }
    }
}
