//! Which cells walls shield from another: those to which every shortest face-to-face path crosses one.

use std::borrow::Borrow;

use emberfield_layout::{Bands, Mask, ROWS};
use wide::i16x8;

use super::reach::{LANES, STRIP, strip_of};
use super::window::Column;
use crate::cells::Cells;
use crate::tables::Tables;
use crate::{CellBox, CellPos};

/// Between cells further apart than this along an axis, only the straightest path is tried.
const WIDEST: usize = 127;

/// The cells of a box that are not shielded from one cell in it. It is given walls, and then an eye.
///
/// As in a [`Mask`], a lane stands for the 16 cells along z that are in one band. A *tile* is a strip of such lanes.
#[derive(Default)]
pub(crate) struct Sight {
    area: CellBox,
    /// Tiles along x and z.
    tiles: [usize; 2],
    /// By y, then z, then x, with a strip to spare at each end.
    walls: Vec<i16>,
    seen: Vec<i16>,
}

/// Gives `each` the numbers below `count`, outward from `middle`, and the way from each back toward it.
#[inline(always)]
fn outward(middle: usize, count: usize, mut each: impl FnMut(usize, isize)) {
    for step in 0..count {
        let number = if middle + step < count { middle + step } else { count - 1 - step };
        each(number, middle.cmp(&number) as isize);
    }
}

/// The bits of a lane for the rows from `first` to `last`, which may be outside it.
#[inline]
fn rows(first: i32, last: i32) -> i16x8 {
    let from = |row: i32| 0xffff_u32 >> row.clamp(0, ROWS as i32);
    i16x8::splat((from(first) & !from(last + 1)) as i16)
}

/// Each lane moved `BY` lanes east, or west if negative.
#[inline(always)]
fn slid<const BY: isize>(tile: i16x8) -> i16x8 {
    i16x8::from_array(std::array::from_fn(|lane| *tile.as_array().get(lane.wrapping_sub_signed(BY)).unwrap_or(&0)))
}

/// Each cell moved some rows south.
#[inline(always)]
fn southward(tile: i16x8, rows: u32) -> i16x8 {
    (tile.cast_unsigned() >> rows).cast_signed()
}

impl Sight {
    /// Whether two cells are shielded from each other. The two themselves do not count as walls. `is_wall` must agree
    /// with the materials of `cells`.
    pub fn is_shielded(
        &mut self,
        (cells, tables): (&Cells, &Tables),
        [from, to]: [CellPos; 2],
        is_wall: impl Fn(CellPos) -> bool,
    ) -> bool {
        let (span, mut cell) = (CellBox::new(from, to), from);
        let size = span.size();
        // Most paths are open, so try one before all: always along the axis with the most of its way to go.
        loop {
            let left = |axis: usize| f64::from(to[axis].abs_diff(cell[axis])) / size[axis] as f64;
            let left = [left(0), left(1), left(2)];
            let axis = if left[0] >= left[1].max(left[2]) { 0 } else { 1 + usize::from(left[2] > left[1]) };
            cell[axis] += (to[axis] - cell[axis]).signum();
            if cell == to {
                return false;
            } else if is_wall(cell) {
                break;
            }
        }
        if size.iter().any(|&edge| edge > WIDEST) {
            return true;
        }
        self.clear(span);
        cells.visit(span, |slot, position, part| {
            let walls = |band| cells.chunk(slot).materials.mask(band, |material| tables.traits(material).wall);
            Column::cut((slot, position), part, |column| self.add_walls(&column, Bands::ALL, walls));
        });
        self.look_from(from);
        self.seen_in(to)(0).as_array()[0] & Mask::bit(to[2] as usize % ROWS) == 0
    }

    /// Starts on a box, with no walls in it.
    #[inline]
    pub(super) fn clear(&mut self, area: CellBox) {
        let [width, height, _] = area.size();
        (self.area, self.tiles) =
            (area, [width.div_ceil(STRIP), ((area.to[2] >> 4) - (area.from[2] >> 4) + 1) as usize]);
        let lanes = (height * self.tiles[0] * self.tiles[1] + 2) * STRIP;
        self.walls.clear();
        self.walls.resize(lanes, 0);
        self.seen.resize(lanes, 0);
    }

    /// Adds the `walls` of a column, where only `bands` have any.
    #[inline]
    pub(super) fn add_walls<M: Borrow<Mask>>(&mut self, column: &Column, bands: Bands, walls: impl Fn(usize) -> M) {
        let place = self.places(column.base);
        for band in column.bands & bands {
            let first = place(band);
            let both = strip_of(&self.walls, first) | column.of(walls(band).borrow());
            self.walls[first..][..STRIP].copy_from_slice(both.as_array());
        }
    }

    pub(super) fn look_from(&mut self, eye: CellPos) {
        let (CellBox { from, to }, [width, depth], place) = (self.area, self.tiles, self.places(eye)(0));
        let (eye_x, eye_row) = ((eye[0] - from[0]) as usize, Mask::bit(eye[2] as usize % ROWS));
        let (eye_y, eye_z) = ((eye[1] - from[1]) as usize, ((eye[2] >> 4) - (from[2] >> 4)) as usize);
        let (height, strides) = (self.area.size()[1], [STRIP, width * STRIP, depth * width * STRIP]);
        let (walls, seen) = (&mut self.walls[..], &mut self.seen[..]);
        // Each tile comes after those that it is reached through.
        outward(eye_z, depth, |z, back_z| {
            let first = (from[2] & -16) + (z * ROWS) as i32;
            let (north, south) = (rows(from[2] + 1 - first, eye[2] - first), rows(eye[2] - first, to[2] - 1 - first));
            outward(eye_x / STRIP, width, |x, back_x| {
                let lanes = LANES + (x * STRIP) as i16;
                let (west, east) =
                    (i16x8::splat(eye_x as i16 + 1).simd_gt(lanes), lanes.simd_gt(i16x8::splat(eye_x as i16 - 1)));
                let east = east & i16x8::splat((to[0] - from[0]) as i16).simd_gt(lanes);
                outward(eye_y, height, |y, back_y| {
                    let tile = STRIP + x * strides[0] + z * strides[1] + y * strides[2];
                    let mut reached = i16x8::ZERO;
                    if place.wrapping_sub(tile) < STRIP {
                        reached = lanes.simd_eq(i16x8::splat(eye_x as i16)) & i16x8::splat(eye_row);
                    }
                    let open = !strip_of(walls, tile) | reached;
                    // The walls of a tile that is done have become the cells that no path goes on through.
                    let through = |axis: usize, back: isize| {
                        !strip_of(walls, tile.wrapping_add_signed(back * strides[axis] as isize))
                    };
                    if back_y != 0 {
                        reached |= through(2, back_y);
                    }
                    if back_z != 0 {
                        reached |= if back_z < 0 { through(1, -1) << 15 } else { southward(through(1, 1), 15) };
                    }
                    if back_x != 0 {
                        reached |= if back_x < 0 { slid::<-7>(through(0, -1)) } else { slid::<7>(through(0, 1)) };
                    }
                    loop {
                        let on = reached & open;
                        let along = slid::<1>(on & east) | slid::<-1>(on & west);
                        let further = reached | along | (on & north) << 1 | southward(on & south, 1);
                        if std::mem::replace(&mut reached, further) == further {
                            break;
                        }
                    }
                    seen[tile..][..STRIP].copy_from_slice(reached.as_array());
                    walls[tile..][..STRIP].copy_from_slice((!(reached & open)).as_array());
                });
            });
        });
    }

    /// What is seen of the strip of each band of a column with this base. Lanes outside the box mean nothing.
    #[inline]
    pub(super) fn seen_in(&self, base: CellPos) -> impl Fn(usize) -> i16x8 {
        let place = self.places(base);
        move |band| strip_of(&self.seen, place(band))
    }

    /// Where the strip of each band of a column is. Its base may be below the box, or up to a strip west of it.
    #[inline]
    fn places(&self, [x, y, z]: CellPos) -> impl Fn(usize) -> usize + use<> {
        let (from, [width, depth]) = (self.area.from, self.tiles.map(|tiles| tiles as isize));
        let line = (y - from[1]) as isize * depth + ((z >> 4) - (from[2] >> 4)) as isize;
        let lowest = (line * width + 1) * STRIP as isize + (x - from[0]) as isize;
        move |band| (band / 2 * STRIP * (width * depth) as usize).wrapping_add_signed(lowest)
    }
}
