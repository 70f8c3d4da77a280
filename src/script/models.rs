//! `model` and `point_on`. A file is only named here: the engine reads it after the callback.

use std::sync::Arc;

use glam::Vec3;
use mlua::{Lua, Table, Value};

use super::api_error::ApiError;
use super::convert::{boolean, expected, plain_number, table};
use super::handles::ModelHandle;
use super::site::Site;
use super::state::{Mode, NamedModel, SharedState, State};
use crate::formula::graph::{Graph, ZERO};
use crate::formula::inputs::{Lookup, Shared};
use crate::formula::library::Val;
use crate::formula::op::Op;
use crate::model::surface::{SLOTS, Surfaces};
use crate::model::{MAX_TRIANGLES, Model, ModelCorner, ModelSpec};

const MAX_MODELS: usize = 64;
const LISTS: [&str; 4] = ["vertices", "normals", "colors", "uvs"];

pub(super) fn install(lua: &Lua, state: &SharedState) -> mlua::Result<()> {
    let model = state.function(lua, |lua, state, given: Value| {
        let spec = match &given {
            Value::Table(fields) => ModelSpec::Made(Arc::new(make(state, fields)?)),
            path => ModelSpec::File(state.text(path, "a model's path")?.to_string()),
        };
        Ok(ModelHandle::Named(add(lua, state, spec)?).to_lua())
    })?;
    lua.globals().set("model", model)?;
    lua.globals().set("point_on", state.function(lua, point_on)?)
}

fn add(lua: &Lua, state: &mut State, spec: ModelSpec) -> Result<u16, ApiError> {
    let hash = spec.hash();
    if let Some(known) = state.models.iter().position(|model| model.hash == hash) {
        return Ok(known as u16);
    }
    if state.models.len() == MAX_MODELS {
        return Err(ApiError::new(format!("an effect can have at most {MAX_MODELS} models")));
    }
    let size = |spec: &ModelSpec| if let ModelSpec::Made(model) = spec { model.bytes() } else { 0 };
    if state.models.iter().map(|model| size(&model.spec)).sum::<usize>() + size(&spec) > state.limits.script_memory / 4
    {
        return Err(ApiError::new("the effect's own models are over a quarter of the `script_memory` limit"));
    }
    state.models.push(NamedModel { spec, hash, site: Site::here(lua), is_sampled: false });
    Ok(state.models.len() as u16 - 1)
}

fn items(list: &Value, what: &str) -> Result<Vec<Value>, ApiError> {
    let list = table(list, what)?;
    if list.raw_len() > 3 * MAX_TRIANGLES {
        return Err(ApiError::new(format!("the model is over the limit of {MAX_TRIANGLES} triangles")));
    }
    Ok((1..=list.raw_len()).map(|place| list.raw_get(place).unwrap_or_default()).collect())
}

fn make(state: &mut State, fields: &Table) -> mlua::Result<Model> {
    if !matches!(state.mode, Mode::Load) {
        let error = ApiError::new("a model can be made only at the top level");
        return Err(error.hint("keep it in a local, above the functions").into());
    }
    let (mut lists, mut corners, mut is_smooth): ([Vec<Vec3>; 4], _, _) = (Default::default(), None, false);
    state.fields(fields, "`model`", LISTS.into_iter().chain(["triangles", "smooth"]), |state, name, value| {
        let what = format!("`{name}`");
        match (name, LISTS.iter().position(|list| *list == name)) {
            ("triangles", _) => corners = Some(items(value, &what)?),
            ("smooth", _) => is_smooth = boolean(value, &what)?,
            (_, Some(list)) => {
                let what = format!("an entry of {what}");
                for item in items(value, &format!("`{name}`"))? {
                    lists[list].push(state.vector(&item, &what)?.map(|part| part.plain().unwrap_or(0.0) as f32).into());
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let count = lists[0].len();
    if let Some(list) = (1..LISTS.len()).find(|&list| ![0, count].contains(&lists[list].len())) {
        return Err(ApiError::new(format!("`{}` needs one entry for each of the {count} vertices", LISTS[list]))
            .in_field(LISTS[list])
            .into());
    }
    let index = |corner: &Value| {
        let number =
            plain_number(corner).filter(|number| number.fract() == 0.0 && (1.0..=count as f64).contains(number));
        number.map(|number| number as usize - 1).ok_or_else(|| {
            expected("an entry of `triangles`", &format!("a vertex's number, from 1 to {count}"), corner)
        })
    };
    let indices: Vec<usize> =
        corners.map_or_else(|| Ok((0..count).collect()), |corners| corners.iter().map(index).collect())?;
    let (triangles, []) = indices.as_chunks::<3>() else {
        return Err(ApiError::new(format!("{} corners do not make whole triangles", indices.len())).into());
    };
    let [vertices, mut normals, colors, uvs] = lists;
    if is_smooth && normals.is_empty() {
        normals = vec![Vec3::ZERO; count];
        for &[a, b, c] in triangles {
            let normal = (vertices[b] - vertices[a]).cross(vertices[c] - vertices[a]);
            [a, b, c].into_iter().for_each(|corner| normals[corner] += normal);
        }
    }
    let corner = |at: usize| {
        let [normal, uv] = [&normals, &uvs].map(|list| list.get(at).copied().unwrap_or_default());
        let color = colors.get(at).map_or(Vec3::ONE, |color| color.clamp(Vec3::ZERO, Vec3::ONE));
        ModelCorner { pos: vertices[at], u: uv.x, normal, v: uv.y, color, alpha: 1.0 }
    };
    Model::new("<made>", triangles.iter().map(|triangle| triangle.map(corner)).collect(), None)
        .map_err(|why| ApiError::new(format!("the model cannot be used: {why}")).into())
}

/// Reads a mesh's `model`.
pub(super) fn named(value: &Value) -> Result<u16, ApiError> {
    match ModelHandle::of(value) {
        Some(ModelHandle::Named(index)) => Ok(index),
        Some(ModelHandle::Shape) => Err(ApiError::new("`fx.shape` cannot be drawn").hint("give it to `point_on`")),
        None => Err(expected("`model`", "a model", value).hint("write `model = model \"shard.glb\"`")),
    }
}

fn point_on(lua: &Lua, state: &mut State, given: Value) -> mlua::Result<(Value, Value)> {
    let (key, offset, otherwise) = match ModelHandle::of(&given) {
        Some(ModelHandle::Shape) => {
            (state.shared(Shared::ShapeKey).spread()[0], state.shared(Shared::Shift), state.shared(Shared::Origin))
        }
        Some(ModelHandle::Named(index)) if state.mode != Mode::Load => {
            let (model, nothing) = (&mut state.models[usize::from(index)], Val::Vector([ZERO; 3]));
            model.is_sampled = true;
            (f64::from(Surfaces::key(model.hash, true)).into(), nothing, nothing)
        }
        Some(ModelHandle::Named(_)) => return Err(ApiError::new("`point_on` cannot be called at the top level").into()),
        None => return Err(expected("the argument of `point_on`", "a model or `fx.shape`", &given).into()),
    };
    let [choice, along, across] = [(); 3].map(|()| state.random(None));
    let start = state.look_up(Lookup::SurfaceStart, [key, ZERO, ZERO]);
    let graph = state.graph();
    let slot = graph.apply(Op::MulAdd, [choice, (SLOTS as f64).into(), start]);
    let (slot, is_missing) = (graph.unary(Op::Floor, slot), graph.binary(Op::Below, start, ZERO));
    let [a, b, c] = [0, 3, 6].map(|first| {
        Val::Vector([0, 1, 2].map(|axis| state.look_up(Lookup::Surface(first + axis), [slot, ZERO, ZERO])))
    });
    let graph = state.graph();
    let (to_b, to_c) = (graph.zip(Op::Sub, b, a), graph.zip(Op::Sub, c, a));
    // The root spreads the points evenly, since the triangle widens away from its first corner.
    let reach = graph.unary(Op::Sqrt, along);
    let edge = graph.each([to_b, to_c, Val::Number(across)], Graph::mix);
    let within = graph.zip(Op::Mul, edge, Val::Number(reach));
    let pos = graph.zip(Op::Add, a, within);
    let pos = graph.zip(Op::Add, pos, offset);
    let normal = Val::Vector(graph.cross(to_b.spread(), to_c.spread()));
    let normal = graph.normalize(normal);
    let up = Val::Vector([ZERO, 1.0.into(), ZERO]);
    let [pos, normal] = [[otherwise, pos], [up, normal]].map(|[missing, found]| {
        graph.each([Val::Number(is_missing), missing, found], |graph, args| graph.apply(Op::Select, args))
    });
    Ok((state.give(lua, pos)?, state.give(lua, normal)?))
}
