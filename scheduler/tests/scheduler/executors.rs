//! Helpers share the work when they come, and nothing depends on their coming.

use std::sync::{Barrier, mpsc};
use std::thread;

use emberfield_scheduler::{Error, Helper, Scheduler, Threads};

use crate::hosts::{LARGE, assert_works, hoarding, host, pool, start_thread};

#[test]
fn the_caller_finishes_alone_and_unstarted_jobs_do_not_pile_up() {
    let (mut scheduler, queue) = hoarding(3);
    (0..10).for_each(|_| assert_works(&mut scheduler));
    assert_eq!(queue.lock().len(), 3);
}

#[test]
fn the_caller_finishes_while_the_whole_pool_is_busy() {
    let pool = pool(2);
    let release = std::sync::Arc::new(Barrier::new(3));
    let blocked = release.clone();
    pool.spawn_broadcast(move |_| {
        blocked.wait();
        blocked.wait();
    });
    release.wait();
    assert_works(&mut Scheduler::new(Threads::Pool(pool)).unwrap());
    release.wait();
}

#[test]
fn a_job_may_run_between_batches_or_after_the_scheduler_is_gone() {
    let (mut scheduler, queue) = hoarding(2);
    assert_works(&mut scheduler);
    queue.lock().pop().unwrap().run();
    assert_works(&mut scheduler);
    assert_eq!(queue.lock().len(), 2, "the job that ended is replaced");
    drop(scheduler);
    queue.lock().drain(..).for_each(Helper::run);
}

#[test]
fn a_late_job_joins_a_later_batch() {
    let (mut scheduler, queue) = hoarding(1);
    assert_works(&mut scheduler);
    let late = parking_lot::Mutex::new(queue.lock().pop());
    let both = Barrier::new(2);
    let threads = scheduler.map(2, LARGE, |_| {
        if let Some(job) = late.lock().take() {
            start_thread(job);
        }
        both.wait();
        thread::current().id()
    });
    assert_ne!(threads[0], threads[1]);
}

/// Each batch needs all four workers at once, so a helper lost between two batches hangs this.
#[test]
fn every_worker_comes_to_every_batch_with_its_own_scratch() {
    for threads in [Threads::Count(4), Threads::Pool(pool(4)), host(3, start_thread)] {
        let mut scheduler = Scheduler::new(threads).unwrap();
        let (all, mut tasks) = (Barrier::new(4), [0; 4]);
        for round in 1..=60 {
            scheduler.set_chaos((round % 3 == 0).then_some(round));
            scheduler.run(&mut [(); 4], &[0, 1, 2, 3], &mut tasks, LARGE, |tasks, _, _, _| {
                all.wait();
                *tasks += 1;
            });
            assert_eq!(tasks, [round; 4]);
            thread::sleep(std::time::Duration::from_micros(round * 3));
        }
    }
}

#[test]
fn each_worker_starts_on_its_own_contiguous_share() {
    let mut scheduler = Scheduler::new(Threads::Count(2)).unwrap();
    let (both, mut taken) = (Barrier::new(2), [Vec::new(), Vec::new()]);
    let batch: Vec<u32> = (0..20).collect();
    scheduler.run(&mut [(); 20], &batch, &mut taken, LARGE, |taken, index, _, _| {
        both.wait();
        taken.push(index);
    });
    assert_eq!(taken, [&batch[..10], &batch[10..]]);
}

#[test]
fn the_share_of_a_stalled_worker_is_stolen() {
    let scheduler = Scheduler::new(Threads::Count(2)).unwrap();
    let (done, finished) = mpsc::channel();
    let finished = parking_lot::Mutex::new(finished);
    let waited_for = scheduler.map(20, LARGE, |index| match index {
        0 => finished.lock().iter().take(19).sum(),
        _ => done.send(index).map(|()| 0).unwrap(),
    });
    assert_eq!(waited_for[0], (1..20).sum::<usize>());
}

#[test]
fn a_small_batch_calls_no_helper_except_under_chaos() {
    let (mut scheduler, queue) = hoarding(3);
    scheduler.for_each(&mut [(); 100], 1000, |_, _| {});
    assert_eq!(queue.lock().len(), 0);
    scheduler.set_chaos(Some(1));
    scheduler.for_each(&mut [(); 100], 1000, |_, _| {});
    assert_eq!(queue.lock().len(), 3);
}

#[test]
fn the_thread_count_is_from_1_to_1024() {
    let workers = |threads| Scheduler::new(threads).map(|scheduler| scheduler.workers());
    assert_eq!(workers(Threads::Count(0)), Err(Error::ThreadCount(0)));
    assert_eq!(workers(Threads::Count(1024)), Ok(1024));
    assert_eq!(workers(Threads::Count(1025)), Err(Error::ThreadCount(1025)));
    assert_eq!(workers(host(1023, drop)), Ok(1024));
    assert_eq!(workers(host(usize::MAX, drop)), Err(Error::ThreadCount(usize::MAX)));
}
