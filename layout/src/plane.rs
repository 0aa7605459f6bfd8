//! One value for each cell of a chunk, stored only where it varies.
//!
//! A plane of zeros owns nothing. Otherwise it has one filler band, and a band of its own wherever
//! it has been written. Clones share their storage until one of them is written.

use triomphe::Arc;

use crate::{BANDS, Band, Bands, Lane, LocalCell};

/// One channel of a chunk.
#[derive(Clone, Debug, Default)]
pub struct Plane<T: Lane = i16>(Option<Arc<Pool<T>>>);

#[derive(Clone, Debug)]
struct Pool<T> {
    stored: Bands,
    /// The value of every cell of the filler.
    filler: T,
    /// Where each band is in `parts`, with [`ADDED`] for the second. Place 0 is the filler.
    places: [u8; BANDS],
    /// The bands that it was made with, and those added since, so that adding one does not move all the rest.
    parts: [Vec<Band<T>>; 2],
}

const ADDED: u8 = 128;

/// The part that a place is in, and the index there.
#[inline]
fn split(place: u8) -> (usize, usize) {
    (usize::from(place / ADDED), usize::from(place % ADDED))
}

impl<T: Lane> Pool<T> {
    fn new(filler: T, bands: Bands, cells: impl Fn(usize) -> Band<T>) -> Self {
        let (mut places, mut first) = ([0; BANDS], Vec::with_capacity(1 + bands.size()));
        first.push(Band::splat(filler));
        for band in bands {
            places[band] = first.len() as u8;
            first.push(cells(band));
        }
        Self { stored: bands, filler, places, parts: [first, Vec::new()] }
    }

    #[cold]
    fn store(&mut self, missing: Bands) {
        let [_, added] = &mut self.parts;
        if added.len() + missing.size() > added.capacity() {
            added.reserve_exact((missing.size() + added.len() / 2).min((!self.stored).size()));
        }
        for (band, place) in missing.zip(ADDED + added.len() as u8..) {
            self.places[band] = place;
        }
        added.extend((0..missing.size()).map(|_| Band::splat(self.filler)));
        self.stored |= missing;
    }

    fn capacity(&self) -> usize {
        self.parts[0].capacity() + self.parts[1].capacity()
    }
}

impl<T: Lane> Plane<T> {
    /// A plane with `value` in every cell.
    pub fn uniform(value: T) -> Self {
        Self((value != T::default()).then(|| Arc::new(Pool::new(value, Bands::NONE, |_| *T::ZERO))))
    }

    /// Whether it owns storage. If not, every cell is zero.
    #[inline]
    pub fn exists(&self) -> bool {
        self.0.is_some()
    }

    /// The bands that have storage of their own. All others hold [`filler`](Self::filler).
    #[inline]
    pub fn stored(&self) -> Bands {
        self.0.as_ref().map_or(Bands::NONE, |pool| pool.stored)
    }

    /// The value throughout each band that is not stored.
    #[inline]
    pub fn filler(&self) -> T {
        self.0.as_ref().map_or(T::default(), |pool| pool.filler)
    }

    /// The bands that may hold something other than zero.
    #[inline]
    pub fn used(&self) -> Bands {
        if self.filler() == T::default() { self.stored() } else { Bands::ALL }
    }

    /// Reads a band.
    #[inline]
    pub fn band(&self, band: usize) -> &Band<T> {
        self.0.as_ref().map_or(T::ZERO, |pool| {
            let (part, index) = split(pool.places[band]);
            &pool.parts[part][index]
        })
    }

    /// The address of what says where its bands are, to prefetch.
    #[inline]
    pub fn index_address(&self) -> *const u8 {
        // A null address is in no page, so no translation of it could be cached.
        self.0.as_ref().map_or(std::ptr::from_ref(T::ZERO).cast(), |pool| Arc::as_ptr(pool).cast())
    }

    /// The address that [setting](Self::set) a cell reads, to prefetch.
    #[inline]
    pub fn address_of(&self, cell: LocalCell) -> *const T {
        let band = std::hint::select_unpredictable(self.stored().has(cell.band()), self.band(cell.band()), T::ZERO);
        &band.0[cell.row()][cell.x()]
    }

    /// Reads a cell.
    #[inline]
    pub fn get(&self, cell: LocalCell) -> T {
        self.band(cell.band()).0[cell.row()][cell.x()]
    }

    /// Gives `bands` storage of their own, in one allocation.
    #[inline]
    pub fn store(&mut self, bands: Bands) {
        if (bands & !self.stored()).some() {
            self.pool_with(bands);
        }
    }

    /// A band to write to.
    #[inline]
    pub fn band_mut(&mut self, band: usize) -> &mut Band<T> {
        let pool = self.pool_with(Bands::one(band));
        let (part, index) = split(pool.places[band]);
        &mut pool.parts[part][index]
    }

    /// A band to write to, and a different one to read.
    #[inline]
    pub fn band_mut_with(&mut self, band: usize, other: usize) -> (&mut Band<T>, &Band<T>) {
        let pool = self.pool_with(Bands::one(band));
        let ([first, added], written, read) = (&mut pool.parts, split(pool.places[band]), split(pool.places[other]));
        let (ours, others) = if written.0 == 0 { (first, added) } else { (added, first) };
        if written.0 != read.0 {
            return (&mut ours[written.1], &others[read.1]);
        }
        let [written, read] =
            ours.get_disjoint_mut([written.1, read.1]).expect("a stored band shares its place with none");
        (written, read)
    }

    /// Writes a cell. Writing the value that it has copies and allocates nothing.
    #[inline]
    pub fn set(&mut self, cell: LocalCell, value: T) {
        self.set_run(cell, 1, value);
    }

    /// The same for `length` cells of a row, from `first` on.
    #[inline(always)]
    pub fn set_run(&mut self, first: LocalCell, length: usize, value: T) {
        let (band, row, lanes) = (first.band(), first.row(), first.x()..first.x() + length);
        let differs = match self.stored().has(band) {
            true => self.band(band).0[row][lanes.clone()].iter().any(|&cell| cell != value),
            false => self.filler() != value,
        };
        if differs {
            self.band_mut(band).0[row][lanes].fill(value);
        }
    }

    #[inline]
    fn pool_with(&mut self, bands: Bands) -> &mut Pool<T> {
        let pool = Arc::make_mut(self.0.get_or_insert_with(|| Arc::new(Pool::new(T::default(), bands, |_| *T::ZERO))));
        let missing = bands & !pool.stored;
        if missing.some() {
            pool.store(missing);
        }
        pool
    }

    /// Gives back the storage of bands that need none. Bands outside `present` are forgotten.
    pub fn shrink(&mut self, present: Bands) {
        let Some(pool) = &self.0 else { return };
        let uniform: [Option<T>; BANDS] =
            std::array::from_fn(|band| match (present.has(band), pool.stored.has(band)) {
                (false, _) => None,
                (true, false) => Some(pool.filler),
                (true, true) => self.band(band).uniform(),
            });
        let votes = |value: T| uniform.iter().filter(|&&band| band == Some(value)).count();
        let rivals = [uniform.iter().flatten().next(), uniform.iter().flatten().next_back(), Some(&T::default())];
        let filler = rivals.into_iter().flatten().copied().max_by_key(|&value| votes(value)).unwrap_or_default();
        let mut kept = Bands::NONE;
        for band in present {
            kept.set(band, uniform[band] != Some(filler));
        }
        if !kept.some() {
            *self = Self::uniform(filler);
        } else if filler != pool.filler || pool.capacity() > 1 + kept.size() {
            self.0 = Some(Arc::new(Pool::new(filler, kept, |band| *self.band(band))));
        }
    }

    /// Whether both are clones of one plane, neither written since.
    pub fn shares_storage_with(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    /// Bytes on the heap.
    pub fn memory(&self) -> usize {
        self.0.as_ref().map_or(0, |pool| size_of::<Pool<T>>() + pool.capacity() * size_of::<Band<T>>())
    }
}
