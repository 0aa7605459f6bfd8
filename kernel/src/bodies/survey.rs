//! The first half of the bodies' tick: which of them send anything, and which cells must be published or swept
//! for their sake. Most bodies are near nothing that sends, and are done with the cells after this.

use emberfield_layout::{Bands, ChunkPos, LocalBox};

use super::Bodies;
use super::advance::Change;
use super::grid::{Grid, Sender, Spot};
use super::kind::{Behaviour, Kind, ranges};
use super::order::Order;
use super::reach::Sphere;
use super::sight::Sight;
use crate::cells::Cells;
use crate::sweep::{Outbox, Plan};
use crate::tables::Tables;
use crate::{States, World, units};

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
    /// The changes that hooks and events must follow.
    pub(super) eventful: Vec<Change>,
}

/// One task's results.
#[derive(Default)]
pub(super) struct Block {
    senders: Vec<Sender>,
    widest: i64,
    /// The calm bodies that no cell can reach, and the others.
    pub bystanders: Vec<(u32, Spot)>,
    pub visits: Vec<Visit>,
    /// The surroundings of the bodies that send to cells or may hear them, in their order.
    pub patches: Vec<Patch>,
    pub sight: Sight,
    pub outbox: Outbox,
    pub changes: Vec<Change>,
}

/// All that the second half needs of a body that turns out to stay as it is.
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

/// The cells within a body's range that are in one chunk.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub slot: u32,
    pub part: LocalBox,
}

impl BodyPass {
    /// Must be called when anything that a body could notice changes from outside.
    pub fn unsettle(&mut self) {
        self.settled = false;
    }

    /// Must be called when the tables change, or the bodies are replaced.
    pub fn forget(&mut self) {
        self.kinds.clear();
        self.unsettle();
    }

    fn compile_kinds(&mut self, bodies: &Bodies, tables: &Tables) {
        let program = &tables.program;
        for (material, tags) in &bodies.kinds[self.kinds.len()..] {
            let (described, traits) = (tables.rules.material_by_id(*material), tables.traits(*material));
            let sets = described
                .map_or(traits.sets.clone(), |described| program.sets_of(&tables.rules, described, traits, tags));
            self.kinds.push(Kind::new(tables, traits, &sets));
        }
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
        let BodyPass { kinds, blocks, grid, order, .. } = &mut self.body_pass;
        order.update(bodies);
        blocks.resize_with(order.blocks(), Block::default);
        let heard = kinds.iter().fold(0, |heard, kind| heard | kind.may_hear);
        self.scheduler.for_each(blocks, bodies.count() as u64 * BODY_COST, |number, block| {
            block.survey((order, number), bodies, kinds, Nearby { cells, plan, known: [None; 8] }, tables, heard);
        });
        let widest = blocks.iter().map(|block| block.widest).max().unwrap_or(0);
        grid.fill(blocks.iter().flat_map(|block| block.senders.iter().copied()), widest);
    }
}

/// Remembers the chunks that the last bodies were in, since the next are likely to be in the same.
struct Nearby<'a> {
    cells: &'a Cells,
    plan: &'a Plan,
    known: [Option<(ChunkPos, u32, Bands)>; 8],
}

impl Nearby<'_> {
    /// A chunk's slot, and those of its bands that are [`emitting`](Cells::emitting).
    #[inline(always)]
    fn emitting(&mut self, position: ChunkPos) -> Option<(u32, Bands)> {
        let [x, y, z] = position.0;
        let known = &mut self.known[(x & 1 | (y & 1) << 1 | (z & 1) << 2) as usize];
        if known.is_none_or(|(known, ..)| known != position) {
            let slot = self.cells.map.slot(position)?;
            *known = Some((position, slot, self.cells.emitting(slot)));
        }
        known.map(|(_, slot, bands)| (slot, bands))
    }
}

impl Block {
    fn survey(
        &mut self,
        (order, number): (&Order, usize),
        bodies: &Bodies,
        kinds: &[Kind],
        mut nearby: Nearby<'_>,
        tables: &Tables,
        heard: u64,
    ) {
        self.senders.clear();
        self.bystanders.clear();
        self.visits.clear();
        self.patches.clear();
        self.widest = 0;
        order.for_block(
            number,
            bodies,
            #[inline(always)]
            |index| {
                let (sphere, build, vitals) = (bodies.sphere(index), &bodies.builds[index], &bodies.vitals[index]);
                let (index, behaviour) = (index as u32, kinds[build.kind as usize].when(vitals.states));
                let signals = behaviour.sends & heard;
                self.widest = self.widest.max(sphere.radius);
                if signals != 0 {
                    self.senders.push(Sender { index, sphere, signals, range: ranges(&tables.program, signals)[0] });
                }
                let first = self.patches.len();
                if tables.rules.settings.ground_cells {
                    self.ask_for(&mut nearby, tables, sphere, behaviour);
                }
                let ([lowest, highest], ambient) =
                    (behaviour.calm, tables.surroundings.ambient(units::cell_of(sphere.centre)));
                let calm =
                    (lowest..=highest).contains(&ambient) & vitals.is_blank() & build.kept.is_empty() & !build.drift;
                let patches = (self.patches.len() - first) as u8;
                match calm && patches == 0 {
                    true => self.bystanders.push((index, Spot::of(sphere.centre))),
                    false => self.visits.push(Visit {
                        index,
                        sphere,
                        kind: build.kind,
                        states: vitals.states,
                        calm,
                        patches,
                    }),
                }
            },
        );
    }

    /// Lists a body's surroundings, if anything may pass between them.
    #[inline(always)]
    fn ask_for(&mut self, nearby: &mut Nearby<'_>, tables: &Tables, sphere: Sphere, behaviour: &Behaviour) {
        let (first, mut emitting) = (self.patches.len(), Bands::NONE);
        sphere.cells(behaviour.cell_range).for_each_part(
            #[inline(always)]
            |position, part| {
                if let Some((slot, bands)) = nearby.emitting(position) {
                    emitting |= part.bands() & bands;
                    self.patches.push(Patch { slot, part });
                }
            },
        );
        if behaviour.sends == 0 && !emitting.some() {
            return self.patches.truncate(first);
        }
        let sent_to = (behaviour.sends != 0).then(|| sphere.cells(ranges(&tables.program, behaviour.sends)[1]));
        for &Patch { slot, part } in &self.patches[first..] {
            nearby.plan.needed.add(slot, part.bands());
            if let Some(part) = sent_to.and_then(|area| area.within(nearby.cells.map.position(slot))) {
                nearby.plan.active.add(slot, part.bands());
            }
        }
    }
}
