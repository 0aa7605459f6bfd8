//! What a volcano needs: a lake that rises, and projectiles that run commands where they land.

use std::sync::Arc;

use emberfield_layout::LocalCell;
use serde::{Deserialize, Serialize};

use crate::action::Action;
use crate::command::{Explode, Launch, RaiseLava, Target};
use crate::error::{Error, Result, at_most, in_range};
use crate::sweep::FACE_STEPS;
use crate::units::{self, PER_CELL, Point, Ticks};
use crate::{CellBox, CellPos, Command, EventKind, MaterialId, Subject, World, limits};

/// Seconds after which a projectile that has hit nothing is dropped.
const LONGEST_FLIGHT: f64 = 120.0;
/// The fastest that one moves, in steps of a point for each tick.
const TOP_SPEED: i64 = 256 * PER_CELL;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Projectiles {
    launched: u64,
    pub flying: Vec<Flight>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Flight {
    id: u64,
    position: Point,
    /// Steps of a point for each tick.
    velocity: Point,
    radius: i64,
    dropped_at: Ticks,
    on_impact: Arc<[Command]>,
}

impl Projectiles {
    pub fn is_valid(&self) -> bool {
        self.flying.iter().all(|flight| {
            [flight.position, flight.velocity, [flight.radius; 3]].into_iter().all(units::is_within_limits)
        })
    }
}

/// Gives a command that names no target the body that was `hit`, unless it is for cells, and else the `cell`.
fn aim(command: &mut Command, hit: Subject, cell: CellPos) {
    if let Command::Explode(Explode { at: at @ None, body: None, .. }) = command {
        *at = Some(cell);
    } else if let Some(target @ Target { at: None, body: None, .. }) = command.target_mut() {
        match hit {
            Subject::Body(body) if target.range == 0 && target.filter.is_none() => target.body = Some(body.into()),
            _ => target.at = Some(cell),
        }
    }
}

/// A projectile in flight, as a host would draw it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Projectile {
    /// The id that launching it gave.
    pub id: u64,
    /// Where it is, in metres.
    pub position: [f64; 3],
    /// Its radius, in metres.
    pub radius: f64,
}

impl World {
    /// The projectiles in flight, oldest first.
    ///
    /// ```
    /// # use emberfield::*;
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// world.apply(Command::Launch(command::Launch { from: [4.0, 7.0, 4.0], ..Default::default() }))?;
    /// world.step();
    /// assert!(world.projectiles().all(|projectile| projectile.position[1] < 7.0));
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn projectiles(&self) -> impl Iterator<Item = Projectile> {
        let scale = self.tables.scale;
        let shown = move |flight: &Flight| Projectile {
            id: flight.id,
            position: scale.position(flight.position),
            radius: scale.metres(flight.radius),
        };
        self.now.projectiles.flying.iter().map(shown)
    }

    pub(crate) fn launch(&mut self, launch: &Launch) -> Result<u64> {
        let scale = self.tables.scale;
        at_most("projectiles", self.now.projectiles.flying.len() + 1, limits::PROJECTILES)?;
        for command in &launch.on_impact {
            command.check_storable()?;
            if matches!(command, Command::Launch(inner) if inner.on_impact.iter().any(|command| matches!(command, Command::Launch(_))))
            {
                return Err(Error::invalid("projectiles can be nested only two deep").within("on_impact"));
            }
        }
        let flight = Flight {
            id: self.now.projectiles.launched,
            position: scale.point("from", launch.from)?,
            velocity: scale.point("velocity", launch.velocity.map(|speed| speed / scale.tick_rate))?,
            radius: scale.length(in_range("radius", launch.radius, 0.0..=1000.0)?),
            dropped_at: self.now.tick + scale.ticks(LONGEST_FLIGHT),
            on_impact: launch.on_impact.as_slice().into(),
        };
        let projectiles = Arc::make_mut(&mut self.now.projectiles);
        projectiles.launched += 1;
        projectiles.flying.push(flight);
        Ok(projectiles.launched - 1)
    }

    pub(crate) fn fly_projectiles(&mut self) {
        if self.now.projectiles.flying.is_empty() {
            return;
        }
        let mut flying = std::mem::take(&mut Arc::make_mut(&mut self.now.projectiles).flying);
        let mut landed = Vec::new();
        flying.retain_mut(|flight| {
            let hit = self.fly(flight);
            landed.extend(hit.map(|subject| (flight.clone(), subject)));
            hit.is_none() && self.now.tick < flight.dropped_at && units::is_within_limits(flight.position)
        });
        Arc::make_mut(&mut self.now.projectiles).flying = flying;
        for (flight, subject) in landed {
            self.emit(EventKind::Impact {
                projectile: flight.id,
                subject,
                position: self.tables.scale.position(flight.position),
            });
            for mut command in flight.on_impact.iter().cloned() {
                aim(&mut command, subject, units::cell_of(flight.position));
                self.run_or_report(command);
            }
        }
    }

    /// Moves a projectile by a tick, a quarter of a cell at a time, and returns what it hit.
    fn fly(&self, flight: &mut Flight) -> Option<Subject> {
        flight.velocity[1] -= self.tables.gravity();
        flight.velocity = flight.velocity.map(|speed| speed.clamp(-TOP_SPEED, TOP_SPEED));
        let (start, length) = (flight.position, units::distance(flight.velocity, [0; 3]));
        let gap = |position, body: &crate::bodies::Glance| {
            units::distance(position, body.position) - (body.radius + flight.radius) as f64
        };
        let near: Vec<_> = self.now.bodies.iter().filter(|body| gap(start, body) <= length).collect();
        let steps = length as i64 / (PER_CELL / 4) + 1;
        (1..=steps).find_map(|step| {
            let position = [0, 1, 2].map(|axis| start[axis] + flight.velocity[axis] * step / steps);
            flight.position = position;
            let cell = Some(units::cell_of(position))
                .filter(|&cell| ![MaterialId::AIR, MaterialId::VOID].contains(&self.material_at(cell)));
            near.iter()
                .find(|body| gap(position, body) <= 0.0)
                .map(|body| Subject::Body(body.id))
                .or(cell.map(Subject::Cell))
        })
    }

    /// Returns how many cells it filled.
    pub(crate) fn raise_lava(&mut self, lake: &RaiseLava) -> Result<u64> {
        let material = self.resolve_material(&lake.material).map_err(|error| error.within("material"))?;
        let extent = CellBox::new(lake.from, lake.to);
        let below_level = CellBox::new([i32::MIN; 3], [i32::MAX, lake.level, i32::MAX]);
        let from_middle = |cell: CellPos, axis: usize| {
            f64::from(2 * cell[axis] - extent.from[axis] - extent.to[axis]) / extent.size()[axis] as f64
        };
        let is_inside = |cell| {
            !lake.round || [0, 2].map(|axis| from_middle(cell, axis)).iter().map(|part| part * part).sum::<f64>() <= 1.0
        };
        let Some(cells) = extent.intersection(below_level) else { return Ok(0) };
        let mut filled = 0;
        for slot in self.cells.map.overlapping(cells) {
            let (position, materials) = (self.cells.map.position(slot), &self.cells.chunk(slot).materials);
            let Some(part) = cells.within(position) else { continue };
            let air = part.bands().flat_map(|band| {
                let air = materials.mask(band, |material| material == MaterialId::AIR) & part.mask(band);
                air.cells().map(move |(row, x)| position.cell(LocalCell::new(band, row, x)))
            });
            let open: Vec<_> =
                air.filter(|&cell| is_inside(cell) && !self.tables.surroundings.is_protected(cell)).collect();
            open.iter().for_each(|&cell| self.flood(cell, material));
            filled += open.len() as u64;
        }
        Ok(filled)
    }

    /// Fills a cell, and lights what touches it.
    fn flood(&mut self, cell: CellPos, material: MaterialId) {
        self.put(cell, material, false);
        for met in FACE_STEPS.map(|step| [0, 1, 2].map(|axis| cell[axis] + step[axis])) {
            if self.tables.traits(self.material_at(met)).flammable && self.material_at(met) != material {
                self.act_on_cells(Action::Ignite, CellBox::around(met, 0), |_| true);
            }
        }
    }
}
