//! Height maps and layer maps: a number for each column, stretched over the world.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use emberfield::Result;
use png::Transformations;
use serde::Deserialize;

use crate::error::invalid;

const MOST_PIXELS: u64 = 1 << 26;

#[derive(Deserialize)]
#[serde(untagged, expecting = "the name of a PNG file, or rows of whole numbers from 0 to 65535")]
pub enum MapDef {
    Rows(Vec<Vec<u16>>),
    File(PathBuf),
}

/// Rows that run along x, one after another along z.
pub struct Map {
    width: usize,
    pub values: Vec<u16>,
}

impl MapDef {
    /// Reads the map. With `white`, a picture's values are scaled so that white is that number.
    pub fn read(&self, folder: &Path, white: Option<u32>) -> Result<Map> {
        match self {
            Self::Rows(rows) => {
                let width = rows.first().map_or(0, Vec::len);
                if width == 0 || rows.iter().any(|row| row.len() != width) {
                    return Err(invalid("needs rows of one length, and at least one number"));
                }
                Ok(Map { width, values: rows.concat() })
            }
            Self::File(file) => {
                let path = folder.join(file);
                read_png(&path, white).map_err(|cause| invalid(format!("{}: {cause}", path.display())))
            }
        }
    }
}

/// The first channel of each pixel.
fn read_png(path: &Path, white: Option<u32>) -> Result<Map, Box<dyn std::error::Error>> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(format!("{width} x {height} is over the limit of {MOST_PIXELS} pixels").into());
    }
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut bytes)?;
    let depth = frame.bit_depth as usize / 8;
    let brightest = (1_u64 << (8 * depth)) - 1;
    let value = |pixel: &[u8]| {
        let sample = pixel[..depth].iter().fold(0, |sample, &byte| sample << 8 | u64::from(byte));
        let scaled = white.map_or(sample, |white| (sample * u64::from(white) + brightest / 2) / brightest);
        scaled.try_into().unwrap_or(u16::MAX)
    };
    let pixels = bytes[..frame.buffer_size()].chunks(frame.color_type.samples() * depth);
    Ok(Map { width: frame.width as usize, values: pixels.map(value).collect() })
}

impl Map {
    /// The value over a column of a world of `size`.
    #[inline]
    pub fn over(&self, x: i64, z: i64, size: [i64; 3]) -> u16 {
        let (width, depth) = (self.width as i64, (self.values.len() / self.width) as i64);
        self.values[(z * depth / size[2] * width + x * width / size[0]) as usize]
    }
}

#[cfg(test)]
mod tests {
    use png::{BitDepth, ColorType};

    use super::*;

    /// Reads a picture that is two pixels wide and two high.
    fn read(colour: ColorType, depth: BitDepth, bytes: &[u8], white: Option<u32>) -> Vec<u16> {
        let folder = tempfile::tempdir().unwrap();
        let mut encoder = png::Encoder::new(File::create(folder.path().join("map.png")).unwrap(), 2, 2);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        encoder.write_header().unwrap().write_image_data(bytes).unwrap();
        let map = MapDef::File("map.png".into()).read(folder.path(), white).unwrap();
        [[0, 0], [9, 0], [0, 9], [9, 9]].map(|[x, z]| map.over(x, z, [10; 3])).into()
    }

    #[test]
    fn a_picture_gives_the_same_heights_however_it_was_saved() {
        let heights = [0, 10, 20, 30];
        assert_eq!(read(ColorType::Grayscale, BitDepth::Two, &[0b0001_0000, 0b1011_0000], Some(30)), heights);
        assert_eq!(read(ColorType::Grayscale, BitDepth::Eight, &[0, 85, 170, 255], Some(30)), heights);
        let deep = [0, 0x5555, 0xaaaa, 0xffff].map(u16::to_be_bytes);
        assert_eq!(read(ColorType::Grayscale, BitDepth::Sixteen, deep.as_flattened(), Some(30)), heights);
        let coloured = [0, 85, 170, 255].map(|grey| [grey, grey, grey, 255]);
        assert_eq!(read(ColorType::Rgba, BitDepth::Eight, coloured.as_flattened(), Some(30)), heights);
    }

    #[test]
    fn a_picture_of_layers_keeps_its_numbers() {
        assert_eq!(read(ColorType::Grayscale, BitDepth::Eight, &[0, 1, 2, 7], None), [0, 1, 2, 7]);
        assert_eq!(read(ColorType::Grayscale, BitDepth::Sixteen, &[0, 0, 0, 1, 1, 2, 0, 7], None), [0, 1, 258, 7]);
    }
}
