//! `enter` is asked once before a body takes a state, and `strike` before lightning hits.

use std::sync::{Arc, Mutex};

use emberfield::State::{self, Burning, Electrified, Hot};
use emberfield::{EventKind, Reply, World};
use serde_json::json;

use crate::stage::*;

/// Refuses `Burning`, and lists what it was asked about.
fn fireproof(world: &mut World) -> Arc<Mutex<Vec<State>>> {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let (log, caller) = (asked.clone(), std::thread::current().id());
    world.on_enter(move |enter| {
        assert_eq!(std::thread::current().id(), caller);
        log.lock().unwrap().push(enter.state);
        enter.state != Burning
    });
    asked
}

#[test]
fn enter_is_asked_once_and_holds_for_as_long_as_the_cause_lasts() {
    let mut world = solid("lava", [1, 1, 1], "");
    let (boss, asked) = (world.ball("flesh", [1.5, 0.5, 0.5]), fireproof(&mut world));
    assert_eq!(world.until(20 * SECOND, |world| world.is(boss, Burning)), None);
    assert_eq!(*asked.lock().unwrap(), [Hot, Burning]);
    assert_eq!(world.body(boss).unwrap().fuel, world.rules().material("flesh").unwrap().fuel);
    world.command(json!({ "do": "extinguish", "body": boss }));
    world.run(20 * SECOND);
    assert_eq!(*asked.lock().unwrap(), [Hot, Burning, Hot, Burning]);
}

#[test]
fn cells_never_run_a_hook() {
    let mut world = solid("wood", [3, 1, 1], "hook = { id = 'all', hook = 'enter', cancel = true }");
    let asked = fireproof(&mut world);
    world.ignite([0; 3]).unwrap();
    world.settle(300);
    assert_eq!((world.cells_of("ash"), asked.lock().unwrap().len()), (3, 0));
}

#[test]
fn burning_out_cannot_be_cancelled() {
    let mut world = void("");
    let log = world.add(json!({ "material": "wood", "at": [0, 0, 0], "states": ["burning"] }));
    world.on_enter(|_| false);
    world.settle(300);
    assert_eq!(world.made_of(log), "ash");
}

#[test]
fn a_document_hook_matches_by_body_state_and_material() {
    let cases = [
        ("body = 'boss', state = 'burning'", false),
        ("body = ['imp', 'boss'], material = ['wood', 'flesh']", false),
        ("body = 'imp'", true),
        ("body = 'boss', state = ['wet', 'frozen']", true),
        ("state = 'burning', material = 'wood'", true),
    ];
    for (matching, burns) in cases {
        let mut world =
            void(&format!("hook = {{ id = 'ward', hook = 'enter', match = {{ {matching} }}, cancel = true }}"));
        let boss = world.add(json!({ "name": "boss", "material": "flesh", "at": [0, 0, 0] }));
        world.ignite(boss).unwrap();
        assert_eq!(world.is(boss, Burning), burns, "{matching}");
    }
}

#[test]
fn a_strike_hook_changes_the_heat_or_cancels() {
    let documented = |answer| format!("hook = {{ id = 'rod', hook = 'strike', match.material = 'metal', {answer} }}");
    let answers = [(Some(50.0), documented("heat = 50")), (None, documented("cancel = true"))];
    for ((heat, document), by_closure) in answers.iter().flat_map(|answer| [(answer, false), (answer, true)]) {
        let (mut world, heat) = (solid("metal", [1, 1, 1], if by_closure { "" } else { document }), *heat);
        if by_closure {
            world.on_strike(move |strike| heat.map(|heat| strike.heat / 400.0 * heat));
        }
        assert_eq!(world.command(json!({ "do": "lightning", "at": [0, 0, 0] })), Reply::Count(heat.is_some().into()));
        assert_eq!(
            (world.cell([0; 3]).heat, world.is([0; 3], Electrified)),
            (18.0 + heat.unwrap_or(0.0), heat.is_some())
        );
        let event = heat.map(|heat| EventKind::Lightning { subject: [0; 3].into(), position: [0.5; 3], heat });
        assert_eq!(world.run(1), Vec::from_iter(event));
    }
}
