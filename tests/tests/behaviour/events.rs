//! Events are read after the step, in one fixed order. Cells report only the kinds that are asked for.

use emberfield::State::{Burning, Hot};
use emberfield::command::Target;
use emberfield::{Command, EventKind, Subject, Threads, World};
use serde_json::json;

use crate::stage::*;

/// The events of a piece of wood from its lighting until it is cold ash.
fn life_of(subject: Subject, position: [f64; 3]) -> Vec<EventKind> {
    let state = |state, on| EventKind::State { subject, state, on };
    vec![
        state(Burning, true),
        state(Hot, true),
        EventKind::Burnt { subject, into: Some("ash".into()), position, radius: 0.5 },
        EventKind::Material { subject, from: "wood".into(), to: "ash".into() },
        state(Burning, false),
        state(Hot, false),
    ]
}

fn lit_cell(kinds: &str) -> World {
    let mut world = solid("wood", [1, 1, 1], &format!("settings.cell_events = [{kinds}]"));
    world.ignite([0; 3]).unwrap();
    world
}

#[test]
fn a_body_and_a_cell_tell_the_same_story() {
    let mut world = void("");
    let log = world.ball("wood", [1.0, 2.0, 3.0]);
    world.ignite(log).unwrap();
    assert_eq!(world.run(60 * SECOND), life_of(log.into(), [1.0, 2.0, 3.0]));
    assert_eq!(lit_cell("'state', 'material', 'burnt'").run(60 * SECOND), life_of([0; 3].into(), [0.5; 3]));
}

#[test]
fn cell_events_are_opt_in_by_kind() {
    assert_eq!(lit_cell("").run(60 * SECOND), []);
    for (kind, count) in [("state", 4), ("material", 1), ("burnt", 1), ("cell", 1)] {
        let events = lit_cell(&format!("'{kind}'")).run(60 * SECOND);
        let kinds: Vec<_> = events.iter().map(|event| json!(event)["kind"].clone()).collect();
        assert_eq!(kinds, vec![kind; count]);
    }
}

#[test]
fn an_event_has_its_tick_kind_and_name_and_lasts_one_step() {
    let mut world = void("");
    let imp = world.add(json!({ "name": "imp", "material": "flesh", "at": [0, 0, 0] }));
    world.schedule(3, Command::Electrify(imp.into())).unwrap();
    assert_eq!(world.run(3), []);
    world.step();
    let expected =
        json!([{ "tick": 3, "kind": "state", "subject": imp, "state": "electrified", "on": true, "name": "imp" }]);
    assert_eq!(json!(world.events()), expected);
    assert_eq!(world.run(1), []);
}

#[test]
fn cells_report_by_y_then_z_then_x_whatever_the_chunks() {
    let mut world = solid("grass", [34, 2, 34], "settings.cell_events = ['burnt']");
    world.ignite(Target::around([0; 3], 40)).unwrap();
    let subjects: Vec<_> = world.run(10 * SECOND).iter().filter_map(EventKind::subject).collect();
    assert!(subjects.into_iter().eq(world.bounds().unwrap().cells().map(Subject::Cell)));
}

#[test]
fn events_are_the_same_on_any_thread_count() {
    let events = |threads| {
        let mut world = plain(40, "settings.cell_events = ['state', 'material', 'burnt', 'cell']");
        world.set_threads(Threads::Count(threads)).unwrap();
        world.set_chaos(Some(threads as u64));
        for number in 0..600 {
            world.ball("cloth", [f64::from(number % 25) * 1.6, 2.5, f64::from(number / 25) * 1.6]);
        }
        world.ignite([31, 1, 31]).unwrap();
        world.run(7 * SECOND)
    };
    let alone = events(1);
    assert!(alone.len() > 1000 && alone == events(3));
}

#[test]
fn scheduled_commands_run_in_order_and_a_refused_one_is_an_event() {
    let mut world = air([1, 1, 1], "");
    for material in ["stone", "wod", "glass"] {
        let fill = json!({ "do": "fill", "from": [0, 0, 0], "to": [0, 0, 0], "material": material });
        world.schedule(2, Command::parse(&fill.to_string()).unwrap()).unwrap();
    }
    assert_eq!((world.run(2), world.is_at_rest(), world.made_of([0; 3])), (vec![], false, "air"));
    let error = "material: unknown material `wod`; did you mean `wood`?".into();
    assert_eq!(world.run(1), [EventKind::Failed { command: "fill".into(), error }]);
    assert_eq!(world.made_of([0; 3]), "glass");
    assert!(world.schedule(2, Command::ClearProjectiles {}).is_err());
}
