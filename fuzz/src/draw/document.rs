//! Drawing settings, materials, rules and places.

use emberfield::State;
use serde_json::{Value, json};

use super::{BUILT_IN, Draw, with};

pub(super) const WEATHERS: [&str; 6] = ["clear", "rain", "rain", "snow", "blizzard", "storm"];
pub(super) const TAGS: [&str; 4] = ["red", "blue", "molten", "unwettable"];
const GROUPS: [&str; 6] = ["fire", "water", "ice", "electricity", "poison", "temperature"];
const PROPS: [&str; 6] = ["flammable", "conductive", "liquid", "wall", "meltable", "metal"];

impl Draw {
    pub(super) fn document(&mut self) -> Value {
        self.tick_rate = if self.drowsy { 5.0 } else { self.pick(&[5.0, 10.0, 20.0, 120.0]) };
        self.cell_size = self.pick(&[1.0, 1.0, 1.0, 0.25, 2.0]);
        let (own, built_in) = (self.pick(&[0, 0, 1, 3, 6, 12, 40, 80, 400]), self.pick(&[2, 4, 8, 22]));
        let ids: Vec<String> = (0..own).map(|number| format!("m{number}")).collect();
        self.materials = (0..built_in).map(|_| self.pick(&BUILT_IN).to_owned()).chain(ids.clone()).collect();
        let plain = self.one_in(6);
        let mut materials: Vec<_> = ids.iter().map(|id| self.definition(id, plain)).collect();
        if self.drowsy {
            let names = self.materials.iter().map(String::as_str).chain(["air", "ash", "water", "ice"]);
            let cooling = self.tick_rate / 2.0;
            let quick = |id| json!({ "id": id, "cooling": cooling, "inertia": 1, "fuel": 0.4 });
            materials.extend(names.filter(|id| !["lava", "torch", "m0"].contains(id)).map(quick));
        }
        let count = if plain { 0 } else { self.pick(&[0, 0, 1, 2, 4, if self.drowsy { 1 } else { 16 }]) };
        let rules: Vec<_> = (0..count).map(|number| self.rule(number)).collect();

        let fixed = json!({
            "tick_rate": self.tick_rate as u32,
            "cell_size": self.cell_size,
            "builtin_rules": !plain && !self.one_in(4),
            "lightning_interval": self.pick(&[0.0, 0.5, 2.0]),
            "lightning_radius": self.pick(&[3, 40]),
        });
        let budgets = json!({
            "primed_explosives": self.rng.u32(..8),
            "explosions_per_tick": 1,
            "explosion_blocks": 20,
            "explosion_blocks_per_tick": 9,
            "chain_fuse_min": 1,
            "block_damage": false,
        });
        let about = json!({ "state": self.states(), "material": self.material(), "body": ["a", "b"] });
        let hook = json!({ "id": "h", "hook": self.pick(&["enter", "strike"]), "match": self.some_of(2, about), "cancel": !self.one_in(4), "heat": 900 });
        let places = self.places();
        let sections = json!({
            "settings": with(with(self.settings(6), fixed), self.some_of(8, json!({ "weather": "storm" }))),
            "fire_checks": self.fire_checks(),
            "explosions": self.some_of(2, budgets),
            "material": materials,
            "rule": rules,
            "hook": if self.one_in(6) { vec![hook] } else { Vec::new() },
        });
        with(sections, self.some_of(4, places))
    }

    /// Settings that may change while a world runs, each one time in so many.
    pub(super) fn settings(&mut self, times: u32) -> Value {
        let usual = json!({
            "cell_reach": self.rng.u32(1..=4),
            "temperature": self.degrees(),
            "altitude_cooling": self.pick(&[0, 60, -500]),
            "altitude_ref": self.between(-40.0, 40.0),
            "weather": self.pick(&WEATHERS),
            "wind": [self.between(-30.0, 30.0), self.between(-5.0, 5.0), self.between(-30.0, 30.0)],
            "disabled_groups": if self.one_in(2) { vec![self.pick(&GROUPS)] } else { Vec::new() },
            "cell_events": self.rng.choose_multiple(["state", "material", "burnt", "cell"], 2),
        });
        let rare = json!({
            "freezing": self.degrees(),
            "hot_above": self.degrees(),
            "cold_below": self.degrees(),
            "ground_cells": self.rng.bool(),
            "builtin_rules": self.rng.bool(),
            "despawn_consumed": self.rng.bool(),
        });
        with(self.some_of(times, usual), self.some_of(2 * times, rare))
    }

    pub(super) fn fire_checks(&mut self) -> Value {
        json!({
            "enabled": self.one_in(4),
            "check_interval": self.ticks(6),
            "fire_damage": self.pick(&[5, 10, 40_000]),
            "smoke_time": self.ticks(12),
            "spread_chance": self.pick(&[1.0, 1.0, 0.4]),
            "chance_to_extinguish": self.pick(&[0.0, 0.05, 0.4]),
        })
    }

    pub(super) fn places(&mut self) -> Value {
        let climate = |draw: &mut Self, id| json!({ "id": id, "from": draw.point(), "to": draw.point(), "temperature": draw.degrees(), "set": draw.rng.bool() });
        let wind = |draw: &mut Self, id| {
            let (from, force) = (draw.point(), draw.between(-30.0, 30.0));
            let to = [
                from[0] + draw.between(1.0, 20.0),
                from[1] + draw.pick(&[0.0, 8.0]),
                from[2] + draw.between(-9.0, 9.0),
            ];
            with(
                json!({ "id": id, "from": from, "to": to, "force": force }),
                draw.some_of(2, json!({ "switch": "fan" })),
            )
        };
        json!({
            "climate": [climate(self, "c0"), climate(self, "c1")],
            "protect": [with(json!({ "id": "p0" }), self.cells())],
            "wind": [wind(self, "w0"), wind(self, "w1")],
        })
    }

    /// Seconds that come to at most so many ticks.
    pub(super) fn ticks(&mut self, most: u64) -> f64 {
        self.rng.u64(..=most) as f64 / self.tick_rate
    }

    /// A `plain` material does nothing but carry heat.
    pub(super) fn definition(&mut self, id: &str, plain: bool) -> Value {
        let [conductivity, cooling] = [12.0, 2.0].map(|divisor| {
            let (most, share) = (self.tick_rate / divisor, self.rng.f64());
            most * self.pick(&[0.0, 1.0, share, share * share])
        });
        let inertia = self.pick(&[1.0, 1.0, 1.5, 7.0, 10_000.0]);
        let thermal = json!({ "id": id, "conductivity": conductivity, "cooling": cooling, "inertia": inertia });
        if plain {
            return thermal;
        }
        let flags = json!({
            "flammable": self.rng.bool(),
            "ignition": self.between(60.0, 400.0),
            "fuel": if self.one_in(10) { 9000.0 } else { self.ticks(30) },
            "conductive": self.rng.bool(),
            "wall": self.one_in(3),
            "max_damage": self.pick(&[10, 30, 100_000]),
            "tags": [self.pick(&TAGS)],
        });
        let held = json!({
            "heat": self.degrees(),
            "water": self.between(0.0, 1.0),
            "charge": self.between(0.0, 1.0),
            "poison": self.between(0.0, 1.0),
            "states": [self.pick(&["burning", "wet", "frozen"])],
        });
        let rare = json!({
            "ignition": self.degrees(),
            "burns_into": self.material(),
            "burns_into_one_of": { self.material(): 1, self.material(): 2 },
            "melts_into": self.material(),
            "melt_at": self.degrees(),
            "freezes_into": self.material(),
            "freeze_at": self.degrees(),
            "holds": self.some_of(3, held),
            "liquid": true,
            "metal": true,
            "smoke_time": self.ticks(30),
            "chance_to_extinguish": self.between(0.0, 1.0),
        });
        let blasts =
            json!({ "explosive": { "power": 1.5, "fuse": self.rng.u32(..9), "fire": self.rng.bool() }, "bursts": {} });
        let seldom = 12 + self.materials.len() as u32;
        [flags, self.some_of(6, rare), self.some_of(seldom, blasts)].into_iter().fold(thermal, with)
    }

    fn states(&mut self) -> Vec<State> {
        (0..self.rng.u8(1..=2)).map(|_| self.pick(&State::ALL)).collect()
    }

    fn selector(&mut self) -> Value {
        let usual = json!({ "state": self.states(), "material": [self.material(), self.material()] });
        let rare = json!({
            "prop": self.pick(&PROPS),
            "tag": self.pick(&TAGS),
            "not_state": self.states(),
            "not_material": self.material(),
            "not_tag": self.pick(&TAGS),
        });
        with(self.some_of(2, usual), self.some_of(8, rare))
    }

    pub(super) fn rule(&mut self, number: u32) -> Value {
        let (level, strength) = (self.pick(&["water", "charge", "poison"]), self.pick(&[0.001, 1.0, 1.0, 300.0]));
        let (rate, bound) = (self.between(-3.0, 3.0) * strength, self.between(0.0, 1.0));
        let (add, up_to) = match self.rng.bool() {
            true => (json!({ "heat": rate * 200.0 }), json!({ "heat": self.degrees() })),
            false => (json!({ level: rate }), json!({ level: bound })),
        };
        let reach = match self.rng.u8(..8) {
            0..=1 => json!({ "add": add }),
            2 => json!({ "add": add, "from": { "weather": ["rain", "snow"] } }),
            3..=4 => json!({ "range": 0, "conduct": { level: self.pick(&[0.0, 0.01, 0.3]) } }),
            _ => {
                let range = self.pick(&[0.0, 1.0, 1.5, 2.0, 3.0, 6.0]) * self.cell_size;
                json!({ "add": add, "range": range, "falloff": self.rng.bool() })
            }
        };
        let optional = json!({ "up_to": up_to, "group": self.pick(&["fire", "fire", "water"]), "to": self.selector() });
        let rule = json!({ "id": format!("r{number}"), "from": self.selector() });
        [self.some_of(2, optional), reach].into_iter().fold(rule, with)
    }
}
