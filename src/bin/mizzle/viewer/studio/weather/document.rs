//! Finds and makes the tables of a `pack.toml`, however they are spelt, and keeps the comments around them.

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value};

/// A new one goes after the others.
pub fn weather_named<'a>(name: &str, document: &'a mut DocumentMut) -> Result<&'a mut dyn TableLike> {
    if !document.contains_key("weather") {
        let mut weathers = Table::new();
        weathers.set_implicit(true);
        document.insert("weather", weathers.into());
    }
    if document["weather"].is_table() && document["weather"].get(name).is_none() {
        let mut weather = Table::new();
        // Comments at the end of a file are about what is above them, and would otherwise slip below a first weather.
        let is_first = document["weather"].as_table().is_some_and(Table::is_empty);
        if let Some(comments) = document.trailing().as_str().filter(|text| is_first && !text.trim().is_empty()) {
            weather.decor_mut().set_prefix(format!("{}\n\n", comments.trim_end()));
            document.set_trailing("");
        }
        document["weather"][name] = weather.into();
    }
    let weathers = document["weather"].as_table_like_mut().context("`weather` is not a table")?;
    if !weathers.contains_key(name) {
        set(weathers, name, InlineTable::new().into());
    }
    weathers.get_mut(name).and_then(Item::as_table_like_mut).with_context(|| format!("`weather.{name}` is not a table"))
}

pub fn layers_of(weather: &mut dyn TableLike) -> Vec<&mut dyn TableLike> {
    match weather.get_mut("layers") {
        Some(Item::ArrayOfTables(layers)) => layers.iter_mut().map(|layer| layer as _).collect(),
        Some(Item::Value(Value::Array(layers))) => {
            layers.iter_mut().filter_map(|layer| Some(layer.as_inline_table_mut()? as _)).collect()
        }
        _ => Vec::new(),
    }
}

/// One to a line.
pub fn bare_layers(effects: &[&str]) -> Value {
    let mut layers = Array::new();
    for &effect in effects {
        layers.push_formatted(Value::from_iter([("effect", effect)]).decorated("\n  ", ""));
    }
    layers.set_trailing_comma(true);
    layers.set_trailing("\n");
    layers.into()
}

pub fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    if let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
        return;
    }
    // The space before a `}` belongs to the last value, and would come before the new comma.
    if let Some(last) = table.iter_mut().last().and_then(|(_, item)| item.as_value_mut())
        && last.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" ")
    {
        last.decor_mut().set_suffix("");
    }
    table.insert(key, value.into());
}
