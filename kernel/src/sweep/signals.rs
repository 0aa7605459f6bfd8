//! What each cell of a slab receives of each signal, from cells and from bodies. A signal is gathered once, in the
//! bands where any rule has targets for it.

use emberfield_layout::{Band, Bands, Chunk, Mask, Plane, ROWS};

use super::ambient::Site;
use super::faces::{Boundary, FACE_STEPS};
use super::flow::Flow;
use super::halo::{Around, Halo};
use super::mail::{Outbox, Parcel};
use super::react::Reagents;
use super::slab::{Slab, TOPS};
use super::spread::Adder;
use crate::simd::*;
use crate::tables::{Program, SignalKind, Spread, Tables};

/// The place of the chunk itself in [`Around`].
const MIDDLE: usize = 13;

/// Scratch space for gathering signals.
#[derive(Default)]
pub(crate) struct Receiver {
    /// By signal. Each has the one or the other.
    halos: Vec<Halo>,
    flows: Vec<Option<Box<Flow>>>,
    walls: Halo,
    adder: Adder,
    /// What each cell of the slab in hand receives, and the cells at which that may not be zero.
    received: Vec<Slab<(Band, Mask)>>,
    in_zone: Band,
    /// For each signal, the bands that cells may send it to, and those that bodies do.
    within_reach: Vec<[Bands; 2]>,
    /// For each signal, the bands of the slab in hand that ask for it, and those of them that it reaches.
    asking: Vec<Bands>,
    reaching: Vec<Bands>,
    /// For each signal, the cells of those bands that it might act on.
    listeners: Vec<Slab<Mask>>,
    /// The signals that any band asks for.
    asked: u64,
}

impl Receiver {
    /// Starts on another chunk.
    pub fn start_chunk<'a>(
        &mut self,
        tables: &Tables,
        around: &Around<'_>,
        parcels: impl Iterator<Item = (&'a Outbox, &'a Parcel)>,
    ) {
        let signals = tables.program.signals.len();
        if self.received.len() < signals {
            self.received.resize_with(signals, Slab::default);
            self.listeners.resize_with(signals, Slab::default);
            self.asking.resize(signals, Bands::NONE);
            self.reaching.resize(signals, Bands::NONE);
            self.halos.resize_with(signals, Halo::default);
            self.flows.resize_with(signals, || None);
        }
        let near = around.iter().flatten().fold(0, |near, published| near | published.signals);
        self.within_reach.clear();
        self.within_reach.resize(signals, [Bands::NONE; 2]);
        for signal in Bands(near) {
            let mut layers = [Bands::NONE; 3];
            for (layer, around) in layers.iter_mut().zip(around.as_chunks::<9>().0) {
                for (place, other) in (0..9).zip(around) {
                    let sender = other.filter(|other| Bands(other.signals).has(signal));
                    *layer |= sender.map_or(Bands::NONE, |other| other.toward(signal, 1 - place % 3, 1 - place / 3));
                }
            }
            self.within_reach[signal][0] = Bands::near(layers, tables.program.reach);
        }
        for (outbox, sent) in parcels {
            outbox.prefetch(sent);
            self.within_reach[usize::from(sent.signal)][1].set(sent.band.into(), true);
        }
        self.halos.iter_mut().chain([&mut self.walls]).for_each(Halo::reset);
        self.flows.iter_mut().flatten().for_each(|flow| flow.reset());
    }

    /// The bands that any signal may reach.
    pub fn reached(&self) -> Bands {
        self.within_reach.iter().flatten().fold(Bands::NONE, |all, &bands| all | bands)
    }

    /// The bands that `signal` may reach.
    #[inline]
    pub fn within_reach(&self, signal: usize) -> Bands {
        self.within_reach[signal][0] | self.within_reach[signal][1]
    }

    #[inline(always)]
    pub fn start_slab(&mut self) {
        for signal in Bands(std::mem::take(&mut self.asked)) {
            (self.asking[signal], self.reaching[signal]) = (Bands::NONE, Bands::NONE);
        }
    }

    /// Has a signal gathered for some cells of a band of the slab.
    #[inline(always)]
    pub fn ask<S: Simd>(&mut self, signal: usize, band: usize, cells: Lanes<S>) {
        let (listeners, asking) = (&mut self.listeners[signal][band].0, &mut self.asking[signal]);
        if asking.has(band) { cells | &*listeners } else { cells }.store(listeners);
        *asking |= Bands::one(band);
        self.asked |= 1 << signal;
    }

    /// Gathers all that has been asked for. Slabs must be gathered upwards, each before any of it is written.
    #[inline(always)]
    pub fn gather<S: Simd>(&mut self, simd: S, with: &Reagents<'_>, chunk: &Chunk, wanted: &mut Wanted) {
        let signals = &with.site.tables.program.signals;
        for signal in Bands(self.asked) {
            let bands = self.asking[signal] & self.within_reach[signal][0];
            match &signals[signal].kind {
                _ if !bands.some() => {}
                &SignalKind::Flow(channel) => {
                    apart!(simd, self.gather_flow(simd, with.around, (&chunk[channel], signal), bands, wanted));
                }
                SignalKind::Spread(spread) => {
                    apart!(simd, self.gather_spread(simd, with, (spread, signal), bands, wanted));
                }
            }
        }
        for (outbox, sent) in with.pass.mail.open(with.bodies) {
            let (signal, band) = (usize::from(sent.signal), usize::from(sent.band));
            if self.asking[signal].has(band) {
                let (received, reached) = &mut self.received[signal][band];
                if !self.reaching[signal].has(band) {
                    self.reaching[signal].set(band, true);
                    (*received, *reached) = Default::default();
                }
                *reached = to_mask(load(simd, &reached.0) | outbox.deliver(sent, &signals[signal].kind, received));
            }
        }
    }

    /// The bands that a signal reaches. For each, what its cells receive and those at which that may not be zero.
    #[inline(always)]
    pub(super) fn received(&self, signal: usize) -> (Bands, &Slab<(Band, Mask)>) {
        (self.reaching[signal], &self.received[signal])
    }

    /// Keeps what the top layer of a slab conducts, for the next slab. Must be called before any of it is written.
    #[inline(always)]
    pub fn keep_top<S: Simd>(&mut self, simd: S, with: &Reagents<'_>, chunk: &Chunk, slab: Bands) {
        let Some(published) = with.around[MIDDLE] else { return };
        for signal in Bands(published.signals) {
            if let SignalKind::Flow(channel) = with.site.tables.program.signals[signal].kind {
                for band in slab & TOPS & published.live(signal) {
                    self.flows[signal].get_or_insert_default().hold(simd, &chunk[channel], published, signal, band);
                }
            }
        }
    }

    #[inline(always)]
    fn gather_flow<S: Simd>(
        &mut self,
        simd: S,
        around: &Around<'_>,
        (plane, signal): (&Plane, usize),
        bands: Bands,
        wanted: &mut Wanted,
    ) {
        let Some(published) = around[MIDDLE] else { return };
        let mut faces = [None; 6];
        for (faces, [x, y, z]) in faces.iter_mut().zip(FACE_STEPS) {
            *faces =
                around[MIDDLE.wrapping_add_signed((y * 9 + z * 3 + x) as isize)].and_then(|other| other.faces(signal));
        }
        let (flow, boundary) = (self.flows[signal].get_or_insert_default(), Boundary::of_neighbours(faces));
        let live = published.live(signal);
        self.reaching[signal] = bands & (live.spread_vertically(1)[1] | live.other_halves() | boundary.touched());
        for band in self.reaching[signal] {
            wanted.fetch_some();
            let (received, reached) = &mut self.received[signal][band];
            *reached = Mask::ALL;
            flow.gather(simd, (plane, published, signal), &boundary, band, received);
        }
    }

    #[inline(always)]
    fn gather_spread<S: Simd>(
        &mut self,
        simd: S,
        with: &Reagents<'_>,
        (spread, signal): (&Spread, usize),
        bands: Bands,
        wanted: &mut Wanted,
    ) {
        let Reagents { site: Site { tables, position, .. }, around, .. } = *with;
        let (sources, Program { signals, reach, .. }) = (&mut self.halos[signal], &tables.program);
        sources.cover(simd, around, signal, bands, *reach);
        let shieldable = spread.stencils[0].shieldable;
        if shieldable {
            self.walls.cover(simd, around, signals.len(), bands, *reach);
        }
        for band in bands {
            wanted.fetch_some();
            let halos = (&*sources, (shieldable && self.walls.is_near(band)).then_some(&self.walls));
            let (received, reached) = &mut self.received[signal][band];
            let zones = std::iter::once(None).chain(tables.surroundings.blowing().map(Some));
            for (stencil, zone) in spread.stencils.iter().zip(zones) {
                let cells = zone.map(|zone| zone.mask(position, band));
                if cells.as_ref().is_some_and(|cells| !cells.some()) {
                    continue;
                }
                let sums = if zone.is_some() { &mut self.in_zone } else { &mut *received };
                // Every stencil has the same taps, so all reach the same cells.
                let Some(reaches) = self.adder.sum(simd, stencil, halos, (band, &self.listeners[signal][band]), sums)
                else {
                    break;
                };
                reaches.store(&mut reached.0);
                self.reaching[signal].set(band, true);
                if let Some(cells) = cells {
                    let mut cells = RowsOf::new(load(simd, &cells.0));
                    for row in 0..ROWS {
                        cells.next().select(&self.in_zone.0[row], &received.0[row]).store(&mut received.0[row]);
                    }
                }
            }
            wanted.fetch_some();
        }
    }
}
