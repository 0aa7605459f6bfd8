//! What a chunk shows its neighbours for the length of a tick: where its sources and walls are, and
//! the levels that its faces conduct. The sweep reads this, and so never sees a half-updated chunk.

use emberfield_layout::{Bands, Channel, Chunk, EDGE, Mask, ROWS};

use super::facts::{Faces, Facts, Shelf, rim_row};
use crate::simd::*;
use crate::tables::{Program, SignalKind, set};

#[derive(Debug)]
pub(crate) struct Published {
    /// The signals that any band sends.
    pub signals: u64,
    /// For each signal and then for walls, the bands that have any.
    live: Vec<Bands>,
    masks: Shelf<Mask>,
    faces: Vec<Option<Box<Faces>>>,
}

impl Published {
    pub fn new(program: &Program) -> Box<Self> {
        let signals = program.signals.len();
        let faces = std::iter::repeat_with(|| None).take(signals).collect();
        Box::new(Self { signals: 0, live: vec![Bands::NONE; signals + 1], masks: Shelf::new(signals + 1), faces })
    }

    /// The bands that send `signal`. The number after the last signal's stands for walls.
    #[inline(always)]
    pub fn live(&self, signal: usize) -> Bands {
        self.live[signal]
    }

    /// The cells of a band that send `signal`, if there are any.
    #[inline(always)]
    pub fn sources(&self, signal: usize, band: usize) -> Option<&Mask> {
        self.live[signal].has(band).then(|| &self.masks.get(band)[signal])
    }

    /// The levels of a flow's sources on the chunk's faces.
    pub fn faces(&self, signal: usize) -> Option<&Faces> {
        self.faces[signal].as_deref()
    }

    #[inline(always)]
    pub fn update<S: Simd>(&mut self, simd: S, program: &Program, chunk: &Chunk, facts: &Facts) {
        self.masks.reserve(facts.to_publish);
        let mut ahead = facts.to_publish.skip(2);
        for band in facts.to_publish {
            if let Some(next) = ahead.next() {
                facts.prefetch(next);
                prefetch(self.masks.get(next));
                for plane in chunk.planes[1..4].iter().filter(|plane| plane.exists()) {
                    prefetch(&plane.band(next).0[rim_row(next)]);
                }
            }
            let (conditions, sets) = (&facts.conditions.get(band)[0], facts.sets.get(band));
            let masks = self.masks.get_mut(band);
            for (number, signal) in program.signals.iter().enumerate() {
                masks[number] = conditions.select(sets, signal.source);
                let mut sends = any(simd, &masks[number]);
                if let SignalKind::Flow(channel) = signal.kind {
                    sends &= chunk[channel].used().has(band);
                    if sends {
                        let faces = self.faces[number].get_or_insert_with(Faces::new);
                        let sides = &conditions.level_sides[channel as usize - 1];
                        show_faces(simd, (chunk, channel, band), &masks[number], sides, faces);
                    }
                }
                self.live[number].set(band, sends);
            }
            masks[program.signals.len()] = sets[set::WALL];
            self.live[program.signals.len()].set(band, any(simd, &sets[set::WALL]));
        }
        self.live.iter_mut().for_each(|live| *live &= facts.published);
        self.signals = 0;
        for (number, (faces, &live)) in self.faces.iter_mut().zip(&self.live).enumerate() {
            self.signals |= u64::from(live.some()) << number;
            faces.iter_mut().for_each(|faces| faces.live = live);
        }
    }

    pub fn memory(&self) -> usize {
        self.masks.memory() + self.faces.iter().flatten().count() * size_of::<Faces>()
    }
}

#[inline(always)]
fn show_faces<S: Simd>(
    simd: S,
    (chunk, channel, band): (&Chunk, Channel, usize),
    sources: &Mask,
    sides: &[i16; EDGE],
    faces: &mut Faces,
) {
    let levels = chunk[channel].band(band);
    let [shown_sides, shown_rim] = &mut faces.edges[band];
    for (side, x) in [0, EDGE - 1].into_iter().enumerate() {
        for row in 0..ROWS {
            shown_sides[side * ROWS + row] = if sources.has(row, x) { sides[side * ROWS + row] } else { 0 };
        }
    }
    let rim = rim_row(band);
    (load(simd, &levels.0[rim]) & ((load(simd, &sources.0) << rim as u32) >> 15)).store(shown_rim);
    if let Some(cap) = Faces::cap_of(band) {
        super::flow::keep_only(simd, levels, sources, &mut faces.caps[cap]);
    }
}
