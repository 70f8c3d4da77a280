//! `texture(path, options)`. It only names an image: the engine reads the file after the callback.

use glam::UVec2;
use mlua::{LightUserData, Lua, Value};

use super::api_error::ApiError;
use super::convert::{expected, table, whole};
use super::handles::TextureHandle;
use super::procedural::{MAX_PROCEDURALS, ProceduralMaker};
use super::site::Site;
use super::state::{SharedState, State};
use crate::primitive::Style;
use crate::texture::{MAX_FRAMES, TextureSpec};

/// Pixels.
const MAX_GAP: u32 = 4096;

pub(super) fn install(lua: &Lua, state: &SharedState) -> mlua::Result<()> {
    let metatable = lua.create_table_from([("__type", "Texture"), ("__metatable", "Texture")])?;
    lua.set_type_metatable::<LightUserData>(Some(metatable));
    let (procedural_mesher, state) = (ProceduralMaker::new(lua, state)?, state.clone());
    let texture = lua.create_function(move |lua, (first, options): (Value, Value)| {
        let handle = match first {
            Value::Function(function) => procedural_mesher.make(function, &options),
            path => state.attempt(|state| name_file(lua, state, &path, &options)),
        };
        handle.map(TextureHandle::to_lua)
    })?;
    lua.globals().set("texture", texture)
}

fn name_file(lua: &Lua, state: &mut State, path: &Value, options: &Value) -> mlua::Result<TextureHandle> {
    let spec = read_spec(state, path, options)?;
    let index = state.textures.iter().position(|(known, _)| *known == spec).unwrap_or(state.textures.len());
    if index == state.textures.len() {
        let limit = state.limits.textures.min(u16::MAX.into());
        if index >= limit as usize {
            return Err(ApiError::new(format!("the effect is over the `textures` limit of {limit}")).into());
        }
        state.textures.push((spec, Site::here(lua)));
    }
    Ok(TextureHandle::File(index as u16))
}

fn read_spec(state: &mut State, path: &Value, options: &Value) -> mlua::Result<TextureSpec> {
    let path = state.text(path, "a texture's path")?.to_string();
    let mut spec = TextureSpec { path, grid: UVec2::ONE, margin: 0, spacing: 0, key: None, nearest: false };
    if options.is_nil() {
        return Ok(spec);
    }
    let names = ["columns", "rows", "margin", "spacing", "key", "filter"];
    state.fields(table(options, "a texture's options")?, "`texture`", names, |state, name, value| {
        match name {
            "columns" => spec.grid.x = whole(value, "`columns`", 1, MAX_FRAMES)?,
            "rows" => spec.grid.y = whole(value, "`rows`", 1, MAX_FRAMES)?,
            "margin" => spec.margin = whole(value, "`margin`", 0, MAX_GAP)?,
            "spacing" => spec.spacing = whole(value, "`spacing`", 0, MAX_GAP)?,
            "key" => {
                spec.key = Some(state.finite(value, "`key`")?.0.to_array().map(|part| (part * 255.0).round() as u8))
            }
            "filter" => spec.nearest = state.word(value, "`filter`", &[("linear", false), ("nearest", true)])?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    if spec.grid.element_product() > MAX_FRAMES {
        return Err(ApiError::new(format!("a sheet has at most {MAX_FRAMES} frames")).into());
    }
    Ok(spec)
}

/// Reads a primitive's `texture`. Functions from a particle function are numbered after those of the top level.
#[inline]
pub(super) fn apply(state: &State, value: &Value, style: &mut Style) -> Result<(), ApiError> {
    match TextureHandle::of(value) {
        Some(TextureHandle::File(index)) => style.texture = Some(index),
        Some(TextureHandle::TopLevel(index)) => style.procedural = Some(index),
        Some(TextureHandle::Local(index, generation)) => {
            let is_current = generation == state.tracing.generation as u16 && state.is_traced();
            if !is_current || usize::from(index) >= state.tracing.procedurals.len() {
                let error = ApiError::new("this texture was made in another run of a particle function");
                return Err(error.hint("make it in the function that uses it, or at the top level"));
            }
            style.procedural = Some(MAX_PROCEDURALS + index);
        }
        None => {
            let hint = if value.is_function() { "texture(function(px, fx) … end)" } else { "texture \"dot.png\"" };
            return Err(expected("`texture`", "a texture", value).hint(&format!("write `texture = {hint}`")));
        }
    }
    Ok(())
}
