//! What is worked out about a chunk's cells and kept from tick to tick while it is near activity.
//!
//! All of it follows from the cells and the rules. It is never saved or hashed.

use emberfield_layout::{BANDS, Band, Bands, EDGE, Lane, LocalCell, Mask, ROWS, Row};

use crate::cells::Stir;
use crate::event::Turned;
use crate::simd::prefetch;
use crate::tables::Match;
use crate::{State, States};

/// A fixed number of items for each band, allocated when the band is first written.
#[derive(Debug)]
pub(crate) struct Shelf<T> {
    places: [u8; BANDS],
    placed: Bands,
    items: Vec<T>,
    each: usize,
}

impl<T: Clone + Default> Shelf<T> {
    pub fn new(each: usize) -> Self {
        Self { places: [0; BANDS], placed: Bands::NONE, items: Vec::new(), each }
    }

    /// Makes room for `bands` in one allocation.
    pub fn reserve(&mut self, bands: Bands) {
        let missing = bands & !self.placed;
        if missing.some() {
            self.items.reserve_exact(missing.size() * self.each);
            for band in missing {
                self.places[band] = self.placed.size() as u8;
                self.placed.set(band, true);
            }
            self.items.resize(self.placed.size() * self.each, T::default());
        }
    }

    #[inline(always)]
    pub fn get(&self, band: usize) -> &[T] {
        debug_assert!(self.placed.has(band));
        &self.items[usize::from(self.places[band]) * self.each..][..self.each]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, band: usize) -> &mut [T] {
        debug_assert!(self.placed.has(band));
        &mut self.items[usize::from(self.places[band]) * self.each..][..self.each]
    }

    pub fn memory(&self) -> usize {
        self.items.capacity() * size_of::<T>()
    }
}

/// A band's first column of cells and then its last, in one row, so that neighbours need not read it all.
#[inline(always)]
pub(crate) fn sides(band: &Band) -> Row {
    let mut sides = [0; EDGE];
    for row in 0..ROWS {
        (sides[row], sides[ROWS + row]) = (band.0[row][0], band.0[row][EDGE - 1]);
    }
    sides
}

/// Which row of a band lies on a face of the chunk.
#[inline(always)]
pub(crate) fn rim_row(band: usize) -> usize {
    band % 2 * (ROWS - 1)
}

/// What heat needs from the edges of a band.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Edges {
    pub heat_sides: Row,
    pub conductivity_sides: Row,
    pub conductivity_rim: Row,
    /// The cells that are off ambient.
    pub warm: Mask,
    /// The lowest and the highest heat.
    pub heat_range: [i16; 2],
}

/// The conditions of each cell of a band.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conditions {
    pub states: [Mask; State::ALL.len()],
    pub melting: Mask,
    pub freezing: Mask,
    pub protected: Mask,
    /// The [`sides`] of its water, charge and poison, where it has any.
    pub level_sides: [Row; 3],
}

impl Conditions {
    #[inline(always)]
    pub fn state(&self, state: State) -> Mask {
        self.states[state as usize]
    }

    #[inline(always)]
    pub fn any_of(&self, states: States) -> Mask {
        let mut cells = Mask::NONE;
        for state in Bands(states.0.into()) {
            cells |= self.states[state % State::ALL.len()];
        }
        cells
    }

    /// The cells that match, given the band's mask of each set of materials.
    #[inline(always)]
    pub fn select(&self, sets: &[Mask], wanted: Match) -> Mask {
        let cells = sets[wanted.set] & !self.any_of(wanted.none_of);
        if wanted.any_of.is_empty() { cells } else { cells & self.any_of(wanted.any_of) }
    }
}

/// One value for each cell on the six faces of a chunk.
#[derive(Debug)]
pub(crate) struct Faces {
    /// The bands whose values are here. Those of the others are zero.
    pub live: Bands,
    /// For each band, its [`sides`] and its rim.
    pub edges: [[Row; 2]; BANDS],
    /// The two lowest bands and the two highest.
    pub caps: [Band; 4],
}

impl Faces {
    pub fn new() -> Box<Self> {
        Box::new(Self { live: Bands::NONE, edges: [[[0; EDGE]; 2]; BANDS], caps: [Band::default(); 4] })
    }

    /// Whether a band lies on the top or the bottom face, and if so its place in `caps`.
    #[inline(always)]
    pub fn cap_of(band: usize) -> Option<usize> {
        (!(2..BANDS - 2).contains(&band)).then_some(band % 4)
    }
}

/// The steps to the chunks that share a face: west, east, north, south, below and above.
pub(crate) const FACE_STEPS: [[i32; 3]; 6] = [[-1, 0, 0], [1, 0, 0], [0, 0, -1], [0, 0, 1], [0, -1, 0], [0, 1, 0]];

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

    /// The bands that have a value other than zero beside them, at most.
    pub fn touched(&self) -> Bands {
        let [west, east, north, south, below, above] =
            self.faces.map(|faces| faces.map_or(Bands::NONE, |faces| faces.live));
        west | east
            | (north & Bands::SOUTH | south & Bands::NORTH).other_halves()
            | Bands(below.0 >> 62 | above.0 << 62)
    }

    #[inline(always)]
    fn face(&self, face: usize, band: usize) -> Option<&'a Faces> {
        self.faces[face].filter(|faces| faces.live.has(band))
    }

    /// The values west of a band's rows, for `side` 0, or east of them, for 1.
    #[inline(always)]
    pub fn side(&self, band: usize, side: usize) -> &'a [i16; ROWS] {
        let sides = self.face(side, band).map_or(&i16::ZERO.0[0], |faces| &faces.edges[band][0]);
        &sides.as_chunks().0[(side ^ self.opposite) & 1]
    }

    /// The values beyond a band's rim.
    #[inline(always)]
    pub fn rim(&self, band: usize) -> &'a Row {
        let theirs = band ^ self.opposite & 1;
        self.face(2 + band % 2, theirs).map_or(&i16::ZERO.0[0], |faces| &faces.edges[theirs][1])
    }

    /// The values below one of the lowest bands, or above one of the highest.
    #[inline(always)]
    pub fn cap(&self, band: usize) -> &'a Band {
        let theirs = band ^ self.opposite & (BANDS - 2);
        self.face(4 + band / (BANDS / 2), theirs).map_or(i16::ZERO, |faces| &faces.caps[theirs % 4])
    }
}

/// What a body sends to one cell on this tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodySignal {
    pub cell: LocalCell,
    pub signal: u8,
    pub value: i16,
}

/// What a chunk's sweep leaves for the rest of the tick.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub stir: Stir,
    /// Bands that must be swept again, though nothing round them need be.
    pub restless: Bands,
    pub written: bool,
    pub looks_changed: bool,
    pub materials_changed: bool,
    /// The changes of material, if anyone is listening.
    pub turned: Vec<Turned>,
    /// Explosives that are burning or electrified.
    pub triggered: Vec<LocalCell>,
}

#[derive(Debug)]
pub(crate) struct Facts {
    /// The bands that this tick sweeps.
    pub active: Bands,
    /// The bands that this tick reads.
    pub needed: Bands,
    /// The bands whose `sets` and edge conductivities are up to date.
    pub sorted: Bands,
    /// The bands in which all else is up to date.
    pub known: Bands,
    /// The bands whose published signals are up to date, once those of `to_publish` have been written.
    pub published: Bands,
    pub to_publish: Bands,
    /// Those of the known bands that have a cell off ambient.
    pub warm: Bands,
    /// Nothing but heat can happen here, so only `edges` is kept.
    pub plain: bool,
    pub edges: Shelf<Edges>,
    pub conditions: Shelf<Conditions>,
    pub sets: Shelf<Mask>,
    /// The cells that are open to the sky, while that matters.
    pub exposed: Option<Box<[Mask; BANDS]>>,
    /// The heat that crosses the boundary, which a chunk of the first colour leaves for the second.
    pub flux: Option<Box<Faces>>,
    pub from_bodies: Vec<BodySignal>,
    pub outcome: Outcome,
}

impl Facts {
    pub fn new(set_words: usize) -> Box<Self> {
        Box::new(Self {
            active: Bands::NONE,
            needed: Bands::NONE,
            sorted: Bands::NONE,
            known: Bands::NONE,
            published: Bands::NONE,
            to_publish: Bands::NONE,
            warm: Bands::NONE,
            plain: false,
            edges: Shelf::new(1),
            conditions: Shelf::new(1),
            sets: Shelf::new(set_words * ROWS),
            exposed: None,
            flux: None,
            from_bodies: Vec::new(),
            outcome: Outcome::default(),
        })
    }

    #[inline]
    pub fn forget(&mut self, bands: Bands) {
        self.sorted &= !bands;
        self.known &= !bands;
    }

    pub fn forget_values(&mut self, and_materials: bool) {
        self.known = Bands::NONE;
        self.forget(if and_materials { Bands::ALL } else { Bands::NONE });
    }

    pub fn forget_sky(&mut self) {
        (self.exposed, self.known) = (None, Bands::NONE);
    }

    /// Asks for what is kept about a band.
    #[inline(always)]
    pub fn prefetch(&self, band: usize) {
        prefetch(&self.conditions.get(band)[0]);
        prefetch(&self.sets.get(band)[..ROWS]);
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>()
            + self.edges.memory()
            + self.conditions.memory()
            + self.sets.memory()
            + self.exposed.as_deref().map_or(0, size_of_val)
            + self.flux.as_deref().map_or(0, size_of_val)
    }
}
