//! The settings of a world, and their defaults.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::patch::patchable;
use super::{Fall, Group, List};
use crate::State::{self, Burning, Cold, Electrified, Frozen, Hot, Poisoned, Wet};

patchable! {
    /// The `[settings]` table.
    Settings, SettingsDef {
        /// Ticks in a second, from 5 to 120. Fixed once the world exists.
        tick_rate: u32 = 20,
        /// Metres along a cell's edge. Fixed once the world exists.
        cell_size: f64 = 1.0,
        /// The most cells that a rule reaches from or to a cell, from 1 to 4.
        cell_reach: u32 = 2,
        /// The ambient temperature, before altitude, weather and climates.
        temperature: f64 = 18.0,
        /// Degrees lost for each 100 m above `altitude_ref`.
        altitude_cooling: f64 = 6.0,
        /// The height in metres from which it gets colder.
        altitude_ref: f64 = 0.0,
        /// The temperature at which what is wet is frozen.
        freezing: f64 = 0.0,
        /// The temperature above which a subject is hot.
        hot_above: f64 = 40.0,
        /// The temperature below which a subject is cold.
        cold_below: f64 = 2.0,
        /// The weather.
        weather: Weather = Weather::Clear,
        /// Degrees that each kind of weather adds to the ambient temperature.
        weather_offsets: BTreeMap<Weather, f64> =
            [(Weather::Rain, -4.0), (Weather::Snow, -12.0), (Weather::Blizzard, -22.0), (Weather::Storm, -4.0)].into() => extend,
        /// The wind everywhere, in metres a second.
        wind: [f64; 3] = [0.0; 3],
        /// Degrees that a fire adds to `temperature_at` beside it.
        fire_warmth: f64 = 25.0,
        /// Metres at which that warmth has faded to nothing.
        fire_warmth_range: f64 = 6.0,
        /// Metres from its aim within which lightning seeks what to strike.
        lightning_radius: f64 = 40.0,
        /// Degrees that lightning adds.
        lightning_heat: f64 = 400.0,
        /// The mean number of seconds between strikes in a storm. With 0, none strike.
        lightning_interval: f64 = 10.0,
        /// Rules that are off.
        disabled_rules: List<String> = List::default(),
        /// Whether the built-in rules that no document has patched are on.
        builtin_rules: bool = true,
        /// Whether the group is on.
        fire: bool = true,
        /// Whether the group is on.
        water: bool = true,
        /// Whether the group is on.
        ice: bool = true,
        /// Whether the group is on.
        electricity: bool = true,
        /// Whether the group is on.
        poison: bool = true,
        /// Groups that are off.
        disabled_groups: List<Group> = List::default(),
        /// The damage a second to a body in each state.
        damage: BTreeMap<State, f64> = [(Burning, 4.0), (Electrified, 6.0), (Poisoned, 1.5), (Cold, 0.5), (Hot, 0.5)].into() => extend,
        /// What each state multiplies a body's speed by.
        speed: BTreeMap<State, f64> =
            [(Frozen, 0.0), (Electrified, 0.4), (Cold, 0.85), (Poisoned, 0.9), (Burning, 1.15)].into() => extend,
        /// What each state multiplies a body's grip by.
        grip: BTreeMap<State, f64> = [(Wet, 0.55), (Frozen, 0.4)].into() => extend,
        /// The material of a body that names none, by its first tag that is listed.
        tag_materials: BTreeMap<String, String> = BTreeMap::new() => extend,
        /// Whether a body that burns into nothing is removed.
        despawn_consumed: bool = true,
        /// Whether cells take part in the rules. If not, only bodies do.
        ground_cells: bool = true,
        /// The material of each number in a layer map.
        ground_materials: List<String> = List::default(),
        /// The kinds of event that cells report. Each costs time, so none is on by default.
        cell_events: List<CellEvents> = List::default(),
        /// Metres within which a body notices an explosion.
        view_distance: f64 = 64.0,
        /// Metres a second squared, for primed explosives and projectiles.
        gravity: f64 = 9.81,
        /// The most MiB that the cells may take.
        memory_budget: u64 = 16_384,
    }
}

impl Settings {
    /// Whether `group` is on.
    pub fn is_on(&self, group: Group) -> bool {
        let switch = [self.fire, self.water, self.ice, self.electricity, self.poison, true][group as usize];
        switch && !self.disabled_groups.contains(&group)
    }
}

/// A kind of weather.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weather {
    /// Nothing falls.
    Clear,
    /// Rain falls.
    Rain,
    /// Snow falls.
    Snow,
    /// Snow falls, and it is far colder.
    Blizzard,
    /// Rain falls, and lightning strikes.
    Storm,
}

impl Weather {
    /// What falls in it.
    pub fn fall(self) -> Option<Fall> {
        match self {
            Self::Clear => None,
            Self::Rain | Self::Storm => Some(Fall::Rain),
            Self::Snow | Self::Blizzard => Some(Fall::Snow),
        }
    }
}

/// A kind of event that cells can report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CellEvents {
    /// A cell takes or leaves a state.
    State,
    /// A cell melts, freezes, burns into something or is broken.
    Material,
    /// A cell burns out.
    Burnt,
    /// A cell leaves its resting values.
    Cell,
}

const FLAMMABLE_CATEGORIES: [&str; 13] = [
    "wood", "cloth", "corn", "grass", "plastic", "leaves", "cactus", "mushroom", "hay", "paper", "trash", "backpack",
    "organic",
];

patchable! {
    /// The `[fire_checks]` table: block fire by timed checks.
    FireChecks, FireChecksDef {
        /// Whether cells catch by checks, and not by heat.
        enabled: bool = false,
        /// Seconds between checks.
        check_interval: f64 = 20.0,
        /// Hit points that a burning block loses at each check.
        fire_damage: u32 = 10,
        /// Seconds for which a block that was put out smokes and cannot catch.
        smoke_time: f64 = 60.0,
        /// Whether fire passes to neighbours.
        fire_spread: bool = true,
        /// The chance that it passes across a face at a check.
        spread_chance: f64 = 1.0,
        /// The chance that a fire goes out at a check. Doubled in rain.
        chance_to_extinguish: f64 = 0.05,
        /// Whether each check is reported through the `log` crate.
        logging: bool = false,
        /// Substances that burn.
        material_id: List<String> = ["Mplants", "Mcorn", "Mhay"].into(),
        /// Damage categories that burn.
        material_damage: List<String> = FLAMMABLE_CATEGORIES.into(),
        /// Surface categories that burn.
        material_surface: List<String> = FLAMMABLE_CATEGORIES.into(),
        /// A name for the host.
        fire_particle: Option<String> = None,
        /// A name for the host.
        smoke_particle: Option<String> = None,
        /// A name for the host.
        fire_sound: Option<String> = None,
        /// A name for the host, in the event of a body that touches fire.
        buff_on_fire: Option<String> = None,
    }
}

patchable! {
    /// The `[explosions]` table: the budgets that keep chains from stalling a tick.
    Explosions, ExplosionsDef {
        /// The most explosives that are lit at once.
        primed_explosives: u32 = 512,
        /// The most that go off in a tick. The others wait.
        explosions_per_tick: u32 = 8,
        /// The most cells that one blast breaks, nearest first.
        explosion_blocks: u32 = 1024,
        /// The most cells that are broken in a tick. The others wait.
        explosion_blocks_per_tick: u32 = 2048,
        /// The shortest fuse of an explosive that a blast lights, in ticks.
        chain_fuse_min: u32 = 10,
        /// The longest.
        chain_fuse_max: u32 = 30,
        /// Whether blasts break cells.
        block_damage: bool = true,
        /// A name for the host, in each explosion's event.
        sound: String = "explosion".to_owned(),
    }
}
