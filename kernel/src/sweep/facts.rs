//! What is worked out about a chunk's cells and kept from tick to tick while it is near activity.
//!
//! All of it follows from the cells and the rules. It is never saved or hashed.

use emberfield_layout::{BANDS, Bands, Mask, Row};

use super::faces::Faces;
use super::mail::Bundle;
use super::publish::Published;
use super::sets::{BandSets, Sets};
use super::shelf::Shelf;
use crate::cells::Stir;
use crate::simd::*;
use crate::tables::{Match, Program, set};
use crate::{State, States};

/// What heat needs from the edges of a band.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Edges {
    pub heat_sides: Row,
    pub conductivity_sides: Row,
    pub heat_rim: Row,
    pub conductivity_rim: Row,
}

/// The conditions of each cell of a band. Most of its masks are empty in most bands, and are then not read.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct Conditions {
    /// The states that any cell has.
    pub present: States,
    pub melting_or_freezing: bool,
    pub any_protected: bool,
    pub states: [Mask; State::ALL.len()],
    /// These two mean nothing unless `melting_or_freezing`, nor the third unless `any_protected`.
    pub melting: Mask,
    pub freezing: Mask,
    pub protected: Mask,
    /// The [`sides`](super::faces::sides) of its water, charge and poison, where it has any.
    pub level_sides: [Row; 3],
}

impl Conditions {
    /// The cells that have any of `states`.
    #[inline(always)]
    pub fn any_of<S: Simd>(&self, simd: S, states: States) -> Lanes<S> {
        let mut cells = splat(simd, 0);
        for state in Bands((states & self.present).0.into()) {
            cells |= &self.states[state % State::ALL.len()].0;
        }
        cells
    }

    /// The cells that melt or freeze.
    #[inline(always)]
    pub fn turning<S: Simd>(&self, simd: S) -> Lanes<S> {
        if self.melting_or_freezing { load(simd, &self.melting.0) | &self.freezing.0 } else { splat(simd, 0) }
    }

    #[inline(always)]
    pub fn protected<S: Simd>(&self, simd: S) -> Lanes<S> {
        if self.any_protected { load(simd, &self.protected.0) } else { splat(simd, 0) }
    }

    /// Whether any cell has the states to match.
    #[inline(always)]
    pub fn may_match(&self, wanted: Match) -> bool {
        wanted.any_of.is_empty() || !(wanted.any_of & self.present).is_empty()
    }

    /// Whether any cell burns, turns, holds its heat or has a rule act on it unprompted.
    #[inline(always)]
    pub fn prompt<S: Simd>(&self, simd: S, sets: BandSets<'_>, program: &Program) -> bool {
        self.present.has(State::Burning)
            || program.unprompted.iter().any(|&source| self.may_match(source))
            || self.melting_or_freezing
            || load(simd, &sets[set::HOLDS_HEAT].0).any()
    }

    /// The cells that match, if any do, given the band's mask of each set of materials.
    #[inline(always)]
    pub fn select<S: Simd>(&self, simd: S, sets: BandSets<'_>, wanted: Match) -> Option<Lanes<S>> {
        if !self.may_match(wanted) {
            return None;
        }
        let cells = !self.any_of(simd, wanted.none_of) & &sets[wanted.set].0;
        if wanted.any_of.is_empty() { cells } else { cells & self.any_of(simd, wanted.any_of) }.if_any()
    }
}

#[derive(Debug)]
pub(crate) struct Facts {
    /// The bands that this tick sweeps.
    pub active: Bands,
    /// The bands that this tick reads.
    pub needed: Bands,
    /// The bands whose `sets` and edge conductivities are up to date.
    pub sorted: Bands,
    /// The bands in which all else is up to date.
    pub known: Bands,
    /// The bands whose published signals are up to date.
    pub published: Bands,
    /// What the sweep publishes for the next tick, and the bands for which that is up to date.
    pub upcoming: Option<Box<Published>>,
    pub upcoming_bands: Bands,
    /// Those of the known bands that have a cell off ambient.
    pub warm: Bands,
    /// Where those cells are, but for the ones that can stay so at rest.
    pub unsettled: Stir,
    /// Those of the known bands in which something may happen besides heat moving, with no signal from outside.
    pub prompted: Bands,
    /// For foreseeing what a sweep reads: the bands whose rules ran on the last, those that burn, and the states that
    /// any cell has had.
    pub reacting: Bands,
    pub burning: Bands,
    pub states_seen: States,
    /// Those in which the conditions are what they would be at ambient, and so stay while heat fades.
    pub mild: Bands,
    /// Those of the sorted bands that have a cell that can be warm at rest.
    pub inert: Bands,
    /// The lowest and the highest heat of each known band.
    pub heat_ranges: [[i16; 2]; BANDS],
    /// Nothing but heat can happen here, so only `edges` is kept.
    pub plain: bool,
    pub edges: Shelf<Edges>,
    pub conditions: Shelf<Conditions>,
    pub sets: Sets,
    /// The cells that are open to the sky, while that matters.
    pub exposed: Option<Box<[Mask; BANDS]>>,
    /// The heat that crosses the boundary, which a chunk of the first colour leaves for the second.
    pub flux: Option<Box<Faces>>,
    pub from_bodies: Vec<Bundle>,
}

impl Facts {
    pub fn new(program: &Program) -> Box<Self> {
        Box::new(Self {
            active: Bands::NONE,
            needed: Bands::NONE,
            sorted: Bands::NONE,
            known: Bands::NONE,
            published: Bands::NONE,
            upcoming: None,
            upcoming_bands: Bands::NONE,
            warm: Bands::NONE,
            unsettled: Stir::default(),
            prompted: Bands::NONE,
            reacting: Bands::NONE,
            burning: Bands::NONE,
            states_seen: States::NONE,
            mild: Bands::NONE,
            inert: Bands::NONE,
            heat_ranges: [[0; 2]; BANDS],
            plain: false,
            edges: Shelf::new(1),
            conditions: Shelf::new(1),
            sets: Sets::new(program.set_count()),
            exposed: None,
            flux: None,
            from_bodies: Vec::new(),
        })
    }

    /// The conditions of a band, if they are kept and up to date.
    #[inline]
    pub fn conditions_of(&self, band: usize) -> Option<&Conditions> {
        (self.known.has(band) && !self.plain).then(|| &self.conditions.get(band)[0])
    }

    #[inline]
    pub fn forget(&mut self, bands: Bands) {
        self.sorted &= !bands;
        self.known &= !bands;
    }

    pub fn forget_values(&mut self, and_materials: bool) {
        self.known = Bands::NONE;
        self.forget(if and_materials { Bands::ALL } else { Bands::NONE });
    }

    pub fn forget_sky(&mut self) {
        (self.exposed, self.known) = (None, Bands::NONE);
    }

    /// Takes what the last sweep published in advance, if that leaves less to do.
    pub fn turn_over(&mut self, published: &mut Option<Box<Published>>) {
        (self.published, self.upcoming_bands) = (self.published & self.known, self.upcoming_bands & self.known);
        if (self.needed & self.upcoming_bands).size() > (self.needed & self.published).size() {
            std::mem::swap(&mut self.published, &mut self.upcoming_bands);
            std::mem::swap(published, &mut self.upcoming);
        }
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>()
            + self.edges.memory()
            + self.conditions.memory()
            + self.sets.memory()
            + self.exposed.as_deref().map_or(0, size_of_val)
            + self.upcoming.as_deref().map_or(0, Published::memory)
            + self.flux.as_deref().map_or(0, size_of_val)
    }
}
