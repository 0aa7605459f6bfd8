//! Every change that can come from outside. Scene files, replays, the fuzzer and the bindings all speak this.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::rules::{Amounts, Document, List, Source, Weather};
use crate::{BodyDef, BodyId, CellBox, CellPos, MaterialId, States, Subject};

/// A change to a world. In documents, a table whose `do` names the variant.
///
/// ```
/// # use emberfield::{Command, Rules, World};
/// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
/// world.apply(Command::parse(r#"{ "do": "weather", "preset": "rain" }"#)?)?;
/// world.schedule(100, Command::Weather { preset: emberfield::Weather::Clear })?;
/// # Ok::<(), emberfield::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Command {
    /// Sets a box of cells, loading any that are void.
    Fill(Fill),
    /// Sets scattered cells, to `material` unless they name their own.
    SetCells {
        cells: Vec<CellEdit>,
        #[serde(default)]
        material: Option<MaterialRef>,
        #[serde(default)]
        keep_state: bool,
    },
    /// Sets a box from one material id for each cell, along x, then z, then y.
    Write { from: CellPos, to: CellPos, materials: Vec<MaterialId> },
    /// Turns the void cells of a box into air.
    Load { from: CellPos, to: CellPos },
    /// Turns a box into void, and replies with its bytes.
    Unload { from: CellPos, to: CellPos },
    /// Puts back a box that was unloaded.
    Reload { bytes: Vec<u8> },
    /// Says, for each column from one x and z to another, the lowest y that is open to the sky.
    SkyHeights { from: [i32; 2], to: [i32; 2], heights: Vec<i32> },
    /// Adds, patches or removes definitions, like a mod.
    Define(Box<Document>),
    /// Removes definitions.
    Remove(Remove),
    /// Changes settings: each by its own key, or one by `key` and `value`.
    Set(Map<String, Value>),
    /// Adds a body.
    Spawn(BodyDef),
    /// Removes a body.
    Despawn {
        #[serde(alias = "name")]
        body: BodyRef,
    },
    /// Changes a body.
    SetBody(BodyDef),
    /// Puts a body somewhere, in metres.
    Move { body: BodyRef, to: [f64; 3] },
    /// Puts many bodies somewhere.
    MoveBodies { bodies: Vec<BodyId>, to: Vec<[f64; 3]> },
    /// Sets fire to what is flammable.
    Ignite(Target),
    /// Puts out what burns.
    Extinguish(Target),
    /// Puts out and soaks.
    Douse(Target),
    /// Gives a full charge.
    Electrify(Target),
    /// Soaks, and chills to below freezing.
    Freeze(Target),
    /// Adds the target's `add`, once.
    Apply(Target),
    /// Changes the weather.
    Weather { preset: Weather },
    /// Strikes the highest metal near a cell or a body, or else the highest point.
    Lightning(Target),
    /// Lights an explosive cell, with its own fuse unless one is given in ticks.
    Light {
        at: CellPos,
        #[serde(default)]
        fuse: Option<u32>,
    },
    /// Sets off a blast at once, in the middle of a cell or at a body.
    Explode(Explode),
    /// Sets a switch that wind zones can depend on.
    Switch { name: String, on: bool },
    /// Fills open cells with a liquid up to a level.
    RaiseLava(RaiseLava),
    /// Throws a projectile.
    Launch(Launch),
    /// Removes every projectile.
    ClearProjectiles {},
}

/// What a command did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Reply {
    /// It has nothing to report.
    Done,
    /// How many subjects it affected.
    Count(u64),
    /// Whether the explosive was lit.
    Lit(bool),
    /// The new body.
    Body(BodyId),
    /// The id of the new projectile.
    Projectile(u64),
    /// The box that was unloaded.
    Region(Vec<u8>),
}

/// A material, by name or by id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a material's name or id")]
pub enum MaterialRef {
    /// Its name.
    Name(String),
    /// Its id.
    Id(MaterialId),
}

/// A body, by name or by id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a body's name or id")]
pub enum BodyRef {
    /// Its name.
    Name(String),
    /// Its id.
    Id(BodyId),
}

macro_rules! refers_by {
    ($reference:ident, $id:ty) => {
        impl From<$id> for $reference {
            fn from(id: $id) -> Self {
                Self::Id(id)
            }
        }

        impl From<&str> for $reference {
            fn from(name: &str) -> Self {
                Self::Name(name.to_owned())
            }
        }
    };
}

refers_by!(MaterialRef, MaterialId);
refers_by!(BodyRef, BodyId);

/// A box of cells and what to put in it. With no material, only the quantities and states are set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fill {
    /// One corner.
    pub from: CellPos,
    /// The opposite corner.
    pub to: CellPos,
    /// The material of every cell.
    pub material: Option<MaterialRef>,
    /// Materials and their weights, drawn for each cell from the seed.
    #[serde(default)]
    pub mix: BTreeMap<String, f64>,
    /// The temperature.
    pub heat: Option<Draw>,
    /// The water, from 0 to 1.
    pub water: Option<Draw>,
    /// The charge, from 0 to 1.
    pub charge: Option<Draw>,
    /// The poison, from 0 to 1.
    pub poison: Option<Draw>,
    /// States to put the cells in, where their material allows.
    #[serde(default)]
    pub states: States,
    /// Whether the cells keep their quantities, fuel spent and damage.
    #[serde(default)]
    pub keep_state: bool,
}

/// A number, or a range to draw one from for each cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a number, or [lowest, highest]")]
pub enum Draw {
    /// The same in every cell.
    Exactly(f64),
    /// Evenly between the two.
    Between([f64; 2]),
}

/// One cell of `set_cells`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "[x, y, z], or a table of `at` and `material`")]
pub enum CellEdit {
    /// A cell that takes the command's material.
    At(CellPos),
    /// A cell with its own.
    With {
        /// The cell.
        at: CellPos,
        /// Its material.
        material: MaterialRef,
    },
}

/// What a command acts on: a body, or the cells within `range` of `at`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    /// A cell.
    pub at: Option<CellPos>,
    /// How many cells each way the cube round `at` reaches.
    pub range: u32,
    /// A body.
    pub body: Option<BodyRef>,
    /// Seconds to wait first.
    pub delay: f64,
    /// Only the cells that are like the one at `at`.
    pub filter: Option<Likeness>,
    /// For `apply`: degrees, and shares of water, charge and poison.
    pub add: Amounts,
}

impl<T: Into<Subject>> From<T> for Target {
    fn from(subject: T) -> Self {
        match subject.into() {
            Subject::Cell(cell) => Self { at: Some(cell), ..Self::default() },
            Subject::Body(body) => Self { body: Some(body.into()), ..Self::default() },
        }
    }
}

impl Target {
    /// The cube that reaches `range` cells each way from `at`.
    pub fn around(at: CellPos, range: u32) -> Self {
        Self { range, ..at.into() }
    }
}

/// A way in which two cells can be alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    /// They have the same material.
    #[serde(alias = "Type")]
    Type,
    /// Their materials have the same `substance`.
    #[serde(alias = "Material")]
    Material,
    /// Their materials have the same `damage_category`.
    #[serde(alias = "MaterialDamage")]
    MaterialDamage,
    /// Their materials have the same `surface_category`.
    #[serde(alias = "MaterialSurface")]
    MaterialSurface,
}

/// The ids of definitions to remove.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(missing_docs, reason = "each field is a kind of definition")]
pub struct Remove {
    /// Ids of any kind, each of which only one definition has.
    pub id: List<String>,
    pub material: List<String>,
    pub rule: List<String>,
    pub zone: List<String>,
    pub climate: List<String>,
    pub protect: List<String>,
    pub hook: List<String>,
    pub wind: List<String>,
}

/// A blast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Explode {
    /// The cell in whose middle it goes off.
    pub at: Option<CellPos>,
    /// Or the body at which it does.
    pub body: Option<BodyRef>,
    /// Its strength.
    pub power: f64,
    /// Whether it starts fires.
    pub fire: bool,
}

impl Default for Explode {
    fn default() -> Self {
        Self { at: None, body: None, power: 4.0, fire: false }
    }
}

/// A rising lake. It fills the air in its extent, and lights what it meets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RaiseLava {
    /// One corner of its extent.
    pub from: CellPos,
    /// The opposite corner.
    pub to: CellPos,
    /// The y of the highest cells that it fills.
    pub level: i32,
    /// What it is made of.
    pub material: MaterialRef,
    /// Whether its extent is the upright elliptic cylinder within the box.
    #[serde(default)]
    pub round: bool,
}

/// A projectile's start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Launch {
    /// Where it starts, in metres.
    pub from: [f64; 3],
    /// Metres a second.
    pub velocity: [f64; 3],
    /// Metres within which it hits a body.
    #[serde(default)]
    pub radius: f64,
    /// Run when it hits. One that names no target acts on what was hit, or with a `range` on the cells there.
    #[serde(default)]
    pub on_impact: Vec<Command>,
}

impl Command {
    /// Reads one command from TOML or JSON.
    pub fn parse(text: &str) -> Result<Self> {
        Source::parse(text)?.decode()
    }

    /// Its `do`.
    pub fn name(&self) -> String {
        serde_json::to_value(self).ok().and_then(|command| Some(command["do"].as_str()?.to_owned())).unwrap_or_default()
    }

    /// Its target, if it is a command that has one.
    pub fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Self::Ignite(target)
            | Self::Extinguish(target)
            | Self::Douse(target)
            | Self::Electrify(target)
            | Self::Freeze(target)
            | Self::Apply(target)
            | Self::Lightning(target) => Some(target),
            _ => None,
        }
    }

    /// The cells that it names, which must be in the world.
    pub(crate) fn place(&mut self) -> Option<CellBox> {
        match *self {
            Self::Fill(Fill { from, to, .. })
            | Self::Write { from, to, .. }
            | Self::Load { from, to }
            | Self::Unload { from, to }
            | Self::RaiseLava(RaiseLava { from, to, .. }) => Some(CellBox::new(from, to)),
            Self::Explode(Explode { at, .. }) => at.map(|at| CellBox::around(at, 0)),
            _ => self.target_mut()?.at.map(|at| CellBox::around(at, 0)),
        }
    }

    /// Refuses a command that could not be saved and read back, so that none waits inside a world.
    pub(crate) fn check_storable(&self) -> Result<()> {
        let read: Option<Self> = serde_json::to_string(self).and_then(|text| serde_json::from_str(&text)).ok();
        if read.as_ref() == Some(self) { Ok(()) } else { Err(Error::invalid("the command holds NaN or infinity")) }
    }
}
