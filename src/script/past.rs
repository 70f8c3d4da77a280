//! `fx.past(seconds)`.

use mlua::{Lua, Table, Value};

use super::state::{Mode, State};
use super::uses::Use;
use crate::formula::inputs::{POSE, Shared};
use crate::formula::library::Val;
use crate::past::MAX_AGO;

const PARTS: [&str; 4] = ["origin", "target", "forward", "up"];

pub(super) fn past(lua: &Lua, state: &mut State, seconds: Value) -> mlua::Result<Table> {
    let seconds = state
        .number(&seconds, "the argument of `fx.past`")
        .map_err(|error| error.hint("write `fx.past(seconds)`, with a dot"))?;
    state.forbid_pixel_time(seconds)?;
    state.uses.past = Use::Yes;
    let pose = if state.mode == Mode::Trace {
        state.graph().past(seconds)
    } else {
        let ago = seconds.plain().filter(|ago| *ago > 0.0).map(|ago| ago.min(MAX_AGO));
        let (now, past) = (state.shared.get(Shared::Time).x, state.calling.past.as_ref());
        let then = ago.zip(past).and_then(|(ago, past)| past.at(now - ago));
        then.unwrap_or(POSE.map(|part| state.shared.get(part))).map(Val::from)
    };
    let table = lua.create_table()?;
    for (name, val) in PARTS.into_iter().zip(pose) {
        table.raw_set(name, state.give(lua, val)?)?;
    }
    Ok(table)
}
