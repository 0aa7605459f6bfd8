//! Each member of a batch runs exactly once, apart from its neighbours, and sees only outsiders.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use emberfield_scheduler::{COLOURS, Scheduler, Threads, colour};

use crate::hosts::{LARGE, every_kind};

#[test]
fn every_member_runs_exactly_once_and_nothing_else_runs() {
    let mut rng = fastrand::Rng::with_seed(1);
    for mut scheduler in every_kind() {
        for count in [0, 1, 2, 7, 64, 129, 5000] {
            let mut batch: Vec<u32> = (0..count).filter(|_| rng.bool()).collect();
            let mut expected = vec![0; count as usize];
            batch.iter().for_each(|&index| expected[index as usize] = index + 1);
            rng.shuffle(&mut batch);
            for cost in [0, 50_000, LARGE] {
                let mut items = vec![0; count as usize];
                let mut tasks = vec![0; scheduler.workers()];
                scheduler.run(&mut items, &batch, &mut tasks, cost, |tasks, index, item, _| {
                    *item += index + 1;
                    *tasks += 1;
                });
                assert_eq!(items, expected);
                assert_eq!(tasks.iter().sum::<usize>(), batch.len());
            }
        }
    }
}

#[test]
fn each_member_comes_with_its_own_companion() {
    let batch: Vec<u32> = (0..300).step_by(3).collect();
    for mut scheduler in every_kind() {
        let (mut items, mut companions) = (Vec::from_iter(1..=300), vec![0; 301]);
        let mut scratch = vec![(); scheduler.workers()];
        scheduler.run_with((&mut items, &mut companions), &batch, &mut scratch, LARGE, |_, _, (item, companion), _| {
            *companion += *item;
        });
        assert!((0..).zip(companions).all(|(index, got)| got == if batch.contains(&index) { index + 1 } else { 0 }));
    }
}

#[test]
fn chunks_that_share_a_face_never_run_together() {
    let chunks: Vec<[i32; 3]> = (0..64).map(|n| [n % 4 - 2, n / 4 % 4 - 2, n / 16 - 2]).collect();
    let neighbours = |of: u32| {
        let (chunks, of) = (&chunks, chunks[of as usize]);
        let steps = move |to: [i32; 3]| (0..3).map(|axis| of[axis].abs_diff(to[axis])).sum::<u32>();
        (0..64).filter(move |&index| steps(chunks[index as usize]) == 1)
    };
    let running: Vec<_> = chunks.iter().map(|_| AtomicBool::new(false)).collect();
    for mut scheduler in every_kind() {
        let mut ticks = [0; 64];
        let mut scratch = vec![(); scheduler.workers()];
        for shade in (0..COLOURS).cycle().take(10 * COLOURS) {
            let batch: Vec<_> = (0..64).filter(|&i| colour(chunks[i as usize]) == shade).collect();
            scheduler.run(&mut ticks, &batch, &mut scratch, LARGE, |_, index, tick, others| {
                running[index as usize].store(true, SeqCst);
                for neighbour in neighbours(index) {
                    assert!(!running[neighbour as usize].load(SeqCst));
                    assert_eq!(others.get(neighbour), Some(&(*tick + shade)));
                }
                *tick += 1;
                running[index as usize].store(false, SeqCst);
            });
        }
        assert_eq!(ticks, [10; 64]);
    }
}

#[test]
fn others_hides_members_and_what_is_out_of_range() {
    let mut scheduler = Scheduler::new(Threads::Count(1)).unwrap();
    // A longer slice and another batch come first: neither may be remembered.
    scheduler.run(&mut [0; 9], &[1, 8], &mut [()], 0, |_, _, _, _| {});
    let mut seen = [Vec::new()];
    scheduler.run(&mut [10, 11, 12], &[0, 2], &mut seen, 0, |seen, _, _, others| {
        seen.push([0, 1, 2, 3, u32::MAX].map(|index| others.get(index).copied()));
    });
    assert_eq!(seen[0], [[None, Some(11), None, None, None]; 2]);
}

#[test]
fn the_next_member_is_untouched_and_goes_to_the_same_worker() {
    let (batch, mut foretold): (Vec<u32>, _) = ((0..500).rev().collect(), 0);
    for mut scheduler in every_kind() {
        let mut taken = vec![Vec::new(); scheduler.workers()];
        scheduler.run(&mut [false; 500], &batch, &mut taken, LARGE, |taken, index, done, others| {
            taken.push((index, others.next().map(|(next, &done)| (next, done))));
            *done = true;
        });
        for taken in &taken {
            for (place, next) in taken.iter().enumerate().filter_map(|(place, &(_, next))| Some((place, next?))) {
                assert_eq!(next, (taken[place + 1].0, false));
                foretold += 1;
            }
        }
    }
    assert!(foretold > 400);
}

#[test]
fn map_keeps_order_even_when_nested() {
    for scheduler in every_kind() {
        let rows = scheduler.map(40, LARGE, |row| scheduler.map(5, LARGE, |at| row * 5 + at));
        assert_eq!(rows.concat(), (0..200).collect::<Vec<_>>());
    }
}

#[test]
fn chaos_shuffles_by_its_seed_until_it_is_switched_off() {
    let batch: Vec<u32> = (0..50).collect();
    let mut scheduler = Scheduler::new(Threads::Count(1)).unwrap();
    let mut order = |seed| {
        let mut order = [Vec::new()];
        scheduler.set_chaos(seed);
        scheduler.run(&mut [(); 50], &batch, &mut order, 0, |order, index, _, _| order.push(index));
        order.concat()
    };
    assert_ne!(order(Some(1)), batch);
    assert_ne!(order(Some(1)), order(Some(2)));
    assert_eq!(order(Some(1)), order(Some(1)));
    assert_eq!(order(None), batch);
}
