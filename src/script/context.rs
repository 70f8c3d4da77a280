//! `fx`, its parts, and `p`. Each is one object that reads whichever instance or
//! particle is being run.

use mlua::{AnyUserData, Function, Lua, MetaMethod, UserDataFields, Value};

use super::api_error::ApiError;
use super::convert::expected;
use super::declaration::Attr;
use super::handles::ModelHandle;
use super::instance_state;
use super::state::{Mode, SharedState, State};
use super::uses::Use;
use crate::diagnostic::suggest;
use crate::formula::graph::{Term, ZERO};
use crate::formula::inputs::{Lookup, Shared, Varying};
use crate::formula::library::{Val, ValKind};
use crate::formula::op::Op;
use crate::param::ParamKind;
use crate::zone::OUTSIDE;

/// Names that one effect's traced functions can read.
const MAX_SIGNALS: usize = 64;

pub(super) struct Fx;
struct Params;
struct DeclaredState;
struct Signals;
struct Camera;
struct Zone;
struct ZoneSignals;
struct Particle;

#[rustfmt::skip]
pub(super) const FX_FIELDS: [&str; 42] = [
    "state", "params", "signals", "intensity", "time", "ticks", "remaining", "origin", "forward", "up", "right", "target",
    "past", "scale", "wind", "shift", "camera", "screen", "sun", "sunlight", "ambient", "emit", "event", "signal",
    "play", "set", "stop", "has_ground", "has_scenery", "shape", "sound", "hour", "day", "world_time", "quality",
    "has_sky", "is_synchronized", "zone", "flash_scale", "has_water", "after", "detail",
];
pub(super) const CAMERA_FIELDS: [&str; 8] = ["pos", "focus", "forward", "right", "up", "velocity", "pixel", "scroll"];
const ZONE_FIELDS: [&str; 3] = ["pos", "radius", "signals"];
pub(super) const PARTICLE_FIELDS: [&str; 7] = ["age", "life", "t", "origin", "drift", "drift_at", "index"];
const POSE_FIELDS: [&str; 3] = ["forward", "up", "velocity"];
const STATE_FIELDS: [&str; 6] = ["state", "state_at", "emit", "event", "kill", "sound"];

/// Every field of `p` but the attrs.
pub(super) fn particle_fields() -> impl Iterator<Item = &'static str> {
    PARTICLE_FIELDS.into_iter().chain(POSE_FIELDS).chain(STATE_FIELDS)
}

/// `fx` and `p`.
pub(super) fn handles(lua: &Lua) -> mlua::Result<(AnyUserData, AnyUserData)> {
    Ok((lua.create_any_userdata(Fx)?, lua.create_any_userdata(Particle)?))
}

pub(super) fn install(
    lua: &Lua,
    state: &SharedState,
    methods: [(&'static str, Function); 8],
    state_fields: [(&'static str, Value); 2],
) -> mlua::Result<()> {
    register::<Params>(lua, state, "fx.params", read_param)?;
    register::<DeclaredState>(lua, state, "fx.state", instance_state::read_declared)?;
    register::<Signals>(lua, state, "fx.signals", read_signal)?;

    register::<ZoneSignals>(lua, state, "fx.zone.signals", read_zone_signal)?;
    let zone_signals = lua.create_any_userdata(ZoneSignals)?;
    register::<Zone>(lua, state, "fx.zone", move |lua, state, name| match name {
        "pos" => give_shared(lua, state, Shared::ZonePos),
        "radius" => give_shared(lua, state, Shared::ZoneRadius),
        "signals" => Ok(Value::UserData(zone_signals.clone())),
        _ => Err(unknown("fx.zone", name, ZONE_FIELDS).into()),
    })?;
    let zone = lua.create_any_userdata(Zone)?;

    let pixel = state.function(lua, pixel)?;
    register::<Camera>(lua, state, "fx.camera", move |lua, state, name| {
        need_view(state, "camera")?;
        let input = match name {
            "pos" => Shared::CameraPos,
            "focus" => Shared::CameraFocus,
            "forward" => Shared::CameraForward,
            "right" => Shared::CameraRight,
            "up" => Shared::CameraUp,
            "velocity" => Shared::CameraVelocity,
            "scroll" => Shared::CameraScroll,
            "pixel" => return Ok(Value::Function(pixel.clone())),
            _ => return Err(unknown("fx.camera", name, CAMERA_FIELDS).into()),
        };
        give_shared(lua, state, input)
    })?;

    let (params, camera) = (lua.create_any_userdata(Params)?, lua.create_any_userdata(Camera)?);
    let (declared, signals) = (lua.create_any_userdata(DeclaredState)?, lua.create_any_userdata(Signals)?);
    let past = state.function(lua, super::past::past)?;
    register::<Fx>(lua, state, "fx", move |lua, state, name| match name {
        "params" => Ok(Value::UserData(params.clone())),
        "signals" => Ok(Value::UserData(signals.clone())),
        "zone" => Ok(Value::UserData(zone.clone())),
        "past" => Ok(Value::Function(past.clone())),
        "state" if state.is_traced() => Ok(Value::UserData(declared.clone())),
        "camera" => need_view(state, name).map(|()| Value::UserData(camera.clone())),
        _ => match methods.iter().find(|method| method.0 == name) {
            Some((_, method)) => Ok(Value::Function(method.clone())),
            None => read_fx(lua, state, name),
        },
    })?;

    let drift_at = state.function(lua, |lua, state, age: Value| {
        let age = state
            .number(&age, "the argument of `p.drift_at`")
            .map_err(|error| error.hint("write `p.drift_at(age)`, with a dot"))?;
        let now = state.varying(Varying::Age);
        let since = state.graph().binary(Op::Sub, now, age);
        let drift = drift(state, now, since);
        state.give(lua, drift)
    })?;
    register::<Particle>(lua, state, "p", move |lua, state, name| match name {
        _ if !state.is_traced() || state.tracing.emitter.is_none() => {
            Err(ApiError::new("`p` exists only inside its particle function").into())
        }
        "drift" | "drift_at" if state.is_simulated() => {
            let error = ApiError::new(format!("`p.{name}` exists only in the particle function"));
            Err(error.hint("in `update`, the air moves by `fx.wind * dt`").into())
        }
        "drift_at" => Ok(Value::Function(drift_at.clone())),
        _ if let Some((_, field)) = state_fields.iter().find(|field| field.0 == name) => Ok(field.clone()),
        _ if let Some((_, method)) = state.particle_methods.iter().find(|method| method.0 == name) => {
            Ok(Value::Function(method.clone()))
        }
        _ if let Some(&Attr { slot, kind, .. }) = attrs_of(state).iter().find(|attr| *attr.name == *name) => {
            let val = kind.val(|axis| state.varying(Varying::Attr((slot + axis) as u8)));
            state.give_as(lua, kind, val)
        }
        _ => read_particle(state, name).map_err(Into::into).and_then(|val| state.give(lua, val)),
    })
}

pub(super) fn register<T: 'static>(
    lua: &Lua,
    state: &SharedState,
    owner: &'static str,
    read: impl Fn(&Lua, &mut State, &str) -> mlua::Result<Value> + Send + 'static,
) -> mlua::Result<()> {
    let index = state.function(lua, move |lua, state, (_, key): (Value, Value)| {
        let name = state.text(&key, "a field's name")?;
        read(lua, state, &name)
    })?;
    let assign = state.function(lua, move |_, state, ()| -> mlua::Result<()> {
        let hint = match owner {
            "p" if state.is_simulated() => "set the entries one by one, as in `p.state.pos = p.origin`",
            "p" => "a particle stores nothing: work out where it is from `p.age`, in a local",
            "fx.state" => "a traced function only reads it: set it in `init` or `update`",
            "px" | "px.scene" => "a texture function returns its colour and its alpha",
            "fx.signals" => "write `fx:signal(name, value)`",
            _ => "keep the effect's own values inside `fx.state`",
        };
        Err(ApiError::new(format!("the fields of `{owner}` cannot be set")).hint(hint).into())
    })?;
    lua.register_userdata_type::<T>(|object| {
        object.add_meta_field(MetaMethod::Type, owner);
        object.add_meta_field(MetaMethod::Index, index);
        object.add_meta_field(MetaMethod::NewIndex, assign);
    })
}

pub(super) fn unknown<S: AsRef<str>>(owner: &str, name: &str, names: impl IntoIterator<Item = S>) -> ApiError {
    ApiError::new(format!("`{owner}` has no field `{name}`")).maybe(suggest(name, names))
}

fn give_shared(lua: &Lua, state: &mut State, input: Shared) -> mlua::Result<Value> {
    let val = state.shared(input);
    state.give(lua, val)
}

fn give_flag(lua: &Lua, state: &mut State, input: Shared) -> mlua::Result<Value> {
    let val = state.shared(input);
    match val.spread()[0].plain() {
        Some(flag) => Ok(Value::Boolean(flag != 0.0)),
        None => state.give_as(lua, ValKind::Boolean, val),
    }
}

fn need_view(state: &State, name: &str) -> mlua::Result<()> {
    if state.is_simulated() {
        let error = ApiError::new(format!("`fx.{name}` does not exist in an emitter's `init` or `update`"));
        return Err(error.hint("one state serves every view: use it in the particle function").into());
    }
    if matches!(state.mode, Mode::Load | Mode::Update) {
        let error = ApiError::new(format!("`fx.{name}` exists only in `draw` and in traced functions"));
        return Err(error.hint("one update serves every view; `fx.origin` is where the effect is").into());
    }
    Ok(())
}

fn read_fx(lua: &Lua, state: &mut State, name: &str) -> mlua::Result<Value> {
    let input = match name {
        "remaining" if state.is_traced() => Shared::Remaining,
        "ticks" if state.is_traced() => {
            let error = ApiError::new(format!("`fx.{name}` does not exist in a traced function, which runs only once"));
            return Err(error
                .hint("pass the value at spawn: declare it in `attrs`, give it to `fx:emit` and read it from `p`")
                .into());
        }
        "state" => return Ok(state.calling.locals.clone().map_or(Value::Nil, Value::Table)),
        "ticks" => return Ok(Value::Number(state.calling.ticks as f64)),
        "remaining" => return Ok(Value::Number(state.calling.remaining)),
        "screen" => need_view(state, name).map(|()| Shared::Screen)?,
        "sun" => need_view(state, name).map(|()| Shared::Sun)?,
        "sunlight" => need_view(state, name).map(|()| Shared::Sunlight)?,
        "ambient" => need_view(state, name).map(|()| Shared::Ambient)?,
        "up" => Shared::Up,
        "right" => Shared::Right,
        "time" => Shared::Time,
        "intensity" => Shared::Intensity,
        "scale" => Shared::Scale,
        "origin" => Shared::Origin,
        "forward" => Shared::Forward,
        "target" => Shared::Target,
        "wind" => {
            let wind = state.local_wind();
            return state.give(lua, wind);
        }
        "shape" => return Ok(Value::LightUserData(ModelHandle::Shape.to_lua())),
        "has_ground" => return give_flag(lua, state, Shared::HasGround),
        "has_scenery" => return give_flag(lua, state, Shared::HasScenery),
        "has_water" => return give_flag(lua, state, Shared::HasWater),
        "has_sky" => return give_flag(lua, state, Shared::HasSky),
        "is_synchronized" => return give_flag(lua, state, Shared::IsSynchronized),
        "hour" => Shared::Hour,
        "day" => Shared::Day,
        "world_time" => Shared::WorldTime,
        "quality" => Shared::Quality,
        "detail" => Shared::Detail,
        "flash_scale" => Shared::FlashScale,
        "shift" => Shared::Shift,
        _ if state.declaration.params.iter().any(|param| param.name == name) => {
            return Err(unknown("fx", name, FX_FIELDS).hint(&format!("write `fx.params.{name}`")).into());
        }
        _ if PARTICLE_FIELDS.contains(&name) => {
            return Err(unknown("fx", name, FX_FIELDS)
                .hint(&format!("that is `p.{name}`, in a `function(p, fx)`"))
                .into());
        }
        _ => return Err(unknown("fx", name, FX_FIELDS).into()),
    };
    give_shared(lua, state, input)
}

fn read_param(lua: &Lua, state: &mut State, name: &str) -> mlua::Result<Value> {
    let params = &state.declaration.params;
    let Some(index) = params.iter().position(|param| param.name == name) else {
        let hint = suggest(name, params.iter().map(|param| &param.name));
        let error = ApiError::new(format!("the effect has no param `{name}`"));
        return Err(error.hint(hint.as_deref().unwrap_or("declare it in `effect { params = { … } }`")).into());
    };
    let switch = state.params.get(index).map_or(0, |value| value.x as usize);
    let kind = match &params[index].kind {
        ParamKind::Bool => return Ok(Value::Boolean(switch != 0)),
        ParamKind::Choice(choices) => return lua.pack(choices.get(switch).map(String::as_str)),
        ParamKind::Number { .. } => ValKind::Number,
        _ if state.declaration.pair_params.iter().any(|pair| pair == name) => ValKind::Pair,
        _ => ValKind::Vector,
    };
    let val = state.shared_slot(Shared::Params as usize + index, kind, false);
    state.give(lua, val)
}

fn read_signal(lua: &Lua, state: &mut State, name: &str) -> mlua::Result<Value> {
    state.uses.signals = Use::Yes;
    if !state.is_traced() {
        let asked = &mut state.asked_signals;
        if asked.len() < MAX_SIGNALS && !asked.iter().any(|known| **known == *name) {
            asked.push(name.into());
        }
        return Ok(Value::Number(state.signals.get(name)));
    }
    let names = &mut state.traced_signals;
    let place = names.iter().position(|known| **known == *name).unwrap_or(names.len());
    if place == MAX_SIGNALS {
        return Err(
            ApiError::new(format!("an effect's traced functions can read at most {MAX_SIGNALS} signals")).into()
        );
    }
    if place == names.len() {
        names.push(name.into());
    }
    let first = Shared::Params as usize + state.declaration.params.len() + state.declaration.state.len();
    let val = state.shared_slot(first + place, ValKind::Number, false);
    state.give(lua, val)
}

fn read_zone_signal(lua: &Lua, state: &mut State, name: &str) -> mlua::Result<Value> {
    if state.is_traced() {
        let error = ApiError::new("a traced function cannot read `fx.zone.signals`");
        return Err(error.hint("copy the signal to `fx.state` in `update`").into());
    }
    let everywhere = read_signal(lua, state, name)?;
    let place = (state.shared.get(Shared::ZoneSlot).x as u8).checked_sub(OUTSIDE);
    let own = place.and_then(|place| state.zone_signals.get(usize::from(place)));
    Ok(own.map_or(everywhere, |own| Value::Number(own.get(name))))
}

fn attrs_of(state: &State) -> &[Attr] {
    &state.declaration.emitters[state.tracing.emitter.unwrap_or_default()].attrs
}

fn read_particle(state: &mut State, name: &str) -> Result<Val, ApiError> {
    Ok(match name {
        "age" => Val::Number(state.varying(Varying::Age)),
        "life" => Val::Number(state.varying(Varying::Life)),
        "index" => Val::Number(state.varying(Varying::Index)),
        "origin" => Val::Vector([0, 1, 2].map(|axis| state.varying(Varying::Origin(axis)))),
        "t" => {
            let (age, life) = (state.varying(Varying::Age), state.varying(Varying::Life));
            Val::Number(state.graph().binary(Op::Div, age, life))
        }
        "drift" => {
            let age = state.varying(Varying::Age);
            drift(state, age, ZERO)
        }
        _ if let Some(part) = POSE_FIELDS.iter().position(|part| *part == name) => {
            Val::Vector([0, 1, 2].map(|axis| state.varying(Varying::Pose(3 * part as u8 + axis))))
        }
        _ => return Err(unknown_of_particle(state, name)),
    })
}

fn unknown_of_particle(state: &State, name: &str) -> ApiError {
    let names = particle_fields().map(|name| -> &str { name });
    let error = unknown("p", name, names.chain(attrs_of(state).iter().map(|attr| &*attr.name)));
    match name {
        _ if state.entries.iter().any(|entry| *entry.name == *name) => error.hint(&format!("that is `p.state.{name}`")),
        "pos" | "position" | "x" | "y" | "z" => error.hint("a particle stores no position: start from `p.origin`"),
        "play" => error.hint("a particle cannot play an effect: `p:emit`, or `fx:play` in the effect's `update`"),
        _ if FX_FIELDS.contains(&name) => error.hint(&format!("that is `fx.{name}`, in a `function(p, fx)`")),
        _ => error,
    }
}

/// How far the air moved between two moments, each given in seconds ago.
fn drift(state: &mut State, from: Term, until: Term) -> Val {
    let [delay, ..] = state.shared(Shared::WindDelay).spread();
    let moments = [from, until].map(|ago| state.graph().binary(Op::Add, ago, delay));
    let drift = Val::Vector([0, 1, 2].map(|axis| {
        let [start, end] = moments.map(|ago| state.look_up(Lookup::Drift(axis), [ago, ZERO, ZERO]));
        state.graph().binary(Op::Sub, start, end)
    }));
    let origin = [0, 1, 2].map(|axis| state.varying(Varying::Origin(axis)));
    state.shelter(drift, origin)
}

fn pixel(lua: &Lua, state: &mut State, pos: Value) -> mlua::Result<Value> {
    need_view(state, "camera")?;
    let Some(pos @ (Val::Vector(_) | Val::Pair(_))) = state.try_val(&pos)? else {
        return Err(expected("the argument of `pixel`", "a position", &pos)
            .hint("write `fx.camera.pixel(pos)`, with a dot")
            .into());
    };
    let [eye, forward, scale] =
        [Shared::CameraPos, Shared::CameraForward, Shared::CameraPixel].map(|input| state.shared(input));
    let ([slope, base, _], graph) = (scale.spread(), state.graph());
    let offset = graph.zip(Op::Sub, pos, eye);
    let depth = graph.dot(offset.spread(), forward.spread());
    let metres = graph.apply(Op::MulAdd, [depth, slope, base]);
    let metres = graph.binary(Op::Max, metres, ZERO);
    state.give(lua, Val::Number(metres))
}
