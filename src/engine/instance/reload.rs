//! Moves an instance over to a reloaded script, keeping its particles and its state.

use super::{Callbacks, Instance};
use crate::engine::context::Turn;
use crate::engine::particles::{Births, Path};
use crate::script::{Command, Declaration, Script};

impl Instance {
    pub(crate) fn adopt(&mut self, old: &Declaration, turn: &mut Turn) {
        self.params_stale = true;
        self.variant = None;
        if !self.has_started() {
            return;
        }
        let new = turn.declaration.clone();
        let mut kept: Vec<Option<Births>> = self.births.drain(..).map(Some).collect();
        for emitter in &new.emitters {
            let was = old.emitters.iter().position(|was| was.name == emitter.name);
            self.births.push(match was.and_then(|was| Some((kept[was].take()?, &old.emitters[was]))) {
                Some((births, was)) => births.adopted(was, emitter),
                None => Births::new(emitter, self.time, self.seed),
            });
        }
        if new.tick != old.tick {
            self.tick_base = (self.ticks, self.tick_time(old.tick).min(self.time + new.tick));
        }
        self.controls
            .params
            .retain(|name, value| new.params.iter().any(|param| param.name == *name && param.encode(value).is_ok()));
        self.refresh_params(turn);

        self.signals.retain(|_| turn.loaded.script.has_update());
        self.callbacks = Callbacks::Reloaded(self.callbacks.take_locals());
        self.resume(turn);
    }

    /// Runs the new script's `init`, and lays the old state over what it made. Returns false if there is no time yet.
    pub(super) fn resume(&mut self, turn: &mut Turn) -> bool {
        if self.variant.is_none() || !turn.has_time_to_start() {
            return false;
        }
        let old_locals = self.callbacks.take_locals();
        self.callbacks = turn.new_locals().map_or(Callbacks::Failed, Callbacks::Running);
        let moment = (self.time, self.last_origin);
        let path = Path::new(moment, moment, &self.controls);
        if self.call(moment, turn, Script::init).is_some() {
            let mut commands = turn.take_commands();
            commands.retain(|command| matches!(command, Command::Signal { .. }));
            self.obey(commands, self.time, &path, turn);
        }
        if let Some(old_locals) = old_locals {
            self.call(moment, turn, |script, context| script.inherit(context.locals, &old_locals));
        }
        self.ask_rates(moment, &path, turn, true);
        true
    }
}
