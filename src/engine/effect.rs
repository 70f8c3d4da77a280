//! One effect file and its instances. An error in one effect never reaches another.
//!
//! [`load`] builds its script, [`reload`] follows saves, [`preload`] gets it ready early and [`cache`] unloads it.
//! [`instances`] keeps its lists of instances, and [`memory`] holds all scripts to their shared limit.

mod cache;
mod instances;
mod load;
mod memory;
pub(super) mod preload;
pub(super) mod reload;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::budget::particles::{ParticleUsage, Shortfall};
use super::budget::time::{TimeRecord, Usage};
use super::context::compiled::Compiled;
use super::context::errors::ErrorState;
use super::context::{EffectContext, Scratch, is_crowd};
use super::controls::Handle;
use super::diagnostics::Problems;
use super::instance::dormant::DormantInstances;
use super::instance::{Instance, TimeStep, prefetch_next};
use super::services::Services;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, ErrorKind};
use crate::formula::inputs::{ENDLESS, World};
use crate::primitive::LIGHTS_LAYER;
use crate::script::{Fingerprint, Signals, Use, Uses, with_stack};
use crate::texture::Texture;

/// Instances of a script that does not load. A game firing it all day must not use up the limit.
const MAX_WAITING: usize = 16;
/// How many generations of children an instance can have.
pub(crate) const MAX_DEPTH: usize = 8;
/// Bytes of Lua memory that are not worth the time to win back.
const LITTLE_MEMORY: usize = 2 << 20;

/// What it put into the last frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Output {
    pub draw_calls: usize,
    pub direct: usize,
}

pub(crate) struct Effect {
    pub name: Arc<str>,
    pub path: String,
    /// What the last attempt to load read, whether or not it worked.
    fingerprint: Fingerprint,
    /// Whether the pack has been read again since the effect last looked at it.
    pub is_stale: bool,
    /// Whether it has let go of what only playing needs.
    is_resting: bool,
    /// Whether its last reload replaced a version in which a callback had failed.
    pub was_fixed: bool,
    /// Whether the host has preloaded it.
    pub is_preloaded: bool,
    /// Orders the effects by when they were last played or asked about.
    pub last_used: u64,
    /// `None` if no version has loaded, or it was released while idle.
    pub compiled: Option<Compiled>,
    /// Those that are awake, in order of handle.
    pub instances: Vec<Instance>,
    pub dormant: DormantInstances,
    /// Until the lists are next tidied: those that the host has woken, and how many of `instances` it has killed.
    roused: BTreeMap<Handle, Instance>,
    killed: usize,
    /// Bytes of Lua memory, as last counted into the total.
    memory: usize,
    pub errors: ErrorState,
    load_error: Option<Diagnostic>,
    /// Of its textures, its models and its sounds.
    pub asset_problems: Problems,
    pub particle_usage: ParticleUsage,
    pub output: Output,
    pub updates: TimeRecord,
    pub frames: TimeRecord,
    /// Whether it has had a part in the update that is under way.
    pub is_in_round: bool,
    /// How far it was known to read signals when its generation's turn began.
    pub reads_signals: Use,
    /// For each depth, the place of the instance that goes first, having been left waiting.
    first_in_line: [usize; MAX_DEPTH + 1],
    /// Held while a shared borrow of the engine runs the script for a signal.
    pub foreseeing: Mutex<()>,
    /// How many instances it had when the last update or frame began.
    crowd: usize,
    /// The largest of each signal among those that were awake in the last update. `None` unless they are a crowd.
    pub signal_peaks: Option<Signals>,
    scratch: Scratch,
}

impl Effect {
    pub(crate) fn new(name: &str, path: String) -> Effect {
        Effect {
            name: name.into(),
            path,
            fingerprint: Fingerprint::default(),
            is_stale: true,
            is_resting: true,
            was_fixed: false,
            is_preloaded: false,
            last_used: 0,
            compiled: None,
            instances: Vec::new(),
            dormant: DormantInstances::default(),
            roused: BTreeMap::new(),
            killed: 0,
            memory: 0,
            errors: ErrorState::default(),
            load_error: None,
            asset_problems: Problems::default(),
            particle_usage: ParticleUsage::default(),
            output: Output::default(),
            updates: TimeRecord::default(),
            frames: TimeRecord::default(),
            is_in_round: false,
            reads_signals: Use::No,
            first_in_line: [0; MAX_DEPTH + 1],
            foreseeing: Mutex::default(),
            crowd: 0,
            signal_peaks: None,
            scratch: Scratch::default(),
        }
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.load_error.iter().chain(self.errors.problems()).chain(&self.asset_problems.0)
    }

    pub(crate) fn has_problems(&self) -> bool {
        self.problems().next().is_some()
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.instance_count() > 0
    }

    pub(crate) fn is_needed(&self) -> bool {
        self.is_playing() || self.is_preloaded
    }

    pub(crate) fn draws_in(&self, layers: &Range<f64>) -> bool {
        self.compiled.as_ref().is_some_and(|compiled| {
            let declaration = &compiled.script.declaration;
            layers.contains(&declaration.layer)
                || compiled.script.uses().layers_fills
                || (declaration.emitters.iter())
                    .any(|emitter| layers.contains(&emitter.layer) || layers.contains(&emitter.layer.max(LIGHTS_LAYER)))
        })
    }

    pub(crate) fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.compiled.iter().flat_map(|compiled| &compiled.source.textures)
    }

    pub(crate) fn has_draw(&self) -> bool {
        self.compiled.as_ref().is_some_and(|compiled| compiled.script.has_draw())
    }

    pub(crate) fn uses(&self) -> Uses {
        self.compiled.as_ref().map(|compiled| compiled.script.uses()).unwrap_or_default()
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.all_instances().all(|instance| !instance.has_started())
    }

    pub(crate) fn add(&mut self, handle: Handle, seed: u64) -> Result<(), Error> {
        if self.compiled.is_none() && self.instances.len() - self.killed >= MAX_WAITING {
            let message =
                format!("`{}` does not load, and {MAX_WAITING} instances already wait for it to be fixed", self.name);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        if !self.is_playing() {
            self.particle_usage = ParticleUsage::default();
        }
        self.instances.push(Instance::new(handle, seed));
        Ok(())
    }

    /// Gives `work` the means to run callbacks, and then deals with what they left.
    pub(crate) fn with_context(
        &mut self,
        allowed: Duration,
        services: &mut Services,
        work: impl FnOnce(&mut Vec<Instance>, &mut EffectContext),
    ) -> Usage {
        let Some(compiled) = &mut self.compiled else { return Usage::default() };
        let (start, was_halted) = (services.clock.now(), self.errors.is_halted());
        compiled.script.lend(services.world());
        compiled.script.set_signals(&services.signals, &services.zone_signals);
        let mut cx = EffectContext::new(compiled, &mut self.errors, services, &mut self.scratch, allowed, self.crowd);
        with_stack(|| work(&mut self.instances, &mut cx));
        let overran = cx.overran;
        compiled.script.lend(World::default());
        for note in compiled.script.take_notes() {
            self.errors.problems.report(note, &mut services.log);
        }
        memory::check_growth(compiled, self.memory, &mut self.errors, services);
        if std::mem::take(&mut self.errors.out_of_memory) {
            // The instances share the VM, and there is no telling whose state filled it.
            self.instances.iter_mut().for_each(Instance::fail);
            compiled.script.collect_garbage();
            // Then it hoards in a top-level local, and would only run out again.
            if compiled.script.memory() >= services.limits.script_memory / 4 {
                self.errors.halt();
            }
        }
        if self.errors.is_halted() && !was_halted && compiled.script.memory() > LITTLE_MEMORY {
            self.instances.iter_mut().for_each(Instance::fail);
            if let Ok(renewed) = compiled.script.renewed(&services.clock) {
                compiled.script = renewed;
            }
        }
        if compiled.has_new_assets() {
            self.resolve_assets(services);
        }
        self.count_memory(services);
        Usage { time: services.clock.since(start), overran }
    }

    /// `kind` is 0 for an update and 1 for a frame.
    pub(crate) fn note_overload(&mut self, kind: usize, is_to_blame: bool, services: &mut Services) {
        self.errors.is_overloaded[kind] = is_to_blame && self.is_playing() && !self.errors.is_halted();
        if self.errors.is_overloaded[kind] {
            let deadline = services.limits.deadline;
            let warning = || {
                let message =
                    format!("the effect's work does not fit the `deadline` of {deadline:?}, so some is put off");
                Diagnostic::warning(&self.path, &message)
            };
            self.errors.report_overload(warning, &mut services.log);
        }
    }

    /// Traces what new instances need and tells the particle budget of every rate, before any spawn is made.
    pub(crate) fn declare_demand(&mut self, allowed: Duration, services: &mut Services) -> Usage {
        services.particle_budget.own = ParticleUsage::default();
        self.signal_peaks = self.signal_peaks.take().or(Some(Signals::default())).filter(|_| is_crowd(self.crowd));
        self.signal_peaks.iter_mut().for_each(Signals::lower_all);
        services.particle_budget.add_alive(self.dormant.particle_usage.alive);
        services.particle_budget.add_demand(self.dormant.particle_usage.demand);
        let Some(compiled) = &mut self.compiled else {
            self.instances.retain(Instance::is_active);
            return Usage::default();
        };
        let mut cx = EffectContext::new(compiled, &mut self.errors, services, &mut self.scratch, allowed, self.crowd);
        self.instances.iter_mut().for_each(|instance| instance.declare_demand(&mut cx));
        self.particle_usage = cx.services.particle_budget.own;
        cx.usage()
    }

    /// Those of its instances that have so many ancestors.
    pub(crate) fn advance(
        &mut self,
        step: TimeStep,
        depth: usize,
        allowed: Duration,
        services: &mut Services,
    ) -> Usage {
        services.particle_budget.own = self.particle_usage;
        let (mut first_in_line, mut peaks) = (self.first_in_line[depth], self.signal_peaks.take());
        let usage = self.with_context(allowed, services, |instances, cx| {
            cx.events = instances.iter().map(Instance::waiting_events).sum();
            let (first, count) = (std::mem::take(&mut first_in_line), instances.len());
            for place in (first..first + count).map(|place| place % count) {
                prefetch_next(instances, |ahead| Some(place + ahead));
                if instances[place].depth() != depth {
                    continue;
                }
                if !cx.overran {
                    first_in_line = place + usize::from(!allowed.is_zero());
                }
                instances[place].advance(step, cx);
                peaks.iter_mut().for_each(|peaks| peaks.raise(instances[place].signals()));
            }
            let ahead = instances.iter().take(first_in_line).filter(|instance| !instance.is_finished).count();
            first_in_line = if cx.overran { ahead } else { 0 };
            instances.retain(|instance| !instance.is_finished);
            if cx.left_out_ticks {
                cx.warn("a skip was too long to run every tick of this effect, so some were left out");
            }
            cx.report_shortfalls();
        });
        (self.first_in_line[depth], self.signal_peaks) = (first_in_line, peaks);
        self.particle_usage = services.particle_budget.own;
        usage
    }

    /// Gives up what it holds beyond its share, if other effects have taken the total over the limit.
    pub(crate) fn evict_over_share(&mut self, services: &mut Services) {
        let mut owed = services.particle_budget.owed_by(self.particle_usage);
        if owed == 0 {
            return;
        }
        self.wake(DormantInstances::wake_all, services);
        self.with_context(Duration::ZERO, services, |instances, cx| {
            for instance in instances {
                instance.forget_totals();
                for particles in &mut instance.particles {
                    let count = owed.div_ceil(particles.weight);
                    owed = owed.saturating_sub(particles.evict_oldest(
                        instance.time,
                        count,
                        &mut cx.services.particle_budget,
                    ));
                }
            }
            cx.services.particle_budget.note(Shortfall::Evicted);
            cx.report_shortfalls();
        });
    }
}

/// How far back the wind may matter to any particle.
pub(crate) fn oldest_age(effects: &[Effect]) -> f64 {
    let of_effect = |effect: &Effect| {
        let of_instance = |instance: &Instance| {
            let oldest = || instance.particles.iter().map(|own| own.oldest_age(instance.time)).fold(0.0, f64::max);
            let longest = Some(instance.drifting()).filter(|life| is_crowd(effect.crowd) && *life < ENDLESS.into());
            longest.unwrap_or_else(oldest) + instance.wind_delay
        };
        effect.instances.iter().map(of_instance).fold(effect.dormant.drifting, f64::max)
    };
    effects.iter().map(of_effect).fold(0.0, f64::max)
}
