//! The world's chunks, and the book-keeping that every change to one must go through.
//!
//! [`Cells::edit`] is the only door to a chunk outside the sweep. It forgets what was cached about the
//! bands that change and queues them for waking, so no system has to remember to.

mod archive;
mod fill;
mod hash;
mod read;
mod roll;
mod scatter;
mod start;
mod temper;
mod wake;

use std::sync::OnceLock;

pub(crate) use archive::Archive;
use emberfield_layout::{Bands, Channel, Chunk, ChunkMap, ChunkPos, LocalBox, LocalCell, Materials};
pub use hash::hash_of_cell;
pub(crate) use read::states_of;
pub use read::{Cell, Census};
pub(crate) use roll::Roll;
pub(crate) use temper::Contents;
pub(crate) use wake::Stir;

use crate::sweep::Facts;
use crate::tables::{Surroundings, Tables, Traits};
use crate::units::{self, Heat};
use crate::{CellPos, MaterialId};

/// A chunk and what is cached about it.
#[derive(Default)]
pub(crate) struct Slot {
    pub chunk: Chunk,
    /// Exists only while the chunk or a neighbour is awake.
    pub facts: Option<Box<Facts>>,
    hash: OnceLock<u64>,
}

impl Slot {
    /// Must be called when its cells change.
    #[inline]
    pub fn forget_hash(&mut self) {
        self.hash.take();
    }

    /// Its chunk, to change within `bands`.
    #[inline]
    fn open(&mut self, bands: Bands) -> &mut Chunk {
        self.forget_hash();
        self.facts.iter_mut().for_each(|facts| facts.forget(bands));
        self.chunk.clear_absent(bands);
        &mut self.chunk
    }
}

/// What the tick needs to know about a chunk without visiting it.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// Changes from outside the sweep that have yet to wake anything.
    edits: Stir,
    temper: temper::Temper,
    /// How many entries of its palette `temper` speaks for. Setting single cells only adds more.
    appraised: u32,
    /// Its materials may have begun to hold a quantity that its planes lack.
    redefined: bool,
}

/// Whether a chunk is in each of the lists of [`Cells`].
#[derive(Clone, Copy, Default)]
struct Listed {
    edited: bool,
    unarchived: bool,
    /// The value of `changes_taken` that it is listed until.
    changed_until: u64,
}

#[derive(Default)]
pub(crate) struct Cells {
    pub map: ChunkMap,
    pub slots: Vec<Slot>,
    marks: Vec<Marks>,
    listed: Vec<Listed>,
    /// The bands of each chunk that might change, or change others, with no cause from outside.
    lively: Vec<Bands>,
    edited: Vec<u32>,
    /// Scratch space for absorbing those.
    edited_contents: Vec<(Contents, Option<Bands>)>,
    /// The bands that the next tick sweeps.
    pub awake: Roll,
    unarchived: Vec<u32>,
    pub changed: Vec<ChunkPos>,
    /// How often that list has been emptied.
    changes_taken: u64,
    /// How many edited chunks have been absorbed since the sweep last asked.
    pub absorbed: usize,
    archive: Archive,
    tempers: temper::Tempers,
    /// Whether it matters which cells are open to the sky, so that a change can affect those far below.
    pub sky_matters: bool,
    /// The memory when it was last counted, plus the most that it can have grown by since.
    pub at_most_bytes: usize,
}

impl Cells {
    /// No chunks, with all those of `old` listed as changed.
    pub fn replacing(old: &Self) -> Self {
        let changed = old.map.slots().map(|slot| old.map.position(slot)).chain(old.changed.iter().copied());
        Self { changed: changed.collect::<std::collections::BTreeSet<_>>().into_iter().collect(), ..Self::default() }
    }

    /// Must be called if material ids may have come to mean other materials.
    pub fn forget_hashes(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.hash = OnceLock::new());
    }

    #[inline]
    pub fn chunk(&self, slot: u32) -> &Chunk {
        &self.slots[slot as usize].chunk
    }

    #[inline]
    pub fn chunk_at(&self, position: ChunkPos) -> Option<&Chunk> {
        self.map.slot(position).map(|slot| self.chunk(slot))
    }

    #[inline]
    pub fn material(&self, cell: CellPos) -> MaterialId {
        self.chunk_at(ChunkPos::of(cell)).map_or(MaterialId::VOID, |chunk| chunk.materials.get(LocalCell::of(cell)))
    }

    /// Moves a point, an axis and at most half a cell at a time, until something solid or void is in the
    /// way. Returns the axes on which it was stopped.
    pub fn slide(&self, tables: &Tables, point: &mut units::Point, by: units::Point) -> [bool; 3] {
        let stops = |material| material != MaterialId::AIR && !tables.traits(material).liquid;
        [0, 1, 2].map(|axis| {
            let mut left = by[axis];
            while left != 0 {
                let (mut next, step) = (*point, left.clamp(-units::PER_CELL / 2, units::PER_CELL / 2));
                next[axis] += step;
                if units::cell_of(next) != units::cell_of(*point) && stops(self.material(units::cell_of(next))) {
                    return true;
                }
                (*point, left) = (next, left - step);
            }
            false
        })
    }

    /// Gives `each` the part of a small box that lies in each chunk that exists.
    #[inline]
    pub fn visit(&self, cells: crate::CellBox, mut each: impl FnMut(u32, ChunkPos, LocalBox)) {
        cells.for_each_part(|position, part| {
            self.map.slot(position).into_iter().for_each(|slot| each(slot, position, part))
        });
    }

    /// The slots of the chunks that have a loaded cell.
    pub fn loaded(&self) -> impl Iterator<Item = u32> {
        self.map.slots().filter(|&slot| self.chunk(slot).materials.present().some())
    }

    /// The materials of the chunks that share an x and a z with `position`, highest first.
    pub fn column(&self, position: ChunkPos) -> impl Iterator<Item = (ChunkPos, &Materials)> {
        self.map.column(position).map(|slot| (self.map.position(slot), &self.chunk(slot).materials))
    }

    /// The slot of the chunk at `position`, which is added, all void, if it is new.
    #[inline]
    pub fn ensure(&mut self, position: ChunkPos) -> u32 {
        self.map.slot(position).unwrap_or_else(|| self.add(position))
    }

    #[cold]
    fn add(&mut self, position: ChunkPos) -> u32 {
        let slot = self.map.insert(position);
        self.slots.resize_with(self.map.capacity(), Slot::default);
        self.marks.resize(self.map.capacity(), Marks::default());
        self.listed.resize(self.map.capacity(), Listed::default());
        self.lively.resize(self.map.capacity(), Bands::NONE);
        self.awake.reserve(self.map.capacity());
        slot
    }

    /// The chunk in `slot`, to change within `part`.
    #[inline]
    pub fn edit(&mut self, slot: u32, part: LocalBox) -> &mut Chunk {
        self.edit_bands(slot, Stir::of_box(part))
    }

    /// The chunk in `slot`, to change within `stir`.
    #[inline]
    pub fn edit_bands(&mut self, slot: u32, stir: Stir) -> &mut Chunk {
        self.disturb(slot, stir);
        self.list_unarchived(slot);
        if self.sky_matters {
            self.sky_changed(slot);
        }
        self.slots[slot as usize].open(stir.bands)
    }

    /// Notes that the values in a chunk have changed.
    #[inline]
    pub fn written(&mut self, slot: u32) {
        self.slots[slot as usize].forget_hash();
        self.list_unarchived(slot);
    }

    /// Notes that the sweep has changed a chunk, or has had it give back storage, which the archive must then let go of too.
    #[inline]
    pub fn swept(&mut self, slot: u32, contents: Contents, tables: &Tables) {
        self.list_unarchived(slot);
        self.appraise(slot, contents, tables);
    }

    #[inline]
    fn list_unarchived(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.listed[slot as usize].unarchived, true) {
            self.unarchived.push(slot);
        }
    }

    /// Notes that a material or a visible state in a chunk has changed.
    #[inline]
    pub fn looks_changed(&mut self, slot: u32) {
        let until = self.changes_taken + 1;
        if std::mem::replace(&mut self.listed[slot as usize].changed_until, until) != until {
            self.changed.push(self.map.position(slot));
        }
    }

    /// Notes that other cells, in a chunk or below it, may now be the ones open to the sky.
    pub fn sky_changed(&mut self, slot: u32) {
        let position = self.map.position(slot);
        let below: smallvec::SmallVec<u32, 16> =
            self.map.column(position).filter(|&other| self.map.position(other).0[1] <= position.0[1]).collect();
        for slot in below {
            self.slots[slot as usize].facts.iter_mut().for_each(|facts| facts.forget_sky());
            self.disturb(slot, Stir::whole(Bands::ALL));
            self.looks_changed(slot);
        }
    }

    /// Moves the chunks whose looks have changed into `into`, in order.
    pub fn take_changed(&mut self, into: &mut Vec<ChunkPos>) {
        into.clear();
        std::mem::swap(&mut self.changed, into);
        self.changes_taken += 1;
        // The same order as that of positions, compared without a branch.
        into.sort_unstable_by_key(|position| {
            position.0.iter().fold(0, |key, &part| key << 32 | u128::from((part ^ i32::MIN) as u32))
        });
        into.dedup();
    }

    /// Bytes held by the chunks and their caches.
    pub fn memory(&self) -> usize {
        let each = |slot: &Slot| slot.chunk.memory() + slot.facts.as_ref().map_or(0, |facts| facts.memory());
        let fixed = size_of::<Slot>() + size_of::<Marks>() + size_of::<Listed>() + size_of::<Bands>();
        self.map.memory()
            + self.awake.memory()
            + self.slots.capacity() * fixed
            + self.slots.iter().map(each).sum::<usize>()
    }
}

/// Turns a cell into another material. It keeps its four quantities, but is neither burnt nor damaged.
pub(crate) fn transform(
    chunk: &mut Chunk,
    cell: LocalCell,
    into: MaterialId,
    traits: &Traits,
    ambient: impl FnOnce() -> Heat,
) {
    chunk.materials.set(cell, into);
    for channel in [Channel::FuelSpent, Channel::DamageLow, Channel::DamageHigh, Channel::Flame] {
        chunk[channel].set(cell, 0);
    }
    impose_holds(chunk, cell, traits, ambient);
}

/// Gives a cell the quantities that its material holds.
pub(crate) fn impose_holds(chunk: &mut Chunk, cell: LocalCell, traits: &Traits, ambient: impl FnOnce() -> Heat) {
    if let Some(temperature) = traits.held_heat {
        chunk[Channel::Heat].set(cell, units::offset(temperature, ambient()));
    }
    for (plane, held) in chunk.planes[1..].iter_mut().zip(traits.held).filter(|&(_, held)| held > 0) {
        plane.set(cell, plane.get(cell).max(held));
    }
}

/// Writes the ambient temperature of each cell of a band.
#[inline(always)]
pub(crate) fn ambient_of_band(
    surroundings: &Surroundings,
    chunk: ChunkPos,
    band: usize,
    out: &mut emberfield_layout::Band,
) {
    out.0.as_flattened_mut().fill(surroundings.ambient_at_band(chunk, band));
    for climate in &surroundings.climates {
        for part in climate.cells.within(chunk).into_iter().filter(|part| part.bands().has(band)) {
            for row in &mut out.0[part.rows(band)] {
                row[part.lanes()].iter_mut().for_each(|ambient| *ambient = climate.alter(*ambient));
            }
        }
    }
}
