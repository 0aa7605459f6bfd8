//! Which cells are open to the sky, and the one wetness that they share.
//!
//! Rain writes no cell, so it costs no memory: the highest cell of each column that is not air counts
//! as having at least the shared wetness.

use std::sync::Arc;

use emberfield_layout::{BANDS, ChunkPos, EDGE, LocalCell, Mask, Materials, ROWS};
use serde::{Deserialize, Serialize};

use crate::cells::Cells;
use crate::error::{Error, Result};
use crate::tables::{Reach, Tables};
use crate::units::{FULL_WEIGHT, Level, WET};
use crate::{CellBox, CellPos, MaterialId, World};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sky {
    pub wetness: Level,
    /// What the host has said is the lowest open y of each column, by chunk x and z, in order.
    heights: Arc<Vec<Heights>>,
}

/// A chunk's x and z, and a height for each of its columns.
type Heights = ([i32; 2], Arc<[i32]>);

fn is_solid(material: MaterialId) -> bool {
    material != MaterialId::AIR && material != MaterialId::VOID
}

impl Sky {
    pub fn is_wet(&self) -> bool {
        self.wetness >= WET
    }

    /// Whether it matters which cells are open to it.
    pub fn matters(&self, tables: &Tables) -> bool {
        self.is_wet() || tables.program.steps.iter().any(|step| step.reach == Reach::Weather && step.acts_on_cells())
    }

    pub fn next_wetness(&self, tables: &Tables) -> Level {
        let steps = tables.program.steps.iter().filter(|step| step.drives_rain());
        // With no rain, a rule that wets everything already does so cell by cell.
        let falls = self.wetness > 0 || steps.clone().any(|step| step.reach == Reach::Weather);
        if falls { steps.fold(self.wetness, |wetness, step| step.next_level(wetness, FULL_WEIGHT)) } else { 0 }
    }

    pub fn is_valid(&self) -> bool {
        (0..=crate::units::FULL).contains(&self.wetness)
            && self.heights.iter().all(|(_, heights)| heights.len() == EDGE * EDGE)
    }

    pub fn has_heights_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.heights, &other.heights)
    }

    fn heights_in(&self, ChunkPos([x, _, z]): ChunkPos) -> Option<&[i32]> {
        self.heights.binary_search_by_key(&[x, z], |(column, _)| *column).ok().map(|place| &*self.heights[place].1)
    }

    /// The cells of a chunk that are open to the sky, given the chunks of its `column`, highest first.
    pub fn exposed<'a>(
        &self,
        position: ChunkPos,
        column: impl Iterator<Item = (ChunkPos, &'a Materials)>,
    ) -> Box<[Mask; BANDS]> {
        let (mut exposed, mut open) = (Box::new([Mask::NONE; BANDS]), [Mask::ALL; 2]);
        for (other, materials) in column.take_while(|(other, _)| other.0[1] >= position.0[1]) {
            if !materials.palette().iter().copied().any(is_solid) {
                continue;
            }
            for band in (0..BANDS).rev() {
                if open[band % 2].some() {
                    let solid = !materials.mask(band, |material| !is_solid(material));
                    if other == position {
                        exposed[band] = solid & open[band % 2];
                    }
                    open[band % 2] &= !solid;
                }
            }
        }
        if let Some(heights) = self.heights_in(position) {
            for (band, exposed) in exposed.iter_mut().enumerate() {
                for (row, x) in exposed.cells() {
                    exposed.set(
                        row,
                        x,
                        position.origin()[1] + band as i32 / 2 >= heights[(band % 2 * ROWS + row) * EDGE + x],
                    );
                }
            }
        }
        exposed
    }

    /// Whether nothing is above `cell`.
    pub fn is_clear_above(&self, cells: &Cells, cell: CellPos) -> bool {
        let local = LocalCell::of(cell);
        self.heights_in(ChunkPos::of(cell)).is_none_or(|heights| cell[1] >= heights[local.z() * EDGE + local.x()])
            && highest(cells, cell[0], cell[2], cell[1].saturating_add(1), is_solid).is_none()
    }
}

/// The y of the highest cell of a column whose material passes `test`, down to `lowest`.
fn highest(cells: &Cells, x: i32, z: i32, lowest: i32, test: impl Fn(MaterialId) -> bool) -> Option<i32> {
    for (position, materials) in cells.column(ChunkPos::of([x, 0, z])) {
        let CellBox { from, to } = position.cells();
        if to[1] < lowest {
            break;
        } else if materials.palette().iter().any(|&material| test(material))
            && let Some(y) = materials.highest(LocalCell::of([x, from[1].max(lowest), z]), &test)
        {
            return Some(from[1] + y as i32);
        }
    }
    None
}

impl World {
    /// Whether a cell is the highest of its column that is not air, so that rain and snow reach it.
    pub fn is_exposed(&self, cell: CellPos) -> bool {
        is_solid(self.material_at(cell)) && self.now.sky.is_clear_above(&self.cells, cell)
    }

    /// The lowest y of a column that is open to the sky, if the host has given one.
    pub fn sky_height(&self, x: i32, z: i32) -> Option<i32> {
        let local = LocalCell::of([x, 0, z]);
        let heights = self.now.sky.heights_in(ChunkPos::of([x, 0, z]))?;
        Some(heights[local.z() * EDGE + local.x()]).filter(|&height| height != i32::MIN)
    }

    /// The wetness, from 0 to 1, that every cell open to the sky has at least.
    pub fn rain_wetness(&self) -> f64 {
        crate::units::share(self.now.sky.wetness)
    }

    /// The height in metres of the top of the highest cell at `x`, `z` that is neither air nor liquid.
    ///
    /// ```
    /// # use emberfield::{MaterialId, Rules, State, World};
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// let wood = world.material("wood")?;
    /// world.fill([0, 0, 0], [7, 0, 7], wood)?;
    /// assert_eq!(world.ground_height(2.5, 2.5), Some(1.0));
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn ground_height(&self, x: f64, z: f64) -> Option<f64> {
        let [x, _, z] = crate::units::cell_of(self.tables.scale.point("position", [x, 0.0, z]).ok()?);
        let top = highest(&self.cells, x, z, i32::MIN, |material| {
            is_solid(material) && !self.tables.traits(material).liquid
        })?;
        Some(f64::from(top + 1) * self.tables.scale.cell_size)
    }

    pub(crate) fn run_sky_heights(&mut self, from: [i32; 2], to: [i32; 2], heights: &[i32]) -> Result<()> {
        let columns = CellBox::new([from[0], 0, from[1]], [to[0], 0, to[1]]);
        if columns.volume() != heights.len() as u64 {
            return Err(Error::invalid(format!(
                "there are {} columns, but {} heights",
                columns.volume(),
                heights.len()
            )));
        }
        for position in columns.chunks() {
            let all = Arc::make_mut(&mut self.now.sky.heights);
            let key = [position.0[0], position.0[2]];
            let place = all.binary_search_by_key(&key, |(column, _)| *column).unwrap_or_else(|place| {
                all.insert(place, (key, [i32::MIN; EDGE * EDGE].into()));
                place
            });
            let own = Arc::make_mut(&mut all[place].1);
            for cell in columns.within(position).into_iter().flat_map(|part| part.cells()) {
                own[cell.z() * EDGE + cell.x()] = heights[columns.index_of(position.cell(cell))];
            }
            if own.iter().all(|&height| height == i32::MIN) {
                all.remove(place);
            }
            let top = self.cells.map.column(position).next();
            top.into_iter()
                .filter(|_| self.now.sky.matters(&self.tables))
                .for_each(|slot| self.cells.sky_changed(slot));
        }
        Ok(())
    }
}
