//! What the pack holds, for a debug menu.

use std::ffi::c_char;

use super::playing::{MizzleHandle, stale};
use super::reports::Lent;
use super::{MizzleEngine, MizzleVec3, text, with};
use crate::{Engine, Error, Handle, Param, ParamKind, Value};

/// An effect, a weather or an id. Later versions may add to its end.
#[repr(C)]
pub struct MizzleEntry {
    /// The library's `sizeof(MizzleEntry)`.
    pub size: u32,
    /// 0, except in the list of ids.
    pub id: u32,
    /// Empty for an id that draws nothing.
    pub name: *const c_char,
}

/// What an effect's script, or a weather's entry in pack.toml, declares. Later versions may add to its end.
#[repr(C)]
pub struct MizzleInfo {
    /// The library's `sizeof(MizzleInfo)`.
    pub size: u32,
    pub is_weather: bool,
    pub about: *const c_char,
    /// Seconds; infinite if it is endless.
    pub duration: f64,
}

pub const MIZZLE_PARAM_NUMBER: u32 = 0;
pub const MIZZLE_PARAM_VECTOR: u32 = 1;
pub const MIZZLE_PARAM_COLOR: u32 = 2;
pub const MIZZLE_PARAM_BOOL: u32 = 3;
pub const MIZZLE_PARAM_CHOICE: u32 = 4;

/// A param and a value of it. Later versions may add to its end, and add kinds.
#[repr(C)]
pub struct MizzleParam {
    /// The library's `sizeof(MizzleParam)`.
    pub size: u32,
    /// One of the `MIZZLE_PARAM_` values.
    pub kind: u32,
    pub name: *const c_char,
    pub about: *const c_char,
    /// Of a number. A side with no bound is infinite.
    pub min: f64,
    pub max: f64,
    pub choices: *const *const c_char,
    pub choice_count: usize,
    /// The value of a number; 0 or 1 for a boolean; for a choice, its place among the choices.
    pub number: f64,
    /// The value of a vector, or of a colour in 0..1.
    pub vector: MizzleVec3,
}

#[derive(Default)]
pub(super) struct Lists {
    /// One for each function that lends it.
    entries: [Lent<MizzleEntry>; 6],
    info: Lent<MizzleInfo>,
    params: [LentParam; 2],
}

#[derive(Default)]
struct LentParam {
    record: Lent<MizzleParam>,
    choices: Vec<*const c_char>,
}

impl LentParam {
    fn lend(&mut self, param: &Param, value: &Value) -> *const MizzleParam {
        let (kind, min, max, choices) = match &param.kind {
            &ParamKind::Number { min, max } => (MIZZLE_PARAM_NUMBER, min, max, &[][..]),
            ParamKind::Vector => (MIZZLE_PARAM_VECTOR, 0.0, 0.0, &[][..]),
            ParamKind::Color => (MIZZLE_PARAM_COLOR, 0.0, 0.0, &[][..]),
            ParamKind::Bool => (MIZZLE_PARAM_BOOL, 0.0, 0.0, &[][..]),
            ParamKind::Choice(choices) => (MIZZLE_PARAM_CHOICE, 0.0, 0.0, &choices[..]),
        };
        let encoded = param.encode_or_default(Some(value));
        self.record.lend(|text| {
            self.choices = choices.iter().map(|choice| text(choice)).collect();
            Some(MizzleParam {
                size: size_of::<MizzleParam>() as u32,
                kind,
                name: text(&param.name),
                about: text(&param.about),
                min,
                max,
                choices: self.choices.as_ptr(),
                choice_count: choices.len(),
                number: encoded.x,
                vector: encoded.as_vec3().to_array().into(),
            })
        })
    }
}

/// `list` says which function lends it.
unsafe fn entry(
    engine: *mut MizzleEngine,
    list: usize,
    find: impl FnOnce(&Engine) -> Option<(u32, &str)>,
) -> *const MizzleEntry {
    let lend = |MizzleEngine { engine, lists, .. }: &mut MizzleEngine| {
        let size = size_of::<MizzleEntry>() as u32;
        Ok(lists.entries[list].lend(|text| find(engine).map(|(id, name)| MizzleEntry { size, id, name: text(name) })))
    };
    unsafe { with(engine, lend) }
}

unsafe fn name_in(entry: *const MizzleEntry) -> *const c_char {
    unsafe { entry.as_ref() }.map_or(std::ptr::null(), |entry| entry.name)
}

/// One of the pack's effects, in order of name and counting from 0, or null past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_list_effects(engine: *mut MizzleEngine, index: usize) -> *const MizzleEntry {
    unsafe { entry(engine, 0, |engine| Some((0, engine.effects().nth(index)?))) }
}

/// The same for its weathers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_list_weathers(engine: *mut MizzleEngine, index: usize) -> *const MizzleEntry {
    unsafe { entry(engine, 1, |engine| Some((0, engine.weathers().nth(index)?))) }
}

/// The same for its climates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_list_climates(engine: *mut MizzleEngine, index: usize) -> *const MizzleEntry {
    unsafe { entry(engine, 5, |engine| Some((0, engine.climates().nth(index)?))) }
}

/// The same for its ids, from the lowest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_list_ids(engine: *mut MizzleEngine, index: usize) -> *const MizzleEntry {
    unsafe { entry(engine, 2, |engine| engine.ids().nth(index)) }
}

/// The effect or weather that an id stands for, or null if there is no such id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_name_of(engine: *mut MizzleEngine, id: u32) -> *const c_char {
    unsafe { name_in(entry(engine, 3, |engine| Some((id, engine.name_of(id)?)))) }
}

/// The name of the weather that was last set, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_weather(engine: *mut MizzleEngine) -> *const c_char {
    unsafe { name_in(entry(engine, 4, |engine| Some((0, engine.weather()?)))) }
}

/// Describes an effect, loading it if need be, or a weather.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_info(engine: *mut MizzleEngine, name: *const c_char) -> *const MizzleInfo {
    let describe = |MizzleEngine { engine, lists, .. }: &mut MizzleEngine| {
        let name = unsafe { text(name) }?;
        let is_weather = engine.weathers().chain(engine.climates()).any(|weather| weather == name);
        let (about, duration) = if is_weather {
            (engine.weather_info(name)?.about, None)
        } else {
            engine.effect_info(name).map(|info| (info.about, info.duration))?
        };
        let (size, duration) = (size_of::<MizzleInfo>() as u32, duration.unwrap_or(f64::INFINITY));
        Ok(lists.info.lend(|text| Some(MizzleInfo { size, is_weather, about: text(&about), duration })))
    };
    unsafe { with(engine, describe) }
}

/// One of an effect's params with its default, in order of name and counting from 0, or null past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_list_params(
    engine: *mut MizzleEngine,
    effect: *const c_char,
    index: usize,
) -> *const MizzleParam {
    let lend = |MizzleEngine { engine, lists, .. }: &mut MizzleEngine| {
        let params = engine.effect_info(unsafe { text(effect) }?)?.params;
        Ok(params.get(index).map_or(std::ptr::null(), |param| lists.params[0].lend(param, &param.default)))
    };
    unsafe { with(engine, lend) }
}

/// One of an instance's params with the value that it has now, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_param_of(
    engine: *mut MizzleEngine,
    handle: MizzleHandle,
    name: *const c_char,
) -> *const MizzleParam {
    let lend = |MizzleEngine { engine, lists, .. }: &mut MizzleEngine| {
        let name = unsafe { text(name) }?;
        match engine.declared_param(Handle(handle), name) {
            Some((param, value)) => Ok(lists.params[1].lend(param, &value)),
            None if engine.is_playing(Handle(handle)) => Err(Error::invalid(format!("it has no param `{name}`"))),
            None => Err(stale()),
        }
    };
    unsafe { with(engine, lend) }
}
