//! Moves an instance when the host shifts its origin.

use std::sync::Arc;

use glam::DVec3;

use super::{Callbacks, Instance};
use crate::engine::context::EffectContext;

/// So many of an effect's instances are tried at each shift, to learn which entries of `fx.state` are positions.
const MAX_TRIED: usize = 8;

impl Instance {
    pub(crate) fn shift(&mut self, by: DVec3) {
        self.controls.shift(by);
        self.last_origin += by;
        self.voices.list.iter_mut().for_each(|voice| voice.shift(by));
        self.swept_bounds.shift(by);
        self.children.commands.iter_mut().for_each(|timed| timed.shift(by));
        self.child_state.iter_mut().for_each(|child_state| child_state.shift(by));
        self.past.iter_mut().for_each(|past| Arc::make_mut(past).shift(by));
        self.particles.iter_mut().for_each(|particles| particles.shift(by));
    }

    /// The same for the positions that its script has stored. `place` is its place among the effect's instances.
    pub(crate) fn shift_stored(&mut self, by: DVec3, place: usize, cx: &mut EffectContext) {
        let Some(variant) = self.variant.clone().filter(|_| !cx.errors.is_halted()) else { return };
        let stored = variant.stored_positions.get_or_init(|| {
            (0..variant.traces.len())
                .map(|emitter| cx.compiled.script.stored_positions(emitter, &self.params))
                .collect()
        });
        for (emitter, particles) in self.particles.iter_mut().enumerate().take(stored.len()) {
            particles.shift_stored(by, stored, emitter);
        }
        let Callbacks::Running(locals) = &self.callbacks else { return };
        let is_tried = place < MAX_TRIED && cx.has_time();
        self.is_state_read = false;
        self.share(self.present(), cx.services, &mut cx.shared);
        cx.compiled.script.shift_state(&self.context(locals, &cx.shared, &cx.declaration), by, stored, is_tried);
    }
}
