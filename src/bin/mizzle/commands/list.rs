use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use mizzle::{EffectInfo, Param, ParamKind, Value, WeatherInfo};
use serde_json::json;

use crate::packs::Folders;

struct Listing {
    /// `None` for one that does not load.
    effects: Vec<(String, Option<EffectInfo>)>,
    weathers: Vec<(String, WeatherInfo)>,
    /// Each with what it is.
    climates: Vec<(String, String)>,
    ids: BTreeMap<u32, String>,
}

pub fn run(packs: &[PathBuf], as_json: bool) -> Result<ExitCode> {
    let folders = Folders::new(packs)?;
    let mut engine = folders.engine()?;
    let names: Vec<String> = engine.effects().map(Into::into).collect();
    let listing = Listing {
        effects: names.into_iter().map(|name| (name.clone(), engine.effect_info(&name).ok())).collect(),
        weathers: engine.weathers().filter_map(|name| Some((name.into(), engine.weather_info(name).ok()?))).collect(),
        climates: engine
            .climates()
            .filter_map(|name| Some((name.into(), engine.weather_info(name).ok()?.about)))
            .collect(),
        ids: engine.ids().map(|(id, name)| (id, name.into())).collect(),
    };
    let failed = folders.report(&mut engine);
    let mut out = io::stdout().lock();
    if as_json { writeln!(out, "{}", listing.to_json()) } else { listing.write(&mut out) }?;
    Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

impl Listing {
    fn to_json(&self) -> serde_json::Value {
        let effects = self.effects.iter().map(|(name, info)| {
            let params: Vec<_> = info.iter().flat_map(|info| &info.params).map(param_json).collect();
            let (about, duration) = info.as_ref().map_or(("", None), |info| (&info.about, info.duration));
            let emitters: Vec<_> = info.iter().flat_map(|info| &info.emitters).collect();
            json!({ "name": name, "about": about, "loads": info.is_some(), "duration": duration, "params": params, "emitters": emitters })
        });
        let weathers = self.weathers.iter().map(|(name, info)| {
            let layers = info.layers.iter().map(|layer| json!({ "effect": layer.effect, "intensity": layer.intensity, "params": layer.params }));
            json!({ "name": name, "about": info.about, "wind": info.wind, "gust": info.gust, "layers": layers.collect::<Vec<_>>() })
        });
        let climates: Vec<_> =
            self.climates.iter().map(|(name, about)| json!({ "name": name, "about": about })).collect();
        let (effects, weathers): (Vec<_>, Vec<_>) = (effects.collect(), weathers.collect());
        json!({ "effects": effects, "weathers": weathers, "climates": climates, "ids": self.ids })
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "Effects")?;
        for (name, info) in &self.effects {
            writeln!(out, "  {name:<14} {}", info.as_ref().map_or("(does not load)", |info| &info.about))?;
            for param in info.iter().flat_map(|info| &info.params) {
                let range = match &param.kind {
                    ParamKind::Number { min, max } if min.is_finite() || max.is_finite() => {
                        format!(" ({min} to {max})")
                    }
                    ParamKind::Choice(choices) => format!(" ({})", choices.join(", ")),
                    _ => String::new(),
                };
                let setting = format!("{}={}{range}", param.name, as_typed(param, &param.default));
                writeln!(out, "{}", format!("      {setting:<36} {}", param.about).trim_end())?;
            }
        }
        writeln!(out, "\nWeathers")?;
        for (name, info) in &self.weathers {
            let layers: Vec<&str> = info.layers.iter().map(|layer| layer.effect.as_str()).collect();
            writeln!(out, "  {name:<14} {} [{}]", info.about, layers.join(", "))?;
        }
        writeln!(out, "\nClimates")?;
        self.climates.iter().try_for_each(|(name, about)| writeln!(out, "  {name:<14} {about}"))?;
        writeln!(out, "\nIds")?;
        self.ids.iter().try_for_each(|(id, name)| {
            writeln!(out, "  {id:<14} {}", if name.is_empty() { "(does nothing)" } else { name })
        })
    }
}

fn param_json(param: &Param) -> serde_json::Value {
    let mut object = json!({ "name": param.name, "about": param.about, "default": param.default });
    object["kind"] = match &param.kind {
        ParamKind::Number { min, max } => {
            (object["min"], object["max"]) = (json!(min), json!(max));
            "number"
        }
        ParamKind::Choice(choices) => {
            object["choices"] = json!(choices);
            "choice"
        }
        ParamKind::Color => {
            object["default"] = as_typed(param, &param.default).into();
            "color"
        }
        ParamKind::Bool => "boolean",
        _ => "vector",
    }
    .into();
    object
}

/// A value as `--set` takes it.
pub fn as_typed(param: &Param, value: &Value) -> String {
    match value {
        Value::Vector(rgb) if param.kind == ParamKind::Color => {
            let [r, g, b] = rgb.map(|part| (part * 255.0).round() as u8);
            format!("#{r:02x}{g:02x}{b:02x}")
        }
        Value::Vector([x, y, z]) => format!("{x},{y},{z}"),
        Value::Number(number) => (*number as f32).to_string(),
        Value::Bool(on) => on.to_string(),
        Value::Text(text) => text.clone(),
        _ => String::new(),
    }
}
