//! What a blast reaches: the cells that its rays break, and how hard it hits a body.
//!
//! 1,352 rays leave toward the surface of a 16 x 16 x 16 grid, eight at a time, through a small copy
//! of the cells round the blast. Forces are in ten-thousandths, and positions in 65536ths of a cell.

use std::sync::LazyLock;

use emberfield_layout::LocalCell;
use wide::i32x8;

use super::Blast;
use crate::cells::Cells;
use crate::chance::Chance;
use crate::tables::Tables;
use crate::units::{self, PER_CELL, Point};
use crate::{CellBox, CellPos, MaterialId};

/// Cells in a step, and the force that a step costs.
const STEP: f64 = 0.3;
const STEP_COST: i32 = 2250;
/// More than any ray has.
const STOPS: i32 = 100_000_000;

/// What a step costs on top, inside a cell of this resistance.
pub(crate) fn ray_cost(resistance: f64) -> i32 {
    (((resistance + 0.3) * 3000.0).round() as i32).min(STOPS)
}

/// The x, y and z of a step of each ray.
static STEPS: LazyLock<Vec<[i32x8; 3]>> = LazyLock::new(|| {
    let surface = CellBox::new([0; 3], [15; 3]).cells().filter(|cell| cell.iter().any(|&part| part == 0 || part == 15));
    let step = |cell: CellPos| {
        let toward = cell.map(|part| i64::from(2 * part - 15));
        toward.map(|part| (part as f64 / units::distance(toward, [0; 3]) * STEP * 65536.0).round() as i32)
    };
    let steps: Vec<_> = surface.map(step).collect();
    steps
        .as_chunks::<8>()
        .0
        .iter()
        .map(|batch| [0, 1, 2].map(|axis| i32x8::from_array(batch.map(|step| step[axis]))))
        .collect()
});

#[derive(Default)]
pub(super) struct Crater {
    /// Nearest first.
    pub broken: Vec<CellPos>,
    /// Flammable cells at which a ray of a fiery blast ended.
    pub scorched: Vec<CellPos>,
}

const BROKEN: u8 = 2;
const REACHED: u8 = 1;

pub(super) fn trace(cells: &Cells, tables: &Tables, blast: &Blast, chance: Chance) -> Crater {
    if !blast.breaks_blocks || !tables.rules.explosions.block_damage {
        return Crater::default();
    }
    let strongest = blast.power as i32 * 13;
    let reach = (f64::from(strongest / STEP_COST + 1) * STEP) as i32 + 2;
    let area = CellBox::around(units::cell_of(blast.position), reach as u32);
    let (edge, mut materials) = (2 * reach + 1, vec![MaterialId::VOID; area.volume() as usize]);
    cells.visit(area, |slot, position, part| {
        let (chunk, width) = (cells.chunk(slot), part.lanes().count());
        part.row_starts().for_each(|start| {
            chunk.materials.read_row(start, &mut materials[area.index_of(position.cell(start))..][..width])
        });
    });

    let cost_of = |material| if material == MaterialId::VOID { STOPS } else { tables.traits(material).ray_cost };
    let start =
        blast.position.map(|part| i32x8::splat((reach << 16) + (part.rem_euclid(PER_CELL) * 65536 / PER_CELL) as i32));
    let (mut marks, mut marked) = (vec![0; materials.len()], Vec::new());
    for (batch, step) in STEPS.iter().enumerate() {
        let draws: i32x8 =
            i32x8::from_array(std::array::from_fn(|ray| chance.nth((batch * 8 + ray) as u64).below(1025) as i32));
        let (mut force, mut at): (i32x8, _) =
            (i32x8::splat(blast.power as i32 * 7) + ((draws * i32x8::splat(blast.power as i32 * 6)) >> 10), start);
        while force.max(i32x8::ZERO) != i32x8::ZERO {
            let [x, y, z]: [i32x8; 3] = at.map(|part| part >> 16);
            let (places, mut left) =
                (((y * i32x8::splat(edge) + z) * i32x8::splat(edge) + x).to_array(), force.to_array());
            for (place, left) in
                places.into_iter().map(|place| place as usize).zip(&mut left).filter(|(_, left)| **left > 0)
            {
                if materials[place] != MaterialId::AIR {
                    *left -= cost_of(materials[place]);
                    if marks[place] == 0 {
                        marked.push(place as i32);
                    }
                    marks[place] |= if *left > 0 { BROKEN } else { REACHED };
                }
            }
            force = i32x8::from_array(left) - i32x8::splat(STEP_COST);
            at = [at[0] + step[0], at[1] + step[1], at[2] + step[2]];
        }
    }

    let cell_at = |place: i32| {
        [area.from[0] + place % edge, area.from[1] + place / (edge * edge), area.from[2] + place / edge % edge]
    };
    marked.retain(|&place| {
        (blast.fire || marks[place as usize] >= BROKEN) && !tables.surroundings.is_protected(cell_at(place))
    });
    marked
        .sort_by_cached_key(|&place| (units::distance(units::centre_of(cell_at(place)), blast.position) as i64, place));
    let mut crater = Crater::default();
    for place in marked {
        if marks[place as usize] >= BROKEN && crater.broken.len() < tables.rules.explosions.explosion_blocks as usize {
            crater.broken.push(cell_at(place));
        } else if blast.fire && tables.traits(materials[place as usize]).flammable {
            crater.scorched.push(cell_at(place));
        }
    }
    crater
}

/// How hard a blast hits a sphere.
pub(super) struct Impact {
    /// From 0 to 1.
    pub strength: f64,
    /// That long, and pointing away from the blast.
    pub impulse: [f64; 3],
}

/// The impact on a sphere, if it is in range.
pub(super) fn impact(cells: &Cells, tables: &Tables, blast: &Blast, centre: Point, radius: i64) -> Option<Impact> {
    let range = 2.0 * blast.power() * PER_CELL as f64;
    let away = [0, 1, 2].map(|axis| centre[axis] - blast.position[axis]);
    if away.iter().any(|part| part.abs() as f64 >= range) {
        return None;
    }
    let distance = Some(units::distance(away, [0; 3])).filter(|&distance| distance < range)?;
    // The corners of a cube inside the sphere stand for it.
    let corners = if radius > 0 { 8 } else { 1 };
    let corner = |corner: i64| [0, 1, 2].map(|axis| centre[axis] + (corner >> axis & 1) * radius - radius / 2);
    let visible = (0..corners).filter(|&number| can_see(cells, tables, blast.position, corner(number))).count();
    let strength = (1.0 - distance / range) * visible as f64 / corners as f64;
    let direction = if distance > 0.0 { away.map(|part| part as f64 / distance) } else { [0.0, 1.0, 0.0] };
    Some(Impact { strength, impulse: direction.map(|part| part * strength) })
}

/// Whether the line between two points crosses nothing solid, but for the cell that it starts in.
fn can_see(cells: &Cells, tables: &Tables, from: Point, to: Point) -> bool {
    let (mut cell, last) = (units::cell_of(from), units::cell_of(to));
    let mut chunk = (None, None);
    while let Some(axis) = next_face(from, to, cell, last) {
        cell[axis] += (last[axis] - cell[axis]).signum();
        let position = emberfield_layout::ChunkPos::of(cell);
        if chunk.0 != Some(position) {
            chunk = (Some(position), cells.chunk_at(position));
        }
        let material = chunk.1.map_or(MaterialId::VOID, |chunk| chunk.materials.get(LocalCell::of(cell)));
        if ![MaterialId::AIR, MaterialId::VOID].contains(&material) && !tables.traits(material).liquid {
            return false;
        }
    }
    true
}

/// The axis of the face through which the line leaves `cell`, unless that is its `last`.
fn next_face(from: Point, to: Point, cell: CellPos, last: CellPos) -> Option<usize> {
    let crossing = |axis: usize| {
        let face = i64::from(cell[axis] + i32::from(last[axis] > cell[axis])) * PER_CELL;
        (face - from[axis]) as f64 / (to[axis] - from[axis]) as f64
    };
    (0..3).filter(|&axis| cell[axis] != last[axis]).min_by(|&a, &b| crossing(a).total_cmp(&crossing(b)))
}
