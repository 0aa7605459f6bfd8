//! Ranged rules: sums, for each cell of a band, the weights of the sources that reach it.
//!
//! It all happens on masks, 512 cells to an instruction. Each tap of the stencil is the source mask
//! shifted, less the cells that walls shield. A circuit of full adders sums the taps into one mask for each
//! bit of the total, and a transposition turns those into a number for each cell.

use std::cell::Cell;

use emberfield_layout::{Band, EDGE, Mask, ROWS};

use super::faces::FACE_STEPS;
use super::publish::Published;
use crate::simd::*;
use crate::tables::{Circuit, MOST_REACH, Stencil};

const LAYERS: usize = EDGE + 2 * MOST_REACH;

/// What the 27 chunks round and including one have published, by x, then z, then y.
pub(crate) type Around<'a> = [Option<&'a Published>; 27];

/// The masks of a band and of those west and east of it, so that a shift along x is a load.
type Line = [Mask; 3];

/// One signal's masks for the layers round the band in hand, shifted by every offset in z.
pub(crate) struct Halo {
    /// A line for each offset in z, for each of a ring of bands, after those of one that is empty.
    lines: Vec<Line>,
    /// How far the offsets go.
    reach: usize,
    /// For each half of the chunk, the first layer that is not in the ring. Layer 0 is `reach` below the chunk.
    next_layer: [usize; 2],
    /// For each half and each layer, where in `lines` its unshifted one is.
    middles: [[u16; LAYERS]; 2],
}

impl Default for Halo {
    fn default() -> Self {
        Self { lines: Vec::new(), reach: 0, next_layer: [0; 2], middles: [[0; LAYERS]; 2] }
    }
}

impl Halo {
    /// Starts on another chunk, whose bands must then be covered upwards.
    pub fn reset(&mut self) {
        self.next_layer = [0; 2];
    }

    /// Takes in all that is within `reach` of a band, and says whether any of it is set.
    #[inline(always)]
    pub fn cover<S: Simd>(&mut self, simd: S, around: &Around<'_>, signal: usize, band: usize, reach: usize) -> bool {
        // With the usual reach as a constant, the loops unroll.
        match reach {
            1 => apart!(simd, self.cover_within(simd, around, signal, band, 1)),
            _ => apart!(simd, self.cover_within(simd, around, signal, band, reach)),
        }
    }

    #[inline(always)]
    fn cover_within<S: Simd>(
        &mut self,
        simd: S,
        around: &Around<'_>,
        signal: usize,
        band: usize,
        reach: usize,
    ) -> bool {
        let (half, lowest, side) = (band % 2, band / 2, 2 * reach + 1);
        let ring = side.next_power_of_two();
        if self.reach != reach {
            (self.reach, self.lines) = (reach, vec![[Mask::NONE; 3]; (1 + 2 * ring) * side]);
        }
        for layer in self.next_layer[half].max(lowest)..lowest + side {
            let (start, y) = ((1 + 2 * (layer & (ring - 1)) + half) * side, layer + EDGE - reach);
            let any = shift_all(simd, (around, signal), (y, half), reach, &mut self.lines[start..][..side]);
            self.middles[half][layer] = (if any { start } else { 0 } + reach) as u16;
        }
        self.next_layer[half] = lowest + side;
        self.middles[half][lowest..][..side].iter().any(|&middle| usize::from(middle) > reach)
    }

    /// For a covered band, the lines `y` above it, from `reach` north to south.
    #[inline(always)]
    fn layer(&self, band: usize, y: isize, reach: usize) -> &[Line] {
        let middle = self.middles[band % 2][(band / 2 + self.reach).wrapping_add_signed(y)];
        &self.lines[usize::from(middle) - reach..][..2 * reach + 1]
    }
}

/// For each cell, the bit of the one `x` east of it.
#[inline(always)]
fn east_by<S: Simd>(simd: S, line: &Line, x: isize) -> Lanes<S> {
    load_from(simd, &bytemuck::cast_slice(line)[EDGE.wrapping_add_signed(x)..])
}

/// Fills `lines` from one half of a layer, counted from the bottom of the chunks below, unless nothing is within
/// `reach` of it.
#[inline(always)]
fn shift_all<S: Simd>(
    simd: S,
    (around, signal): (&Around<'_>, usize),
    (y, half): (usize, usize),
    reach: usize,
    lines: &mut [Line],
) -> bool {
    let (level, mut any) = (&around.as_chunks::<3>().0[y / EDGE * 3..][..3], false);
    let (band, others) = (y % EDGE * 2 + half, [&level[half], &level[1], &level[half + 1]]);
    for x in 0..3 {
        // North of the band, the band itself, and south of it.
        let mut column = [&Mask::NONE; 3];
        for z in 0..3 {
            if let Some(sources) = others[z][x].and_then(|other| other.sources(signal, band ^ usize::from(z != 1))) {
                prefetch(sources, 4);
                (column[z], any) = (sources, true);
            }
        }
        let [north, here, south] = [load(simd, &column[0].0), load(simd, &column[1].0), load(simd, &column[2].0)];
        here.store(&mut lines[reach][x].0);
        for rows in 1..reach as u32 + 1 {
            (north << (ROWS as u32 - rows) | here.shift_down(rows)).store(&mut lines[reach - rows as usize][x].0);
            (here << rows | south.shift_down(ROWS as u32 - rows)).store(&mut lines[reach + rows as usize][x].0);
        }
    }
    any && {
        let mut reached = splat(simd, 0);
        for line in lines {
            reached |= east_by(simd, line, -(reach as isize)) | east_by(simd, line, reach as isize);
        }
        reached.any()
    }
}

/// Scratch space for summing a stencil.
#[derive(Default)]
pub(crate) struct Adder {
    wires: Vec<Mask>,
    /// For each offset, the targets from which there is a path to it and on through it.
    through: Vec<Mask>,
}

impl Adder {
    /// Writes the total weight at each cell, unless it is zero at all of them. Returns the cells that a source reaches.
    #[inline(always)]
    pub fn sum<S: Simd>(
        &mut self,
        simd: S,
        stencil: &Stencil,
        (sources, walls): (&Halo, Option<&Halo>),
        band: usize,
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
        }
        .if_any()?;
        add_apart(simd, circuit, wires, out);
        Some(reached)
    }
}

/// In its caller, the loop over the gates would be short of registers.
#[inline(never)]
fn add_apart<S: Simd>(simd: S, circuit: &Circuit, wires: &mut [Mask], out: &mut Band) {
    apart!(simd, add(simd, circuit, wires, out));
}

/// Runs a circuit on `wires`, whose number is a power of two.
#[inline(always)]
fn add<S: Simd>(simd: S, circuit: &Circuit, wires: &mut [Mask], out: &mut Band) {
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
        |bit| on!(low[bit]),
        #[inline(always)]
        |row, low| (low * unit).store(&mut out.0[row]),
    );
    // It takes many sources at once to fill a byte.
    for (bit, &wire) in (8..).zip(high) {
        if let Some(cells) = on!(wire).if_any() {
            let (mut cells, worth) = (RowsOf::new(cells), unit << bit);
            for row in &mut out.0 {
                ((cells.next() & worth) + &*row).store(row);
            }
        }
    }
}

/// For each face neighbour, finds the targets that have a source there. Returns those that have one anywhere.
#[inline(always)]
fn touch<S: Simd>(simd: S, sources: &Halo, band: usize, hits: &mut [Mask]) -> Lanes<S> {
    let (hits, mut reached) = (&mut hits[..27], splat(simd, 0));
    for [x, y, z] in FACE_STEPS {
        let hit = east_by(simd, &sources.layer(band, y as isize, 1)[(z + 1) as usize], x as isize);
        hit.store(&mut hits[(y * 9 + z * 3 + x + 13) as usize].0);
        reached |= hit;
    }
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
    let place = |x: isize, y: isize, z: isize| {
        (side.pow(3) / 2).wrapping_add_signed((y * side as isize + z) * side as isize + x)
    };
    let (hits, through) = (&mut hits[..side.pow(3)], &mut through[..side.pow(3)]);
    through[place(0, 0, 0)] = Mask::ALL;
    outward!(|y| {
        let (sources, walls) = (sources.layer(band, y, reach), walls.map(|walls| walls.layer(band, y, reach)));
        outward!(|z| outward!(|x| if x != 0 || y != 0 || z != 0 {
            let line = reach.wrapping_add_signed(z);
            let mut hit = east_by(simd, &sources[line], x);
            if let Some(walls) = walls {
                let mut open = splat(simd, 0);
                let nearer = [place(x - x.signum(), y, z), place(x, y - y.signum(), z), place(x, y, z - z.signum())];
                for (step, nearer) in [(x, nearer[0]), (y, nearer[1]), (z, nearer[2])] {
                    if step != 0 {
                        open |= &through[nearer].0;
                    }
                }
                through[place(x, y, z)] = to_mask(open & !east_by(simd, &walls[line], x));
                hit &= open;
            }
            hit.store(&mut hits[place(x, y, z)].0);
            reached |= hit;
        }))
    });
    reached
}
