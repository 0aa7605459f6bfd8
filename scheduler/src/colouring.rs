//! The chequerboard that splits chunks into batches whose members share no face.

/// How many colours there are.
pub const COLOURS: usize = 2;

/// The colour of the chunk at these chunk coordinates. No two chunks of a colour share a face.
#[inline]
pub fn colour(chunk: [i32; 3]) -> usize {
    let [x, y, z] = chunk;
    ((x ^ y ^ z) & 1) as usize
}
