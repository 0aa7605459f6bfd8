//! Telling the host about single cells: cell events, and deltas for mirrors.
//!
//! Both compare the world with a copy-on-write picture of how it was, so the sweep knows nothing of
//! them, and they cost nothing until they are asked for.

mod delta;
mod frame;
mod mirror;

pub use delta::{CellChange, Delta};
use frame::Frame;
pub use mirror::Mirror;
use rustc_hash::FxHashMap;

use crate::event::{Cause, Turned, in_order};
use crate::rules::CellEvents;
use crate::{CellPos, EventKind, MaterialId, States, Subject, World, units};

#[derive(Default)]
pub(crate) struct Watch {
    /// The world when cell events were last reported, if any are wanted.
    reported: Option<Frame>,
    /// The world at the end of the last step, if deltas are wanted.
    sent: Option<Frame>,
    /// What the simulation has turned cells into since then, and why.
    causes: FxHashMap<CellPos, (MaterialId, Cause)>,
    delta: Delta,
}

impl World {
    /// Starts or stops working out a [`delta`](Self::delta) on each step.
    ///
    /// ```
    /// # use emberfield::{Mirror, Rules, World};
    /// let mut world = World::new(Rules::elements(), [16, 4, 16])?;
    /// let mut mirror = Mirror::default();
    /// mirror.apply(&world.keyframe([0, 0, 0], [15, 3, 15]));
    /// world.track_deltas(true);
    /// world.fill([0, 0, 0], [3, 0, 3], world.material("wood")?)?;
    /// world.step();
    /// mirror.apply(world.delta());
    /// assert_eq!(mirror.cell([3, 0, 3]).0, world.material("wood")?);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn track_deltas(&mut self, on: bool) {
        if on != self.watch.sent.is_some() {
            self.watch =
                Watch { sent: on.then(|| Frame::of(self)), reported: self.watch.reported.take(), ..Watch::default() };
        }
    }

    /// The cells whose material or visible state differs between the ends of the last two steps.
    pub fn delta(&self) -> &Delta {
        &self.watch.delta
    }

    /// Whether anyone wants to know each change of material.
    pub(crate) fn keeps_journal(&self) -> bool {
        self.watch.sent.is_some() || self.wants(CellEvents::Material) || self.wants(CellEvents::Burnt)
    }

    fn wants(&self, kind: CellEvents) -> bool {
        self.rules().settings.cell_events.contains(&kind)
    }

    pub(crate) fn report_turned(&mut self, Turned { cell, from, to, cause }: Turned) {
        let subject = Subject::Cell(cell);
        if cause == Cause::Burnt && self.wants(CellEvents::Burnt) {
            let (scale, into) = (self.tables.scale, (to != MaterialId::AIR).then(|| self.material_name(to).to_owned()));
            self.emit(EventKind::Burnt {
                subject,
                into,
                position: scale.position(units::centre_of(cell)),
                radius: scale.cell_size / 2.0,
            });
        }
        if self.wants(CellEvents::Material) {
            self.emit(EventKind::Material {
                subject,
                from: self.material_name(from).to_owned(),
                to: self.material_name(to).to_owned(),
            });
        }
        if self.watch.sent.is_some() {
            self.watch.causes.insert(cell, (to, cause));
        }
    }

    /// Takes the world as it is to be what the host already knows.
    pub(crate) fn start_watching(&mut self) {
        self.watch.causes.clear();
        self.watch.reported = (self.wants(CellEvents::State) || self.wants(CellEvents::Cell)).then(|| Frame::of(self));
    }

    /// Reports the cells that have taken or left a state, or stirred from rest, since the last call.
    pub(crate) fn observe(&mut self) {
        let (states, stirrings) = (self.wants(CellEvents::State), self.wants(CellEvents::Cell));
        let now = (states || stirrings).then(|| Frame::of(self));
        let Some((before, now)) = std::mem::replace(&mut self.watch.reported, now.clone()).zip(now) else { return };
        let states = States(if states { u8::MAX } else { 0 });
        let mut differences = before.differences(&now, self.level, &self.scheduler, states, stirrings);
        differences.sort_unstable_by_key(|difference| in_order(difference.at));
        for difference in differences {
            let subject = Subject::Cell(difference.at);
            if difference.stirred {
                self.emit(EventKind::Cell { subject });
            }
            for state in States(difference.states[0].0 ^ difference.states[1].0).iter() {
                self.emit(EventKind::State { subject, state, on: difference.states[1].has(state) });
            }
        }
    }

    pub(crate) fn publish_delta(&mut self) {
        let Some(before) = self.watch.sent.take() else { return };
        let now = Frame::of(self);
        let changes = before.differences(&now, self.level, &self.scheduler, States::VISIBLE, false).into_iter().map(
            |difference| {
                let (at, [was, material]) = (difference.at, difference.materials);
                let simulated =
                    self.watch.causes.get(&at).filter(|&&(into, _)| into == material).map(|&(_, cause)| cause);
                CellChange {
                    at,
                    was,
                    material,
                    states: difference.states[1],
                    cause: (was != material).then(|| simulated.unwrap_or(Cause::Host)),
                }
            },
        );
        self.watch.delta = Delta::new(self.now.tick + 1, changes.collect());
        self.watch.causes.clear();
        self.watch.sent = Some(now);
    }
}
