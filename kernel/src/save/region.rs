//! Unloading a box to bytes and loading it back. Time stands still for it meanwhile, so its timers
//! are stored as what is left of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use emberfield_layout::{Channel, Chunk, EDGE, Lane, LocalBox};
use serde::{Deserialize, Serialize};

use super::chunks::{pack_with, unpack_with};
use super::{Kind, damaged};
use crate::blast::{Blasts, Charge};
use crate::checks::{LIT, smoke_end, smoke_stamp};
use crate::error::{Result, at_most};
use crate::units::{self, Ticks};
use crate::{CellBox, CellPos, Command, MaterialId, World, limits};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    cells: CellBox,
    /// The name of each material id that the chunks use.
    materials: BTreeMap<u16, String>,
    primed: Vec<Charge>,
    waiting: Vec<CellPos>,
    /// Commands that were aimed at a cell inside, and the ticks that each had left to wait.
    commands: Vec<(Ticks, Command)>,
}

/// Copies the cells of `part` from one chunk to another, moving smoke from one clock to another.
fn copy_part(from: &Chunk, to: &mut Chunk, part: LocalBox, [from_tick, to_tick]: [Ticks; 2]) {
    if !((from.materials.present() | to.materials.present()) & !part.whole_bands()).some() {
        to.clone_from(from);
        to.materials.shrink();
    } else {
        copy_rows(from, to, part);
    }
    let flames = &mut to[Channel::Flame];
    for band in part.bands() & flames.used() & from.materials.present() {
        for row in &mut flames.band_mut(band).0[part.rows(band)] {
            for stamp in row[part.lanes()].iter_mut().filter(|stamp| ![0, LIT].contains(stamp)) {
                *stamp = smoke_stamp(smoke_end(*stamp, from_tick) - from_tick + to_tick);
            }
        }
    }
    to.shrink_planes();
}

fn copy_rows(from: &Chunk, to: &mut Chunk, part: LocalBox) {
    let mut materials = vec![MaterialId::VOID; EDGE.pow(3)];
    let place = |cell: emberfield_layout::LocalCell| (cell.y() * EDGE + cell.z()) * EDGE + cell.x();
    part.row_starts()
        .for_each(|start| from.materials.read_row(start, &mut materials[place(start)..][..part.lanes().count()]));
    to.materials.write(part, |start| &materials[place(start)..]);
    for channel in Channel::ALL {
        for band in part.bands() & (from[channel].used() | to[channel].used()) {
            let rows = if from.materials.present().has(band) { from[channel].band(band) } else { i16::ZERO };
            for (to, from) in to[channel].band_mut(band).0[part.rows(band)].iter_mut().zip(&rows.0[part.rows(band)]) {
                to[part.lanes()].copy_from_slice(&from[part.lanes()]);
            }
        }
    }
}

impl World {
    pub(crate) fn run_unload(&mut self, cells: CellBox) -> Vec<u8> {
        let slots = self.cells.map.overlapping(cells);
        let mut chunks = self.scheduler.map(slots.len(), slots.len() as u64 * 20_000, |index| {
            let (position, mut kept) = (self.cells.map.position(slots[index]), Chunk::default());
            cells
                .within(position)
                .into_iter()
                .for_each(|part| copy_part(self.cells.chunk(slots[index]), &mut kept, part, [self.now.tick, 0]));
            (position, kept)
        });
        chunks.retain(|(_, chunk)| chunk.materials.present().some());
        let used = chunks.iter().flat_map(|(_, chunk)| chunk.materials.palette()).filter(|&&id| id != MaterialId::VOID);
        let materials = used.map(|&id| (id.0, self.material_name(id).to_owned())).collect();

        let Blasts { primed, waiting, queued, .. } = Arc::make_mut(&mut self.now.blasts);
        let primed = primed.extract_if(.., |charge| cells.contains(units::cell_of(charge.blast.position))).collect();
        let (inside, outside): (Vec<_>, Vec<_>) = waiting.iter().partition(|&&cell| cells.contains(cell));
        *waiting = outside.into();
        queued.retain(|&cell| !cells.contains(cell));
        let mut commands = Vec::new();
        Arc::make_mut(&mut self.now.schedule).retain(|&tick, due| {
            let aimed_inside = |command: &mut Command| {
                command.target_mut().and_then(|target| target.at).is_some_and(|at| cells.contains(at))
            };
            commands
                .extend(due.extract_if(.., aimed_inside).map(|command| (tick.saturating_sub(self.now.tick), command)));
            !due.is_empty()
        });
        self.now.pending -= commands.len();

        self.erase(cells);
        let chunks: Vec<_> = chunks.iter().map(|(position, chunk)| (*position, chunk)).collect();
        pack_with(
            Kind::Region,
            &Header { cells, materials, primed, waiting: inside, commands },
            &chunks,
            &self.scheduler,
        )
    }

    pub(crate) fn run_reload(&mut self, bytes: &[u8]) -> Result<()> {
        let (mut header, mut chunks): (Header, _) = unpack_with(Kind::Region, bytes, &self.scheduler)?;
        let cells = CellBox::new(header.cells.from, header.cells.to);
        self.check_place(cells)?;
        at_most("chunks", self.cells.map.count() + chunks.len(), limits::CHUNKS)?;
        at_most("pending commands", self.now.pending + header.commands.len(), limits::PENDING_COMMANDS)?;
        let mut ids = header
            .materials
            .iter()
            .map(|(&id, name)| Ok((MaterialId(id), self.material(name)?)))
            .collect::<Result<BTreeMap<_, _>>>()?;
        ids.insert(MaterialId::VOID, MaterialId::VOID);
        let arriving = Blasts::of_primed(std::mem::take(&mut header.primed));
        let sound = chunks.iter().all(|(position, chunk)| {
            cells.within(*position).is_some() && chunk.materials.palette().iter().all(|id| ids.contains_key(id))
        }) && header
            .commands
            .iter_mut()
            .all(|(wait, command)| *wait < 1 << 62 && command.place().is_some_and(|at| cells.contains(at.from)))
            && ids.values().collect::<BTreeSet<_>>().len() == ids.len()
            && arriving.is_valid();
        if !sound {
            return Err(damaged("its parts do not fit together"));
        }

        self.erase(cells);
        let slots: Vec<u32> = chunks.iter().map(|&(position, _)| self.cells.ensure(position)).collect();
        let tick = self.now.tick;
        self.cells.edit_all(&mut self.scheduler, cells, &slots, &mut chunks, 1, |chunk, _, part, (_, kept)| {
            kept.materials.translate(|id| ids[&id]);
            copy_part(kept, chunk, part, [0, tick]);
        });
        for slot in slots {
            self.cells.looks_changed(slot);
            self.cells.redefined(slot);
            self.find_timers(slot);
        }
        let blasts = Arc::make_mut(&mut self.now.blasts);
        blasts.primed.extend(arriving.primed);
        blasts.enqueue(header.waiting);
        header.commands.into_iter().try_for_each(|(wait, command)| self.postpone(tick + wait, command))
    }
}
