//! `texture(path, options)`, and cached textures. It only names an image: the engine reads or draws it after the callback.

use mlua::{Function, LightUserData, Lua, Value};

use super::api_error::ApiError;
use super::convert::{boolean, bounded, expected, table, whole};
use super::declaration::Caching;
use super::handles::TextureHandle;
use super::procedural::{MAX_PROCEDURALS, ProceduralMaker, keep};
use super::site::Site;
use super::state::{Mode, SharedState, State};
use crate::primitive::Style;
use crate::texture::{MAX_FRAMES, TextureSpec};

/// Pixels.
const MAX_GAP: u32 = 4096;
/// Of one effect's cached textures: how many, the pixels along a side of each, and those of all together.
const MAX_CACHED: usize = 8;
const MAX_CACHED_SIDE: f64 = 2048.0;
const MAX_CACHED_PIXELS: u32 = 1 << 21;

pub(super) fn install(lua: &Lua, state: &SharedState) -> mlua::Result<()> {
    let metatable = lua.create_table_from([("__type", "Texture"), ("__metatable", "Texture")])?;
    lua.set_type_metatable::<LightUserData>(Some(metatable));
    let (maker, state) = (ProceduralMaker::new(lua, state)?, state.clone());
    let texture = lua.create_function(move |lua, (first, options): (Value, Value)| {
        let handle = match first {
            Value::Function(function) if options.is_nil() => maker.make(function),
            Value::Function(function) => state.attempt(|state| cache(lua, state, function, &options)),
            path => state.attempt(|state| {
                let spec = read_spec(state, &path, &options)?;
                Ok(TextureHandle::File(name_texture(lua, state, spec)?))
            }),
        };
        handle.map(TextureHandle::to_lua)
    })?;
    lua.globals().set("texture", texture)
}

fn cache(lua: &Lua, state: &mut State, function: Function, options: &Value) -> mlua::Result<TextureHandle> {
    const USAGE: &str = "write `texture(function(px, fx) … end, { size = vec2(128, 64) })`";
    if state.mode != Mode::Load {
        let error = ApiError::new("a cached texture cannot be made here, since all the particles share it");
        return Err(error.hint("make it at the top level").into());
    }
    let (mut size, mut every, mut name) = (None, 0.0, None);
    let options = table(options, "a texture's options").map_err(|error| error.hint(USAGE))?;
    state.fields(options, "a cached texture", ["size", "every", "share"], |state, field, value| {
        match field {
            "size" => size = Some(read_size(state, value)?),
            "every" => every = bounded(value, "`every`", 0.0, 1e6)?,
            "share" => name = Some(state.text(value, "`share`")?.to_string()),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let size = size.ok_or_else(|| ApiError::new("a cached texture needs a `size`").hint(USAGE))?;
    let draft = &state.loading.draft;
    let pixels: u32 = draft.cached.iter().map(|other| other.size).chain([size]).map(|[x, y]| x * y).sum();
    if draft.cached.len() == MAX_CACHED || pixels > MAX_CACHED_PIXELS {
        let message =
            format!("an effect has at most {MAX_CACHED} cached textures, of {MAX_CACHED_PIXELS} pixels in all");
        return Err(ApiError::new(message).into());
    }
    let own_name = || format!("{} {}", state.loading.running.first().map_or("", |path| path), draft.cached.len());
    let spec = TextureSpec { is_cached: true, ..TextureSpec::plain(name.unwrap_or_else(own_name)) };
    let (procedural, texture) = (keep(state, function)?, name_texture(lua, state, spec)?);
    if state.loading.draft.cached.iter().any(|other| other.texture == texture) {
        return Err(ApiError::new("another cached texture is shared under this name").in_field("share").into());
    }
    state.loading.draft.cached.push(Caching { procedural, texture, size, every });
    Ok(TextureHandle::File(texture))
}

fn read_size(state: &mut State, value: &Value) -> Result<[u32; 2], ApiError> {
    let sides = state.val(value, "`size`")?.spread();
    let sides = [sides[0], sides[1]].map(|side| side.plain().unwrap_or(0.0));
    if sides.iter().all(|side| side.fract() == 0.0 && (1.0..=MAX_CACHED_SIDE).contains(side)) {
        return Ok(sides.map(|side| side as u32));
    }
    Err(ApiError::new(format!("`size` is a width and a height in whole pixels, from 1 to {MAX_CACHED_SIDE}")))
}

/// Returns its place among the effect's textures.
fn name_texture(lua: &Lua, state: &mut State, spec: TextureSpec) -> mlua::Result<u16> {
    let index = state.textures.iter().position(|(known, _)| *known == spec).unwrap_or(state.textures.len());
    if index == state.textures.len() {
        let limit = state.limits.textures.min(u16::MAX.into());
        if index >= limit as usize {
            return Err(ApiError::new(format!("the effect is over the `textures` limit of {limit}")).into());
        }
        state.textures.push((spec, Site::here(lua)));
    }
    Ok(index as u16)
}

fn read_spec(state: &mut State, path: &Value, options: &Value) -> mlua::Result<TextureSpec> {
    let path = state.text(path, "a texture's path")?.to_string();
    let mut spec = TextureSpec::plain(path);
    if options.is_nil() {
        return Ok(spec);
    }
    let names = ["columns", "rows", "margin", "spacing", "key", "filter", "shared"];
    state.fields(table(options, "a texture's options")?, "`texture`", names, |state, name, value| {
        match name {
            "columns" => spec.grid.x = whole(value, "`columns`", 1, MAX_FRAMES)?,
            "rows" => spec.grid.y = whole(value, "`rows`", 1, MAX_FRAMES)?,
            "margin" => spec.margin = whole(value, "`margin`", 0, MAX_GAP)?,
            "spacing" => spec.spacing = whole(value, "`spacing`", 0, MAX_GAP)?,
            "key" => {
                spec.key = Some(state.finite(value, "`key`")?.0.to_array().map(|part| (part * 255.0).round() as u8))
            }
            "shared" => spec.is_cached = boolean(value, "`shared`")?,
            "filter" => spec.nearest = state.word(value, "`filter`", &[("linear", false), ("nearest", true)])?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    if spec.is_cached && spec != (TextureSpec { is_cached: true, ..TextureSpec::plain(spec.path.clone()) }) {
        return Err(ApiError::new("a `shared` texture takes no other options").into());
    }
    if spec.grid.element_product() > MAX_FRAMES {
        return Err(ApiError::new(format!("a sheet has at most {MAX_FRAMES} frames")).into());
    }
    Ok(spec)
}

/// Reads a primitive's `texture`. Functions from a particle function are numbered after those of the top level.
#[inline]
pub(super) fn apply(state: &State, value: &Value, style: &mut Style) -> Result<(), ApiError> {
    match TextureHandle::of(value) {
        Some(TextureHandle::File(index)) if state.textures[usize::from(index)].0.is_cached => {
            let error = ApiError::new("a cached texture is read with `sample`");
            return Err(error.hint("write `texture(function(px) return sample(CACHED, px.uv) end)`"));
        }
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
