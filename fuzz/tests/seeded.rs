//! A few dozen of the fuzzer's cases: the kernel agrees with the reference model, and with itself however it is run.

use emberfield_fuzz::{Case, Coverage, Feature, Variant, check};

fn run(seeds: std::ops::Range<u64>, variants: impl Fn(u64) -> Vec<Variant>) -> Coverage {
    let mut total = Coverage::default();
    for seed in seeds {
        total
            .add(&check(&Case::draw(seed), &variants(seed)).unwrap_or_else(|failure| panic!("seed {seed}: {failure}")));
    }
    total
}

#[test]
fn random_worlds_follow_the_reference_model() {
    use Feature::*;
    let coverage = run(1000..1048, |_| Vec::new());
    for feature in
        [Fire, TimedFire, Charge, PhaseChange, AcrossChunks, Rain, Bodies, HeatedBody, Lightning, Blast, Sleep]
    {
        assert!(coverage.features.contains_key(&feature), "no case had {feature:?}");
    }
    assert!(coverage.modelled_ticks > coverage.ticks / 2);
}

#[test]
fn threads_simd_sleep_saves_and_rollback_make_no_difference() {
    let every_other = |seed| Variant::all().into_iter().skip(seed as usize % 2).step_by(2).collect();
    run(2000..2016, every_other);
}

#[test]
fn a_case_is_the_same_after_being_written_as_a_scene() {
    for case in (0..16).map(Case::draw) {
        assert_eq!(serde_json::from_str::<Case>(&case.to_scene()).expect("it is JSON"), case);
    }
}
