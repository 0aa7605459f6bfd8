//! Reads files, and the documents in them, as people save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use emberfield::rules::Source;
use emberfield::{World, limits};

use crate::error::{Error, Result, invalid};

/// All of a save, or as much of any other file as shows whether it is over the limit for a document.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.by_ref().take(limits::DOCUMENT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        if World::is_save(&bytes) {
            file.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    };
    read().map_err(|cause| Error::Io { file: path.display().to_string(), cause })
}

/// Parses TOML or JSON in UTF-8, or in UTF-16 with a byte-order mark.
pub fn parse(bytes: &[u8]) -> emberfield::Result<Source> {
    if bytes.len() > limits::DOCUMENT_BYTES {
        return Err(invalid(format!("is over the limit of {} MiB for a document", limits::DOCUMENT_BYTES >> 20)));
    }
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).ok()
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => str::from_utf8(bytes).ok().map(str::to_owned),
    };
    Source::parse(&text.ok_or_else(|| invalid("is not a model, a save, or TOML or JSON text in UTF-8"))?)
}
