//! One playing of an effect: its clock, its ticks and its particles.

mod child;
pub(super) mod culling;
pub(super) mod dormant;
mod getters;
mod parent;
mod reload;
pub(super) mod setters;
mod simulate;
mod tick;

use std::sync::Arc;

use glam::DVec3;

use super::budget::particles::Account;
use super::context::Turn;
use super::context::compiled::Variant;
use super::controls::{Controls, Handle, Look};
use super::event::Event;
use super::instance::culling::{Haunt, Reach};
use super::particles::{Births, Path};
use crate::formula::exact::Scope;
use crate::formula::inputs::{ENDLESS, STANCE, Shared, SharedValues, World};
use crate::formula::random::derive;
use crate::past::Past;
use crate::primitive::Drawings;
use crate::script::{Bidding, BirthRate, Context, Declaration, EmitterDeclaration, Failure, Locals, Order, Script};
use crate::trace::Row;
use child::Childhood;
pub(crate) use child::Lead;
use parent::Brood;
pub(crate) use parent::Given;
pub(crate) use tick::{LONGEST_SKIP, Skip, Stride};

/// Seconds unseen after which an instance may sleep.
const DROWSY: f64 = 0.5;

enum Callbacks {
    Unstarted,
    Running(Locals),
    /// The new script's `init` has yet to run. It holds the old script's state.
    Reloaded(Option<Locals>),
    /// Until the next save.
    Failed,
}

impl Callbacks {
    fn take_locals(&mut self) -> Option<Locals> {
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
    pub speaker: Handle,
    pub brood: Brood,
    /// If a script played it.
    childhood: Option<Box<Childhood>>,
    /// What its parent asks of it.
    pub look: Option<Look>,
    /// Whether it has a part in the frame that is being made.
    pub is_shown: bool,
    /// The engine's seconds since a frame showed it or the host steered it.
    pub unseen: f64,
    /// Whether `params` must be worked out again.
    pub params_stale: bool,
    pub params: Vec<DVec3>,
    pub variant: Option<Arc<Variant>>,
    /// One for each emitter.
    pub births: Vec<Births>,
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
    last_origin: DVec3,
    haunt: Haunt,
    /// Kept only for a script that may read it, which shares it during a callback.
    past: Option<Arc<Past>>,
    signals: Vec<(Arc<str>, f64)>,
    /// Each with the time that it falls due.
    events: Vec<(f64, Event)>,
}

impl Instance {
    pub(crate) fn new(handle: Handle, seed: u64) -> Instance {
        Instance {
            handle,
            seed,
            controls: Controls::default(),
            speaker: handle,
            brood: Brood::default(),
            childhood: None,
            look: None,
            is_shown: false,
            unseen: 0.0,
            params_stale: true,
            params: Vec::new(),
            variant: None,
            births: Vec::new(),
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
            last_origin: DVec3::ZERO,
            haunt: Haunt::default(),
            past: None,
            signals: Vec::new(),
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
    pub(crate) fn is_sound(&self) -> bool {
        self.stopped.is_none() && !self.is_over && !matches!(self.callbacks, Callbacks::Failed)
    }

    /// With its children.
    pub(crate) fn stop(&mut self) {
        self.stopped.get_or_insert(self.time);
        self.tell_children(self.time, Bidding::Stop);
    }

    fn tell_children(&mut self, time: f64, bidding: Bidding) {
        let is_told =
            self.brood.orders.back().is_some_and(|last| last.order.child.is_none() && last.order.bidding == bidding);
        if !self.brood.is_empty() && !is_told {
            self.brood.give(Given { time, origin: self.last_origin, order: Order::for_all(bidding) }, false);
        }
    }

    /// It stays for as long as its children do, since the host knows them by its handle.
    fn play_out(&mut self) {
        self.is_played_out = true;
        self.is_finished = self.brood.is_empty();
        self.fail();
    }

    /// Ends its callbacks until the next save. A flash that they were showing must not stay on.
    pub(crate) fn fail(&mut self) {
        if self.has_started() {
            self.callbacks = Callbacks::Failed;
        }
        self.signals.clear();
    }

    pub(crate) fn opacity(&self) -> f64 {
        self.controls.opacity * self.look.as_ref().map_or(1.0, |look| look.opacity)
    }

    fn intensity(&self) -> f64 {
        self.controls.intensity * self.look.as_ref().map_or(1.0, |look| look.intensity)
    }

    pub(crate) fn signals(&self) -> impl Iterator<Item = (&Arc<str>, f64)> {
        self.signals.iter().map(|(name, value)| (name, value * self.opacity()))
    }

    /// What tells the particles of one of its emitters from all others.
    pub(crate) fn seed_of(&self, emitter: &EmitterDeclaration) -> u32 {
        derive(self.seed ^ emitter.stream, &[]) as u32
    }

    pub(crate) fn count_living(&self, declaration: &Declaration) -> u64 {
        let emitters = self.births.iter().zip(&declaration.emitters);
        emitters.map(|(births, emitter)| births.count_living(self.time, self.seed_of(emitter))).sum()
    }

    /// Seconds: the longest life of those of its particles that the wind carries.
    pub(crate) fn drifting(&self) -> f64 {
        self.births.iter().filter(|births| births.drifts).map(|births| births.longest_life).fold(0.0, f32::max).into()
    }

    /// `None` if its effect has no `radius`.
    pub(crate) fn reach(&self, declaration: &Declaration) -> Option<Reach> {
        declaration.radius.map(|radius| self.haunt.reach(&self.controls, radius, self.drifting()))
    }

    pub(crate) fn account(&self) -> Account {
        let mut account = Account::default();
        self.births.iter().for_each(|births| account.add(births.account()));
        account
    }

    /// Whether it is long unseen, and a skip later would come to the same as updates now. Its script must run no ticks.
    pub(crate) fn may_sleep(&self, declaration: &Declaration) -> bool {
        let is_left_out = declaration.radius.is_some() || self.controls.is_hidden;
        let is_alone = self.speaker == self.handle && self.brood.is_empty();
        let is_silent = self.signals.is_empty() && self.events.is_empty();
        let is_plain = |births: &Births| births.memory.is_none() && births.longest_life < ENDLESS;
        self.unseen > DROWSY
            && is_left_out
            && is_alone
            && is_silent
            && self.is_running()
            && self.end(declaration).is_infinite()
            && self.lag + self.owed_skip == 0.0
            && self.births.iter().all(is_plain)
    }

    pub(crate) fn waiting_events(&self) -> usize {
        self.events.len()
    }

    fn end(&self, declaration: &Declaration) -> f64 {
        let duration = self.controls.duration.or(declaration.duration).unwrap_or(f64::INFINITY);
        self.stopped.map_or(duration, |stopped| duration.min(stopped + declaration.linger))
    }

    fn is_spent(&self) -> bool {
        self.events.is_empty() && self.births.iter().all(Births::is_spent)
    }

    fn tick_time(&self, tick: f64) -> f64 {
        self.tick_base.1 + (self.ticks - self.tick_base.0) as f64 * tick
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        self.controls.shift(by);
        self.last_origin += by;
        self.haunt.shift(by);
        self.brood.orders.iter_mut().for_each(|given| given.shift(by));
        self.childhood.iter_mut().for_each(|childhood| childhood.shift(by));
        self.past.iter_mut().for_each(|past| Arc::make_mut(past).shift(by));
        self.births.iter_mut().for_each(|births| births.shift(by));
    }

    /// The host's values where they are valid, else the weather's, else the defaults.
    pub(crate) fn resolve_params(&self, declaration: &Declaration, out: &mut Vec<DVec3>) {
        out.clear();
        out.extend(declaration.params.iter().map(|param| {
            let by_host = self.controls.params.get(&param.name).and_then(|value| param.encode(value).ok());
            by_host.unwrap_or_else(|| {
                param.encode_or_default(self.look.as_ref().and_then(|look| look.params.get(&param.name)))
            })
        }));
    }

    /// If they call for a trace that there is no time for, the old ones stand for now.
    pub(crate) fn refresh_params(&mut self, turn: &mut Turn) {
        if !self.params_stale {
            return;
        }
        let mut params = std::mem::take(&mut turn.spares.params);
        self.resolve_params(&turn.declaration, &mut params);
        if let Some(variant) = turn.variant(&params) {
            let still = (self.time, self.last_origin);
            for (births, trace) in self.births.iter_mut().zip(&variant.traces) {
                births.weight = trace.weight();
                births.drifts = trace.reads_drift;
                births.keep_poses(trace.reads_pose, &Path::new(still, still, &self.controls));
                births.remember(trace.simulation.as_ref());
            }
            std::mem::swap(&mut self.params, &mut params);
            self.variant = Some(variant);
            self.params_stale = false;
        }
        turn.spares.params = params;
    }

    /// Fills in what this instance adds to the values that its script reads.
    pub(crate) fn share(&self, time: f64, origin: DVec3, shared: &mut SharedValues) {
        shared.set_number(Shared::Time, time);
        shared.set_number(Shared::Intensity, self.intensity());
        shared.set_number(Shared::Scale, self.controls.scale);
        shared.set(Shared::Origin, origin);
        shared.set(Shared::Forward, self.controls.forward);
        shared.set(Shared::Up, self.controls.upright());
        shared.set(Shared::Target, self.controls.target.unwrap_or(origin));
    }

    pub(crate) fn present(&self) -> (f64, DVec3) {
        (self.time, self.controls.origin)
    }

    /// The same for its traced functions. `inputs` becomes its params, and all that follows them.
    pub(crate) fn share_with_traces(&self, (time, origin): (f64, DVec3), turn: &mut Turn, inputs: &mut Vec<DVec3>) {
        self.share(time, origin, &mut turn.shared);
        turn.shared.set_number(Shared::Remaining, (self.end(&turn.declaration) - time).clamp(0.0, ENDLESS.into()));
        inputs.clone_from(&self.params);
        let locals = if let Callbacks::Running(locals) = &self.callbacks { Some(locals) } else { None };
        turn.loaded.script.add_inputs(locals, inputs);
    }

    /// Fills in the start of `out`.
    pub(crate) fn write_row(&self, row: &Row, moment: (f64, DVec3), world: &World, turn: &mut Turn, out: &mut [f32]) {
        if row.len() == 0 {
            return;
        }
        let mut inputs = std::mem::take(&mut turn.spares.inputs);
        self.share_with_traces(moment, turn, &mut inputs);
        let scope = Scope { shared: &turn.shared, params: &inputs, world };
        let table = row.write(&scope, &mut turn.spares.values, out);
        if !table.is_empty() {
            let present = STANCE.map(|part| turn.shared.get(part));
            self.past.as_deref().unwrap_or(&Past::default()).write_table(moment.0, present, table);
        }
        turn.spares.inputs = inputs;
    }

    /// Runs a callback, unless they have failed.
    fn call<T>(
        &mut self,
        (time, origin): (f64, DVec3),
        turn: &mut Turn,
        callback: impl FnOnce(&Script, &Context) -> Result<T, Box<Failure>>,
    ) -> Option<T> {
        if turn.health.is_halted() {
            self.fail();
        }
        let Callbacks::Running(locals) = &self.callbacks else { return None };
        self.share(time, origin, &mut turn.shared);
        let remaining = (self.end(&turn.declaration) - time).max(0.0);
        let context = Context {
            shared: &turn.shared,
            params: &self.params,
            locals,
            past: self.past.as_ref(),
            ticks: self.ticks,
            children: self.brood.played,
            remaining,
            seed: self.seed,
        };
        match callback(&turn.loaded.script, &context) {
            Ok(result) => Some(result),
            Err(failure) => {
                turn.fail(*failure);
                self.fail();
                None
            }
        }
    }

    pub(crate) fn draw(&mut self, turn: &mut Turn, out: &mut Drawings) {
        if !self.is_running() || !turn.has_time() {
            return;
        }
        let before = out.primitives.len();
        if self.call(self.present(), turn, |script, context| script.draw(context, out)).is_none() {
            out.truncate(before);
        }
    }

    pub(crate) fn declare_needs(&mut self, turn: &mut Turn) {
        let declaration = turn.declaration.clone();
        if !self.has_started() {
            self.variant = None;
            self.births = declaration.emitters.iter().map(|emitter| Births::new(emitter, 0.0, self.seed)).collect();
            self.params_stale = true;
        }
        self.refresh_params(turn);
        let (intensity, over) = (self.intensity(), self.has_started() && self.time >= self.end(&declaration));
        for (births, emitter) in self.births.iter_mut().zip(&declaration.emitters) {
            match emitter.rate {
                _ if over => births.wanted_rate = 0.0,
                BirthRate::PerSecond(rate) => births.wanted_rate = rate * intensity,
                BirthRate::Function => {}
            }
            births.declare(emitter, &mut turn.services.capacity);
        }
    }

    /// Takes up params and an intensity that have changed in the middle of an update.
    fn follow_controls(&mut self, turn: &mut Turn) {
        self.refresh_params(turn);
        let (declaration, intensity) = (turn.declaration.clone(), self.intensity());
        for (births, emitter) in self.births.iter_mut().zip(&declaration.emitters) {
            if let (BirthRate::PerSecond(rate), false) = (emitter.rate, self.is_over) {
                births.set_rate(rate * intensity, emitter, &mut turn.services.capacity);
            }
        }
    }
}
