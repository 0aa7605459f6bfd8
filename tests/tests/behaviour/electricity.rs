//! Charge and poison reach only as far as a source drives them, and vanish without one.

use emberfield::State::{Electrified, Poisoned};
use emberfield::World;
use serde_json::json;

use crate::stage::*;

/// A battery at x = 0, and 100 cells of wire along a wooden wall.
fn wire() -> World {
    let mut world = air([101, 1, 6], "");
    world.lay([0, 0, 0], [100, 0, 0], "wood");
    world.lay([1, 0, 1], [100, 0, 1], "metal");
    world.place([0, 0, 1], "battery");
    world
}

#[test]
fn a_battery_electrifies_a_long_wire_and_not_the_wood_beside_it_and_sleeps() {
    let mut world = wire();
    world.settle(30);
    assert!((0..=100).all(|x| world.is([x, 0, 1], Electrified) && world.cell([x, 0, 0]).charge == 0.0));
    assert_eq!(world.cells_in(Electrified), 101);
}

#[test]
fn a_cut_wire_goes_dead_loops_included() {
    let mut world = wire();
    world.lay([10, 0, 2], [40, 0, 4], "metal");
    world.lay([11, 0, 2], [39, 0, 3], "air");
    world.settle(30);
    assert!(world.is([25, 0, 4], Electrified));
    world.place([3, 0, 1], "air");
    let ticks = world.until(200, |world| world.cells_in(Electrified) == 3);
    println!("a cut wire is dead after {ticks:?} ticks");
    assert!(ticks.is_some());
    world.settle(10);
    assert!((4..=100).all(|x| world.cell([x, 0, 1]).charge == 0.0));
}

#[test]
fn one_battery_electrifies_32_cells_of_a_moat() {
    let mut world = solid("stone", [80, 2, 3], "");
    world.lay([1, 1, 1], [79, 1, 1], "water");
    world.place([0, 1, 1], "battery");
    world.settle(30);
    assert!((1..=32).all(|x| world.is([x, 1, 1], Electrified)));
}

#[test]
fn charge_and_poison_with_no_source_vanish() {
    for material in ["metal", "water", "flesh"] {
        let mut world = solid(material, [6, 6, 6], "");
        let body = world.add(json!({ "material": "flesh", "at": [3, 6.4, 3], "states": ["electrified", "poisoned"] }));
        world.command(json!({ "do": "fill", "from": [0, 0, 0], "to": [5, 5, 5], "charge": 1, "poison": 1 }));
        world.settle(60);
        assert!(world.bounds().unwrap().cells().all(|at| world.cell(at).charge + world.cell(at).poison == 0.0));
        assert_eq!(world.body(body).map(|body| body.charge + body.poison), Ok(0.0));
    }
}

#[test]
fn a_vat_poisons_what_touches_it_and_no_more_and_sleeps() {
    let mut world = solid("dirt", [9, 1, 1], "");
    world.place([0; 3], "poison");
    world.settle(30);
    assert!(world.is([1, 0, 0], Poisoned) && !world.is([3, 0, 0], Poisoned));
}
