//! Stepping, and what a step leaves to be read.

use emberfield::World;
use emberfield_query::{EventRecord, Int3};

use crate::pointers::{list, result};
use crate::status::Status;
use crate::world::{WorldHandle, change, read};

/// Writes one fact about a world.
///
/// # Safety
/// The pointers are null or valid.
unsafe fn tell<T>(world: *const WorldHandle, out: *mut T, fact: impl FnOnce(&World) -> T) -> Status {
    // SAFETY: the same contract.
    unsafe { read(world, |world| result("out", out).map(|out| _ = out.write(fact(world)))) }
}

/// Runs one tick, unless the world is over its memory budget.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_step(world: *mut WorldHandle) -> Status {
    // SAFETY: `world` is null or live.
    unsafe { change(world, |world| Ok(world.try_step()?)) }
}

/// How many ticks have run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_tick(world: *const WorldHandle, out: *mut u64) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe { tell(world, out, World::tick) }
}

/// Whether stepping would change nothing but the tick count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_is_at_rest(world: *const WorldHandle, out: *mut bool) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe { tell(world, out, World::is_at_rest) }
}

/// A hash of the whole state: the same on every machine and in every language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_hash(world: *const WorldHandle, out: *mut u64) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe { tell(world, out, World::hash) }
}

/// Lists what happened during the last step, and by the commands just before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_events(
    world: *const WorldHandle,
    out: *mut EventRecord,
    capacity: usize,
    count: *mut usize,
) -> Status {
    // SAFETY: the pointers are null or valid, `out` for `capacity` items.
    unsafe {
        read(world, |world| {
            list(world.events().iter().map(|event| EventRecord::new(event, world)), out, capacity, count)
        })
    }
}

/// Lists the chunks in which a material or a visible state changed over the same time. A chunk is 32 cells a side.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_changed_chunks(
    world: *const WorldHandle,
    out: *mut Int3,
    capacity: usize,
    count: *mut usize,
) -> Status {
    // SAFETY: the pointers are null or valid, `out` for `capacity` items.
    unsafe {
        read(world, |world| {
            list(world.changed_chunks().iter().map(|chunk| bytemuck::cast(chunk.0)), out, capacity, count)
        })
    }
}
