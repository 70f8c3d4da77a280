//! The tuned values as a weather in `pack.toml`. What is there already changes only where a value differs.

mod document;
#[cfg(test)]
mod tests;
mod values;

use anyhow::{Context, Result, ensure};
use mizzle::{Param, Value};
use toml_edit::{DocumentMut, InlineTable, Item, TableLike};

use crate::scene::Scene;
use document::{layers_of, set};

pub const MANIFEST: &str = "effects/pack.toml";
const BOM: &str = "\u{FEFF}";

pub struct Weather {
    about: String,
    wind: [f32; 3],
    gust: f32,
    layers: Vec<Layer>,
}

struct Layer {
    effect: String,
    intensity: f32,
    params: Vec<(Param, Value)>,
}

impl Weather {
    pub fn of(scene: &mut Scene) -> Result<Weather> {
        let info = scene.engine.weather_info(&scene.subject)?;
        let scale = scene.tuning.intensity.max(0.0);
        let layers = info.layers.iter().zip(scene.params()).map(|(layer, (effect, params))| Layer {
            effect,
            intensity: layer.intensity as f32 * scale,
            params,
        });
        Ok(Weather {
            layers: layers.collect(),
            wind: scene.mean_wind().into(),
            gust: info.gust as f32,
            about: info.about,
        })
    }

    /// The text of a `pack.toml`, with this weather in it.
    pub fn written_into(&self, manifest: &str, name: &str) -> Result<String> {
        let (bom, text) = manifest.strip_prefix(BOM).map_or(("", manifest), |text| (BOM, text));
        let mut document: DocumentMut = text.parse()?;
        ensure!(document.get("format").is_none_or(|format| format.as_integer() == Some(1)), "it is not of format 1");
        self.write(document::weather_named(name, &mut document)?)?;

        // toml_edit ends its lines as Unix does.
        let mut text = document.to_string();
        if manifest.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        Ok(format!("{bom}{text}"))
    }

    fn write(&self, weather: &mut dyn TableLike) -> Result<()> {
        if weather.is_empty() && !self.about.is_empty() {
            set(weather, "about", self.about.as_str().into());
        }
        if weather.get("wind").map_or(Some([0.0; 3]), values::read_vector) != Some(self.wind) {
            set(weather, "wind", values::vector(self.wind));
        }
        set_number(weather, "gust", self.gust, 0.0);

        let effects: Vec<&str> = self.layers.iter().map(|layer| &*layer.effect).collect();
        let written = layers_of(weather);
        if !written.iter().filter_map(|layer| layer.get("effect")?.as_str()).eq(effects.iter().copied()) {
            set(weather, "layers", document::bare_layers(&effects));
        }
        self.layers.iter().zip(layers_of(weather)).try_for_each(|(layer, written)| layer.write(written))
    }
}

impl Layer {
    fn write(&self, layer: &mut dyn TableLike) -> Result<()> {
        set_number(layer, "intensity", self.intensity, 1.0);
        for (param, value) in &self.params {
            let written = layer.get("params").and_then(|params| params.get(&param.name));
            if written.map_or(Some(param.default.clone()), |item| values::read_param(param, item)).as_ref()
                == Some(value)
            {
                continue;
            }
            if !layer.contains_key("params") {
                set(layer, "params", InlineTable::new().into());
            }
            let params =
                layer.get_mut("params").and_then(Item::as_table_like_mut).context("`params` is not a table")?;
            set(params, &param.name, values::param(param, value));
        }
        Ok(())
    }
}

fn set_number(table: &mut dyn TableLike, key: &str, number: f32, default: f32) {
    if table.get(key).map_or(Some(default), |item| values::read_number(item.as_value()?)) != Some(number) {
        set(table, key, values::number(number));
    }
}
