//! Reading bodies, and the account of the damage that they take.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::{Build, FINE, Ledger};
use crate::command::BodyRef;
use crate::error::Result;
use crate::tables::Tables;
use crate::units::{self, Point, Ticks};
use crate::{BodyId, MaterialId, State, States, World};

const MILLION: f64 = 1e6;

/// One body, in users' units.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Body {
    /// Its id.
    pub id: BodyId,
    /// Its name.
    pub name: Option<Arc<str>>,
    /// What it is made of.
    pub material: MaterialId,
    /// Its middle, in metres.
    pub position: [f64; 3],
    /// Its radius, in metres.
    pub radius: f64,
    /// Its own temperature.
    pub heat: f64,
    /// The ambient temperature where it is.
    pub ambient: f64,
    /// The seconds of fuel that it has left.
    pub fuel: f64,
    /// From 0 to 1.
    pub water: f64,
    /// From 0 to 1.
    pub charge: f64,
    /// From 0 to 1.
    pub poison: f64,
    /// Its states.
    pub states: States,
    /// What its states do to it.
    pub modifiers: Modifiers,
    /// The damage that it has taken so far, by cause: a state's name, or `blast`.
    pub damage: BTreeMap<&'static str, f64>,
    /// The metres by which wind zones push it in a tick.
    pub push: [f64; 3],
}

/// What a set of states does to a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Modifiers {
    /// What to multiply its speed by.
    pub speed: f64,
    /// What to multiply its grip by.
    pub grip: f64,
    /// The damage that it takes each second.
    pub damage_per_second: f64,
}

impl Build {
    /// How far wind zones push it in a tick.
    #[inline]
    pub(super) fn push(&self, tables: &Tables, position: Point) -> Point {
        if self.held { [0; 3] } else { tables.surroundings.push(position, self.on_ground) }
    }
}

impl World {
    /// The ids of all bodies.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.now.bodies.iter().map(|body| body.id)
    }

    /// The id of the body with this name.
    pub fn body_named(&self, name: &str) -> Result<BodyId> {
        self.resolve_body(&name.into())
    }

    /// A body's states.
    pub fn states(&self, body: BodyId) -> Result<States> {
        Ok(self.now.bodies.vitals[self.resolve_body(&BodyRef::Id(body))?.index()].states)
    }

    /// Whether a body is in a state.
    pub fn has(&self, body: BodyId, state: State) -> Result<bool> {
        Ok(self.states(body)?.has(state))
    }

    /// A body's middle, in metres.
    pub fn position(&self, body: BodyId) -> Result<[f64; 3]> {
        Ok(self.tables.scale.position(self.now.bodies.positions[self.resolve_body(&BodyRef::Id(body))?.index()]))
    }

    /// What a set of states does to a body, by the settings `speed`, `grip` and `damage`.
    pub fn modifiers(&self, states: States) -> Modifiers {
        let settings = &self.rules().settings;
        let of = |table: &BTreeMap<State, f64>, start: f64, join: fn(f64, &f64) -> f64| {
            states.iter().filter_map(|state| table.get(&state)).fold(start, join)
        };
        Modifiers {
            speed: of(&settings.speed, 1.0, |all, one| all * one),
            grip: of(&settings.grip, 1.0, |all, one| all * one),
            damage_per_second: of(&settings.damage, 0.0, |all, one| all + one),
        }
    }

    /// All that there is to know about a body.
    ///
    /// ```
    /// # use emberfield::*;
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// let barrel = world.spawn(&BodyDef::new("oil", [1.0; 3], 0.5))?;
    /// world.ignite(barrel)?;
    /// (0..20).for_each(|_| world.step());
    /// assert_eq!(world.body(barrel)?.damage["burning"], 4.0);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn body(&self, id: BodyId) -> Result<Body> {
        let (bodies, scale) = (&self.now.bodies, self.tables.scale);
        let index = self.resolve_body(&BodyRef::Id(id))?.index();
        let (glance, vitals, setting) = (bodies.glance(index), bodies.vitals[index], self.setting_of(&self.tables, id));
        let ledger = self.ledger(id, self.now.tick);
        let causes = State::ALL.map(State::name).into_iter().zip(ledger.by_state).chain([("blast", ledger.blast)]);
        let [water, charge, poison] = vitals.levels.map(units::share);
        Ok(Body {
            id,
            name: bodies.name(id),
            material: glance.material,
            position: scale.position(glance.position),
            radius: scale.metres(glance.radius),
            heat: units::degrees((vitals.heat >> FINE) + i32::from(setting.ambient)),
            ambient: units::degrees(setting.ambient),
            fuel: if setting.traits.flammable {
                setting.fuel().saturating_sub(vitals.spent) as f64 / scale.tick_rate
            } else {
                0.0
            },
            water,
            charge,
            poison,
            states: vitals.states,
            modifiers: self.modifiers(vitals.states),
            damage: causes
                .filter(|&(_, total)| total > 0)
                .map(|(cause, total)| (cause, total as f64 / MILLION))
                .collect(),
            push: scale.position(bodies.builds[index].push(&self.tables, glance.position)),
        })
    }

    /// A body's account with its present states charged up to `tick`.
    fn ledger(&self, body: BodyId, tick: Ticks) -> Ledger {
        let mut ledger = self.now.bodies.ledgers[body.index()];
        let seconds = tick.saturating_sub(ledger.since) as f64 / self.tables.scale.tick_rate;
        for state in self.now.bodies.vitals[body.index()].states.iter() {
            let taken =
                self.rules().settings.damage.get(&state).map_or(0, |rate| (rate * seconds * MILLION + 0.5) as u64);
            ledger.by_state[state as usize] = ledger.by_state[state as usize].saturating_add(taken);
        }
        Ledger { since: ledger.since.max(tick), ..ledger }
    }

    /// Must be called before a body's states change.
    pub(super) fn charge_damage(&mut self, body: BodyId, tick: Ticks) {
        let ledger = self.ledger(body, tick);
        Arc::make_mut(&mut self.now.bodies).ledgers[body.index()] = ledger;
    }

    /// Must be called before the rates of damage change.
    pub(crate) fn settle_damage(&mut self) {
        self.bodies().collect::<Vec<_>>().into_iter().for_each(|body| self.charge_damage(body, self.now.tick));
    }

    pub(crate) fn hurt_by_blast(&mut self, body: BodyId, damage: f64) {
        let taken = &mut Arc::make_mut(&mut self.now.bodies).ledgers[body.index()].blast;
        *taken = taken.saturating_add((damage * MILLION).round() as u64);
    }
}
