//! The traits of one chunk's materials, laid out for looking up by palette index.

use wide::i16x8;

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

    pub fn prepare(&mut self, materials: &[MaterialId], tables: &Tables, tick: Ticks, dither: Dither) {
        if self.made_for.0 == materials && self.made_for.1 == tick {
            return;
        }
        materials.clone_into(&mut self.made_for.0);
        self.made_for.1 = tick;
        self.sets.resize_with(tables.program.set_words(), Lookup::default);
        for (word, lookup) in self.sets.iter_mut().enumerate() {
            lookup.fill(materials.iter().map(|&material| tables.traits(material).sets[word]));
        }
        let (mut lowest, mut highest) = ([i16x8::splat(i16::MAX); 2], [i16x8::splat(i16::MIN); 2]);
        for (first, group) in (0..).step_by(8).zip(materials.chunks(8)) {
            let mut columns = [[i16x8::ZERO; 8]; 2];
            for (lane, &material) in group.iter().enumerate() {
                for (half, row) in tables.traits(material).row.into_iter().enumerate() {
                    columns[half][lane] = row;
                    (lowest[half], highest[half]) = (lowest[half].min(row), highest[half].max(row));
                }
            }
            let [conductivity, cooling, response, ignition, melt_at, freeze_at, fuel, period] =
                i16x8::transpose(columns[0]);
            let held = i16x8::transpose(columns[1]);
            let put = |lookup: &mut Lookup, values: i16x8| lookup.put(materials.len(), first, values.to_array());
            put(&mut self.conductivity, conductivity);
            put(&mut self.conducting, conductivity & conductivity.simd_gt(i16x8::splat(dither.conduction)));
            put(&mut self.cooling, cooling);
            put(&mut self.response, response);
            put(&mut self.ignition, ignition);
            put(&mut self.melt_at, melt_at);
            put(&mut self.freeze_at, freeze_at);
            put(&mut self.fuel, fuel & period.simd_le(i16x8::splat(tick.trailing_zeros() as i16)));
            self.held.iter_mut().zip(held).for_each(|(lookup, values)| put(lookup, values));
        }
        let ([.., lowest_melting, _, _, _], [.., lowest_ignition]) = (lowest[0].to_array(), lowest[1].to_array());
        let [conductivity, .., highest_freezing, _, _] = highest[0].to_array();
        let [_, water, charge, poison, holds_heat, busy, ..] = highest[1].to_array();
        (self.lowest_ignition, self.lowest_melting, self.highest_freezing) =
            (lowest_ignition, lowest_melting, highest_freezing);
        (self.conducts, self.plain) = (conductivity > dither.conduction, busy == 0);
        self.holds = [holds_heat > 0, water > 0, charge > 0, poison > 0];
    }

    /// A material's numbers, in the order in which [`prepare`](Self::prepare) takes them apart.
    pub fn row_of(traits: &Traits) -> [i16x8; 2] {
        let Traits { conductivity, cooling, response, ignition, melt_at, freeze_at, fuel, held, .. } = *traits;
        let busy = traits.flammable
            || traits.is_in(set::INERT)
            || !traits.always.is_empty()
            || traits.holds_any()
            || (melt_at, freeze_at) != (Heat::MAX, Heat::MIN);
        let (period, lights_at) =
            (traits.fuel_period.ilog2() as i16, if traits.is_in(set::IGNITABLE) { ignition } else { Heat::MAX });
        let (heat, holds_heat) = (traits.held_heat.unwrap_or(0), traits.held_heat.is_some());
        [
            [conductivity, cooling, response, ignition, melt_at, freeze_at, fuel, period],
            [heat, held[0], held[1], held[2], holds_heat.into(), busy.into(), 0, lights_at],
        ]
        .map(i16x8::from_array)
    }
}
