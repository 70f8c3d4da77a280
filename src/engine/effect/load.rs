//! Loads an effect's script and textures, swaps in new versions, and lets them go.

use super::{Effect, LITTLE_MEMORY};
use crate::engine::context::Scratch;
use crate::engine::context::compiled::Compiled;
use crate::engine::context::errors::ErrorState;
use crate::engine::instance::dormant::DormantInstances;
use crate::engine::services::Services;
use crate::script::{Script, ScriptError, Sources};

impl Effect {
    /// Catches up with the pack, and takes up its textures. `path` is `None` if the file has gone.
    pub(crate) fn refresh(&mut self, path: Option<String>, services: &mut Services) {
        let was_stale = std::mem::take(&mut self.is_stale);
        if let Some(path) = path {
            self.path = path;
        }
        let was_released = self.compiled.is_none() && self.load_error.is_none();
        if was_released || (was_stale && !self.fingerprint.is_current(&services.pack, &services.limits)) {
            self.reload(services);
        }
        if std::mem::take(&mut self.is_resting) || was_stale {
            self.resolve_assets(services);
        }
        self.count_memory(services);
    }

    /// Lets go of what only playing needs, if it has stopped. Returns whether it did.
    pub(crate) fn rest(&mut self, services: &mut Services) -> bool {
        if self.is_needed() || std::mem::replace(&mut self.is_resting, true) {
            return false;
        }
        self.errors.is_overloaded = [false; 2];
        if let Some(compiled) = &mut self.compiled {
            compiled.put_back_assets(services);
            if compiled.script.memory() > LITTLE_MEMORY {
                compiled.script.collect_garbage();
            }
        }
        self.count_memory(services);
        true
    }

    /// Drops the VM of an effect that is not playing. It is loaded again when it is next used.
    pub(crate) fn release(&mut self, services: &mut Services) {
        self.compiled = None;
        self.scratch = Scratch::default();
        self.count_memory(services);
    }

    /// Not if its callbacks keep values at the top level, which its next play would miss.
    pub(crate) fn may_be_released(&self) -> bool {
        !self.is_needed() && !self.uses().keeps_values
    }

    /// Gives it a VM that has run no callback, and keeps its traces. One with any problem is left to be loaded afresh,
    /// so that the problem is told.
    pub(crate) fn reset_after_dry_run(&mut self, services: &Services) {
        self.kill_all();
        let compiled = self.compiled.take().filter(|_| !self.has_problems());
        self.compiled = compiled.and_then(|mut compiled| {
            compiled.script = compiled.script.renewed(&services.clock).ok()?;
            Some(compiled)
        });
    }

    /// Takes what another engine has loaded from the same files, unless it has loaded them itself.
    pub(crate) fn take_over(&mut self, preloaded: Effect, services: &mut Services) {
        if self.compiled.is_none() && !self.is_playing() && preloaded.compiled.is_some() {
            self.compiled = preloaded.compiled;
            self.fingerprint = preloaded.fingerprint;
            self.load_error = None;
            self.is_stale = false;
            self.resolve_assets(services);
        }
    }

    fn reload(&mut self, services: &mut Services) {
        self.wake(DormantInstances::wake_all, services);
        let mut sources = Sources::default();
        let built = self.build(&mut sources, services);
        let is_edited = self.fingerprint != sources.fingerprint();
        self.fingerprint = sources.fingerprint();
        let fresh = match built {
            Ok(fresh) => fresh,
            Err(failure) => {
                services.log.push(failure.diagnostic.clone());
                self.load_error = Some(failure.diagnostic);
                return;
            }
        };
        self.load_error = None;
        if is_edited {
            self.was_fixed = self.errors.has_failed;
            self.errors = ErrorState::default();
        }
        self.signal_peaks = None;
        let old = self.compiled.replace(fresh);
        self.with_context(services.limits.deadline, services, |instances, cx| {
            if let Some(old) = &old {
                instances.iter_mut().for_each(|instance| instance.adopt(&old.script.declaration, cx));
            }
        });
    }

    /// A new version, if it loads and traces with the default params and with as many of those in use as
    /// there is time for.
    fn build(&self, sources: &mut Sources, services: &Services) -> Result<Compiled, Box<ScriptError>> {
        let Services { pack, limits, clock, .. } = services;
        let start = clock.now();
        let script = Script::load(&self.path, pack, limits, clock, sources)?;
        let declaration = script.declaration.clone();
        let mut fresh = Compiled::new(&self.name, script);
        let mut params: Vec<_> = declaration.params.iter().map(|param| param.encode_or_default(None)).collect();
        fresh.trace(&params).1.map_or(Ok(()), Err)?;
        for instance in &self.instances {
            instance.resolve_params(&declaration, &mut params);
            if fresh.known_variant(&params).is_none() && clock.since(start) < limits.deadline {
                fresh.trace(&params).1.map_or(Ok(()), Err)?;
            }
        }
        Ok(fresh)
    }

    pub(super) fn resolve_assets(&mut self, services: &mut Services) {
        if let Some(compiled) = &mut self.compiled {
            self.asset_problems.replace(compiled.resolve_assets(services), &mut services.log);
        }
    }
}
