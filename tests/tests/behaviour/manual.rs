//! The manual is true: its examples load, and its tables hold the kernel's numbers.

use std::collections::BTreeSet;

use emberfield::rules::{Source, decode};
use emberfield::{Command, Rules, limits};
use serde_json::{Value, json};

use crate::stage::*;

const RULES: &str = include_str!("../../../docs/rules.md");
const LIMITS: &str = include_str!("../../../docs/limits.md");
const OTHER_PAGES: [&str; 6] = [
    include_str!("../../../docs/elements.md"),
    include_str!("../../../docs/bodies.md"),
    include_str!("../../../docs/timed-fire.md"),
    include_str!("../../../docs/explosions.md"),
    include_str!("../../../docs/wind.md"),
    include_str!("../../../docs/why-nothing-burns.md"),
];

/// Runs a document with a scene's `fill`, `body` and `command` sections.
fn run_example(text: &str) -> emberfield::Result<()> {
    let mut tree = Source::parse(text)?.tree;
    let sections = [("fill", Some("fill")), ("body", Some("spawn")), ("command", None)];
    let sections = sections.map(|(key, name)| (tree.remove(key).unwrap_or(json!([])), name));
    let mut world = air([32; 3], &Value::Object(tree).to_string());
    for (entries, name) in sections {
        for mut entry in decode::<Vec<serde_json::Map<String, Value>>>(entries)? {
            entry.extend(name.map(|name| ("do".to_owned(), name.into())));
            let tick = entry.remove("tick").map_or(Ok(0), decode)?;
            world.schedule(tick, decode::<Command>(entry.into())?)?;
        }
    }
    let failed = world.run(5 * SECOND).into_iter().find(|event| json!(event)["kind"] == "failed");
    assert_eq!(failed, None, "{text}");
    Ok(())
}

#[test]
fn every_example_runs() {
    for page in OTHER_PAGES.into_iter().chain([RULES, LIMITS]) {
        let examples: Vec<_> = page.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        assert!(!examples.is_empty());
        examples.into_iter().for_each(|example| assert_eq!(run_example(example), Ok(()), "{example}"));
    }
}

#[test]
fn the_readme_shows_the_example_that_is_tested() {
    let shown = include_str!("../../../README.md").split("```").find_map(|block| block.strip_prefix("rust"));
    assert!(include_str!("../../../kernel/examples/hello.rs").contains(shown.unwrap()));
}

/// A value as the manual's tables show it.
fn shown(value: &Value) -> String {
    let pair = |(key, value): (&String, &Value)| match value {
        Value::Bool(true) => key.clone(),
        Value::Object(_) => format!("{key} ({})", shown(value)),
        _ => format!("{key} {}", shown(value)),
    };
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(list) => list.iter().map(shown).collect::<Vec<_>>().join("/"),
        Value::Object(table) => BTreeSet::from_iter(table.iter().map(pair)).into_iter().collect::<Vec<_>>().join(", "),
        other => other.as_f64().map_or(other.to_string(), |number| number.to_string()),
    }
}

/// Checks that each entry of a section of the data file has a row: its id, `columns`, and all its other keys.
fn assert_listed(section: &str, columns: &[&str]) {
    let entries = Source::parse(Rules::ELEMENTS).unwrap().tree[section].clone();
    for mut entry in decode::<Vec<serde_json::Map<String, Value>>>(entries).unwrap() {
        entry.shift_remove("color");
        let mut cell = |key: &str| shown(&entry.shift_remove(key).unwrap_or_default());
        let (id, cells) = (cell("id"), columns.iter().map(|key| cell(key)).collect::<Vec<_>>());
        let row = format!("| `{id}` | {} | {} |", cells.join(" | "), shown(&entry.into()));
        assert!(RULES.lines().any(|line| line == row), "docs/rules.md lacks the row\n{row}");
    }
}

#[test]
fn the_tables_of_materials_and_rules_are_the_data_files() {
    assert_listed("material", &["conductivity", "cooling", "inertia", "ignition", "fuel", "resistance"]);
    assert_listed("rule", &["group", "from", "to", "range"]);
}

#[test]
fn every_setting_is_listed_with_its_default() {
    let rules = Rules::elements();
    let tables = [
        (json!(rules.settings), RULES),
        (json!(rules.fire_checks), OTHER_PAGES[2]),
        (json!(rules.explosions), OTHER_PAGES[3]),
    ];
    for (table, page) in tables {
        for (key, default) in table.as_object().unwrap() {
            let row = format!("| `{key}` | {} |", shown(default));
            assert!(page.contains(&row), "the manual lacks the row\n{row}");
        }
    }
}

#[test]
fn the_stated_limits_are_the_kernels() {
    macro_rules! rows {
        ($($limit:ident),*) => { [$(format!("| `{}` | {} |", stringify!($limit), limits::$limit)),*] };
    }
    let counts = rows!(CHUNKS, MATERIALS, RULES, SIGNALS, PLACES, BODIES, PENDING_COMMANDS, PROJECTILES);
    for row in counts.into_iter().chain(rows!(COORDINATE, BODY_RADIUS, RULE_RANGE, BLAST_POWER, DOCUMENT_BYTES)) {
        assert!(LIMITS.replace(',', "").contains(&row), "docs/limits.md lacks the row\n{row}");
    }
}
