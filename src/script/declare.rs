//! `effect { … }`, and what the file returns.

use std::sync::Arc;

use mlua::{Function, Lua, Table, Value};

use super::api_error::ApiError;
use super::convert::{boolean, bounded, expected, plain_number, plain_vector, table};
use super::declaration::{Declaration, StateEntry};
use super::modules::File;
use super::pairs;
use super::site::Site;
use super::sources::Sources;
use super::state::{Draft, Functions, Mode, SharedState, State};
use crate::diagnostic::{Diagnostic, nearest};
use crate::param::{Param, ParamKind};
use crate::value::Value as Data;

pub(super) const EFFECT_FIELDS: [&str; 10] =
    ["about", "params", "state", "tick", "duration", "linger", "layer", "catch_up", "radius", "follows_weather"];
pub(super) const PARAM_FIELDS: [&str; 5] = ["default", "min", "max", "choices", "about"];
const CALLBACKS: [&str; 4] = ["init", "update", "draw", "environment"];
/// Seconds.
const MIN_TICK: f64 = 0.001;
/// Of emitters, of params, of entries of `state`, and of one param's choices.
pub(super) const MOST: usize = 64;

/// `add_emitter` becomes the method `emitter`.
pub(super) fn install(lua: &Lua, state: &SharedState, add_emitter: Function) -> mlua::Result<()> {
    let methods = lua.create_table_from([("emitter", add_emitter)])?;
    let metatable = lua.create_table_from([("__index", methods)])?;
    let effect = state.function(lua, move |lua, state, options: Value| {
        if state.mode != Mode::Load || state.loading.draft.object.is_some() {
            return Err(ApiError::new("a file declares one effect, as it loads").into());
        }
        state.loading.draft.declaration = read_effect(state, &options)?;
        let object = lua.create_table()?;
        object.set_metatable(Some(metatable.clone()))?;
        state.loading.draft.object = Some(object.clone());
        Ok(object)
    })?;
    lua.globals().set("effect", effect)
}

fn read_effect(state: &mut State, options: &Value) -> mlua::Result<Declaration> {
    let mut effect = Declaration { tick: 1.0 / 60.0, ..Declaration::default() };
    let options =
        table(options, "the argument of `effect`").map_err(|error| error.hint("write `effect { about = \"…\" }`"))?;
    let (mut params, mut first_state) = (None, None);
    state.fields(options, "`effect`", EFFECT_FIELDS, |_, name, value| {
        match name {
            "about" => effect.about = prose(value)?,
            "params" => params = Some(table(value, "`params`")?.clone()),
            "state" => first_state = Some(table(value, "`state`")?.clone()),
            "tick" => effect.tick = bounded(value, "`tick`", MIN_TICK, 1e6)?,
            "duration" => {
                effect.duration =
                    Some(bounded(value, "`duration`", 0.0, f64::INFINITY)?).filter(|time| time.is_finite())
            }
            "linger" => effect.linger = bounded(value, "`linger`", 0.0, 1e6)?,
            "catch_up" => effect.catch_up = Some(bounded(value, "`catch_up`", 0.0, 1e6)?),
            "radius" => effect.radius = Some(bounded(value, "`radius`", 0.0, 1e6)?),
            "follows_weather" => effect.follows_weather = boolean(value, "`follows_weather`")?,
            "layer" => effect.layer = read_layer(value)?,
            _ if CALLBACKS.contains(&name) => {
                let error = ApiError::new(format!("`{name}` is not an option of `effect`"));
                return Err(error.hint(&format!("define it afterwards, as `function my_effect.{name}(fx) … end`")));
            }
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    for (name, value) in named_entries(state, params.as_ref(), "`params`", MOST)? {
        effect.params.push(read_param(state, &name, &value)?);
        let default = value.as_table().map_or(Ok(value.clone()), |options| options.raw_get("default"))?;
        effect.pair_params.extend(pairs::of(&default).map(|_| name));
    }
    for (name, value) in named_entries(state, first_state.as_ref(), "`state`", MOST)? {
        if value.is_boolean() || state.try_val(&value)?.is_some() {
            let (default, kind) = state.finite(&value, "an entry of `state`").map_err(|error| error.in_field(&name))?;
            effect.state.push(StateEntry { name, default, kind });
        }
    }
    if !state.is_repeating {
        state.first_state = first_state;
    }
    Ok(effect)
}

/// Never −0, which would sort below 0.
pub(super) fn read_layer(value: &Value) -> Result<f64, ApiError> {
    Ok(bounded(value, "`layer`", -1e9, 1e9)? + 0.0)
}

fn prose(value: &Value) -> Result<String, ApiError> {
    let text = value.as_string().ok_or_else(|| expected("`about`", "a string", value))?;
    Ok(text.to_string_lossy().chars().take(1000).map(|c| if c.is_control() { ' ' } else { c }).collect())
}

/// In order of name, since Lua does not keep the order that they were written in.
pub(super) fn named_entries(
    state: &mut State,
    table: Option<&Table>,
    owner: &str,
    most: usize,
) -> mlua::Result<Vec<(String, Value)>> {
    let mut entries = Vec::new();
    if let Some(table) = table {
        state.fields(table, owner, [""; 0], |_, name, value| {
            entries.push((name.to_owned(), value.clone()));
            if entries.len() > most {
                Err(ApiError::new(format!("{owner} is over its limit of {most}")))
            } else {
                Ok(true)
            }
        })?;
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}

fn read_param(state: &mut State, name: &str, declared: &Value) -> mlua::Result<Param> {
    let (mut default, mut about, mut choices) = (Value::Nil, String::new(), None);
    let (mut min, mut max) = (f64::NEG_INFINITY, f64::INFINITY);
    match declared {
        Value::Table(options) => {
            state.fields(options, &format!("the param `{name}`"), PARAM_FIELDS, |state, field, value| {
                match field {
                    "default" => default = value.clone(),
                    "min" => min = bounded(value, "`min`", f64::NEG_INFINITY, f64::INFINITY)?,
                    "max" => max = bounded(value, "`max`", f64::NEG_INFINITY, f64::INFINITY)?,
                    "about" => about = prose(value)?,
                    "choices" => choices = Some(read_choices(state, value)?),
                    _ => return Ok(false),
                }
                Ok(true)
            })?
        }
        bare => default = bare.clone(),
    }
    let (kind, default) = match (choices, &default, plain_number(&default)) {
        (Some(choices), Value::Nil, _) => (ParamKind::Choice(choices.clone()), choices[0].as_str().into()),
        (Some(choices), word, _) => (ParamKind::Choice(choices), (*state.text(word, "a choice's default")?).into()),
        (None, _, Some(number)) => (ParamKind::Number { min, max }, Data::Number(number)),
        (None, Value::Boolean(on), _) => (ParamKind::Bool, Data::Bool(*on)),
        _ if let Some(vector) = plain_vector(&default) => (ParamKind::Vector, Data::Vector(vector.into())),
        (None, Value::String(_), _) => (ParamKind::Color, (*state.text(&default, "a colour")?).into()),
        (None, other, _) => {
            let wanted = "a number, a vector, a colour or a boolean";
            return Err(expected(&format!("the `default` of param `{name}`"), wanted, other).in_field(name).into());
        }
    };
    let mut param = Param { name: name.into(), about, kind, default };
    param.default = param.accept(&param.default).map_err(|why| {
        let is_word =
            matches!(&param.default, Data::Text(text) if param.kind == ParamKind::Color && !text.starts_with('#'));
        let hint = is_word.then(|| "for a word, list the `choices = { … }`".to_owned());
        ApiError::new(format!("the default is not allowed: {why}")).maybe(hint).in_field(name)
    })?;
    Ok(param)
}

fn read_choices(state: &mut State, value: &Value) -> Result<Vec<String>, ApiError> {
    let words = table(value, "`choices`")?.sequence_values::<Value>().take(MOST + 1).flatten();
    let choices: Vec<String> =
        words.map(|word| state.text(&word, "a choice").map(|word| word.to_string())).collect::<Result<_, _>>()?;
    if (1..=MOST).contains(&choices.len()) {
        Ok(choices)
    } else {
        Err(ApiError::new(format!("`choices` lists from 1 to {MOST} words")))
    }
}

/// Checks what the file returned, and collects its callbacks.
pub(super) fn finish(
    state: &SharedState,
    returned: &Value,
    files: &[File],
    sources: &Sources,
) -> mlua::Result<Functions> {
    let state = &mut *state.lock();
    let Draft { object, declaration, mut functions, cached } = std::mem::take(&mut state.loading.draft);
    let Some(object) = object.filter(|object| returned.as_table() == Some(object)) else {
        let error = ApiError::new("the file does not return an effect").at(sources.last_line());
        return Err(error.hint("start with `local my_effect = effect { … }` and end with `return my_effect`").into());
    };
    object.for_each(|key: Value, value: Value| {
        let Value::String(key) = &key else { return Ok(()) };
        let name = state.strings.read(key);
        let site = value.as_function().map(Site::of).filter(|site| site.line > 0);
        let slot = match &*name {
            "init" => &mut functions.init,
            "update" => &mut functions.update,
            "draw" => &mut functions.draw,
            "environment" if value.is_function() => &mut functions.environment,
            _ => {
                if let Some((meant, site)) =
                    nearest(&name, CALLBACKS).filter(|meant| name.len() <= meant.len() + 1).zip(site)
                {
                    let warning =
                        Diagnostic::warning("", &format!("`{name}` is not a callback, so it is never called"));
                    state.notes.warn(site, "callback", || warning.hint(format!("did you mean `{meant}`?")));
                }
                return Ok(());
            }
        };
        let method = (name.to_string(), site.as_ref().map_or(0, |site| site.line));
        let is_method = |site: &Site| {
            files.iter().any(|file| file.path == site.file && file.outline().methods_taking_fx.contains(&method))
        };
        if let Some(site) = site.filter(is_method) {
            let error = ApiError::new(format!("`{name}` is not a method")).at(site);
            return Err(error.hint(&format!("write `.{name}(fx`, with a dot")).into());
        }
        *slot = Some(
            value
                .as_function()
                .ok_or_else(|| expected(&format!("`{name}`"), "a function", &value).in_field(&name))?
                .clone(),
        );
        Ok(())
    })?;
    state.declaration = Arc::new(Declaration { cached, ..declaration });
    Ok(functions)
}
