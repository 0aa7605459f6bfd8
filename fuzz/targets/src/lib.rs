//! What the targets share. Checksums and compression would stop nearly every mutation at the door, so
//! an input is the plain blocks of a file, each after its length, and is sealed before it is read.

use emberfield::{Rules, Threads, World, WorldDef};

/// A world with more chunks than this is too slow to step.
const MOST_CHUNKS: usize = 64;

/// The file of `docs/formats.md` with these blocks.
pub fn seal(signature: &[u8; 8], blocks: &[&[u8]]) -> Vec<u8> {
    let checked = |bytes: Vec<u8>| [&bytes[..], &crc32fast::hash(&bytes).to_le_bytes()].concat();
    let mut file = checked([&signature[..], &1_u32.to_le_bytes(), &(blocks.len() as u32).to_le_bytes()].concat());
    for block in blocks {
        let packed = lz4_flex::block::compress(block);
        let lengths = [packed.len(), block.len()].map(|length| (length as u64).to_le_bytes());
        file.extend(checked([lengths.as_flattened(), &packed].concat()));
    }
    file
}

/// The blocks of an input. A length that runs past the end takes what is left.
pub fn blocks(mut input: &[u8]) -> Vec<&[u8]> {
    let mut blocks = Vec::new();
    while let Some((length, rest)) = input.split_first_chunk() {
        let (block, after) = rest.split_at(rest.len().min(u32::from_le_bytes(*length) as usize));
        blocks.push(block);
        input = after;
    }
    blocks
}

/// A world with nothing loaded, on one thread.
pub fn empty_world() -> World {
    World::with(Rules::elements(), WorldDef { threads: Threads::Count(1), ..WorldDef::default() }).expect("it is valid")
}

/// Whatever was accepted must step, and save as something that is accepted in turn.
pub fn exercise(world: &mut World) {
    if world.chunks().len() <= MOST_CHUNKS {
        (0..3).for_each(|_| drop(world.try_step()));
        let (hash, save) = (world.hash(), world.save().expect("no step panicked"));
        world.load_save(&save).expect("a world's own save loads");
        assert_eq!(world.hash(), hash);
    }
}
