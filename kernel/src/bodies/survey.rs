//! The first half of the bodies' tick: which of them send anything, and which cells must be published or swept
//! for their sake. Most bodies are near nothing that sends, and are done with the cells after this.

use std::sync::OnceLock;

use emberfield_layout::{Bands, ChunkPos, EDGE};

use super::advance::Change;
use super::grid::{Grid, Sender, Spot};
use super::idle::{Idlers, Profile};
use super::kind::{Behaviour, Kind, ranges};
use super::order::Order;
use super::reach::Sphere;
use super::window::Window;
use super::{Bodies, Build};
use crate::cells::Cells;
use crate::simd::{looking_ahead, prefetch, prefetch_item};
use crate::sweep::{Outbox, Plan};
use crate::tables::Tables;
use crate::units::Heat;
use crate::{CellBox, States, World};

/// Rough nanoseconds for a body in each half of the tick.
pub(super) const BODY_COST: u64 = 40;

/// The scratch space of the bodies' tick. None of it is state.
#[derive(Default)]
pub(crate) struct BodyPass {
    /// Whether the last tick changed no body, and nothing has happened since.
    pub(super) settled: bool,
    pub(super) kinds: Vec<Kind>,
    pub(super) blocks: Vec<Block>,
    pub(super) grid: Grid,
    pub(super) order: Order,
    pub(super) idlers: Idlers,
    /// The burning bodies, if anyone has asked since a body last changed.
    pub(super) fires: OnceLock<Grid>,
    /// The changes that hooks and events must follow.
    pub(super) eventful: Vec<Change>,
}

/// One task's results.
#[derive(Default)]
pub(super) struct Block {
    senders: Vec<Sender>,
    widest: i64,
    /// The slots whose bodies are not known to be idle.
    busy: Vec<u32>,
    /// The calm bodies that no cell can reach, and the others.
    pub bystanders: Vec<(u32, Spot)>,
    pub visits: Vec<Visit>,
    /// The surroundings of the bodies that send to cells or may hear them, in their order.
    pub patches: Vec<Patch>,
    pub window: Window,
    pub outbox: Outbox,
    pub changes: Vec<Change>,
}

/// All that the second half needs of a body that turns out to stay as it is.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub index: u32,
    pub sphere: Sphere,
    pub kind: u32,
    pub states: States,
    /// Whether it stays as it is if nothing reaches it.
    pub calm: bool,
    /// How many of the block's patches are its.
    pub patches: u8,
}

/// A chunk that has cells within a body's range, and the bands that they are in.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub slot: u32,
    pub position: ChunkPos,
    pub bands: Bands,
    /// Whether any of those may hold a liquid.
    pub liquid: bool,
    /// The [`shadow`](emberfield_layout::LocalBox::shadow) of the cells.
    pub shadow: u64,
}

impl BodyPass {
    /// Must be called when anything that a body could notice changes from outside.
    pub fn unsettle(&mut self) {
        (self.settled, self.fires) = (false, OnceLock::new());
    }

    /// Must be called when the tables change, or the bodies are replaced.
    pub fn forget(&mut self) {
        self.kinds.clear();
        self.idlers.resize(0);
        self.unsettle();
    }

    fn compile_kinds(&mut self, bodies: &Bodies, tables: &Tables) {
        let new = &bodies.kinds[self.kinds.len()..];
        self.kinds.extend(new.iter().map(|(material, tags)| Kind::new(tables, &tables.tagged(*material, tags))));
    }
}

impl World {
    pub(crate) fn bodies_are_settled(&self) -> bool {
        self.body_pass.settled || self.now.bodies.count() == 0
    }

    pub(crate) fn survey_bodies(&mut self) {
        let (bodies, tables, cells, plan) = (&*self.now.bodies, &*self.tables, &self.cells, &self.sweeper.plan);
        if bodies.count() == 0 {
            return;
        }
        self.body_pass.compile_kinds(bodies, tables);
        let BodyPass { kinds, blocks, grid, order, idlers, .. } = &mut self.body_pass;
        order.update(bodies);
        idlers.resize(bodies.positions.len());
        blocks.resize_with(order.blocks(), Block::default);
        let heard = kinds.iter().fold(0, |heard, kind| heard | kind.may_hear);
        self.scheduler.for_each(blocks, bodies.count() as u64 * BODY_COST, |number, block| {
            Surveyor { tables, cells, plan, bodies, kinds, idlers, heard, known: [Glimpse::NONE; 32] }
                .survey(order, number, block);
        });
        let widest = blocks.iter().map(|block| block.widest).max().unwrap_or(0);
        grid.fill(blocks.iter().flat_map(|block| block.senders.iter().copied()), widest);
    }
}

/// All that one task reads.
struct Surveyor<'a> {
    tables: &'a Tables,
    cells: &'a Cells,
    plan: &'a Plan,
    bodies: &'a Bodies,
    kinds: &'a [Kind],
    idlers: &'a Idlers,
    /// The signals that some body can receive.
    heard: u64,
    /// The chunks that the last bodies were in, since the next are likely to be in the same.
    known: [Glimpse; 32],
}

/// What the survey needs to know of a chunk.
#[derive(Clone, Copy)]
struct Glimpse {
    position: ChunkPos,
    slot: Option<u32>,
    /// Its bands that are [`emitting`](Cells::emitting).
    emitting: Bands,
    /// Whether those may hold a liquid.
    liquid: bool,
    /// The lowest and the highest ambient temperature in it.
    ambient: [Heat; 2],
}

impl Glimpse {
    const NONE: Self =
        Self { position: ChunkPos([i32::MAX; 3]), slot: None, emitting: Bands::NONE, liquid: false, ambient: [0; 2] };
}

impl Surveyor<'_> {
    fn survey(&mut self, order: &Order, number: usize, block: &mut Block) {
        block.senders.clear();
        block.bystanders.clear();
        block.visits.clear();
        block.patches.clear();
        let (Bodies { generations, positions, builds, vitals, .. }, idlers) = (self.bodies, self.idlers);
        let (mut busy, mut widest) = (std::mem::take(&mut block.busy), 0);
        let ask = |index| {
            prefetch_item(positions, index);
            idlers.prefetch(index);
        };
        looking_ahead(order.block(number), ask, |index| {
            let Some(profile @ Profile { radius, kind, states }) = idlers.get(index) else {
                return busy.push(index as u32);
            };
            let (sphere, behaviour) =
                (Sphere { centre: positions[index], radius }, self.kinds[kind as usize].when(states));
            widest = widest.max(radius);
            if self.is_plainly_calm(sphere.cells(behaviour.cell_range), behaviour.calm) {
                block.bystanders.push((index as u32, Spot::of(sphere.centre)));
            } else {
                self.file(index, profile, true, block);
            }
        });
        let ask = |index| {
            prefetch(generations.as_ptr().wrapping_add(index), 0);
            prefetch_item(builds, index);
            prefetch_item(vitals, index);
        };
        looking_ahead(busy.iter().map(|&index| index as usize), ask, |index| {
            if self.bodies.is_alive(index) {
                let (&Build { radius, kind, kept, drift, .. }, vitals) = (&builds[index], &vitals[index]);
                let (profile, blank) =
                    (Profile { radius, kind, states: vitals.states }, vitals.is_blank() && kept.is_empty() && !drift);
                if blank && self.kinds[kind as usize].when(vitals.states).sends == 0 {
                    idlers.remember(index, profile);
                }
                widest = widest.max(radius);
                self.file(index, profile, blank, block);
            }
        });
        busy.clear();
        (block.busy, block.widest) = (busy, widest);
    }

    /// Whether nothing in an area emits and its ambient is within `calm`, if two opposite corners can show that.
    #[inline(always)]
    fn is_plainly_calm(&mut self, CellBox { from, to }: CellBox, calm: [Heat; 2]) -> bool {
        let (low, high) = (ChunkPos::of(from), ChunkPos::of(to));
        let [x, y, z] = [high.0[0] - low.0[0], high.0[1] - low.0[1], high.0[2] - low.0[2]];
        let (upper, lower) =
            (Bands::layers(from[1] as usize % EDGE, EDGE - 1), Bands::layers(0, to[1] as usize % EDGE));
        let mut is_calm = |position, layers: Bands| {
            let Glimpse { emitting, ambient, .. } = self.glimpse(position);
            !(*emitting & layers).some() & (calm[0] <= ambient[0]) & (ambient[1] <= calm[1])
        };
        match x + y + z {
            0 => is_calm(low, upper & lower),
            1 if y == 0 => is_calm(low, upper & lower) && is_calm(high, upper & lower),
            1 => is_calm(low, upper) && is_calm(high, lower),
            _ => false,
        }
    }

    /// Puts a body in the lists that it belongs in. A `blank` one holds nothing, keeps nothing and does not drift.
    #[inline(never)]
    fn file(&mut self, index: usize, Profile { radius, kind, states }: Profile, blank: bool, block: &mut Block) {
        let sphere = Sphere { centre: self.bodies.positions[index], radius };
        let &Behaviour { sends, cell_range, calm: [lowest, highest], .. } = self.kinds[kind as usize].when(states);
        let (first, mut calm, mut emitting) = (block.patches.len(), blank, false);
        sphere.cells(cell_range).for_each_part(|position, part| {
            let Glimpse { slot, emitting: bands, liquid, ambient, .. } = *self.glimpse(position);
            calm &= (lowest <= ambient[0]) & (ambient[1] <= highest);
            if let Some(slot) = slot {
                let emits = (part.bands() & bands).some();
                emitting |= emits;
                block.patches.push(Patch {
                    slot,
                    position,
                    bands: part.bands(),
                    liquid: liquid & emits,
                    shadow: part.shadow(),
                });
            }
        });
        let index = index as u32;
        if sends != 0 {
            self.enrol(index, sphere, sends, first, block);
        } else if !emitting {
            block.patches.truncate(first);
            if calm {
                return block.bystanders.push((index, Spot::of(sphere.centre)));
            }
        }
        block.patches[first..].iter().for_each(|patch| self.plan.needed.add(patch.slot, patch.bands));
        block.visits.push(Visit { index, sphere, kind, states, calm, patches: (block.patches.len() - first) as u8 });
    }

    /// Tells other bodies, and the plan, of one that `sends` signals. Its patches are the block's from `first` on.
    fn enrol(&self, index: u32, sphere: Sphere, sends: u64, first: usize, block: &mut Block) {
        let (program, signals) = (&self.tables.program, sends & self.heard);
        if signals != 0 {
            block.senders.push(Sender { index, sphere, signals, range: ranges(program, signals)[0] });
        }
        let area = sphere.cells(ranges(program, sends)[1]);
        for &Patch { slot, position, .. } in &block.patches[first..] {
            area.within(position).into_iter().for_each(|part| self.plan.active.add(slot, part.bands()));
        }
    }

    #[inline(always)]
    fn glimpse(&mut self, position: ChunkPos) -> &Glimpse {
        let [x, y, z] = position.0;
        let place = (x & 3 | (y & 1) << 2 | (z & 3) << 3) as usize;
        let [a, b, c] = self.known[place].position.0;
        if (a ^ x) | (b ^ y) | (c ^ z) != 0 {
            self.known[place] = self.look_at([x, y, z]);
        }
        &self.known[place]
    }

    #[cold]
    fn look_at(&self, position: [i32; 3]) -> Glimpse {
        let position = ChunkPos(position);
        let slot = self.cells.map.slot(position).filter(|_| self.tables.rules.settings.ground_cells);
        let (lowest, highest) = self.tables.surroundings.ambient_range(position.cells()).into_inner();
        let emitting = slot.map_or(Bands::NONE, |slot| self.cells.emitting(slot));
        let liquid = slot.is_some_and(|slot| self.cells.has_liquid(slot));
        Glimpse { position, slot, emitting, liquid, ambient: [lowest, highest] }
    }
}
