//! Any delta is refused, or applies to a mirror and can be written again.

#![no_main]

use emberfield::{Delta, Mirror};
use emberfield_fuzz_targets::{blocks, seal};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(delta) = Delta::from_bytes(&seal(b"EMBRDLTA", &blocks(input))) {
        Mirror::default().apply(&delta);
        assert_eq!(Delta::from_bytes(&delta.to_bytes()), Ok(delta));
    }
});
