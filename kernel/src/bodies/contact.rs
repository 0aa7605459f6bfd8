//! What passes between one body and the cells round it, worked out eight cells at a time on the masks that their
//! chunks have published.

use emberfield_layout::{Bands, Channel, ChunkPos, LocalBox, LocalCell, Mask, ROWS};
use wide::i16x8;

use super::reach::{Sphere, strip_of, strips};
use super::sight::Sight;
use super::survey::Patch;
use crate::cells::{Cells, states_of};
use crate::checks::LIT;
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
    /// The furthest that it sends or hears.
    pub range: i64,
    /// The cells within that.
    pub patches: &'b [Patch],
    pub sight: &'b mut Sight,
    /// How far `sight` goes, if it is this body's. Walls are looked for only when and where they might matter.
    pub looked: Option<i64>,
}

impl<'a> Contact<'a, '_> {
    /// Gives `each` what the body receives from cells of any of `signals`, perhaps in several parts.
    #[inline]
    pub fn hear(&mut self, signals: u64, mut each: impl FnMut(usize, i16)) {
        for patch in self.patches {
            let Some(published) = self.published[patch.slot as usize].as_deref() else { continue };
            for signal in Bands(published.signals & signals) {
                if (patch.part.bands() & published.live(signal)).some() {
                    let value = self.receive(patch, published, signal);
                    (value > 0).then(|| each(signal, value));
                }
            }
        }
    }

    fn receive(&mut self, patch: &Patch, published: &Published, signal: usize) -> i16 {
        let (kind, chunk) = (&self.tables.program.signals[signal].kind, self.cells.chunk(patch.slot));
        let Some(part) = self.within_range(patch, kind.ranges()[1]) else { return 0 };
        let mut total = i16x8::ZERO;
        let sources = |band| published.sources(signal, band).unwrap_or(&Mask::NONE);
        self.reach(kind, (patch.slot, part), published.live(signal), sources, |band, row, x, shares| {
            let levels = |channel| strip_of(&chunk[channel].band(band).0[row], x);
            total = kind.combine_strips(total, kind.carry(shares, levels));
        });
        if total == i16x8::ZERO { 0 } else { total.to_array().into_iter().fold(0, |all, lane| kind.combine(all, lane)) }
    }

    /// Sends `signals` to the cells that they reach, from a body with these `levels`.
    pub fn send(&mut self, signals: u64, levels: [Level; 3], outbox: &mut Outbox) {
        for number in Bands(signals) {
            let signal = &self.tables.program.signals[number];
            for patch in self.patches {
                let facts = self.cells.slots[patch.slot as usize].facts.as_deref();
                let Some((part, facts)) = self.within_range(patch, signal.kind.ranges()[1]).zip(facts) else {
                    continue;
                };
                let audience = |band| match signal.audience {
                    set::LOADED => &Mask::ALL,
                    set => &facts.sets.get(band)[set],
                };
                self.reach(&signal.kind, (patch.slot, part), facts.active, audience, |band, row, x, shares| {
                    let values = signal.kind.carry(shares, |channel| levels[channel as usize - 1].into());
                    outbox.add((patch.slot, band, number), row, x, values);
                });
            }
        }
    }

    /// Gives `each` the band, the row, the first x and the [`shares`](Sphere::shares) of every strip in which the body
    /// sees any of the `cells` of some `bands`.
    #[inline(always)]
    fn reach<'m>(
        &mut self,
        kind: &SignalKind,
        (slot, part): (u32, LocalBox),
        bands: Bands,
        cells: impl Fn(usize) -> &'m Mask,
        mut each: impl FnMut(usize, usize, usize, i16x8),
    ) {
        for (x, inside) in strips(part) {
            for band in part.bands() & bands {
                let cells = strip_of(&cells(band).0, x) & inside & i16x8::splat(part.row_bits(band) as i16);
                if cells == i16x8::ZERO {
                    continue;
                }
                let first = self.cells.map.position(slot).cell(LocalCell::new(band, 0, x));
                let cells = cells & self.look(kind).strip(first);
                let (rows, shares) =
                    (cells.to_array().iter().fold(0, |rows, lane| rows | lane), self.sphere.shares(kind, first));
                for row in Bands((rows as u16).into()).map(|bit| ROWS - 1 - bit) {
                    each(band, row, x, shares(row) & (cells << row as u32 >> 15));
                }
            }
        }
    }

    /// The cells of a patch that are within a range.
    #[inline]
    fn within_range(&self, patch: &Patch, range: i64) -> Option<LocalBox> {
        match range == self.range {
            true => Some(patch.part),
            false => self.sphere.cells(range).within(self.cells.map.position(patch.slot)),
        }
    }

    /// The material and the states of the cell at its centre, if that is a liquid.
    #[inline]
    pub fn liquid(&self) -> Option<(&'a Traits, States)> {
        if self.patches.iter().all(|patch| !self.cells.may_be_liquid(patch.slot).some()) {
            return None;
        }
        let (cells, home) = (self.cells, units::cell_of(self.sphere.centre));
        let local = LocalCell::of(home);
        let slot = self.patches.iter().find(|patch| cells.map.position(patch.slot) == ChunkPos::of(home))?.slot;
        let chunk = cells.may_be_liquid(slot).has(local.band()).then(|| cells.chunk(slot))?;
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

    #[inline]
    fn look(&mut self, kind: &SignalKind) -> &Sight {
        let range = kind.ranges()[1];
        if self.looked < Some(range) {
            self.looked = Some(range);
            self.find_walls(range);
        }
        self.sight
    }

    fn find_walls(&mut self, range: i64) {
        let (area, walls) = (self.sphere.cells(range), self.tables.program.signals.len());
        self.sight.clear(area);
        for patch in self.patches {
            let position = self.cells.map.position(patch.slot);
            if let Some((published, part)) = self.published[patch.slot as usize].as_deref().zip(area.within(position)) {
                let mask = |band| published.sources(walls, band).unwrap_or(&Mask::NONE);
                self.sight.add_walls((position, part), published.live(walls), mask);
            }
        }
        self.sight.look_from(units::cell_of(self.sphere.centre));
    }
}
