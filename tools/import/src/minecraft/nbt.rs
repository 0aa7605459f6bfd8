//! Opens NBT data within the [`limits`]. `fastnbt` recurses and allocates as far as the data asks,
//! so it sees only what has first been walked here without either.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Read};

use fastnbt::{DeOpts, Tag, Value};
use flate2::bufread::GzDecoder;
use serde::Deserialize;

use crate::{Problem, limits};

pub(super) type Compound = HashMap<String, Value>;

/// Uncompressed NBT data that is whole and within the limits.
pub(super) struct Document<'a> {
    bytes: Cow<'a, [u8]>,
    root_names: Vec<Vec<u8>>,
}

impl<'a> Document<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, Problem> {
        let bytes = match file {
            [0x1f, 0x8b, ..] => Cow::Owned(decompress(file, limits::FILE_BYTES)?),
            _ => Cow::Borrowed(file),
        };
        // The root is a compound with a short name. Text that opens with a newline has the tag too.
        let [10, 0, ..] = *bytes else { return Err(Problem::UnknownFormat) };

        let mut walk = Walk { rest: &bytes[1..], values: 0 };
        walk.string()?;
        let mut root_names = Vec::new();
        while let Some((tag, name)) = walk.field()? {
            root_names.push(name.to_vec());
            walk.skip(tag, 1)?;
        }
        Ok(Self { bytes, root_names })
    }

    pub fn has(&self, name: &str) -> bool {
        self.root_names.iter().any(|root_name| root_name == name.as_bytes())
    }

    pub fn parse<'de, T: Deserialize<'de>>(&'de self) -> Result<T, Problem> {
        let options = DeOpts::new().max_seq_len(self.bytes.len());
        fastnbt::from_bytes_with_opts(&self.bytes, options).map_err(Problem::damaged)
    }
}

fn decompress(file: &[u8], limit: u64) -> Result<Vec<u8>, Problem> {
    const BEST_DEFLATE_RATIO: u64 = 1032;
    let broken = |error| Problem::damaged(format!("cannot decompress it: {error}"));
    let mut bytes = Vec::new();
    if file.len() as u64 * BEST_DEFLATE_RATIO > limit {
        // Measure first, so that a refusal costs no memory.
        let mut decoder = GzDecoder::new(file).take(limit + 1);
        let length = io::copy(&mut decoder, &mut io::sink()).map_err(broken)?;
        limits::check(length, limit, "bytes after decompression")?;
        bytes.reserve_exact(length as usize);
    }
    GzDecoder::new(file).read_to_end(&mut bytes).map_err(broken)?;
    Ok(bytes)
}

struct Walk<'a> {
    rest: &'a [u8],
    values: u64,
}

impl<'a> Walk<'a> {
    fn skip(&mut self, tag: Tag, depth: u64) -> Result<(), Problem> {
        self.values += 1;
        limits::check(self.values, limits::NBT_VALUES, "NBT values")?;
        limits::check(depth, limits::NESTING, "levels of nesting")?;
        let bytes = match tag {
            Tag::End => return Err(Problem::damaged("an NBT list has items of no type")),
            Tag::Byte => 1,
            Tag::Short => 2,
            Tag::Int | Tag::Float => 4,
            Tag::Long | Tag::Double => 8,
            Tag::String => self.number(2)?,
            Tag::ByteArray => self.number(4)?,
            Tag::IntArray => self.number(4)?.saturating_mul(4),
            Tag::LongArray => self.number(4)?.saturating_mul(8),
            Tag::List => {
                let item = self.tag()?;
                return (0..self.number(4)?).try_for_each(|_| self.skip(item, depth + 1));
            }
            Tag::Compound => {
                while let Some((field, _)) = self.field()? {
                    self.skip(field, depth + 1)?;
                }
                return Ok(());
            }
        };
        self.take(bytes).map(drop)
    }

    /// The type and name of a compound's next field, or nothing at its end.
    fn field(&mut self) -> Result<Option<(Tag, &'a [u8])>, Problem> {
        match self.tag()? {
            Tag::End => Ok(None),
            tag => Ok(Some((tag, self.string()?))),
        }
    }

    fn tag(&mut self) -> Result<Tag, Problem> {
        let byte = self.take(1)?[0];
        Tag::try_from(byte).map_err(|_| Problem::damaged(format!("{byte} is not an NBT type")))
    }

    fn string(&mut self) -> Result<&'a [u8], Problem> {
        let length = self.number(2)?;
        self.take(length)
    }

    fn number(&mut self, bytes: usize) -> Result<usize, Problem> {
        Ok(self.take(bytes)?.iter().fold(0, |number, &byte| (number << 8) | usize::from(byte)))
    }

    fn take(&mut self, bytes: usize) -> Result<&'a [u8], Problem> {
        self.rest.split_off(..bytes).ok_or_else(|| Problem::damaged("the NBT data is cut short"))
    }
}

#[cfg(test)]
mod tests {
    //! Decompression stops at its limit. The real limit is too large to reach in a quick test.

    use super::*;

    #[test]
    fn data_that_inflates_past_the_limit_is_refused() {
        let mut file = Vec::new();
        let mut zeros =
            flate2::read::GzEncoder::new(io::repeat(0).take(100_000), flate2::Compression::best());
        zeros.read_to_end(&mut file).unwrap();
        assert_eq!(decompress(&file, 100_000).unwrap().len(), 100_000);
        assert!(matches!(decompress(&file, 99_999), Err(Problem::OverLimit { .. })));
    }
}
