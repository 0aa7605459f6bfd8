//! A run is won by arming every pylon, and lost to the clock, the lake or three bombs.

use emberfield_eruption::{CENTRE, Hazard, Outcome};

use super::*;

const DROWNED: Phase = Phase::Over(Outcome::Lost(Hazard::Lava));

#[test]
fn a_player_who_reaches_every_pylon_wins() {
    let mut director = director(Settings::default());
    let mut events = play_out(&mut director, tour);
    events.retain(|event| matches!(event, Event::PylonArmed { .. } | Event::RunEnd { .. }));
    let armed = (0..director.pylons().len()).map(|pylon| Event::PylonArmed { pylon });
    assert_eq!(events, armed.chain([Event::RunEnd { result: Outcome::Won }]).collect::<Vec<_>>());
    assert_eq!(director.phase().name(), "won");
}

#[test]
fn a_player_who_walks_into_the_crater_drowns() {
    let mut director = director(Settings::default());
    play_out(&mut director, |director| toward(director, CENTRE));
    assert_eq!(director.phase().name(), "lost:lava");
    assert!(director.clock() < 1.0 && director.player().position[1] < director.lake().surface());
}

#[test]
fn a_player_who_stands_still_is_lost_to_the_third_bomb() {
    let mut director = director(Settings::default());
    let mut events = play_out(&mut director, stand);
    events.retain(|event| !matches!(event, Event::RunStart | Event::BombThrown(_)));
    let cause = Hazard::Bombs;
    let hits = [2, 1, 0].map(|heat_points| Event::PlayerHit { cause, heat_points });
    let end = [Event::PlayerDied { cause }, Event::RunEnd { result: Outcome::Lost(cause) }];
    assert_eq!(events, [&hits[..], &end].concat());
    assert_eq!(director.phase().name(), "lost:bombs");
}

#[test]
fn the_run_is_lost_when_the_clock_reaches_one_and_not_for_being_lower_than_a_distant_lake() {
    let mut director = director(Settings { duration: 5.0, ..calm() });
    assert!(director.player().position[1] < director.lake().surface());
    play_out(&mut director, stand);
    assert_eq!((director.phase(), director.clock(), director.world().tick()), (DROWNED, 1.0, 100));
}

#[test]
fn the_lake_drowns_nobody_during_the_grace() {
    let mut director = director(calm());
    play(&mut director, 1, stand);
    director.place_player(CENTRE[0], CENTRE[1]).unwrap();
    play_out(&mut director, stand);
    assert_eq!((director.phase(), director.world().tick()), (DROWNED, 30), "1.5 s");
}

#[test]
fn the_lake_drowns_nobody_who_has_not_been_seen_above_it() {
    let mut director = director(calm());
    director.place_player(CENTRE[0], CENTRE[1]).unwrap();
    play(&mut director, 3 * SECOND, stand);
    director.teleport_player([CENTRE[0], director.lake().surface() + 1.0, CENTRE[1]]).unwrap();
    play(&mut director, 1, stand);
    assert_eq!(director.phase(), Phase::Running);
    play(&mut director, SECOND, stand);
    assert_eq!(director.phase(), DROWNED);
}

#[test]
fn arming_a_pylon_again_counts_for_nothing() {
    let mut director = director(calm());
    let [x, _, z] = director.pylons()[1].position;
    director.place_player(x, z).unwrap();
    let mut events = play(&mut director, SECOND, stand);
    (0..director.pylons().len()).for_each(|_| director.arm_pylon(1).unwrap());
    events.extend(play(&mut director, 1, stand));
    assert_eq!(events, [Event::RunStart, Event::PylonArmed { pylon: 1 }]);
    assert_eq!((director.count_armed(), director.phase()), (1, Phase::Running));
    assert!(director.arm_pylon(director.pylons().len()).is_err());
}

#[test]
fn finishing_clears_the_bombs_and_ends_the_run_once() {
    let mut director = director(Settings::default());
    play(&mut director, 3 * SECOND, stand);
    assert_eq!((director.bombs().len(), director.world().projectiles().count()), (2, 2), "one each 1.2 s");
    director.finish(Outcome::Won).unwrap();
    director.finish(Outcome::Lost(Hazard::Lava)).unwrap();
    assert_eq!((director.bombs().len(), director.world().projectiles().count()), (0, 0));
    assert_eq!(play(&mut director, 3 * SECOND, stand), [Event::RunEnd { result: Outcome::Won }]);
    assert_eq!((director.phase(), director.clock()), (Phase::Over(Outcome::Won), 3.0 / 60.0));
}

#[test]
fn events_have_their_names_in_json() {
    let cause = Hazard::Bombs;
    let events = [
        Event::PlayerHit { cause, heat_points: 0 },
        Event::PlayerDied { cause },
        Event::RunEnd { result: Outcome::Lost(cause) },
    ];
    let expected = serde_json::json!([
        { "kind": "player.hit", "cause": "bombs", "heat_points": 0 },
        { "kind": "player.died", "cause": "bombs" },
        { "kind": "run.end", "result": "lost:bombs" },
    ]);
    assert_eq!(serde_json::to_value(events).unwrap(), expected);
}
