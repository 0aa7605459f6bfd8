//! What passes between one body and the cells round it, worked out eight cells at a time on the masks that their
//! chunks have published.

use emberfield_layout::{Bands, Channel, Chunk, ChunkPos, LocalCell, Mask};
use wide::i16x8;

use super::reach::{Falloff, Shares, Sphere, strip_of};
use super::survey::Patch;
use super::window::{Column, Window};
use crate::cells::{Cells, states_of};
use crate::checks::LIT;
use crate::simd::prefetch;
use crate::sweep::{Outbox, Published};
use crate::tables::{SignalKind, Tables, Traits, set};
use crate::units::{self, Level};
use crate::{CellPos, States};

/// A body among cells.
pub(super) struct Contact<'a, 'b> {
    pub tables: &'a Tables,
    pub cells: &'a Cells,
    pub published: &'a [Option<Box<Published>>],
    pub sphere: Sphere,
    /// The chunks within the furthest that it sends or hears.
    pub patches: &'b [Patch],
    pub window: &'b mut Window,
}

impl<'a> Contact<'a, '_> {
    /// Those of `signals` that the body may receive from cells.
    #[inline]
    pub fn near(&self, signals: u64) -> u64 {
        let mut near = 0;
        for patch in self.patches {
            let Some(published) = self.published[patch.slot as usize].as_deref() else { continue };
            for signal in Bands(published.signals & signals) {
                let is_level = (patch.bands & published.live(signal)).some();
                near |= u64::from(is_level & (patch.shadow & published.shadow(signal) != 0)) << signal;
            }
        }
        near
    }

    /// What it receives of one of those.
    #[inline(never)]
    pub fn receive(&mut self, signal: usize) -> i16 {
        let Self { tables, cells, published, .. } = *self;
        let (kind, mut total) = (&tables.program.signals[signal].kind, i16x8::ZERO);
        let sources = |column: &Column| {
            let (bands, masks) = published[column.slot as usize].as_deref()?.facing(signal, 0, 0)?;
            Some((bands, |band: usize| &masks.bands[band]))
        };
        self.reach(kind, sources, |column, band, shares| match *kind {
            SignalKind::Spread(_) => total = shares.fold(total, |total, (_, weights)| total.saturating_add(weights)),
            SignalKind::Flow(channel) => {
                let levels = cells.chunk(column.slot)[channel].band(band);
                total = shares.fold(total, |total, (row, touch)| total.max(touch & strip_of(&levels.0[row], column.x)));
            }
        });
        match kind {
            SignalKind::Spread(_) => total.dot(i16x8::ONE).reduce_add().min(i16::MAX.into()) as i16,
            SignalKind::Flow(_) => total.reduce_max(),
        }
    }

    /// Sends `signals` to the cells that they reach, from a body with these `levels`.
    #[inline(never)]
    pub fn send(&mut self, signals: u64, levels: [Level; 3], outbox: &mut Outbox) {
        let Self { tables, cells, .. } = *self;
        for number in Bands(signals) {
            let signal = &tables.program.signals[number];
            let audience = |column: &Column| {
                let facts = cells.slots[column.slot as usize].facts.as_deref()?;
                let mask = |band| {
                    if signal.audience == set::LOADED { &Mask::ALL } else { facts.sets.get(band).get(signal.audience) }
                };
                Some((facts.active, mask))
            };
            let carried = match signal.kind {
                SignalKind::Spread(_) => i16x8::splat(-1),
                SignalKind::Flow(channel) => i16x8::splat(levels[channel as usize - 1]),
            };
            self.reach(&signal.kind, audience, |column, band, shares| {
                outbox.add((column.slot, band, number), column.x, shares.map(|(row, shares)| (row, shares & carried)));
            });
        }
    }

    /// Gives `each` the shares of every strip in which the body sees any of some cells. For a column, `cells` gives the
    /// bands that have any, and their masks.
    #[inline(always)]
    fn reach<'m, M: Fn(usize) -> &'m Mask>(
        &mut self,
        kind: &SignalKind,
        cells: impl Fn(&Column) -> Option<(Bands, M)>,
        mut each: impl FnMut(&Column, usize, Shares<'_>),
    ) {
        self.window.open(self.sphere, kind.ranges()[1], self.patches);
        for number in 0..self.window.columns.len() {
            let column = self.window.columns[number];
            let Some((bands, mask)) = cells(&column) else { continue };
            let mut found = Bands::NONE;
            for band in column.bands & bands {
                found.0 |= u64::from(column.of(mask(band)) != i16x8::ZERO) << band;
            }
            if !found.some() {
                continue;
            }
            if !self.window.has_looked {
                self.look();
            }
            let falloff = Falloff::new(self.sphere, kind, column.base);
            let seen = self.window.sight.seen_in(column.base);
            for band in found {
                each(&column, band, falloff.shares(band / 2, column.of(mask(band)) & seen(band)));
            }
        }
    }

    #[inline(never)]
    fn look(&mut self) {
        let Window { area, columns, sight, has_looked, .. } = &mut *self.window;
        let walls = self.tables.program.signals.len();
        sight.clear(*area);
        for column in &*columns {
            let published = self.published[column.slot as usize].as_deref();
            if let Some((bands, masks)) = published.and_then(|published| published.facing(walls, 0, 0)) {
                sight.add_walls(column, bands, |band| &masks.bands[band]);
            }
        }
        sight.look_from(units::cell_of(self.sphere.centre));
        *has_looked = true;
    }

    /// The cell at its centre and that cell's chunk, if it may be a liquid. It is asked for, to be read later.
    #[inline]
    pub fn pool(&self) -> Option<(CellPos, &'a Chunk)> {
        if self.patches.iter().all(|patch| !patch.liquid) {
            return None;
        }
        let home = units::cell_of(self.sphere.centre);
        let patch = self.patches.iter().find(|patch| patch.liquid && patch.position == ChunkPos::of(home))?;
        let local = LocalCell::of(home);
        let chunk = self.cells.emitting(patch.slot).has(local.band()).then(|| self.cells.chunk(patch.slot))?;
        prefetch(chunk.materials.index_planes()[0].address_of(local), 0);
        prefetch(chunk[Channel::Water].address_of(local), 0);
        Some((home, chunk))
    }

    /// The material and the states of that cell, if it is a liquid.
    #[inline]
    pub fn liquid(&self, (home, chunk): (CellPos, &Chunk)) -> Option<(&'a Traits, States)> {
        let local = LocalCell::of(home);
        let traits = Some(self.tables.traits(chunk.materials.get(local))).filter(|traits| traits.liquid)?;
        Some((traits, states_of(self.tables, traits, home, chunk.values(local), false)))
    }

    /// The first cell that burns under timed checks and touches it.
    pub fn touched_fire(&self) -> Option<CellPos> {
        let mut first = None;
        self.cells.visit(self.sphere.cells(0), |slot, position, part| {
            let flame = &self.cells.chunk(slot)[Channel::Flame];
            let lit = part.cells().filter(|&cell| flame.get(cell) == LIT).map(|cell| position.cell(cell));
            first = lit.filter(|&cell| self.sphere.touches(cell)).chain(first).min();
        });
        first
    }
}
