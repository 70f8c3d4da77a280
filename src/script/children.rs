//! `fx:play`, `fx:set` and `fx:stop`.

use glam::DVec3;
use mlua::{Lua, Value};

use super::api_error::ApiError;
use super::command::{ChildAction, ChildCommand, ChildControls, Command, MAX_DELAY};
use super::convert::{boolean, bounded, expected, plain_number, table};
use super::plain::{plain_data, shaped};
use super::site::Site;
use super::sounds;
use super::state::State;
use super::strings::LONGEST;
use crate::sound::voice::SoundCommand;

const SET_FIELDS: [&str; 7] = ["pos", "target", "forward", "up", "scale", "intensity", "params"];
const PLAY_FIELDS: [&str; 2] = ["delay", "follow"];
/// What stands for an instance's first child. It is far from any number that a script might pass by mistake.
const FIRST_CHILD: f64 = (1u64 << 40) as f64;
const MAX_PARAMS: usize = 64;
const MAX_INTENSITY: f64 = 1e6;

type Args = (Value, Value, Value);

/// The number that a script is given for a child.
pub(super) fn name_of(child: u64) -> f64 {
    FIRST_CHILD + child as f64
}

fn child_named(value: &Value) -> Option<u64> {
    plain_number(value)
        .filter(|number| *number >= FIRST_CHILD && number.is_finite())
        .map(|number| (number - FIRST_CHILD) as u64)
}

pub(super) fn play(lua: &Lua, state: &mut State, (name, options, _): Args) -> mlua::Result<Command> {
    let effect = state.text(&name, "the name of the effect to play")?;
    let (mut child_controls, mut delay, mut follow) = (ChildControls::default(), 0.0, false);
    if !options.is_nil() {
        let options = table(&options, "the options of `fx:play`")
            .map_err(|error| error.hint("write `fx:play(name, { pos = … })`"))?;
        state.fields(options, "`fx:play`", SET_FIELDS.into_iter().chain(PLAY_FIELDS), |state, name, value| {
            match name {
                "delay" => delay = bounded(value, "`delay`", 0.0, MAX_DELAY)?,
                "follow" => follow = boolean(value, "`follow`")?,
                _ => return read_controls(state, name, value, &mut child_controls),
            }
            Ok(true)
        })?;
    }
    state.calling.children += 1;
    Ok(command(lua, state.calling.children - 1, ChildAction::Play { effect, delay, follow }, child_controls))
}

pub(super) fn set(lua: &Lua, state: &mut State, (child, options, _): Args) -> mlua::Result<Command> {
    if let Some(sound) = sounds::named(&child) {
        return sounds::set(state, sound, &options);
    }
    let child = child_named(&child)
        .ok_or_else(|| expected("the first argument of `fx:set`", "what `fx:play` returned", &child))?;
    let options =
        table(&options, "the options of `fx:set`").map_err(|error| error.hint("write `fx:set(child, { pos = … })`"))?;
    let mut child_controls = ChildControls::default();
    state.fields(options, "`fx:set`", SET_FIELDS, |state, name, value| {
        read_controls(state, name, value, &mut child_controls)
    })?;
    Ok(command(lua, child, ChildAction::Set, child_controls))
}

pub(super) fn stop(lua: &Lua, _: &mut State, (child, ..): Args) -> mlua::Result<Command> {
    if child.is_nil() {
        return Ok(Command::Stop);
    }
    if let Some(sound) = sounds::named(&child) {
        return Ok(Command::Sound(SoundCommand::Stop(sound)));
    }
    let child = child_named(&child).ok_or_else(|| {
        expected("the argument of `fx:stop`", "what `fx:play` returned", &child).hint("`fx:stop()` stops this instance")
    })?;
    Ok(command(lua, child, ChildAction::Stop, ChildControls::default()))
}

fn command(lua: &Lua, child: u64, action: ChildAction, child_controls: ChildControls) -> Command {
    // Finding the line takes longer than the rest, and only a name can turn out wrong.
    let has_names = matches!(action, ChildAction::Play { .. }) || !child_controls.params.is_empty();
    let site = if has_names { Site::here(lua) } else { Site::default() };
    Command::Child(Box::new(ChildCommand { child: Some(child), action, child_controls, site }))
}

fn read_controls(
    state: &mut State,
    name: &str,
    value: &Value,
    child_controls: &mut ChildControls,
) -> Result<bool, ApiError> {
    match name {
        "pos" => child_controls.pos = Some(shaped(state, value, "`pos`", true)?),
        "target" => child_controls.target = Some(shaped(state, value, "`target`", true)?),
        "forward" => child_controls.forward = DVec3::try_normalize(shaped(state, value, "`forward`", true)?),
        "up" => child_controls.up = DVec3::try_normalize(shaped(state, value, "`up`", true)?),
        "scale" => child_controls.scale = Some(shaped(state, value, "`scale`", false)?.x),
        "intensity" => child_controls.intensity = Some(bounded(value, "`intensity`", 0.0, MAX_INTENSITY)?),
        "params" => {
            for (name, given) in table(value, "`params`")?.pairs::<Value, Value>().take(MAX_PARAMS + 1).flatten() {
                let name = state.text(&name, "a param's name")?;
                let is_simple =
                    !given.is_table() && given.as_string().is_none_or(|text| text.as_bytes().len() <= LONGEST);
                let plain = plain_data(&given, 0, &mut 0).ok().filter(|_| is_simple);
                let wanted = "a number, a vector, a colour, a boolean or a choice";
                child_controls.params.insert(
                    name.to_string(),
                    plain.ok_or_else(|| expected(&format!("the param `{name}`"), wanted, &given))?,
                );
            }
        }
        _ => return Ok(false),
    }
    Ok(true)
}
