//! `effect { … }` and `effect:emitter(…)`.

use std::sync::Arc;

use mlua::{Lua, Table, Value};

use super::context::PARTICLE_FIELDS;
use super::convert::{self, boolean, bounded, expected, plain_number, table};
use super::declaration::{Attr, BirthRate, Declaration, EmitterDeclaration, Sort, StateEntry};
use super::fault::Fault;
use super::methods::EMIT_FIELDS;
use super::site::Site;
use super::sources::Sources;
use super::state::{Draft, Functions, Mode, SharedState, State};
use crate::diagnostic::{Diagnostic, nearest};
use crate::formula::inputs::{ATTR_SLOTS, ENDLESS};
use crate::formula::random::derive;
use crate::param::{Param, ParamKind};
use crate::value::Value as Data;

pub(super) const EFFECT_FIELDS: [&str; 8] =
    ["about", "params", "state", "tick", "duration", "linger", "layer", "catch_up"];
pub(super) const EMITTER_FIELDS: [&str; 9] =
    ["rate", "burst", "life", "prewarm", "stagger", "attrs", "layer", "sort", "essential"];
pub(super) const PARAM_FIELDS: [&str; 5] = ["default", "min", "max", "choices", "about"];
const CALLBACKS: [&str; 3] = ["init", "update", "draw"];
/// Seconds.
const SHORTEST_TICK: f64 = 0.001;
/// Of emitters, of params, of entries of `state`, and of one param's choices.
const MOST: usize = 64;

pub(super) fn install(lua: &Lua, state: &SharedState) -> mlua::Result<()> {
    let methods = lua.create_table_from([("emitter", state.function(lua, add_emitter)?)])?;
    let metatable = lua.create_table_from([("__index", methods)])?;
    let effect = state.function(lua, move |lua, state, options: Value| {
        if state.mode != Mode::Load || state.loading.draft.object.is_some() {
            return Err(Fault::new("a file declares one effect, as it loads").into());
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
        table(options, "the argument of `effect`").map_err(|fault| fault.hint("write `effect { about = \"…\" }`"))?;
    let (mut params, mut first_state) = (None, None);
    state.fields(options, "`effect`", EFFECT_FIELDS, |_, name, value| {
        match name {
            "about" => effect.about = prose(value)?,
            "params" => params = Some(table(value, "`params`")?.clone()),
            "state" => first_state = Some(table(value, "`state`")?.clone()),
            "tick" => effect.tick = bounded(value, "`tick`", SHORTEST_TICK, 1e6)?,
            "duration" => {
                effect.duration =
                    Some(bounded(value, "`duration`", 0.0, f64::INFINITY)?).filter(|time| time.is_finite())
            }
            "linger" => effect.linger = bounded(value, "`linger`", 0.0, 1e6)?,
            "catch_up" => effect.catch_up = Some(bounded(value, "`catch_up`", 0.0, 1e6)?),
            "layer" => effect.layer = read_layer(value)?,
            _ if CALLBACKS.contains(&name) => {
                let fault = Fault::new(format!("`{name}` is not an option of `effect`"));
                return Err(fault.hint(&format!("define it afterwards, as `function my_effect.{name}(fx) … end`")));
            }
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    for (name, value) in named_entries(state, params.as_ref(), "`params`", MOST)? {
        effect.params.push(read_param(state, &name, &value)?);
    }
    for (name, value) in named_entries(state, first_state.as_ref(), "`state`", MOST)? {
        if state.try_val(&value)?.is_some() {
            let (default, is_vector) =
                state.finite(&value, "an entry of `state`").map_err(|fault| fault.in_field(&name))?;
            effect.state.push(StateEntry { name, default, is_vector });
        }
    }
    state.first_state = first_state;
    Ok(effect)
}

/// Never −0, which would sort below 0.
fn read_layer(value: &Value) -> Result<f64, Fault> {
    Ok(bounded(value, "`layer`", -1e9, 1e9)? + 0.0)
}

fn prose(value: &Value) -> Result<String, Fault> {
    let text = value.as_string().ok_or_else(|| expected("`about`", "a string", value))?;
    Ok(text.to_string_lossy().chars().take(1000).map(|c| if c.is_control() { ' ' } else { c }).collect())
}

/// In order of name, since Lua does not keep the order that they were written in.
fn named_entries(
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
                Err(Fault::new(format!("{owner} is over its limit of {most}")))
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
        (None, Value::Vector(v), _) => (ParamKind::Vector, Data::Vector([v.x(), v.y(), v.z()])),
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
        Fault::new(format!("the default is not allowed: {why}")).maybe(hint).in_field(name)
    })?;
    Ok(param)
}

fn read_choices(state: &mut State, value: &Value) -> Result<Vec<String>, Fault> {
    let words = table(value, "`choices`")?.sequence_values::<Value>().take(MOST + 1).flatten();
    let choices: Vec<String> =
        words.map(|word| state.text(&word, "a choice").map(|word| word.to_string())).collect::<Result<_, _>>()?;
    if (1..=MOST).contains(&choices.len()) {
        Ok(choices)
    } else {
        Err(Fault::new(format!("`choices` lists from 1 to {MOST} words")))
    }
}

fn add_emitter(
    lua: &Lua,
    state: &mut State,
    (effect, name, options, function): (Value, Value, Value, Value),
) -> mlua::Result<()> {
    const USAGE: &str = "write `my_effect:emitter(\"name\", { rate = 100, life = 2 }, function(p, fx) … end)`";
    if state.mode != Mode::Load {
        return Err(Fault::new("emitters are declared as the file loads, outside any callback").into());
    }
    if !effect.is_table() {
        return Err(Fault::new("`emitter` is a method, called with a colon").hint(USAGE).into());
    }
    let name = state.text(&name, "the emitter's name").map_err(|fault| fault.hint(USAGE))?;
    let options = table(&options, "the emitter's options").map_err(|fault| fault.hint(USAGE))?;
    let function =
        function.as_function().ok_or_else(|| expected("the particle function", "a function", &function).hint(USAGE))?;
    let emitters = &state.loading.draft.declaration.emitters;
    if emitters.iter().any(|emitter| emitter.name == name) {
        return Err(Fault::new(format!("there is already an emitter `{name}`")).into());
    }
    if emitters.len() >= MOST {
        return Err(Fault::new(format!("an effect has at most {MOST} emitters")).into());
    }

    let mut emitter = EmitterDeclaration {
        stream: derive(0, name.as_bytes()),
        name,
        rate: BirthRate::PerSecond(0.0),
        burst: 0,
        life: [1.0; 2],
        prewarm: false,
        stagger: false,
        layer: state.loading.draft.declaration.layer,
        sort: Sort::Never,
        essential: false,
        attrs: Vec::new(),
        defaults: [0.0; ATTR_SLOTS],
        site: Site::here(lua),
    };
    let (mut rate, mut attrs) = (None, None);
    state.fields(options, "`emitter`", EMITTER_FIELDS, |_, name, value| {
        match (name, value) {
            ("rate", Value::Function(function)) => (emitter.rate, rate) = (BirthRate::Function, Some(function.clone())),
            ("rate", _) => emitter.rate = BirthRate::PerSecond(bounded(value, "`rate`", 0.0, 1e18)?),
            ("burst", _) => emitter.burst = bounded(value, "`burst`", 0.0, 1e18)? as u32,
            ("life", _) => emitter.life = convert::life(value)?,
            ("prewarm", _) => emitter.prewarm = boolean(value, "`prewarm`")?,
            ("stagger", _) => emitter.stagger = boolean(value, "`stagger`")?,
            ("layer", _) => emitter.layer = read_layer(value)?,
            ("sort", Value::Boolean(on)) => emitter.sort = if *on { Sort::Emitter } else { Sort::Never },
            ("sort", Value::String(word)) if *word == "scene" => emitter.sort = Sort::Scene,
            ("sort", _) => return Err(expected("`sort`", "true, false or \"scene\"", value)),
            ("essential", _) => emitter.essential = boolean(value, "`essential`")?,
            ("attrs", _) => attrs = Some(table(value, "`attrs`")?.clone()),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    if emitter.prewarm && emitter.life[1] == ENDLESS {
        return Err(Fault::new("an endless `life` cannot be prewarmed")
            .hint("use a `burst`")
            .in_field("prewarm")
            .into());
    }
    read_attrs(state, attrs.as_ref(), &mut emitter)?;
    state.loading.draft.declaration.emitters.push(emitter);
    state.loading.draft.functions.particles.push(function.clone());
    state.loading.draft.functions.rates.push(rate);
    Ok(())
}

fn read_attrs(state: &mut State, attrs: Option<&Table>, emitter: &mut EmitterDeclaration) -> mlua::Result<()> {
    let most = (state.limits.attrs as usize).min(ATTR_SLOTS / 3);
    for (name, default) in named_entries(state, attrs, "`attrs`", most)? {
        if PARTICLE_FIELDS.iter().chain(&EMIT_FIELDS).any(|taken| *taken == name) {
            return Err(Fault::new(format!("an attr cannot be called `{name}`, which has a meaning already"))
                .in_field(&name)
                .into());
        }
        let (value, is_vector) = state.finite(&default, "an attr's default").map_err(|fault| fault.in_field(&name))?;
        let attr = Attr { name: name.into(), slot: emitter.attrs.last().map_or(0, |last| last.slots().end), is_vector };
        emitter.defaults[attr.slots()].copy_from_slice(&value.as_vec3().to_array()[..attr.slots().len()]);
        emitter.attrs.push(attr);
    }
    Ok(())
}

/// Checks what the file returned, and collects its callbacks.
pub(super) fn finish(
    state: &SharedState,
    returned: &Value,
    path: &str,
    sources: &Sources,
) -> mlua::Result<(Arc<Declaration>, Functions)> {
    let state = &mut *state.lock();
    let Draft { object, declaration, mut functions } = std::mem::take(&mut state.loading.draft);
    let Some(object) = object.filter(|object| returned.as_table() == Some(object)) else {
        let fault = Fault::new("the file does not return an effect").at(sources.last_line(path));
        return Err(fault.hint("start with `local my_effect = effect { … }` and end with `return my_effect`").into());
    };
    object.for_each(|key: Value, value: Value| {
        let Value::String(key) = &key else { return Ok(()) };
        let name = state.words.read(key);
        let site = value.as_function().map(Site::of).filter(|site| site.line > 0);
        let slot = match &*name {
            "init" => &mut functions.init,
            "update" => &mut functions.update,
            "draw" => &mut functions.draw,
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
        if let Some(site) = site.filter(|site| sources.line(site).contains(&format!(":{name}(fx"))) {
            let fault = Fault::new(format!("`{name}` is not a method")).at(site);
            return Err(fault.hint(&format!("write `.{name}(fx`, with a dot")).into());
        }
        *slot = Some(
            value
                .as_function()
                .ok_or_else(|| expected(&format!("`{name}`"), "a function", &value).in_field(&name))?
                .clone(),
        );
        Ok(())
    })?;
    state.declaration = Arc::new(declaration);
    Ok((state.declaration.clone(), functions))
}
