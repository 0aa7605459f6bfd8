//! Zones, climates, protected boxes, wind zones and hooks, as documents describe them.

use serde::{Deserialize, Serialize};

use super::List;
use super::patch::patchable;
use crate::{CellPos, States};

patchable! {
    /// A named box, in metres.
    Zone, ZoneDef by id {
        /// One corner.
        from: Option<[f64; 3]> = None,
        /// The opposite corner.
        to: Option<[f64; 3]> = None,
    }
}

patchable! {
    /// A box with a temperature of its own. It covers the cells whose centres are inside.
    Climate, ClimateDef by id {
        /// The zone that it covers, in place of `from` and `to`.
        zone: Option<String> = None,
        /// One corner, in metres.
        from: Option<[f64; 3]> = None,
        /// The opposite corner.
        to: Option<[f64; 3]> = None,
        /// Degrees added to the ambient temperature.
        temperature: f64 = 0.0,
        /// Whether `temperature` is the ambient temperature itself.
        set: bool = false,
    }
}

patchable! {
    /// A box of cells in which nothing burns, melts, freezes or breaks.
    Protect, ProtectDef by id {
        /// One corner.
        from: Option<CellPos> = None,
        /// The opposite corner.
        to: Option<CellPos> = None,
    }
}

patchable! {
    /// Wind that blows from one point to another, or straight up if they differ in height by over 3 m.
    Wind, WindDef by id {
        /// Where it starts, in metres.
        from: Option<[f64; 3]> = None,
        /// Where it ends.
        to: Option<[f64; 3]> = None,
        /// Metres a second.
        force: f64 = 5.0,
        /// Metres across.
        width: f64 = 4.0,
        /// Metres from bottom to top of a level zone.
        height: f64 = 4.0,
        /// The switch that it depends on. Switches start off.
        switch: Option<String> = None,
        /// For drawing. Below 0.1, a fifth of its length.
        particle_lifetime: f64 = 0.0,
        /// For drawing. Below 0.1, 100 times its force.
        particle_speed: f64 = 0.0,
    }
}

patchable! {
    /// A fixed answer to a hook.
    Hook, HookDef by id {
        /// The question that it answers.
        hook: Option<HookKind> = None,
        /// When it answers.
        r#match: HookMatch = HookMatch::default(),
        /// Whether it cancels.
        cancel: bool = false,
        /// Degrees that the strike adds instead.
        heat: Option<f64> = None,
    }
}

/// A question that the world asks before it acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HookKind {
    /// May this body take this state?
    #[serde(alias = "elements.enter")]
    Enter,
    /// May lightning strike here?
    #[serde(alias = "elements.strike")]
    Strike,
}

/// Matches when all of its keys do. A list means any of its entries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HookMatch {
    /// Names of bodies.
    pub body: List<String>,
    /// The state that is entered, or one that the struck subject has.
    pub state: States,
    /// Materials.
    pub material: List<String>,
}
