//! Moves an instance over to a reloaded script, keeping its particles and its state.

use super::{Callbacks, Instance};
use crate::engine::context::EffectContext;
use crate::engine::particles::{Particles, Path};
use crate::script::{Command, Declaration, Script};
use crate::sound::voice::SoundCommand;

impl Instance {
    pub(crate) fn adopt(&mut self, old: &Declaration, cx: &mut EffectContext) {
        self.params_stale = true;
        self.variant = None;
        self.is_state_read = false;
        self.timers.clear();
        self.forget_totals();
        if !self.has_started() {
            return;
        }
        let new = cx.declaration.clone();
        let mut kept: Vec<Option<Particles>> = self.particles.drain(..).map(Some).collect();
        for emitter in &new.emitters {
            let was = old.emitters.iter().position(|was| was.name == emitter.name);
            self.particles.push(match was.and_then(|was| Some((kept[was].take()?, &old.emitters[was]))) {
                Some((particles, was)) => particles.adopted((was, old), (emitter, &new)),
                None => Particles::new(emitter, self.time, self.seed),
            });
        }
        if std::mem::take(&mut self.is_stopped_by_error) {
            (self.stopped, self.is_over) = (None, false);
        }
        if new.tick != old.tick {
            self.tick_base = (self.ticks, self.tick_time(old.tick).min(self.time + new.tick));
        }
        self.controls
            .params
            .retain(|name, value| new.params.iter().any(|param| param.name == *name && param.encode(value).is_ok()));
        self.refresh_params(cx);

        self.signals.retain(|_| cx.compiled.script.has_update());
        self.callbacks = Callbacks::Reloaded(self.callbacks.take_locals());
        self.resume(cx);
    }

    /// Runs the new script's `init`, and lays the old state over what it made. Returns false if there is no time yet.
    pub(super) fn resume(&mut self, cx: &mut EffectContext) -> bool {
        if self.variant.is_none() || !cx.has_time_to_start() {
            return false;
        }
        let old_locals = self.callbacks.take_locals();
        if old_locals.is_none() {
            self.voices.end_loops();
        }
        self.callbacks = cx.new_locals().map_or(Callbacks::Failed, Callbacks::Running);
        let moment = (self.time, self.last_origin);
        let path = Path::new(moment, moment, &self.controls);
        if self.call(moment, cx, Script::init).is_some() {
            let (mut commands, mut starts) = (cx.take_commands(), Vec::new());
            for command in
                commands.extract_if(.., |command| !matches!(command, Command::Signal { .. } | Command::After { .. }))
            {
                if let Command::Sound(SoundCommand::Start(start)) = command {
                    starts.push(*start);
                }
            }
            self.voices.renew(starts, moment);
            self.apply_commands(commands, 0.0, &path, cx);
            self.replay_timers(&path, cx);
        }
        if let Some(old_locals) = old_locals {
            self.call(moment, cx, |script, context| script.inherit(context.locals, &old_locals));
        }
        self.ask_rates(moment, &path, cx, true);
        self.forget_totals();
        true
    }
}
