//! `haze`, by which an effect's `draw` tells the engine what it has put in the air.

use mlua::{Lua, Value};

use super::api_error::ApiError;
use super::convert::table;
use super::state::{Mode, SharedState};
use crate::view::Haze;

const FIELDS: [&str; 6] = ["color", "density", "start", "floor", "thinning", "ease"];

pub(super) fn install(lua: &Lua, state: &SharedState) -> mlua::Result<()> {
    let haze = state.function(lua, |_, state, fields: Value| {
        if state.mode != Mode::Draw {
            return Err(ApiError::new("`haze` cannot be called here").hint("call it in the effect's `draw`").into());
        }
        let mut haze = Haze::default();
        let fields = table(&fields, "`haze`").map_err(|error| error.hint("write `haze { … }`, with braces"))?;
        state.fields(fields, "`haze`", FIELDS, |state, name, value| {
            let number = match name {
                "color" => {
                    let color = state.vector(value, "`color`")?.map(|part| part.plain().unwrap_or(0.0) as f32);
                    haze.color = color.into();
                    return Ok(true);
                }
                "density" => &mut haze.density,
                "start" => &mut haze.start,
                "floor" => &mut haze.floor,
                "thinning" => &mut haze.thinning,
                "ease" => &mut haze.ease,
                _ => return Ok(false),
            };
            *number = state.number(value, &format!("`{name}`"))?.plain().unwrap_or(0.0) as f32;
            Ok(true)
        })?;
        state.drawing.made.haze = haze.usable();
        Ok(())
    })?;
    lua.globals().set("haze", haze)
}
