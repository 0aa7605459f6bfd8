//! What other languages pick by name, where Rust has a constant or a constructor.

use emberfield::spec::Channel;
use emberfield::{Error, Result, Rules};

/// The channel of `heat`, `water`, `charge` or `poison`.
pub fn quantity(name: &str) -> Result<Channel> {
    let known =
        [("heat", Channel::Heat), ("water", Channel::Water), ("charge", Channel::Charge), ("poison", Channel::Poison)];
    pick("quantity", name, &known)
}

/// The built-in ruleset `elements` or `fire-manager`, with a TOML or JSON document applied if there is one.
pub fn ruleset(name: &str, document: Option<&str>) -> Result<Rules> {
    let known: [(_, fn() -> Rules); 2] = [("elements", Rules::elements), ("fire-manager", Rules::fire_manager)];
    let rules = pick("ruleset", name, &known)?();
    match document {
        Some(document) => rules.with(document),
        None => Ok(rules),
    }
}

fn pick<T: Copy>(kind: &'static str, name: &str, known: &[(&str, T)]) -> Result<T> {
    let found = known.iter().find(|(known, _)| *known == name).map(|&(_, value)| value);
    found.ok_or_else(|| Error::unknown(kind, name, known.iter().map(|(name, _)| name)))
}
