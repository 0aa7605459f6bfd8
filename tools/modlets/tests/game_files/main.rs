//! Game folders and modlets, written to a temporary folder, load as docs/game-mods.md says.

mod blocks;
mod effects;
mod folders;
mod patches;
mod refusals;

use std::path::PathBuf;

use emberfield_modlets::{Error, GameConfig, load};
use serde_json::Value;

const MATERIALS: &str = r#"<materials>
  <material id="Mpine">
    <property name="damage_category" value="wood"/>
    <property name="surface_category" value="bark"/>
    <property name="MaxDamage" value="200"/>
  </material>
  <material id="Mtar">
    <property name="FireDamage" value="75"/>
    <property name="FireParticle" value="sooty"/>
  </material>
  <material id="Mbrine"><property name="liquid" value="true"/></material>
</materials>"#;

/// A game folder that holds `Data/Config` and `Mods`.
struct Game(tempfile::TempDir);

impl Game {
    fn with_blocks(blocks: &str) -> Self {
        Self(tempfile::Builder::new().prefix("jeu été ").tempdir().unwrap())
            .file("Data/Config/materials.xml", MATERIALS)
            .file("Data/Config/blocks.xml", format!("<blocks>{blocks}</blocks>"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    /// Adds the modlet `folder`, named `<folder>_mod`, with patches for blocks.xml.
    fn modlet(self, folder: &str, patches: &str) -> Self {
        let info = format!(r#"<xml><Name value="{folder}_mod"/><Version value="1.10"/></xml>"#);
        self.file(&format!("Mods/{folder}/ModInfo.xml"), info)
            .file(&format!("Mods/{folder}/Config/blocks.xml"), format!("<any>{patches}</any>"))
    }

    fn load(&self) -> Result<GameConfig, Error> {
        load(&[self.0.path().into()])
    }

    /// The document of files that must load without a warning.
    fn document(&self) -> Value {
        let config = self.load().unwrap();
        assert_eq!(config.warnings(), []);
        config.document()
    }
}

fn properties(list: &[(&str, &str)]) -> String {
    let property = |(name, value): &_| format!(r#"<property name="{name}" value="{value}"/>"#);
    list.iter().map(property).collect()
}

fn block(name: &str, list: &[(&str, &str)]) -> String {
    format!(r#"<block name="{name}">{}</block>"#, properties(list))
}

/// The ids of the document's materials, in order.
fn ids(document: &Value) -> String {
    let materials = document["material"].as_array().unwrap().iter();
    materials.map(|material| material["id"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// Checks that each warning, in order, has this line and holds this text.
fn assert_warnings(config: &GameConfig, expected: &[(u32, &str)]) {
    assert_eq!(config.warnings().len(), expected.len(), "{:#?}", config.warnings());
    for (warning, &(line, text)) in config.warnings().iter().zip(expected) {
        assert!(warning.line == Some(line) && warning.cause.contains(text), "{warning}");
    }
}
