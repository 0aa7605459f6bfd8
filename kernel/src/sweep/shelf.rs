//! Scratch space for only those bands of a chunk that need it.

use emberfield_layout::{BANDS, Bands};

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

    /// Gives every band other items: copies of those that it has at `old` places.
    pub fn rearrange(&mut self, old: impl ExactSizeIterator<Item = usize> + Clone) {
        let mut items = Vec::with_capacity(self.placed.size() * old.len());
        for band in self.items.chunks(self.each) {
            items.extend(old.clone().map(|place| band[place].clone()));
        }
        (self.items, self.each) = (items, old.len());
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
