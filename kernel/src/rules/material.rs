//! Materials as documents describe them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::List;
use super::patch::patchable;
use crate::States;

patchable! {
    /// What a cell or a body is made of.
    Material, MaterialDef by id {
        /// Whether it can burn.
        flammable: bool = false,
        /// The temperature from which it burns.
        ignition: f64 = 300.0,
        /// Seconds that it burns for.
        fuel: f64 = 10.0,
        /// What it leaves when burnt. With none it is consumed.
        burns_into: Option<String> = None,
        /// Takes the place of `burns_into`: a seeded draw, by weight.
        burns_into_one_of: BTreeMap<String, f64> = BTreeMap::new(),
        /// Whether it carries charge.
        conductive: bool = false,
        /// Whether it draws lightning.
        metal: bool = false,
        /// Whether a body of it stays on top of a liquid.
        floats: bool = false,
        /// Whether it can submerge a body.
        liquid: bool = false,
        /// Whether it holds poison.
        toxic: bool = false,
        /// Whether it is frozen at any temperature.
        solid_ice: bool = false,
        /// What it becomes at or below `freeze_at`. An empty name means nothing.
        freezes_into: Option<String> = None,
        /// The temperature at which it freezes.
        freeze_at: f64 = 0.0,
        /// What it becomes above `melt_at`. An empty name means nothing.
        melts_into: Option<String> = None,
        /// The temperature above which it melts.
        melt_at: f64 = 0.0,
        /// How slowly its temperature changes: 1 or more.
        inertia: f64 = 1.0,
        /// The share of a temperature difference that crosses a face each second.
        conductivity: f64 = 0.05,
        /// The share of its offset from ambient that it loses each second, before inertia.
        cooling: f64 = 0.2,
        /// Whether it shields what is behind it from rules.
        wall: bool = false,
        /// What it keeps for ever.
        holds: Holds = Holds::default(),
        /// Labels that rules can select.
        tags: List<String> = List::default(),
        /// How much it weakens a blast.
        resistance: f64 = 1.0,
        /// Its blast, if it can be lit.
        explosive: Option<Explosive> = None,
        /// How pictures show it.
        color: Color = Color([160, 160, 160]),
        /// Under timed checks: its hit points.
        max_damage: u32 = 100,
        /// Under timed checks: replaces the setting.
        fire_damage: Option<u32> = None,
        /// Under timed checks: replaces the setting.
        chance_to_extinguish: Option<f64> = None,
        /// Under timed checks: replaces the setting.
        smoke_time: Option<f64> = None,
        /// Under timed checks: the blast when fire destroys it.
        bursts: Option<Burst> = None,
        /// The game material of a block, which many blocks share.
        substance: Option<String> = None,
        /// The game's damage category.
        damage_category: Option<String> = None,
        /// The game's surface category.
        surface_category: Option<String> = None,
        /// Whether it is a child part of a block of several cells.
        child: bool = false,
        /// A name for the host; replaces the setting.
        fire_particle: Option<String> = None,
        /// A name for the host; replaces the setting.
        smoke_particle: Option<String> = None,
        /// A name for the host; replaces the setting.
        fire_sound: Option<String> = None,
    }
}

impl Material {
    /// Whether it has `tag`.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// Whether it is a liquid that holds water.
    pub fn is_water(&self) -> bool {
        self.liquid && (self.holds.water.is_some_and(|water| water > 0.0) || self.holds.states.has(crate::State::Wet))
    }
}

/// The quantities and states of a steady source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Holds {
    /// Its temperature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heat: Option<f64>,
    /// The least water that it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub water: Option<f64>,
    /// The least charge that it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub charge: Option<f64>,
    /// The least poison that it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub poison: Option<f64>,
    /// Any of burning, wet, frozen, electrified and poisoned.
    #[serde(skip_serializing_if = "States::is_empty")]
    pub states: States,
}

/// What a material does when it is lit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Explosive {
    /// The strength of the blast.
    pub power: f64,
    /// Ticks from lighting to the blast.
    pub fuse: u32,
    /// Whether the blast starts fires.
    pub fire: bool,
}

impl Default for Explosive {
    fn default() -> Self {
        Self { power: 4.0, fuse: 80, fire: false }
    }
}

/// The blast of a block that timed fire destroys.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Burst {
    /// The strength of the blast.
    pub power: f64,
    /// Whether it breaks cells, or only hurts bodies.
    pub breaks_blocks: bool,
}

impl Default for Burst {
    fn default() -> Self {
        Self { power: 1.0, breaks_blocks: true }
    }
}

/// Red, green and blue. In documents, `"#rrggbb"` or three numbers to 255.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "serde_json::Value", into = "String")]
pub struct Color(pub [u8; 3]);

impl TryFrom<serde_json::Value> for Color {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        let digits = value.as_str().and_then(|text| text.strip_prefix('#')).filter(|digits| digits.len() == 6);
        let hex = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let rgb = hex
            .map(|hex| [16, 8, 0].map(|shift| (hex >> shift) as u8))
            .or_else(|| Deserialize::deserialize(&value).ok());
        rgb.map(Self).ok_or_else(|| format!("a colour is \"#rrggbb\" or three whole numbers to 255, not {value}"))
    }
}

impl From<Color> for String {
    fn from(Color([red, green, blue]): Color) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}
