//! The player: walking, falling, and never staying under the ground or lost in the void.

use serde::Serialize;

use crate::mountain::distance;
use crate::settings::TICK_RATE;

/// Where the player is. The world has a body named `player` there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Player {
    /// The feet, in metres.
    pub position: [f64; 3],
    /// Metres a second, downward.
    pub fall_speed: f64,
    /// The last place where the feet were on the mountain.
    pub foothold: [f64; 3],
}

impl Player {
    /// The radius of the player's body, in metres.
    pub const RADIUS: f64 = 0.8;

    pub(crate) fn standing_at(position: [f64; 3]) -> Self {
        Self { position, fall_speed: 0.0, foothold: position }
    }

    /// The middle of the player's body.
    pub fn middle(&self) -> [f64; 3] {
        let [x, y, z] = self.position;
        [x, y + Self::RADIUS, z]
    }

    /// The x and z of the feet.
    pub fn place(&self) -> [f64; 2] {
        [self.position[0], self.position[2]]
    }

    /// Walks for a tick. A direction longer than 1 is no faster.
    pub(crate) fn walk(&mut self, direction: [f64; 2], speed: f64) {
        let stride = speed / TICK_RATE / distance(direction, [0.0; 2]).max(1.0);
        self.position[0] += direction[0] * stride;
        self.position[2] += direction[1] * stride;
    }

    /// Falls for a tick, and ends it no lower than the ground, if there is any.
    pub(crate) fn fall(&mut self, gravity: f64, ground: Option<f64>) {
        self.fall_speed += gravity / TICK_RATE;
        self.position[1] -= self.fall_speed / TICK_RATE;
        if let Some(ground) = ground.filter(|&ground| self.position[1] <= ground) {
            *self = Self::standing_at([self.position[0], ground, self.position[2]]);
        }
    }
}
