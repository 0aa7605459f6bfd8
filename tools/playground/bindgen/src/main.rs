//! Turns the compiled module into an ES module with TypeScript types.
//!
//! wasm-bindgen's generator must have exactly the version of its runtime. As a library, it gets that from
//! `Cargo.lock`, and nobody has to install a matching command.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args_os().skip(1);
    let (module, folder) = paths.next().zip(paths.next()).ok_or("usage: emberfield-web-bindgen MODULE.wasm FOLDER")?;
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("emberfield").web(true)?.typescript(true).omit_default_module_path(false);
    Ok(bindgen.remove_name_section(true).generate(folder)?)
}
