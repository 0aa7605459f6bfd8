//! The hash of the cells: a wrapping sum, so that it does not depend on how they are stored.
//!
//! Each cell adds the product of an odd number for each of its coordinates and a number for its
//! contents. Being a product, it lets a uniform band be summed in one step.

use emberfield_layout::{Band, Channel, Chunk, ChunkPos, EDGE, LocalCell, ROWS};
use emberfield_scheduler::Scheduler;

use super::Cells;
use crate::CellPos;
use crate::chance::{fold, mix};
use crate::tables::{Tables, Traits};

fn of_coordinate(axis: usize, coordinate: i32) -> u64 {
    fold(mix(axis as u64 + 1), i64::from(coordinate) as u64) | 1
}

fn of_channel(channel: usize) -> u64 {
    mix(channel as u64 + 100) | 1
}

/// What one loaded cell adds to the hash, given the value of each of its channels.
pub fn hash_of_cell(cell: CellPos, material: &Traits, values: [i16; Channel::ALL.len()]) -> u64 {
    let terms =
        values.iter().enumerate().map(|(channel, &value)| of_channel(channel).wrapping_mul(u64::from(value as u16)));
    let contents = terms.fold(material.name_hash, u64::wrapping_add);
    (0..3).fold(contents, |hash, axis| hash.wrapping_mul(of_coordinate(axis, cell[axis])))
}

fn dot(weights: &[u64], values: impl Iterator<Item = u64>) -> u64 {
    weights.iter().zip(values).fold(0, |sum, (weight, value)| sum.wrapping_add(weight.wrapping_mul(value)))
}

fn hash_of_chunk(position: ChunkPos, chunk: &Chunk, tables: &Tables) -> u64 {
    let [xs, ys, zs] = [0, 1, 2].map(|axis| -> [u64; EDGE] {
        std::array::from_fn(|step| of_coordinate(axis, position.origin()[axis] + step as i32))
    });
    let materials = &chunk.materials;
    let name = |&material| if material == crate::MaterialId::VOID { 0 } else { tables.traits(material).name_hash };
    let names: Vec<u64> = materials.palette().iter().map(name).collect();
    let ones = || std::iter::repeat(1);
    let halves = [&zs[..ROWS], &zs[ROWS..]];
    let areas = halves.map(|zs| dot(zs, ones()).wrapping_mul(dot(&xs, ones())));
    let mut hash = 0_u64;
    for band in materials.present() {
        let (zs, area) = (halves[band % 2], areas[band % 2]);
        let mut sum = if materials.mixed().has(band) {
            let [low, high] = materials.index_planes().map(|plane| plane.band(band));
            let name = |(&low, &high): (&u8, &u8)| names[usize::from(u16::from_le_bytes([low, high]))];
            dot(zs, (0..ROWS).map(|row| dot(&xs, low.0[row].iter().zip(&high.0[row]).map(name))))
        } else {
            area.wrapping_mul(names[materials.index(LocalCell::new(band, 0, 0))])
        };
        for (channel, plane) in chunk.planes.iter().enumerate().filter(|(_, plane)| plane.used().has(band)) {
            let Band(rows) = plane.band(band);
            let values = dot(zs, rows.iter().map(|row| dot(&xs, row.iter().map(|&value| u64::from(value as u16)))));
            sum = sum.wrapping_add(values.wrapping_mul(of_channel(channel)));
        }
        hash = hash.wrapping_add(sum.wrapping_mul(ys[band / 2]));
    }
    hash
}

impl Cells {
    pub fn hash(&self, tables: &Tables, scheduler: &Scheduler) -> u64 {
        let unknown: Vec<u32> = self.loaded().filter(|&slot| self.slots[slot as usize].hash.get().is_none()).collect();
        let of = |slot| {
            *self.slots[slot as usize]
                .hash
                .get_or_init(|| hash_of_chunk(self.map.position(slot), self.chunk(slot), tables))
        };
        scheduler.map(unknown.len(), unknown.len() as u64 * 20_000, |index| of(unknown[index]));
        self.loaded().map(of).fold(0, u64::wrapping_add)
    }
}
