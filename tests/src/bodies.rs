//! A body's next values, from the previous tick alone: cooling, the rules in order, drift, holds, fuel, changes of
//! material, and the states that follow.

use emberfield::rules::{Hook, HookKind};
use emberfield::spec::{self, Channel, Effect, FINE, FULL, FULL_WEIGHT, Heat, PER_CELL, Purpose, Reach, Step, Traits};
use emberfield::{MaterialId, State, States};

use crate::contact::Seen;
use crate::elements::next_level;
use crate::{Body, Model};

/// What a hook may match: a subject's name, its material and some states.
type Asked<'a> = (Option<&'a str>, MaterialId, States);

impl Model {
    pub(crate) fn traits_of(&self, body: &Body) -> Traits {
        self.tables.tagged(body.material, &body.tags)
    }

    /// What a body becomes, unless it is consumed and removed.
    pub(crate) fn next_body(&self, (old, seen): (&Body, &[Seen]), states: &[States]) -> Option<Body> {
        let (traits, mut body) = (self.traits_of(old), old.clone());
        // Rounded away from zero, so that it comes back to ambient.
        let loss = i64::from(old.heat).abs() * i64::from(traits.cooling) * i64::from(traits.response);
        body.heat -= old.heat.signum() * (loss as u64).div_ceil(1 << 31) as i32;

        for step in self.tables.program.steps.iter().filter(|step| step.to.accepts(&traits, old.states)) {
            let received = match step.reach {
                Reach::Own if step.from.accepts(&traits, old.states) => FULL_WEIGHT,
                Reach::Weather if self.is_clear_above(spec::cell_of(old.position)) => FULL_WEIGHT,
                Reach::Submerged if !traits.floats && self.submerges(step, old) => FULL_WEIGHT,
                Reach::Signal(signal) => self.heard(&self.tables.program.signals[signal], (old, seen), states),
                _ => 0,
            };
            if received > 0 && step.channel != Channel::Heat {
                let level = &mut body.levels[step.channel as usize - 1];
                *level = next_level(step.effect, *level, received);
            } else if received > 0 && self.is_free(old) {
                body.heat = heated(step, &traits, body.heat, self.ambient_of(old), received);
            }
        }
        self.drift(&mut body);
        self.hold_body(&mut body);
        let spends = traits.flammable && (old.states & !old.kept & !traits.always).has(State::Burning);
        body.spent += u64::from(spends);
        body.touches_fire = self.touches_fire(old);

        let temperature = self.temperature_of(&body);
        let into = if spends && body.spent >= fuel_of(&traits) {
            let remains =
                traits.remains.as_ref().map(|one_of| one_of.draw(self.chance(Purpose::Remains).nth(body.id.0)));
            match remains.filter(|&remains| remains != MaterialId::AIR) {
                None if self.tables.rules.settings.despawn_consumed => return None,
                remains => remains,
            }
        } else if self.is_free(&body) && temperature > traits.melt_at && !body.kept.has(State::Frozen) {
            Some(traits.melts_into)
        } else {
            (self.is_free(&body) && temperature <= traits.freeze_at).then_some(traits.freezes_into)
        };
        if let Some(material) = into {
            (body.material, body.spent) = (material, 0);
        }
        self.settle(&mut body);
        Some(body)
    }

    /// Gives a body what it holds, and the states that its quantities call for and no hook keeps it out of.
    pub(crate) fn settle(&self, body: &mut Body) {
        self.hold_body(body);
        let (tables, traits, temperature) = (&self.tables, self.traits_of(body), self.temperature_of(body));
        let own = self.thresholds(temperature, body.levels);
        let can_burn = traits.flammable && self.is_free(body) && body.spent < fuel_of(&traits);
        let own = own.with(State::Burning, can_burn && !own.has(State::Wet) && temperature >= traits.ignition);
        let wanted = (own | traits.always | body.kept) & tables.allowed;
        let is_refused = |&state: &State| {
            self.hooks(HookKind::Enter, (body.name.as_deref(), body.material, state.into())).any(|hook| hook.cancel)
        };
        body.cancelled =
            wanted & body.cancelled | (wanted & !body.states).iter().filter(is_refused).collect::<States>();
        body.states = wanted & !body.cancelled;
    }

    /// The documents that answer a question about a subject.
    pub(crate) fn hooks(&self, kind: HookKind, (name, material, states): Asked<'_>) -> impl Iterator<Item = &Hook> {
        let allows =
            |names: &[String], name: Option<&str>| names.is_empty() || names.iter().any(|one| Some(&**one) == name);
        self.tables.rules.hooks.iter().filter(move |Hook { hook, r#match: wanted, .. }| {
            *hook == Some(kind)
                && allows(&wanted.body, name)
                && allows(&wanted.material, Some(self.tables.name(material)))
                && (wanted.state.is_empty() || wanted.state.iter().any(|state| states.has(state)))
        })
    }

    /// Whether the cell at its centre is a liquid that a step comes from. Rain does not make a liquid wet enough.
    fn submerges(&self, step: &Step, body: &Body) -> bool {
        let home = spec::cell_of(body.position);
        let (cell, traits) = (self.cell(home), self.traits(self.cell(home)));
        self.tables.rules.settings.ground_cells
            && traits.liquid
            && step.from.accepts(traits, self.states_of(home, cell, false))
    }

    fn hold_body(&self, body: &mut Body) {
        let traits = self.tables.traits(body.material);
        if let Some(temperature) = traits.held_heat {
            body.heat = i32::from(spec::offset(temperature, self.ambient_of(body))) << FINE;
        }
        for (level, state) in [State::Wet, State::Electrified, State::Poisoned].into_iter().enumerate() {
            let least = if (body.kept & self.tables.allowed).has(state) { FULL } else { traits.held[level] };
            body.levels[level] = body.levels[level].max(least);
        }
    }

    /// Wind zones push it along one axis after another, half a cell at a time, until it would enter a solid or void.
    fn drift(&self, body: &mut Body) {
        if !body.drift || body.held {
            return;
        }
        for (axis, mut left) in self.tables.surroundings.push(body.position, body.on_ground).into_iter().enumerate() {
            while left != 0 {
                let (mut next, step) = (body.position, left.clamp(-PER_CELL / 2, PER_CELL / 2));
                next[axis] += step;
                let cell = self.cell(spec::cell_of(next));
                let is_open = cell.material == MaterialId::AIR || self.traits(cell).liquid;
                if !is_open && spec::cell_of(next) != spec::cell_of(body.position) {
                    break;
                }
                (body.position, left) = (next, left - step);
            }
        }
    }

    fn ambient_of(&self, body: &Body) -> Heat {
        self.tables.surroundings.ambient(spec::cell_of(body.position))
    }

    fn temperature_of(&self, body: &Body) -> Heat {
        self.ambient_of(body).saturating_add((body.heat >> FINE) as Heat)
    }

    fn is_free(&self, body: &Body) -> bool {
        !self.tables.surroundings.is_protected(spec::cell_of(body.position))
    }
}

/// A body counts its fuel in ticks.
fn fuel_of(traits: &Traits) -> u64 {
    traits.fuel as u64 * traits.fuel_period
}

/// Its extra bits let a body round down, with no dither.
fn heated(step: &Step, traits: &Traits, heat: i32, ambient: Heat, weight: i16) -> i32 {
    let Effect::Add { gain, rises, bound } = step.effect else { unreachable!("no rule conducts heat") };
    let steps = f64::from(weight.min(gain.cap)) * (f64::from(gain.whole) + f64::from(gain.fraction) / 65536.0);
    let change = (steps * -f64::from(traits.response) / 32768.0 * f64::from(1 << FINE)) as i32;
    let bound = i32::from(spec::offset(bound, ambient)) << FINE;
    if rises { heat.max((heat + change).min(bound)) } else { heat.min((heat - change).max(bound)) }
}
