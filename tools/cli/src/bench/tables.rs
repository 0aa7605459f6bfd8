//! Benchmark results for people: as tables, and as a chart.

use emberfield::Phase;
use emberfield_render::{Chart, Series};
use indicatif::HumanBytes;

use super::measure::{Benchmark, PREDICTED_CORES, Run, phase_name};
use crate::times::Milliseconds;
use crate::{console, summary};

pub fn text(results: &[Benchmark]) -> String {
    let runs = || results.iter().flat_map(|result| result.runs.iter().map(move |run| (label(result), run)));
    let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>();

    let heading =
        words(&["world", "threads", "mean ms", "p50", "p99", "max", "Mcells/s", "speed-up", "peak memory", "hash"]);
    let speeds = runs().map(|(world, run)| [vec![world, run.threads.to_string()], speed(run)].concat());
    let speeds = console::table([heading].into_iter().chain(speeds));

    let heading = [words(&["share of a tick", "threads"]), Phase::ALL.map(phase_name).into()].concat();
    let shares = |run: &Run| Phase::ALL.map(|phase| percent(run.phases[&phase_name(phase)])).into();
    let phases = runs().map(|(world, run)| [vec![world, run.threads.to_string()], shares(run)].concat());
    let phases = console::table([heading].into_iter().chain(phases));

    let heading =
        [words(&["predicted speed-up", "outside tasks"]), PREDICTED_CORES.map(|cores| format!("{cores} cores")).into()];
    let predictions = results.iter().map(|result| {
        let speed_ups = result.prediction.speed_up.values().map(|speed_up| format!("{speed_up:.1}x"));
        [label(result), percent(result.prediction.serial_share)].into_iter().chain(speed_ups).collect()
    });
    let predictions = console::table([heading.concat()].into_iter().chain(predictions));

    let Benchmark { simd, ticks, warmup, .. } = &results[0];
    format!(
        "{ticks} ticks after {warmup} to warm up, on {simd}. Mcells/s counts millions of cells swept, and none that sleep.\n\n\
         {speeds}\n\n{phases}\n\n{predictions}\n\n\
         The last table is a prediction from task times on one thread, not a measurement. It ignores memory bandwidth."
    )
}

pub fn chart(results: &[Benchmark]) -> Chart {
    let series = |(place, run): (usize, &Run)| Series {
        label: format!("{} thread{}", run.threads, if run.threads == 1 { "" } else { "s" }),
        values: results.iter().map(|result| result.runs[place].cells_per_second).collect(),
    };
    Chart {
        title: format!("Emberfield on {}", results[0].simd),
        unit: "cells swept a second".to_owned(),
        categories: results.iter().map(label).collect(),
        series: results[0].runs.iter().enumerate().map(series).collect(),
    }
}

fn label(result: &Benchmark) -> String {
    format!("{} {}", result.world, summary::size(result.size))
}

fn speed(run: &Run) -> Vec<String> {
    let Milliseconds { mean, p50, p99, max } = run.tick_ms;
    let rest = [
        format!("{:.0}", run.cells_per_second / 1e6),
        format!("{:.2}x", run.speed_up),
        HumanBytes(run.peak_memory_bytes as u64).to_string(),
        run.hash.clone(),
    ];
    [mean, p50, p99, max].map(|time| format!("{time:.3}")).into_iter().chain(rest).collect()
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}
