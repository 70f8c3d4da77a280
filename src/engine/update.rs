//! Moves time on, by an update or by a skip.

use std::time::Duration;

use super::Engine;
use super::budget::particles::ParticleUsage;
use super::budget::time::{TimeBudget, Usage};
use super::calendar::MAX_TIME;
use super::effect::{Effect, MAX_DEPTH};
use super::flash_limit::signals::{SignalLimit, is_lighting};
use super::instance::{MAX_SKIP, Skip, TimeStep};
use super::services::Services;
use super::signals::{self, note_signals};
use crate::script::{Use, with_stack};

/// Seconds. A longer step is a stall, and catching up would make it worse.
const MAX_UPDATE: f64 = 0.25;
/// A skip may take this many deadlines.
const SKIP_DEADLINES: u32 = 16;
/// However short a step of a skip is, it may use this much of the time that is left.
const MIN_STEP_SHARE: f64 = 1.0 / 128.0;

impl Engine {
    /// Advances by `dt` seconds, of which at most 0.25 count. A `dt` that is negative or NaN counts as 0.
    ///
    /// Work that does not fit the [`deadline`](crate::Limits::deadline) is put off: those instances fall behind, and
    /// catch up in later updates.
    pub fn update(&mut self, dt: impl Into<f64>) {
        self.follow_files();
        self.update_scenery();
        let dt = self.seconds("the update's `dt` is NaN", dt.into(), MAX_UPDATE);
        self.follow_clock(false);
        self.services.is_paused = dt == 0.0;
        with_stack(|| self.take_step(TimeStep { dt, rest: 0.0, skip: None }));
    }

    fn take_step(&mut self, step: TimeStep) {
        self.services.events.clear();
        self.begin_step(step);

        let (budget, services) = (&mut self.update_budget, &mut self.services);
        budget.begin_round(services.limits.deadline);
        for effect in self.effects.iter_mut().filter(|effect| effect.is_playing()) {
            (effect.updates.usage, effect.is_in_round) = (Usage::default(), true);
            let usage = effect.declare_demand(budget.allowance(&effect.updates), services);
            budget.charge(&mut effect.updates, usage);
        }
        services.particle_budget.divide(particle_usages(&self.effects));
        self.by_generation(|effect, depth, budget, services| {
            if !std::mem::replace(&mut effect.is_in_round, true) {
                effect.updates.usage = Usage::default();
            }
            let usage = effect.advance(step, depth, budget.allowance(&effect.updates), services);
            budget.charge(&mut effect.updates, usage);
        });
        let services = &mut self.services;
        for effect in &mut self.effects {
            if std::mem::take(&mut effect.is_in_round) {
                let is_to_blame = self.update_budget.close(&mut effect.updates);
                effect.note_overload(0, is_to_blame, services);
            }
        }
        for effect in self.effects.iter_mut().filter(|effect| effect.is_playing()) {
            effect.evict_over_share(services);
            effect.put_to_sleep(services);
        }

        // An unstable sort allocates nothing, but would shuffle the events of one tick.
        if !services.events.is_sorted_by(|a, b| a.age >= b.age) {
            services.events.sort_by(|a, b| b.age.total_cmp(&a.age));
        }
        self.end_call();
    }

    fn end_call(&mut self) {
        let signals = signals::held(&self.effects, &self.services, &is_lighting);
        let lighting = SignalLimit::largest(signals.map(|(name, value)| (&**name, value)));
        self.services.signal_limit.record(lighting, self.services.time);
        self.gather_sounds();
        self.limit_script_memory();
        self.release_unused();
    }

    /// Jumps ahead, for a client that joins late. Every tick runs, or those of an effect's
    /// `catch_up`, and the events that fall due on the way are dropped. An effect with no `update` costs only its living particles.
    ///
    /// Past a million ticks, or once the skip has taken sixteen times the [`deadline`](crate::Limits::deadline), an
    /// effect leaves ticks out and says so in a warning.
    pub fn skip(&mut self, seconds_ahead: impl Into<f64>) {
        self.services.events.clear();
        let (start, end) =
            (self.services.time, self.services.time + self.seconds("the skip is NaN", seconds_ahead.into(), MAX_SKIP));
        let mut time_left = self.time_for_a_skip();
        while let Some(dt) = self.weather_state.step(self.services.time).filter(|dt| self.services.time + dt < end) {
            let skip = Skip { before: self.services.time - start, after: end - (self.services.time + dt) };
            let share = (dt / (end - self.services.time)).max(MIN_STEP_SHARE);
            let allowed = Duration::try_from_secs_f64(time_left.as_secs_f64() * share).unwrap_or(time_left);
            time_left = time_left.saturating_sub(self.skip_step(TimeStep { dt, rest: 0.0, skip: Some(skip) }, allowed));
        }
        let skip = Skip { before: self.services.time - start, after: 0.0 };
        self.skip_step(TimeStep { dt: end - self.services.time, rest: 0.0, skip: Some(skip) }, time_left);
        self.follow_clock(true);
        self.end_call();
    }

    pub(super) fn time_for_a_skip(&self) -> Duration {
        self.services.limits.deadline.saturating_mul(SKIP_DEADLINES)
    }

    /// Each effect gets an equal part of what is left of `allowed`. Returns the time taken.
    pub(super) fn skip_step(&mut self, step: TimeStep, allowed: Duration) -> Duration {
        self.begin_step(step);
        let playing = self.effects.iter().filter(|effect| effect.is_playing()).count() as u32;
        let mut taken = Duration::ZERO;
        for effect in self.effects.iter_mut().filter(|effect| effect.is_playing()) {
            taken += effect.declare_demand(allowed.saturating_sub(taken) / playing, &mut self.services).time;
        }
        self.services.particle_budget.divide(particle_usages(&self.effects));
        let mut to_go = playing;
        self.by_generation(|effect, depth, _, services| {
            taken += effect.advance(step, depth, allowed.saturating_sub(taken) / to_go, services).time;
            to_go = (to_go - 1).max(1);
        });
        for effect in self.effects.iter_mut().filter(|effect| effect.is_playing()) {
            effect.evict_over_share(&mut self.services);
        }
        taken
    }

    /// Visits the effects of the instances that the host plays, then those of their children, and so on.
    fn by_generation(&mut self, mut visit: impl FnMut(&mut Effect, usize, &mut TimeBudget, &mut Services)) {
        let start = self.services.clock.now();
        for depth in 0..=MAX_DEPTH {
            in_order(&mut self.effects, &mut self.services, |effect, services| {
                if effect.instances.iter().any(|instance| instance.depth() == depth) {
                    visit(effect, depth, &mut self.update_budget, services);
                }
            });
            let has_parents = self.dispatch_commands(depth, start);
            if depth == 0 && !has_parents {
                return;
            }
            if depth == MAX_DEPTH || !has_parents {
                return self.remove_finished_parents(depth);
            }
        }
    }

    fn begin_step(&mut self, step: TimeStep) {
        let services = &mut self.services;
        services.time += step.dt;
        services.calendar.time = (services.calendar.time + step.dt).min(MAX_TIME);
        if step.skip.is_none() {
            services.weather_time = services.weather_time.max(services.calendar.time);
        }
        self.update_weather();
        self.arrange_timed_weather();
        self.begin_call();
        // The last step of a skip fills in all the history that is kept.
        self.update_wind(step.skip.is_none_or(|skip| skip.after == 0.0));
        self.services.particle_budget.reset();
    }
}

/// Visits the effects that are playing. Those that read signals come last, so that even in one long skip they see what
/// the others have set.
fn in_order(effects: &mut [Effect], services: &mut Services, mut visit: impl FnMut(&mut Effect, &mut Services)) {
    for effect in effects.iter_mut() {
        effect.reads_signals = if effect.is_playing() { effect.uses().signals } else { Use::No };
    }
    for readers in [Use::No, Use::Maybe, Use::Yes] {
        if readers != Use::No && effects.iter().any(|effect| effect.reads_signals == readers) {
            note_signals(effects, services);
        }
        let due = effects.iter_mut().filter(|effect| effect.is_playing() && effect.reads_signals == readers);
        due.for_each(|effect| visit(effect, services));
    }
}

fn particle_usages(effects: &[Effect]) -> impl Iterator<Item = ParticleUsage> + Clone {
    effects.iter().filter(|effect| effect.is_playing()).map(|effect| effect.particle_usage)
}
