//! Ranged rules: sums, for each cell of a band, the weights of the sources that reach it.
//!
//! It all happens on masks, 512 cells to an instruction. Each tap of the stencil is the source mask
//! shifted, less the cells that walls shield. A circuit of full adders sums the taps into one mask for each
//! bit of the total, and a transposition turns those into a number for each cell.

use std::cell::Cell;

use emberfield_layout::{Band, Mask};

use super::halo::Halo;
use crate::simd::*;
use crate::tables::{Circuit, Stencil};

/// Scratch space for summing a stencil.
#[derive(Default)]
pub(super) struct Adder {
    wires: Vec<Mask>,
    /// For each offset, the targets from which there is a path to it and on through it.
    through: Vec<Mask>,
}

impl Adder {
    /// Writes the total weight at some `cells`, and zero at the rest, unless no source reaches any. Returns those reached.
    #[inline(always)]
    pub fn sum<S: Simd>(
        &mut self,
        simd: S,
        stencil: &Stencil,
        (sources, walls): (&Halo, Option<&Halo>),
        (band, cells): (usize, &Mask),
        out: &mut Band,
    ) -> Option<Lanes<S>> {
        let Stencil { reach, shieldable, ref circuit, .. } = *stencil;
        if self.wires.len() < circuit.wires() {
            self.wires.resize(circuit.wires().next_power_of_two(), Mask::NONE);
            self.through.resize(self.wires.len(), Mask::NONE);
        }
        let wires = &mut self.wires[..];
        wires[circuit.inputs / 2] = Mask::NONE;
        // With the usual reach as a constant, the loops unroll and the paths stay in registers.
        let reached = match (reach, walls) {
            _ if !shieldable => touch(simd, sources, band, wires),
            (1, None) => trace(simd, (sources, None, band), 1, wires, &mut [Mask::NONE; 27]),
            (1, Some(_)) => trace(simd, (sources, walls, band), 1, wires, &mut [Mask::NONE; 27]),
            _ => trace(simd, (sources, walls, band), reach, wires, &mut self.through),
        };
        let reached = (reached & &cells.0).if_any()?;
        apart!(simd, add(simd, circuit, wires, cells, out));
        Some(reached)
    }
}

/// Runs a circuit on `wires`, whose number is a power of two.
#[inline(always)]
fn add<S: Simd>(simd: S, circuit: &Circuit, wires: &mut [Mask], cells: &Mask, out: &mut Band) {
    let last = wires.len() - 1;
    let wires = Cell::from_mut(&mut wires[..=last]).as_slice_of_cells();
    macro_rules! on {
        ($wire:expr) => {
            load(simd, &wires[usize::from($wire) & last].get().0)
        };
    }
    for (&[a, b, c], [sum, carry]) in circuit.gates.iter().zip(wires[circuit.inputs..].as_chunks().0) {
        let (a, b, c) = (on!(a), on!(b), on!(c));
        sum.set(to_mask(a ^ b ^ c));
        carry.set(to_mask(a & b | c & (a ^ b)));
    }
    let ((low, high), unit) = (circuit.total.split_at(8), splat(simd, 1 << circuit.shift));
    to_numbers(
        #[inline(always)]
        |bit| on!(low[bit]) & &cells.0,
        #[inline(always)]
        |row, low| (low * unit).store(&mut out.0[row]),
    );
    // It takes many sources at once to fill a byte.
    for (bit, &wire) in (8..).zip(high) {
        if let Some(cells) = (on!(wire) & &cells.0).if_any() {
            let (mut cells, worth) = (RowsOf::new(cells), unit << bit);
            for row in &mut out.0 {
                ((cells.next() & worth) + &*row).store(row);
            }
        }
    }
}

/// The wire of an offset: its place in the cube within `reach`.
#[inline(always)]
fn place(reach: usize, x: isize, y: isize, z: isize) -> usize {
    let side = 2 * reach + 1;
    (side.pow(3) / 2).wrapping_add_signed((y * side as isize + z) * side as isize + x)
}

/// For each face neighbour, finds the targets that have a source there. Returns those that have one anywhere.
#[inline(always)]
fn touch<S: Simd>(simd: S, sources: &Halo, band: usize, hits: &mut [Mask]) -> Lanes<S> {
    let (hits, mut reached) = (&mut hits[..27], splat(simd, 0));
    macro_rules! faces {
        ($([$x:literal, $y:literal, $z:literal])*) => {$(
            let hit = sources.layer(band, $y, 1)[1_usize.wrapping_add_signed($z)].east_by(simd, $x);
            hit.store(&mut hits[place(1, $x, $y, $z)].0);
            reached |= hit;
        )*};
    }
    faces!([-1, 0, 0] [1, 0, 0] [0, 0, -1] [0, 0, 1] [0, -1, 0] [0, 1, 0]);
    reached
}

/// The same for each offset within `reach`, where there must also be a path between any walls.
#[inline(always)]
fn trace<S: Simd>(
    simd: S,
    (sources, walls, band): (&Halo, Option<&Halo>, usize),
    reach: usize,
    hits: &mut [Mask],
    through: &mut [Mask],
) -> Lanes<S> {
    // Each offset comes after those that it is reached through.
    macro_rules! outward {
        (|$offset:ident| $body:expr) => {{
            let $offset = 0_isize;
            $body;
            for $offset in 1..reach as isize + 1 {
                $body;
                let $offset = -$offset;
                $body;
            }
        }};
    }
    let (side, mut reached) = (2 * reach + 1, splat(simd, 0));
    let place = |x, y, z| place(reach, x, y, z);
    let (hits, through) = (&mut hits[..side.pow(3)], &mut through[..side.pow(3)]);
    through[place(0, 0, 0)] = Mask::ALL;
    outward!(|y| {
        let (sources, walls) = (sources.layer(band, y, reach), walls.map(|walls| walls.layer(band, y, reach)));
        outward!(|z| outward!(|x| if x != 0 || y != 0 || z != 0 {
            let line = reach.wrapping_add_signed(z);
            let mut hit = sources[line].east_by(simd, x);
            if let Some(walls) = walls {
                let mut open = splat(simd, 0);
                let nearer = [place(x - x.signum(), y, z), place(x, y - y.signum(), z), place(x, y, z - z.signum())];
                for (step, nearer) in [(x, nearer[0]), (y, nearer[1]), (z, nearer[2])] {
                    if step != 0 {
                        open |= &through[nearer].0;
                    }
                }
                through[place(x, y, z)] = to_mask(open & !walls[line].east_by(simd, x));
                hit &= open;
            }
            hit.store(&mut hits[place(x, y, z)].0);
            reached |= hit;
        }))
    });
    reached
}
