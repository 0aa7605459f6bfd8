//! What one step of a rule does to one quantity of a band.

use std::ops::Range;

use emberfield_layout::{Band, Mask, ROWS};

use super::ambient::Ambient;
use crate::simd::*;
use crate::tables::{Dither, Gain};
use crate::units::{FULL_WEIGHT, Heat, Level, OFFSETS};

/// The cells that a step acts on, and how strongly.
pub(super) enum Targets<'a, S: Simd> {
    /// These, each from one source.
    Cells(Lanes<S>),
    /// Those of these rows, by the total weight of their sources.
    Weighted(Range<usize>, &'a Band),
}

impl<'a, S: Simd> Targets<'a, S> {
    /// Some of the cells that have `weights`. If those that are `reached` include others, `spare` is used to drop theirs.
    #[inline(always)]
    pub fn among(simd: S, cells: Lanes<S>, (weights, reached): &'a (Band, Mask), spare: &'a mut Band) -> Self {
        let reached = load(simd, &reached.0);
        let (rows, mut kept) = RowsOf::occupied(cells & reached);
        if !(reached & !cells).any() {
            return Self::Weighted(rows, weights);
        }
        for row in rows.clone() {
            (load(simd, &weights.0[row % ROWS]) & kept.next()).store(&mut spare.0[row % ROWS]);
        }
        Self::Weighted(rows, spare)
    }
}

/// Runs `$body` for each row that has a target, with `$amount` as what `$gain` adds to each cell.
macro_rules! for_amounts {
    ($simd:ident, $targets:expr, $gain:expr, $dither:expr, |$row:ident, $amount:ident| $body:block) => {{
        let (gain, whole): (Gain, _) = ($gain, splat($simd, $gain.amount(FULL_WEIGHT, $dither)));
        match $targets {
            Targets::Cells(cells) => {
                let (rows, mut cells) = RowsOf::occupied(cells);
                for $row in rows.start..rows.end.min(ROWS) {
                    let $amount = cells.next() & whole;
                    $body
                }
            }
            Targets::Weighted(rows, weights) => {
                for $row in rows.start..rows.end.min(ROWS) {
                    let weight = load($simd, &weights.0[$row]).min(gain.cap);
                    let $amount = weight * gain.whole + weight.scale(gain.fraction, $dither);
                    $body
                }
            }
        }
    }};
}

/// Adds to, or takes from, water, charge or poison.
#[inline(always)]
pub(super) fn add_level<S: Simd, const RISES: bool>(
    simd: S,
    levels: &mut Band,
    targets: Targets<'_, S>,
    gain: Gain,
    bound: Level,
) {
    for_amounts!(simd, targets, gain, Dither::NEAREST, |row, amount| {
        let level = load(simd, &levels.0[row]);
        let new = if RISES {
            level.max(level.saturating_add(amount).min(bound))
        } else {
            level.min((level - amount).max(bound))
        };
        new.store(&mut levels.0[row]);
    });
}

/// What heat is added with.
pub(super) struct Heating<'a> {
    pub gain: Gain,
    /// The offset to stop at.
    pub bound: Heat,
    pub response: &'a Band,
    pub dither: Dither,
}

/// Heats or cools.
#[inline(always)]
pub(super) fn add_heat<S: Simd, const RISES: bool>(
    simd: S,
    heat: &mut Band,
    targets: Targets<'_, S>,
    heating: &Heating<'_>,
) {
    let Heating { gain, bound, response, dither } = *heating;
    for_amounts!(simd, targets, gain, dither.heating, |row, amount| {
        let old = load(simd, &heat.0[row]);
        // This is minus the change.
        let loss = amount.saturating_add(amount).scale(&response.0[row], dither.inertia);
        let new = if RISES { old.max(old.saturating_sub(loss).min(bound)) } else { old.min((old + loss).max(bound)) };
        new.store(&mut heat.0[row]);
    });
}

/// Whether any target has yet to reach `bound`, and so may move on a later tick even if it does not on this one.
#[inline(always)]
pub(super) fn falls_short<S: Simd>(simd: S, heat: &Band, targets: &Targets<'_, S>, rises: bool, bound: Heat) -> bool {
    let short = mask_where!(simd, |row| {
        let heat = load(simd, &heat.0[row]);
        let short = if rises { heat.below(bound) } else { heat.above(bound) };
        match targets {
            Targets::Weighted(rows, _) if !rows.contains(&row) => splat(simd, 0),
            Targets::Weighted(_, weights) => short & load(simd, &weights.0[row]).above(0),
            Targets::Cells(_) => short,
        }
    });
    if let Targets::Cells(cells) = *targets { short & cells } else { short }.any()
}

/// Raises the levels of `cells` to those `received`, less `loss`.
#[inline(always)]
pub(super) fn conduct<S: Simd>(simd: S, levels: &mut Band, cells: Lanes<S>, received: &Band, loss: Level) {
    let mut cells = RowsOf::new(cells);
    for row in 0..ROWS {
        let offered = (load(simd, &received.0[row]) - loss) & cells.next();
        offered.max(&levels.0[row]).store(&mut levels.0[row]);
    }
}

/// Gives `cells` the temperature that each holds.
#[inline(always)]
pub(super) fn hold_heat<S: Simd>(simd: S, heat: &mut Band, cells: Lanes<S>, held: LookedUp<'_, S>, ambient: &Ambient) {
    let mut cells = RowsOf::new(cells);
    for (row, heat) in heat.0.iter_mut().enumerate() {
        let offset = held.row(row).saturating_sub(ambient.row(simd, row)).max(*OFFSETS.start()).min(*OFFSETS.end());
        cells.next().select(offset, &*heat).store(heat);
    }
}

/// Spends a step of the `fuel` of `cells`, where that is not zero. Returns those that have none left.
#[inline(always)]
pub(super) fn burn<S: Simd>(simd: S, spent: &mut Band, cells: Lanes<S>, fuel: LookedUp<'_, S>) -> Lanes<S> {
    let ((rows, mut cells), mut burnt) = (RowsOf::occupied(cells), Packer::new(simd));
    either_way!(fuel => for (row, spent) in (rows.start..ROWS).zip(&mut spent.0[rows.clone()]) {
        let fuel = fuel.row(row) & cells.next();
        let spends = fuel.above(0);
        let now = load(simd, spent).saturating_sub(spends);
        now.store(spent);
        burnt.push(spends & !fuel.above(now));
    });
    burnt.finish() << (ROWS - rows.end) as u32
}
