//! Carries an instance through time: its start, its ticks, its births and the commands of its callbacks.

use std::sync::Arc;

use glam::DVec3;

use super::parent::{Given, MOST_ORDERS};
use super::{Callbacks, Instance};
use crate::engine::context::Turn;
use crate::engine::event::Event;
use crate::engine::particles::{Path, TOLERANCE};
use crate::past::LONGEST_AGO;
use crate::script::{Bidding, BirthRate, Command, Emit, Order, Script};
use crate::value::Value;

/// Seconds. Beyond about thirty years the clock could no longer tell ticks apart.
pub(crate) const LONGEST_SKIP: f64 = 1e9;
/// A longer skip runs only its first and last few ticks.
const MOST_TICKS: f64 = 1e6;
const FEW_TICKS: f64 = 4096.0;
/// Ticks of a skip between sweeps for dead particles.
const SWEEP_TICKS: u64 = 16;
const MOST_SIGNALS: usize = 64;
/// Seconds that an overloaded instance may fall behind and still catch up. Beyond that its time is lost.
const MOST_LAG: f64 = 5.0;

/// An update, or one part of a skip.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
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

impl Stride {
    /// An update that takes no time.
    pub(crate) const STILL: Stride = Stride { dt: 0.0, rest: 0.0, skip: None };

    fn at_speed(self, speed: f64) -> Stride {
        let skip = self.skip.map(|skip| Skip { before: skip.before * speed, after: skip.after * speed });
        Stride { dt: self.dt * speed, rest: self.rest * speed, skip }
    }
}

impl Instance {
    pub(crate) fn advance(&mut self, stride: Stride, turn: &mut Turn) {
        let skips = stride.skip.is_some() || self.owed_skip > 0.0;
        let has_jumped = self.controls.teleported || !self.has_started() || skips;
        self.brood.since = (self.time, Some(self.last_origin).filter(|_| !has_jumped));
        if self.childhood.is_some() {
            return self.advance_as_child(stride, turn);
        }
        self.unseen += stride.dt;
        self.take_stride(stride.at_speed(self.controls.speed), turn);
    }

    pub(super) fn take_stride(&mut self, stride: Stride, turn: &mut Turn) {
        if !self.get_ready(turn) {
            match stride.skip {
                Some(_) => self.owed_skip += stride.dt,
                None => self.lag = (self.lag + stride.dt).min(MOST_LAG),
            }
            return;
        }
        if self.owed_skip > 0.0 {
            let dt = std::mem::take(&mut self.owed_skip);
            self.cover(Stride { dt, rest: 0.0, skip: Some(Skip::default()) }, turn);
        }
        if !self.is_finished {
            self.cover(stride, turn);
        }
    }

    /// Returns false if it must wait for the time to run `init`, which nothing else may come before.
    fn get_ready(&mut self, turn: &mut Turn) -> bool {
        match self.callbacks {
            Callbacks::Unstarted => self.variant.is_some() && turn.has_time_to_start(),
            Callbacks::Reloaded(_) => self.resume(turn),
            Callbacks::Running(_) | Callbacks::Failed => true,
        }
    }

    fn cover(&mut self, stride: Stride, turn: &mut Turn) {
        turn.is_skipping = stride.skip.is_some();
        let lag = if stride.skip.is_none() { std::mem::take(&mut self.lag) } else { 0.0 };
        let (goal, origin) = (self.time + stride.dt + lag, self.controls.origin);
        let jumped = std::mem::take(&mut self.controls.teleported) || !self.has_started() || stride.skip.is_some();
        let path =
            Path::new((self.time, if jumped { origin } else { self.last_origin }), (goal, origin), &self.controls);
        if turn.loaded.script.reads_past {
            let past = Arc::make_mut(self.past.get_or_insert_default());
            if jumped {
                past.forget();
            }
            past.record(goal, self.controls.stance());
        }
        if !self.has_started() {
            self.start(&path, turn);
        }
        let now = self.run_ticks(&path, stride, turn);
        self.give_birth(now, &path, turn);
        if self.is_worth_simulating(stride, 0.0) {
            self.simulate(None, turn);
        }
        self.retire(now, turn);
        self.deliver_events(now, goal, stride, turn);
        self.time = now;
        if stride.skip.is_some() {
            self.brood.skipped_to = now;
        }
        if turn.declaration.radius.is_some() {
            let least = if turn.loaded.script.reads_past { LONGEST_AGO } else { 0.0 };
            let longest_life = self.births.iter().map(|births| f64::from(births.longest_life)).fold(least, f64::max);
            if jumped && now - path.start.0 > longest_life {
                self.haunt = Default::default();
            }
            self.haunt.note(&self.controls, now, longest_life);
        }
        self.lag = (self.lag + (goal - now)).min(MOST_LAG);
        self.last_origin = if now < goal { path.at(now) } else { origin };
        let (end, was_over) = (self.end(&turn.declaration), self.is_over);
        self.is_over = now + TOLERANCE >= end;
        if self.is_over && !was_over {
            self.tell_children(end, Bidding::StopIfEndless);
        }
        if self.is_played_out || (self.is_over && self.is_spent()) {
            self.play_out();
        }
    }

    fn start(&mut self, path: &Path, turn: &mut Turn) {
        self.callbacks = turn.new_locals().map_or(Callbacks::Failed, Callbacks::Running);
        self.call(path.start, turn, Script::init);
        // Rates are asked before any birth, so that a prewarmed emitter knows what it was doing.
        let init_commands = turn.take_commands();
        self.ask_rates(path.start, path, turn, true);
        self.give_birth(0.0, path, turn);
        let declaration = turn.declaration.clone();
        for (index, (births, emitter)) in self.births.iter_mut().zip(&declaration.emitters).enumerate() {
            births.emit(0.0, path, Emit::new(index, emitter, emitter.burst), emitter, &mut turn.services.capacity);
        }
        self.obey(init_commands, 0.0, path, turn);
    }

    /// Returns the time that it reached, which falls short of the path's end if an update runs out of time.
    fn run_ticks(&mut self, path: &Path, stride: Stride, turn: &mut Turn) -> f64 {
        let (goal, tick) = (path.end.0, turn.declaration.tick);
        let due_by = |this: &Self, time: f64| ((time + TOLERANCE - this.tick_time(tick)) / tick).floor() + 1.0;
        let mut reached = path.start.0;
        let remembers = self.memory_span().is_some();
        while (remembers || (turn.needs_ticks && self.is_running())) && due_by(self, goal) >= 1.0 {
            if let Some(skip) = stride.skip {
                let length = skip.before + stride.dt + skip.after;
                // Not before the first few, in which a one-shot would have ended.
                let is_under_way = self.tick_time(tick) - path.start.0 + skip.before > FEW_TICKS * tick;
                let catch_up = if turn.needs_ticks { turn.declaration.catch_up } else { Some(0.0) };
                let kept = match catch_up {
                    Some(seconds) => (seconds.max(self.memory_span().unwrap_or(0.0)) / tick).ceil() + 1.0,
                    None if is_under_way && length > MOST_TICKS * tick => FEW_TICKS,
                    None => f64::INFINITY,
                };
                let spare = (due_by(self, goal + skip.after) - kept).min(due_by(self, goal));
                if spare >= 1.0 {
                    self.ticks += spare as u64;
                    turn.left_out_ticks |= catch_up.is_none();
                    continue;
                }
            }
            if !turn.has_time() {
                if stride.skip.is_none() {
                    return reached;
                }
                turn.left_out_ticks = true;
                break;
            }
            let time = self.tick_time(tick);
            self.give_birth(time, path, turn);
            let simulates = remembers && self.is_worth_simulating(stride, goal - time - tick);
            if simulates {
                self.simulate(None, turn);
            }
            if remembers {
                self.grant_wishes(path, turn);
            }
            let is_over = time + TOLERANCE >= self.end(&turn.declaration);
            if is_over || (stride.skip.is_some() && self.ticks.is_multiple_of(SWEEP_TICKS)) {
                self.retire(time, turn);
                self.deliver_events(time, goal, stride, turn);
            }
            if is_over && self.ticks > 0 && self.is_spent() {
                self.is_played_out = true;
                return goal;
            }
            let moment = (time, path.at(time));
            if self.call(moment, turn, Script::update).is_some() {
                self.obey(turn.take_commands(), time, path, turn);
            }
            self.ask_rates(moment, path, turn, false);
            self.ticks += 1;
            if simulates {
                self.simulate(Some(moment), turn);
            }
            reached = time.max(reached);
        }
        self.ticks += due_by(self, goal) as u64;
        goal
    }

    /// Not if more of a skip is to come than any particle lives. `left` is how much of the stride is.
    fn is_worth_simulating(&self, stride: Stride, left: f64) -> bool {
        stride.skip.is_none_or(|skip| self.memory_span().is_some_and(|span| left + skip.after <= span))
    }

    pub(super) fn ask_rates(&mut self, moment: (f64, DVec3), path: &Path, turn: &mut Turn, prewarmed_only: bool) {
        for index in 0..self.births.len() {
            let emitter = &turn.declaration.emitters[index];
            if emitter.rate == BirthRate::Function && (emitter.prewarm || !prewarmed_only) {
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
        let is_over = now + TOLERANCE >= self.end(&turn.declaration);
        for births in &mut self.births {
            if is_over {
                births.end_endless();
            }
            births.retire(now, &mut turn.services.capacity);
        }
    }

    pub(super) fn obey(&mut self, mut commands: Vec<Command>, now: f64, path: &Path, turn: &mut Turn) {
        if !self.is_running() {
            commands.clear();
        }
        let may_emit = now == 0.0 || now + TOLERANCE < self.end(&turn.declaration);
        for command in commands.drain(..) {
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
                Command::Event { name, data, delay } => self.send(now + delay, name, data, turn),
                Command::Signal { name, value } => match self.signals.iter().position(|signal| signal.0 == name) {
                    Some(known) => self.signals[known].1 = value,
                    None if self.signals.len() < MOST_SIGNALS => self.signals.push((name, value)),
                    None => turn
                        .warn(&format!("an instance holds at most {MOST_SIGNALS} signals, and the rest are dropped")),
                },
                Command::Order(order) => self.pass_on(*order, (now, path.at(now)), may_emit, turn),
                Command::Stop => _ = self.stopped.get_or_insert(now),
            }
        }
        turn.give_back(commands);
    }

    fn pass_on(&mut self, order: Order, (time, origin): (f64, DVec3), may_play: bool, turn: &mut Turn) {
        let is_play = matches!(order.bidding, Bidding::Play { .. });
        self.brood.played += u64::from(is_play);
        if (may_play || !is_play) && !self.brood.give(Given { time, origin, order }, turn.is_skipping) {
            turn.warn(&format!(
                "an instance can give its children {MOST_ORDERS} orders in an update, and the rest are dropped"
            ));
        }
    }

    pub(super) fn send(&mut self, due: f64, name: Arc<str>, data: Value, turn: &mut Turn) {
        if turn.admit_event() {
            let (effect, handle) = (turn.loaded.source.effect.clone(), self.speaker);
            self.events.push((due, Event { name, data, effect, handle, age: 0.0 }));
        }
    }

    /// Hands over those due by `time`, in a stride that ends at `now`.
    fn deliver_events(&mut self, time: f64, now: f64, stride: Stride, turn: &mut Turn) {
        for (due, event) in self.events.extract_if(.., |(due, _)| *due <= time + TOLERANCE) {
            if stride.skip.is_some() {
                turn.events = turn.events.saturating_sub(1);
            } else {
                let (age, speed) = ((now - due).max(0.0) + stride.rest, self.controls.speed);
                turn.services.events.push(Event { age: if speed > 0.0 { age / speed } else { 0.0 }, ..event });
            }
        }
    }
}
