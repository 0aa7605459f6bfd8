//! What a world has come to, in the shape that `--json` prints.

use std::collections::BTreeMap;

use emberfield::{BlastCounters, Body, CellPos, MaterialId, State, States};
use serde::Serialize;

use crate::Stage;
use crate::models::plain_name;

/// A summary of a world.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// How many ticks have run.
    pub tick: u64,
    /// The state hash, in hexadecimal.
    pub hash: String,
    /// How many threads may work on a tick.
    pub threads: usize,
    /// The instruction set of the sweeps.
    pub simd: String,
    /// The world's size, unless it has no bounds.
    pub size: Option<[u32; 3]>,
    /// How many cells each material has, if any.
    pub materials: BTreeMap<String, u64>,
    /// How many cells are in each visible state.
    pub states: BTreeMap<&'static str, u64>,
    /// Each probe, by its name.
    pub probes: BTreeMap<String, Reading>,
    /// Each body, by its name or else by `#` and its id.
    pub bodies: BTreeMap<String, BodyReport>,
    /// What the explosion system has done.
    pub explosions: BlastCounters,
    /// Chunks with a loaded cell.
    pub chunks: usize,
    /// Chunks that the next tick will sweep.
    pub awake_chunks: usize,
    /// Bytes of cells, bodies and scratch space.
    pub memory_bytes: usize,
}

/// A cell or a body, as it is now.
#[derive(Clone, Debug, Serialize)]
pub struct Reading {
    /// What it is made of.
    pub material: String,
    /// Its temperature.
    pub heat: f64,
    /// The seconds of fuel that it has left.
    pub fuel: f64,
    /// From 0 to 1.
    pub water: f64,
    /// From 0 to 1.
    pub charge: f64,
    /// From 0 to 1.
    pub poison: f64,
    /// Its states.
    pub states: States,
    /// The first tick count at which it had each state.
    pub first: BTreeMap<State, u64>,
}

/// A body, as it is now.
#[derive(Clone, Debug, Serialize)]
pub struct BodyReport {
    /// What a probe would say of it.
    #[serde(flatten)]
    pub reading: Reading,
    /// Its middle, in metres.
    pub position: [f64; 3],
    /// The damage that it has taken so far, by cause.
    pub damage: BTreeMap<&'static str, f64>,
}

impl Stage {
    /// Sums the world up. This visits every cell.
    pub fn report(&self) -> Report {
        let (world, census, stats) = (&self.world, self.world.census(), self.world.stats());
        let mut materials = BTreeMap::new();
        for (&material, count) in &census.materials {
            *materials.entry(self.name_of(material)).or_default() += count;
        }
        let probe = |(name, (cell, first)): (&String, &(CellPos, _))| (name.clone(), self.read_cell(*cell, first));
        Report {
            tick: world.tick(),
            hash: format!("{:016x}", world.hash()),
            threads: world.threads(),
            simd: world.simd().to_string(),
            size: self.size(),
            materials,
            states: States::VISIBLE.iter().map(|state| (state.name(), census.states[state as usize])).collect(),
            probes: self.probes.iter().map(probe).collect(),
            bodies: world.bodies().filter_map(|id| world.body(id).ok()).map(|body| self.read_body(body)).collect(),
            explosions: world.blast_counters(),
            chunks: stats.chunks,
            awake_chunks: stats.awake_chunks,
            memory_bytes: stats.memory_bytes,
        }
    }

    fn name_of(&self, material: MaterialId) -> String {
        plain_name(self.world.material_name(material)).to_owned()
    }

    fn read_cell(&self, cell: CellPos, first: &BTreeMap<State, u64>) -> Reading {
        let emberfield::Cell { material, heat, fuel, water, charge, poison, states, .. } = self.world.cell(cell);
        Reading { material: self.name_of(material), heat, fuel, water, charge, poison, states, first: first.clone() }
    }

    fn read_body(&self, body: Body) -> (String, BodyReport) {
        let Body { id, name, material, heat, fuel, water, charge, poison, states, position, damage, .. } = body;
        let first = self.body_firsts.get(&id).cloned().unwrap_or_default();
        let reading = Reading { material: self.name_of(material), heat, fuel, water, charge, poison, states, first };
        let name = name.map_or_else(|| format!("#{}", serde_json::json!(id)), |name| name.to_string());
        (name, BodyReport { reading, position, damage })
    }
}
