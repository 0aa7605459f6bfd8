//! The first half of a check: each burning block is hurt, destroyed, put out, or left to spread.

use emberfield_layout::{BANDS, Band, Bands, Channel, Chunk, ChunkPos, EDGE, Lane, LocalCell, Mask, ROWS};

use super::{CheckTraits, LIT, by_water, damage, put_out};
use crate::cells::{Stir, transform};
use crate::chance::{Chance, Purpose};
use crate::event::{Cause, Turned, in_order};
use crate::tables::Tables;
use crate::units::Ticks;
use crate::{MaterialId, World};

/// The cells that still burn, by slot.
pub(super) type Spreading = Vec<(u32, Box<[Mask; BANDS]>)>;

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
        let (seed, tick) = (self.now.seed, self.now.tick);
        self.scheduler.for_each(&mut jobs, cost, |_, job| job.run(tables, seed, tick, now));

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
    fn run(&mut self, tables: &Tables, seed: u64, tick: Ticks, now: Ticks) {
        let (goes_out, remains) = (Chance::new(seed, tick, Purpose::GoOut), Chance::new(seed, tick, Purpose::Remains));
        let traits_of =
            |&material| Some(tables.traits(material)).filter(|traits| traits.flammable).map(|traits| traits.checks);
        let palette: Vec<Option<CheckTraits>> = self.chunk.materials.palette().iter().map(traits_of).collect();
        let burning =
            (0..BANDS).fold(Bands::NONE, |bands, band| bands | Bands(u64::from(self.lit[band].some()) << band));
        self.chunk[Channel::DamageLow].store(burning);
        for band in burning {
            let Chunk { materials, planes: [.., low, high, flame] } = &mut self.chunk;
            let (low, flames, mut highs) = (low.band_mut(band), flame.band_mut(band), *high.band(band));
            let [low_index, high_index]: [&Band<u8>; 2] = materials.index_planes().map(|plane| plane.band(band));
            let protected = tables.surroundings.protected(self.position, band);
            let by_water = self.by_water.as_ref().map_or(Mask::NONE, |masks| masks[band]);
            let (lit, first_destroyed, spared) = (self.lit[band], self.destroyed.len(), protected | by_water);
            let rows = lit.0.iter().fold(0, |rows, lane| rows | lane);
            for row in (0..ROWS).filter(|&row| rows & Mask::bit(row) != 0) {
                let [first_x, y, z] = self.position.cell(LocalCell::new(band, row, 0));
                let (flames, low, high) = (&mut flames.0[row], &mut low.0[row], &mut highs.0[row]);
                for x in 0..EDGE {
                    if flames[x] != LIT {
                        continue;
                    }
                    let index = usize::from(u16::from_le_bytes([low_index.0[row][x], high_index.0[row][x]]));
                    let (cell, traits) = ([first_x + x as i32, y, z], palette[index].as_ref());
                    let Some(traits) = traits.filter(|_| !spared.has(row, x)) else {
                        let smokes = traits.filter(|_| !protected.has(row, x));
                        flames[x] = smokes.map_or(0, |traits| put_out(traits, now, &mut self.smoke_ends));
                        continue;
                    };
                    let taken = damage(low[x], high[x]).saturating_add(traits.fire_damage);
                    (low[x], high[x]) = (taken as i16, (taken >> 16) as i16);
                    if taken >= traits.max_damage {
                        let from = materials.palette()[index];
                        let lottery = tables.traits(from).remains.as_ref();
                        let to = lottery.map_or(MaterialId::AIR, |lottery| lottery.draw(remains.at(cell)));
                        self.destroyed.push(Turned { cell, from, to, cause: Cause::Burnt });
                    } else if goes_out.at(cell).happens(traits.goes_out) {
                        flames[x] = put_out(traits, now, &mut self.smoke_ends);
                    }
                }
            }
            if highs != *i16::ZERO {
                *high.band_mut(band) = highs;
            }
            for &Turned { cell, to, .. } in &self.destroyed[first_destroyed..] {
                transform(&mut self.chunk, LocalCell::of(cell), to, tables.traits(to), || {
                    tables.surroundings.ambient(cell)
                });
            }
            self.lit[band] = Mask::of(self.chunk[Channel::Flame].band(band), |flame| flame == LIT);
            self.ended.set(band, self.lit[band] != lit);
        }
    }
}
