//! What a chunk shows its neighbours for the length of a tick: where its sources and walls are, and
//! the levels that its faces conduct. The sweep reads this, and so never sees a half-updated chunk.
//!
//! While a band is still in the cache, the sweep writes the next tick's into a second copy.

use std::sync::OnceLock;

use emberfield_layout::{BANDS, Bands, Channel, Chunk, EDGE, LocalCell, Mask, Row};

use super::classify::stir_of;
use super::faces::{Faces, rim_row};
use super::facts::{Conditions, Facts};
use super::sets::BandSets;
use crate::cells::Stir;
use crate::simd::*;
use crate::tables::{MOST_REACH, Program, SignalKind, set};

#[derive(Debug)]
pub(crate) struct Published {
    /// The signals that any band sends.
    pub signals: u64,
    /// The bands that are up to date.
    bands: Bands,
    /// For each signal, and then for walls.
    sent: Vec<Sent>,
}

#[derive(Debug, Default)]
struct Sent {
    /// Where the sources are.
    live: Stir,
    masks: Option<Box<Masks>>,
    faces: Option<Box<Faces>>,
    /// Worked out for the first body that asks.
    shadow: OnceLock<u64>,
}

/// The lanes at one end of a mask that can reach the next chunk.
pub(super) type End = [i16; MOST_REACH];

/// A mask for each band.
#[derive(Debug)]
pub(crate) struct Masks {
    pub bands: [Mask; BANDS],
    /// Their west ends and their east ends again, so that a neighbour finds those of a slab in one cache line.
    pub ends: [[End; BANDS]; 2],
}

impl Masks {
    pub const NONE: Self = Self { bands: [Mask::NONE; BANDS], ends: [[[0; MOST_REACH]; BANDS]; 2] };

    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self::NONE)
    }
}

impl Sent {
    #[inline(always)]
    fn set<S: Simd>(&mut self, band: usize, sources: Option<Lanes<S>>, reach: usize) {
        self.live.replace(band, if let Some(cells) = sources { stir_of(band, cells, reach) } else { Stir::default() });
        if let Some(sources) = sources {
            let Masks { bands, ends: [west, east] } = &mut **self.masks.get_or_insert_with(Masks::new);
            prefetch(&bands[band], 3);
            sources.store(&mut bands[band].0);
            [west[band], .., east[band]] = bytemuck::cast::<_, [End; EDGE / MOST_REACH]>(sources.to_array());
        }
    }
}

impl Published {
    pub fn new(program: &Program) -> Box<Self> {
        Box::new(Self {
            signals: 0,
            bands: Bands::NONE,
            sent: Vec::from_fn(program.signals.len() + 1, |_| Sent::default()),
        })
    }

    /// The bands that send `signal`. The number after the last signal's stands for walls.
    #[inline(always)]
    pub fn live(&self, signal: usize) -> Bands {
        self.sent[signal].live.bands
    }

    /// The bands that `signal` may reach in the same layers of the chunk `x` east and `z` south.
    #[inline(always)]
    pub fn toward(&self, signal: usize, x: i32, z: i32) -> Bands {
        self.sent[signal].live.toward(x, z)
    }

    /// The bands whose sources are within reach of the chunk `x` east and `z` south, and the masks of all.
    #[inline(always)]
    pub fn facing(&self, signal: usize, x: i32, z: i32) -> Option<(Bands, &Masks)> {
        // Most neighbours send nothing, which this tells without fetching their entry.
        let sent = (signal == self.sent.len() - 1 || Bands(self.signals).has(signal)).then(|| &self.sent[signal])?;
        Some((sent.live.facing(x, z), sent.masks.as_deref()?))
    }

    /// The cells of a band that send `signal`, if there are any.
    #[inline(always)]
    pub fn sources(&self, signal: usize, band: usize) -> Option<&Mask> {
        let sent = &self.sent[signal];
        sent.masks.as_ref().filter(|_| sent.live.bands.has(band)).map(|masks| &masks.bands[band % BANDS])
    }

    /// The [`shadow`](emberfield_layout::LocalBox::shadow) of the cells that send `signal`.
    #[inline(always)]
    pub fn shadow(&self, signal: usize) -> u64 {
        *self.sent[signal].shadow.get_or_init(|| {
            let mut halves = [Mask::NONE; 2];
            for band in self.live(signal) {
                halves[band % 2] |= *self.sources(signal, band).unwrap_or(&Mask::NONE);
            }
            halves[0].shadow() << 4 | halves[1].shadow()
        })
    }

    /// Whether a cell is a wall, if its band is here.
    #[inline(always)]
    pub fn is_wall(&self, cell: LocalCell) -> Option<bool> {
        let walls = self.bands.has(cell.band()).then(|| self.sources(self.sent.len() - 1, cell.band()))?;
        Some(walls.is_some_and(|walls| walls.has(cell.row(), cell.x())))
    }

    /// The levels of a flow's sources on the chunk's faces.
    #[inline(always)]
    pub fn faces(&self, signal: usize) -> Option<&Faces> {
        self.sent[signal].faces.as_deref()
    }

    /// Writes the bands that the sweep has not, and withdraws those that are out of date.
    #[inline(always)]
    pub fn complete<S: Simd>(&mut self, simd: S, program: &Program, chunk: &Chunk, facts: &mut Facts) {
        for band in facts.needed & !facts.published {
            self.write(simd, program, chunk, band, (&facts.conditions.get(band)[0], facts.sets.get(band)));
        }
        facts.published |= facts.needed;
        (self.signals, self.bands) = (0, facts.published);
        for (number, sent) in self.sent.iter_mut().enumerate() {
            (sent.live, sent.shadow) = (sent.live.within(facts.published), OnceLock::new());
            sent.faces.iter_mut().for_each(|faces| faces.live = sent.live.bands);
            if number < program.signals.len() {
                self.signals |= u64::from(sent.live.bands.some()) << number;
            }
        }
    }

    /// Writes one band.
    #[inline(never)]
    pub fn write<S: Simd>(
        &mut self,
        simd: S,
        program: &Program,
        chunk: &Chunk,
        band: usize,
        (conditions, sets): (&Conditions, BandSets<'_>),
    ) {
        apart!(simd, {
            for (signal, sent) in program.signals.iter().zip(&mut self.sent) {
                let flow = if let SignalKind::Flow(channel) = signal.kind { Some(channel) } else { None };
                let sources = match flow.is_none_or(|channel| chunk[channel].used().has(band)) {
                    true => conditions.select(simd, sets, signal.source),
                    false => None,
                };
                sent.set(band, sources, program.reach);
                if let (Some(sources), Some(channel)) = (sources, flow) {
                    let sides = &conditions.level_sides[channel as usize - 1];
                    show_faces(simd, (chunk, channel, band), sources, sides, sent.faces.get_or_insert_with(Faces::new));
                }
            }
            self.sent[program.signals.len()].set(band, load(simd, &sets[set::WALL].0).if_any(), program.reach);
        });
    }

    pub fn memory(&self) -> usize {
        let each =
            |sent: &Sent| sent.masks.as_deref().map_or(0, size_of_val) + sent.faces.as_deref().map_or(0, size_of_val);
        self.sent.iter().map(each).sum()
    }
}

/// In both lanes of each pair, the bit that stands for the row with that pair's number.
const ROW_BITS: Row = {
    let (mut bits, mut lane) = ([0; EDGE], 0);
    while lane < EDGE {
        bits[lane] = (0x8000_u16 >> (lane / 2)) as i16;
        lane += 1;
    }
    bits
};

#[inline(always)]
fn show_faces<S: Simd>(
    simd: S,
    (chunk, channel, band): (&Chunk, Channel, usize),
    sources: Lanes<S>,
    sides: &Row,
    faces: &mut Faces,
) {
    let (levels, rim, mask) = (chunk[channel].band(band), rim_row(band), to_mask(sources));
    let on_sides = (splat_pair(simd, [mask.0[0], mask.0[EDGE - 1]]) & &ROW_BITS).equals(&ROW_BITS);
    prefetch(&faces.sides[band], 2);
    (on_sides & sides).store(&mut faces.sides[band]);
    prefetch(faces.rim_mut(band), 1);
    (((sources << rim as u32) >> 15) & &levels.0[rim]).store(faces.rim_mut(band));
    if let Some(cap) = Faces::cap_of(band) {
        super::flow::keep_only(simd, levels, &mask, &mut faces.caps[cap].0);
    }
}
