//! Instances and the weather.

use std::ffi::c_char;

use super::{MizzleEngine, MizzleVec3, act, attempt, text, with};
use crate::{Engine, Error, Handle, InstanceMut, Value};

/// Names one playing of an effect. 0 names none, and one that has ended does nothing.
pub type MizzleHandle = u64;

/// The handle of the weather, whichever it is. What is set through it reaches every layer.
pub const MIZZLE_WEATHER: MizzleHandle = 1;

const _: () = assert!(MIZZLE_WEATHER == Handle::WEATHER.0);

pub(super) fn stale() -> Error {
    Error::invalid("the handle is stale: it names nothing that is playing")
}

unsafe fn steer(engine: *mut MizzleEngine, handle: MizzleHandle, call: impl FnOnce(&mut InstanceMut)) {
    unsafe { act(engine, |engine| call(&mut engine.instance(Handle(handle)))) }
}

unsafe fn set_param(
    engine: *mut MizzleEngine,
    handle: MizzleHandle,
    name: *const c_char,
    value: Result<Value, Error>,
) -> bool {
    let set = |engine: &mut Engine| {
        if handle != MIZZLE_WEATHER && !engine.is_playing(Handle(handle)) {
            return Err(stale());
        }
        engine.instance(Handle(handle)).set_param(unsafe { text(name) }?, value?).map(drop)
    };
    unsafe { attempt(engine, set) }
}

/// Starts an effect, which begins at the next update. Returns 0 if there is no such effect, or a limit is reached. One
/// whose script has an error waits to be fixed, and `mizzle_next_diagnostic` tells of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_play(engine: *mut MizzleEngine, effect: *const c_char) -> MizzleHandle {
    unsafe { with(engine, |engine| Ok(engine.engine.play(text(effect)?)?.0)) }
}

/// Starts the effect that an id in pack.toml stands for. Returns 0 if it cannot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_play_by_id(engine: *mut MizzleEngine, id: u32) -> MizzleHandle {
    unsafe { with(engine, |engine| Ok(engine.engine.play_by_id(id)?.0)) }
}

/// Changes to a weather, or to an effect serving as one, over `fade` seconds. Null fades to none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_weather(engine: *mut MizzleEngine, name: *const c_char, fade: f64) -> bool {
    unsafe {
        attempt(engine, |engine| {
            if !name.is_null() {
                return engine.set_weather(text(name)?, fade);
            }
            engine.clear_weather(fade);
            Ok(())
        })
    }
}

/// Changes to what an id in pack.toml stands for. Sending the present one again does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_weather_by_id(engine: *mut MizzleEngine, id: u32, fade: f64) -> bool {
    unsafe { attempt(engine, |engine| engine.set_weather_by_id(id, fade)) }
}

/// Whether the instance has yet to end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_is_playing(engine: *mut MizzleEngine, handle: MizzleHandle) -> bool {
    unsafe { act(engine, |engine| engine.is_playing(Handle(handle))) }
}

/// Ends it gently: living particles finish.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_stop(engine: *mut MizzleEngine, handle: MizzleHandle) {
    unsafe { steer(engine, handle, |instance| instance.stop()) }
}

/// Ends it at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_kill(engine: *mut MizzleEngine, handle: MizzleHandle) {
    unsafe { steer(engine, handle, |instance| instance.kill()) }
}

/// Ends every instance and the weather at once, as for a change of map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_kill_all(engine: *mut MizzleEngine) {
    unsafe { act(engine, Engine::kill_all) }
}

/// Moves it. For the weather, pass the player's position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_origin(engine: *mut MizzleEngine, handle: MizzleHandle, origin: MizzleVec3) {
    unsafe { steer(engine, handle, |instance| _ = instance.set_origin(origin)) }
}

/// Moves it with no particles spawned along the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_teleport(engine: *mut MizzleEngine, handle: MizzleHandle, origin: MizzleVec3) {
    unsafe { steer(engine, handle, |instance| _ = instance.teleport(origin)) }
}

/// Turns it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_forward(engine: *mut MizzleEngine, handle: MizzleHandle, forward: MizzleVec3) {
    unsafe { steer(engine, handle, |instance| _ = instance.set_forward(forward)) }
}

/// Rolls it about its forward.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_up(engine: *mut MizzleEngine, handle: MizzleHandle, up: MizzleVec3) {
    unsafe { steer(engine, handle, |instance| _ = instance.set_up(up)) }
}

/// Hangs it on a bone: sets its origin, forward, up and scale from 16 floats, column by column. The identity leaves it
/// as it is at first, and a mirror turns `fx.right` round.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_transform(engine: *mut MizzleEngine, handle: MizzleHandle, matrix: *const f32) {
    let hang = |engine: &mut Engine| {
        let columns = unsafe { matrix.cast::<[[f32; 4]; 4]>().as_ref() };
        engine.instance(Handle(handle)).set_transform(*columns.ok_or_else(|| Error::invalid("the transform is null"))?);
        Ok(())
    };
    unsafe { attempt(engine, hang) };
}

/// Aims it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_target(engine: *mut MizzleEngine, handle: MizzleHandle, target: MizzleVec3) {
    unsafe { steer(engine, handle, |instance| _ = instance.set_target(target)) }
}

/// Sets `fx.scale`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_scale(engine: *mut MizzleEngine, handle: MizzleHandle, scale: f32) {
    unsafe { steer(engine, handle, |instance| _ = instance.set_scale(scale)) }
}

/// Sets `fx.intensity`, which multiplies rates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_intensity(engine: *mut MizzleEngine, handle: MizzleHandle, intensity: f32) {
    unsafe { steer(engine, handle, |instance| _ = instance.set_intensity(intensity)) }
}

/// Multiplies all its alphas and signals, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_opacity(engine: *mut MizzleEngine, handle: MizzleHandle, opacity: f32) {
    unsafe { steer(engine, handle, |instance| _ = instance.set_opacity(opacity)) }
}

/// Hides it, or shows it again. It plays on, and its signals and events still come.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_visible(engine: *mut MizzleEngine, handle: MizzleHandle, is_visible: bool) {
    unsafe { steer(engine, handle, |instance| _ = instance.set_visible(is_visible)) }
}

/// Puts it in a group from 0 to 31, for `MizzlePart`. It is in 0 at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_group(engine: *mut MizzleEngine, handle: MizzleHandle, group: u32) {
    unsafe { steer(engine, handle, |instance| _ = instance.set_group(group)) }
}

/// Sets how fast its time runs: from 0, which pauses it, to 16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_speed(engine: *mut MizzleEngine, handle: MizzleHandle, speed: f32) {
    unsafe { steer(engine, handle, |instance| _ = instance.set_speed(speed)) }
}

/// Has it alone jump ahead in the next update, and drop its events on the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_skip_instance(engine: *mut MizzleEngine, handle: MizzleHandle, seconds: f64) {
    unsafe { steer(engine, handle, |instance| _ = instance.skip(seconds)) }
}

/// Its own seconds since it started; 0 once it has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_age_of(engine: *mut MizzleEngine, handle: MizzleHandle) -> f64 {
    unsafe { with(engine, |engine| engine.engine.age_of(Handle(handle)).ok_or_else(stale)) }
}

/// Its seed, or the weather's; 0 once it has ended. With its age, it lets another engine take it up where it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_seed_of(engine: *mut MizzleEngine, handle: MizzleHandle) -> u64 {
    unsafe { with(engine, |engine| engine.engine.seed_of(Handle(handle)).ok_or_else(stale)) }
}

/// Replaces the effect's own duration, in seconds from its start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_duration(engine: *mut MizzleEngine, handle: MizzleHandle, seconds: f64) {
    unsafe { steer(engine, handle, |instance| _ = instance.set_duration(seconds)) }
}

/// Replaces the seed of an instance that has yet to begin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_instance_seed(engine: *mut MizzleEngine, handle: MizzleHandle, seed: u64) {
    unsafe { steer(engine, handle, |instance| _ = instance.set_seed(seed)) }
}

/// Sets a number param, in the script's own units. Each of these four returns false if the value is refused, or the instance has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_param_number(
    engine: *mut MizzleEngine,
    handle: MizzleHandle,
    name: *const c_char,
    value: f64,
) -> bool {
    unsafe { set_param(engine, handle, name, Ok(value.into())) }
}

/// Sets a vector param, or a colour in 0..1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_param_vector(
    engine: *mut MizzleEngine,
    handle: MizzleHandle,
    name: *const c_char,
    value: MizzleVec3,
) -> bool {
    unsafe { set_param(engine, handle, name, Ok(Value::Vector(value.into()))) }
}

/// Sets a boolean param.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_param_bool(
    engine: *mut MizzleEngine,
    handle: MizzleHandle,
    name: *const c_char,
    value: bool,
) -> bool {
    unsafe { set_param(engine, handle, name, Ok(value.into())) }
}

/// Sets a choice, or a colour as "#rrggbb".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_param_text(
    engine: *mut MizzleEngine,
    handle: MizzleHandle,
    name: *const c_char,
    value: *const c_char,
) -> bool {
    unsafe { set_param(engine, handle, name, text(value).map(Value::from)) }
}

/// Forgets every param that the host has set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_reset_params(engine: *mut MizzleEngine, handle: MizzleHandle) {
    unsafe { steer(engine, handle, |instance| _ = instance.reset_params()) }
}

/// Sets a number that the effect declares in `state`, such as the "snow" that "atmosphere" has laid. The script goes on
/// from there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_state(
    engine: *mut MizzleEngine,
    handle: MizzleHandle,
    name: *const c_char,
    value: f64,
) -> bool {
    unsafe { attempt(engine, |engine| engine.instance(Handle(handle)).set_state(text(name)?, value).map(drop)) }
}
