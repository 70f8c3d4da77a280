//! What scripts ask about the place: `ground`, `cover`, `surface_below`, `water_level`, `indoors`, `in_zone` and `raycast`.

use glam::Vec3;
use mlua::{Lua, Value};

use super::api_error::ApiError;
use super::state::{SharedState, State};
use crate::formula::graph::{Term, ZERO};
use crate::formula::inputs::{Lookup, Shared};
use crate::formula::library::{Triple, Val};
use crate::formula::op::Op;

/// Metres above a position at which its shelter from the wind is judged, since it may lie right on a floor.
const SHELTER_HEIGHT: f64 = 0.3;

pub(super) fn install(lua: &Lua, state: &SharedState) -> mlua::Result<()> {
    let bind = |name: &'static str, ask: fn(&mut State, Triple) -> Term| {
        let what = format!("an argument of `{name}`");
        let function = state.function(lua, move |lua, state, pos: Value| {
            let pos = state.vector(&pos, &what)?;
            let answer = ask(state, pos);
            state.give(lua, Val::Number(answer))
        })?;
        lua.globals().set(name, function)
    };
    bind("ground", |state, [x, _, z]| state.look_up(Lookup::Ground, [x, z, ZERO]))?;
    bind("cover", |state, [x, _, z]| {
        let [ground, roof] = [Lookup::Ground, Lookup::Roof].map(|lookup| state.look_up(lookup, [x, z, ZERO]));
        state.graph().binary(Op::Max, ground, roof)
    })?;
    bind("water_level", |state, [x, _, z]| state.look_up(Lookup::Water, [x, z, ZERO]))?;
    bind("surface_below", |state, [x, y, z]| state.look_up(Lookup::SurfaceBelow, [x, z, y]))?;
    bind("indoors", |state, [x, y, z]| state.look_up(Lookup::Indoors, [x, z, y]))?;
    bind("in_zone", |state, [x, _, z]| {
        let [slot, ..] = state.shared(Shared::ZoneSlot).spread();
        state.look_up(Lookup::Zone, [x, z, slot])
    })?;
    lua.globals().set("raycast", state.function(lua, raycast)?)
}

fn raycast(lua: &Lua, state: &mut State, (from, to): (Value, Value)) -> mlua::Result<(Value, Value, Value)> {
    let ends = [state.vector(&from, "the start of `raycast`")?, state.vector(&to, "the end of `raycast`")?];
    if state.is_simulated() {
        let (test, pos, normal) = state.graph().raycast(ends);
        let holds = state.tracing.conditions.test(test);
        let hit = state.give_condition(lua, holds)?;
        return Ok((hit, state.give(lua, Val::Vector(pos))?, state.give(lua, Val::Vector(normal))?));
    }
    let [Some(from), Some(to)] = ends.map(|end| Val::Vector(end).plain().filter(|_| !state.is_traced())) else {
        let error =
            ApiError::new("`raycast` cannot be called in a particle or texture function, which runs on the GPU");
        return Err(error.hint("call it in an emitter's `update` or in a callback, or use `surface_below`").into());
    };
    let hit = state.world.terrain.raycast(from.as_vec3(), to.as_vec3());
    let (pos, normal) = hit.map_or((to, Vec3::ZERO), |(pos, normal)| (pos.as_dvec3(), normal));
    Ok((Value::Boolean(hit.is_some()), state.give(lua, pos.into())?, state.give(lua, normal.as_dvec3().into())?))
}

impl State {
    /// What is left of a wind or a drift at `pos`. Weather keeps all of it, since it is outside wherever the player is.
    pub(super) fn shelter(&mut self, wind: Val, [x, y, z]: Triple) -> Val {
        if self.uses.follows_view && self.declaration.radius.is_none() {
            return wind;
        }
        let y = self.graph().binary(Op::Add, y, SHELTER_HEIGHT.into());
        let indoors = self.look_up(Lookup::Indoors, [x, z, y]);
        let exposure = self.graph().binary(Op::Sub, 1.0.into(), indoors);
        self.graph().zip(Op::Mul, wind, Val::Number(exposure))
    }

    /// `fx.wind`.
    pub(super) fn local_wind(&mut self) -> Val {
        let (wind, origin) = (self.shared(Shared::Wind), self.shared(Shared::Origin));
        self.shelter(wind, origin.spread())
    }
}
