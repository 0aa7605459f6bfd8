//! Asking for memory before it is needed. Bands are too short for the processor to notice the need by itself,
//! and a long run of requests stalls it as badly as no request, so they are spread among the arithmetic.

const LINE: usize = 64;
/// Lines that can be asked for at once without waiting.
const BLOCK: usize = 8;

/// Asks for the cache line that is `lines` past `start`, which need not point at anything.
#[inline(always)]
pub(crate) fn prefetch<T>(start: *const T, lines: usize) {
    let line = start.cast::<i8>().wrapping_add(lines * LINE);
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 processor has the instruction, which reads nothing and never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = line;
}

/// Asks for the whole of a small item, which may straddle two lines.
#[inline(always)]
pub(crate) fn prefetch_item<T>(items: &[T], index: usize) {
    let item = items.as_ptr().wrapping_add(index);
    prefetch(item, 0);
    prefetch(item.wrapping_byte_add(size_of::<T>() - 1), 0);
}

/// Gives `each` every item, having given it to `ask` some items earlier.
#[inline(always)]
pub(crate) fn looking_ahead<T>(
    items: impl Iterator<Item = T> + Clone,
    mut ask: impl FnMut(T),
    mut each: impl FnMut(T),
) {
    let mut ahead = items.clone();
    ahead.by_ref().take(BLOCK).for_each(&mut ask);
    for item in items {
        ahead.next().map(&mut ask);
        each(item);
    }
}

/// Blocks of memory that will soon be read, soonest first.
pub(crate) struct Wanted {
    /// The first address of each, and the lines from there to the end of its item.
    blocks: [[usize; 2]; 256],
    /// The first that is yet to be asked for, and the place after the last. Both go round.
    first: u8,
    end: u8,
}

impl Default for Wanted {
    fn default() -> Self {
        Self { blocks: [[0; 2]; 256], first: 0, end: 0 }
    }
}

impl Wanted {
    #[inline(always)]
    pub fn add<T: ?Sized>(&mut self, item: &T) {
        self.add_between(item, item);
    }

    /// Adds all from one item to the end of another.
    #[inline(always)]
    pub fn add_between<T: ?Sized, U: ?Sized>(&mut self, first: &T, last: &U) {
        let (start, length) = (std::ptr::from_ref(first).addr(), size_of_val(last));
        let lines = (std::ptr::from_ref(last).addr() - start + length).div_ceil(LINE);
        for line in (0..lines).step_by(BLOCK) {
            self.blocks[usize::from(self.end)] = [start + line * LINE, lines - line];
            self.end = self.end.wrapping_add(1);
        }
    }

    /// Asks for a little of it.
    #[inline(always)]
    pub fn fetch_some(&mut self) {
        if self.first != self.end {
            let [start, lines] = self.blocks[usize::from(self.first)];
            (0..BLOCK)
                .take_while(|&line| line < lines)
                .for_each(|line| prefetch(std::ptr::without_provenance::<u8>(start), line));
            self.first = self.first.wrapping_add(1);
        }
    }

    pub fn clear(&mut self) {
        self.first = self.end;
    }
}
