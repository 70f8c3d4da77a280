//! `effect:emitter(…)`.

use mlua::{Lua, Table, Value};

use super::api_error::ApiError;
use super::context::particle_fields;
use super::convert::{self, boolean, bounded, expected, table};
use super::declaration::{Attr, EmitterDeclaration, Sort, SpawnRate};
use super::declare::{MOST, named_entries, read_layer};
use super::methods::EMIT_FIELDS;
use super::site::Site;
use super::state::{Mode, State};
use crate::formula::inputs::{ATTR_SLOTS, ENDLESS};
use crate::formula::random::derive;

const EMITTER_FIELDS: [&str; 12] =
    ["rate", "burst", "life", "prewarm", "stagger", "attrs", "layer", "sort", "essential", "init", "update", "history"];
/// Seconds.
const MAX_HISTORY: f64 = 60.0;

pub(super) fn add_emitter(
    lua: &Lua,
    state: &mut State,
    (effect, name, options, function): (Value, Value, Value, Value),
) -> mlua::Result<()> {
    const USAGE: &str = "write `my_effect:emitter(\"name\", { rate = 100, life = 2 }, function(p, fx) … end)`";
    if state.mode != Mode::Load {
        return Err(ApiError::new("emitters are declared as the file loads, outside any callback").into());
    }
    if !effect.is_table() {
        return Err(ApiError::new("`emitter` is a method, called with a colon").hint(USAGE).into());
    }
    let name = state.text(&name, "the emitter's name").map_err(|error| error.hint(USAGE))?;
    let options = table(&options, "the emitter's options").map_err(|error| error.hint(USAGE))?;
    let function =
        function.as_function().ok_or_else(|| expected("the particle function", "a function", &function).hint(USAGE))?;
    let emitters = &state.loading.draft.declaration.emitters;
    if emitters.iter().any(|emitter| emitter.name == name) {
        return Err(ApiError::new(format!("there is already an emitter `{name}`")).into());
    }
    if emitters.len() >= MOST {
        return Err(ApiError::new(format!("an effect has at most {MOST} emitters")).into());
    }

    let mut emitter = EmitterDeclaration {
        stream: derive(0, name.as_bytes()),
        name,
        rate: SpawnRate::PerSecond(0.0),
        burst: 0,
        life: [1.0; 2],
        prewarm: false,
        stagger: false,
        layer: state.loading.draft.declaration.layer,
        sort: Sort::Never,
        essential: false,
        is_stateful: false,
        history: None,
        attrs: Vec::new(),
        defaults: [0.0; ATTR_SLOTS],
        site: Site::here(lua),
    };
    let (mut rate, mut attrs, mut init, mut update) = (None, None, None, None);
    state.fields(options, "`emitter`", EMITTER_FIELDS, |_, name, value| {
        match (name, value) {
            ("rate", Value::Function(function)) => (emitter.rate, rate) = (SpawnRate::Function, Some(function.clone())),
            ("rate", _) => emitter.rate = SpawnRate::PerSecond(bounded(value, "`rate`", 0.0, 1e18)?),
            ("burst", _) => emitter.burst = bounded(value, "`burst`", 0.0, 1e18)? as u32,
            ("life", _) => emitter.life = convert::life(value)?,
            ("prewarm", _) => emitter.prewarm = boolean(value, "`prewarm`")?,
            ("stagger", _) => emitter.stagger = boolean(value, "`stagger`")?,
            ("layer", _) => emitter.layer = read_layer(value)?,
            ("sort", Value::Boolean(on)) => emitter.sort = if *on { Sort::Emitter } else { Sort::Never },
            ("sort", Value::String(word)) if *word == "scene" => emitter.sort = Sort::Scene,
            ("sort", _) => return Err(expected("`sort`", "true, false or \"scene\"", value)),
            ("essential", _) => emitter.essential = boolean(value, "`essential`")?,
            ("init", Value::Function(function)) => init = Some(function.clone()),
            ("update", Value::Function(function)) => update = Some(function.clone()),
            ("init" | "update", _) => return Err(expected(&format!("`{name}`"), "a function", value)),
            ("history", _) => emitter.history = Some(bounded(value, "`history`", 0.0, MAX_HISTORY)?),
            ("attrs", _) => attrs = Some(table(value, "`attrs`")?.clone()),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    if emitter.prewarm && emitter.life[1] == ENDLESS {
        return Err(ApiError::new("an endless `life` cannot be prewarmed")
            .hint("use a `burst`")
            .in_field("prewarm")
            .into());
    }
    if emitter.history.is_some() && init.is_none() {
        let error = ApiError::new("`history` is of `p.state`, so the emitter needs an `init`");
        return Err(error
            .hint("a particle with no state needs none: call your function with an earlier age")
            .in_field("history")
            .into());
    }
    emitter.is_stateful = init.is_some() || update.is_some();
    read_attrs(state, attrs.as_ref(), &mut emitter)?;
    state.loading.draft.functions.simulations.push([init, update]);
    state.loading.draft.declaration.emitters.push(emitter);
    state.loading.draft.functions.particles.push(function.clone());
    state.loading.draft.functions.rates.push(rate);
    Ok(())
}

fn read_attrs(state: &mut State, attrs: Option<&Table>, emitter: &mut EmitterDeclaration) -> mlua::Result<()> {
    let most = (state.limits.attrs as usize).min(ATTR_SLOTS / 3);
    for (name, default) in named_entries(state, attrs, "`attrs`", most)? {
        if particle_fields().chain(EMIT_FIELDS).any(|taken| taken == name) {
            return Err(ApiError::new(format!("an attr cannot be called `{name}`, which has a meaning already"))
                .hint("rename it, here and wherever it is set or read")
                .in_field(&name)
                .into());
        }
        let (value, kind) = state.finite(&default, "an attr's default").map_err(|error| error.in_field(&name))?;
        let attr = Attr { name: name.into(), slot: emitter.attrs.last().map_or(0, |last| last.slots().end), kind };
        emitter.defaults[attr.slots()].copy_from_slice(&value.as_vec3().to_array()[..attr.slots().len()]);
        emitter.attrs.push(attr);
    }
    Ok(())
}
