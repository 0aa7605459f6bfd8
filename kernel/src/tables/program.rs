//! Rules compiled to a list of steps, each of which changes one quantity.
//!
//! What a source sends to others is a *signal*. Rules with the same source and reach share one, so it
//! is published and gathered once however many rules read it.

use emberfield_layout::Channel;
use wide::i16x8;

use super::{Gain, Names, Stencil, Surroundings, Traits, set};
use crate::error::{Error, Result, at_most, in_range};
use crate::rules::{Group, Material, Prop, Rule, Rules, Selector};
use crate::units::{self, ABSOLUTE_ZERO, DEGREES, FULL, FULL_WEIGHT, Level, PER_CELL, PER_DEGREE, Scale};
use crate::{States, limits};

/// The enabled rules, in order.
#[derive(Debug, Default)]
pub struct Program {
    /// What happens to each subject in a tick.
    pub steps: Vec<Step>,
    /// What subjects send to others.
    pub signals: Vec<Signal>,
    /// The most cells along an axis across which one cell acts on another.
    pub reach: usize,
    /// A bit for each signal that is a flow.
    pub(crate) flows: u64,
    /// The states on which it depends who sends a signal.
    pub(crate) signalled_states: States,
    /// For each quantity, what the first steps take from every cell, and the other steps that act on cells.
    pub(crate) fades: [Level; 4],
    pub(crate) on_cells: [Vec<Step>; 4],
    /// The sources of the steps that act on cells unprompted.
    pub(crate) unprompted: Vec<Match>,
    /// The sets of materials that rules select, numbered from `set::OWN`. Their states are empty.
    sets: Vec<Selector>,
}

/// A compiled selector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// The set that the subject's material is in.
    pub set: usize,
    /// States of which it has one, if there are any.
    pub any_of: States,
    /// States that it lacks.
    pub none_of: States,
}

impl Match {
    /// Matches whatever is loaded.
    pub const ANYTHING: Self = Self { set: set::LOADED, any_of: States::NONE, none_of: States::NONE };

    /// Whether a subject in the right set matches with these states.
    #[inline]
    pub fn admits(self, states: States) -> bool {
        (self.any_of.is_empty() || !(states & self.any_of).is_empty()) && (states & self.none_of).is_empty()
    }

    /// Whether a cell matches.
    #[inline]
    pub fn accepts(self, traits: &Traits, states: States) -> bool {
        traits.is_in(self.set) && self.admits(states)
    }
}

/// One rule's effect on one quantity.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The sources.
    pub from: Match,
    /// The targets.
    pub to: Match,
    /// How the one reaches the other.
    pub reach: Reach,
    /// The quantity.
    pub channel: Channel,
    /// What happens to it.
    pub effect: Effect,
}

/// How a source reaches a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// They are the same subject.
    Own,
    /// The target is open to the sky.
    Weather,
    /// The target is a body whose centre is in the source, a liquid.
    Submerged,
    /// By the signal with this number.
    Signal(usize),
}

/// A change to a quantity.
#[derive(Clone, Copy, Debug)]
pub enum Effect {
    /// Moves it toward a bound, by an amount that grows with the weight of the sources.
    Add {
        /// The amount, before inertia.
        gain: Gain,
        /// Whether it rises or falls.
        rises: bool,
        /// The bound. For heat, an absolute temperature.
        bound: i16,
    },
    /// Raises it to the level of the strongest source, less a loss.
    Conduct {
        /// The loss.
        loss: Level,
    },
}

/// What the subjects that match `source` send to others.
#[derive(Debug)]
pub struct Signal {
    /// Who sends it.
    pub source: Match,
    /// What is sent.
    pub kind: SignalKind,
    /// A set that holds every material that some rule lets receive it.
    pub(crate) audience: usize,
}

/// What a signal carries.
#[derive(Debug, PartialEq)]
pub enum SignalKind {
    /// A weight. A target gets the sum.
    Spread(Spread),
    /// The level of a quantity, to what touches the source. A target gets the highest.
    Flow(Channel),
}

impl SignalKind {
    /// What a target receives from two senders, given what it would from each.
    #[inline]
    pub fn combine(&self, a: i16, b: i16) -> i16 {
        if let Self::Flow(_) = self { a.max(b) } else { a.saturating_add(b) }
    }

    /// The same for eight targets.
    #[inline]
    pub(crate) fn combine_strips(&self, a: i16x8, b: i16x8) -> i16x8 {
        if let Self::Flow(_) = self { a.max(b) } else { a.saturating_add(b) }
    }
}

/// How a source's weight depends on where the target is.
#[derive(Debug, PartialEq)]
pub struct Spread {
    /// The range between bodies, in steps of a point. 0 is touching.
    pub range: i64,
    /// The range from or to a cell, which `cell_reach` caps.
    pub cell_range: i64,
    /// Whether the weight fades with distance.
    pub falloff: bool,
    /// The weights between cells: in the global wind, and then in each wind zone that is on, if wind matters.
    pub stencils: Vec<Stencil>,
}

impl Spread {
    /// The weight, from 0 to 1, of a source `distance` away when the range is `range`.
    #[inline]
    pub fn weight(&self, distance: f64, range: i64, touching: bool) -> f64 {
        let near = range > 0 && distance <= range as f64;
        match (self.falloff && range > 0, near) {
            (false, _) => f64::from(u8::from(near || touching)),
            (true, _) => (1.0 - distance / range as f64).max(if touching { 0.5 } else { 0.0 }),
        }
    }
}

impl Step {
    /// Whether it also drives the wetness that all cells open to the sky share.
    pub fn drives_rain(&self) -> bool {
        self.channel == Channel::Water
            && matches!(self.reach, Reach::Own | Reach::Weather)
            && [self.from, self.to] == [Match::ANYTHING; 2]
    }

    /// Whether it acts on cells one by one.
    pub fn acts_on_cells(&self) -> bool {
        self.reach != Reach::Submerged && !(self.reach == Reach::Weather && self.drives_rain())
    }

    /// Whether it takes from water, charge or poison, and so does nothing where there is none.
    #[inline]
    pub(crate) fn drains(&self) -> bool {
        matches!(self.effect, Effect::Add { rises: false, .. }) && self.channel != Channel::Heat
    }

    /// Whether it drains, and stops only at zero.
    fn empties(&self) -> bool {
        self.drains() && matches!(self.effect, Effect::Add { bound: 0, .. })
    }

    /// Whether it empties every cell alike.
    fn is_fade(&self) -> bool {
        self.empties() && self.reach == Reach::Own && [self.from, self.to] == [Match::ANYTHING; 2]
    }

    /// Whether it can change a dry subject that has nothing near it.
    pub(crate) fn is_unprompted(&self) -> bool {
        matches!(self.reach, Reach::Own | Reach::Weather) && !self.drains()
    }

    /// The number of the signal by which it reaches its targets, if it does so by one.
    pub(crate) fn signal(&self) -> Option<usize> {
        if let Reach::Signal(signal) = self.reach { Some(signal) } else { None }
    }

    /// The level after this step, from sources of this total weight or this highest level.
    #[inline]
    pub fn next_level(&self, level: Level, received: i16) -> Level {
        match self.effect {
            Effect::Conduct { loss } => level.max(received - loss),
            Effect::Add { gain, rises, bound } => {
                let amount = gain.amount(received, super::Dither::NEAREST);
                if rises {
                    level.max(level.saturating_add(amount).min(bound))
                } else {
                    level.min((level - amount).max(bound))
                }
            }
        }
    }
}

struct Compiler<'a> {
    program: Program,
    rules: &'a Rules,
    names: &'a Names,
    scale: Scale,
    surroundings: &'a Surroundings,
}

impl Program {
    pub(super) fn compile(
        rules: &Rules,
        names: &Names,
        scale: Scale,
        allowed: States,
        surroundings: &Surroundings,
    ) -> Result<Self> {
        let mut compiler =
            Compiler { program: Self { reach: 1, ..Self::default() }, rules, names, scale, surroundings };
        for rule in &rules.rules {
            compiler.check(rule).map_err(|error| error.within(&*rule.id).within("rule"))?;
            let possible = |selector: &Selector| selector.state.is_empty() || !(selector.state & allowed).is_empty();
            let falls = rule.from.weather.is_empty()
                || rules.settings.weather.fall().is_some_and(|fall| rule.from.weather.contains(&fall));
            if rules.is_enabled(rule) && possible(&rule.from) && possible(&rule.to) && falls {
                compiler.add(rule);
                at_most("different sources of rules with a range", compiler.program.signals.len(), limits::SIGNALS)?;
            }
        }
        let mut program = compiler.program;
        let is_flow = |signal: &Signal| matches!(signal.kind, SignalKind::Flow(_));
        program.flows = program.signals.iter().rev().fold(0, |flows, signal| flows << 1 | u64::from(is_flow(signal)));
        for step in program.steps.iter().filter(|step| step.acts_on_cells()) {
            let (fade, steps) =
                (&mut program.fades[step.channel as usize], &mut program.on_cells[step.channel as usize]);
            // Steps that drain toward zero give the same result in any order.
            if step.is_fade() && steps.iter().all(Step::empties) {
                *fade = FULL - step.next_level(FULL - *fade, FULL_WEIGHT);
            } else {
                steps.push(*step);
            }
            program.unprompted.extend(step.is_unprompted().then_some(step.from));
        }
        Ok(program)
    }

    /// How many sets of materials there are.
    pub(crate) fn set_count(&self) -> usize {
        set::OWN + self.sets.len()
    }

    /// Words of sixteen sets that each material has.
    pub(crate) fn set_words(&self) -> usize {
        self.set_count().div_ceil(16)
    }

    /// Writes into each material's traits which sets it is in.
    pub(super) fn enrol(&self, rules: &Rules, traits: &mut [Traits]) {
        traits.iter_mut().for_each(|traits| traits.sets = vec![0; self.set_words()]);
        for (id, material) in rules.materials() {
            let traits = &mut traits[usize::from(id.0)];
            traits.sets = self.sets_of(rules, material, traits, &[]);
        }
    }

    /// The sets of a subject of `material` that also has `tags`.
    pub(super) fn sets_of(&self, rules: &Rules, material: &Material, traits: &Traits, tags: &[String]) -> Vec<i16> {
        let has_tag = |tag: &String| material.has_tag(tag) || tags.contains(tag);
        let has_prop = |prop: &Prop| match prop {
            Prop::Flammable => material.flammable || traits.flammable,
            Prop::Conductive => material.conductive,
            Prop::Metal => material.metal,
            Prop::Floats => material.floats,
            Prop::Liquid => material.liquid,
            Prop::Toxic => material.toxic,
            Prop::SolidIce => material.solid_ice,
            Prop::Wall => material.wall,
            Prop::Explosive => material.explosive.is_some(),
            Prop::Meltable => material.melts_into.as_ref().is_some_and(|name| !name.is_empty()),
        };
        let selected = self.sets.iter().map(|set| {
            (set.material.is_empty() || set.material.contains(&material.id))
                && (set.prop.is_empty() || set.prop.iter().any(has_prop))
                && (set.tag.is_empty() || set.tag.iter().any(has_tag))
                && !set.not_material.contains(&material.id)
                && !set.not_tag.iter().any(has_tag)
        });
        let mut words = vec![0; self.set_words()];
        for (set, member) in traits.own_sets(rules.fire_checks.enabled).into_iter().chain(selected).enumerate() {
            words[set / 16] |= i16::from(member) << (15 - set % 16);
        }
        words
    }
}

impl Compiler<'_> {
    fn check(&self, rule: &Rule) -> Result<()> {
        let refuse = |key, cause| Err(Error::invalid(cause).within(key));
        for (side, selector) in [("from", &rule.from), ("to", &rule.to)] {
            for (key, names) in [("material", &selector.material), ("not_material", &selector.not_material)] {
                for name in names.iter() {
                    self.names.id(name).map_err(|error| error.within(key).within(side))?;
                }
            }
        }
        in_range("range", rule.range.unwrap_or(0.0), 0.0..=limits::RULE_RANGE)?;
        for (channel, key, rate) in rule.add.given() {
            in_range(key, rate, -1e9..=1e9).map_err(|error| error.within("add"))?;
            let bounds = if channel == Channel::Heat { DEGREES } else { 0.0..=1.0 };
            in_range("up_to", rule.bound(channel).unwrap_or(0.0), bounds)?;
        }
        for (_, key, loss) in rule.conduct.given() {
            in_range(key, loss, 0.0..=1.0).map_err(|error| error.within("conduct"))?;
        }
        let conducts = rule.conduct.given().next().is_some();
        let falls = !rule.from.weather.is_empty();
        if !rule.to.weather.is_empty() || rule.to.submerged {
            refuse("to", "`weather` and `submerged` are sources, so they belong in `from`")
        } else if falls && rule.from != (Selector { weather: rule.from.weather.clone(), ..Selector::default() }) {
            refuse("from", "`weather` is the whole source; say what it acts on in `to`")
        } else if (falls || rule.from.submerged) && (conducts || rule.range.is_some()) {
            refuse("from", "a rule from `weather` or `submerged` has no `range` and does not `conduct`")
        } else if rule.conduct.heat.is_some() {
            refuse("conduct", "heat conducts by each material's `conductivity`, not by a rule")
        } else if conducts && rule.range.is_some_and(|range| range > 0.0) {
            refuse("range", "`conduct` acts between touching subjects, so the range must be 0")
        } else if !conducts && rule.add.given().next().is_none() {
            Err(Error::invalid("does nothing: give it `add` or `conduct`"))
        } else {
            Ok(())
        }
    }

    fn add(&mut self, rule: &Rule) {
        let (from, to) = (self.select(&rule.from), self.select(&rule.to));
        for (channel, _, rate) in rule.add.given().filter(|&(.., rate)| rate != 0.0) {
            let reach = match rule.range {
                Some(range) => self.signal([from, to], SignalKind::Spread(self.spread(rule, range))),
                None if rule.from.submerged => Reach::Submerged,
                None if rule.from.weather.is_empty() => Reach::Own,
                None => Reach::Weather,
            };
            let (per_tick, rises, bound) = (rate.abs() / self.scale.tick_rate, rate > 0.0, rule.bound(channel));
            let (gain, bound) = if channel == Channel::Heat {
                let bound = bound.map_or(if rises { i16::MAX } else { ABSOLUTE_ZERO }, units::heat);
                (Gain::new(per_tick * PER_DEGREE, 15_000, i16::MAX / 2), bound)
            } else {
                let bound = bound.map_or(if rises { FULL } else { 0 }, units::level);
                (Gain::new((per_tick * f64::from(FULL)).max(1.0), FULL, i16::MAX), bound)
            };
            self.program.steps.push(Step { from, to, reach, channel, effect: Effect::Add { gain, rises, bound } });
        }
        for (channel, _, loss) in rule.conduct.given() {
            let reach = self.signal([from, to], SignalKind::Flow(channel));
            self.program.steps.push(Step {
                from,
                to,
                reach,
                channel,
                effect: Effect::Conduct { loss: units::level(loss) },
            });
        }
    }

    fn select(&mut self, selector: &Selector) -> Match {
        let Selector { material, prop, tag, not_material, not_tag, state, not_state, .. } = selector.clone();
        let materials = Selector { material, prop, tag, not_material, not_tag, ..Selector::default() };
        let set = match materials == Selector::default() {
            true => set::LOADED,
            false => set::OWN + intern(&mut self.program.sets, materials, Selector::eq),
        };
        Match { set, any_of: state, none_of: not_state }
    }

    fn signal(&mut self, [source, target]: [Match; 2], kind: SignalKind) -> Reach {
        if let SignalKind::Spread(spread) = &kind {
            self.program.reach =
                spread.stencils.iter().map(|stencil| stencil.reach).fold(self.program.reach, usize::max);
        }
        self.program.signalled_states |= source.any_of | source.none_of;
        let same = |a: &Signal, b: &Signal| a.source == b.source && a.kind == b.kind;
        let number = intern(&mut self.program.signals, Signal { source, kind, audience: target.set }, same);
        if self.program.signals[number].audience != target.set {
            self.program.signals[number].audience = set::LOADED;
        }
        Reach::Signal(number)
    }

    fn spread(&self, rule: &Rule, range: f64) -> Spread {
        let range = self.scale.length(range);
        let cell_range = range.min(i64::from(self.rules.settings.cell_reach) * PER_CELL);
        let mut spread = Spread { range, cell_range, falloff: rule.falloff, stencils: Vec::new() };
        let blown = rule.group == Some(Group::Fire) && range > 0;
        let winds: Vec<_> = if blown { self.surroundings.winds().collect() } else { vec![[0.0; 3]] };
        let weight = |distance, touching| spread.weight(distance, cell_range, touching) * f64::from(FULL_WEIGHT);
        spread.stencils = winds.into_iter().map(|wind| Stencil::new(weight, wind)).collect();
        spread
    }
}

/// The place of `entry` in `list`, where it is added if nothing the `same` is there.
fn intern<T>(list: &mut Vec<T>, entry: T, same: impl Fn(&T, &T) -> bool) -> usize {
    list.iter().position(|listed| same(listed, &entry)).unwrap_or_else(|| {
        list.push(entry);
        list.len() - 1
    })
}
