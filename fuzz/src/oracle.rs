//! What the plain run is held against: the reference model for its cells, bodies and states, and a client that
//! knows only deltas and `changed_chunks`.

use emberfield::spec::{self, Ticks};
use emberfield::{
    Cause, CellBox, CellPos, ChunkPos, Command, Delta, EventKind, MaterialId, Mirror, State, States, World,
};
use emberfield_tests::{Cell, Model};

use crate::case::Applied;
use crate::draw::LONGEST_DELAY;
use crate::{Coverage, Feature};

pub(crate) struct Oracle {
    extent: CellBox,
    model: Model,
    client: Client,
    /// The last tick on which a delayed command may run.
    delayed_until: Option<Ticks>,
    pub coverage: Coverage,
}

/// All that a host is told of cells.
pub(crate) struct Client {
    extent: CellBox,
    mirror: Mirror,
}

impl Client {
    pub fn new(world: &mut World, extent: CellBox) -> Self {
        let mut mirror = Mirror::default();
        mirror.apply(&world.keyframe(extent.from, extent.to));
        world.track_deltas(true);
        Self { extent, mirror }
    }

    /// Takes the delta of the last step, and returns the states of the extent.
    pub fn follow(&mut self, world: &World) -> Result<Vec<States>, String> {
        let delta = Delta::from_bytes(&world.delta().to_bytes()).map_err(|error| error.to_string())?;
        for change in delta.changes() {
            let (was, states) = self.mirror.cell(change.at);
            if was != change.was || (was, states) == (change.material, change.states) {
                return Err(format!("the delta has {change:?} for a cell that was {was:?} and {states:?}"));
            }
            if !world.changed_chunks().contains(&ChunkPos::of(change.at)) {
                return Err(format!("`changed_chunks` misses {change:?}, which had {states:?}"));
            }
        }
        self.mirror.apply(&delta);
        let (CellBox { from, to }, volume) = (self.extent, self.extent.volume() as usize);
        let (mut materials, mut states) = (vec![MaterialId::VOID; volume], vec![States::NONE; volume]);
        let read = world.read_materials(from, to, &mut materials).and(world.read_states(from, to, &mut states));
        read.map_err(|error| error.to_string())?;
        for ((at, material), &states) in self.extent.cells().zip(materials).zip(&states) {
            if self.mirror.cell(at) != (material, states & States::VISIBLE) {
                return Err(format!(
                    "the mirror has {:?} at {at:?}, not {material:?}, {states:?}",
                    self.mirror.cell(at)
                ));
            }
        }
        Ok(states)
    }
}

impl Oracle {
    pub fn new(world: &mut World, extent: CellBox) -> Self {
        let coverage = Coverage { cases: 1, ..Coverage::default() };
        Self {
            extent,
            model: Model::of(world, extent),
            client: Client::new(world, extent),
            delayed_until: None,
            coverage,
        }
    }

    /// Steps a world that has just been given `applied`.
    pub fn step(&mut self, world: &mut World, applied: &[Applied]) -> Result<(), String> {
        if !applied.is_empty() {
            self.model = Model::of(world, self.extent);
        }
        let delays = |(command, _): &Applied| {
            matches!(command, Command::Reload { .. })
                || command.clone().target_mut().is_some_and(|target| target.delay > 0.0)
        };
        if applied.iter().any(delays) {
            self.delayed_until = Some(world.tick() + LONGEST_DELAY);
        }
        let (before, blasts) = (self.model.clone(), world.blast_counters());
        let delayed = self.delayed_until >= Some(world.tick());
        world.step();
        self.model.step();

        let happened = |is_it: fn(&EventKind) -> bool| world.events().iter().any(|event| is_it(&event.kind));
        let unmodelled = delayed
            || blasts.waiting_cells > 0
            || world.blast_counters().exploded > blasts.exploded
            || happened(|kind| matches!(kind, EventKind::Impact { .. }));
        if unmodelled {
            self.model = Model::of(world, self.extent);
        } else {
            let struck = applied.is_empty() && happened(|kind| matches!(kind, EventKind::Lightning { .. }));
            let kindled = before.bodies().iter().zip(self.model.bodies()).any(|(was, now)| now.heat > was.heat.max(0));
            self.coverage.modelled_ticks += 1;
            self.coverage.saw(Feature::AcrossChunks, self.changed_across_chunks(&before));
            self.coverage.saw(Feature::Lightning, struck);
            self.coverage.saw(Feature::HeatedBody, kindled);
        }
        self.compare(world, &before)?;

        let states = self.client.follow(world)?;
        for (index, ((at, expected), &got)) in self.extent.cells().zip(self.model.states()).zip(&states).enumerate() {
            // Reading cells one by one is slow, so each tick takes a different few.
            let alone = if index % 16 == world.tick() as usize % 16 { world.cell(at).states } else { got };
            if [got, alone] != [expected; 2] {
                return Err(format!("{at:?} has {got:?} in bulk and {alone:?} alone, but the model says {expected:?}"));
            }
        }
        self.note_features(world, states.into_iter().fold(States::NONE, |all, states| all | states));
        Ok(())
    }

    /// Says how a world differs from the model, which was `before` a tick ago.
    fn compare(&self, world: &World, before: &Model) -> Result<(), String> {
        let bodies: Vec<_> = world.raw_bodies().collect();
        let mut places = 0..bodies.len().max(self.model.bodies().len());
        if let Some(place) = places.find(|&place| bodies.get(place) != self.model.bodies().get(place)) {
            let [was, got, expected] = [before.bodies(), &bodies, self.model.bodies()].map(|bodies| bodies.get(place));
            return Err(format!("a body went from {was:?} to {got:?}, but the model says {expected:?}"));
        }
        if self.model.cell_hash() == world.cell_hash() {
            return Ok(());
        }
        let at = self.model.differences(world).next().ok_or("the hash is not that of the cells")?;
        let (was, got, expected) = (before.cell(at), Cell::of(world, at), self.model.cell(at));
        Err(format!("{at:?} went from {was:?} to {got:?}, but the model says {expected:?}"))
    }

    fn changed_across_chunks(&self, before: &Model) -> bool {
        let changed = |at| before.cell(at) != self.model.cell(at);
        let with_next = |at: CellPos, axis: usize| {
            let mut next = at;
            next[axis] += 1;
            ChunkPos::of(next) != ChunkPos::of(at) && changed(at) && changed(next)
        };
        self.coverage.features.contains_key(&Feature::AcrossChunks)
            || self.extent.cells().any(|at| (0..3).any(|axis| with_next(at, axis)))
    }

    fn note_features(&mut self, world: &World, states: States) {
        let (coverage, timed) = (&mut self.coverage, world.tables().checks.is_some());
        let turned = |cause| matches!(cause, Some(Cause::Melted | Cause::Frozen));
        coverage.ticks += 1;
        coverage.saw(if timed { Feature::TimedFire } else { Feature::Fire }, states.has(State::Burning));
        coverage.saw(Feature::Charge, states.has(State::Electrified));
        coverage.saw(Feature::PhaseChange, world.delta().changes().any(|change| turned(change.cause)));
        coverage.saw(Feature::Rain, spec::level(world.rain_wetness()) >= spec::WET);
        coverage.saw(Feature::Bodies, world.bodies().next().is_some());
        coverage.saw(Feature::Blast, world.blast_counters().exploded > 0);
        coverage.saw(Feature::Sleep, world.swept_cells() > 0 && world.stats().awake_chunks == 0);
        if world.tick() == 1 {
            let in_chunk =
                |chunk: ChunkPos| chunk.cells().intersection(self.extent).into_iter().flat_map(CellBox::cells);
            let kinds =
                |chunk| in_chunk(chunk).map(|at| world.material_at(at)).collect::<std::collections::BTreeSet<_>>();
            coverage.saw(Feature::WidePalette, self.extent.chunks().any(|chunk| kinds(chunk).len() > 256));
        }
    }
}
