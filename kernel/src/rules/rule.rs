//! Rules as documents describe them.

use emberfield_layout::Channel;
use serde::{Deserialize, Serialize};

use super::List;
use super::patch::patchable;
use crate::States;

patchable! {
    /// Makes subjects that match `from` act on those that match `to`.
    Rule, RuleDef by id {
        /// The element whose switch turns it off.
        group: Option<Group> = None,
        /// The sources.
        from: Selector = Selector::default(),
        /// The targets.
        to: Selector = Selector::default(),
        /// Metres. 0 is touching. With none, the rule acts on the source itself.
        range: Option<f64> = None,
        /// Whether the effect fades to nothing at `range`.
        falloff: bool = false,
        /// Quantities a second from each source. May be negative.
        add: Amounts = Amounts::default(),
        /// What `add` never pushes a quantity past.
        up_to: Option<UpTo> = None,
        /// Raises a target to the level of its strongest touching source, less this loss.
        conduct: Amounts = Amounts::default(),
    }
}

/// An element that can be switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    /// Off, nothing burns.
    Fire,
    /// Off, nothing is wet.
    Water,
    /// Off, nothing is frozen, freezes or melts.
    Ice,
    /// Off, nothing is electrified.
    Electricity,
    /// Off, nothing is poisoned.
    Poison,
    /// Off, nothing is hot or cold.
    Temperature,
}

/// Matches subjects that meet all of its keys. A list means any of its entries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selector {
    /// States, of which it has one.
    #[serde(skip_serializing_if = "States::is_empty")]
    pub state: States,
    /// Materials, of which it is one.
    #[serde(skip_serializing_if = "List::is_empty")]
    pub material: List<String>,
    /// Flags, of which its material has one.
    #[serde(skip_serializing_if = "List::is_empty")]
    pub prop: List<Prop>,
    /// Tags, of which it has one.
    #[serde(skip_serializing_if = "List::is_empty")]
    pub tag: List<String>,
    /// States that it lacks.
    #[serde(skip_serializing_if = "States::is_empty")]
    pub not_state: States,
    /// Materials that it is not.
    #[serde(skip_serializing_if = "List::is_empty")]
    pub not_material: List<String>,
    /// Tags that it lacks.
    #[serde(skip_serializing_if = "List::is_empty")]
    pub not_tag: List<String>,
    /// Only in `from`: the source is what falls on subjects open to the sky.
    #[serde(skip_serializing_if = "List::is_empty")]
    pub weather: List<Fall>,
    /// Only in `from`: the source is the liquid that a body's centre is in.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub submerged: bool,
}

/// A flag of a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each is the field of `Material` with its name")]
pub enum Prop {
    Flammable,
    Conductive,
    Metal,
    Floats,
    Liquid,
    Toxic,
    #[serde(alias = "solidIce")]
    SolidIce,
    Wall,
    Explosive,
    /// Has `melts_into`.
    Meltable,
}

/// What falls from the sky.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fall {
    /// In rain and storms.
    Rain,
    /// In snow and blizzards.
    Snow,
}

/// A number for any of the four quantities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Amounts {
    /// Degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heat: Option<f64>,
    /// Water, where 1 is soaked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub water: Option<f64>,
    /// Charge, where 1 is full.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub charge: Option<f64>,
    /// Poison, where 1 is full.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub poison: Option<f64>,
}

/// The channels of the four quantities, and their keys.
pub const QUANTITIES: [(Channel, &str); 4] =
    [(Channel::Heat, "heat"), (Channel::Water, "water"), (Channel::Charge, "charge"), (Channel::Poison, "poison")];

impl Amounts {
    /// Each number that is given, with its channel and key.
    pub fn given(&self) -> impl Iterator<Item = (Channel, &'static str, f64)> + use<> {
        let amounts = [self.heat, self.water, self.charge, self.poison];
        QUANTITIES.into_iter().zip(amounts).filter_map(|((channel, key), amount)| Some((channel, key, amount?)))
    }
}

/// The bound of a rule's `add`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a number, or a table of heat, water, charge and poison")]
pub enum UpTo {
    /// The bound of heat if the rule adds any, and otherwise of whatever it adds.
    One(f64),
    /// A bound for each quantity.
    Each(Amounts),
}

impl Rule {
    /// The bound of what it adds to `channel`.
    pub(crate) fn bound(&self, channel: Channel) -> Option<f64> {
        match self.up_to? {
            UpTo::One(bound) => (channel == Channel::Heat || self.add.heat.is_none()).then_some(bound),
            UpTo::Each(bounds) => bounds.given().find(|&(bounded, ..)| bounded == channel).map(|(.., bound)| bound),
        }
    }
}
