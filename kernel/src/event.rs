//! What happened during a tick, for the host to read after it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::units::Ticks;
use crate::{BodyId, CellPos, MaterialId, State};

/// Something that happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The tick on which, or just before which, it happened.
    pub tick: Ticks,
    /// What it was.
    #[serde(flatten)]
    pub kind: EventKind,
    /// The name of the body that it happened to, if that has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Arc<str>>,
}

/// A cell or a body. In JSON, three coordinates or an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Subject {
    /// The cell at a position.
    Cell(CellPos),
    /// A body.
    Body(BodyId),
}

impl From<CellPos> for Subject {
    fn from(cell: CellPos) -> Self {
        Self::Cell(cell)
    }
}

impl From<BodyId> for Subject {
    fn from(body: BodyId) -> Self {
        Self::Body(body)
    }
}

/// The kinds of event. Positions are in metres. Cells report only the kinds in the setting `cell_events`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum EventKind {
    /// A subject took a state, or left it.
    State { subject: Subject, state: State, on: bool },
    /// A subject melted, froze, burnt into something or was broken.
    Material { subject: Subject, from: String, to: String },
    /// A subject burnt out. `into` is `None` if it was consumed.
    Burnt { subject: Subject, into: Option<String>, position: [f64; 3], radius: f64 },
    /// Lightning struck, and added `heat` degrees.
    Lightning { subject: Subject, position: [f64; 3], heat: f64 },
    /// A cell's heat, water, charge or poison left zero.
    Cell { subject: Subject },
    /// A body began to touch a cell that burns under timed checks.
    TouchFire { subject: Subject, at: CellPos, buff: Option<String> },
    /// An explosive left its cell with `fuse` ticks to go.
    Lit { at: CellPos, material: String, fuse: u32 },
    /// A blast went off.
    Explosion { position: [f64; 3], power: f64, sound: String },
    /// A blast hurt a body. `impulse` points away from the blast, and is from 0 to 1 long.
    Blast { subject: Subject, damage: f64, impulse: [f64; 3] },
    /// A switch changed, and with it these wind zones.
    Switch { switch: String, on: bool, zones: Vec<String> },
    /// A projectile hit something.
    Impact { projectile: u64, subject: Subject, position: [f64; 3] },
    /// A scheduled command, or one that a projectile carried, was refused.
    Failed { command: String, error: String },
}

impl EventKind {
    /// Who it happened to, if anyone.
    pub fn subject(&self) -> Option<Subject> {
        match *self {
            Self::State { subject, .. }
            | Self::Material { subject, .. }
            | Self::Burnt { subject, .. }
            | Self::Lightning { subject, .. }
            | Self::Cell { subject }
            | Self::TouchFire { subject, .. }
            | Self::Blast { subject, .. }
            | Self::Impact { subject, .. } => Some(subject),
            Self::Lit { .. } | Self::Explosion { .. } | Self::Switch { .. } | Self::Failed { .. } => None,
        }
    }
}

/// Why a cell's material changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// A command set it.
    Host,
    /// It burnt out.
    Burnt,
    /// It melted.
    Melted,
    /// It froze.
    Frozen,
    /// A blast broke it, or it was lit as an explosive.
    Blast,
}

/// A change of material that the simulation made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turned {
    pub cell: CellPos,
    pub from: MaterialId,
    pub to: MaterialId,
    pub cause: Cause,
}

/// The key that puts cells in their one fixed order: by y, then z, then x.
pub(crate) fn in_order([x, y, z]: CellPos) -> CellPos {
    [y, z, x]
}
