//! Ranged rules: sums, for each cell of a band, the weights of the sources that reach it.
//!
//! It all happens on masks, 512 cells to an instruction. Each tap of the stencil is the source mask
//! shifted, less the cells that walls shield. A carry-save adder sums the taps into one mask for each
//! bit of the total, and a transposition turns those into a number for each cell.

use emberfield_layout::{Band, EDGE, Mask, ROWS};

use super::publish::Published;
use crate::simd::*;
use crate::tables::{MOST_REACH, Stencil};

const LAYERS: usize = EDGE + 2 * MOST_REACH;

/// What the 27 chunks round and including one have published, by x, then z, then y.
pub(crate) type Around<'a> = [Option<&'a Published>; 27];

/// One signal's masks for the layers round the band in hand, shifted by every offset in x and z.
pub(crate) struct Halo {
    /// A square of masks for each of a ring of bands, after one that is empty.
    squares: Vec<Mask>,
    /// Masks along the side of a square.
    side: usize,
    /// For each half of the chunk, the first layer that is not in the ring. Layer 0 is `reach` below the chunk.
    next_layer: [usize; 2],
    /// For each half and each layer, where in `squares` its unshifted mask is.
    middles: [[u16; LAYERS]; 2],
}

impl Default for Halo {
    fn default() -> Self {
        Self { squares: Vec::new(), side: 0, next_layer: [0; 2], middles: [[0; LAYERS]; 2] }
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
        let (half, lowest, side) = (band % 2, band / 2, 2 * reach + 1);
        if self.side != side {
            (self.side, self.squares) = (side, vec![Mask::NONE; (1 + 2 * side) * side * side]);
        }
        let (area, first) = (side * side, self.next_layer[half].max(lowest));
        for layer in first..lowest + side {
            let start = (1 + 2 * (layer as u8 % side as u8) as usize + half) * area;
            let y = layer + EDGE - reach;
            let any = shift_all(simd, (around, signal), (y, half), reach, &mut self.squares[start..][..area]);
            self.middles[half][layer] = (if any { start } else { 0 } + area / 2) as u16;
        }
        self.next_layer[half] = lowest + side;
        self.middles[half][lowest..][..side].iter().any(|&middle| usize::from(middle) > area)
    }

    /// For each cell of a covered band, the bits of the cells `y` above it and `z` south, from `reach` west to east.
    #[inline(always)]
    fn strip(&self, band: usize, [y, z]: [isize; 2], reach: usize) -> &[Mask] {
        let middle = self.middles[band % 2][(band / 2 + self.side / 2).wrapping_add_signed(y)];
        &self.squares[usize::from(middle).wrapping_add_signed(z * self.side as isize) - reach..][..2 * reach + 1]
    }
}

/// Fills a square with the masks of one half of a layer, counted from the bottom of the chunks below, unless
/// nothing is within `reach` of it.
#[inline(always)]
fn shift_all<S: Simd>(
    simd: S,
    (around, signal): (&Around<'_>, usize),
    (y, half): (usize, usize),
    reach: usize,
    square: &mut [Mask],
) -> bool {
    // The band and the eight round it, by z and then x.
    let (mut near, mut any) = ([[&Mask::NONE; 3]; 3], false);
    for (z, near) in near.iter_mut().enumerate() {
        let (first, band) = (y / EDGE * 9 + (half + z).div_ceil(2) * 3, y % EDGE * 2 + (half + z + 1) % 2);
        for (near, published) in near.iter_mut().zip(&around[first..][..3]) {
            if let Some(sources) = published.and_then(|published| published.sources(signal, band)) {
                prefetch(sources, 4);
                (*near, any) = (sources, true);
            }
        }
    }
    if !any {
        return false;
    }
    let mut reached = splat(simd, 0);
    for (z, out) in square.chunks_exact_mut(2 * reach + 1).enumerate() {
        let (strip, rows) = (usize::from(z >= reach), (z + ROWS - reach) as u32 % ROWS as u32);
        macro_rules! shifted {
            ($x:expr) => {{
                let north = load(simd, &near[strip][$x].0);
                if rows == 0 {
                    north
                } else {
                    north << rows | load(simd, &near[strip + 1][$x].0).shift_down(ROWS as u32 - rows)
                }
            }};
        }
        let (mut beyond_west, mut west, mut beyond_east) = (shifted!(0), shifted!(1), shifted!(2));
        let mut east = west;
        reached |= west;
        west.store(&mut out[reach].0);
        for x in 1..=reach {
            (west, east) = (west.west_of(beyond_west), east.east_of(beyond_east));
            (beyond_west, beyond_east) = (beyond_west.west_of(0), beyond_east.east_of(0));
            reached |= west | east;
            west.store(&mut out[reach - x].0);
            east.store(&mut out[reach + x].0);
        }
    }
    reached.any()
}

/// Scratch space for summing a stencil.
#[derive(Default)]
pub(crate) struct Adder {
    wires: Vec<Mask>,
    /// For each offset, the targets from which there is a path to it and on through it.
    through: Vec<Mask>,
}

impl Adder {
    /// Writes the total weight at each cell, unless it is zero at all of them.
    #[inline(always)]
    pub fn sum<S: Simd>(
        &mut self,
        simd: S,
        stencil: &Stencil,
        sources: &Halo,
        walls: Option<&Halo>,
        band: usize,
        out: &mut Band,
    ) -> bool {
        if self.wires.len() < stencil.wires {
            self.wires.resize(stencil.wires, Mask::NONE);
            self.through.resize(stencil.wires, Mask::NONE);
        }
        // With the usual reach as a constant, the loops unroll and the paths stay in registers.
        let reached = match (stencil.reach, walls) {
            (1, None) => trace(simd, (sources, None, band), 1, &mut self.wires, &mut [Mask::NONE; 27]),
            (1, walls) => trace(simd, (sources, walls, band), 1, &mut self.wires, &mut [Mask::NONE; 27]),
            (reach, _) => trace(simd, (sources, walls, band), reach, &mut self.wires, &mut self.through),
        };
        if !reached.any() {
            return false;
        }
        let (wires, mut carry) = (&mut self.wires[..], (2 * stencil.reach + 1).pow(3));
        for (column, out) in stencil.columns.iter().zip(out.0.iter_mut().rev()) {
            let mut sum = load(simd, &wires[usize::from(column[0])].0);
            for &[a, b] in column[1..].as_chunks().0 {
                let (a, b) = (load(simd, &wires[usize::from(a)].0), load(simd, &wires[usize::from(b)].0));
                wires[carry] = to_mask(a & b | sum & (a | b));
                sum = sum ^ a ^ b;
                carry += 1;
            }
            sum.store(out);
        }
        out.0[..ROWS - stencil.columns.len()].fill([0; EDGE]);
        transpose(simd, out);
        true
    }
}

/// For each offset within `reach`, finds the targets that have a source there and an open path to it.
/// Returns those that have one anywhere.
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
    (hits[place(0, 0, 0)], through[place(0, 0, 0)]) = (Mask::NONE, Mask::ALL);
    outward!(|y| outward!(|z| {
        let sources = sources.strip(band, [y, z], reach);
        let walls = walls.map(|walls| walls.strip(band, [y, z], reach));
        outward!(|x| if x != 0 || y != 0 || z != 0 {
            let (lane, mut open) = (reach.wrapping_add_signed(x), splat(simd, -1));
            if let Some(walls) = walls {
                let via = |step: isize, nearer: usize| if step == 0 { &Mask::NONE.0 } else { &through[nearer].0 };
                open = load(simd, via(x, place(x - x.signum(), y, z)))
                    | via(y, place(x, y - y.signum(), z))
                    | via(z, place(x, y, z - z.signum()));
                through[place(x, y, z)] = to_mask(open & !load(simd, &walls[lane].0));
            }
            reached |= open & &sources[lane].0;
            hits[place(x, y, z)] = to_mask(open & &sources[lane].0);
        })
    }));
    reached
}
