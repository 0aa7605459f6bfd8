//! Ranged rules: sums, for each cell of a band, the weights of the sources that reach it.
//!
//! It all happens on masks, 512 cells to an instruction. Each tap of the stencil is the source mask
//! shifted, less the cells that walls shield. A carry-save adder sums the taps into one mask for each
//! bit of the total, and a transposition turns those into a number for each cell.

use emberfield_layout::{Band, EDGE, Mask, ROWS, Row};

use super::publish::Published;
use crate::simd::*;
use crate::tables::{MOST_REACH, Stencil};

const LAYERS: usize = EDGE + 2 * MOST_REACH;
/// Lanes before a padded row's own, which keeps those aligned.
const MARGIN: usize = 16;

/// What the 27 chunks round and including one have published, by x, then z, then y.
pub(crate) type Around<'a> = [Option<&'a Published>; 27];

/// One signal's masks for a chunk and a margin round it, copied as they are needed.
#[repr(align(64))]
pub(crate) struct Halo {
    /// By layer, then band from the one north of the chunk to the one south of it.
    masks: [[[i16; EDGE + 2 * MARGIN]; 4]; LAYERS],
    /// For each layer, a bit for each band.
    copied: [u8; LAYERS],
    /// For each of `masks`, the rows in which any cell is set.
    rows: [[u16; 4]; LAYERS],
}

impl Default for Halo {
    fn default() -> Self {
        Self { masks: [[[0; EDGE + 2 * MARGIN]; 4]; LAYERS], copied: [0; LAYERS], rows: [[0; 4]; LAYERS] }
    }
}

impl Halo {
    /// Starts on another chunk.
    pub fn reset(&mut self) {
        self.copied = [0; LAYERS];
    }

    /// Copies all that is within `reach` of a band, and says whether any of it may be set.
    #[inline(always)]
    pub fn cover(&mut self, around: &Around<'_>, signal: usize, band: usize, reach: usize) -> bool {
        let (middle, wanted) = (band / 2 + MOST_REACH, 0b111_u8 << (band % 2));
        let mut near = 0;
        for layer in middle - reach..=middle + reach {
            for strip in emberfield_layout::Bands((wanted & !self.copied[layer]).into()) {
                self.copy(around, signal, layer, strip % 4);
            }
            self.copied[layer] |= wanted;
            let rows = &self.rows[layer][band % 2..];
            near |= rows[0] << (ROWS - reach) | rows[1] | rows[2] >> (ROWS - reach);
        }
        near != 0
    }

    #[inline(always)]
    fn copy(&mut self, around: &Around<'_>, signal: usize, layer: usize, strip: usize) {
        let y = layer + EDGE - MOST_REACH;
        let (first, band) = (y / EDGE * 9 + strip.div_ceil(2) * 3, y % EDGE * 2 + (strip + 1) % 2);
        let mask = |x: usize| {
            &around[first + x].and_then(|published| published.sources(signal, band)).unwrap_or(&Mask::NONE).0
        };
        let (west, middle, east) = (mask(0), mask(1), mask(2));
        let padded = &mut self.masks[layer][strip];
        padded[MARGIN - MOST_REACH..MARGIN].copy_from_slice(&west[EDGE - MOST_REACH..]);
        padded[MARGIN..MARGIN + EDGE].copy_from_slice(middle);
        padded[MARGIN + EDGE..][..MOST_REACH].copy_from_slice(&east[..MOST_REACH]);
        let words = |lanes: &Row| bytemuck::cast::<_, [u64; 8]>(*lanes);
        let all = words(middle).iter().fold(words(west)[7] | words(east)[0], |all, word| all | word);
        self.rows[layer][strip] = (all | all >> 16 | all >> 32 | all >> 48) as u16;
    }

    /// The mask that has, for each cell of a band, the bit of the cell `offset` away.
    #[inline(always)]
    fn shifted<S: Simd>(&self, simd: S, band: usize, [x, y, z]: [i32; 3]) -> Lanes<S> {
        let strips = &self.masks[(band / 2 + MOST_REACH).wrapping_add_signed(y as isize)];
        let (first, lane) = (band % 2 + usize::from(z >= 0), MARGIN.wrapping_add_signed(x as isize) % EDGE);
        let north = load_from(simd, &strips[first][lane..]);
        let rows = z as u32 % ROWS as u32;
        if rows == 0 {
            north
        } else {
            north << rows | load_from(simd, &strips[first + 1][lane..]).shift_down(ROWS as u32 - rows)
        }
    }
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
            let mut hits = sources.shifted(simd, band, tap.offset);
            if let Some(walls) = walls {
                let mut open = splat(simd, -i16::from(tap.touches));
                for nearer in tap.via {
                    open |= load(simd, &through[usize::from(nearer)].0);
                }
                hits &= open;
                if tap.relays {
                    through[wire] = to_mask(open & !walls.shifted(simd, band, tap.offset));
                }
            }
            reached |= hits;
            wires[wire] = to_mask(hits);
        }
        if !any(simd, &to_mask(reached)) {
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
