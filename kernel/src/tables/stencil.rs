//! The cells from which a ranged rule reaches a cell, their weights, and a circuit that sums them.

use crate::CellBox;
use crate::units::PER_CELL;

/// The furthest that any stencil reaches along an axis.
pub(crate) const MOST_REACH: usize = 4;

/// How the sources round a cell add up.
#[derive(Debug, PartialEq)]
pub struct Stencil {
    /// Nearest first, so that a tap follows those that it is reached through.
    pub taps: Vec<Tap>,
    /// For each bit of the sum, lowest first, the wires that are added there: an odd number of them.
    /// Wire 0 is always off, the next are the taps, and each pair added makes one more, the carry.
    pub(crate) columns: Vec<Vec<u16>>,
    pub(crate) wires: usize,
}

/// One cell of a stencil.
#[derive(Debug, PartialEq)]
pub struct Tap {
    /// Where it is, from the target.
    pub offset: [i32; 3],
    /// What a source there adds.
    pub weight: i16,
    /// The wires of the taps one face nearer the target, and 0 where there is none.
    pub(crate) via: [u16; 3],
    /// Whether it touches the target, so that no wall can be between.
    pub(crate) touches: bool,
    /// Whether a further tap is reached through it.
    pub(crate) relays: bool,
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
        let mut offsets: Vec<_> = around.filter(|&offset| offset != [0; 3] && still(offset) > 0.0).collect();
        offsets.sort_by_key(|&offset| faces(offset));

        let wire = |offset| offsets.iter().position(|&listed| listed == offset).map_or(0, |tap| tap as u16 + 1);
        let tap = |&offset: &[i32; 3]| Tap {
            offset,
            weight: (still(offset) * wind_factor(wind, offset.map(|part| -part))).round() as i16,
            via: [0, 1, 2].map(|axis| {
                let mut nearer = offset;
                nearer[axis] -= offset[axis].signum();
                if nearer == offset { 0 } else { wire(nearer) }
            }),
            touches: faces(offset) == 1,
            relays: false,
        };
        let mut taps: Vec<_> = offsets.iter().map(tap).collect();
        for wire in taps.iter().flat_map(|tap| tap.via).filter(|&wire| wire > 0).collect::<Vec<_>>() {
            taps[usize::from(wire) - 1].relays = true;
        }
        let (columns, wires) = adder(&taps);
        Self { taps, columns, wires }
    }

    pub(super) fn reach(&self) -> usize {
        self.taps.iter().flat_map(|tap| tap.offset).map(|part| part.unsigned_abs() as usize).max().unwrap_or(1)
    }
}

/// A carry-save adder for the weights of `taps`.
fn adder(taps: &[Tap]) -> (Vec<Vec<u16>>, usize) {
    let total: i32 = taps.iter().map(|tap| i32::from(tap.weight)).sum();
    let mut wires = taps.len() as u16 + 1;
    let mut carries = 0..0;
    let columns = (0..32 - total.leading_zeros()).map(|bit| {
        let weighted = (1..).zip(taps).filter(|(_, tap)| tap.weight >> bit & 1 != 0).map(|(wire, _)| wire);
        let mut column: Vec<u16> = weighted.chain(carries.clone()).collect();
        column.resize(column.len() | 1, 0);
        carries = wires..wires + column.len() as u16 / 2;
        wires = carries.end;
        column
    });
    (columns.collect(), wires.into())
}
