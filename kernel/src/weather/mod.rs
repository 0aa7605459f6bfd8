//! Rain, what it can reach, and lightning.

mod lightning;
mod sky;

use emberfield_layout::LocalCell;
pub(crate) use sky::Sky;

use crate::error::Result;
use crate::units::{self, PER_CELL};
use crate::{CellBox, CellPos, State, World};

impl World {
    /// The ambient temperature of a cell: the setting, less altitude, plus weather and climates.
    pub fn ambient(&self, cell: CellPos) -> f64 {
        units::degrees(self.tables.surroundings.ambient(cell))
    }

    /// How warm it feels at a position in metres: the ambient temperature, and the warmth of the nearest fire.
    pub fn temperature_at(&self, position: [f64; 3]) -> Result<f64> {
        let (settings, point) = (&self.rules().settings, self.tables.scale.point("position", position)?);
        let range = self.tables.scale.length(settings.fire_warmth_range);
        let mut nearest = self.nearest_burning_body(point, range);
        let around = CellBox::around(units::cell_of(point), (range / PER_CELL) as u32 + 1);
        self.for_each_in_state(State::Burning, around, |chunk, band, burning| {
            for (row, x) in burning.cells() {
                nearest =
                    nearest.min(units::distance(point, units::centre_of(chunk.cell(LocalCell::new(band, row, x)))));
            }
        });
        let warmth = if range > 0 { settings.fire_warmth * (1.0 - nearest / range as f64) } else { 0.0 };
        Ok(self.ambient(units::cell_of(point)) + warmth)
    }

    /// Advances the wetness that all cells open to the sky share.
    pub(crate) fn rain(&mut self) {
        let was_wet = self.now.sky.is_wet();
        self.now.sky.wetness = self.now.sky.next_wetness(&self.tables);
        if self.now.sky.is_wet() != was_wet {
            self.surroundings_changed(false, true);
        }
    }
}
