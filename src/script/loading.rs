//! Loads an effect: once for its callbacks, and once more, [rewritten](super::branching), for its traced functions.

use mlua::{Lua, Value};

use super::api_error::{ApiError, Cause};
use super::branching::Runtime;
use super::budget::Budget;
use super::catcher::Catcher;
use super::declaration::Declaration;
use super::modules::{self, File};
use super::site::Site;
use super::sources::Sources;
use super::state::{Draft, Functions, SharedState};
use super::{Outcome, actions, declare, explain, foresight, variables};
use crate::pack::Pack;

pub(super) struct Loader<'a> {
    pub lua: &'a Lua,
    pub state: &'a SharedState,
    pub catcher: &'a Catcher,
    pub budget: &'a Budget,
    pub path: &'a str,
}

impl Loader<'_> {
    /// There is no runtime if there is nothing to trace.
    pub(super) fn load(&self, pack: &Pack, sources: &mut Sources) -> Outcome<(Functions, Option<Runtime>)> {
        let mut files = Vec::new();
        self.budget.start();
        let returned =
            modules::run_as_written(self.lua, self.state, self.catcher, (pack, self.path), sources, &mut files);
        let explain = |error: mlua::Error| {
            explain::failure(&error, &self.catcher.take_sites(), sources, &self.state.lock().limits)
        };
        let returned = self.budget.finish(returned).map_err(|error| {
            let failure = explain(error);
            let site = Site { file: failure.diagnostic.file.clone(), line: failure.diagnostic.line.unwrap_or(0) };
            let undefined = variables::undefined(self.lua, &files, Some(&site));
            undefined.filter(|_| failure.cause == Cause::Mistake).map_or(failure, |error| explain(error.into()))
        })?;
        self.finish(&returned, &files, sources).map_err(explain)
    }

    fn finish(
        &self,
        returned: &Value,
        files: &[File],
        sources: &Sources,
    ) -> mlua::Result<(Functions, Option<Runtime>)> {
        variables::undefined(self.lua, files, None).map_or(Ok(()), Err)?;
        let mut functions = declare::finish(self.state, returned, files, sources)?;
        let declaration = self.state.lock().declaration.clone();
        self.state.lock().uses = foresight::foresee(files, &functions, &declaration)?;
        if functions.traced().next().is_none() {
            return Ok((functions, None));
        }
        let runtime = Runtime::new(self.lua, self.state)?;
        let methods =
            actions::create(self.lua, self.state)?.map(|(name, method)| Ok((name, runtime.lift.call(method)?)));
        self.state.lock().particle_methods = methods.into_iter().collect::<mlua::Result<_>>()?;

        let rewritten = self.run_again(files, &runtime)?;
        take_traced(&mut functions, &declaration, rewritten)?;
        Ok((functions, Some(runtime)))
    }

    fn run_again(&self, files: &[File], runtime: &Runtime) -> mlua::Result<Draft> {
        self.budget.start_rewritten();
        self.state.lock().is_repeating = true;
        let returned = modules::run_rewritten(self.lua, self.state, self.catcher, files, runtime);
        self.state.lock().is_repeating = false;
        self.budget.finish(returned)?;
        Ok(std::mem::take(&mut self.state.lock().loading.draft))
    }
}

fn take_traced(functions: &mut Functions, declaration: &Declaration, rewritten: Draft) -> Result<(), ApiError> {
    let differs = || {
        ApiError::new("the file declares other emitters or textures each time that it runs")
            .hint("`pairs` has no fixed order over keys that are tables or functions: use an array")
    };
    if rewritten.functions.procedurals.len() != functions.procedurals.len() {
        return Err(differs());
    }
    for (place, emitter) in declaration.emitters.iter().enumerate() {
        let same =
            rewritten.declaration.emitters.iter().position(|other| other.name == emitter.name).ok_or_else(differs)?;
        functions.particles[place] = rewritten.functions.particles[same].clone();
        functions.simulations[place] = rewritten.functions.simulations[same].clone();
    }
    functions.procedurals = rewritten.functions.procedurals;
    Ok(())
}
