//! The C interface. cbindgen turns this module into `include/mizzle.h`, comments and all.
//!
//! Every function's safety contract is the one at the top of that header: a pointer is null, or
//! valid for what its type and any count beside it say.

mod draw;
mod gl;
mod lists;
mod packs;
mod pixels;
mod playing;
mod preload;
mod reports;
mod scenery;
mod senses;
mod sky;
mod structs;
mod view;
mod world;

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Engine, Error, Limits, Map, Mesh, Pack, Space};
use packs::MizzlePack;

/// The version that this header is of. A program runs on any library that is at least as new.
pub const MIZZLE_VERSION_MAJOR: u32 = 0;
pub const MIZZLE_VERSION_MINOR: u32 = 3;
pub const MIZZLE_VERSION_PATCH: u32 = 0;
pub const MIZZLE_VERSION_NUMBER: u32 =
    MIZZLE_VERSION_MAJOR * 1_000_000 + MIZZLE_VERSION_MINOR * 1000 + MIZZLE_VERSION_PATCH;

/// The library's version, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The library's `MIZZLE_VERSION_NUMBER`.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_version_number() -> u32 {
    MIZZLE_VERSION_NUMBER
}

/// An engine, and what it has lent to the host.
pub struct MizzleEngine {
    engine: Engine,
    limits: Limits,
    errors: Errors,
    mesh: Mesh,
    sun: Option<view::Sun>,
    map: Option<Map>,
    pixel_lists: pixels::Lists,
    draw_lists: draw::Lists,
    lists: lists::Lists,
    senses: senses::Lent,
    sky: sky::Lent,
    events: reports::Lent<reports::MizzleEvent>,
    diagnostics: reports::Lent<reports::MizzleDiagnostic>,
    problems: reports::Lent<reports::MizzleDiagnostic>,
    stats: reports::Lent<reports::MizzleStats>,
    /// Made afresh unless the host asks for the one after the last.
    stats_list: reports::StatsList,
    event_text: CString,
    event_json: CString,
    untaken: std::vec::IntoIter<crate::Diagnostic>,
}

/// What `mizzle_last_error` tells.
#[derive(Default)]
struct Errors {
    failure: CString,
    /// Why calls that return nothing were ignored. They are few, and are kept so that they spoil no earlier pointer.
    refusals: Vec<CString>,
    /// Which of those is newer than the failure.
    newest: Option<usize>,
}

impl Errors {
    fn fail(&mut self, why: CString) {
        self.failure = why;
        self.newest = None;
    }

    fn refuse(&mut self, why: &str) {
        let known = self.refusals.iter().position(|refusal| refusal.to_bytes() == why.as_bytes());
        self.newest = known.or(Some(self.refusals.len()));
        if known.is_none() {
            self.refusals.push(c_string(why));
        }
    }

    fn last(&self) -> &CStr {
        self.newest.map_or(&self.failure, |place| &self.refusals[place])
    }
}

/// A position or a direction.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MizzleVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl From<MizzleVec3> for [f32; 3] {
    fn from(MizzleVec3 { x, y, z }: MizzleVec3) -> Self {
        [x, y, z]
    }
}

impl From<[f32; 3]> for MizzleVec3 {
    fn from([x, y, z]: [f32; 3]) -> Self {
        MizzleVec3 { x, y, z }
    }
}

/// How to make an engine. Zero it first: a field left at 0 takes its default.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MizzleOptions {
    /// The host's coordinates of one metre east, one up and one south. By default they are the
    /// scripts' own: (1,0,0), (0,1,0) and (0,0,1). Ragnarok Online's are (5,0,0), (0,-5,0) and (0,0,-5).
    /// Set all three, or none.
    pub east: MizzleVec3,
    pub up: MizzleVec3,
    pub south: MizzleVec3,
    /// The limits of the same names, which docs/sandbox.md lists.
    pub particles: u32,
    pub instances: u32,
    pub direct_primitives: u32,
    pub events: u32,
    pub source_bytes: u32,
    pub script_memory_mib: u32,
    pub texture_size: u32,
    pub texture_memory_mib: u32,
    pub textures: u32,
    pub height_field_size: u32,
    pub attrs: u32,
    pub primitive_calls: u32,
    pub formula_nodes: u32,
    pub steps: u32,
    pub deadline_ms: u32,
    /// `sizeof(MizzleOptions)`, or 0 to use only the fields above.
    pub size: u32,
    pub overdraw: u32,
    pub total_script_memory_mib: u32,
    pub triangles: u32,
    pub mesh_triangles: u32,
    pub asset_memory_mib: u32,
    pub voices: u32,
    /// Must be 0.
    pub reserved: [u32; 1],
}

/// Empty for a null pointer.
unsafe fn slice<'a, T>(start: *const T, len: usize) -> &'a [T] {
    let fits = len.checked_mul(size_of::<T>()).is_some_and(|bytes| isize::try_from(bytes).is_ok());
    if start.is_null() || !fits { &[] } else { unsafe { std::slice::from_raw_parts(start, len) } }
}

unsafe fn text<'a>(text: *const c_char) -> Result<&'a str, Error> {
    let text =
        (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }).ok_or_else(|| Error::invalid("a string is null"))?;
    text.to_str().map_err(|_| Error::invalid("a string is not UTF-8"))
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

thread_local! {
    /// Why the last call that had no engine to tell failed.
    static LAST_ERROR: RefCell<CString> = RefCell::new(c"the engine is null".into());
    /// A null that is newer than that.
    static LAST_REFUSAL: Cell<Option<&'static CStr>> = const { Cell::new(None) };
}

fn catch<T>(call: impl FnOnce() -> Result<T, Error>) -> Result<T, CString> {
    let result = catch_unwind(AssertUnwindSafe(call));
    let result = result.unwrap_or_else(|_| Err(Error::invalid("mizzle has a bug: it panicked")));
    result.map_err(|error| c_string(&error.to_string()))
}

/// Runs `call` on the engine. A null engine, an error or a panic gives the default value.
unsafe fn with<T: Default>(engine: *mut MizzleEngine, call: impl FnOnce(&mut MizzleEngine) -> Result<T, Error>) -> T {
    let Some(engine) = (unsafe { engine.as_mut() }) else {
        LAST_REFUSAL.set(Some(c"the engine is null"));
        return T::default();
    };
    let result = catch(|| call(engine));
    if let Some(why) = engine.engine.take_refusal() {
        engine.errors.refuse(why);
    }
    result.unwrap_or_else(|error| {
        engine.errors.fail(error);
        T::default()
    })
}

/// As [`with`], for a call that takes no engine.
fn without_engine<T: Default>(call: impl FnOnce() -> Result<T, Error>) -> T {
    catch(call).unwrap_or_else(|error| {
        LAST_ERROR.set(error);
        LAST_REFUSAL.set(None);
        T::default()
    })
}

/// As [`with`], for a call that cannot fail.
unsafe fn act<T: Default>(engine: *mut MizzleEngine, call: impl FnOnce(&mut Engine) -> T) -> T {
    unsafe { with(engine, |engine| Ok(call(&mut engine.engine))) }
}

/// As [`with`], for a call that only succeeds or fails.
unsafe fn attempt(engine: *mut MizzleEngine, call: impl FnOnce(&mut Engine) -> Result<(), Error>) -> bool {
    unsafe { with(engine, |engine| call(&mut engine.engine).map(|()| true)) }
}

fn boxed<T>(make: impl FnOnce() -> Result<T, Error>) -> *mut T {
    without_engine(|| Ok(Box::into_raw(Box::new(make()?))))
}

unsafe fn free<T>(made: *mut T) {
    if !made.is_null() {
        let _ = catch_unwind(AssertUnwindSafe(|| drop(unsafe { Box::from_raw(made) })));
    }
}

/// Makes an engine, and frees `pack`. A null pack is the bundled one, and null options are the
/// defaults. Returns null if the options' axes are not of one length and at right angles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_new(pack: *mut MizzlePack, options: *const MizzleOptions) -> *mut MizzleEngine {
    boxed(|| {
        let pack = if pack.is_null() {
            Pack::builtin()
        } else {
            unsafe { Box::from_raw(pack) }.0.ok_or_else(|| Error::invalid("the pack is invalid"))?
        };
        let (options, warning) = unsafe { structs::read_extended(options) }?.unwrap_or_default();
        let axes = [options.east, options.up, options.south].map(<[f32; 3]>::from);
        let space = if axes == [[0.0; 3]; 3] { Space::default() } else { Space::new(axes[0], axes[1], axes[2])? };
        let limits = options.limits();
        let mut engine = Engine::new(pack, limits.clone()).with_space(space);
        if let Some(warning) = warning {
            engine.warn_host(&warning);
        }
        Ok(MizzleEngine {
            engine,
            limits,
            errors: Errors::default(),
            mesh: Mesh::default(),
            sun: None,
            map: None,
            pixel_lists: Default::default(),
            draw_lists: Default::default(),
            lists: Default::default(),
            senses: Default::default(),
            sky: Default::default(),
            events: Default::default(),
            diagnostics: Default::default(),
            problems: Default::default(),
            stats: Default::default(),
            stats_list: Default::default(),
            event_text: CString::default(),
            event_json: CString::default(),
            untaken: Default::default(),
        })
    })
}

impl structs::Extended for MizzleOptions {
    const NAME: &str = "MizzleOptions";
    const SIZE_AT: usize = std::mem::offset_of!(MizzleOptions, size);

    fn reserved(&self) -> &[u32] {
        &self.reserved
    }
}

impl MizzleOptions {
    fn limits(&self) -> Limits {
        let given = |value: u32| (value > 0).then_some(value);
        let bytes = |mebibytes| given(mebibytes).map(|mebibytes| (mebibytes as usize).saturating_mul(1 << 20));
        let usual = Limits::default();
        Limits {
            particles: given(self.particles).unwrap_or(usual.particles),
            instances: given(self.instances).unwrap_or(usual.instances),
            direct_primitives: given(self.direct_primitives).unwrap_or(usual.direct_primitives),
            triangles: given(self.triangles).unwrap_or(usual.triangles),
            mesh_triangles: given(self.mesh_triangles).unwrap_or(usual.mesh_triangles),
            asset_memory: bytes(self.asset_memory_mib).unwrap_or(usual.asset_memory),
            voices: given(self.voices).unwrap_or(usual.voices),
            overdraw: given(self.overdraw).unwrap_or(usual.overdraw),
            total_script_memory: bytes(self.total_script_memory_mib).unwrap_or(usual.total_script_memory),
            events: given(self.events).unwrap_or(usual.events),
            source_bytes: given(self.source_bytes).map_or(usual.source_bytes, |bytes| bytes as usize),
            script_memory: bytes(self.script_memory_mib).unwrap_or(usual.script_memory),
            texture_size: given(self.texture_size).unwrap_or(usual.texture_size),
            texture_memory: bytes(self.texture_memory_mib).unwrap_or(usual.texture_memory),
            textures: given(self.textures).unwrap_or(usual.textures),
            height_field_size: given(self.height_field_size).unwrap_or(usual.height_field_size),
            attrs: given(self.attrs).unwrap_or(usual.attrs),
            primitive_calls: given(self.primitive_calls).unwrap_or(usual.primitive_calls),
            formula_nodes: given(self.formula_nodes).unwrap_or(usual.formula_nodes),
            steps: given(self.steps).map_or(usual.steps, u64::from),
            deadline: given(self.deadline_ms).map_or(usual.deadline, |ms| std::time::Duration::from_millis(ms.into())),
        }
    }
}

/// Frees an engine and all that it has lent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_free(engine: *mut MizzleEngine) {
    unsafe { free(engine) }
}

/// Why the last call that failed, or that was ignored for a stale handle or a NaN, was so. Never null; valid until
/// another fails. With a null engine, it speaks of this thread's calls that take none, such as `mizzle_new` and `mizzle_pack_add_dir`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_last_error(engine: *const MizzleEngine) -> *const c_char {
    match unsafe { engine.as_ref() } {
        Some(engine) => engine.errors.last().as_ptr(),
        None => LAST_REFUSAL.get().map_or_else(|| LAST_ERROR.with_borrow(|error| error.as_ptr()), CStr::as_ptr),
    }
}

/// Advances by `dt` seconds, of which at most 0.25 count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_update(engine: *mut MizzleEngine, dt: f64) {
    unsafe { act(engine, |engine| engine.update(dt)) }
}

/// Jumps ahead, for a client that joins late, and drops the events on the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_skip(engine: *mut MizzleEngine, seconds: f64) {
    unsafe { act(engine, |engine| engine.skip(seconds)) }
}

/// Reads the pack again, and swaps in whatever has changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_reload(engine: *mut MizzleEngine) {
    unsafe { act(engine, Engine::reload) }
}

/// From now on, `mizzle_update` reloads whenever a file in one of the pack's folders has been saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_watch(engine: *mut MizzleEngine) -> bool {
    unsafe { attempt(engine, Engine::watch) }
}

/// Sets the seed of what starts from now on. Clients with one seed see the same weather.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_seed(engine: *mut MizzleEngine, seed: u64) {
    unsafe { act(engine, |engine| engine.set_seed(seed)) }
}

/// Thins every emitter to this share of its spawns, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_quality(engine: *mut MizzleEngine, quality: f32) {
    unsafe { act(engine, |engine| engine.set_quality(quality)) }
}

/// Whether whatever covers much of the view, and the `flash` and `gloom` signals, may flash at most three times a second. It is on at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_flash_limit(engine: *mut MizzleEngine, on: bool) {
    unsafe { act(engine, |engine| engine.set_flash_limit(on)) }
}

/// Dims the flashes of fills, from 1, as written, to 0, none at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_flash_scale(engine: *mut MizzleEngine, scale: f32) {
    unsafe { act(engine, |engine| engine.set_flash_scale(scale)) }
}
