//! Turns a band's palette indices into a value for each cell: by byte shuffle when the palette is small.

use emberfield_layout::{Band, LocalCell, Materials, ROWS};

use super::{Lanes, Simd};

/// The most entries that any instruction set's shuffle chooses among.
const WIDEST_GROUP: usize = 32;
/// Past this many shuffles for a row, reading the table a cell at a time is quicker.
const MOST_GROUPS: usize = 8;

/// One value for each entry of a chunk's palette.
#[derive(Debug, Default)]
pub(crate) struct Lookup {
    values: Vec<i16>,
    entries: usize,
}

impl Lookup {
    /// Makes room for a palette of this many entries, whose values are then to be written.
    #[inline]
    pub fn resize(&mut self, entries: usize) -> &mut [i16] {
        if self.values.len() < entries {
            self.values.resize(entries.next_multiple_of(WIDEST_GROUP), 0);
        }
        self.entries = entries;
        &mut self.values[..entries]
    }

    /// Replaces the values.
    #[inline]
    pub fn fill(&mut self, values: impl ExactSizeIterator<Item = i16>) {
        self.resize(values.len()).iter_mut().zip(values).for_each(|(entry, value)| *entry = value);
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
    let (indices, groups) = (materials.index_planes()[0].band(band), tables[0].entries.div_ceil(S::GROUP));
    if groups > 1 {
        for (table, out) in tables.into_iter().zip(out) {
            super::apart!(simd, expand_many(simd, materials, band, table, out));
        }
        return;
    }
    let mut entries = [[0; WIDEST_GROUP]; N];
    for table in 0..N {
        entries[table][..S::GROUP].copy_from_slice(&tables[table].values[..S::GROUP]);
    }
    for row in 0..ROWS {
        let index = simd.widen(&indices.0[row]);
        for table in 0..N {
            Lanes(simd, simd.look_up(&entries[table], index)).store(&mut out[table].0[row]);
        }
    }
}

#[inline(always)]
fn expand_many<S: Simd>(simd: S, materials: &Materials, band: usize, table: &Lookup, out: &mut Band) {
    let groups = table.entries.div_ceil(S::GROUP);
    if !materials.mixed().has(band) {
        *out = Band::splat(table.values[materials.index(LocalCell::new(band, 0, 0))]);
    } else if groups > MOST_GROUPS {
        let cells = out.0.as_flattened_mut().iter_mut().zip(materials.indices(band));
        cells.for_each(|(cell, index)| *cell = table.values[index]);
    } else {
        for (indices, out) in materials.index_planes()[0].band(band).0.iter().zip(&mut out.0) {
            let index = Lanes(simd, simd.widen(indices));
            let within = (index & (S::GROUP as i16 - 1)).1;
            let mut values = Lanes(simd, simd.look_up(&table.values, within));
            for first in (1..groups).map(|group| group * S::GROUP) {
                let later = Lanes(simd, simd.look_up(&table.values[first..], within));
                values = index.above(first as i16 - 1).select(later, values);
            }
            values.store(out);
        }
    }
}
