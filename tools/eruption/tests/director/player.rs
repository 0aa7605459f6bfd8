//! The player walks at a bounded speed and is kept on the mountain, in every phase and at no cost.

use emberfield_eruption::{Hazard, Outcome, Player};

use super::*;

fn in_every_phase() -> [Director; 4] {
    let finished = |result| {
        let mut director = director(calm());
        director.finish(result).unwrap();
        director
    };
    let idle = director(Settings { auto_start: false, ..calm() });
    [idle, director(calm()), finished(Outcome::Won), finished(Outcome::Lost(Hazard::Bombs))]
}

#[test]
fn placing_puts_the_player_and_its_body_on_the_ground_at_rest() {
    let mut director = director(calm());
    director.teleport_player([48.5, 100.0, 80.0]).unwrap();
    play(&mut director, SECOND, stand);
    assert!(director.player().fall_speed > 9.0);
    director.place_player(48.5, 64.5).unwrap();
    let (world, player) = (director.world(), director.player());
    let ground = world.ground_height(48.5, 64.5).unwrap();
    assert_eq!((player.position, player.fall_speed), ([48.5, ground, 64.5], 0.0));
    let body = world.position(world.body_named("player").unwrap()).unwrap();
    assert!((body[1] - ground - Player::RADIUS).abs() < 0.01);
    play(&mut director, SECOND, stand);
    assert_eq!(director.player(), player);
}

#[test]
fn a_player_below_the_ground_is_put_back_on_it() {
    for mut director in in_every_phase() {
        let (phase, [x, y, z]) = (director.phase(), director.player().position);
        director.teleport_player([x, y - 10.0, z]).unwrap();
        play(&mut director, 1, stand);
        assert_eq!((director.player().position, director.heat_points(), director.phase()), ([x, y, z], 3, phase));
    }
}

#[test]
fn a_player_who_walks_off_returns_to_the_last_place_on_the_mountain() {
    for mut director in in_every_phase() {
        let (phase, mut path) = (director.phase(), Vec::new());
        while !play(&mut director, 1, |_| [0.0, 1.0]).contains(&Event::PlayerRescued) {
            path.push(director.player().position);
            assert!(path.len() < 10 * SECOND);
        }
        let depths: Vec<_> = path.iter().map(|position| position[1] < -25.0).collect();
        assert!(depths.ends_with(&[false, true]), "rescued as soon as it is below -25");
        let is_on_ground = |&[x, y, z]: &[f64; 3]| director.world().ground_height(x, z) == Some(y);
        assert_eq!(Some(director.player().position), path.into_iter().rfind(is_on_ground));
        assert_eq!((director.heat_points(), director.phase()), (3, phase));
    }
}

#[test]
fn a_long_direction_is_no_faster_and_a_short_one_is_slower() {
    for (length, metres) in [(0.5, 3.0), (1.0, 6.0), (50.0, 6.0)] {
        let mut director = director(calm());
        let start = director.player().position[0];
        play(&mut director, SECOND, |_| [length, 0.0]);
        assert!((director.player().position[0] - start - metres).abs() < 1e-9);
    }
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut director = director(calm());
    let before = (director.player(), director.world().hash(), director.clock());
    assert!(director.step([f64::NAN, 0.0]).is_err());
    assert!(director.place_player(0.0, 0.0).is_err(), "the corner is off the island");
    assert!(director.place_player(f64::NAN, 48.0).is_err());
    assert!(director.teleport_player([48.0, f64::INFINITY, 48.0]).is_err());
    assert_eq!((director.player(), director.world().hash(), director.clock()), before);
}
