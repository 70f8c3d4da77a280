//! `fx:sound`, and `fx:set` and `fx:stop` for a sound.

use std::sync::Arc;

use mlua::{Lua, Value};

use super::api_error::ApiError;
use super::command::{Command, MAX_DELAY};
use super::convert::{boolean, bounded, plain_number, table};
use super::plain::shaped;
use super::site::Site;
use super::state::State;
use crate::sound::voice::{LOUDEST, PITCHES, Settings, SoundCommand, Start};

const SET_FIELDS: [&str; 5] = ["pos", "volume", "pitch", "muffle", "range"];
const START_FIELDS: [&str; 3] = ["delay", "loop", "follow"];
/// What stands for an instance's first sound. It is far above the numbers of its children.
const FIRST_SOUND: f64 = (1u64 << 48) as f64;
const MAX_FILES: usize = 256;

pub(super) fn name_of(sound: u64) -> f64 {
    FIRST_SOUND + sound as f64
}

pub(super) fn named(value: &Value) -> Option<u64> {
    plain_number(value)
        .filter(|number| *number >= FIRST_SOUND && number.is_finite())
        .map(|number| (number - FIRST_SOUND) as u64)
}

/// Notes where each file is first named, for when it turns out to be missing.
pub(super) fn path(lua: &Lua, state: &mut State, given: &Value) -> Result<Arc<str>, ApiError> {
    let path = state.text(given, "a sound's path")?;
    if state.sounds.iter().all(|known| known.0 != path) {
        if state.sounds.len() == MAX_FILES {
            return Err(ApiError::new(format!("an effect can play at most {MAX_FILES} sound files")));
        }
        state.sounds.push((path.clone(), Site::here(lua)));
    }
    Ok(path)
}

pub(super) fn start(lua: &Lua, state: &mut State, (given, options, _): (Value, Value, Value)) -> mlua::Result<Command> {
    let path = path(lua, state, &given)?;
    let mut start = Start { path, settings: Settings::default(), delay: 0.0, is_looping: false, follows: false };
    if !options.is_nil() {
        let options = table(&options, "the options of `fx:sound`")
            .map_err(|error| error.hint("write `fx:sound(path, { pos = … })`"))?;
        state.fields(options, "`fx:sound`", SET_FIELDS.into_iter().chain(START_FIELDS), |state, name, value| {
            match name {
                "delay" => start.delay = bounded(value, "`delay`", 0.0, MAX_DELAY)?,
                "loop" => start.is_looping = boolean(value, "`loop`")?,
                "follow" => start.follows = boolean(value, "`follow`")?,
                _ => return read_setting(state, name, value, &mut start.settings),
            }
            Ok(true)
        })?;
    }
    state.calling.sounds += 1;
    Ok(Command::Sound(SoundCommand::Start(Box::new(start))))
}

pub(super) fn set(state: &mut State, sound: u64, options: &Value) -> mlua::Result<Command> {
    let options = table(options, "the options of `fx:set`")
        .map_err(|error| error.hint("write `fx:set(sound, { volume = … })`"))?;
    let mut settings = Settings::default();
    state.fields(options, "`fx:set` for a sound", SET_FIELDS, |state, name, value| {
        read_setting(state, name, value, &mut settings)
    })?;
    Ok(Command::Sound(SoundCommand::Set(sound, settings)))
}

/// Numbers are held to their ranges, since they often come from a signal or a formula.
fn read_setting(state: &mut State, name: &str, value: &Value, settings: &mut Settings) -> Result<bool, ApiError> {
    let (setting, what, [least, most]) = match name {
        "pos" => {
            settings.pos = Some(shaped(state, value, "`pos`", true)?);
            return Ok(true);
        }
        "volume" => (&mut settings.volume, "`volume`", [0.0, LOUDEST]),
        "pitch" => (&mut settings.pitch, "`pitch`", PITCHES),
        "muffle" => (&mut settings.muffle, "`muffle`", [0.0, 1.0]),
        "range" => (&mut settings.range, "`range`", [0.01, 1e6]),
        _ => return Ok(false),
    };
    *setting = Some(shaped(state, value, what, false)?.x.clamp(least, most));
    Ok(true)
}
