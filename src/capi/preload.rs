//! Getting effects ready before they are played.

use std::ffi::c_char;

use super::{MizzleEngine, attempt, free, text, with, without_engine};
use crate::{Error, Preload};

/// The slow part of `mizzle_preload`, for another thread.
pub struct MizzlePreload(Preload);

/// Loads an effect or a weather, with its textures and the effects that it plays, and keeps them until `mizzle_unload`.
/// The draws that follow build their shaders, or bring their textures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_preload(engine: *mut MizzleEngine, name: *const c_char) -> bool {
    unsafe { attempt(engine, |engine| engine.preload(text(name)?)) }
}

/// The first of three steps that do the same. Returns null if the pack has no such name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_preload_start(engine: *mut MizzleEngine, name: *const c_char) -> *mut MizzlePreload {
    unsafe {
        with(engine, |engine| Ok(Box::into_raw(Box::new(MizzlePreload(engine.engine.start_preload(text(name)?)?)))))
    }
}

/// The slow step. It may run on any thread while the engine is in use, and calls the pack's file callbacks from there,
/// though never two at once for one `MizzleFiles`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_preload_run(preload: *mut MizzlePreload) {
    without_engine(|| {
        unsafe { preload.as_mut() }.ok_or_else(|| Error::invalid("the preload is null"))?.0.run();
        Ok(())
    })
}

/// Takes what it has loaded, and frees it. With a null engine it only frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_preload_finish(engine: *mut MizzleEngine, preload: *mut MizzlePreload) -> bool {
    if engine.is_null() {
        unsafe { free(preload) };
    }
    let finish = |engine: &mut crate::Engine| {
        if preload.is_null() {
            return Err(Error::invalid("the preload is null"));
        }
        engine.finish_preload(unsafe { Box::from_raw(preload) }.0);
        Ok(())
    };
    unsafe { attempt(engine, finish) }
}

/// Undoes a preload, and frees the scripts and textures that nothing else needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_unload(engine: *mut MizzleEngine, name: *const c_char) {
    unsafe { attempt(engine, |engine| text(name).map(|name| engine.unload(name))) };
}
