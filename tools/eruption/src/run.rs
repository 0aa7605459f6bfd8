//! The state of one run, and what it reports. A restart replaces a [`Run`] whole, so nothing is left over.

use serde::Serialize;

use crate::bombs::{Bomb, Bombs};
use crate::player::Player;

const HEAT_POINTS: u32 = 3;

/// Where a run stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// None has begun.
    Idle,
    /// The clock runs.
    Running,
    /// It is won or lost.
    Over(Outcome),
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Outcome {
    /// Every pylon is armed.
    Won,
    /// The volcano got the player.
    Lost(Hazard),
}

/// What can hurt the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Hazard {
    /// The lake.
    Lava,
    /// Lava bombs.
    Bombs,
}

impl Phase {
    /// `idle`, `running`, `won`, `lost:lava` or `lost:bombs`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Running => "running",
            Self::Over(Outcome::Won) => "won",
            Self::Over(Outcome::Lost(Hazard::Lava)) => "lost:lava",
            Self::Over(Outcome::Lost(Hazard::Bombs)) => "lost:bombs",
        }
    }
}

impl From<Outcome> for &'static str {
    fn from(outcome: Outcome) -> Self {
        Phase::Over(outcome).name()
    }
}

/// Something that happened in the game. In JSON, `kind` is a name such as `player.hit`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "kind")]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Event {
    /// A run began.
    #[serde(rename = "run.start")]
    RunStart,
    /// It ended.
    #[serde(rename = "run.end")]
    RunEnd { result: Outcome },
    /// The pylon with this index was armed.
    #[serde(rename = "pylon.armed")]
    PylonArmed { pylon: usize },
    /// A bomb left the vent.
    #[serde(rename = "bomb.thrown")]
    BombThrown(Bomb),
    /// The player lost a heat point, and has `heat_points` left.
    #[serde(rename = "player.hit")]
    PlayerHit { cause: Hazard, heat_points: u32 },
    /// That was the last one.
    #[serde(rename = "player.died")]
    PlayerDied { cause: Hazard },
    /// The player fell off the mountain and was brought back.
    #[serde(rename = "player.rescued")]
    PlayerRescued,
}

/// A mast that the player arms by reaching it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pylon {
    /// Its foot, in metres.
    pub position: [f64; 3],
    /// Whether it is armed.
    pub armed: bool,
}

/// The eruption clock. It counts ticks, since a sum of fractions could fall just short of 1.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    elapsed: f64,
    duration: f64,
}

impl Clock {
    /// Adds one of `duration` ticks. A new duration changes the pace, and not the share that has passed.
    pub fn advance(&mut self, duration: u64) {
        let duration = duration as f64;
        *self = Self { elapsed: self.elapsed * (duration / self.duration) + 1.0, duration };
    }

    pub fn share(self) -> f64 {
        (self.elapsed / self.duration).min(1.0)
    }
}

/// All that a restart resets, besides the world.
#[derive(Clone)]
pub(crate) struct Run {
    pub phase: Phase,
    /// Ticks since it began.
    pub age: u64,
    pub clock: Clock,
    pub heat_points: u32,
    /// The age from which the player can be hurt.
    pub vulnerable_at: u64,
    pub seen_above_lava: bool,
    pub player: Player,
    pub pylons: Vec<Pylon>,
    pub bombs: Bombs,
}

impl Run {
    pub fn idle(seed: u64, player: Player, pylons: Vec<Pylon>) -> Self {
        Self {
            phase: Phase::Idle,
            age: 0,
            clock: Clock { elapsed: 0.0, duration: 1.0 },
            heat_points: HEAT_POINTS,
            vulnerable_at: 0,
            seen_above_lava: false,
            player,
            pylons,
            bombs: Bombs::new(seed),
        }
    }
}
