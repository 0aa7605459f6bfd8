//! Questions about a world, each answered by the kernel's own type as JSON.

use std::collections::BTreeMap;

use emberfield::command::{BodyRef, MaterialRef};
use emberfield::rules::Source;
use emberfield::{BodyId, CellBox, CellPos, ChunkPos, Error, Result, State, States, World};
use serde::Deserialize;
use serde_json::{Value, json};

/// A question about a world. In documents, a table whose `ask` names the variant. `at` is a cell, and
/// `position` is in metres.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Query {
    /// The tick, seed, bounds, threads and SIMD level, and whether it is at rest.
    World {},
    /// Chunks, swept cells and memory.
    Stats {},
    /// How many cells there are of each material and in each state, by name.
    Census {},
    /// The resolved settings, materials, rules and places.
    Rules {},
    /// Each material's id, by name.
    Materials {},
    /// One material's definition, whether it burns, and the names of its fire effects.
    Material { material: MaterialRef },
    /// All about a cell.
    Cell { at: CellPos },
    /// All about a body.
    Body { body: BodyRef },
    /// The ids of all bodies.
    Bodies {},
    /// Why a cell or a body is, or is not, burning.
    Explain { subject: SubjectRef },
    /// How many cells of a box are in a state.
    Count { state: State, from: CellPos, to: CellPos },
    /// The chunks that have a loaded cell.
    Chunks {},
    /// The one material of a chunk that holds nothing else, or null.
    UniformMaterial { chunk: ChunkPos },
    /// The last step's events.
    Events {},
    /// The cells that the last step changed, while deltas are tracked.
    Delta {},
    /// A cell's ambient temperature.
    Ambient { at: CellPos },
    /// How warm it feels.
    Temperature { position: [f64; 3] },
    /// Whether rain and snow reach a cell.
    Exposed { at: CellPos },
    /// The wetness of every cell that is open to the sky.
    RainWetness {},
    /// The height of the ground in metres, or null.
    GroundHeight { x: f64, z: f64 },
    /// What a set of states does to a body.
    Modifiers { states: States },
    /// The explosion system's counters.
    Explosions {},
    /// The blast of a cell, or null if it is not an explosive.
    Explosive { at: CellPos },
    /// The explosives that are lit.
    Primed {},
    /// The bodies that would notice an explosion.
    Witnesses { position: [f64; 3] },
    /// The projectiles in flight.
    Projectiles {},
    /// Every wind zone.
    WindZones {},
}

/// A cell, or a body by name or id.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "[x, y, z], or a body's name or id")]
pub enum SubjectRef {
    /// A cell.
    Cell(CellPos),
    /// A body.
    Body(BodyRef),
}

impl Query {
    /// Reads one query from TOML or JSON.
    pub fn parse(text: &str) -> Result<Self> {
        Source::parse(text)?.decode()
    }

    /// What `world` says to it.
    pub fn answer(&self, world: &World) -> Result<Value> {
        Ok(match *self {
            Self::World {} => json!({
                "tick": world.tick(),
                "seed": world.seed(),
                "bounds": world.bounds(),
                "at_rest": world.is_at_rest(),
                "threads": world.threads(),
                "simd": world.simd().to_string(),
            }),
            Self::Stats {} => json!(world.stats()),
            Self::Census {} => census(world),
            Self::Rules {} => json!(world.rules()),
            Self::Materials {} => world.rules().materials().map(|(id, material)| (&*material.id, id.0)).collect(),
            Self::Material { ref material } => describe(world, material)?,
            Self::Cell { at } => json!(world.cell(at)),
            Self::Body { ref body } => json!(world.body(id_of(world, body)?)?),
            Self::Bodies {} => listed(world.bodies()),
            Self::Explain { ref subject } => explain(world, subject)?,
            Self::Count { state, from, to } => json!(world.count_in_state(state, CellBox::new(from, to))),
            Self::Chunks {} => json!(world.chunks()),
            Self::UniformMaterial { chunk } => json!(world.uniform_material(chunk)),
            Self::Events {} => json!(world.events()),
            Self::Delta {} => json!(world.delta()),
            Self::Ambient { at } => json!(world.ambient(at)),
            Self::Temperature { position } => json!(world.temperature_at(position)?),
            Self::Exposed { at } => json!(world.is_exposed(at)),
            Self::RainWetness {} => json!(world.rain_wetness()),
            Self::GroundHeight { x, z } => json!(world.ground_height(x, z)),
            Self::Modifiers { states } => json!(world.modifiers(states)),
            Self::Explosions {} => json!(world.blast_counters()),
            Self::Explosive { at } => json!(world.explosive(world.material_at(at))),
            Self::Primed {} => listed(world.primed()),
            Self::Witnesses { position } => json!(world.witnesses(position)?),
            Self::Projectiles {} => listed(world.projectiles()),
            Self::WindZones {} => json!(world.wind_zones()),
        })
    }
}

fn listed(items: impl Iterator<Item: serde::Serialize>) -> Value {
    items.map(|item| json!(item)).collect()
}

fn id_of(world: &World, body: &BodyRef) -> Result<BodyId> {
    match body {
        BodyRef::Id(id) => Ok(*id),
        BodyRef::Name(name) => world.body_named(name),
    }
}

fn census(world: &World) -> Value {
    let census = world.census();
    let materials: BTreeMap<_, _> =
        census.materials.iter().map(|(&id, count)| (world.material_name(id), count)).collect();
    let states: Value = State::ALL.map(State::name).into_iter().zip(census.states).collect();
    json!({ "materials": materials, "states": states })
}

fn describe(world: &World, material: &MaterialRef) -> Result<Value> {
    let id = match material {
        MaterialRef::Id(id) => *id,
        MaterialRef::Name(name) => world.material(name)?,
    };
    let rules = world.rules();
    let unknown = || Error::Unknown { kind: "material id", name: id.0.to_string(), nearest: None };
    let material = rules.material_by_id(id).ok_or_else(unknown)?;
    let [fire_particle, smoke_particle, sound] = rules.fire_effects(material);
    Ok(json!({
        "definition": material,
        "burns": rules.burns(material),
        "flammability": rules.flammability(material),
        "effects": { "fire_particle": fire_particle, "smoke_particle": smoke_particle, "sound": sound },
    }))
}

fn explain(world: &World, subject: &SubjectRef) -> Result<Value> {
    let explanation = match subject {
        SubjectRef::Cell(cell) => world.explain(*cell),
        SubjectRef::Body(body) => world.explain(id_of(world, body)?),
    }?;
    let mut answer = json!(explanation);
    answer["text"] = explanation.to_string().into();
    Ok(answer)
}
