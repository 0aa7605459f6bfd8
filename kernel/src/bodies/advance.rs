//! The second half of the bodies' tick: each gathers its signals and runs the rules, in parallel.
//! Hooks and events then follow on the calling thread, in the order of the bodies' slots.

use std::sync::Arc;

use emberfield_layout::{Bands, Channel, ChunkPos, LocalCell};

use super::contact::Contact;
use super::grid::Grid;
use super::kind::Kind;
use super::reach::Sphere;
use super::setting::Setting;
use super::sight::Sight;
use super::survey::{BODY_COST, Block, BodyPass, Visit};
use super::{Bodies, FINE, Vitals};
use crate::cells::Cells;
use crate::chance::{Chance, Purpose};
use crate::simd::{prefetch, prefetch_item};
use crate::sweep::Published;
use crate::tables::{Effect, Reach, Step, Tables, Traits};
use crate::units::{self, FULL, FULL_WEIGHT, Point};
use crate::weather::Sky;
use crate::{BodyId, CellPos, EventKind, MaterialId, States, Subject, World, limits};

/// How many lines on to ask for a block's lists, which are too short for the processor to notice.
const AHEAD: usize = 12;

/// A body's next values.
pub(super) struct Change {
    index: usize,
    vitals: Vitals,
    drifted_to: Option<Point>,
    /// Whether its states or its material are to change too.
    eventful: bool,
    touched_fire: Option<CellPos>,
}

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

/// What reaches a body.
struct Inbox<'a> {
    signals: u64,
    values: [i16; limits::SIGNALS],
    /// The flows that cells may send it, which are worked out only if they could raise its level.
    unopened: u64,
    /// The material and the states of the liquid that it is in.
    liquid: Option<(&'a Traits, States)>,
    /// A cell that burns under timed checks and touches it.
    fire: Option<CellPos>,
}

impl Inbox<'_> {
    #[inline]
    fn add(&mut self, tables: &Tables, signal: usize, value: i16) {
        let before = if self.signals >> signal & 1 != 0 { self.values[signal] } else { 0 };
        self.values[signal] = tables.program.signals[signal].kind.combine(before, value);
        self.signals |= u64::from(value > 0) << signal;
    }
}

impl World {
    pub(crate) fn advance_bodies(&mut self) {
        if self.now.bodies.count() == 0 {
            return;
        }
        let BodyPass { kinds, blocks, grid, .. } = &mut self.body_pass;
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
        let cost = bodies.count() as u64 * BODY_COST;
        self.scheduler.for_each(blocks, cost, |_, block| scene.advance_block(block));
        let settled = blocks.iter().all(|block| block.changes.is_empty());
        self.body_pass.unsettle();
        self.body_pass.settled = settled;

        let mut eventful = std::mem::take(&mut self.body_pass.eventful);
        for block in &mut self.body_pass.blocks {
            self.sweeper.post(&mut self.cells, &mut block.outbox);
            if block.changes.is_empty() {
                continue;
            }
            let bodies = Arc::make_mut(&mut self.now.bodies);
            for change in block.changes.drain(..) {
                bodies.vitals[change.index] = change.vitals;
                self.body_pass.idlers.forget(change.index);
                change.drifted_to.into_iter().for_each(|position| bodies.positions[change.index] = position);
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
        let mut into = setting.phase_change(&change.vitals);
        if setting.is_burnt_out(&change.vitals) {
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
                return self.bodies_to_alter(body.id).remove(body.id);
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
        let (bodies, index) = (self.bodies_to_alter(body), body.index());
        bodies.builds[index].kind = bodies.kind_of(into, bodies.kinds[bodies.builds[index].kind as usize].1.clone());
        bodies.vitals[index].spent = 0;
    }
}

impl<'a> Scene<'a> {
    fn advance_block(&self, block: &mut Block) {
        let Self { tables, cells, published, bodies, .. } = *self;
        let mut inbox = Inbox { signals: 0, values: [0; limits::SIGNALS], unopened: 0, liquid: None, fire: None };
        for bystander @ &(index, spot) in &block.bystanders {
            prefetch(bystander, AHEAD);
            if self.grid.list_at(spot).is_none() {
                continue;
            }
            let (sphere, kind, states) = (
                bodies.sphere(index as usize),
                bodies.builds[index as usize].kind,
                bodies.vitals[index as usize].states,
            );
            block.visits.push(Visit { index, sphere, kind, states, calm: true, patches: 0 });
        }
        let mut surroundings = &block.patches[..];
        for (place, &Visit { index, sphere, kind, states, calm, patches }) in block.visits.iter().enumerate() {
            prefetch(&block.visits[place], AHEAD);
            prefetch(surroundings.as_ptr(), AHEAD);
            if let Some(ahead) = block.visits.get(place + 4) {
                self.grid.prefetch(ahead.sphere.centre);
                if !ahead.calm {
                    prefetch_item(&bodies.builds, ahead.index as usize);
                    prefetch_item(&bodies.vitals, ahead.index as usize);
                }
            }
            let (index, behaviour) = (index as usize, self.kinds[kind as usize].when(states));
            (inbox.signals, inbox.unopened, inbox.liquid, inbox.fire) = (0, 0, None, None);
            self.hear_bodies(index, behaviour.hears, sphere, &mut block.window.sight, &mut inbox);
            let patches = surroundings.split_off(..patches.into()).unwrap_or_default();
            let mut contact = Contact { tables, cells, published, sphere, patches, window: &mut block.window };
            if !patches.is_empty() {
                contact.window.close();
                let pool = contact.pool().filter(|_| !tables.traits(bodies.kinds[kind as usize].0).floats);
                let near = contact.near(behaviour.hears);
                inbox.unopened = if calm { 0 } else { near & tables.program.flows };
                Bands(near & !inbox.unopened).for_each(|signal| inbox.add(tables, signal, contact.receive(signal)));
                if behaviour.sends != 0 {
                    contact.send(behaviour.sends, bodies.vitals[index].levels, &mut block.outbox);
                }
                inbox.liquid = pool.and_then(|pool| contact.liquid(pool));
                inbox.fire = tables.checks.as_ref().and_then(|_| contact.touched_fire());
            }
            if !calm || inbox.signals != 0 || inbox.liquid.is_some() || inbox.fire.is_some() {
                block.changes.extend(self.advance(index, &mut contact, &mut inbox));
            }
        }
    }

    /// A body's next values, if they differ.
    fn advance(&self, index: usize, contact: &mut Contact<'a, '_>, inbox: &mut Inbox<'a>) -> Option<Change> {
        let centre = contact.sphere.centre;
        let (build, before, home) = (&self.bodies.builds[index], self.bodies.vitals[index], units::cell_of(centre));
        let (kind, liquid, fire) = (&self.kinds[build.kind as usize], inbox.liquid, inbox.fire);
        let setting_in = |cell| Setting::new(self.tables, self.bodies.kinds[build.kind as usize].0, cell, build.kept);
        let setting = &setting_in(home);
        let mut vitals = before;
        let cooling = i64::from(setting.traits.cooling) * i64::from(setting.traits.response);
        vitals.heat -=
            vitals.heat.signum() * (vitals.heat.unsigned_abs() as u64 * cooling as u64).div_ceil(1 << 31) as i32;
        for step in &kind.steps {
            if let (Reach::Signal(signal), Effect::Conduct { loss }) = (step.reach, step.effect)
                && Bands(inbox.unopened).has(signal)
                && vitals.levels[step.channel as usize - 1] < FULL - loss
            {
                inbox.unopened &= !(1 << signal);
                inbox.add(self.tables, signal, contact.receive(signal));
            }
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
                apply(step, received, setting, &mut vitals);
            }
        }
        let (mut position, mut setting) = (centre, *setting);
        if build.drift {
            self.cells.slide(self.tables, &mut position, build.push(self.tables, centre));
            setting = setting_in(units::cell_of(position));
        }
        setting.hold(&mut vitals);
        vitals.spent += u64::from(setting.burns_fuel(&vitals));

        vitals.touches_fire = fire.is_some();
        let touched_fire = fire.filter(|_| !before.touches_fire);
        let eventful = setting.states(&vitals) != (before.states | before.cancelled)
            || touched_fire.is_some()
            || setting.is_burnt_out(&vitals)
            || setting.phase_change(&vitals).is_some();
        (eventful || vitals != before || position != centre).then_some(Change {
            index,
            vitals,
            drifted_to: build.drift.then_some(position),
            eventful,
            touched_fire,
        })
    }

    /// What a chunk has published is quicker to read than its materials.
    #[inline]
    fn is_wall(&self, cell: CellPos) -> bool {
        self.cells.map.slot(ChunkPos::of(cell)).is_some_and(|slot| {
            let cell = LocalCell::of(cell);
            let known = self.published[slot as usize].as_ref().and_then(|published| published.is_wall(cell));
            known.unwrap_or_else(|| self.tables.traits(self.cells.chunk(slot).materials.get(cell)).wall)
        })
    }

    #[inline]
    fn hear_bodies(&self, index: usize, hears: u64, sphere: Sphere, sight: &mut Sight, inbox: &mut Inbox<'a>) {
        for other in self.grid.near(sphere).filter(|other| other.index as usize != index && other.signals & hears != 0)
        {
            let gap =
                units::distance(sphere.centre, other.sphere.centre) - (sphere.radius + other.sphere.radius) as f64;
            let homes = [sphere, other.sphere].map(|sphere| units::cell_of(sphere.centre));
            if gap > other.range as f64
                || sight.is_shielded((self.cells, self.tables), homes, |cell| self.is_wall(cell))
            {
                continue;
            }
            for signal in Bands(other.signals & hears) {
                let kind = &self.tables.program.signals[signal].kind;
                let level = |channel| self.bodies.vitals[other.index as usize].levels[channel as usize - 1];
                inbox.add(self.tables, signal, kind.between_bodies(gap, level));
            }
        }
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
