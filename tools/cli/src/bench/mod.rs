//! `emberfield bench`: times one world, or a standard table of them, on each number of threads.

mod measure;
mod tables;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use emberfield::SimdLevel;
use emberfield_scene::Scene;
use measure::{Benchmark, Trial};

use crate::options::{Changes, WORLD};
use crate::{Outcome, console, output};

/// Each row's built-in scene, and the changes to it.
const STANDARD: [(&str, &[&str]); 6] = [
    ("dense-heat", &[]),
    ("dense-heat", &["size=512,512,512"]),
    ("dense-heat", &["size=612,1,384"]),
    ("dense-fire", &[]),
    ("dense-fire", &["size=612,1,384"]),
    ("forest", &["size=2048,64,2048", "terrain.fires=1000"]),
];

#[derive(Args)]
pub struct Bench {
    #[arg(help = format!("{WORLD} [default: the standard table]"))]
    world: Option<PathBuf>,
    /// The thread counts to time [default: 1, and one for each core]
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    threads: Vec<usize>,
    /// auto, avx512, avx2, sse4, neon or baseline
    #[arg(long, value_name = "LEVEL", default_value_t)]
    simd: SimdLevel,
    /// Ticks to run before timing
    #[arg(long, value_name = "N", default_value_t = 10)]
    warmup: u64,
    /// Ticks to time
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u64).range(1..))]
    ticks: u64,
    #[command(flatten)]
    changes: Changes,
    /// Prints the results as JSON
    #[arg(long)]
    json: bool,
    /// Draws the results as an .svg chart
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

impl Bench {
    pub fn execute(mut self) -> Result<Outcome> {
        if let Some(path) = &self.chart {
            ensure!(
                output::ends_in(path, "svg"),
                "{}: a chart is written as .svg; end the name in that",
                path.display()
            );
            output::check(path)?;
        }
        if self.threads.is_empty() {
            self.threads = vec![1, std::thread::available_parallelism()?.get()];
            self.threads.dedup();
        }
        let mut results = Vec::new();
        for (name, scene) in self.scenes()? {
            let trial = Trial { name, scene, simd: self.simd, warmup: self.warmup, ticks: self.ticks };
            results.push(trial.run(&self.threads)?);
        }

        match (&self.world, self.json) {
            (Some(_), true) => console::print_json(&results[0]),
            (None, true) => console::print_json(&results),
            (_, false) => console::print(tables::text(&results)),
        }?;
        if let Some(path) = &self.chart {
            let mut svg = Vec::new();
            tables::chart(&results).write_svg(&mut svg)?;
            output::write(path, &svg)?;
        }
        let faults: Vec<_> = results.iter().filter_map(fault).collect();
        console::warn(&faults);
        Ok(if faults.is_empty() { Outcome::Done } else { Outcome::Differs })
    }

    fn scenes(&self) -> Result<Vec<(String, Scene)>> {
        if let Some(world) = &self.world {
            return Ok(vec![(world.display().to_string(), self.changes.open(world)?)]);
        }
        let row = |(name, changes): (&str, &[&str])| {
            let mut scene = Scene::builtin(name)?;
            changes.iter().try_for_each(|change| scene.set(change))?;
            Ok((name.to_owned(), self.changes.apply(scene)?))
        };
        STANDARD.into_iter().map(row).collect()
    }
}

/// Why a result cannot be trusted.
fn fault(Benchmark { world, runs, .. }: &Benchmark) -> Option<String> {
    let is_dense = Scene::builtin_named(world).is_ok_and(|scene| scene.name.starts_with("dense-"));
    if runs.iter().any(|run| run.hash != runs[0].hash) {
        return Some(format!("{world}: the hashes differ; `emberfield verify` says where"));
    }
    let slept = is_dense && runs.iter().any(|run| !run.every_cell_swept);
    slept.then(|| format!("{world}: some cells slept, so this is not a figure for a dense world"))
}
