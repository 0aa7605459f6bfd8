//! Bad or oversized input gets a typed error, changes nothing, and never panics.

use std::assert_matches;

use emberfield::State::Burning;
use emberfield::command::{Explode, Fill, Launch, Target};
use emberfield::rules::Amounts;
use emberfield::{BodyDef, BodyId, CellBox, Command, Error, MaterialId, Rules, World, limits};
use serde_json::{Value, json};

use crate::stage::*;

#[track_caller]
fn assert_over_limit<T: std::fmt::Debug>(result: Result<T, Error>) {
    let error = result.unwrap_err();
    assert_matches!(error.cause(), Error::Limit { .. }, "{error}");
}

#[test]
fn a_refused_command_changes_nothing() {
    let documents = [
        json!({ "do": "fill", "from": [0, 0, 0], "to": [8, 0, 0], "material": "stone" }),
        json!({ "do": "fill", "from": [0, 0, 0], "to": [1, 0, 0], "material": "stone", "water": 2 }),
        json!({ "do": "fill", "from": [0, 0, 0], "to": [1, 0, 0], "mix": { "stone": 1, "cheese": 1 } }),
        json!({ "do": "set_cells", "material": "stone", "cells": [[0, 0, 0], [-1, 0, 0]] }),
        json!({ "do": "write", "from": [0, 0, 0], "to": [1, 0, 0], "materials": [1, 999] }),
        json!({ "do": "write", "from": [0, 0, 0], "to": [1, 0, 0], "materials": [1] }),
        json!({ "do": "reload", "bytes": [1, 2, 3] }),
        json!({ "do": "define", "settings": { "temperature": 5 }, "material": { "id": "new", "burns_into": "cheese" } }),
        json!({ "do": "remove", "rule": "fire_spreads", "material": "grass" }),
        json!({ "do": "remove", "material": "air" }),
        json!({ "do": "set", "temperature": 5, "cell_reach": 5 }),
        json!({ "do": "spawn", "name": "imp", "material": "wood", "at": [0, 0, 0] }),
        json!({ "do": "spawn", "material": "wood", "at": [0, 0, 0], "radius": 33 }),
        json!({ "do": "spawn", "at": [0, 0, 0] }),
        json!({ "do": "set_body", "name": "imp", "at": [1, 1, 1], "states": ["hot"] }),
        json!({ "do": "move", "body": "imp", "to": [1e300, 0, 0] }),
        json!({ "do": "ignite" }),
        json!({ "do": "ignite", "at": [0, 1, 0], "body": "imp" }),
        json!({ "do": "ignite", "at": [0, 1, 0], "delay": -1 }),
        json!({ "do": "ignite", "body": "imp", "range": 3 }),
        json!({ "do": "apply", "at": [0, 1, 0] }),
        json!({ "do": "apply", "at": [0, 1, 0], "add": { "heat": 1e300 }, "delay": 1 }),
        json!({ "do": "explode", "at": [0, 1, 0], "power": 65 }),
        json!({ "do": "switch", "name": "fan", "on": true }),
        json!({ "do": "raise_lava", "from": [0, 0, 0], "to": [7, 4, 7], "level": 3, "material": "magma" }),
    ];
    let nan = Amounts { heat: Some(f64::NAN), ..Amounts::default() };
    let in_code = [
        Command::Apply(Target { add: nan, ..[0; 3].into() }),
        Command::Ignite(Target { delay: f64::NAN, ..[0; 3].into() }),
        Command::Spawn(BodyDef::new("wood", [0.0, f64::NAN, 0.0], 1.0)),
        Command::Spawn(BodyDef::new("wood", [0.0; 3], f64::NAN)),
        Command::Spawn(BodyDef::new(MaterialId::VOID, [0.0; 3], 1.0)),
        Command::Explode(Explode { at: Some([0; 3]), power: f64::NAN, ..Explode::default() }),
        Command::Launch(Launch { velocity: [f64::INFINITY; 3], ..Launch::default() }),
        Command::Fill(Fill { heat: Some(emberfield::command::Draw::Exactly(f64::NAN)), ..Fill::default() }),
        Command::Despawn { body: BodyId(u64::MAX).into() },
    ];
    let mut world = plain(8, "");
    world.add(json!({ "name": "imp", "material": "flesh", "at": [4, 3, 4] }));
    world.settle(1);
    let before = world.save().unwrap();
    for command in documents.iter().map(|command| Command::parse(&command.to_string()).unwrap()).chain(in_code) {
        assert!(world.apply(command.clone()).is_err(), "{command:?}");
        assert!(world.save().unwrap() == before && world.is_at_rest(), "{command:?}");
    }
    assert!(world.schedule(5, Command::Apply(Target { add: nan, ..[0; 3].into() })).is_err());
}

#[test]
fn a_world_too_large_or_empty_is_refused() {
    assert_over_limit(World::new(Rules::elements(), [1 << 26; 3]));
    assert_over_limit(World::new(Rules::elements(), [100_000, 256, 100_000]));
    assert!(
        World::new(Rules::elements(), [8, 0, 8]).is_err() && World::new(Rules::elements(), [u32::MAX, 1, 1]).is_err()
    );
    let (mut world, most) = (void(""), limits::COORDINATE);
    assert_over_limit(world.load([-most; 3], [most; 3]));
    assert_matches!(world.load([most; 3], [most + 1; 3]), Err(Error::OutsideWorld { .. }));
}

#[test]
fn too_many_definitions_are_refused() {
    let many = |kind: &str, count: usize, entry: &dyn Fn(usize) -> Value| {
        let entries = (0..count).map(|number| {
            let mut entry = entry(number);
            entry["id"] = format!("n{number}").into();
            entry
        });
        Rules::elements().with(&json!({ kind: entries.collect::<Value>() }).to_string())
    };
    let room = limits::RULES - Rules::elements().rules.len();
    assert!(many("rule", room, &|_| json!({ "add": { "heat": 1 } })).is_ok());
    assert_over_limit(many("rule", room + 1, &|_| json!({ "add": { "heat": 1 } })));
    assert_over_limit(many(
        "rule",
        limits::SIGNALS,
        &|n| json!({ "range": 3.0 + n as f64 / 9.0, "add": { "heat": 1 } }),
    ));
    assert_over_limit(many("material", limits::MATERIALS + 1, &|_| json!({})));
    assert_over_limit(many("zone", limits::PLACES + 1, &|_| json!({ "from": [0, 0, 0], "to": [1, 1, 1] })));
}

#[test]
fn a_document_too_long_or_too_deep_is_refused() {
    assert_over_limit(Rules::elements().with(&" ".repeat(limits::DOCUMENT_BYTES + 1)));
    let (open, close) = ("[".repeat(100_000), "]".repeat(100_000));
    for text in
        [format!("rule = {open}{close}"), format!("{{ \"rule\": {open}{close} }}"), "a.".repeat(100_000) + "a = 1"]
    {
        assert!(Rules::elements().with(&text).is_err());
    }
    assert!(void("").attempt(json!({ "do": "set", "key": "a.".repeat(100_000), "value": 1 })).is_err());
}

#[test]
fn too_many_projectiles_are_refused() {
    let mut world = void("");
    (0..limits::PROJECTILES).for_each(|_| _ = world.apply(Command::Launch(Launch::default())).unwrap());
    assert_over_limit(world.apply(Command::Launch(Launch::default())));
}

#[test]
fn too_many_pending_commands_are_refused() {
    let mut world = void("");
    let mut schedule = || world.schedule(9, Command::Launch(Launch::default()));
    (0..limits::PENDING_COMMANDS).for_each(|_| schedule().unwrap());
    assert_over_limit(schedule());
}

#[test]
#[ignore = "needs 3 GB"]
fn too_many_bodies_are_refused() {
    let (mut world, body) = (void(""), BodyDef::new("stone", [0.0; 3], 0.5));
    let last = (0..limits::BODIES).map(|_| world.spawn(&body).unwrap()).max().unwrap();
    assert_over_limit(world.spawn(&body));
    world.despawn(last).unwrap();
    assert!(world.spawn(&body).is_ok());
}

#[test]
fn a_huge_range_visits_only_the_loaded_cells() {
    let (mut world, most) = (void(""), limits::COORDINATE);
    world.place([-most; 3], "wood");
    world.place([most; 3], "wood");
    assert_eq!(world.ignite(Target::around([0; 3], u32::MAX)), Ok(2));
    assert_eq!(world.cells_in(Burning), 2);
    world.command(json!({ "do": "raise_lava", "from": ([-most; 3]), "to": ([most; 3]), "level": 0, "material": "lava", "round": true }));
    world.settle(300);
    assert_eq!(world.cells_of("ash"), 2);
    world.unload([-most; 3], [most; 3]).unwrap();
    assert_eq!(world.stats().chunks, 0);
}

#[test]
fn queries_answer_at_any_coordinates() {
    let mut world = plain(4, "settings.weather = 'rain'");
    world.run(SECOND);
    let ends = [i32::MIN, -1, 7, i32::MAX];
    for cell in ends.into_iter().flat_map(|x| ends.into_iter().flat_map(move |y| ends.map(|z| [x, y, z]))) {
        assert_eq!(
            (world.cell(cell).material, world.explain(cell)),
            (MaterialId::VOID, Ok(emberfield::Explanation::NotLoaded))
        );
        assert!(!world.is_exposed(cell) && !world.is_explosive(cell) && world.ambient(cell) >= -273.2);
        assert_eq!(world.count_in_state(Burning, CellBox::around(cell, 3)), 0);
        let mut read = [MaterialId::AIR];
        assert!(world.read_materials(cell, cell, &mut read).is_err() || read == [MaterialId::VOID]);
        assert!(world.read_materials([i32::MIN; 3], [i32::MAX; 3], &mut read).is_err());
        assert!(world.ignite(cell).is_err());
        assert_eq!(world.command(json!({ "do": "light", "at": cell })), emberfield::Reply::Lit(false));
    }
    for metres in [f64::NAN, f64::INFINITY, -1e300] {
        assert!(world.temperature_at([metres; 3]).is_err() && world.witnesses([metres; 3]).is_err());
        assert_eq!(world.ground_height(metres, metres), None);
    }
}

#[test]
fn everything_works_at_the_furthest_coordinates() {
    for sign in [1, -1] {
        let (mut world, corner) = (void("settings.altitude_cooling = 0"), [sign * limits::COORDINATE; 3]);
        world.lay(corner.map(|part| part - 3 * sign), corner, "wood");
        let body = world.add(json!({ "material": "flesh", "at": corner, "radius": limits::BODY_RADIUS }));
        world.command(json!({ "do": "explode", "at": corner, "power": 3, "fire": true }));
        world.command(json!({ "do": "lightning", "body": body }));
        world.settle(400);
        assert_eq!(world.cells_of("wood"), 0);
    }
}

#[test]
fn a_fire_that_would_pass_the_memory_budget_gives_an_error_and_a_world_that_can_be_saved() {
    let mut world = solid("oil", [256, 32, 256], "settings.memory_budget = 2");
    world.ignite([128, 16, 128]).unwrap();
    let refusal = (0..60 * SECOND).find_map(|_| world.try_step().err());
    assert_over_limit(refusal.map_or(Ok(()), Err));
    let (tick, hash) = (world.tick(), world.hash());
    assert!(world.try_step().is_err() && (world.tick(), world.hash()) == (tick, hash));
    let mut resumed = World::from_save(&world.save().unwrap()).unwrap();
    assert_eq!(resumed.hash(), hash);
    resumed.define("settings.memory_budget = 100").unwrap();
    assert_eq!(resumed.try_step(), Ok(()));
}
