//! The class `World`: making one, stepping it, commands, queries and snapshots.

use std::collections::BTreeSet;
use std::sync::Arc;

use emberfield::spec::Tables;
use emberfield::{ChunkPos, SimdLevel, Threads};
use emberfield_query::Query;
use emberfield_scene::Scene;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::json::{self, Result};
use crate::owner::{Moment, Owner};

/// A module has 4 GiB at most, and running out ends it. Under this budget the kernel refuses first.
const MEMORY_BUDGET: &str = "settings.memory_budget=2048";

/// A simulated voxel world. Call `free` when it is no longer needed.
#[wasm_bindgen]
pub struct World {
    pub(crate) owner: Owner,
    /// The chunks that have changed since the host last took them.
    changed: BTreeSet<ChunkPos>,
    /// Whether commands may have changed others. The world lists those, and copying its list after each would be slow.
    is_edited: bool,
    /// The compiled rules as last seen, and how often they have been replaced.
    edition: (Arc<Tables>, u32),
}

/// A world at one moment. It shares with the world all that has not changed since.
#[wasm_bindgen]
pub struct Snapshot {
    moment: Moment,
    /// The tick count when it was taken.
    #[wasm_bindgen(readonly)]
    pub tick: f64,
}

#[wasm_bindgen]
impl World {
    /// Builds a scene from its TOML or JSON, such as `size = [64, 16, 64]`.
    #[wasm_bindgen(constructor)]
    pub fn new(scene: &str) -> Result<World> {
        Self::build(Scene::parse(scene)?)
    }

    /// The built-in scenes.
    #[wasm_bindgen(unchecked_return_type = "{ name: string; description: string }[]")]
    pub fn scenes() -> Result<JsValue> {
        let scenes = Scene::BUILTIN.iter().map(|scene| json!({ "name": scene.name, "description": scene.description }));
        json::write(&scenes.collect::<Value>())
    }

    /// Builds a built-in scene, with overrides such as `size=64,32,64`.
    pub fn builtin(name: &str, overrides: Option<Vec<String>>) -> Result<World> {
        let mut scene = Scene::builtin(name)?;
        overrides.iter().flatten().try_for_each(|assignment| scene.set(assignment))?;
        Self::build(scene)
    }

    /// Opens a model, a scene file or a save. A model is lit at the flammable cell nearest its centre.
    #[wasm_bindgen(js_name = fromFile)]
    pub fn from_file(name: &str, bytes: &[u8]) -> Result<World> {
        Self::build(Scene::from_bytes(name, bytes)?)
    }

    /// What was guessed or skipped while it was built.
    #[wasm_bindgen(getter)]
    pub fn warnings(&self) -> Vec<String> {
        if let Owner::Stage(stage) = &self.owner { stage.warnings.clone() } else { Vec::new() }
    }

    /// Its cells along x, y and z, unless it has no bounds.
    #[wasm_bindgen(getter, unchecked_return_type = "Triple | null")]
    pub fn size(&self) -> Result<JsValue> {
        json::write(&self.owner.world().bounds().map(|bounds| bounds.size()))
    }

    /// How many ticks have run.
    #[wasm_bindgen(getter)]
    pub fn tick(&self) -> f64 {
        self.owner.world().tick() as f64
    }

    /// Whether stepping would change nothing but the tick count.
    #[wasm_bindgen(getter, js_name = isAtRest)]
    pub fn is_at_rest(&self) -> bool {
        self.owner.world().is_at_rest()
    }

    /// A number that changes whenever the answer to the query `rules` may have.
    #[wasm_bindgen(getter, js_name = rulesEdition)]
    pub fn rules_edition(&self) -> u32 {
        self.edition.1
    }

    /// A hash of the whole state, as the native program prints it.
    pub fn hash(&self) -> String {
        format!("{:016x}", self.owner.world().hash())
    }

    /// Runs one tick.
    pub fn step(&mut self) -> Result<()> {
        self.edit(Owner::step)?;
        self.changed.extend(self.owner.world().changed_chunks());
        Ok(())
    }

    /// Runs a command at once, and returns its reply. If it is refused, nothing has changed.
    #[wasm_bindgen(unchecked_return_type = "Reply")]
    pub fn apply(&mut self, #[wasm_bindgen(unchecked_param_type = "Command")] command: &JsValue) -> Result<JsValue> {
        let command = json::read(command)?;
        json::write(&self.edit(|owner| owner.world_mut().apply(command))?)
    }

    /// Runs a command just before the sweep of `tick`.
    pub fn schedule(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] tick: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Command")] command: &JsValue,
    ) -> Result<()> {
        Ok(self.owner.world_mut().schedule(json::read(tick)?, json::read(command)?)?)
    }

    /// Adds, patches or removes rules, materials and settings, from TOML or JSON. An error gives its line.
    pub fn define(&mut self, document: &str) -> Result<()> {
        self.edit(|owner| owner.world_mut().define(document))
    }

    /// Answers a question. Its types are in `types.d.ts`.
    #[wasm_bindgen(skip_typescript)]
    pub fn query(&self, query: &JsValue) -> Result<JsValue> {
        json::write(&json::read::<Query>(query)?.answer(self.owner.world())?)
    }

    /// The world as it is now. Call its `free` when it is no longer needed.
    pub fn snapshot(&mut self) -> Snapshot {
        Snapshot { tick: self.tick(), moment: self.owner.snapshot() }
    }

    /// Goes back, or forward, to a snapshot.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.edit(|owner| owner.restore(&snapshot.moment))
    }

    /// The whole world as bytes, which `fromFile` and the native program open.
    pub fn save(&self) -> Result<Vec<u8>> {
        Ok(self.owner.world().save()?)
    }
}

impl World {
    pub(crate) fn owned_by(owner: Owner) -> Self {
        Self { edition: (owner.world().tables().clone(), 0), changed: BTreeSet::new(), is_edited: false, owner }
    }

    /// The chunks that have changed since the last call.
    pub(crate) fn take_changed(&mut self) -> BTreeSet<ChunkPos> {
        if std::mem::take(&mut self.is_edited) {
            self.changed.extend(self.owner.world().edited_chunks());
        }
        std::mem::take(&mut self.changed)
    }

    /// Makes a change, and notes what it did to the chunks and the rules.
    pub(crate) fn edit<T>(&mut self, change: impl FnOnce(&mut Owner) -> emberfield::Result<T>) -> Result<T> {
        let result = change(&mut self.owner)?;
        let world = self.owner.world();
        self.is_edited = true;
        if !Arc::ptr_eq(&self.edition.0, world.tables()) {
            self.edition = (world.tables().clone(), self.edition.1.wrapping_add(1));
        }
        Ok(result)
    }

    fn build(mut scene: Scene) -> Result<Self> {
        scene.set(MEMORY_BUDGET)?;
        Ok(Self::owned_by(Owner::Stage(scene.build(Threads::Count(1), SimdLevel::Auto)?.into())))
    }
}
