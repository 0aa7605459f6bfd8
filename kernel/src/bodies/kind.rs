//! What the rules do with a body of one material and list of tags, worked out once.

use emberfield_layout::Bands;

use super::Vitals;
use super::setting::Setting;
use crate::States;
use crate::tables::{Program, Reach, Step, Tables, Traits};
use crate::units::Heat;

/// A material and tags, compiled.
pub(super) struct Kind {
    /// The steps that can act on it, in some state.
    pub steps: Vec<Step>,
    by_states: Box<[Behaviour; 256]>,
    /// The signals that it receives in any state.
    pub may_hear: u64,
}

/// What a kind of body does in one set of states.
#[derive(Clone, Copy)]
pub(super) struct Behaviour {
    pub sends: u64,
    /// The signals that some rule lets it receive.
    pub hears: u64,
    /// The furthest past its surface that it sends to a cell or hears one.
    pub cell_range: i64,
    /// Whether a step acts on it unprompted.
    pub stirs: bool,
    /// The lowest and the highest ambient temperature in which it stays as it is, if it holds nothing and nothing reaches it.
    pub calm: [Heat; 2],
}

impl Kind {
    pub fn new(tables: &Tables, traits: &Traits) -> Self {
        let program = &tables.program;
        let acts =
            |step: &&Step| traits.is_in(step.to.set) && (step.reach != Reach::Own || traits.is_in(step.from.set));
        let steps: Vec<Step> = program.steps.iter().filter(acts).copied().collect();
        let mut by_states = Box::new(std::array::from_fn(|states| {
            let states = States(states as u8);
            let sources = program.signals.iter().map(|signal| signal.source);
            let sent = sources.enumerate().filter(|(_, source)| source.accepts(traits, states));
            let mut acting = steps.iter().filter(|step| step.to.admits(states));
            let sends = sent.fold(0, |all, (signal, _)| all | 1 << signal);
            let hears = acting.clone().filter_map(Step::signal).fold(0, |all, signal| all | 1 << signal);
            Behaviour {
                sends,
                hears,
                cell_range: ranges(program, sends | hears)[1],
                stirs: acting.any(|step| step.is_unprompted() && step.from.admits(states)),
                calm: [Heat::MAX, Heat::MIN],
            }
        }));
        for ambient in tables.turning_points(traits, Heat::MIN..=Heat::MAX) {
            let setting = Setting { tables, traits, ambient, protected: false, kept: States::NONE };
            let vitals = Vitals { states: setting.states(&Vitals::default()), ..Vitals::default() };
            let Behaviour { stirs, calm: [lowest, highest], .. } = &mut by_states[usize::from(vitals.states.0)];
            if !(*stirs || traits.holds_any() || setting.burns_fuel(&vitals) || setting.phase_change(&vitals).is_some())
            {
                (*lowest, *highest) = (ambient.min(*lowest), ambient.max(*highest));
            }
        }
        Self { may_hear: by_states.iter().fold(0, |all, behaviour| all | behaviour.hears), by_states, steps }
    }

    #[inline]
    pub fn when(&self, states: States) -> &Behaviour {
        &self.by_states[usize::from(states.0)]
    }
}

/// The longest range of any of `signals`: between bodies, and to or from cells.
#[inline]
pub(super) fn ranges(program: &Program, signals: u64) -> [i64; 2] {
    let ranges = Bands(signals).map(|signal| program.signals[signal].kind.ranges());
    ranges.fold([0; 2], |[a, b], [c, d]| [a.max(c), b.max(d)])
}
