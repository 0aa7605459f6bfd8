//! The first half of the bodies' tick: what each sends to cells and to other bodies, and which cells
//! must be published for it to read.

use emberfield_layout::{Bands, LocalCell};
use rustc_hash::FxHashMap;

use super::order::Order;
use super::reach::{Eye, Sphere};
use super::{Bodies, Vitals};
use crate::cells::Cells;
use crate::sweep::BodySignal;
use crate::tables::{Program, Reach, Step, Tables, is_in};
use crate::units::{PER_CELL, Point};
use crate::{CellPos, States, World};

/// Rough nanoseconds for a body in each half of the tick.
pub(super) const BODY_COST: u64 = 60;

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

/// A material and tags, compiled.
pub(super) struct Kind {
    /// The steps that can act on it, in some state.
    pub steps: Vec<Step>,
    by_states: Vec<Behaviour>,
    /// The signals that it receives in any state.
    may_hear: u64,
}

/// What a kind of body does in one set of states.
#[derive(Clone, Copy)]
pub(super) struct Behaviour {
    pub sends: u64,
    /// The signals that some rule lets it receive.
    pub hears: u64,
    /// Whether a step acts on it unprompted.
    pub stirs: bool,
}

impl Kind {
    fn new(program: &Program, sets: &[i16]) -> Self {
        let acts = |step: &&Step| is_in(sets, step.to.set) && (step.reach != Reach::Own || is_in(sets, step.from.set));
        let steps: Vec<Step> = program.steps.iter().filter(acts).copied().collect();
        let by_states = (0..=u8::MAX).map(States).map(|states| {
            let sources = program.signals.iter().map(|signal| signal.source);
            let sent = sources.enumerate().filter(|(_, source)| is_in(sets, source.set) && source.admits(states));
            let mut acting = steps.iter().filter(|step| step.to.admits(states));
            Behaviour {
                sends: sent.fold(0, |all, (signal, _)| all | 1 << signal),
                hears: acting.clone().filter_map(Step::signal).fold(0, |all, signal| all | 1 << signal),
                stirs: acting.any(|step| step.is_unprompted() && step.from.admits(states)),
            }
        });
        Self { by_states: by_states.collect(), may_hear: program.heard_by(sets), steps }
    }

    #[inline]
    pub fn when(&self, states: States) -> Behaviour {
        self.by_states[usize::from(states.0)]
    }
}

/// One task's results.
#[derive(Default)]
pub(super) struct Block {
    senders: Vec<Sender>,
    widest: i64,
    /// The bands that its bodies read, and those that they send to.
    needs: Vec<(u32, Bands)>,
    wakes: Vec<(u32, Bands)>,
    pub to_cells: Vec<(u32, BodySignal)>,
    /// For each body, whether a cell near it may be sending anything.
    pub listens: Vec<bool>,
    pub changes: Vec<Change>,
}

/// A body's next values.
pub(super) struct Change {
    pub index: usize,
    pub vitals: Vitals,
    pub position: Point,
    /// Whether its states or its material are to change too.
    pub eventful: bool,
    pub touched_fire: Option<CellPos>,
}

/// The bodies that send something, listed in every bucket of space that holds a centre they may reach.
#[derive(Default)]
pub(super) struct Grid {
    /// The edge of a bucket is 2 to this power.
    shift: u32,
    heads: FxHashMap<Point, u32>,
    /// A sender, and the next entry of its bucket.
    entries: Vec<(Sender, Option<u32>)>,
}

#[derive(Clone, Copy)]
struct Sender {
    index: u32,
    centre: Point,
    /// Its radius plus its longest range.
    reach: i64,
}

impl Grid {
    fn fill(&mut self, senders: impl Iterator<Item = Sender>, widest: i64, range: i64) {
        self.heads.clear();
        self.entries.clear();
        self.shift = (4 * widest + 2 * range).max(PER_CELL).ilog2() + 1;
        for sender in senders {
            let [low, high] =
                [-1, 1].map(|way| sender.centre.map(|part| (part + way * (sender.reach + widest)) >> self.shift));
            for x in low[0]..high[0] + 1 {
                for y in low[1]..high[1] + 1 {
                    for z in low[2]..high[2] + 1 {
                        let next = self.heads.insert([x, y, z], self.entries.len() as u32);
                        self.entries.push((sender, next));
                    }
                }
            }
        }
    }

    /// The senders that may reach a sphere.
    #[inline]
    pub fn near(&self, Sphere { centre: [x, y, z], radius }: Sphere) -> impl Iterator<Item = usize> {
        let entry = |place: u32| &self.entries[place as usize];
        let first = self.heads.get(&[x >> self.shift, y >> self.shift, z >> self.shift]).copied().map(entry);
        let reaches = move |&&(Sender { centre, reach, .. }, _): &&_| {
            (centre[0] - x).abs().max((centre[1] - y).abs()).max((centre[2] - z).abs()) <= reach + radius
        };
        std::iter::successors(first, move |(_, next)| next.map(entry))
            .filter(reaches)
            .map(|(sender, _)| sender.index as usize)
    }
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
            self.kinds.push(Kind::new(program, &sets));
        }
    }
}

/// The longest range of any of `signals`: between bodies, and to or from cells.
#[inline]
pub(super) fn ranges(tables: &Tables, signals: u64) -> [i64; 2] {
    let ranges = Bands(signals).map(|signal| tables.program.signals[signal].kind.ranges());
    ranges.fold([0; 2], |[a, b], [c, d]| [a.max(c), b.max(d)])
}

impl World {
    pub(crate) fn bodies_are_settled(&self) -> bool {
        self.body_pass.settled || self.now.bodies.count() == 0
    }

    pub(crate) fn send_from_bodies(&mut self) {
        let (bodies, tables, cells) = (&*self.now.bodies, &*self.tables, &self.cells);
        if bodies.count() == 0 {
            return;
        }
        self.body_pass.compile_kinds(bodies, tables);
        let BodyPass { kinds, blocks, grid, order, .. } = &mut self.body_pass;
        order.update(bodies);
        blocks.resize_with(order.blocks(), Block::default);
        let heard = kinds.iter().fold(0, |heard, kind| heard | kind.may_hear);
        self.scheduler.for_each(blocks, bodies.count() as u64 * BODY_COST, |number, block| {
            block.send(bodies, kinds, (cells, tables), order.block(number, bodies), heard);
        });
        let widest = blocks.iter().map(|block| block.widest).max().unwrap_or(0);
        grid.fill(blocks.iter().flat_map(|block| block.senders.iter().copied()), widest, ranges(tables, heard)[0]);
        for block in blocks {
            block.needs.iter().for_each(|&(slot, bands)| self.sweeper.need(slot, bands));
            block.wakes.iter().for_each(|&(slot, bands)| self.sweeper.activate(cells, tables, slot, bands));
        }
    }
}

impl Block {
    fn send(
        &mut self,
        bodies: &Bodies,
        kinds: &[Kind],
        (cells, tables): (&Cells, &Tables),
        slots: impl Iterator<Item = usize>,
        heard: u64,
    ) {
        let cell_range = ranges(tables, heard)[1];
        self.senders.clear();
        self.needs.clear();
        self.wakes.clear();
        self.to_cells.clear();
        self.listens.clear();
        self.widest = 0;
        for index in slots {
            let needs = self.needs.len();
            if bodies.is_alive(index) {
                let (build, vitals) = (&bodies.builds[index], &bodies.vitals[index]);
                let sphere = Sphere { centre: bodies.positions[index], radius: build.radius };
                let sends = kinds[build.kind as usize].when(vitals.states).sends;
                self.widest = self.widest.max(build.radius);
                if sends & heard != 0 {
                    let reach = build.radius + ranges(tables, sends & heard)[0];
                    self.senders.push(Sender { index: index as u32, centre: sphere.centre, reach });
                }
                if tables.rules.settings.ground_cells {
                    self.ask_for(cells, sphere, cell_range);
                    if sends != 0 {
                        self.send_to_cells(cells, tables, sphere, vitals, sends);
                    }
                }
            }
            self.listens.push(self.needs.len() > needs);
        }
    }

    #[inline]
    fn ask_for(&mut self, cells: &Cells, sphere: Sphere, range: i64) {
        cells.visit(sphere.cells(range), |slot, _, part| {
            let bands = part.bands() & cells.emitting(slot);
            self.needs.extend(bands.some().then_some((slot, bands)));
        });
    }

    fn send_to_cells(&mut self, cells: &Cells, tables: &Tables, sphere: Sphere, vitals: &Vitals, signals: u64) {
        let area = sphere.cells(ranges(tables, signals)[1]);
        let mut eye = Eye::new(cells, tables, sphere, area);
        cells.visit(area, |slot, position, part| {
            let (materials, mut bands) = (&cells.chunk(slot).materials, Bands::NONE);
            for band in part.bands() & materials.present() {
                let (material, sent) = (materials.in_band(band), self.to_cells.len());
                for row in part.rows(band) {
                    for x in part.lanes() {
                        let (heard, local) =
                            (tables.traits(material(row, x)).hears & signals, LocalCell::new(band, row, x));
                        if heard == 0 {
                            continue;
                        }
                        let cell = position.cell(local);
                        let (gap, touching) = sphere.gap_to(cell);
                        for signal in Bands(heard) {
                            let kind = &tables.program.signals[signal].kind;
                            let value =
                                kind.carried(gap, kind.ranges()[1], touching, |channel| vitals.levels[channel - 1]);
                            if value > 0 && eye.sees(cell) {
                                self.to_cells.push((slot, BodySignal { cell: local, signal: signal as u8, value }));
                            }
                        }
                    }
                }
                bands.set(band, self.to_cells.len() > sent);
            }
            self.wakes.extend(bands.some().then_some((slot, bands)));
        });
    }
}
