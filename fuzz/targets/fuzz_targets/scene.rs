//! Any scene is refused or runs.

#![no_main]

use emberfield::{SimdLevel, Threads};
use emberfield_fuzz_targets::exercise;
use emberfield_scene::Scene;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A small budget has large worlds refused, and a scene that names files would read real ones.
    if !["file", "ruleset", "map"].iter().any(|key| text.contains(key))
        && let Ok(mut scene) = Scene::parse(text)
        && scene.set("settings.memory_budget=4").is_ok()
        && let Ok(mut stage) = scene.build(Threads::Count(1), SimdLevel::Auto)
    {
        exercise(&mut stage.world);
    }
});
