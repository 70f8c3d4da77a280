//! Textures that are functions: `texture(function(px, fx) … end)`, `px` and `sample`.

use mlua::{AnyUserData, Function, Lua, Value};

use super::api_error::ApiError;
use super::context::{self, Fx, unknown};
use super::convert::expected;
use super::handles::TextureHandle;
use super::site::Site;
use super::state::{Mode, SharedState, State};
use crate::formula::graph::{Term, ZERO};
use crate::formula::inputs::{Pixel, TextureSource, Varying};
use crate::formula::library::{Val, ValKind};

/// At the top level, and again in each particle function.
pub(super) const MAX_PROCEDURALS: u8 = 64;
const PIXEL_FIELDS: [&str; 6] = ["uv", "screen", "pos", "normal", "ray", "scene"];
const SCENE_FIELDS: [&str; 6] = ["pos", "normal", "distance", "sky", "color", "has_effects"];

struct Px;
struct Scene;

/// Makes textures of functions.
pub(super) struct ProceduralMaker {
    state: SharedState,
    px: AnyUserData,
    fx: AnyUserData,
}

impl ProceduralMaker {
    pub(super) fn new(lua: &Lua, state: &SharedState) -> mlua::Result<ProceduralMaker> {
        let color = state.function(lua, scene_color)?;
        context::register::<Scene>(lua, state, "px.scene", move |lua, state, name| match name {
            "pos" => give(lua, state, Pixel::ScenePos, ValKind::Vector),
            "normal" => give(lua, state, Pixel::SceneNormal, ValKind::Vector),
            "distance" => give(lua, state, Pixel::SceneDistance, ValKind::Number),
            "has_effects" => give(lua, state, Pixel::SceneHasEffects, ValKind::Number),
            "sky" => give(lua, state, Pixel::SceneSky, ValKind::Number),
            "color" => Ok(Value::Function(color.clone())),
            _ => Err(unknown("px.scene", name, SCENE_FIELDS).into()),
        })?;
        let scene = lua.create_any_userdata(Scene)?;
        context::register::<Px>(lua, state, "px", move |lua, state, name| match name {
            "uv" => give(lua, state, Pixel::Uv, ValKind::Pair),
            "screen" => give(lua, state, Pixel::Screen, ValKind::Pair),
            "pos" => give(lua, state, Pixel::Pos, ValKind::Vector),
            "normal" => give(lua, state, Pixel::Normal, ValKind::Vector),
            "ray" => give(lua, state, Pixel::Ray, ValKind::Vector),
            "scene" => Ok(Value::UserData(scene.clone())),
            _ => Err(unknown_of_pixel(name).into()),
        })?;
        let (px, fx) = (lua.create_any_userdata(Px)?, lua.create_any_userdata(Fx)?);
        lua.globals().set("sample", state.function(lua, sample)?)?;
        Ok(ProceduralMaker { state: state.clone(), px, fx })
    }

    /// At the top level it is kept, to be traced where it is used. In a particle function it is traced at once.
    pub(super) fn make(&self, function: Function) -> mlua::Result<TextureHandle> {
        let kept = self.state.attempt(|state| {
            if state.mode == Mode::Load {
                return Ok(Some(TextureHandle::TopLevel(keep(state, function.clone())?)));
            }
            check_place(state)?;
            state.tracing.in_texture = true;
            Ok(None)
        })?;
        kept.map_or_else(|| self.trace(&function), Ok)
    }

    fn trace(&self, function: &Function) -> mlua::Result<TextureHandle> {
        let returned = function.call::<(Value, Value)>((&self.px, &self.fx));
        self.state.attempt(|state| {
            state.tracing.in_texture = false;
            let (color, alpha) = returned?;
            let color = read_result(state, &color, &alpha).map_err(|error| error.at(Site::of(function)))?;
            state.tracing.procedurals.push(color);
            Ok(TextureHandle::local(state.tracing.procedurals.len() as u8 - 1, state.tracing.generation))
        })
    }
}

/// Returns its place among the texture functions of the top level.
pub(super) fn keep(state: &mut State, function: Function) -> Result<u8, ApiError> {
    check_place(state)?;
    let kept = &mut state.loading.draft.functions.procedurals;
    kept.push(function);
    Ok(kept.len() as u8 - 1)
}

fn check_place(state: &State) -> Result<(), ApiError> {
    let made = if state.mode == Mode::Load {
        state.loading.draft.functions.procedurals.len()
    } else {
        state.tracing.procedurals.len()
    };
    if matches!(state.mode, Mode::Update | Mode::Draw) {
        let error =
            ApiError::new("a texture cannot be made from a function in a callback, since it is traced only once");
        Err(error
            .hint("make it at the top level; it can read `fx.params`, and numbers declared in `effect { state = … }`"))
    } else if state.is_simulated() {
        Err(ApiError::new("a texture cannot be made in an emitter's `init` or `update`")
            .hint("make it in the particle function"))
    } else if state.tracing.in_texture {
        Err(ApiError::new("a texture function cannot make another").hint("share the work through an ordinary function"))
    } else if made >= MAX_PROCEDURALS.into() {
        Err(ApiError::new(format!("at most {MAX_PROCEDURALS} texture functions can be made in one place")))
    } else {
        Ok(())
    }
}

fn read_result(state: &mut State, color: &Value, alpha: &Value) -> Result<[Term; 4], ApiError> {
    const USAGE: &str = "end it with `return color, alpha` in every branch, as in `return \"#ffffff\", px.uv.x`";
    let [red, green, blue] =
        state.vector(color, "the colour that a texture returns").map_err(|error| error.hint(USAGE))?;
    let alpha = match state.collapse(alpha, Some(1.0.into()))? {
        Some(Val::Number(alpha)) => alpha,
        _ if alpha.is_nil() => 1.0.into(),
        _ => state.number(alpha, "the alpha that a texture returns")?,
    };
    Ok([red, green, blue, alpha])
}

fn unknown_of_pixel(name: &str) -> ApiError {
    let error = unknown("px", name, PIXEL_FIELDS);
    match name {
        _ if SCENE_FIELDS.contains(&name) => error.hint(&format!("that is `px.scene.{name}`")),
        _ if context::FX_FIELDS.contains(&name) => error.hint(&format!("that is `fx.{name}`, in a `function(px, fx)`")),
        _ if context::PARTICLE_FIELDS.contains(&name) => {
            error.hint(&format!("that is `p.{name}`: make the texture inside the particle function"))
        }
        _ => error,
    }
}

fn need_texture(state: &State, name: &str) -> Result<(), ApiError> {
    if state.tracing.in_texture {
        return Ok(());
    }
    let error = ApiError::new(format!("`{name}` exists only inside a texture function"));
    Err(error.hint("write `texture(function(px, fx) … end)`"))
}

fn give(lua: &Lua, state: &mut State, part: Pixel, kind: ValKind) -> mlua::Result<Value> {
    need_texture(state, "px")?;
    let val = kind.val(|axis| state.varying(Varying::Pixel(part, axis as u8)));
    if matches!(part, Pixel::SceneSky | Pixel::SceneHasEffects) {
        state.give_test(lua, val)
    } else {
        state.give(lua, val)
    }
}

fn fetch(state: &mut State, source: TextureSource, args: [Term; 3]) -> (Val, Val) {
    let [red, green, blue, alpha] = state.graph().fetch(source, args);
    (Val::Vector([red, green, blue]), Val::Number(alpha))
}

fn scene_color(lua: &Lua, state: &mut State, offset: Value) -> mlua::Result<Value> {
    need_texture(state, "px")?;
    let [x, y, _] = match offset {
        Value::Nil => [ZERO; 3],
        _ => state
            .vector(&offset, "the offset of `px.scene.color`")
            .map_err(|error| error.hint("write `px.scene.color(vec2(x, y))`, with a dot"))?,
    };
    let (color, _) = fetch(state, TextureSource::Scene, [x, y, ZERO]);
    state.give(lua, color)
}

fn sample(lua: &Lua, state: &mut State, (texture, uv, frame): (Value, Value, Value)) -> mlua::Result<(Value, Value)> {
    need_texture(state, "sample")?;
    let index = match TextureHandle::of(&texture) {
        Some(TextureHandle::File(index)) => index,
        Some(_) => {
            let error = ApiError::new("`sample` reads images, and this texture is a function");
            return Err(error.hint("keep that function in a local and call it, or give its texture a `size`").into());
        }
        None => {
            let error = expected("the first argument of `sample`", "a texture", &texture);
            return Err(error.hint("write `sample(texture \"noise.png\", px.uv)`").into());
        }
    };
    let [u, v, _] = state.vector(&uv, "the `uv` of `sample`")?;
    let frame = if frame.is_nil() { ZERO } else { state.number(&frame, "the frame of `sample`")? };
    let is_sheet = state.textures[usize::from(index)].0.grid.element_product() > 1;
    let (color, alpha) = fetch(state, TextureSource::Texture { index, is_sheet }, [u, v, frame]);
    Ok((state.give(lua, color)?, state.give(lua, alpha)?))
}
