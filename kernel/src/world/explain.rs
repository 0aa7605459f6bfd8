//! Why a subject is, or is not, burning.

use std::fmt;

use serde::Serialize;

use super::World;
use crate::bodies::Sight;
use crate::error::Result;
use crate::units::{self, PER_CELL};
use crate::{CellBox, CellPos, MaterialId, State, States, Subject};

/// The first thing that keeps a subject from burning, or that it burns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "reason", rename_all = "snake_case")]
#[expect(missing_docs, reason = "`Display` explains each")]
pub enum Explanation {
    Burning,
    NotLoaded,
    FireOff,
    NotFlammable,
    Protected,
    NoFuel,
    Wet,
    Smoking,
    CancelledByHook,
    Shielded,
    NotLit,
    TooCool { temperature: f64, ignition: f64 },
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Burning => "burning",
            Self::NotLoaded => "not loaded: the cell is void",
            Self::FireOff => "fire off: the group `fire` is switched off",
            Self::NotFlammable => "not flammable: its material does not burn",
            Self::Protected => "protected: it is inside a protected box",
            Self::NoFuel => "no fuel: it has none, or has burnt it all",
            Self::Wet => "wet: it must dry first, or under timed checks stop touching water",
            Self::Smoking => "smoking: it was put out, and cannot catch until the smoke ends",
            Self::CancelledByHook => "hot enough, but an `enter` hook cancelled it",
            Self::Shielded => "shielded: walls lie between it and every fire within reach",
            Self::NotLit => "not lit: under timed checks it catches from a burning neighbour, at a check",
            Self::TooCool { temperature, ignition } => {
                return write!(out, "too cool: it is at {temperature} degrees and lights at {ignition}");
            }
        })
    }
}

impl World {
    /// Why a cell or a body is, or is not, burning.
    ///
    /// ```
    /// # use emberfield::{Explanation, Rules, World};
    /// let world = World::new(Rules::elements(), [8, 8, 8])?;
    /// assert_eq!(world.explain([1, 1, 1])?, Explanation::NotFlammable);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn explain(&self, subject: impl Into<Subject>) -> Result<Explanation> {
        let (subject, timed) = (subject.into(), self.tables.checks.is_some());
        let (cell, material, temperature, fuel, states, cancelled) = match subject {
            Subject::Cell(at) => {
                let cell = self.cell(at);
                (at, cell.material, cell.heat, cell.fuel, cell.states, States::NONE)
            }
            Subject::Body(id) => {
                let (body, glance) = (self.body(id)?, self.now.bodies.glance(id.index()));
                (
                    units::cell_of(glance.position),
                    body.material,
                    body.heat,
                    body.fuel,
                    body.states,
                    self.now.bodies.cancelled(id),
                )
            }
        };
        let (traits, by_checks) = (self.tables.traits(material), timed && matches!(subject, Subject::Cell(_)));
        let marked_flammable = self.rules().material_by_id(material).is_some_and(|material| material.flammable);
        let beside = |step: CellPos| {
            self.tables.traits(self.material_at([0, 1, 2].map(|axis| cell[axis].saturating_add(step[axis]))))
        };
        let reasons = [
            (states.has(State::Burning), Explanation::Burning),
            (material == MaterialId::VOID, Explanation::NotLoaded),
            (!self.tables.allowed.has(State::Burning), Explanation::FireOff),
            (!traits.flammable && (timed || !marked_flammable), Explanation::NotFlammable),
            (self.tables.surroundings.is_protected(cell), Explanation::Protected),
            (!by_checks && fuel <= 0.0, Explanation::NoFuel),
            (
                if by_checks {
                    crate::sweep::FACE_STEPS.iter().any(|&step| beside(step).water)
                } else {
                    states.has(State::Wet)
                },
                Explanation::Wet,
            ),
            (states.has(State::Smoking), Explanation::Smoking),
            (by_checks, Explanation::NotLit),
            (cancelled.has(State::Burning), Explanation::CancelledByHook),
        ];
        let too_cool = Explanation::TooCool { temperature, ignition: units::degrees(traits.ignition) };
        let otherwise = || if self.is_shielded_from_fire(cell) { Explanation::Shielded } else { too_cool };
        Ok(reasons.into_iter().find(|&(applies, _)| applies).map_or_else(otherwise, |(_, reason)| reason))
    }

    /// Whether there is fire within reach of a cell, and all of it behind walls.
    fn is_shielded_from_fire(&self, cell: CellPos) -> bool {
        let reach = self.rules().settings.cell_reach;
        let in_reach = |other| {
            units::distance(units::centre_of(cell), units::centre_of(other)) <= (i64::from(reach) * PER_CELL) as f64
        };
        let burning = CellBox::around(cell, reach).cells().filter(|&other| self.cell(other).states.has(State::Burning));
        let bodies = self
            .now
            .bodies
            .iter()
            .filter(|body| body.states.has(State::Burning))
            .map(|body| units::cell_of(body.position));
        let mut fires = burning.chain(bodies).filter(|&other| in_reach(other)).peekable();
        let is_wall = |cell| self.tables.traits(self.cells.material(cell)).wall;
        fires.peek().is_some()
            && fires.all(|fire| Sight::default().is_shielded((&self.cells, &self.tables), [cell, fire], is_wall))
    }
}
