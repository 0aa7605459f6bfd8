//! Any schematic, litematic or structure is refused or read. NBT is read with or without gzip round it.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    drop(emberfield_import::Model::from_bytes("fuzz.nbt", input));
});
