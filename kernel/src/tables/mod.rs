//! Rules compiled to integers. The sweeps, the bodies and the reference model all read these.
//!
//! Compiling is also checking: a ruleset that compiles cannot fail during a tick.

mod arithmetic;
mod program;
mod stencil;
mod surroundings;
mod traits;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use arithmetic::{Dither, Gain, scale};
pub use program::{Effect, Match, Program, Reach, Signal, SignalKind, Spread, Step};
use rustc_hash::FxHashMap;
pub(crate) use stencil::{Circuit, MOST_REACH};
pub use stencil::{Stencil, Tap, wind_factor};
pub use surroundings::Surroundings;
pub(crate) use surroundings::corners;
pub use traits::{Traits, set};

use crate::checks::CheckTables;
use crate::error::{Error, Result, in_range};
use crate::rules::{Group, Rules};
use crate::sweep::Palette;
use crate::units::{self, DEGREES, ELECTRIFIED, Heat, Level, POISONED, Scale, WET};
use crate::{MaterialId, State, States};

/// A compiled ruleset.
#[derive(Debug)]
pub struct Tables {
    /// What it was compiled from.
    pub rules: Arc<Rules>,
    /// The cell size and the tick rate.
    pub scale: Scale,
    /// The enabled rules.
    pub program: Program,
    /// Ambient temperature, protection and wind, by place.
    pub surroundings: Surroundings,
    /// Timed fire, if it is on.
    pub checks: Option<CheckTables>,
    /// The states whose groups are on.
    pub allowed: States,
    /// At or below this, what is wet is frozen.
    pub freezing: Heat,
    /// Above this, a subject is hot.
    pub hot_above: Heat,
    /// Below this, a subject is cold.
    pub cold_below: Heat,
    names: Names,
    /// By material id, and then void.
    traits: Vec<Traits>,
}

/// Material ids by name.
#[derive(Debug)]
pub(crate) struct Names(FxHashMap<String, MaterialId>);

impl Names {
    pub fn id(&self, name: &str) -> Result<MaterialId> {
        let unknown = || Error::unknown("material", name, self.0.keys().collect::<BTreeSet<_>>());
        self.0.get(name).copied().ok_or_else(unknown)
    }
}

/// What decides a subject's states, besides its material.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Readings {
    pub temperature: Heat,
    pub water: Level,
    pub charge: Level,
    pub poison: Level,
    /// Whether it would burn if it were hot and dry.
    pub may_ignite: bool,
}

impl Tables {
    /// Checks and compiles `rules`, with the wind zones of `switches` on.
    pub fn compile(rules: Arc<Rules>, switches: &BTreeSet<String>) -> Result<Self> {
        let settings = &rules.settings;
        let names = Names(rules.materials().map(|(id, material)| (material.id.clone(), id)).collect());
        check_settings(&rules, &names).map_err(|error| error.within("settings"))?;
        crate::blast::check(&rules.explosions).map_err(|error| error.within("explosions"))?;
        crate::bodies::check_hooks(&rules, &names)?;
        let scale = Scale { cell_size: settings.cell_size, tick_rate: settings.tick_rate.into() };
        let groups = [Group::Fire, Group::Water, Group::Ice, Group::Electricity, Group::Poison, Group::Fire];
        let groups = groups.into_iter().chain([Group::Temperature; 2]);
        let allowed = State::ALL.into_iter().zip(groups).filter(|&(_, group)| settings.is_on(group));
        let allowed = allowed.map(|(state, _)| state).collect();
        let checks = CheckTables::compile(&rules, scale).map_err(|error| error.within("fire_checks"))?;
        let mut traits = traits::compile(&rules, &names, scale, allowed)?;
        let surroundings = Surroundings::compile(&rules, scale, switches)?;
        let program = Program::compile(&rules, &names, scale, allowed, &surroundings)?;
        program.enrol(&rules, &mut traits);
        traits.iter_mut().for_each(|traits| traits.row = Palette::row_of(traits));
        Ok(Self {
            checks,
            freezing: units::heat(settings.freezing),
            hot_above: units::heat(settings.hot_above),
            cold_below: units::heat(settings.cold_below),
            rules,
            scale,
            program,
            surroundings,
            allowed,
            names,
            traits,
        })
    }

    /// The id of the material with this name.
    pub fn material(&self, name: &str) -> Result<MaterialId> {
        self.names.id(name)
    }

    /// A material's name, which is `void` for what is not loaded.
    pub fn name(&self, material: MaterialId) -> &str {
        self.rules.material_by_id(material).map_or("void", |material| &material.id)
    }

    /// A material's compiled form.
    #[inline]
    pub fn traits(&self, material: MaterialId) -> &Traits {
        &self.traits[usize::from(material.0).min(self.traits.len() - 1)]
    }

    /// The same for a body that has `tags` of its own.
    pub fn tagged(&self, material: MaterialId, tags: &[String]) -> Traits {
        let mut traits = self.traits(material).clone();
        if let Some(described) = self.rules.material_by_id(material) {
            traits.sets = self.program.sets_of(&self.rules, described, &traits, tags);
        }
        traits
    }

    /// Whether every cell that could exist under `other` has the same states under these tables.
    pub(crate) fn gives_the_states_of(&self, other: &Self) -> bool {
        let thresholds = |tables: &Self| {
            (tables.allowed, tables.freezing, tables.hot_above, tables.cold_below, tables.checks.is_some())
        };
        let own = |traits: &Traits| (traits.flammable, traits.ignition, traits.always);
        thresholds(self) == thresholds(other)
            && self.surroundings.differs_only_in_wind(&other.surroundings)
            && other.rules.materials().all(|(id, _)| own(self.traits(id)) == own(other.traits(id)))
    }

    /// The speed that what falls gains in a tick, in steps of a point for each tick.
    pub(crate) fn gravity(&self) -> i64 {
        self.scale.length(self.rules.settings.gravity / (self.scale.tick_rate * self.scale.tick_rate))
    }

    /// Temperatures within a range: its ends, and each side of every threshold at which a material's states or its phase change.
    pub(crate) fn turning_points(&self, traits: &Traits, range: RangeInclusive<Heat>) -> impl Iterator<Item = Heat> {
        let (low, high) = range.into_inner();
        let own = [traits.ignition, traits.melt_at, traits.freeze_at];
        let thresholds = [low, high, self.freezing, self.hot_above, self.cold_below].into_iter().chain(own);
        thresholds.flat_map(move |at| [-1, 0, 1].map(|side| at.saturating_add(side).clamp(low, high)))
    }

    /// The states of one subject. The sweeps work out the same for 512 cells at a time.
    #[inline]
    pub(crate) fn states(&self, traits: &Traits, readings: Readings) -> States {
        let Readings { temperature, water, charge, poison, may_ignite } = readings;
        let wet = water >= WET && self.allowed.has(State::Wet);
        let states = traits
            .always
            .with(State::Burning, may_ignite && traits.flammable && !wet && temperature >= traits.ignition)
            .with(State::Wet, wet)
            .with(State::Frozen, wet && temperature <= self.freezing)
            .with(State::Electrified, charge >= ELECTRIFIED)
            .with(State::Poisoned, poison >= POISONED)
            .with(State::Hot, temperature > self.hot_above)
            .with(State::Cold, temperature < self.cold_below);
        states & self.allowed
    }
}

fn check_settings(rules: &Rules, names: &Names) -> Result<()> {
    let settings = &rules.settings;
    let numbers = [
        ("tick_rate", settings.tick_rate.into(), 5.0..=120.0),
        ("cell_size", settings.cell_size, 0.001..=1000.0),
        ("cell_reach", settings.cell_reach.into(), 1.0..=4.0),
        ("temperature", settings.temperature, DEGREES),
        ("altitude_cooling", settings.altitude_cooling, -1000.0..=1000.0),
        ("altitude_ref", settings.altitude_ref, -1e12..=1e12),
        ("freezing", settings.freezing, DEGREES),
        ("hot_above", settings.hot_above, DEGREES),
        ("cold_below", settings.cold_below, DEGREES),
        ("fire_warmth", settings.fire_warmth, 0.0..=3500.0),
        ("fire_warmth_range", settings.fire_warmth_range, 0.0..=64.0),
        ("lightning_radius", settings.lightning_radius, 0.0..=1000.0),
        ("lightning_heat", settings.lightning_heat, 0.0..=3500.0),
        ("lightning_interval", settings.lightning_interval, 0.0..=1e9),
        ("view_distance", settings.view_distance, 0.0..=1e9),
        ("gravity", settings.gravity, 0.0..=1000.0),
    ];
    let winds = settings.wind.map(|speed| ("wind", speed, -1000.0..=1000.0));
    let offsets = settings.weather_offsets.values().map(|&offset| ("weather_offsets", offset, -1000.0..=1000.0));
    let by_state = [("damage", &settings.damage), ("speed", &settings.speed), ("grip", &settings.grip)];
    let by_state =
        by_state.into_iter().flat_map(|(key, table)| table.values().map(move |&value| (key, value, 0.0..=1e6)));
    for (key, value, range) in numbers.into_iter().chain(winds).chain(offsets).chain(by_state) {
        in_range(key, value, range)?;
    }
    let tagged = settings.tag_materials.values().map(|name| ("tag_materials", name));
    for (key, name) in tagged.chain(settings.ground_materials.iter().map(|name| ("ground_materials", name))) {
        names.id(name).map_err(|error| error.within(key))?;
    }
    let ids = || rules.rules.iter().map(|rule| &rule.id);
    match settings.disabled_rules.iter().find(|id| ids().all(|known| known != *id)) {
        Some(id) => Err(Error::unknown("rule", id, ids()).within("disabled_rules")),
        None => Ok(()),
    }
}
