//! The determinism fuzzer's command line.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use emberfield_fuzz::{Case, Coverage, Variant, check, shrink};

/// Runs random worlds in every way that must make no difference. Exits with 1 if one does.
#[derive(Parser)]
struct Options {
    /// How long to run.
    #[arg(long, default_value_t = 60)]
    seconds: u64,
    /// The seed of the first case. Each case after it has the next.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stop after this many cases.
    #[arg(long)]
    cases: Option<usize>,
    /// Leave out the runs on more threads than this, which are slow on a busy machine.
    #[arg(long, default_value_t = 64)]
    most_threads: usize,
    /// Run a scene that an earlier failure left, and nothing else.
    #[arg(long, conflicts_with_all = ["seconds", "seed", "cases"])]
    scene: Option<PathBuf>,
    /// How long to spend on making a failure small.
    #[arg(long, default_value_t = 30)]
    shrink_seconds: u64,
    /// Where to write the scene of a failure.
    #[arg(long, default_value = "fuzz-failure.json")]
    out: PathBuf,
}

fn main() -> ExitCode {
    run(&Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run(options: &Options) -> Result<ExitCode, Box<dyn Error>> {
    let start = Instant::now();
    let cases: Box<dyn Iterator<Item = Case>> = match &options.scene {
        Some(path) => {
            let read = std::fs::read(path).and_then(|bytes| Ok(serde_json::from_slice::<Case>(&bytes)?));
            Box::new(std::iter::once(read.map_err(|error| format!("{}: {error}", path.display()))?))
        }
        None => {
            let seeds = (options.seed..=u64::MAX).take(options.cases.unwrap_or(usize::MAX));
            Box::new(seeds.take_while(|_| start.elapsed().as_secs() < options.seconds).map(Case::draw))
        }
    };
    let (mut variants, mut total) = (Variant::all(), Coverage::default());
    variants.retain(|variant| !matches!(*variant, Variant::Threads(count) if count > options.most_threads));
    for case in cases {
        match check(&case, &variants) {
            Ok(coverage) => total.add(&coverage),
            Err(failure) => {
                println!(
                    "seed {} failed after {:.1?} and {} cases: {failure}",
                    case.seed,
                    start.elapsed(),
                    total.cases
                );
                // The first panic has been shown, and shrinking would repeat it hundreds of times.
                std::panic::set_hook(Box::new(|_| {}));
                let (began, allowed) = (Instant::now(), Duration::from_secs(options.shrink_seconds));
                let (case, failure) = shrink(case, failure, || began.elapsed() < allowed);
                let spelt = std::panic::catch_unwind(|| case.spelt_out()).ok().and_then(Result::ok);
                let out = options.out.display();
                std::fs::write(&options.out, spelt.unwrap_or(case).to_scene())
                    .map_err(|error| format!("{out}: {error}"))?;
                println!("shrunk to {out}: {failure}");
                return Ok(ExitCode::FAILURE);
            }
        }
    }
    println!("no difference in {total}");
    Ok(ExitCode::SUCCESS)
}
