//! Prints what a model's cells are made of, and writes it in another format if given a second path.

use std::process::ExitCode;

use emberfield_import::{Error, Model, Source};

fn main() -> ExitCode {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let Some((input, outputs)) = paths.split_first() else {
        eprintln!("usage: convert MODEL [OUTPUT.schem | OUTPUT.vox]");
        return ExitCode::from(2);
    };
    let convert = || -> Result<(), Error> {
        let model = Model::read(input)?;
        describe(&model);
        let mut warnings = model.warnings.clone();
        for output in outputs {
            warnings.extend(model.write(output)?);
        }
        warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        Ok(())
    };
    convert().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
}

fn describe(model: &Model) {
    println!("{} cells in {:?}", model.filled_cells(), model.size);
    for entry in &model.palette {
        let key = match &entry.source {
            Source::Vox { index, .. } => index.to_string(),
            Source::Block(state) => state.clone(),
            Source::Material => continue,
        };
        let [r, g, b] = entry.color;
        println!("#{r:02x}{g:02x}{b:02x}  {:8} {key}", entry.material);
    }
}
