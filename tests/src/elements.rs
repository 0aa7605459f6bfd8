//! A cell's next value, from the previous tick alone: heat, the rules in order, holds, fuel and changes of material.

use emberfield::spec::{
    self, Channel, Dither, Effect, FULL_WEIGHT, Heat, Level, Reach, Signal, SignalKind, Step, Traits,
};
use emberfield::{CellPos, State, States};

use crate::contact::Seen;
use crate::sight::Sight;
use crate::{Body, Cell, FACES, FUEL_SPENT, HEAT, Model, add};

impl Model {
    pub(crate) fn next_cells(&self, states: &[States], meetings: &[(&Body, &[Seen])]) -> Vec<Cell> {
        let (program, exposed, dither) = (&self.tables.program, self.exposed(), Dither::at(self.tick));
        let mut signals: Vec<_> = program.signals.iter().map(|signal| self.received(signal, states)).collect();
        for (signal, received) in program.signals.iter().zip(&mut signals) {
            meetings.iter().for_each(|&meeting| self.send(signal, meeting, received));
        }
        let mut next = self.cells.clone();
        for (index, at, old) in self.loaded() {
            let (traits, states) = (self.traits(old), states[index]);
            let free = !self.tables.surroundings.is_protected(at);
            let mut cell = old;
            cell.values[HEAT] = self.diffused(at, old, dither);

            for step in program.steps.iter().filter(|step| step.acts_on_cells() && step.to.accepts(traits, states)) {
                let received = match step.reach {
                    Reach::Own if step.from.accepts(traits, states) => FULL_WEIGHT,
                    Reach::Weather if exposed[index] => FULL_WEIGHT,
                    Reach::Signal(signal) => signals[signal][index],
                    _ => 0,
                };
                let value = &mut cell.values[step.channel as usize];
                if received > 0 && step.channel != Channel::Heat {
                    *value = next_level(step.effect, *value, received);
                } else if received > 0 && free {
                    *value = heated(step, traits, *value, self.tables.surroundings.ambient(at), received, dither);
                }
            }
            cell = self.hold(at, cell);

            let has_fuel =
                self.tables.checks.is_none() && traits.explosive.is_none() && !traits.always.has(State::Burning);
            let spends = states.has(State::Burning) && has_fuel && self.tick.is_multiple_of(traits.fuel_period);
            cell.values[FUEL_SPENT] = cell.values[FUEL_SPENT].saturating_add(spends.into());
            let temperature = self.temperature(at, old);
            next[index] = if spends && cell.values[FUEL_SPENT] >= traits.fuel {
                self.burnt(at, cell)
            } else if free && temperature > traits.melt_at {
                self.turned(at, cell, traits.melts_into)
            } else if free && temperature <= traits.freeze_at {
                self.turned(at, cell, traits.freezes_into)
            } else {
                cell
            };
        }
        next
    }

    /// A face conducts on some ticks, and then carries its share of the difference, halves rounded away from zero.
    fn diffused(&self, at: CellPos, cell: Cell, dither: Dither) -> Heat {
        let (traits, heat) = (self.traits(cell), cell.values[HEAT]);
        let mut gain = spec::scale(heat, traits.cooling, dither.cooling);
        for other in FACES.map(|step| self.cell(add(at, step))) {
            let conductivity = traits.conductivity.min(self.traits(other).conductivity);
            if conductivity > dither.conduction {
                let difference = f64::from(other.values[HEAT] - heat);
                gain += (difference * f64::from(conductivity) / 32768.0).round() as Heat;
            }
        }
        heat + over_inertia(gain, traits, dither)
    }

    /// What each cell gets of a signal from cells: the summed weight of the sources, or the highest level that touches it.
    fn received(&self, signal: &Signal, states: &[States]) -> Vec<i16> {
        let mut received = vec![0_i16; self.cells.len()];
        let sources = self.loaded().filter(|&(index, _, cell)| signal.source.accepts(self.traits(cell), states[index]));
        for (_, source, cell) in sources {
            match &signal.kind {
                SignalKind::Flow(channel) => {
                    for target in FACES.iter().filter_map(|&step| self.index(add(source, step))) {
                        received[target] = received[target].max(cell.values[*channel as usize]);
                    }
                }
                SignalKind::Spread(spread) => {
                    let mut sight = Sight::new(self, source);
                    for (wind, stencil) in spread.stencils.iter().enumerate() {
                        for tap in &stencil.taps {
                            let at = add(source, tap.offset.map(|part| -part));
                            let Some(target) = self.index(at) else { continue };
                            if (spread.stencils.len() == 1 || self.tables.surroundings.wind_at(at) == wind)
                                && sight.reaches(at)
                            {
                                received[target] = received[target].saturating_add(tap.weight);
                            }
                        }
                    }
                }
            }
        }
        received
    }
}

fn over_inertia(gain: Heat, traits: &Traits, dither: Dither) -> Heat {
    -spec::scale(gain.saturating_mul(2), traits.response, dither.inertia)
}

/// `value` moved by `amount` toward `bound`, unless it is already past it.
fn toward(value: i16, amount: i16, rises: bool, bound: i16) -> i16 {
    if rises { value.max(value.saturating_add(amount).min(bound)) } else { value.min((value - amount).max(bound)) }
}

/// Weather only ever moves heat back to ambient.
fn heated(step: &Step, traits: &Traits, heat: Heat, ambient: Heat, weight: i16, dither: Dither) -> Heat {
    let Effect::Add { gain, rises, bound } = step.effect else { unreachable!("no rule conducts heat") };
    let bound = if step.reach == Reach::Weather { 0 } else { spec::offset(bound, ambient) };
    toward(heat, over_inertia(gain.amount(weight, dither.heating), traits, dither), rises, bound)
}

pub(crate) fn next_level(effect: Effect, level: Level, received: i16) -> Level {
    match effect {
        Effect::Add { gain, rises, bound } => toward(level, gain.amount(received, Dither::NEAREST), rises, bound),
        Effect::Conduct { loss } => level.max(received - loss),
    }
}
