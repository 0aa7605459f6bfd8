//! The states of cells and bodies.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use serde::{Deserialize, Serialize};

/// Something that is true of a cell or a body while a quantity is past a threshold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Flammable, dry, and at or above its ignition point; or lit, under timed checks.
    Burning,
    /// Water from 0.3.
    Wet,
    /// Wet and at or below freezing, or solid ice.
    Frozen,
    /// Charge from 0.2.
    Electrified,
    /// Poison from 0.2.
    Poisoned,
    /// Lately put out, under timed checks.
    Smoking,
    /// Above `hot_above`.
    Hot,
    /// Below `cold_below`.
    Cold,
}

impl State {
    /// Every state, in the order of their bits and events.
    pub const ALL: [Self; 8] = [
        Self::Burning,
        Self::Wet,
        Self::Frozen,
        Self::Electrified,
        Self::Poisoned,
        Self::Smoking,
        Self::Hot,
        Self::Cold,
    ];

    /// Its name in documents.
    pub fn name(self) -> &'static str {
        ["burning", "wet", "frozen", "electrified", "poisoned", "smoking", "hot", "cold"][self as usize]
    }
}

/// A set of states: bit n stands for `State::ALL[n]`. In documents, a list of names.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, bytemuck::Pod, bytemuck::Zeroable,
)]
#[serde(from = "crate::rules::List<State>", into = "Vec<State>")]
#[repr(transparent)]
pub struct States(pub u8);

impl States {
    /// No state.
    pub const NONE: Self = Self(0);
    /// The states that change how a cell looks: all but hot and cold.
    pub const VISIBLE: Self = Self(0b11_1111);

    /// Whether `state` is in the set.
    #[inline]
    pub fn has(self, state: State) -> bool {
        self.0 >> state as u8 & 1 != 0
    }

    /// Whether the set is empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    /// The set with `state` added if `on`.
    #[inline]
    pub fn with(self, state: State, on: bool) -> Self {
        Self(self.0 | u8::from(on) << state as u8)
    }

    /// The states in the set.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = State> {
        emberfield_layout::Bands(self.0.into()).map(|bit| State::ALL[bit])
    }
}

impl From<State> for States {
    fn from(state: State) -> Self {
        Self::NONE.with(state, true)
    }
}

impl FromIterator<State> for States {
    fn from_iter<I: IntoIterator<Item = State>>(states: I) -> Self {
        states.into_iter().fold(Self::NONE, |set, state| set.with(state, true))
    }
}

impl From<crate::rules::List<State>> for States {
    fn from(states: crate::rules::List<State>) -> Self {
        states.0.into_iter().collect()
    }
}

impl From<States> for Vec<State> {
    fn from(states: States) -> Self {
        states.iter().collect()
    }
}

impl BitOr for States {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for States {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for States {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for States {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
