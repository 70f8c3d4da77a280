//! Gives an instance's values to its callbacks and its traced functions.

use glam::DVec3;

use super::{Callbacks, Instance};
use crate::engine::context::EffectContext;
use crate::engine::services::Services;
use crate::formula::exact::Scope;
use crate::formula::inputs::{ENDLESS, Shared, SharedValues, World};
use crate::past::Past;
use crate::primitive::Drawings;
use crate::script::{Context, Declaration, InstanceState, Script, ScriptError, Use};
use crate::trace::InstanceData;

impl Instance {
    /// Fills in what this instance adds to the values that its script reads.
    pub(super) fn share(&self, (time, origin): (f64, DVec3), services: &Services, shared: &mut SharedValues) {
        let zone = services.zones.outline(self.placement.zone);
        shared.set_number(Shared::IsSynchronized, self.placement.began.is_some().into());
        shared.set_number(Shared::ZoneSlot, self.placement.zone.into());
        shared.set_number(Shared::ZoneRadius, zone.map_or(0.0, |zone| zone.radius.into()));
        shared.set(
            Shared::ZonePos,
            zone.map_or(origin, |zone| DVec3::new(zone.centre.x.into(), origin.y, zone.centre.y.into())),
        );
        shared.set_number(Shared::Time, time);
        shared.set_number(Shared::Intensity, self.intensity());
        shared.set_number(Shared::Scale, self.controls.scale);
        shared.set_number(Shared::ShapeKey, self.controls.shape.as_ref().map_or(0.0, |shape| shape.0.into()));
        shared.set_number(Shared::Detail, self.detail.value());
        shared.set(Shared::Origin, origin);
        shared.set(Shared::Forward, self.controls.forward);
        let up = self.controls.upright();
        shared.set(Shared::Up, up);
        shared.set(Shared::Right, self.controls.right_of(up));
        shared.set(Shared::Wind, self.wind);
        shared.set_number(Shared::WindDelay, self.wind_delay);
        shared.set(Shared::Target, self.controls.target.unwrap_or(origin));
    }

    /// The same for its traced functions. `inputs` becomes its params, and all that follows them.
    pub(crate) fn share_with_traces(&self, moment: (f64, DVec3), cx: &mut EffectContext, inputs: &mut Vec<DVec3>) {
        self.share(moment, cx.services, &mut cx.shared);
        cx.shared.set_number(Shared::Remaining, (self.end(&cx.declaration) - moment.0).clamp(0.0, ENDLESS.into()));
        inputs.clone_from(&self.params);
        match self.is_state_read {
            true => inputs.extend(&self.declared_state),
            false => cx.compiled.script.add_state(self.callbacks.locals(), inputs),
        }
        if cx.uses.signals != Use::No {
            cx.compiled.script.add_signals(inputs);
        }
    }

    /// Reads its declared state out of Lua, if a callback may have changed it. Returns whether one has.
    pub(crate) fn read_state(&mut self, cx: &mut EffectContext) -> bool {
        if self.is_state_read && !cx.uses.shares_values {
            return false;
        }
        let fresh = &mut cx.scratch.inputs;
        fresh.clear();
        cx.compiled.script.add_state(self.callbacks.locals(), fresh);
        let has_changed = *fresh != self.declared_state;
        self.declared_state.clone_from(fresh);
        self.is_state_read = true;
        has_changed
    }

    /// Fills in the start of `out`.
    pub(crate) fn write_instance_data(
        &self,
        instance_data: &InstanceData,
        moment: (f64, DVec3),
        world: &World,
        cx: &mut EffectContext,
        out: &mut [f32],
    ) {
        if instance_data.len() == 0 {
            return;
        }
        let mut inputs = std::mem::take(&mut cx.scratch.inputs);
        self.share_with_traces(moment, cx, &mut inputs);
        let scope = Scope { shared: &cx.shared, params: &inputs, world };
        let table = instance_data.write(&scope, &mut cx.scratch.values, out);
        if !table.is_empty() {
            self.write_past(moment, table);
        }
        cx.scratch.inputs = inputs;
    }

    pub(crate) fn write_past(&self, (time, origin): (f64, DVec3), table: &mut [f32]) {
        let [_, _, forward, up] = self.controls.pose();
        let present = [origin, self.controls.target.unwrap_or(origin), forward, up];
        self.past.as_deref().unwrap_or(&Past::default()).write_table(time, present, table);
    }

    /// After [`share`](Self::share).
    pub(super) fn context<'a>(
        &'a self,
        locals: &'a InstanceState,
        shared: &'a SharedValues,
        declaration: &Declaration,
    ) -> Context<'a> {
        Context {
            shared,
            params: &self.params,
            locals,
            past: self.past.as_ref(),
            ticks: self.ticks,
            children: self.children.played,
            sounds: self.voices.played,
            remaining: (self.end(declaration) - shared.get(Shared::Time).x).max(0.0),
            seed: self.seed,
        }
    }

    /// Runs a callback, unless they have failed.
    pub(crate) fn call<T>(
        &mut self,
        moment: (f64, DVec3),
        cx: &mut EffectContext,
        callback: impl FnOnce(&Script, &Context) -> Result<T, Box<ScriptError>>,
    ) -> Option<T> {
        if cx.errors.is_halted() {
            self.fail();
        }
        let Callbacks::Running(locals) = &self.callbacks else { return None };
        self.is_state_read = false;
        self.share(moment, cx.services, &mut cx.shared);
        match callback(&cx.compiled.script, &self.context(locals, &cx.shared, &cx.declaration)) {
            Ok(result) => Some(result),
            Err(failure) => {
                cx.fail(*failure);
                self.fail();
                None
            }
        }
    }

    pub(crate) fn draw(&mut self, cx: &mut EffectContext, out: &mut Drawings) {
        if !self.is_running() || !cx.has_time() {
            return;
        }
        let before = out.primitives.len();
        if self.call(self.present(), cx, |script, context| script.draw(context, out)).is_none() {
            out.truncate(before);
        }
    }
}
