//! `p:emit`, `p:event`, `p:sound` and `p:kill`, which an emitter's `update` calls with formulas.

use mlua::{Function, Lua, Value, Variadic};

use super::api_error::ApiError;
use super::convert::{self, table};
use super::methods::{EMIT_FIELDS, find_emitter};
use super::sounds;
use super::state::{Phase, SharedState, State};
use crate::formula::graph::{Term, ZERO};
use crate::formula::inputs::Varying;
use crate::formula::library::Triple;
use crate::trace::simulation::ParticleAction;

const MAX_ACTIONS: usize = 16;
const ALWAYS: Term = Term::Plain(1.0);

type Args = (Value, Value, Value);
type Done = mlua::Result<(ParticleAction, Vec<Term>)>;

pub(super) fn create(lua: &Lua, state: &SharedState) -> mlua::Result<[(&'static str, Function); 4]> {
    let method = |name: &'static str, read: fn(&Lua, &mut State, Args) -> Done| {
        let function = state.function(lua, move |lua, state, (p, args): (Value, Variadic<Value>)| {
            check_call(state, name, &p)?;
            // A last argument that is nil, unlike one that is left out, is a test that fails.
            let is_last_test = |place: usize| {
                matches!(name, "kill" | "event") && place + 1 == args.len() && place == usize::from(name == "event")
            };
            let arg = |place: usize| match args.get(place) {
                Some(Value::Nil) if is_last_test(place) => Value::Boolean(false),
                given => given.cloned().unwrap_or_default(),
            };
            let (action, mut terms) = read(lua, state, (arg(0), arg(1), arg(2)))?;
            terms[0] = state.masked(terms[0]);
            state.tracing.actions.push((action, terms));
            Ok(())
        })?;
        mlua::Result::Ok((name, function))
    };
    Ok([method("emit", emit)?, method("event", event)?, method("kill", kill)?, method("sound", sound)?])
}

fn check_call(state: &mut State, name: &str, p: &Value) -> Result<(), ApiError> {
    if !p.is_userdata() || state.try_val(p)?.is_some() {
        return Err(
            ApiError::new(format!("`p.{name}` is a method")).hint(&format!("write `p:{name}(…)`, with a colon"))
        );
    }
    if !state.is_traced() || state.tracing.phase != Phase::Update {
        let error = ApiError::new(format!("`p:{name}` can be called only in an emitter's `update`"));
        return Err(error.hint("give the emitter `update = function(p, fx, dt) … end`"));
    }
    if state.tracing.actions.len() == MAX_ACTIONS {
        return Err(ApiError::new(format!("an `update` may call `p`'s methods at most {MAX_ACTIONS} times")));
    }
    Ok(())
}

fn test(state: &mut State, value: &Value, what: &str) -> Result<Term, ApiError> {
    match *value {
        Value::Nil => Ok(ALWAYS),
        Value::Boolean(on) => Ok(f64::from(on).into()),
        _ => state.number(value, what),
    }
}

fn kill(_: &Lua, state: &mut State, (given, ..): Args) -> Done {
    Ok((ParticleAction::Kill, vec![test(state, &given, "the test of `p:kill`")?]))
}

fn event(_: &Lua, state: &mut State, (name, given, pos): Args) -> Done {
    // The test may be left out, inside an `if`.
    let is_position = pos.is_nil() && state.try_val(&given)?.is_some_and(|val| val.kind().is_vector());
    let (given, pos) = if is_position { (pos, given) } else { (given, pos) };
    let (name, test) = (state.text(&name, "the event's name")?, test(state, &given, "the test of `p:event`")?);
    let [x, y, z] = if pos.is_nil() { [ZERO; 3] } else { state.vector(&pos, "the position of `p:event`")? };
    Ok((ParticleAction::Event { name, has_pos: !pos.is_nil() }, vec![test, x, y, z]))
}

fn sound(lua: &Lua, state: &mut State, (path, options, _): Args) -> Done {
    let (path, mut pos, mut volume, mut pitch) = (sounds::path(lua, state, &path)?, None, ALWAYS, ALWAYS);
    if !options.is_nil() {
        state.fields(
            table(&options, "the options of `p:sound`")?,
            "`p:sound`",
            ["pos", "volume", "pitch"],
            |state, name, value| {
                match name {
                    "pos" => pos = Some(state.vector(value, "`pos`")?),
                    "volume" => volume = state.number(value, "`volume`")?,
                    "pitch" => pitch = state.number(value, "`pitch`")?,
                    _ => return Ok(false),
                }
                Ok(true)
            },
        )?;
    }
    let [x, y, z] = pos.unwrap_or_else(|| own_position(state));
    Ok((ParticleAction::Sound { path }, vec![ALWAYS, x, y, z, volume, pitch]))
}

fn emit(_: &Lua, state: &mut State, (name, options, _): Args) -> Done {
    let (index, declaration) = (find_emitter(state, &name)?, state.declaration.clone());
    let emitter = &declaration.emitters[index];
    let plain = |number: f32| Term::Plain(number.into());
    let (mut count, mut pos, mut life, mut delay) = (ALWAYS, None, emitter.life.map(plain), ZERO);
    let mut attrs = emitter.defaults.map(plain);
    if !options.is_nil() {
        let options = table(&options, "the options of `p:emit`")
            .map_err(|error| error.hint("write `p:emit(name, { count = 10 })`"))?;
        let names = EMIT_FIELDS.into_iter().chain(emitter.attrs.iter().map(|attr| &*attr.name));
        state.fields(options, "`p:emit`", names, |state, name, value| {
            match (name, emitter.attrs.iter().find(|attr| *attr.name == *name)) {
                ("count", _) => count = state.number(value, "`count`")?,
                ("pos", _) => pos = Some(state.vector(value, "`pos`")?),
                ("life", _) if value.is_userdata() => life = [state.number(value, "`life`")?; 2],
                ("life", _) => life = convert::life(value)?.map(plain),
                ("delay", _) => delay = state.number(value, "`delay`")?,
                (_, Some(attr)) => {
                    let given = state.of_kind(attr.kind, value, "this attr")?.spread();
                    attrs[attr.slots()].copy_from_slice(&given[..attr.kind.slots()]);
                }
                (_, None) => return Ok(false),
            }
            Ok(true)
        })?;
    }
    let attrs = &attrs[..emitter.attrs.last().map_or(0, |last| last.slots().end)];
    let terms = [&[count][..], &pos.unwrap_or_else(|| own_position(state)), &life, &[delay], attrs].concat();
    Ok((ParticleAction::Emit { emitter: index }, terms))
}

/// `p.state.pos`, or else the first entry that is a position, or else where it spawned.
fn own_position(state: &mut State) -> Triple {
    let is_position =
        |name: &str| state.entries.iter().any(|entry| *entry.name == *name && state.is_position[entry.slot]);
    let vectors = state.tracing.state.iter().filter(|slot| slot.kind.is_vector());
    let own = vectors
        .clone()
        .find(|slot| *slot.name == *"pos")
        .or_else(|| vectors.clone().find(|slot| is_position(&slot.name)));
    match own {
        Some(slot) => slot.val.spread(),
        None => [0, 1, 2].map(|axis| state.varying(Varying::Origin(axis))),
    }
}
