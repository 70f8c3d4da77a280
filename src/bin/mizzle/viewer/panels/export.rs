//! The tuned values as a weather for `pack.toml`.

use mizzle::{Param, ParamKind, Value};

use crate::commands::list::as_typed;
use crate::scene::Scene;

pub fn as_weather(scene: &mut Scene) -> String {
    let Ok(weather) = scene.engine.weather_info(&scene.subject) else { return String::new() };
    let mut text = format!("[weather.{}]\n", key(&format!("my_{}", scene.subject.replace('/', "_"))));
    let [x, y, z] = scene.tuning.wind.map_or(weather.wind.map(|speed| speed as f32), Into::into);
    text += &format!("wind = [{x}, {y}, {z}]\n");
    if weather.gust > 0.0 && scene.tuning.wind.is_none() {
        text += &format!("gust = {}\n", weather.gust);
    }
    text += "layers = [\n";
    for (layer, (effect, params)) in weather.layers.iter().zip(scene.params()) {
        text += &format!(
            "  {{ effect = {}, intensity = {}",
            quoted(&effect),
            layer.intensity as f32 * scene.tuning.intensity
        );
        let changed = params.iter().filter(|(param, value)| *value != param.default);
        let settings: Vec<String> =
            changed.map(|(param, value)| format!("{} = {}", key(&param.name), literal(param, value))).collect();
        if !settings.is_empty() {
            text += &format!(", params = {{ {} }}", settings.join(", "));
        }
        text += " },\n";
    }
    text + "]\n"
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_bare { name.into() } else { quoted(name) }
}

fn literal(param: &Param, value: &Value) -> String {
    match param.kind {
        ParamKind::Color | ParamKind::Choice(_) => quoted(&as_typed(param, value)),
        ParamKind::Vector => format!("[{}]", as_typed(param, value).replace(',', ", ")),
        _ => as_typed(param, value),
    }
}
