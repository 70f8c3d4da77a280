//! Runs an effect's file and the modules that it requires.

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Value};

use super::api_error::ApiError;
use super::catcher::Catcher;
use super::site::Site;
use super::sources::Sources;
use super::state::{Mode, RandomSource, SharedState};
use crate::diagnostic::suggest;
use crate::formula::random::derive;
use crate::pack::{Pack, script_name};

const MAX_MODULES: usize = 64;
const MAX_DEPTH: usize = 16;

pub(super) fn run_effect(
    lua: &Lua,
    state: &SharedState,
    catcher: &Catcher,
    pack: &Pack,
    path: &str,
    sources: &mut Sources,
) -> mlua::Result<Value> {
    let limits = state.lock().limits.clone();
    lua.scope(|scope| {
        let compile = scope.create_function_mut(|lua, path: String| {
            let files = sources.paths().count();
            if files > MAX_MODULES {
                return Err(ApiError::new(format!("an effect may require at most {MAX_MODULES} modules")).into());
            }
            let is_module = files > 0;
            match sources.add(pack, &path, &limits) {
                Ok(text) => compile_file(lua, &path, &text),
                Err(_) if is_module && pack.layer_of(&path).is_none() => Err(missing_module(pack, &path).into()),
                Err(refusal) => {
                    let site = Site { file: path, line: refusal.line.unwrap_or(is_module.into()) };
                    Err(ApiError::new(refusal.message).maybe(refusal.hint).at(site).into())
                }
            }
        })?;
        state.lock().loading.compile = Some(compile);
        let returned = run_file(state, catcher, path);
        state.lock().loading.compile = None;
        returned
    })
}

fn compile_file(lua: &Lua, path: &str, text: &[u8]) -> mlua::Result<Function> {
    lua.load(text).set_name(format!("@{path}")).set_mode(ChunkMode::Text).into_function()
}

fn missing_module(pack: &Pack, path: &str) -> ApiError {
    let name = script_name(path).and_then(|name| name.strip_prefix("effects/")).unwrap_or(path);
    let paths = pack.paths("effects/lib/");
    ApiError::new(format!("there is no module `{name}`"))
        .maybe(suggest(name, paths.keys().filter_map(|path| script_name(path))))
}

fn run_file(state: &SharedState, catcher: &Catcher, path: &str) -> mlua::Result<Value> {
    let (compile, outer) = {
        let state = &mut *state.lock();
        let Some(compile) = state.loading.compile.clone().filter(|_| state.mode == Mode::Load) else {
            return Err(ApiError::new("a module cannot be loaded from a callback")
                .hint("move `require` to the top of the file")
                .into());
        };
        state.loading.running.push(path.into());
        let seed = derive(0, path.as_bytes());
        (compile, std::mem::replace(&mut state.random_source, RandomSource::new(seed, seed)))
    };
    let returned = compile.call::<Function>(path).and_then(|chunk| catcher.call(chunk));
    let state = &mut *state.lock();
    state.loading.running.pop();
    state.random_source = outer;
    returned
}

pub(super) fn install(lua: &Lua, state: &SharedState, catcher: &Catcher) -> mlua::Result<()> {
    let (state, catcher) = (state.clone(), catcher.clone());
    let require = lua.create_function(move |_, name: Value| {
        let path = {
            let state = &mut *state.lock();
            let path = module_path(&state.text(&name, "the module's name")?)?;
            if let Some(module) = state.loading.modules.get(&path) {
                return Ok(module.clone());
            }
            let running = &state.loading.running;
            if let Some(start) = running.iter().position(|file| *file == path) {
                return Err(ApiError::new(format!(
                    "modules require each other in a cycle: {} → {path}",
                    running[start..].join(" → ")
                ))
                .into());
            }
            if running.len() > MAX_DEPTH {
                return Err(ApiError::new(format!("modules may require each other at most {MAX_DEPTH} deep")).into());
            }
            path
        };
        let module = run_file(&state, &catcher, &path)?;
        let module = if module.is_nil() { Value::Boolean(true) } else { module };
        state.lock().loading.modules.insert(path, module.clone());
        Ok(module)
    })?;
    lua.globals().set("require", require)
}

/// Takes `lib/name`, and also Lua's own `lib.name`.
fn module_path(name: &str) -> Result<String, ApiError> {
    let path = script_name(name).unwrap_or(name).replace(['.', '\\'], "/");
    if path.starts_with("lib/") && !path.contains("//") {
        return Ok(format!("effects/{path}.lua"));
    }
    Err(ApiError::new(format!("`{name}` is not a module"))
        .hint("modules are the files under effects/lib/: write `require \"lib/name\"`"))
}
