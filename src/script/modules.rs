//! Runs an effect's file and the modules that it requires, and remembers their text.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Value};
use rand_pcg::Pcg32;

use super::catcher::Catcher;
use super::explain::Fault;
use super::state::{Mode, SharedState, Site};
use crate::diagnostic::{Diagnostic, line_of, suggest};
use crate::formula::random::derive;
use crate::limits::Limits;
use crate::pack::{Pack, script_name};

const MOST_MODULES: usize = 64;
const DEEPEST: usize = 16;

type Text = Result<Arc<[u8]>, Box<Diagnostic>>;

/// Each file that an effect asked for and what it held, the effect's own first.
#[derive(Clone, Default)]
pub(crate) struct Sources(Vec<(String, Text)>);

/// Enough of some [`Sources`] to tell when they change.
#[derive(Default, PartialEq)]
pub(crate) struct Fingerprint(Vec<(String, u64)>);

impl Fingerprint {
    pub(crate) fn is_current(&self, pack: &Pack, limits: &Limits) -> bool {
        !self.0.is_empty() && self.0.iter().all(|(path, known)| digest(&read(pack, path, limits)) == *known)
    }
}

fn digest(text: &Text) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.as_ref().map_err(|refusal| &refusal.message).hash(&mut hasher);
    hasher.finish()
}

fn read(pack: &Pack, path: &str, limits: &Limits) -> Text {
    pack.read_source(None, path, limits).map(Arc::from)
}

impl Sources {
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        Fingerprint(self.0.iter().map(|(path, text)| (path.clone(), digest(text))).collect())
    }

    /// The same files, to load again whatever has become of them since.
    pub(super) fn as_pack(&self) -> Pack {
        let files = self.0.iter().filter_map(|(path, text)| Some((path, text.as_deref().ok()?)));
        Pack::empty().overlay_memory(files)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(path, _)| path.as_str())
    }

    pub(super) fn text(&self, path: &str) -> &[u8] {
        self.0.iter().find(|(known, _)| known == path).and_then(|(_, text)| text.as_deref().ok()).unwrap_or_default()
    }

    pub(super) fn line(&self, site: &Site) -> String {
        line_of(self.text(&site.file), site.line).unwrap_or_default()
    }

    /// The code on `site`'s line and on each after it, without comments.
    pub(super) fn lines_from(&self, site: &Site) -> impl Iterator<Item = (u32, String)> {
        let lines =
            (1..).zip(self.text(&site.file).split(|&byte| byte == b'\n')).skip(site.line.saturating_sub(1) as usize);
        lines
            .map(|(line, text)| (line, String::from_utf8_lossy(text).split("--").next().unwrap_or_default().to_owned()))
    }

    pub(super) fn last_line(&self, path: &str) -> Site {
        let lines = self.text(path).trim_ascii_end().split(|&byte| byte == b'\n').count();
        Site { file: path.into(), line: lines as u32 }
    }

    /// Points a diagnostic at `site`, or at the effect's file if that is unknown.
    pub(super) fn place(&self, mut diagnostic: Diagnostic, site: &Site) -> Diagnostic {
        if site.line == 0 {
            diagnostic.file = self.paths().next().unwrap_or_default().into();
            return diagnostic;
        }
        diagnostic.file.clone_from(&site.file);
        diagnostic.at(site.line, self.text(&site.file))
    }
}

#[derive(Default)]
pub(super) struct Modules {
    /// Compiles the file at a path. It borrows the pack, so it exists only while the effect loads.
    compile: Option<Function>,
    loaded: HashMap<String, Value>,
    /// The files that are running, outermost first.
    running: Vec<String>,
}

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
            if sources.0.len() > MOST_MODULES {
                return Err(Fault::new(format!("an effect may require at most {MOST_MODULES} modules")).into());
            }
            let (is_module, text) = (!sources.0.is_empty(), read(pack, &path, &limits));
            sources.0.push((path.clone(), text.clone()));
            match text {
                Ok(text) => lua.load(&*text).set_name(format!("@{path}")).set_mode(ChunkMode::Text).into_function(),
                Err(_) if is_module && pack.layer_of(&path).is_none() => Err(missing_module(pack, &path).into()),
                Err(refusal) => {
                    let site = Site { file: path, line: refusal.line.unwrap_or(is_module.into()) };
                    Err(Fault::new(refusal.message).maybe(refusal.hint).at(site).into())
                }
            }
        })?;
        state.lock().modules.compile = Some(compile);
        let returned = run_file(state, catcher, path);
        state.lock().modules.compile = None;
        returned
    })
}

fn missing_module(pack: &Pack, path: &str) -> Fault {
    let name = script_name(path).and_then(|name| name.strip_prefix("effects/")).unwrap_or(path);
    let paths = pack.paths("effects/lib/");
    Fault::new(format!("there is no module `{name}`"))
        .maybe(suggest(name, paths.keys().filter_map(|path| script_name(path))))
}

fn run_file(state: &SharedState, catcher: &Catcher, path: &str) -> mlua::Result<Value> {
    let (compile, outer) = {
        let state = &mut *state.lock();
        let Some(compile) = state.modules.compile.clone().filter(|_| state.mode == Mode::Load) else {
            return Err(Fault::new("a module cannot be loaded from a callback")
                .hint("move `require` to the top of the file")
                .into());
        };
        state.modules.running.push(path.into());
        let seed = derive(0, path.as_bytes());
        (
            compile,
            (std::mem::replace(&mut state.seed, seed), std::mem::replace(&mut state.generator, Pcg32::new(seed, 0))),
        )
    };
    let returned = compile.call::<Function>(path).and_then(|chunk| catcher.call(chunk));
    let state = &mut *state.lock();
    state.modules.running.pop();
    (state.seed, state.generator) = outer;
    returned
}

pub(super) fn install(lua: &Lua, state: &SharedState, catcher: &Catcher) -> mlua::Result<()> {
    let (state, catcher) = (state.clone(), catcher.clone());
    let require = lua.create_function(move |_, name: Value| {
        let path = {
            let state = &mut *state.lock();
            let path = module_path(&state.text(&name, "the module's name")?)?;
            if let Some(module) = state.modules.loaded.get(&path) {
                return Ok(module.clone());
            }
            let running = &state.modules.running;
            if let Some(start) = running.iter().position(|file| *file == path) {
                return Err(Fault::new(format!(
                    "modules require each other in a cycle: {} → {path}",
                    running[start..].join(" → ")
                ))
                .into());
            }
            if running.len() > DEEPEST {
                return Err(Fault::new(format!("modules may require each other at most {DEEPEST} deep")).into());
            }
            path
        };
        let module = run_file(&state, &catcher, &path)?;
        let module = if module.is_nil() { Value::Boolean(true) } else { module };
        state.lock().modules.loaded.insert(path, module.clone());
        Ok(module)
    })?;
    lua.globals().set("require", require)
}

/// Takes `lib/name`, and also Lua's own `lib.name`.
fn module_path(name: &str) -> Result<String, Fault> {
    let path = script_name(name).unwrap_or(name).replace(['.', '\\'], "/");
    if path.starts_with("lib/") && !path.contains("//") {
        return Ok(format!("effects/{path}.lua"));
    }
    Err(Fault::new(format!("`{name}` is not a module"))
        .hint("modules are the files under effects/lib/: write `require \"lib/name\"`"))
}
