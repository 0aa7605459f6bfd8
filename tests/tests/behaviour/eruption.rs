//! Lava rises through open cells, and projectiles fly ballistically and run commands where they hit.

use emberfield::State::Burning;
use emberfield::{EventKind, Reply, Subject, World};
use serde_json::json;

use crate::stage::*;

fn impact(world: &mut World) -> (Subject, [f64; 3]) {
    world.until(10 * SECOND, |world| world.projectiles().count() == 0).unwrap();
    let impact = |kind: &_| {
        if let EventKind::Impact { subject, position, .. } = *kind { Some((subject, position)) } else { None }
    };
    world.events().iter().find_map(|event| impact(&event.kind)).unwrap()
}

#[test]
fn lava_fills_the_open_cells_of_its_extent_up_to_a_level_and_lights_what_it_meets() {
    let mut world = air([40, 8, 8], "");
    world.place([31, 0, 3], "stone");
    world.place([32, 2, 3], "wood");
    for (level, filled, lit) in [(0, 15, false), (0, 0, false), (1, 16, true)] {
        let raise =
            json!({ "do": "raise_lava", "from": [30, 0, 2], "to": [33, 7, 5], "level": level, "material": "lava" });
        assert_eq!((world.command(raise), world.is([32, 2, 3], Burning)), (Reply::Count(filled), lit));
    }
    assert_eq!((world.cells_of("lava"), world.made_of([31, 0, 3]), world.cell([30, 1, 2]).heat), (31, "stone", 1100.0));
}

#[test]
fn a_round_lake_is_the_circle_within_its_extent() {
    let mut world = air([41, 1, 41], "");
    world.command(json!({ "do": "raise_lava", "from": [0, 0, 0], "to": [40, 0, 40], "level": 0, "material": "lava", "round": true }));
    assert_near(world.cells_of("lava") as f64, std::f64::consts::PI * 20.5 * 20.5, 20.0);
}

#[test]
fn a_projectile_follows_a_parabola_and_runs_its_commands_where_it_lands() {
    let mut world = plain(30, "");
    world.command(
        json!({ "do": "launch", "from": [1, 2, 5.5], "velocity": [10, 9.81, 0], "on_impact": [{ "do": "ignite" }] }),
    );
    let (subject, position) = impact(&mut world);
    assert_near(position[0], 1.0 + 10.0 * 2.0, 0.6);
    assert_eq!(subject, [position[0] as i32, 1, 5].into());
    assert!(world.is(subject, Burning));
}

#[test]
fn a_fast_projectile_does_not_pass_through_a_thin_wall() {
    let mut world = air([99, 9, 3], "");
    world.lay([50, 0, 0], [50, 8, 2], "glass");
    world.command(json!({ "do": "launch", "from": [1, 4.5, 1.5], "velocity": [900, 0, 0] }));
    assert_eq!(impact(&mut world).0, [50, 4, 1].into());
}

#[test]
fn a_projectile_acts_on_the_body_that_it_hits() {
    let mut world = void("");
    let target = world.ball("wood", [0.0; 3]);
    world.command(json!({ "do": "launch", "from": [0.9, 9, 0], "velocity": [0, 0, 0], "radius": 0.5, "on_impact": [{ "do": "ignite" }] }));
    assert_eq!(impact(&mut world).0, target.into());
    assert!(world.is(target, Burning));
}

#[test]
fn projectiles_that_hit_nothing_are_dropped_or_cleared() {
    let mut world = void("");
    let launch = json!({ "do": "launch", "from": [0, 0, 0], "velocity": [0, 0, 0] });
    assert_eq!(world.command(launch.clone()), Reply::Projectile(0));
    world.settle(121);
    assert_eq!(world.command(launch), Reply::Projectile(1));
    world.command(json!({ "do": "clear_projectiles" }));
    assert!(world.is_at_rest());
}

#[test]
fn ground_height_is_the_top_of_the_highest_solid_cell_in_metres() {
    let mut world = air([3, 70, 1], "settings.cell_size = 0.5");
    world.lay([0; 3], [1, 3, 0], "stone");
    world.place([0, 4, 0], "lava");
    world.place([1, 65, 0], "wood");
    assert_eq!([0.2, 0.7, 1.2, -5.0].map(|x| world.ground_height(x, 0.2)), [Some(2.0), Some(33.0), None, None]);
}
