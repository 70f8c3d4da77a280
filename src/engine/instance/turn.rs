use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::DVec3;

use crate::diagnostic::Diagnostic;
use crate::engine::Services;
use crate::engine::effect::Health;
use crate::engine::loaded::{Loaded, Variant};
use crate::formula::inputs::{Shared, SharedValues};
use crate::script::{Command, Declaration, Failure, Locals, Rate};

/// What the instances of one effect share during one call from the host.
pub(in crate::engine) struct Turn<'a> {
    pub loaded: &'a mut Loaded,
    pub health: &'a mut Health,
    pub services: &'a mut Services,
    pub declaration: Arc<Declaration>,
    pub shared: SharedValues,
    /// Whether anything happens on a tick.
    pub needs_ticks: bool,
    /// Those waiting and those delivered in this update.
    pub events: usize,
    pub overran: bool,
    pub left_out_ticks: bool,
    /// Spare, so that a steady update allocates nothing.
    commands: &'a mut Vec<Command>,
    allowed: Duration,
    /// Set by the first callback.
    start: Option<Instant>,
}

impl<'a> Turn<'a> {
    pub(in crate::engine) fn new(
        loaded: &'a mut Loaded,
        health: &'a mut Health,
        services: &'a mut Services,
        commands: &'a mut Vec<Command>,
        allowed: Duration,
    ) -> Turn<'a> {
        let declaration = loaded.script.declaration.clone();
        let needs_ticks =
            loaded.script.has_update() || declaration.emitters.iter().any(|emitter| emitter.rate == Rate::Function);
        let mut shared = SharedValues::default();
        shared.set(Shared::Wind, services.wind);
        shared.set(Shared::Shift, services.shift);
        let (events, overran, left_out_ticks, start) = (0, false, false, None);
        Turn {
            loaded,
            health,
            services,
            declaration,
            shared,
            needs_ticks,
            events,
            overran,
            left_out_ticks,
            commands,
            allowed,
            start,
        }
    }

    /// Whether the effect may run another callback.
    pub(in crate::engine) fn has_time(&mut self) -> bool {
        self.overran = self.overran || self.start.get_or_insert_with(Instant::now).elapsed() > self.allowed;
        !self.overran
    }

    pub(super) fn fail(&mut self, failure: Failure) {
        self.health.fail(failure, self.services);
    }

    pub(in crate::engine) fn warn(&mut self, message: &str) {
        self.health.problems.report(Diagnostic::warning(self.loaded.script.path(), message), &mut self.services.log);
    }

    pub(super) fn variant(&mut self, params: &[DVec3]) -> Arc<Variant> {
        let (variant, failure) = self.loaded.variant(params);
        failure.into_iter().for_each(|failure| self.fail(*failure));
        variant
    }

    pub(super) fn new_locals(&mut self) -> Option<Locals> {
        self.loaded.script.new_locals().map_err(|failure| self.fail(*failure)).ok()
    }

    /// Those of the last callback. Return the list with [`give_back`](Self::give_back).
    pub(super) fn take_commands(&mut self) -> Vec<Command> {
        self.loaded.script.take_commands(self.commands);
        std::mem::take(self.commands)
    }

    pub(super) fn give_back(&mut self, emptied: Vec<Command>) {
        *self.commands = emptied;
    }

    pub(super) fn admit_event(&mut self) -> bool {
        let limit = self.services.limits.events as usize;
        if self.events == limit {
            self.warn(&format!("the effect is over the `events` limit of {limit}, and the rest are dropped"));
        }
        self.events += 1;
        self.events <= limit
    }

    pub(in crate::engine) fn report_limits(&mut self) {
        let (capacity, limit) = (&mut self.services.capacity, self.services.limits.particles);
        let happened = [std::mem::take(&mut capacity.thinned), std::mem::take(&mut capacity.refused)];
        for (kind, result) in ["its rates are thinned", "some of its births are refused"].into_iter().enumerate() {
            if happened[kind] && !std::mem::replace(&mut self.health.told_of_capacity[kind], true) {
                self.warn(&format!("the `particles` limit of {limit} is reached, so {result}"));
            }
        }
    }
}
