//! Animated GIFs. A frame is written as soon as it is drawn, and holds only the pixels that visibly changed.

use std::io::Write;
use std::time::Duration;

use crate::palette::{Palette, TRANSPARENT, distance};
use crate::shot::Shot;
use crate::{Error, Options, Picture, Rgb, Source};

/// A pixel whose true colour has moved no more than this squared distance since it was written is left alone.
const TOLERANCE: u32 = 110;

/// A looping GIF that is being written. Every frame has the framing and the palette of the first.
pub struct Animation<W: Write> {
    shot: Shot,
    palette: Palette,
    encoder: gif::Encoder<W>,
    /// For each pixel, the colour that it was last written for.
    written: Vec<Option<Rgb>>,
    width: usize,
    delay: u16,
}

impl<W: Write> Animation<W> {
    /// Starts a GIF with the world as it is now. Each frame shows for `frame_time`, and for at least 20 ms.
    pub fn start(out: W, source: &dyn Source, options: Options, frame_time: Duration) -> Result<Self, Error> {
        let (shot, first) = Shot::first(source, options)?;
        let palette = Palette::new(&first, &source.looks(), options.view);
        let width = first.width();
        let mut encoder = gif::Encoder::new(out, width as u16, first.height() as u16, palette.colors.as_flattened())?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let written = vec![None; first.pixels.len()];
        let mut animation = Self { shot, palette, encoder, written, width, delay: hundredths(frame_time) };
        animation.write(&first)?;
        Ok(animation)
    }

    /// Adds the world as it is now.
    pub fn add_frame(&mut self, source: &dyn Source) -> Result<(), Error> {
        self.write(&self.shot.next(source))
    }

    /// Ends the GIF, which lingers on its last frame for `hold` before it loops. Returns the writer, flushed.
    pub fn finish(mut self, hold: Duration) -> Result<W, Error> {
        if !hold.is_zero() {
            self.write_rows(&[], hundredths(hold))?;
        }
        let mut out = self.encoder.into_inner()?;
        out.flush()?;
        Ok(out)
    }

    fn write(&mut self, picture: &Picture) -> Result<(), Error> {
        let change = |(&color, written): (&Rgb, &mut Option<Rgb>)| {
            let index = self.palette.index(color);
            // The background is restored exactly, or smoke would leave a stain on it.
            let is_close = |old| self.palette.index(old) == index || (index != 0 && distance(old, color) <= TOLERANCE);
            if written.is_some_and(is_close) {
                return TRANSPARENT;
            }
            *written = Some(color);
            index
        };
        let indices: Vec<_> = picture.pixels.iter().zip(&mut self.written).map(change).collect();
        self.write_rows(&indices, self.delay)
    }

    /// Writes a frame from the first row of `indices` that changes to the last, or one idle pixel if none does.
    fn write_rows(&mut self, indices: &[u8], delay: u16) -> Result<(), Error> {
        let changes = |row: &[u8]| row.iter().any(|&index| index != TRANSPARENT);
        let rows = || indices.chunks(self.width);
        let (top, width, buffer) = match rows().position(changes).zip(rows().rposition(changes)) {
            Some((first, last)) => (first, self.width, &indices[first * self.width..(last + 1) * self.width]),
            None => (0, 1, &[TRANSPARENT][..]),
        };
        Ok(self.encoder.write_frame(&gif::Frame {
            delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(TRANSPARENT),
            top: top as u16,
            width: width as u16,
            height: (buffer.len() / width) as u16,
            buffer: buffer.into(),
            ..gif::Frame::default()
        })?)
    }
}

/// Browsers slow a delay of less than two hundredths of a second to ten.
fn hundredths(time: Duration) -> u16 {
    (time.as_millis() / 10).clamp(2, u16::MAX.into()) as u16
}
