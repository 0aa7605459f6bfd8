//! One world and all that is done to it, in the shape of a scene file.

use emberfield::rules::decode;
use emberfield::{CellBox, Command, Reply, Rules, Threads, World, WorldDef};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A scene: a document on top of the built-in ruleset, and commands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// The world's seed, which also drives the choices of each variant.
    pub seed: u64,
    /// How long it runs.
    pub ticks: u64,
    /// The world's size, unless it has no bounds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<[u32; 3]>,
    /// The sections of its document.
    #[serde(flatten)]
    pub document: Map<String, Value>,
    /// Commands, each with its `tick`. A `reload` without `bytes` puts back the last box that was unloaded.
    #[serde(rename = "command")]
    pub commands: Vec<Map<String, Value>>,
}

impl Case {
    /// The case as a scene file, in JSON with a line for each entry.
    pub fn to_scene(&self) -> String {
        let Ok(Value::Object(scene)) = serde_json::to_value(self) else { unreachable!("a case is a table") };
        let sections = scene.iter().map(|(key, value)| match value.as_array() {
            Some(entries) if entries.iter().any(Value::is_object) => {
                let lines: Vec<_> = entries.iter().map(|entry| format!("    {entry}")).collect();
                format!("  \"{key}\": [\n{}\n  ]", lines.join(",\n"))
            }
            _ => format!("  \"{key}\": {value}"),
        });
        format!("{{\n{}\n}}\n", sections.collect::<Vec<_>>().join(",\n"))
    }

    /// Its world before any command, on one thread.
    pub(crate) fn world(&self) -> Result<World, String> {
        let rules = decode(Value::Object(self.document.clone())).and_then(|mods| Rules::elements().patched(&mods));
        let def = WorldDef { size: self.size, seed: self.seed, threads: Threads::Count(1), ..WorldDef::default() };
        rules.and_then(|rules| World::with(rules, def)).map_err(|error| format!("{UNUSABLE}: {error}"))
    }

    /// A box that holds every cell that is ever loaded: its size, or what its `load` commands cover.
    pub(crate) fn extent(&self) -> Result<CellBox, String> {
        let loads = self.commands.iter().filter_map(|entry| match command(entry, &[]) {
            Ok(Command::Load { from, to }) => Some(CellBox::new(from, to)),
            _ => None,
        });
        let bounds = self.size.map(|size| CellBox::new([0; 3], size.map(|edge| edge as i32 - 1)));
        bounds.or(loads.reduce(CellBox::union)).ok_or(format!("{UNUSABLE}: it has neither a size nor a `load`"))
    }

    /// Runs the commands of the world's tick, and returns them with their replies.
    pub(crate) fn apply(&self, world: &mut World, unloaded: &mut Vec<u8>) -> Result<Vec<Applied>, String> {
        let tick = world.tick();
        let due = self.commands.iter().filter(|entry| tick_of(entry) == tick);
        due.map(|entry| {
            let (command, before) = (command(entry, unloaded)?, world.hash());
            let reply = world.apply(command.clone());
            match &reply {
                Ok(Reply::Region(bytes)) => unloaded.clone_from(bytes),
                Err(error) if world.hash() != before => return Err(format!("a refusal changed the world: {error}")),
                _ => {}
            }
            Ok((command, reply))
        })
        .collect()
    }

    /// The same case with the bytes of each `reload` written out, as a scene file needs them.
    pub fn spelt_out(&self) -> Result<Self, String> {
        let (mut world, mut unloaded, mut spelt) = (self.world()?, Vec::new(), self.clone());
        let reloads = self.commands.iter().filter(|entry| entry["do"] == "reload");
        for tick in reloads.map(tick_of).max().into_iter().flat_map(|last| 0..=last) {
            let entries = spelt.commands.iter_mut().filter(|entry| tick_of(entry) == tick);
            for (entry, (command, _)) in entries.zip(self.apply(&mut world, &mut unloaded)?) {
                if let Command::Reload { bytes } = command {
                    entry.insert("bytes".to_owned(), bytes.into());
                }
            }
            world.step();
        }
        Ok(spelt)
    }
}

/// How the message starts when the fault is in the case and not in the kernel.
pub(crate) const UNUSABLE: &str = "the case is unusable";

pub(crate) type Applied = (Command, emberfield::Result<Reply>);

pub(crate) fn tick_of(entry: &Map<String, Value>) -> u64 {
    entry.get("tick").and_then(Value::as_u64).unwrap_or(0)
}

pub(crate) fn command(entry: &Map<String, Value>, unloaded: &[u8]) -> Result<Command, String> {
    let mut entry = entry.clone();
    entry.remove("tick");
    if entry.get("do").is_some_and(|name| name == "reload") {
        entry.entry("bytes").or_insert_with(|| unloaded.into());
    }
    decode(Value::Object(entry)).map_err(|error| format!("{UNUSABLE}: {error}"))
}

#[cfg(test)]
mod tests {
    //! The scene that a failure leaves is the same world to the command line.

    use emberfield::SimdLevel;
    use emberfield_scene::Scene;

    use super::*;

    #[test]
    fn a_case_runs_the_same_as_a_scene_file() -> Result<(), Box<dyn std::error::Error>> {
        for mut case in (0..12).map(Case::draw) {
            // A scene schedules its commands, and unloading takes along those that are pending. It also stops at a
            // refusal on tick 0, which no shrunk case has.
            case.commands.retain(|entry| entry["do"] != "unload" && (tick_of(entry) > 0 || entry["do"] != "reload"));
            case.commands.retain(|entry| !entry.contains_key("body") && !entry.contains_key("name"));
            case.commands.iter_mut().for_each(|entry| drop(entry.remove("delay")));
            let mut stage = Scene::parse(&case.spelt_out()?.to_scene())?.build(Threads::Count(1), SimdLevel::Auto)?;
            let mut world = case.world()?;
            for _ in 0..case.ticks {
                case.apply(&mut world, &mut Vec::new())?;
                world.step();
                stage.step()?;
            }
            assert_eq!(stage.world.cell_hash(), world.cell_hash(), "seed {}", case.seed);
        }
        Ok(())
    }
}
