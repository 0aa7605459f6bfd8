//! Prints the ruleset document of the folders named on the command line, and times the load.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

fn main() -> ExitCode {
    let folders: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let start = Instant::now();
    let game = match emberfield_modlets::load(&folders) {
        Ok(game) => game,
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::from(2);
        }
    };
    let document = game.document();
    let elapsed = start.elapsed();
    game.warnings().iter().for_each(|warning| eprintln!("{warning}"));
    let (blocks, materials) = (game.block_count(), game.material_count());
    let effects = game.effects().len();
    eprintln!("{blocks} blocks, {materials} materials, {effects} fire effects in {elapsed:.0?}");
    println!("{document:#}");
    ExitCode::SUCCESS
}
