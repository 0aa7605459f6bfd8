//! `emberfield verify`: runs a world in every way that must not matter, and compares every tick.
//!
//! Only fingerprints of the first run are kept. It is run again to say where another departs from it.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use emberfield::{CellPos, SimdLevel, Threads, World};
use emberfield_scene::{Scene, Stage};
use serde_json::json;

use crate::options::{Changes, WORLD};
use crate::{Outcome, console};

const THREADS: [usize; 6] = [2, 3, 4, 8, 16, 64];
/// Where a scene that would run until it is at rest is stopped.
const MOST_TICKS: u64 = 1000;
const RELOADS: u64 = 8;

#[derive(Args)]
pub struct Verify {
    #[arg(help = WORLD)]
    world: PathBuf,
    /// How many ticks to compare [default: the scene's, or until at rest but at most 1000]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    #[command(flatten)]
    changes: Changes,
}

/// One way to run a world.
#[derive(Clone, Copy)]
struct Way {
    threads: usize,
    simd: SimdLevel,
    twist: Option<Twist>,
}

#[derive(Clone, Copy, PartialEq)]
enum Twist {
    ForcedSteals,
    NoSleep,
    Reloads,
}

impl Verify {
    pub fn execute(self) -> Result<Outcome> {
        let mut scene = self.changes.open(&self.world)?;
        scene.want_cell_events();
        let first = Way { threads: 1, simd: SimdLevel::available()[0], twist: None };
        let expected = self.fingerprints(&scene, first)?;
        let ticks = expected.len() as u64 - 1;
        console::print(format_args!("{first:36}  hash {:016x} after {ticks} ticks", expected[ticks as usize].0))?;

        for way in first.others() {
            let mut stage = way.build(&scene)?;
            if let Some(steps) = way.first_departure(&mut stage, &expected)? {
                let mut reference = first.build(&scene)?;
                (0..steps).try_for_each(|_| reference.step())?;
                let (tick, what) = (stage.world.tick(), difference(&reference.world, &stage.world));
                console::print(format_args!("{way:36}  DIFFERS at tick {tick}: {what}"))?;
                return Ok(Outcome::Differs);
            }
            console::print(format_args!("{way:36}  same"))?;
        }
        console::print("every run has the same hash and the same events at every tick")?;
        Ok(Outcome::Done)
    }

    /// The fingerprint before the first step, and after each.
    fn fingerprints(&self, scene: &Scene, way: Way) -> Result<Vec<(u64, u64)>> {
        let mut stage = way.build(scene)?;
        stage.ticks = self.ticks.or(stage.ticks);
        console::warn(&stage.warnings);
        let (progress, mut all) = (console::progress(way.to_string(), stage.ticks), vec![fingerprint(&stage.world)?]);
        while !stage.is_finished() && (stage.ticks.is_some() || all.len() as u64 <= MOST_TICKS) {
            stage.step()?;
            all.push(fingerprint(&stage.world)?);
            progress.inc(1);
        }
        Ok(all)
    }
}

impl Way {
    fn others(self) -> Vec<Self> {
        let threads = THREADS.map(|threads| Self { threads, ..self });
        let levels = SimdLevel::available().into_iter().skip(1).map(|simd| Self { simd, threads: 2, ..self });
        let twists = [Twist::ForcedSteals, Twist::NoSleep, Twist::Reloads];
        let twisted = twists.map(|twist| Self { twist: Some(twist), threads: 4, ..self });
        threads.into_iter().chain(levels).chain(twisted).collect()
    }

    fn build(self, scene: &Scene) -> Result<Stage> {
        let mut stage = scene.build(Threads::Count(self.threads), self.simd)?;
        stage.world.set_sleeping(self.twist != Some(Twist::NoSleep));
        stage.world.set_chaos((self.twist == Some(Twist::ForcedSteals)).then_some(stage.world.seed()));
        Ok(stage)
    }

    /// Steps until the world departs from `expected`, and returns how many steps that took.
    fn first_departure(self, stage: &mut Stage, expected: &[(u64, u64)]) -> Result<Option<u64>> {
        let ticks = expected.len() as u64 - 1;
        let progress = console::progress(self.to_string(), Some(ticks));
        for (steps, &expected) in (0..).zip(expected) {
            if fingerprint(&stage.world)? != expected {
                return Ok(Some(steps));
            }
            if self.twist == Some(Twist::Reloads) && steps % (ticks / RELOADS + 1) == 0 {
                stage.world = World::from_save(&stage.world.save()?)?;
                stage.world.set_threads(Threads::Count(self.threads))?;
            }
            if steps < ticks {
                stage.step()?;
                progress.inc(1);
            }
        }
        Ok(None)
    }
}

impl fmt::Display for Way {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let twist = match self.twist {
            None => "",
            Some(Twist::ForcedSteals) => ", forced steals",
            Some(Twist::NoSleep) => ", sleeping off",
            Some(Twist::Reloads) => ", saved and loaded",
        };
        out.pad(&format!("{} thread{}, {}{twist}", self.threads, if self.threads == 1 { "" } else { "s" }, self.simd))
    }
}

/// The hash of the state, and one of the last step's events.
fn fingerprint(world: &World) -> Result<(u64, u64)> {
    let mut events = DefaultHasher::new();
    serde_json::to_vec(world.events())?.hash(&mut events);
    Ok((world.hash(), events.finish()))
}

/// The first cell, or else body or event, in which `other` is not like `first`.
fn difference(first: &World, other: &World) -> String {
    let contents = |world: &World, cell: CellPos| (world.material_at(cell), world.raw_cell(cell));
    let chunks = first.chunks().into_iter().chain(other.chunks());
    let mut cells = chunks.flat_map(|chunk| chunk.cells().cells());
    let in_cells = (first.cell_hash() != other.cell_hash())
        .then(|| cells.find(|&cell| contents(first, cell) != contents(other, cell)));
    let in_cells =
        in_cells.flatten().map(|cell| (format!("cell {cell:?}"), json!(first.cell(cell)), json!(other.cell(cell))));
    let in_bodies = || {
        let body = first.bodies().chain(other.bodies()).find(|&body| first.body(body) != other.body(body))?;
        Some((format!("body {}", json!(body)), json!(first.body(body).ok()), json!(other.body(body).ok())))
    };
    let in_events = || {
        let (ours, theirs) = (first.events(), other.events());
        let place = (0..ours.len().max(theirs.len())).find(|&place| ours.get(place) != theirs.get(place))?;
        Some((format!("event {place}"), json!(ours.get(place)), json!(theirs.get(place))))
    };
    match in_cells.or_else(in_bodies).or_else(in_events) {
        Some((what, expected, found)) => format!("{what}\n  expected {expected}\n  found    {found}"),
        None => format!("hash {:016x}, not {:016x}, with the same cells and events", other.hash(), first.hash()),
    }
}

#[cfg(test)]
mod tests {
    use emberfield::Command;

    use super::*;

    #[test]
    fn a_planted_difference_is_traced_to_its_tick_and_cell() -> Result<()> {
        let (scene, way) = (Scene::parse("size = [40, 4, 8]")?, Way { threads: 1, simd: SimdLevel::Auto, twist: None });
        let (mut first, mut other) = (way.build(&scene)?, way.build(&scene)?);
        let mut expected = vec![fingerprint(&first.world)?];
        for _ in 0..3 {
            first.step()?;
            expected.push(fingerprint(&first.world)?);
        }
        other.world.schedule(2, Command::parse("do = 'set_cells'\ncells = [[35, 1, 2]]\nmaterial = 'stone'")?)?;
        assert_eq!(way.first_departure(&mut other, &expected)?, Some(0), "a waiting command is part of the hash");

        (0..3).try_for_each(|_| other.step())?;
        assert!(difference(&first.world, &other.world).starts_with("cell [35, 1, 2]"));
        Ok(())
    }
}
