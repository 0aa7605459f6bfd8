//! The options that several commands share.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use emberfield::{CellPos, SimdLevel, Threads};
use emberfield_scene::Scene;

pub const WORLD: &str = "A built-in scene's name, a scene file, a model (.vox, .schem, .litematic, .nbt) or a save";

/// Changes to a scene.
#[derive(Args)]
pub struct Changes {
    /// Replaces the scene's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Changes any scene key, as in size=256,32,256 or terrain.fires=10 or weather=rain
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Lights a cell before the first tick
    #[arg(long, value_name = "X,Y,Z", value_parser = cell, allow_hyphen_values = true)]
    ignite: Vec<CellPos>,
}

impl Changes {
    pub fn open(&self, world: &Path) -> Result<Scene> {
        self.apply(Scene::open(world)?)
    }

    pub fn apply(&self, mut scene: Scene) -> Result<Scene> {
        for assignment in self.set.iter().cloned().chain(self.seed.map(|seed| format!("seed={seed}"))) {
            scene.set(&assignment)?;
        }
        self.ignite.iter().for_each(|&cell| scene.ignite(cell));
        Ok(scene)
    }
}

/// What a world runs on. No result depends on it.
#[derive(Args)]
pub struct Machine {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// auto, avx512, avx2, sse4, neon or baseline
    #[arg(long, value_name = "LEVEL", default_value_t)]
    pub simd: SimdLevel,
}

impl Machine {
    pub fn threads(&self) -> Threads {
        self.threads.map_or(Threads::Auto, Threads::Count)
    }
}

fn cell(text: &str) -> Result<CellPos, &'static str> {
    let numbers: Option<Vec<i32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("expected three whole numbers, as in 12,0,7")
}
