//! Loads an effect's script and textures, swaps in new versions, and lets them go.

use super::{Effect, LITTLE_MEMORY};
use crate::engine::context::Spares;
use crate::engine::context::compiled::Loaded;
use crate::engine::context::errors::Health;
use crate::engine::instance::dormant::Sleepers;
use crate::engine::services::Services;
use crate::script::{Failure, Script, Sources};

impl Effect {
    /// Catches up with the pack, and takes up its textures. `path` is `None` if the file has gone.
    pub(crate) fn refresh(&mut self, path: Option<String>, services: &mut Services) {
        let was_stale = std::mem::take(&mut self.is_stale);
        if let Some(path) = path {
            self.path = path;
        }
        let was_released = self.loaded.is_none() && self.load_error.is_none();
        if was_released || (was_stale && !self.fingerprint.is_current(&services.pack, &services.limits)) {
            self.reload(services);
        }
        if std::mem::take(&mut self.is_resting) || was_stale {
            self.resolve_textures(services);
        }
    }

    /// Lets go of what only playing needs, if it has stopped. Returns whether it did.
    pub(crate) fn rest(&mut self, services: &mut Services) -> bool {
        if self.is_needed() || std::mem::replace(&mut self.is_resting, true) {
            return false;
        }
        self.health.is_overloaded = [false; 2];
        if let Some(loaded) = &mut self.loaded {
            loaded.put_back_textures(services);
            if loaded.script.memory() > LITTLE_MEMORY {
                loaded.script.collect_garbage();
            }
        }
        true
    }

    /// Drops the VM of an effect that is not playing. It is loaded again when it is next used.
    pub(crate) fn release(&mut self) {
        self.loaded = None;
        self.spares = Spares::default();
    }

    /// Gives it a VM that has run no callback, and keeps its traces. One with any problem is left to be loaded afresh,
    /// so that the problem is told.
    pub(crate) fn forget_rehearsal(&mut self, services: &Services) {
        self.instances.clear();
        let loaded = self.loaded.take().filter(|_| !self.has_problems());
        self.loaded = loaded.and_then(|mut loaded| {
            loaded.script = loaded.script.renewed(&services.clock).ok()?;
            Some(loaded)
        });
    }

    /// Takes what another engine has loaded from the same files, unless it has loaded them itself.
    pub(crate) fn take_over(&mut self, rehearsed: Effect, services: &mut Services) {
        if self.loaded.is_none() && !self.is_playing() && rehearsed.loaded.is_some() {
            self.loaded = rehearsed.loaded;
            self.fingerprint = rehearsed.fingerprint;
            self.load_error = None;
            self.is_stale = false;
            self.resolve_textures(services);
        }
    }

    fn reload(&mut self, services: &mut Services) {
        self.wake(Sleepers::wake_all, services);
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
            self.health = Health::default();
        }
        let old = self.loaded.replace(fresh);
        self.take_turn(services.limits.deadline, services, |instances, turn| {
            if let Some(old) = &old {
                instances.iter_mut().for_each(|instance| instance.adopt(&old.script.declaration, turn));
            }
        });
    }

    /// A new version, if it loads and traces with the default params and with as many of those in use as
    /// there is time for.
    fn build(&self, sources: &mut Sources, services: &Services) -> Result<Loaded, Box<Failure>> {
        let Services { pack, limits, clock, .. } = services;
        let start = clock.now();
        let script = Script::load(&self.path, pack, limits, clock, sources)?;
        let declaration = script.declaration.clone();
        let mut fresh = Loaded::new(&self.name, script);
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

    pub(super) fn resolve_textures(&mut self, services: &mut Services) {
        if let Some(loaded) = &mut self.loaded {
            self.texture_problems.replace(loaded.resolve_textures(services), &mut services.log);
        }
    }
}
