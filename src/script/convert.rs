//! Between Lua values and numbers, vectors and formulas.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use mlua::{Lua, Table, Value, Vector};

use super::api_error::ApiError;
use super::site::Site;
use super::state::{Mode, State};
use super::strings::LONGEST;
use crate::diagnostic::{range_text, suggest};
use crate::formula::graph::Term;
use crate::formula::inputs::{ENDLESS, MAX_LIFE};
use crate::formula::library::{Triple, Val};
use crate::value::parse_color;

/// The most nodes that one call of the API adds, on average, before a trace is refused.
const NODES_PER_OPERATION: usize = 16;

/// A number or vector that is not known until a particle is drawn. Luau's errors name the type.
#[derive(Clone, Copy)]
pub(super) struct Formula {
    val: Val,
    generation: u32,
    id: usize,
}

#[inline]
pub(super) fn plain_number(value: &Value) -> Option<f64> {
    match *value {
        Value::Integer(whole) => Some(whole as f64),
        Value::Number(number) => Some(number),
        _ => None,
    }
}

pub(super) fn describe(value: &Value) -> String {
    match value {
        Value::Nil => "nil".into(),
        Value::Boolean(on) => on.to_string(),
        Value::Integer(whole) => whole.to_string(),
        Value::Number(number) => format!("{number:?}"),
        Value::String(text) => {
            format!("\"{}\"", String::from_utf8_lossy(&text.as_bytes()).chars().take(40).collect::<String>())
        }
        Value::UserData(data) => match data.borrow::<Formula>().map(|formula| formula.val) {
            Ok(Val::Number(_)) => "a formula for a number".into(),
            Ok(Val::Vector(_)) => "a formula for a vector".into(),
            Err(_) => "an object".into(),
        },
        Value::LightUserData(_) => "a texture".into(),
        Value::Error(_) => "an error".into(),
        other => format!("a {}", other.type_name()),
    }
}

/// `what` names a field or a function in backquotes, or an operand.
#[cold]
pub(super) fn expected(what: &str, wanted: &str, value: &Value) -> ApiError {
    let error = ApiError::new(format!("{what} must be {wanted}, not {}", describe(value)));
    let vector = wanted.contains("vector");
    match value {
        Value::Nil => error.hint("a name that is misspelt, or not yet given a value, is nil"),
        Value::Table(_) if vector => {
            error.hint("write `vec3(x, y, z)` or `vec2(x, y)` for a vector, and `rgb(r, g, b)` for a colour")
        }
        Value::String(_) if vector => error.hint("a colour is written \"#rrggbb\", with alpha in a field of its own"),
        Value::Integer(_) | Value::Number(_) if vector && what.contains("color") => {
            error.hint("write a colour as \"#ff8000\", in quotes, or as `rgb(255, 128, 0)`")
        }
        Value::Integer(_) | Value::Number(_) if vector => error.hint("write `vec3(x, y, z)`"),
        _ => error,
    }
}

impl State {
    /// `None` if it is no number, vector, colour or formula.
    #[inline(always)]
    pub(super) fn try_val(&mut self, value: &Value) -> Result<Option<Val>, ApiError> {
        match *value {
            Value::Number(number) => Ok(Some(number.into())),
            Value::Vector(v) => Ok(Some(Vec3::new(v.x(), v.y(), v.z()).as_dvec3().into())),
            _ => self.try_other(value),
        }
    }

    fn try_other(&mut self, value: &Value) -> Result<Option<Val>, ApiError> {
        Ok(match value {
            Value::String(text) => {
                parse_color(self.strings.read(text).as_bytes()).map(|rgb| Vec3::from(rgb).as_dvec3().into())
            }
            Value::UserData(data) => data.borrow::<Formula>().ok().map(|formula| self.accept(*formula)).transpose()?,
            other => plain_number(other).map(Val::from),
        })
    }

    fn accept(&mut self, formula: Formula) -> Result<Val, ApiError> {
        match self.tracing.formulas.get_mut(formula.id) {
            Some((_, read)) if formula.generation == self.tracing.generation => *read = true,
            _ => {
                let error = ApiError::new("a formula was kept from an earlier run of a particle function");
                return Err(error.hint("declare its variable with `local` inside the function"));
            }
        }
        Ok(formula.val)
    }

    #[inline(always)]
    pub(super) fn val(&mut self, value: &Value, what: &str) -> Result<Val, ApiError> {
        self.try_val(value)?.ok_or_else(|| expected(what, "a number or a vector", value))
    }

    #[inline(always)]
    pub(super) fn number(&mut self, value: &Value, what: &str) -> Result<Term, ApiError> {
        match self.try_val(value)? {
            Some(Val::Number(term)) => Ok(term),
            _ => Err(expected(what, "a number", value)),
        }
    }

    #[inline(always)]
    pub(super) fn vector(&mut self, value: &Value, what: &str) -> Result<Triple, ApiError> {
        match self.try_val(value)? {
            Some(Val::Vector(terms)) => Ok(terms),
            _ => Err(expected(what, "a vector", value)),
        }
    }

    /// A plain, finite number or vector, and whether it is a vector.
    pub(super) fn finite(&mut self, value: &Value, what: &str) -> Result<(DVec3, bool), ApiError> {
        let val = self.val(value, what)?;
        let plain = val.plain().filter(|plain| plain.as_vec3().is_finite());
        Ok((plain.ok_or_else(|| ApiError::new(format!("{what} must be finite")))?, matches!(val, Val::Vector(_))))
    }

    pub(super) fn text(&mut self, value: &Value, what: &str) -> Result<Arc<str>, ApiError> {
        let Value::String(string) = value else { return Err(expected(what, "a string", value)) };
        let text = self.strings.read(string);
        if text.len() > LONGEST {
            return Err(ApiError::new(format!("{what} is longer than the limit of {LONGEST} bytes")));
        }
        Ok(text)
    }

    /// The meaning of one of a few words.
    pub(super) fn word<T: Copy>(&mut self, value: &Value, what: &str, words: &[(&str, T)]) -> Result<T, ApiError> {
        let text = self.text(value, what)?;
        let found = words.iter().find(|(word, _)| **word == *text).map(|&(_, meaning)| meaning);
        found.ok_or_else(|| {
            ApiError::new(format!("{what} cannot be \"{text}\"")).maybe(suggest(&text, words.iter().map(|word| word.0)))
        })
    }

    /// Calls `read` with each field of a table of options. It returns false for a field that it
    /// does not know, for which one of `names` is suggested.
    #[inline]
    pub(super) fn fields<S: AsRef<str>>(
        &mut self,
        table: &Table,
        owner: &str,
        names: impl IntoIterator<Item = S> + Clone,
        mut read: impl FnMut(&mut State, &str, &Value) -> Result<bool, ApiError>,
    ) -> mlua::Result<()> {
        super::fields::for_each(table, |name, value| {
            let Some(name) = name else {
                return Err(ApiError::new(format!("{owner} has a value with no name"))
                    .hint("write each as `name = value`")
                    .into());
            };
            let known = read(self, name, value).map_err(|error| error.in_field(name))?;
            if known {
                return Ok(());
            }
            Err(ApiError::new(format!("{owner} has no field `{name}`"))
                .maybe(suggest(name, names.clone()))
                .in_field(name)
                .into())
        })
    }

    /// A plain value if it is one, and otherwise a formula.
    pub(super) fn give(&mut self, lua: &Lua, val: Val) -> mlua::Result<Value> {
        match (val, val.plain()) {
            (Val::Number(_), Some(plain)) => return Ok(Value::Number(plain.x)),
            (Val::Vector(_), Some(plain)) => return Ok(vector(plain)),
            (_, None) => {}
        }
        let (id, limit) = (self.tracing.formulas.len(), self.limits.formula_nodes as usize);
        if id >= limit || self.tracing.graph.nodes().len() > limit.saturating_mul(NODES_PER_OPERATION) {
            let error = ApiError::new(format!("the traced function is over the `formula_nodes` limit of {limit}"));
            return Err(error.hint("a loop in a particle function repeats its formulas at every turn").into());
        }
        self.tracing.formulas.push((Site::here(lua), false));
        lua.create_any_userdata(Formula { val, generation: self.tracing.generation, id }).map(Value::UserData)
    }

    /// Says that they may well go unused, which is then no sign of a silent `if`.
    pub(super) fn excuse_last_formulas(&mut self, count: usize) {
        if self.mode == Mode::Trace {
            self.tracing.formulas.iter_mut().rev().take(count).for_each(|(_, read)| *read = true);
        }
    }

    pub(super) fn give_table<S: AsRef<str>>(
        &mut self,
        lua: &Lua,
        vals: impl Iterator<Item = (S, Val)>,
    ) -> mlua::Result<Table> {
        let (table, before) = (lua.create_table()?, self.tracing.formulas.len());
        for (name, val) in vals {
            table.raw_set(name.as_ref(), self.give(lua, val)?)?;
        }
        self.excuse_last_formulas(self.tracing.formulas.len() - before);
        Ok(table)
    }
}

pub(super) fn vector(v: DVec3) -> Value {
    Value::Vector(Vector::new(v.x as f32, v.y as f32, v.z as f32))
}

pub(super) fn table<'a>(value: &'a Value, what: &str) -> Result<&'a Table, ApiError> {
    value.as_table().ok_or_else(|| expected(what, "a table", value))
}

pub(super) fn boolean(value: &Value, what: &str) -> Result<bool, ApiError> {
    value.as_boolean().ok_or_else(|| expected(what, "true or false", value))
}

/// A plain number from `least` to `most`.
pub(super) fn bounded(value: &Value, what: &str, least: f64, most: f64) -> Result<f64, ApiError> {
    let number = plain_number(value).ok_or_else(|| expected(what, "a plain number", value))?;
    if (least..=most).contains(&number) {
        Ok(number)
    } else {
        Err(expected(what, &range_text(least, most, number), value))
    }
}

pub(super) fn whole(value: &Value, what: &str, least: u32, most: u32) -> Result<u32, ApiError> {
    match bounded(value, what, least.into(), most.into())? {
        number if number.fract() == 0.0 => Ok(number as u32),
        _ => Err(expected(what, "a whole number", value)),
    }
}

/// Seconds, a range of them as `{ min, max }`, or `math.huge`.
pub(super) fn life(value: &Value) -> Result<[f32; 2], ApiError> {
    if plain_number(value) == Some(f64::INFINITY) {
        return Ok([ENDLESS; 2]);
    }
    let seconds = |value: &Value| match bounded(value, "`life`", 0.0, MAX_LIFE.into()) {
        Ok(seconds) => Ok(seconds as f32),
        Err(error) if plain_number(value) > Some(0.0) => Err(error.hint("`life = math.huge` lasts until the end")),
        Err(error) => Err(error),
    };
    let Value::Table(range) = value else { return seconds(value).map(|seconds| [seconds; 2]) };
    let end = |place: i32, name: &str| match range.raw_get(place).unwrap_or(Value::Nil) {
        Value::Nil => seconds(&range.raw_get(name).unwrap_or(Value::Nil)),
        given => seconds(&given),
    };
    let (a, b) = (end(1, "min")?, end(2, "max")?);
    Ok([a.min(b), a.max(b)])
}
