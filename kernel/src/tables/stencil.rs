//! The cells from which a ranged rule reaches a cell, their weights, and a circuit that sums them.

use crate::CellBox;
use crate::units::PER_CELL;

/// The furthest that any stencil reaches along an axis.
pub(crate) const MOST_REACH: usize = 4;

/// How the sources round a cell add up.
#[derive(Debug, PartialEq)]
pub struct Stencil {
    /// The cells that have a weight.
    pub taps: Vec<Tap>,
    /// The furthest that a tap is along an axis.
    pub(crate) reach: usize,
    /// Whether any tap is far enough for a wall to be between.
    pub(crate) shieldable: bool,
    /// The taps of each layer, from the lowest.
    pub(crate) layers: Vec<Vec<Wire>>,
    /// How many low bits are zero in every weight.
    pub(crate) shift: u32,
    /// For each bit of the sum above those, lowest first, the wires that are added there: an odd number of them.
    /// The first wires are the cells of the cube within `reach`, whose middle is always off. Each pair
    /// added makes one more, the carry.
    pub(crate) columns: Vec<Vec<u16>>,
    pub(crate) wires: usize,
}

/// Where a tap is within its layer.
#[derive(Debug, PartialEq)]
pub(crate) struct Wire {
    pub number: u16,
    /// Along z, from the north side of the cube.
    pub line: u8,
    pub x: i8,
}

/// One cell of a stencil.
#[derive(Debug, PartialEq)]
pub struct Tap {
    /// Where it is, from the target.
    pub offset: [i32; 3],
    /// What a source there adds.
    pub weight: i16,
}

/// How much `wind` strengthens fire that travels along `direction`.
pub fn wind_factor(wind: [f64; 3], direction: [i32; 3]) -> f64 {
    let [x, y, z] = direction.map(f64::from);
    let along = (wind[0] * x + wind[2] * z + wind[1] * y) / (x * x + y * y + z * z).sqrt();
    (1.0 + 0.08 * along).clamp(0.0, 3.0)
}

impl Stencil {
    /// The stencil in `wind` of a rule whose `weight` depends on distance and on touching.
    pub(super) fn new(weight: impl Fn(f64, bool) -> f64, wind: [f64; 3]) -> Self {
        let faces = |offset: [i32; 3]| offset.iter().map(|part| part.abs()).sum::<i32>();
        let still = |offset: [i32; 3]| {
            let squared: i32 = offset.iter().map(|part| part * part).sum();
            weight(f64::from(squared).sqrt() * PER_CELL as f64, faces(offset) == 1)
        };
        let around = CellBox::around([0; 3], MOST_REACH as u32).cells();
        let tap = |offset: [i32; 3]| Tap {
            offset,
            weight: (still(offset) * wind_factor(wind, offset.map(|part| -part))).round() as i16,
        };
        let taps: Vec<_> = around.filter(|&offset| offset != [0; 3] && still(offset) > 0.0).map(tap).collect();
        let reach = taps.iter().flat_map(|tap| tap.offset).map(i32::unsigned_abs).max().unwrap_or(1);
        let (cube, shift) =
            (CellBox::around([0; 3], reach), taps.iter().fold(1 << 7, |all, tap| all | tap.weight).trailing_zeros());
        let (columns, wires) = adder(&taps, cube, shift);
        let wire = |&Tap { offset: offset @ [x, _, z], .. }: &Tap| Wire {
            number: cube.index_of(offset) as u16,
            line: (z - cube.from[2]) as u8,
            x: x as i8,
        };
        let layers = (cube.from[1]..=cube.to[1])
            .map(|y| taps.iter().filter(|tap| tap.offset[1] == y).map(wire).collect())
            .collect();
        let shieldable = taps.iter().any(|tap| faces(tap.offset) > 1);
        Self { taps, reach: reach as usize, shieldable, layers, shift, columns, wires }
    }
}

/// A carry-save adder for the weights of `taps`.
fn adder(taps: &[Tap], cube: CellBox, shift: u32) -> (Vec<Vec<u16>>, usize) {
    let total: i32 = taps.iter().map(|tap| i32::from(tap.weight)).sum();
    let wire = |offset| cube.index_of(offset) as u16;
    let mut wires = cube.volume() as u16;
    let mut carries = 0..0;
    let columns = (shift..total.cast_unsigned().bit_width()).map(|bit| {
        let weighted = taps.iter().filter(|tap| tap.weight >> bit & 1 != 0).map(|tap| wire(tap.offset));
        let mut column: Vec<u16> = weighted.chain(carries.clone()).collect();
        column.resize(column.len() | 1, wire([0; 3]));
        carries = wires..wires + column.len() as u16 / 2;
        wires = carries.end;
        column
    });
    (columns.collect(), wires.into())
}
