//! `p.state` and `p.state_at`.

use std::sync::Arc;

use mlua::{Lua, MetaMethod, Table, UserDataFields, Value};

use super::api_error::ApiError;
use super::context::unknown;
use super::convert::expected;
use super::site::Site;
use super::state::{Phase, SharedState, State, StateSlot};
use crate::diagnostic::nearest;
use crate::formula::condition::Condition;
use crate::formula::graph::{Term, ZERO};
use crate::formula::inputs::{StateValue, TableRead, Varying};
use crate::formula::library::{Val, ValKind};
use crate::formula::op::Op;
use crate::trace::simulation::History;

const MAX_ENTRIES: usize = 16;

struct ParticleState;

/// The fields that `p` has for its state.
pub(super) fn create(lua: &Lua, state: &SharedState) -> mlua::Result<[(&'static str, Value); 2]> {
    let (index, assign) = (state.function(lua, read)?, state.function(lua, assign)?);
    lua.register_userdata_type::<ParticleState>(|object| {
        object.add_meta_field(MetaMethod::Type, "p.state");
        object.add_meta_field(MetaMethod::Index, index);
        object.add_meta_field(MetaMethod::NewIndex, assign);
    })?;
    let state_at = Value::Function(state.function(lua, state_at)?);
    Ok([("state", Value::UserData(lua.create_any_userdata(ParticleState)?)), ("state_at", state_at)])
}

fn read_table(state: &mut State, kept: StateValue, knot: Term) -> Term {
    let is_position =
        matches!(kept, StateValue::Now(slot) | StateValue::Then(slot) if state.is_position[usize::from(slot)]);
    state.graph().read_table(TableRead::StateValue(kept), knot, is_position)
}

fn need_particle(state: &State) -> Result<usize, ApiError> {
    let emitter = state.tracing.emitter.filter(|_| state.is_traced());
    emitter.ok_or_else(|| ApiError::new("`p.state` exists only inside its emitter's functions"))
}

fn read(lua: &Lua, state: &mut State, (_, key): (Value, Value)) -> mlua::Result<Value> {
    need_particle(state)?;
    let name = state.text(&key, "an entry's name")?;
    let found = if state.is_simulated() {
        let slot = state.tracing.state.iter().find(|slot| slot.name == name).cloned();
        if let Some(slot) = &slot {
            let mask = state.tracing.mask;
            if state.tracing.conditions.and(mask, slot.set_for) != mask {
                return Err(partly_set(slot).into());
            }
        }
        slot.map(|slot| (slot.kind, state.narrow(slot.val)))
    } else {
        let entry = state.entries.iter().find(|entry| entry.name == name).cloned();
        let mut now = |slot: usize| read_table(state, StateValue::Now(slot as u8), ZERO);
        entry.map(|entry| (entry.kind, entry.kind.val(|axis| now(entry.slot + axis))))
    };
    let (kind, val) = found.ok_or_else(|| no_entry(state, &name))?;
    state.give_as(lua, kind, val)
}

pub(super) fn partly_set(slot: &StateSlot) -> ApiError {
    ApiError::new(format!("`p.state.{}` is set for only some particles", slot.name))
        .hint("give it a value before the `if`, or add an `else`")
        .at(slot.site.clone())
}

fn no_entry(state: &State, name: &str) -> ApiError {
    let names = state.entries.iter().map(|entry| &entry.name).chain(state.tracing.state.iter().map(|slot| &slot.name));
    match nearest(name, names.clone().map(|name| &**name)) {
        Some(_) => unknown("p.state", name, names),
        None => unknown("p.state", name, names)
            .hint(&format!("give the emitter `init = function(p, fx) p.state.{name} = … end`")),
    }
}

fn assign(lua: &Lua, state: &mut State, (_, key, value): (Value, Value, Value)) -> mlua::Result<()> {
    need_particle(state)?;
    if !state.is_simulated() {
        let error = ApiError::new("the particle function only reads `p.state`");
        return Err(error.hint("set it in the emitter's `init` and `update`").into());
    }
    let name = state.text(&key, "an entry's name")?;
    let what = format!("`p.state.{name}`");
    let (kind, val) = state.any_kind(&value, &what)?;
    let (phase, mask) = (state.tracing.phase, state.tracing.mask);
    let Some(place) = state.tracing.state.iter().position(|slot| slot.name == name) else {
        return Ok(add(state, name, (kind, val), Site::here(lua))?);
    };
    let old = state.tracing.state[place].clone();
    let (kind, val) = match (old.kind, kind) {
        _ if phase == Phase::Init && mask == Condition::ALWAYS => (kind, val),
        _ if old.kind == kind => (kind, state.select(mask, val, old.val)),
        (ValKind::Pair | ValKind::Vector, ValKind::Pair | ValKind::Vector) => {
            (ValKind::Vector, state.select(mask, val, old.val))
        }
        _ => return Err(expected(&what, &format!("{}, as `init` made it", old.kind.phrase()), &value).into()),
    };
    let set_for = state.tracing.conditions.or(old.set_for, mask);
    state.tracing.state[place] = StateSlot { kind, val, set_for, ..old };
    Ok(())
}

fn add(state: &mut State, name: Arc<str>, (kind, val): (ValKind, Val), site: Site) -> Result<(), ApiError> {
    if state.tracing.phase == Phase::Update {
        return Err(no_entry(state, &name));
    }
    if state.tracing.state.len() == MAX_ENTRIES {
        return Err(ApiError::new(format!("`p.state` has at most {MAX_ENTRIES} entries")));
    }
    state.tracing.state.push(StateSlot { name, kind, val, set_for: state.tracing.mask, site });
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
    let table = lua.create_table()?;
    for entry in state.entries.clone() {
        let val = entry.kind.val(|axis| {
            let kept = StateValue::Then((entry.slot + axis) as u8);
            let [newer, older] = [knot, next].map(|knot| read_table(state, kept, knot));
            state.graph().mix([newer, older, share])
        });
        table.raw_set(&*entry.name, state.give_as(lua, entry.kind, val)?)?;
    }
    Ok(table)
}
