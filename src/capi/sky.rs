//! The world's clock, the environment, climates and zones.

use std::ffi::c_char;

use super::reports;
use super::structs::read_sized;
use super::{MizzleEngine, MizzleVec3, act, slice, text, with};
use crate::{Error, Zone, ZoneId};

/// What a game should light its scene with. Colours are sRGB.
#[repr(C)]
pub struct MizzleEnvironment {
    /// The direction towards the sun, or at night the moon.
    pub sun: MizzleVec3,
    /// The colour of its light, as the weather leaves it.
    pub sunlight: MizzleVec3,
    /// The colour of the light in the shade.
    pub ambient: MizzleVec3,
    pub fog_color: MizzleVec3,
    /// The fog leaves `exp(-fog_density * distance)` of a thing to be seen.
    pub fog_density: f32,
}

/// A stretch of the world's time in which a climate has one weather.
#[repr(C)]
pub struct MizzlePeriod {
    pub start: f64,
    pub end: f64,
    pub weather: *const c_char,
}

/// How much there is of one weather, from 0 to 1.
#[repr(C)]
pub struct MizzleWeight {
    pub weight: f64,
    pub weather: *const c_char,
}

/// A part of the map with a weather of its own. Heights do not matter. Zero it first.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MizzleZone {
    /// `sizeof(MizzleZone)`.
    pub size: u32,
    /// Where it is. A polygon's corners are counted from here.
    pub pos: MizzleVec3,
    /// Of a circle.
    pub radius: f32,
    /// How far inwards from its edge it fades in. By default it is a fifth of its radius, and at most 50 m.
    pub border: f32,
    /// The name of a weather, a climate or an effect.
    pub weather: *const c_char,
    /// Of a polygon, in order around it: from 3 to 64. They are copied.
    pub corners: *const MizzleVec3,
    pub corner_count: u32,
    /// Added to the world's seed, so that two zones of one climate can differ.
    pub seed: u32,
}

#[derive(Default)]
pub(super) struct Lent {
    environment: Option<MizzleEnvironment>,
    period: reports::Lent<MizzlePeriod>,
    weight: reports::Lent<MizzleWeight>,
}

/// Sets the world's clock, in seconds since the first midnight. Updates move it on from there. The hour follows it, and
/// so do climates and zones. Until it is set, the hour stays at 10.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_world_time(engine: *mut MizzleEngine, seconds: f64) {
    unsafe { act(engine, |engine| engine.set_world_time(seconds)) }
}

/// Seconds since the first midnight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_world_time(engine: *mut MizzleEngine) -> f64 {
    unsafe { act(engine, |engine| engine.world_time()) }
}

/// Sets how many seconds a day takes, and starts the hour running. It is 1,440 at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_day_length(engine: *mut MizzleEngine, seconds: f64) {
    unsafe { act(engine, |engine| engine.set_day_length(seconds)) }
}

/// Holds the hour that scripts read. A negative one lets it follow the world's time again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_hold_hour(engine: *mut MizzleEngine, hour: f64) {
    unsafe { act(engine, |engine| engine.hold_hour(if hour < 0.0 { None } else { Some(hour) })) }
}

/// From 0 up to 24.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_hour(engine: *mut MizzleEngine) -> f64 {
    unsafe { act(engine, |engine| engine.hour()) }
}

/// How many midnights have passed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_day(engine: *mut MizzleEngine) -> u32 {
    unsafe { act(engine, |engine| engine.day()) }
}

/// Puts this engine under the same sky as every other that is given these numbers. Set the climate or the weather first.
/// `began` is the world's time when a plain weather was set: a climate ignores it, and a negative one leaves it as it is.
/// It can be called in every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_synchronize(engine: *mut MizzleEngine, seed: u64, time: f64, began: f64) {
    unsafe { act(engine, |engine| engine.synchronize(seed, time, if began < 0.0 { None } else { Some(began) })) }
}

/// The light of the hour and the weather, or null unless an effect such as "sky" has started. It lasts until the next
/// call. A view with no sun, ambient light or fog of its own takes them from here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_environment(engine: *mut MizzleEngine) -> *const MizzleEnvironment {
    unsafe {
        with(engine, |MizzleEngine { engine, sky, .. }| {
            sky.environment = engine.environment().map(|light| MizzleEnvironment {
                sun: light.sun.into(),
                sunlight: light.sunlight.into(),
                ambient: light.ambient.into(),
                fog_color: light.fog_color.into(),
                fog_density: light.fog_density,
            });
            Ok(sky.environment.as_ref().map_or(std::ptr::null(), std::ptr::from_ref))
        })
    }
}

/// A climate's weather at the world's `time`, or null if there is no such climate. Ask again at its `end` for the next.
/// Nothing need be playing. It lasts until the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_forecast(
    engine: *mut MizzleEngine,
    climate: *const c_char,
    seed: u64,
    time: f64,
) -> *const MizzlePeriod {
    unsafe {
        with(engine, |MizzleEngine { engine, sky, .. }| {
            let found = engine.forecast(text(climate)?, seed, time)?.next();
            Ok(sky.period.lend(|text| {
                found.map(|own| MizzlePeriod { start: own.start, end: own.end, weather: text(&own.weather) })
            }))
        })
    }
}

/// One of the weathers at the weather's origin, with its fades and the zones, counting from 0; null past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_weather_weight(engine: *mut MizzleEngine, index: usize) -> *const MizzleWeight {
    unsafe {
        with(engine, |MizzleEngine { engine, sky, .. }| {
            let found = engine.weather_weights().into_iter().nth(index);
            Ok(sky.weight.lend(|text| found.map(|(name, weight)| MizzleWeight { weight, weather: text(name) })))
        })
    }
}

/// Adds a zone over `fade` seconds, and returns its id, or 0 if it cannot. A later zone covers an earlier one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_add_zone(engine: *mut MizzleEngine, zone: *const MizzleZone, fade: f64) -> u64 {
    unsafe {
        with(engine, |engine| {
            let given = read_sized(zone, "MizzleZone")?.ok_or_else(|| Error::invalid("the zone is null"))?;
            let mut zone = Zone::circle(text(given.weather)?, given.pos, given.radius);
            // One more than the most is enough to be refused.
            zone.corners =
                slice(given.corners, given.corner_count.min(65) as usize).iter().map(|&own| own.into()).collect();
            (zone.border, zone.seed) = (Some(given.border).filter(|border| *border != 0.0), given.seed.into());
            Ok(engine.engine.add_zone(&zone, fade)?.0)
        })
    }
}

/// Gives a zone another `pos`. Returns false if there is no such zone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_move_zone(engine: *mut MizzleEngine, id: u64, pos: MizzleVec3) -> bool {
    unsafe { act(engine, |engine| engine.move_zone(ZoneId(id), pos)) }
}

/// Takes a zone away over `fade` seconds. Returns false if there is no such zone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_remove_zone(engine: *mut MizzleEngine, id: u64, fade: f64) -> bool {
    unsafe { act(engine, |engine| engine.remove_zone(ZoneId(id), fade)) }
}
