//! Tells the game's config folder, modlets and `Mods` folders apart, and finds files in them.
//! Names match in any letter case, because mods are written on Windows.

use std::path::{Path, PathBuf};

use crate::diagnostics::{Origin, Warnings};
use crate::tree::ROOT;
use crate::{Cause, Error, xml};

/// The files that are read, each named for its root element.
pub const GAME_FILES: [&str; 5] = ["materials", "blockplaceholders", "blocks", "items", "buffs"];

const MOD_INFO: &str = "ModInfo.xml";

/// Whether [`load`](crate::load) takes `path`: the game's config folder, the game's own folder,
/// a modlet, or a folder of modlets.
pub fn is_game_folder(path: impl AsRef<Path>) -> bool {
    classify(path.as_ref()).is_some()
}

/// The entry of `folder` called `name`, preferring the exact spelling.
pub fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    entries(folder).into_iter().find(|path| is_called(path, name))
}

/// One of the [`GAME_FILES`] in a config folder.
pub fn game_file(config: &Path, name: &str) -> Option<PathBuf> {
    entry(config, &format!("{name}.xml"))
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = listing.map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| (path.to_string_lossy().to_lowercase(), path.clone()));
    paths
}

fn is_called(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.to_string_lossy().to_lowercase() == name.to_lowercase())
}

fn has_game_files(folder: &Path) -> bool {
    GAME_FILES.iter().any(|name| game_file(folder, name).is_some())
}

fn config_in(folder: &Path) -> Option<PathBuf> {
    entry(folder, "Config").filter(|config| has_game_files(config))
}

fn is_modlet(folder: &Path) -> bool {
    entry(folder, MOD_INFO).is_some() || config_in(folder).is_some()
}

fn modlets_in(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|path| is_modlet(path)).collect()
}

/// The game config and the modlets that `folder` stands for.
fn classify(folder: &Path) -> Option<(Option<PathBuf>, Vec<PathBuf>)> {
    if !folder.is_dir() {
        return None;
    }
    if is_called(folder, "Data") && config_in(folder).is_some() {
        return Some((config_in(folder), vec![]));
    }
    if is_modlet(folder) {
        return Some((None, vec![folder.into()]));
    }
    if has_game_files(folder) {
        let modlet = folder.parent().filter(|parent| entry(parent, MOD_INFO).is_some());
        return Some(match modlet {
            Some(modlet) if is_called(folder, "Config") => (None, vec![modlet.into()]),
            _ => (Some(folder.into()), vec![]),
        });
    }
    if let Some(config) = entry(folder, "Data").and_then(|data| config_in(&data)) {
        let modlets = entry(folder, "Mods").map(|mods| modlets_in(&mods));
        return Some((Some(config), modlets.unwrap_or_default()));
    }
    let modlets = modlets_in(folder);
    (!modlets.is_empty() || is_called(folder, "Mods")).then_some((None, modlets))
}

pub struct Modlet {
    pub folder: PathBuf,
    /// The folder with links resolved: no `include` may leave it.
    pub boundary: PathBuf,
    pub name: String,
    pub version: String,
}

impl Modlet {
    fn read(folder: PathBuf, warnings: &mut Warnings) -> Result<Self, Error> {
        let origin = Origin::whole(&folder);
        let boundary = folder.canonicalize().map_err(|cause| origin.error(cause))?;
        let info = entry(&folder, MOD_INFO).map(|path| xml::read(&path, warnings)).transpose()?;
        if info.is_none() {
            warnings.add(&origin, "no ModInfo.xml: applied here, but the game would skip it");
        }
        let field = |tag: &str| {
            let info = info.as_ref()?;
            let id = info.subtree(ROOT).find(|&id| info[id].tag.eq_ignore_ascii_case(tag))?;
            info[id].value("value").map(String::from)
        };
        let folder_name = || boundary.file_name().unwrap_or_default().to_string_lossy().into();
        let name = field("Name").unwrap_or_else(folder_name);
        Ok(Self { name, version: field("Version").unwrap_or_default(), folder, boundary })
    }
}

/// The game's config folder and the modlets, in the order in which they apply.
#[derive(Default)]
pub struct Installation {
    pub config: Option<PathBuf>,
    pub modlets: Vec<Modlet>,
}

impl Installation {
    pub fn find(folders: &[PathBuf], warnings: &mut Warnings) -> Result<Self, Error> {
        let mut game = Self::default();
        for folder in folders {
            let origin = Origin::whole(folder);
            folder.read_dir().map_err(|cause| origin.error(cause))?;
            let (config, modlets) = classify(folder).ok_or_else(|| origin.error(Cause::NotAGameFolder))?;
            if config.is_some() {
                if game.config.is_some() || !game.modlets.is_empty() {
                    return Err(origin.error(Cause::MisplacedConfig));
                }
                game.config = config;
            }
            for folder in modlets {
                let modlet = Modlet::read(folder, warnings)?;
                if game.modlets.iter().any(|earlier| earlier.boundary == modlet.boundary) {
                    warnings.add(&Origin::whole(&modlet.folder), "listed twice; applied once");
                } else {
                    game.modlets.push(modlet);
                }
            }
        }
        Ok(game)
    }
}
