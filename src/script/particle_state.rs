//! `p.state` and `p.state_at`.

use mlua::{Lua, MetaMethod, Table, UserDataFields, Value};

use super::actions;
use super::api_error::ApiError;
use super::context::unknown;
use super::convert::expected;
use super::state::{Mode, Phase, SharedState, State};
use crate::diagnostic::nearest;
use crate::formula::exact::Sample;
use crate::formula::graph::{Term, ZERO};
use crate::formula::inputs::{StateValue, TableRead, Varying};
use crate::formula::library::Val;
use crate::formula::op::Op;
use crate::trace::simulation::{Entry, History};

const MAX_ENTRIES: usize = 16;

struct ParticleState;

/// The fields that `p` has for its state.
pub(super) fn create(lua: &Lua, state: &SharedState) -> mlua::Result<[(&'static str, Value); 5]> {
    let (index, assign) = (state.function(lua, read)?, state.function(lua, assign)?);
    lua.register_userdata_type::<ParticleState>(|object| {
        object.add_meta_field(MetaMethod::Type, "p.state");
        object.add_meta_field(MetaMethod::Index, index);
        object.add_meta_field(MetaMethod::NewIndex, assign);
    })?;
    let [emit, event, kill] = actions::create(lua, state)?;
    let state_at = Value::Function(state.function(lua, state_at)?);
    Ok([("state", Value::UserData(lua.create_any_userdata(ParticleState)?)), ("state_at", state_at), emit, event, kill])
}

pub(super) fn val_of(entry: &Entry, mut number: impl FnMut(usize) -> Term) -> Val {
    if entry.is_vector {
        Val::Vector([0, 1, 2].map(|axis| number(entry.slot + axis)))
    } else {
        Val::Number(number(entry.slot))
    }
}

fn read_table(state: &mut State, kept: StateValue, knot: Term) -> Term {
    let is_position =
        matches!(kept, StateValue::Now(slot) | StateValue::Then(slot) if state.is_position[usize::from(slot)]);
    match state.mode {
        Mode::Trace => state.graph().read_table(TableRead::StateValue(kept), knot, is_position),
        _ => Sample::kept(kept).into(),
    }
}

fn need_particle(state: &State) -> Result<usize, ApiError> {
    let emitter = state.tracing.emitter.filter(|_| state.is_traced());
    emitter.ok_or_else(|| ApiError::new("`p.state` exists only inside its emitter's functions"))
}

fn read(lua: &Lua, state: &mut State, (_, key): (Value, Value)) -> mlua::Result<Value> {
    need_particle(state)?;
    let name = state.text(&key, "an entry's name")?;
    let found = if state.is_simulated() {
        state.tracing.state.iter().find(|(known, _)| *known == name).map(|&(_, val)| val)
    } else {
        let entry = state.entries.iter().find(|entry| entry.name == name).cloned();
        entry.map(|entry| val_of(&entry, |slot| read_table(state, StateValue::Now(slot as u8), ZERO)))
    };
    state.give(lua, found.ok_or_else(|| no_entry(state, &name))?)
}

fn no_entry(state: &State, name: &str) -> ApiError {
    let names = state.entries.iter().map(|entry| &entry.name).chain(state.tracing.state.iter().map(|(name, _)| name));
    match nearest(name, names.clone().map(|name| &**name)) {
        Some(_) => unknown("p.state", name, names),
        None => unknown("p.state", name, names)
            .hint(&format!("give the emitter `init = function(p, fx) p.state.{name} = … end`")),
    }
}

fn assign(_: &Lua, state: &mut State, (_, key, value): (Value, Value, Value)) -> mlua::Result<()> {
    need_particle(state)?;
    if !state.is_simulated() {
        let error = ApiError::new("the particle function only reads `p.state`");
        return Err(error.hint("set it in the emitter's `init` and `update`").into());
    }
    let name = state.text(&key, "an entry's name")?;
    let what = format!("`p.state.{name}`");
    let val = state.val(&value, &what)?;
    let is_vector = |val: Val| matches!(val, Val::Vector(_));
    let (phase, entries) = (state.tracing.phase, &mut state.tracing.state);
    match entries.iter().position(|(known, _)| *known == name) {
        Some(place) if phase == Phase::Init || is_vector(entries[place].1) == is_vector(val) => entries[place].1 = val,
        Some(_) => {
            let wanted = if is_vector(val) { "a number, as `init` made it" } else { "a vector, as `init` made it" };
            return Err(expected(&what, wanted, &value).into());
        }
        None if phase == Phase::Update => return Err(no_entry(state, &name).into()),
        None if entries.len() == MAX_ENTRIES => {
            return Err(ApiError::new(format!("`p.state` has at most {MAX_ENTRIES} entries")).into());
        }
        None => entries.push((name, val)),
    }
    Ok(())
}

fn state_at(lua: &Lua, state: &mut State, wanted: Value) -> mlua::Result<Table> {
    let emitter = need_particle(state)?;
    let wanted = state
        .number(&wanted, "the argument of `p.state_at`")
        .map_err(|error| error.hint("write `p.state_at(age)`, with a dot"))?;
    state.forbid_pixel_time(wanted)?;
    if state.is_simulated() {
        let error = ApiError::new("`p.state_at` exists only in the particle function");
        return Err(error.hint("keep what `update` needs of the past in an entry").into());
    }
    let (seconds, tick) = (state.declaration.emitters[emitter].history, state.declaration.tick);
    let Some(seconds) = seconds else {
        let error = ApiError::new("`p.state_at` needs the emitter to keep a history");
        return Err(error.hint("add `history = 0.5`, in seconds, to its options").into());
    };
    let (age, lead) = (state.varying(Varying::Age), read_table(state, StateValue::Lead, ZERO));
    let graph = state.graph();
    let (ago, most) = (graph.binary(Op::Sub, age, wanted), graph.binary(Op::Min, age, seconds.into()));
    let ago = graph.clamp([ago, ZERO, most]);
    let (knot, share) = graph.find_knot([ago, age, lead], f64::from(History::new(seconds, tick).every) * tick);
    let next = graph.binary(Op::Add, knot, 1.0.into());
    let mut vals = Vec::new();
    for entry in state.entries.clone() {
        let val = val_of(&entry, |slot| {
            let [newer, older] = [knot, next].map(|knot| read_table(state, StateValue::Then(slot as u8), knot));
            state.graph().mix([newer, older, share])
        });
        vals.push((entry.name, val));
    }
    state.give_table(lua, vals.into_iter())
}
