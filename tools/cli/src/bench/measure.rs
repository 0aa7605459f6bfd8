//! Takes the measurements. Each run builds its world afresh, so all of them time the same ticks.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use emberfield::{Phase, SimdLevel, Threads};
use emberfield_scene::{Scene, Stage};
use indicatif::ProgressBar;
use serde::Serialize;

use crate::console;
use crate::times::{Milliseconds, TickTimes};

pub const PREDICTED_CORES: [usize; 3] = [8, 16, 64];
/// Resident memory is read once in this many ticks, between them.
const MEMORY_PERIOD: u64 = 16;

pub struct Trial {
    pub name: String,
    pub scene: Scene,
    pub simd: SimdLevel,
    pub warmup: u64,
    pub ticks: u64,
}

#[derive(Serialize)]
pub struct Benchmark {
    pub world: String,
    pub size: Option<[u32; 3]>,
    pub simd: String,
    pub warmup: u64,
    pub ticks: u64,
    pub runs: Vec<Run>,
    pub prediction: Prediction,
}

#[derive(Serialize)]
pub struct Run {
    pub threads: usize,
    pub tick_ms: Milliseconds,
    /// Over all timed ticks. Sleeping cells are not counted.
    pub swept_cells: u64,
    pub every_cell_swept: bool,
    pub cells_per_second: f64,
    /// Over the first thread count.
    pub speed_up: f64,
    /// The share of the time that each took.
    pub phases: BTreeMap<String, f64>,
    pub memory_bytes: usize,
    /// The most that the process had resident during the timed ticks.
    pub peak_memory_bytes: usize,
    pub hash: String,
}

/// What the times of the tasks on one thread imply for more cores. Memory bandwidth is left out.
#[derive(Serialize)]
pub struct Prediction {
    /// The share of the time that was spent outside tasks.
    pub serial_share: f64,
    /// By number of cores.
    pub speed_up: BTreeMap<usize, f64>,
}

pub fn phase_name(phase: Phase) -> String {
    format!("{phase:?}").to_lowercase()
}

impl Trial {
    pub fn run(self, threads: &[usize]) -> Result<Benchmark> {
        let mut runs = threads.iter().map(|&threads| self.time(threads)).collect::<Result<Vec<_>>>()?;
        let slowest = runs[0].tick_ms.mean;
        runs.iter_mut().for_each(|run| run.speed_up = slowest / run.tick_ms.mean);
        let (stage, progress) = self.warmed_up(1, "tasks")?;
        progress.suspend(|| console::warn(&stage.warnings));
        let (size, simd) = (stage.size(), stage.world.simd().to_string());
        let prediction = self.predict(stage, &progress);
        Ok(Benchmark { world: self.name, size, simd, warmup: self.warmup, ticks: self.ticks, runs, prediction })
    }

    fn warmed_up(&self, threads: usize, what: &str) -> Result<(Stage, ProgressBar)> {
        // What the allocator keeps of the last world would count as this one's memory.
        mimalloc::collect(true);
        let mut stage = self.scene.build(Threads::Count(threads), self.simd)?;
        let progress =
            console::progress(format!("{}, {what}", self.name), Some(self.warmup.saturating_add(self.ticks)));
        for _ in 0..self.warmup {
            stage.step()?;
            progress.inc(1);
        }
        Ok((stage, progress))
    }

    fn time(&self, threads: usize) -> Result<Run> {
        let (mut stage, progress) = self.warmed_up(threads, &format!("threads {threads}"))?;
        let (cells, world) = (stage.bounds().volume(), &mut stage.world);
        let (mut times, mut phases) = (TickTimes::default(), [Duration::ZERO; Phase::ALL.len()]);
        let (mut swept_cells, mut peak_memory_bytes) = (0, 0);
        for left in (0..self.ticks).rev() {
            let start = Instant::now();
            let mut last = start;
            world.step_in_phases(&mut |phase| {
                let now = Instant::now();
                phases[phase as usize] += now - std::mem::replace(&mut last, now);
            });
            times.add(last - start);
            swept_cells += world.swept_cells().min(cells);
            if left % MEMORY_PERIOD == 0 {
                peak_memory_bytes =
                    peak_memory_bytes.max(memory_stats::memory_stats().map_or(0, |used| used.physical_mem));
            }
            progress.inc(1);
        }
        let total = times.total.max(Duration::from_nanos(1));
        let share = |phase| (phase_name(phase), phases[phase as usize].div_duration_f64(total));
        Ok(Run {
            threads,
            tick_ms: times.milliseconds(),
            swept_cells,
            every_cell_swept: swept_cells == cells.saturating_mul(self.ticks),
            cells_per_second: swept_cells as f64 / total.as_secs_f64(),
            speed_up: 1.0,
            phases: Phase::ALL.into_iter().map(share).collect(),
            memory_bytes: world.stats().memory_bytes,
            peak_memory_bytes,
            hash: format!("{:016x}", world.hash()),
        })
    }

    /// Times every task, in a run of its own because that slows it.
    fn predict(&self, mut stage: Stage, progress: &ProgressBar) -> Prediction {
        let (mut serial, mut in_tasks) = (Duration::from_nanos(1), Duration::ZERO);
        let mut shared = PREDICTED_CORES.map(|cores| (cores, Duration::ZERO));
        stage.world.time_tasks(true);
        for _ in 0..self.ticks {
            let start = Instant::now();
            stage.world.step();
            serial += start.elapsed();
            for batch in stage.world.time_tasks(true) {
                serial = serial.saturating_sub(batch.elapsed);
                in_tasks += batch.tasks.iter().sum();
                shared.iter_mut().for_each(|(cores, time)| *time += batch.predict(*cores));
            }
            progress.inc(1);
        }
        let total = serial + in_tasks;
        let speed_up = shared.map(|(cores, time)| (cores, total.div_duration_f64(serial + time)));
        Prediction { serial_share: serial.div_duration_f64(total), speed_up: speed_up.into() }
    }
}
