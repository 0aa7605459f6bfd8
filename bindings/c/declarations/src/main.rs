//! Writes `emberfield.h` and `Native.g.cs` from the source of the C binding.
//!
//! `cargo run -p emberfield-declarations --features generate`

use std::error::Error;
use std::path::Path;

/// The files that declare something, in the order of the header.
const SOURCES: [&str; 10] = [
    "query/src/record.rs",
    "c/src/status.rs",
    "c/src/bytes.rs",
    "c/src/world.rs",
    "c/src/documents.rs",
    "c/src/cells.rs",
    "c/src/bodies.rs",
    "c/src/tick.rs",
    "c/src/callbacks.rs",
    "c/src/history.rs",
];

fn main() -> Result<(), Box<dyn Error>> {
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))?;

    let header = cbindgen::Builder::new().with_config(cbindgen::Config::from_file("c/declarations/cbindgen.toml")?);
    SOURCES.iter().fold(header, cbindgen::Builder::with_src).generate()?.write_to_file("c/include/emberfield.h");

    SOURCES
        .iter()
        .fold(csbindgen::Builder::new(), csbindgen::Builder::input_extern_file)
        .csharp_namespace("Emberfield")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_dll_name("emberfield_c")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("EMBER_"))
        .generate_csharp_file("csharp/Emberfield/Native.g.cs")
}
