//! The two questions that the world asks before it acts. Documents answer first, and then the host's
//! closures, on the thread that called the world.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, in_range};
use crate::rules::{Hook, HookKind, Rules};
use crate::tables::Names;
use crate::{BodyId, MaterialId, State, States, Subject, World};

/// A body is about to take a state.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Enter<'a> {
    /// The body.
    pub body: BodyId,
    /// Its name.
    pub name: Option<&'a str>,
    /// Its material.
    pub material: MaterialId,
    /// The state.
    pub state: State,
}

/// Lightning is about to strike.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Strike {
    /// What it will hit.
    pub subject: Subject,
    /// Where, in metres.
    pub position: [f64; 3],
    /// The degrees that it will add.
    pub heat: f64,
}

/// What the host said, for replays.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Answer {
    Enter(bool),
    Strike(Option<f64>),
}

type EnterHook = dyn FnMut(&Enter<'_>) -> bool + Send + Sync;
type StrikeHook = dyn FnMut(&Strike) -> Option<f64> + Send + Sync;

#[derive(Default)]
pub(crate) struct Hooks {
    enter: Option<Box<EnterHook>>,
    strike: Option<Box<StrikeHook>>,
    /// Answers that a replay gives in the host's place.
    pub replayed: VecDeque<Answer>,
}

pub(crate) fn check_hooks(rules: &Rules, names: &Names) -> Result<()> {
    let check = |hook: &Hook| {
        hook.hook.ok_or_else(|| Error::invalid("needs `hook`: \"enter\" or \"strike\""))?;
        in_range("heat", hook.heat.unwrap_or(0.0), 0.0..=3500.0)?;
        hook.r#match
            .material
            .iter()
            .try_for_each(|name| names.id(name).map(drop).map_err(|error| error.within("material").within("match")))
    };
    rules.hooks.iter().try_for_each(|hook| check(hook).map_err(|error| error.within(&*hook.id).within("hook")))
}

impl World {
    /// Asks `hook` once whenever a body is about to take a state. If it says false, the body stays out
    /// of that state for as long as the cause lasts.
    ///
    /// ```
    /// # use emberfield::{Rules, State, World};
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// world.on_enter(|enter| !(enter.name == Some("boss") && enter.state == State::Burning));
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn on_enter(&mut self, hook: impl FnMut(&Enter<'_>) -> bool + Send + Sync + 'static) {
        self.hooks.enter = Some(Box::new(hook));
    }

    /// Asks `hook` before lightning strikes. It returns the degrees to add, or `None` to cancel.
    pub fn on_strike(&mut self, hook: impl FnMut(&Strike) -> Option<f64> + Send + Sync + 'static) {
        self.hooks.strike = Some(Box::new(hook));
    }

    /// Removes both closures.
    pub fn clear_hooks(&mut self) {
        self.hooks = Hooks::default();
    }

    fn matching_hooks(
        &self,
        kind: HookKind,
        name: Option<&str>,
        material: MaterialId,
        states: States,
    ) -> impl Iterator<Item = &Hook> {
        self.rules().hooks.iter().filter(move |hook| {
            let wanted = &hook.r#match;
            hook.hook == Some(kind)
                && (wanted.body.is_empty() || wanted.body.iter().any(|body| Some(&**body) == name))
                && (wanted.state.is_empty() || !(wanted.state & states).is_empty())
                && (wanted.material.is_empty()
                    || wanted.material.iter().any(|wanted| wanted == self.material_name(material)))
        })
    }

    pub(super) fn ask_enter(&mut self, enter: &Enter<'_>) -> bool {
        if self.matching_hooks(HookKind::Enter, enter.name, enter.material, enter.state.into()).any(|hook| hook.cancel)
        {
            return false;
        }
        let allowed = match self.hooks.replayed.pop_front() {
            Some(Answer::Enter(allowed)) => allowed,
            _ => self.hooks.enter.as_mut().is_none_or(|hook| hook(enter)),
        };
        self.record_answer(Answer::Enter(allowed));
        allowed
    }

    pub(crate) fn ask_strike(&mut self, strike: &Strike) -> Option<f64> {
        let (name, material, states) = match strike.subject {
            Subject::Cell(cell) => (None, self.material_at(cell), self.cell(cell).states),
            Subject::Body(body) => {
                let glance = self.now.bodies.glance(body.index());
                (self.now.bodies.name(body), glance.material, glance.states)
            }
        };
        let answer = |heat, hook: &Hook| (!hook.cancel).then_some(hook.heat.unwrap_or(heat));
        let heat =
            self.matching_hooks(HookKind::Strike, name.as_deref(), material, states).try_fold(strike.heat, answer)?;
        let heat = match self.hooks.replayed.pop_front() {
            Some(Answer::Strike(heat)) => heat,
            _ => self.hooks.strike.as_mut().map_or(Some(heat), |hook| hook(&Strike { heat, ..*strike })),
        };
        let heat = heat.map(|heat| if heat.is_nan() { 0.0 } else { heat.clamp(0.0, 3500.0) });
        self.record_answer(Answer::Strike(heat));
        heat
    }
}
