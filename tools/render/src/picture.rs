//! A finished picture, and its PNG form.

use std::io::Write;

use crate::{Error, Rgb};

/// A finished picture.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub(crate) width: usize,
    pub(crate) pixels: Vec<Rgb>,
}

impl Picture {
    /// The width, in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height, in pixels.
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// The pixels, row by row from the top.
    pub fn pixels(&self) -> &[Rgb] {
        &self.pixels
    }

    /// Writes the picture as a PNG, and flushes the writer.
    pub fn write_png(&self, out: impl Write) -> Result<(), Error> {
        let mut encoder = png::Encoder::new(out, self.width as u32, self.height() as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Picture({} x {})", self.width, self.height())
    }
}
