//! Cells: one at a time, by the box, and streamed in and out.

use std::ffi::c_char;

use bytemuck::{Pod, cast, cast_slice, cast_slice_mut};
use emberfield::command::Target;
use emberfield::{CellPos, MaterialId, State};
use emberfield_query::Int3;

use crate::bytes::Bytes;
use crate::pointers::{array, buffer, check_room, optional, result, text};
use crate::status::{Outcome, Status};
use crate::world::{WorldHandle, change, read};

/// The material of empty space.
pub const EMBER_AIR: u16 = 0;
/// The material of what is not loaded.
pub const EMBER_VOID: u16 = 65535;

/// The first of the bits of a set of states.
pub const EMBER_BURNING: u8 = 1;
pub const EMBER_WET: u8 = 2;
pub const EMBER_FROZEN: u8 = 4;
pub const EMBER_ELECTRIFIED: u8 = 8;
pub const EMBER_POISONED: u8 = 16;
pub const EMBER_SMOKING: u8 = 32;
pub const EMBER_HOT: u8 = 64;
pub const EMBER_COLD: u8 = 128;

// The generators read only literals, so the compiler checks them against the kernel.
const _: () = {
    assert!(EMBER_AIR == MaterialId::AIR.0 && EMBER_VOID == MaterialId::VOID.0);
    assert!(EMBER_BURNING == 1 << State::Burning as u8 && EMBER_WET == 1 << State::Wet as u8);
    assert!(EMBER_FROZEN == 1 << State::Frozen as u8 && EMBER_ELECTRIFIED == 1 << State::Electrified as u8);
    assert!(EMBER_POISONED == 1 << State::Poisoned as u8 && EMBER_SMOKING == 1 << State::Smoking as u8);
    assert!(EMBER_HOT == 1 << State::Hot as u8 && EMBER_COLD == 1 << State::Cold as u8);
};

/// The cells between two corners, both included. Arrays of them run along x, then z, then y.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct CellBox {
    pub from: Int3,
    pub to: Int3,
}

/// One cell.
#[repr(C)]
pub struct Cell {
    /// Degrees Celsius.
    pub heat: f64,
    /// The seconds that it can still burn.
    pub fuel: f64,
    /// From 0 to 1, as are charge and poison.
    pub water: f64,
    pub charge: f64,
    pub poison: f64,
    /// The hit points that timed fire has taken.
    pub damage: u32,
    pub material: u16,
    pub states: u8,
}

/// A cell, and the material to give it.
#[repr(C)]
pub struct CellEdit {
    pub at: Int3,
    pub material: u16,
}

impl CellBox {
    pub(crate) fn corners(self) -> (CellPos, CellPos) {
        (cast(self.from), cast(self.to))
    }

    /// How much of an array the box takes.
    fn length_in(self, name: &str, capacity: usize) -> Outcome<usize> {
        let volume = emberfield::CellBox::new(cast(self.from), cast(self.to)).volume();
        check_room(name, capacity, volume).map(|()| volume as usize)
    }

    /// Has `reader` fill as much of the caller's array as the box takes.
    ///
    /// # Safety
    /// `out` is null or has room for `capacity` items.
    unsafe fn read_into<T: Pod, U: Pod>(
        self,
        out: *mut T,
        capacity: usize,
        reader: impl FnOnce(CellPos, CellPos, &mut [U]) -> emberfield::Result<()>,
    ) -> Outcome {
        // SAFETY: the length is within the capacity.
        let out = unsafe { buffer("out", out, self.length_in("out", capacity)?) }?;
        Ok(reader(cast(self.from), cast(self.to), cast_slice_mut(out))?)
    }
}

/// The id of the material with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_material(world: *const WorldHandle, name: *const c_char, out: *mut u16) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe {
        read(world, |world| {
            result("out", out)?.write(world.material(text("name", name)?)?.0);
            Ok(())
        })
    }
}

/// Reads one cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_cell(world: *const WorldHandle, at: Int3, out: *mut Cell) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe {
        read(world, |world| {
            let emberfield::Cell { material, heat, fuel, water, charge, poison, damage, states } = world.cell(cast(at));
            let (material, states) = (material.0, states.0);
            result("out", out)?.write(Cell { heat, fuel, water, charge, poison, damage, material, states });
            Ok(())
        })
    }
}

/// Sets every cell of a box to one material, loading any that are void.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_fill(world: *mut WorldHandle, cells: CellBox, material: u16) -> Status {
    let (from, to) = cells.corners();
    // SAFETY: `world` is null or live.
    unsafe { change(world, |world| Ok(world.fill(from, to, MaterialId(material))?)) }
}

/// Sets scattered cells. They start fresh unless `keep_state`, as when a burning door opens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_set_cells(
    world: *mut WorldHandle,
    edits: *const CellEdit,
    count: usize,
    keep_state: bool,
) -> Status {
    let pair = |edit: &CellEdit| (cast(edit.at), MaterialId(edit.material));
    // SAFETY: the pointers are null or valid, `edits` for `count` items.
    unsafe {
        change(world, |world| {
            let edits: Vec<_> = array("edits", edits, count)?.iter().map(pair).collect();
            Ok(world.set_cells(&edits, keep_state)?)
        })
    }
}

/// Sets a box from a material id for each cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_write_materials(
    world: *mut WorldHandle,
    cells: CellBox,
    materials: *const u16,
    count: usize,
) -> Status {
    let (from, to) = cells.corners();
    // SAFETY: the pointers are null or valid, `materials` for `count` items.
    unsafe {
        change(world, |world| {
            let materials = array("materials", materials, cells.length_in("materials", count)?)?;
            Ok(world.write_materials(from, to, cast_slice(materials))?)
        })
    }
}

/// Sets a box from the host's own block ids, each of which is an index into the materials of `lookup`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_write_blocks(
    world: *mut WorldHandle,
    cells: CellBox,
    blocks: *const u16,
    count: usize,
    lookup: *const u16,
    lookup_count: usize,
) -> Status {
    let (from, to) = cells.corners();
    // SAFETY: the pointers are null or valid, each array for its count.
    unsafe {
        change(world, |world| {
            let blocks = array("blocks", blocks, cells.length_in("blocks", count)?)?;
            Ok(world.write_blocks(from, to, blocks, cast_slice(array("lookup", lookup, lookup_count)?))?)
        })
    }
}

/// Reads the materials of a box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_read_materials(
    world: *const WorldHandle,
    cells: CellBox,
    out: *mut u16,
    capacity: usize,
) -> Status {
    // SAFETY: the pointers are null or valid, `out` for `capacity` items.
    unsafe { read(world, |world| cells.read_into(out, capacity, |from, to, out| world.read_materials(from, to, out))) }
}

/// Reads the states of a box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_read_states(
    world: *const WorldHandle,
    cells: CellBox,
    out: *mut u8,
    capacity: usize,
) -> Status {
    // SAFETY: the pointers are null or valid, `out` for `capacity` items.
    unsafe { read(world, |world| cells.read_into(out, capacity, |from, to, out| world.read_states(from, to, out))) }
}

/// Reads a box's "heat" in degrees, or its "water", "charge" or "poison" from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_read_quantity(
    world: *const WorldHandle,
    quantity: *const c_char,
    cells: CellBox,
    out: *mut f32,
    capacity: usize,
) -> Status {
    // SAFETY: the pointers are null or valid, `out` for `capacity` items.
    unsafe {
        read(world, |world| {
            let channel = emberfield_query::quantity(text("quantity", quantity)?)?;
            cells.read_into(out, capacity, |from, to, out| world.read_quantity(channel, from, to, out))
        })
    }
}

/// Sets fire to what is flammable within `range` cells of `at`. `count` gets how many caught, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_ignite(world: *mut WorldHandle, at: Int3, range: u32, count: *mut u64) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe {
        change(world, |world| {
            let out = optional("count", count)?;
            let caught = world.ignite(Target::around(cast(at), range))?;
            if let Some(out) = out {
                out.write(caught);
            }
            Ok(())
        })
    }
}

/// Turns the void cells of a box into air.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_load(world: *mut WorldHandle, cells: CellBox) -> Status {
    let (from, to) = cells.corners();
    // SAFETY: `world` is null or live.
    unsafe { change(world, |world| Ok(world.load(from, to)?)) }
}

/// Turns a box into void. Its cells, timers and primed explosives wait, frozen, in `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_unload(world: *mut WorldHandle, cells: CellBox, out: *mut Bytes) -> Status {
    let (from, to) = cells.corners();
    // SAFETY: the pointers are null or valid.
    unsafe {
        change(world, |world| {
            result("out", out)?.write(Bytes::new(world.unload(from, to)?));
            Ok(())
        })
    }
}

/// Puts back a box that this world, or another with the same material names, unloaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_reload(world: *mut WorldHandle, region: *const u8, length: usize) -> Status {
    // SAFETY: the pointers are null or valid, `region` for `length` bytes.
    unsafe { change(world, |world| Ok(world.reload(array("region", region, length)?)?)) }
}
