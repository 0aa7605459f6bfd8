//! Prints the figures of `docs/performance.md`, with the peers timed in the same run.
//!
//! With arguments, only the workloads whose names start with one of them; `peers`, `memory` and `great-fire`
//! name the parts that are not workloads.

use std::process::Command;
use std::time::{Duration, Instant};

use emberfield_bench::{big_forest, great_fire, rain_starts, workloads};

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|start| name.starts_with(start));
    if is_wanted("peers") {
        for (size, threads, ticks) in [("128", "1", "200"), ("256", "1", "30"), ("512", "1", "6"), ("512", "2", "6")] {
            peer("run", &["--size", size, "--threads", threads, "--ticks", ticks]);
        }
        peer("minetest_chain.py", &[]);
    }
    for workload in workloads().filter(|workload| is_wanted(workload.name)) {
        let (mut job, start, mut times) = ((workload.prepare)(), Instant::now(), Vec::new());
        while times.len() < 3 || start.elapsed() < Duration::from_secs(1) {
            times.push(job());
        }
        times.sort_unstable();
        let nanoseconds = times[times.len() / 2].as_nanos() as f64 / workload.items as f64;
        println!("{:30} {nanoseconds:14.3} ns each {:12.3} million a second", workload.name, 1000.0 / nanoseconds);
    }
    if is_wanted("memory") {
        memory();
    }
    if is_wanted("great-fire") {
        let (world, burning, ticks) = great_fire(2);
        println!(
            "great fire: {burning} cells burn at tick {}; median tick {:?}, 99th percentile {:?}",
            world.tick() - 1000,
            ticks[500],
            ticks[989]
        );
        println!("great fire: at the end {:?}", world.stats());
    }
}

fn memory() {
    let mut world = big_forest();
    let mixed = world.chunks().into_iter().filter(|&chunk| world.uniform_material(chunk).is_none()).count();
    let (cells, dry) = (world.bounds().map_or(0, |bounds| bounds.volume()), world.stats().memory_bytes);
    println!(
        "forest at rest: {dry} bytes, {:.3} for each cell of its {mixed} mixed chunks",
        dry as f64 / (mixed << 15) as f64
    );
    println!(
        "forest saved: {:.4} bytes a cell",
        world.save().map_or(f64::NAN, |save| save.len() as f64) / cells as f64
    );
    let longest = rain_starts(&mut world);
    println!(
        "rain: longest tick {longest:?}, then {:.3} times the memory",
        world.stats().memory_bytes as f64 / dry as f64
    );
}

fn peer(script: &str, arguments: &[&str]) {
    let status = Command::new(format!("{}/peers/{script}", env!("CARGO_MANIFEST_DIR"))).args(arguments).status();
    if !status.is_ok_and(|status| status.success()) {
        eprintln!("{script} did not run; bench/peers/README.md says what it needs");
    }
}
