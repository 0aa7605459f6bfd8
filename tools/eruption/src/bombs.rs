//! Lava bombs: where they are aimed, and how they are thrown. The kernel flies them.

use emberfield::command::{Launch, Target};
use emberfield::{Command, Reply, Result, World};
use fastrand::Rng;
use serde::Serialize;

use crate::mountain::{CENTRE, Mountain, RIM_HEIGHT, RIM_RADIUS, SHORE_RADIUS, distance};
use crate::settings::TICK_RATE;

const VENT: [f64; 3] = [CENTRE[0], RIM_HEIGHT as f64 + 2.0, CENTRE[1]];
/// Long enough to clear the rim, and to run from.
const FLIGHT_SECONDS: f64 = 4.0;
/// Metres by which a bomb that is aimed at the player can stray.
const SCATTER: f64 = 2.0;
const RADIUS: f64 = 0.6;

/// A bomb in flight. [`World::projectiles`] says where it is now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bomb {
    /// The id of its projectile.
    pub id: u64,
    /// Where it will land, unless something is in the way.
    pub target: [f64; 3],
}

/// The bombs of one run.
#[derive(Clone)]
pub(crate) struct Bombs {
    dice: Rng,
    pub flying: Vec<Bomb>,
}

impl Bombs {
    pub fn new(seed: u64) -> Self {
        Self { dice: Rng::with_seed(seed).fork(), flying: Vec::new() }
    }

    /// Picks a place beside the player, with a chance of `aimed_share`, or else anywhere on the slopes.
    pub fn aim(&mut self, player: [f64; 2], aimed_share: f64) -> [f64; 2] {
        let (middle, ring) = if self.dice.f64() < aimed_share {
            (player, 0.0..SCATTER)
        } else {
            (CENTRE, f64::from(RIM_RADIUS) + 4.0..SHORE_RADIUS - 2.0)
        };
        loop {
            let place = middle.map(|part| part + (self.dice.f64() * 2.0 - 1.0) * ring.end);
            if ring.contains(&distance(place, middle)) {
                return place;
            }
        }
    }

    /// Throws a bomb that sets fire to where it lands, unless that is off the island.
    pub fn throw(&mut self, world: &mut World, mountain: &Mountain, [x, z]: [f64; 2]) -> Result<Option<Bomb>> {
        let Some(target) = mountain.ground(world, [x, z]).map(|y| [x, y, z]) else { return Ok(None) };
        let mut velocity = [0, 1, 2].map(|axis| (target[axis] - VENT[axis]) / FLIGHT_SECONDS);
        // The kernel applies gravity before each move, which costs an extra half tick of it.
        velocity[1] += world.rules().settings.gravity * (FLIGHT_SECONDS + 1.0 / TICK_RATE) / 2.0;
        let on_impact = vec![Command::Ignite(Target { range: 1, ..Target::default() })];
        let reply = world.apply(Command::Launch(Launch { from: VENT, velocity, radius: RADIUS, on_impact }))?;
        let bomb = if let Reply::Projectile(id) = reply { Some(Bomb { id, target }) } else { None };
        self.flying.extend(bomb);
        Ok(bomb)
    }

    /// Forgets the bombs that the world no longer has.
    pub fn forget_landed(&mut self, world: &World) {
        self.flying.retain(|bomb| world.projectiles().any(|projectile| projectile.id == bomb.id));
    }
}
