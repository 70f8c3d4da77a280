//! The scene's clock, its sky and its zones.

use mizzle::{Engine, Handle, Zone, ZoneId};

use super::Scene;
use crate::args::{Hour, NamedHour, SceneArgs};

/// At a named hour the sky is turned by so many degrees, so that the sun sets in front of the usual camera.
const TURN: f64 = 90.0;

pub struct Sky {
    /// When the scene begins.
    pub hour: Hour,
    /// `None` while the hour is held.
    pub day_length: Option<f64>,
    pub zones: Vec<Zone>,
    /// `None` for no sky.
    effect: Option<String>,
    /// Whether it is drawn over a solid stage, or only gives its light.
    is_drawn: bool,
    /// Whether it is wanted with no stage too, for what it says of the light.
    is_asked_for: bool,
    is_turned: bool,
    instance: Option<Handle>,
    zone_ids: Vec<ZoneId>,
}

impl Sky {
    pub(super) fn new(args: &SceneArgs, is_dump: bool, wants_atmosphere: bool) -> Sky {
        let usual = if args.day_length.is_some() { Hour::Number(0.0) } else { Hour::Named(NamedHour::Day) };
        let hour = args.hour.unwrap_or(usual);
        Sky {
            hour,
            day_length: args.day_length,
            zones: args.zones.clone(),
            effect: Some(args.sky.clone()).filter(|name| name != "off"),
            is_drawn: wants_atmosphere || !is_dump,
            is_asked_for: is_dump && (wants_atmosphere || args.hour.is_some() || args.day_length.is_some()),
            is_turned: matches!(hour, Hour::Named(_)),
            instance: None,
            zone_ids: Vec::new(),
        }
    }

    /// Refuses a name or a zone that is of no use.
    pub(super) fn check(&self, engine: &mut Engine) -> Result<(), mizzle::Error> {
        self.effect.iter().try_for_each(|effect| engine.weather_info(effect).map(drop))?;
        self.zones.iter().try_for_each(|zone| engine.add_zone(zone, 0).map(|id| _ = engine.remove_zone(id, 0)))
    }

    /// Call it when the engine is replaced.
    pub(super) fn forget_engine(&mut self) {
        self.instance = None;
        self.zone_ids.clear();
    }
}

fn number_of(hour: Hour) -> f64 {
    match hour {
        Hour::Named(NamedHour::Day) => 8.5,
        Hour::Named(NamedHour::Dusk) => 17.05,
        Hour::Named(NamedHour::Night) => 1.0,
        Hour::Number(number) => number,
    }
}

impl Scene {
    /// Sets the world's clock as it should be at this point of the scene.
    pub fn set_clock(&mut self) {
        let (hour, time) = (number_of(self.sky.hour), self.time());
        self.engine.hold_hour(self.sky.day_length.is_none().then_some(hour));
        self.sky.day_length.into_iter().for_each(|seconds| self.engine.set_day_length(seconds));
        self.engine.set_world_time((self.sky.day_length.map_or(0.0, |seconds| hour / 24.0 * seconds) + time).min(1e9));
    }

    /// Makes it this hour now.
    pub fn set_hour(&mut self, hour: Hour) {
        self.sky.is_turned |= matches!(hour, Hour::Named(_));
        let passed = self.sky.day_length.map(|seconds| self.time() / seconds * 24.0);
        self.sky.hour = passed.map_or(hour, |passed| Hour::Number((number_of(hour) - passed).rem_euclid(24.0)));
        match passed {
            Some(_) => self.set_clock(),
            None => self.engine.hold_hour(Some(number_of(hour))),
        }
        self.tend_sky();
    }

    /// Gives the engine the zones, in place of those that it had.
    pub fn lay_zones(&mut self) {
        self.sky.zone_ids.drain(..).for_each(|id| _ = self.engine.remove_zone(id, 0));
        self.sky.zone_ids.extend(self.sky.zones.iter().filter_map(|zone| self.engine.add_zone(zone, 0).ok()));
    }

    /// Starts or ends it as it is wanted, unless the subject plays it.
    pub(super) fn tend_sky(&mut self) {
        let (sky, engine) = (&mut self.sky, &mut self.engine);
        let is_subject = |name: &&String| engine.weather_layers().any(|(effect, _)| effect == *name);
        let wanted =
            sky.effect.as_ref().filter(|name| (self.stage.is_solid() || sky.is_asked_for) && !is_subject(name));
        if let Some(handle) = sky.instance.take_if(|_| wanted.is_none()) {
            engine.instance(handle).kill();
        }
        sky.instance = sky.instance.or_else(|| engine.play(wanted?).ok());
        let is_shown = sky.is_drawn && self.stage.is_solid() && self.stage.background.is_none();
        sky.instance.into_iter().for_each(|handle| _ = engine.instance(handle).set_visible(is_shown));

        if let Some(handle) = sky.instance.filter(|_| sky.is_turned) {
            // Another sky may have no such param.
            let _ = engine.instance(handle).set_param("turn", TURN);
        }
    }

    /// So that a sky whose script has failed starts afresh.
    pub(super) fn end_sky(&mut self) {
        self.sky.instance.take().into_iter().for_each(|handle| self.engine.instance(handle).kill());
    }
}
