//! What passes between a body and another subject, worked out one pair at a time.

use emberfield::spec::{self, FULL_WEIGHT, LIT, PER_CELL, Signal, SignalKind};
use emberfield::{CellBox, CellPos, States};

use crate::sight::Sight;
use crate::{Body, FLAME, Model};

/// The distances from a body's centre to a cell. They are single-precision, and summed along x, then y, then z.
#[derive(Clone, Copy)]
struct Apart {
    /// From its surface to the cell's centre.
    gap: f32,
    touching: bool,
}

impl Apart {
    fn of(body: &Body, at: CellPos) -> Self {
        let (offsets, radius) =
            ([0, 1, 2].map(|axis| (spec::centre_of(at)[axis] - body.position[axis]) as f32), body.radius as f32);
        let squared =
            |inset: f32| offsets.iter().map(|part| (part.abs() - inset).max(0.0)).map(|part| part * part).sum::<f32>();
        Self {
            gap: (squared(0.0).sqrt() - radius).max(0.0),
            touching: squared(PER_CELL as f32 / 2.0) <= radius * radius,
        }
    }

    /// What a signal carries across it, from a source with these `levels` of water, charge and poison.
    fn carried(self, kind: &SignalKind, levels: &[i16]) -> i16 {
        let spread = match kind {
            SignalKind::Flow(channel) => return if self.touching { levels[*channel as usize - 1] } else { 0 },
            SignalKind::Spread(spread) => spread,
        };
        let (full, range) = (f32::from(FULL_WEIGHT), spread.cell_range as f32);
        if spread.falloff && range > 0.0 {
            ((full - self.gap * (full / range)).max(if self.touching { full / 2.0 } else { 0.0 }) + 0.5) as i16
        } else {
            FULL_WEIGHT * i16::from(self.touching || range > 0.0 && self.gap <= range)
        }
    }
}

/// A cell that is near a body and not shielded from it.
pub(crate) struct Seen {
    at: CellPos,
    apart: Apart,
}

impl Model {
    /// The cells that a body might exchange anything with.
    pub(crate) fn seen_by(&self, body: &Body) -> Vec<Seen> {
        let mut sight = Sight::new(self, spec::cell_of(body.position));
        let seen = self.cells_near(body, self.tables.rules.settings.cell_reach).filter(|&at| sight.reaches(at));
        seen.map(|at| Seen { at, apart: Apart::of(body, at) }).collect()
    }

    /// Adds what a body sends to what the cells have `received`.
    pub(crate) fn send(&self, signal: &Signal, (body, seen): (&Body, &[Seen]), received: &mut [i16]) {
        if signal.source.accepts(&self.traits_of(body), body.states) {
            for &Seen { at, apart } in seen {
                let received = &mut received[self.extent.index_of(at)];
                *received = signal.kind.combine(*received, apart.carried(&signal.kind, &body.levels));
            }
        }
    }

    /// What a body receives of a signal, from cells and from other bodies.
    pub(crate) fn heard(&self, signal: &Signal, (body, seen): (&Body, &[Seen]), states: &[States]) -> i16 {
        let from_cells = seen.iter().filter_map(|&Seen { at, apart }| {
            let (cell, states) = (self.cell(at), states[self.extent.index_of(at)]);
            signal.source.accepts(self.traits(cell), states).then(|| apart.carried(&signal.kind, &cell.values[1..]))
        });
        let mut sight = Sight::new(self, spec::cell_of(body.position));
        let others = self.bodies.iter().filter(|other| other.id != body.id);
        let senders = others.filter(|other| signal.source.accepts(&self.traits_of(other), other.states));
        let from_bodies = senders.filter_map(|other| {
            let gap = (spec::distance(body.position, other.position) - (body.radius + other.radius) as f64).max(0.0);
            let carried = match &signal.kind {
                SignalKind::Flow(channel) => other.levels[*channel as usize - 1] * i16::from(gap == 0.0),
                SignalKind::Spread(spread) => {
                    (spread.weight(gap, spread.range, gap == 0.0) * f64::from(FULL_WEIGHT)).round() as i16
                }
            };
            (carried > 0 && sight.reaches(spec::cell_of(other.position))).then_some(carried)
        });
        from_cells.chain(from_bodies).fold(0, |all, one| signal.kind.combine(all, one))
    }

    /// Whether it touches a cell that burns under timed checks. Walls do not matter.
    pub(crate) fn touches_fire(&self, body: &Body) -> bool {
        let is_lit = |at| self.tables.checks.is_some() && self.cell(at).values[FLAME] == LIT;
        self.cells_near(body, 0).any(|at| is_lit(at) && Apart::of(body, at).touching)
    }

    /// Every cell within `reach` cells of a body and some more, unless cells are kept out of the rules.
    fn cells_near(&self, body: &Body, reach: u32) -> impl Iterator<Item = CellPos> {
        let near = CellBox::around(spec::cell_of(body.position), (body.radius / PER_CELL) as u32 + reach + 2);
        near.intersection(self.extent)
            .filter(|_| self.tables.rules.settings.ground_cells)
            .into_iter()
            .flat_map(CellBox::cells)
    }
}
