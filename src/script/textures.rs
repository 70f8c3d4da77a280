//! `texture(path, options)`. It only names a texture: the engine reads the file after the callback.

use glam::UVec2;
use mlua::{LightUserData, Lua, Value};

use super::convert::{bounded, expected, table};
use super::fault::Fault;
use super::site::Site;
use super::state::{SharedState, State};
use crate::texture::{MAX_FRAMES, TextureSpec};

pub(super) fn install(lua: &Lua, state: &SharedState) -> mlua::Result<()> {
    let metatable = lua.create_table_from([("__type", "Texture"), ("__metatable", "Texture")])?;
    lua.set_type_metatable::<LightUserData>(Some(metatable));
    let texture = state.function(lua, |lua, state, (path, options): (Value, Value)| {
        let spec = read_spec(state, &path, &options)?;
        let index = state.textures.iter().position(|(known, _)| *known == spec).unwrap_or(state.textures.len());
        if index == state.textures.len() {
            let limit = state.limits.textures.min(u16::MAX.into());
            if index >= limit as usize {
                return Err(Fault::new(format!("the effect is over the `textures` limit of {limit}")).into());
            }
            state.textures.push((spec, Site::here(lua)));
        }
        // Scripts cannot make light userdata, and it is the cheapest value to read back. Null would be mlua's `NULL`.
        Ok(LightUserData(std::ptr::without_provenance_mut(index + 1)))
    })?;
    lua.globals().set("texture", texture)
}

fn read_spec(state: &mut State, path: &Value, options: &Value) -> mlua::Result<TextureSpec> {
    let path = state.text(path, "a texture's path")?.to_string();
    let mut spec = TextureSpec { path, grid: UVec2::ONE, key: None, nearest: false };
    if options.is_nil() {
        return Ok(spec);
    }
    let count = |value: &Value, what| match bounded(value, what, 1.0, MAX_FRAMES.into())? {
        count if count.fract() == 0.0 => Ok(count as u32),
        _ => Err(expected(what, "a whole number", value)),
    };
    let names = ["columns", "rows", "key", "filter"];
    state.fields(table(options, "a texture's options")?, "`texture`", names, |state, name, value| {
        match name {
            "columns" => spec.grid.x = count(value, "`columns`")?,
            "rows" => spec.grid.y = count(value, "`rows`")?,
            "key" => {
                spec.key = Some(state.finite(value, "`key`")?.0.to_array().map(|part| (part * 255.0).round() as u8))
            }
            "filter" => spec.nearest = state.word(value, "`filter`", &[("linear", false), ("nearest", true)])?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    if spec.grid.element_product() > MAX_FRAMES {
        return Err(Fault::new(format!("a sheet has at most {MAX_FRAMES} frames")).into());
    }
    Ok(spec)
}

/// The index of a primitive's `texture`.
#[inline]
pub(super) fn index(value: &Value) -> Result<u16, Fault> {
    match value {
        Value::LightUserData(texture) => Ok((texture.0.addr() - 1) as u16),
        _ => Err(expected("`texture`", "a texture", value).hint("write `texture = texture \"dot.png\"`")),
    }
}
