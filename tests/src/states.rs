//! What follows from the cells as they are: which are open to the sky, and the states of each.

use emberfield::spec::{ELECTRIFIED, Heat, LIT, Level, POISONED, WET};
use emberfield::{CellPos, State, States};

use crate::{Cell, HEAT, Model};

impl Model {
    /// The states of every cell of the box, along x, then z, then y.
    pub fn states(&self) -> Vec<States> {
        let (exposed, mut states) = (self.exposed(), vec![States::NONE; self.cells.len()]);
        for (index, at, cell) in self.loaded() {
            states[index] = self.states_of(at, cell, exposed[index] && self.rain >= WET);
        }
        states
    }

    pub(crate) fn states_of(&self, at: CellPos, cell: Cell, rained_on: bool) -> States {
        let (tables, traits, temperature) = (&self.tables, self.traits(cell), self.temperature(at, cell));
        let [_, water, charge, poison, .., flame] = cell.values;
        let own = self.thresholds(temperature, [if rained_on { WET } else { water }, charge, poison]);
        let (timed, dry) = (tables.checks.is_some(), !own.has(State::Wet));
        let lit = if timed { flame == LIT } else { traits.flammable && dry && temperature >= traits.ignition };
        let own = own
            .with(State::Burning, lit && !tables.surroundings.is_protected(at))
            .with(State::Smoking, timed && flame != 0 && flame != LIT);
        (own | traits.always) & tables.allowed
    }

    /// The states of a cell or a body that follow from its quantities alone.
    pub(crate) fn thresholds(&self, temperature: Heat, [water, charge, poison]: [Level; 3]) -> States {
        let wet = self.tables.allowed.has(State::Wet) && water >= WET;
        States::NONE
            .with(State::Wet, wet)
            .with(State::Frozen, wet && temperature <= self.tables.freezing)
            .with(State::Electrified, charge >= ELECTRIFIED)
            .with(State::Poisoned, poison >= POISONED)
            .with(State::Hot, temperature > self.tables.hot_above)
            .with(State::Cold, temperature < self.tables.cold_below)
    }

    /// Whether only air and void are above a cell, and the host has put no roof there.
    pub(crate) fn is_clear_above(&self, at @ [x, y, z]: CellPos) -> bool {
        let is_roofed = self.index(at).is_some_and(|index| self.roofed[index]);
        !is_roofed && !(y + 1..=self.extent.to[1]).any(|y| self.cell([x, y, z]).is_solid())
    }

    /// For each cell, whether it is the highest of its column that is neither air nor void.
    pub(crate) fn exposed(&self) -> Vec<bool> {
        let [width, _, depth] = self.extent.size();
        let mut exposed = vec![false; self.cells.len()];
        for column in 0..width * depth {
            let mut upward = (column..self.cells.len()).step_by(width * depth);
            if let Some(top) = upward.rfind(|&index| self.cells[index].is_solid()) {
                exposed[top] = !self.roofed[top];
            }
        }
        exposed
    }

    pub(crate) fn temperature(&self, at: CellPos, cell: Cell) -> Heat {
        cell.values[HEAT].saturating_add(self.tables.surroundings.ambient(at))
    }
}
