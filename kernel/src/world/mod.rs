//! The world: a thin front over the systems, each of which adds its own methods from its own folder.

mod apply;
mod define;
mod edit;
mod explain;
mod tick;

use std::collections::BTreeSet;
use std::sync::Arc;

use emberfield_scheduler::Scheduler;
pub use explain::Explanation;
use serde::{Deserialize, Serialize};
pub use tick::Phase;

use crate::blast::Blasts;
use crate::bodies::{Bodies, BodyPass, Hooks};
use crate::cells::Cells;
use crate::chance::{fold, hash_bytes};
use crate::checks::Timers;
use crate::error::{Error, Result};
use crate::eruption::Projectiles;
use crate::save::Recorder;
use crate::simd::Level;
use crate::sweep::Sweeper;
use crate::tables::Tables;
use crate::units::Ticks;
use crate::watch::Watch;
use crate::weather::Sky;
use crate::{BatchTimes, CellBox, ChunkPos, Command, Event, MaterialId, Rules, SimdLevel, Threads, WindZone, limits};

/// A simulated voxel world.
pub struct World {
    pub(crate) cells: Cells,
    pub(crate) now: Situation,
    /// Compiled from `now.rules` and `now.switches`.
    pub(crate) tables: Arc<Tables>,
    pub(crate) scheduler: Scheduler,
    pub(crate) level: Level,
    simd: SimdLevel,
    sleeping: bool,
    pub(crate) sweeper: Sweeper,
    pub(crate) body_pass: BodyPass,
    pub(crate) hooks: Hooks,
    pub(crate) watch: Watch,
    pub(crate) recorder: Option<Recorder>,
    pub(crate) events: Vec<Event>,
    changed: Vec<ChunkPos>,
    /// Set while a step or a command runs, and so left set by a panic.
    pub(crate) busy: bool,
}

/// All that shapes the future, besides the cells. Cloning it copies nothing large.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Situation {
    pub tick: Ticks,
    pub seed: u64,
    pub bounds: Option<CellBox>,
    pub rules: Arc<Rules>,
    pub switches: Arc<BTreeSet<String>>,
    pub sky: Sky,
    /// By tick, and then in the order that they were given.
    pub schedule: Arc<std::collections::BTreeMap<Ticks, Vec<Command>>>,
    pub bodies: Arc<Bodies>,
    pub blasts: Arc<Blasts>,
    pub projectiles: Arc<Projectiles>,
    /// Events that the next step will show.
    pub events: Vec<Event>,
    #[serde(skip)]
    pub timers: Timers,
    /// How many commands are in `schedule`.
    #[serde(skip)]
    pub pending: usize,
}

/// How to make a world.
#[derive(Clone, Debug, Default)]
pub struct WorldDef {
    /// Cells along x, y and z, all air, with void outside. With `None`, the world has no bounds and
    /// starts with nothing loaded.
    pub size: Option<[u32; 3]>,
    /// The root of all chance.
    pub seed: u64,
    /// Where its threads come from.
    pub threads: Threads,
    /// The instruction set of its sweeps.
    pub simd: SimdLevel,
}

/// How much a world holds, and how much of it is busy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Stats {
    /// Chunks with a loaded cell.
    pub chunks: usize,
    /// Chunks that the next tick will sweep some of, edits since the last one aside.
    pub awake_chunks: usize,
    /// Cells that the last tick swept.
    pub swept_cells: u64,
    /// Bytes of cells, bodies and the scratch space of awake chunks.
    pub memory_bytes: usize,
}

impl World {
    /// A world of air, `size` cells along x, y and z, with seed 0, on all cores.
    ///
    /// ```
    /// # use emberfield::*;
    /// let world = World::new(Rules::elements(), [64, 16, 64])?;
    /// assert_eq!(world.material_at([63, 15, 63]), MaterialId::AIR);
    /// assert_eq!(world.material_at([64, 0, 0]), MaterialId::VOID);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn new(rules: Rules, size: [u32; 3]) -> Result<Self> {
        Self::with(rules, WorldDef { size: Some(size), ..WorldDef::default() })
    }

    /// A world as `def` describes it.
    ///
    /// ```
    /// # use emberfield::{Rules, Threads, World, WorldDef};
    /// let mut world = World::with(Rules::elements(), WorldDef { seed: 7, threads: Threads::Count(1), ..WorldDef::default() })?;
    /// world.load([-16, 0, -16], [15, 15, 15])?;
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn with(rules: Rules, def: WorldDef) -> Result<Self> {
        if def.size.is_some_and(|size| size.iter().any(|&edge| edge == 0 || edge > limits::COORDINATE as u32)) {
            return Err(
                Error::invalid(format!("each edge must be from 1 to {} cells", limits::COORDINATE)).within("size")
            );
        }
        let bounds = def.size.map(|size| CellBox::new([0; 3], size.map(|edge| edge as i32 - 1)));
        let rules = Arc::new(rules);
        let (simd, level) = def.simd.resolve()?;
        let mut world = Self {
            cells: Cells::default(),
            tables: Arc::new(Tables::compile(rules.clone(), &BTreeSet::new())?),
            now: Situation {
                tick: 0,
                seed: def.seed,
                bounds,
                rules,
                switches: Arc::default(),
                sky: Sky::default(),
                schedule: Arc::default(),
                bodies: Arc::default(),
                blasts: Arc::default(),
                projectiles: Arc::default(),
                events: Vec::new(),
                timers: Timers::default(),
                pending: 0,
            },
            scheduler: scheduler(def.threads)?,
            level,
            simd,
            sleeping: true,
            sweeper: Sweeper::default(),
            body_pass: BodyPass::default(),
            hooks: Hooks::default(),
            watch: Watch::default(),
            recorder: None,
            events: Vec::new(),
            changed: Vec::new(),
            busy: false,
        };
        if let Some(bounds) = bounds {
            world.check_room(bounds, 0).map_err(|error| error.within("size"))?;
            world.fill(bounds.from, bounds.to, MaterialId::AIR)?;
        }
        world.cells.sky_matters = world.now.sky.matters(&world.tables);
        world.start_watching();
        Ok(world)
    }

    /// How many ticks have run.
    pub fn tick(&self) -> Ticks {
        self.now.tick
    }

    /// The root of all chance.
    pub fn seed(&self) -> u64 {
        self.now.seed
    }

    /// Its cells, unless it has no bounds.
    pub fn bounds(&self) -> Option<CellBox> {
        self.now.bounds
    }

    /// Its settings, materials, rules and places, as they are now.
    pub fn rules(&self) -> &Rules {
        &self.now.rules
    }

    /// The compiled form of its rules.
    pub fn tables(&self) -> &Arc<Tables> {
        &self.tables
    }

    /// The id of the material with this name.
    pub fn material(&self, name: &str) -> Result<MaterialId> {
        self.tables.material(name)
    }

    /// The name of a material, which is `void` for what is not loaded.
    pub fn material_name(&self, material: MaterialId) -> &str {
        self.tables.name(material)
    }

    /// Every wind zone, on or off.
    pub fn wind_zones(&self) -> &[WindZone] {
        &self.tables.surroundings.wind_zones
    }

    /// What happened during the last step, and by the commands just before it, in one fixed order.
    ///
    /// ```
    /// # use emberfield::*;
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// let barrel = world.spawn(&BodyDef::new("oil", [1.0; 3], 0.5))?;
    /// world.ignite(barrel)?;
    /// world.step();
    /// let caught = EventKind::State { subject: barrel.into(), state: State::Burning, on: true };
    /// assert!(world.events().iter().any(|event| event.kind == caught));
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The chunks in which a material or a visible state changed over the same time, in order. Heat alone
    /// is no change. After a fill, or a change of rules or weather, some may be listed that look the same.
    ///
    /// ```
    /// # use emberfield::*;
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// world.step();
    /// let wood = world.material("wood")?;
    /// world.fill([0, 0, 0], [7, 0, 7], wood)?;
    /// world.step();
    /// assert_eq!(world.changed_chunks(), [ChunkPos([0, 0, 0])]);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn changed_chunks(&self) -> &[ChunkPos] {
        &self.changed
    }

    /// The chunks that commands and restores have changed since the last step, in no order. The next step
    /// lists them too.
    pub fn edited_chunks(&self) -> &[ChunkPos] {
        &self.cells.changed
    }

    /// A hash of the whole state. The rules and the tick count are not part of it.
    pub fn hash(&self) -> u64 {
        let Situation { switches, sky, schedule, bodies, blasts, projectiles, .. } = &self.now;
        let rest = serde_json::to_vec(&(switches, sky, schedule, blasts, projectiles)).unwrap_or_default();
        self.cell_hash().wrapping_add(fold(bodies.hash(&self.tables), hash_bytes(&rest)))
    }

    /// The part of the hash that the cells make: the sum of [`spec::hash_of_cell`](crate::spec::hash_of_cell).
    pub fn cell_hash(&self) -> u64 {
        self.cells.hash(&self.tables, &self.scheduler)
    }

    /// How much it holds, and how much of it is busy. This visits every chunk.
    pub fn stats(&self) -> Stats {
        Stats {
            chunks: self.cells.loaded().count(),
            awake_chunks: self.cells.awake.slots().len(),
            swept_cells: self.swept_cells(),
            memory_bytes: self.cells.memory() + self.sweeper.memory() + self.now.bodies.memory(),
        }
    }

    /// How many cells the last tick swept. Sleeping cells are not counted.
    pub fn swept_cells(&self) -> u64 {
        self.sweeper.swept_cells
    }

    /// How many threads may work on a tick, the caller's included.
    pub fn threads(&self) -> usize {
        self.scheduler.workers()
    }

    /// Changes where its threads come from. No result depends on it.
    pub fn set_threads(&mut self, threads: Threads) -> Result<()> {
        self.scheduler = scheduler(threads)?;
        Ok(())
    }

    /// The instruction set of its sweeps.
    pub fn simd(&self) -> SimdLevel {
        self.simd
    }

    /// Changes the instruction set of its sweeps. No result depends on it.
    pub fn set_simd(&mut self, simd: SimdLevel) -> Result<()> {
        (self.simd, self.level) = simd.resolve()?;
        Ok(())
    }

    /// For testing: with `false`, every cell is swept on every tick. No result depends on it.
    pub fn set_sleeping(&mut self, sleeping: bool) {
        self.sleeping = sleeping;
    }

    /// For testing: with a seed, batches are shuffled and workers made to steal. No result depends on it.
    pub fn set_chaos(&mut self, seed: Option<u64>) {
        self.scheduler.set_chaos(seed);
    }

    /// For benchmarks: has the scheduler time each task from now on, or stop, and returns the times so far.
    pub fn time_tasks(&mut self, on: bool) -> Vec<BatchTimes> {
        let times = self.scheduler.take_timings();
        self.scheduler.set_timing(on);
        times
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("World")
            .field("tick", &self.now.tick)
            .field("bounds", &self.now.bounds)
            .finish_non_exhaustive()
    }
}

fn scheduler(threads: Threads) -> Result<Scheduler> {
    Scheduler::new(threads).map_err(|error| Error::Unavailable(error.to_string()))
}
