//! All the weather that runs on the world's clock, and how it blends at the weather's origin.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3Swizzles};

use super::schedule::Schedule;
use super::zones::{Ramp, Zones};
use crate::engine::Engine;
use crate::engine::controls::{Handle, Placement};
use crate::engine::wind_course::WindCourse;
use crate::formula::random::derive;
use crate::zone::{NO_ZONE, OUTSIDE, ZoneMap};

#[derive(Default)]
pub(crate) struct TimedWeather {
    /// What lies outside the zones, each with its fade on the world's clock. All but the last are leaving.
    pub(super) outside: Vec<(Schedule, Ramp)>,
    pub(super) zones: Zones,
    /// The world's seed, once something has needed it.
    pub(super) seed: Option<u64>,
    /// Whether the host has set a climate or synchronised, after which every weather runs on the world's clock.
    pub(super) is_synchronized: bool,
    /// Whether it must all start again, as if it had just been set up.
    pub(super) is_stale: bool,
    /// Whether the wind's history is on the world's clock too.
    pub(crate) times_the_wind: bool,
    /// The instances that follow the weather.
    pub(super) followers: Vec<Handle>,
}

impl TimedWeather {
    pub(super) fn schedules(&mut self) -> impl Iterator<Item = &mut Schedule> {
        let outside = self.outside.iter_mut().map(|(schedule, _)| schedule);
        outside.chain(self.zones.near.iter_mut().map(|zone| &mut zone.schedule))
    }

    /// The one that was last set.
    pub(super) fn present(&self) -> Option<&Schedule> {
        self.outside.last().filter(|(_, ramp)| ramp.to > 0.0).map(|(schedule, _)| schedule)
    }

    /// Follows a change in the length of the day.
    pub(crate) fn forget_forecasts(&mut self) {
        let has_climate = self.schedules().any(|schedule| schedule.is_climate);
        self.is_stale |= has_climate;
    }

    /// Follows the host's ending of the whole weather. The zones' layers start again.
    pub(crate) fn note_ended(&mut self) {
        self.outside.clear();
        self.zones.near.iter_mut().for_each(|zone| _ = zone.schedule.take_layers());
    }

    pub(crate) fn remove_zones(&mut self) {
        self.zones.clear();
    }

    /// Each schedule, with its weight at a spot at the world's `time`.
    fn weights<'a>(&'a self, map: &'a ZoneMap, spot: DVec3, time: f64) -> impl Iterator<Item = (&'a Schedule, f64)> {
        let weight = move |slot| f64::from(map.weight(slot, spot.xz().as_vec2()));
        let outside = self.outside.iter().map(move |(schedule, ramp)| (schedule, ramp.at(time) * weight(OUTSIDE)));
        outside.chain((OUTSIDE + 1..).zip(&self.zones.near).map(move |(slot, zone)| (&zone.schedule, weight(slot))))
    }

    /// The winds that blow at a spot, on the world's clock, each with its weight.
    pub(crate) fn winds<'a>(
        &'a self,
        map: &'a ZoneMap,
        spot: DVec3,
        time: f64,
    ) -> impl Iterator<Item = (WindCourse, f64)> {
        let weighted = self.weights(map, spot, time);
        weighted.flat_map(move |(own, weight)| own.winds(time).map(move |(wind, share)| (wind, share * weight)))
    }
}

impl Engine {
    /// How much there is of each weather at the weather's origin, from 0 to 1, with its fades and the zones. For a
    /// climate, these are the weathers that it has now.
    pub fn weather_weights(&self) -> BTreeMap<&str, f64> {
        let (map, origin, time) = (&self.services.zones, self.weather_origin(), self.services.weather_time);
        let outside = f64::from(map.weight(OUTSIDE, origin.xz().as_vec2()));
        let untimed = self.weather_state.weights(self.services.time).map(|(name, share)| (name, share * outside));
        let timed = self.timed_weather.weights(map, origin, time);
        let timed = timed.flat_map(|(own, weight)| own.weathers(time).map(move |(name, share)| (name, share * weight)));
        let mut weights = BTreeMap::new();
        for (name, weight) in untimed.chain(timed).filter(|(_, weight)| *weight > 0.0) {
            *weights.entry(self.catalog.proper_weather_name(name)).or_default() += weight;
        }
        weights
    }

    pub(crate) fn weather_origin(&self) -> DVec3 {
        self.control_groups.get(&Handle::WEATHER).map_or(DVec3::ZERO, |group| group.controls.origin)
    }

    /// Fades what lies outside the zones to a weather on the world's clock, or to none.
    pub(super) fn change_timed_weather(&mut self, name: Option<String>, length: f64) {
        let (timed, start) = (&mut self.timed_weather, self.services.calendar.time.max(self.services.weather_time));
        for (_, ramp) in &mut timed.outside {
            *ramp = Ramp { from: ramp.at(start), to: 0.0, start, length };
        }
        if let Some(name) = name {
            let schedule = Schedule::new(name, self.seed, start, &self.catalog);
            // With no fade, a climate has always been there.
            let is_sudden = schedule.is_climate && length == 0.0;
            let ramp = Ramp { from: 0.0, to: 1.0, start: if is_sudden { 0.0 } else { start }, length };
            timed.is_stale |= is_sudden || timed.seed.replace(self.seed).is_some_and(|old| old != self.seed);
            (timed.seed, timed.is_synchronized) = (Some(self.seed), true);
            timed.outside.push((schedule, ramp));
        }
        self.arrange_timed_weather();
    }

    pub(super) fn find_followers(&mut self) {
        let follows = |effect: &&crate::engine::effect::Effect| {
            effect.compiled.as_ref().is_some_and(|compiled| compiled.script.declaration.follows_weather)
        };
        let instances = self.effects.iter().filter(follows).flat_map(|effect| &effect.instances);
        let played = instances.filter(|instance| instance.event_handle == instance.handle && !instance.is_finished);
        self.timed_weather.followers.clear();
        self.timed_weather.followers.extend(played.map(|instance| instance.handle));
    }

    /// Gives every layer and follower its place, for the present time. In a replay, only those that take part.
    pub(crate) fn arrange_timed_weather(&mut self) {
        self.map_zones();
        self.find_followers();
        let mut timed = std::mem::take(&mut self.timed_weather);
        let (origin, time, is_replay) = (self.weather_origin(), self.services.weather_time, self.services.is_replaying);
        let is_blended = !timed.outside.is_empty() || !timed.zones.near.is_empty();
        self.services.is_weather_blended = is_blended;
        let place = |this: &Engine, zone: u8| {
            let presence = this.services.zones.weight(zone, origin.xz().as_vec2()).into();
            Placement { zone, presence, ..Placement::default() }
        };
        if !is_replay {
            timed.schedules().for_each(|schedule| schedule.cover(time, &self.catalog, self.day_length()));
            for (mut gone, _) in timed.outside.extract_if(.., |(_, ramp)| ramp.is_over(time)) {
                gone.take_layers().into_iter().for_each(|layer| self.remove(layer));
            }
        }

        let outside = place(self, if is_blended { OUTSIDE } else { NO_ZONE });
        for index in 0..self.weather_state.layers.len() {
            self.find(self.weather_state.layers[index].handle).into_iter().for_each(|layer| layer.placement = outside);
        }
        for (schedule, ramp) in timed.outside.iter_mut().filter(|(own, _)| own.is_catching_up || !is_replay) {
            self.arrange(schedule, ramp.at(time), outside);
        }
        for &handle in &timed.followers {
            let Some(follower) = self.find(handle) else { continue };
            let Placement { began, is_catching_up, .. } = follower.placement;
            follower.placement = Placement { began, is_catching_up, ..outside.of_follower() };
            follower.controls.origin = origin;
        }
        for (slot, zone) in (OUTSIDE + 1..).zip(&mut timed.zones.near) {
            if zone.schedule.is_catching_up || !is_replay {
                let place = Placement { is_catching_up: zone.schedule.is_catching_up, ..place(self, slot) };
                self.arrange(&mut zone.schedule, 1.0, place);
                self.copy_followers(&timed.followers, &mut zone.followers, zone.schedule.seed, place.of_follower());
            }
        }
        self.timed_weather = timed;
    }

    /// Keeps a copy of each follower in a zone, with the controls that the host has given the original.
    fn copy_followers(
        &mut self,
        originals: &[Handle],
        copies: &mut Vec<(Handle, Handle)>,
        seed: u64,
        place: Placement,
    ) {
        for (_, copy) in copies.extract_if(.., |(original, _)| !originals.contains(original)) {
            self.remove(copy);
        }
        for &original in originals {
            let seed = derive(seed, self.effects[original.effect()].name.as_bytes());
            let known = copies.iter().find(|pair| pair.0 == original).map(|pair| pair.1);
            let Some(handle) = known.or_else(|| self.start(original.effect(), seed).ok()) else { continue };
            copies.extend(known.is_none().then_some((original, handle)));
            let controls = self.peek(original).map(|original| original.controls.clone());
            if let Some((copy, controls)) = self.find(handle).zip(controls) {
                copy.params_stale |= copy.controls.params != controls.params;
                (copy.controls, copy.event_handle) = (controls, original);
                copy.placement = Placement { began: Some(0.0), ..place };
            }
        }
    }
}
