//! What one step of a rule does to one quantity of a band.

use emberfield_layout::{Band, ROWS};

use super::heat::over_inertia;
use crate::simd::*;
use crate::tables::{Dither, Gain};
use crate::units::{ABSOLUTE_ZERO, FULL_WEIGHT, Heat, Level, OFFSETS};

/// The cells that a step acts on, and the weight of the sources at each: one source, if `None`.
pub(super) type Targets<'a, S> = (Lanes<S>, Option<&'a Band>);

/// Runs `$body` for each row, with `$amount` as what `$gain` adds to each of its targets.
macro_rules! for_amounts {
    ($simd:ident, $targets:expr, $gain:expr, $dither:expr, |$row:ident, $weight:ident, $amount:ident| $body:block) => {{
        let (mut cells, gain): (_, Gain) = (RowsOf::new($targets.0), $gain);
        if let Some(weights) = $targets.1 {
            for $row in 0..ROWS {
                let $weight = load($simd, &weights.0[$row]).min(gain.cap) & cells.next();
                let $amount = $weight * gain.whole + $weight.scale(gain.fraction, $dither);
                $body
            }
        } else {
            let amount = gain.amount(FULL_WEIGHT, $dither);
            for $row in 0..ROWS {
                let $weight = cells.next();
                let $amount = $weight & amount;
                $body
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
    for_amounts!(simd, targets, gain, Dither::NEAREST, |row, _weight, amount| {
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
    /// The temperature to stop at, and the ambient of each cell.
    pub bound: (Heat, &'a Band),
    pub response: &'a Band,
    pub dither: Dither,
}

/// Heats or cools. Returns whether any target has yet to reach the bound, however little it moved.
#[inline(always)]
pub(super) fn add_heat<S: Simd, const RISES: bool>(
    simd: S,
    heat: &mut Band,
    targets: Targets<'_, S>,
    heating: &Heating<'_>,
) -> bool {
    let Heating { gain, bound: (bound, ambient), response, dither } = *heating;
    let (bound, mut unfinished) = (splat(simd, bound.max(ABSOLUTE_ZERO)), splat(simd, 0));
    for_amounts!(simd, targets, gain, dither.heating, |row, weight, amount| {
        let (old, bound) = (load(simd, &heat.0[row]), bound.saturating_sub(load(simd, &ambient.0[row])));
        let change = over_inertia(splat(simd, 0), amount, &response.0[row], dither);
        let new = if RISES {
            let bound = bound.min(*OFFSETS.end());
            unfinished |= weight & bound.above(old);
            old.max(old.saturating_add(change).min(bound))
        } else {
            let bound = bound.max(*OFFSETS.start());
            unfinished |= weight & old.above(bound);
            old.min((old - change).max(bound))
        };
        new.store(&mut heat.0[row]);
    });
    unfinished.any()
}

/// Raises the levels of `cells` to those `received`, less `loss`.
#[inline(always)]
pub(super) fn conduct<S: Simd>(simd: S, levels: &mut Band, cells: Lanes<S>, received: &Band, loss: Level) {
    let mut cells = RowsOf::new(cells);
    for row in 0..ROWS {
        let offered = (load(simd, &received.0[row]) - loss) & cells.next();
        load(simd, &levels.0[row]).max(offered).store(&mut levels.0[row]);
    }
}

/// Gives `cells` the temperature that each holds.
#[inline(always)]
pub(super) fn hold_heat<S: Simd>(simd: S, heat: &mut Band, cells: Lanes<S>, held: &Band, ambient: &Band) {
    let mut cells = RowsOf::new(cells);
    for row in 0..ROWS {
        let offset = load(simd, &held.0[row])
            .saturating_sub(load(simd, &ambient.0[row]))
            .max(*OFFSETS.start())
            .min(*OFFSETS.end());
        cells.next().select(offset, &heat.0[row]).store(&mut heat.0[row]);
    }
}

/// Spends a step of the `fuel` of `cells`, where that is not zero. Returns those that have none left.
#[inline(always)]
pub(super) fn burn<S: Simd>(simd: S, spent: &mut Band, cells: Lanes<S>, fuel: &Band) -> Lanes<S> {
    let (mut cells, mut burnt) = (RowsOf::new(cells), Packer::new(simd));
    for row in 0..ROWS {
        let fuel = load(simd, &fuel.0[row]) & cells.next();
        let spends = fuel.above(0);
        let now = load(simd, &spent.0[row]).saturating_sub(spends);
        now.store(&mut spent.0[row]);
        burnt.push(spends & !fuel.above(now));
    }
    burnt.finish()
}
