//! Adding, changing and moving bodies, and bringing a body's states into line with its quantities.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::setting::Setting;
use super::{Bodies, Enter, FINE};
use crate::action::Action;
use crate::command::{BodyRef, MaterialRef};
use crate::error::{Error, Result, at_most, in_range};
use crate::rules::List;
use crate::tables::Tables;
use crate::units::{self, Heat, Point};
use crate::{BodyId, EventKind, MaterialId, States, Subject, World, limits};

/// A body to add, or the changes to make to one. What is `None` is the default, or stays as it was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BodyDef {
    /// A name that no other body has. For `set_body`, it may also say which.
    pub name: Option<String>,
    /// For `set_body`: which.
    pub body: Option<BodyRef>,
    /// What it is made of. With none, the setting `tag_materials` decides.
    pub material: Option<MaterialRef>,
    /// Its middle, in metres.
    pub at: Option<[f64; 3]>,
    /// Metres. 0.5 by default.
    pub radius: Option<f64>,
    /// States to put it in, where its material allows.
    pub states: Option<States>,
    /// Labels that rules can select, besides its material's.
    pub tags: Option<List<String>>,
    /// Whether it keeps `states` for ever, like a torch or a live pole.
    pub fixed: Option<bool>,
    /// Whether it stands on the ground, where wind pushes it less.
    pub on_ground: Option<bool>,
    /// Whether wind leaves it alone.
    pub held: Option<bool>,
    /// Whether the kernel moves it with the wind.
    pub drift: Option<bool>,
}

impl BodyDef {
    /// A sphere of a material, in metres.
    pub fn new(material: impl Into<MaterialRef>, at: [f64; 3], radius: f64) -> Self {
        Self { material: Some(material.into()), at: Some(at), radius: Some(radius), ..Self::default() }
    }

    /// The same, with a name.
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    /// The name of the body that it spawns, which either key may give.
    fn given_name(&self) -> Option<&str> {
        self.name.as_deref().or(if let Some(BodyRef::Name(name)) = &self.body { Some(name) } else { None })
    }
}

/// The parts of a [`BodyDef`] that could be refused.
struct Checked {
    material: Option<MaterialId>,
    position: Option<Point>,
    radius: Option<i64>,
    actions: Vec<Action>,
}

impl World {
    /// The bodies, to change. The next tick then advances them, whatever made the change.
    fn bodies_mut(&mut self) -> &mut Bodies {
        self.body_pass.unsettle();
        Arc::make_mut(&mut self.now.bodies)
    }

    /// The same, to change more of one `body` than its position.
    pub(crate) fn bodies_to_alter(&mut self, body: BodyId) -> &mut Bodies {
        self.body_pass.idlers.forget(body.index());
        self.bodies_mut()
    }

    pub(crate) fn resolve_body(&self, body: &BodyRef) -> Result<BodyId> {
        let bodies = &self.now.bodies;
        match *body {
            BodyRef::Id(id) => Some(id).filter(|&id| bodies.contains(id)).ok_or(Error::StaleBody(id.0)),
            BodyRef::Name(ref name) => {
                bodies.by_name.get(&**name).copied().ok_or_else(|| Error::unknown("body", name, bodies.by_name.keys()))
            }
        }
    }

    pub(crate) fn run_spawn(&mut self, def: &BodyDef) -> Result<BodyId> {
        let mut checked = self.check_body(def)?;
        let by_tag =
            def.tags.iter().flat_map(|tags| tags.iter()).find_map(|tag| self.rules().settings.tag_materials.get(tag));
        let material = checked.material.map(Ok).or_else(|| by_tag.map(|name| self.material(name)));
        checked.material =
            Some(material.ok_or_else(|| Error::invalid("needs a `material`, or a tag that is in `tag_materials`"))??);
        checked.position.ok_or_else(|| Error::invalid("needs `at`"))?;
        checked.radius.get_or_insert(self.tables.scale.length(0.5).min(limits::BODY_RADIUS as i64 * units::PER_CELL));
        at_most("bodies", self.now.bodies.count() + 1, limits::BODIES)?;
        let name = def.given_name();
        if let Some(name) = name.filter(|name| self.now.bodies.by_name.contains_key(*name)) {
            return Err(Error::invalid(format!("another body is already named `{name}`")).within("name"));
        }
        let tick = self.now.tick;
        let body = self.bodies_mut().insert(name.map(Arc::from), tick);
        self.shape_body(body, def, checked, true);
        Ok(body)
    }

    /// Refuses bodies that are alike but for where they are, if any could be refused after the first has been added.
    pub(crate) fn check_crowd(&self, like: &BodyDef, at: &[[f64; 3]]) -> Result<()> {
        if at.len() > 1 && like.given_name().is_some() {
            return Err(Error::invalid("cannot be given to several bodies").within("name"));
        }
        at_most("bodies", self.now.bodies.count() + at.len(), limits::BODIES)?;
        at.iter().try_for_each(|&at| self.tables.scale.point("at", at).map(drop))
    }

    pub(crate) fn run_set_body(&mut self, def: &BodyDef) -> Result<()> {
        let body = match (&def.body, &def.name) {
            (Some(body), None) => self.resolve_body(body)?,
            (None, Some(name)) => self.resolve_body(&name.as_str().into())?,
            _ => return Err(Error::invalid("needs one of `body` and `name`")),
        };
        self.shape_body(body, def, self.check_body(def)?, false);
        Ok(())
    }

    pub(crate) fn run_move(&mut self, bodies: &[BodyId], to: &[[f64; 3]]) -> Result<()> {
        if bodies.len() != to.len() {
            return Err(Error::invalid(format!("there are {} bodies, but {} positions", bodies.len(), to.len())));
        }
        let scale = self.tables.scale;
        // Loops that cannot stop early are the quicker way to find that nothing is wrong.
        let are_alive = bodies.iter().fold(true, |all, &body| all & self.now.bodies.contains(body));
        if !(are_alive && scale.holds(to.as_flattened())) {
            for (&body, &position) in bodies.iter().zip(to) {
                self.resolve_body(&BodyRef::Id(body))?;
                scale.point("to", position)?;
            }
        }
        let positions = &mut self.bodies_mut().positions[..];
        for (body, position) in bodies.iter().zip(to) {
            positions[body.index()] = position.map(|part| scale.bounded_length(part));
        }
        Ok(())
    }

    fn check_body(&self, def: &BodyDef) -> Result<Checked> {
        let scale = self.tables.scale;
        let material = |material| match self.resolve_material(material) {
            Ok(MaterialId::VOID) => Err(Error::invalid("a body cannot be void").within("material")),
            other => other.map_err(|error| error.within("material")),
        };
        let radius = |radius| {
            in_range("radius", radius, 0.0..=limits::BODY_RADIUS * scale.cell_size).map(|radius| scale.length(radius))
        };
        Ok(Checked {
            material: def.material.as_ref().map(material).transpose()?,
            position: def.at.map(|at| scale.point("at", at)).transpose()?,
            radius: def.radius.map(radius).transpose()?,
            actions: Action::giving(def.states.unwrap_or_default())?,
        })
    }

    fn shape_body(&mut self, body: BodyId, def: &BodyDef, checked: Checked, is_new: bool) {
        let tables = self.tables.clone();
        let (bodies, index) = (self.bodies_to_alter(body), body.index());
        let mut build = bodies.builds[index];
        let (material, tags) = bodies.kinds.get(build.kind as usize).filter(|_| !is_new).cloned().unwrap_or_default();
        let material = checked.material.unwrap_or(material);
        build.kind = bodies.kind_of(material, def.tags.clone().map_or(tags, |tags| tags.0));
        build.radius = checked.radius.unwrap_or(build.radius);
        for (flag, given) in [
            (&mut build.fixed, def.fixed),
            (&mut build.on_ground, def.on_ground),
            (&mut build.held, def.held),
            (&mut build.drift, def.drift),
        ] {
            *flag = given.unwrap_or(*flag);
        }
        let newly_fixed =
            if def.fixed == Some(true) { bodies.vitals[index].states & States::VISIBLE } else { build.kept };
        build.kept = if build.fixed { def.states.unwrap_or(newly_fixed) } else { States::NONE };
        (bodies.builds[index], bodies.positions[index]) = (build, checked.position.unwrap_or(bodies.positions[index]));
        if checked.material.is_some() {
            bodies.vitals[index].spent = 0;
        }
        if is_new {
            let ambient = tables.surroundings.ambient(units::cell_of(bodies.positions[index]));
            bodies.vitals[index].heat = i32::from(tables.traits(material).fresh(ambient)[0]) << FINE;
        }
        if bodies.prune_kinds() {
            self.body_pass.forget();
        }
        for action in checked.actions {
            self.alter_body(action, body);
        }
        self.refresh_body(body);
    }

    /// Returns whether it changed anything.
    pub(crate) fn act_on_body(&mut self, action: Action, body: BodyId) -> bool {
        let changed = self.alter_body(action, body);
        self.refresh_body(body);
        changed
    }

    fn alter_body(&mut self, action: Action, body: BodyId) -> bool {
        let tables = self.tables.clone();
        let setting = self.setting_of(&tables, body);
        let vitals = &mut self.bodies_to_alter(body).vitals[body.index()];
        let before = [(vitals.heat >> FINE) as Heat, vitals.levels[0], vitals.levels[1], vitals.levels[2]];
        let after @ [heat, levels @ ..] = action.on(&tables, setting.traits, setting.ambient, before);
        if heat != before[0] {
            vitals.heat = i32::from(heat) << FINE;
        }
        vitals.levels = levels;
        after != before
    }

    pub(super) fn setting_of<'a>(&self, tables: &'a Tables, body: BodyId) -> Setting<'a> {
        let glance = self.now.bodies.glance(body.index());
        Setting::new(
            tables,
            glance.material,
            units::cell_of(glance.position),
            self.now.bodies.builds[body.index()].kept,
        )
    }

    /// Gives a body the states that its quantities call for, asking the hooks and telling the host.
    pub(super) fn refresh_body(&mut self, body: BodyId) {
        self.refresh_body_at(body, self.now.tick);
    }

    /// The same, with damage charged by the new states from `tick` on.
    pub(super) fn refresh_body_at(&mut self, body: BodyId, tick: u64) {
        let tables = self.tables.clone();
        let (setting, mut vitals) = (self.setting_of(&tables, body), self.now.bodies.vitals[body.index()]);
        setting.hold(&mut vitals);
        let (wanted, before) = (setting.states(&vitals), vitals.states);
        vitals.cancelled = vitals.cancelled & wanted;
        for state in (wanted & !before & !vitals.cancelled).iter() {
            let (name, material) = (self.now.bodies.name(body), self.now.bodies.glance(body.index()).material);
            vitals.cancelled =
                vitals.cancelled.with(state, !self.ask_enter(&Enter { body, name: name.as_deref(), material, state }));
        }
        vitals.states = wanted & !vitals.cancelled;
        if vitals.states != before {
            self.charge_damage(body, tick);
        }
        self.bodies_to_alter(body).vitals[body.index()] = vitals;
        for state in States(vitals.states.0 ^ before.0).iter() {
            self.emit(EventKind::State { subject: Subject::Body(body), state, on: vitals.states.has(state) });
        }
    }
}
