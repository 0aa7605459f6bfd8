//! Damage takes one of three heat points, but not while the player is invulnerable or from a distant bomb.

use emberfield::Command;
use emberfield::command::Launch;
use emberfield_eruption::{Hazard, Outcome};

use super::*;

#[test]
fn damage_is_ignored_until_the_invulnerability_has_passed() {
    let mut director = director(calm());
    for _ in 0..SECOND {
        director.damage(Hazard::Bombs).unwrap();
        assert_eq!((director.heat_points(), director.is_invulnerable()), (2, true));
        play(&mut director, 1, stand);
    }
    director.damage(Hazard::Bombs).unwrap();
    assert_eq!(director.heat_points(), 1);
}

#[test]
fn the_last_heat_point_is_a_hit_then_a_death_and_there_is_no_fourth() {
    let mut director = director(Settings { invulnerability: 0.0, ..calm() });
    let cause = Hazard::Lava;
    (0..4).for_each(|_| director.damage(cause).unwrap());
    let hits = [2, 1, 0].map(|heat_points| Event::PlayerHit { cause, heat_points });
    let end = [Event::PlayerDied { cause }, Event::RunEnd { result: Outcome::Lost(cause) }];
    assert_eq!(play(&mut director, 1, stand), [&[Event::RunStart][..], &hits, &end].concat());
}

#[test]
fn a_bomb_hits_only_within_its_radius() {
    for (metres, heat_points) in [(2.0, 2), (4.0, 3)] {
        let mut director = director(calm());
        let [x, y, z] = director.player().position;
        let dropped = Launch { from: [x + metres, y + 1.5, z], ..Launch::default() };
        director.world_mut().apply(Command::Launch(dropped)).unwrap();
        play(&mut director, 2 * SECOND, stand);
        assert_eq!((director.world().projectiles().count(), director.heat_points()), (0, heat_points));
    }
}
