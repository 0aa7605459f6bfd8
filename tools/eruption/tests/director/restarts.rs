//! A restart, from any phase, gives the first run again.

use emberfield::{State, Threads};
use emberfield_eruption::{Hazard, Outcome};

use super::*;

/// The hash and the events of each tick of a tour.
fn record(director: &mut Director, ticks: usize) -> Vec<(Vec<Event>, u64)> {
    (0..ticks).map(|_| (play(director, 1, tour), director.world().hash())).collect()
}

#[test]
fn a_restarted_run_has_the_hashes_of_the_first_on_any_number_of_threads() {
    let mut director = director(Settings::default());
    let first = record(&mut director, 30 * SECOND);
    assert_eq!(director.phase(), Phase::Over(Outcome::Won));
    director.world_mut().set_threads(Threads::Count(3)).unwrap();
    director.begin_run();
    assert!(record(&mut director, 30 * SECOND) == first);
}

#[test]
fn a_restart_from_any_phase_resets_everything() {
    let state = |director: &Director| {
        let run = (director.phase(), director.clock(), director.heat_points(), director.is_invulnerable());
        let places = (director.player(), director.pylons().to_vec(), director.bombs().to_vec(), director.lake());
        (run, places, director.world().census(), director.world().hash())
    };
    let mut director = director(Settings::default());
    let (fresh, lava) = (state(&director), count(&director, "lava"));
    for result in [None, Some(Outcome::Won), Some(Outcome::Lost(Hazard::Lava))] {
        play(&mut director, 8 * SECOND, tour);
        director.damage(Hazard::Bombs).unwrap();
        assert!(director.count_armed() > 0 && director.heat_points() < 3 && !director.bombs().is_empty());
        assert!(count(&director, "lava") > lava && director.world().census().states[State::Burning as usize] > 0);
        result.into_iter().for_each(|result| director.finish(result).unwrap());
        director.begin_run();
        assert_eq!(state(&director), fresh);
    }
}

#[test]
fn beginning_twice_is_beginning_once() {
    let [mut once, mut twice] = [(); 2].map(|()| director(Settings { auto_start: false, ..Settings::default() }));
    once.begin_run();
    twice.begin_run();
    twice.begin_run();
    assert_eq!(record(&mut once, 6 * SECOND), record(&mut twice, 6 * SECOND));
}

#[test]
fn a_run_starts_by_itself_unless_told_not_to() {
    assert_eq!(director(Settings::default()).phase(), Phase::Running);
    let mut director = director(Settings { auto_start: false, ..Settings::default() });
    assert_eq!(play(&mut director, 3 * SECOND, stand), []);
    assert_eq!((director.phase(), director.clock()), (Phase::Idle, 0.0));
    director.begin_run();
    assert_eq!((play(&mut director, 1, stand), director.phase()), (vec![Event::RunStart], Phase::Running));
}

#[test]
fn a_rewound_run_goes_on_as_it_did() {
    let mut director = director(Settings::default());
    play(&mut director, 5 * SECOND, tour);
    let moment = director.snapshot();
    let first = record(&mut director, 5 * SECOND);
    director.restore(&moment);
    assert_eq!((moment.tick(), director.clock()), (100, 5.0 / 60.0));
    assert_eq!(record(&mut director, 5 * SECOND), first);
}
