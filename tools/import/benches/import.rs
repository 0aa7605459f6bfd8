//! Import speed in cells a second, from a file's bytes to a model, for each format.

#[path = "../tests/formats/nbt_files.rs"]
mod nbt_files;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use emberfield_import::{Format, Model, Scheduler, Threads};
use fastnbt::Value;
use nbt_files::{gzip, litematic, region, structure};
use serde::{Deserialize, Serialize};

/// A full box of 100 states in irregular runs of about four cells.
fn build(side: i32) -> (Vec<String>, Vec<usize>) {
    let kinds = ["oak_stairs", "stone_bricks", "red_wool", "glass", "birch_leaves"];
    let states = (0..100).map(|n| format!("minecraft:{}[variant={n}]", kinds[n % 5])).collect();
    let mut random = 1_u32;
    let cells = (0..side.pow(3)).scan(0, |state, _| {
        random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        if random >> 30 == 0 {
            *state = (random >> 12) as usize % 100;
        }
        Some(*state)
    });
    (states, cells.collect())
}

/// The game writes every block's fields in the same order, which a `Value` would shuffle.
fn structure_file(side: i32, states: &[&str]) -> Vec<u8> {
    #[derive(Serialize, Deserialize)]
    struct Block {
        pos: Vec<i32>,
        state: i32,
    }
    #[derive(Serialize, Deserialize)]
    struct Structure {
        size: Value,
        palette: Value,
        blocks: Vec<Block>,
    }
    gzip(&fastnbt::from_value::<Structure>(&structure([side; 3], states, &build(side).1)).unwrap())
}

fn import(criterion: &mut Criterion) {
    let (states, cells) = build(128);
    let states: Vec<&str> = states.iter().map(String::as_str).collect();
    let regions = gzip(&litematic(vec![region([0; 3], [128; 3], &states, &cells)]));
    let model = Model::from_bytes("build", &regions).unwrap();
    let files = [
        ("vox", 128_u64, model.to_bytes(Format::Vox).unwrap().bytes),
        ("schem", 128, model.to_bytes(Format::Schem).unwrap().bytes),
        ("litematic", 128, regions),
        // The largest that a structure block saves.
        ("nbt", 48, structure_file(48, &states)),
    ];

    let mut group = criterion.benchmark_group("import");
    for (name, side, bytes) in files {
        group.throughput(Throughput::Elements(side.pow(3))).sample_size(20);
        for threads in [1, 2] {
            let scheduler = &mut Scheduler::new(Threads::Count(threads)).unwrap();
            group.bench_function(format!("{name}/{threads}"), |bencher| {
                bencher.iter(|| Model::from_bytes_with(name, &bytes, scheduler).unwrap());
            });
        }
    }
}

criterion_group!(benches, import);
criterion_main!(benches);
