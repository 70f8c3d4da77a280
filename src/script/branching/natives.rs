//! What the branching runtime asks of the graph. It passes conditions as numbers.

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table, Value};

use crate::formula::condition::Condition;
use crate::formula::graph::Term;
use crate::formula::library::{Val, ValKind};
use crate::formula::op::Op;
use crate::script::api_error::ApiError;
use crate::script::convert::{Formula, expected};
use crate::script::site::Site;
use crate::script::state::{Index, SharedState, State};

/// Of a trace, that `mizzle check` tries.
const MAX_INDICES: usize = 64;

struct Natives<'a> {
    lua: &'a Lua,
    state: &'a SharedState,
    table: Table,
}

impl Natives<'_> {
    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Lua, &mut State, A) -> mlua::Result<R> + Send + 'static,
    ) -> mlua::Result<()> {
        self.table.set(name, self.state.function(self.lua, body)?)
    }

    fn add_condition<A: FromLuaMulti + 'static>(
        &self,
        name: &str,
        body: fn(&mut State, A) -> Result<Condition, ApiError>,
    ) -> mlua::Result<()> {
        self.add(name, move |_, state, args| {
            let condition = body(state, args)?;
            Ok(state.condition_to_lua(condition)?)
        })
    }
}

pub(super) fn create(lua: &Lua, state: &SharedState) -> mlua::Result<Table> {
    let natives = Natives { lua, state, table: lua.create_table()? };
    natives.add_condition("both", |state, (a, b)| {
        let (a, b) = (state.condition(a)?, state.condition(b)?);
        Ok(state.tracing.conditions.and(a, b))
    })?;
    natives.add_condition("either", |state, (a, b)| {
        let (a, b) = (state.condition(a)?, state.condition(b)?);
        Ok(state.tracing.conditions.or(a, b))
    })?;
    natives.add_condition("others", |state, a| state.condition(a).map(|a| state.tracing.conditions.not(a)))?;
    natives.add_condition("truth", truth)?;
    natives.add_condition("less", less)?;
    natives.add_condition("equal", equal)?;
    natives.add("first_condition", |_, state, ()| Ok(state.first_condition()))?;
    natives.add("set_mask", |_, state, mask| Ok(state.condition(mask).map(|mask| state.tracing.mask = mask)?))?;
    natives.add("kind", |_, state, value: Value| Ok(kind(state, &value)))?;
    natives.add("select", select)?;
    natives.add("plainest", |lua, state, formula: Value| match state.val(&formula, "a formula")? {
        val if val.plain().is_some() => state.give(lua, val),
        _ => Ok(formula),
    })?;
    natives.add("collapse", |lua, state, choice: Value| match state.try_val(&choice)? {
        Some(val) => state.give(lua, val),
        None => Ok(Value::Nil),
    })?;
    natives.add("note_index", note_index)?;
    natives.add("here", |lua, _, ()| Ok((Site::here(lua).file, Site::here(lua).line)))?;
    natives.add("refuse", refuse)?;
    Ok(natives.table)
}

/// `None` for a formula of an earlier trace.
fn kind(state: &mut State, value: &Value) -> Option<&'static str> {
    Some(match state.unmasked_val(value).ok()??.kind() {
        _ if Formula::is_test(value) => "test",
        ValKind::Number | ValKind::Boolean => "number",
        ValKind::Pair => "pair",
        ValKind::Vector => "vector",
    })
}

fn truth(state: &mut State, formula: Value) -> Result<Condition, ApiError> {
    match state.val(&formula, "a test")? {
        Val::Number(term) if Formula::is_test(&formula) => Ok(state.tracing.conditions.test(term)),
        _ => Ok(Condition::ALWAYS),
    }
}

fn less(state: &mut State, (a, b): (Value, Value)) -> Result<Condition, ApiError> {
    let mut side = |value: &Value| match state.try_val(value)? {
        Some(Val::Number(term)) => Ok(term),
        Some(_) => {
            Err(expected("a value that is compared", "a number", value).hint("compare its `length`, or its `.y`"))
        }
        None => Err(expected("a value that is compared", "a number", value)),
    };
    let (a, b) = (side(&a)?, side(&b)?);
    let test = state.graph().binary(Op::Below, a, b);
    Ok(state.tracing.conditions.test(test))
}

fn equal(state: &mut State, (a, b): (Value, Value)) -> Result<Condition, ApiError> {
    // A colour's string is a vector only in arithmetic.
    let mut side = |value: &Value| if value.is_string() { Ok(None) } else { state.try_val(value) };
    let Some((a, b)) = side(&a)?.zip(side(&b)?).filter(|(a, b)| a.kind() == b.kind()) else {
        return Ok(Condition::NEVER);
    };
    let mut all = Condition::ALWAYS;
    for (a, b) in a.spread().into_iter().zip(b.spread()).take(a.kind().axes()).filter(|(a, b)| a != b) {
        let test = state.graph().binary(Op::Equal, a, b);
        let same = state.tracing.conditions.test(test);
        all = state.tracing.conditions.and(all, same);
    }
    Ok(all)
}

/// The two values are of one kind.
fn select(lua: &Lua, state: &mut State, (test, yes, no): (f64, Value, Value)) -> mlua::Result<Value> {
    let test = state.condition(test)?;
    let (Some(first), Some(second)) = (state.unmasked_val(&yes)?, state.unmasked_val(&no)?) else { return Ok(yes) };
    let selected = state.select(test, first, second);
    if Formula::is_test(&yes) { state.give_test(lua, selected) } else { state.give(lua, selected) }
}

fn note_index(lua: &Lua, state: &mut State, (index, keys): (Value, Vec<f64>)) -> mlua::Result<()> {
    let index = state.number(&index, "an array's index")?;
    if state.tracing.indices.len() < MAX_INDICES {
        let is_used = state.masked(Term::Plain(1.0));
        state.tracing.indices.push(Index { index, is_used, keys, site: Site::here(lua) });
    }
    Ok(())
}

fn refuse(lua: &Lua, _: &mut State, args: (String, String, Option<String>, Option<u32>)) -> mlua::Result<()> {
    let (message, hint, file, line) = args;
    let site = file.zip(line).map_or_else(|| Site::here(lua), |(file, line)| Site { file, line });
    Err(ApiError::new(message).hint(&hint).at(site).into())
}
