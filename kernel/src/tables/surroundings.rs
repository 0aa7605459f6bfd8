//! What a place is like: its ambient temperature, whether it is protected, and its wind.
//!
//! None of this is stored per cell, so weather and climates cost no memory.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use emberfield_layout::{ChunkPos, Mask};

use crate::error::{Error, Result, in_range};
use crate::rules::{Climate, Rules};
use crate::units::{self, ABSOLUTE_ZERO, Heat, OFFSETS, PER_CELL, PER_DEGREE, Point, Scale};
use crate::wind::WindZone;
use crate::{CellBox, CellPos};

/// The compiled settings and places that vary with position.
#[derive(Debug)]
pub struct Surroundings {
    /// The ambient temperature below the reference altitude, weather included.
    base: f64,
    /// The heat lost for each cell of height, and the height in cells from which.
    lapse: (f64, f64),
    pub(crate) climates: Vec<ClimateBox>,
    pub(crate) protects: Vec<CellBox>,
    wind: [f64; 3],
    /// Every wind zone, on or off.
    pub wind_zones: Vec<WindZone>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct ClimateBox {
    pub cells: CellBox,
    heat: Heat,
    set: bool,
}

impl ClimateBox {
    /// The ambient temperature inside, given what it would otherwise be.
    #[inline]
    pub fn alter(&self, ambient: Heat) -> Heat {
        (if self.set { self.heat } else { ambient.saturating_add(self.heat) }).clamp(ABSOLUTE_ZERO, *OFFSETS.end())
    }
}

/// Both corners of a box, which a document may have left out.
pub(crate) fn corners<T>(from: Option<T>, to: Option<T>) -> Result<(T, T)> {
    from.zip(to).ok_or_else(|| Error::invalid("needs `from` and `to`"))
}

/// The cells whose centres are in a box given in metres.
fn cells_between(from: Option<[f64; 3]>, to: Option<[f64; 3]>, scale: Scale) -> Result<Option<CellBox>> {
    let (from, to) = corners(from, to)?;
    let (a, b) = (scale.point("from", from)?, scale.point("to", to)?);
    let from = units::cell_of([0, 1, 2].map(|axis| a[axis].min(b[axis]) + PER_CELL / 2 - 1));
    let to = units::cell_of([0, 1, 2].map(|axis| a[axis].max(b[axis]) - PER_CELL / 2));
    Ok((0..3).all(|axis| from[axis] <= to[axis]).then_some(CellBox { from, to }))
}

fn climate_box(climate: &Climate, rules: &Rules, scale: Scale) -> Result<Option<ClimateBox>> {
    let (from, to) = match &climate.zone {
        None => (climate.from, climate.to),
        Some(id) => {
            let unknown = || Error::unknown("zone", id, rules.zones.iter().map(|zone| &zone.id)).within("zone");
            rules.zones.iter().find(|zone| zone.id == *id).map(|zone| (zone.from, zone.to)).ok_or_else(unknown)?
        }
    };
    let heat = units::heat(in_range("temperature", climate.temperature, -3500.0..=3500.0)?);
    Ok(cells_between(from, to, scale)?.map(|cells| ClimateBox { cells, heat, set: climate.set }))
}

/// Compiles each of `entries`, naming the one that fails.
fn each<'a, T, U>(
    kind: &str,
    entries: &'a [T],
    id: fn(&T) -> &str,
    compile: impl Fn(&'a T) -> Result<U>,
) -> Result<Vec<U>> {
    entries.iter().map(|entry| compile(entry).map_err(|error| error.within(id(entry)).within(kind))).collect()
}

impl Surroundings {
    pub(super) fn compile(rules: &Rules, scale: Scale, switches: &BTreeSet<String>) -> Result<Self> {
        let settings = &rules.settings;
        each("zone", &rules.zones, |zone| &zone.id, |zone| cells_between(zone.from, zone.to, scale))?;
        let climates =
            each("climate", &rules.climates, |climate| &climate.id, |climate| climate_box(climate, rules, scale))?;
        let protects =
            each("protect", &rules.protects, |protect| &protect.id, |protect| corners(protect.from, protect.to))?;
        Ok(Self {
            base: (settings.temperature + settings.weather_offsets.get(&settings.weather).unwrap_or(&0.0)) * PER_DEGREE,
            lapse: (
                settings.altitude_cooling / 100.0 * scale.cell_size * PER_DEGREE,
                settings.altitude_ref / scale.cell_size,
            ),
            climates: climates.into_iter().flatten().collect(),
            protects: protects.into_iter().map(|(from, to)| CellBox::new(from, to)).collect(),
            wind: settings.wind,
            wind_zones: each("wind", &rules.winds, |wind| &wind.id, |wind| WindZone::compile(wind, scale, switches))?,
        })
    }

    pub(super) fn differs_only_in_wind(&self, other: &Self) -> bool {
        (self.base, self.lapse, &self.climates, &self.protects)
            == (other.base, other.lapse, &other.climates, &other.protects)
    }

    /// The ambient temperature at a height, outside any climate.
    #[inline]
    pub(crate) fn ambient_at_height(&self, y: i32) -> Heat {
        let heat = self.base - self.lapse.0 * (f64::from(y) - self.lapse.1).max(0.0);
        // Adding a half and truncating is far cheaper than `round` on processors that lack SSE4.
        ((heat + 32768.5) as i32 - 32768).clamp(ABSOLUTE_ZERO.into(), (*OFFSETS.end()).into()) as Heat
    }

    /// The same for a band of a chunk.
    #[inline]
    pub(crate) fn ambient_at_band(&self, chunk: ChunkPos, band: usize) -> Heat {
        self.ambient_at_height(chunk.origin()[1] + band as i32 / 2)
    }

    /// A cell's ambient temperature.
    #[inline]
    pub fn ambient(&self, cell: CellPos) -> Heat {
        let climates = self.climates.iter().filter(|climate| climate.cells.contains(cell));
        climates.fold(self.ambient_at_height(cell[1]), |ambient, climate| climate.alter(ambient))
    }

    /// A range that holds the ambient temperature of every cell in a box.
    pub(crate) fn ambient_range(&self, cells: CellBox) -> RangeInclusive<Heat> {
        let (bottom, top) = (self.ambient_at_height(cells.from[1]), self.ambient_at_height(cells.to[1]));
        let (low, high) = self.climates_in(cells).fold((bottom.min(top), bottom.max(top)), |(low, high), climate| {
            (low.min(climate.alter(low)), high.max(climate.alter(high)))
        });
        low..=high
    }

    /// The climates that cover any of a box.
    pub(crate) fn climates_in(&self, cells: CellBox) -> impl Iterator<Item = &ClimateBox> {
        self.climates.iter().filter(move |climate| climate.cells.intersection(cells).is_some())
    }

    /// Whether a cell is in a protected box.
    #[inline]
    pub fn is_protected(&self, cell: CellPos) -> bool {
        self.protects.iter().any(|protect| protect.contains(cell))
    }

    /// The protected cells of a band.
    pub(crate) fn protected(&self, chunk: ChunkPos, band: usize) -> Mask {
        self.protects
            .iter()
            .filter_map(|protect| protect.within(chunk))
            .fold(Mask::NONE, |mask, part| mask | part.mask(band))
    }

    /// The wind zones that are on.
    pub(crate) fn blowing(&self) -> impl Iterator<Item = &WindZone> {
        self.wind_zones.iter().filter(|zone| zone.on)
    }

    /// How far they push a body at a position in a tick.
    #[inline]
    pub fn push(&self, position: Point, on_ground: bool) -> Point {
        let pushes = self.blowing().filter(|zone| zone.contains(position)).map(|zone| zone.push(on_ground));
        pushes.fold([0; 3], |sum, push| [0, 1, 2].map(|axis| sum[axis] + push[axis]))
    }

    /// The wind outside every zone, and then inside each that is on.
    pub fn winds(&self) -> impl Iterator<Item = [f64; 3]> {
        let zoned = self.blowing().map(|zone| [0, 1, 2].map(|axis| self.wind[axis] + zone.velocity[axis]));
        std::iter::once(self.wind).chain(zoned)
    }

    /// Which of [`winds`](Self::winds) blows at a cell: that of the last zone to hold its centre.
    pub fn wind_at(&self, cell: CellPos) -> usize {
        let inside = (1..).zip(self.blowing()).filter(|(_, zone)| zone.contains(units::centre_of(cell)));
        inside.last().map_or(0, |(wind, _)| wind)
    }
}
