//! A built scene: its world, how long it runs, and when its probes and bodies first took each state.

use std::collections::{BTreeMap, HashMap};

use emberfield::{BodyId, CellBox, CellPos, Error, EventKind, Result, State, States, Subject, World};

use crate::error::{Within, invalid};
use crate::models::Placed;

const SECONDS_WITHOUT_A_LIMIT: u64 = 3600;

/// The first tick count at which a subject had each state.
pub(crate) type Firsts = BTreeMap<State, u64>;

/// A world that a [`Scene`](crate::Scene) has built.
#[derive(Debug)]
pub struct Stage {
    /// The world. After stepping it directly, call [`observe`](Self::observe).
    pub world: World,
    /// How many ticks the scene asks for. With `None`, it runs until it is at rest, for at most a simulated hour.
    pub ticks: Option<u64>,
    /// What was guessed or skipped, and what can never happen. One line each.
    pub warnings: Vec<String>,
    pub(crate) models: Vec<Placed>,
    pub(crate) probes: BTreeMap<String, (CellPos, Firsts)>,
    pub(crate) body_firsts: HashMap<BodyId, Firsts>,
    first_tick: u64,
}

impl Stage {
    /// A stage for a world that came from no scene.
    pub fn new(world: World) -> Self {
        let (warnings, models, probes, body_firsts) = Default::default();
        Self { first_tick: world.tick(), world, ticks: None, warnings, models, probes, body_firsts }
    }

    pub(crate) fn add_probe(&mut self, name: String, at: CellPos) -> Result<()> {
        if let Some(CellBox { from, to }) = self.world.bounds().filter(|bounds| !bounds.contains(at)) {
            return Err(Error::OutsideWorld { cell: at, from, to }).within("at");
        }
        match self.probes.insert(name, (at, Firsts::new())) {
            Some(_) => Err(invalid("another probe has this name")).within("name"),
            None => Ok(()),
        }
    }

    pub(crate) fn begin(&mut self, ticks: Option<u64>) {
        self.ticks = ticks;
        for body in self.world.bodies() {
            let states = self.world.states(body).unwrap_or_default();
            if !states.is_empty() {
                note(self.body_firsts.entry(body).or_default(), states, self.world.tick());
            }
        }
        self.observe();
    }

    /// The world's size, unless it has no bounds.
    pub fn size(&self) -> Option<[u32; 3]> {
        self.world.bounds().map(|bounds| bounds.size().map(|edge| edge as u32))
    }

    /// The world's cells or, if it has no bounds, the box round its loaded chunks.
    pub fn bounds(&self) -> CellBox {
        let loaded = || self.world.chunks().into_iter().map(|chunk| chunk.cells()).reduce(CellBox::union);
        self.world.bounds().or_else(loaded).unwrap_or(CellBox::around([0; 3], 0))
    }

    /// The tick count past which the scene does not run.
    pub fn tick_limit(&self) -> u64 {
        let hour = SECONDS_WITHOUT_A_LIMIT * u64::from(self.world.rules().settings.tick_rate);
        self.first_tick.saturating_add(self.ticks.unwrap_or(hour))
    }

    /// Whether the scene has run for its ticks or, if it gives none, has come to rest.
    pub fn is_finished(&self) -> bool {
        self.world.tick() >= self.tick_limit() || self.ticks.is_none() && self.world.is_at_rest()
    }

    /// Runs one tick, unless it could pass the world's memory budget.
    pub fn step(&mut self) -> Result<()> {
        self.world.try_step()?;
        self.observe();
        Ok(())
    }

    /// Notes the states that probes and bodies have taken in the last step.
    pub fn observe(&mut self) {
        let tick = self.world.tick();
        for (cell, firsts) in self.probes.values_mut() {
            note(firsts, self.world.cell(*cell).states, tick);
        }
        for event in self.world.events() {
            if let EventKind::State { subject: Subject::Body(body), state, on: true } = event.kind {
                note(self.body_firsts.entry(body).or_default(), state.into(), tick);
            }
        }
    }
}

fn note(firsts: &mut Firsts, states: States, tick: u64) {
    for state in states.iter() {
        firsts.entry(state).or_insert(tick);
    }
}
