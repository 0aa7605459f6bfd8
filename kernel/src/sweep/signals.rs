//! What each cell of a band receives of each signal, from cells and from bodies. A signal is gathered
//! when the first rule needs it, and then shared by the rest.

use emberfield_layout::{Band, Bands, Channel, Chunk, ChunkPos, Mask, ROWS};

use super::faces::{Boundary, FACE_STEPS};
use super::flow::Flow;
use super::mail::{Mail, Parcel};
use super::spread::{Adder, Around, Halo};
use crate::simd::*;
use crate::tables::{SignalKind, Spread, Tables};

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
    /// What each cell of the band in hand receives, and the cells at which that may not be zero.
    received: Vec<(Band, Mask)>,
    in_zone: Band,
    /// For each signal, the bands that cells may send it to, and those that bodies do.
    within_reach: Vec<[Bands; 2]>,
    /// For the band in hand: the signals that have been gathered, and those that reach it.
    gathered: u64,
    reaching: u64,
}

/// Where a band's signals come from.
pub(crate) struct Senders<'a> {
    pub tables: &'a Tables,
    pub position: ChunkPos,
    pub around: &'a Around<'a>,
    /// What bodies send to the band.
    pub bodies: &'a [Parcel],
    pub mail: &'a Mail,
}

impl Receiver {
    /// Starts on another chunk.
    pub fn start_chunk(&mut self, tables: &Tables, around: &Around<'_>, bodies: &[Parcel]) {
        let signals = tables.program.signals.len();
        if self.received.len() < signals {
            self.received.resize(signals, Default::default());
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
                    *layer |= other.map_or(Bands::NONE, |other| other.toward(signal, 1 - place % 3, 1 - place / 3));
                }
            }
            self.within_reach[signal][0] = Bands::near(layers, tables.program.reach);
        }
        for sent in bodies {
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
    pub fn start_band(&mut self) {
        (self.gathered, self.reaching) = (0, 0);
    }

    /// What each cell receives of `signal`, unless none receives any.
    #[inline(always)]
    pub fn receive<S: Simd>(
        &mut self,
        simd: S,
        senders: &Senders<'_>,
        chunk: &Chunk,
        band: usize,
        signal: usize,
    ) -> Option<&(Band, Mask)> {
        if self.gathered >> signal & 1 == 0 {
            self.gathered |= 1 << signal;
            let kind = &senders.tables.program.signals[signal].kind;
            let mut reaches = self.within_reach[signal][0].has(band)
                && match *kind {
                    SignalKind::Spread(ref spread) => simd.vectorize(
                        #[inline(always)]
                        || self.gather_spread(simd, senders, spread, band, signal),
                    ),
                    SignalKind::Flow(channel) => simd.vectorize(
                        #[inline(always)]
                        || self.gather_flow(simd, senders.around, (chunk, channel), band, signal),
                    ),
                };
            let (received, reached) = &mut self.received[signal];
            for sent in senders.bodies.iter().filter(|sent| usize::from(sent.signal) == signal) {
                if !std::mem::replace(&mut reaches, true) {
                    (*received, *reached) = Default::default();
                }
                *reached = to_mask(load(simd, &reached.0) | senders.mail.deliver(sent, kind, received));
            }
            self.reaching |= u64::from(reaches) << signal;
        }
        (self.reaching >> signal & 1 != 0).then(|| &self.received[signal])
    }

    /// Must be called before a band's water, charge or poison is overwritten.
    #[inline(always)]
    pub fn before_writing<S: Simd>(
        &mut self,
        simd: S,
        senders: &Senders<'_>,
        chunk: &Chunk,
        band: usize,
        channel: Channel,
    ) {
        let Some(published) = senders.around[MIDDLE] else { return };
        for (number, signal) in senders.tables.program.signals.iter().enumerate() {
            if matches!(signal.kind, SignalKind::Flow(flowing) if flowing == channel) {
                self.flows[number].get_or_insert_default().hold(simd, &chunk[channel], published, number, band);
            }
        }
    }

    #[inline(always)]
    fn gather_flow<S: Simd>(
        &mut self,
        simd: S,
        around: &Around<'_>,
        (chunk, channel): (&Chunk, Channel),
        band: usize,
        signal: usize,
    ) -> bool {
        let Some(published) = around[MIDDLE] else { return false };
        let mut faces = [None; 6];
        for (faces, [x, y, z]) in faces.iter_mut().zip(FACE_STEPS) {
            *faces =
                around[MIDDLE.wrapping_add_signed((y * 9 + z * 3 + x) as isize)].and_then(|other| other.faces(signal));
        }
        let (flow, (received, reached)) = (self.flows[signal].get_or_insert_default(), &mut self.received[signal]);
        *reached = Mask::ALL;
        flow.gather(simd, (&chunk[channel], published, signal), &Boundary::of_neighbours(faces), band, received)
    }

    #[inline(always)]
    fn gather_spread<S: Simd>(
        &mut self,
        simd: S,
        senders: &Senders<'_>,
        spread: &Spread,
        band: usize,
        signal: usize,
    ) -> bool {
        let Senders { tables, position, around, .. } = *senders;
        let (sources, reach) = (&mut self.halos[signal], tables.program.reach);
        if !sources.cover(simd, around, signal, band, reach) {
            return false;
        }
        let walled =
            spread.stencils[0].shieldable && self.walls.cover(simd, around, tables.program.signals.len(), band, reach);
        let halos = (&*sources, walled.then_some(&self.walls));
        let ((received, reached), mut reaches) = (&mut self.received[signal], None);
        let zones = std::iter::once(None).chain(tables.surroundings.blowing().map(Some));
        for (stencil, zone) in spread.stencils.iter().zip(zones) {
            let cells = zone.map(|zone| zone.mask(position, band));
            if cells.as_ref().is_some_and(|cells| !cells.some()) {
                continue;
            }
            // Every stencil has the same taps, so all reach the same cells.
            reaches =
                self.adder.sum(simd, stencil, halos, band, if zone.is_some() { &mut self.in_zone } else { received });
            let Some(reaches) = reaches else { break };
            reaches.store(&mut reached.0);
            if let Some(cells) = cells {
                let mut cells = RowsOf::new(load(simd, &cells.0));
                for row in 0..ROWS {
                    cells.next().select(&self.in_zone.0[row], &received.0[row]).store(&mut received.0[row]);
                }
            }
        }
        reaches.is_some()
    }
}
