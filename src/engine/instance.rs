//! One playing of an effect: its clock, its ticks and its particles.
//!
//! [`tick`] advances it. The host steers it through [`setters`] and reads it through [`getters`].

mod child;
pub(super) mod culling;
pub(super) mod dormant;
mod getters;
mod parent;
mod reload;
pub(super) mod setters;
mod shift;
mod simulate;
mod tick;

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
use crate::formula::exact::Scope;
use crate::formula::inputs::{ENDLESS, POSE, Shared, World};
use crate::formula::random::derive;
use crate::past::Past;
use crate::primitive::Drawings;
use crate::script::{
    ChildAction, ChildCommand, Context, Declaration, EmitterDeclaration, InstanceState, Script, ScriptError, SpawnRate,
};
use crate::sound::voice::Voices;
use crate::trace::InstanceData;
use child::ChildState;
pub(crate) use child::ParentState;
use parent::Children;
pub(crate) use parent::TimedCommand;
pub(crate) use tick::{MAX_SKIP, Skip, TimeStep};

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
    /// Whether it has a part in the frame that is being made.
    pub is_shown: bool,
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
    is_state_read: bool,
    last_origin: DVec3,
    /// As of its own present.
    wind: DVec3,
    /// Seconds by which it has fallen behind the wind's history, through being paused or slowed.
    pub wind_delay: f64,
    /// Whether an error has stopped it, so that a fix may start it again.
    is_stopped_by_error: bool,
    swept_bounds: SweptBounds,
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
            is_shown: false,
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
        self.particles
            .iter()
            .filter(|particles| particles.drifts)
            .map(|particles| particles.longest_life)
            .fold(0.0, f32::max)
            .into()
    }

    /// `None` if its effect has no `radius`.
    pub(crate) fn bounding_sphere(&self, declaration: &Declaration) -> Option<BoundingSphere> {
        declaration.radius.map(|radius| self.swept_bounds.bounding_sphere(&self.controls, radius, self.drifting()))
    }

    pub(crate) fn particle_usage(&self) -> ParticleUsage {
        let mut particle_usage = ParticleUsage::default();
        self.particles.iter().for_each(|particles| particle_usage.add(particles.particle_usage()));
        particle_usage
    }

    /// Whether it is long unseen, and a skip later would come to the same as updates now. Its script must run no ticks.
    pub(crate) fn may_sleep(&self, declaration: &Declaration) -> bool {
        let is_left_out = declaration.radius.is_some() || self.controls.is_hidden;
        let is_alone = self.event_handle == self.handle && self.children.is_empty() && !self.placement.is_follower;
        let is_silent = self.signals.is_empty() && self.events.is_empty();
        let is_plain = |particles: &Particles| particles.states.is_none() && particles.longest_life < ENDLESS;
        self.unseen > SLEEP_AFTER
            && is_left_out
            && is_alone
            && is_silent
            && self.is_running()
            && self.end(declaration).is_infinite()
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
        self.tick_base.1 + (self.ticks - self.tick_base.0) as f64 * tick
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
                particles.set_simulation(trace.simulation.as_ref());
            }
            std::mem::swap(&mut self.params, &mut params);
            self.variant = Some(variant);
            self.params_stale = false;
        }
        cx.scratch.params = params;
    }

    /// Fills in what this instance adds to the values that its script reads.
    pub(crate) fn share(&self, time: f64, origin: DVec3, cx: &mut EffectContext) {
        let (shared, zone) = (&mut cx.shared, cx.services.zones.outline(self.placement.zone));
        shared.set_number(Shared::IsSynchronized, self.placement.began.is_some().into());
        shared.set_number(Shared::ZoneSlot, self.placement.zone.into());
        shared.set_number(Shared::ZoneRadius, zone.map_or(0.0, |zone| zone.radius.into()));
        shared.set(
            Shared::ZonePos,
            zone.map_or(origin, |zone| DVec3::new(zone.centre.x.into(), origin.y, zone.centre.y.into())),
        );
        shared.set_number(Shared::Time, time);
        shared.set_number(Shared::Intensity, self.intensity());
        shared.set_number(Shared::Scale, self.controls.scale);
        shared.set_number(Shared::ShapeKey, self.controls.shape.as_ref().map_or(0.0, |shape| shape.0.into()));
        shared.set(Shared::Origin, origin);
        shared.set(Shared::Forward, self.controls.forward);
        let up = self.controls.upright();
        shared.set(Shared::Up, up);
        shared.set(Shared::Right, self.controls.right_of(up));
        shared.set(Shared::Wind, self.wind);
        shared.set_number(Shared::WindDelay, self.wind_delay);
        shared.set(Shared::Target, self.controls.target.unwrap_or(origin));
    }

    pub(crate) fn present(&self) -> (f64, DVec3) {
        (self.time, self.controls.origin)
    }

    /// The same for its traced functions. `inputs` becomes its params, and all that follows them.
    pub(crate) fn share_with_traces(
        &self,
        (time, origin): (f64, DVec3),
        cx: &mut EffectContext,
        inputs: &mut Vec<DVec3>,
    ) {
        self.share(time, origin, cx);
        cx.shared.set_number(Shared::Remaining, (self.end(&cx.declaration) - time).clamp(0.0, ENDLESS.into()));
        inputs.clone_from(&self.params);
        match self.is_state_read {
            true => inputs.extend(&self.declared_state),
            false => cx.compiled.script.add_state(self.callbacks.locals(), inputs),
        }
        cx.compiled.script.add_signals(inputs);
    }

    /// Reads its declared state out of Lua once, for all its emitters, until [`forget_state`](Self::forget_state).
    pub(crate) fn read_state(&mut self, cx: &EffectContext) {
        self.declared_state.clear();
        cx.compiled.script.add_state(self.callbacks.locals(), &mut self.declared_state);
        self.is_state_read = true;
    }

    pub(crate) fn forget_state(&mut self) {
        self.is_state_read = false;
    }

    /// Fills in the start of `out`.
    pub(crate) fn write_instance_data(
        &self,
        instance_data: &InstanceData,
        moment: (f64, DVec3),
        world: &World,
        cx: &mut EffectContext,
        out: &mut [f32],
    ) {
        if instance_data.len() == 0 {
            return;
        }
        let mut inputs = std::mem::take(&mut cx.scratch.inputs);
        self.share_with_traces(moment, cx, &mut inputs);
        let scope = Scope { shared: &cx.shared, params: &inputs, world };
        let table = instance_data.write(&scope, &mut cx.scratch.values, out);
        if !table.is_empty() {
            let present = POSE.map(|part| cx.shared.get(part));
            self.past.as_deref().unwrap_or(&Past::default()).write_table(moment.0, present, table);
        }
        cx.scratch.inputs = inputs;
    }

    /// After [`share`](Self::share).
    fn context<'a>(&'a self, time: f64, locals: &'a InstanceState, cx: &'a EffectContext) -> Context<'a> {
        Context {
            shared: &cx.shared,
            params: &self.params,
            locals,
            past: self.past.as_ref(),
            ticks: self.ticks,
            children: self.children.played,
            sounds: self.voices.played,
            remaining: (self.end(&cx.declaration) - time).max(0.0),
            seed: self.seed,
        }
    }

    /// Runs a callback, unless they have failed.
    pub(crate) fn call<T>(
        &mut self,
        (time, origin): (f64, DVec3),
        cx: &mut EffectContext,
        callback: impl FnOnce(&Script, &Context) -> Result<T, Box<ScriptError>>,
    ) -> Option<T> {
        if cx.errors.is_halted() {
            self.fail();
        }
        let Callbacks::Running(locals) = &self.callbacks else { return None };
        self.share(time, origin, cx);
        match callback(&cx.compiled.script, &self.context(time, locals, cx)) {
            Ok(result) => Some(result),
            Err(failure) => {
                cx.fail(*failure);
                self.fail();
                None
            }
        }
    }

    pub(crate) fn draw(&mut self, cx: &mut EffectContext, out: &mut Drawings) {
        if !self.is_running() || !cx.has_time() {
            return;
        }
        let before = out.primitives.len();
        if self.call(self.present(), cx, |script, context| script.draw(context, out)).is_none() {
            out.truncate(before);
        }
    }

    pub(crate) fn declare_demand(&mut self, cx: &mut EffectContext) {
        let declaration = cx.declaration.clone();
        if !self.has_started() {
            self.variant = None;
            self.particles =
                declaration.emitters.iter().map(|emitter| Particles::new(emitter, 0.0, self.seed)).collect();
            self.params_stale = true;
        }
        self.refresh_params(cx);
        let (intensity, over) = (self.intensity(), self.has_started() && self.time >= self.end(&declaration));
        for (particles, emitter) in self.particles.iter_mut().zip(&declaration.emitters) {
            match emitter.rate {
                _ if over => particles.wanted_rate = 0.0,
                SpawnRate::PerSecond(rate) => particles.wanted_rate = rate * intensity,
                SpawnRate::Function => {}
            }
            particles.declare(emitter, &mut cx.services.particle_budget);
        }
    }

    /// Takes up params and an intensity that have changed in the middle of an update.
    fn follow_controls(&mut self, cx: &mut EffectContext) {
        self.refresh_params(cx);
        let (declaration, intensity) = (cx.declaration.clone(), self.intensity());
        for (particles, emitter) in self.particles.iter_mut().zip(&declaration.emitters) {
            if let (SpawnRate::PerSecond(rate), false) = (emitter.rate, self.is_over) {
                particles.set_rate(rate * intensity, emitter, &mut cx.services.particle_budget);
            }
        }
    }
}
