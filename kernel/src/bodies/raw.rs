//! Bodies as they are stored, for checking the kernel against a model.

use std::sync::Arc;

use super::{Build, Glance, Vitals};
use crate::units::{Level, Point, Ticks};
use crate::{BodyId, MaterialId, States, World};

/// All that a tick reads of a body, in the units of [`spec`](crate::spec).
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the rest are as in `BodyDef`")]
pub struct RawBody {
    pub id: BodyId,
    pub name: Option<Arc<str>>,
    pub material: MaterialId,
    pub tags: Vec<String>,
    pub position: Point,
    pub radius: i64,
    pub on_ground: bool,
    pub held: bool,
    pub drift: bool,
    /// The offset from ambient, with [`FINE`](super::FINE) more bits than a cell's.
    pub heat: i32,
    /// Water, charge and poison.
    pub levels: [Level; 3],
    /// Ticks of fuel burnt.
    pub spent: Ticks,
    pub states: States,
    /// The states that it keeps because it is fixed.
    pub kept: States,
    /// Those that a hook has kept it out of.
    pub cancelled: States,
    /// Whether it touches a cell that burns under timed checks.
    pub touches_fire: bool,
}

impl World {
    /// The stored values of every body, in the order of [`bodies`](Self::bodies).
    pub fn raw_bodies(&self) -> impl Iterator<Item = RawBody> {
        let bodies = &self.now.bodies;
        bodies.iter().map(|Glance { id, position, radius, material, states }| {
            let Build { kind, kept, on_ground, held, drift, .. } = bodies.builds[id.index()];
            let Vitals { heat, levels, spent, cancelled, touches_fire, .. } = bodies.vitals[id.index()];
            let (name, tags) = (bodies.name(id), bodies.kinds[kind as usize].1.clone());
            RawBody {
                id,
                name,
                material,
                tags,
                position,
                radius,
                on_ground,
                held,
                drift,
                heat,
                levels,
                spent,
                states,
                kept,
                cancelled,
                touches_fire,
            }
        })
    }
}
