//! The envelope of every kind of file: a signature, a version, and blocks that are compressed and checksummed.

use emberfield_scheduler::Scheduler;

use super::damaged;
use crate::error::{Error, Result};

/// The version that is written, and the newest that can be read.
const VERSION: u32 = 1;
/// LZ4 cannot expand by more than this, so a block that claims to is refused before anything is allocated.
const MOST_EXPANSION: usize = 255;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Save,
    Region,
    Delta,
    Replay,
}

impl Kind {
    fn signature(self) -> &'static [u8; 8] {
        [b"EMBRSAVE", b"EMBRREGN", b"EMBRDLTA", b"EMBRPLAY"][self as usize]
    }

    fn name(self) -> &'static str {
        ["save", "region", "delta", "replay"][self as usize]
    }

    pub fn opens(self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.signature())
    }
}

/// Reads little-endian values, and refuses to run off the end.
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| Error::Unreadable("the data is truncated: it ends too soon".to_owned()))
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.bytes(N).map(|bytes| std::array::from_fn(|place| bytes[place]))
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }
}

/// A file of `count` blocks, which `block` makes, in parallel if there is a scheduler.
pub(crate) fn pack(
    kind: Kind,
    count: usize,
    scheduler: Option<&Scheduler>,
    block: impl Fn(usize) -> Vec<u8> + Sync,
) -> Vec<u8> {
    let packed = |number| {
        let plain = block(number);
        let packed = lz4_flex::block::compress(&plain);
        let mut bytes = [(packed.len() as u64).to_le_bytes(), (plain.len() as u64).to_le_bytes()].concat();
        bytes.extend(packed);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    };
    let mut bytes = [&kind.signature()[..], &VERSION.to_le_bytes(), &(count as u32).to_le_bytes()].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let blocks = scheduler.map_or_else(
        || Vec::from_fn(count, packed),
        |scheduler| scheduler.map(count, (count as u64 - 1) * 200_000, packed),
    );
    bytes.extend(blocks.concat());
    bytes
}

/// A block whose checksum is right.
pub(crate) struct Block<'a> {
    packed: &'a [u8],
    length: usize,
}

impl Block<'_> {
    pub fn open(&self) -> Result<Vec<u8>> {
        lz4_flex::block::decompress(self.packed, self.length).map_err(damaged)
    }
}

/// The blocks of a file, once every checksum has been found right. There is at least one.
pub(crate) fn unpack(kind: Kind, bytes: &[u8]) -> Result<Vec<Block<'_>>> {
    let mut reader = Reader(bytes);
    if !kind.signature().starts_with(&bytes[..bytes.len().min(8)]) {
        return Err(Error::Unreadable(format!("this is not an Emberfield {}", kind.name())));
    }
    let (_, version, count) = (reader.bytes(8)?, reader.u32()?, reader.u32()?);
    if version > VERSION {
        let name = kind.name();
        return Err(Error::Unreadable(format!(
            "this {name} has format version {version}, which is newer than this program's {VERSION}"
        )));
    }
    let check = |reader: &mut Reader<'_>, start: &[u8]| {
        let expected = crc32fast::hash(&start[..start.len() - reader.0.len()]);
        if reader.u32()? == expected { Ok(()) } else { Err(damaged("a checksum is wrong")) }
    };
    check(&mut reader, bytes)?;
    let mut blocks = Vec::new();
    for _ in 0..count {
        let start = reader.0;
        let [packed, length] = [reader.array()?, reader.array()?]
            .map(|length| usize::try_from(u64::from_le_bytes(length)).unwrap_or(usize::MAX));
        blocks.push(Block { packed: reader.bytes(packed)?, length });
        check(&mut reader, start)?;
        if length / MOST_EXPANSION > packed {
            return Err(damaged("a block is larger than it could be"));
        }
    }
    if reader.0.is_empty() && count > 0 { Ok(blocks) } else { Err(damaged("it does not end where it should")) }
}
