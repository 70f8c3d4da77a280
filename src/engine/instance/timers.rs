//! The functions that an instance has given to `fx:after`.

use std::collections::VecDeque;

use glam::DVec3;

use super::Instance;
use super::tick::TimeStep;
use crate::engine::context::EffectContext;
use crate::engine::particles::{Path, TOLERANCE};
use crate::script::{Command, Context, Timer};

const MAX_TIMERS: usize = 256;

#[derive(Default)]
pub(super) struct Timers {
    /// In order of the times at which they fall due.
    waiting: VecDeque<(f64, Timer)>,
    run: u64,
    is_running: bool,
}

impl Timers {
    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub(super) fn clear(&mut self) {
        *self = Timers::default();
    }

    fn next_by(&self, time: f64) -> Option<f64> {
        self.waiting.front().map(|timer| timer.0).filter(|due| *due <= time + TOLERANCE)
    }

    fn put_off_until(&mut self, time: f64) {
        self.waiting.iter_mut().for_each(|timer| timer.0 = timer.0.max(time));
    }
}

impl Instance {
    pub(super) fn set_timer(&mut self, now: f64, delay: f64, timer: Timer, cx: &mut EffectContext) {
        let Timers { waiting, is_running, .. } = &mut self.timers;
        if waiting.len() == MAX_TIMERS {
            return cx.warn(&format!("an instance can have {MAX_TIMERS} timers waiting, and the rest are dropped"));
        }
        // Otherwise a timer that sets itself again could keep the clock from moving.
        let due = now + if *is_running { delay.max(cx.declaration.tick.min(0.001)) } else { delay };
        waiting.insert(waiting.partition_point(|timer| timer.0 <= due), (due, timer));
    }

    /// Runs those that fall due by `until`. If an update runs out of time, it returns the time of the next.
    pub(super) fn run_timers(
        &mut self,
        until: f64,
        path: &Path,
        step: TimeStep,
        cx: &mut EffectContext,
    ) -> Option<f64> {
        while let Some(due) = self.timers.next_by(until) {
            if due > 0.0 && due > self.end(&cx.declaration) + TOLERANCE {
                self.timers.clear();
            } else if cx.has_time() {
                let time = due.max(path.start.0);
                self.look_back(path.end.0 - time + step.rest, cx);
                self.spawn(time, path, cx);
                self.run_timer((time, path.at(time)), path, cx, |_| true);
            } else if step.skip.is_some() {
                cx.left_out_ticks = true;
                self.timers.put_off_until(path.end.0 + 2.0 * TOLERANCE);
            } else {
                return Some(due.max(path.start.0));
            }
        }
        None
    }

    /// After a reload, for those that the new `init` has set. What they did in the past is not done again.
    pub(super) fn replay_timers(&mut self, path: &Path, cx: &mut EffectContext) {
        while let Some(due) = self.timers.next_by(self.time).filter(|_| cx.has_time()) {
            let lasts = |command: &Command| matches!(command, Command::After { .. } | Command::Signal { .. });
            self.run_timer((due, self.last_origin), path, cx, lasts);
        }
        self.timers.put_off_until(self.time);
    }

    fn run_timer(&mut self, moment: (f64, DVec3), path: &Path, cx: &mut EffectContext, obeys: fn(&Command) -> bool) {
        let Some((_, timer)) = self.timers.waiting.pop_front() else { return };
        self.timers.run += 1;
        // How many ticks have been counted by now depends on the frame rate, and its random numbers must not.
        let (number, ticks) = (self.timers.run, self.ticks as f64 + self.ticks_due_by(moment.0, cx.declaration.tick));
        let ran = self.call(moment, cx, |script, context| {
            script.run_timer(&timer, number, &Context { ticks: ticks as u64, ..*context })
        });
        if ran.is_some() {
            let mut commands = cx.take_commands();
            commands.retain(obeys);
            self.timers.is_running = true;
            self.apply_commands(commands, moment.0, path, cx);
            self.timers.is_running = false;
        }
    }
}
