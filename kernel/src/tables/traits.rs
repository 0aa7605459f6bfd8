//! Materials compiled to the numbers that sweeps look up for each cell.

use super::Names;
use crate::chance::{Lottery, hash_bytes};
use crate::checks::CheckTraits;
use crate::error::{Error, Result, in_range};
use crate::rules::{Explosive, Material, Rules};
use crate::units::{self, DEGREES, Heat, Level, Scale, Ticks};
use crate::{MaterialId, State, States, limits};

/// The sets of materials that the kernel itself asks about. Those of rules are numbered after them.
pub mod set {
    /// Everything but void.
    pub const LOADED: usize = 0;
    /// What heat can light.
    pub const IGNITABLE: usize = 1;
    /// What burns for ever.
    pub const ALWAYS_BURNING: usize = 2;
    /// What is frozen at any temperature.
    pub const ALWAYS_FROZEN: usize = 3;
    /// What shields.
    pub const WALL: usize = 4;
    /// What neither conducts nor cools, and so can be warm and at rest.
    pub const INERT: usize = 5;
    /// What holds its temperature.
    pub const HOLDS_HEAT: usize = 6;
    /// What can be lit as an explosive.
    pub const EXPLOSIVE: usize = 7;
    /// How many of these there are.
    pub const OWN: usize = 8;
}

/// How far below its melting point a new cell starts, if its surroundings would melt it.
const FRESH_CHILL: Heat = 15 * 8;

/// A compiled material.
#[derive(Clone, Debug)]
pub struct Traits {
    /// The share of a difference of heat that it passes, out of 32768, on the ticks when it conducts.
    pub conductivity: i16,
    /// Minus the share of its offset that it loses in a tick, out of 65536.
    pub cooling: i16,
    /// Minus the reciprocal of its inertia, out of 32768.
    pub response: i16,
    /// Whether it can burn, under the fire model in use.
    pub flammable: bool,
    /// The temperature from which it burns.
    pub ignition: Heat,
    /// The steps of fuel that it has.
    pub fuel: i16,
    /// It spends a step on ticks that are a multiple of this power of two.
    pub fuel_period: Ticks,
    /// What it burns into. With none it is consumed.
    pub remains: Option<Lottery<MaterialId>>,
    /// It melts above this.
    pub melt_at: Heat,
    /// What it melts into.
    pub melts_into: MaterialId,
    /// It freezes at or below this.
    pub freeze_at: Heat,
    /// What it freezes into.
    pub freezes_into: MaterialId,
    /// The temperature that it holds.
    pub held_heat: Option<Heat>,
    /// The least water, charge and poison that it has.
    pub held: [Level; 3],
    /// The states that it has whatever its quantities.
    pub always: States,
    /// Whether it shields.
    pub wall: bool,
    /// Whether it is a liquid.
    pub liquid: bool,
    /// Whether it is water, which stops timed fire.
    pub water: bool,
    /// Whether a body of it is never submerged.
    pub floats: bool,
    /// Whether it draws lightning.
    pub metal: bool,
    /// What a step of a blast's ray costs inside it.
    pub ray_cost: i32,
    /// Its blast.
    pub explosive: Option<Explosive>,
    /// How it fares under timed checks.
    pub checks: CheckTraits,
    /// A hash of its name, which stands for it in the state hash.
    pub name_hash: u64,
    /// The sets that it is in, sixteen to a word from the sign bit down.
    pub(crate) sets: Vec<i16>,
    /// What the sweep looks up, packed.
    pub(crate) row: [wide::i16x8; 2],
}

impl Traits {
    /// Whether it is in the set with this number.
    #[inline]
    pub fn is_in(&self, set: usize) -> bool {
        self.sets[set / 16] << (set % 16) < 0
    }

    /// Whether it holds any quantity.
    #[inline]
    pub fn holds_any(&self) -> bool {
        self.held_heat.is_some() || self.held != [0; 3]
    }

    /// Whether a new cell has no heat, water, charge or poison, wherever it is.
    #[inline]
    pub fn starts_at_zero(&self) -> bool {
        !self.holds_any() && self.melt_at == Heat::MAX
    }

    /// The heat, water, charge and poison of a new cell in `ambient`.
    #[inline]
    pub fn fresh(&self, ambient: Heat) -> [i16; 4] {
        let chilled = (ambient > self.melt_at).then(|| self.melt_at - FRESH_CHILL);
        let heat = self.held_heat.or(chilled).map_or(0, |temperature| units::offset(temperature, ambient));
        [heat, self.held[0], self.held[1], self.held[2]]
    }

    /// Whether it is in each of the kernel's own sets, given that it is loaded.
    pub(super) fn own_sets(&self, timed: bool) -> [bool; set::OWN] {
        [
            true,
            self.flammable && !timed,
            self.always.has(State::Burning),
            self.always.has(State::Frozen),
            self.wall,
            self.conductivity == 0 && self.cooling == 0,
            self.held_heat.is_some(),
            self.explosive.is_some(),
        ]
    }
}

/// The traits of every material id, and then of void. A removed material is like void.
pub(super) fn compile(rules: &Rules, names: &Names, scale: Scale, allowed: States) -> Result<Vec<Traits>> {
    if rules.material_by_id(MaterialId::AIR).is_none() {
        return Err(Error::invalid("cannot be removed: it is empty space").within("air").within("material"));
    }
    let void = Material { conductivity: 0.0, cooling: 0.0, ..Material::default() };
    let mut all = vec![compile_one(&void, rules, names, scale, States::NONE)?; rules.material_ids() + 1];
    for (id, material) in rules.materials() {
        let mut traits = compile_one(material, rules, names, scale, allowed)
            .map_err(|error| error.within(&*material.id).within("material"))?;
        if id == MaterialId::AIR {
            traits.ray_cost = 0;
        }
        all[usize::from(id.0)] = traits;
    }
    Ok(all)
}

fn compile_one(material: &Material, rules: &Rules, names: &Names, scale: Scale, allowed: States) -> Result<Traits> {
    let stable = |key, value: f64, divisor: f64| {
        let most = scale.tick_rate / divisor;
        if value > most {
            let cause = format!("{value} is unstable: the most is tick_rate / {divisor}, which is {most:.3}");
            return Err(Error::Invalid(cause).within(key));
        }
        in_range(key, value, 0.0..=most).map(|value| value / most)
    };
    // A rate that is not zero never rounds to zero.
    let steps = |share: f64, full: f64| if share > 0.0 { (share * full).round().max(1.0) } else { 0.0 };
    let temperature = |key, value| in_range(key, value, DEGREES).map(units::heat);
    let named = |key: &str, name: &Option<String>| {
        let name = name.as_deref().filter(|name| !name.is_empty());
        name.map(|name| names.id(name).map_err(|error| error.within(key))).transpose()
    };
    let changes_phase = allowed.has(State::Frozen);
    let melts_into = named("melts_into", &material.melts_into)?.filter(|_| changes_phase);
    let freezes_into = named("freezes_into", &material.freezes_into)?.filter(|_| changes_phase);
    let (melt_at, freeze_at) =
        (temperature("melt_at", material.melt_at)?, temperature("freeze_at", material.freeze_at)?);

    let mut remains: Vec<_> = named("burns_into", &material.burns_into)?.map(|id| (id, 1.0)).into_iter().collect();
    if !material.burns_into_one_of.is_empty() {
        let entry = |(name, &weight): (&String, &f64)| Ok((names.id(name)?, in_range(name, weight, 0.0..=1e12)?));
        let entries = material.burns_into_one_of.iter().map(entry).collect::<Result<_>>();
        remains = entries.map_err(|error| error.within("burns_into_one_of"))?;
    }
    let fuel_ticks = scale.ticks(in_range("fuel", material.fuel, 0.0..=1e9)?).max(1);
    let fuel_period = fuel_ticks.div_ceil(i16::MAX as u64).next_power_of_two();
    if let Some(explosive) = material.explosive {
        in_range("power", explosive.power, 0.0..=limits::BLAST_POWER).map_err(|error| error.within("explosive"))?;
    }
    let (held_heat, held) = holdings(material, allowed).map_err(|error| error.within("holds"))?;
    let always = material.holds.states.with(State::Frozen, material.solid_ice);
    Ok(Traits {
        conductivity: super::arithmetic::conductivity(stable("conductivity", material.conductivity, 12.0)?),
        cooling: -steps(stable("cooling", material.cooling, 2.0)?, 32768.0) as i16,
        response: -steps(1.0 / in_range("inertia", material.inertia, 1.0..=10_000.0)?, 32768.0) as i16,
        flammable: rules.burns(material) && allowed.has(State::Burning),
        ignition: temperature("ignition", material.ignition)?,
        fuel: ((fuel_ticks + fuel_period / 2) / fuel_period).min(i16::MAX as u64) as i16,
        fuel_period,
        remains: Lottery::new(&remains),
        melt_at: melts_into.map_or(Heat::MAX, |_| melt_at),
        melts_into: melts_into.unwrap_or_default(),
        freeze_at: freezes_into.map_or(Heat::MIN, |_| freeze_at),
        freezes_into: freezes_into.unwrap_or_default(),
        held_heat,
        held,
        always: always & States::from_iter([State::Burning, State::Frozen]) & allowed,
        wall: material.wall,
        liquid: material.liquid,
        water: material.is_water(),
        floats: material.floats,
        metal: material.metal,
        ray_cost: crate::blast::ray_cost(in_range("resistance", material.resistance, 0.0..=1e12)?),
        explosive: material.explosive,
        checks: CheckTraits::compile(material, rules, scale)?,
        name_hash: hash_bytes(material.id.as_bytes()),
        sets: Vec::new(),
        row: Default::default(),
    })
}

fn holdings(material: &Material, allowed: States) -> Result<(Option<Heat>, [Level; 3])> {
    let holds = material.holds;
    if let Some(state) = [State::Smoking, State::Hot, State::Cold].into_iter().find(|&state| holds.states.has(state)) {
        return Err(Error::invalid(format!("`{}` cannot be held; hold `heat` instead", state.name())).within("states"));
    }
    let level = |key, given: Option<f64>, state, implied: bool| {
        let share =
            in_range(key, given.unwrap_or(if implied || holds.states.has(state) { 1.0 } else { 0.0 }), 0.0..=1.0)?;
        Ok(if allowed.has(state) { units::level(share) } else { 0 })
    };
    let heat = holds.heat.map(|heat| in_range("heat", heat, DEGREES).map(units::heat)).transpose()?;
    let water = level("water", holds.water, State::Wet, false)?;
    let charge = level("charge", holds.charge, State::Electrified, false)?;
    Ok((heat, [water, charge, level("poison", holds.poison, State::Poisoned, material.toxic)?]))
}
