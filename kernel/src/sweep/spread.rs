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

    /// The mask that has, for each cell of a covered band, the bit of the cell `offset` away.
    #[inline(always)]
    fn shifted(&self, band: usize, [x, y, z]: [i32; 3]) -> &Mask {
        let middle = self.middles[band % 2][(band / 2 + self.side / 2).wrapping_add_signed(y as isize)];
        &self.squares[usize::from(middle).wrapping_add_signed(z as isize * self.side as isize + x as isize)]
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
                prefetch(sources, 2);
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
    /// For each tap, the targets from which there is a path to it and on through it.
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
        let (wires, through) = (&mut self.wires[..], &mut self.through[..]);
        let mut reached = splat(simd, 0);
        for (wire, tap) in (1..).zip(&stencil.taps) {
            let mut hits = load(simd, &sources.shifted(band, tap.offset).0);
            if let Some(walls) = walls {
                let mut open = splat(simd, -i16::from(tap.touches));
                for nearer in tap.via {
                    open |= load(simd, &through[usize::from(nearer)].0);
                }
                hits &= open;
                if tap.relays {
                    through[wire] = to_mask(open & !load(simd, &walls.shifted(band, tap.offset).0));
                }
            }
            reached |= hits;
            wires[wire] = to_mask(hits);
        }
        if !reached.any() {
            return false;
        }
        let mut carry = stencil.taps.len() + 1;
        for (bit, column) in stencil.columns.iter().enumerate() {
            let mut sum = load(simd, &wires[usize::from(column[0])].0);
            for &[a, b] in column[1..].as_chunks().0 {
                let (a, b) = (load(simd, &wires[usize::from(a)].0), load(simd, &wires[usize::from(b)].0));
                wires[carry] = to_mask(a & b | sum & (a ^ b));
                sum ^= a ^ b;
                carry += 1;
            }
            sum.store(&mut out.0[ROWS - 1 - bit]);
        }
        out.0[..ROWS - stencil.columns.len()].fill([0; EDGE]);
        transpose(simd, out);
        true
    }
}
