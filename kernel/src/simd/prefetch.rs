//! Asking for memory before it is needed. Bands are too short for the processor to notice the need by itself,
//! and a long run of requests stalls it as badly as no request, so they are spread among the arithmetic.

use emberfield_layout::Bands;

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
    /// The address of each, with a bit for each of its lines that is wanted.
    blocks: [(usize, u8); 256],
    /// The first that is yet to be asked for, and the place after the last. Both go round.
    first: u8,
    end: u8,
    /// Blocks to ask for at each stop, and those that are due, in 256ths.
    pace: usize,
    due: usize,
}

impl Default for Wanted {
    fn default() -> Self {
        Self { blocks: [(0, 0); 256], first: 0, end: 0, pace: 0, due: 0 }
    }
}

impl Wanted {
    /// Adds an item, as far as its 32nd line.
    #[inline(always)]
    pub fn add<T: ?Sized>(&mut self, item: &T) {
        self.add_lines(item, u32::MAX.unbounded_shr(32_u32.saturating_sub(size_of_val(item).div_ceil(LINE) as u32)));
    }

    /// Adds the lines of an item whose bits are set.
    #[inline(always)]
    pub fn add_lines<T: ?Sized>(&mut self, item: &T, mut lines: u32) {
        let mut start = std::ptr::from_ref(item).addr();
        while lines != 0 {
            self.blocks[usize::from(self.end)] = (start, lines as u8);
            (self.end, start, lines) = (self.end.wrapping_add(1), start + BLOCK * LINE, lines >> BLOCK);
        }
    }

    /// Shares out all that is wanted among about this many calls of [`fetch_some`](Self::fetch_some).
    #[inline(always)]
    pub fn spread_over(&mut self, stops: usize) {
        self.pace = (256 * u32::from(self.end.wrapping_sub(self.first))).div_ceil(stops.max(1) as u32) as usize;
    }

    #[inline(always)]
    pub fn fetch_some(&mut self) {
        self.due += self.pace;
        if self.due < 256 {
            return;
        }
        for _ in 0..(self.due / 256).min(self.end.wrapping_sub(self.first).into()) {
            let (start, lines) = self.blocks[usize::from(self.first)];
            let fetch = |line| prefetch(std::ptr::without_provenance::<u8>(start), line);
            if lines == u8::MAX {
                (0..BLOCK).for_each(fetch)
            } else {
                Bands(lines.into()).for_each(fetch)
            }
            self.first = self.first.wrapping_add(1);
        }
        self.due %= 256;
    }

    pub fn clear(&mut self) {
        self.first = self.end;
    }
}
