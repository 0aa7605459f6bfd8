//! Every workload under criterion. With the feature `flame-graph`, `--profile-time` draws a flame graph.
#![allow(missing_docs, reason = "criterion's macros make undocumented functions")]

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

fn kernel(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("kernel");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for workload in emberfield_bench::workloads() {
        let mut job = None;
        group.throughput(Throughput::Elements(workload.items)).bench_function(workload.name, |bencher| {
            let job = job.get_or_insert_with(workload.prepare);
            bencher.iter_custom(|jobs| (0..jobs).map(|_| job()).sum());
        });
    }
}

#[cfg(feature = "flame-graph")]
mod flame_graph {
    use std::path::Path;

    #[derive(Default)]
    pub struct Profiler(Option<pprof::ProfilerGuard<'static>>);

    impl criterion::profiler::Profiler for Profiler {
        fn start_profiling(&mut self, _: &str, _: &Path) {
            self.0 = Some(pprof::ProfilerGuard::new(997).expect("one profiler runs at a time"));
        }

        fn stop_profiling(&mut self, _: &str, folder: &Path) {
            let report = self.0.take().expect("it was started").report().build().expect("there are samples");
            let folded = report.data.iter().map(|(stack, samples)| {
                let names: Vec<_> =
                    stack.frames.iter().flatten().rev().map(|symbol| symbol.name().replace(';', ",")).collect();
                format!("{} {samples}", names.join(";"))
            });
            let (folded, path) = (folded.collect::<Vec<_>>(), folder.join("flamegraph.svg"));
            let file = std::fs::create_dir_all(folder)
                .and_then(|()| std::fs::File::create(&path))
                .expect("the folder can be written");
            inferno::flamegraph::from_lines(&mut Default::default(), folded.iter().map(String::as_str), file)
                .expect("the graph can be drawn");
            println!("wrote {}", path.display());
        }
    }
}

fn configured() -> Criterion {
    let criterion = Criterion::default();
    #[cfg(feature = "flame-graph")]
    let criterion = criterion.with_profiler(flame_graph::Profiler::default());
    criterion
}

criterion_group!(name = benches; config = configured(); targets = kernel);
criterion_main!(benches);
