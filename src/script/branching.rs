//! Lets traced functions branch on formulas.
//!
//! An effect's files run twice. Callbacks come from the first run, which is of the text as it was written. Traced
//! functions come from a second, of the text as [`syntax`](crate::syntax) rewrote it, in globals of its own. That text
//! calls a runtime that is written in Lua, in the files beside this one, and [`natives`] is what that runtime calls.

mod natives;

use std::sync::OnceLock;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua, Table};

use super::compiler::compiler;
use super::state::SharedState;

/// In the order that they need each other. The last returns the globals.
const RUNTIME: [&str; 6] = [
    include_str!("branching/choices.lua"),
    include_str!("branching/control.lua"),
    include_str!("branching/operators.lua"),
    include_str!("branching/assignments.lua"),
    include_str!("branching/tables.lua"),
    include_str!("branching/library.lua"),
];

/// Luau would run its own version of these, whatever the globals hold.
#[rustfmt::skip]
const REPLACED: [&str; 14] = [
    "assert", "typeof", "select", "rawget", "rawset", "rawequal", "rawlen", "setmetatable", "getmetatable", "tonumber",
    "tostring", "unpack", "table.insert", "table.unpack",
];

pub(super) struct Runtime {
    globals: Table,
    /// Calls a traced function, which is its first argument.
    pub trace: Function,
    pub start_passes: Function,
    /// Returns whether everything must be traced once more.
    pub end_pass: Function,
    /// Makes one of the API's functions take choices.
    pub lift: Function,
}

impl Runtime {
    pub(super) fn new(lua: &Lua, state: &SharedState) -> mlua::Result<Runtime> {
        static BYTECODE: OnceLock<Vec<Vec<u8>>> = OnceLock::new();
        let bytecode = BYTECODE.get_or_init(|| RUNTIME.iter().flat_map(|source| compiler().compile(source)).collect());
        let (runtime, core, native) = (lua.create_table()?, lua.create_table()?, natives::create(lua, state)?);
        let mut globals = None;
        for chunk in bytecode {
            let chunk = lua.load(chunk).set_name("=mizzle").set_mode(ChunkMode::Binary);
            globals = chunk.call::<Option<Table>>((&runtime, &core, &native))?;
        }
        let globals = globals.ok_or_else(|| mlua::Error::runtime("the tracing runtime does not compile"))?;
        globals.set_safeenv(true);
        state.lock().choice_metatable = Some(core.get("Choice")?);
        Ok(Runtime {
            globals,
            trace: runtime.get("trace")?,
            start_passes: runtime.get("start_passes")?,
            end_pass: runtime.get("end_pass")?,
            lift: runtime.get("lift")?,
        })
    }

    pub(super) fn globals(&self) -> &Table {
        &self.globals
    }

    pub(super) fn compiler() -> Compiler {
        REPLACED.into_iter().fold(compiler(), Compiler::add_disabled_builtin)
    }
}
