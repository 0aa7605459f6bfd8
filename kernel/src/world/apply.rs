//! Running commands, now or on a later tick.

use std::sync::Arc;

use super::World;
use crate::action::Action;
use crate::blast::Blast;
use crate::command::{BodyRef, CellEdit, MaterialRef, Target};
use crate::error::{Error, Result, at_most, in_range};
use crate::rules::{Amounts, Document, SettingsDef};
use crate::save::Entry;
use crate::units::{self, Point, Ticks};
use crate::{CellBox, CellPos, Command, Event, EventKind, MaterialId, Reply, Subject, limits};

const EVERYWHERE: CellBox = CellBox { from: [-limits::COORDINATE; 3], to: [limits::COORDINATE; 3] };

impl World {
    /// Runs a command at once. If it is refused, nothing has changed.
    ///
    /// ```
    /// # use emberfield::*;
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// let wood = world.material("wood")?;
    /// world.fill([0, 0, 0], [7, 0, 7], wood)?;
    /// let reply = world.apply(Command::Ignite([4, 0, 4].into()))?;
    /// assert_eq!(reply, Reply::Count(1));
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn apply(&mut self, mut command: Command) -> Result<Reply> {
        let recorded = self.recorder.is_some().then(|| command.clone());
        self.as_command(|| recorded, |world| world.run(&mut command))
    }

    /// Runs a command just before the sweep of `tick`, after those already scheduled for it. If it is
    /// refused then, there is a [`Failed`](EventKind::Failed) event.
    ///
    /// ```
    /// # use emberfield::*;
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// world.schedule(2, Command::Weather { preset: Weather::Rain })?;
    /// (0..3).for_each(|_| world.step());
    /// assert_eq!(world.rules().settings.weather, Weather::Rain);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn schedule(&mut self, tick: Ticks, command: Command) -> Result<()> {
        self.check_usable()?;
        let recorded = self.recorder.is_some().then(|| command.clone());
        self.postpone(tick, command)?;
        recorded.into_iter().for_each(|command| self.record(Entry::Schedule(tick, command)));
        Ok(())
    }

    /// Makes a change from outside. `spelt` gives the same change as a command, for the record.
    pub(crate) fn as_command<T>(
        &mut self,
        spelt: impl FnOnce() -> Option<Command>,
        change: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.check_usable()?;
        self.busy = true;
        let result = change(self);
        self.busy = false;
        if result.is_ok() {
            self.finish_command();
            if let Some(command) = self.recorder.is_some().then(spelt).flatten() {
                self.record(Entry::Apply(command));
            }
        }
        result
    }

    pub(crate) fn finish_command(&mut self) {
        self.body_pass.unsettle();
        self.observe();
    }

    pub(crate) fn postpone(&mut self, tick: Ticks, mut command: Command) -> Result<()> {
        if tick < self.now.tick {
            return Err(Error::invalid(format!("tick {tick} has passed: the world is at tick {}", self.now.tick))
                .within("tick"));
        }
        at_most("pending commands", self.now.pending + 1, limits::PENDING_COMMANDS)?;
        command.check_storable()?;
        command.place().map_or(Ok(()), |cells| self.check_place(cells))?;
        Arc::make_mut(&mut self.now.schedule).entry(tick).or_default().push(command);
        self.now.pending += 1;
        Ok(())
    }

    pub(super) fn run_scheduled(&mut self) {
        while self.now.schedule.first_key_value().is_some_and(|(&tick, _)| tick <= self.now.tick) {
            for command in
                Arc::make_mut(&mut self.now.schedule).pop_first().into_iter().flat_map(|(_, commands)| commands)
            {
                self.now.pending -= 1;
                self.run_or_report(command);
            }
        }
    }

    pub(crate) fn run_or_report(&mut self, mut command: Command) {
        match self.run(&mut command) {
            Ok(_) => self.finish_command(),
            Err(error) => self.emit(EventKind::Failed { command: command.name(), error: error.to_string() }),
        }
    }

    fn run(&mut self, command: &mut Command) -> Result<Reply> {
        command.place().map_or(Ok(()), |cells| self.check_place(cells))?;
        if let Some(tick) = self.check_target(command)? {
            let mut later = command.clone();
            later.target_mut().into_iter().for_each(|target| target.delay = 0.0);
            return self.postpone(tick, later).map(|()| Reply::Done);
        }
        let done = |()| Reply::Done;
        match &*command {
            Command::Fill(fill) => self.run_fill(fill).map(done),
            Command::SetCells { cells, material, keep_state } => {
                let edit = |edit: &CellEdit| match (edit, material) {
                    (CellEdit::With { at, material }, _) | (CellEdit::At(at), Some(material)) => {
                        Ok((*at, self.resolve_material(material)?))
                    }
                    (CellEdit::At(_), None) => Err(Error::invalid("needs a `material`, or one for each cell")),
                };
                self.run_set_cells(&cells.iter().map(edit).collect::<Result<Vec<_>>>()?, *keep_state).map(done)
            }
            Command::Write { from, to, materials } => {
                self.run_write(CellBox::new(*from, *to), bytemuck::cast_slice(materials), None).map(done)
            }
            Command::Load { from, to } => self.run_load(CellBox::new(*from, *to)).map(done),
            Command::Unload { from, to } => Ok(Reply::Region(self.run_unload(CellBox::new(*from, *to)))),
            Command::Reload { bytes } => self.run_reload(bytes).map(done),
            Command::SkyHeights { from, to, heights } => self.run_sky_heights(*from, *to, heights).map(done),
            Command::Define(document) => self.run_define(document).map(done),
            Command::Remove(remove) => self.run_remove(remove).map(done),
            Command::Set(settings) => self.run_set(settings).map(done),
            Command::Spawn(body) => self.run_spawn(body).map(Reply::Body),
            Command::Despawn { body } => {
                self.resolve_body(body).map(|body| self.bodies_to_alter(body).remove(body)).map(done)
            }
            Command::SetBody(body) => self.run_set_body(body).map(done),
            Command::Move { body, to } => self.run_move(&[self.resolve_body(body)?], &[*to]).map(done),
            Command::MoveBodies { bodies, to } => self.run_move(bodies, to).map(done),
            Command::Ignite(target) => self.act(Action::Ignite, target).map(Reply::Count),
            Command::Extinguish(target) => self.act(Action::Extinguish, target).map(Reply::Count),
            Command::Douse(target) => self.act(Action::Douse, target).map(Reply::Count),
            Command::Electrify(target) => self.act(Action::Electrify, target).map(Reply::Count),
            Command::Freeze(target) => self.act(Action::Freeze, target).map(Reply::Count),
            Command::Apply(target) => self.act(Action::add(&target.add)?, target).map(Reply::Count),
            Command::Weather { preset } => {
                let settings = SettingsDef { weather: Some(*preset), ..SettingsDef::default() };
                self.run_define(&Document { settings, ..Document::default() }).map(done)
            }
            Command::Lightning(target) => {
                Ok(Reply::Count(self.strike(self.point_of(target.at, target.body.as_ref())?).into()))
            }
            Command::Light { at, fuse } => Ok(Reply::Lit(self.light(*at, *fuse))),
            Command::Explode(explode) => {
                let power = in_range("power", explode.power, 0.0..=limits::BLAST_POWER)?;
                self.explode(&[Blast::new(self.point_of(explode.at, explode.body.as_ref())?, power, explode.fire)]);
                Ok(Reply::Done)
            }
            Command::Switch { name, on } => self.run_switch(name, *on).map(done),
            Command::RaiseLava(lake) => self.raise_lava(lake).map(Reply::Count),
            Command::Launch(launch) => self.launch(launch).map(Reply::Projectile),
            Command::ClearProjectiles {} => {
                Arc::make_mut(&mut self.now.projectiles).flying.clear();
                Ok(Reply::Done)
            }
        }
    }

    /// Refuses a target that makes no sense, and returns the tick to wait for if it has a delay.
    fn check_target(&self, command: &mut Command) -> Result<Option<Ticks>> {
        let applies = matches!(command, Command::Apply(_));
        let Some(Target { at, range, body, delay, filter, add }) = command.target_mut() else { return Ok(None) };
        self.subject_of(*at, body.as_ref())?;
        if body.is_some() && (*range > 0 || filter.is_some()) {
            return Err(Error::invalid("`range` and `filter` choose cells, so they need `at`").within("body"));
        }
        Action::add(add)?;
        if applies == (*add == Amounts::default()) {
            return Err(Error::invalid("`apply` needs it, and no other command takes it").within("add"));
        }
        let delay = self.tables.scale.ticks(in_range("delay", *delay, 0.0..=1e9)?);
        Ok((delay > 0).then_some(self.now.tick + delay))
    }

    pub(crate) fn subject_of(&self, at: Option<CellPos>, body: Option<&BodyRef>) -> Result<Subject> {
        match (at, body) {
            (Some(at), None) => Ok(Subject::Cell(at)),
            (None, Some(body)) => self.resolve_body(body).map(Subject::Body).map_err(|error| error.within("body")),
            _ => Err(Error::invalid("needs one target: `at` or `body`")),
        }
    }

    fn point_of(&self, at: Option<CellPos>, body: Option<&BodyRef>) -> Result<Point> {
        Ok(match self.subject_of(at, body)? {
            Subject::Cell(cell) => units::centre_of(cell),
            Subject::Body(body) => self.now.bodies.glance(body.index()).position,
        })
    }

    pub(crate) fn resolve_material(&self, material: &MaterialRef) -> Result<MaterialId> {
        match *material {
            MaterialRef::Name(ref name) => self.material(name),
            MaterialRef::Id(id) => self.check_material(id).map(|()| id),
        }
    }

    /// Refuses an id that is neither a material nor void.
    #[inline]
    pub(crate) fn check_material(&self, material: MaterialId) -> Result<()> {
        if material == MaterialId::VOID || self.rules().material_by_id(material).is_some() {
            return Ok(());
        }
        Err(Error::Unknown { kind: "material id", name: material.0.to_string(), nearest: None })
    }

    /// Refuses a box that is not wholly in the world.
    #[inline]
    pub(crate) fn check_place(&self, cells: CellBox) -> Result<()> {
        let world = self.now.bounds.unwrap_or(EVERYWHERE);
        let outside = [cells.from, cells.to].into_iter().find(|&corner| !world.contains(corner));
        outside.map_or(Ok(()), |cell| Err(Error::OutsideWorld { cell, from: world.from, to: world.to }))
    }

    pub(crate) fn check_usable(&self) -> Result<()> {
        if self.busy { Err(Error::Poisoned) } else { Ok(()) }
    }

    pub(crate) fn emit(&mut self, kind: EventKind) {
        let name = if let Some(Subject::Body(body)) = kind.subject() { self.now.bodies.name(body) } else { None };
        self.now.events.push(Event { tick: self.now.tick, kind, name });
    }
}
