//! Runs an effect's file and the modules that it requires.

use std::sync::{Arc, OnceLock};

use mlua::chunk::{Chunk, ChunkMode, Compiler};
use mlua::{Function, Lua, Table, Value};

use super::api_error::ApiError;
use super::branching::Runtime;
use super::catcher::Catcher;
use super::compiler::compiler;
use super::prepared::{self, Prepared};
use super::site::Site;
use super::sources::Sources;
use super::state::{Mode, RandomSource, SharedState};
use crate::diagnostic::suggest;
use crate::formula::random::derive;
use crate::pack::{Pack, script_name};
use crate::syntax::outline::Outline;
use crate::syntax::{self, Parsed, SyntaxError};

const MAX_MODULES: usize = 64;
const MAX_DEPTH: usize = 16;

/// A script or a module that has been read.
pub(super) struct File {
    pub path: String,
    prepared: Arc<Prepared>,
}

impl File {
    pub(super) fn outline(&self) -> &Outline {
        &self.prepared.outline
    }
}

/// `files` gains each file as it is read, the effect's own first.
pub(super) fn run_as_written(
    lua: &Lua,
    state: &SharedState,
    catcher: &Catcher,
    (pack, path): (&Pack, &str),
    sources: &mut Sources,
    files: &mut Vec<File>,
) -> mlua::Result<Value> {
    let limits = state.lock().limits.clone();
    run_with(lua, state, catcher, path, |path| {
        let count = sources.paths().count();
        if count > MAX_MODULES {
            return Err(ApiError::new(format!("an effect may require at most {MAX_MODULES} modules")).into());
        }
        let is_module = count > 0;
        match sources.add(pack, &path, &limits) {
            Ok(text) => read_file(lua, path, &text, files),
            Err(_) if is_module && pack.layer_of(&path).is_none() => Err(missing_module(pack, &path).into()),
            Err(refusal) => {
                let site = Site { file: path, line: refusal.line.unwrap_or(is_module.into()) };
                Err(ApiError::new(refusal.message).maybe(refusal.hint).at(site).into())
            }
        }
    })
}

pub(super) fn run_rewritten(
    lua: &Lua,
    state: &SharedState,
    catcher: &Catcher,
    files: &[File],
    runtime: &Runtime,
) -> mlua::Result<Value> {
    let plain_modules = std::mem::take(&mut state.lock().loading.modules);
    state.lock().loading.plain_modules = Some(plain_modules);
    // Luau would otherwise look up the code's globals as it loads, among the usual ones.
    let is_safe = !files.iter().any(|file| hides_a_built_in(lua, file.outline()));
    lua.globals().set_safeenv(false);
    runtime.globals().set_safeenv(is_safe);
    let returned = run_with(lua, state, catcher, files.first().map_or("", |file| &file.path), |path| {
        let Some(File { prepared, .. }) = files.iter().find(|file| file.path == path) else {
            return chunk(lua, &path, &[]).into_function();
        };
        let bytecode = match prepared.traced.get() {
            Some(known) => known,
            None => {
                let fresh = compile(lua, &path, &prepared.rewritten, Runtime::compiler())?;
                prepared.traced.get_or_init(|| fresh)
            }
        };
        chunk(lua, &path, bytecode)
            .set_mode(ChunkMode::Binary)
            .set_environment(runtime.globals().clone())
            .into_function()
    });
    lua.globals().set_safeenv(is_safe);
    returned
}

fn run_with(
    lua: &Lua,
    state: &SharedState,
    catcher: &Catcher,
    path: &str,
    mut compile: impl FnMut(String) -> mlua::Result<Function>,
) -> mlua::Result<Value> {
    lua.scope(|scope| {
        state.lock().loading.compile = Some(scope.create_function_mut(|_, path| compile(path))?);
        let returned = run_file(state, catcher, path);
        state.lock().loading.compile = None;
        returned
    })
}

fn chunk<'a>(lua: &Lua, path: &str, text: &'a [u8]) -> Chunk<'a> {
    lua.load(text).set_name(format!("@{path}")).set_mode(ChunkMode::Text)
}

fn compile(lua: &Lua, path: &str, text: &[u8], compiler: Compiler) -> mlua::Result<Vec<u8>> {
    // Only an error from loading the text names its file.
    let explain = |error| chunk(lua, path, text).set_compiler(compiler.clone()).into_function().err().unwrap_or(error);
    compiler.compile(text).map_err(explain)
}

fn prepare(lua: &Lua, path: &str, text: &[u8]) -> mlua::Result<Prepared> {
    // Luau goes first: its errors are the better ones, and it limits the nesting.
    let as_written = compile(lua, path, text, compiler())?;
    let Parsed { plain, traced, outline } = syntax::parse(text).map_err(|SyntaxError { line, message }| {
        let error = ApiError::new(format!("mizzle cannot read this line: {message}"));
        error.hint("write it in a plainer way").at(Site { file: path.into(), line })
    })?;
    let plain = plain.map_or(Ok(as_written), |plain| compile(lua, path, &plain, compiler()))?;
    Ok(Prepared { outline, plain, rewritten: traced, traced: OnceLock::new() })
}

fn read_file(lua: &Lua, path: String, text: &[u8], files: &mut Vec<File>) -> mlua::Result<Function> {
    let prepare = || prepare(lua, &path, text);
    let prepared = if files.is_empty() { Arc::new(prepare()?) } else { prepared::module(text, prepare)? };
    if hides_a_built_in(lua, &prepared.outline) {
        lua.globals().set_safeenv(false);
    }
    let function = chunk(lua, &path, &prepared.plain).set_mode(ChunkMode::Binary).into_function();
    files.push(File { path, prepared });
    function
}

/// Luau takes the built-in globals to be fixed, unless it is told otherwise.
fn hides_a_built_in(lua: &Lua, outline: &Outline) -> bool {
    let built_in: Option<Table> = lua.globals().get("_G").ok();
    built_in.is_some_and(|built_in| {
        outline.global_writes.iter().any(|name| built_in.contains_key(&**name).unwrap_or(false))
    })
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
            return Err(ApiError::new("a module cannot be loaded from a callback or a traced function")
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
            let is_callback = matches!(state.mode, Mode::Update | Mode::Draw);
            let loaded = state.loading.plain_modules.as_ref().filter(|_| is_callback).unwrap_or(&state.loading.modules);
            if let Some(module) = loaded.get(&path) {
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
