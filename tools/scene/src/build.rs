//! Builds a scene's world, in this order: rules, terrain, models, fills, bodies, fires, commands.

use emberfield::command::Target;
use emberfield::rules::{CellEvents, Document, SettingsDef};
use emberfield::{CellPos, Command, Explanation, Rules, SimdLevel, Threads, World, WorldDef};
use emberfield_import::{Model, Scheduler};
use serde_json::Value;

use crate::error::{Error, Result, Within, invalid};
use crate::models::{self, Placed};
use crate::plan::{Frame, Plan, ProbeDef, Table};
use crate::scene::Start;
use crate::{Ruleset, Scene, Stage, commands};

/// The most cells whose events are reported unless the scene asks for them by name.
const MOST_WATCHED_CELLS: u64 = 1 << 22;

impl Scene {
    /// Builds the world, and gives it the commands.
    pub fn build(&self, threads: Threads, simd: SimdLevel) -> Result<Stage> {
        let blame = |error| self.blame(error);
        let (plan, own) = Plan::read(&self.source.tree).map_err(blame)?;
        let sets_cell_events = own.settings.cell_events.is_some();
        let def = WorldDef { size: plan.size, seed: plan.seed, threads, simd };
        let mut stage = match &self.start {
            Start::Save(bytes) => self.resume(bytes, own, def),
            _ => {
                let scheduler = &mut Scheduler::new(def.threads.clone()).map_err(|error| blame(invalid(error)))?;
                let model = self.own_model(scheduler)?;
                self.found(&plan, self.stack(Rules::elements(), &plan, &own)?, def, model, scheduler)
            }
        }
        .map_err(blame)?;
        self.dress(&mut stage, &plan, sets_cell_events).map_err(blame)?;
        self.light(&mut stage)?;
        stage.begin(plan.ticks);
        Ok(stage)
    }

    fn resume(&self, save: &[u8], own: Document, def: WorldDef) -> emberfield::Result<Stage> {
        if let Some(key) = Plan::FOUNDING_KEYS.into_iter().find(|&key| self.source.tree.contains_key(key)) {
            return Err(invalid("cannot be changed in a save")).within(key);
        }
        let mut world = World::with(Rules::elements(), def)?;
        world.load_save(save)?;
        if own != Document::default() {
            world.apply(Command::Define(own.into()))?;
        }
        Ok(Stage::new(world))
    }

    /// The model that the scene is, if it is one.
    fn own_model(&self, scheduler: &mut Scheduler) -> Result<Option<Model>> {
        Ok(match &self.start {
            Start::ModelFile(path) => Some(Model::read_with(path, scheduler)?),
            Start::ModelBytes(bytes) => Some(Model::from_bytes_with(&self.name, bytes, scheduler)?),
            Start::Nothing | Start::Save(_) => None,
        })
    }

    /// Makes an empty world for the scene's rules and models.
    fn found(
        &self,
        plan: &Plan,
        ruleset: Ruleset,
        mut def: WorldDef,
        own_model: Option<Model>,
        scheduler: &mut Scheduler,
    ) -> emberfield::Result<Stage> {
        let Ruleset { mut rules, mut warnings, .. } = ruleset;
        let mut models = Vec::new();
        for (index, model) in plan.model.iter().enumerate() {
            models.push(Placed::read(model, &self.folder, &rules, scheduler).within(index).within("model")?);
        }
        models.extend(own_model.map(|model| Placed::new(model, [0; 3])));
        warnings.extend(models.iter().flat_map(|placed| &placed.model.warnings).map(ToString::to_string));
        if !models.is_empty() && has_blasts(plan, &models, &rules) {
            rules = models::add_resistances(&rules, &models)?;
        }

        let reach = models.iter().map(Placed::cells).reduce(|all, one| all.union(one));
        def.size = def.size.or(reach.map(|cells| cells.to.map(|far| far.max(0) as u32 + 1)));
        let mut stage = Stage::new(World::with(rules, def)?);
        (stage.models, stage.warnings) = (models, warnings);
        Ok(stage)
    }

    fn dress(&self, stage: &mut Stage, plan: &Plan, sets_cell_events: bool) -> emberfield::Result<()> {
        let frame = Frame { size: stage.size(), cell_size: stage.world.rules().settings.cell_size };
        let terrain = plan.terrain.as_ref().map(|terrain| terrain.raise(stage, &self.folder).within("terrain"));
        let fires = terrain.transpose()?.unwrap_or_default();
        for (index, placed) in stage.models.iter_mut().enumerate() {
            placed.put(&mut stage.world).within(index).within("model")?;
        }
        each("fill", &plan.fill, |fill| {
            stage.world.apply(Command::Fill(frame.in_cells(frame.whole_by_default(fill))?)).map(drop)
        })?;
        each("body", &plan.body, |body| stage.world.spawn(&frame.in_metres(body)?).map(drop))?;
        each("probe", &plan.probe, |probe| {
            frame.in_cells(probe).and_then(|ProbeDef { name, at }| stage.add_probe(name, at))
        })?;

        if self.wants_cell_events && !sets_cell_events && stage.world.rules().settings.cell_events.is_empty() {
            watch_cells(stage)?;
        }
        for cell in fires {
            stage.world.ignite(Target::around(cell, 1))?;
        }
        commands::give(&mut stage.world, &plan.command, frame).within("command")?;

        let tagged = plan.body.iter().chain(plan.command.iter()).filter_map(|entry| entry.get("tags"));
        stage.warnings.extend(stage.world.rules().warnings(&tagged.flat_map(words).collect::<Vec<_>>()));
        Ok(())
    }

    /// Lights the cells that were asked for, or else the middle of a bare model.
    fn light(&self, stage: &mut Stage) -> Result<()> {
        let mut cells = self.ignitions.clone();
        if matches!(self.start, Start::ModelFile(_) | Start::ModelBytes(_)) && cells.is_empty() {
            cells.extend(stage.choose_kindling());
        }
        for cell @ [x, y, z] in cells {
            ignite(stage, cell).map_err(|cause| Error::refused(format!("--ignite {x},{y},{z}"), cause))?;
        }
        Ok(())
    }
}

fn each(
    section: &str,
    entries: &[Table],
    mut add: impl FnMut(Table) -> emberfield::Result<()>,
) -> emberfield::Result<()> {
    entries.iter().enumerate().try_for_each(|(index, entry)| add(entry.clone()).within(index)).within(section)
}

fn ignite(stage: &mut Stage, cell: CellPos) -> emberfield::Result<()> {
    stage.world.ignite(cell)?;
    let (reason, name) = (stage.world.explain(cell)?, stage.world.material_name(stage.world.material_at(cell)));
    if reason != Explanation::Burning && !stage.world.is_explosive(cell) {
        stage.warnings.push(format!("the {name} at {cell:?} did not catch fire ({reason})"));
    }
    Ok(())
}

fn watch_cells(stage: &mut Stage) -> emberfield::Result<()> {
    if stage.bounds().volume() > MOST_WATCHED_CELLS {
        stage.warnings.push(format!(
            "cells report no events in a world of over {MOST_WATCHED_CELLS} cells, unless settings.cell_events names some"
        ));
        return Ok(());
    }
    let cell_events = Some([CellEvents::Burnt, CellEvents::Material, CellEvents::State].into());
    let settings = SettingsDef { cell_events, ..SettingsDef::default() };
    stage.world.apply(Command::Define(Document { settings, ..Document::default() }.into())).map(drop)
}

/// Whether the scene sets off a blast, or places an explosive.
fn has_blasts(plan: &Plan, models: &[Placed], rules: &Rules) -> bool {
    let entries = plan.fill.iter().chain(plan.command.iter()).flat_map(|entry| entry.values()).flat_map(words);
    let blocks = models.iter().flat_map(|placed| &placed.model.palette).map(|entry| &*entry.material);
    entries.chain(blocks).any(|word| {
        word == "explode"
            || rules.material(word).is_some_and(|named| named.explosive.is_some() || named.bursts.is_some())
    })
}

/// Every string and key within a value.
fn words(value: &Value) -> Vec<&str> {
    match value {
        Value::String(word) => vec![word],
        Value::Array(list) => list.iter().flat_map(words).collect(),
        Value::Object(table) => table.keys().map(|key| &**key).chain(table.values().flat_map(words)).collect(),
        _ => Vec::new(),
    }
}
