//! `fx:play`, `fx:set` and `fx:stop`.

use glam::DVec3;
use mlua::{Lua, Value};

use super::command::{Bidding, Command, LONGEST_DELAY, Order, Steering};
use super::convert::{boolean, bounded, expected, plain_number, table};
use super::fault::Fault;
use super::plain::{plain_data, shaped};
use super::site::Site;
use super::state::State;
use super::words::LONGEST;

const SET_FIELDS: [&str; 7] = ["pos", "target", "forward", "up", "scale", "intensity", "params"];
const PLAY_FIELDS: [&str; 2] = ["delay", "follow"];
/// What stands for an instance's first child. `fx:stop` has always ignored an argument, so it is one that no script
/// would have passed.
const FIRST_CHILD: f64 = (1u64 << 40) as f64;
const MOST_PARAMS: usize = 64;
const MOST_INTENSITY: f64 = 1e6;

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
    let (mut steering, mut delay, mut follow) = (Steering::default(), 0.0, false);
    if !options.is_nil() {
        let options = table(&options, "the options of `fx:play`")
            .map_err(|fault| fault.hint("write `fx:play(name, { pos = … })`"))?;
        state.fields(options, "`fx:play`", SET_FIELDS.into_iter().chain(PLAY_FIELDS), |state, name, value| {
            match name {
                "delay" => delay = bounded(value, "`delay`", 0.0, LONGEST_DELAY)?,
                "follow" => follow = boolean(value, "`follow`")?,
                _ => return read_steering(state, name, value, &mut steering),
            }
            Ok(true)
        })?;
    }
    state.calling.children += 1;
    Ok(order(lua, state.calling.children - 1, Bidding::Play { effect, delay, follow }, steering))
}

pub(super) fn set(lua: &Lua, state: &mut State, (child, options, _): Args) -> mlua::Result<Command> {
    let child = child_named(&child)
        .ok_or_else(|| expected("the first argument of `fx:set`", "what `fx:play` returned", &child))?;
    let options =
        table(&options, "the options of `fx:set`").map_err(|fault| fault.hint("write `fx:set(child, { pos = … })`"))?;
    let mut steering = Steering::default();
    state.fields(options, "`fx:set`", SET_FIELDS, |state, name, value| {
        read_steering(state, name, value, &mut steering)
    })?;
    Ok(order(lua, child, Bidding::Set, steering))
}

pub(super) fn stop(lua: &Lua, _: &mut State, (child, ..): Args) -> mlua::Result<Command> {
    Ok(child_named(&child).map_or(Command::Stop, |child| order(lua, child, Bidding::Stop, Steering::default())))
}

fn order(lua: &Lua, child: u64, bidding: Bidding, steering: Steering) -> Command {
    // Finding the line takes longer than the rest, and only a name can turn out wrong.
    let has_names = matches!(bidding, Bidding::Play { .. }) || !steering.params.is_empty();
    let site = if has_names { Site::here(lua) } else { Site::default() };
    Command::Order(Box::new(Order { child: Some(child), bidding, steering, site }))
}

fn read_steering(state: &mut State, name: &str, value: &Value, steering: &mut Steering) -> Result<bool, Fault> {
    match name {
        "pos" => steering.pos = Some(shaped(state, value, "`pos`", true)?),
        "target" => steering.target = Some(shaped(state, value, "`target`", true)?),
        "forward" => steering.forward = DVec3::try_normalize(shaped(state, value, "`forward`", true)?),
        "up" => steering.up = DVec3::try_normalize(shaped(state, value, "`up`", true)?),
        "scale" => steering.scale = Some(shaped(state, value, "`scale`", false)?.x),
        "intensity" => steering.intensity = Some(bounded(value, "`intensity`", 0.0, MOST_INTENSITY)?),
        "params" => {
            for (name, given) in table(value, "`params`")?.pairs::<Value, Value>().take(MOST_PARAMS + 1).flatten() {
                let name = state.text(&name, "a param's name")?;
                let is_simple =
                    !given.is_table() && given.as_string().is_none_or(|text| text.as_bytes().len() <= LONGEST);
                let plain = plain_data(&given, 0, &mut 0).ok().filter(|_| is_simple);
                let wanted = "a number, a vector, a colour, a boolean or a choice";
                steering.params.insert(
                    name.to_string(),
                    plain.ok_or_else(|| expected(&format!("the param `{name}`"), wanted, &given))?,
                );
            }
        }
        _ => return Ok(false),
    }
    Ok(true)
}
