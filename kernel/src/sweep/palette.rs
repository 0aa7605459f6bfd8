//! The traits of one chunk's materials, laid out for looking up by palette index.

use crate::MaterialId;
use crate::simd::Lookup;
use crate::tables::{Dither, Tables, Traits, set};
use crate::units::{Heat, Ticks};

#[derive(Debug, Default)]
pub(crate) struct Palette {
    /// The materials and the tick that the rest was worked out for.
    made_for: (Vec<MaterialId>, Ticks),
    pub conductivity: Lookup,
    /// The factor of a temperature difference on this tick: the conductivity or nothing.
    pub conducting: Lookup,
    pub cooling: Lookup,
    pub response: Lookup,
    pub ignition: Lookup,
    pub melt_at: Lookup,
    pub freeze_at: Lookup,
    /// The steps of fuel of what spends one on this tick, and otherwise zero.
    pub fuel: Lookup,
    /// The held temperature, water, charge and poison.
    pub held: [Lookup; 4],
    pub sets: Vec<Lookup>,
    /// Whether any material conducts on this tick.
    pub conducts: bool,
    /// Whether any holds each of the four quantities.
    pub holds: [bool; 4],
    pub lowest_ignition: Heat,
    pub lowest_melting: Heat,
    pub highest_freezing: Heat,
    /// Whether none does anything but carry heat.
    pub plain: bool,
}

impl Palette {
    /// Must be called when the tables change.
    pub fn forget(&mut self) {
        self.made_for.0.clear();
    }

    pub fn prepare(&mut self, materials: &[MaterialId], tables: &Tables, tick: Ticks) {
        if self.made_for.0 == materials && self.made_for.1 == tick {
            return;
        }
        materials.clone_into(&mut self.made_for.0);
        self.made_for.1 = tick;
        let all = || materials.iter().map(|&material| tables.traits(material));
        let threshold = Dither::at(tick).conduction;
        self.conductivity.fill(all().map(|traits| traits.conductivity));
        self.conducting.fill(all().map(|traits| if traits.conductivity > threshold { traits.conductivity } else { 0 }));
        self.cooling.fill(all().map(|traits| traits.cooling));
        self.response.fill(all().map(|traits| traits.response));
        self.ignition.fill(all().map(|traits| traits.ignition));
        self.melt_at.fill(all().map(|traits| traits.melt_at));
        self.freeze_at.fill(all().map(|traits| traits.freeze_at));
        self.fuel.fill(all().map(|traits| if tick & (traits.fuel_period - 1) == 0 { traits.fuel } else { 0 }));
        self.held[0].fill(all().map(|traits| traits.held_heat.unwrap_or(0)));
        self.holds[0] = all().any(|traits| traits.held_heat.is_some());
        for level in 0..3 {
            self.held[1 + level].fill(all().map(|traits| traits.held[level]));
            self.holds[1 + level] = all().any(|traits| traits.held[level] > 0);
        }
        self.sets.resize_with(tables.program.set_words(), Lookup::default);
        for (word, lookup) in self.sets.iter_mut().enumerate() {
            lookup.fill(all().map(|traits| traits.sets[word]));
        }
        self.conducts = all().any(|traits| traits.conductivity > threshold);
        let ignitable = all().filter(|traits| traits.is_in(set::IGNITABLE));
        self.lowest_ignition = ignitable.map(|traits| traits.ignition).min().unwrap_or(Heat::MAX);
        self.lowest_melting = all().map(|traits| traits.melt_at).min().unwrap_or(Heat::MAX);
        self.highest_freezing = all().map(|traits| traits.freeze_at).max().unwrap_or(Heat::MIN);
        let special = |traits: &Traits| {
            traits.flammable || traits.holds_any() || traits.is_in(set::INERT) || !traits.always.is_empty()
        };
        self.plain = !all().any(special) && (self.lowest_melting, self.highest_freezing) == (Heat::MAX, Heat::MIN);
    }
}
