//! Lines and quads with `segments`: runs their functions, to find their corners.

use mlua::{Function, Lua, Value};

use super::api_error::ApiError;
use super::convert::expected;
use super::primitive_call::{Functions, ONE, PrimitiveCall};
use super::site::Site;
use super::state::{SharedState, State};
use crate::formula::graph::{Term, ZERO};
use crate::formula::inputs::{CORNER_LEN, Varying};
use crate::formula::library::Val;
use crate::primitive::field::{ALPHA, Field, PIXELS, POS, WIDTH};
use crate::primitive::{CORNER_FIELDS, FIELDS, Orientation};

/// For a call that has `segments`, or a function for a field.
pub(super) fn check(call: &PrimitiveCall, functions: &Functions) -> Result<(), ApiError> {
    let Some(spec) = &call.style.kind.spec().segments else { return Ok(()) };
    let (given, example) = if spec.is_ribbon { ("s", "16") } else { ("uv", "vec2(16, 4)") };
    if let (None, Some((field, _))) = (call.style.segments, functions.first()) {
        let error = ApiError::new(format!("{} can be a function only where there are `segments`", field.quoted));
        return Err(error.hint(&format!("add `segments = {example}`, or call the function")).in_field(field.name));
    }
    if !functions.iter().any(|(field, _)| field.at == POS) {
        let error = ApiError::new("with `segments`, `pos` must be a function");
        return Err(error.hint(&format!("write `pos = function({given}) return … end`")).in_field("segments"));
    }
    let mut spare = call.style.kind.fields().filter(|field| spec.replaced.contains(&field.name) && call.has(field.at));
    let is_turned = matches!(call.style.orientation, Orientation::Upright | Orientation::Normal);
    match spare.next().map(|field| field.name).or(is_turned.then_some("facing")) {
        Some(name) => Err(ApiError::new(format!("`{name}` has no meaning with `segments`"))
            .hint("`pos` places every corner")
            .in_field(name)),
        None => Ok(()),
    }
}

/// In `draw` it returns every corner, and in a traced function one formula for them all.
pub(super) fn find_corners(
    lua: &Lua,
    shared: &SharedState,
    call: &mut PrimitiveCall,
    functions: &Functions,
) -> mlua::Result<Vec<[Term; CORNER_LEN]>> {
    let is_traced = {
        let state = &mut *shared.lock();
        state.in_corner_function = true;
        state.is_traced()
    };
    let mut plain = call.fields;
    let alphas = call.style.kind.spec().alphas;
    let has_other_alpha = alphas.iter().any(|&at| at != ALPHA && call.has(at));
    let alpha_varies = has_other_alpha || functions.iter().any(|(field, _)| field.at == ALPHA);
    // One alpha for the whole stays the primitive's own, so that a transparent one costs no corners.
    if alpha_varies {
        call.fields[ALPHA] = ONE;
    } else {
        plain[ALPHA] = ONE;
    }
    let count = if is_traced { 1 } else { call.style.corner_count() };
    let corners = (0..count).map(|corner| find_corner(lua, shared, (call, plain), functions, corner)).collect();
    for &at in alphas {
        call.fields[at] = call.fields[ALPHA];
    }
    shared.lock().in_corner_function = false;
    corners
}

fn find_corner(
    lua: &Lua,
    shared: &SharedState,
    (call, mut fields): (&PrimitiveCall, [Term; FIELDS]),
    functions: &Functions,
    corner: usize,
) -> mlua::Result<[Term; CORNER_LEN]> {
    let spec = call.style.kind.spec();
    let (along, argument) = shared.attempt(|state| {
        let [u, v] = match state.is_traced() {
            true => [0, 1].map(|axis| state.varying(Varying::Corner(axis))),
            false => call.style.corner_place(corner).map(Term::Plain),
        };
        Ok((u, state.give(lua, if call.style.is_ribbon() { Val::Number(u) } else { Val::Pair([u, v]) })?))
    })?;
    for (field, function) in functions {
        let returned = function.call::<Value>(&argument);
        shared.attempt(|state| Ok(read_result(state, (field, function), &returned?, &mut fields)?))?;
    }
    if !spec.has_width {
        fields[WIDTH] = ZERO;
    }
    for &(start, end, len) in spec.segments.iter().flat_map(|segments| segments.ramps).filter(|ramp| call.has(ramp.1)) {
        let state = &mut *shared.lock();
        for axis in 0..len {
            fields[start + axis] = state.graph().mix([fields[start + axis], fields[end + axis], along]);
        }
    }
    Ok(CORNER_FIELDS.map(|field| fields[field]))
}

fn read_result(
    state: &mut State,
    (field, function): (&Field, &Function),
    returned: &Value,
    fields: &mut [Term; FIELDS],
) -> Result<(), ApiError> {
    let at = if field.at == PIXELS { WIDTH } else { field.at };
    match (state.try_val(returned)?, field.form.len()) {
        (Some(Val::Number(term)), 1) => fields[at] = term,
        (Some(val @ (Val::Vector(_) | Val::Pair(_))), 3) => fields[at..at + 3].copy_from_slice(&val.spread()),
        (_, len) => {
            let wanted = if len == 1 { "a number" } else { "a vector" };
            let error = expected(&format!("what {} returns", field.quoted), wanted, returned).at(Site::of(function));
            return Err(if returned.is_nil() { error.hint("end the function with `return`") } else { error });
        }
    }
    Ok(())
}
