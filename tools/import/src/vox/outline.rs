//! A first pass over a file's chunks, for what `dot_vox` does not report: it skips damaged chunks
//! in silence, follows nested ones without limit, and forgets the ids of nodes and layers. It is also slow
//! over voxel lists, which are most of a file, so it is given only the other chunks.

use std::collections::HashMap;

use dot_vox::DotVoxData;

use super::voxels::Voxel;
use crate::{Problem, limits};

/// A voxel list, and the size of its box.
pub(super) struct Shape<'a> {
    pub size: [u32; 3],
    pub voxels: &'a [Voxel],
}

/// What a file's chunk headers promise.
#[derive(Default)]
pub(super) struct Outline<'a> {
    pub shapes: Vec<Shape<'a>>,
    /// Each node's place in the parsed file, by id.
    pub nodes: HashMap<u32, usize>,
    /// The layers' ids, in the parsed file's order.
    pub layers: Vec<u32>,
    sizes: Vec<[u32; 3]>,
    materials: usize,
    /// The chunks that are not part of a shape, one after another.
    others: Vec<u8>,
}

impl<'a> Outline<'a> {
    pub fn of(bytes: &'a [u8]) -> Result<Self, Problem> {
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

    fn add(&mut self, chunk: &Chunk<'a>) -> Result<(), Problem> {
        let refuse = |cause| Err(Problem::damaged(format!("chunk {} {cause}", chunk.id.escape_ascii())));
        match chunk.id {
            id if !id.is_ascii() => return refuse("has no valid name"),
            _ if !chunk.children.is_empty() => return refuse("has chunks nested in it"),
            b"RGBA" if !chunk.content.len().is_multiple_of(4) => {
                return refuse("ends in part of a colour");
            }
            b"SIZE" if chunk.content.len() < 12 => return refuse("is too short"),
            b"SIZE" => {
                self.sizes.push([number(chunk.content, 0)?, number(chunk.content, 4)?, number(chunk.content, 8)?])
            }
            b"XYZI" => {
                let Some(&size) = self.sizes.get(self.shapes.len()) else { return refuse("has no SIZE before it") };
                let count = number(chunk.content, 0)? as usize;
                let Some(voxels) = chunk.content[4..].as_chunks().0.get(..count) else {
                    return refuse("has a voxel list that is shorter than its count");
                };
                self.shapes.push(Shape { size, voxels });
            }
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
        if !matches!(chunk.id, b"SIZE" | b"XYZI") {
            self.others.extend([chunk.header, chunk.content].into_iter().flatten());
        }
        Ok(())
    }

    /// Parses all but the shapes, and refuses a file that lacks something which its headers promised.
    pub fn parse_others(&self) -> Result<DotVoxData, Problem> {
        let lengths = [0, self.others.len() as u32].map(u32::to_le_bytes);
        let bytes = [super::MAGIC, &[0; 4], b"MAIN", lengths.as_flattened(), &self.others].concat();
        let file = dot_vox::load_bytes(&bytes).map_err(Problem::damaged)?;
        for (what, promised, parsed) in [
            ("voxel list", self.sizes.len(), self.shapes.len()),
            ("scene node", self.nodes.len(), file.scenes.len()),
            ("layer", self.layers.len(), file.layers.len()),
            ("material", self.materials, file.materials.len()),
        ] {
            if parsed != promised {
                return Err(Problem::damaged(format!("a {what} is missing or cannot be read")));
            }
        }
        Ok(file)
    }
}

struct Chunk<'a> {
    header: &'a [u8],
    id: &'a [u8],
    content: &'a [u8],
    children: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// Splits the first chunk off `bytes`.
    fn take(bytes: &mut &'a [u8]) -> Result<Self, Problem> {
        let mut take = |length: u32| bytes.split_off(..length as usize).ok_or_else(cut_short);
        let header = take(12)?;
        Ok(Self { header, id: &header[..4], content: take(number(header, 4)?)?, children: take(number(header, 8)?)? })
    }
}

fn number(bytes: &[u8], at: usize) -> Result<u32, Problem> {
    bytes[at..].first_chunk().map(|&word| u32::from_le_bytes(word)).ok_or_else(cut_short)
}

fn cut_short() -> Problem {
    Problem::damaged("a chunk is cut short")
}
