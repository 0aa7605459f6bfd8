//! The `triggered_effect`s of items and buffs that start, end or count fires.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::Error;
use crate::diagnostics::Warnings;
use crate::limits::Growth;
use crate::properties::{AMOUNT, Definitions, Kind, WHOLE, given};
use crate::tree::{Element, Id, Tree};

/// The kind of thing that carries an effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    /// An `<item>` of items.xml.
    Item,
    /// A `<buff>` of buffs.xml.
    Buff,
}

/// What an effect does, under the game's name for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Action {
    /// Ignites a cube.
    AddFireDamage,
    /// Ignites the cells of a cube that are like the one at its centre.
    AddFireDamageCascade,
    /// Counts the burning cells of a cube into a variable: a query, not a command.
    CheckFireProximity,
    /// Puts out a cube.
    RemoveFire,
}

/// Where the host centres an effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// The place hit: `target="positionAOE"`.
    PlaceHit,
    /// The block that the owner aims at: any other `target`, or none.
    AimedBlock,
    /// The player, for [`Action::CheckFireProximity`].
    Player,
}

/// What a cell must share with the centre of a cascade.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    /// The block.
    Type,
    /// The game material.
    Material,
    /// The damage category.
    MaterialDamage,
    /// The surface category.
    MaterialSurface,
}

/// The attributes of a `<requirement>`, which only the host can judge.
pub type Requirement = BTreeMap<String, String>;

/// One fire effect of an item or a buff.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Effect {
    /// Whether an item or a buff carries it.
    pub owner: Owner,
    /// The name of that item or buff.
    pub name: String,
    /// The event that sets it off, such as `onSelfDamagedBlock`.
    pub trigger: String,
    /// What it does.
    pub action: Action,
    /// Cells each way from the centre.
    pub range: u32,
    /// Seconds before an ignition.
    pub delay: f64,
    /// Where it is centred.
    pub target: Target,
    /// Given for [`Action::AddFireDamageCascade`] alone.
    pub filter: Option<Filter>,
    /// The variable that takes the count. Given for [`Action::CheckFireProximity`] alone.
    pub cvar: Option<String>,
    /// The requirements of its group, then its own.
    pub requirements: Vec<Requirement>,
}

impl Effect {
    /// The kernel command for this effect centred on the cell `at`. `None` for a query: count the
    /// burning cells within [`range`](Self::range) into [`cvar`](Self::cvar).
    pub fn command(&self, at: [i32; 3]) -> Option<Value> {
        match self.action {
            Action::AddFireDamage | Action::AddFireDamageCascade => Some(given(json!({
                "do": "ignite",
                "at": at,
                "range": self.range,
                "delay": (self.delay > 0.0).then_some(self.delay),
                "filter": self.filter,
            }))),
            Action::RemoveFire => Some(json!({ "do": "extinguish", "at": at, "range": self.range })),
            Action::CheckFireProximity => None,
        }
    }

    pub(crate) fn key(&self) -> (Owner, &str, &str) {
        (self.owner, &self.name, &self.trigger)
    }
}

const FILTER: Kind<Filter> =
    Kind("Type, Material, MaterialDamage or MaterialSurface", |text| match text.to_ascii_lowercase().as_str() {
        "type" => Some(Filter::Type),
        "material" => Some(Filter::Material),
        "materialdamage" => Some(Filter::MaterialDamage),
        "materialsurface" => Some(Filter::MaterialSurface),
        _ => None,
    });

pub(crate) fn read(tree: &Tree, owner: Owner, warnings: &mut Warnings) -> Result<Vec<Effect>, Error> {
    let tag = match owner {
        Owner::Item => "item",
        Owner::Buff => "buff",
    };
    let (mut effects, mut growth) = (Vec::new(), Growth::default());
    for (name, definition) in Definitions::read(tree, tag, "name", warnings).list {
        for group in tree.subtree(definition) {
            let mut shared = None;
            for id in tree.children_tagged(group, "triggered_effect") {
                let Some(mut effect) = parse(&tree[id], owner, name, warnings) else { continue };
                let shared = shared.get_or_insert_with(|| requirements(tree, group));
                let all = [&shared[..], &requirements(tree, id)].concat();
                let bytes = name.len() + all.iter().map(|each| each.bytes()).sum::<usize>();
                growth.add(bytes).map_err(|cause| tree[id].origin.error(cause))?;
                effect.requirements = all.into_iter().map(attributes).collect();
                effects.push(effect);
            }
        }
    }
    Ok(effects)
}

fn requirements(tree: &Tree, parent: Id) -> Vec<&Element> {
    tree.children_tagged(parent, "requirement").map(|id| &tree[id]).collect()
}

fn attributes(element: &Element) -> Requirement {
    element.attributes.iter().map(|each| (each.name.clone(), each.value.clone())).collect()
}

fn parse(element: &Element, owner: Owner, name: &str, warnings: &mut Warnings) -> Option<Effect> {
    // What follows the comma names the assembly that holds the action.
    let action = match element.value("action")?.split(',').next()?.trim() {
        "AddFireDamage" => Action::AddFireDamage,
        "AddFireDamageCascade" => Action::AddFireDamageCascade,
        "CheckFireProximity" => Action::CheckFireProximity,
        "RemoveFire" => Action::RemoveFire,
        _ => return None,
    };
    let Some(trigger) = element.value("trigger") else {
        warnings.add(&element.origin, "a fire effect with no `trigger` is ignored");
        return None;
    };
    let is_query = action == Action::CheckFireProximity;
    let filter = || optional(element, "filter", FILTER, warnings).unwrap_or(Filter::Type);
    Some(Effect {
        owner,
        name: name.into(),
        trigger: trigger.trim().into(),
        action,
        filter: (action == Action::AddFireDamageCascade).then(filter),
        range: optional(element, "range", WHOLE, warnings).unwrap_or(0),
        delay: optional(element, "delayTime", AMOUNT, warnings).unwrap_or(0.0) / 1000.0,
        target: match element.value("target") {
            _ if is_query => Target::Player,
            Some(target) if target.trim().eq_ignore_ascii_case("positionAOE") => Target::PlaceHit,
            _ => Target::AimedBlock,
        },
        cvar: is_query.then(|| element.value("cvar").unwrap_or("_closeFires").into()),
        requirements: Vec::new(),
    })
}

fn optional<T>(element: &Element, name: &str, kind: Kind<T>, warnings: &mut Warnings) -> Option<T> {
    kind.read(name, element.attribute(name)?, warnings)
}
