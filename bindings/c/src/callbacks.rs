//! Calls back into the host: its two hooks and its job system.

use std::ffi::{CString, c_char, c_void};
use std::sync::Arc;

use emberfield::{Executor, Helper, States, Threads};
use emberfield_query::{Double3, Int3, SubjectType};

use crate::pointers::take_back;
use crate::status::Status;
use crate::world::{WorldHandle, change};

/// A body is about to take a state.
#[repr(C)]
pub struct Enter {
    pub body: u64,
    /// Its name or NULL, valid until the hook returns.
    pub name: *const c_char,
    pub material: u16,
    /// One state's bit.
    pub state: u8,
}

/// Lightning is about to strike a cell or a body.
#[repr(C)]
pub struct Strike {
    pub subject: SubjectType,
    pub cell: Int3,
    pub body: u64,
    pub position: Double3,
    /// The degrees that it will add. The hook may change them.
    pub heat: f64,
}

/// A share of a world's work, for `ember_job_run` or `ember_job_discard`, once.
pub struct JobHandle(Helper);

/// Returns false to keep the body out of the state for as long as the cause lasts.
pub type EnterHook = Option<unsafe extern "C" fn(user: *mut c_void, enter: *const Enter) -> bool>;
/// Returns false to cancel the strike.
pub type StrikeHook = Option<unsafe extern "C" fn(user: *mut c_void, strike: *mut Strike) -> bool>;
/// Queues a job. It may run on any thread and at any time, even after its world is freed.
pub type SpawnJob = Option<unsafe extern "C" fn(user: *mut c_void, job: *mut JobHandle)>;

/// The host's pointer, which is only ever handed back.
struct User(*mut c_void);

// SAFETY: callbacks run only on a thread that is calling the world, so the host decides where this goes.
unsafe impl Send for User {}
// SAFETY: likewise.
unsafe impl Sync for User {}

impl User {
    fn pointer(&self) -> *mut c_void {
        self.0
    }
}

struct JobSystem {
    spawn: unsafe extern "C" fn(*mut c_void, *mut JobHandle),
    user: User,
}

impl Executor for JobSystem {
    fn spawn(&self, job: Helper) {
        // SAFETY: the host keeps `spawn` and `user` valid for as long as the world has them.
        unsafe { (self.spawn)(self.user.pointer(), Box::into_raw(Box::new(JobHandle(job)))) }
    }
}

/// Sets the hook for bodies that are about to take a state, or with NULL removes it. Like every callback, it
/// runs on the thread that called the world, must not throw or jump out, and is kept with `user` until replaced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_on_enter(world: *mut WorldHandle, hook: EnterHook, user: *mut c_void) -> Status {
    let user = User(user);
    let ask = move |&emberfield::Enter { body, name, material, state }: &emberfield::Enter<'_>| {
        let Some(hook) = hook else { return true };
        let owned_name = name.and_then(|name| CString::new(name).ok());
        let name = owned_name.as_ref().map_or(std::ptr::null(), |name| name.as_ptr());
        let enter = Enter { body: body.0, name, material: material.0, state: States::from(state).0 };
        // SAFETY: the host keeps `hook` and `user` valid for as long as the world has them.
        unsafe { hook(user.pointer(), &enter) }
    };
    // SAFETY: `world` is null or live.
    unsafe {
        change(world, |world| {
            world.on_enter(ask);
            Ok(())
        })
    }
}

/// Sets the hook for lightning that is about to strike, or with NULL removes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_on_strike(world: *mut WorldHandle, hook: StrikeHook, user: *mut c_void) -> Status {
    let user = User(user);
    let ask = move |&emberfield::Strike { subject, position, heat }: &emberfield::Strike| {
        let (subject, cell, body) = SubjectType::split(Some(subject));
        let mut strike = Strike { subject, cell, body, position: bytemuck::cast(position), heat };
        // SAFETY: the host keeps `hook` and `user` valid for as long as the world has them.
        hook.is_none_or(|hook| unsafe { hook(user.pointer(), &mut strike) }).then_some(strike.heat)
    };
    // SAFETY: `world` is null or live.
    unsafe {
        change(world, |world| {
            world.on_strike(ask);
            Ok(())
        })
    }
}

/// Takes its threads from the host, which gets at most `helpers` jobs at a time. No call waits for a job to
/// start: the calling thread can do all the work alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_set_job_system(
    world: *mut WorldHandle,
    spawn: SpawnJob,
    user: *mut c_void,
    helpers: u32,
) -> Status {
    // SAFETY: `world` is null or live.
    unsafe {
        change(world, |world| {
            let spawn = spawn.ok_or_else(|| Status::BadPointer.because("`spawn` is NULL"))?;
            let executor = Arc::new(JobSystem { spawn, user: User(user) });
            Ok(world.set_threads(Threads::Host { executor, helpers: helpers as usize })?)
        })
    }
}

/// Runs a job and frees it. It never blocks. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_job_run(job: *mut JobHandle) {
    // SAFETY: it is null or live. `Helper::run` never unwinds.
    if let Some(job) = unsafe { take_back(job) } {
        job.0.run();
    }
}

/// Frees a job without running it. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_job_discard(job: *mut JobHandle) {
    // SAFETY: it is null or live.
    drop(unsafe { take_back(job) });
}
