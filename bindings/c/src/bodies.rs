//! Bodies: what a game does with them on every frame. The rest is commands and queries.

use std::ffi::c_char;

use bytemuck::{cast, cast_slice};
use emberfield::{BodyId, MaterialId, States};
use emberfield_query::Double3;

use crate::cells::EMBER_VOID;
use crate::pointers::{array, buffer, list, one, optional_text, result, text};
use crate::status::{Outcome, Status};
use crate::world::{WorldHandle, change, read};

/// A body to add. Start from `ember_body_def`. For tags, use the command `spawn`.
#[repr(C)]
pub struct BodyDef {
    /// A name that no other body has, or NULL.
    pub name: *const c_char,
    /// Its middle, in metres.
    pub at: Double3,
    /// In metres.
    pub radius: f64,
    /// Must be set.
    pub material: u16,
    /// States to put it in, where its material allows.
    pub states: u8,
    /// Whether it keeps `states` for ever, like a torch.
    pub fixed: bool,
    /// Whether it stands on the ground, where wind pushes it less.
    pub on_ground: bool,
    /// Whether wind leaves it alone.
    pub held: bool,
    /// Whether the kernel moves it with the wind.
    pub drift: bool,
}

/// The defaults: a nameless sphere of radius 0.5 at the origin.
#[unsafe(no_mangle)]
pub extern "C" fn ember_body_def() -> BodyDef {
    BodyDef {
        name: std::ptr::null(),
        at: bytemuck::Zeroable::zeroed(),
        radius: 0.5,
        material: EMBER_VOID,
        states: 0,
        fixed: false,
        on_ground: false,
        held: false,
        drift: false,
    }
}

/// Adds a body. Its id is never 0, and never names another body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_spawn(world: *mut WorldHandle, def: *const BodyDef, out: *mut u64) -> Status {
    // SAFETY: the pointers, and the one in `def`, are null or valid.
    unsafe {
        change(world, |world| {
            let (def, out) = (one("def", def)?, result("out", out)?);
            let body = emberfield::BodyDef {
                name: optional_text("name", def.name)?.map(str::to_owned),
                material: (def.material != EMBER_VOID).then(|| MaterialId(def.material).into()),
                at: Some(cast(def.at)),
                radius: Some(def.radius),
                states: Some(States(def.states)),
                fixed: Some(def.fixed),
                on_ground: Some(def.on_ground),
                held: Some(def.held),
                drift: Some(def.drift),
                ..Default::default()
            };
            out.write(world.spawn(&body)?.0);
            Ok(())
        })
    }
}

/// Removes a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_despawn(world: *mut WorldHandle, body: u64) -> Status {
    // SAFETY: `world` is null or live.
    unsafe { change(world, |world| Ok(world.despawn(BodyId(body))?)) }
}

/// The id of the body with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_body_named(world: *const WorldHandle, name: *const c_char, out: *mut u64) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe {
        read(world, |world| {
            result("out", out)?.write(world.body_named(text("name", name)?)?.0);
            Ok(())
        })
    }
}

/// Lists the ids of all bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_bodies(
    world: *const WorldHandle,
    out: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> Status {
    // SAFETY: the pointers are null or valid, `out` for `capacity` items.
    unsafe {
        read(world, |world| list(Vec::from_iter(world.bodies()).into_iter().map(|id| id.0), out, capacity, count))
    }
}

/// Puts `count` bodies at as many positions, in metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_move_bodies(
    world: *mut WorldHandle,
    bodies: *const u64,
    positions: *const Double3,
    count: usize,
) -> Status {
    // SAFETY: the pointers are null or valid, both arrays for `count` items.
    unsafe {
        change(world, |world| {
            let (bodies, positions) = (array("bodies", bodies, count)?, array("positions", positions, count)?);
            Ok(world.move_bodies(cast_slice(bodies), cast_slice(positions))?)
        })
    }
}

/// Writes one fact about each body.
///
/// # Safety
/// Both arrays are null or have `count` items.
unsafe fn gather<T: Copy>(
    bodies: *const u64,
    out: *mut T,
    count: usize,
    fact: impl Fn(BodyId) -> emberfield::Result<T>,
) -> Outcome {
    // SAFETY: the same contract.
    let (bodies, out) = unsafe { (array("bodies", bodies, count)?, buffer("out", out, count)?) };
    Ok(bodies.iter().zip(out).try_for_each(|(&body, out)| fact(BodyId(body)).map(|fact| *out = fact))?)
}

/// Reads the positions of `count` bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_body_positions(
    world: *const WorldHandle,
    bodies: *const u64,
    out: *mut Double3,
    count: usize,
) -> Status {
    // SAFETY: the pointers are null or valid, both arrays for `count` items.
    unsafe { read(world, |world| gather(bodies, out, count, |body| world.position(body).map(cast))) }
}

/// Reads the states of `count` bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_body_states(
    world: *const WorldHandle,
    bodies: *const u64,
    out: *mut u8,
    count: usize,
) -> Status {
    // SAFETY: the pointers are null or valid, both arrays for `count` items.
    unsafe { read(world, |world| gather(bodies, out, count, |body| world.states(body).map(cast))) }
}
