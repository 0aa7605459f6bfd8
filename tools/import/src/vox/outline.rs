//! A first pass over a file's chunks, for what `dot_vox` does not report: it skips damaged chunks
//! in silence, follows nested ones without limit, and forgets the ids of nodes and layers.

use std::collections::HashMap;

use dot_vox::DotVoxData;

use crate::{Problem, limits};

/// What a file's chunk headers promise.
#[derive(Default)]
pub(super) struct Outline {
    /// Each node's place in the parsed file, by id.
    pub nodes: HashMap<u32, usize>,
    /// The layers' ids, in the parsed file's order.
    pub layers: Vec<u32>,
    sizes: usize,
    shapes: usize,
    materials: usize,
}

impl Outline {
    pub fn of(bytes: &[u8]) -> Result<Self, Problem> {
        let mut after_version = bytes.get(8..).unwrap_or_default();
        let main = Chunk::take(&mut after_version)?;
        if main.id != b"MAIN" {
            return Err(Problem::damaged("the first chunk is not MAIN"));
        }

        let mut outline = Self::default();
        let (mut rest, mut chunks) = (main.children, 0);
        while !rest.is_empty() {
            chunks += 1;
            limits::check(chunks, limits::VOX_NODES, "chunks")?;
            outline.add(&Chunk::take(&mut rest)?)?;
        }
        Ok(outline)
    }

    fn add(&mut self, chunk: &Chunk) -> Result<(), Problem> {
        let refuse = |cause| Err(Problem::damaged(format!("chunk {} {cause}", chunk.id.escape_ascii())));
        match chunk.id {
            id if !id.is_ascii() => return refuse("has no valid name"),
            _ if !chunk.children.is_empty() => return refuse("has chunks nested in it"),
            b"RGBA" if !chunk.content.len().is_multiple_of(4) => {
                return refuse("ends in part of a colour");
            }
            b"SIZE" if chunk.content.len() < 12 => return refuse("is too short"),
            b"SIZE" => self.sizes += 1,
            b"XYZI" if self.shapes == self.sizes => return refuse("has no SIZE before it"),
            b"XYZI" => self.shapes += 1,
            b"MATL" => self.materials += 1,
            b"LAYR" => self.layers.push(number(chunk.content, 0)?),
            b"nTRN" | b"nGRP" | b"nSHP" => {
                let place = self.nodes.len();
                if self.nodes.insert(number(chunk.content, 0)?, place).is_some() {
                    return refuse("repeats the id of another node");
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Refuses a parsed file that lacks something which its headers promised.
    pub fn check_complete(&self, file: &DotVoxData) -> Result<(), Problem> {
        for (what, promised, parsed) in [
            ("voxel list", self.sizes, file.models.len()),
            ("scene node", self.nodes.len(), file.scenes.len()),
            ("layer", self.layers.len(), file.layers.len()),
            ("material", self.materials, file.materials.len()),
        ] {
            if parsed != promised {
                return Err(Problem::damaged(format!("a {what} is missing or cannot be read")));
            }
        }
        Ok(())
    }
}

struct Chunk<'a> {
    id: &'a [u8],
    content: &'a [u8],
    children: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// Splits the first chunk off `bytes`.
    fn take(bytes: &mut &'a [u8]) -> Result<Self, Problem> {
        let mut take = |length: u32| bytes.split_off(..length as usize).ok_or_else(cut_short);
        let header = take(12)?;
        Ok(Self { id: &header[..4], content: take(number(header, 4)?)?, children: take(number(header, 8)?)? })
    }
}

fn number(bytes: &[u8], at: usize) -> Result<u32, Problem> {
    bytes[at..].first_chunk().map(|&word| u32::from_le_bytes(word)).ok_or_else(cut_short)
}

fn cut_short() -> Problem {
    Problem::damaged("a chunk is cut short")
}
