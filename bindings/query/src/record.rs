//! Events as records of one size, with no padding and no text. The C header is generated from this file.

use bytemuck::{NoUninit, Pod, Zeroable};
use emberfield::{Event, EventKind, MaterialId, States, Subject, World};

/// A cell or a chunk. y is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs, reason = "the axes")]
pub struct Int3 {
    pub x: i32,
    pub y: i32,
    pub z: i32,
}

/// A position in metres, or a direction.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs, reason = "the axes")]
pub struct Double3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// What an event reports, and which fields of its record say more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, Zeroable)]
#[repr(u8)]
pub enum EventType {
    /// The subject took `state`, or left it: see `on`.
    State = 0,
    /// The subject turned `from` one material `to` another.
    Material = 1,
    /// The subject burnt out at `position`, `to` a material or to void. `amount` is its radius.
    Burnt = 2,
    /// Lightning struck the subject at `position`, and added `amount` degrees.
    Lightning = 3,
    /// A cell's heat, water, charge or poison left zero.
    Cell = 4,
    /// A body began to touch `cell`, which burns under timed checks.
    TouchFire = 5,
    /// An explosive made `from` a material left `cell`, with `fuse` ticks to go.
    Lit = 6,
    /// A blast of power `amount` went off at `position`.
    Explosion = 7,
    /// A blast gave a body `amount` damage and an `impulse`.
    Blast = 8,
    /// A switch went `on` or off.
    Switch = 9,
    /// A `projectile` hit the subject at `position`.
    Impact = 10,
    /// A scheduled command was refused.
    Failed = 11,
}

/// Who something happened to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, Zeroable)]
#[repr(u8)]
pub enum SubjectType {
    /// Nobody.
    None = 0,
    /// The `cell`.
    Cell = 1,
    /// The `body`.
    Body = 2,
}

/// One event. Fields that its kind does not use are zero. Its names and messages are in the answer to the
/// query `events`, at the same index.
#[derive(Clone, Copy, Debug, PartialEq, NoUninit, Zeroable)]
#[repr(C)]
#[expect(missing_docs, reason = "`EventType` says what each field holds")]
pub struct EventRecord {
    pub tick: u64,
    pub kind: EventType,
    pub subject: SubjectType,
    /// One state's bit.
    pub state: u8,
    pub on: bool,
    pub cell: Int3,
    pub body: u64,
    pub position: Double3,
    pub impulse: Double3,
    pub amount: f64,
    pub projectile: u64,
    pub fuse: u32,
    pub from: u16,
    pub to: u16,
}

impl SubjectType {
    /// A subject as the three fields that records give it: its type, its cell and its body.
    pub fn split(subject: Option<Subject>) -> (Self, Int3, u64) {
        match subject {
            None => (Self::None, Int3::zeroed(), 0),
            Some(Subject::Cell(cell)) => (Self::Cell, bytemuck::cast(cell), 0),
            Some(Subject::Body(body)) => (Self::Body, Int3::zeroed(), body.0),
        }
    }
}

impl EventRecord {
    /// The record of an event of `world`. A material that has since been removed is void.
    pub fn new(event: &Event, world: &World) -> Self {
        use bytemuck::cast;

        let (subject, cell, body) = SubjectType::split(event.kind.subject());
        let of = |kind| Self { tick: event.tick, kind, subject, cell, body, ..Self::zeroed() };
        let id = |name: &str| world.material(name).unwrap_or(MaterialId::VOID).0;
        match event.kind {
            EventKind::State { state, on, .. } => Self { state: States::from(state).0, on, ..of(EventType::State) },
            EventKind::Material { ref from, ref to, .. } => {
                Self { from: id(from), to: id(to), ..of(EventType::Material) }
            }
            EventKind::Burnt { ref into, position, radius, .. } => {
                let to = into.as_deref().map_or(MaterialId::VOID.0, id);
                Self { to, position: cast(position), amount: radius, ..of(EventType::Burnt) }
            }
            EventKind::Lightning { position, heat, .. } => {
                Self { position: cast(position), amount: heat, ..of(EventType::Lightning) }
            }
            EventKind::Cell { .. } => of(EventType::Cell),
            EventKind::TouchFire { at, .. } => Self { cell: cast(at), ..of(EventType::TouchFire) },
            EventKind::Lit { at, ref material, fuse } => {
                Self { cell: cast(at), from: id(material), fuse, ..of(EventType::Lit) }
            }
            EventKind::Explosion { position, power, .. } => {
                Self { position: cast(position), amount: power, ..of(EventType::Explosion) }
            }
            EventKind::Blast { damage, impulse, .. } => {
                Self { amount: damage, impulse: cast(impulse), ..of(EventType::Blast) }
            }
            EventKind::Switch { on, .. } => Self { on, ..of(EventType::Switch) },
            EventKind::Impact { projectile, position, .. } => {
                Self { projectile, position: cast(position), ..of(EventType::Impact) }
            }
            EventKind::Failed { .. } => of(EventType::Failed),
        }
    }
}
