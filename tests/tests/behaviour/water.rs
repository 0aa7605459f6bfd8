//! Water wets and puts out, ice comes and goes with the temperature, and nothing latches.

use emberfield::State::{self, Burning, Cold, Electrified, Frozen, Hot, Poisoned, Wet};
use emberfield::States;
use serde_json::json;

use crate::stage::*;

#[test]
fn states_are_thresholds() {
    let cases: [(_, &[State]); 10] = [
        (json!({ "water": 0.299, "charge": 0.199, "poison": 0.199, "heat": 40 }), &[]),
        (json!({ "water": 0.3 }), &[Wet]),
        (json!({ "charge": 0.2 }), &[Electrified]),
        (json!({ "poison": 0.2 }), &[Poisoned]),
        (json!({ "heat": 40.125 }), &[Hot]),
        (json!({ "heat": 2 }), &[]),
        (json!({ "heat": 1.875 }), &[Cold]),
        (json!({ "heat": -5 }), &[Cold]),
        (json!({ "heat": 0.125, "water": 1 }), &[Wet, Cold]),
        (json!({ "heat": 0, "water": 1 }), &[Wet, Frozen, Cold]),
    ];
    let mut world = air([1, 1, 1], "");
    for (mut fill, states) in cases {
        let rest = json!({ "do": "fill", "from": [0, 0, 0], "to": [0, 0, 0], "material": "stone" });
        fill.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
        world.command(fill.clone());
        assert_eq!(world.cell([0; 3]).states, States::from_iter(states.iter().copied()), "{fill}");
    }
}

#[test]
fn wet_wood_resists_dries_beside_a_fire_and_then_burns() {
    let catches_after = |wet: bool| {
        let mut world = air([5, 3, 3], "");
        world.lay([1, 1, 1], [2, 1, 1], "wood");
        if wet {
            world.command(json!({ "do": "douse", "at": [2, 1, 1] }));
        }
        world.ignite([1, 1, 1]).unwrap();
        let ticks = world.until(30 * SECOND, |world| world.is([2, 1, 1], Burning)).unwrap();
        assert!(!world.is([2, 1, 1], Wet));
        ticks
    };
    let [dry, wet] = [false, true].map(catches_after);
    println!("dry wood catches after {dry} ticks, and wet wood after {wet}");
    assert!(wet >= dry + SECOND, "{wet} against {dry}");
}

#[test]
fn douse_puts_out_and_wets() {
    let mut world = solid("wood", [1, 1, 1], "");
    world.ignite([0; 3]).unwrap();
    world.command(json!({ "do": "douse", "at": [0, 0, 0] }));
    assert_eq!(world.cell([0; 3]).states, Wet.into());
    world.settle(120);
    assert_eq!((world.made_of([0; 3]), world.cell([0; 3]).water), ("wood", 0.0));
}

#[test]
fn water_put_beside_a_fire_ends_it() {
    let mut world = air([3, 3, 3], "");
    world.place([1; 3], "wood");
    world.ignite([1; 3]).unwrap();
    world.run(2 * SECOND);
    world.place([0, 1, 1], "water");
    world.settle(300);
    assert_eq!(world.made_of([1; 3]), "wood");
}

#[test]
fn a_pond_wets_its_bank_a_few_cells_deep_and_not_the_air() {
    let mut world = air([12, 2, 1], "");
    world.lay([0; 3], [11, 0, 0], "dirt");
    world.place([0; 3], "water");
    world.settle(30);
    assert!(world.is([1, 0, 0], Wet) && !world.is([0, 1, 0], Wet));
    assert_eq!(world.cell([5, 0, 0]).water, 0.0);
}

#[test]
fn a_block_of_ice_melts_and_does_not_freeze_the_pond() {
    for edge in [1, 4] {
        let mut world = solid("water", [12, 8, 12], "");
        world.lay([4, 2, 4], [3 + edge, 1 + edge, 3 + edge], "ice");
        let block = world.cells_of("ice");
        world.run(SECOND);
        assert_eq!((world.cells_of("ice"), world.cells_in(Frozen)), (block, block));
        assert_eq!(world.until(60 * SECOND, |world| world.cells_in(Frozen) > block), None);
        world.settle(300);
        assert_eq!(world.cells_of("water"), 12 * 8 * 12);
    }
}

#[test]
fn snow_melts_into_water() {
    let mut world = solid("snow", [2, 2, 2], "");
    world.settle(300);
    assert_eq!(world.cells_of("water"), 8);
}

#[test]
fn salt_water_freezes_at_a_lower_point() {
    let mut world = solid("water", [9, 1, 1], "settings.temperature = -1");
    world.lay([4, 0, 0], [8, 0, 0], "salt_water");
    world.settle(60);
    assert_eq!([world.made_of([0; 3]), world.made_of([8, 0, 0])], ["ice", "salt_water"]);
    world.command(json!({ "do": "set", "temperature": -3 }));
    world.settle(60);
    assert_eq!(world.cells_of("ice"), 9);
}

#[test]
fn freeze_turns_water_to_ice_for_a_while() {
    let mut world = solid("water", [5, 1, 5], "");
    world.command(json!({ "do": "freeze", "at": [2, 0, 2], "range": 1 }));
    world.run(2 * SECOND);
    assert_eq!(world.cells_of("ice"), 9);
    world.settle(300);
    assert_eq!(world.cells_of("ice"), 0);
}

#[test]
fn lava_melts_ice_sooner() {
    let melts_after = |neighbour| {
        let mut world = solid("ice", [2, 1, 1], "");
        world.place([1, 0, 0], neighbour);
        world.until(300 * SECOND, |world| world.made_of([0; 3]) == "water").unwrap()
    };
    assert!(melts_after("lava") * 10 < melts_after("stone"));
}
