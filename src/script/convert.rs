//! Between Lua values and numbers, vectors and formulas.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};
use mlua::{Lua, Table, Value, Vector};

use super::api_error::ApiError;
use super::pairs;
use super::state::State;
use super::strings::LONGEST;
use crate::diagnostic::{range_text, suggest};
use crate::formula::graph::{Term, ZERO};
use crate::formula::inputs::{ENDLESS, MAX_LIFE};
use crate::formula::library::{Triple, Val, ValKind};
use crate::formula::op::Op;
use crate::value::parse_color;

/// The most nodes that one call of the API adds, on average, before a trace is refused.
const NODES_PER_OPERATION: usize = 16;

/// A number or vector that is not known until a particle is drawn. Luau's errors name the type.
#[derive(Clone, Copy)]
pub(super) struct Formula {
    val: Val,
    generation: u32,
    /// Whether 0 counts as false, as for what `above` and `below` give.
    is_test: bool,
}

impl Formula {
    pub(super) fn is_test(value: &Value) -> bool {
        value.as_userdata().is_some_and(|data| data.borrow::<Formula>().is_ok_and(|formula| formula.is_test))
    }
}

pub(super) const NIL_HINT: &str =
    "look for a misspelt field, or for a variable that an `if` with no `else` leaves without a value";

pub(super) fn stale_formula() -> ApiError {
    ApiError::new("a formula was kept from an earlier run of a traced function")
        .hint("keep it in a `local` inside the function, and change no table that was made outside")
}

/// A `vec3`, or a `vec2` with a z of 0.
pub(super) fn plain_vector(value: &Value) -> Option<Vec3> {
    match value {
        Value::Vector(v) => Some(Vec3::new(v.x(), v.y(), v.z())),
        other => pairs::of(other).map(|pair| pair.extend(0.0)),
    }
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
            Ok(_) => "a formula for a vector".into(),
            Err(_) if pairs::of(value).is_some() => "a `vec2`".into(),
            Err(_) => "an object".into(),
        },
        Value::Table(table) if is_choice(table) => "a value whose type differs from one particle to another".into(),
        Value::LightUserData(_) => "a texture".into(),
        Value::Error(_) => "an error".into(),
        other => format!("a {}", other.type_name()),
    }
}

fn is_choice(table: &Table) -> bool {
    table.metatable().is_some_and(|metatable| metatable.raw_get::<String>("__name").is_ok_and(|name| name == "Choice"))
}

/// `what` names a field or a function in backquotes, or an operand.
#[cold]
pub(super) fn expected(what: &str, wanted: &str, value: &Value) -> ApiError {
    let error = ApiError::new(format!("{what} must be {wanted}, not {}", describe(value)));
    let vector = wanted.contains("vector");
    match value {
        Value::Nil => error.hint(NIL_HINT),
        Value::Table(table) if is_choice(table) => error.hint("give it a value of that type in every branch"),
        Value::Boolean(_) if wanted.contains("number") => {
            error.hint("to make a number of a test, write `test and 1 or 0`")
        }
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
        match value {
            Value::String(text) => {
                Ok(parse_color(self.strings.read(text).as_bytes()).map(|rgb| Vec3::from(rgb).as_dvec3().into()))
            }
            Value::Table(_) if self.is_traced() => self.collapse(value, None),
            other => Ok(self.unmasked_val(other)?.map(|val| self.narrow(val))),
        }
    }

    /// A number, a vector or a formula, as it is for all particles.
    pub(super) fn unmasked_val(&self, value: &Value) -> Result<Option<Val>, ApiError> {
        if let Some(pair) = pairs::of(value) {
            return Ok(Some(Val::Pair(pair.as_dvec2().to_array().map(Term::Plain))));
        }
        match value.as_userdata().and_then(|data| data.borrow::<Formula>().ok()) {
            Some(formula) if formula.generation != self.tracing.generation => Err(stale_formula()),
            Some(formula) => Ok(Some(formula.val)),
            None => Ok(plain_number(value).map(Val::from).or_else(|| Some(plain_vector(value)?.as_dvec3().into()))),
        }
    }

    /// What it is for the particles in the mask.
    pub(super) fn narrow(&mut self, val: Val) -> Val {
        val.kind().val(|axis| self.tracing.conditions.narrow(val.spread()[axis], self.tracing.mask))
    }

    /// What an attr or an entry of some state can hold.
    pub(super) fn any_kind(&mut self, value: &Value, what: &str) -> Result<(ValKind, Val), ApiError> {
        if let Some(holds) = self.try_condition(value)? {
            return Ok((ValKind::Boolean, Val::Number(self.tracing.conditions.term(&mut self.tracing.graph, holds))));
        }
        let val = self.try_val(value)?.ok_or_else(|| expected(what, "a number, a vector or a boolean", value))?;
        Ok((val.kind(), val))
    }

    /// A value for what was declared to be of this kind.
    pub(super) fn of_kind(&mut self, kind: ValKind, value: &Value, what: &str) -> Result<Val, ApiError> {
        match self.any_kind(value, what) {
            Ok((found, val)) if found == kind || (kind.is_vector() && found.is_vector() && val.spread()[2] == ZERO) => {
                Ok(val)
            }
            Ok((ValKind::Vector, _)) if kind == ValKind::Pair => {
                Err(expected(what, kind.phrase(), value).hint("to give it a z, declare it with a `vec3`"))
            }
            Err(error) if value.is_userdata() => Err(error),
            _ => Err(expected(what, kind.phrase(), value)),
        }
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
            Some(pair @ Val::Pair(_)) => Ok(pair.spread()),
            _ => Err(expected(what, "a vector", value)),
        }
    }

    /// A plain, finite value, and its kind.
    pub(super) fn finite(&mut self, value: &Value, what: &str) -> Result<(DVec3, ValKind), ApiError> {
        let (kind, val) = self.any_kind(value, what)?;
        Ok((finite(val, what)?, kind))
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
            (Val::Number(_), Some(plain)) => Ok(Value::Number(plain.x)),
            (Val::Pair(_), Some(plain)) => pairs::to_lua(lua, plain.xy().as_vec2()),
            (Val::Vector(_), Some(plain)) => Ok(vector(plain)),
            (_, None) => self.give_formula(lua, val, false),
        }
    }

    /// A 0 or a 1, which a traced function can test. It stays a formula there, since Lua's own 0 is true.
    pub(super) fn give_test(&mut self, lua: &Lua, val: Val) -> mlua::Result<Value> {
        match val {
            Val::Number(_) if self.is_traced() => self.give_formula(lua, val, true),
            _ => self.give(lua, val),
        }
    }

    pub(super) fn give_as(&mut self, lua: &Lua, kind: ValKind, val: Val) -> mlua::Result<Value> {
        if kind != ValKind::Boolean {
            return self.give(lua, val);
        }
        // A particle's state is interpolated between its ticks.
        let test = self.graph().binary(Op::Below, 0.5.into(), val.spread()[0]);
        let holds = self.tracing.conditions.test(test);
        self.give_condition(lua, holds)
    }

    fn give_formula(&mut self, lua: &Lua, val: Val, is_test: bool) -> mlua::Result<Value> {
        let limit = self.limits.formula_nodes as usize;
        if self.tracing.formulas >= limit
            || self.tracing.graph.nodes().len() > limit.saturating_mul(NODES_PER_OPERATION)
        {
            let error = ApiError::new(format!("the traced function is over the `formula_nodes` limit of {limit}"));
            return Err(error.hint("a loop in a particle function repeats its formulas at every turn").into());
        }
        self.tracing.formulas += 1;
        lua.create_any_userdata(Formula { val, generation: self.tracing.generation, is_test }).map(Value::UserData)
    }
}

pub(super) fn finite(val: Val, what: &str) -> Result<DVec3, ApiError> {
    let plain = val.plain().filter(|plain| plain.as_vec3().is_finite());
    plain.ok_or_else(|| ApiError::new(format!("{what} must be finite")))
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
