//! Between the engine's values and TOML's.

use mizzle::{Param, ParamKind, Value};
use toml_edit::Item;

use crate::commands::list::as_typed;

/// To six digits, which an f32 holds exactly, and no point if it is whole.
pub fn number(number: f32) -> toml_edit::Value {
    let short = format!("{number:.5e}").parse::<f64>().unwrap_or(number.into());
    if short.fract() == 0.0 && short.abs() < 1e15 { (short as i64).into() } else { short.into() }
}

pub fn vector(parts: [f32; 3]) -> toml_edit::Value {
    parts.into_iter().map(number).collect()
}

pub fn param(param: &Param, value: &Value) -> toml_edit::Value {
    match *value {
        Value::Number(size) => {
            // Rounding must not take it out of bounds.
            let short = number(size as f32);
            if param.accept(&plain(&short)).is_ok() { short } else { size.into() }
        }
        Value::Bool(on) => on.into(),
        Value::Vector(parts) if param.kind != ParamKind::Color => vector(parts),
        _ => as_typed(param, value).into(),
    }
}

pub fn read_number(value: &toml_edit::Value) -> Option<f32> {
    plain(value).as_number().map(|number| number as f32)
}

pub fn read_vector(item: &Item) -> Option<[f32; 3]> {
    item.as_array()?.iter().map(read_number).collect::<Option<Vec<f32>>>()?.try_into().ok()
}

pub fn read_param(param: &Param, item: &Item) -> Option<Value> {
    param.accept(&plain(item.as_value()?)).ok()
}

fn plain(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => text.value().as_str().into(),
        toml_edit::Value::Integer(number) => (*number.value() as f64).into(),
        toml_edit::Value::Float(number) => (*number.value()).into(),
        toml_edit::Value::Boolean(on) => (*on.value()).into(),
        toml_edit::Value::Array(items) => Value::List(items.iter().map(plain).collect()),
        _ => Value::Nil,
    }
}
