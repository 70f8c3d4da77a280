//! `pack.toml`: weathers, climates and ids.

pub(crate) mod climate;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec3;
use serde::Deserialize;
use toml::Spanned;

use crate::diagnostic::{Diagnostic, line_at, suggest};
use crate::value::Value;
use climate::{Climate, FileClimate};

pub(crate) const PATH: &str = "effects/pack.toml";
const FORMAT: i64 = 1;
const MAX_LAYERS: usize = 64;
/// Metres a second.
pub(crate) const MAX_WIND: f64 = 1e4;

/// Where something is written, for an error that shows only once the effects are known.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    source: Arc<[u8]>,
    offset: usize,
}

impl Place {
    pub(crate) fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::error(PATH, message).at(line_at(&self.source, self.offset), &self.source)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Weather {
    pub about: String,
    pub wind: DVec3,
    pub gust: f64,
    pub layers: Vec<WeatherLayer>,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub(crate) struct WeatherLayer {
    pub effect: String,
    pub intensity: f64,
    pub params: BTreeMap<String, (Value, Place)>,
    pub place: Place,
}

/// One layer's `pack.toml`.
#[derive(Clone, Default)]
pub(crate) struct Manifest {
    pub ids: BTreeMap<u32, (String, Place)>,
    pub weathers: BTreeMap<String, Weather>,
    pub climates: BTreeMap<String, Climate>,
}

#[derive(Deserialize)]
struct Header {
    format: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<i64>,
    #[serde(default)]
    ids: BTreeMap<Spanned<String>, String>,
    #[serde(default)]
    weather: BTreeMap<Spanned<String>, FileWeather>,
    #[serde(default)]
    climate: BTreeMap<Spanned<String>, FileClimate>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [weather.storm]")]
struct FileWeather {
    #[serde(default)]
    about: String,
    wind: Option<Spanned<Vec<f64>>>,
    gust: Option<Spanned<f64>>,
    #[serde(default)]
    layers: Vec<FileLayer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a layer such as { effect = \"rain\" }")]
struct FileLayer {
    effect: Spanned<String>,
    intensity: Option<Spanned<f64>>,
    #[serde(default)]
    params: BTreeMap<Spanned<String>, toml::Value>,
}

struct Reader(Arc<[u8]>);

type Read<T> = Result<T, Box<Diagnostic>>;

impl Manifest {
    pub(crate) fn parse(bytes: &[u8]) -> Read<Manifest> {
        let reader = Reader(bytes.into());
        let text = std::str::from_utf8(bytes).map_err(|error| {
            reader.at(error.valid_up_to()).error("the file is not UTF-8").hint("save it as UTF-8".to_owned())
        })?;
        // A later format's new keys are no mistake, so the number is read first.
        let header: Header = toml::from_str(text).map_err(|error| reader.explain(&error))?;
        if let Some(format) = header.format.filter(|format| *format.get_ref() != FORMAT) {
            let message =
                format!("this is format {}, and this version of mizzle reads format {FORMAT}", format.get_ref());
            return Err(reader.place(&format).error(&message).into());
        }
        let file: File = toml::from_str(text).map_err(|error| reader.explain(&error))?;

        let mut manifest = Manifest::default();
        for (key, name) in file.ids {
            let place = reader.place(&key);
            let id =
                key.get_ref().parse().map_err(|_| place.error(&format!("the id `{key}` is not a whole number")))?;
            if manifest.ids.insert(id, (name, place.clone())).is_some() {
                return Err(place.error(&format!("the id {id} is given twice")).into());
            }
        }
        for (name, weather) in file.weather {
            manifest.weathers.insert(name.get_ref().clone(), reader.weather(reader.place(&name), weather)?);
        }
        for (name, climate) in file.climate {
            manifest.climates.insert(name.get_ref().clone(), reader.climate(reader.place(&name), climate)?);
        }
        Ok(manifest)
    }
}

impl Reader {
    fn at(&self, offset: usize) -> Place {
        Place { source: self.0.clone(), offset }
    }

    fn place<T>(&self, spanned: &Spanned<T>) -> Place {
        self.at(spanned.span().start)
    }

    fn explain(&self, error: &toml::de::Error) -> Diagnostic {
        let place = self.at(error.span().map_or(0, |span| span.start));
        // serde words it: unknown field `a`, expected one of `b`, `c`.
        let mut quoted = error.message().split('`').skip(1).step_by(2);
        match quoted.next().filter(|_| error.message().starts_with("unknown field")) {
            Some(key) => place.error(&format!("unknown key `{key}`")).hint(suggest(key, quoted)),
            None => {
                let plain =
                    [("i64", "a whole number"), ("f64", "a number"), ("a sequence", "a list"), ("a map", "a table")];
                let reword = |text: String, (serde, ours)| {
                    text.replace(&format!("expected {serde}"), &format!("expected {ours}"))
                };
                let found = place.error(&plain.into_iter().fold(error.message().into(), reword));
                let is_typeset =
                    found.excerpt.as_ref().is_some_and(|line| line.contains(['\u{a0}', '“', '”', '‘', '’', '–', '−']));
                found.hint(is_typeset.then(|| "look for a no-break space, a curly quote or a long dash".to_owned()))
            }
        }
    }

    fn number(&self, value: Option<Spanned<f64>>, default: f64, range: RangeInclusive<f64>, name: &str) -> Read<f64> {
        match value {
            None => Ok(default),
            Some(number) if range.contains(number.get_ref()) => Ok(number.into_inner()),
            Some(number) => {
                let message = format!("`{name}` must be from {} to {}", range.start(), range.end());
                Err(self.place(&number).error(&message).into())
            }
        }
    }

    fn weather(&self, place: Place, file: FileWeather) -> Read<Weather> {
        let wind = match &file.wind {
            None => DVec3::ZERO,
            Some(wind) if wind.get_ref().len() == 3 && wind.get_ref().iter().all(|speed| speed.abs() <= MAX_WIND) => {
                DVec3::from_slice(wind.get_ref())
            }
            Some(wind) => {
                let message = format!("`wind` must be three numbers, [x, y, z], of at most {MAX_WIND} metres a second");
                return Err(self.place(wind).error(&message).into());
            }
        };
        if file.layers.len() > MAX_LAYERS {
            return Err(place.error(&format!("a weather has at most {MAX_LAYERS} layers")).into());
        }
        let layers = file.layers.into_iter().map(|layer| self.layer(layer)).collect::<Read<_>>()?;
        Ok(Weather { about: file.about, wind, gust: self.number(file.gust, 0.0, 0.0..=1.0, "gust")?, layers, place })
    }

    fn layer(&self, file: FileLayer) -> Read<WeatherLayer> {
        let params =
            file.params.into_iter().map(|(name, value)| (name.get_ref().clone(), (plain(value), self.place(&name))));
        Ok(WeatherLayer {
            params: params.collect(),
            intensity: self.number(file.intensity, 1.0, 0.0..=1e6, "intensity")?,
            place: self.place(&file.effect),
            effect: file.effect.into_inner(),
        })
    }
}

fn plain(value: toml::Value) -> Value {
    match value {
        toml::Value::String(text) => Value::Text(text),
        toml::Value::Integer(number) => Value::Number(number as f64),
        toml::Value::Float(number) => Value::Number(number),
        toml::Value::Boolean(on) => Value::Bool(on),
        toml::Value::Array(items) => Value::List(items.into_iter().map(plain).collect()),
        toml::Value::Datetime(_) | toml::Value::Table(_) => Value::Nil,
    }
}
