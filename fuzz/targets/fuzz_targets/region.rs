//! Any region is refused, changing nothing, or runs.

#![no_main]

use emberfield_fuzz_targets::{blocks, empty_world, exercise, seal};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut world = empty_world();
    world.load([-4; 3], [4; 3]).expect("the box is small");
    let before = world.hash();
    match world.reload(&seal(b"EMBRREGN", &blocks(input))) {
        Ok(()) => exercise(&mut world),
        Err(_) => assert_eq!(world.hash(), before),
    }
});
