//! A rule acts from what matches `from` on what matches `to`, with the weight that range, falloff and walls give.

use emberfield::{CellPos, World};
use serde_json::json;

use crate::stage::*;

const SOURCE: CellPos = [5, 5, 5];

/// A cube of `inert` round one cell of `source`, under one rule.
fn under(settings: &str, rule: &str) -> World {
    let document = format!(
        "settings = {{ builtin_rules = false, altitude_cooling = 0, {settings} }}
        material = [
            {{ id = 'inert', conductivity = 0, cooling = 0 }},
            {{ id = 'source', extends = 'inert', tags = ['cursed'], metal = true }},
            {{ id = 'heavy', extends = 'inert', inertia = 4 }},
        ]
        rule = {{ id = 'mine', {rule} }}"
    );
    let mut world = solid("inert", [11; 3], &document);
    world.place(SOURCE, "source");
    world
}

fn poison_after_a_second<const N: usize>(mut world: World, offsets: [CellPos; N], expected: [f64; N]) {
    world.run(SECOND);
    for (offset, expected) in offsets.into_iter().zip(expected) {
        let poison = world.cell(offset.map(|part| part + 5)).poison;
        assert!((poison - expected).abs() < 0.01, "{poison} at {offset:?} is not {expected}");
    }
}

fn poisons(reach: &str) -> String {
    format!("from = {{ material = 'source' }}, add = {{ poison = 0.8 }}, {reach}")
}

#[test]
fn a_rule_with_no_range_acts_on_its_source_and_with_range_0_on_what_touches_it() {
    let offsets = [[0, 0, 0], [0, -1, 0], [1, 1, 0]];
    poison_after_a_second(under("", &poisons("")), offsets, [0.8, 0.0, 0.0]);
    poison_after_a_second(under("", &poisons("range = 0")), offsets, [0.0, 0.8, 0.0]);
    poison_after_a_second(under("", &poisons("range = 0.2")), offsets, [0.0, 0.8, 0.0]);
}

#[test]
fn falloff_is_one_less_distance_over_range_and_at_least_half_across_a_face() {
    let offsets = [[1, 0, 0], [1, 1, 0], [0, 0, 2], [3, 0, 0]];
    let expected = [1.0, 2.0_f64.sqrt(), 2.0, 3.0].map(|distance| 0.8 * (1.0 - distance / 3.0));
    poison_after_a_second(under("cell_reach = 4", &poisons("range = 3, falloff = true")), offsets, expected);
    poison_after_a_second(under("", &poisons("range = 1.2, falloff = true")), offsets, [0.4, 0.0, 0.0, 0.0]);
}

#[test]
fn range_is_in_metres_and_capped_by_cell_reach() {
    let offsets = [[2, 0, 0], [3, 0, 0], [4, 0, 0]];
    poison_after_a_second(under("", &poisons("range = 50")), offsets, [0.8, 0.0, 0.0]);
    poison_after_a_second(under("cell_reach = 4, cell_size = 0.5", &poisons("range = 1.5")), offsets, [0.8, 0.8, 0.0]);
}

#[test]
fn walls_shield_unless_some_shortest_path_is_open() {
    let mut world = under("", &poisons("range = 2"));
    world.place([6, 5, 5], "stone");
    world.place([5, 6, 5], "stone");
    poison_after_a_second(world, [[1, 0, 0], [2, 0, 0], [1, 1, 0], [1, 0, 1]], [0.8, 0.0, 0.0, 0.8]);
}

#[test]
fn a_selector_needs_all_of_its_keys_and_any_of_a_list() {
    let cases = [
        ("tag = 'cursed'", true),
        ("tag = ['blessed', 'cursed']", true),
        ("prop = 'metal', state = ['wet', 'burning']", true),
        ("prop = 'metal', state = 'burning'", false),
        ("prop = 'flammable'", false),
        ("material = ['wood', 'source'], not_state = 'hot'", true),
        ("not_state = 'wet'", false),
        ("not_tag = 'cursed'", false),
        ("not_material = ['wood', 'source']", false),
        ("not_material = 'wood'", true),
    ];
    for ((selector, matches), side) in cases.into_iter().flat_map(|case| [(case, "from"), (case, "to")]) {
        let mut world = under("", &format!("{side} = {{ {selector} }}, add = {{ poison = 1 }}"));
        world.command(json!({ "do": "douse", "at": SOURCE }));
        let body = world.add(json!({ "material": "source", "at": [50, 0, 0], "states": ["wet"] }));
        world.step();
        let poisoned = [world.cell(SOURCE).poison, world.body(body).unwrap().poison].map(|poison| poison > 0.0);
        assert_eq!(poisoned, [matches; 2], "{side}: {selector}");
    }
}

#[test]
fn added_heat_is_divided_by_inertia_and_stops_at_up_to() {
    let mut world = under("", "from = { tag = 'cursed' }, range = 0, add = { heat = 100 }, up_to = 150");
    world.place([4, 5, 5], "heavy");
    world.command(json!({ "do": "apply", "at": [5, 4, 5], "add": { "heat": 482 } }));
    world.run(SECOND);
    assert_near(world.cell([6, 5, 5]).heat, 118.0, 0.5);
    assert_near(world.cell([4, 5, 5]).heat, 43.0, 0.5);
    world.settle(10);
    assert_eq!([[6, 5, 5], [4, 5, 5], [5, 4, 5]].map(|cell| world.cell(cell).heat), [150.0, 150.0, 500.0]);
}

#[test]
fn conduct_raises_a_target_to_its_strongest_source_less_the_loss() {
    let mut world = under("", "from = { state = 'poisoned' }, range = 0, conduct = { poison = 0.25 }");
    world.place(SOURCE, "poison");
    poison_after_a_second(world, [[1, 0, 0], [1, 1, 0], [3, 0, 0], [4, 0, 0]], [0.75, 0.5, 0.25, 0.0]);
}

#[test]
fn a_range_to_a_body_is_measured_to_its_surface() {
    let mut world = under("", &poisons("range = 2, falloff = true"));
    let near_cell = world.add(json!({ "material": "inert", "at": [7.5, 5.5, 5.5], "radius": 1 }));
    world.add(json!({ "material": "source", "at": [50, 0, 0], "radius": 1 }));
    let near_body = world.add(json!({ "material": "inert", "at": [53, 0, 0], "radius": 0.5 }));
    world.run(SECOND);
    assert_near(world.body(near_cell).unwrap().poison, 0.8 * (1.0 - 1.0 / 2.0), 0.01);
    assert_near(world.body(near_body).unwrap().poison, 0.8 * (1.0 - 1.5 / 2.0), 0.01);
}

#[test]
fn forty_selectors_that_agree_on_a_chunk_are_told_apart_once_a_cell_turns_into_what_one_of_them_selects() {
    let rule = |number: u32| {
        let from = json!({ "material": ["glass", format!("melt{number}")] });
        json!({ "id": format!("rule{number}"), "from": from, "add": { "poison": f64::from(number) / 50.0 } })
    };
    let thawing = json!({ "id": "frost", "melts_into": "melt37", "melt_at": 0 });
    let materials: Vec<_> = (1..=40).map(|number| json!({ "id": format!("melt{number}") })).chain([thawing]).collect();
    let rules: Vec<_> = (1..=40).map(rule).collect();
    let document = json!({ "settings": { "builtin_rules": false }, "material": materials, "rule": rules });
    let mut world = air([8, 32, 8], &document.to_string());
    // The glass is swept before the frost melts, and after.
    let (below, frost, above) = ([1, 1, 1], [1, 14, 1], [1, 30, 1]);
    [(below, "glass"), (frost, "frost"), (above, "glass")]
        .into_iter()
        .for_each(|(cell, material)| world.place(cell, material));
    world.command(json!({ "do": "apply", "at": frost, "add": { "heat": 100 } }));
    world.run(1);
    assert_eq!(world.made_of(frost), "melt37");
    [below, above]
        .into_iter()
        .for_each(|glass| assert_near(world.cell(glass).poison, 820.0 / 50.0 / SECOND as f64, 0.01));
    world.run(SECOND);
    assert_near(world.cell(frost).poison, 37.0 / 50.0, 0.01);
}

#[test]
fn a_source_that_melts_conducts_the_level_that_it_had_before_at_any_height() {
    let document = "settings = { builtin_rules = false }
        material = { id = 'cell', holds = { charge = 0.5 }, melts_into = 'battery', melt_at = 50 }
        rule = { id = 'mine', from = { state = 'electrified' }, to = { material = 'metal' }, conduct = { charge = 0.1 } }";
    for y in 0..9 {
        let mut world = air([3, 10, 3], document);
        world.place([1, y, 1], "cell");
        world.place([1, y + 1, 1], "metal");
        world.command(json!({ "do": "apply", "at": [1, y, 1], "add": { "heat": 100 } }));
        world.run(1);
        assert_eq!(world.made_of([1, y, 1]), "battery");
        assert_near(world.cell([1, y + 1, 1]).charge, 0.4, 0.001);
    }
}

#[test]
fn a_rule_that_drains_everything_keeps_its_place_among_the_others() {
    let all = "add = { poison = -4 }";
    let some = "from = { material = 'source' }, add = { poison = -20 }, up_to = 0.5";
    let feeds = "from = { material = 'source' }, add = { poison = 20 }";
    for ([first, second], expected) in
        [([all, all], 0.6), ([all, some], 0.5), ([some, all], 0.3), ([all, feeds], 1.0), ([feeds, all], 0.8)]
    {
        let mut world = under("", first);
        world.define(&format!("rule = {{ id = 'next', {second} }}")).unwrap();
        world.command(json!({ "do": "fill", "from": SOURCE, "to": SOURCE, "material": "source", "poison": 1 }));
        world.step();
        assert_near(world.cell(SOURCE).poison, expected, 1e-9);
    }
}
