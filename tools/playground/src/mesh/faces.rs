//! The faces, particles and glow of one chunk. `docs/playground.md` describes the bytes.

use emberfield::{CellPos, ChunkPos, State, States};
use emberfield_render::{Finish, Rgb};
use wasm_bindgen::prelude::*;

use super::block::{Block, EDGE, SIDES};
use crate::owner::Owner;

/// Cells along the edge of a cube that has one level of glow.
const GLOW_EDGE: i32 = 8;
const GLOWS_ALONG_EDGE: i32 = EDGE / GLOW_EDGE;
/// What one burning or glowing cell adds to that level.
const GLOW_OF_CELL: u8 = 4;
/// Steps along the next axis and the one after it to a face's corners, anticlockwise as seen from the positive side.
const CORNERS: [[i32; 2]; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];

#[derive(Clone, Copy)]
enum Particle {
    Flame,
    Smoke,
    Spark,
    Bubble,
}

/// What a cell in a state gives off, and from one in how many cells.
const EMISSIONS: [(State, Particle, u32); 6] = [
    (State::Burning, Particle::Flame, 1),
    (State::Burning, Particle::Flame, 2),
    (State::Burning, Particle::Smoke, 4),
    (State::Smoking, Particle::Smoke, 2),
    (State::Electrified, Particle::Spark, 1),
    (State::Poisoned, Particle::Bubble, 3),
];

/// All that is drawn of one chunk. Reading a field copies it.
#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct ChunkMesh {
    /// The chunk's first cell, which all positions are relative to.
    #[wasm_bindgen(readonly)]
    pub origin: Vec<i32>,
    /// Four vertices of eight bytes for each opaque face.
    #[wasm_bindgen(readonly)]
    pub opaque: Vec<u8>,
    /// The same for liquids and glass.
    #[wasm_bindgen(readonly)]
    pub translucent: Vec<u8>,
    /// Four bytes for each flame, puff of smoke, spark or bubble.
    #[wasm_bindgen(readonly)]
    pub particles: Vec<u8>,
    /// How much light each cube of eight cells a side gives, along x, then z, then y.
    #[wasm_bindgen(readonly)]
    pub glow: Vec<u8>,
}

/// How all the faces of a cell look.
#[derive(Clone, Copy)]
struct Paint {
    color: Rgb,
    finish: Finish,
    states: States,
}

impl ChunkMesh {
    pub(super) fn of(block: &Block, chunk: ChunkPos, owner: &Owner) -> Self {
        let origin = chunk.origin();
        let mut mesh =
            Self { origin: origin.into(), glow: vec![0; GLOWS_ALONG_EDGE.pow(3) as usize], ..Self::default() };
        for start @ [_, y, z] in (0..EDGE).flat_map(|y| (0..EDGE).map(move |z| [0, y, z])) {
            let (visible, opaque) = (block.visible.row(start), block.opaque.row(start));
            let open = SIDES.map(|step| {
                let beyond = plus(start, step);
                opaque & !block.opaque.row(beyond) | visible & !block.visible.row(beyond)
            });
            let mut exposed = open.into_iter().fold(0, |any, side| any | side);
            while exposed != 0 {
                let x = exposed.trailing_zeros();
                exposed &= exposed - 1;
                let cell = [x as i32, y, z];
                let (material, in_world) = (block.material(cell), plus(origin, cell));
                let look = block.look(material);
                let color = owner.model_color(in_world, material).unwrap_or(look.color);
                let paint = Paint { color, finish: look.finish, states: block.states(cell) };
                for side in (0..SIDES.len()).filter(|&side| open[side] >> x & 1 != 0) {
                    mesh.add_face(block, cell, side, paint);
                }
                mesh.add_effects(cell, in_world, paint);
            }
        }
        mesh
    }

    fn add_face(&mut self, block: &Block, cell: CellPos, side: usize, paint: Paint) {
        let (axis, is_positive, front) = (side / 2, side % 2 == 1, plus(cell, SIDES[side]));
        let moved = |mut cell: CellPos, [along, across]: [i32; 2]| {
            cell[(axis + 1) % 3] += along;
            cell[(axis + 2) % 3] += across;
            cell
        };
        let mut corners = CORNERS.map(|steps| {
            let [along, across] = steps.map(|step| 2 * step - 1);
            let [one, other, diagonal] =
                [[along, 0], [0, across], [along, across]].map(|steps| u8::from(block.opaque.has(moved(front, steps))));
            let openness = if one + other == 2 { 0 } else { 3 - one - other - diagonal };
            (moved(if is_positive { front } else { cell }, steps), openness)
        });
        if !is_positive {
            corners.reverse();
        }
        // The triangles share the brighter diagonal, so that a dark corner does not streak across the face.
        if corners[0].1 + corners[2].1 < corners[1].1 + corners[3].1 {
            corners.rotate_left(1);
        }
        let (vertices, finish) = match paint.finish {
            Finish::Air | Finish::Solid => (&mut self.opaque, 0),
            Finish::Liquid => (&mut self.translucent, 1),
            Finish::Glass => (&mut self.translucent, 2),
            Finish::Glowing => (&mut self.opaque, 3),
        };
        for (position, openness) in corners {
            let ([x, y, z], [red, green, blue]) = (position.map(|part| part as u8), paint.color);
            vertices.extend([x, y, z, side as u8 | openness << 3 | finish << 5, red, green, blue, paint.states.0]);
        }
    }

    fn add_effects(&mut self, cell: CellPos, in_world: CellPos, paint: Paint) {
        if paint.finish == Finish::Glowing || paint.states.has(State::Burning) {
            let [x, y, z] = cell.map(|part| part / GLOW_EDGE);
            let glow = &mut self.glow[((y * GLOWS_ALONG_EDGE + z) * GLOWS_ALONG_EDGE + x) as usize];
            *glow = glow.saturating_add(GLOW_OF_CELL);
        }
        // The same cells are chosen each time, or particles would jump whenever their chunk changed.
        let lot = in_world
            .into_iter()
            .fold(0, |lot: u32, part| (lot ^ part as u32).wrapping_mul(0x9E37_79B1).rotate_left(13));
        let [x, y, z] = cell.map(|part| part as u8);
        for (serial, (state, particle, one_in)) in (0..).zip(EMISSIONS) {
            if paint.states.has(state) && lot.is_multiple_of(one_in) {
                self.particles.extend([x, y, z, particle as u8 | serial << 4]);
            }
        }
    }
}

fn plus(cell: CellPos, step: CellPos) -> CellPos {
    [0, 1, 2].map(|axis| cell[axis] + step[axis])
}
