//! Whether cells that hold nothing but zeros can be left alone.
//!
//! Most can. This is what lets a change of weather, or a fill of a billion cells, wake only the few
//! chunks where something would happen. It errs toward waking.

use std::ops::RangeInclusive;

use emberfield_layout::{Bands, Channel, Chunk};
use rustc_hash::FxHashMap;

use super::Cells;
use crate::chance::fold;
use crate::tables::{Effect, MOST_REACH, Match, Reach, Readings, SignalKind, Step, Tables, Traits};
use crate::units::{FULL, Heat, WET};
use crate::{MaterialId, State, States};

/// What resting cells might do.
#[derive(Clone, Copy, Default)]
pub(super) struct Temper {
    /// Change, or change another cell.
    stirs: bool,
    /// Send a signal to a body, or submerge one, from a band that is not lively.
    emits: bool,
    /// Submerge a body.
    liquid: bool,
    /// Hold water, charge or poison.
    holds: bool,
    /// A hash of all that the rules do with their water, unless that depends on the rain or the temperature.
    water_habits: Option<u64>,
}

impl Temper {
    fn and(self, other: Self) -> Self {
        Self {
            stirs: self.stirs | other.stirs,
            emits: self.emits | other.emits,
            liquid: self.liquid | other.liquid,
            holds: self.holds | other.holds,
            water_habits: self.water_habits.zip(other.water_habits).map(|(ours, theirs)| fold(ours, theirs)),
        }
    }
}

/// Tempers by material and range of ambient temperature.
pub(super) type Tempers = FxHashMap<(MaterialId, Heat, Heat), Temper>;

/// What it takes to appraise a chunk, unless its palette has grown.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
    pub(super) present: Bands,
    /// The bands that may hold heat, a level or a flame.
    used: Bands,
    palette: u32,
}

impl Contents {
    #[inline]
    pub fn of(chunk: &Chunk) -> Self {
        let channels = [Channel::Heat, Channel::Water, Channel::Charge, Channel::Poison, Channel::Flame];
        Self {
            present: chunk.materials.present(),
            used: channels.iter().fold(Bands::NONE, |used, &channel| used | chunk[channel].used()),
            palette: chunk.materials.palette().len() as u32,
        }
    }
}

impl Cells {
    /// Works out again which bands of a chunk are lively.
    #[inline]
    pub(super) fn appraise(&mut self, slot: u32, contents: Contents, tables: &Tables) {
        if !self.is_appraised(slot, contents) {
            self.appraise_palette(slot, tables);
        }
        self.lively[slot as usize] = self.lively_with(slot, contents);
    }

    /// Whether every material of a chunk's palette has been appraised.
    #[inline]
    pub(super) fn is_appraised(&self, slot: u32, contents: Contents) -> bool {
        self.marks[slot as usize].appraised == contents.palette
    }

    /// The lively bands of a chunk that [is appraised](Self::is_appraised).
    #[inline]
    pub(super) fn lively_with(&self, slot: u32, contents: Contents) -> Bands {
        let marks = &self.marks[slot as usize];
        let everywhere = marks.temper.stirs || marks.temper.holds && marks.redefined;
        contents.present & if everywhere { Bands::ALL } else { contents.used }
    }

    fn appraise_palette(&mut self, slot: u32, tables: &Tables) {
        let (marks, palette) = (&mut self.marks[slot as usize], self.slots[slot as usize].chunk.materials.palette());
        if marks.appraised == 0 {
            marks.temper = Temper { water_habits: Some(0), ..Temper::default() };
        }
        let new = &palette[std::mem::replace(&mut marks.appraised, palette.len() as u32) as usize..];
        let ambient = tables.surroundings.ambient_range(self.map.position(slot).cells().grown(MOST_REACH as u32));
        for &material in new.iter().filter(|&&id| id != MaterialId::VOID) {
            let known = self.tempers.entry((material, *ambient.start(), *ambient.end()));
            marks.temper =
                marks.temper.and(*known.or_insert_with(|| temper(tables, tables.traits(material), &ambient)));
        }
    }

    /// Appraises a chunk under new tables, and says whether it is sure to go on as it would have under the old:
    /// it holds nothing but water, as a lake does, and the rules treat that as before.
    pub(super) fn is_unmoved_by(&mut self, slot: u32, tables: &Tables) -> bool {
        let before = self.marks[slot as usize];
        self.marks[slot as usize].appraised = 0;
        self.appraise(slot, Contents::of(self.chunk(slot)), tables);
        let (chunk, now) = (self.chunk(slot), self.marks[slot as usize].temper);
        let others = [Channel::Heat, Channel::Charge, Channel::Poison, Channel::Flame];
        !self.listed[slot as usize].edited
            && !now.stirs
            && now.water_habits.is_some()
            && now.water_habits == before.temper.water_habits
            && others.iter().all(|&channel| !chunk[channel].exists())
    }

    /// The bands of a chunk that might send a signal, or submerge a body.
    #[inline]
    pub fn emitting(&self, slot: u32) -> Bands {
        if self.marks[slot as usize].temper.emits { Bands::ALL } else { self.lively[slot as usize] }
    }

    /// The bands of a chunk that might have a cell in `state`.
    pub fn may_be_in(&self, slot: u32, state: State) -> Bands {
        let is_lively = matches!(state, State::Burning | State::Electrified | State::Poisoned);
        if is_lively && !self.listed[slot as usize].edited { self.lively[slot as usize] } else { Bands::ALL }
    }

    /// Whether the [emitting](Self::emitting) bands of a chunk might hold a liquid. No others do.
    #[inline]
    pub fn has_liquid(&self, slot: u32) -> bool {
        self.marks[slot as usize].temper.liquid
    }
}

fn temper(tables: &Tables, traits: &Traits, ambient: &RangeInclusive<Heat>) -> Temper {
    let (low, high) = (*ambient.start(), *ambient.end());
    // States change only at thresholds, so trying each side of each finds every combination.
    let temperatures = tables.turning_points(traits, low..=high);
    let readings = |temperature, water| Readings { temperature, water, may_ignite: true, ..Readings::default() };
    let dry_or_rained_on = temperatures.flat_map(|temperature| [readings(temperature, 0), readings(temperature, FULL)]);
    let mut possible: Vec<States> = dry_or_rained_on.map(|readings| tables.states(traits, readings)).collect();
    possible.sort_unstable_by_key(|states| states.0);
    possible.dedup();

    let moves_zero = |step: &Step| match (step.effect, step.channel) {
        (Effect::Conduct { .. }, _) => false,
        (Effect::Add { .. }, Channel::Heat) if step.reach == Reach::Weather => false,
        (Effect::Add { rises, bound, .. }, Channel::Heat) => rises && bound > low || !rises && bound < high,
        (Effect::Add { rises, .. }, _) => rises,
    };
    let acts = |step: &Step, states| match step.reach {
        Reach::Own => step.from.accepts(traits, states) && step.to.accepts(traits, states),
        Reach::Weather => step.to.accepts(traits, states),
        Reach::Submerged | Reach::Signal(_) => step.from.accepts(traits, states),
    };
    let mut steps = tables.program.steps.iter().filter(|step| step.acts_on_cells() && moves_zero(step));
    let mut spreads = tables.program.signals.iter().filter(|signal| matches!(signal.kind, SignalKind::Spread(_)));
    Temper {
        stirs: traits.held_heat.is_some()
            || high > traits.melt_at
            || low <= traits.freeze_at
            || possible.iter().any(|states| states.has(State::Burning))
            || steps.any(|step| possible.iter().any(|&states| acts(step, states))),
        emits: !traits.holds_any()
            && (traits.liquid
                || spreads.any(|signal| possible.iter().any(|&states| signal.source.accepts(traits, states)))),
        liquid: traits.liquid,
        holds: traits.holds_any(),
        water_habits: water_habits(tables, traits, &possible),
    }
}

fn water_habits(tables: &Tables, traits: &Traits, possible: &[States]) -> Option<u64> {
    // Whether the material always matches, or never does, in the states that have all of `given`.
    let matches = |wanted: Match, given: States| {
        let states = possible.iter().filter(|&&states| states & given == given);
        let mut answers = states.map(|&states| wanted.accepts(traits, states));
        let first = answers.next().unwrap_or(false);
        answers.all(|answer| answer == first).then_some(first)
    };
    let mut steps = tables.program.steps.iter().filter(|step| step.channel == Channel::Water && step.acts_on_cells());
    steps.try_fold(traits.held[0] as u64, |hash, step| {
        let (numbers, senders) = match step.effect {
            // What only the rain has made wet holds too little to pass any on.
            Effect::Conduct { loss } if loss >= WET => ([loss, 0, 0, 0, 2], States::from(State::Wet) & tables.allowed),
            Effect::Conduct { loss } => ([loss, 0, 0, 0, 2], States::NONE),
            Effect::Add { gain, rises, bound } => {
                ([gain.whole, gain.fraction, gain.cap, bound, rises.into()], States::NONE)
            }
        };
        let (sends, receives) = (matches(step.from, senders)?, matches(step.to, States::NONE)?);
        let reach = match (step.reach, step.effect) {
            (Reach::Own, _) => 0,
            (Reach::Signal(_), Effect::Add { .. }) if sends => return None,
            (Reach::Signal(_), _) => 1,
            _ if receives => return None,
            _ => 2,
        };
        let parts = numbers.into_iter().chain([sends.into(), receives.into(), reach]);
        Some(parts.fold(hash, |hash, part| fold(hash, part as u64)))
    })
}
