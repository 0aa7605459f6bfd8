//! The fixed-point units of all state. Floats are converted here, at the edge.

use std::ops::RangeInclusive;

use crate::error::{Result, in_range};
use crate::{CellPos, limits};

/// A temperature, or a difference of two, in eighths of a degree.
pub type Heat = i16;
/// An amount of water, charge or poison, from 0 to [`FULL`].
pub type Level = i16;
/// A count of ticks, or the number of one.
pub type Ticks = u64;
/// A position or a displacement, in ten-thousandths of a cell.
pub type Point = [i64; 3];

/// Steps of [`Heat`] in a degree.
pub const PER_DEGREE: f64 = 8.0;
/// No rule or command cools below this temperature.
pub const ABSOLUTE_ZERO: Heat = -2185;
/// The offsets from ambient that a cell can have. Any two differ by less than 2^15.
pub const OFFSETS: RangeInclusive<Heat> = -4000..=28_000;
/// The temperatures that a document may name.
pub const DEGREES: RangeInclusive<f64> = -273.15..=3500.0;
/// The [`Level`] that reads as 1.
pub const FULL: Level = 30_000;
/// Water from which a subject is wet.
pub const WET: Level = 9000;
/// Charge from which a subject is electrified.
pub const ELECTRIFIED: Level = 6000;
/// Poison from which a subject is poisoned.
pub const POISONED: Level = 6000;
/// The weight of a source at full strength.
pub const FULL_WEIGHT: i16 = 64;
/// Steps of a [`Point`] in a cell.
pub const PER_CELL: i64 = 10_000;

/// Degrees as [`Heat`].
pub fn heat(degrees: f64) -> Heat {
    (degrees * PER_DEGREE).round() as Heat
}

/// [`Heat`] as degrees.
pub fn degrees(heat: impl Into<f64>) -> f64 {
    heat.into() / PER_DEGREE
}

/// A share from 0 to 1 as a [`Level`].
pub fn level(share: f64) -> Level {
    (share.clamp(0.0, 1.0) * f64::from(FULL)).round() as Level
}

/// A [`Level`] as a share from 0 to 1.
pub fn share(level: Level) -> f64 {
    f64::from(level) / f64::from(FULL)
}

/// The offset at which a subject in `ambient` has `temperature`, or the nearest that it can have.
#[inline]
pub fn offset(temperature: Heat, ambient: Heat) -> Heat {
    temperature.max(ABSOLUTE_ZERO).saturating_sub(ambient).clamp(*OFFSETS.start(), *OFFSETS.end())
}

/// The cell that holds `point`.
#[inline]
pub fn cell_of(point: Point) -> CellPos {
    // Made positive, it divides in two instructions. The cast takes the 2^32 cells off again.
    [0, 1, 2].map(|axis| (point[axis].wrapping_add(PER_CELL << 32) as u64 / PER_CELL as u64) as i32)
}

/// The middle of `cell`.
#[inline]
pub fn centre_of(cell: CellPos) -> Point {
    [0, 1, 2].map(|axis| i64::from(cell[axis]) * PER_CELL + PER_CELL / 2)
}

/// Whether a point is near enough to the origin for its cell and its neighbours to have coordinates.
pub fn is_within_limits(point: Point) -> bool {
    point.iter().all(|part| part.unsigned_abs() <= 2 * limits::COORDINATE as u64 * PER_CELL as u64)
}

/// The length of the line between two points. Square roots round alike on every processor.
#[inline]
pub fn distance(a: Point, b: Point) -> f64 {
    let [x, y, z] = [0, 1, 2].map(|axis| (a[axis] - b[axis]) as f64);
    (x * x + y * y + z * z).sqrt()
}

/// Cells past which a length is cut short. No world is as wide.
const LONGEST: f64 = 1e11;

/// A world's cell size and tick rate: what turns metres and seconds into its own units.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// Metres along a cell's edge.
    pub cell_size: f64,
    /// Ticks in a second.
    pub tick_rate: f64,
}

impl Scale {
    /// Metres as steps of a [`Point`].
    #[inline]
    pub fn length(self, metres: f64) -> i64 {
        self.bounded_length(metres.clamp(-LONGEST * self.cell_size, LONGEST * self.cell_size))
    }

    /// The same for a length that is known to be within [`LONGEST`] cells.
    #[inline]
    pub(crate) fn bounded_length(self, metres: f64) -> i64 {
        // Adding this leaves the nearest whole number in the low bits, in fewer instructions than a cast takes.
        const SHIFT: f64 = (3_u64 << 51) as f64;
        (metres * (PER_CELL as f64 / self.cell_size) + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i64
    }

    /// A position in metres as a [`Point`], unless it is NaN or too far out.
    pub fn point(self, key: &str, metres: [f64; 3]) -> Result<Point> {
        metres.into_iter().try_for_each(|part| in_range(key, part, -self.extent()..=self.extent()).map(drop))?;
        Ok(metres.map(|part| self.length(part)))
    }

    /// Whether [`point`](Self::point) accepts all of these coordinates.
    #[inline]
    pub(crate) fn holds(self, metres: &[f64]) -> bool {
        let extent = self.extent();
        metres.iter().filter(|part| part.abs() <= extent).count() == metres.len()
    }

    #[inline]
    fn extent(self) -> f64 {
        f64::from(limits::COORDINATE) * self.cell_size
    }

    /// Steps of a [`Point`] as metres.
    #[inline]
    pub fn metres(self, length: i64) -> f64 {
        length as f64 / PER_CELL as f64 * self.cell_size
    }

    /// A [`Point`] in metres.
    #[inline]
    pub fn position(self, point: Point) -> [f64; 3] {
        point.map(|part| self.metres(part))
    }

    /// Seconds as ticks.
    pub fn ticks(self, seconds: f64) -> Ticks {
        (seconds * self.tick_rate).round() as Ticks
    }
}
