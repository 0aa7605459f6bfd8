//! `explain` names the first thing that keeps a cell or a body from burning.

use std::assert_matches;

use emberfield::Explanation::{self, *};
use emberfield::{Rules, World};
use serde_json::json;

use crate::stage::*;

/// Why a cell and a body of wood do not burn, after a command to each.
fn reasons(document: &str, command: &str) -> [Explanation; 2] {
    let mut world = solid("wood", [1, 1, 1], document);
    let body = world.ball("wood", [0.5; 3]);
    world.command(json!({ "do": command, "at": [0, 0, 0] }));
    world.command(json!({ "do": command, "body": body }));
    [world.explain([0; 3]).unwrap(), world.explain(body).unwrap()]
}

#[test]
fn cells_and_bodies_give_each_reason() {
    let ignition = Rules::elements().material("wood").unwrap().ignition;
    let cases = [
        ("", "ignite", Burning),
        ("", "douse", Wet),
        ("", "extinguish", TooCool { temperature: 18.0, ignition }),
        ("settings.fire = false", "ignite", FireOff),
        ("material = { id = 'wood', flammable = false }", "ignite", NotFlammable),
        ("material = { id = 'wood', fuel = 0 }", "ignite", NoFuel),
        ("protect = { id = 'all', from = [0, 0, 0], to = [1, 1, 1] }", "ignite", Protected),
    ];
    for (document, command, reason) in cases {
        assert_eq!(reasons(document, command), [reason; 2]);
    }
    assert_eq!(reasons("hook = { id = 'ward', hook = 'enter', cancel = true }", "ignite"), [Burning, CancelledByHook]);
}

#[test]
fn what_is_not_loaded_says_so() {
    assert_eq!(void("").explain([0; 3]), Ok(NotLoaded));
}

#[test]
fn what_is_behind_a_wall_from_a_fire_is_shielded() {
    let mut world = solid("wood", [3, 1, 1], "");
    world.ignite([0; 3]).unwrap();
    assert_matches!(world.explain([2, 0, 0]), Ok(TooCool { .. }));
    world.place([1, 0, 0], "stone");
    assert_eq!(world.explain([2, 0, 0]), Ok(Shielded));
}

#[test]
fn timed_fire_has_reasons_of_its_own() {
    let mut world: World = world_of(Rules::fire_manager(), Some([5, 1, 1]), "");
    world.lay([0; 3], [3, 0, 0], "wood");
    world.place([4, 0, 0], "water");
    world.ignite([0; 3]).unwrap();
    world.extinguish([0; 3]).unwrap();
    world.ignite([1, 0, 0]).unwrap();
    assert_eq!(
        [0, 1, 2, 3, 4].map(|x| world.explain([x, 0, 0]).unwrap()),
        [Smoking, Burning, NotLit, Wet, NotFlammable]
    );
}
