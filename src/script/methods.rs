//! `fx:emit`, `fx:event`, `fx:signal` and `fx:stop`, which queue commands for the engine.

use std::collections::BTreeMap;

use glam::DVec3;
use mlua::{Function, Lua, Table, Value};

use super::command::{Command, Emit, LONGEST_DELAY};
use super::context::Fx;
use super::convert::{self, bounded, expected, plain_number, table};
use super::fault::Fault;
use super::state::{Mode, SharedState, State};
use crate::diagnostic::suggest;
use crate::formula::library::Val;
use crate::value::Value as Data;

pub(super) const EMIT_FIELDS: [&str; 4] = ["count", "pos", "life", "delay"];
const MOST_COMMANDS: usize = 100_000;
const EVENT_BYTES: usize = 16 << 10;
const EVENT_DEPTH: usize = 8;
const CALLBACK_EVENT_BYTES: usize = 1 << 20;

type Args = (Value, Value, Value);

pub(super) fn create(lua: &Lua, state: &SharedState) -> mlua::Result<[(&'static str, Function); 4]> {
    let method = |name: &'static str, read: fn(&mut State, Args) -> mlua::Result<Command>| {
        let function = state.function(lua, move |_, state, (fx, a, b, c): (Value, Value, Value, Value)| {
            check_call(state, name, &fx)?;
            let command = read(state, (a, b, c))?;
            state.updating.commands.push(command);
            Ok(())
        })?;
        mlua::Result::Ok((name, function))
    };
    Ok([
        method("emit", emit)?,
        method("event", event)?,
        method("signal", signal)?,
        method("stop", |_, _| Ok(Command::Stop))?,
    ])
}

fn check_call(state: &State, name: &str, fx: &Value) -> Result<(), Fault> {
    if !fx.as_userdata().is_some_and(|fx| fx.is::<Fx>()) {
        return Err(Fault::new(format!("`fx.{name}` is a method")).hint(&format!("write `fx:{name}(…)`, with a colon")));
    }
    if state.is_simulated() {
        let fault = Fault::new(format!("`fx:{name}` cannot be called in an emitter's `init` or `update`"));
        return Err(fault.hint("its `update` has `p:emit`, `p:event` and `p:kill`"));
    }
    if state.mode != Mode::Update {
        let place = if state.is_traced() { "a particle function or a texture function" } else { "`draw`" };
        return Err(
            Fault::new(format!("`fx:{name}` cannot be called in {place}")).hint("call it in `init` or `update`")
        );
    }
    if state.updating.commands.len() >= MOST_COMMANDS {
        return Err(Fault::new(format!("one callback may emit and signal at most {MOST_COMMANDS} times"))
            .hint("give `fx:emit` a `count`"));
    }
    Ok(())
}

pub(super) fn find_emitter(state: &mut State, name: &Value) -> Result<usize, Fault> {
    let name = state.text(name, "the emitter's name")?;
    let names = state.declaration.emitters.iter().map(|emitter| &emitter.name);
    let found = names.clone().position(|known| *known == name);
    found.ok_or_else(|| Fault::new(format!("the effect has no emitter `{name}`")).maybe(suggest(&name, names)))
}

fn emit(state: &mut State, (name, options, _): Args) -> mlua::Result<Command> {
    let (index, declaration) = (find_emitter(state, &name)?, state.declaration.clone());
    let emitter = &declaration.emitters[index];
    let mut emit = Emit::new(index, emitter, 1);
    if options.is_nil() {
        return Ok(Command::Emit(emit));
    }
    let options = table(&options, "the options of `fx:emit`")
        .map_err(|fault| fault.hint("write `fx:emit(name, { count = 10 })`"))?;
    let names = EMIT_FIELDS.into_iter().chain(emitter.attrs.iter().map(|attr| &*attr.name));
    state.fields(options, "`fx:emit`", names, |state, name, value| {
        match name {
            "count" => emit.count = bounded(value, "`count`", 0.0, f64::MAX)? as u32,
            "life" => emit.life = convert::life(value)?,
            "delay" => emit.delay = bounded(value, "`delay`", 0.0, LONGEST_DELAY)?,
            "pos" => emit.pos = Some(shaped(state, value, "`pos`", true)?),
            _ => {
                let Some(attr) = emitter.attrs.iter().find(|attr| *attr.name == *name) else { return Ok(false) };
                let given = shaped(state, value, "this attr", attr.is_vector)?.as_vec3().to_array();
                emit.attrs[attr.slots()].copy_from_slice(&given[..attr.slots().len()]);
            }
        }
        Ok(true)
    })?;
    Ok(Command::Emit(emit))
}

fn shaped(state: &mut State, value: &Value, what: &str, vector: bool) -> Result<DVec3, Fault> {
    if state.try_val(value)?.is_none_or(|val| matches!(val, Val::Vector(_)) != vector) {
        return Err(expected(what, if vector { "a vector" } else { "a number" }, value));
    }
    Ok(state.finite(value, what)?.0)
}

fn signal(state: &mut State, (name, value, _): Args) -> mlua::Result<Command> {
    let name = state.text(&name, "the signal's name")?;
    Ok(Command::Signal { name, value: shaped(state, &value, "the signal's value", false)?.x })
}

fn event(state: &mut State, (name, data, delay): Args) -> mlua::Result<Command> {
    let name = state.text(&name, "the event's name")?;
    let delay = if delay.is_nil() { 0.0 } else { bounded(&delay, "the event's delay", 0.0, LONGEST_DELAY)? };
    let mut bytes = 0;
    let data = plain_data(&data, 0, &mut bytes)?;
    state.updating.event_bytes += bytes;
    if state.updating.event_bytes > CALLBACK_EVENT_BYTES {
        return Err(
            Fault::new(format!("one callback may send at most {} KiB of events", CALLBACK_EVENT_BYTES >> 10)).into()
        );
    }
    Ok(Command::Event { name, data, delay })
}

fn plain_data(value: &Value, depth: usize, bytes: &mut usize) -> mlua::Result<Data> {
    *bytes += size_of::<Data>() + value.as_string().map_or(0, |text| text.as_bytes().len());
    if *bytes > EVENT_BYTES || depth > EVENT_DEPTH {
        let limits = format!("{} KiB and {EVENT_DEPTH} tables deep", EVENT_BYTES >> 10);
        return Err(Fault::new(format!("an event's data is limited to {limits}"))
            .hint("does a table contain itself?")
            .into());
    }
    Ok(match value {
        Value::Nil => Data::Nil,
        Value::Boolean(on) => Data::Bool(*on),
        Value::Vector(v) => Data::Vector([v.x(), v.y(), v.z()]),
        Value::String(text) => Data::Text(text.to_string_lossy()),
        Value::Table(table) => plain_table(table, depth + 1, bytes)?,
        other => Data::Number(plain_number(other).ok_or_else(|| expected("an event's data", "plain data", other))?),
    })
}

fn plain_table(table: &Table, depth: usize, bytes: &mut usize) -> mlua::Result<Data> {
    let mut fields = BTreeMap::new();
    table.for_each(|key: Value, value: Value| {
        let name = match plain_data(&key, depth, bytes)? {
            Data::Text(name) => name,
            Data::Number(number) => number.to_string(),
            _ => return Err(expected("a key in an event's data", "a string or a number", &key).into()),
        };
        fields.insert(name, plain_data(&value, depth, bytes)?);
        Ok(())
    })?;
    let places = || (1..=fields.len()).map(|place| place.to_string());
    if fields.is_empty() || !places().all(|place| fields.contains_key(&place)) {
        return Ok(Data::Table(fields));
    }
    Ok(Data::List(places().map(|place| fields[&place].clone()).collect()))
}
