//! Walks a table of `name = value` on Luau's stack. `Table::for_each` makes a reference for every
//! key, which was half the cost of a direct `quad {}`.

use std::{ptr, slice};

use mlua::state::RawLua;
use mlua::{FromLua, Table, Value, ffi};

use super::strings;

/// Calls `visit` with each key, or `None` for one that is no string, and its value.
#[inline(always)]
pub(super) fn for_each(
    table: &Table,
    mut visit: impl FnMut(Option<&str>, &Value) -> mlua::Result<()>,
) -> mlua::Result<()> {
    // SAFETY: there is room for the table, a key and a value, and none of these calls raises a Lua
    // error. A key stays on the stack, and so alive, for as long as `visit` has its bytes.
    table.weak_lua().upgrade().exec_raw_lua(|raw| unsafe {
        let state = raw.state();
        if ffi::lua_checkstack(state, 3) == 0 {
            return Err(mlua::Error::StackError);
        }
        raw.push(table)?;
        let at = ffi::lua_gettop(state);
        let mut next = ffi::lua_rawiter(state, at, 0);
        while next >= 0 {
            let name = (ffi::lua_type(state, -2) == ffi::LUA_TSTRING).then(|| {
                let mut len = 0;
                let start = ffi::lua_tolstring(state, -2, &mut len);
                strings::text(slice::from_raw_parts(start.cast(), len))
            });
            if let Err(error) = with_top(raw, |value| visit(name.as_deref(), value)) {
                ffi::lua_settop(state, at - 1);
                return Err(error);
            }
            ffi::lua_settop(state, at);
            next = ffi::lua_rawiter(state, at, next);
        }
        ffi::lua_settop(state, at - 1);
        Ok(())
    })
}

/// # Safety
/// The stack must not be empty.
#[inline(always)]
unsafe fn with_top(raw: &RawLua, visit: impl FnOnce(&Value) -> mlua::Result<()>) -> mlua::Result<()> {
    let state = raw.state();
    // SAFETY: each value is read as the type that it has.
    let value = unsafe {
        match ffi::lua_type(state, -1) {
            ffi::LUA_TNUMBER => Value::Number(ffi::lua_tonumberx(state, -1, ptr::null_mut())),
            ffi::LUA_TVECTOR => {
                let [x, y, z] = *ffi::lua_tovector(state, -1).cast();
                Value::Vector(mlua::Vector::new(x, y, z))
            }
            ffi::LUA_TLIGHTUSERDATA => Value::LightUserData(mlua::LightUserData(ffi::lua_touserdata(state, -1))),
            _ => Value::from_stack(-1, raw)?,
        }
    };
    visit(&value)
}
