//! `line`, `quad` and `fill`: where they may be called, and what they leave behind.

use glam::Vec3;
use mlua::{Lua, Value};

use super::api_error::ApiError;
use super::convert::table;
use super::primitive_call::{PrimitiveCall, field_names};
use super::procedural::MAX_PROCEDURALS;
use super::segments;
use super::site::Site;
use super::state::{Mode, SharedState, State};
use crate::diagnostic::Diagnostic;
use crate::formula::graph::Term;
use crate::formula::inputs::{CORNER_LEN, Rate};
use crate::limits::Limits;
use crate::primitive::field::{ALPHA, COLOR};
use crate::primitive::{Corner, Kind, KindSpec, Primitive};
use crate::trace::TracedCall;

/// Past these, a colour or alpha was surely meant to run to 255.
const BRIGHTEST: f64 = 2.5;
const MAX_OPAQUE: f64 = 16.0;

pub(super) fn install(lua: &Lua, state: &SharedState) -> mlua::Result<()> {
    for kind in Kind::ALL {
        let KindSpec { name, quoted: owner, .. } = *kind.spec();
        let (blank, shared) = (PrimitiveCall::new(kind), state.clone());
        let draw = lua.create_function(move |lua, fields: Value| {
            let (mut call, mut functions) = (blank.clone(), Vec::new());
            shared.attempt(|state| {
                check_mode(state, kind, owner)?;
                let fields = table(&fields, owner)
                    .map_err(|error| error.hint(&format!("write `{name} {{ … }}`, with braces")))?;
                state.fields(fields, owner, field_names(kind), |state, name, value| {
                    call.read(state, name, value, &mut functions)
                })?;
                if call.style.segments.is_some() || !functions.is_empty() {
                    segments::check(&call, &functions)?;
                    check_room(state, &call)?;
                    return Ok(call.finish(owner)?);
                }
                call.finish(owner)?;
                record(lua, state, &call, &[])
            })?;
            if functions.is_empty() {
                return Ok(());
            }
            let corners = segments::find_corners(lua, &shared, &mut call, &functions)?;
            shared.attempt(|state| record(lua, state, &call, &corners))
        })?;
        lua.globals().set(name, draw)?;
    }
    Ok(())
}

fn check_mode(state: &State, kind: Kind, owner: &str) -> Result<(), ApiError> {
    match state.mode {
        _ if state.is_simulated() => {
            Err(ApiError::new(format!("{owner} cannot be called in an emitter's `init` or `update`"))
                .hint("draw in the particle function, from `p.state`"))
        }
        _ if state.in_corner_function => {
            Err(ApiError::new(format!("{owner} cannot be called in a function that a field is given"))
                .hint("such a function only returns the field's value at one corner"))
        }
        _ if state.tracing.in_texture => Err(ApiError::new(format!("{owner} cannot be called in a texture function"))
            .hint("return a colour and an alpha, and give the texture to a primitive")),
        Mode::Load | Mode::Update => Err(ApiError::new(format!("{owner} cannot be called here"))
            .hint("draw in the effect's `draw`, or in a particle function")),
        Mode::Trace if kind.spec().is_full_screen => {
            Err(ApiError::new(format!("{owner} cannot be called in a particle function"))
                .hint("call it in the effect's `draw`"))
        }
        _ => Ok(()),
    }
}

#[inline]
fn check_room(state: &State, call: &PrimitiveCall) -> Result<(), ApiError> {
    let Limits { primitive_calls, direct_primitives, .. } = state.limits;
    if state.is_traced() && state.tracing.calls.len() >= primitive_calls as usize {
        return Err(ApiError::new(format!(
            "the particle function is over the `primitive_calls` limit of {primitive_calls}"
        )));
    }
    if !state.is_traced() && state.drawing.made.count() + call.style.corner_count() >= direct_primitives as usize {
        let error =
            ApiError::new(format!("`draw` is over the `direct_primitives` limit of {direct_primitives} in a frame"));
        return Err(error.hint("an emitter draws many things far more cheaply"));
    }
    Ok(())
}

#[inline]
fn to_plain<const N: usize>(terms: &[Term; N]) -> [f32; N] {
    let mut plain = [0.0; N];
    for (number, term) in plain.iter_mut().zip(terms) {
        *number = term.plain().unwrap_or(0.0) as f32;
    }
    plain
}

/// If it has segments, `corners` has them all in `draw`, and one for them all in a traced function.
fn record(lua: &Lua, state: &mut State, call: &PrimitiveCall, corners: &[[Term; CORNER_LEN]]) -> mlua::Result<()> {
    let mut plain = Primitive::new(call.style, to_plain(&call.fields));
    let corners_of = || corners.iter().map(|corner| Corner::from(to_plain(corner)));
    let finite = plain.is_finite();
    warn_of_slips(lua, state, plain.vec3(COLOR), plain.fields[ALPHA], finite);
    corners_of().for_each(|corner| warn_of_slips(lua, state, corner.color, corner.alpha, corner.is_finite()));
    state.uses.ignores_fog |= !(call.style.fog || call.style.screen);
    check_room(state, call)?;
    if state.is_traced() {
        return Ok(traced_call(lua, state, call, corners.first().copied())?);
    }
    if finite {
        let made = &mut state.drawing.made;
        plain.first_corner = made.corners.len() as u32;
        made.corners.extend(corners_of());
        made.primitives.push(plain);
    }
    Ok(())
}

fn traced_call(
    lua: &Lua,
    state: &mut State,
    call: &PrimitiveCall,
    corner_function: Option<[Term; CORNER_LEN]>,
) -> Result<(), ApiError> {
    let fastest = |terms: &[Term]| terms.iter().map(|&term| state.tracing.graph.rate(term)).max();
    let whose = match (fastest(&call.fields), corner_function.and_then(|corner| fastest(&corner))) {
        (Some(Rate::Pixel), _) | (_, Some(Rate::Pixel)) => Some("a pixel's value, which only its texture function has"),
        (Some(Rate::Corner), _) => Some("a corner's value, which only a ribbon or grid's functions have"),
        _ => None,
    };
    if let Some(whose) = whose {
        let error = ApiError::new(format!("a field is worked out from {whose}"));
        return Err(error.hint("declare that function's variables with `local`"));
    }
    let local = call.style.procedural.and_then(|procedural| procedural.checked_sub(MAX_PROCEDURALS));
    let procedural = local.map(|index| state.tracing.procedurals[usize::from(index)]);
    let mut fields = call.fields;
    call.style.kind.spec().alphas.iter().for_each(|&alpha| fields[alpha] = state.masked(fields[alpha]));
    state.tracing.calls.push(TracedCall { style: call.style, fields, corner_function, procedural });
    state.tracing.call_sites.push(Site::here(lua));
    Ok(())
}

#[inline]
fn warn_of_slips(lua: &Lua, state: &mut State, color: Vec3, alpha: f32, finite: bool) {
    let (message, hint) = if !finite {
        (super::audit::NOT_FINITE, super::audit::NOT_FINITE_HINT)
    } else if f64::from(color.max_element()) > BRIGHTEST {
        ("`color` runs from 0 to 1, and this one is far above", "for 0..255, write `rgb(r, g, b)`")
    } else if f64::from(alpha) > MAX_OPAQUE {
        ("`alpha` runs from 0 to 1, and this one is far above", "for 0..255, divide by 255")
    } else {
        return;
    };
    state.notes.warn(Site::here(lua), message, || Diagnostic::warning("", message).hint(hint.to_owned()));
}
