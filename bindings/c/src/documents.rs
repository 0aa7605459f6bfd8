//! Commands, mods and queries, which cross as text.

use std::ffi::c_char;

use emberfield::Command;
use emberfield_query::Query;

use crate::bytes::Bytes;
use crate::pointers::{optional, result, text};
use crate::status::Status;
use crate::world::{WorldHandle, change, read};

/// Runs a command in TOML or JSON, such as `{"do": "weather", "preset": "rain"}`. `reply` gets JSON, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_apply(world: *mut WorldHandle, command: *const c_char, reply: *mut Bytes) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe {
        change(world, |world| {
            let out = optional("reply", reply)?;
            let reply = world.apply(Command::parse(text("command", command)?)?)?;
            if let Some(out) = out {
                out.write(Bytes::new(serde_json::json!(reply).to_string()));
            }
            Ok(())
        })
    }
}

/// Runs a command just before the sweep of `tick`. If it is refused then, there is a failed event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_schedule(world: *mut WorldHandle, tick: u64, command: *const c_char) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe { change(world, |world| Ok(world.schedule(tick, Command::parse(text("command", command)?)?)?)) }
}

/// Applies a mod in TOML or JSON: materials, rules, settings, zones, hooks and the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_define(world: *mut WorldHandle, document: *const c_char) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe { change(world, |world| Ok(world.define(text("document", document)?)?)) }
}

/// Answers a query in TOML or JSON, such as `{"ask": "census"}`, with JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_query(world: *const WorldHandle, query: *const c_char, answer: *mut Bytes) -> Status {
    // SAFETY: the pointers are null or valid.
    unsafe {
        read(world, |world| {
            let out = result("answer", answer)?;
            out.write(Bytes::new(Query::parse(text("query", query)?)?.answer(world)?.to_string()));
            Ok(())
        })
    }
}
