//! Drawing commands. Some name what does not exist, and are refused.

use emberfield::CellBox;
use serde_json::{Value, json};

use super::document::{TAGS, WEATHERS};
use super::{BUILT_IN, Draw, LONGEST_DELAY, box_in, cell_in, with};

/// How many kinds [`Draw::commands`] has.
pub(super) const KINDS: usize = 32;

const STARTING_STATES: [&str; 6] = ["burning", "burning", "wet", "frozen", "electrified", "poisoned"];

impl Draw {
    /// What is there before the first tick.
    pub(super) fn scenery(&mut self) -> Vec<Value> {
        let mut commands = Vec::new();
        if !self.one_in(3) && !self.drowsy || self.materials.len() > 256 {
            let mix: serde_json::Map<_, _> = self.materials.iter().map(|name| (name.clone(), json!(1))).collect();
            let air = json!({ "air": self.pick(&[0, 0, 1, 50]) * mix.len() + 1 });
            commands.push(with(json!({ "do": "fill", "mix": with(mix.into(), air) }), json!(self.extent)));
        }
        commands.extend((0..self.rng.u8(1..5)).map(|_| self.fill()));
        commands.extend((0..self.rng.u8(..3)).map(|_| self.action()));
        if self.one_in(4) && !self.drowsy {
            commands.extend((0..self.rng.u8(1..5)).map(|_| self.spawn()));
        }
        if self.one_in(4) {
            commands.extend(self.huddle());
        }
        commands
    }

    pub(super) fn commands(&mut self, kind: usize) -> Vec<Value> {
        let command = match kind {
            0..=2 => self.fill(),
            3..=7 => self.action(),
            8..=9 => {
                let cells: Vec<_> = (0..self.rng.u8(1..6)).map(|_| self.cell()).collect();
                let material = if self.one_in(6) { json!(u16::MAX) } else { json!(self.material()) };
                json!({ "do": "set_cells", "cells": cells, "material": material, "keep_state": self.rng.bool() })
            }
            10 => {
                let cells = CellBox::around(self.cell(), 2).intersection(self.extent).expect("its middle is inside");
                let ids = [0, 0, u16::MAX, self.rng.u16(..BUILT_IN.len() as u16)];
                let materials: Vec<_> = cells.cells().map(|_| self.pick(&ids)).collect();
                with(json!({ "do": "write", "materials": materials }), json!(cells))
            }
            11..=13 => {
                let (first, second) = (self.pick(&["unload", "unload", "load"]), self.rng.bool());
                let first = with(json!({ "do": first }), self.cells());
                return second.then(|| json!({ "do": "reload" })).into_iter().chain([first]).collect();
            }
            14 => json!({ "do": "reload" }),
            15 => {
                let CellBox { from, to } = box_in(&mut self.rng, self.extent);
                let choices = [i32::MIN, self.cell()[1], self.cell()[1] + 1];
                let heights: Vec<_> =
                    CellBox::new(from, [to[0], from[1], to[2]]).cells().map(|_| self.pick(&choices)).collect();
                json!({ "do": "sky_heights", "from": [from[0], from[2]], "to": [to[0], to[2]], "heights": heights })
            }
            16 => {
                let id = if self.one_in(4) { "new".to_owned() } else { self.material() };
                json!({ "do": "define", "material": [self.definition(&id, false)] })
            }
            17 => {
                let number = self.rng.u32(..3);
                json!({ "do": "define", "rule": [self.rule(number)] })
            }
            18 => {
                let sections = with(self.places(), json!({ "fire_checks": self.fire_checks() }));
                with(json!({ "do": "define" }), self.some_of(2, sections))
            }
            19 => {
                json!({ "do": "remove", "id": self.pick(&["r0", "c0", "p0", "w0", "m0", "new", "electricity_fades"]) })
            }
            20..=21 => with(json!({ "do": "set" }), self.settings(4)),
            22..=23 => json!({ "do": "weather", "preset": self.pick(&WEATHERS) }),
            24 => self.spawn(),
            25 => match self.rng.u8(..4) {
                0 => json!({ "do": "despawn", "body": self.body() }),
                1 => {
                    let changes =
                        json!({ "material": self.material(), "radius": self.radius(), "held": self.rng.bool() });
                    with(json!({ "do": "set_body", "body": self.body() }), self.some_of(2, changes))
                }
                2 => json!({ "do": "move_bodies", "bodies": [1_u64 << 32], "to": [self.point()] }),
                _ => json!({ "do": "move", "body": self.body(), "to": self.point() }),
            },
            26 => json!({ "do": "lightning", "at": self.cell() }),
            27 => {
                let at = self.cell();
                let light = json!({ "do": "light", "at": at, "fuse": self.rng.u32(..12) });
                return vec![json!({ "do": "set_cells", "cells": [at], "material": "tnt" }), light];
            }
            28 => {
                json!({ "do": "explode", "at": self.cell(), "power": self.between(0.0, 4.0), "fire": self.rng.bool() })
            }
            29 => json!({ "do": "switch", "name": "fan", "on": self.rng.bool() }),
            30 => {
                let lake = json!({ "do": "raise_lava", "level": self.cell()[1], "material": "lava", "round": self.rng.bool() });
                with(lake, self.cells())
            }
            _ if self.one_in(5) => json!({ "do": "clear_projectiles" }),
            _ => json!({
                "do": "launch",
                "from": self.point(),
                "velocity": [self.between(-9.0, 9.0), self.between(-9.0, 3.0), self.between(-9.0, 9.0)],
                "on_impact": [{ "do": self.pick(&["ignite", "explode", "douse"]) }],
            }),
        };
        vec![command]
    }

    fn fill(&mut self) -> Value {
        let quantities = json!({
            "heat": if self.rng.bool() { json!(self.degrees()) } else { json!([self.degrees(), self.degrees()]) },
            "water": [0.0, self.between(0.0, 1.0)],
            "charge": self.between(0.0, 1.0),
            "poison": [self.between(0.0, 1.0), 1.0],
            "states": [self.pick(&STARTING_STATES)],
            "keep_state": true,
        });
        let contents = match self.rng.u8(..6) {
            // Two extremes 2,048 degrees apart give the one flux that is exactly a half.
            0 => json!({ "heat": self.pick(&[18.0, 2066.0, 19.0, -273.0, 3500.0]) }),
            1 => json!({ "mix": { self.material(): 1, self.material(): 3 } }),
            _ => json!({ "material": self.material() }),
        };
        [self.cells(), self.some_of(6, quantities), contents].into_iter().fold(json!({ "do": "fill" }), with)
    }

    fn action(&mut self) -> Value {
        let name =
            self.pick(&["ignite", "ignite", "ignite", "extinguish", "douse", "electrify", "freeze", "apply", "apply"]);
        let mut command = match self.one_in(8) {
            true => json!({ "do": name, "body": self.body() }),
            false => json!({ "do": name, "at": self.cell(), "range": self.pick(&[0, 0, 1, 3, 1000]) }),
        };
        if name == "apply" {
            let quantity = self.pick(&["heat", "heat", "water", "charge", "poison"]);
            command["add"] =
                json!({ quantity: if quantity == "heat" { self.degrees() } else { self.between(-1.0, 1.0) } });
        }
        let rare = json!({ "delay": self.ticks(LONGEST_DELAY), "filter": "type" });
        with(command, self.some_of(8, rare))
    }

    fn body(&mut self) -> &'static str {
        self.pick(&["a", "b", "c", "d"])
    }

    fn radius(&mut self) -> f64 {
        let any = self.between(0.1, 2.0);
        self.pick(&[any, any, 0.0, 0.5]) * self.cell_size
    }

    fn spawn(&mut self) -> Value {
        let at = self.point();
        with(self.spawn_at(at), json!({ "name": self.body() }))
    }

    /// Bodies that are near enough to act on each other. Some are just on the face of a cell, or at its middle.
    fn huddle(&mut self) -> Vec<Value> {
        let near = CellBox::around(self.cell(), 2).intersection(self.extent).expect("its middle is inside");
        let spawn = |_| {
            let at = cell_in(&mut self.rng, near).map(|part| {
                let any = self.between(0.0, 1.0);
                (f64::from(part) + self.pick(&[any, any, 0.0, 0.5])) * self.cell_size
            });
            self.spawn_at(at)
        };
        (0..6).map(spawn).collect()
    }

    fn spawn_at(&mut self, at: [f64; 3]) -> Value {
        let body = json!({ "do": "spawn", "material": self.material(), "at": at, "radius": self.radius() });
        let optional = json!({
            "states": [self.pick(&STARTING_STATES)],
            "tags": [self.pick(&TAGS)],
            "fixed": self.rng.bool(),
            "on_ground": true,
            "drift": true,
        });
        with(body, self.some_of(2, optional))
    }
}
