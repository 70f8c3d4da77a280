//! One playing of an effect: its clock, its ticks and its particles.

mod turn;

use std::sync::Arc;

use glam::DVec3;

use super::Event;
use super::births::{Births, Path, TOLERANCE};
use super::controls::{Controls, Handle, Look};
use super::loaded::Variant;
use crate::formula::inputs::{Shared, SharedValues};
use crate::primitive::Primitive;
use crate::script::{Command, Context, Declaration, Emit, Failure, Locals, Rate, Script};
pub(super) use turn::Turn;

/// A longer skip runs only its last ticks.
const MOST_TICKS: f64 = 1e6;
const LAST_TICKS: f64 = 4096.0;
/// Ticks of a skip between sweeps for dead particles.
const SWEEP_TICKS: u64 = 16;
const MOST_SIGNALS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub dt: f64,
    pub skipping: bool,
}

pub(super) struct Instance {
    pub handle: Handle,
    pub seed: u64,
    pub controls: Controls,
    pub parent: Option<Handle>,
    /// What its parent asks of it.
    pub look: Option<Look>,
    /// Whether `params` must be worked out again.
    pub params_stale: bool,
    pub params: Vec<DVec3>,
    pub variant: Option<Arc<Variant>>,
    /// One for each emitter.
    pub births: Vec<Births>,
    /// Seconds since it started.
    pub time: f64,
    started: bool,
    /// Whether its end has come, and only its last particles are left.
    is_over: bool,
    /// When it was told to stop.
    stopped: Option<f64>,
    ticks: u64,
    /// A tick's number and time, from which the others are counted. Editing `tick` moves it.
    tick_base: (u64, f64),
    /// `None` before the start, and once a callback has failed.
    locals: Option<Locals>,
    last_origin: DVec3,
    signals: Vec<(Arc<str>, f64)>,
    /// Each with the time that it falls due.
    events: Vec<(f64, Event)>,
}

impl Instance {
    pub(super) fn new(handle: Handle, seed: u64) -> Instance {
        Instance {
            handle,
            seed,
            controls: Controls::default(),
            parent: None,
            look: None,
            params_stale: true,
            params: Vec::new(),
            variant: None,
            births: Vec::new(),
            time: 0.0,
            started: false,
            is_over: false,
            stopped: None,
            ticks: 0,
            tick_base: (0, 0.0),
            locals: None,
            last_origin: DVec3::ZERO,
            signals: Vec::new(),
            events: Vec::new(),
        }
    }

    pub(super) fn has_started(&self) -> bool {
        self.started
    }

    /// Whether it has been neither stopped, nor played out, nor broken by an error.
    pub(super) fn is_sound(&self) -> bool {
        self.stopped.is_none() && !self.is_over && (!self.started || self.locals.is_some())
    }

    pub(super) fn stop(&mut self) {
        self.stopped.get_or_insert(self.time);
    }

    /// Ends its callbacks until the next save. A flash that they were showing must not stay on.
    pub(super) fn fail(&mut self) {
        self.locals = None;
        self.signals.clear();
    }

    pub(super) fn opacity(&self) -> f64 {
        self.controls.opacity * self.look.as_ref().map_or(1.0, |look| look.opacity)
    }

    fn intensity(&self) -> f64 {
        self.controls.intensity * self.look.as_ref().map_or(1.0, |look| look.intensity)
    }

    pub(super) fn signals(&self) -> impl Iterator<Item = (&str, f64)> {
        self.signals.iter().map(|(name, value)| (&**name, value * self.opacity()))
    }

    pub(super) fn waiting_events(&self) -> usize {
        self.events.len()
    }

    fn end(&self, declaration: &Declaration) -> f64 {
        let duration = self.controls.duration.or(declaration.duration).unwrap_or(f64::INFINITY);
        self.stopped.map_or(duration, |stopped| duration.min(stopped + declaration.linger))
    }

    fn is_finished(&self, now: f64, declaration: &Declaration) -> bool {
        now + TOLERANCE >= self.end(declaration) && self.events.is_empty() && self.births.iter().all(Births::is_spent)
    }

    fn tick_time(&self, tick: f64) -> f64 {
        self.tick_base.1 + (self.ticks - self.tick_base.0) as f64 * tick
    }

    pub(super) fn shift(&mut self, by: DVec3) {
        self.controls.shift(by);
        self.last_origin += by;
        self.births.iter_mut().for_each(|births| births.shift(by));
    }

    /// The host's values where they are valid, else the weather's, else the defaults.
    pub(super) fn resolve_params(&self, declaration: &Declaration, out: &mut Vec<DVec3>) {
        out.clear();
        out.extend(declaration.params.iter().map(|param| {
            let by_host = self.controls.params.get(&param.name).and_then(|value| param.encode(value).ok());
            by_host.unwrap_or_else(|| {
                param.encode_or_default(self.look.as_ref().and_then(|look| look.params.get(&param.name)))
            })
        }));
    }

    pub(super) fn refresh_params(&mut self, turn: &mut Turn) {
        if !std::mem::take(&mut self.params_stale) {
            return;
        }
        let mut params = std::mem::take(&mut self.params);
        self.resolve_params(&turn.declaration, &mut params);
        let variant = turn.variant(&params);
        for (births, trace) in self.births.iter_mut().zip(&variant.traces) {
            births.weight = trace.weight();
        }
        (self.params, self.variant) = (params, Some(variant));
    }

    /// Fills in what this instance adds to the values that its script reads.
    pub(super) fn share(&self, time: f64, origin: DVec3, shared: &mut SharedValues) {
        shared.set_number(Shared::Time, time);
        shared.set_number(Shared::Intensity, self.intensity());
        shared.set_number(Shared::Scale, self.controls.scale);
        shared.set(Shared::Origin, origin);
        shared.set(Shared::Forward, self.controls.forward);
        shared.set(Shared::Target, self.controls.target.unwrap_or(origin));
    }

    /// Runs a callback, unless they have failed or the effect is out of time.
    fn call<T>(
        &mut self,
        (time, origin): (f64, DVec3),
        turn: &mut Turn,
        callback: impl FnOnce(&Script, &Context) -> Result<T, Box<Failure>>,
    ) -> Option<T> {
        if turn.health.is_halted() {
            self.fail();
        }
        let locals = self.locals.as_ref()?;
        self.share(time, origin, &mut turn.shared);
        let remaining = (self.end(&turn.declaration) - time).max(0.0);
        let context = Context {
            shared: &turn.shared,
            params: &self.params,
            locals,
            ticks: self.ticks,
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

    pub(super) fn draw(&mut self, turn: &mut Turn, out: &mut Vec<Primitive>) {
        let before = out.len();
        if self.call((self.time, self.controls.origin), turn, |script, context| script.draw(context, out)).is_none() {
            out.truncate(before);
        }
    }

    pub(super) fn declare_needs(&mut self, turn: &mut Turn) {
        let declaration = turn.declaration.clone();
        if !self.started {
            self.births = declaration.emitters.iter().map(|emitter| Births::new(emitter, 0.0)).collect();
            self.params_stale = true;
        }
        self.refresh_params(turn);
        let (intensity, over) = (self.intensity(), self.started && self.time >= self.end(&declaration));
        for (births, emitter) in self.births.iter_mut().zip(&declaration.emitters) {
            match emitter.rate {
                _ if over => births.wanted_rate = 0.0,
                Rate::PerSecond(rate) => births.wanted_rate = rate * intensity,
                Rate::Function => {}
            }
            births.declare(emitter, &mut turn.services.capacity);
        }
    }

    /// Returns whether it is still playing.
    pub(super) fn advance(&mut self, step: Step, turn: &mut Turn) -> bool {
        let (now, origin) = (self.time + step.dt, self.controls.origin);
        let jumped = std::mem::take(&mut self.controls.teleported) || !self.started || step.skipping;
        let path = Path { start: (self.time, if jumped { origin } else { self.last_origin }), end: (now, origin) };
        if !self.started {
            self.start(&path, turn);
        }
        let finished_early = self.run_ticks(&path, step, turn);
        self.give_birth(now, &path, turn);
        self.retire(now, turn);
        self.deliver_events(now, now, step, turn);
        (self.time, self.last_origin) = (now, origin);
        self.is_over = now + TOLERANCE >= self.end(&turn.declaration);
        !finished_early && !self.is_finished(now, &turn.declaration)
    }

    fn start(&mut self, path: &Path, turn: &mut Turn) {
        self.started = true;
        self.locals = turn.new_locals();
        if turn.has_time() {
            self.call(path.start, turn, Script::init);
        }
        // Rates are asked before any birth, so that a prewarmed emitter knows what it was doing.
        let init_commands = turn.take_commands();
        self.ask_rates(path.start, path, turn, true);
        self.give_birth(0.0, path, turn);
        let declaration = turn.declaration.clone();
        for (index, (births, emitter)) in self.births.iter_mut().zip(&declaration.emitters).enumerate() {
            let burst = Emit {
                emitter: index,
                count: emitter.burst,
                pos: None,
                life: emitter.life,
                delay: 0.0,
                attrs: emitter.defaults,
            };
            births.emit(0.0, path, burst, emitter, &mut turn.services.capacity);
        }
        self.obey(init_commands, 0.0, path, turn);
    }

    /// Returns whether the instance finished on the way.
    fn run_ticks(&mut self, path: &Path, step: Step, turn: &mut Turn) -> bool {
        let (now, tick) = (path.end.0, turn.declaration.tick);
        let due = |this: &Self| ((now + TOLERANCE - this.tick_time(tick)) / tick).floor() + 1.0;
        while turn.needs_ticks && self.locals.is_some() && due(self) >= 1.0 && turn.has_time() {
            let time = self.tick_time(tick);
            self.give_birth(time, path, turn);
            if time + TOLERANCE >= self.end(&turn.declaration)
                || (step.skipping && self.ticks.is_multiple_of(SWEEP_TICKS))
            {
                self.retire(time, turn);
                self.deliver_events(time, now, step, turn);
                if self.ticks > 0 && self.is_finished(time, &turn.declaration) {
                    return true;
                }
            }
            let moment = (time, path.at(time));
            if self.call(moment, turn, Script::update).is_some() {
                self.obey(turn.take_commands(), time, path, turn);
            }
            self.ask_rates(moment, path, turn, false);
            self.ticks += 1;
            // Not before the first few, in which a one-shot would have ended.
            if due(self) > MOST_TICKS && time - path.start.0 > LAST_TICKS * tick {
                self.ticks += (due(self) - LAST_TICKS) as u64;
                turn.left_out_ticks = true;
            }
        }
        self.ticks += due(self) as u64;
        false
    }

    fn ask_rates(&mut self, moment: (f64, DVec3), path: &Path, turn: &mut Turn, prewarmed_only: bool) {
        for index in 0..self.births.len() {
            let emitter = &turn.declaration.emitters[index];
            if emitter.rate == Rate::Function && (emitter.prewarm || !prewarmed_only) {
                let rate = self.call(moment, turn, |script, context| script.rate(index, context)).unwrap_or(0.0);
                self.obey(turn.take_commands(), moment.0, path, turn);
                self.births[index].set_rate(rate, &turn.declaration.emitters[index], &mut turn.services.capacity);
            }
        }
    }

    fn give_birth(&mut self, now: f64, path: &Path, turn: &mut Turn) {
        let end = self.end(&turn.declaration);
        for (births, emitter) in self.births.iter_mut().zip(&turn.declaration.emitters) {
            births.advance(now, end, path, emitter, &mut turn.services.capacity);
        }
    }

    fn retire(&mut self, now: f64, turn: &mut Turn) {
        self.births.iter_mut().for_each(|births| births.retire(now, &mut turn.services.capacity));
    }

    fn obey(&mut self, mut commands: Vec<Command>, now: f64, path: &Path, turn: &mut Turn) {
        let may_emit = now == 0.0 || now + TOLERANCE < self.end(&turn.declaration);
        for command in commands.drain(..).filter(|_| self.locals.is_some()) {
            match command {
                Command::Emit(emit) if may_emit => {
                    let index = emit.emitter;
                    self.births[index].emit(
                        now,
                        path,
                        emit,
                        &turn.declaration.emitters[index],
                        &mut turn.services.capacity,
                    );
                }
                Command::Emit(_) => {}
                Command::Event { name, data, delay } if turn.admit_event() => {
                    let handle = self.parent.unwrap_or(self.handle);
                    self.events.push((
                        now + delay,
                        Event { name, data, effect: turn.loaded.source.effect.clone(), handle, age: 0.0 },
                    ));
                }
                Command::Event { .. } => {}
                Command::Signal { name, value } => match self.signals.iter().position(|signal| signal.0 == name) {
                    Some(known) => self.signals[known].1 = value,
                    None if self.signals.len() < MOST_SIGNALS => self.signals.push((name, value)),
                    None => turn
                        .warn(&format!("an instance holds at most {MOST_SIGNALS} signals, and the rest are dropped")),
                },
                Command::Stop => _ = self.stopped.get_or_insert(now),
            }
        }
        turn.give_back(commands);
    }

    /// Hands over those due by `time`, in a step that ends at `now`.
    fn deliver_events(&mut self, time: f64, now: f64, step: Step, turn: &mut Turn) {
        for (due, event) in self.events.extract_if(.., |(due, _)| *due <= time + TOLERANCE) {
            if step.skipping {
                turn.events = turn.events.saturating_sub(1);
            } else {
                turn.services.events.push(Event { age: (now - due).max(0.0), ..event });
            }
        }
    }

    /// Moves over to a reloaded script, keeping its particles and its state.
    pub(super) fn adopt(&mut self, old: &Declaration, turn: &mut Turn) {
        self.params_stale = true;
        if !self.started {
            return;
        }
        let new = turn.declaration.clone();
        let mut kept: Vec<Option<Births>> = self.births.drain(..).map(Some).collect();
        for emitter in &new.emitters {
            let was = old.emitters.iter().position(|was| was.name == emitter.name);
            self.births.push(match was.and_then(|was| Some((kept[was].take()?, &old.emitters[was]))) {
                Some((births, was)) => births.adopted(was, emitter),
                None => Births::new(emitter, self.time),
            });
        }
        if new.tick != old.tick {
            self.tick_base = (self.ticks, self.tick_time(old.tick).min(self.time + new.tick));
        }
        self.controls
            .params
            .retain(|name, value| new.params.iter().any(|param| param.name == *name && param.encode(value).is_ok()));
        self.refresh_params(turn);

        let (moment, old_locals) =
            ((self.time, self.last_origin), std::mem::replace(&mut self.locals, turn.new_locals()));
        let path = Path { start: moment, end: moment };
        self.signals.retain(|_| turn.loaded.script.has_update());
        if turn.has_time() && self.call(moment, turn, Script::init).is_some() {
            let mut commands = turn.take_commands();
            commands.retain(|command| matches!(command, Command::Signal { .. }));
            self.obey(commands, self.time, &path, turn);
        }
        if let Some(old_locals) = old_locals {
            self.call(moment, turn, |script, context| script.inherit(context.locals, &old_locals));
        }
        self.ask_rates(moment, &path, turn, true);
    }
}
