//! The eruption as a game: a world that has a director.

use emberfield_eruption::{Director, Settings};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::json::{self, Result};
use crate::owner::Owner;
use crate::world::World;

#[wasm_bindgen]
impl World {
    /// Starts a run of the eruption. The seed places the trees and aims the bombs.
    pub fn eruption(seed: Option<u32>) -> Result<World> {
        let director = Director::new(seed.unwrap_or_default().into(), Settings::default())?.into();
        Ok(Self::owned_by(Owner::Eruption { director, walking: [0.0; 2] }))
    }

    /// Sets the way that the eruption's player walks in the ticks to come. A length of 1 is full speed.
    pub fn walk(&mut self, x: f64, z: f64) {
        if let Owner::Eruption { walking, .. } = &mut self.owner {
            *walking = [x, z];
        }
    }

    /// Where the run stands, if this world is the eruption.
    #[wasm_bindgen(getter, unchecked_return_type = "Run | undefined")]
    pub fn run(&self) -> Result<JsValue> {
        let Owner::Eruption { director, .. } = &self.owner else { return Ok(JsValue::UNDEFINED) };
        json::write(&json!({
            "phase": director.phase().name(),
            "clock": director.clock(),
            "player": director.player().position,
            "heat_points": director.heat_points(),
            "invulnerable": director.is_invulnerable(),
            "pylons": director.pylons(),
            "bomb_targets": director.bombs().iter().map(|bomb| bomb.target).collect::<Vec<_>>(),
            "bomb_radius": director.settings().bomb_radius,
            "events": director.events(),
        }))
    }
}
