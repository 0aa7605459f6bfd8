//! What a body can reach: which cells and bodies, how strongly, and whether walls are in the way.

use emberfield_layout::LocalCell;
use smallvec::SmallVec;

use crate::cells::Cells;
use crate::tables::{SignalKind, Tables};
use crate::units::{self, FULL_WEIGHT, PER_CELL, Point};
use crate::{CellBox, CellPos};

/// Between cells further apart than this along an axis, only the straightest path is tried.
const WIDEST: usize = 127;

#[derive(Clone, Copy)]
pub(super) struct Sphere {
    pub centre: Point,
    pub radius: i64,
}

impl SignalKind {
    /// How far past its surface a body sends this to bodies, and to cells.
    #[inline]
    pub(super) fn ranges(&self) -> [i64; 2] {
        if let Self::Spread(spread) = self { [spread.range, spread.cell_range] } else { [0; 2] }
    }

    /// What arrives from a source whose level is `level`. Zero if nothing does.
    #[inline]
    pub(super) fn carried(&self, gap: f64, range: i64, touching: bool, level: impl FnOnce(usize) -> i16) -> i16 {
        match self {
            Self::Spread(spread) => {
                (spread.weight(gap.max(0.0), range, touching) * f64::from(FULL_WEIGHT) + 0.5) as i16
            }
            Self::Flow(channel) if touching => level(*channel as usize),
            Self::Flow(_) => 0,
        }
    }
}

impl Sphere {
    /// Holds every cell that it touches, or whose centre is within `range` of its surface.
    #[inline]
    pub fn cells(self, range: i64) -> CellBox {
        let reach = self.radius + (range - PER_CELL / 2).max(0);
        CellBox {
            from: units::cell_of(self.centre.map(|part| part - reach - 1)),
            to: units::cell_of(self.centre.map(|part| part + reach)),
        }
    }

    /// How far a cell's centre is from its surface, and whether they touch.
    #[inline]
    pub fn gap_to(self, cell: CellPos) -> (f64, bool) {
        let centre = units::centre_of(cell);
        let outside = [0, 1, 2].map(|axis| ((centre[axis] - self.centre[axis]).abs() - PER_CELL / 2).max(0));
        let touching = outside.iter().map(|part| part * part).sum::<i64>() <= self.radius * self.radius;
        (units::distance(centre, self.centre) - self.radius as f64, touching)
    }
}

/// Whether every shortest face-to-face path between two cells crosses a wall. The two themselves do not count.
pub(crate) fn is_shielded(cells: &Cells, tables: &Tables, from: CellPos, to: CellPos) -> bool {
    let (span, mut cell) = (CellBox::new(from, to), from);
    let size = span.size();
    // Most paths are open, so try one before all: always along the axis with the most of its way to go.
    loop {
        let left = [0, 1, 2].map(|axis| f64::from(to[axis].abs_diff(cell[axis])) / size[axis] as f64);
        let axis = if left[0] >= left[1].max(left[2]) { 0 } else { 1 + usize::from(left[2] > left[1]) };
        cell[axis] += (to[axis] - cell[axis]).signum();
        if cell == to {
            return false;
        } else if tables.traits(cells.material(cell)).wall {
            break;
        }
    }
    size.iter().any(|&edge| edge > WIDEST) || !Sight::new(cells, tables, from, span).sees(to)
}

/// Says which cells of a box a body is not shielded from, and looks for walls only when it must.
pub(super) struct Eye<'a> {
    cells: &'a Cells,
    tables: &'a Tables,
    home: CellPos,
    area: CellBox,
    sight: Option<Sight>,
}

impl<'a> Eye<'a> {
    #[inline]
    pub fn new(cells: &'a Cells, tables: &'a Tables, sphere: Sphere, area: CellBox) -> Self {
        Self { cells, tables, home: units::cell_of(sphere.centre), area, sight: None }
    }

    #[inline]
    pub fn sees(&mut self, cell: CellPos) -> bool {
        let Self { cells, tables, home, area, .. } = *self;
        let faces: u32 = (0..3).map(|axis| cell[axis].abs_diff(home[axis])).sum();
        faces <= 1 || self.sight.get_or_insert_with(|| Sight::new(cells, tables, home, area)).sees(cell)
    }
}

/// The cells of a box that are not shielded from one cell in it.
struct Sight {
    area: CellBox,
    /// For each row along x, a bit for each cell.
    seen: SmallVec<u128, 36>,
}

impl Sight {
    fn new(cells: &Cells, tables: &Tables, eye: CellPos, area: CellBox) -> Self {
        let [_, height, depth] = area.size();
        let mut sight = Self { area, seen: smallvec::from_elem(u128::MAX, height * depth) };
        let mut open = sight.seen.clone();
        cells.visit(area, |slot, position, part| {
            let materials = &cells.chunk(slot).materials;
            for band in part.bands() & materials.present() {
                let (material, rows) = (materials.in_band(band), part.rows(band));
                let (start, first) =
                    sight.place(position.cell(LocalCell::new(band, *rows.start(), *part.lanes().start())));
                for (open, row) in open[start..].iter_mut().zip(rows) {
                    let is_wall = |x| u32::from(tables.traits(material(row, x)).wall);
                    *open &= !(u128::from(part.lanes().rfold(0, |walls, x| walls << 1 | is_wall(x))) << first);
                }
            }
        });

        // Rows are taken outward from the eye's, so that `open` can become the cells that paths go on through.
        let (eye_row, eye_bit) = sight.place(eye);
        let (eye_y, eye_z, eye) = (eye_row / depth, eye_row % depth, 1_u128 << eye_bit);
        let (east, west) = (!(eye - 1), eye | (eye - 1));
        open[eye_row] |= eye;
        for y in (eye_y..height).chain((0..eye_y).rev()) {
            for z in (eye_z..depth).chain((0..eye_z).rev()) {
                let nearer = |at: usize, eye: usize| if at > eye { at - 1 } else { at + 1 };
                let mut seen = if (y, z) == (eye_y, eye_z) { eye } else { 0 };
                seen |= if y == eye_y { 0 } else { open[nearer(y, eye_y) * depth + z] };
                seen |= if z == eye_z { 0 } else { open[y * depth + nearer(z, eye_z)] };
                let open = &mut open[y * depth + z];
                // Adding carries a bit east through a run of open cells. Westward, it goes a cell at a time.
                let (eastward, westward) = (*open & east, *open & west);
                seen |= eastward.wrapping_add(seen & eastward) ^ eastward;
                (0..eye_bit).for_each(|_| seen |= (seen & westward) >> 1);
                (sight.seen[y * depth + z], *open) = (seen, seen & *open);
            }
        }
        sight
    }

    /// A cell's row, and its bit in it.
    #[inline]
    fn place(&self, cell: CellPos) -> (usize, u32) {
        let [x, y, z] = [0, 1, 2].map(|axis| cell[axis].abs_diff(self.area.from[axis]));
        (y as usize * self.area.size()[2] + z as usize, x)
    }

    #[inline]
    fn sees(&self, cell: CellPos) -> bool {
        let (row, bit) = self.place(cell);
        self.seen[row] >> bit & 1 != 0
    }
}
