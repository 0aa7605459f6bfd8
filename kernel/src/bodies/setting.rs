//! What follows for a body from its material, its place and its quantities.

use super::{FINE, Vitals};
use crate::tables::{Readings, Tables, Traits};
use crate::units::{self, FULL, Heat};
use crate::{CellPos, MaterialId, State, States};

/// A body's material and place.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub tables: &'a Tables,
    pub traits: &'a Traits,
    pub ambient: Heat,
    pub protected: bool,
    /// The states that it keeps because it is fixed.
    pub kept: States,
}

impl<'a> Setting<'a> {
    #[inline]
    pub fn new(tables: &'a Tables, material: MaterialId, cell: CellPos, kept: States) -> Self {
        let (ambient, protected) = (tables.surroundings.ambient(cell), tables.surroundings.is_protected(cell));
        Self { tables, traits: tables.traits(material), ambient, protected, kept }
    }

    /// The ticks that it can burn for.
    #[inline]
    pub fn fuel(&self) -> u64 {
        self.traits.fuel as u64 * self.traits.fuel_period
    }

    #[inline]
    pub fn temperature(&self, vitals: &Vitals) -> Heat {
        ((vitals.heat >> FINE) as Heat).saturating_add(self.ambient)
    }

    /// Gives it what its material holds and what it keeps.
    #[inline]
    pub fn hold(&self, vitals: &mut Vitals) {
        if let Some(temperature) = self.traits.held_heat {
            vitals.heat = i32::from(units::offset(temperature, self.ambient)) << FINE;
        }
        for (level, state) in [State::Wet, State::Electrified, State::Poisoned].into_iter().enumerate() {
            let kept = if (self.kept & self.tables.allowed).has(state) { FULL } else { 0 };
            vitals.levels[level] = vitals.levels[level].max(self.traits.held[level]).max(kept);
        }
    }

    /// The states that it would have if no hook objected.
    #[inline]
    pub fn states(&self, vitals: &Vitals) -> States {
        let [water, charge, poison] = vitals.levels;
        let may_ignite = !self.protected && vitals.spent < self.fuel();
        let readings = Readings { temperature: self.temperature(vitals), water, charge, poison, may_ignite };
        self.tables.states(self.traits, readings) | self.kept & self.tables.allowed
    }

    #[inline]
    pub fn burns_fuel(&self, vitals: &Vitals) -> bool {
        (vitals.states & !(self.kept | self.traits.always)).has(State::Burning) && self.traits.flammable
    }

    #[inline]
    pub fn is_burnt_out(&self, vitals: &Vitals) -> bool {
        self.burns_fuel(vitals) && vitals.spent >= self.fuel()
    }

    /// What it melts or freezes into, if it is time.
    #[inline]
    pub fn phase_change(&self, vitals: &Vitals) -> Option<MaterialId> {
        let (traits, temperature) = (self.traits, self.temperature(vitals));
        let melts = (temperature > traits.melt_at && !self.kept.has(State::Frozen)).then_some(traits.melts_into);
        melts.or((temperature <= traits.freeze_at).then_some(traits.freezes_into)).filter(|_| !self.protected)
    }
}
