//! The names in a pack: effects, weathers, climates and ids, merged over its layers.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;

use crate::diagnostic::{Diagnostic, nearest, suggest, with_hint};
use crate::engine::diagnostics::{Log, Problems};
use crate::error::{Error, ErrorKind};
use crate::limits::Limits;
use crate::pack::manifest::climate::Climate;
use crate::pack::manifest::{self, Manifest, Place, Weather, WeatherLayer};
use crate::pack::{EffectFile, Pack, fold};

#[derive(Default)]
pub(crate) struct Catalog {
    pub effects: BTreeMap<String, EffectFile>,
    /// From each effect's folded name to its own.
    spellings: BTreeMap<String, String>,
    pub weathers: BTreeMap<String, Weather>,
    pub climates: BTreeMap<String, Climate>,
    pub ids: BTreeMap<u32, (String, Place)>,
    /// Each layer's last good `pack.toml`.
    manifests: Vec<Manifest>,
    /// Why a name may be missing, if a layer holds nothing.
    empty_layer: Option<String>,
    pub problems: Problems,
}

impl Catalog {
    pub(crate) fn read(&mut self, pack: &Pack, limits: &Limits, log: &mut Log) {
        let mut problems: Vec<_> = pack.problems().collect();
        self.effects = pack.effects();
        self.empty_layer = pack.empty_layer();
        self.spellings = self.effects.keys().map(|name| (fold(name), name.clone())).collect();
        self.manifests.resize(pack.layer_count(), Manifest::default());
        (self.weathers, self.climates, self.ids) = Default::default();
        for (layer, manifest) in self.manifests.iter_mut().enumerate() {
            if pack.layer_has(layer, manifest::PATH) {
                match pack.read_source(Some(layer), manifest::PATH, limits).and_then(|text| Manifest::parse(&text)) {
                    Ok(fresh) => *manifest = fresh,
                    Err(problem) => problems.push(*problem),
                }
            } else {
                *manifest = Manifest::default();
            }
            self.ids.extend(manifest.ids.clone());
            for (name, weather) in &manifest.weathers {
                match self.effects.get(name).map(|file| file.layer) {
                    Some(effect_layer) if effect_layer > layer => {}
                    Some(effect_layer) if effect_layer == layer => {
                        let clash = weather.place.error(&format!("there is an effect called `{name}` too"));
                        problems.push(clash.hint("effects and weathers share one set of names: rename one".to_owned()));
                    }
                    _ => {
                        self.climates.remove(name);
                        self.weathers.insert(name.clone(), weather.clone());
                    }
                }
            }
            for (name, climate) in &manifest.climates {
                let effect_layer = self.effects.get(name).map(|file| file.layer);
                if effect_layer == Some(layer) || manifest.weathers.contains_key(name) {
                    let clash = climate.place.error(&format!("there is an effect or a weather called `{name}` too"));
                    problems.push(clash.hint("climates share their set of names: rename one".to_owned()));
                } else if effect_layer < Some(layer) {
                    self.weathers.remove(name);
                    self.climates.insert(name.clone(), climate.clone());
                }
            }
        }
        for layer in self.weathers.values_mut().flat_map(|weather| &mut weather.layers) {
            if let Some(name) = self.spellings.get(&fold(&layer.effect)) {
                layer.effect.clone_from(name);
            }
        }
        problems.extend(
            self.weathers.values().flat_map(|weather| &weather.layers).filter_map(|layer| self.missing_effect(layer)),
        );
        for choice in self.climates.values().flat_map(|climate| &climate.choices) {
            let name = &choice.weather;
            if self.climate(name).is_some() {
                let error = choice.place.error(&format!("`{name}` is a climate, and a climate is made of weathers"));
                problems.push(error.hint("list its weathers here instead".to_owned()));
            } else if self.weather(name).is_none() {
                let error = choice.place.error(&format!("there is no effect or weather `{name}`"));
                problems.push(error.hint(suggest(name, self.effects.keys().chain(self.weathers.keys()))));
            }
        }
        for (name, place) in self.ids.values().filter(|(name, _)| !name.is_empty() && self.weather(name).is_none()) {
            problems.push(
                place.error(&format!("there is no effect or weather `{name}`")).hint(suggest(name, self.names())),
            );
        }
        self.problems.replace(problems, log);
    }

    pub(crate) fn missing_effect(&self, layer: &WeatherLayer) -> Option<Diagnostic> {
        let name = &layer.effect;
        (!self.effects.contains_key(name)).then(|| {
            let hint = self
                .weathers
                .contains_key(name)
                .then(|| "a layer is an effect, and cannot be another weather".to_owned());
            layer
                .place
                .error(&format!("there is no effect `{name}`"))
                .hint(hint.or_else(|| suggest(name, self.effects.keys())))
        })
    }

    /// An effect's own name, however `name` is spelt.
    pub(crate) fn proper_name<'a>(&'a self, name: &'a str) -> &'a str {
        if self.effects.contains_key(name) {
            name
        } else {
            self.spellings.get(&fold(name)).map_or(name, String::as_str)
        }
    }

    /// The same for a weather, a climate, or an effect that serves as a weather.
    pub(crate) fn proper_weather_name<'a>(&'a self, name: &'a str) -> &'a str {
        if self.weathers.contains_key(name) || self.climates.contains_key(name) || self.effects.contains_key(name) {
            return name;
        }
        self.weathers
            .keys()
            .chain(self.climates.keys())
            .find(|own| fold(own) == fold(name))
            .map_or_else(|| self.proper_name(name), String::as_str)
    }

    pub(crate) fn path_of(&self, effect: &str) -> Option<String> {
        self.effects.get(self.proper_name(effect)).map(|file| file.path.clone())
    }

    pub(crate) fn climate(&self, name: &str) -> Option<&Climate> {
        self.climates.get(self.proper_weather_name(name))
    }

    /// For a climate, it has the layers of all its weathers.
    pub(crate) fn weather(&self, name: &str) -> Option<Weather> {
        let Some(climate) = self.climate(name) else { return self.single_weather(name) };
        let weathers = climate.choices.iter().filter_map(|choice| self.single_weather(&choice.weather));
        let layers = weathers.flat_map(|weather| weather.layers).collect();
        Some(Weather { about: climate.about.clone(), layers, ..Weather::default() })
    }

    /// An effect serves as a weather of one layer.
    pub(crate) fn single_weather(&self, name: &str) -> Option<Weather> {
        self.weathers.get(self.proper_weather_name(name)).cloned().or_else(|| {
            let (effect, _) = self.effects.get_key_value(self.proper_name(name))?;
            let layer = WeatherLayer {
                effect: effect.clone(),
                intensity: 1.0,
                params: BTreeMap::new(),
                place: Place::default(),
            };
            Some(Weather { layers: vec![layer], ..Weather::default() })
        })
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.effects.keys().chain(self.weathers.keys()).chain(self.climates.keys())
    }

    pub(crate) fn no_effect(&self, name: &str) -> Error {
        let is_set = self.weathers.contains_key(name) || self.climates.contains_key(name);
        let hint = is_set.then(|| "it is a weather, which is set and not played".to_owned());
        let hint = hint.or_else(|| self.hint(name, self.effects.keys()));
        Error::new(ErrorKind::NotFound, with_hint(format!("there is no effect `{name}`"), hint))
    }

    pub(crate) fn no_weather(&self, name: &str) -> Error {
        Error::new(
            ErrorKind::NotFound,
            with_hint(format!("there is no effect or weather `{name}`"), self.hint(name, self.names())),
        )
    }

    pub(crate) fn no_climate(&self, name: &str) -> Error {
        let hint = self.weather(name).map(|_| "it is a weather, which never changes".to_owned());
        let hint = hint.or_else(|| self.hint(name, self.climates.keys()));
        Error::new(ErrorKind::NotFound, with_hint(format!("there is no climate `{name}`"), hint))
    }

    /// For a name that is misspelt, lacks its folder or is a file's path, or whose pack was given wrongly.
    fn hint<'a>(&self, wanted: &str, names: impl Iterator<Item = &'a String>) -> Option<String> {
        let stem = |name: &str| Path::new(&fold(name)).file_stem().map(OsStr::to_owned);
        let names: Vec<_> = names.collect();
        let meant = names.iter().find(|name| stem(name) == stem(wanted)).or_else(|| nearest(wanted, &names));
        let guess = meant.map(|name| format!("did you mean `{name}`?"));
        guess.or_else(|| self.empty_layer.clone()).or_else(|| suggest(wanted, names))
    }
}
