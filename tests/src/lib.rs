//! The reference model: what a tick does to cells and bodies, as a plain scalar program.
//!
//! It has no chunks, threads or sleeping, and shares only the compiled tables with the kernel, which
//! must give the same cells bit for bit. Read [`Model::step`] first.
//!
//! Commands, blasts, projectiles and hooks that are closures are not modelled. After one of them has changed anything,
//! take a new model from the world.
//!
//! ```
//! use emberfield::{Rules, World};
//! use emberfield_tests::Model;
//!
//! let mut world = World::new(Rules::elements(), [8, 2, 8])?;
//! world.fill([0, 0, 0], [7, 0, 7], world.material("grass")?)?;
//! world.ignite([4, 0, 4])?;
//! let mut model = Model::of(&world, world.bounds().expect("it has a size"));
//! for _ in 0..100 {
//!     world.step();
//!     model.step();
//!     assert_eq!(model.cell_hash(), world.cell_hash());
//! }
//! # Ok::<(), emberfield::Error>(())
//! ```

mod bodies;
mod checks;
mod contact;
mod elements;
mod lightning;
mod sight;
mod states;

use std::sync::Arc;

pub use emberfield::spec::RawBody as Body;
use emberfield::spec::{self, Chance, Channel, FULL_WEIGHT, Level, Purpose, Reach, Tables, Ticks, Traits};
use emberfield::{CellBox, CellPos, MaterialId, State, States, World};

const HEAT: usize = Channel::Heat as usize;
const FUEL_SPENT: usize = Channel::FuelSpent as usize;
const FLAME: usize = Channel::Flame as usize;
/// The steps to the six cells that share a face.
const FACES: [[i32; 3]; 6] = [[-1, 0, 0], [1, 0, 0], [0, 0, -1], [0, 0, 1], [0, -1, 0], [0, 1, 0]];

/// All that is stored about a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// What it is made of.
    pub material: MaterialId,
    /// Heat, water, charge, poison, fuel spent, the two halves of damage, and flame.
    pub values: [i16; Channel::ALL.len()],
}

impl Cell {
    const VOID: Self = Self { material: MaterialId::VOID, values: [0; Channel::ALL.len()] };

    fn is_solid(self) -> bool {
        ![MaterialId::AIR, MaterialId::VOID].contains(&self.material)
    }

    /// The cell that a world has at a position.
    pub fn of(world: &World, at: CellPos) -> Self {
        Self { material: world.material_at(at), values: world.raw_cell(at) }
    }
}

/// A box of cells with void round it, and the bodies in it.
#[derive(Clone, Debug)]
pub struct Model {
    tables: Arc<Tables>,
    seed: u64,
    tick: Ticks,
    extent: CellBox,
    bounds: Option<CellBox>,
    cells: Vec<Cell>,
    bodies: Vec<Body>,
    /// The wetness that every cell open to the sky shares.
    rain: Level,
    /// For each cell, whether the host has said that something unloaded is above it.
    roofed: Vec<bool>,
    /// How many more explosives may be lit.
    spare_fuses: u64,
}

fn add(a: CellPos, b: [i32; 3]) -> CellPos {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

impl Model {
    /// A copy of a world, all of whose bodies and loaded cells are within `extent`.
    pub fn of(world: &World, extent: CellBox) -> Self {
        let most_primed = u64::from(world.rules().explosions.primed_explosives);
        Self {
            tables: world.tables().clone(),
            seed: world.seed(),
            tick: world.tick(),
            extent,
            cells: extent.cells().map(|at| Cell::of(world, at)).collect(),
            bounds: world.bounds(),
            bodies: world.raw_bodies().collect(),
            rain: spec::level(world.rain_wetness()),
            roofed: extent.cells().map(|[x, y, z]| world.sky_height(x, z).is_some_and(|open| y < open)).collect(),
            spare_fuses: most_primed.saturating_sub(world.blast_counters().primed),
        }
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        self.storm();
        let (states, seen): (_, Vec<_>) = (self.states(), self.bodies.iter().map(|body| self.seen_by(body)).collect());
        let meetings: Vec<_> = self.bodies.iter().zip(seen.iter().map(Vec::as_slice)).collect();
        let bodies = meetings.iter().filter_map(|&meeting| self.next_body(meeting, &states)).collect();
        if self.tables.rules.settings.ground_cells {
            let triggered = self.triggered(&states);
            self.cells = self.next_cells(&states, &meetings);
            triggered.into_iter().for_each(|at| self.light(at));
        }
        self.bodies = bodies;
        self.rain = self.next_rain();
        self.end_smoke();
        self.check_fires();
        self.tick += 1;
    }

    /// The cell at a position.
    pub fn cell(&self, at: CellPos) -> Cell {
        self.index(at).map_or(Cell::VOID, |index| self.cells[index])
    }

    /// What [`World::raw_bodies`] must be.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// What [`World::cell_hash`] must be.
    pub fn cell_hash(&self) -> u64 {
        let hash = |(_, at, cell): (_, _, Cell)| spec::hash_of_cell(at, self.traits(cell), cell.values);
        self.loaded().map(hash).fold(0, u64::wrapping_add)
    }

    /// The cells in which a world differs, by y, then z, then x.
    pub fn differences(&self, world: &World) -> impl Iterator<Item = CellPos> {
        self.extent.cells().filter(|&at| self.cell(at) != Cell::of(world, at))
    }

    fn index(&self, at: CellPos) -> Option<usize> {
        self.extent.contains(at).then(|| self.extent.index_of(at))
    }

    fn loaded(&self) -> impl Iterator<Item = (usize, CellPos, Cell)> {
        let cells = self.extent.cells().zip(&self.cells).enumerate().map(|(index, (at, &cell))| (index, at, cell));
        cells.filter(|(.., cell)| cell.material != MaterialId::VOID)
    }

    fn traits(&self, cell: Cell) -> &Traits {
        self.tables.traits(cell.material)
    }

    fn chance(&self, purpose: Purpose) -> Chance {
        Chance::new(self.seed, self.tick, purpose)
    }

    /// Gives a cell what its material holds.
    fn hold(&self, at: CellPos, mut cell: Cell) -> Cell {
        let traits = self.traits(cell);
        if let Some(temperature) = traits.held_heat {
            cell.values[HEAT] = spec::offset(temperature, self.tables.surroundings.ambient(at));
        }
        for (level, held) in cell.values[1..].iter_mut().zip(traits.held) {
            *level = held.max(*level);
        }
        cell
    }

    /// A cell that changes material keeps its four quantities and nothing else.
    fn turned(&self, at: CellPos, mut cell: Cell, material: MaterialId) -> Cell {
        cell.values[FUEL_SPENT..].fill(0);
        self.hold(at, Cell { material, ..cell })
    }

    fn burnt(&self, at: CellPos, cell: Cell) -> Cell {
        let remains =
            self.traits(cell).remains.as_ref().map(|one_of| one_of.draw(self.chance(Purpose::Remains).at(at)));
        self.turned(at, cell, remains.unwrap_or(MaterialId::AIR))
    }

    /// The explosives that are burning or electrified.
    fn triggered(&self, states: &[States]) -> Vec<CellPos> {
        let live = self.loaded().filter(|&(index, at, cell)| {
            (states[index].has(State::Burning) || states[index].has(State::Electrified))
                && self.traits(cell).explosive.is_some()
                && !self.tables.surroundings.is_protected(at)
        });
        live.map(|(_, at, _)| at).collect()
    }

    /// An explosive leaves its cell, which keeps only its heat, unless it has just melted or too many are lit.
    fn light(&mut self, at: CellPos) {
        let mut cell = self.cell(at);
        if self.traits(cell).explosive.is_some() && self.spare_fuses > 0 {
            self.spare_fuses -= 1;
            cell.values[1..].fill(0);
            self.cells[self.extent.index_of(at)] = self.turned(at, cell, MaterialId::AIR);
        }
    }

    /// The rules that act on the water of everything also act on the shared wetness, once rain has begun it.
    fn next_rain(&self) -> Level {
        let steps = self.tables.program.steps.iter().filter(|step| step.drives_rain());
        if self.rain == 0 && steps.clone().all(|step| step.reach != Reach::Weather) {
            return 0;
        }
        steps.fold(self.rain, |rain, step| elements::next_level(step.effect, rain, FULL_WEIGHT))
    }
}
