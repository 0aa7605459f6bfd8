//! Chunks as bytes. The bytes depend on the cells alone, not on how they came to be stored.

use emberfield_layout::{Band, Bands, Channel, Chunk, ChunkPos, Lane, Mask, Materials, Plane};
use emberfield_scheduler::Scheduler;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Kind, Reader, damaged, pack, unpack};
use crate::error::{Result, at_most};
use crate::units::{FULL, OFFSETS};
use crate::{MaterialId, limits};

/// Chunks in a block, which is the unit of compression and of parallel work.
const GROUP: usize = 32;

/// A file whose first block is `header` as JSON, and whose others are `chunks`.
pub(super) fn pack_with(
    kind: Kind,
    header: &(impl Serialize + Sync),
    chunks: &[(ChunkPos, &Chunk)],
    scheduler: &Scheduler,
) -> Vec<u8> {
    let groups: Vec<_> = chunks.chunks(GROUP).collect();
    pack(kind, 1 + groups.len(), Some(scheduler), |block| {
        let Some(group) = block.checked_sub(1) else {
            return serde_json::to_vec(header).expect("state has only strings and numbers for keys");
        };
        let mut bytes = Vec::new();
        groups[group].iter().for_each(|&(position, chunk)| write_chunk(position, chunk, &mut bytes));
        bytes
    })
}

pub(super) fn unpack_with<T: DeserializeOwned>(
    kind: Kind,
    bytes: &[u8],
    scheduler: &Scheduler,
) -> Result<(T, Vec<(ChunkPos, Chunk)>)> {
    let blocks = unpack(kind, bytes)?;
    at_most("chunks", (blocks.len() - 1) * GROUP, limits::CHUNKS + GROUP)?;
    let header = serde_json::from_slice(&blocks[0].open()?).map_err(damaged)?;
    let groups = scheduler.map(blocks.len() - 1, (blocks.len() as u64 - 1) * 200_000, |group| {
        let bytes = blocks[1 + group].open()?;
        let mut reader = Reader(&bytes);
        std::iter::from_fn(|| (!reader.0.is_empty()).then(|| read_chunk(&mut reader)))
            .take(GROUP)
            .collect::<Result<Vec<_>>>()
    });
    let chunks: Vec<_> = groups.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    if chunks.is_sorted_by(|a, b| a.0 < b.0) {
        Ok((header, chunks))
    } else {
        Err(damaged("its chunks are out of order"))
    }
}

/// A lane that can be saved.
trait Saved: Lane + bytemuck::Pod {
    /// Swaps between the native byte order and little-endian.
    fn little(self) -> Self;
}

impl Saved for u8 {
    fn little(self) -> Self {
        self
    }
}

impl Saved for i16 {
    fn little(self) -> Self {
        self.to_le()
    }
}

fn write_chunk(position: ChunkPos, chunk: &Chunk, out: &mut Vec<u8>) {
    let mut materials = chunk.materials.clone();
    materials.shrink();
    if !materials.palette().is_sorted() {
        let mut order: Vec<usize> = (0..materials.palette().len()).collect();
        order.sort_unstable_by_key(|&index| materials.palette()[index]);
        materials.rebuild(order.into_iter());
    }
    out.extend(position.0.map(i32::to_le_bytes).as_flattened());
    out.extend(materials.present().0.to_le_bytes());
    out.extend((materials.palette().len() as u16).to_le_bytes());
    out.extend(materials.palette().iter().flat_map(|material| material.0.to_le_bytes()));
    materials.index_planes().into_iter().for_each(|plane| write_plane(plane, materials.present(), out));
    chunk.planes.iter().for_each(|plane| write_plane(plane, materials.present(), out));
}

fn write_plane<T: Saved>(plane: &Plane<T>, present: Bands, out: &mut Vec<u8>) {
    let (mut uniform, mut varied) = (Bands::NONE, Bands::NONE);
    for band in plane.used() & present {
        let value = if plane.stored().has(band) { plane.band(band).uniform() } else { Some(plane.filler()) };
        uniform.set(band, value.is_some_and(|value| value != T::default()));
        varied.set(band, value.is_none());
    }
    out.extend([uniform, varied].map(|bands| bands.0.to_le_bytes()).as_flattened());
    uniform.for_each(|band| out.extend(bytemuck::bytes_of(&plane.band(band).0[0][0].little())));
    varied.for_each(|band| out.extend(bytemuck::bytes_of(&plane.band(band).0.map(|row| row.map(T::little)))));
}

fn read_plane<T: Saved>(reader: &mut Reader<'_>, present: Bands) -> Result<Plane<T>> {
    let [uniform, varied] = [reader.array()?, reader.array()?].map(|bits| Bands(u64::from_le_bytes(bits)));
    if ((uniform | varied) & !present | uniform & varied).some() {
        return Err(damaged("a chunk has values where it has no cells"));
    }
    let mut plane = Plane::default();
    plane.store(uniform | varied);
    for band in uniform {
        *plane.band_mut(band) = Band::splat(bytemuck::pod_read_unaligned::<T>(reader.bytes(size_of::<T>())?).little());
    }
    for band in varied {
        let cells = plane.band_mut(band).0.as_flattened_mut();
        bytemuck::cast_slice_mut(cells).copy_from_slice(reader.bytes(size_of::<Band<T>>())?);
        cells.iter_mut().for_each(|cell| *cell = cell.little());
    }
    if uniform.some() {
        plane.shrink(present);
    }
    Ok(plane)
}

fn read_chunk(reader: &mut Reader<'_>) -> Result<(ChunkPos, Chunk)> {
    let position = ChunkPos([reader.array()?, reader.array()?, reader.array()?].map(i32::from_le_bytes));
    let (present, entries) = (Bands(u64::from_le_bytes(reader.array()?)), u16::from_le_bytes(reader.array()?));
    let palette: Vec<_> = reader
        .bytes(2 * usize::from(entries))?
        .as_chunks()
        .0
        .iter()
        .map(|&id| MaterialId(u16::from_le_bytes(id)))
        .collect();
    let materials =
        Materials::from_parts(&palette, [read_plane(reader, present)?, read_plane(reader, present)?], present);
    let mut chunk =
        Chunk { materials: materials.ok_or_else(|| damaged("a cell is of no material"))?, ..Chunk::default() };
    let mut sound = palette.is_sorted_by(|a, b| a < b)
        && position.0.iter().all(|part| part.unsigned_abs() <= limits::COORDINATE as u32 / 32);
    for channel in Channel::ALL {
        let plane = read_plane(reader, present)?;
        let allowed = match channel {
            Channel::Heat => OFFSETS,
            Channel::Water | Channel::Charge | Channel::Poison => 0..=FULL,
            Channel::FuelSpent => 0..=i16::MAX,
            Channel::DamageLow | Channel::DamageHigh | Channel::Flame => i16::MIN..=i16::MAX,
        };
        for band in plane.used() & present {
            let void = chunk.materials.mask(band, |material| material == MaterialId::VOID);
            sound &= !Mask::of(plane.band(band), |value| !allowed.contains(&value)).some();
            sound &= !void.some() || !(void & Mask::of(plane.band(band), |value| value != 0)).some();
        }
        chunk[channel] = plane;
    }
    if sound { Ok((position, chunk)) } else { Err(damaged("a chunk holds values that no cell can have")) }
}
