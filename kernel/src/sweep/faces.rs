//! Values on the faces of a chunk, kept apart so that a neighbour need not read the whole of each band.

use emberfield_layout::{BANDS, Band, Bands, EDGE, Lane, ROWS, Row};

use crate::simd::*;

/// The steps to the chunks that share a face: west, east, north, south, below and above.
pub(crate) const FACE_STEPS: [[i32; 3]; 6] = [[-1, 0, 0], [1, 0, 0], [0, 0, -1], [0, 0, 1], [0, -1, 0], [0, 1, 0]];

/// The bands of a chunk that share a face with some bands of the chunks at [`FACE_STEPS`].
#[inline(always)]
pub(crate) fn touching([west, east, north, south, below, above]: [Bands; 6]) -> Bands {
    west | east | (north & Bands::SOUTH | south & Bands::NORTH).other_halves() | Bands(below.0 >> 62 | above.0 << 62)
}

/// The first and the last cell of each row of a band, in pairs.
#[inline(always)]
pub(crate) fn sides(band: &Band, out: &mut Row) {
    // Each row's last cell is next to the following row's first, so they are copied together.
    let cells = band.cells();
    for row in 1..ROWS {
        out[2 * row - 1..][..2].copy_from_slice(&cells[row * EDGE - 1..][..2]);
    }
    (out[0], out[EDGE - 1]) = (cells[0], cells[ROWS * EDGE - 1]);
}

/// Takes the first of each pair of lanes from one row, and the second from another.
#[inline(always)]
pub(crate) fn pair_up<S: Simd>(simd: S, first: Lanes<S>, second: Lanes<S>) -> Lanes<S> {
    splat_pair(simd, [-1, 0]).select(first, second)
}

/// Exchanges the two lanes of each pair.
#[inline(always)]
pub(crate) fn swap_pairs<S: Simd>(simd: S, pairs: Lanes<S>) -> Lanes<S> {
    pair_up(simd, pairs.east_of(0), pairs.west_of(0))
}

/// Which row of a band lies on a face of the chunk.
#[inline(always)]
pub(crate) fn rim_row(band: usize) -> usize {
    band % 2 * (ROWS - 1)
}

/// One value for each cell on the six faces of a chunk.
#[derive(Debug)]
pub(crate) struct Faces {
    /// The bands whose values are here. Those of the others are zero.
    pub live: Bands,
    /// For each of [`FACE_STEPS`], those that may have a value other than zero on that face.
    pub marked: [Bands; 6],
    /// The [`sides`] of each band.
    pub sides: [Row; BANDS],
    /// The rims of the northern bands, and those of the southern.
    rims: [[Row; BANDS / 2]; 2],
    /// The two lowest bands and the two highest, where they are marked.
    pub caps: [Band; 4],
}

impl Faces {
    pub fn new() -> Box<Self> {
        let (sides, rims) = ([[0; EDGE]; BANDS], [[[0; EDGE]; BANDS / 2]; 2]);
        Box::new(Self { live: Bands::NONE, marked: [Bands::ALL; 6], sides, rims, caps: [Band::default(); 4] })
    }

    #[inline(always)]
    pub fn rim_mut(&mut self, band: usize) -> &mut Row {
        &mut self.rims[band % 2][band / 2]
    }

    /// Whether a band lies on the top or the bottom face, and if so its place in `caps`.
    #[inline(always)]
    pub fn cap_of(band: usize) -> Option<usize> {
        (!(2..BANDS - 2).contains(&band)).then_some(band % 4)
    }
}

/// The values on a chunk's boundary, as its neighbours left them or as it did itself.
#[derive(Clone, Copy)]
pub(crate) struct Boundary<'a> {
    faces: [Option<&'a Faces>; 6],
    /// All ones if the faces are the neighbours', whose bands and sides are the opposites of ours.
    opposite: usize,
}

impl<'a> Boundary<'a> {
    pub fn own(faces: &'a Faces) -> Self {
        Self { faces: [Some(faces); 6], opposite: 0 }
    }

    pub fn of_neighbours(faces: [Option<&'a Faces>; 6]) -> Self {
        Self { faces, opposite: usize::MAX }
    }

    /// The bands that may have a neighbour's value other than zero beside them.
    #[inline(always)]
    pub fn touched(&self) -> Bands {
        let marked = |face: usize| self.faces[face].map_or(Bands::NONE, |faces| faces.live & faces.marked[face ^ 1]);
        touching([marked(0), marked(1), marked(2), marked(3), marked(4), marked(5)])
    }

    /// The row that `pick` finds on a face, if that has `band`. Those of the next layers are asked for too.
    #[inline(always)]
    fn row(&self, face: usize, band: usize, pick: impl FnOnce(&'a Faces) -> &'a Row) -> &'a Row {
        let row = self.faces[face].filter(|faces| faces.live.has(band)).map_or(&i16::ZERO.0[0], pick);
        prefetch(row, 4);
        row
    }

    /// The value east of each row of a band and the one west of it, in pairs.
    #[inline(always)]
    pub fn beyond_sides<S: Simd>(&self, simd: S, band: usize) -> Lanes<S> {
        let east = load(simd, self.row(1, band, |faces| &faces.sides[band]));
        match self.opposite {
            0 => swap_pairs(simd, east),
            _ => pair_up(simd, east, load(simd, self.row(0, band, |faces| &faces.sides[band]))),
        }
    }

    /// The values beyond a band's rim.
    #[inline(always)]
    pub fn rim(&self, band: usize) -> &'a Row {
        let theirs = band ^ self.opposite & 1;
        self.row(2 + band % 2, theirs, |faces| &faces.rims[theirs % 2][theirs / 2])
    }

    /// The values below one of the lowest bands, or above one of the highest.
    #[inline(always)]
    pub fn cap(&self, band: usize) -> &'a Band {
        let theirs = band ^ self.opposite & (BANDS - 2);
        let face = 4 + band / (BANDS / 2);
        let faces = self.faces[face].filter(|faces| (faces.live & faces.marked[face ^ self.opposite & 1]).has(theirs));
        faces.map_or(i16::ZERO, |faces| &faces.caps[theirs % 4])
    }
}
