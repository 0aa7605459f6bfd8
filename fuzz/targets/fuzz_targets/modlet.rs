//! Any game files and patches are refused or read. The input is the files, with a zero byte between them.

#![no_main]

const FILES: [&str; 4] = ["Config/blocks.xml", "Config/materials.xml", "Mod/Config/blocks.xml", "Mod/Config/items.xml"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let game = tempfile::tempdir().expect("there is a folder for temporary files");
    std::fs::create_dir_all(game.path().join("Config")).expect("it can be written");
    std::fs::create_dir_all(game.path().join("Mod/Config")).expect("it can be written");
    for (name, bytes) in FILES.iter().zip(input.split(|&byte| byte == 0)) {
        std::fs::write(game.path().join(name), bytes).expect("it can be written");
    }
    if let Ok(config) = emberfield_modlets::load(&["Config", "Mod"].map(|folder| game.path().join(folder))) {
        drop(config.document());
    }
});
