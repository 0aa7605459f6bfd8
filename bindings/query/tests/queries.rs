//! A query or a record says what the kernel's own call says, and a bad query is refused by name.

use emberfield::{BodyDef, Command, MaterialId, Rules, World};
use emberfield_query::{EventRecord, EventType, Query, SubjectType};
use serde_json::{Value, json};

fn ask(world: &World, query: Value) -> emberfield::Result<Value> {
    Query::parse(&query.to_string())?.answer(world)
}

fn floor() -> World {
    let mut world = World::new(Rules::elements(), [8, 4, 8]).unwrap();
    world.fill([0, 0, 0], [7, 0, 7], world.material("wood").unwrap()).unwrap();
    world
}

#[test]
fn the_census_counts_by_name() {
    let mut world = floor();
    world.ignite([1, 0, 1]).unwrap();
    let census = ask(&world, json!({ "ask": "census" })).unwrap();
    assert_eq!(census["materials"], json!({ "air": 8 * 3 * 8, "wood": 8 * 8 }));
    assert_eq!(census["states"]["burning"], 1);
}

#[test]
fn a_body_is_found_by_name_or_id_until_it_is_gone() {
    let mut world = floor();
    let id = world.spawn(&BodyDef::new("oil", [4.0, 2.0, 4.0], 0.5).named("barrel")).unwrap();
    assert_eq!(ask(&world, json!({ "ask": "body", "body": "barrel" })).unwrap()["id"], id.0);
    assert_eq!(ask(&world, json!({ "ask": "explain", "subject": id })).unwrap()["reason"], "too_cool");
    world.despawn(id).unwrap();
    assert_eq!(ask(&world, json!({ "ask": "body", "body": id })), Err(emberfield::Error::StaleBody(id.0)));
}

#[test]
fn a_misspelt_query_names_the_nearest_one() {
    let error = ask(&floor(), json!({ "ask": "cencus" })).unwrap_err();
    assert!(error.to_string().contains("did you mean `census`"), "{error}");
}

#[test]
fn cells_far_outside_any_world_are_void() {
    let world = floor();
    for at in [[i32::MIN; 3], [i32::MAX; 3]] {
        assert_eq!(ask(&world, json!({ "ask": "cell", "at": at })).unwrap()["material"], MaterialId::VOID.0);
        assert_eq!(ask(&world, json!({ "ask": "explain", "subject": at })).unwrap()["reason"], "not_loaded");
        assert_eq!(ask(&world, json!({ "ask": "exposed", "at": at })).unwrap(), false);
    }
}

#[test]
fn records_carry_their_events_numbers() {
    let mut world = floor();
    let tnt = world.material("tnt").unwrap();
    let barrel = world.spawn(&BodyDef::new("oil", [4.0, 2.0, 4.0], 0.5)).unwrap();
    world.ignite(barrel).unwrap();
    world.set_cells(&[([1, 2, 3], tnt)], false).unwrap();
    world.apply(Command::Light { at: [1, 2, 3], fuse: Some(9) }).unwrap();
    world.step();
    let records: Vec<_> = world.events().iter().map(|event| EventRecord::new(event, &world)).collect();
    let first = |kind| *records.iter().find(|record| record.kind == kind).unwrap();
    let (state, lit) = (first(EventType::State), first(EventType::Lit));
    assert_eq!((state.subject, state.body, state.state, state.on), (SubjectType::Body, barrel.0, 1, true));
    assert_eq!((bytemuck::cast(lit.cell), lit.from, lit.fuse), ([1, 2, 3], tnt.0, 9));
}
