//! The traits of one chunk's materials, laid out for looking up by palette index.

use crate::MaterialId;
use crate::simd::Lookup;
use crate::tables::{Dither, Tables, set};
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

    pub fn prepare(&mut self, materials: &[MaterialId], tables: &Tables, tick: Ticks, dither: Dither) {
        if self.made_for.0 == materials && self.made_for.1 == tick {
            return;
        }
        materials.clone_into(&mut self.made_for.0);
        self.made_for.1 = tick;
        self.sets.resize_with(tables.program.set_words(), Lookup::default);
        let [heat, water, charge, poison] = &mut self.held;
        let Self { conductivity, conducting, cooling, response, ignition, melt_at, freeze_at, fuel, .. } = self;
        let mut lookups = [
            conductivity,
            conducting,
            cooling,
            response,
            ignition,
            melt_at,
            freeze_at,
            fuel,
            heat,
            water,
            charge,
            poison,
        ]
        .map(|lookup| lookup.resize(materials.len()));
        (self.conducts, self.holds, self.plain) = (false, [false; 4], true);
        (self.lowest_ignition, self.lowest_melting, self.highest_freezing) = (Heat::MAX, Heat::MAX, Heat::MIN);
        for (index, &material) in materials.iter().enumerate() {
            let traits = tables.traits(material);
            let (conducts, [water, charge, poison]) = (traits.conductivity > dither.conduction, traits.held);
            let values = [
                traits.conductivity,
                if conducts { traits.conductivity } else { 0 },
                traits.cooling,
                traits.response,
                traits.ignition,
                traits.melt_at,
                traits.freeze_at,
                if tick & (traits.fuel_period - 1) == 0 { traits.fuel } else { 0 },
                traits.held_heat.unwrap_or(0),
                water,
                charge,
                poison,
            ];
            lookups.iter_mut().zip(values).for_each(|(lookup, value)| lookup[index] = value);
            for (lookup, &word) in self.sets.iter_mut().zip(&traits.sets) {
                lookup.resize(materials.len())[index] = word;
            }
            self.conducts |= conducts;
            let holds = [traits.held_heat.is_some(), water > 0, charge > 0, poison > 0];
            self.holds.iter_mut().zip(holds).for_each(|(any, holds)| *any |= holds);
            if traits.is_in(set::IGNITABLE) {
                self.lowest_ignition = self.lowest_ignition.min(traits.ignition);
            }
            self.lowest_melting = self.lowest_melting.min(traits.melt_at);
            self.highest_freezing = self.highest_freezing.max(traits.freeze_at);
            self.plain &= !traits.flammable && !traits.is_in(set::INERT) && traits.always.is_empty();
        }
        self.plain &=
            self.holds == [false; 4] && (self.lowest_melting, self.highest_freezing) == (Heat::MAX, Heat::MIN);
    }
}
