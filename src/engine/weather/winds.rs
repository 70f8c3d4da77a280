//! The wind at the weather's origin, where the zones and the fades blend.

use glam::{DVec3, Vec3Swizzles};

use crate::engine::Engine;
use crate::engine::effect::{Effect, oldest_age};
use crate::engine::wind_course::{WindCourse, blend};
use crate::zone::OUTSIDE;

impl Engine {
    /// The present, on the clock of the wind's history.
    pub(crate) fn wind_time(&self) -> f64 {
        if self.timed_weather.times_the_wind { self.services.weather_time } else { self.services.time }
    }

    /// At a time on that clock.
    pub(super) fn wind_at(&self, time: f64) -> DVec3 {
        let services = &self.services;
        let (engine_time, world_time) = match self.timed_weather.times_the_wind {
            true => (time - services.weather_time + services.time, time),
            false => (time, time - services.time + services.weather_time),
        };
        let others = self.timed_weather.winds(&services.zones, self.weather_origin(), world_time);
        blend((self.weather_state.wind_course(), self.covered_by_zones()), engine_time, others, world_time)
    }

    fn covered_by_zones(&self) -> f64 {
        1.0 - f64::from(self.services.zones.weight(OUTSIDE, self.weather_origin().xz().as_vec2()))
    }

    /// Sets the wind for the step that is under way. With `is_recorded`, its history is brought up to date too.
    pub(crate) fn update_wind(&mut self, is_recorded: bool) {
        // With nothing in the air, prewarmed particles may as well have known this wind all along.
        if !self.timed_weather.times_the_wind && self.effects.iter().all(Effect::is_idle) {
            self.wind_history.forget();
        }
        if is_recorded {
            let mut history = std::mem::take(&mut self.wind_history);
            history.advance(self.wind_time(), |time| self.wind_at(time), || oldest_age(&self.effects));
            self.wind_history = history;
        }
        let (origin, covered) = (self.weather_origin(), self.covered_by_zones());
        let (winds, lead) = (&mut self.services.wind_blend, self.services.weather_time - self.services.time);
        let others = self.timed_weather.winds(&self.services.zones, origin, self.services.weather_time);
        (winds.own, winds.covered) = (self.weather_state.wind_course(), covered);
        winds.others.clear();
        winds.others.extend(others.map(|(wind, weight)| (WindCourse { start: wind.start - lead, ..wind }, weight)));
        self.services.wind = self.services.wind_blend.at(self.services.time);
    }
}
