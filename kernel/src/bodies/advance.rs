//! The second half of the bodies' tick: each gathers its signals and runs the rules, in parallel.
//! Hooks and events then follow on the calling thread, in the order of the bodies' slots.

use std::sync::Arc;

use emberfield_layout::{Bands, Channel, ChunkPos, LocalCell};

use super::commands::Setting;
use super::reach::{Eye, Sphere, is_shielded};
use super::send::{BODY_COST, Behaviour, BodyPass, Change, Grid, Kind, ranges};
use super::{Bodies, FINE, Vitals};
use crate::cells::Cells;
use crate::chance::{Chance, Purpose};
use crate::checks::LIT;
use crate::sweep::Published;
use crate::tables::{Effect, Reach, Step, Tables, Traits};
use crate::units::{self, FULL_WEIGHT};
use crate::weather::Sky;
use crate::{BodyId, CellPos, EventKind, MaterialId, State, States, Subject, World, limits};

/// All that a body reads, as it was before the tick.
struct Scene<'a> {
    tables: &'a Tables,
    cells: &'a Cells,
    published: &'a [Option<Box<Published>>],
    sky: &'a Sky,
    bodies: &'a Bodies,
    kinds: &'a [Kind],
    grid: &'a Grid,
}

/// What a body receives of each signal.
struct Inbox {
    signals: u64,
    values: [i16; limits::SIGNALS],
}

impl Inbox {
    #[inline]
    fn add(&mut self, tables: &Tables, signal: usize, value: i16) {
        let before = if self.signals >> signal & 1 != 0 { self.values[signal] } else { 0 };
        self.values[signal] = tables.program.signals[signal].kind.combine(before, value);
        self.signals |= 1 << signal;
    }
}

impl World {
    pub(crate) fn advance_bodies(&mut self) {
        if self.now.bodies.count() == 0 {
            return;
        }
        let BodyPass { kinds, blocks, grid, order, .. } = &mut self.body_pass;
        let (tables, bodies) = (&*self.tables, &*self.now.bodies);
        let scene = Scene {
            tables,
            cells: &self.cells,
            published: &self.sweeper.published,
            sky: &self.now.sky,
            bodies,
            kinds,
            grid,
        };
        self.scheduler.for_each(blocks, bodies.count() as u64 * BODY_COST, |number, block| {
            let mut inbox = Inbox { signals: 0, values: [0; limits::SIGNALS] };
            let living = order.block(number, bodies).zip(&block.listens).filter(|&(index, _)| bodies.is_alive(index));
            block.changes.extend(living.filter_map(|(index, &listens)| scene.advance(index, listens, &mut inbox)));
        });
        self.body_pass.settled = blocks.iter().all(|block| block.changes.is_empty());

        let mut eventful = std::mem::take(&mut self.body_pass.eventful);
        for block in &mut self.body_pass.blocks {
            for &(slot, sent) in &block.to_cells {
                self.cells.slots[slot as usize].facts.iter_mut().for_each(|facts| facts.from_bodies.push(sent));
            }
            for change in block.changes.drain(..) {
                let bodies = Arc::make_mut(&mut self.now.bodies);
                (bodies.vitals[change.index], bodies.positions[change.index]) = (change.vitals, change.position);
                eventful.extend(change.eventful.then_some(change));
            }
        }
        eventful.sort_unstable_by_key(|change| change.index);
        eventful.drain(..).for_each(|change| self.follow_up(&change));
        self.body_pass.eventful = eventful;
    }

    /// Tells of a body that touched fire, changes its material if it is time, and updates its states.
    fn follow_up(&mut self, change: &Change) {
        let (tables, body) = (self.tables.clone(), self.now.bodies.glance(change.index));
        let (subject, setting) = (Subject::Body(body.id), self.setting_of(&tables, body.id));
        if let Some(at) = change.touched_fire {
            self.emit(EventKind::TouchFire { subject, at, buff: tables.rules.fire_checks.buff_on_fire.clone() });
        }
        let mut into = phase_change(&setting, &change.vitals);
        if is_burnt_out(&setting, &change.vitals) {
            let chance = Chance::new(self.now.seed, self.now.tick, Purpose::Remains).nth(body.id.0);
            into = setting
                .traits
                .remains
                .as_ref()
                .map(|remains| remains.draw(chance))
                .filter(|&into| into != MaterialId::AIR);
            let (position, radius) = (tables.scale.position(body.position), tables.scale.metres(body.radius));
            self.emit(EventKind::Burnt {
                subject,
                into: into.map(|into| tables.name(into).to_owned()),
                position,
                radius,
            });
            if into.is_none() && tables.rules.settings.despawn_consumed {
                return self.bodies_mut().remove(body.id);
            }
        }
        if let Some(into) = into {
            self.change_material(body.id, into);
            self.emit(EventKind::Material {
                subject,
                from: tables.name(body.material).to_owned(),
                to: tables.name(into).to_owned(),
            });
        }
        self.refresh_body_at(body.id, self.now.tick + 1);
    }

    fn change_material(&mut self, body: BodyId, into: MaterialId) {
        let (bodies, index) = (self.bodies_mut(), body.index());
        bodies.builds[index].kind = bodies.kind_of(into, bodies.kinds[bodies.builds[index].kind as usize].1.clone());
        bodies.vitals[index].spent = 0;
    }
}

fn burns_fuel(setting: &Setting<'_>, vitals: &Vitals) -> bool {
    (vitals.states & !(setting.kept | setting.traits.always)).has(State::Burning) && setting.traits.flammable
}

fn is_burnt_out(setting: &Setting<'_>, vitals: &Vitals) -> bool {
    burns_fuel(setting, vitals) && vitals.spent >= setting.fuel()
}

fn phase_change(setting: &Setting<'_>, vitals: &Vitals) -> Option<MaterialId> {
    let (traits, temperature) = (setting.traits, setting.temperature(vitals));
    let melts = (temperature > traits.melt_at && !setting.kept.has(State::Frozen)).then_some(traits.melts_into);
    melts.or((temperature <= traits.freeze_at).then_some(traits.freezes_into)).filter(|_| !setting.protected)
}

impl Scene<'_> {
    /// A body's next values, if they differ.
    #[inline]
    fn advance(&self, index: usize, listens: bool, inbox: &mut Inbox) -> Option<Change> {
        let (tables, build, before) = (self.tables, &self.bodies.builds[index], self.bodies.vitals[index]);
        let (kind, sphere) =
            (&self.kinds[build.kind as usize], Sphere { centre: self.bodies.positions[index], radius: build.radius });
        let home = units::cell_of(sphere.centre);
        let setting = Setting::new(tables, self.bodies.kinds[build.kind as usize].0, home, build.kept);
        inbox.signals = 0;
        let Behaviour { hears, stirs, .. } = kind.when(before.states);
        self.hear_bodies(index, hears, sphere, inbox);
        if listens {
            self.hear_cells(hears, sphere, inbox);
        }

        let mut vitals = before;
        let cooling = i64::from(setting.traits.cooling) * i64::from(setting.traits.response);
        vitals.heat -=
            vitals.heat.signum() * (vitals.heat.unsigned_abs() as u64 * cooling as u64).div_ceil(1 << 31) as i32;
        let liquid = if listens && !setting.traits.floats { self.liquid_at(home) } else { None };
        let is_blank = before.heat == 0 && before.levels == [0; 3];
        let is_idle = is_blank && inbox.signals == 0 && liquid.is_none() && !stirs;
        for step in if is_idle { &[] } else { &kind.steps[..] } {
            let received = match step.reach {
                Reach::Signal(signal) if inbox.signals >> signal & 1 == 0 => continue,
                Reach::Signal(signal) => inbox.values[signal],
                _ => FULL_WEIGHT,
            };
            let reaches = step.to.admits(before.states)
                && match step.reach {
                    Reach::Signal(_) => true,
                    Reach::Own => step.from.admits(before.states),
                    Reach::Weather => self.sky.is_clear_above(self.cells, home),
                    Reach::Submerged => liquid.is_some_and(|(traits, states)| step.from.accepts(traits, states)),
                };
            if reaches {
                apply(step, received, &setting, &mut vitals);
            }
        }
        setting.hold(&mut vitals);
        vitals.spent += u64::from(burns_fuel(&setting, &vitals));

        let fire = (listens && tables.checks.is_some()).then(|| self.touched_fire(sphere)).flatten();
        vitals.touches_fire = fire.is_some();
        let touched_fire = fire.filter(|_| !before.touches_fire);
        let mut position = sphere.centre;
        if build.drift {
            self.cells.slide(tables, &mut position, build.push(tables, sphere.centre));
        }
        let eventful = setting.states(&vitals) != (before.states | before.cancelled)
            || touched_fire.is_some()
            || is_burnt_out(&setting, &vitals)
            || phase_change(&setting, &vitals).is_some();
        (eventful || vitals != before || position != sphere.centre).then_some(Change {
            index,
            vitals,
            position,
            eventful,
            touched_fire,
        })
    }

    #[inline]
    fn hear_bodies(&self, index: usize, hears: u64, sphere: Sphere, inbox: &mut Inbox) {
        for other in self.grid.near(sphere).filter(|&other| other != index) {
            let (build, vitals, position) =
                (&self.bodies.builds[other], &self.bodies.vitals[other], self.bodies.positions[other]);
            let signals = self.kinds[build.kind as usize].when(vitals.states).sends & hears;
            let gap = units::distance(sphere.centre, position) - (sphere.radius + build.radius) as f64;
            if signals == 0
                || gap > ranges(self.tables, signals)[0] as f64
                || is_shielded(self.cells, self.tables, units::cell_of(sphere.centre), units::cell_of(position))
            {
                continue;
            }
            for signal in Bands(signals) {
                let kind = &self.tables.program.signals[signal].kind;
                inbox.add(
                    self.tables,
                    signal,
                    kind.carried(gap, kind.ranges()[0], gap <= 0.0, |channel| vitals.levels[channel - 1]),
                );
            }
        }
    }

    fn hear_cells(&self, hears: u64, sphere: Sphere, inbox: &mut Inbox) {
        let area = sphere.cells(ranges(self.tables, hears)[1]);
        let mut eye = Eye::new(self.cells, self.tables, sphere, area);
        self.cells.visit(area, |slot, position, _| {
            let Some(published) = self.published[slot as usize].as_deref() else { return };
            for signal in Bands(published.signals & hears) {
                let kind = &self.tables.program.signals[signal].kind;
                let Some(part) = sphere.cells(kind.ranges()[1]).within(position) else { continue };
                for band in part.bands() & published.live(signal) {
                    let Some(sources) = published.sources(signal, band) else { continue };
                    part.among(band, sources).for_each(|local| {
                        let cell = position.cell(local);
                        let (gap, touching) = sphere.gap_to(cell);
                        let value = kind.carried(gap, kind.ranges()[1], touching, |channel| {
                            self.cells.chunk(slot).planes[channel].get(local)
                        });
                        if value > 0 && eye.sees(cell) {
                            inbox.add(self.tables, signal, value);
                        }
                    });
                }
            }
        });
    }

    /// The material and the states of a cell, if it is a liquid.
    #[inline]
    fn liquid_at(&self, cell: CellPos) -> Option<(&Traits, States)> {
        let (chunk, local) = (self.cells.chunk_at(ChunkPos::of(cell))?, LocalCell::of(cell));
        let traits = Some(self.tables.traits(chunk.materials.get(local))).filter(|traits| traits.liquid)?;
        let values = chunk.planes.each_ref().map(|plane| plane.get(local));
        Some((traits, crate::cells::states_of(self.tables, traits, cell, values, false)))
    }

    /// The first cell that burns under timed checks and touches a sphere.
    fn touched_fire(&self, sphere: Sphere) -> Option<CellPos> {
        let mut first = None;
        self.cells.visit(sphere.cells(0), |slot, position, part| {
            let flame = &self.cells.chunk(slot)[Channel::Flame];
            let lit = part.cells().filter(|&cell| flame.get(cell) == LIT).map(|cell| position.cell(cell));
            first = lit.filter(|&cell| sphere.gap_to(cell).1).chain(first).min();
        });
        first
    }
}

#[inline]
fn apply(step: &Step, received: i16, setting: &Setting<'_>, vitals: &mut Vitals) {
    match (step.channel, step.effect) {
        (Channel::Heat, Effect::Add { gain, rises, bound }) if !setting.protected => {
            let amount = i64::from(received.min(gain.cap)) * (i64::from(gain.whole) * 65536 + i64::from(gain.fraction));
            let change = ((amount * -i64::from(setting.traits.response)) >> (16 + 15 - FINE)) as i32;
            let (heat, bound) = (vitals.heat, i32::from(units::offset(bound, setting.ambient)) << FINE);
            vitals.heat =
                if rises { heat.max((heat + change).min(bound)) } else { heat.min((heat - change).max(bound)) };
        }
        (Channel::Heat, _) => {}
        (channel, _) => {
            let level = &mut vitals.levels[channel as usize - 1];
            *level = step.next_level(*level, received);
        }
    }
}
