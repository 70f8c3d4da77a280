//! The lists of lights and sounds, for a host's own lighting and mixer.

use std::ffi::{CString, c_char};

use super::view::{MizzleView, view_of};
use super::{MizzleEngine, MizzleVec3, act, with};

/// At a share `s` of its radius, a light gives `strength * (1 - s * s)^2 / (2 + 32 * s * s)`, where white in daylight is 1.
#[repr(C)]
pub struct MizzleLight {
    /// The same from frame to frame.
    pub id: u64,
    pub pos: MizzleVec3,
    /// sRGB.
    pub color: MizzleVec3,
    /// It fades to 0 as the light nears the end of the list.
    pub strength: f32,
    pub radius: f32,
}

/// Start a sound whose `id` is new at its `time`, follow the rest as they change, and fade out one that has left the list.
#[repr(C)]
pub struct MizzleSound {
    pub id: u64,
    /// Of its samples, which never change. Saving the file makes a new clip.
    pub clip: u64,
    /// Seconds into the clip.
    pub time: f64,
    /// Within `assets/`.
    pub path: *const c_char,
    /// With the channels interleaved. They last until the next update.
    pub samples: *const i16,
    pub frame_count: u32,
    pub channels: u32,
    pub sample_rate: u32,
    pub pos: MizzleVec3,
    /// The distance within which it has its whole volume.
    pub range: f32,
    /// A factor of its amplitude.
    pub volume: f32,
    /// The same as the listener hears it, for a mixer that does not place sounds itself.
    pub gain: f32,
    /// From -1 on the listener's left to 1 on the right.
    pub pan: f32,
    /// A factor of its speed. It is 0 while its instance is paused.
    pub pitch: f32,
    /// From 0, which is clear, to 1, as through a wall.
    pub muffle: f32,
    /// Of the low-pass filter that `muffle` stands for, in hertz.
    pub cutoff: f32,
    /// Without it, the sound is everywhere.
    pub has_pos: bool,
    pub is_looping: bool,
}

#[derive(Default)]
pub(super) struct Lent {
    lights: Vec<MizzleLight>,
    sound: Option<(MizzleSound, CString)>,
}

/// Finds the lights that matter most to a view, at most `most` of them, and returns how many. Read them with
/// `mizzle_light`, and set `takes_lights` in the view that is drawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_find_lights(engine: *mut MizzleEngine, view: *const MizzleView, most: usize) -> usize {
    unsafe {
        with(engine, |engine| {
            engine.senses.lights.clear();
            let view = crate::View { draws_lights: false, ..view_of(engine, view, std::ptr::null())? };
            let frame = engine.engine.frame(&view);
            let lend = |crate::Light { id, pos, color, strength, radius }| MizzleLight {
                id,
                pos: pos.into(),
                color: color.into(),
                strength,
                radius,
            };
            engine.senses.lights.extend(frame.lights(most).map(lend));
            Ok(engine.senses.lights.len())
        })
    }
}

/// One of the lights that were last found, or null past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_light(engine: *mut MizzleEngine, index: usize) -> *const MizzleLight {
    unsafe { with(engine, |engine| Ok(engine.senses.lights.get(index).map_or(std::ptr::null(), std::ptr::from_ref))) }
}

/// Turns the list of sounds on or off. At first it is off, and no sound file is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_sound(engine: *mut MizzleEngine, on: bool) {
    unsafe { act(engine, |engine| engine.set_sound(on)) }
}

/// Says where sounds are heard from, and which way the listener's right is. Until then, it is the camera last drawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_listener(engine: *mut MizzleEngine, pos: MizzleVec3, right: MizzleVec3) {
    unsafe { act(engine, |engine| engine.set_listener(pos, right)) }
}

/// What should be sounding as of the last update, from the loudest; null past the last. It lasts until the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_sound(engine: *mut MizzleEngine, index: usize) -> *const MizzleSound {
    unsafe {
        with(engine, |engine| {
            let Some(sound) = engine.engine.sounds().get(index) else { return Ok(std::ptr::null()) };
            let (clip, path) = (&sound.clip, CString::new(sound.clip.path()).unwrap_or_default());
            let lent = MizzleSound {
                id: sound.id,
                clip: clip.id(),
                time: sound.time,
                path: path.as_ptr(),
                samples: clip.samples().as_ptr(),
                frame_count: clip.samples().len() as u32 / clip.channels(),
                channels: clip.channels(),
                sample_rate: clip.sample_rate(),
                pos: sound.pos.unwrap_or_default().into(),
                range: sound.range,
                volume: sound.volume,
                gain: sound.gain,
                pan: sound.pan,
                pitch: sound.pitch,
                muffle: sound.muffle,
                cutoff: sound.cutoff(),
                has_pos: sound.pos.is_some(),
                is_looping: sound.is_looping,
            };
            Ok(std::ptr::from_ref(&engine.senses.sound.insert((lent, path)).0))
        })
    }
}
