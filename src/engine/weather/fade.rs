//! The fade from one weather to the next: how far it has come, and what that makes of the layers and the wind.

use glam::DVec3;

use crate::engine::Engine;
use crate::engine::controls::{Handle, Overrides};
use crate::engine::diagnostics::Problems;
use crate::engine::wind_course::WindCourse;
use crate::pack::manifest::Weather;
use crate::wind::CELLS_PER_SECOND;

/// Steps in which a skip crosses a fade.
const FADE_STEPS: f64 = 64.0;

pub(crate) struct Layer {
    pub handle: Handle,
    /// Which of the wanted weather's layers it plays; `None` if it is leaving.
    pub role: Option<usize>,
    /// Which of the weather's layers of this effect it is; `None` once another has taken its place.
    pub occurrence: Option<usize>,
    /// Whether the host has ended it or given it a duration, as against its playing out.
    pub was_cut: bool,
    pub from: Overrides,
    pub to: Overrides,
}

#[derive(Default)]
pub(crate) struct WeatherState {
    pub name: Option<String>,
    /// It stands until another is asked for, whether or not its layers could be started.
    pub wanted: Weather,
    pub layers: Vec<Layer>,
    /// The weathers that there were when it was set, each with its weight then.
    pub earlier: Vec<(String, f64)>,
    /// When the present weather was set, and over how many seconds.
    pub start: f64,
    pub fade: f64,
    /// What the layers' seeds follow from, and the engine's seed when the weather was set.
    pub seed: u64,
    pub engine_seed: u64,
    /// Whether the layers have reached their looks.
    pub settled: bool,
    pub wind_from: DVec3,
    pub host_wind: Option<DVec3>,
    /// What is wrong with the weather's params.
    pub problems: Problems,
    /// Why some of its layers are not playing yet.
    pub start_errors: Problems,
}

impl WeatherState {
    pub(crate) fn progress(&self, time: f64) -> f64 {
        self.wind_course().progress(time)
    }

    pub(crate) fn weights(&self, time: f64) -> impl Iterator<Item = (&str, f64)> {
        let progress = self.progress(time);
        let earlier = self.earlier.iter().map(move |(name, weight)| (name.as_str(), weight * (1.0 - progress)));
        earlier.chain(self.name.as_deref().map(|name| (name, progress)))
    }

    pub(crate) fn wind_course(&self) -> WindCourse {
        let (Weather { wind, gust, .. }, start, fade) = (&self.wanted, self.start, self.fade);
        WindCourse { host: self.host_wind, from: self.wind_from, to: *wind, gust: *gust, start, fade }
    }

    pub(crate) fn wind_at(&self, time: f64) -> DVec3 {
        self.wind_course().at(time)
    }

    /// The step that a skip should take while a fade is under way.
    pub(crate) fn step(&self, time: f64) -> Option<f64> {
        (time < self.start + self.fade).then(|| (self.fade / FADE_STEPS).max(1.0 / CELLS_PER_SECOND))
    }

    /// Follows the host's stopping or killing of an instance. If that is the whole weather, its layers are left to
    /// end as they will, in still air.
    pub(crate) fn note_ended(&mut self, handle: Handle, time: f64) {
        if handle == Handle::WEATHER {
            self.name = None;
            self.wanted = Weather::default();
            (self.start, self.fade) = (time, 0.0);
            self.settled = true;
            self.start_errors.0.clear();
        }
        self.note_cut(handle);
    }

    pub(crate) fn note_cut(&mut self, handle: Handle) {
        for layer in &mut self.layers {
            layer.was_cut |= layer.handle == handle || handle == Handle::WEATHER;
        }
    }
}

impl Engine {
    /// Gives each layer its opacity, intensity and params at this point of the fade, and removes those that have left.
    pub(super) fn blend_layers(&mut self) {
        if self.weather_state.settled {
            return;
        }
        let t = self.weather_state.progress(self.services.time);
        let mut layers = std::mem::take(&mut self.weather_state.layers);
        layers.retain(|layer| {
            if t == 1.0 && layer.role.is_none() {
                self.remove(layer.handle);
                return false;
            }
            let compiled = self.effects[layer.handle.effect()].compiled.as_ref().filter(|_| t < 1.0);
            let overrides = compiled.map_or_else(
                || layer.to.clone(),
                |compiled| layer.from.blend(&layer.to, t, &compiled.script.declaration.params),
            );
            if let Some(instance) = self.find(layer.handle) {
                instance.overrides = Some(overrides);
                instance.params_stale = true;
            }
            true
        });
        self.weather_state.layers = layers;
        self.weather_state.settled = t == 1.0;
    }
}
