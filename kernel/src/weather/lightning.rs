//! Lightning: where it strikes, and what it does there.

use std::cmp::Reverse;

use emberfield_layout::{BANDS, LocalCell};

use crate::action::Action;
use crate::chance::{Chance, Odds, Purpose};
use crate::units::{self, FULL, PER_CELL, Point};
use crate::{CellBox, EventKind, MaterialId, Strike, Subject, Weather, World};

/// How well a subject draws a strike: the highest, then the nearest, then the first.
type Draw = (i64, Reverse<i64>, Reverse<Point>);

fn draw(aim: Point, [x, y, z]: Point, top: i64) -> Draw {
    (top, Reverse(units::distance([x, 0, z], [aim[0], 0, aim[2]]) as i64), Reverse([x, y, z]))
}

impl World {
    /// Whether lightning may strike on a later tick with no command.
    pub(crate) fn is_stormy(&self) -> bool {
        self.rules().settings.weather == Weather::Storm && self.rules().settings.lightning_interval > 0.0
    }

    pub(crate) fn storm(&mut self) {
        let chance = Chance::new(self.now.seed, self.now.tick, Purpose::Lightning);
        let mean_wait = self.rules().settings.lightning_interval * self.tables.scale.tick_rate;
        if !self.is_stormy() || !chance.happens(Odds::of(1.0 / mean_wait)) {
            return;
        }
        let chunks = self.chunks();
        let Some(chunk) = chunks.get(chance.nth(0).below(chunks.len() as u32) as usize) else { return };
        let area = self.now.bounds.and_then(|bounds| bounds.intersection(chunk.cells())).unwrap_or(chunk.cells());
        let aim =
            [0, 1, 2].map(|axis| area.from[axis] + chance.nth(1 + axis as u64).below(area.size()[axis] as u32) as i32);
        self.strike(units::centre_of(aim));
    }

    /// Strikes near `aim`. Returns whether there was anything to strike and no hook cancelled it.
    pub(crate) fn strike(&mut self, aim: Point) -> bool {
        let tables = self.tables.clone();
        let radius = tables.scale.length(tables.rules.settings.lightning_radius);
        let highest = |test: &dyn Fn(MaterialId) -> bool| {
            let bodies = self.now.bodies.iter().filter(|body| test(body.material));
            let bodies =
                bodies.map(|body| (draw(aim, body.position, body.position[1] + body.radius), Subject::Body(body.id)));
            let best = bodies.filter(|(draw, _)| draw.1.0 <= radius).chain(self.highest_cell(aim, radius, test));
            best.max_by_key(|&(draw, _)| draw)
        };
        let metal = highest(&|material| tables.traits(material).metal);
        let Some(((.., Reverse(point)), subject)) =
            metal.or_else(|| highest(&|material| ![MaterialId::AIR, MaterialId::VOID].contains(&material)))
        else {
            return false;
        };
        let position = tables.scale.position(point);
        let Some(heat) = self.ask_strike(&Strike { subject, position, heat: tables.rules.settings.lightning_heat })
        else {
            return false;
        };
        self.emit(EventKind::Lightning { subject, position, heat });
        let charge = if tables.allowed.has(crate::State::Electrified) { FULL } else { 0 };
        let action = Action::Add([units::heat(heat), 0, charge, 0]);
        match subject {
            Subject::Cell(cell) => drop(self.act_on_cells(action, CellBox::around(cell, 0), |_| true)),
            Subject::Body(body) => drop(self.act_on_body(action, body)),
        }
        true
    }

    fn highest_cell(&self, aim: Point, radius: i64, test: &dyn Fn(MaterialId) -> bool) -> Option<(Draw, Subject)> {
        let mut reach = CellBox::around(units::cell_of(aim), (radius / PER_CELL) as u32 + 1);
        (reach.from[1], reach.to[1]) = (i32::MIN, i32::MAX);
        let mut best: Option<(Draw, Subject)> = None;
        for slot in self.cells.map.overlapping(reach).into_iter().rev() {
            let (position, materials) = (self.cells.map.position(slot), &self.cells.chunk(slot).materials);
            for band in (0..BANDS).rev().filter(|_| materials.palette().iter().any(|&material| test(material))) {
                let top = i64::from(position.origin()[1] + band as i32 / 2 + 1) * PER_CELL;
                if best.is_some_and(|(best, _)| best.0 > top) {
                    break;
                }
                let cells =
                    materials.mask(band, test).cells().map(|(row, x)| position.cell(LocalCell::new(band, row, x)));
                let cells = cells.map(|cell| (draw(aim, units::centre_of(cell), top), Subject::Cell(cell)));
                best = cells.filter(|(draw, _)| draw.1.0 <= radius).chain(best).max_by_key(|&(draw, _)| draw);
            }
        }
        best
    }
}
