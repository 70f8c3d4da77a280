//! A plain `vec2`. Luau's own vectors have three axes, so it is an object with the same operators.

use glam::Vec2;
use mlua::{Function, Lua, MetaMethod, UserDataFields, UserDataMethods, Value};

use crate::formula::op::Op;

#[derive(Clone, Copy)]
pub(super) struct Pair(pub Vec2);

pub(super) fn of(value: &Value) -> Option<Vec2> {
    value.as_userdata()?.borrow::<Pair>().ok().map(|pair| pair.0)
}

pub(super) fn to_lua(lua: &Lua, pair: Vec2) -> mlua::Result<Value> {
    lua.create_any_userdata(Pair(pair)).map(Value::UserData)
}

/// What Luau does for its own vectors, which is in f32 and divides by 0 as Lua does.
pub(super) fn operate(op: Op, a: &Value, b: &Value) -> Option<Vec2> {
    let scaling = |value: &Value| match *value {
        Value::Number(number) => Some(Vec2::splat(number as f32)),
        Value::Integer(number) => Some(Vec2::splat(number as f32)),
        _ => of(value),
    };
    match op {
        _ if !a.is_userdata() && !b.is_userdata() => None,
        Op::Add => Some(of(a)? + of(b)?),
        Op::Sub => Some(of(a)? - of(b)?),
        Op::Mul => Some(scaling(a)? * scaling(b)?),
        Op::Div => Some(scaling(a)? / scaling(b)?),
        _ => None,
    }
}

pub(super) fn register(lua: &Lua, operators: &[(String, Function)]) -> mlua::Result<()> {
    lua.register_userdata_type::<Pair>(|pair| {
        pair.add_meta_field(MetaMethod::Type, "vector");
        operators.iter().for_each(|(name, operator)| pair.add_meta_field(name, operator.clone()));
        pair.add_meta_function(MetaMethod::Eq, |_, (a, b): (Value, Value)| Ok(of(&a) == of(&b)));
        pair.add_meta_method(MetaMethod::ToString, |_, pair, ()| Ok(format!("{}, {}", pair.0.x, pair.0.y)));
        pair.add_meta_method(MetaMethod::Index, |_, pair, axis: mlua::BorrowedBytes| match &*axis {
            b"x" | b"X" => Ok(pair.0.x),
            b"y" | b"Y" => Ok(pair.0.y),
            b"z" | b"Z" => Ok(0.0),
            other => Err(mlua::Error::runtime(format!("attempt to index vector with '{}'", other.escape_ascii()))),
        });
    })
}
