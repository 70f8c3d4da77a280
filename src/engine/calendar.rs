//! The world's clock: its time, the length of its day, and an hour that the host may hold it at.

use super::Engine;
use crate::formula::inputs::{Shared, SharedValues};

/// Seconds, or about thirty years. Beyond that the clock could no longer tell ticks apart.
pub(crate) const MAX_TIME: f64 = 1e9;
const USUAL_DAY: f64 = 24.0 * 60.0;
/// Until the host sets the clock.
const FIRST_HOUR: f64 = 10.0;
/// Hours. A smaller change is no jump, since a host may move the hour in every frame.
const LEAST_JUMP: f64 = 0.05;

pub(crate) struct Calendar {
    /// Seconds since the first midnight.
    pub time: f64,
    pub day_length: f64,
    held_hour: Option<f64>,
    /// Whether the host has set the time or the day's length.
    is_set: bool,
    /// How often it has jumped, after which what was worked out from it is stale.
    pub jumps: u64,
}

impl Default for Calendar {
    fn default() -> Self {
        Calendar { time: 0.0, day_length: USUAL_DAY, held_hour: None, is_set: false, jumps: 0 }
    }
}

impl Calendar {
    fn hour_at(&self, time: f64) -> f64 {
        self.held_hour.unwrap_or(if self.is_set { (time / self.day_length).rem_euclid(1.0) * 24.0 } else { FIRST_HOUR })
    }

    fn day_at(&self, time: f64) -> f64 {
        if self.is_set { (time / self.day_length).floor() } else { 0.0 }
    }

    /// As it was so many seconds ago.
    pub(crate) fn share(&self, ago: f64, shared: &mut SharedValues) {
        let time = (self.time - ago).max(0.0);
        shared.set_number(Shared::WorldTime, time);
        shared.set_number(Shared::Hour, self.hour_at(time));
        shared.set_number(Shared::Day, self.day_at(time));
    }

    pub(crate) fn set_time(&mut self, time: f64) {
        self.change(|calendar| (calendar.time, calendar.is_set) = (time, true));
    }

    fn change(&mut self, apply: impl FnOnce(&mut Calendar)) {
        let hours = |this: &Calendar| this.day_at(this.time) * 24.0 + this.hour_at(this.time);
        let before = (hours(self), self.time);
        apply(self);
        self.jumps += u64::from((hours(self) - before.0).abs() > LEAST_JUMP || (self.time - before.1).abs() > 1.0);
    }
}

impl Engine {
    /// Sets the world's clock, in seconds since the first midnight. Updates and skips move it on from there. The hour
    /// follows it, and so do climates and zones. Until it is set, the hour stays at 10.
    pub fn set_world_time(&mut self, seconds: impl Into<f64>) {
        let Some(seconds) = self.world_seconds(seconds.into()) else { return };
        self.services.calendar.set_time(seconds);
        self.follow_clock(false);
    }

    /// Seconds since the first midnight.
    pub fn world_time(&self) -> f64 {
        self.services.calendar.time
    }

    /// Sets how many seconds a day takes, from 1 up, and starts the hour running. It is 1,440 at first. The world's time
    /// stays as it is, so set that too.
    pub fn set_day_length(&mut self, seconds: impl Into<f64>) {
        let seconds = Some(seconds.into()).filter(|seconds| (1.0..=MAX_TIME).contains(seconds));
        let Some(seconds) = self.usable("the day's length is not from 1 to 10⁹ seconds", seconds) else { return };
        let calendar = &mut self.services.calendar;
        let is_changed = calendar.day_length != seconds;
        calendar.change(|calendar| (calendar.day_length, calendar.is_set) = (seconds, true));
        if is_changed {
            self.timed_weather.forget_forecasts();
        }
    }

    /// How many seconds a day takes.
    pub fn day_length(&self) -> f64 {
        self.services.calendar.day_length
    }

    /// Holds the hour that scripts read, or with `None` lets it follow the world's time again. Climates go on as before.
    pub fn hold_hour(&mut self, hour: Option<f64>) {
        let is_usable = hour.is_none_or(f64::is_finite);
        if self.usable("the hour is not finite", is_usable.then_some(())).is_some() {
            self.services.calendar.change(|calendar| calendar.held_hour = hour.map(|hour| hour.rem_euclid(24.0)));
        }
    }

    /// From 0 up to 24: `fx.hour`.
    pub fn hour(&self) -> f64 {
        self.services.calendar.hour_at(self.world_time())
    }

    /// How many midnights have passed: `fx.day`.
    pub fn day(&self) -> u32 {
        self.services.calendar.day_at(self.world_time()) as u32
    }

    pub(super) fn world_seconds(&mut self, seconds: f64) -> Option<f64> {
        let is_usable = (0.0..=MAX_TIME).contains(&seconds);
        self.usable("the world's time is not from 0 to 10⁹ seconds", is_usable.then_some(seconds + 0.0))
    }
}
