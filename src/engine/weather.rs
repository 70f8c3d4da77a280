//! Sets the weather, and keeps an instance playing for each of its layers. [`fade`] blends from one weather to the next.
//!
//! Climates, [`zones`] and synchronised weathers run on the world's clock instead. Each is a [`schedule`], which follows a
//! [`forecast`]. [`timed`] blends them, and [`replay`] follows a jump of the clock.

pub(super) mod fade;
pub(super) mod forecast;
mod replay;
mod schedule;
pub(super) mod timed;
mod winds;
pub(super) mod zones;

use std::time::Duration;

use super::Engine;
use super::controls::{Handle, Overrides};
use super::weather::fade::Layer;
use crate::diagnostic::{Diagnostic, suggest};
use crate::error::{Error, ErrorKind};
use crate::formula::random::derive;
use crate::pack::manifest::{MAX_WIND, Weather};

/// Seconds.
const MAX_FADE: f64 = 86_400.0;
/// A replaced layer that is fainter than this is gone.
const MIN_OPACITY: f64 = 1.0 / 1024.0;

impl Engine {
    /// Changes to a weather, a climate or an effect serving as a weather, over `fade` seconds. Setting the
    /// present weather again does nothing, except to change the length of a fade that is under way, to follow a new
    /// [seed](Engine::set_seed), and to bring back a layer that the host has ended.
    ///
    /// Layers that both weathers have keep playing while their intensity and params move; the
    /// others fade in or out. Place the weather at the player through [`Handle::WEATHER`]. A layer that
    /// cannot start, for a limit or a missing file, starts as soon as it can.
    ///
    /// # Errors
    /// If the pack has no such name.
    pub fn set_weather(&mut self, name: &str, fade: impl Into<f64>) -> Result<(), Error> {
        let fade = self.fade_seconds(fade.into());
        if self.timed_weather.is_synchronized || self.catalog.climate(name).is_some() {
            return self.set_timed_weather(name, fade);
        }
        let is_ended = |layer: &Layer| self.peek(layer.handle).is_none_or(|instance| !instance.is_active());
        let state = &self.weather_state;
        let has_ended = state.layers.iter().any(|layer| layer.was_cut && layer.role.is_some() && is_ended(layer));
        if self.weather() != Some(self.catalog.proper_weather_name(name)) || has_ended {
            let weather = self.catalog.weather(name).ok_or_else(|| self.catalog.no_weather(name))?;
            self.forget_weather_duration();
            self.change_weather(Some(self.catalog.proper_weather_name(name).into()), weather, fade);
        } else if self.changes_fade(fade) || state.engine_seed != self.seed {
            self.change_weather(state.name.clone(), state.wanted.clone(), fade);
        }
        Ok(())
    }

    fn set_timed_weather(&mut self, name: &str, fade: f64) -> Result<(), Error> {
        let proper = self.catalog.proper_weather_name(name);
        if self.timed_weather.present().is_some_and(|present| present.name == proper && present.seed == self.seed) {
            return Ok(());
        }
        let weather = self.catalog.weather(name).ok_or_else(|| self.catalog.no_weather(name))?;
        let name = proper.to_owned();
        self.forget_weather_duration();
        self.end_untimed_weather(fade);
        let errors = self.param_errors(&weather);
        self.weather_state.problems.replace(errors, &mut self.services.log);
        self.change_timed_weather(Some(name), fade);
        Ok(())
    }

    fn fade_seconds(&mut self, fade: f64) -> f64 {
        self.seconds("the fade is NaN", fade, MAX_FADE)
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

    /// Fades to no weather at all. If such a fade is under way, this changes its length.
    pub fn clear_weather(&mut self, fade: impl Into<f64>) {
        let fade = self.fade_seconds(fade.into());
        self.end_untimed_weather(fade);
        if self.timed_weather.present().is_some() || fade == 0.0 {
            self.change_timed_weather(None, fade);
        }
    }

    fn end_untimed_weather(&mut self, fade: f64) {
        let weather_state = &self.weather_state;
        let lingers = weather_state.settled && weather_state.layers.iter().any(|layer| self.is_playing(layer.handle));
        if weather_state.name.is_some() || self.changes_fade(fade) || lingers {
            self.change_weather(None, Weather::default(), fade);
        }
    }

    /// The name of the weather or the climate that was last set.
    pub fn weather(&self) -> Option<&str> {
        self.weather_state.name.as_deref().or(self.timed_weather.present().map(|present| &*present.name))
    }

    /// The effect and the instance of each of the weather's layers, to steer one of them alone.
    /// Layers that are fading out are left out.
    pub fn weather_layers(&self) -> impl Iterator<Item = (&str, Handle)> {
        let staying = self.weather_state.layers.iter().filter(|layer| layer.role.is_some());
        let timed = self.timed_weather.present().into_iter().flat_map(|present| present.layers());
        staying.map(|layer| layer.handle).chain(timed).map(|handle| (&*self.effects[handle.effect()].name, handle))
    }

    /// Replaces the weather's wind with the host's own, in its units a second.
    pub fn set_wind(&mut self, wind: impl Into<[f32; 3]>) {
        let wind = self.space.to_script(wind).map(|wind| wind.clamp_length_max(MAX_WIND));
        self.weather_state.host_wind = self.usable("the wind is not finite", wind).or(self.weather_state.host_wind);
    }

    /// Goes back to the weather's wind.
    pub fn reset_wind(&mut self) {
        self.weather_state.host_wind = None;
    }

    /// The wind now, gusts included, in the host's units a second.
    pub fn wind(&self) -> [f32; 3] {
        self.space.to_host(self.wind_at(self.wind_time()).as_vec3())
    }

    /// Asking again for the same length must not restart it, since a game may do that in every frame.
    fn changes_fade(&self, fade: f64) -> bool {
        let state = &self.weather_state;
        fade != state.fade && self.services.time < state.start + state.fade
    }

    /// One that was set before any weather is meant for the first.
    fn forget_weather_duration(&mut self) {
        if self.weather_state.layers.is_empty() {
            return;
        }
        self.control_groups.values_mut().for_each(|group| group.controls.duration = None);
        for handle in self.named_by(Handle::WEATHER).collect::<Vec<_>>() {
            self.find(handle)
                .filter(|layer| layer.is_active())
                .into_iter()
                .for_each(|layer| layer.controls.duration = None);
        }
    }

    /// Follows the host's stopping or killing of an instance.
    pub(crate) fn note_ended(&mut self, handle: Handle) {
        self.weather_state.note_ended(handle, self.services.time);
        if handle == Handle::WEATHER {
            self.timed_weather.note_ended();
        }
    }

    /// For the layers that have yet to start.
    pub(crate) fn reseed_weather(&mut self, seed: u64) {
        let layers: Vec<_> =
            self.weather_state.layers.iter().filter_map(|layer| Some((layer.handle, layer.occurrence?))).collect();
        for (handle, occurrence) in layers {
            let own = layer_seed(seed, &self.effects[handle.effect()].name, occurrence);
            if let Some(instance) = self.find(handle).filter(|instance| !instance.has_started()) {
                instance.seed = own;
                self.weather_state.seed = seed;
            }
        }
    }

    fn change_weather(&mut self, name: Option<String>, weather: Weather, fade: f64) {
        let is_reseeded = std::mem::replace(&mut self.weather_state.engine_seed, self.seed) != self.seed;
        self.weather_state.seed = self.seed;
        self.services.asset_time = Duration::ZERO;
        let mut layers = std::mem::take(&mut self.weather_state.layers);
        layers.retain_mut(|layer| {
            let Some(instance) = self.find(layer.handle) else { return false };
            // Starting from where things stand keeps an interrupted change smooth.
            layer.from = instance.overrides.clone().unwrap_or_default();
            if !instance.is_active() || is_reseeded {
                layer.occurrence = None;
            }
            let is_gone = layer.occurrence.is_none() && layer.from.opacity < MIN_OPACITY;
            if is_gone {
                self.remove(layer.handle);
            }
            !is_gone
        });
        self.weather_state.layers = layers;
        self.weather_state.wind_from = self.weather_state.wind_at(self.services.time);
        let weights = self.weather_state.weights(self.services.time);
        self.weather_state.earlier =
            weights.filter(|own| own.1 > MIN_OPACITY).map(|(name, weight)| (name.into(), weight)).collect();
        self.weather_state.name = name;
        (self.weather_state.start, self.weather_state.fade) = (self.services.time, fade);
        let errors = self.param_errors(&weather);
        self.weather_state.problems.replace(errors, &mut self.services.log);
        self.fade_to(weather);
    }

    /// Follows an edit of `pack.toml`, unless that left the present weather at fault.
    pub(crate) fn reload_weather(&mut self) {
        self.timed_weather.schedules().for_each(|schedule| schedule.forget_forecast());
        let Some(weather) = self.weather().and_then(|name| self.catalog.weather(name)) else { return };
        let errors = self.param_errors(&weather);
        if self.weather_state.name.is_none() {
            return self.weather_state.problems.replace(errors, &mut self.services.log);
        }
        // A layer that an error has stopped starts again, since the error may have been fixed.
        let has_failed =
            |layer: &Layer| self.peek(layer.handle).is_none() && self.effects[layer.handle.effect()].was_fixed;
        let failed: Vec<Handle> =
            self.weather_state.layers.iter().filter(|layer| has_failed(layer)).map(|layer| layer.handle).collect();
        self.weather_state.layers.retain(|layer| layer.was_cut || !failed.contains(&layer.handle));
        if errors.is_empty() && weather.layers.iter().all(|layer| self.catalog.missing_effect(layer).is_none()) {
            self.fade_to(weather);
        }
        self.weather_state.problems.replace(errors, &mut self.services.log);
    }

    /// What is wrong with the params that a weather gives its layers.
    fn param_errors(&mut self, weather: &Weather) -> Vec<Diagnostic> {
        let (mut errors, start) = (Vec::new(), self.services.clock.now());
        for layer in &weather.layers {
            if self.must_wait_to_load(&layer.effect, start) {
                continue;
            }
            let compiled =
                self.effect_index(&layer.effect).ok().and_then(|index| self.effects[index].compiled.as_ref());
            let Some(params) = compiled.map(|compiled| &compiled.script.declaration.params) else { continue };
            for (name, (value, place)) in &layer.params {
                errors.extend(match params.iter().find(|param| param.name == *name) {
                    Some(param) => param.encode(value).err().map(|why| place.error(&why)),
                    None => {
                        let unknown = place.error(&format!("`{}` has no param `{name}`", layer.effect));
                        Some(unknown.hint(suggest(name, params.iter().map(|param| &param.name))))
                    }
                });
            }
        }
        errors
    }

    /// Gives the layers that are playing their parts in `weather`, and has the rest leave.
    fn fade_to(&mut self, weather: Weather) {
        for layer in &mut self.weather_state.layers {
            let effect = &self.effects[layer.handle.effect()].name;
            let mut roles = (0..weather.layers.len()).filter(|&role| *weather.layers[role].effect == **effect);
            layer.role = layer.occurrence.and_then(|occurrence| roles.nth(occurrence));
            layer.to = layer
                .role
                .map_or(Overrides { opacity: 0.0, ..layer.from.clone() }, |role| overrides_of(&weather, role));
        }
        self.weather_state.wanted = weather;
        self.weather_state.settled = false;
        self.update_weather();
    }

    /// Moves the fade on, and starts whichever wanted layers are missing.
    pub(crate) fn update_weather(&mut self) {
        // First, since a layer that has left makes room for another.
        self.blend_layers();
        let (mut start_errors, start) = (Vec::new(), self.services.clock.now());
        for role in 0..self.weather_state.wanted.layers.len() {
            if self.weather_state.layers.iter().all(|layer| layer.role != Some(role))
                && !self.must_wait_to_load(&self.weather_state.wanted.layers[role].effect, start)
            {
                let refusal = self.start_layer(role).err();
                start_errors.extend(
                    refusal.map(|error| self.weather_state.wanted.layers[role].place.error(&error.to_string())),
                );
            }
        }
        self.weather_state.start_errors.replace(start_errors, &mut self.services.log);
        self.blend_layers();
    }

    fn start_layer(&mut self, role: usize) -> Result<(), Error> {
        let layers = &self.weather_state.wanted.layers;
        // The catalog reports an effect that is missing.
        if self.catalog.path_of(&layers[role].effect).is_none() {
            return Ok(());
        }
        let name = layers[role].effect.clone();
        let occurrence = layers[..role].iter().filter(|other| other.effect == name).count();
        let effect = self.effect_index(&name)?;
        let seed = layer_seed(self.weather_state.seed, &name, occurrence);
        let handle = self.start_child(Handle::WEATHER, effect, seed)?;
        let to = overrides_of(&self.weather_state.wanted, role);
        let from = Overrides { opacity: 0.0, ..to.clone() };
        self.weather_state.layers.push(Layer {
            handle,
            role: Some(role),
            occurrence: Some(occurrence),
            was_cut: false,
            from,
            to,
        });
        self.weather_state.settled = false;
        Ok(())
    }
}

fn layer_seed(seed: u64, effect: &str, occurrence: usize) -> u64 {
    derive(seed.wrapping_add(occurrence as u64), effect.as_bytes())
}

fn overrides_of(weather: &Weather, role: usize) -> Overrides {
    let layer = &weather.layers[role];
    let params = layer.params.iter().map(|(name, (value, _))| (name.clone(), value.clone())).collect();
    Overrides { intensity: layer.intensity, opacity: 1.0, params }
}
