//! The first half of the bodies' tick: what each sends to cells and to other bodies, and which cells
//! must be published for it to read.

use emberfield_layout::{Bands, EDGE, LocalCell};
use rustc_hash::FxHashMap;

use super::reach::{Sight, Sphere};
use super::{Bodies, Vitals};
use crate::cells::Cells;
use crate::sweep::BodySignal;
use crate::tables::Tables;
use crate::units::{self, PER_CELL, Point};
use crate::{CellPos, MaterialId, States, World};

/// Bodies that one task takes.
const BLOCK: usize = 512;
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
}

/// A material and tags, compiled.
pub(super) struct Kind {
    sets: Vec<i16>,
    /// The signals that it sends, for each set of states.
    pub sends: Vec<u64>,
    /// The signals that some rule lets it receive.
    pub hears: u64,
}

impl Kind {
    #[inline]
    pub fn is_in(&self, set: usize) -> bool {
        crate::tables::is_in(&self.sets, set)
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
            let mut kind = Kind { hears: program.heard_by(&sets), sets, sends: Vec::new() };
            let sent = |states| {
                let signals = program
                    .signals
                    .iter()
                    .enumerate()
                    .filter(|(_, signal)| kind.is_in(signal.source.set) && signal.source.admits(states));
                signals.fold(0, |sent, (number, _)| sent | 1 << number)
            };
            kind.sends = (0..=u8::MAX).map(States).map(sent).collect();
            self.kinds.push(kind);
        }
    }
}

/// The slots of the bodies that the task with this number takes.
pub(super) fn slots_of(block: usize, bodies: &Bodies) -> std::ops::Range<usize> {
    block * BLOCK..bodies.generations.len().min((block + 1) * BLOCK)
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
        let BodyPass { kinds, blocks, grid, .. } = &mut self.body_pass;
        blocks.resize_with(bodies.generations.len().div_ceil(BLOCK), Block::default);
        let heard = kinds.iter().fold(0, |heard, kind| heard | kind.hears);
        self.scheduler.for_each(blocks, bodies.count() as u64 * BODY_COST, |number, block| {
            block.send(bodies, kinds, (cells, tables), slots_of(number, bodies), heard);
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
        slots: std::ops::Range<usize>,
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
                let sends = kinds[build.kind as usize].sends[usize::from(vitals.states.0)];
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
        let (area, mut sight) = (sphere.cells(ranges(tables, signals)[1]), None);
        cells.visit(area, |slot, position, part| {
            let (materials, mut bands) = (&cells.chunk(slot).materials, Bands::NONE);
            part.row_starts().for_each(|start| {
                let mut row = [MaterialId::AIR; EDGE];
                materials.read_row(start, &mut row[part.lanes()]);
                for x in part.lanes() {
                    let (heard, local) =
                        (tables.traits(row[x]).hears & signals, LocalCell::new(start.band(), start.row(), x));
                    let cell = position.cell(local);
                    if heard == 0
                        || !sight
                            .get_or_insert_with(|| Sight::new(cells, tables, units::cell_of(sphere.centre), area))
                            .sees(cell)
                    {
                        continue;
                    }
                    let (gap, touching) = sphere.gap_to(cell);
                    for signal in Bands(heard) {
                        let kind = &tables.program.signals[signal].kind;
                        let value = kind.carried(gap, kind.ranges()[1], touching, |channel| vitals.levels[channel - 1]);
                        if value > 0 {
                            self.to_cells.push((slot, BodySignal { cell: local, signal: signal as u8, value }));
                            bands |= Bands::one(start.band());
                        }
                    }
                }
            });
            self.wakes.extend(bands.some().then_some((slot, bands)));
        });
    }
}
