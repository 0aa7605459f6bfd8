//! A world at other times and in other places: snapshots, saves, replays, and the deltas that feed a mirror.

use bytemuck::cast;
use emberfield::{Delta, Mirror, Mismatch, Replay, Snapshot};
use emberfield_query::Int3;

use crate::bytes::Bytes;
use crate::cells::CellBox;
use crate::lock::Lock;
use crate::pointers::{array, hand_out, one, result, take_back};
use crate::status::{Status, guard};
use crate::world::{WorldHandle, change, read};

/// A world at one moment. It shares all that has not changed, and may outlive its world.
pub struct SnapshotHandle(Snapshot);

/// The materials and visible states of a world, kept up to date by deltas. It starts as void.
pub struct MirrorHandle(Lock<Mirror>);

/// Takes a snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_snapshot(world: *mut WorldHandle, out: *mut *mut SnapshotHandle) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe { change(world, |world| hand_out(out, || Ok(SnapshotHandle(world.snapshot())))) }
}

/// Goes to a snapshot of this world or of another. Threads and hooks stay as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_restore(world: *mut WorldHandle, snapshot: *const SnapshotHandle) -> Status {
    // SAFETY: the handles are null or live.
    unsafe { change(world, |world| one("snapshot", snapshot).map(|snapshot| world.restore(&snapshot.0))) }
}

/// Frees a snapshot. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_snapshot_free(snapshot: *mut SnapshotHandle) {
    // SAFETY: it is null or live.
    drop(unsafe { take_back(snapshot) });
}

/// Writes the whole world. Equal worlds give equal bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_save(world: *const WorldHandle, out: *mut Bytes) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe {
        read(world, |world| {
            result("out", out)?.write(Bytes::new(world.save()?));
            Ok(())
        })
    }
}

/// Becomes the world that was saved. Threads and hooks stay as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_load_save(world: *mut WorldHandle, save: *const u8, length: usize) -> Status {
    // SAFETY: the pointers are null or valid, `save` for `length` bytes.
    unsafe { change(world, |world| Ok(world.load_save(array("save", save, length)?)?)) }
}

/// Starts recording a replay, with a hash every so many ticks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_start_recording(world: *mut WorldHandle, hash_every: u64) -> Status {
    // SAFETY: `world` is null or live.
    unsafe { change(world, |world| Ok(world.start_recording(hash_every)?)) }
}

/// Stops recording, and writes the replay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_stop_recording(world: *mut WorldHandle, out: *mut Bytes) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe {
        change(world, |world| {
            let out = result("out", out)?;
            let replay = world.stop_recording().ok_or_else(|| Status::Invalid.because("it is not recording"))?;
            out.write(Bytes::new(replay.to_bytes()));
            Ok(())
        })
    }
}

/// Becomes the world that was recorded, and runs it to the end or to the first hash that differs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_replay(world: *mut WorldHandle, replay: *const u8, length: usize) -> Status {
    // SAFETY: the pointers are null or valid, `replay` for `length` bytes.
    unsafe {
        change(world, |world| match Replay::from_bytes(array("replay", replay, length)?)?.play(world, |_| {})? {
            None => Ok(()),
            Some(Mismatch { tick, recorded, replayed }) => Err(Status::Diverged
                .because(format_args!("at tick {tick} the hash is {replayed:016x}, not {recorded:016x}"))),
        })
    }
}

/// Starts or stops working out a delta on each step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_track_deltas(world: *mut WorldHandle, on: bool) -> Status {
    // SAFETY: `world` is null or live.
    unsafe {
        change(world, |world| {
            world.track_deltas(on);
            Ok(())
        })
    }
}

/// Writes the changes of material and visible state that the last step made in a box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_delta(world: *const WorldHandle, cells: CellBox, out: *mut Bytes) -> Status {
    let (from, to) = cells.corners();
    // SAFETY: the pointers are null or valid.
    unsafe {
        read(world, |world| {
            result("out", out)?.write(Bytes::new(world.delta().within(from, to).to_bytes()));
            Ok(())
        })
    }
}

/// Writes every loaded cell of a box, as the delta that turns void into it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_keyframe(world: *const WorldHandle, cells: CellBox, out: *mut Bytes) -> Status {
    let (from, to) = cells.corners();
    // SAFETY: the pointers are null or valid.
    unsafe {
        read(world, |world| {
            result("out", out)?.write(Bytes::new(world.keyframe(from, to).to_bytes()));
            Ok(())
        })
    }
}

/// Makes a mirror.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_mirror_new(out: *mut *mut MirrorHandle) -> Status {
    // SAFETY: `out` is null or valid.
    guard(|| unsafe { hand_out(out, || Ok(MirrorHandle(Lock::default()))) })
}

/// Applies a delta or a keyframe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_mirror_apply(mirror: *mut MirrorHandle, delta: *const u8, length: usize) -> Status {
    // SAFETY: the pointers are null or valid, `delta` for `length` bytes.
    guard(|| unsafe {
        one("mirror", mirror)?.0.write()?.apply(&Delta::from_bytes(array("delta", delta, length)?)?);
        Ok(())
    })
}

/// Reads a cell's material and visible states.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_mirror_cell(
    mirror: *const MirrorHandle,
    at: Int3,
    material: *mut u16,
    states: *mut u8,
) -> Status {
    // SAFETY: the pointers are null or valid.
    guard(|| unsafe {
        let (material, states) = (result("material", material)?, result("states", states)?);
        let cell = one("mirror", mirror)?.0.read()?.cell(cast(at));
        material.write(cell.0.0);
        states.write(cell.1.0);
        Ok(())
    })
}

/// Frees a mirror. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_mirror_free(mirror: *mut MirrorHandle) {
    // SAFETY: it is null or live.
    drop(unsafe { take_back(mirror) });
}
