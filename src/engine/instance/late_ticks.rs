//! In a crowd, an instance whose last tick is all that matters puts its ticks off, and runs only the last one now and
//! then. If the host asks for a signal meanwhile, that tick is run for the answer, so signals stay exact.

use std::sync::{Arc, Mutex, PoisonError};

use super::Instance;
use crate::engine::context::EffectContext;
use crate::engine::particles::Path;
use crate::engine::services::Services;
use crate::formula::inputs::World;
use crate::formula::random::{derive, unit};
use crate::script::{Command, Context, Script, SpawnRate, TickMemory};

/// The most seconds between its ticks: while they change what is shown or heard, while they do not, and out of view.
pub(super) const LIVELY_GAP: f64 = 0.15;
const CALM_GAP: f64 = 1.5;
const UNSEEN_GAP: f64 = 4.0;
/// Seconds since a frame showed it, within which it counts as in view.
const IN_VIEW_FOR: f64 = 0.25;

#[derive(Default)]
pub(crate) struct LateTicks {
    /// Whether the last tick that fell due has not run.
    pub(super) is_owed: bool,
    /// Its time when one last ran.
    pub(super) ran_at: f64,
    /// Whether that one left `fx.state` as it was.
    is_calm: bool,
    /// Whether the host has steered it since the last update.
    pub is_steered: bool,
    /// Whether one of its sounds is among the loudest.
    pub is_heard: bool,
    /// Whether the skip that it owes is for a time asleep.
    pub(super) is_waking: bool,
    /// A tick's number, and the values of the signals after it.
    foreseen: Mutex<(u64, Vec<f64>)>,
}

impl Instance {
    /// Whether it leaves out the ticks of this update.
    pub(super) fn puts_off_ticks(&self, cx: &EffectContext) -> bool {
        let is_close = self.detail.is_close && self.is_in_view(cx);
        // A tick cannot be run again later for a place on the way to where the host has moved it.
        let is_moving = self.late_ticks.is_steered && !self.signals.is_empty();
        cx.uses.ticks == TickMemory::Last
            && cx.is_crowd()
            && !is_close
            && !is_moving
            && self.is_alone()
            && self.end(&cx.declaration).is_infinite()
    }

    fn is_in_view(&self, cx: &EffectContext) -> bool {
        cx.services.time - self.detail.seen_at < IN_VIEW_FOR
    }

    /// Seconds of ticks that it runs when it wakes. `None` unless it is waking.
    pub(super) fn catch_up_on_waking(&self, cx: &EffectContext) -> Option<f64> {
        self.late_ticks.is_waking.then(|| match cx.uses.ticks {
            TickMemory::Last => 0.0,
            _ => self.particles.iter().map(|particles| particles.longest_life).fold(0.0, f32::max).into(),
        })
    }

    pub(super) fn run_late_tick_if_due(&mut self, cx: &mut EffectContext) {
        if !self.late_ticks.is_owed || cx.late_ticks_left == 0 {
            return;
        }
        let LateTicks { is_calm, is_steered, is_heard, ran_at, .. } = self.late_ticks;
        let gap = match self.is_in_view(cx) {
            _ if is_heard => LIVELY_GAP,
            false => UNSEEN_GAP,
            true if is_calm && !is_steered => CALM_GAP,
            true => LIVELY_GAP,
        };
        // Each has a gap of its own, so that those that started together take turns.
        let own_share = || 0.5 + 0.5 * f64::from(unit(derive(self.seed, b"gap") as u32));
        if self.time - ran_at >= gap / 2.0 && self.time - ran_at >= gap * own_share() {
            cx.late_ticks_left -= 1;
            self.run_late_tick(cx);
        }
    }

    /// Runs the last tick that it has put off, if it has.
    pub(crate) fn run_late_tick(&mut self, cx: &mut EffectContext) {
        if !self.late_ticks.is_owed || !cx.has_time() {
            return;
        }
        self.read_state(cx);
        let (wind, still) = (self.wind, (self.time, self.last_origin));
        self.ticks -= 1;
        let time = self.tick_time(cx.declaration.tick);
        self.look_back(self.time - time, cx);
        self.run_callbacks((time, still.1), &Path::new(still, still, &self.controls), cx);
        self.ticks += 1;
        self.note_totals();
        self.wind = wind;
        cx.services.calendar.share(0.0, &mut cx.shared);
        let has_rates = cx.declaration.emitters.iter().any(|emitter| emitter.rate == SpawnRate::Function);
        self.late_ticks.is_calm = !self.read_state(cx) && !has_rates && !cx.compiled.script.has_draw();
        self.late_ticks.ran_at = self.time;
    }

    /// Whether the host must not steer it until it has run the tick that it owes.
    pub(crate) fn owes_signals(&self) -> bool {
        self.late_ticks.is_owed && !self.signals.is_empty()
    }

    pub(crate) fn signal_names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.signals.iter().map(|signal| &signal.0)
    }

    /// The value of the signal at `place` among its own, had every tick run. It has `slept` so many of its seconds.
    /// `None` if they all have.
    pub(crate) fn foresee_signal(&self, place: usize, slept: f64, script: &Script, services: &Services) -> Option<f64> {
        let (now, tick) = (self.time + slept, script.declaration.tick);
        let due = if slept > 0.0 && script.needs_ticks() { self.ticks_due_by(now, tick) as u64 } else { 0 };
        if due == 0 && !self.late_ticks.is_owed {
            return None;
        }
        let (number, time) = (self.ticks + due - 1, self.tick_time(tick) + (due as f64 - 1.0) * tick);
        let mut foreseen = self.late_ticks.foreseen.lock().unwrap_or_else(PoisonError::into_inner);
        if foreseen.0 != number || foreseen.1.is_empty() {
            let mut shared = services.shared_values();
            services.calendar.share((now - time) / self.controls.speed.max(1e-9), &mut shared);
            self.share((time, self.last_origin), services, &mut shared);
            let context = self.context(self.callbacks.locals()?, &shared, &script.declaration);
            script.lend(services.world());
            let values = self.signals_after_tick(script, &Context { ticks: number, ..context });
            script.lend(World::default());
            *foreseen = (number, values.unwrap_or_default());
        }
        Some(foreseen.1.get(place).map_or(0.0, |value| value * self.opacity()))
    }

    /// `None` if the tick fails, which clears them. The error is told once the instance runs a tick itself.
    fn signals_after_tick(&self, script: &Script, context: &Context) -> Option<Vec<f64>> {
        let mut values: Vec<f64> = self.signals.iter().map(|signal| signal.1).collect();
        let mut take_signals = || {
            let mut commands = Vec::new();
            script.take_commands(&mut commands);
            for command in commands {
                if let Command::Signal { name, value } = command
                    && let Some(place) = self.signal_names().position(|known| *known == name)
                {
                    values[place] = value;
                }
            }
        };
        if script.has_update() {
            script.update(context).ok()?;
            take_signals();
        }
        for (index, emitter) in script.declaration.emitters.iter().enumerate() {
            if emitter.rate == SpawnRate::Function {
                script.rate(index, context).ok()?;
                take_signals();
            }
        }
        Some(values)
    }

    /// Call it whenever its callbacks have run a tick.
    pub(super) fn note_tick(&mut self, time: f64) {
        let late_ticks = &mut self.late_ticks;
        (late_ticks.is_owed, late_ticks.ran_at) = (false, time);
        late_ticks.foreseen.get_mut().unwrap_or_else(PoisonError::into_inner).1.clear();
    }
}
