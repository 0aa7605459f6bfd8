//! A world, as `emberfield.World` holds it.

use std::path::PathBuf;

use bytemuck::{cast_slice, cast_slice_mut};
use emberfield::rules::Source;
use emberfield::{BodyId, CellPos, Command, MaterialId, Replay, Threads, World, WorldDef};
use emberfield_query::{EventRecord, Query};
use emberfield_render::Options;
use emberfield_scene::{Scene, Stage};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArrayDyn as In, PyReadwriteArrayDyn as Out};
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::{invalid, raised, raised_by_scene};
use crate::hooks::Pending;
use crate::stepping::{Journal, Run, finish};

type Flat<'py, T> = Bound<'py, PyArray1<T>>;

#[pyclass(module = "emberfield._native")]
pub struct Core {
    pub stage: Stage,
    pub journal: Journal,
    pub pending: Pending,
}

/// A world at one moment. It shares with the world all that has not changed since.
#[pyclass(module = "emberfield", frozen)]
pub struct Snapshot(emberfield::Snapshot);

#[pymethods]
impl Snapshot {
    /// The tick count of the world when it was taken.
    #[getter]
    fn tick(&self) -> u64 {
        self.0.tick()
    }
}

fn threads_of(count: Option<usize>) -> Threads {
    count.map_or(Threads::Auto, Threads::Count)
}

impl Core {
    fn of(stage: Stage) -> Self {
        Self { stage, journal: Journal::default(), pending: Pending::default() }
    }

    fn of_scene(
        py: Python<'_>,
        threads: Option<usize>,
        simd: &str,
        scene: impl FnOnce() -> Result<Scene, emberfield_scene::Error> + Send,
    ) -> PyResult<Self> {
        let simd = simd.parse().map_err(raised)?;
        py.detach(|| scene()?.build(threads_of(threads), simd).map(Self::of)).map_err(raised_by_scene)
    }

    /// Reads the world with the interpreter lock released.
    fn read<T: Send>(&self, py: Python<'_>, call: impl FnOnce(&World) -> emberfield::Result<T> + Send) -> PyResult<T> {
        py.detach(|| call(&self.stage.world)).map_err(raised)
    }

    /// Changes the world with the interpreter lock released, and raises what a hook raised.
    fn change<T: Send>(
        &mut self,
        py: Python<'_>,
        call: impl FnOnce(&mut World) -> emberfield::Result<T> + Send,
    ) -> PyResult<T> {
        let result = py.detach(|| call(&mut self.stage.world)).map_err(raised);
        self.pending.raise().and(result)
    }
}

#[pymethods]
impl Core {
    #[new]
    fn new(
        size: Option<[u32; 3]>,
        ruleset: &str,
        document: Option<&str>,
        seed: u64,
        threads: Option<usize>,
        simd: &str,
    ) -> PyResult<Self> {
        let def = WorldDef { size, seed, threads: threads_of(threads), simd: simd.parse().map_err(raised)? };
        let rules = emberfield_query::ruleset(ruleset, document);
        rules.and_then(|rules| World::with(rules, def)).map(Stage::new).map(Self::of).map_err(raised)
    }

    #[staticmethod]
    fn from_scene(py: Python<'_>, scene: &str, threads: Option<usize>, simd: &str) -> PyResult<Self> {
        Self::of_scene(py, threads, simd, || Scene::parse(scene))
    }

    #[staticmethod]
    fn open(py: Python<'_>, name: PathBuf, threads: Option<usize>, simd: &str) -> PyResult<Self> {
        Self::of_scene(py, threads, simd, || Scene::open(&name))
    }

    fn warnings(&self) -> Vec<String> {
        self.stage.warnings.clone()
    }

    fn apply(&mut self, py: Python<'_>, command: &str) -> PyResult<String> {
        self.change(py, |world| Ok(json!(world.apply(Command::parse(command)?)?).to_string()))
    }

    fn schedule(&mut self, py: Python<'_>, tick: u64, command: &str) -> PyResult<()> {
        self.change(py, |world| world.schedule(tick, Command::parse(command)?))
    }

    fn define(&mut self, py: Python<'_>, document: &str) -> PyResult<()> {
        self.change(py, |world| world.define(document))
    }

    fn query(&self, py: Python<'_>, query: &str) -> PyResult<String> {
        self.read(py, |world| Ok(Query::parse(query)?.answer(world)?.to_string()))
    }

    fn material(&self, name: &str) -> PyResult<u16> {
        Ok(self.stage.world.material(name).map_err(raised)?.0)
    }

    fn step(&mut self, py: Python<'_>, ticks: u64, until_rest: bool) -> PyResult<()> {
        finish(py, &mut [Run::new(self, ticks, until_rest)], |runs, pause| runs[0].advance(pause))
    }

    fn tick(&self) -> u64 {
        self.stage.world.tick()
    }

    fn is_at_rest(&self) -> bool {
        self.stage.world.is_at_rest()
    }

    fn bounds(&self) -> Option<(CellPos, CellPos)> {
        self.stage.world.bounds().map(|bounds| (bounds.from, bounds.to))
    }

    fn hash(&self, py: Python<'_>) -> u64 {
        py.detach(|| self.stage.world.hash())
    }

    fn events(&self) -> PyResult<String> {
        serde_json::to_string(&self.journal.events).map_err(invalid)
    }

    fn event_records(&self) -> Vec<u8> {
        let records: Vec<_> =
            self.journal.events.iter().map(|event| EventRecord::new(event, &self.stage.world)).collect();
        cast_slice(&records).to_vec()
    }

    fn changed_chunks<'py>(&self, py: Python<'py>) -> Flat<'py, i32> {
        PyArray1::from_iter(py, self.journal.changed.iter().flat_map(|chunk| chunk.0))
    }

    fn write_materials(
        &mut self,
        py: Python<'_>,
        low: CellPos,
        high: CellPos,
        cells: In<'_, u16>,
        lookup: Option<In<'_, u16>>,
    ) -> PyResult<()> {
        let (cells, lookup) = (cells.as_slice()?, lookup.as_ref().map(In::as_slice).transpose()?);
        self.change(py, |world| match lookup {
            None => world.write_materials(low, high, cast_slice(cells)),
            Some(lookup) => world.write_blocks(low, high, cells, cast_slice(lookup)),
        })
    }

    fn set_cells(&mut self, py: Python<'_>, at: In<'_, i32>, materials: In<'_, u16>, keep_state: bool) -> PyResult<()> {
        let (at, materials) = (at.as_slice()?.as_chunks().0, materials.as_slice()?);
        let edits: Vec<_> = at.iter().zip(materials).map(|(&at, &material)| (at, MaterialId(material))).collect();
        self.change(py, |world| world.set_cells(&edits, keep_state))
    }

    fn read_materials(&self, py: Python<'_>, low: CellPos, high: CellPos, mut out: Out<'_, u16>) -> PyResult<()> {
        let out = cast_slice_mut(out.as_slice_mut()?);
        self.read(py, |world| world.read_materials(low, high, out))
    }

    fn read_states(&self, py: Python<'_>, low: CellPos, high: CellPos, mut out: Out<'_, u8>) -> PyResult<()> {
        let out = cast_slice_mut(out.as_slice_mut()?);
        self.read(py, |world| world.read_states(low, high, out))
    }

    fn read_quantity(
        &self,
        py: Python<'_>,
        name: &str,
        low: CellPos,
        high: CellPos,
        mut out: Out<'_, f32>,
    ) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        self.read(py, |world| world.read_quantity(emberfield_query::quantity(name)?, low, high, out))
    }

    fn unload(&mut self, py: Python<'_>, low: CellPos, high: CellPos) -> PyResult<Vec<u8>> {
        self.change(py, |world| world.unload(low, high))
    }

    fn reload(&mut self, py: Python<'_>, region: &[u8]) -> PyResult<()> {
        self.change(py, |world| world.reload(region))
    }

    fn bodies<'py>(&self, py: Python<'py>) -> Flat<'py, u64> {
        PyArray1::from_iter(py, self.stage.world.bodies().map(|body| body.0))
    }

    fn spawn_all<'py>(&mut self, py: Python<'py>, like: &str, positions: In<'_, f64>) -> PyResult<Flat<'py, u64>> {
        let positions = positions.as_slice()?.as_chunks().0;
        let bodies = self.change(py, |world| world.spawn_all(&Source::parse(like)?.decode()?, positions))?;
        Ok(PyArray1::from_slice(py, cast_slice(&bodies)))
    }

    fn move_bodies(&mut self, py: Python<'_>, bodies: In<'_, u64>, positions: In<'_, f64>) -> PyResult<()> {
        let (bodies, positions) = (bodies.as_slice()?, positions.as_slice()?.as_chunks().0);
        self.change(py, |world| world.move_bodies(cast_slice(bodies), positions))
    }

    fn body_positions<'py>(&self, py: Python<'py>, bodies: In<'_, u64>) -> PyResult<Flat<'py, f64>> {
        let bodies: &[BodyId] = cast_slice(bodies.as_slice()?);
        let positions: Vec<_> = self.read(py, |world| bodies.iter().map(|&body| world.position(body)).collect())?;
        Ok(positions.into_flattened().into_pyarray(py))
    }

    fn body_states<'py>(&self, py: Python<'py>, bodies: In<'_, u64>) -> PyResult<Flat<'py, u8>> {
        let bodies: &[BodyId] = cast_slice(bodies.as_slice()?);
        let states: Vec<_> = self.read(py, |world| bodies.iter().map(|&body| Ok(world.states(body)?.0)).collect())?;
        Ok(states.into_pyarray(py))
    }

    fn set_hooks(&mut self, ask: Option<Py<PyAny>>) {
        match ask {
            Some(ask) => self.pending.install(&mut self.stage.world, ask),
            None => self.stage.world.clear_hooks(),
        }
    }

    fn snapshot(&mut self) -> Snapshot {
        Snapshot(self.stage.world.snapshot())
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        self.stage.world.restore(&snapshot.0);
    }

    fn save(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.read(py, World::save)
    }

    fn load_save(&mut self, py: Python<'_>, save: &[u8]) -> PyResult<()> {
        self.change(py, |world| world.load_save(save))
    }

    fn start_recording(&mut self, py: Python<'_>, hash_every: u64) -> PyResult<()> {
        self.change(py, |world| world.start_recording(hash_every))
    }

    fn stop_recording(&mut self) -> PyResult<Vec<u8>> {
        Ok(self.stage.world.stop_recording().ok_or_else(|| invalid("it is not recording"))?.to_bytes())
    }

    fn replay(&mut self, py: Python<'_>, replay: &[u8]) -> PyResult<Option<u64>> {
        self.change(py, |world| Ok(Replay::from_bytes(replay)?.play(world, |_| {})?.map(|mismatch| mismatch.tick)))
    }

    fn track_deltas(&mut self, on: bool) {
        self.stage.world.track_deltas(on);
    }

    fn delta(&self, py: Python<'_>, low: CellPos, high: CellPos) -> Vec<u8> {
        py.detach(|| self.journal.delta.within(low, high).to_bytes())
    }

    fn keyframe(&self, py: Python<'_>, low: CellPos, high: CellPos) -> Vec<u8> {
        py.detach(|| self.stage.world.keyframe(low, high).to_bytes())
    }

    fn picture(&self, py: Python<'_>, view: &str) -> PyResult<Vec<u8>> {
        let (options, mut png) = (Options::still(view.parse().map_err(invalid)?), Vec::new());
        py.detach(|| emberfield_render::draw(&self.stage, options)?.write_png(&mut png)).map_err(invalid)?;
        Ok(png)
    }
}
