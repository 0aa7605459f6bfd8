//! `emberfield replay`: plays a record again, and compares its hashes.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Args;
use emberfield::{Mismatch, Rules, World, WorldDef};
use emberfield_scene::Stage;

use crate::options::Machine;
use crate::times::TickTimes;
use crate::{Outcome, console, summary};

#[derive(Args)]
pub struct Replay {
    /// A file that `run --record` wrote
    file: PathBuf,
    #[command(flatten)]
    machine: Machine,
    /// Prints the report as JSON
    #[arg(long)]
    json: bool,
}

impl Replay {
    pub fn execute(self) -> Result<Outcome> {
        let name = || self.file.display().to_string();
        let record =
            emberfield::Replay::from_bytes(&std::fs::read(&self.file).with_context(name)?).with_context(name)?;
        let def = WorldDef { threads: self.machine.threads(), simd: self.machine.simd, ..WorldDef::default() };
        let mut world = World::with(Rules::elements(), def)?;

        let progress = console::progress(name(), Some(record.steps()));
        let (mut times, mut start) = (TickTimes::default(), Instant::now());
        let stepped = |_: &World| {
            times.add(start.elapsed());
            progress.inc(1);
            start = Instant::now();
        };
        let mismatch = record.play(&mut world, stepped).with_context(name)?;
        drop(progress);

        summary::print(&Stage::new(world), &times, self.json)?;
        let Some(Mismatch { tick, recorded, replayed }) = mismatch else {
            console::note("every recorded hash matches");
            return Ok(Outcome::Done);
        };
        console::note(format_args!("differs at tick {tick}: recorded {recorded:016x}, replayed {replayed:016x}"));
        Ok(Outcome::Differs)
    }
}
