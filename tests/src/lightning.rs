//! A storm's lightning: when it falls, what it strikes and what it does there.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use emberfield::rules::HookKind;
use emberfield::spec::{self, Channel, FINE, FULL, Heat, OFFSETS, Odds, PER_CELL, Point, Purpose};
use emberfield::{ChunkPos, MaterialId, State, Weather};

use crate::{HEAT, Model};

/// A place in the model's list of cells, or in that of bodies.
#[derive(Clone, Copy)]
enum Struck {
    Cell(usize),
    Body(usize),
}

impl Model {
    pub(crate) fn storm(&mut self) {
        let Some((struck, centre)) = self.aim().and_then(|aim| self.drawn(aim)) else { return };
        let asked = match struck {
            Struck::Cell(index) => (None, self.cells[index].material, self.states()[index]),
            Struck::Body(index) => {
                let body = &self.bodies[index];
                (body.name.as_deref(), body.material, body.states)
            }
        };
        let mut degrees = self.tables.rules.settings.lightning_heat;
        for hook in self.hooks(HookKind::Strike, asked) {
            if hook.cancel {
                return;
            }
            degrees = hook.heat.unwrap_or(degrees);
        }
        let at = spec::cell_of(centre);
        let heated = |heat: Heat| heat.saturating_add(spec::heat(degrees)).min(*OFFSETS.end());
        let charged = |charge| if self.tables.allowed.has(State::Electrified) { FULL } else { charge };
        match struck {
            Struck::Cell(index) => {
                let mut cell = self.cells[index];
                cell.values[HEAT] = heated(cell.values[HEAT]);
                cell.values[Channel::Charge as usize] = charged(cell.values[Channel::Charge as usize]);
                self.cells[index] = self.hold(at, cell);
            }
            Struck::Body(index) => {
                let mut body = self.bodies[index].clone();
                let whole = (body.heat >> FINE) as Heat;
                if heated(whole) != whole {
                    body.heat = i32::from(heated(whole)) << FINE;
                }
                body.levels[1] = charged(body.levels[1]);
                self.settle(&mut body);
                self.bodies[index] = body;
            }
        }
    }

    /// Where lightning falls on this tick, if it does: anywhere in one of the cubes of 32 cells that have a loaded one.
    fn aim(&self) -> Option<Point> {
        let (settings, chance) = (&self.tables.rules.settings, self.chance(Purpose::Lightning));
        let ticks_between = settings.lightning_interval * self.tables.scale.tick_rate;
        if settings.weather != Weather::Storm || ticks_between == 0.0 || !chance.happens(Odds::of(1.0 / ticks_between))
        {
            return None;
        }
        let cubes: BTreeSet<_> = self.loaded().map(|(_, at, _)| ChunkPos::of(at)).collect();
        let cube = cubes.iter().nth(chance.nth(0).below(cubes.len() as u32) as usize)?.cells();
        let area = self.bounds.map_or(Some(cube), |bounds| bounds.intersection(cube))?;
        let along = |axis: usize| area.from[axis] + chance.nth(1 + axis as u64).below(area.size()[axis] as u32) as i32;
        Some(spec::centre_of([0, 1, 2].map(along)))
    }

    /// The subject near `aim` that draws the strike, and its centre: metal, then the highest, then the nearest.
    fn drawn(&self, aim: Point) -> Option<(Struck, Point)> {
        let bodies = self.bodies.iter().enumerate();
        let bodies = bodies.map(|(index, body)| (Struck::Body(index), body.material, body.position, body.radius));
        let cells = self
            .loaded()
            .map(|(index, at, cell)| (Struck::Cell(index), cell.material, spec::centre_of(at), PER_CELL / 2));
        let radius = self.tables.scale.length(self.tables.rules.settings.lightning_radius);
        let near = bodies.chain(cells).filter_map(|(struck, material, centre @ [x, y, z], half_height)| {
            let (away, metal) =
                (spec::distance([x, 0, z], [aim[0], 0, aim[2]]) as i64, self.tables.traits(material).metal);
            let draw = (metal, y + half_height, Reverse(away), Reverse(centre));
            (away <= radius && (metal || material != MaterialId::AIR)).then_some((draw, (struck, centre)))
        });
        near.max_by_key(|&(draw, _)| draw).map(|(_, found)| found)
    }
}
