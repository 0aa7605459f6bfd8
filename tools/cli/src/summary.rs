//! Prints a world's report, for people or as JSON.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use emberfield_scene::{Reading, Report, Stage};
use indicatif::{HumanBytes, HumanCount};
use serde::Serialize;

use crate::console::{self, list};
use crate::times::{Milliseconds, TickTimes};

/// The most materials, probes or bodies that the summary for people lists.
const MOST_LISTED: usize = 16;

#[derive(Serialize)]
struct Timed {
    #[serde(flatten)]
    report: Report,
    tick_ms: Milliseconds,
}

pub fn print(stage: &Stage, times: &TickTimes, json: bool) -> Result<()> {
    let (report, tick_ms) = (stage.report(), times.milliseconds());
    if json {
        return console::print_json(&Timed { report, tick_ms });
    }
    let Report { tick, hash, threads, simd, materials, states, explosions, chunks, awake_chunks, .. } = &report;
    let seconds = *tick as f64 / f64::from(stage.world.rules().settings.tick_rate);
    let (rest, memory) =
        (if stage.world.is_at_rest() { ", at rest" } else { "" }, HumanBytes(report.memory_bytes as u64));
    let Milliseconds { mean, p99, max, .. } = tick_ms;
    let mut rows = vec![
        ["world".to_owned(), format!("{}, {awake_chunks} of {chunks} chunks awake, {memory}", size(stage.size()))],
        ["tick".to_owned(), format!("{tick} ({seconds:.1} simulated seconds){rest}")],
        ["materials".to_owned(), counts(materials)],
        ["states".to_owned(), counts(states)],
    ];
    if explosions.lit + explosions.exploded > 0 {
        let emberfield::BlastCounters { lit, exploded, blocks_broken, .. } = explosions;
        rows.push(["blasts".to_owned(), format!("{lit} lit, {exploded} exploded, {blocks_broken} cells broken")]);
    }
    rows.push([
        "speed".to_owned(),
        format!("{mean:.3} ms a tick (p99 {p99:.3}, worst {max:.3}); threads {threads}, {simd}"),
    ]);
    rows.push(["hash".to_owned(), hash.clone()]);
    console::print(console::table(rows))?;
    print_readings("probe", report.probes.iter())?;
    print_readings("body", report.bodies.iter().map(|(name, body)| (name, &body.reading)))
}

pub fn size(size: Option<[u32; 3]>) -> String {
    size.map_or("no bounds".to_owned(), |[x, y, z]| format!("{x} x {y} x {z}"))
}

/// The commonest first.
fn counts(counts: &BTreeMap<impl AsRef<str>, u64>) -> String {
    let mut counts: Vec<_> = counts.iter().filter(|&(_, &count)| count > 0).collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let shown =
        counts.iter().take(MOST_LISTED).map(|&(name, &count)| format!("{} {}", name.as_ref(), HumanCount(count)));
    list(shown.chain(the_rest(counts.len())))
}

fn the_rest(count: usize) -> Option<String> {
    (count > MOST_LISTED).then(|| format!("and {} more (see --json)", count - MOST_LISTED))
}

fn print_readings<'a>(kind: &str, readings: impl ExactSizeIterator<Item = (&'a String, &'a Reading)>) -> Result<()> {
    let count = readings.len();
    if count == 0 {
        return Ok(());
    }
    let row = |(name, reading): (&String, &Reading)| {
        let mut firsts: Vec<_> = reading.first.iter().collect();
        firsts.sort_by_key(|&(_, tick)| tick);
        let firsts = list(firsts.iter().map(|(state, tick)| format!("{} {tick}", state.name())));
        let states = list(reading.states.iter().map(emberfield::State::name));
        [name.clone(), reading.material.clone(), format!("{:.0}", reading.heat), states, firsts]
    };
    let heading = [kind, "material", "degrees", "states", "first tick in each state"].map(str::to_owned);
    let rows = [heading].into_iter().chain(readings.take(MOST_LISTED).map(row));
    console::print(format_args!("\n{}", console::table(rows)))?;
    the_rest(count).map_or(Ok(()), console::print)
}
