//! `texture(path, options)`. It only names a texture: the engine reads the file after the callback.

use glam::UVec2;
use mlua::{AnyUserData, Lua, MetaMethod, UserDataFields, Value};

use super::convert::{bounded, expected, table};
use super::explain::Fault;
use super::state::{SharedState, Site, State};
use crate::texture::{MAX_FRAMES, TextureSpec};

/// An index into the script's textures.
struct Texture(u16);

pub(super) fn install(lua: &Lua, state: &SharedState) -> mlua::Result<()> {
    lua.register_userdata_type::<Texture>(|texture| texture.add_meta_field(MetaMethod::Type, "Texture"))?;
    // The same call gives the same object.
    let made = lua.create_table()?;
    let texture = state.function(lua, move |lua, state, (path, options): (Value, Value)| {
        let spec = read_spec(state, &path, &options)?;
        let index = state.textures.iter().position(|(known, _)| *known == spec);
        if let Some(index) = index {
            return made.raw_get::<AnyUserData>(index);
        }
        let (index, limit) = (state.textures.len(), state.limits.textures.min(u16::MAX.into()));
        if index >= limit as usize {
            return Err(Fault::new(format!("the effect is over the `textures` limit of {limit}")).into());
        }
        let texture = lua.create_any_userdata(Texture(index as u16))?;
        made.raw_set(index, &texture)?;
        state.textures.push((spec, Site::here(lua)));
        Ok(texture)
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
pub(super) fn index(value: &Value) -> Result<u16, Fault> {
    let texture = value.as_userdata().and_then(|data| data.borrow::<Texture>().ok());
    texture
        .map(|texture| texture.0)
        .ok_or_else(|| expected("`texture`", "a texture", value).hint("write `texture = texture \"dot.png\"`"))
}
