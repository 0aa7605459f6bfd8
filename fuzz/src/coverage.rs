//! What the cases exercised, so that a run that tested nothing shows.

use std::collections::BTreeMap;
use std::fmt;

/// Something that can happen in a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// A cell burnt by heat.
    Fire,
    /// A cell burnt under timed checks.
    TimedFire,
    /// A cell was electrified.
    Charge,
    /// A cell melted or froze.
    PhaseChange,
    /// The simulation changed cells on both sides of a chunk's face on one tick.
    AcrossChunks,
    /// Rain made what is open to the sky wet.
    Rain,
    /// There was a body.
    Bodies,
    /// The rules heated one, on a tick that the reference model checked.
    HeatedBody,
    /// A storm's lightning struck, on such a tick.
    Lightning,
    /// A blast went off.
    Blast,
    /// No chunk was awake after a tick that swept some.
    Sleep,
    /// A chunk had over 256 materials.
    WidePalette,
}

/// How many cases had each feature, and how many ticks were compared.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// Cases.
    pub cases: u64,
    /// Ticks of the plain runs.
    pub ticks: u64,
    /// Those among them that the reference model checked.
    pub modelled_ticks: u64,
    /// The number of cases with each feature.
    pub features: BTreeMap<Feature, u64>,
}

impl Coverage {
    /// Notes a feature of one case.
    pub(crate) fn saw(&mut self, feature: Feature, seen: bool) {
        self.features.extend(seen.then_some((feature, 1)));
    }

    /// Adds the counts of other cases.
    pub fn add(&mut self, other: &Self) {
        self.cases += other.cases;
        self.ticks += other.ticks;
        self.modelled_ticks += other.modelled_ticks;
        for (&feature, count) in &other.features {
            *self.features.entry(feature).or_default() += count;
        }
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cases, ticks, modelled_ticks, features } = self;
        write!(out, "{cases} cases, {ticks} ticks, {modelled_ticks} of them against the reference model")?;
        features.iter().try_for_each(|(feature, count)| write!(out, "\n{count:>8} with {feature:?}"))
    }
}
