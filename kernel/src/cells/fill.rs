//! Putting materials into the world: boxes, slices and generators.

use std::sync::Mutex;

use emberfield_layout::{Chunk, ChunkPos, EDGE, LocalBox, Materials};
use emberfield_scheduler::Scheduler;

use super::Cells;
use super::start::{Start, range_of};
use crate::action::Action;
use crate::chance::{Chance, Lottery, Purpose};
use crate::command::Fill;
use crate::error::{Error, Result, at_most, in_range};
use crate::rules::QUANTITIES;
use crate::simd::prefetch;
use crate::{CellBox, CellPos, MaterialId, World, limits};

impl Cells {
    /// Runs `edit` in parallel on the part of a box that lies in each of `slots`, with that slot's job.
    pub fn edit_all<J: Send>(
        &mut self,
        scheduler: &mut Scheduler,
        cells: CellBox,
        slots: &[u32],
        jobs: &mut [J],
        cost_of_cell: u64,
        edit: impl Fn(&mut Chunk, ChunkPos, LocalBox, &mut J) + Sync,
    ) {
        let mut work = Vec::with_capacity(slots.len());
        for (&slot, job) in slots.iter().zip(jobs) {
            let position = self.map.position(slot);
            if let Some(part) = cells.within(position) {
                work.push((slot, std::mem::take(self.edit(slot, part)), position, part, job));
            }
        }
        let cost = cells.volume().min(slots.len() as u64 * EDGE.pow(3) as u64) * cost_of_cell;
        scheduler.for_each(&mut work, cost, |_, (_, chunk, position, part, job)| edit(chunk, *position, *part, job));
        for (slot, chunk, ..) in work {
            self.slots[slot as usize].chunk = chunk;
        }
    }
}

impl World {
    pub(crate) fn run_fill(&mut self, fill: &Fill) -> Result<()> {
        let (cells, actions) = (CellBox::new(fill.from, fill.to), Action::giving(fill.states)?);
        let mut mix = Vec::new();
        for (name, &weight) in &fill.mix {
            let entry = self.material(name).and_then(|material| Ok((material, in_range(name, weight, 0.0..=1e12)?)));
            mix.push(entry.map_err(|error| error.within("mix"))?);
        }
        if let Some(material) = &fill.material {
            if !mix.is_empty() {
                return Err(Error::invalid("give `material` or `mix`, not both").within("mix"));
            }
            mix.push((self.resolve_material(material).map_err(|error| error.within("material"))?, 1.0));
        }
        let lottery = Lottery::new(&mix);
        let mut start = Start { keep: fill.keep_state || mix.is_empty(), ..self.fresh_start() };
        for ((channel, key), draw) in QUANTITIES.into_iter().zip([fill.heat, fill.water, fill.charge, fill.poison]) {
            start.draws[channel as usize] = draw.map(|draw| range_of(channel, key, draw)).transpose()?;
        }
        let drawn = start.draws.iter().flatten().count() as u64;
        if lottery.is_none() && (!mix.is_empty() || drawn == 0 && actions.is_empty()) {
            return Err(Error::invalid("needs a `material`, a `mix` with some weight, or something else to set"));
        }
        let varied = start.draws.iter().flatten().filter(|[low, high]| low != high).count() + actions.len();
        self.check_room(cells, u64::from(mix.len() > 1) + 2 * varied as u64)?;

        let chance = Chance::new(self.now.seed, self.now.tick, Purpose::Mix);
        self.paint(cells, start, lottery.is_some(), |materials, position, part| {
            let Some(lottery) = &lottery else { return };
            match lottery.only() {
                Some(material) => materials.fill(part, material),
                None => write_part(materials, position, cells, |inside, out| {
                    for (row, start) in out.chunks_mut(inside.size()[0]).zip(part.row_starts()) {
                        let [x, y, z] = position.cell(start);
                        (x..).zip(row).for_each(|(x, material)| *material = lottery.draw(chance.at([x, y, z])));
                    }
                }),
            }
        });
        for action in actions {
            self.act_on_cells(action, cells, |_| true);
        }
        Ok(())
    }

    /// Sets a box from a slice, through `lookup` if there is one.
    pub(crate) fn run_write(&mut self, cells: CellBox, ids: &[u16], lookup: Option<&[MaterialId]>) -> Result<()> {
        self.check_place(cells)?;
        check_length(cells, ids.len())?;
        self.check_room(cells, 1)?;
        let blocks: Vec<_> = ids.chunks(1 << 18).collect();
        let highest =
            self.scheduler.map(blocks.len(), ids.len() as u64 / 8, |block| blocks[block].iter().copied().max());
        let highest = usize::from(highest.into_iter().flatten().max().unwrap_or(0));
        let ids_as_materials: &[MaterialId] = bytemuck::cast_slice(ids);
        let used = match lookup {
            Some(lookup) => lookup.get(..=highest).ok_or_else(|| {
                Error::invalid(format!(
                    "block id {highest} is past the end of the lookup table, which has {}",
                    lookup.len()
                ))
            })?,
            None if (0..=highest as u16).all(|id| self.rules().material_by_id(MaterialId(id)).is_some()) => &[],
            None => ids_as_materials,
        };
        used.iter().try_for_each(|&material| self.check_material(material))?;

        self.paint(cells, self.fresh_start(), true, |materials, position, part| match lookup {
            None => materials.write(part, |start| row_at(ids_as_materials, cells, position.cell(start))),
            Some(lookup) => write_part(materials, position, cells, |inside, out| {
                for (row, start) in out.chunks_mut(inside.size()[0]).zip(part.row_starts()) {
                    let ids = row_at(ids, cells, position.cell(start));
                    row.iter_mut().zip(ids).for_each(|(material, &id)| *material = lookup[usize::from(id)]);
                }
            }),
        });
        Ok(())
    }

    /// Sets a box in parallel, a chunk at a time. `generator` gets part of the box, and either returns
    /// the one material of all of it, or fills the slice (along x, then z, then y; it starts as air).
    ///
    /// A cell that is given an unknown id becomes air, and the id is reported.
    ///
    /// ```
    /// # use emberfield::{Rules, World};
    /// let mut world = World::new(Rules::elements(), [64, 64, 64])?;
    /// let stone = world.material("stone")?;
    /// world.generate([0, 0, 0], [63, 63, 63], |part, cells| {
    ///     part.cells().zip(cells).filter(|([x, y, _], _)| y < x).for_each(|(_, cell)| *cell = stone);
    ///     None
    /// })?;
    /// assert_eq!(world.cell([9, 8, 0]).material, stone);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn generate(
        &mut self,
        from: CellPos,
        to: CellPos,
        generator: impl Fn(CellBox, &mut [MaterialId]) -> Option<MaterialId> + Sync,
    ) -> Result<()> {
        let cells = CellBox::new(from, to);
        self.check_usable()?;
        self.check_place(cells)?;
        self.check_room(cells, 0)?;
        let (tables, unknown) = (self.tables.clone(), Mutex::new(None));
        let is_known = |material| material == MaterialId::VOID || tables.rules.material_by_id(material).is_some();
        self.paint(cells, self.fresh_start(), true, |materials, position, part| {
            let Some(inside) = cells.intersection(position.cells()) else { return };
            let mut buffer = vec![MaterialId::AIR; inside.volume() as usize];
            match generator(inside, &mut buffer) {
                Some(material) => materials.fill(part, material),
                None => materials.write(part, |start| &buffer[inside.index_of(position.cell(start))..]),
            }
            if let Some(&material) = materials.palette().iter().find(|&&material| !is_known(material)) {
                unknown.lock().into_iter().for_each(|mut unknown| *unknown = Some(material));
                materials.translate(|material| if is_known(material) { material } else { MaterialId::AIR });
                materials.rebuild(0..materials.palette().len());
            }
        });
        self.record_jump();
        self.finish_command();
        unknown.into_inner().ok().flatten().map_or(Ok(()), |material| self.check_material(material))
    }

    /// Turns the void cells of a box into air.
    pub(crate) fn run_load(&mut self, cells: CellBox) -> Result<()> {
        self.check_room(cells, 0)?;
        self.replace(cells, MaterialId::AIR, |_, material| material == MaterialId::VOID);
        Ok(())
    }

    /// Puts `material` in the cells of a box that pass `test`, leaving their values but for what it holds.
    pub(crate) fn replace(
        &mut self,
        cells: CellBox,
        material: MaterialId,
        test: impl Fn(CellPos, MaterialId) -> bool + Sync,
    ) {
        self.paint(cells, Start { keep: true, ..self.fresh_start() }, true, |materials, position, part| {
            let old = materials.clone();
            if !old.present().some() && part.cells().all(|cell| test(position.cell(cell), MaterialId::VOID)) {
                return materials.fill(part, material);
            }
            write_part(materials, position, cells, |_, out| {
                for (new, cell) in out.iter_mut().zip(part.cells()) {
                    *new = Some(old.get(cell)).filter(|&old| !test(position.cell(cell), old)).unwrap_or(material);
                }
            });
        });
    }

    /// Turns a box into void.
    pub(crate) fn erase(&mut self, cells: CellBox) {
        self.paint(cells, self.fresh_start(), false, |materials, _, part| materials.fill(part, MaterialId::VOID));
    }

    fn fresh_start(&self) -> Start {
        Start { keep: false, draws: [None; 4], chance: Chance::new(self.now.seed, self.now.tick, Purpose::Spread) }
    }

    /// Lets `painter` set the materials of each chunk of a box, and then starts their cells.
    fn paint(
        &mut self,
        cells: CellBox,
        start: Start,
        loads: bool,
        painter: impl Fn(&mut Materials, ChunkPos, LocalBox) + Sync,
    ) {
        let slots = match loads {
            true => cells.chunks().map(|position| self.cells.ensure(position)).collect(),
            false => self.cells.map.overlapping(cells),
        };
        slots.iter().for_each(|&slot| self.cells.looks_changed(slot));
        let tables = &*self.tables;
        self.cells.edit_all(
            &mut self.scheduler,
            cells,
            &slots,
            &mut vec![(); slots.len()],
            1,
            |chunk, position, part, ()| {
                painter(&mut chunk.materials, position, part);
                start.apply(tables, chunk, position, part);
            },
        );
    }

    /// Refuses a box whose chunks, or whose cells at `bytes_each`, would not fit.
    pub(crate) fn check_room(&self, cells: CellBox, bytes_each: u64) -> Result<()> {
        let chunks = cells.chunk_grid().volume();
        at_most("chunks", chunks, limits::CHUNKS)?;
        if chunks as usize + self.cells.map.count() > limits::CHUNKS {
            at_most(
                "chunks",
                chunks as usize + self.cells.map.count() - self.cells.map.overlapping(cells).len(),
                limits::CHUNKS,
            )?;
        }
        let bytes = cells.volume() * bytes_each + chunks * 512;
        at_most("MiB of cells (see the setting `memory_budget`)", bytes >> 20, self.rules().settings.memory_budget)
    }
}

/// Refuses a slice that does not have one entry for each cell of a box.
pub(crate) fn check_length(cells: CellBox, length: usize) -> Result<()> {
    match cells.volume() {
        volume if volume == length as u64 => Ok(()),
        volume => Err(Error::invalid(format!("the box has {volume} cells, but the slice has {length}"))),
    }
}

/// The slice of a box from `cell` on. Rows lie far apart, so the one above is asked for too.
#[inline]
fn row_at<T>(slice: &[T], cells: CellBox, cell: CellPos) -> &[T] {
    let ([width, _, depth], row) = (cells.size(), &slice[cells.index_of(cell)..]);
    (0..2).for_each(|line| prefetch(row.as_ptr().wrapping_add(width * depth), line));
    row
}

/// Sets the part of `cells` that is in a chunk from a slice that `fill` writes.
fn write_part(
    materials: &mut Materials,
    position: ChunkPos,
    cells: CellBox,
    fill: impl FnOnce(CellBox, &mut [MaterialId]),
) {
    if let Some((inside, part)) = cells.intersection(position.cells()).zip(cells.within(position)) {
        let mut buffer = vec![MaterialId::AIR; inside.volume() as usize];
        fill(inside, &mut buffer);
        materials.write(part, |start| &buffer[inside.index_of(position.cell(start))..]);
    }
}
