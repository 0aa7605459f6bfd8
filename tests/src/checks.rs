//! Fire by timed checks: damage, going out, catching and smoke.

use emberfield::spec::{Channel, LIT, Odds, Purpose, smoke_stamp, wind_factor};
use emberfield::{CellPos, State};

use crate::{Cell, FACES, FLAME, Model, add};

const DAMAGE: [usize; 2] = [Channel::DamageLow as usize, Channel::DamageHigh as usize];

impl Model {
    pub(crate) fn end_smoke(&mut self) {
        for cell in self.cells.iter_mut().filter(|cell| cell.values[FLAME] == smoke_stamp(self.tick + 1)) {
            cell.values[FLAME] = 0;
        }
    }

    pub(crate) fn check_fires(&mut self) {
        let Some(checks) = &self.tables.checks else { return };
        if !(self.tick + 1).is_multiple_of(checks.interval) || !self.tables.allowed.has(State::Burning) {
            return;
        }
        let lit = self.loaded().filter(|(.., cell)| cell.values[FLAME] == LIT);
        for (index, cell) in lit.map(|(index, at, cell)| (index, self.damaged(at, cell))).collect::<Vec<_>>() {
            self.cells[index] = cell;
        }
        let catching = self.loaded().filter(|&(_, at, cell)| self.catches(at, cell, checks.spread_chance));
        for index in catching.map(|(index, ..)| index).collect::<Vec<_>>() {
            self.cells[index].values[FLAME] = LIT;
        }
    }

    fn can_burn(&self, at: CellPos, cell: Cell) -> bool {
        self.traits(cell).flammable && !self.tables.surroundings.is_protected(at)
    }

    fn touches_water(&self, at: CellPos) -> bool {
        FACES.iter().any(|&step| self.traits(self.cell(add(at, step))).water)
    }

    /// A lit cell after a check.
    fn damaged(&self, at: CellPos, mut cell: Cell) -> Cell {
        let traits = self.traits(cell).checks;
        if !self.can_burn(at, cell) {
            cell.values[FLAME] = 0;
            return cell;
        }
        if !self.touches_water(at) {
            let [low, high] = DAMAGE.map(|half| u32::from(cell.values[half] as u16));
            let damage = (high << 16 | low).saturating_add(traits.fire_damage);
            (cell.values[DAMAGE[0]], cell.values[DAMAGE[1]]) = (damage as i16, (damage >> 16) as i16);
            if damage >= traits.max_damage {
                return self.burnt(at, cell);
            }
            if !self.chance(Purpose::GoOut).at(at).happens(traits.goes_out) {
                return cell;
            }
        }
        cell.values[FLAME] = if traits.smoke == 0 { 0 } else { smoke_stamp(self.tick + 1 + traits.smoke) };
        cell
    }

    /// Wind scales the chance of crossing each face. What it has over 1 is the chance of leaping a cell.
    fn catches(&self, at: CellPos, cell: Cell, spread_chance: f64) -> bool {
        if cell.values[FLAME] != 0 || !self.can_burn(at, cell) || self.touches_water(at) {
            return false;
        }
        let surroundings = &self.tables.surroundings;
        let wind = surroundings.winds().nth(surroundings.wind_at(at)).expect("every cell has a wind");
        (0..).zip(FACES).any(|(face, step)| {
            let odds = spread_chance * wind_factor(wind, step.map(|part| -part));
            let happens = |distance: u64, odds| {
                self.chance(Purpose::Catch).nth(2 * face + distance).at(at).happens(Odds::of(odds))
            };
            let (near, far) = (self.cell(add(at, step)), self.cell(add(add(at, step), step)));
            near.values[FLAME] == LIT && happens(1, odds)
                || far.values[FLAME] == LIT && !self.traits(near).wall && happens(2, odds - 1.0)
        })
    }
}
