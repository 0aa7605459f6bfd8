//! Making and freeing worlds, and the two ways in which every other call reaches one.

use std::ffi::c_char;
use std::ptr::null;

use emberfield::{Rules, SimdLevel, Threads, World};
use emberfield_query::Int3;
use emberfield_scene::Scene;

use crate::bytes::Bytes;
use crate::lock::Lock;
use crate::pointers::{array, hand_out, one, optional_text, result, take_back, text};
use crate::status::{Failure, Outcome, Status, guard};

/// A simulated voxel world.
pub struct WorldHandle {
    world: Lock<World>,
    warnings: String,
}

impl From<World> for WorldHandle {
    fn from(world: World) -> Self {
        Self { world: Lock::new(world), warnings: String::new() }
    }
}

impl WorldHandle {
    fn of(scene: &Scene, threads: u32) -> Outcome<Self> {
        let stage = scene.build(threads_of(threads), SimdLevel::Auto)?;
        Ok(Self { world: Lock::new(stage.world), warnings: stage.warnings.join("\n") })
    }
}

/// How to make a world. Start from `ember_world_def`.
#[repr(C)]
pub struct WorldDef {
    /// "elements" or "fire-manager". NULL is "elements".
    pub ruleset: *const c_char,
    /// TOML or JSON to apply to the ruleset, or NULL. Only here can it set the tick rate and the cell size.
    pub document: *const c_char,
    /// The root of all chance.
    pub seed: u64,
    /// Cells of air along each axis. With all 0, the world has no bounds and nothing loaded.
    pub size: Int3,
    /// How many threads may work on it, the caller's included. 0 is one for each core.
    pub threads: u32,
}

/// Runs a call that reads a world.
///
/// # Safety
/// `world` is null or live.
pub(crate) unsafe fn read(world: *const WorldHandle, call: impl FnOnce(&World) -> Outcome) -> Status {
    // SAFETY: the same contract.
    guard(|| call(&*unsafe { one("world", world) }?.world.read()?))
}

/// Runs a call that changes a world.
///
/// # Safety
/// `world` is null or live.
pub(crate) unsafe fn change(world: *mut WorldHandle, call: impl FnOnce(&mut World) -> Outcome) -> Status {
    // SAFETY: the same contract.
    guard(|| call(&mut *unsafe { one("world", world) }?.world.write()?))
}

/// Runs a call that makes a world.
///
/// # Safety
/// `out` is null or valid.
unsafe fn make(out: *mut *mut WorldHandle, call: impl FnOnce() -> Outcome<WorldHandle>) -> Status {
    // SAFETY: the same contract.
    guard(|| unsafe { hand_out(out, call) })
}

fn threads_of(count: u32) -> Threads {
    if count == 0 { Threads::Auto } else { Threads::Count(count as usize) }
}

impl From<emberfield_scene::Error> for Failure {
    fn from(error: emberfield_scene::Error) -> Self {
        let status = match &error {
            emberfield_scene::Error::Refused { cause, .. } => Status::of(cause),
            _ => Status::Unreadable,
        };
        status.because(error)
    }
}

/// The defaults: the elements, seed 0, no bounds and every core.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_def() -> WorldDef {
    WorldDef { ruleset: null(), document: null(), seed: 0, size: bytemuck::Zeroable::zeroed(), threads: 0 }
}

/// Makes a world. Here and wherever a handle is made, a failure leaves NULL in `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_new(def: *const WorldDef, out: *mut *mut WorldHandle) -> Status {
    // SAFETY: the pointers, and those in `def`, are null or valid.
    unsafe {
        make(out, || {
            let def = one("def", def)?;
            let ruleset = optional_text("ruleset", def.ruleset)?.unwrap_or("elements");
            let rules = emberfield_query::ruleset(ruleset, optional_text("document", def.document)?)?;
            // A negative edge becomes one that is too long, and is refused as that.
            let size = Some(bytemuck::cast(def.size)).filter(|&size| size != [0; 3]);
            let (seed, threads) = (def.seed, threads_of(def.threads));
            Ok(World::with(rules, emberfield::WorldDef { size, seed, threads, simd: SimdLevel::Auto })?.into())
        })
    }
}

/// Makes the world of a scene in TOML or JSON. `threads` is as in `EmberWorldDef`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_from_scene(
    scene: *const c_char,
    threads: u32,
    out: *mut *mut WorldHandle,
) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe { make(out, || WorldHandle::of(&Scene::parse(text("scene", scene)?)?, threads)) }
}

/// Makes the world of a built-in scene, or of a scene file, a model file or a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_open(name: *const c_char, threads: u32, out: *mut *mut WorldHandle) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe { make(out, || WorldHandle::of(&Scene::open(text("name", name)?)?, threads)) }
}

/// Makes the world that `ember_save` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_from_save(
    save: *const u8,
    length: usize,
    threads: u32,
    out: *mut *mut WorldHandle,
) -> Status {
    // SAFETY: the pointers are null or valid, `save` for `length` bytes.
    unsafe {
        make(out, || {
            let def = emberfield::WorldDef { threads: threads_of(threads), ..Default::default() };
            let mut world = World::with(Rules::elements(), def)?;
            world.load_save(array("save", save, length)?)?;
            Ok(world.into())
        })
    }
}

/// Writes what was guessed or skipped when the world's scene was read, one line each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_warnings(world: *const WorldHandle, out: *mut Bytes) -> Status {
    // SAFETY: the pointers are null or valid.
    guard(|| unsafe {
        result("out", out)?.write(Bytes::new(&*one("world", world)?.warnings));
        Ok(())
    })
}

/// Frees a world, unless it is busy. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_free(world: *mut WorldHandle) -> Status {
    // SAFETY: it is null or live, and once the lock has been had no call is using it.
    guard(|| unsafe {
        drop(world.as_ref().map(|world| world.world.write()).transpose()?);
        drop(take_back(world));
        Ok(())
    })
}

/// Changes how many threads may work on it, in place of any job system. No result depends on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_set_threads(world: *mut WorldHandle, threads: u32) -> Status {
    // SAFETY: `world` is null or live.
    unsafe { change(world, |world| Ok(world.set_threads(threads_of(threads))?)) }
}

/// Picks "auto", "avx512", "avx2", "sse4", "neon" or "baseline". No result depends on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_set_simd(world: *mut WorldHandle, level: *const c_char) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe { change(world, |world| Ok(world.set_simd(text("level", level)?.parse()?)?)) }
}
