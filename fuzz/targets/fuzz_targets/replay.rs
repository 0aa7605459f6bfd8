//! Any replay is refused or plays. The first block is its entries, and the others are those of its save.

#![no_main]

use emberfield::Replay;
use emberfield_fuzz_targets::{blocks, empty_world, seal};

const MOST_STEPS: u64 = 20;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [entries, save @ ..] = &blocks(input)[..]
        && let Ok(replay) = Replay::from_bytes(&seal(b"EMBRPLAY", &[entries, &seal(b"EMBRSAVE", save)]))
        && replay.steps() <= MOST_STEPS
    {
        drop(replay.play(&mut empty_world(), |_| {}));
    }
});
