//! How much a world can hold. Anything more is refused before any work is done.

/// Chunks in a world: 69 billion cells.
pub const CHUNKS: usize = 1 << 21;
/// How far a cell may be from the origin along each axis.
pub const COORDINATE: i32 = 1 << 26;
/// Materials ever defined in a world, removed ones included.
pub const MATERIALS: usize = 65_535;
/// Rules.
pub const RULES: usize = 1024;
/// Different sources of enabled rules that reach other subjects. Rules with the same `from`, `range` and
/// `falloff` count once.
pub const SIGNALS: usize = 64;
/// Zones, climates, protected boxes, hooks or wind zones, each.
pub const PLACES: usize = 4096;
/// Bodies.
pub const BODIES: usize = 1 << 24;
/// A body's radius, in cells.
pub const BODY_RADIUS: f64 = 32.0;
/// A rule's range, in metres.
pub const RULE_RANGE: f64 = 64.0;
/// Commands waiting for their tick.
pub const PENDING_COMMANDS: usize = 1 << 20;
/// Projectiles in flight.
pub const PROJECTILES: usize = 1 << 16;
/// A blast's power.
pub const BLAST_POWER: f64 = 64.0;
/// Bytes in a document.
pub const DOCUMENT_BYTES: usize = 64 << 20;
