//! Calls into a script in a way that can tell on which line it failed, whatever the error.

use mlua::{Function, IntoLuaMulti, Lua, Table, Value};

use super::site::Site;

#[derive(Clone)]
pub(super) struct Catcher {
    call: Function,
    /// Functions and their lines, from the innermost.
    frames: Table,
}

impl Catcher {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Catcher> {
        let (call, frames) = lua.load(include_str!("catcher.lua")).set_name("=mizzle").call(())?;
        Ok(Catcher { call, frames })
    }

    /// `call` is a function and its arguments.
    pub(super) fn call(&self, call: impl IntoLuaMulti) -> mlua::Result<Value> {
        match self.call.call(call)? {
            (result, false) => Ok(result),
            (_, true) => Err(mlua::Error::MemoryError(String::new())),
        }
    }

    /// The innermost lines of scripts in the last call that failed. They are told only once.
    pub(super) fn take_sites(&self) -> Vec<Site> {
        let at_depth = |depth: u32| {
            let owner: Function = self.frames.raw_get(2 * depth - 1).ok()?;
            self.frames.raw_set(2 * depth - 1, false).ok()?;
            let file = owner.info().source?.strip_prefix('@')?.to_owned();
            Some(Site { file, line: self.frames.raw_get(2 * depth).ok()? })
        };
        (1..=self.frames.raw_len() as u32 / 2).filter_map(at_depth).collect()
    }
}
