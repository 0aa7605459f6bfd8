//! The `emberfield` program. `docs/command-line.md` is its manual.

#![forbid(unsafe_code)]

mod bench;
mod check;
mod console;
mod options;
mod output;
mod replay;
mod run;
mod summary;
mod times;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use emberfield_scene::Scene;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Heat, fire, electricity, water, ice, poison, explosions and wind in voxel worlds.
#[derive(Parser)]
#[command(name = "emberfield", version, after_help = "Start with: emberfield run forest --image forest.png")]
enum Program {
    /// Runs a world, and prints what became of it
    Run(run::Run),
    /// Checks that a world gives one answer on every thread count and SIMD level
    Verify(verify::Verify),
    /// Validates scenes, rule documents and game folders, and prints what they resolve to
    Check(check::Check),
    /// Plays a run that was made with --record, and compares its hashes
    Replay(replay::Replay),
    /// Times a world, or the standard table of worlds
    Bench(bench::Bench),
    /// Lists the built-in scenes, or prints one as a file to start from
    Scenes {
        /// The scene to print
        name: Option<String>,
    },
}

/// How the program ended. The number is its exit status.
#[derive(Clone, Copy)]
enum Outcome {
    Done = 0,
    Differs = 1,
    Refused = 2,
    Interrupted = 130,
}

fn main() -> ExitCode {
    let outcome = match Program::parse() {
        Program::Run(run) => run.execute(),
        Program::Verify(verify) => verify.execute(),
        Program::Check(check) => check.execute(),
        Program::Replay(replay) => replay.execute(),
        Program::Bench(bench) => bench.execute(),
        Program::Scenes { name } => scenes(name.as_deref()),
    };
    let refused = |error: anyhow::Error| {
        console::note(format_args!("error: {error:#}"));
        Outcome::Refused
    };
    ExitCode::from(outcome.unwrap_or_else(refused) as u8)
}

fn scenes(name: Option<&str>) -> Result<Outcome> {
    match name {
        Some(name) => console::print(Scene::builtin_named(name)?.text.trim_end())?,
        None => console::print(console::table(Scene::BUILTIN.iter().map(|scene| [scene.name, scene.description])))?,
    }
    Ok(Outcome::Done)
}
