//! The cells from which a ranged rule reaches a cell, their weights, and a circuit that sums them.

use std::collections::{BTreeMap, VecDeque};

use emberfield_layout::Bands;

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
    /// Whether any tap is far enough for a wall to be between. If not, they are the six face neighbours.
    pub(crate) shieldable: bool,
    pub(crate) circuit: Circuit,
}

/// Full adders that sum the weights of a stencil's taps, a bit at a time.
///
/// The first wires are the cells of the cube within reach, whose middle is always off. Each gate adds two more: the sum
/// of its three inputs, and their carry.
#[derive(Debug, PartialEq)]
pub(crate) struct Circuit {
    pub inputs: usize,
    pub gates: Vec<[u16; 3]>,
    /// How many low bits are zero in every weight.
    pub shift: u32,
    /// The wire of each bit of the total above those, lowest first: eight at least.
    pub total: Vec<u16>,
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
        let circuit = Circuit::new(&taps, CellBox::around([0; 3], reach));
        let shieldable = taps.iter().any(|tap| faces(tap.offset) > 1);
        Self { taps, reach: reach as usize, shieldable, circuit }
    }
}

impl Circuit {
    fn new(taps: &[Tap], cube: CellBox) -> Self {
        let shift = taps.iter().fold(1 << 7, |all, tap| all | tap.weight).trailing_zeros();
        let off = cube.index_of([0; 3]) as u16;
        let mut circuit = Self { inputs: cube.volume() as usize, gates: Vec::new(), shift, total: Vec::new() };
        let mut by_weight = BTreeMap::<u32, VecDeque<u16>>::new();
        for tap in taps {
            by_weight.entry((tap.weight >> shift) as u32).or_default().push_back(cube.index_of(tap.offset) as u16);
        }
        // Counting the taps that weigh the same leaves far fewer wires to add in at each bit of that weight.
        let mut columns: [VecDeque<u16>; 32] = Default::default();
        while let Some((weight, mut wires)) = by_weight.pop_first() {
            let carries = circuit.reduce(&mut wires);
            if !carries.is_empty() {
                by_weight.entry(2 * weight).or_default().extend(carries);
            }
            Bands(weight.into()).for_each(|bit| columns[bit].extend(&wires));
        }
        let most: u32 = taps.iter().map(|tap| (tap.weight >> shift) as u32).sum();
        for bit in 0..most.bit_width().max(8) as usize {
            let mut wires = if most >> bit == 0 { VecDeque::new() } else { std::mem::take(&mut columns[bit]) };
            wires.resize(wires.len() | 1, off);
            columns[bit + 1].extend(circuit.reduce(&mut wires));
            circuit.total.push(wires[0]);
        }
        circuit
    }

    /// Adds gates until fewer than three of `wires` are left, and returns their carries. The oldest wires go first, so
    /// that a gate seldom waits for the one before it.
    fn reduce(&mut self, wires: &mut VecDeque<u16>) -> Vec<u16> {
        let mut carries = Vec::new();
        while wires.len() >= 3 {
            let sum = self.wires() as u16;
            self.gates.push([wires[0], wires[1], wires[2]]);
            wires.drain(..3);
            wires.push_back(sum);
            carries.push(sum + 1);
        }
        carries
    }

    #[inline]
    pub fn wires(&self) -> usize {
        self.inputs + 2 * self.gates.len()
    }
}
