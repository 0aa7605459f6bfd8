//! The scenes that ship inside the crate. Each is an ordinary scene file.

use crate::{Error, Result, Scene};

/// A built-in scene.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    /// What to call it on the command line.
    pub name: &'static str,
    /// One line on what it shows.
    pub description: &'static str,
    /// Its scene file.
    pub text: &'static str,
}

macro_rules! builtins {
    ($($name:literal: $description:literal,)*) => {
        &[$(Builtin {
            name: $name,
            description: $description,
            text: include_str!(concat!("../scenes/", $name, ".toml")),
        }),*]
    };
}

impl Scene {
    /// Every built-in scene.
    pub const BUILTIN: &[Builtin] = builtins! {
        "forest": "A fire in wooded hills with a lake and huts",
        "yard": "Every element at once, acting on bodies",
        "yard-cells": "The same yard, built of cells",
        "dungeon": "Torches that light nothing, a fireproof boss and an electrified moat",
        "circuit": "A battery, a loop of wire that is cut, a pool and a charge of TNT",
        "demolition": "A chain of TNT blows up a stone tower",
        "windy-plain": "A grass fire driven by a 10 m/s wind",
        "eruption": "Lava rises in a crater and bombs set the slopes alight",
        "dense-heat": "Benchmark: heat through eight random materials, with every cell awake",
        "dense-fire": "Benchmark: all built-in rules, with fire, water and charge in every chunk",
    };

    /// The built-in scene with this name, in any letter case.
    pub fn builtin_named(name: &str) -> Result<&'static Builtin> {
        let unknown = || emberfield::Error::unknown("scene", name, Self::BUILTIN.iter().map(|builtin| builtin.name));
        let found = Self::BUILTIN.iter().find(|builtin| builtin.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::refused(name, unknown()))
    }
}
