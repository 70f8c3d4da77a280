//! Brings the weather to where the world's clock says it is, after a jump or for a zone that has come near.
//!
//! The last few minutes are played again in strides, so that what follows the weather, such as lying snow, is as it
//! would have been. Nothing else moves meanwhile.

use std::ops::Range;

use super::schedule::KEPT;
use super::zones::Ramp;
use crate::engine::Engine;
use crate::engine::controls::WORLD_CATCH_UP;
use crate::engine::instance::{Instance, Skip, TimeStep};
use crate::formula::random::derive;
use crate::script::with_stack;

/// Seconds by which the clock may be ahead of the weather, and behind it. Updates make up that much.
const AHEAD: f64 = 0.25;
const BEHIND: f64 = 1.0;
/// Strides across one fade, and the most in a replay.
const FADE_STRIDES: f64 = 48.0;
const MAX_STRIDES: f64 = 192.0;

impl Engine {
    /// Puts this engine under the same sky as every other that is given these numbers: the same hour, weather, wind,
    /// lightning and lying snow. Set the climate or the weather first. Other effects play on undisturbed.
    ///
    /// `time` is the [world's time](Engine::set_world_time). `began` is the world's time when a plain weather was set,
    /// which a climate does not need. Calling it again with the time that has passed costs next to nothing, so a game
    /// can pass on its server's clock in every frame.
    pub fn synchronize(&mut self, seed: u64, time: impl Into<f64>, began: Option<f64>) {
        let Some(time) = self.world_seconds(time.into()) else { return };
        let began = began.and_then(|began| self.world_seconds(began));
        if self.seed != seed {
            self.set_seed(seed);
        }
        self.services.calendar.set_time(time);
        if let Some(name) = self.weather_state.name.clone() {
            let (age, fade) = (self.services.time - self.weather_state.start, self.weather_state.fade);
            self.end_untimed_weather(0.0);
            self.change_timed_weather(Some(name), fade);
            self.set_beginning((time - age).max(0.0));
        }
        let timed = &mut self.timed_weather;
        timed.is_stale |= timed.seed.replace(seed) != Some(seed) || !timed.times_the_wind;
        timed.is_synchronized = true;
        if let Some(began) = began {
            self.set_beginning(began);
        }
        self.follow_clock(false);
    }

    /// Of what lies outside the zones.
    fn set_beginning(&mut self, began: f64) {
        let timed = &mut self.timed_weather;
        let Some((schedule, ramp)) = timed.outside.last_mut().filter(|(own, ramp)| !own.is_climate && ramp.to > 0.0)
        else {
            return;
        };
        if schedule.began != began {
            timed.is_stale |= !(-AHEAD..=BEHIND).contains(&(began - schedule.began));
            (schedule.began, ramp.start) = (began, began);
            schedule.forget_forecast();
        }
    }

    /// With `is_exact`, it also crosses a gap that the next update could have.
    pub(crate) fn follow_clock(&mut self, is_exact: bool) {
        self.choose_near_zones();
        self.find_followers();
        let (from, goal) = (self.services.weather_time, self.services.calendar.time);
        let (timed, memory) = (&self.timed_weather, self.followers_memory());
        let has_jumped = goal - from > if is_exact { 0.0 } else { AHEAD } || goal - from < -BEHIND;
        let mut followers = timed.followers.iter().filter_map(|&handle| self.peek(handle));
        let is_unready = timed.is_synchronized
            && followers.any(|own| own.placement.began.is_none() && (has_jumped || !own.has_started()));
        let is_far = !(0.0..=memory).contains(&(goal - from)) || (timed.is_synchronized && !timed.times_the_wind);

        if timed.is_stale || is_unready || (has_jumped && is_far) {
            self.restart_timed_weather(goal);
            return self.replay((goal - memory).max(0.0)..goal, true);
        }
        if self.timed_weather.schedules().any(|schedule| schedule.is_catching_up) {
            self.replay((from - memory).max(0.0)..from, false);
        }
        if has_jumped {
            self.replay(from..goal, true);
        }
    }

    /// Seconds for which the weather leaves its mark.
    fn followers_memory(&self) -> f64 {
        let followers = self.timed_weather.followers.iter();
        let scripts = followers.filter_map(|handle| self.effects[handle.effect()].compiled.as_ref());
        let memories = scripts.map(|compiled| compiled.script.declaration.catch_up.unwrap_or(WORLD_CATCH_UP));
        memories.fold(WORLD_CATCH_UP, f64::max).min(KEPT)
    }

    /// Leaves it as a player who has just joined would have it, before the replay.
    fn restart_timed_weather(&mut self, time: f64) {
        let mut timed = std::mem::take(&mut self.timed_weather);
        let seed = timed.seed.unwrap_or(0);
        for (schedule, ramp) in &mut timed.outside {
            schedule.take_layers().into_iter().for_each(|layer| self.remove(layer));
            (schedule.seed, schedule.began) = (seed, schedule.began.min(time));
            let is_whole = schedule.is_climate && !(ramp.start..ramp.start + ramp.length).contains(&time);
            *ramp = if is_whole {
                Ramp { start: 0.0, length: 0.0, ..*ramp }
            } else {
                Ramp { start: ramp.start.min(time), ..*ramp }
            };
        }
        timed.outside.retain(|(_, ramp)| ramp.to > 0.0);
        for zone in &mut timed.zones.near {
            self.end_zone(zone);
            zone.schedule.seed = seed.wrapping_add(zone.seed);
        }
        timed.schedules().for_each(|schedule| schedule.forget_forecast());
        if timed.is_synchronized {
            timed.followers.iter().for_each(|&handle| self.restart_follower(handle, seed));
            timed.times_the_wind = true;
            self.wind_history.restart();
        }
        timed.is_stale = false;
        self.timed_weather = timed;
    }

    fn restart_follower(&mut self, handle: crate::engine::controls::Handle, seed: u64) {
        let mut fresh = Instance::new(handle, derive(seed, self.effects[handle.effect()].name.as_bytes()));
        let Some(follower) = self.find(handle).filter(|follower| follower.is_active()) else { return };
        (fresh.controls, fresh.placement.began) = (follower.controls.clone(), Some(0.0));
        fresh.states_to_set = std::mem::take(&mut follower.states_to_set);
        let old = std::mem::replace(follower, fresh);
        old.children.handles.into_iter().for_each(|(_, child)| self.remove(child));
    }

    /// Plays a span of the world's time: for all that is on its clock, or else for the zones that are new.
    fn replay(&mut self, span: Range<f64>, is_whole: bool) {
        let (clock, day_length) = (self.services.calendar.time, self.day_length());
        let mut fades = Vec::new();
        for schedule in self.timed_weather.schedules().filter(|schedule| is_whole || schedule.is_catching_up) {
            schedule.cover(span.end, &self.catalog, day_length);
            fades.extend(schedule.fades());
        }
        fades.extend(self.timed_weather.outside.iter().map(|(_, ramp)| ramp.start..ramp.start + ramp.length));
        self.services.weather_time = span.end;
        if fades.is_empty() && !self.timed_weather.is_synchronized {
            return;
        }

        self.mark_for_replay(is_whole);
        self.services.is_replaying = true;
        let (mut time, mut time_left) = (span.start, self.time_for_a_skip());
        let shortest = ((span.end - span.start) / MAX_STRIDES).max(1e-3);
        loop {
            let next = end_of_stride(time, &fades).max(time + shortest);
            let (is_last, next) = (next > span.end, next.min(span.end));
            // A weather that begins at the very end of a stride had no part in it.
            let moment = if is_last { next } else { next.next_down() };
            (self.services.calendar.time, self.services.weather_time) = (moment, moment);
            let skip = Some(Skip { before: time - span.start, after: span.end - next });
            let allowed = if is_last { time_left } else { time_left / 4 };
            let taken = with_stack(|| self.skip_step(TimeStep { dt: 0.0, rest: 0.0, skip }, allowed));
            (time, time_left) = (next, time_left.saturating_sub(taken));
            if is_last {
                break;
            }
        }
        self.services.is_replaying = false;
        self.services.calendar.time = clock;
        self.mark_for_replay(false);
        self.timed_weather.schedules().for_each(|schedule| schedule.is_catching_up = false);
        self.arrange_timed_weather();
    }

    fn mark_for_replay(&mut self, is_whole: bool) {
        self.timed_weather.schedules().for_each(|schedule| schedule.is_catching_up |= is_whole);
        for handle in self.timed_weather.followers.clone() {
            self.find(handle).into_iter().for_each(|follower| follower.placement.is_catching_up = is_whole);
        }
    }
}

/// The weather is steady between its fades, so one stride crosses that.
fn end_of_stride(time: f64, fades: &[Range<f64>]) -> f64 {
    let ends = fades.iter().filter(|fade| fade.end > time).map(|fade| match fade.start > time {
        true => fade.start,
        false => (time + (fade.end - fade.start) / FADE_STRIDES).min(fade.end),
    });
    ends.fold(f64::INFINITY, f64::min)
}
