//! Luau's compiler, as every script is given to it.

use mlua::chunk::Compiler;

pub(super) fn compiler() -> Compiler {
    // Plain numbers then make a vector without leaving the VM. `type` is replaced in `guards.lua`.
    Compiler::new().set_vector_ctor("vec3").add_disabled_builtin("type")
}
