//! A chunk and the cells just outside it, with a bit for each cell that is visible and each that is opaque.

use std::hash::{DefaultHasher, Hasher};

use emberfield::{CellBox, CellPos, ChunkPos, MaterialId, Result, States, World};
use emberfield_render::{Finish, Look};

pub const EDGE: i32 = 32;
const PADDED: usize = EDGE as usize + 2;
/// The step across each face: -x, +x, -y, +y, -z, +z.
pub const SIDES: [CellPos; 6] = [[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1]];

/// Positions are within the chunk, so they run from -1 to `EDGE`.
#[derive(Default)]
pub struct Block {
    looks: Vec<Look>,
    materials: Vec<MaterialId>,
    states: Vec<States>,
    pub visible: Bits,
    pub opaque: Bits,
}

/// A bit for each cell of a block, in one word for each row along x.
#[derive(Default)]
pub struct Bits(Vec<u64>);

impl Bits {
    /// The bits of the `EDGE` cells that start at a cell.
    pub fn row(&self, [x, y, z]: CellPos) -> u32 {
        (self.0[row_index(y, z)] >> (x + 1)) as u32
    }

    pub fn has(&self, cell: CellPos) -> bool {
        self.row(cell) & 1 != 0
    }
}

impl Block {
    pub fn read(&mut self, world: &World, chunk: ChunkPos) -> Result<()> {
        let (CellBox { from, to }, padded) = (chunk.cells(), chunk.cells().grown(1));
        self.looks = emberfield_scene::looks(world);
        self.materials.resize(PADDED.pow(3), MaterialId::VOID);
        self.states.resize((EDGE as usize).pow(3), States::NONE);
        world.read_materials(padded.from, padded.to, &mut self.materials)?;
        world.read_states(from, to, &mut self.states)?;

        let (mut visible, mut opaque) = (Vec::with_capacity(PADDED.pow(2)), Vec::with_capacity(PADDED.pow(2)));
        for row in self.materials.chunks(PADDED) {
            let (mut sees, mut blocks) = (0, 0);
            for (x, &material) in row.iter().enumerate() {
                let finish = self.look(material).finish;
                sees |= u64::from(finish != Finish::Air) << x;
                blocks |= u64::from(matches!(finish, Finish::Solid | Finish::Glowing)) << x;
            }
            visible.push(sees);
            opaque.push(blocks);
        }
        (self.visible, self.opaque) = (Bits(visible), Bits(opaque));
        Ok(())
    }

    pub fn look(&self, material: MaterialId) -> Look {
        self.looks.get(usize::from(material.0)).copied().unwrap_or_default()
    }

    pub fn material(&self, [x, y, z]: CellPos) -> MaterialId {
        self.materials[row_index(y, z) * PADDED + (x + 1) as usize]
    }

    /// The states of a cell of the chunk itself.
    pub fn states(&self, [x, y, z]: CellPos) -> States {
        self.states[((y * EDGE + z) * EDGE + x) as usize] & States::VISIBLE
    }

    /// For each of [`SIDES`], a hash of which of the chunk's outermost cells are visible and opaque.
    pub fn side_shapes(&self) -> [u64; 6] {
        SIDES.map(|step| {
            let layers = |step| {
                if step < 0 {
                    0..1
                } else if step > 0 {
                    EDGE - 1..EDGE
                } else {
                    0..EDGE
                }
            };
            let lanes = layers(step[0]).fold(0, |lanes, x| lanes | 1 << x);
            let mut hasher = DefaultHasher::new();
            for start in layers(step[1]).flat_map(|y| layers(step[2]).map(move |z| [0, y, z])) {
                hasher.write_u64(
                    u64::from(self.visible.row(start) & lanes) << EDGE | u64::from(self.opaque.row(start) & lanes),
                );
            }
            hasher.finish()
        })
    }
}

fn row_index(y: i32, z: i32) -> usize {
    (y + 1) as usize * PADDED + (z + 1) as usize
}
