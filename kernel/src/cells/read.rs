//! Reading cells: one at a time, a box into a slice, or the whole world counted.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use emberfield_layout::{Band, Bands, Channel, Chunk, ChunkPos, EDGE, LocalBox, LocalCell, Mask};
use serde::Serialize;

use super::Slot;
use super::fill::check_length;
use crate::checks::LIT;
use crate::error::Result;
use crate::simd::{Lookup, dispatch, expand};
use crate::sweep::{Classifier, Site};
use crate::tables::{Readings, Tables, Traits};
use crate::units::{self, FULL};
use crate::{CellBox, CellPos, MaterialId, State, States, World};

/// One cell, in users' units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Cell {
    /// What it is made of. [`MaterialId::VOID`] if it is not loaded.
    pub material: MaterialId,
    /// Its temperature.
    pub heat: f64,
    /// The seconds of fuel that it has left.
    pub fuel: f64,
    /// From 0 to 1, rain included.
    pub water: f64,
    /// From 0 to 1.
    pub charge: f64,
    /// From 0 to 1.
    pub poison: f64,
    /// The hit points that timed fire has taken.
    pub damage: u32,
    /// Its states.
    pub states: States,
}

/// How many cells a world has of each kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// By material. Void is left out.
    pub materials: BTreeMap<MaterialId, u64>,
    /// In the order of [`State::ALL`].
    pub states: [u64; State::ALL.len()],
}

/// The states of a loaded cell with these channel `values`.
pub(crate) fn states_of(tables: &Tables, traits: &Traits, cell: CellPos, values: [i16; 8], rained_on: bool) -> States {
    let [heat, water, charge, poison, .., flame] = values;
    let (timed, free) = (tables.checks.is_some(), !tables.surroundings.is_protected(cell));
    let temperature = heat.saturating_add(tables.surroundings.ambient(cell));
    let readings = Readings {
        temperature,
        water: if rained_on { FULL } else { water },
        charge,
        poison,
        may_ignite: free && !timed,
    };
    let states = tables.states(traits, readings).with(State::Burning, timed && free && flame == LIT);
    states.with(State::Smoking, timed && flame != 0 && flame != LIT) & tables.allowed
}

impl World {
    /// The material of a cell, which is void if it is not loaded.
    #[inline]
    pub fn material_at(&self, cell: CellPos) -> MaterialId {
        self.cells.material(cell)
    }

    /// The stored value of each of a cell's channels, in the units of [`spec`](crate::spec).
    pub fn raw_cell(&self, cell: CellPos) -> [i16; Channel::ALL.len()] {
        let local = LocalCell::of(cell);
        let chunk = self.cells.chunk_at(ChunkPos::of(cell)).filter(|chunk| chunk.materials.present().has(local.band()));
        chunk.map_or([0; 8], |chunk| chunk.values(local))
    }

    /// All that there is to know about a cell.
    ///
    /// ```
    /// # use emberfield::{MaterialId, Rules, State, World};
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// let wood = world.material("wood")?;
    /// world.fill([0, 0, 0], [7, 0, 7], wood)?;
    /// world.ignite([4, 0, 4])?;
    /// assert!(world.cell([4, 0, 4]).states.has(State::Burning));
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn cell(&self, cell: CellPos) -> Cell {
        let (material, values) = (self.material_at(cell), self.raw_cell(cell));
        let [heat, water, charge, poison, spent, damage_low, damage_high, _] = values;
        let traits = self.tables.traits(material);
        let rain = if self.now.sky.wetness > 0 && self.is_exposed(cell) { self.now.sky.wetness } else { 0 };
        let fuel = f64::from((traits.fuel - spent).max(0)) * traits.fuel_period as f64 / self.tables.scale.tick_rate;
        let loaded = material != MaterialId::VOID;
        Cell {
            material,
            heat: units::degrees(i32::from(heat) + i32::from(self.tables.surroundings.ambient(cell))),
            fuel: if traits.flammable { fuel } else { 0.0 },
            water: units::share(water.max(rain)),
            charge: units::share(charge),
            poison: units::share(poison),
            damage: crate::checks::damage(damage_low, damage_high),
            states: if loaded {
                states_of(&self.tables, traits, cell, values, rain >= units::WET)
            } else {
                States::NONE
            },
        }
    }

    /// Reads the materials of a box into a slice, along x, then z, then y.
    ///
    /// ```
    /// # use emberfield::{MaterialId, Rules, State, World};
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// let wood = world.material("wood")?;
    /// world.fill([0, 0, 0], [7, 0, 7], wood)?;
    /// let mut column = [MaterialId::VOID; 2];
    /// world.read_materials([0, 0, 0], [0, 1, 0], &mut column)?;
    /// assert_eq!(column, [wood, MaterialId::AIR]);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn read_materials(&self, from: CellPos, to: CellPos, out: &mut [MaterialId]) -> Result<()> {
        self.read(CellBox::new(from, to), out, MaterialId::VOID, |slot, part, rows| {
            let materials = &self.cells.chunk(slot).materials;
            let (mut ids, mut looked_up) = (Lookup::default(), [Band::default()]);
            ids.fill(materials.palette().iter().map(|material| material.0 as i16));
            for band in part.bands() & materials.present() {
                dispatch!(self.level, simd => expand(simd, materials, band, [&ids], looked_up.each_mut()));
                for row in part.rows(band) {
                    let out = rows.row(LocalCell::new(band, row, *part.lanes().start()));
                    out.copy_from_slice(bytemuck::cast_slice(&looked_up[0].0[row][part.lanes()]));
                }
            }
        })
    }

    /// Reads the states of a box into a slice, along x, then z, then y.
    pub fn read_states(&self, from: CellPos, to: CellPos, out: &mut [States]) -> Result<()> {
        self.read(CellBox::new(from, to), out, States::NONE, |slot, part, rows| {
            self.inspect(slot, part.bands(), |band, masks| {
                let present: States = State::ALL.into_iter().filter(|&state| masks[state as usize].some()).collect();
                for row in part.rows(band) {
                    let mut states = [States::NONE; EDGE];
                    for state in present.iter() {
                        (0..EDGE).for_each(|x| states[x] = states[x].with(state, masks[state as usize].has(row, x)));
                    }
                    rows.row(LocalCell::new(band, row, *part.lanes().start())).copy_from_slice(&states[part.lanes()]);
                }
            });
        })
    }

    /// Reads one channel of a box into a slice, along x, then z, then y: heat in degrees, and water,
    /// charge and poison from 0 to 1. Water leaves out the rain that cells open to the sky share.
    /// Void reads as 0.
    pub fn read_quantity(&self, channel: Channel, from: CellPos, to: CellPos, out: &mut [f32]) -> Result<()> {
        let unit = match channel {
            Channel::Heat => 1.0 / units::PER_DEGREE as f32,
            Channel::Water | Channel::Charge | Channel::Poison => 1.0 / f32::from(FULL),
            _ => 1.0,
        };
        self.read(CellBox::new(from, to), out, 0.0, |slot, part, rows| {
            let mut base = Band::default();
            for band in part.bands() {
                if channel == Channel::Heat {
                    super::ambient_of_band(&self.tables.surroundings, self.cells.map.position(slot), band, &mut base);
                }
                let materials = &self.cells.chunk(slot).materials;
                if materials.palette().contains(&MaterialId::VOID) {
                    let void = materials.mask(band, |material| material == MaterialId::VOID);
                    void.cells().for_each(|(row, x)| base.0[row][x] = 0);
                }
                for row in part.rows(band) {
                    let values = self.cells.chunk(slot)[channel].band(band).0[row][part.lanes()]
                        .iter()
                        .zip(&base.0[row][part.lanes()]);
                    let out = rows.row(LocalCell::new(band, row, *part.lanes().start()));
                    out.iter_mut()
                        .zip(values)
                        .for_each(|(out, (&value, &base))| *out = (f32::from(value) + f32::from(base)) * unit);
                }
            }
        })
    }

    /// How many loaded cells of a box are in `state`.
    pub fn count_in_state(&self, state: State, cells: CellBox) -> u64 {
        let mut count = 0;
        self.for_each_in_state(state, cells, |_, _, mask| count += u64::from(mask.count()));
        count
    }

    /// Counts every loaded cell by material and by state.
    pub fn census(&self) -> Census {
        let slots: Vec<u32> = self.cells.loaded().collect();
        let counted = self.scheduler.map(slots.len(), slots.len() as u64 * 20_000, |index| {
            let mut states = [0; State::ALL.len()];
            self.inspect(slots[index], Bands::ALL, |_, masks| {
                states
                    .iter_mut()
                    .zip(masks)
                    .filter(|(_, mask)| mask.some())
                    .for_each(|(count, mask)| *count += mask.count());
            });
            (self.cells.chunk(slots[index]).materials.counts(), states)
        });
        let mut census = Census::default();
        for (&slot, (counts, states)) in slots.iter().zip(counted) {
            let counts = self.cells.chunk(slot).materials.palette().iter().zip(counts);
            for (&material, count) in counts.filter(|&(&material, count)| count > 0 && material != MaterialId::VOID) {
                *census.materials.entry(material).or_default() += u64::from(count);
            }
            census.states.iter_mut().zip(states).for_each(|(total, count)| *total += u64::from(count));
        }
        census
    }

    /// The positions of the chunks that have a loaded cell, in order.
    pub fn chunks(&self) -> Vec<ChunkPos> {
        let mut chunks: Vec<_> = self.cells.loaded().map(|slot| self.cells.map.position(slot)).collect();
        chunks.sort_unstable();
        chunks
    }

    /// The one material of a chunk's loaded layers, if it is stored as that and nothing else: no heat,
    /// water, charge, poison or damage. A mesher can skip such chunks of air.
    pub fn uniform_material(&self, position: ChunkPos) -> Option<MaterialId> {
        let Some(Chunk { materials, planes }) = self.cells.chunk_at(position) else { return Some(MaterialId::VOID) };
        (materials.palette().len() == 1 && planes.iter().all(|plane| !plane.exists())).then(|| materials.palette()[0])
    }

    /// Gives `each` the cells of a box that are in `state`, a band at a time.
    pub(crate) fn for_each_in_state(&self, state: State, cells: CellBox, mut each: impl FnMut(ChunkPos, usize, Mask)) {
        for slot in self.cells.map.overlapping(cells) {
            let position = self.cells.map.position(slot);
            let Some(part) = cells.within(position) else { continue };
            let bands = part.bands() & self.cells.may_be_in(slot, state);
            self.inspect(slot, bands, |band, masks| each(position, band, masks[state as usize] & part.mask(band)));
        }
    }

    /// Gives `each` the mask of every state, for each of `bands` that is present.
    fn inspect(&self, slot: u32, bands: Bands, mut each: impl FnMut(usize, &[Mask; State::ALL.len()])) {
        let (Slot { chunk, facts, .. }, position) = (&self.cells.slots[slot as usize], self.cells.map.position(slot));
        let site = Site::new(&self.tables, position, self.now.sky.is_wet());
        let mut afresh = LazyCell::new(|| {
            let mut classifier = Box::<Classifier>::default();
            classifier.palette.prepare(chunk.materials.palette(), &self.tables, 0, crate::tables::Dither::at(0));
            (classifier, site.rain_wet.then(|| self.now.sky.exposed(position, self.cells.column(position))))
        });
        for band in bands & chunk.materials.present() {
            // Near activity, the sweep has left the answer.
            if let Some(known) = facts.as_ref().and_then(|facts| facts.conditions_of(band)) {
                each(band, &known.states);
            } else {
                let (classifier, exposed) = &mut *afresh;
                let exposed = exposed.as_ref().map_or(&Mask::NONE, |exposed| &exposed[band]);
                each(band, &classifier.inspect(self.level, site, chunk, band, exposed).states);
            }
        }
    }

    /// Fills `out` a layer of chunks at a time, in parallel, with `void` where nothing is loaded.
    fn read<T: Copy + Send + Sync>(
        &self,
        cells: CellBox,
        out: &mut [T],
        void: T,
        reader: impl Fn(u32, LocalBox, &mut Rows<'_, T>) + Sync,
    ) -> Result<()> {
        check_length(cells, out.len())?;
        let [width, _, depth] = cells.size();
        let (cost, grid, mut rest, mut slabs) = (out.len() as u64 / 2, cells.chunk_grid(), out, Vec::new());
        for y in grid.from[1]..=grid.to[1] {
            let mut slab = cells;
            (slab.from[1], slab.to[1]) = (cells.from[1].max(y << 5), cells.to[1].min((y << 5) + 31));
            let out = rest.split_off_mut(..slab.size()[1] * width * depth).unwrap_or_default();
            slabs.push(std::sync::Mutex::new((slab, out)));
        }
        self.scheduler.map(slabs.len(), cost, |index| {
            let Ok((slab, out)) =
                slabs[index].lock().as_deref_mut().map(|(slab, out)| (*slab, std::mem::take(out))).map_err(drop)
            else {
                return;
            };
            for position in slab.chunks() {
                let Some(part) = slab.within(position) else { continue };
                let mut rows = Rows { out, cells: slab, position, width: part.lanes().count() };
                let slot = self.cells.map.slot(position);
                let present = slot.map_or(Bands::NONE, |slot| self.cells.chunk(slot).materials.present());
                slot.into_iter().for_each(|slot| reader(slot, part, &mut rows));
                if (part.bands() & !present).some() {
                    part.row_starts()
                        .filter(|start| !present.has(start.band()))
                        .for_each(|start| rows.row(start).fill(void));
                }
            }
        });
        Ok(())
    }
}

/// The rows of one chunk within a slice of a box.
struct Rows<'a, T> {
    out: &'a mut [T],
    cells: CellBox,
    position: ChunkPos,
    width: usize,
}

impl<T> Rows<'_, T> {
    #[inline]
    fn row(&mut self, start: LocalCell) -> &mut [T] {
        &mut self.out[self.cells.index_of(self.position.cell(start))..][..self.width]
    }
}
