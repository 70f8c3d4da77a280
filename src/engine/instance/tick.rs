//! Carries an instance through time: its start, its ticks, its spawns and the commands of its callbacks.

use std::sync::Arc;

use glam::DVec3;

use super::parent::{MAX_CHILD_COMMANDS, TimedCommand};
use super::{Callbacks, Instance};
use crate::engine::context::EffectContext;
use crate::engine::controls::{Handle, WORLD_CATCH_UP};
use crate::engine::event::Event;
use crate::engine::particles::{Particles, Path, TOLERANCE};
use crate::engine::services::LastSound;
use crate::past::MAX_AGO;
use crate::script::{ChildAction, ChildCommand, Command, Emit, Script, SpawnRate, TickMemory, Use};
use crate::sound::voice::SoundCommand;
use crate::value::Value;

/// Seconds. Beyond about thirty years the clock could no longer tell ticks apart.
pub(crate) const MAX_SKIP: f64 = 1e9;
/// A longer skip runs only its first and last few ticks.
const MAX_TICKS: f64 = 1e6;
const FEW_TICKS: f64 = 4096.0;
/// Ticks of a skip between sweeps for dead particles.
const SWEEP_TICKS: u64 = 16;
const MAX_SIGNALS: usize = 64;
/// Seconds that an overloaded instance may fall behind and still catch up. Beyond that its time is lost.
const MAX_LAG: f64 = 5.0;
/// Seconds that it may be behind the world's clock. Beyond that it skips.
const MAX_LATENESS: f64 = 1.0;

/// An update, or one part of a skip.
#[derive(Clone, Copy)]
pub(crate) struct TimeStep {
    pub dt: f64,
    /// Seconds of the update that come after it, for a child that takes one in pieces.
    pub rest: f64,
    pub skip: Option<Skip>,
}

/// The seconds of a skip on either side of one of its strides.
#[derive(Clone, Copy, Default)]
pub(crate) struct Skip {
    pub before: f64,
    pub after: f64,
}

impl TimeStep {
    /// An update that takes no time.
    pub(crate) const STILL: TimeStep = TimeStep { dt: 0.0, rest: 0.0, skip: None };

    fn at_speed(self, speed: f64) -> TimeStep {
        let skip = self.skip.map(|skip| Skip { before: skip.before * speed, after: skip.after * speed });
        TimeStep { dt: self.dt * speed, rest: self.rest * speed, skip }
    }
}

impl Instance {
    pub(crate) fn advance(&mut self, step: TimeStep, cx: &mut EffectContext) {
        if !self.takes_part(step, cx) {
            return;
        }
        let skips = step.skip.is_some() || self.owed_skip > 0.0;
        let has_jumped = self.controls.teleported || !self.has_started() || skips;
        self.children.since = (self.time, Some(self.last_origin).filter(|_| !has_jumped));
        self.delay_wind(step.dt);
        self.suspend_unshown(cx);
        // A stop would end its endless particles, which no fix could bring back.
        if !cx.services.is_being_edited {
            self.stop_if_failed(&cx.declaration);
        }
        if self.child_state.is_some() {
            return self.advance_as_child(step, cx);
        }
        self.unseen += step.dt;
        let step = match self.placement.began {
            Some(began) => self.step_to(cx.services.weather_time - began, step),
            None => step.at_speed(self.controls.speed),
        };
        self.take_step(step, cx);
        self.run_late_tick_if_due(cx);
        self.late_ticks.is_steered = false;
    }

    /// What is on the world's clock crosses a skip in a replay of its own.
    fn takes_part(&self, step: TimeStep, cx: &EffectContext) -> bool {
        match self.placement.began {
            Some(_) if cx.services.is_replaying => self.placement.is_catching_up,
            Some(_) => step.skip.is_none(),
            None => !cx.services.is_replaying || (self.child_state.is_some() && self.event_handle == Handle::WEATHER),
        }
    }

    /// The step that brings it to this age.
    fn step_to(&mut self, age: f64, step: TimeStep) -> TimeStep {
        self.controls.speed = 1.0;
        let due = (age - self.time - self.lag - self.owed_skip).max(0.0);
        let is_late = step.skip.is_none() && due > MAX_LATENESS;
        self.owed_skip += if is_late { due } else { 0.0 };
        TimeStep { dt: if is_late { 0.0 } else { due }, ..step }
    }

    pub(super) fn take_step(&mut self, step: TimeStep, cx: &mut EffectContext) {
        if !self.get_ready(cx) {
            match step.skip {
                Some(_) => self.owed_skip += step.dt,
                None => self.lag = (self.lag + step.dt).min(MAX_LAG),
            }
            return;
        }
        if self.owed_skip > 0.0 {
            let dt = std::mem::take(&mut self.owed_skip);
            self.advance_by(TimeStep { dt, rest: 0.0, skip: Some(Skip::default()) }, cx);
            self.late_ticks.is_waking = false;
        }
        if !self.is_finished {
            self.advance_by(step, cx);
        }
    }

    /// Returns false if it must wait for the time to run `init`, which nothing else may come before.
    fn get_ready(&mut self, cx: &mut EffectContext) -> bool {
        match self.callbacks {
            Callbacks::Unstarted => self.variant.is_some() && cx.has_time_to_start(),
            Callbacks::Reloaded(_) => self.resume(cx),
            Callbacks::Running(_) | Callbacks::Failed => true,
        }
    }

    fn advance_by(&mut self, step: TimeStep, cx: &mut EffectContext) {
        cx.is_skipping = step.skip.is_some();
        let lag = if step.skip.is_none() { std::mem::take(&mut self.lag) } else { 0.0 };
        let (goal, origin) = (self.time + step.dt + lag, self.controls.origin);
        let jumped = std::mem::take(&mut self.controls.teleported) || !self.has_started() || step.skip.is_some();
        let path =
            Path::new((self.time, if jumped { origin } else { self.last_origin }), (goal, origin), &self.controls);
        if cx.uses.past != Use::No {
            let past = Arc::make_mut(self.past.get_or_insert_default());
            if jumped {
                past.forget();
            }
            past.record(goal, self.controls.pose());
        }
        let wind = if self.controls.speed > 0.0 || !self.has_started() { cx.services.wind } else { self.wind };
        if !self.has_started() {
            self.look_back(goal - path.start.0 + step.rest, cx);
            self.start(&path, cx);
        }
        if let (Callbacks::Running(locals), false) = (&self.callbacks, cx.services.is_replaying) {
            while let Some((name, value)) = self.states_to_set.pop_first() {
                cx.compiled.script.set_state(locals, &name, value);
                self.is_state_read = false;
            }
        }
        let now = self.run_ticks(&path, step, cx);
        cx.services.calendar.share(0.0, &mut cx.shared);
        self.wind = wind;
        self.spawn(now, &path, cx);
        if self.is_worth_simulating(step, 0.0) {
            self.simulate(None, cx);
        }
        self.expire(now, cx);
        self.deliver_events(now, goal, step, cx);
        self.time = now;
        if step.skip.is_some() {
            self.children.skipped_to = now;
        }
        let least = if cx.uses.past == Use::Yes { MAX_AGO } else { 0.0 };
        let longest_life =
            self.particles.iter().map(|particles| f64::from(particles.longest_life)).fold(least, f64::max);
        if jumped && now - path.start.0 > longest_life {
            self.swept_bounds = Default::default();
        }
        self.swept_bounds.note(&self.controls, now, longest_life);
        self.note_totals();
        self.lag = (self.lag + (goal - now)).min(MAX_LAG);
        self.last_origin = if now < goal { path.at(now) } else { origin };
        let (end, was_over) = (self.end(&cx.declaration), self.is_over);
        self.is_over = now + TOLERANCE >= end;
        if self.is_over && !was_over {
            self.command_children(end, ChildAction::StopIfEndless);
            self.signal_fade = end..self.particles.iter().map(Particles::last_death).fold(end, f64::max);
        }
        if self.is_played_out || (self.is_over && self.is_empty()) {
            let (moment, opacity, services) = (self.present(), self.opacity(), &mut *cx.services);
            let ringing = self.voices.list.drain(..).filter(|voice| !voice.is_looping && services.has_sound);
            let (since, detached) = (services.time, ringing.map(|voice| voice.detached(moment, opacity)));
            services.last_sounds.extend(detached.map(|voice| LastSound { voice, since, duration: None }));
            self.play_out();
        }
    }

    fn start(&mut self, path: &Path, cx: &mut EffectContext) {
        self.callbacks = cx.new_locals().map_or(Callbacks::Failed, Callbacks::Running);
        self.call(path.start, cx, Script::init);
        // Rates are asked before any spawn, so that a prewarmed emitter knows what it was doing.
        let init_commands = cx.take_commands();
        self.ask_rates(path.start, path, cx, true);
        self.spawn(0.0, path, cx);
        let declaration = cx.declaration.clone();
        for (index, (particles, emitter)) in self.particles.iter_mut().zip(&declaration.emitters).enumerate() {
            particles.emit(
                0.0,
                path,
                Emit::new(index, emitter, emitter.burst),
                emitter,
                &mut cx.services.particle_budget,
            );
        }
        self.apply_commands(init_commands, 0.0, path, cx);
        self.voices.end_init();
    }

    /// Returns the time that it reached, which falls short of the path's end if an update runs out of time.
    fn run_ticks(&mut self, path: &Path, step: TimeStep, cx: &mut EffectContext) -> f64 {
        let (goal, tick) = (path.end.0, cx.declaration.tick);
        let due_by = |this: &Self, time: f64| this.ticks_due_by(time, tick);
        let mut reached = path.start.0;
        let is_stateful = self.state_span().is_some();
        let (needs_ticks, puts_off) = (cx.needs_ticks, cx.needs_ticks && self.puts_off_ticks(cx));
        let runs_lua = |this: &Self| needs_ticks && (!puts_off || this.ticks == 0);
        while (is_stateful || (runs_lua(self) && self.is_running())) && due_by(self, goal) >= 1.0 {
            if let Some(skip) = step.skip {
                let length = skip.before + step.dt + skip.after;
                // Not before the first few, in which a one-shot would have ended.
                let is_under_way = self.tick_time(tick) - path.start.0 + skip.before > FEW_TICKS * tick;
                let usual = self.placement.began.and(Some(WORLD_CATCH_UP));
                let own = self.catch_up_on_waking(cx).or(cx.declaration.catch_up).or(usual);
                let catch_up = if runs_lua(self) { own } else { Some(0.0) };
                let kept = match catch_up {
                    Some(seconds) => (seconds.max(self.state_span().unwrap_or(0.0)) / tick).ceil() + 1.0,
                    None if is_under_way && length > MAX_TICKS * tick => FEW_TICKS,
                    None => f64::INFINITY,
                };
                // In a replay the last tick of each stride runs, since other effects are following its signals.
                let last = f64::from(cx.services.is_replaying);
                let spare = (due_by(self, goal + skip.after) - kept).min(due_by(self, goal) - last);
                if spare >= 1.0 {
                    self.ticks += spare as u64;
                    cx.left_out_ticks |= catch_up.is_none();
                    continue;
                }
            }
            if let Some(stalled) = self.run_timers(self.tick_time(tick), path, step, cx) {
                return stalled.max(reached);
            }
            if !cx.has_time() {
                if step.skip.is_none() {
                    return reached;
                }
                cx.left_out_ticks = true;
                break;
            }
            let time = self.tick_time(tick);
            self.look_back(goal - time + step.rest, cx);
            self.spawn(time, path, cx);
            let simulates = is_stateful && self.is_worth_simulating(step, goal - time - tick);
            if simulates {
                self.simulate(None, cx);
            }
            if is_stateful {
                self.apply_actions(path, cx);
            }
            let is_over = time + TOLERANCE >= self.end(&cx.declaration);
            if is_over || (step.skip.is_some() && self.ticks.is_multiple_of(SWEEP_TICKS)) {
                self.expire(time, cx);
                self.deliver_events(time, goal, step, cx);
            }
            if is_over && self.ticks > 0 && self.is_empty() {
                self.is_played_out = true;
                return goal;
            }
            let moment = (time, path.at(time));
            // Even an effect with no duration at all has its first tick.
            if runs_lua(self) && (!is_over || self.ticks == 0) {
                self.run_callbacks(moment, path, cx);
            } else {
                self.late_ticks.is_owed |= puts_off;
            }
            self.ticks += 1;
            if simulates {
                self.simulate(Some(moment), cx);
            }
            reached = time.max(reached);
        }
        let reached = self.run_timers(goal, path, step, cx).map_or(goal, |stalled| stalled.max(reached));
        let left = due_by(self, reached) as u64;
        self.late_ticks.is_owed |= puts_off && left > 0;
        self.ticks += left;
        reached
    }

    /// How many it has yet to count. It is negative for a time before the last.
    pub(super) fn ticks_due_by(&self, time: f64, tick: f64) -> f64 {
        ((time + TOLERANCE - self.tick_time(tick)) / tick).floor() + 1.0
    }

    /// Those of one tick.
    pub(super) fn run_callbacks(&mut self, moment: (f64, DVec3), path: &Path, cx: &mut EffectContext) {
        if cx.compiled.script.has_update() && self.call(moment, cx, Script::update).is_some() {
            let commands = cx.take_commands();
            if cx.uses.ticks != TickMemory::All && !commands.iter().all(|command| may_wait(command, cx.uses.ticks)) {
                cx.compiled.script.run_all_ticks();
            }
            self.apply_commands(commands, moment.0, path, cx);
        }
        self.ask_rates(moment, path, cx, false);
        self.note_tick(moment.0);
    }

    /// Takes the wind and the hour of so many of its own seconds before the end of the engine's step.
    pub(super) fn look_back(&mut self, seconds: f64, cx: &mut EffectContext) {
        let ago = if self.controls.speed > 0.0 { seconds / self.controls.speed } else { 0.0 };
        self.wind = cx.services.wind_blend.at(cx.services.time - ago);
        cx.services.calendar.share(ago, &mut cx.shared);
    }

    /// Not if more of a skip is to come than any particle lives. `left` is how much of the step is.
    fn is_worth_simulating(&self, step: TimeStep, left: f64) -> bool {
        step.skip.is_none_or(|skip| self.state_span().is_some_and(|span| left + skip.after <= span))
    }

    pub(super) fn ask_rates(
        &mut self,
        moment: (f64, DVec3),
        path: &Path,
        cx: &mut EffectContext,
        prewarmed_only: bool,
    ) {
        for index in 0..self.particles.len() {
            let emitter = &cx.declaration.emitters[index];
            if emitter.rate == SpawnRate::Function && (emitter.prewarm || !prewarmed_only) {
                let rate = self.call(moment, cx, |script, context| script.rate(index, context)).unwrap_or(0.0);
                self.apply_commands(cx.take_commands(), moment.0, path, cx);
                self.particles[index].set_rate(rate, &cx.declaration.emitters[index], &mut cx.services.particle_budget);
            }
        }
    }

    pub(super) fn spawn(&mut self, now: f64, path: &Path, cx: &mut EffectContext) {
        let end = self.end(&cx.declaration);
        for (particles, emitter) in self.particles.iter_mut().zip(&cx.declaration.emitters) {
            particles.advance(now, end, path, emitter, &mut cx.services.particle_budget);
        }
    }

    fn expire(&mut self, now: f64, cx: &mut EffectContext) {
        let is_over = now + TOLERANCE >= self.end(&cx.declaration);
        for particles in &mut self.particles {
            if is_over {
                particles.end_endless();
            }
            particles.expire(now, &mut cx.services.particle_budget);
        }
    }

    pub(super) fn apply_commands(&mut self, mut commands: Vec<Command>, now: f64, path: &Path, cx: &mut EffectContext) {
        if !self.is_running() {
            commands.clear();
        }
        let may_emit = now == 0.0 || now + TOLERANCE < self.end(&cx.declaration);
        for command in commands.drain(..) {
            match command {
                Command::Emit(emit) if may_emit => {
                    let index = emit.emitter;
                    self.particles[index].emit(
                        now,
                        path,
                        emit,
                        &cx.declaration.emitters[index],
                        &mut cx.services.particle_budget,
                    );
                }
                Command::Emit(_) => {}
                Command::Event { name, data, delay } => self.send(now + delay, name, data, cx),
                Command::Signal { name, value } => match self.signals.iter().position(|signal| signal.0 == name) {
                    Some(known) => self.signals[known].1 = value,
                    None if self.signals.len() < MAX_SIGNALS => self.signals.push((name, value)),
                    None => {
                        cx.warn(&format!("an instance holds at most {MAX_SIGNALS} signals, and the rest are dropped"))
                    }
                },
                Command::Child(command) => self.queue_child_command(*command, (now, path.at(now)), may_emit, cx),
                Command::Sound(command) => self.voices.obey(command, (now, path.at(now)), cx.services.has_sound),
                Command::After { delay, timer } => self.set_timer(now, delay, timer, cx),
                Command::Stop => _ = self.stopped.get_or_insert(now),
            }
        }
        cx.give_back(commands);
    }

    fn queue_child_command(
        &mut self,
        command: ChildCommand,
        (time, origin): (f64, DVec3),
        may_play: bool,
        cx: &mut EffectContext,
    ) {
        let is_play = matches!(command.action, ChildAction::Play { .. });
        self.children.played += u64::from(is_play);
        if (may_play || !is_play) && !self.children.push(TimedCommand { time, origin, command }, cx.is_skipping) {
            cx.warn(&format!(
                "an instance can give its children {MAX_CHILD_COMMANDS} commands in an update, and the rest are dropped"
            ));
        }
    }

    pub(super) fn send(&mut self, due: f64, name: Arc<str>, data: Value, cx: &mut EffectContext) {
        if cx.admit_event() {
            let (effect, handle) = (cx.compiled.source.effect.clone(), self.event_handle);
            self.events.push((due, Event { name, data, effect, handle, age: 0.0 }));
        }
    }

    /// Hands over those due by `time`, in a step that ends at `now`.
    fn deliver_events(&mut self, time: f64, now: f64, step: TimeStep, cx: &mut EffectContext) {
        for (due, event) in self.events.extract_if(.., |(due, _)| *due <= time + TOLERANCE) {
            if step.skip.is_some() {
                cx.events = cx.events.saturating_sub(1);
            } else {
                let (age, speed) = ((now - due).max(0.0) + step.rest, self.controls.speed);
                cx.services.events.push(Event { age: if speed > 0.0 { age / speed } else { 0.0 }, ..event });
            }
        }
    }
}

/// Whether a tick that gives this command could have been put off.
fn may_wait(command: &Command, memory: TickMemory) -> bool {
    match command {
        Command::Signal { .. } | Command::Sound(SoundCommand::Set(..)) => true,
        Command::Emit(_) => memory == TickMemory::Recent,
        _ => false,
    }
}
