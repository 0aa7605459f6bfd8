//! Opens NBT data within the [`limits`]. `fastnbt` recurses and allocates as far as the data asks,
//! so it sees only what has first been walked here without either.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Read};
use std::ops::Range;

use fastnbt::{DeOpts, Tag, Value};
use flate2::bufread::GzDecoder;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Problem, limits};

pub(super) type Compound = HashMap<String, Value>;
/// The position of a block in a structure, and its place in the palette.
pub(super) type Placed = ([i32; 3], i32);

/// Uncompressed NBT data that is whole and within the limits.
pub(super) struct Document<'a> {
    bytes: Cow<'a, [u8]>,
    /// The name of each field of the root, and where the whole field is in `bytes`.
    fields: Vec<(Vec<u8>, Range<usize>)>,
}

impl<'a> Document<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, Problem> {
        let bytes = match file {
            [0x1f, 0x8b, ..] => Cow::Owned(decompress(file, limits::FILE_BYTES / 16, limits::FILE_BYTES)?),
            _ => Cow::Borrowed(file),
        };
        // The root is a compound with a short name. Text that opens with a newline has the tag too.
        let [10, 0, ..] = *bytes else { return Err(Problem::UnknownFormat) };

        let mut walk = Walk { rest: &bytes[1..], values: 0 };
        walk.string()?;
        let mut fields = Vec::new();
        let mut start = bytes.len() - walk.rest.len();
        while let Some((tag, name)) = walk.field()? {
            walk.skip(tag, 1)?;
            walk.check_values()?;
            let end = bytes.len() - walk.rest.len();
            fields.push((name.to_vec(), start..end));
            start = end;
        }
        Ok(Self { bytes, fields })
    }

    pub fn has(&self, name: &str) -> bool {
        self.fields.iter().any(|(field, _)| field == name.as_bytes())
    }

    pub fn parse<'de, T: Deserialize<'de>>(&'de self) -> Result<T, Problem> {
        parse(&self.bytes)
    }

    /// Parses all but one field of the root, and returns a walk that stands at the start of that one.
    pub fn parse_except<T: DeserializeOwned>(&self, name: &str) -> Result<(T, Walk<'_>), Problem> {
        let field = self.fields.iter().find(|(field, _)| field == name.as_bytes());
        let (_, range) = field.ok_or(Problem::UnknownFormat)?;
        let others = [&self.bytes[..range.start], &self.bytes[range.end..]].concat();
        Ok((parse(&others)?, Walk { rest: &self.bytes[range.clone()], values: 0 }))
    }
}

fn parse<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T, Problem> {
    fastnbt::from_bytes_with_opts(bytes, DeOpts::new().max_seq_len(bytes.len())).map_err(Problem::damaged)
}

/// Inflates at most `limit` bytes, of which only the first `trusted` are kept before the whole is known to fit.
fn decompress(file: &[u8], trusted: u64, limit: u64) -> Result<Vec<u8>, Problem> {
    const BEST_DEFLATE_RATIO: u64 = 1032;
    let broken = |error| Problem::damaged(format!("cannot decompress it: {error}"));
    let mut decoder = GzDecoder::new(file);
    // The file ends in its length. That may be wrong, so it only sizes the buffer.
    let stated = file.last_chunk().map_or(0, |&word| u32::from_le_bytes(word).into());
    let mut bytes = Vec::with_capacity(trusted.min(stated).min(file.len() as u64 * BEST_DEFLATE_RATIO) as usize);
    if decoder.by_ref().take(trusted).read_to_end(&mut bytes).map_err(broken)? as u64 == trusted {
        // Measure the rest first, so that a refusal costs little memory.
        let length = io::copy(&mut GzDecoder::new(file).take(limit + 1), &mut io::sink()).map_err(broken)?;
        limits::check(length, limit, "bytes after decompression")?;
        bytes.reserve_exact((length - trusted) as usize);
        decoder.read_to_end(&mut bytes).map_err(broken)?;
    }
    Ok(bytes)
}

/// A position in NBT data.
pub(super) struct Walk<'a> {
    rest: &'a [u8],
    values: u64,
}

impl<'a> Walk<'a> {
    /// Steps over a value. Only this part is inlined, so that a plain value costs no call.
    #[inline(always)]
    pub fn skip(&mut self, tag: Tag, depth: u64) -> Result<(), Problem> {
        self.values += 1;
        let bytes = match tag {
            Tag::Byte => 1,
            Tag::Short => 2,
            Tag::Int | Tag::Float => 4,
            Tag::Long | Tag::Double => 8,
            Tag::String => return self.string().map(drop),
            Tag::ByteArray => self.length()?,
            Tag::IntArray => self.length()?.saturating_mul(4),
            Tag::LongArray => self.length()?.saturating_mul(8),
            Tag::List | Tag::Compound | Tag::End => return self.skip_nested(tag, depth),
        };
        self.take(bytes).map(drop)
    }

    fn skip_nested(&mut self, tag: Tag, depth: u64) -> Result<(), Problem> {
        limits::check(depth, limits::NESTING, "levels of nesting")?;
        match tag {
            Tag::List => {
                let (item, length) = self.list()?;
                // Blocks are listed at the root, where their own levels cannot pass the limit.
                let may_be_blocks = item == Tag::Compound && depth == 1;
                for _ in 0..length {
                    if !may_be_blocks || self.plain_block().is_none() {
                        self.skip(item, depth + 1)?;
                    }
                }
            }
            Tag::Compound => {
                while let Some((field, _)) = self.field()? {
                    self.skip(field, depth + 1)?;
                }
            }
            _ => return Err(Problem::damaged("an NBT list has items of no type")),
        }
        self.check_values()
    }

    /// Steps over a compound if it is just a position and a state, as the game writes them, and returns both.
    /// A structure is little else.
    #[inline]
    pub fn plain_block(&mut self) -> Option<Placed> {
        let (position, rest) = self.rest.strip_prefix(b"\x09\0\x03pos\x03\0\0\0\x03")?.split_first_chunk::<12>()?;
        let (state, rest) = rest.strip_prefix(b"\x03\0\x05state")?.split_first_chunk()?;
        self.rest = rest.strip_prefix(&[Tag::End as u8])?;
        self.values += 6;
        Some(([0, 1, 2].map(|axis| i32::from_be_bytes(position.as_chunks().0[axis])), i32::from_be_bytes(*state)))
    }

    pub fn compound(&mut self) -> Result<Compound, Problem> {
        let start = self.rest;
        self.skip(Tag::Compound, 1)?;
        let unnamed_root = [Tag::Compound as u8, 0, 0];
        parse(&[&unnamed_root, &start[..start.len() - self.rest.len()]].concat())
    }

    /// The type and name of a compound's next field, or nothing at its end.
    #[inline(always)]
    pub fn field(&mut self) -> Result<Option<(Tag, &'a [u8])>, Problem> {
        match self.tag()? {
            Tag::End => Ok(None),
            tag => Ok(Some((tag, self.string()?))),
        }
    }

    /// The type and number of a list's items.
    #[inline]
    pub fn list(&mut self) -> Result<(Tag, usize), Problem> {
        Ok((self.tag()?, self.length()?))
    }

    #[inline]
    pub fn int(&mut self) -> Result<i32, Problem> {
        self.word().map(i32::from_be_bytes)
    }

    #[inline]
    fn check_values(&self) -> Result<(), Problem> {
        limits::check(self.values, limits::NBT_VALUES, "NBT values")
    }

    #[inline]
    fn tag(&mut self) -> Result<Tag, Problem> {
        let [byte] = self.word()?;
        Tag::try_from(byte).map_err(|_| Problem::damaged("an NBT value is of no known type"))
    }

    #[inline]
    fn string(&mut self) -> Result<&'a [u8], Problem> {
        let length = u16::from_be_bytes(self.word()?);
        self.take(length.into())
    }

    #[inline]
    fn length(&mut self) -> Result<usize, Problem> {
        Ok(self.int()?.cast_unsigned() as usize)
    }

    #[inline]
    fn word<const N: usize>(&mut self) -> Result<[u8; N], Problem> {
        Ok(self.take(N)?.as_chunks().0[0])
    }

    #[inline]
    fn take(&mut self, bytes: usize) -> Result<&'a [u8], Problem> {
        self.rest.split_off(..bytes).ok_or_else(|| Problem::damaged("the NBT data is cut short"))
    }
}

#[cfg(test)]
mod tests {
    //! Decompression stops at its limit. The real limit is too large to reach in a quick test.

    use std::assert_matches;

    use super::*;

    #[test]
    fn data_that_inflates_past_the_limit_is_refused() {
        let mut file = Vec::new();
        let mut zeros = flate2::read::GzEncoder::new(io::repeat(0).take(100_000), flate2::Compression::best());
        zeros.read_to_end(&mut file).unwrap();
        for trusted in [0, 500, 99_999] {
            assert_eq!(decompress(&file, trusted, 100_000).unwrap().len(), 100_000);
            assert_matches!(decompress(&file, trusted, 99_999), Err(Problem::OverLimit { .. }));
        }
    }
}
