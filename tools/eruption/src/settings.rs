//! What a designer can tune, and the range of each value.

use emberfield::rules::Source;
use emberfield::{Error, Result};
use serde::{Deserialize, Serialize};

/// The director's settings. Times are in seconds and lengths in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Whether a new director begins a run at once.
    pub auto_start: bool,
    /// How long the clock takes from 0 to 1.
    pub duration: f64,
    /// How long after the start of a run the lake cannot drown the player.
    pub drown_grace: f64,
    /// The time between bombs.
    pub bomb_interval: f64,
    /// How near to the player a bomb must land to hit.
    pub bomb_radius: f64,
    /// The share of bombs that are thrown at the player.
    pub aimed_share: f64,
    /// How long after a hit others are ignored.
    pub invulnerability: f64,
    /// The metres that the player walks in a second.
    pub walk_speed: f64,
    /// How near to a pylon the player must come to arm it.
    pub pylon_reach: f64,
    /// The height below which a falling player is brought back.
    pub fall_rescue_y: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            auto_start: true,
            duration: 60.0,
            drown_grace: 1.5,
            bomb_interval: 1.2,
            bomb_radius: 3.0,
            aimed_share: 0.4,
            invulnerability: 1.0,
            walk_speed: 6.0,
            pylon_reach: 2.0,
            fall_rescue_y: -25.0,
        }
    }
}

impl Settings {
    /// Reads TOML or JSON. Keys that are left out have their defaults, and an error carries its line.
    pub fn parse(text: &str) -> Result<Self> {
        let source = Source::parse(text)?;
        let settings: Self = source.decode()?;
        settings.check().map_err(|error| source.locate(error))?;
        Ok(settings)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let ranges = [
            ("duration", self.duration, 1.0, 3600.0),
            ("drown_grace", self.drown_grace, 0.0, 3600.0),
            ("bomb_interval", self.bomb_interval, 0.05, 3600.0),
            ("bomb_radius", self.bomb_radius, 0.0, 100.0),
            ("aimed_share", self.aimed_share, 0.0, 1.0),
            ("invulnerability", self.invulnerability, 0.0, 3600.0),
            ("walk_speed", self.walk_speed, 0.0, 100.0),
            ("pylon_reach", self.pylon_reach, 0.5, 100.0),
            ("fall_rescue_y", self.fall_rescue_y, -1000.0, 0.0),
        ];
        match ranges.into_iter().find(|&(_, value, low, high)| !(low..=high).contains(&value)) {
            Some((key, value, low, high)) => {
                Err(Error::Invalid(format!("must be from {low} to {high}, not {value}")).within(key))
            }
            None => Ok(()),
        }
    }
}

/// Ticks in a second.
pub(crate) const TICK_RATE: f64 = 20.0;

/// The nearest whole number of ticks.
pub(crate) fn ticks(seconds: f64) -> u64 {
    (seconds * TICK_RATE).round() as u64
}
