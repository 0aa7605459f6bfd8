//! A panic hangs nothing, reaches the caller once all workers have let go, and leaves the scheduler
//! usable. A batch that would alias is refused before anything runs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Barrier};
use std::thread;
use std::time::Duration;

use emberfield_scheduler::{Scheduler, Threads};

use crate::hosts::{LARGE, assert_works, every_kind, host, start_thread};

fn panic_message(action: impl FnOnce()) -> String {
    let payload = catch_unwind(AssertUnwindSafe(action)).unwrap_err();
    let fixed = payload.downcast_ref::<&str>().map(ToString::to_string);
    fixed.unwrap_or_else(|| *payload.downcast().unwrap())
}

/// Long enough that a caller which did not wait would be seen to return first.
fn dawdle() {
    thread::sleep(Duration::from_millis(20));
}

#[test]
fn a_batch_whose_tasks_all_panic_leaves_nothing_behind() {
    for mut scheduler in every_kind() {
        let fail = || scheduler.for_each(&mut [(); 500], LARGE, |_, _| panic!("task"));
        assert_eq!(panic_message(fail), "task");
        assert_works(&mut scheduler);
    }
}

#[test]
fn too_few_companions_are_refused() {
    let mut scheduler = Scheduler::new(Threads::Count(1)).unwrap();
    let run = || scheduler.run_with((&mut [0; 3], &mut [0; 2]), &[2], &mut [()], 0, |_, _, _, _| {});
    assert_eq!(panic_message(run), "each item needs a companion");
}

#[test]
fn a_panic_on_either_side_waits_for_the_other() {
    for panicking in [0, 1] {
        let mut scheduler = Scheduler::new(Threads::Count(2)).unwrap();
        let (both, mut finished) = (Barrier::new(2), [false; 2]);
        let message = panic_message(|| {
            scheduler.for_each(&mut finished, LARGE, |index, finished| {
                both.wait();
                assert!(index != panicking, "task");
                dawdle();
                *finished = true;
            });
        });
        assert_eq!(message, "task");
        assert!(finished[1 - panicking]);
    }
}

#[test]
fn a_panic_in_the_executor_waits_for_the_helper_that_it_started() {
    let inside = Arc::new(Barrier::new(2));
    let (started, broken) = (Arc::clone(&inside), AtomicBool::new(true));
    let executor = host(1, move |job| {
        start_thread(job);
        if broken.swap(false, SeqCst) {
            started.wait();
            panic!("executor");
        }
    });
    let mut scheduler = Scheduler::new(executor).unwrap();
    let mut finished = [false; 2];
    let message = panic_message(|| {
        scheduler.for_each(&mut finished, LARGE, |index, finished| {
            if index == 0 {
                inside.wait();
                dawdle();
            }
            *finished = true;
        });
    });
    assert_eq!((message.as_str(), finished), ("executor", [true; 2]));
    assert_works(&mut scheduler);
}

#[test]
fn a_batch_that_would_alias_is_refused_before_anything_runs() {
    let mut scheduler = Scheduler::new(Threads::Count(2)).unwrap();
    let mut items = [0; 3];
    let mut run = |batch: &[u32], scratch: &mut [()]| {
        scheduler.run(&mut items, batch, scratch, LARGE, |_, _, item, _| *item += 1);
    };
    assert!(panic_message(|| run(&[0, 1, 0], &mut [(); 2])).contains("item 0 twice"));
    assert!(panic_message(|| run(&[0, 3], &mut [(); 2])).contains("item 3 of only 3"));
    assert!(panic_message(|| run(&[0, 1], &mut [(); 1])).contains("scratch"));
    run(&[0, 1], &mut [(); 2]);
    assert_eq!(items, [1, 1, 0]);
}
