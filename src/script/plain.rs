//! Reads the arguments of `fx`'s methods as plain data, which holds nothing of the VM.

use std::collections::BTreeMap;

use glam::DVec3;
use mlua::{Table, Value};

use super::api_error::ApiError;
use super::convert::{expected, finite, plain_number, plain_vector};
use super::state::State;
use crate::value::Value as Data;

const EVENT_BYTES: usize = 16 << 10;
const EVENT_DEPTH: usize = 8;

pub(super) fn shaped(state: &mut State, value: &Value, what: &str, vector: bool) -> Result<DVec3, ApiError> {
    match state.try_val(value)? {
        Some(val) if val.kind().is_vector() == vector => finite(val, what),
        _ => Err(expected(what, if vector { "a vector" } else { "a number" }, value)),
    }
}

pub(super) fn plain_data(value: &Value, depth: usize, bytes: &mut usize) -> mlua::Result<Data> {
    *bytes += size_of::<Data>() + value.as_string().map_or(0, |text| text.as_bytes().len());
    if *bytes > EVENT_BYTES || depth > EVENT_DEPTH {
        let limits = format!("{} KiB and {EVENT_DEPTH} tables deep", EVENT_BYTES >> 10);
        return Err(ApiError::new(format!("an event's data is limited to {limits}"))
            .hint("does a table contain itself?")
            .into());
    }
    Ok(match value {
        Value::Nil => Data::Nil,
        Value::Boolean(on) => Data::Bool(*on),
        _ if let Some(vector) = plain_vector(value) => Data::Vector(vector.into()),
        Value::String(text) => Data::Text(text.to_string_lossy()),
        Value::Table(table) => plain_table(table, depth + 1, bytes)?,
        other => Data::Number(plain_number(other).ok_or_else(|| expected("an event's data", "plain data", other))?),
    })
}

fn plain_table(table: &Table, depth: usize, bytes: &mut usize) -> mlua::Result<Data> {
    let mut fields = BTreeMap::new();
    table.for_each(|key: Value, value: Value| {
        let name = match plain_data(&key, depth, bytes)? {
            Data::Text(name) => name,
            Data::Number(number) => number.to_string(),
            _ => return Err(expected("a key in an event's data", "a string or a number", &key).into()),
        };
        fields.insert(name, plain_data(&value, depth, bytes)?);
        Ok(())
    })?;
    let places = || (1..=fields.len()).map(|place| place.to_string());
    if fields.is_empty() || !places().all(|place| fields.contains_key(&place)) {
        return Ok(Data::Table(fields));
    }
    Ok(Data::List(places().map(|place| fields[&place].clone()).collect()))
}
