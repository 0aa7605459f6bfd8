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

    /// Sets eight values from `first` on, in a palette of this many entries.
    #[inline]
    pub fn put(&mut self, entries: usize, first: usize, values: [i16; 8]) {
        self.resize(entries);
        self.values[first..][..8].copy_from_slice(&values);
    }

    /// Replaces the values.
    #[inline]
    pub fn fill(&mut self, values: impl ExactSizeIterator<Item = i16>) {
        self.resize(values.len()).iter_mut().zip(values).for_each(|(entry, value)| *entry = value);
    }

    /// The values of the cells of a present band. If one shuffle cannot find them, they are written to `spare`.
    #[inline(always)]
    pub fn of<'a, S: Simd>(
        &self,
        simd: S,
        materials: &'a Materials,
        band: usize,
        spare: &'a mut Band,
    ) -> LookedUp<'a, S> {
        if self.entries <= S::GROUP {
            return LookedUp::Shuffled(simd, simd.table(&self.values), materials.index_planes()[0].band(band));
        }
        super::apart!(simd, expand(simd, materials, band, [self], [&mut *spare]));
        LookedUp::Written(simd, spare)
    }
}

/// A value for each cell of a band, for a loop that needs each once.
#[derive(Clone, Copy)]
pub(crate) enum LookedUp<'a, S: Simd> {
    Shuffled(S, S::Table, &'a Band<u8>),
    Written(S, &'a Band),
}

impl<S: Simd> LookedUp<'_, S> {
    #[inline(always)]
    pub fn row(self, row: usize) -> Lanes<S> {
        match self {
            Self::Shuffled(simd, table, indices) => Lanes(simd, simd.look_up(table, &indices.0[row])),
            Self::Written(simd, values) => super::load(simd, &values.0[row]),
        }
    }
}

/// Compiles `$code` once for each kind of `$values`, so that its loop does not ask which they are.
macro_rules! either_way {
    ($values:ident => $code:expr) => {
        if let $crate::simd::LookedUp::Shuffled(..) = $values { $code } else { $code }
    };
}

pub(crate) use either_way;

/// Looks up each cell of a present band in each of `tables`.
#[inline(always)]
pub(crate) fn expand<S: Simd, const N: usize>(
    simd: S,
    materials: &Materials,
    band: usize,
    tables: [&Lookup; N],
    out: [&mut Band; N],
) {
    let indices = materials.index_planes()[0].band(band);
    if !materials.mixed().has(band) {
        let index = materials.index(LocalCell::new(band, 0, 0));
        for (table, out) in tables.into_iter().zip(out) {
            out.0.fill(super::splat(simd, table.values[index]).to_array());
        }
    } else if tables[0].entries > S::GROUP {
        for (table, out) in tables.into_iter().zip(out) {
            super::apart!(simd, expand_many(simd, materials, band, table, out));
        }
    } else {
        let mut groups = [simd.table(&tables[0].values); N];
        for table in 1..N {
            groups[table] = simd.table(&tables[table].values);
        }
        for row in 0..ROWS {
            let indices = indices.0[row];
            for table in 0..N {
                Lanes(simd, simd.look_up(groups[table], &indices)).store(&mut out[table].0[row]);
            }
        }
    }
}

#[inline(always)]
fn expand_many<S: Simd>(simd: S, materials: &Materials, band: usize, table: &Lookup, out: &mut Band) {
    if table.entries > MOST_GROUPS * S::GROUP {
        let cells = out.0.as_flattened_mut().iter_mut().zip(materials.indices(band));
        return cells.for_each(|(cell, index)| *cell = table.values[index]);
    }
    for first in (0..table.entries).step_by(S::GROUP) {
        let group = simd.table(&table.values[first..]);
        for (indices, out) in materials.index_planes()[0].band(band).0.iter().zip(&mut out.0) {
            let within = std::array::from_fn(|x| indices[x] % S::GROUP as u8);
            let is_here = Lanes(simd, simd.widen(indices)).above(first as i16 - 1);
            is_here.select(Lanes(simd, simd.look_up(group, &within)), &*out).store(out);
        }
    }
}
