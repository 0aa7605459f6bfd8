//! The same rules act body to body, body to cell and cell to body, and the host reads what they did.

use emberfield::State::{self, Burning, Cold, Electrified, Frozen, Hot, Poisoned, Wet};
use emberfield::{BodyId, Error, EventKind, States, World};
use serde_json::json;

use crate::stage::*;

fn bonfire(world: &mut World, at: [f64; 3]) -> BodyId {
    world.add(json!({ "material": "wood", "at": at, "radius": 0.6, "states": ["burning"], "fixed": true }))
}

#[test]
fn a_burning_crate_lights_its_neighbours_where_no_cells_are_loaded() {
    let mut world = void("");
    let [first, second, far] =
        [0.0, 1.6, 9.0].map(|x| world.add(json!({ "material": "wood", "at": [x, 0, 0], "radius": 0.6 })));
    world.ignite(first).unwrap();
    world.until(10 * SECOND, |world| world.is(second, Burning) && world.is(second, Hot)).unwrap();
    world.settle(300);
    assert_eq!([first, second, far].map(|body| world.made_of(body)), ["ash", "ash", "wood"]);
    assert_eq!(world.body(first).unwrap().heat, 18.0);
}

#[test]
fn fire_passes_from_a_body_to_cells_and_from_cells_to_a_body() {
    let mut world = plain(12, "");
    bonfire(&mut world, [1.0, 2.6, 1.0]);
    let crate_ = world.ball("wood", [10.0, 2.5, 10.0]);
    assert!(world.until(30 * SECOND, |world| world.is(crate_, Burning)).is_some());
}

#[test]
fn a_wall_shields_a_body() {
    for (between, lit) in [("air", true), ("glass", false)] {
        let mut world = air([5, 3, 3], "");
        world.lay([2, 0, 0], [2, 2, 2], between);
        bonfire(&mut world, [1.4, 1.5, 1.5]);
        let rag = world.ball("cloth", [3.5, 1.5, 1.5]);
        assert_eq!(world.until(10 * SECOND, |world| world.is(rag, Burning)).is_some(), lit);
    }
}

#[test]
fn ground_cells_can_be_kept_out_of_the_rules() {
    let mut world = plain(8, "settings.ground_cells = false");
    world.place([6, 1, 6], "lava");
    bonfire(&mut world, [1.0, 2.6, 1.0]);
    let [by_fire, by_lava] = [[2.2, 2.5, 1.0], [6.5, 2.5, 6.5]].map(|at| world.ball("wood", at));
    world.run(8 * SECOND);
    assert_eq!([by_fire, by_lava].map(|body| world.is(body, Burning)), [true, false]);
    assert_eq!((world.cells_of("grass"), world.cells_in(Burning)), (63, 0));
}

#[test]
fn a_fixed_pole_stays_live_and_electrifies_a_chain_until_it_is_moved_away() {
    let mut world = void("");
    let pole = world.add(json!({ "material": "metal", "at": [0, 0, 0], "states": ["electrified"], "fixed": true }));
    let links = [0.9, 1.8, 2.7].map(|x| world.ball("metal", [x, 0.0, 0.0]));
    world.settle(10);
    assert!(links.iter().all(|&link| world.is(link, Electrified)));
    world.move_bodies(&[pole], &[[-5.0, 0.0, 0.0]]).unwrap();
    world.settle(20);
    assert!(world.is(pole, Electrified) && links.iter().all(|&link| !world.is(link, Electrified)));
}

#[test]
fn a_fixed_fire_never_burns_out() {
    let mut world = void("");
    let fire = bonfire(&mut world, [0.0; 3]);
    world.command(json!({ "do": "douse", "body": fire }));
    world.settle(400);
    assert!(world.is(fire, Burning) && world.made_of(fire) == "wood");
}

#[test]
fn a_body_that_floats_is_wetted_but_never_submerged() {
    let mut world = solid("water", [8, 4, 4], "");
    let [log, stone] = [("wood", 2.0), ("stone", 6.0)].map(|(material, x)| world.ball(material, [x, 2.0, 2.0]));
    world.settle(10);
    assert!(world.is(log, Wet) && world.body(log).unwrap().water < 1.0);
    assert_eq!(world.body(stone).unwrap().water, 1.0);
}

#[test]
fn a_body_of_ice_melts_into_water() {
    let mut world = void("");
    let block = world.ball("ice", [0.0; 3]);
    assert!(world.is(block, Frozen));
    let melted = EventKind::Material { subject: block.into(), from: "ice".into(), to: "water".into() };
    assert!(world.run(60 * SECOND).contains(&melted));
    assert!(world.is(block, Wet) && !world.is(block, Frozen));
}

#[test]
fn a_tag_gives_a_material_and_rules_can_select_it() {
    let mut world = void("settings.tag_materials = { lantern = 'oil' }");
    let lantern = world.add(json!({ "tags": ["old", "lantern", "contained"], "at": [0, 0, 0], "states": ["burning"] }));
    let rag = world.ball("cloth", [0.5, 0.0, 0.0]);
    world.run(5 * SECOND);
    assert!(world.made_of(lantern) == "oil" && world.is(lantern, Burning) && !world.is(rag, Hot));
}

#[test]
fn the_id_of_a_body_that_is_gone_never_names_another() {
    let mut world = void("");
    let old = world.add(json!({ "name": "barrel", "material": "oil", "at": [0, 0, 0] }));
    world.despawn(old).unwrap();
    let new = world.add(json!({ "name": "barrel", "material": "oil", "at": [0, 0, 0] }));
    assert_eq!(world.states(old), Err(Error::StaleBody(old.0)));
    assert_eq!(world.move_bodies(&[new, old], &[[1.0; 3]; 2]), Err(Error::StaleBody(old.0)));
    assert_eq!((world.body_named("barrel"), world.position(new)), (Ok(new), Ok([0.0; 3])));
}

#[test]
fn set_body_changes_only_what_it_names() {
    let mut world = void("");
    let body = world.add(json!({ "name": "a", "material": "wood", "at": [1, 2, 3], "radius": 2, "states": ["wet"] }));
    world.command(json!({ "do": "set_body", "name": "a", "material": "metal" }));
    world.command(json!({ "do": "move", "body": "a", "to": [4, 5, 6] }));
    let read = world.body(body).unwrap();
    assert_eq!(
        (world.made_of(body), read.position, read.radius, read.states),
        ("metal", [4.0, 5.0, 6.0], 2.0, Wet.into())
    );
}

#[test]
fn commands_give_bodies_and_cells_the_same_states() {
    let cases: [(_, &[State]); 5] = [
        (json!({ "do": "ignite" }), &[Burning, Hot]),
        (json!({ "do": "douse" }), &[Wet]),
        (json!({ "do": "electrify" }), &[Electrified]),
        (json!({ "do": "freeze" }), &[Wet, Frozen, Cold]),
        (json!({ "do": "apply", "add": { "heat": 30, "poison": 0.5 } }), &[Poisoned, Hot]),
    ];
    for (command, states) in cases {
        let mut world = solid("wood", [1, 1, 1], "");
        let body = world.ball("wood", [9.0, 0.0, 0.0]);
        for (key, target) in [("at", json!([0, 0, 0])), ("body", json!(body))] {
            let mut aimed = command.clone();
            aimed[key] = target;
            world.command(aimed);
        }
        let states: States = states.iter().copied().collect();
        assert_eq!([world.cell([0; 3]).states, world.states(body).unwrap()], [states; 2], "{command}");
    }
}

#[test]
fn states_modify_speed_grip_and_damage() {
    let mut world = void("");
    let of = |world: &World, states: &[State]| {
        let modifiers = world.modifiers(states.iter().copied().collect());
        [modifiers.speed, modifiers.grip, modifiers.damage_per_second]
    };
    let expected = [
        (Burning, [1.15, 1.0, 4.0]),
        (Wet, [1.0, 0.55, 0.0]),
        (Frozen, [0.0, 0.4, 0.0]),
        (Electrified, [0.4, 1.0, 6.0]),
        (Poisoned, [0.9, 1.0, 1.5]),
        (Hot, [1.0, 1.0, 0.5]),
        (Cold, [0.85, 1.0, 0.5]),
    ];
    expected.into_iter().for_each(|(state, modifiers)| assert_eq!(of(&world, &[state]), modifiers));
    assert_eq!(of(&world, &[Electrified, Poisoned]), [0.4 * 0.9, 1.0, 7.5]);
    world.define("settings = { speed.wet = 0.5, grip.wet = 0.25, damage.wet = 2 }").unwrap();
    assert_eq!(of(&world, &[Wet, Hot]), [0.5, 0.25, 2.5]);
}

#[test]
fn damage_adds_up_by_cause_at_the_rate_of_the_time() {
    let mut world = void("");
    let victim = world.ball("flesh", [0.0; 3]);
    world.run(SECOND);
    world.ignite(victim).unwrap();
    world.run(2 * SECOND);
    world.define("settings.damage.burning = 10").unwrap();
    world.run(SECOND);
    world.extinguish(victim).unwrap();
    world.run(SECOND);
    assert_eq!(world.body(victim).unwrap().damage, [("burning", 2.0 * 4.0 + 10.0), ("hot", 3.0 * 0.5)].into());
}

#[test]
fn a_body_reports_its_own_temperature_and_the_ambient_where_it_is() {
    let mut world = void("");
    let climber = world.ball("flesh", [0.0, 200.0, 0.0]);
    world.command(json!({ "do": "apply", "body": climber, "add": { "heat": 31 } }));
    assert_eq!(world.body(climber).map(|body| [body.heat, body.ambient]), Ok([37.0, 6.0]));
}

#[test]
fn a_consumed_body_is_removed_unless_the_setting_keeps_it() {
    for despawn in [true, false] {
        let mut world = void(&format!("settings.despawn_consumed = {despawn}"));
        let rag = world.add(json!({ "material": "cloth", "at": [1, 2, 3], "radius": 0.25, "states": ["burning"] }));
        let mut burnt = world.run(20 * SECOND);
        burnt.retain(|event| matches!(event, EventKind::Burnt { .. }));
        assert_eq!(
            burnt,
            [EventKind::Burnt { subject: rag.into(), into: None, position: [1.0, 2.0, 3.0], radius: 0.25 }]
        );
        assert_eq!(world.has(rag, Burning).ok(), (!despawn).then_some(false));
    }
}

#[test]
fn a_body_that_holds_nothing_takes_the_states_of_each_place_that_it_is_moved_to() {
    let climate = |x: i32, degrees| json!({ "id": format!("at{x}"), "from": [x - 1, -1, -1], "to": [x + 1, 1, 1], "temperature": degrees, "set": true });
    let climates = [climate(10, 40.0), climate(20, 40.125), climate(30, 2.0), climate(40, 1.875), climate(50, 280.0)];
    let mut world = void(&json!({ "climate": climates }).to_string());
    let log = world.ball("wood", [0.0; 3]);
    for (x, states) in
        [(10, &[][..]), (20, &[Hot]), (30, &[]), (40, &[Cold]), (0, &[]), (20, &[Hot]), (50, &[Burning, Hot])]
    {
        world.move_bodies(&[log], &[[x.into(), 0.0, 0.0]]).unwrap();
        world.step();
        assert_eq!(world.states(log).unwrap(), states.iter().copied().collect::<States>(), "at {x}");
    }
}

#[test]
fn a_body_that_was_long_idle_notices_any_change_to_itself() {
    let idle = || {
        let mut world = air([16, 4, 4], "");
        world.place([0, 1, 1], "lava");
        let bodies = [("wood", 4.5), ("stone", 1.5), ("cloth", 12.0), ("cloth", 13.2)];
        let bodies = bodies.map(|(material, x)| world.ball(material, [x, 1.5, 1.5]));
        world.settle(5);
        (world, bodies)
    };
    let burns = |world: &mut World, body| world.until(10 * SECOND, |world| world.is(body, Burning)).is_some();

    let (mut world, [far, ..]) = idle();
    world.command(json!({ "do": "set_body", "body": far, "radius": 3.4 }));
    assert!(burns(&mut world, far));

    let (mut world, [_, rock, ..]) = idle();
    world.command(json!({ "do": "set_body", "body": rock, "material": "wood" }));
    assert!(burns(&mut world, rock));

    let (mut world, [.., lit, beside]) = idle();
    world.ignite(lit).unwrap();
    let alight = world.snapshot();
    assert!(burns(&mut world, beside));
    world.settle(300);
    world.restore(&alight);
    assert!(burns(&mut world, beside));
}

#[test]
fn a_resting_body_notices_a_change_to_the_cells_round_it() {
    let mut world = air([4, 4, 4], "");
    let walker = world.ball("flesh", [2.0; 3]);
    world.settle(1);
    world.place([2; 3], "poison");
    assert!(world.until(2, |world| world.is(walker, Poisoned)).is_some());
}

#[test]
fn a_crowd_is_what_its_bodies_are_one_by_one_and_none_is_added_if_any_is_refused() {
    let (mut crowded, mut singly) = (void(""), void(""));
    let (like, places) = (emberfield::BodyDef::new("wood", [0.0; 3], 0.5), [[1.0, 2.0, 3.0], [-4.0, 5.0, 6.5]]);
    assert_eq!(crowded.spawn_all(&like, &places).unwrap(), places.map(|at| singly.ball("wood", at)));
    for (like, last, cause) in [(like.clone(), f64::NAN, "NaN"), (like.named("twin"), 0.0, "several bodies")] {
        let message = crowded.spawn_all(&like, &[[0.0; 3], [last; 3]]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(crowded.hash(), singly.hash());
}
