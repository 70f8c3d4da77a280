//! What the engine can tell a host or a tool about the pack and about what is playing.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Engine, Handle};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::pack::Pack;
use crate::param::Param;
use crate::space::Space;
use crate::value::Value;
use crate::view::{View, Viewpoint};

/// What an effect's script declares.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EffectInfo {
    /// What it is; may be empty.
    pub about: String,
    /// In order of name.
    pub params: Vec<Param>,
    /// Seconds, or `None` if it is endless.
    pub duration: Option<f64>,
    /// Metres from its origin and its target within which it promises to draw.
    pub radius: Option<f64>,
    /// The emitters' names, as declared.
    pub emitters: Vec<String>,
}

/// A weather from `pack.toml`, in the scripts' space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WeatherInfo {
    /// What it is; may be empty.
    pub about: String,
    /// Metres a second.
    pub wind: [f64; 3],
    /// How much the wind varies, from 0 to 1.
    pub gust: f64,
    /// The effects that it plays.
    pub layers: Vec<LayerInfo>,
}

/// One layer of a [`WeatherInfo`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerInfo {
    /// The effect's name.
    pub effect: String,
    /// Its intensity.
    pub intensity: f64,
    /// The params that the weather sets.
    pub params: BTreeMap<String, Value>,
}

/// What one effect costs, as of the last update and the last frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EffectStats<'a> {
    /// The effect's name.
    pub effect: &'a str,
    /// How many instances are playing.
    pub instances: usize,
    /// Living particles. Where `life` is a range, those of a large emitter are estimated from a sample.
    pub particles: u64,
    /// Particles that count against the limit, as each does until the longest `life` of its range is over.
    pub reserved: u64,
    /// Primitives that its `draw` made.
    pub direct_primitives: usize,
    /// Its batches, before neighbours that look alike are joined.
    pub draw_calls: usize,
    /// Spent on it in [`Engine::update`] and [`Engine::frame`].
    pub time: Duration,
}

impl Engine {
    /// Seconds since the engine was made, as the host has told them.
    pub fn time(&self) -> f64 {
        self.services.time
    }

    /// How many times the pack has been read again. A tool that idles can redraw when it changes.
    pub fn reloads(&self) -> u64 {
        self.reloads
    }

    /// The host's axes and units.
    pub fn space(&self) -> Space {
        self.space
    }

    /// The files that it plays from.
    pub fn pack(&self) -> &Pack {
        &self.services.pack
    }

    /// Every effect's name, in order.
    pub fn effects(&self) -> impl Iterator<Item = &str> {
        self.catalog.effects.keys().map(String::as_str)
    }

    /// Every weather's name, in order.
    pub fn weathers(&self) -> impl Iterator<Item = &str> {
        self.catalog.weathers.keys().map(String::as_str)
    }

    /// Every climate's name, in order.
    pub fn climates(&self) -> impl Iterator<Item = &str> {
        self.catalog.climates.keys().map(String::as_str)
    }

    /// Every id, in order, with the name that it stands for.
    pub fn ids(&self) -> impl Iterator<Item = (u32, &str)> {
        self.catalog.ids.iter().map(|(id, (name, _))| (*id, name.as_str()))
    }

    /// The effect or weather that an id stands for. It is empty for one that is known and draws nothing.
    pub fn name_of(&self, id: u32) -> Option<&str> {
        self.catalog.ids.get(&id).map(|(name, _)| name.as_str())
    }

    /// Describes an effect, loading it if need be.
    ///
    /// # Errors
    /// If there is no such effect, or no version of it has loaded.
    pub fn effect_info(&mut self, name: &str) -> Result<EffectInfo, Error> {
        let index = self.effect_index(name)?;
        let compiled =
            self.effects[index].compiled.as_ref().ok_or_else(|| Error::invalid(format!("`{name}` does not load")))?;
        let declaration = &compiled.script.declaration;
        Ok(EffectInfo {
            about: declaration.about.clone(),
            params: declaration.params.clone(),
            duration: declaration.duration,
            radius: declaration.radius,
            emitters: declaration.emitters.iter().map(|emitter| emitter.name.to_string()).collect(),
        })
    }

    /// Describes a weather, or an effect as the weather that it would make. A climate has the layers of all its weathers.
    ///
    /// # Errors
    /// If the pack has no such name.
    pub fn weather_info(&self, name: &str) -> Result<WeatherInfo, Error> {
        let weather = self.catalog.weather(name).ok_or_else(|| self.catalog.no_weather(name))?;
        let layers = weather.layers.into_iter().map(|layer| LayerInfo {
            effect: layer.effect,
            intensity: layer.intensity,
            params: layer.params.into_iter().map(|(name, (value, _))| (name, value)).collect(),
        });
        Ok(WeatherInfo {
            about: weather.about,
            wind: weather.wind.into(),
            gust: weather.gust,
            layers: layers.collect(),
        })
    }

    /// The cost of each effect that is playing.
    pub fn stats(&self) -> impl Iterator<Item = EffectStats<'_>> {
        self.effects.iter().filter(|effect| effect.is_playing()).map(|effect| EffectStats {
            effect: &effect.name,
            instances: effect.instance_count(),
            particles: effect.compiled.as_ref().map_or(0, |compiled| {
                effect.all_instances().map(|instance| instance.count_living(&compiled.script.declaration)).sum()
            }),
            reserved: effect
                .all_instances()
                .flat_map(|instance| &instance.particles)
                .map(|particles| particles.alive)
                .sum(),
            direct_primitives: effect.output.direct,
            draw_calls: effect.output.draw_calls,
            time: effect.updates.usage.time + effect.frames.usage.time,
        })
    }

    /// Takes the errors, warnings and prints that have come up since the last call. A problem is
    /// told once, and the newest 512 are kept.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.services.log.0.drain(..).collect()
    }

    /// The errors and warnings that still stand, in `pack.toml` and in the effects that have been
    /// used. A good save clears them.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.catalog
            .problems
            .0
            .iter()
            .chain(&self.weather_state.problems.0)
            .chain(&self.weather_state.start_errors.0)
            .chain(self.effects.iter().flat_map(super::Effect::problems))
    }

    /// Tries a started instance's particle functions on sample particles, and adds a warning for a
    /// NaN and for an index that is not in its array. It is for tools, and too slow for every frame.
    pub fn audit(&mut self, handle: Handle, view: &View) {
        let Some(viewpoint) = Viewpoint::new(view, self.space) else { return };
        for handle in self.named_by(handle).collect::<Vec<_>>() {
            self.find(handle);
            self.begin_call();
            let Some(place) = self.place_of(handle) else { continue };
            self.effects[handle.effect()].with_context(Duration::MAX, &mut self.services, |instances, cx| {
                let instance = &instances[place];
                viewpoint.share(&mut cx.shared);
                let mut inputs = Vec::new();
                instance.share_with_traces(instance.present(), cx, &mut inputs);
                for emitter in 0..instance.variant.as_ref().map_or(0, |variant| variant.traces.len()) {
                    if let Err(failure) = cx.compiled.script.audit(emitter, &cx.shared, &inputs) {
                        cx.fail(*failure);
                    }
                }
            });
        }
    }
}
