//! One playing of an effect: its clock, its ticks and its particles.
//!
//! [`tick`] advances it. The host steers it through [`setters`] and reads it through [`getters`].

mod child;
pub(super) mod culling;
mod detail;
pub(super) mod dormant;
mod getters;
mod inputs;
mod late_ticks;
mod parent;
mod reload;
pub(super) mod setters;
mod shift;
mod simulate;
mod tick;
mod timers;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::budget::particles::ParticleUsage;
use super::context::EffectContext;
use super::context::compiled::Variant;
use super::controls::{Controls, Handle, Overrides, Placement};
use super::event::Event;
use super::instance::culling::{BoundingSphere, SweptBounds};
use super::particles::{Particles, Path};
use crate::formula::inputs::ENDLESS;
use crate::formula::random::derive;
use crate::past::Past;
use crate::prefetch::prefetch;
use crate::script::{ChildAction, ChildCommand, Declaration, EmitterDeclaration, InstanceState, SpawnRate};
use crate::sound::voice::Voices;
use child::ChildState;
pub(crate) use child::ParentState;
use detail::Detail;
pub(crate) use detail::Sighting;
use late_ticks::LateTicks;
use parent::Children;
pub(crate) use parent::TimedCommand;
pub(crate) use tick::{MAX_SKIP, Skip, TimeStep};
use timers::Timers;

/// Seconds unseen after which an instance may sleep.
const SLEEP_AFTER: f64 = 0.5;
/// Seconds behind the wind that an instance may stay while it runs, and how many it makes up in a second.
const MAX_SLOW_DELAY: f64 = 4.0;
const WIND_CATCH_UP: f64 = 0.5;

enum Callbacks {
    Unstarted,
    Running(InstanceState),
    /// The new script's `init` has yet to run. It holds the old script's state.
    Reloaded(Option<InstanceState>),
    /// Until the next save.
    Failed,
}

impl Callbacks {
    fn locals(&self) -> Option<&InstanceState> {
        if let Callbacks::Running(locals) = self { Some(locals) } else { None }
    }

    fn take_locals(&mut self) -> Option<InstanceState> {
        match std::mem::replace(self, Callbacks::Failed) {
            Callbacks::Running(locals) => Some(locals),
            Callbacks::Reloaded(locals) => locals,
            Callbacks::Unstarted | Callbacks::Failed => None,
        }
    }
}

/// What its emitters add up to, which spares a crowd a pass over them all.
#[derive(Clone, Copy)]
struct Totals {
    particle_usage: ParticleUsage,
    drifting: f64,
    /// Its intensity and the quality when its rates were last set, and whether it was over.
    rates_for: Option<(f64, f64, bool)>,
}

pub(crate) struct Instance {
    pub handle: Handle,
    pub seed: u64,
    pub controls: Controls,
    /// Whose name its events are sent in.
    pub event_handle: Handle,
    pub children: Children,
    pub voices: Voices,
    /// If a script played it.
    child_state: Option<Box<ChildState>>,
    /// What its parent asks of it.
    pub overrides: Option<Overrides>,
    pub placement: Placement,
    /// Numbers of `fx.state` that the host has set since the last update.
    pub states_to_set: BTreeMap<String, f64>,
    pub detail: Detail,
    pub late_ticks: LateTicks,
    timers: Timers,
    /// The engine's seconds since a frame showed it or the host steered it.
    pub unseen: f64,
    /// Whether `params` must be worked out again.
    pub params_stale: bool,
    pub params: Vec<DVec3>,
    pub variant: Option<Arc<Variant>>,
    /// One for each emitter.
    pub particles: Vec<Particles>,
    /// Seconds since it started.
    pub time: f64,
    /// Seconds of updates, and of skips, that it has had no time for.
    lag: f64,
    pub owed_skip: f64,
    /// Whether its end has come, and only its last particles are left.
    is_over: bool,
    /// Whether nothing is left of it but its children.
    pub is_played_out: bool,
    pub is_finished: bool,
    /// When it was told to stop.
    stopped: Option<f64>,
    ticks: u64,
    /// A tick's number and time, from which the others are counted. Editing `tick` moves it.
    tick_base: (u64, f64),
    callbacks: Callbacks,
    declared_state: Vec<DVec3>,
    /// Whether that is as it is in Lua.
    is_state_read: bool,
    last_origin: DVec3,
    /// As of its own present.
    wind: DVec3,
    /// Seconds by which it has fallen behind the wind's history, through being paused or slowed.
    pub wind_delay: f64,
    /// Whether an error has stopped it, so that a fix may start it again.
    is_stopped_by_error: bool,
    swept_bounds: SweptBounds,
    /// As of its last step. `None` if its emitters have changed since.
    totals: Option<Totals>,
    /// Kept only for a script that may read it, which shares it during a callback.
    past: Option<Arc<Past>>,
    signals: Vec<(Arc<str>, f64)>,
    /// From its end to the death of its last particle. It counts only once the end has come.
    signal_fade: Range<f64>,
    /// Each with the time that it falls due.
    events: Vec<(f64, Event)>,
}

impl Instance {
    pub(crate) fn new(handle: Handle, seed: u64) -> Instance {
        Instance {
            handle,
            seed,
            controls: Controls::default(),
            event_handle: handle,
            children: Children::default(),
            voices: Voices::default(),
            child_state: None,
            overrides: None,
            placement: Placement::default(),
            states_to_set: BTreeMap::new(),
            detail: Detail::default(),
            late_ticks: LateTicks::default(),
            timers: Timers::default(),
            unseen: 0.0,
            params_stale: true,
            params: Vec::new(),
            variant: None,
            particles: Vec::new(),
            time: 0.0,
            lag: 0.0,
            owed_skip: 0.0,
            is_played_out: false,
            is_finished: false,
            is_over: false,
            stopped: None,
            ticks: 0,
            tick_base: (0, 0.0),
            callbacks: Callbacks::Unstarted,
            declared_state: Vec::new(),
            is_state_read: false,
            last_origin: DVec3::ZERO,
            wind: DVec3::ZERO,
            wind_delay: 0.0,
            is_stopped_by_error: false,
            swept_bounds: SweptBounds::default(),
            totals: None,
            past: None,
            signals: Vec::new(),
            signal_fade: 0.0..0.0,
            events: Vec::new(),
        }
    }

    pub(crate) fn has_started(&self) -> bool {
        !matches!(self.callbacks, Callbacks::Unstarted)
    }

    fn is_running(&self) -> bool {
        matches!(self.callbacks, Callbacks::Running(_))
    }

    /// Whether it has been neither stopped, nor played out, nor broken by an error.
    pub(crate) fn is_active(&self) -> bool {
        self.stopped.is_none() && !self.is_over && !matches!(self.callbacks, Callbacks::Failed)
    }

    /// With its children.
    pub(crate) fn stop(&mut self) {
        self.is_stopped_by_error = false;
        self.stopped.get_or_insert(self.time);
        self.command_children(self.time, ChildAction::Stop);
    }

    fn command_children(&mut self, time: f64, action: ChildAction) {
        let is_repeat = self
            .children
            .commands
            .back()
            .is_some_and(|last| last.command.child.is_none() && last.command.action == action);
        if !self.children.is_empty() && !is_repeat {
            self.children
                .push(TimedCommand { time, origin: self.last_origin, command: ChildCommand::for_all(action) }, false);
        }
    }

    /// It stays for as long as its children do, since the host knows them by its handle.
    fn play_out(&mut self) {
        self.is_played_out = true;
        self.is_finished = self.children.is_empty();
        self.fail();
    }

    /// Ends its callbacks until the next save. A flash that they were showing must not stay on.
    pub(crate) fn fail(&mut self) {
        if self.has_started() {
            self.callbacks = Callbacks::Failed;
        }
        self.signals.clear();
        self.timers.clear();
        self.is_state_read = false;
    }

    /// With no callbacks to end it, an endless one would spawn for ever.
    fn stop_if_failed(&mut self, declaration: &Declaration) {
        if matches!(self.callbacks, Callbacks::Failed) && self.end(declaration).is_infinite() {
            self.stop();
            self.is_stopped_by_error = true;
        }
    }

    pub(crate) fn opacity(&self) -> f64 {
        self.controls.opacity * self.overrides.as_ref().map_or(1.0, |overrides| overrides.opacity)
    }

    /// For what does not ask `in_zone`, and so fades as the player leaves its zone.
    pub(crate) fn local_opacity(&self) -> f64 {
        self.opacity() * self.placement.fade()
    }

    pub(crate) fn ticks(&self) -> u64 {
        self.ticks
    }

    pub(crate) fn intensity(&self) -> f64 {
        self.controls.intensity * self.overrides.as_ref().map_or(1.0, |overrides| overrides.intensity)
    }

    pub(crate) fn signals(&self) -> impl Iterator<Item = (&Arc<str>, f64)> {
        self.signals.iter().map(|(name, value)| (name, value * self.opacity() * self.signal_strength()))
    }

    /// After the end no `update` can lower a signal, so they all fade out with the last particles.
    pub(crate) fn signal_strength(&self) -> f64 {
        let Range { start, end } = self.signal_fade;
        match self.is_over {
            false => 1.0,
            true if self.time >= end => 0.0,
            true => ((end - self.time) / (end - start)).min(1.0),
        }
    }

    /// What tells the particles of one of its emitters from all others.
    pub(crate) fn seed_of(&self, emitter: &EmitterDeclaration) -> u32 {
        derive(self.seed ^ emitter.stream, &[]) as u32
    }

    pub(crate) fn count_living(&self, declaration: &Declaration) -> u64 {
        let emitters = self.particles.iter().zip(&declaration.emitters);
        emitters.map(|(particles, emitter)| particles.count_living(self.time, self.seed_of(emitter))).sum()
    }

    /// Seconds: the longest life of those of its particles that the wind carries.
    pub(crate) fn drifting(&self) -> f64 {
        if let Some(totals) = self.totals {
            return totals.drifting;
        }
        self.particles
            .iter()
            .filter(|particles| particles.drifts)
            .map(|particles| particles.longest_life)
            .fold(0.0, f32::max)
            .into()
    }

    /// `None` if its effect has no `radius`, and none has been worked out.
    pub(crate) fn bounding_sphere(&self, declaration: &Declaration) -> Option<BoundingSphere> {
        let (radius, drifting) = match declaration.radius {
            Some(radius) => (radius * self.controls.scale.abs(), self.drifting()),
            None => self.detail.extents.as_ref()?.whole.map(|whole| (whole.reach, whole.blown))?,
        };
        Some(self.swept_bounds.bounding_sphere(&self.controls, radius, drifting))
    }

    pub(crate) fn particle_usage(&self) -> ParticleUsage {
        let mut particle_usage = ParticleUsage::default();
        self.particles.iter().for_each(|particles| particle_usage.add(particles.particle_usage()));
        particle_usage
    }

    fn note_totals(&mut self) {
        let rates_for = self.totals.take().and_then(|totals| totals.rates_for);
        self.totals = Some(Totals { particle_usage: self.particle_usage(), drifting: self.drifting(), rates_for });
    }

    /// Call it after changing its emitters outside a step.
    pub(crate) fn forget_totals(&mut self) {
        self.totals = None;
    }

    /// Whether the host alone steers it, and it steers no other.
    fn is_alone(&self) -> bool {
        self.event_handle == self.handle && self.children.is_empty() && !self.placement.is_follower
    }

    /// Whether it is long unseen, and a skip later would come to the same as updates now. Its ticks must be able to wait.
    pub(crate) fn may_sleep(&self, declaration: &Declaration) -> bool {
        let is_plain = |particles: &Particles| {
            let stays_as_it_is = !particles.drifts && particles.wanted_rate == 0.0;
            particles.states.is_none() && (particles.longest_life < ENDLESS || stays_as_it_is)
        };
        self.unseen > SLEEP_AFTER
            && self.end(declaration).is_infinite()
            && (self.controls.is_hidden || self.bounding_sphere(declaration).is_some())
            && self.is_alone()
            && self.events.is_empty()
            && self.timers.is_empty()
            && self.is_running()
            && self.lag + self.owed_skip == 0.0
            && self.particles.iter().all(is_plain)
    }

    pub(crate) fn waiting_events(&self) -> usize {
        self.events.len()
    }

    fn end(&self, declaration: &Declaration) -> f64 {
        let duration = self.controls.duration.or(declaration.duration).unwrap_or(f64::INFINITY);
        self.stopped.map_or(duration, |stopped| duration.min(stopped + declaration.linger))
    }

    fn is_empty(&self) -> bool {
        self.events.is_empty() && self.particles.iter().all(Particles::is_empty)
    }

    fn tick_time(&self, tick: f64) -> f64 {
        self.tick_base.1 + self.ticks.wrapping_sub(self.tick_base.0) as i64 as f64 * tick
    }

    /// Follows so many of the engine's seconds. What it loses while it is slow, it makes up afterwards.
    pub(crate) fn delay_wind(&mut self, dt: f64) {
        let (speed, delay) = (self.controls.speed, self.wind_delay);
        let excess = if speed > 0.0 { (delay - MAX_SLOW_DELAY).max(0.0) } else { 0.0 };
        let change = if speed < 1.0 { 1.0 - speed } else { -WIND_CATCH_UP };
        self.wind_delay = (delay + change * dt - excess * (WIND_CATCH_UP * dt).min(1.0)).max(0.0);
    }

    /// The host's values where they are valid, else the weather's, else the defaults.
    pub(crate) fn resolve_params(&self, declaration: &Declaration, out: &mut Vec<DVec3>) {
        out.clear();
        out.extend(declaration.params.iter().map(|param| {
            let by_host = self.controls.params.get(&param.name).and_then(|value| param.encode(value).ok());
            by_host.unwrap_or_else(|| {
                param.encode_or_default(self.overrides.as_ref().and_then(|overrides| overrides.params.get(&param.name)))
            })
        }));
    }

    /// If they call for a trace that there is no time for, the old ones stand for now.
    pub(crate) fn refresh_params(&mut self, cx: &mut EffectContext) {
        if !self.params_stale {
            return;
        }
        let mut params = std::mem::take(&mut cx.scratch.params);
        self.resolve_params(&cx.declaration, &mut params);
        if let Some(variant) = cx.variant(&params) {
            let still = (self.time, self.last_origin);
            for (particles, trace) in self.particles.iter_mut().zip(&variant.traces) {
                particles.weight = trace.weight();
                particles.drifts = trace.reads_drift;
                particles.keep_poses(trace.reads_pose, &Path::new(still, still, &self.controls));
                particles.detail.is_suspended &= trace.simulation.as_ref().is_some_and(|own| own.is_silent());
                particles.set_simulation(trace.simulation.as_ref().filter(|_| !particles.detail.is_suspended));
            }
            std::mem::swap(&mut self.params, &mut params);
            self.variant = Some(variant);
            self.params_stale = false;
            (self.detail.extents, self.totals) = (None, None);
        }
        cx.scratch.params = params;
    }

    pub(crate) fn present(&self) -> (f64, DVec3) {
        (self.time, self.controls.origin)
    }

    pub(crate) fn declare_demand(&mut self, cx: &mut EffectContext) {
        if !self.has_started() {
            self.variant = None;
            self.particles =
                cx.declaration.emitters.iter().map(|emitter| Particles::new(emitter, 0.0, self.seed)).collect();
            self.params_stale = true;
        }
        self.refresh_params(cx);
        self.refresh_extents(cx);
        let (intensity, over) = (self.intensity(), self.has_started() && self.time >= self.end(&cx.declaration));
        let budget = &mut cx.services.particle_budget;
        let rates_for = Some((intensity, budget.quality, over));
        if let Some(totals) = &mut self.totals
            && std::mem::replace(&mut totals.rates_for, rates_for) == rates_for
        {
            budget.add_alive(totals.particle_usage.alive);
            return budget.add_demand(totals.particle_usage.demand);
        }
        for (particles, emitter) in self.particles.iter_mut().zip(&cx.declaration.emitters) {
            match emitter.rate {
                _ if over => particles.wanted_rate = 0.0,
                SpawnRate::PerSecond(rate) => particles.wanted_rate = rate * intensity,
                SpawnRate::Function => {}
            }
            particles.declare(emitter, budget);
        }
        self.note_totals();
    }

    /// Takes up params and an intensity that have changed in the middle of an update.
    fn follow_controls(&mut self, cx: &mut EffectContext) {
        self.forget_totals();
        self.refresh_params(cx);
        let (declaration, intensity) = (cx.declaration.clone(), self.intensity());
        for (particles, emitter) in self.particles.iter_mut().zip(&declaration.emitters) {
            if let (SpawnRate::PerSecond(rate), false) = (emitter.rate, self.is_over) {
                particles.set_rate(rate * intensity, emitter, &mut cx.services.particle_budget);
            }
        }
    }
}

/// For a loop over instances, with the places of the next few in turn. Each stage needs what the one before has fetched.
#[inline(always)]
pub(crate) fn prefetch_next(instances: &[Instance], place_after: impl Fn(usize) -> Option<usize>) {
    let after = |count: usize| instances.get(place_after(count)?);
    after(3).into_iter().for_each(|instance| prefetch(std::slice::from_ref(instance)));
    if let Some(instance) = after(2) {
        prefetch(&instance.particles);
        prefetch(&instance.params);
        prefetch(&instance.declared_state);
        prefetch(&instance.signals);
    }
    after(1).into_iter().flat_map(|instance| &instance.particles).for_each(Particles::prefetch);
}
