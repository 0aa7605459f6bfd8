//! Any MagicaVoxel file is refused or read. The input is what follows the signature.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    drop(emberfield_import::Model::from_bytes("fuzz.vox", &[b"VOX ", input].concat()));
});
