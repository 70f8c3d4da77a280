//! A climate or a weather that runs on the world's clock. Which layers it has, and their ages, follow from the time.

use std::ops::Range;

use super::forecast::{Forecaster, Period};
use super::{layer_seed, overrides_of};
use crate::engine::Engine;
use crate::engine::assets::catalog::Catalog;
use crate::engine::controls::{Handle, Placement};
use crate::engine::wind_course::WindCourse;
use crate::formula::op::ease;
use crate::formula::random::derive;
use crate::pack::manifest::Weather;

/// Seconds of the past that it can tell of: enough for the wind's history, and for a replay.
pub(super) const KEPT: f64 = 300.0;
/// Seconds ahead that are worked out at once.
const FORESEEN: f64 = 300.0;

struct Stretch {
    period: Period,
    weather: Weather,
    /// Its layers' seeds follow from this.
    seed: u64,
    /// Seconds over which it takes over from the one before.
    fade: f64,
}

pub(super) struct Schedule {
    pub name: String,
    pub seed: u64,
    /// The world's time when it began, if it is no climate.
    pub began: f64,
    pub is_climate: bool,
    /// Whether its layers take part in the replay that is under way, or is about to be.
    pub is_catching_up: bool,
    stretches: Vec<Stretch>,
    /// The times for which they are enough.
    covered: Range<f64>,
    /// Each with its seed, which tells it from the others. Some may have played out.
    layers: Vec<(u64, Handle)>,
    /// Whether the pack has been read again since the layers were given their params.
    is_edited: bool,
}

impl Schedule {
    pub(super) fn new(name: String, seed: u64, began: f64, catalog: &Catalog) -> Schedule {
        Schedule {
            is_climate: catalog.climate(&name).is_some(),
            name,
            seed,
            began,
            is_catching_up: false,
            stretches: Vec::new(),
            covered: 0.0..0.0,
            layers: Vec::new(),
            is_edited: false,
        }
    }

    pub(super) fn forget_forecast(&mut self) {
        (self.covered, self.is_edited) = (0.0..0.0, true);
    }

    pub(super) fn layers(&self) -> impl Iterator<Item = Handle> {
        self.layers.iter().map(|layer| layer.1)
    }

    pub(super) fn take_layers(&mut self) -> Vec<Handle> {
        self.layers.drain(..).map(|layer| layer.1).collect()
    }

    /// Works out its weathers around `time`, unless it knows them.
    pub(super) fn cover(&mut self, time: f64, catalog: &Catalog, day_length: f64) {
        if self.covered.contains(&time) {
            return;
        }
        self.covered = time - 1.0..time + FORESEEN;
        self.stretches.clear();
        let weather = |name: &str| catalog.single_weather(name).unwrap_or_default();
        let climate = catalog.climate(&self.name);
        self.is_climate = climate.is_some();
        let Some(climate) = climate else {
            let period = Period { weather: self.name.clone(), start: self.began, end: f64::INFINITY };
            return self.stretches.push(Stretch { weather: weather(&self.name), period, seed: self.seed, fade: 0.0 });
        };
        let from = (time - KEPT - climate.fade).max(0.0);
        let periods = Forecaster { climate, seed: self.seed, day_length }.periods(from);
        for period in periods.take_while(|period| period.start <= time + FORESEEN) {
            let seed = derive(derive(self.seed, &period.start.to_le_bytes()), period.weather.as_bytes());
            let fade = if period.start > 0.0 { climate.fade.min(period.end - period.start) } else { 0.0 };
            self.stretches.push(Stretch { weather: weather(&period.weather), period, seed, fade });
        }
    }

    /// The weather at `time`, and the one that it is taking over from, each with its weight.
    fn weights(&self, time: f64) -> impl Iterator<Item = (&Stretch, f64)> + Clone {
        let begun = &self.stretches[..self.stretches.partition_point(|stretch| stretch.period.start <= time)];
        let mut latest = begun.iter().rev();
        let (now, before) = (latest.next(), latest.next());
        let fading = now.filter(|now| time < now.period.start + now.fade);
        let progress = fading.map_or(1.0, |now| ease((time - now.period.start) / now.fade));
        fading.and(before).map(|before| (before, 1.0 - progress)).into_iter().chain(now.map(|now| (now, progress)))
    }

    pub(super) fn weathers(&self, time: f64) -> impl Iterator<Item = (&str, f64)> {
        self.weights(time).map(|(stretch, weight)| (stretch.period.weather.as_str(), weight))
    }

    /// On the world's clock.
    pub(super) fn winds(&self, time: f64) -> impl Iterator<Item = (WindCourse, f64)> {
        self.weights(time).map(|(Stretch { weather, period, .. }, weight)| {
            (WindCourse { to: weather.wind, gust: weather.gust, start: period.start, ..WindCourse::default() }, weight)
        })
    }

    /// The fades between its weathers.
    pub(super) fn fades(&self) -> impl Iterator<Item = Range<f64>> {
        self.stretches.iter().map(|Stretch { period, fade, .. }| period.start..period.start + fade)
    }
}

impl Engine {
    /// Starts and removes its layers, and sets their opacities, for the present time. `place` says where they all are.
    pub(super) fn arrange(&mut self, schedule: &mut Schedule, strength: f64, place: Placement) {
        let (time, is_edited) = (self.services.weather_time, std::mem::take(&mut schedule.is_edited));
        let mut layers = std::mem::take(&mut schedule.layers);
        // A layer that an error has stopped starts again, since the error may have been fixed.
        layers
            .retain(|&(_, layer)| !is_edited || self.peek(layer).is_some() || !self.effects[layer.effect()].was_fixed);
        let wanted = schedule.weights(time).flat_map(|(stretch, weight)| {
            let all = &stretch.weather.layers;
            all.iter().enumerate().map(move |(role, layer)| {
                let occurrence = all[..role].iter().filter(|other| other.effect == layer.effect).count();
                (layer_seed(stretch.seed, &layer.effect, occurrence), stretch, role, weight)
            })
        });
        for (_, layer) in layers.extract_if(.., |layer| wanted.clone().all(|(seed, ..)| seed != layer.0)) {
            self.remove(layer);
        }
        for (seed, stretch, role, weight) in wanted {
            let known = layers.iter().find(|layer| layer.0 == seed).map(|layer| layer.1);
            let Some(handle) = known.or_else(|| self.start_scheduled(&stretch.weather, role, seed)) else { continue };
            layers.extend(known.is_none().then_some((seed, handle)));
            let Some(layer) = self.find(handle) else { continue };
            if is_edited || layer.overrides.is_none() {
                (layer.overrides, layer.params_stale) = (Some(overrides_of(&stretch.weather, role)), true);
            }
            layer.overrides.iter_mut().for_each(|overrides| overrides.opacity = weight * strength);
            layer.placement = Placement {
                source: derive(stretch.seed, stretch.period.weather.as_bytes()),
                began: Some(stretch.period.start),
                is_catching_up: schedule.is_catching_up,
                ..place
            };
        }
        schedule.layers = layers;
    }

    fn start_scheduled(&mut self, weather: &Weather, role: usize, seed: u64) -> Option<Handle> {
        // The catalog reports an effect that is missing.
        let layer = &weather.layers[role];
        let effect = self.effect_index(&layer.effect).ok()?;
        let started = self.start_child(Handle::WEATHER, effect, seed);
        started.map_err(|error| self.report_to_host(layer.place.error(&error.to_string()))).ok()
    }
}
