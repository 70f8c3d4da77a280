//! One effect file and its instances. Whatever goes wrong in here stays in here.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Services;
use super::controls::Handle;
use super::instance::{Instance, Step, Turn};
use super::loaded::Loaded;
use super::report::Problems;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, ErrorKind};
use crate::height_field::Terrain;
use crate::script::{Cause, Command, Failure, Script, Sources};

/// Runaways, or overruns in a row, after which no callback of the effect runs until it is saved.
const STRIKES: u32 = 3;
/// Instances of a script that does not load. A game firing it all day must not use up the limit.
const MOST_WAITING: usize = 16;
/// A skip may take this many deadlines.
const SKIP_DEADLINES: u32 = 16;

/// What has gone wrong with the version that is playing.
#[derive(Default)]
pub(super) struct Health {
    pub problems: Problems,
    strikes: u32,
    /// For updates and for frames.
    overruns: [u32; 2],
    out_of_memory: bool,
    /// That rates were thinned, and that births were refused.
    pub told_of_capacity: [bool; 2],
}

impl Health {
    pub(super) fn is_halted(&self) -> bool {
        self.strikes >= STRIKES || self.out_of_memory
    }

    pub(super) fn fail(&mut self, failure: Failure, services: &mut Services) {
        self.strikes += u32::from(failure.cause != Cause::Mistake);
        self.out_of_memory |= failure.cause == Cause::Memory;
        self.problems.report(failure.diagnostic, &mut services.log);
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub update: Duration,
    pub frame: Duration,
    pub draw_calls: usize,
    pub direct: usize,
}

pub(super) struct Effect {
    pub name: Arc<str>,
    pub path: String,
    /// What the last attempt to load read, whether or not it worked.
    sources: Sources,
    pub loaded: Option<Loaded>,
    /// In order of handle.
    pub instances: Vec<Instance>,
    pub health: Health,
    load_error: Option<Diagnostic>,
    texture_problems: Problems,
    pub cost: Cost,
    commands: Vec<Command>,
}

impl Effect {
    pub(super) fn load(name: &str, path: String, services: &mut Services) -> Effect {
        let mut effect = Effect {
            name: name.into(),
            path,
            sources: Sources::default(),
            loaded: None,
            instances: Vec::new(),
            health: Health::default(),
            load_error: None,
            texture_problems: Problems::default(),
            cost: Cost::default(),
            commands: Vec::new(),
        };
        effect.reload(services);
        effect
    }

    pub(super) fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.load_error.iter().chain(&self.health.problems.0).chain(&self.texture_problems.0)
    }

    pub(super) fn is_idle(&self) -> bool {
        self.instances.iter().all(|instance| !instance.has_started())
    }

    pub(super) fn add(&mut self, handle: Handle, seed: u64) -> Result<(), Error> {
        if self.loaded.is_none() && self.instances.len() >= MOST_WAITING {
            let message =
                format!("`{}` does not load, and {MOST_WAITING} instances already wait for it to be mended", self.name);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.instances.push(Instance::new(handle, seed));
        Ok(())
    }

    /// Catches up with the pack. `path` is `None` if the file has gone.
    pub(super) fn refresh(&mut self, path: Option<String>, services: &mut Services) {
        if let Some(path) = path {
            self.path = path;
        }
        if self.sources.changed(&services.pack, &services.limits) {
            self.reload(services);
        }
        self.resolve_textures(services);
    }

    fn reload(&mut self, services: &mut Services) {
        let fresh = match self.build(services) {
            Ok(fresh) => fresh,
            Err(failure) => {
                services.log.push(failure.diagnostic.clone());
                self.load_error = Some(failure.diagnostic);
                return;
            }
        };
        (self.load_error, self.health) = (None, Health::default());
        // The old VM lives until each instance's state has been copied out of it.
        let old = self.loaded.replace(fresh);
        self.take_turn(services.limits.deadline.saturating_mul(SKIP_DEADLINES), services, |instances, turn| {
            if let Some(old) = &old {
                instances.iter_mut().for_each(|instance| instance.adopt(&old.script.declaration, turn));
            }
        });
    }

    /// A new version, if it loads and traces with the default params and with those in use.
    fn build(&mut self, services: &Services) -> Result<Loaded, Box<Failure>> {
        self.sources = Sources::default();
        let script = Script::load(&self.path, &services.pack, &services.limits, &mut self.sources)?;
        let declaration = script.declaration.clone();
        let mut fresh = Loaded::new(&self.name, script);
        let mut params: Vec<_> = declaration.params.iter().map(|param| param.encode_or_default(None)).collect();
        fresh.variant(&params).1.map_or(Ok(()), Err)?;
        for instance in &self.instances {
            instance.resolve_params(&declaration, &mut params);
            fresh.variant(&params).1.map_or(Ok(()), Err)?;
        }
        Ok(fresh)
    }

    fn resolve_textures(&mut self, services: &mut Services) {
        if let Some(loaded) = &mut self.loaded {
            self.texture_problems.replace(loaded.resolve_textures(services), &mut services.log);
        }
    }

    /// Gives `work` the means to run callbacks, and then deals with what they left. Returns whether
    /// they ran out of time.
    pub(super) fn take_turn(
        &mut self,
        allowed: Duration,
        services: &mut Services,
        work: impl FnOnce(&mut Vec<Instance>, &mut Turn),
    ) -> bool {
        let Some(loaded) = &mut self.loaded else { return false };
        loaded.script.lend(services.terrain.clone());
        let mut turn = Turn::new(loaded, &mut self.health, services, &mut self.commands, allowed);
        work(&mut self.instances, &mut turn);
        let overran = turn.overran;
        loaded.script.lend(Terrain::default());
        for note in loaded.script.take_notes() {
            self.health.problems.report(note, &mut services.log);
        }
        if std::mem::take(&mut self.health.out_of_memory) {
            // The instances share the VM, and there is no telling whose state filled it.
            self.instances.iter_mut().for_each(Instance::fail);
            if !loaded.script.recover_memory() {
                self.health.strikes = STRIKES;
            }
        }
        if loaded.has_new_textures() {
            self.resolve_textures(services);
        }
        overran
    }

    /// Halts an effect whose callbacks together keep running past the deadline. `kind` is 0 for an
    /// update and 1 for a frame.
    pub(super) fn count_overrun(&mut self, kind: usize, overran: bool, services: &mut Services) {
        let health = &mut self.health;
        health.overruns[kind] = if overran { health.overruns[kind] + 1 } else { 0 };
        if health.overruns[kind] >= STRIKES && !health.is_halted() {
            health.strikes = STRIKES;
            let message = format!(
                "the effect's callbacks keep passing the `deadline` of {:?}, and were stopped",
                services.limits.deadline
            );
            health.problems.report(Diagnostic::error(&self.path, &message), &mut services.log);
        }
    }

    pub(super) fn warn(&mut self, message: &str, services: &mut Services) {
        self.health.problems.report(Diagnostic::warning(&self.path, message), &mut services.log);
    }

    /// Starts new instances and tells the capacity of every rate, before any birth is made.
    pub(super) fn declare_needs(&mut self, services: &mut Services) {
        let Some(loaded) = &mut self.loaded else { return };
        let mut turn = Turn::new(loaded, &mut self.health, services, &mut self.commands, Duration::MAX);
        self.instances.iter_mut().for_each(|instance| instance.declare_needs(&mut turn));
    }

    pub(super) fn advance(&mut self, step: Step, services: &mut Services) {
        if self.loaded.is_none() {
            self.instances.retain(Instance::is_sound);
        }
        if self.instances.is_empty() {
            self.cost = Cost::default();
            return;
        }
        let start = Instant::now();
        let allowed = services.limits.deadline.saturating_mul(if step.skipping { SKIP_DEADLINES } else { 1 });
        let mut left_out = false;
        let overran = self.take_turn(allowed, services, |instances, turn| {
            turn.events = instances.iter().map(Instance::waiting_events).sum();
            instances.retain_mut(|instance| instance.advance(step, turn));
            left_out = turn.left_out_ticks;
            turn.report_limits();
        });
        if step.skipping && (overran || left_out) {
            self.warn("a skip was too long to run every tick of this effect, so some were left out", services);
        }
        self.count_overrun(0, overran, services);
        self.cost.update = start.elapsed();
    }
}
