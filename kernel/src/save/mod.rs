//! Snapshots and saves. `docs/formats.md` describes the bytes.

mod chunks;
mod container;
mod region;
mod replay;

use std::sync::Arc;

pub(crate) use container::{Kind, Reader, pack, unpack};
use emberfield_layout::{Bands, ChunkPos};
pub(crate) use replay::{Entry, Recorder};
pub use replay::{Mismatch, Replay};

use crate::cells::{Archive, Cells, Stir};
use crate::error::{Error, Result};
use crate::tables::Tables;
use crate::world::Situation;
use crate::{CellBox, Rules, World, WorldDef, limits};

/// A world at one moment, to go back to. It shares with the world all that has not changed since, so
/// taking and restoring one cost only as much as what has.
///
/// ```
/// # use emberfield::{Rules, World};
/// let mut world = World::new(Rules::elements(), [32, 8, 32])?;
/// let (snapshot, hash) = (world.snapshot(), world.hash());
/// world.fill([0, 0, 0], [9, 0, 9], world.material("lava")?)?;
/// world.restore(&snapshot);
/// assert_eq!(world.hash(), hash);
/// # Ok::<(), emberfield::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot {
    chunks: Archive,
    awake: Vec<(ChunkPos, Bands)>,
    now: Situation,
    tables: Arc<Tables>,
    /// Whether the world was half stepped.
    busy: bool,
}

impl Snapshot {
    /// The tick count of the world when it was taken.
    pub fn tick(&self) -> u64 {
        self.now.tick
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Snapshot").field("tick", &self.now.tick).finish_non_exhaustive()
    }
}

pub(crate) fn damaged(what: impl std::fmt::Display) -> Error {
    Error::Unreadable(format!("the data is damaged: {what}"))
}

impl World {
    /// The world as it is now.
    pub fn snapshot(&mut self) -> Snapshot {
        if self.cells.absorb_edits(&self.tables, &mut self.scheduler) {
            self.body_pass.unsettle();
        }
        let awake = self
            .cells
            .awake
            .slots()
            .map(|slot| (self.cells.map.position(slot), self.cells.awake.bands(slot)))
            .collect();
        Snapshot {
            chunks: self.cells.archive().clone(),
            awake,
            now: self.now.clone(),
            tables: self.tables.clone(),
            busy: self.busy,
        }
    }

    /// Goes back, or forward, to a snapshot of this world or of another. Threads and hooks stay as they are.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        if self.busy {
            self.start_afresh();
        }
        let same_states = Arc::ptr_eq(&self.tables, &snapshot.tables)
            && self.now.sky.is_wet() == snapshot.now.sky.is_wet()
            && self.now.sky.has_heights_of(&snapshot.now.sky);
        self.cells.restore(&snapshot.chunks, &snapshot.awake);
        (self.now, self.tables, self.busy) = (snapshot.now.clone(), snapshot.tables.clone(), snapshot.busy);
        if !same_states {
            self.cells.forget_hashes();
            self.surroundings_changed(false, true);
        }
        self.jumped();
    }

    /// The whole world as bytes. Equal worlds give equal bytes.
    pub fn save(&self) -> Result<Vec<u8>> {
        self.check_usable()?;
        let chunks: Vec<_> =
            self.chunks().into_iter().filter_map(|position| Some((position, self.cells.chunk_at(position)?))).collect();
        Ok(chunks::pack_with(Kind::Save, &self.now, &chunks, &self.scheduler))
    }

    /// Whether `bytes` open as a save does.
    pub fn is_save(bytes: &[u8]) -> bool {
        Kind::Save.opens(bytes)
    }

    /// The world that was saved as `bytes`, on all cores.
    ///
    /// ```
    /// # use emberfield::{Rules, World};
    /// let world = World::new(Rules::elements(), [32, 8, 32])?;
    /// assert_eq!(World::from_save(&world.save()?)?.hash(), world.hash());
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn from_save(bytes: &[u8]) -> Result<Self> {
        let mut world = Self::with(Rules::elements(), WorldDef::default())?;
        world.load_save(bytes).map(|()| world)
    }

    /// Becomes the world that was saved as `bytes`, or stays as it was if they are refused. Threads
    /// and hooks stay as they are.
    pub fn load_save(&mut self, bytes: &[u8]) -> Result<()> {
        let (mut now, chunks): (Situation, _) = chunks::unpack_with(Kind::Save, bytes, &self.scheduler)?;
        let tables = Arc::new(Tables::compile(now.rules.clone(), &now.switches).map_err(damaged)?);
        let anywhere = CellBox::around([0; 3], limits::COORDINATE as u32);
        let is_material = |&id: &_| id == crate::MaterialId::VOID || now.rules.material_by_id(id).is_some();
        let sound = chunks.iter().all(|(_, chunk)| chunk.materials.palette().iter().all(is_material))
            && now.bounds.is_none_or(|bounds| bounds.from == [0; 3] && bounds.intersection(anywhere) == Some(bounds))
            && chunks.iter().all(|(position, _)| now.bounds.unwrap_or(anywhere).within(*position).is_some())
            && now.tick < 1 << 62
            && now.sky.is_valid()
            && now.blasts.is_valid()
            && now.projectiles.is_valid();
        if !sound || !Arc::make_mut(&mut now.bodies).revive(&now.rules, now.tick) {
            return Err(damaged("its parts do not fit together"));
        }
        let blasts = Arc::make_mut(&mut now.blasts);
        blasts.queued = blasts.waiting.iter().copied().collect();
        now.pending = now.schedule.values().map(Vec::len).sum();

        self.start_afresh();
        (self.now, self.tables, self.busy) = (now, tables, false);
        for (position, chunk) in chunks {
            let slot = self.cells.ensure(position);
            *self.cells.edit_bands(slot, Stir::default()) = chunk;
            self.cells.looks_changed(slot);
            self.find_timers(slot);
        }
        self.surroundings_changed(true, false);
        self.jumped();
        Ok(())
    }

    /// Drops every chunk and all scratch space, remembering only that those chunks have changed.
    fn start_afresh(&mut self) {
        self.cells = Cells::replacing(&self.cells);
        (self.sweeper, self.body_pass) = Default::default();
        self.cells.sky_matters = self.now.sky.matters(&self.tables);
    }

    /// Must be called when the whole state has been replaced.
    fn jumped(&mut self) {
        self.events.clear();
        self.body_pass.forget();
        self.start_watching();
        self.record_jump();
    }
}
