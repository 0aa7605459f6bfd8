//! A warm batch allocates nothing; task times are kept only on request, and predict a schedule.

use std::time::Duration;

use emberfield_scheduler::{BatchTimes, Scheduler, Threads};

use crate::hosts::{LARGE, assert_works, hoarding};

#[test]
fn a_warm_batch_allocates_nothing() {
    let (mut scheduler, _queue) = hoarding(3);
    let (mut items, batch) = (vec![0; 10_000], Vec::from_iter(0..10_000));
    let mut tick = || {
        scheduler.run(&mut items, &batch, &mut [(); 4], LARGE, |_, _, item, _| *item += 1);
        scheduler.for_each(&mut items, LARGE, |_, item| *item += 1);
    };
    tick();
    assert_eq!(allocation_counter::measure(|| (0..20).for_each(|_| tick())).count_total, 0);
}

#[test]
fn times_are_kept_only_on_request_and_in_batch_order() {
    let mut scheduler = Scheduler::new(Threads::Count(2)).unwrap();
    assert_works(&mut scheduler);
    assert_eq!(scheduler.take_timings(), []);

    scheduler.set_timing(true);
    scheduler.set_chaos(Some(1));
    let mut naps = [0, 0, 5, 0].map(Duration::from_millis);
    scheduler.for_each(&mut naps, 7, |_, nap| std::thread::sleep(*nap));
    assert_works(&mut scheduler);
    let [first, second] = &scheduler.take_timings()[..] else { panic!("two batches ran") };
    assert_eq!((first.cost, first.tasks.len(), second.tasks.len()), (7, 4, 100));
    assert!(first.tasks[2] >= naps[2] && first.elapsed >= first.tasks[2]);
    assert_eq!(scheduler.take_timings(), []);
}

#[test]
fn a_prediction_runs_from_the_sum_down_to_the_longest_task() {
    let tasks = [4, 1, 2, 3].map(Duration::from_secs).to_vec();
    let predict = |cost, workers| BatchTimes { cost, tasks: tasks.clone(), elapsed: Duration::ZERO }.predict(workers);
    assert_eq!([1, 2, 64].map(|workers| predict(LARGE, workers).as_secs()), [10, 6, 4]);
    assert_eq!(predict(0, 64).as_secs(), 10, "a cheap batch runs inline");
}
