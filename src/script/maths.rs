//! Binds the maths to Lua. Every function takes plain values and formulas alike.

use glam::DVec3;
use mlua::{Function, Lua, LuaString, MetaMethod, Table, UserDataFields, Value, Variadic, Vector};

use super::api_error::ApiError;
use super::convert::{Formula, expected};
use super::pairs;
use super::state::{Mode, SharedState, State};
use crate::formula::graph::{Graph, Term, ZERO};
use crate::formula::inputs::Shared;
use crate::formula::library::{Val, ValKind};
use crate::formula::op::Op;

const MAX_KEYS: usize = 64;

/// Missing arguments are nil.
type Args = (Value, Value, Value);

struct Binder<'a> {
    lua: &'a Lua,
    state: &'a SharedState,
    table: Table,
}

impl Binder<'_> {
    /// `body` is given a phrase for its arguments, to use in errors.
    fn bind(
        &self,
        name: &str,
        body: impl Fn(&mut State, Args, &str) -> Result<Val, ApiError> + Send + 'static,
    ) -> mlua::Result<()> {
        let what = if name.starts_with("__") { "each operand".to_owned() } else { format!("an argument of `{name}`") };
        let function = self.state.function(self.lua, move |lua, state, args| {
            let result = body(state, args, &what)?;
            state.give(lua, result)
        })?;
        self.table.set(name, function)
    }

    /// A function of `N` numbers or vectors that works on each axis.
    fn each<const N: usize>(
        &self,
        name: &str,
        body: impl Fn(&mut Graph, [Term; N]) -> Term + Send + 'static,
    ) -> mlua::Result<()> {
        self.bind(name, move |state, (a, b, c), what| {
            let mut args = [Val::Number(ZERO); N];
            for (arg, value) in args.iter_mut().zip([&a, &b, &c]) {
                *arg = state.val(value, what)?;
            }
            Ok(state.graph().each(args, &body))
        })
    }

    /// `body` is given `op` back.
    fn operator(&self, name: &'static str, op: Op, body: fn(&mut Graph, Op, [Term; 2]) -> Term) -> mlua::Result<()> {
        let shared = self.state.clone();
        let function = self.lua.create_function(move |lua, (a, b): (Value, Value)| {
            if let Some(pair) = pairs::operate(op, &a, &b) {
                return pairs::to_lua(lua, pair);
            }
            // A plain number would leave the operation to the table.
            if let Some(metatable) = b.as_table().and_then(Table::metatable)
                && let Value::Function(theirs) = metatable.raw_get(name)?
            {
                return theirs.call((a, b));
            }
            shared.attempt(|state| {
                let args = [state.val(&a, "each operand")?, state.val(&b, "each operand")?];
                let result = state.graph().each(args, |graph, args| body(graph, op, args));
                state.give(lua, result)
            })
        })?;
        self.table.set(name, function)
    }

    /// `above` or `below`.
    fn test(&self, name: &str, order: fn([Val; 2]) -> [Val; 2]) -> mlua::Result<()> {
        let what = format!("an argument of `{name}`");
        let function = self.state.function(self.lua, move |lua, state, (a, b): (Value, Value)| {
            let [low, high] = order([state.val(&a, &what)?, state.val(&b, &what)?]);
            let result = state.graph().zip(Op::Below, low, high);
            state.give_test(lua, result)
        })?;
        self.table.set(name, function)
    }

    fn unary(&self, ops: &[(&str, Op)]) -> mlua::Result<()> {
        ops.iter().try_for_each(|&(name, op)| self.each(name, move |graph, [a]| graph.unary(op, a)))
    }

    fn binary(&self, ops: &[(&str, Op)]) -> mlua::Result<()> {
        ops.iter().try_for_each(|&(name, op)| self.each(name, move |graph, [a, b]| graph.binary(op, a, b)))
    }
}

pub(super) fn install(lua: &Lua, state: &SharedState) -> mlua::Result<()> {
    install_operators(&Binder { lua, state, table: lua.create_table()? })?;
    install_math(&Binder { lua, state, table: lua.globals().get("math")? })?;
    install_globals(&Binder { lua, state, table: lua.globals() })
}

/// Gives formulas, vectors and colour strings one set of operators.
fn install_operators(binder: &Binder) -> mlua::Result<()> {
    let Binder { lua, state, table } = binder;
    use Op::{Add, Div, Mod, Mul, Pow, Sub};
    for (name, op) in [("__add", Add), ("__sub", Sub), ("__mul", Mul), ("__div", Div), ("__mod", Mod), ("__pow", Pow)] {
        binder.operator(name, op, |graph, op, [a, b]| graph.binary(op, a, b))?;
    }
    binder.operator("__idiv", Op::Floor, |graph, floor, [a, b]| {
        let quotient = graph.binary(Div, a, b);
        graph.unary(floor, quotient)
    })?;
    binder.unary(&[("__unm", Op::Neg)])?;
    let operators: Vec<(String, Function)> = table.pairs().collect::<mlua::Result<_>>()?;

    for stock in [lua.type_metatable::<Vector>(), lua.type_metatable::<LuaString>()].iter().flatten() {
        let frozen = stock.is_readonly();
        stock.set_readonly(false);
        operators.iter().try_for_each(|(name, operator)| stock.raw_set(name.as_str(), operator))?;
        stock.set_readonly(frozen);
    }

    pairs::register(lua, &operators)?;

    let index = state.function(lua, |lua, state, (formula, key): (Value, Value)| {
        let name = state.text(&key, "a vector's field")?;
        let axis = ["x", "y", "z"].iter().position(|axis| axis.eq_ignore_ascii_case(&name));
        let Some(axis) = axis else {
            return Err(ApiError::new(format!("a formula has no field `{name}`"))
                .hint("a vector has x, y and z")
                .into());
        };
        let terms = state.vector(&formula, &format!("a value with a `.{name}`"))?;
        state.give(lua, Val::Number(terms[axis]))
    })?;
    let show = state.function(lua, |_, _, ()| -> mlua::Result<()> {
        let error = ApiError::new("a formula cannot be part of a string: its value is not known yet");
        Err(error.hint("`print` says what kind of formula it is").into())
    })?;
    lua.register_userdata_type::<Formula>(|formula| {
        formula.add_meta_field(MetaMethod::Type, "Formula");
        formula.add_meta_field(MetaMethod::Index, index);
        formula.add_meta_field(MetaMethod::ToString, show);
        for (name, operator) in operators {
            formula.add_meta_field(name, operator);
        }
    })
}

/// Luau keeps its own fast versions for calls with plain numbers.
fn install_math(math: &Binder) -> mlua::Result<()> {
    use Op::{Abs, Acos, Asin, Atan, Atan2, Ceil, Cos, Exp, Floor, Log, Pow, Round, Sign, Sin, Sqrt, Tan};
    math.unary(&[
        ("sin", Sin),
        ("cos", Cos),
        ("tan", Tan),
        ("asin", Asin),
        ("acos", Acos),
        ("atan", Atan),
        ("exp", Exp),
    ])?;
    math.unary(&[("abs", Abs), ("floor", Floor), ("ceil", Ceil), ("round", Round), ("sign", Sign), ("sqrt", Sqrt)])?;
    math.binary(&[("atan2", Atan2), ("pow", Pow)])?;
    math.each("rad", |graph, [a]| graph.binary(Op::Mul, a, 1f64.to_radians().into()))?;
    math.each("deg", |graph, [a]| graph.binary(Op::Mul, a, 1f64.to_degrees().into()))?;
    math.each("clamp", Graph::clamp)?;
    math.each("lerp", Graph::mix)?;
    math.bind("log", |state, (x, base, _), what| {
        let x = state.val(&x, what)?;
        let natural = state.graph().map(Log, x);
        if base.is_nil() {
            return Ok(natural);
        }
        let base = state.val(&base, what)?;
        let divisor = state.graph().map(Log, base);
        Ok(state.graph().zip(Op::Div, natural, divisor))
    })?;
    for (name, op) in [("min", Op::Min), ("max", Op::Max)] {
        let what = format!("an argument of `{name}`");
        let extreme = math.state.function(math.lua, move |lua, state, (first, rest): (Value, Variadic<Value>)| {
            let mut extreme = state.val(&first, &what)?;
            for next in rest.iter() {
                let next = state.val(next, &what)?;
                extreme = state.graph().zip(op, extreme, next);
            }
            state.give(lua, extreme)
        })?;
        math.table.set(name, extreme)?;
    }
    math.bind("random", whole_random)
}

fn install_globals(globals: &Binder) -> mlua::Result<()> {
    globals.bind("vec3", |state, (x, y, z), what| {
        let z = if z.is_nil() { ZERO } else { state.number(&z, what)? };
        Ok(Val::Vector([state.number(&x, what)?, state.number(&y, what)?, z]))
    })?;
    globals.bind("vec2", |state, (x, y, _), what| Ok(Val::Pair([state.number(&x, what)?, state.number(&y, what)?])))?;
    globals.bind("rgb", |state, (r, g, b), what| {
        let bytes = Val::Vector([state.number(&r, what)?, state.number(&g, what)?, state.number(&b, what)?]);
        Ok(state.graph().zip(Op::Div, bytes, 255.0.into()))
    })?;

    globals.each("mix", Graph::mix)?;
    globals.each("clamp", Graph::clamp)?;
    globals.each("fract", Graph::fract)?;
    globals.each("smoothstep", Graph::smoothstep)?;
    globals.test("above", |[a, b]| [b, a])?;
    globals.test("below", |args| args)?;
    globals.unary(&[("hash", Op::Hash)])?;
    globals.bind("when", when)?;
    globals.bind("random", random)?;
    globals.bind("wrap", wrap)?;
    globals.table.set("curve", globals.state.function(globals.lua, curve)?)?;

    globals.bind("length", |state, (v, ..), what| state.val(&v, what).map(|v| Val::Number(state.graph().length(v))))?;
    globals.bind("normalize", |state, (v, ..), what| state.val(&v, what).map(|v| state.graph().normalize(v)))?;
    globals
        .bind("noise", |state, (at, ..), what| state.val(&at, what).map(|at| Val::Number(state.graph().noise(at))))?;
    globals.bind("curl", |state, (pos, ..), what| state.vector(&pos, what).map(|pos| state.graph().curl(pos)))?;
    globals.bind("dot", |state, (a, b, _), what| {
        let (a, b) = (state.vector(&a, what)?, state.vector(&b, what)?);
        Ok(Val::Number(state.graph().dot(a, b)))
    })?;
    globals.bind("cross", |state, (a, b, _), what| {
        let (a, b) = (state.vector(&a, what)?, state.vector(&b, what)?);
        Ok(Val::Vector(state.graph().cross(a, b)))
    })?;
    globals.bind("rotate", rotate)
}

fn rotate(state: &mut State, (v, axis, angle): Args, what: &str) -> Result<Val, ApiError> {
    let is_pair = state.val(&v, what)?.kind() == ValKind::Pair;
    let (v, axis) = (state.vector(&v, what)?, state.vector(&axis, what)?);
    let angle = state.number(&angle, "the angle of `rotate`")?;
    let turned = state.graph().rotate(v, axis, angle);
    let stays_flat = is_pair && axis[..2] == [ZERO; 2];
    Ok(if stays_flat { ValKind::Pair.val(|axis| turned.spread()[axis]) } else { turned })
}

fn when(state: &mut State, (test, yes, no): Args, what: &str) -> Result<Val, ApiError> {
    let test = match test {
        Value::Boolean(on) => f64::from(on).into(),
        other => state.val(&other, what)?,
    };
    let args = [test, state.val(&yes, what)?, state.val(&no, what)?];
    Ok(state.graph().each(args, |graph, args| graph.apply(Op::Select, args)))
}

fn wrap(state: &mut State, (pos, centre, size): Args, what: &str) -> Result<Val, ApiError> {
    let (mut pos, centre, size) = (state.val(&pos, what)?, state.val(&centre, what)?, state.val(&size, what)?);
    // Lone numbers do not say which axis they lie on.
    let kind = Val::widest(&[pos, centre, size]);
    let is_vector = kind.is_vector();
    let shift = if is_vector { state.shared(Shared::Shift) } else { 0.0.into() };
    if let (Mode::Draw, true, Some(at), Some(middle), Some(sides), Some(shift)) =
        (state.mode, is_vector, pos.plain(), centre.plain(), size.plain(), shift.plain())
    {
        let correction = state.drawing.wraps.correction(at - middle, shift);
        pos = DVec3::select(sides.cmpeq(DVec3::ZERO), at, at + correction).into();
    }
    let wrapped = state.graph().each([pos, centre, size, shift], Graph::wrap);
    Ok(kind.val(|axis| wrapped.spread()[axis]))
}

fn random(state: &mut State, (low, high, name): Args, what: &str) -> Result<Val, ApiError> {
    let (range, name) = match (&low, &high) {
        (Value::Nil | Value::String(_), Value::Nil) => (None, &low),
        (_, Value::Nil) => {
            return Err(ApiError::new("`random` takes both ends of a range, or neither").hint("write `random(0, n)`"));
        }
        _ => (Some((state.val(&low, what)?, state.val(&high, what)?)), &name),
    };
    let name = if name.is_nil() { None } else { Some(state.text(name, "the name of a `random`")?) };
    let mut draw = |axis| state.random(name.as_deref().map(|name| (name, axis)));
    let Some((low, high)) = range else { return Ok(Val::Number(draw(0))) };
    let kind = Val::widest(&[low, high]);
    let draws: Vec<Term> = (0..kind.slots() as u8).map(draw).collect();
    let t = kind.val(|axis| draws[axis]);
    Ok(state.graph().each([low, high, t], Graph::mix))
}

/// `math.random`.
fn whole_random(state: &mut State, (first, second, _): Args, what: &str) -> Result<Val, ApiError> {
    let t = state.random(None);
    let (low, high) = match (&first, &second) {
        (Value::Nil, _) => return Ok(Val::Number(t)),
        (_, Value::Nil) => (1.0.into(), state.number(&first, what)?),
        _ => (state.number(&first, what)?, state.number(&second, what)?),
    };
    let graph = state.graph();
    let (low, high) = (graph.unary(Op::Floor, low), graph.unary(Op::Floor, high));
    if low.plain().zip(high.plain()).is_some_and(|(low, high)| low > high) {
        return Err(ApiError::new("the interval of `math.random` is empty"));
    }
    let past = graph.binary(Op::Add, high, 1.0.into());
    let real = graph.mix([low, past, t]);
    let whole = graph.unary(Op::Floor, real);
    Ok(Val::Number(graph.binary(Op::Min, whole, high)))
}

fn curve(lua: &Lua, state: &mut State, (t, keys): (Value, Variadic<Value>)) -> mlua::Result<Value> {
    let t = state.number(&t, "the first argument of `curve`")?;
    if !(1..=MAX_KEYS).contains(&keys.len()) {
        return Err(ApiError::new(format!("`curve` takes from 1 to {MAX_KEYS} keys")).into());
    }
    let mut points: Vec<(Term, Val)> = Vec::with_capacity(keys.len());
    for key in keys.iter() {
        let pair = key.as_table().ok_or_else(|| expected("a key of `curve`", "`{ time, value }`", key))?;
        let time = state
            .number(&pair.raw_get(1)?, "a key's time")
            .map_err(|error| error.hint("write `curve(t, { 0, a }, { 1, b })`"))?;
        let before = points.last().and_then(|point| point.0.plain());
        if before.zip(time.plain()).is_some_and(|(before, time)| before > time) {
            return Err(ApiError::new("the keys of `curve` must be in order of time").into());
        }
        points.push((time, state.val(&pair.raw_get(2)?, "a key's value")?));
    }
    let result = state.graph().curve(t, &points);
    state.give(lua, result)
}
