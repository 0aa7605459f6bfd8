//! Bodies: crates, creatures and players. Spheres that the rules act on as they do on cells.
//!
//! They are stored as columns, one entry for each slot. A slot's generation is odd while a body lives
//! in it, so the id of one that is gone never matches again.

mod advance;
mod commands;
mod contact;
mod grid;
mod hooks;
mod idle;
mod kind;
mod order;
mod query;
mod raw;
mod reach;
mod setting;
mod sight;
mod survey;
mod warmth;
mod window;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use commands::BodyDef;
pub(crate) use hooks::{Answer, Hooks, check_hooks};
pub use hooks::{Enter, Strike};
pub use query::{Body, Modifiers};
pub use raw::RawBody;
use reach::Sphere;
use serde::{Deserialize, Serialize};
pub(crate) use sight::Sight;
pub(crate) use survey::BodyPass;

use crate::chance::{fold, hash_bytes};
use crate::rules::Rules;
use crate::tables::Tables;
use crate::units::{self, FULL, Level, OFFSETS, Point, Ticks};
use crate::{MaterialId, State, States};

/// Bits that a body's heat has below those of a cell's. They let it round plainly, and so settle.
pub const FINE: u32 = 8;

/// Names a body for as long as it lives, and nothing afterwards.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, bytemuck::Pod, bytemuck::Zeroable,
)]
#[repr(transparent)]
pub struct BodyId(pub u64);

impl BodyId {
    pub(crate) fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

/// What a body is, which only commands and changes of material alter.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Build {
    radius: i64,
    /// Its place in `Bodies::kinds`.
    kind: u32,
    /// The states that a fixed body keeps.
    kept: States,
    fixed: bool,
    on_ground: bool,
    held: bool,
    drift: bool,
}

/// What the rules change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Vitals {
    /// The offset from ambient.
    heat: i32,
    levels: [Level; 3],
    /// Ticks of fuel burnt.
    spent: Ticks,
    states: States,
    /// States that a hook has kept it out of, for as long as their cause lasts.
    cancelled: States,
    touches_fire: bool,
}

impl Vitals {
    /// Whether it is at ambient, and holds nothing but its states and the fuel that it has spent.
    #[inline]
    fn is_blank(&self) -> bool {
        let [water, charge, poison] = self.levels;
        (self.heat == 0) & (water | charge | poison == 0) & self.cancelled.is_empty() & !self.touches_fire
    }
}

/// The damage that a body has taken, in millionths. That of its present states is added when they change,
/// so a body that is merely cold can be at rest.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Ledger {
    since: Ticks,
    by_state: [u64; State::ALL.len()],
    blast: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bodies {
    generations: Vec<u32>,
    positions: Vec<Point>,
    builds: Vec<Build>,
    vitals: Vec<Vitals>,
    ledgers: Vec<Ledger>,
    names: Vec<Option<Arc<str>>>,
    /// Each material and list of tags that a body has, and some that none has any longer.
    kinds: Vec<(MaterialId, Vec<String>)>,
    free: Vec<u32>,
    #[serde(skip)]
    by_name: Arc<BTreeMap<Arc<str>, BodyId>>,
    #[serde(skip)]
    kind_numbers: Arc<BTreeMap<(MaterialId, Vec<String>), u32>>,
}

/// What other systems need to know of a body.
#[derive(Clone, Copy)]
pub(crate) struct Glance {
    pub id: BodyId,
    pub position: Point,
    pub radius: i64,
    pub material: MaterialId,
    pub states: States,
}

impl Bodies {
    pub fn count(&self) -> usize {
        self.generations.len() - self.free.len()
    }

    #[inline]
    fn id(&self, index: usize) -> BodyId {
        BodyId(u64::from(self.generations[index] >> 1) << 32 | index as u64)
    }

    #[inline]
    fn is_alive(&self, index: usize) -> bool {
        self.generations.get(index).is_some_and(|generation| generation % 2 == 1)
    }

    #[inline]
    pub fn contains(&self, body: BodyId) -> bool {
        self.generations.get(body.index()).is_some_and(|&generation| u64::from(generation) == body.0 >> 31 | 1)
    }

    #[inline]
    fn sphere(&self, index: usize) -> Sphere {
        Sphere { centre: self.positions[index], radius: self.builds[index].radius }
    }

    #[inline]
    pub fn glance(&self, index: usize) -> Glance {
        let (Build { radius, kind, .. }, states) = (self.builds[index], self.vitals[index].states);
        Glance {
            id: self.id(index),
            position: self.positions[index],
            radius,
            material: self.kinds[kind as usize].0,
            states,
        }
    }

    /// Every living body, by slot.
    pub fn iter(&self) -> impl Iterator<Item = Glance> {
        (0..self.generations.len()).filter(|&index| self.is_alive(index)).map(|index| self.glance(index))
    }

    pub fn name(&self, body: BodyId) -> Option<Arc<str>> {
        self.names.get(body.index())?.clone()
    }

    pub fn cancelled(&self, body: BodyId) -> States {
        self.vitals[body.index()].cancelled
    }

    fn insert(&mut self, name: Option<Arc<str>>, tick: Ticks) -> BodyId {
        let index = self.free.pop().map_or(self.generations.len(), |index| index as usize);
        if index == self.generations.len() {
            self.generations.push(0);
            self.positions.push(Point::default());
            self.builds.push(Build::default());
            self.vitals.push(Vitals::default());
            self.ledgers.push(Ledger::default());
            self.names.push(None);
        }
        self.generations[index] = self.generations[index].wrapping_add(1);
        (self.builds[index], self.vitals[index]) = Default::default();
        self.ledgers[index] = Ledger { since: tick, ..Ledger::default() };
        let id = self.id(index);
        if let Some(name) = &name {
            Arc::make_mut(&mut self.by_name).insert(name.clone(), id);
        }
        self.names[index] = name;
        id
    }

    pub fn remove(&mut self, body: BodyId) {
        self.generations[body.index()] = self.generations[body.index()].wrapping_add(1);
        self.free.push(body.index() as u32);
        if let Some(name) = self.names[body.index()].take() {
            Arc::make_mut(&mut self.by_name).remove(&name);
        }
    }

    fn kind_of(&mut self, material: MaterialId, tags: Vec<String>) -> u32 {
        let kind = (material, tags);
        self.kind_numbers.get(&kind).copied().unwrap_or_else(|| {
            let number = self.kinds.len() as u32;
            Arc::make_mut(&mut self.kind_numbers).insert(kind.clone(), number);
            self.kinds.push(kind);
            number
        })
    }

    /// Drops the kinds that no body has, if they are the greater part, and says whether it renumbered the rest.
    fn prune_kinds(&mut self) -> bool {
        if self.kinds.len() <= 2 * self.generations.len() + 16 {
            return false;
        }
        let old = std::mem::take(&mut self.kinds);
        self.kind_numbers = Arc::default();
        for index in 0..self.generations.len() {
            if self.is_alive(index) {
                let (material, tags) = old[self.builds[index].kind as usize].clone();
                self.builds[index].kind = self.kind_of(material, tags);
            }
        }
        true
    }

    pub fn hash(&self, tables: &Tables) -> u64 {
        let kind = |(material, tags): &(_, Vec<String>)| {
            tags.iter().map(|tag| hash_bytes(tag.as_bytes())).fold(tables.traits(*material).name_hash, fold)
        };
        let kinds: Vec<u64> = self.kinds.iter().map(kind).collect();
        self.iter().fold(0, |hash, Glance { id, position, .. }| {
            let Build { radius, kind, kept, fixed, on_ground, held, drift } = self.builds[id.index()];
            let Vitals { heat, levels, spent, states, cancelled, touches_fire } = self.vitals[id.index()];
            let Ledger { since, by_state, blast } = self.ledgers[id.index()];
            let flags = [
                kept.0,
                fixed.into(),
                on_ground.into(),
                held.into(),
                drift.into(),
                states.0,
                cancelled.0,
                touches_fire.into(),
            ];
            let signed = position
                .into_iter()
                .chain(levels.map(i64::from))
                .chain([radius, heat.into()])
                .map(|value| value as u64);
            signed
                .chain(by_state)
                .chain([id.0, kinds[kind as usize], u64::from_le_bytes(flags), spent, since, blast])
                .fold(hash, fold)
        })
    }

    /// Rebuilds what is not saved, and says whether what was saved holds together.
    pub fn revive(&mut self, rules: &Rules, tick: Ticks) -> bool {
        let count = self.generations.len();
        let mut free = self.free.clone();
        free.sort_unstable();
        let is_sound = |index: usize| {
            let (build, vitals) = (&self.builds[index], &self.vitals[index]);
            self.kinds.get(build.kind as usize).is_some_and(|&(material, _)| rules.material_by_id(material).is_some())
                && units::is_within_limits(self.positions[index])
                && (0..=crate::limits::BODY_RADIUS as i64 * units::PER_CELL).contains(&build.radius)
                && i16::try_from(vitals.heat >> FINE).is_ok_and(|heat| OFFSETS.contains(&heat))
                && vitals.levels.iter().all(|level| (0..=FULL).contains(level))
                && self.ledgers[index].since <= tick
        };
        let sound = [self.positions.len(), self.builds.len(), self.vitals.len(), self.ledgers.len(), self.names.len()]
            == [count; 5]
            && free.into_iter().eq((0..count as u32).filter(|&index| !self.is_alive(index as usize)))
            && (0..count).filter(|&index| self.is_alive(index)).all(is_sound);
        if sound {
            self.kind_numbers = Arc::new(self.kinds.iter().cloned().zip(0..).collect());
            self.by_name = Arc::new(self.iter().filter_map(|body| Some((self.name(body.id)?, body.id))).collect());
        }
        sound
    }

    pub fn memory(&self) -> usize {
        self.generations.capacity() * size_of::<(u32, Point, Build, Vitals, Ledger, Option<Arc<str>>)>()
    }
}
