//! A VM with the script API in it and the outside world taken out.

use std::sync::Arc;

use mlua::state::{GcIncParams, GcMode};
use mlua::{Lua, LuaOptions, MultiValue, StdLib, Value, VmState};

use super::budget::Budget;
use super::catcher::Catcher;
use super::compiler::compiler;
use super::convert::{Formula, describe};
use super::state::SharedState;
use super::{
    context, declare, emitters, haze, maths, methods, models, modules, pairs, particle_state, place, primitives,
    textures,
};
use crate::limits::Limits;

/// They load code, reach other environments, or tell of the machine.
const REMOVED: [&str; 7] = ["debug", "loadstring", "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy"];

/// KiB.
const GC_STEP: i32 = 16;

/// What other Luas have and scripts do not.
#[rustfmt::skip]
pub(super) const OUTSIDE: [&str; 16] = [
    "os", "io", "debug", "buffer", "load", "loadstring", "loadfile", "dofile", "getfenv", "setfenv", "package",
    "collectgarbage", "gcinfo", "newproxy", "jit", "module",
];

pub(super) fn create(state: &SharedState, budget: &Arc<Budget>, limits: &Limits) -> mlua::Result<(Lua, Catcher)> {
    let libraries = StdLib::COROUTINE
        | StdLib::TABLE
        | StdLib::STRING
        | StdLib::UTF8
        | StdLib::BIT
        | StdLib::MATH
        | StdLib::VECTOR
        | StdLib::DEBUG;
    let lua = Lua::new_with(libraries, LuaOptions::default())?;
    lua.set_compiler(compiler());
    let catcher = Catcher::new(&lua)?;
    for name in REMOVED {
        lua.globals().set(name, Value::Nil)?;
    }
    lua.load(include_str!("guards.lua")).set_name("=mizzle").exec()?;

    maths::install(&lua, state)?;
    place::install(&lua, state)?;
    primitives::install(&lua, state)?;
    haze::install(&lua, state)?;
    declare::install(&lua, state, state.function(&lua, emitters::add_emitter)?)?;
    modules::install(&lua, state, &catcher)?;
    context::install(&lua, state, methods::create(&lua, state)?, particle_state::create(&lua, state)?)?;
    textures::install(&lua, state)?;
    models::install(&lua, state)?;
    install_print(&lua, state)?;

    lua.sandbox(true)?;
    // By default a step is so short that large strings could fill the limit before one collection had finished.
    lua.gc_set_mode(GcMode::Incremental(GcIncParams::default().step_size(GC_STEP)));
    // mlua reads 0 as no limit.
    lua.set_memory_limit(limits.script_memory.max(1))?;
    let budget = budget.clone();
    lua.set_interrupt(move |lua| budget.step(lua).map(|()| VmState::Continue));
    Ok((lua, catcher))
}

fn install_print(lua: &Lua, state: &SharedState) -> mlua::Result<()> {
    const MAX_VALUES: usize = 16;
    const MAX_CHARS: usize = 400;
    let state = state.clone();
    let print = lua.create_function(move |lua, values: MultiValue| {
        let mut words = Vec::new();
        for value in values.iter().take(MAX_VALUES) {
            // `__tostring` may run Lua, so the state is not locked yet.
            let text = match value {
                Value::String(text) => text.to_string_lossy(),
                Value::Vector(v) => format!("vec3({}, {}, {})", v.x(), v.y(), v.z()),
                _ if let Some(pair) = pairs::of(value) => format!("vec2({}, {})", pair.x, pair.y),
                Value::UserData(data) if data.is::<Formula>() => describe(value),
                other => other.to_string()?,
            };
            words.push(text.chars().take(MAX_CHARS).collect::<String>());
        }
        let state = &mut *state.lock();
        if !state.drawing.wraps.is_dry_run && !state.is_repeating {
            state.notes.print(lua, &words.join(" "));
        }
        Ok(())
    })?;
    lua.globals().set("print", print)
}
