//! The names in a pack: effects, weathers and ids, merged over its layers.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;

use crate::diagnostic::{Diagnostic, nearest, suggest, with_hint};
use crate::engine::diagnostics::{Log, Problems};
use crate::error::{Error, ErrorKind};
use crate::limits::Limits;
use crate::pack::manifest::{self, Manifest, Place, Weather, WeatherLayer};
use crate::pack::{EffectFile, Pack, fold};

#[derive(Default)]
pub(crate) struct Catalog {
    pub effects: BTreeMap<String, EffectFile>,
    /// From each effect's folded name to its own.
    spellings: BTreeMap<String, String>,
    pub weathers: BTreeMap<String, Weather>,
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
        (self.weathers, self.ids) = Default::default();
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
                    _ => _ = self.weathers.insert(name.clone(), weather.clone()),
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

    /// The same for a weather, or an effect that serves as one.
    pub(crate) fn proper_weather_name<'a>(&'a self, name: &'a str) -> &'a str {
        if self.weathers.contains_key(name) || self.effects.contains_key(name) {
            return name;
        }
        self.weathers.keys().find(|own| fold(own) == fold(name)).map_or_else(|| self.proper_name(name), String::as_str)
    }

    pub(crate) fn path_of(&self, effect: &str) -> Option<String> {
        self.effects.get(self.proper_name(effect)).map(|file| file.path.clone())
    }

    /// An effect serves as a weather of one layer.
    pub(crate) fn weather(&self, name: &str) -> Option<Weather> {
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
        self.effects.keys().chain(self.weathers.keys())
    }

    pub(crate) fn no_effect(&self, name: &str) -> Error {
        let hint = self.weathers.contains_key(name).then(|| "it is a weather, which is set and not played".to_owned());
        let hint = hint.or_else(|| self.hint(name, self.effects.keys()));
        Error::new(ErrorKind::NotFound, with_hint(format!("there is no effect `{name}`"), hint))
    }

    pub(crate) fn no_weather(&self, name: &str) -> Error {
        Error::new(
            ErrorKind::NotFound,
            with_hint(format!("there is no effect or weather `{name}`"), self.hint(name, self.names())),
        )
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
