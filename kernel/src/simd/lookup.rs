//! Turns a band's palette indices into a value for each cell: by byte shuffle when the palette is small.

use emberfield_layout::{Band, LocalCell, Materials, ROWS};
use fearless_simd::prelude::*;
use fearless_simd::{i16x8, u8x32, u8x64};

use super::{Lanes, splat};

/// Entries that one shuffle chooses among.
const GROUP: usize = 8;
/// Past this many groups, reading the table a cell at a time is quicker.
const MOST_GROUPS: usize = 8;

/// One value for each entry of a chunk's palette.
#[derive(Debug, Default)]
pub(crate) struct Lookup(Vec<i16>);

impl Lookup {
    /// Replaces the values, keeping the allocation.
    #[inline]
    pub fn fill(&mut self, values: impl Iterator<Item = i16>) {
        self.0.clear();
        self.0.extend(values);
        self.0.resize(self.0.len().next_multiple_of(GROUP), 0);
    }

    #[inline(always)]
    fn group<S: Simd>(&self, simd: S, group: usize) -> Lanes<S> {
        Lanes::block_splat(i16x8::from_slice(simd, &self.0[group * GROUP..][..GROUP]))
    }
}

/// Looks up each cell of a present band in each of `tables`.
#[inline(always)]
pub(crate) fn expand<S: Simd, const N: usize>(
    simd: S,
    materials: &Materials,
    band: usize,
    tables: [&Lookup; N],
    out: &mut [Band; N],
) {
    let groups = tables[0].0.len() / GROUP;
    if !materials.mixed().has(band) {
        let index = materials.index(LocalCell::new(band, 0, 0));
        for (table, out) in tables.iter().zip(out) {
            *out = Band::splat(table.0[index]);
        }
        return;
    }
    if groups > MOST_GROUPS {
        for (table, out) in tables.iter().zip(out) {
            out.0
                .as_flattened_mut()
                .iter_mut()
                .zip(materials.indices(band))
                .for_each(|(cell, index)| *cell = table.0[index]);
        }
        return;
    }
    let indices = materials.index_planes()[0].band(band);
    for group in 0..groups {
        let mut entries = [splat(simd, 0); N];
        for table in 0..N {
            entries[table] = tables[table].group(simd, group);
        }
        for row in 0..ROWS {
            let (west, east) = u8x32::load_array_ref(simd, &indices.0[row]).widen();
            let index: Lanes<S> = west.combine(east).bitcast();
            // Instruction sets disagree about bytes past the sixteenth, so none is ever asked for.
            let within = if groups == 1 { index } else { index & (GROUP as i16 - 1) };
            let bytes: u8x64<S> = (within * 0x0202 + 0x0100).bitcast();
            for table in 0..N {
                let (mut values, out) = (entries[table].swizzle_dyn_within_blocks(bytes), &mut out[table].0[row]);
                if group > 0 {
                    values = index.simd_lt((group * GROUP) as i16).select(super::load(simd, out), values);
                }
                values.store_array(out);
            }
        }
    }
}
