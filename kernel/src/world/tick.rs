//! One tick.

use std::sync::Arc;

use emberfield_layout::Bands;

use super::World;
use crate::error::{Result, at_most};
use crate::event::in_order;
use crate::sweep::Tick;

/// The most that a tick can add to an awake chunk: every plane, and its scratch space.
const MOST_GROWTH: usize = 1 << 20;

/// A part of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Scheduled commands, and lightning.
    Commands,
    /// Working out which bands to sweep.
    Plan,
    /// Publishing each chunk's sources, walls and faces.
    Publish,
    /// Bodies.
    Bodies,
    /// The coloured sweep of the cells.
    Sweep,
    /// Waking and sleeping.
    Collect,
    /// Timed checks, fuses, blasts and projectiles.
    Budgeted,
    /// Events and deltas.
    Events,
}

impl Phase {
    /// Every phase.
    pub const ALL: [Self; 8] = [
        Self::Commands,
        Self::Plan,
        Self::Publish,
        Self::Bodies,
        Self::Sweep,
        Self::Collect,
        Self::Budgeted,
        Self::Events,
    ];
}

impl World {
    /// Runs one tick.
    ///
    /// # Panics
    /// If a hook or the executor panics, and on every later call until a snapshot or a save is restored.
    ///
    /// ```
    /// # use emberfield::*;
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// let wood = world.material("wood")?;
    /// world.fill([0, 0, 0], [7, 0, 7], wood)?;
    /// world.ignite([4, 0, 4])?;
    /// while !world.is_at_rest() {
    ///     world.step();
    /// }
    /// assert_eq!(world.material_at([0, 0, 0]), world.material("ash")?);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn step(&mut self) {
        self.step_in_phases(&mut |_| {});
    }

    /// Runs one tick, unless the world is half stepped or has outgrown its `memory_budget`. A refusal
    /// changes nothing, so the world can still be saved.
    pub fn try_step(&mut self) -> Result<()> {
        self.check_usable()?;
        self.cells.absorb_edits(&self.tables, &mut self.scheduler).then(|| self.body_pass.unsettle());
        let (budget, growth) =
            (self.rules().settings.memory_budget, self.cells.awake.slots().len().saturating_mul(MOST_GROWTH));
        // Counting visits every chunk, so it waits until the growth that there could have been might matter.
        self.cells.at_most_bytes = self.cells.at_most_bytes.saturating_add(growth);
        if self.cells.at_most_bytes.div_ceil(1 << 20) as u64 > budget {
            self.cells.at_most_bytes = self.stats().memory_bytes;
            let used = self.cells.at_most_bytes.div_ceil(1 << 20);
            at_most("MiB of cells (see the setting `memory_budget`)", used, budget)?;
        }
        self.step();
        Ok(())
    }

    /// Runs one tick, calling `ended` as each part of it ends. For profiling.
    pub fn step_in_phases(&mut self, ended: &mut dyn FnMut(Phase)) {
        assert!(!std::mem::replace(&mut self.busy, true), "{}", crate::Error::Poisoned);
        self.run_scheduled();
        self.storm();
        ended(Phase::Commands);
        self.sweeper.swept_cells = 0;
        if !(self.sleeping && self.cells.are_at_rest() && self.bodies_are_settled()) {
            self.sweep(ended);
        }
        self.rain();
        self.check_fires(self.now.tick + 1);
        self.run_blasts();
        self.fly_projectiles();
        ended(Phase::Budgeted);
        self.observe();
        self.publish_delta();
        self.now.tick += 1;
        self.events.clear();
        std::mem::swap(&mut self.events, &mut self.now.events);
        self.cells.take_changed(&mut self.changed);
        self.record_step();
        ended(Phase::Events);
        self.busy = false;
    }

    /// Whether stepping would change nothing but the tick count: nothing is awake, and nothing waits.
    pub fn is_at_rest(&self) -> bool {
        let now = &self.now;
        self.cells.are_at_rest()
            && self.bodies_are_settled()
            && now.schedule.is_empty()
            && now.events.is_empty()
            && now.blasts.are_done()
            && now.projectiles.flying.is_empty()
            && now.timers.smoke.is_empty()
            && now.sky.next_wetness(&self.tables) == now.sky.wetness
            && !self.has_timed_fires()
            && !self.is_stormy()
    }

    /// Advances the cells and the bodies, each from what the other was before.
    fn sweep(&mut self, ended: &mut dyn FnMut(Phase)) {
        let (tables, sky) = (Arc::clone(&self.tables), self.now.sky.clone());
        let (seed, tick, keeps_journal) = (self.now.seed, self.now.tick, self.keeps_journal());
        let now = Tick { tables: &tables, sky: &sky, level: self.level, seed, tick, keeps_journal };
        self.cells.absorb_edits(&tables, &mut self.scheduler);
        if !tables.rules.settings.ground_cells {
            self.cells.awake.clear();
        } else if !self.sleeping {
            self.cells.loaded().for_each(|slot| self.cells.awake.add(slot, Bands::ALL));
        }
        self.sweeper.start(&mut self.cells);
        ended(Phase::Plan);
        self.survey_bodies();
        ended(Phase::Bodies);
        self.sweeper.publish(&mut self.cells, &mut self.scheduler, now);
        ended(Phase::Publish);
        self.advance_bodies();
        ended(Phase::Bodies);
        self.sweeper.sweep(&mut self.cells, &mut self.scheduler, now);
        ended(Phase::Sweep);
        self.sweeper.collect(&mut self.cells, &mut self.scheduler, &tables);
        if self.cells.are_at_rest() && self.bodies_are_settled() {
            self.sweeper.rest(&mut self.cells);
        }
        ended(Phase::Collect);

        let (mut turned, mut triggered) =
            (std::mem::take(&mut self.sweeper.turned), std::mem::take(&mut self.sweeper.triggered));
        turned.sort_unstable_by_key(|turned| in_order(turned.cell));
        turned.drain(..).for_each(|turned| self.report_turned(turned));
        triggered.sort_unstable_by_key(|&cell| in_order(cell));
        for cell in triggered.drain(..) {
            self.light(cell, None);
        }
        (self.sweeper.turned, self.sweeper.triggered) = (turned, triggered);
    }
}
