//! The ambient temperature of a band. It is one number, unless a climate's edge divides the band.

use emberfield_layout::{Band, ChunkPos, ROWS};

use crate::cells::ambient_of_band;
use crate::simd::*;
use crate::tables::Tables;
use crate::units::Heat;

/// A chunk in its surroundings.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub tables: &'a Tables,
    pub position: ChunkPos,
    /// Whether rain has made what is open to the sky wet.
    pub rain_wet: bool,
    has_climate: bool,
}

impl<'a> Site<'a> {
    pub fn new(tables: &'a Tables, position: ChunkPos, rain_wet: bool) -> Self {
        let has_climate = tables.surroundings.climates_in(position.cells()).next().is_some();
        Self { tables, position, rain_wet, has_climate }
    }
}

#[derive(Default)]
pub(super) struct Ambient {
    /// The lowest and the highest.
    pub range: [Heat; 2],
    /// That of each cell, if those differ.
    cells: Band,
}

impl Ambient {
    /// Becomes that of a band.
    #[inline(always)]
    pub fn enter<S: Simd>(&mut self, simd: S, site: Site<'_>, band: usize) {
        self.range = if site.has_climate {
            ambient_of_band(&site.tables.surroundings, site.position, band, &mut self.cells);
            range_of(simd, &self.cells)
        } else {
            [site.tables.surroundings.ambient_at_band(site.position, band); 2]
        };
    }

    #[inline(always)]
    fn even(&self) -> Option<Heat> {
        (self.range[0] == self.range[1]).then_some(self.range[0])
    }

    #[inline(always)]
    pub fn at(&self, row: usize, x: usize) -> Heat {
        self.even().unwrap_or_else(|| self.cells.0[row][x])
    }

    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, row: usize) -> Lanes<S> {
        if let Some(ambient) = self.even() { splat(simd, ambient) } else { load(simd, &self.cells.0[row]) }
    }

    /// That of one of `cells`, and all of them that share it.
    #[inline(always)]
    pub fn alike<S: Simd>(&self, simd: S, cells: Lanes<S>) -> (Heat, Lanes<S>) {
        if let Some(ambient) = self.even() {
            return (ambient, cells);
        }
        let ambient = to_mask(cells).cells().next().map_or(0, |(row, x)| self.at(row, x));
        (ambient, cells & mask_where!(simd, |row| load(simd, &self.cells.0[row]).equals(ambient)))
    }

    /// The temperatures of cells with this `heat`, as a band and a number to add to it.
    #[inline(always)]
    pub fn under<'a, S: Simd>(&self, simd: S, heat: &'a Band, spare: &'a mut Band) -> (&'a Band, Heat) {
        if let Some(ambient) = self.even() {
            return (heat, ambient);
        }
        for row in 0..ROWS {
            load(simd, &heat.0[row]).saturating_add(&self.cells.0[row]).store(&mut spare.0[row]);
        }
        (spare, 0)
    }
}
