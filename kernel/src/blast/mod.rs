//! Explosions, under budgets that keep a chain from stalling a tick.
//!
//! An explosive that is lit leaves its cell for the table of primed ones. Each tick a few of those
//! whose fuse has run out are traced, in parallel, against the cells as they are. What they break
//! joins a queue, of which only so much is taken in a tick.

mod primed;
mod rays;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use emberfield_layout::{ChunkPos, LocalBox, LocalCell};
pub(crate) use primed::Charge;
pub use primed::Primed;
pub(crate) use rays::ray_cost;
use serde::{Deserialize, Serialize};

use crate::action::Action;
use crate::cells::transform;
use crate::chance::{Chance, Purpose};
use crate::error::{Result, in_range};
use crate::event::{Cause, Turned};
use crate::rules::{Burst, Explosions, Explosive};
use crate::units::{self, Point};
use crate::{BodyId, CellBox, CellPos, EventKind, MaterialId, Subject, World};

/// The state of the explosion system.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Blasts {
    pub primed: Vec<Charge>,
    /// The blasts of blocks that timed fire destroyed, waiting their turn.
    pub bursts: VecDeque<Blast>,
    /// Cells waiting to be broken, and the same as a set.
    pub waiting: VecDeque<CellPos>,
    #[serde(skip)]
    pub queued: BTreeSet<CellPos>,
    lit: u64,
    exploded: u64,
    broken: u64,
}

/// A blast that is about to go off.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Blast {
    pub position: Point,
    /// In thousandths.
    pub power: u32,
    pub fire: bool,
    pub breaks_blocks: bool,
}

impl Blast {
    pub fn new(position: Point, power: f64, fire: bool) -> Self {
        Self { position, power: (power * 1000.0).round() as u32, fire, breaks_blocks: true }
    }

    fn power(&self) -> f64 {
        f64::from(self.power) / 1000.0
    }
}

/// What the explosion system has done so far, and has yet to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct BlastCounters {
    /// Explosives that have been lit.
    pub lit: u64,
    /// Blasts that have gone off.
    pub exploded: u64,
    /// Cells that blasts have broken.
    pub blocks_broken: u64,
    /// Cells that wait to be broken.
    pub waiting_cells: u64,
    /// Explosives that are lit now.
    pub primed: u64,
}

impl Blasts {
    pub fn of_primed(primed: Vec<Charge>) -> Self {
        Self { primed, ..Self::default() }
    }

    pub fn are_done(&self) -> bool {
        self.primed.is_empty() && self.bursts.is_empty() && self.waiting.is_empty()
    }

    pub fn enqueue(&mut self, cells: impl IntoIterator<Item = CellPos>) {
        self.waiting.extend(cells.into_iter().filter(|&cell| self.queued.insert(cell)));
    }

    pub fn is_valid(&self) -> bool {
        let mut blasts = self.primed.iter().map(|charge| &charge.blast).chain(&self.bursts);
        blasts.all(|blast| blast.power() <= crate::limits::BLAST_POWER && units::is_within_limits(blast.position))
            && self.primed.iter().all(|charge| units::is_within_limits(charge.velocity))
    }
}

pub(crate) fn check(budgets: &Explosions) -> Result<()> {
    in_range("primed_explosives", budgets.primed_explosives.into(), 0.0..=1_048_576.0)?;
    in_range("explosions_per_tick", budgets.explosions_per_tick.into(), 1.0..=1_048_576.0)?;
    in_range("explosion_blocks_per_tick", budgets.explosion_blocks_per_tick.into(), 1.0..=f64::from(u32::MAX))?;
    in_range("chain_fuse_max", budgets.chain_fuse_max.into(), f64::from(budgets.chain_fuse_min)..=1e9).map(drop)
}

impl World {
    /// The explosion system's counters.
    pub fn blast_counters(&self) -> BlastCounters {
        let Blasts { primed, waiting, lit, exploded, broken, .. } = &*self.now.blasts;
        BlastCounters {
            lit: *lit,
            exploded: *exploded,
            blocks_broken: *broken,
            waiting_cells: waiting.len() as u64,
            primed: primed.len() as u64,
        }
    }

    /// The blast of a material, if it is an explosive.
    pub fn explosive(&self, material: MaterialId) -> Option<Explosive> {
        self.tables.traits(material).explosive
    }

    /// Whether the cell is an explosive.
    pub fn is_explosive(&self, cell: CellPos) -> bool {
        self.explosive(self.material_at(cell)).is_some()
    }

    /// The bodies within the setting `view_distance` of a position in metres: those to tell of an explosion there.
    pub fn witnesses(&self, position: [f64; 3]) -> Result<Vec<BodyId>> {
        let scale = self.tables.scale;
        let (point, range) = (scale.point("position", position)?, scale.length(self.rules().settings.view_distance));
        Ok(self
            .now
            .bodies
            .iter()
            .filter(|body| units::distance(body.position, point) <= range as f64)
            .map(|body| body.id)
            .collect())
    }

    /// Lights the explosive in a cell. Returns false, and leaves the cell, if it cannot.
    pub(crate) fn light(&mut self, cell: CellPos, fuse: Option<u32>) -> bool {
        let material = self.material_at(cell);
        let has_room = self.now.blasts.primed.len() < self.rules().explosions.primed_explosives as usize;
        let Some(explosive) =
            self.explosive(material).filter(|_| has_room && !self.tables.surroundings.is_protected(cell))
        else {
            return false;
        };
        let fuse = fuse.unwrap_or(explosive.fuse);
        let blasts = Arc::make_mut(&mut self.now.blasts);
        blasts.lit += 1;
        blasts.primed.push(Charge {
            blast: Blast::new(units::centre_of(cell), explosive.power, explosive.fire),
            velocity: [0; 3],
            fuse,
        });
        self.emit(EventKind::Lit { at: cell, material: self.tables.name(material).to_owned(), fuse });
        self.clear_cell(cell, material);
        true
    }

    pub(crate) fn queue_burst(&mut self, cell: CellPos, burst: Burst) {
        let blast =
            Blast { breaks_blocks: burst.breaks_blocks, ..Blast::new(units::centre_of(cell), burst.power, false) };
        Arc::make_mut(&mut self.now.blasts).bursts.push_back(blast);
    }

    /// One tick: fuses burn, the blasts that are due go off, and some of what they reached is broken.
    pub(crate) fn run_blasts(&mut self) {
        if self.now.blasts.are_done() {
            return;
        }
        let (tables, blasts) = (&*self.tables, Arc::make_mut(&mut self.now.blasts));
        let most = tables.rules.explosions.explosions_per_tick as usize;
        blasts.primed.iter_mut().for_each(|charge| charge.advance(&self.cells, tables));
        let mut due: Vec<Blast> =
            blasts.primed.extract_if(.., |charge| charge.fuse == 0).take(most).map(|charge| charge.blast).collect();
        due.extend(blasts.bursts.drain(..blasts.bursts.len().min(most - due.len())));
        self.explode(&due);
        self.break_waiting();
    }

    pub(crate) fn explode(&mut self, due: &[Blast]) {
        let (tables, cells, bodies) = (self.tables.clone(), &self.cells, &self.now.bodies);
        let chance = Chance::new(self.now.seed, self.now.tick, Purpose::Ray).nth(self.now.blasts.exploded);
        let traced = self.scheduler.map(due.len(), due.len() as u64 * 40_000, |index| {
            let blast = &due[index];
            let hit = bodies
                .iter()
                .filter_map(|body| Some((body.id, rays::impact(cells, &tables, blast, body.position, body.radius)?)));
            (rays::trace(cells, &tables, blast, chance.nth(index as u64)), hit.collect::<Vec<_>>())
        });
        for (blast, (crater, hit)) in due.iter().zip(traced) {
            let blasts = Arc::make_mut(&mut self.now.blasts);
            blasts.exploded += 1;
            blasts.enqueue(crater.broken);
            blasts.primed.iter_mut().for_each(|charge| charge.push_away(&self.cells, &tables, blast));
            let sound = tables.rules.explosions.sound.clone();
            self.emit(EventKind::Explosion {
                position: tables.scale.position(blast.position),
                power: blast.power(),
                sound,
            });
            for (body, impact) in hit {
                let damage = (impact.strength * impact.strength + impact.strength) * 7.0 * blast.power() + 1.0;
                self.hurt_by_blast(body, damage);
                self.emit(EventKind::Blast { subject: Subject::Body(body), damage, impulse: impact.impulse });
            }
            for cell in crater.scorched {
                self.act_on_cells(Action::Ignite, CellBox::around(cell, 0), |_| true);
            }
        }
    }

    fn break_waiting(&mut self) {
        let tables = self.tables.clone();
        let (budgets, chance) = (&tables.rules.explosions, Chance::new(self.now.seed, self.now.tick, Purpose::Fuse));
        for _ in 0..budgets.explosion_blocks_per_tick {
            let blasts = Arc::make_mut(&mut self.now.blasts);
            let Some(cell) = blasts.waiting.pop_front() else { break };
            blasts.queued.remove(&cell);
            let material = self.cells.material(cell);
            if tables.traits(material).explosive.is_some() {
                self.light(
                    cell,
                    Some(
                        budgets.chain_fuse_min
                            + chance.at(cell).below(budgets.chain_fuse_max - budgets.chain_fuse_min + 1),
                    ),
                );
            } else if ![MaterialId::AIR, MaterialId::VOID].contains(&material)
                && !tables.surroundings.is_protected(cell)
            {
                blasts.broken += 1;
                self.clear_cell(cell, material);
            }
        }
    }

    /// Turns a loaded cell into air that keeps only its heat.
    fn clear_cell(&mut self, cell: CellPos, from: MaterialId) {
        let (slot, local) = (self.cells.ensure(ChunkPos::of(cell)), LocalCell::of(cell));
        self.cells.looks_changed(slot);
        let chunk = self.cells.edit(slot, LocalBox::of(local));
        chunk.planes[1..4].iter_mut().for_each(|plane| plane.set(local, 0));
        transform(chunk, local, MaterialId::AIR, self.tables.traits(MaterialId::AIR), || {
            self.tables.surroundings.ambient(cell)
        });
        self.report_turned(Turned { cell, from, to: MaterialId::AIR, cause: Cause::Blast });
    }
}
