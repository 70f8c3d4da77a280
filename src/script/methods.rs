//! `fx`'s methods, which queue commands for the engine.

use mlua::{Function, Lua, Value, Variadic};

use super::api_error::ApiError;
use super::children;
use super::command::{ChildAction, Command, Emit, MAX_DELAY, Timer};
use super::context::Fx;
use super::convert::{self, bounded, expected, table};
use super::plain::{plain_data, shaped};
use super::sounds;
use super::state::{Mode, SharedState, State};
use crate::diagnostic::suggest;
use crate::sound::voice::SoundCommand;

pub(super) const EMIT_FIELDS: [&str; 4] = ["count", "pos", "life", "delay"];
const MAX_COMMANDS: usize = 100_000;
const CALLBACK_EVENT_BYTES: usize = 1 << 20;

type Args = (Value, Value, Value);

pub(super) fn create(lua: &Lua, state: &SharedState) -> mlua::Result<[(&'static str, Function); 8]> {
    let method = |name: &'static str, read: fn(&Lua, &mut State, Args) -> mlua::Result<Command>| {
        let function = state.function(lua, move |lua, state, (fx, a, b, c): (Value, Value, Value, Value)| {
            check_call(state, name, &fx)?;
            let command = read(lua, state, (a, b, c))?;
            let returned = match &command {
                Command::Child(command) if matches!(command.action, ChildAction::Play { .. }) => {
                    command.child.map(children::name_of)
                }
                Command::Sound(SoundCommand::Start(_)) => Some(sounds::name_of(state.calling.sounds - 1)),
                _ => None,
            };
            state.updating.commands.push(command);
            Ok(Variadic::from_iter(returned))
        })?;
        mlua::Result::Ok((name, function))
    };
    Ok([
        method("emit", emit)?,
        method("event", event)?,
        method("signal", signal)?,
        method("play", children::play)?,
        method("set", children::set)?,
        method("stop", children::stop)?,
        method("sound", sounds::start)?,
        method("after", after)?,
    ])
}

fn check_call(state: &State, name: &str, fx: &Value) -> Result<(), ApiError> {
    if !fx.as_userdata().is_some_and(|fx| fx.is::<Fx>()) {
        return Err(
            ApiError::new(format!("`fx.{name}` is a method")).hint(&format!("write `fx:{name}(…)`, with a colon"))
        );
    }
    if state.is_simulated() {
        let error = ApiError::new(format!("`fx:{name}` cannot be called in an emitter's `init` or `update`"));
        return Err(error.hint("its `update` has `p:emit`, `p:event`, `p:sound` and `p:kill`"));
    }
    if state.mode != Mode::Update {
        let place = if state.is_traced() { "a particle function or a texture function" } else { "`draw`" };
        return Err(
            ApiError::new(format!("`fx:{name}` cannot be called in {place}")).hint("call it in `init` or `update`")
        );
    }
    if state.updating.commands.len() >= MAX_COMMANDS {
        return Err(ApiError::new(format!("one callback may emit and signal at most {MAX_COMMANDS} times"))
            .hint("give `fx:emit` a `count`"));
    }
    Ok(())
}

pub(super) fn find_emitter(state: &mut State, name: &Value) -> Result<usize, ApiError> {
    let name = state.text(name, "the emitter's name")?;
    let names = state.declaration.emitters.iter().map(|emitter| &emitter.name);
    let found = names.clone().position(|known| *known == name);
    found.ok_or_else(|| ApiError::new(format!("the effect has no emitter `{name}`")).maybe(suggest(&name, names)))
}

fn emit(_: &Lua, state: &mut State, (name, options, _): Args) -> mlua::Result<Command> {
    let (index, declaration) = (find_emitter(state, &name)?, state.declaration.clone());
    let emitter = &declaration.emitters[index];
    let mut emit = Emit::new(index, emitter, 1);
    if options.is_nil() {
        return Ok(Command::Emit(emit));
    }
    let options = table(&options, "the options of `fx:emit`")
        .map_err(|error| error.hint("write `fx:emit(name, { count = 10 })`"))?;
    let names = EMIT_FIELDS.into_iter().chain(emitter.attrs.iter().map(|attr| &*attr.name));
    state.fields(options, "`fx:emit`", names, |state, name, value| {
        match name {
            "count" => emit.count = bounded(value, "`count`", 0.0, f64::MAX)? as u32,
            "life" => emit.life = convert::life(value)?,
            "delay" => emit.delay = bounded(value, "`delay`", 0.0, MAX_DELAY)?,
            "pos" => emit.pos = Some(shaped(state, value, "`pos`", true)?),
            _ => {
                let Some(attr) = emitter.attrs.iter().find(|attr| *attr.name == *name) else { return Ok(false) };
                let given = state.of_kind(attr.kind, value, "this attr")?;
                let given = convert::finite(given, "this attr")?.as_vec3().to_array();
                emit.attrs[attr.slots()].copy_from_slice(&given[..attr.slots().len()]);
            }
        }
        Ok(true)
    })?;
    Ok(Command::Emit(emit))
}

fn after(_: &Lua, _: &mut State, (seconds, function, _): Args) -> mlua::Result<Command> {
    const HINT: &str = "write `fx:after(seconds, function(fx) … end)`";
    let delay = bounded(&seconds, "the seconds of `fx:after`", 0.0, MAX_DELAY).map_err(|error| error.hint(HINT))?;
    let Value::Function(function) = function else {
        return Err(expected("the second argument of `fx:after`", "a function", &function).hint(HINT).into());
    };
    Ok(Command::After { delay, timer: Timer(function) })
}

fn signal(_: &Lua, state: &mut State, (name, value, _): Args) -> mlua::Result<Command> {
    let name = state.text(&name, "the signal's name")?;
    Ok(Command::Signal { name, value: shaped(state, &value, "the signal's value", false)?.x })
}

fn event(_: &Lua, state: &mut State, (name, data, delay): Args) -> mlua::Result<Command> {
    let name = state.text(&name, "the event's name")?;
    let delay = if delay.is_nil() { 0.0 } else { bounded(&delay, "the event's delay", 0.0, MAX_DELAY)? };
    let mut bytes = 0;
    let data = plain_data(&data, 0, &mut bytes)?;
    state.updating.event_bytes += bytes;
    if state.updating.event_bytes > CALLBACK_EVENT_BYTES {
        return Err(ApiError::new(format!(
            "one callback may send at most {} KiB of events",
            CALLBACK_EVENT_BYTES >> 10
        ))
        .into());
    }
    Ok(Command::Event { name, data, delay })
}
