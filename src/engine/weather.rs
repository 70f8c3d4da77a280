//! The weather: layers of effects and a wind, blended from whatever was there before.

use std::collections::BTreeMap;

use glam::DVec3;

use super::handle::{Controls, Handle};
use super::report::Problems;
use super::{Engine, seconds};
use crate::diagnostic::{Diagnostic, suggest};
use crate::error::{Error, ErrorKind};
use crate::formula::op::{Op, ease};
use crate::formula::random::derive;
use crate::pack::manifest::{MAX_WIND, Weather};
use crate::param::Param;
use crate::value::Value;
use crate::wind::CELLS_PER_SECOND;

/// Seconds.
const LONGEST_FADE: f64 = 86_400.0;
/// Steps in which a skip crosses a fade.
const FADE_STEPS: f64 = 64.0;
/// Swells of a gust each second.
const GUST_RATE: f64 = 0.45;
/// How far a full gust blows sideways, for each metre a second of wind.
const GUST_VEER: f64 = 0.35;

/// What a weather asks of one layer.
#[derive(Clone, Default)]
pub(super) struct Look {
    pub intensity: f64,
    pub opacity: f64,
    pub params: BTreeMap<String, Value>,
}

impl Look {
    fn blend(&self, to: &Look, t: f64, params: &[Param]) -> Look {
        let mix = |from: f64, to: f64| from + (to - from) * t;
        let named = |param: &&Param| self.params.contains_key(&param.name) || to.params.contains_key(&param.name);
        let params = params.iter().filter(named).map(|param| {
            let [from, to] = [self, to].map(|look| param.encode_or_default(look.params.get(&param.name)));
            (param.name.clone(), param.decode(from.lerp(to, if param.is_switch() { t.round() } else { t })))
        });
        Look {
            intensity: mix(self.intensity, to.intensity),
            opacity: mix(self.opacity, to.opacity),
            params: params.collect(),
        }
    }
}

pub(super) struct Layer {
    pub handle: Handle,
    /// Which of the weather's layers of this effect it is.
    occurrence: usize,
    from: Look,
    /// Its opacity is 0 if the layer is leaving.
    to: Look,
}

#[derive(Default)]
pub(super) struct Sky {
    name: Option<String>,
    pub controls: Controls,
    pub layers: Vec<Layer>,
    /// When the present weather was set, and over how many seconds.
    start: f64,
    fade: f64,
    /// Whether the layers have reached their looks.
    settled: bool,
    wind_from: DVec3,
    wind: DVec3,
    gust: f64,
    host_wind: Option<DVec3>,
    pub problems: Problems,
}

impl Sky {
    fn progress(&self, time: f64) -> f64 {
        if self.fade > 0.0 { ease(((time - self.start) / self.fade).clamp(0.0, 1.0)) } else { 1.0 }
    }

    pub(super) fn wind_at(&self, time: f64) -> DVec3 {
        self.host_wind.unwrap_or_else(|| {
            let swell = |phase: f64| self.gust * Op::Noise1.exact([(time - self.start) * GUST_RATE + phase, 0.0, 0.0]);
            let gusty = self.wind * (1.0 + swell(0.0)) + self.wind.cross(DVec3::Y) * GUST_VEER * swell(1000.5);
            let progress = self.progress(time);
            if progress < 1.0 { self.wind_from.lerp(gusty, progress) } else { gusty }
        })
    }

    /// The step that a skip should take while a fade is under way.
    pub(super) fn stride(&self, time: f64) -> Option<f64> {
        (time < self.start + self.fade).then(|| (self.fade / FADE_STEPS).max(1.0 / CELLS_PER_SECOND))
    }

    /// Leaves the layers to end as they will, in still air.
    pub(super) fn end(&mut self, time: f64) {
        (self.name, self.wind_from, self.wind) = (None, self.wind_at(time), DVec3::ZERO);
        (self.start, self.fade, self.settled) = (time, 0.0, true);
    }
}

impl Engine {
    /// Changes to a weather, or to an effect serving as one, over `fade` seconds. Setting the
    /// present weather again does nothing.
    ///
    /// Layers that both weathers have keep playing while their intensity and params move; the
    /// others fade in or out. Place the weather at the player through [`Handle::WEATHER`].
    ///
    /// # Errors
    /// If the pack has no such name.
    pub fn set_weather(&mut self, name: &str, fade: impl Into<f64>) -> Result<(), Error> {
        if self.weather() != Some(name) {
            let weather = self.catalog.weather(name).ok_or_else(|| self.catalog.no_weather(name))?;
            self.change_weather(Some(name), &weather, fade.into());
        }
        Ok(())
    }

    /// As [`set_weather`](Engine::set_weather), for an id from `pack.toml`, such as a game's server
    /// sends. An id that is listed with an empty name does nothing.
    ///
    /// # Errors
    /// If the pack has no such id.
    pub fn set_weather_by_id(&mut self, id: u32, fade: impl Into<f64>) -> Result<(), Error> {
        match self.catalog.ids.get(&id).map(|(name, _)| name.clone()) {
            Some(name) if name.is_empty() => Ok(()),
            Some(name) => self.set_weather(&name, fade),
            None => Err(Error::new(ErrorKind::NotFound, format!("the pack has no id {id}"))),
        }
    }

    /// Fades to no weather at all.
    pub fn clear_weather(&mut self, fade: impl Into<f64>) {
        if self.weather().is_some() {
            self.change_weather(None, &Weather::default(), fade.into());
        }
    }

    /// The name of the weather that was last set.
    pub fn weather(&self) -> Option<&str> {
        self.sky.name.as_deref()
    }

    /// The effect and the instance of each of the weather's layers, to steer one of them alone.
    /// Layers that are fading out are left out.
    pub fn weather_layers(&self) -> impl Iterator<Item = (&str, Handle)> {
        let staying = self.sky.layers.iter().filter(|layer| layer.to.opacity > 0.0);
        staying.map(|layer| (&*self.effects[layer.handle.effect()].name, layer.handle))
    }

    /// Replaces the weather's wind with the host's own, in its units a second.
    pub fn set_wind(&mut self, wind: impl Into<[f32; 3]>) {
        let wind = self.space.to_script(wind).map(|wind| wind.clamp_length_max(MAX_WIND));
        self.sky.host_wind = wind.or(self.sky.host_wind);
    }

    /// Goes back to the weather's wind.
    pub fn reset_wind(&mut self) {
        self.sky.host_wind = None;
    }

    /// The wind now, gusts included, in the host's units a second.
    pub fn wind(&self) -> [f32; 3] {
        self.space.to_host(self.sky.wind_at(self.time).as_vec3())
    }

    fn change_weather(&mut self, name: Option<&str>, weather: &Weather, fade: f64) {
        let mut layers = std::mem::take(&mut self.sky.layers);
        // Starting from where things stand keeps an interrupted change smooth.
        layers.retain_mut(|layer| {
            let look = self.find(layer.handle).and_then(|instance| instance.look.clone());
            look.map(|look| layer.from = look).is_some()
        });
        let sky = &mut self.sky;
        (sky.layers, sky.name, sky.wind_from) = (layers, name.map(Into::into), sky.wind_at(self.time));
        (sky.start, sky.fade) = (self.time, seconds(fade, LONGEST_FADE));
        let faults = self.faults_of(weather);
        self.sky.problems.replace(faults, &mut self.services.log);
        self.aim_at(weather);
    }

    /// Follows an edit of `pack.toml`, unless that left the present weather at fault.
    pub(super) fn retune(&mut self) {
        let Some(weather) = self.weather().and_then(|name| self.catalog.weather(name)) else { return };
        let faults = self.faults_of(&weather);
        if faults.is_empty() && weather.layers.iter().all(|layer| self.catalog.missing_effect(layer).is_none()) {
            self.aim_at(&weather);
        }
        self.sky.problems.replace(faults, &mut self.services.log);
    }

    /// What is wrong with the params that a weather gives its layers.
    fn faults_of(&mut self, weather: &Weather) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for layer in &weather.layers {
            let loaded = self.effect_index(&layer.effect).ok().and_then(|index| self.effects[index].loaded.as_ref());
            let Some(params) = loaded.map(|loaded| &loaded.script.declaration.params) else { continue };
            for (name, (value, place)) in &layer.params {
                faults.extend(match params.iter().find(|param| param.name == *name) {
                    Some(param) => param.encode(value).err().map(|why| place.error(&why)),
                    None => {
                        let unknown = place.error(&format!("`{}` has no param `{name}`", layer.effect));
                        Some(unknown.hint(suggest(name, params.iter().map(|param| &param.name))))
                    }
                });
            }
        }
        faults
    }

    fn aim_at(&mut self, weather: &Weather) {
        (self.sky.wind, self.sky.gust, self.sky.settled) = (weather.wind, weather.gust, false);
        for layer in &mut self.sky.layers {
            layer.to = Look { opacity: 0.0, ..layer.from.clone() };
        }
        for (place, wanted) in weather.layers.iter().enumerate() {
            let Ok(effect) = self.effect_index(&wanted.effect) else { continue };
            let occurrence = weather.layers[..place].iter().filter(|other| other.effect == wanted.effect).count();
            let params = wanted.params.iter().map(|(name, (value, _))| (name.clone(), value.clone())).collect();
            let to = Look { intensity: wanted.intensity, opacity: 1.0, params };

            let same = |layer: &&mut Layer| layer.handle.effect() == effect && layer.occurrence == occurrence;
            if let Some(layer) = self.sky.layers.iter_mut().find(same) {
                layer.to = to;
                continue;
            }
            match self.start(effect, derive(self.seed.wrapping_add(occurrence as u64), wanted.effect.as_bytes())) {
                Ok(handle) => {
                    let controls = self.sky.controls.clone();
                    self.find(handle).into_iter().for_each(|instance| instance.controls = controls.clone());
                    self.sky.layers.push(Layer { handle, occurrence, from: Look { opacity: 0.0, ..to.clone() }, to });
                }
                Err(error) => self.sky.problems.report(wanted.place.error(&error.to_string()), &mut self.services.log),
            }
        }
        self.blend_weather();
    }

    pub(super) fn blend_weather(&mut self) {
        if self.sky.settled {
            return;
        }
        let t = self.sky.progress(self.time);
        let mut layers = std::mem::take(&mut self.sky.layers);
        layers.retain(|layer| {
            if t == 1.0 && layer.to.opacity == 0.0 {
                self.remove(layer.handle);
                return false;
            }
            let loaded = self.effects[layer.handle.effect()].loaded.as_ref().filter(|_| t < 1.0);
            let look = loaded.map_or_else(
                || layer.to.clone(),
                |loaded| layer.from.blend(&layer.to, t, &loaded.script.declaration.params),
            );
            if let Some(instance) = self.find(layer.handle) {
                (instance.look, instance.params_stale) = (Some(look), true);
            }
            true
        });
        (self.sky.layers, self.sky.settled) = (layers, t == 1.0);
    }
}
