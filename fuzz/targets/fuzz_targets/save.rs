//! Any save is refused or runs.

#![no_main]

use emberfield_fuzz_targets::{blocks, empty_world, exercise, seal};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut world = empty_world();
    if world.load_save(input).is_ok() || world.load_save(&seal(b"EMBRSAVE", &blocks(input))).is_ok() {
        exercise(&mut world);
    }
});
