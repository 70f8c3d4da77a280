//! What an effect's instances need to run its script: the compiled script, its errors, and the time that is left.

pub(super) mod compiled;
pub(super) mod errors;
pub(super) mod extents;

use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;

use super::budget::particles::Shortfall;
use super::budget::resuming::ResumeBudget;
use super::budget::time::Usage;
use super::context::compiled::{Compiled, Variant};
use super::context::errors::ErrorState;
use super::particles::{MAX_BATCHES, MAX_DELAYED, Simulator};
use super::services::Services;
use crate::clock::Moment;
use crate::diagnostic::Diagnostic;
use crate::formula::batch::Batch;
use crate::formula::inputs::SharedValues;
use crate::formula::op::ease;
use crate::script::{Command, Declaration, InstanceState, ScriptError, Uses};

/// Operations on formulas that take about as long as is worth a look at the clock.
const WORK_PER_READING: usize = 20_000;
/// An effect begins to be a crowd with more instances than the first, and is wholly one with the second.
const CROWD: [f64; 2] = [16.0, 48.0];
/// In one update, so many instances may run a tick that they have put off, and so many parts of them all besides.
const LATE_TICKS: usize = 16;

pub(crate) fn is_crowd(instances: usize) -> bool {
    instances as f64 > CROWD[0]
}

/// Kept between calls, so that a steady update allocates nothing.
#[derive(Default)]
pub(crate) struct Scratch {
    commands: Vec<Command>,
    pub params: Vec<DVec3>,
    /// What instance data is worked out from, and with.
    pub inputs: Vec<DVec3>,
    pub values: Vec<f64>,
    /// The same for many instances at once.
    pub batch: Batch,
    pub resuming: ResumeBudget,
    pub simulator: Option<Box<Simulator>>,
}

/// What the instances of one effect share during one call from the host.
pub(crate) struct EffectContext<'a> {
    pub compiled: &'a mut Compiled,
    pub errors: &'a mut ErrorState,
    pub services: &'a mut Services,
    pub declaration: Arc<Declaration>,
    pub shared: SharedValues,
    /// Whether anything happens on a tick.
    pub needs_ticks: bool,
    pub uses: Uses,
    /// From 0, for an effect with few instances, to 1 for a crowd. Only a crowd is simplified.
    pub crowding: f64,
    /// How many more instances may run a tick that they have put off.
    pub late_ticks_left: usize,
    /// Those waiting and those delivered in this update.
    pub events: usize,
    pub overran: bool,
    pub is_skipping: bool,
    pub left_out_ticks: bool,
    pub scratch: &'a mut Scratch,
    allowed: Duration,
    start: Moment,
    /// Since the clock was last read.
    work: usize,
}

impl<'a> EffectContext<'a> {
    /// `count` is how many instances the effect has.
    pub(crate) fn new(
        compiled: &'a mut Compiled,
        errors: &'a mut ErrorState,
        services: &'a mut Services,
        scratch: &'a mut Scratch,
        allowed: Duration,
        count: usize,
    ) -> EffectContext<'a> {
        let declaration = compiled.script.declaration.clone();
        let needs_ticks = compiled.script.needs_ticks();
        let uses = compiled.script.uses();
        EffectContext {
            start: services.clock.now(),
            shared: services.shared_values(),
            uses,
            crowding: ease(((count as f64 - CROWD[0]) / (CROWD[1] - CROWD[0])).clamp(0.0, 1.0)),
            late_ticks_left: LATE_TICKS + count / LATE_TICKS,
            compiled,
            errors,
            services,
            declaration,
            needs_ticks,
            events: 0,
            overran: false,
            is_skipping: false,
            left_out_ticks: false,
            scratch,
            allowed,
            work: 0,
        }
    }

    pub(crate) fn is_crowd(&self) -> bool {
        self.crowding > 0.0
    }

    /// Whether the effect may run more Lua.
    pub(crate) fn has_time(&mut self) -> bool {
        self.overran = self.overran || self.services.clock.since(self.start) >= self.allowed;
        !self.overran
    }

    /// Whether an instance may start, which costs nothing if there is no Lua to run.
    pub(crate) fn has_time_to_start(&mut self) -> bool {
        let runs_lua = (self.needs_ticks || self.compiled.script.has_init()) && !self.errors.is_halted();
        !runs_lua || self.has_time()
    }

    /// Whether it may work out this many operations. A few are always allowed.
    pub(crate) fn has_time_for(&mut self, operations: usize) -> bool {
        self.work += operations;
        if self.work > WORK_PER_READING && self.has_time() {
            self.work = 0;
        }
        self.work <= WORK_PER_READING
    }

    pub(crate) fn usage(&self) -> Usage {
        Usage { time: self.services.clock.since(self.start), overran: self.overran }
    }

    pub(crate) fn fail(&mut self, failure: ScriptError) {
        self.errors.fail(failure, &mut self.services.log);
    }

    pub(crate) fn warn(&mut self, message: &str) {
        self.errors.problems.report(Diagnostic::warning(self.compiled.script.path(), message), &mut self.services.log);
    }

    /// `None` if it has yet to be traced, and there is no time.
    pub(crate) fn variant(&mut self, params: &[DVec3]) -> Option<Arc<Variant>> {
        if let Some(known) = self.compiled.known_variant(params) {
            return Some(known);
        }
        if self.errors.is_halted() {
            return Some(Arc::default());
        }
        if !self.has_time() {
            return None;
        }
        let (variant, failure) = self.compiled.trace(params);
        if let Some(failure) = failure {
            self.fail(*failure);
        }
        Some(variant)
    }

    pub(crate) fn new_locals(&mut self) -> Option<InstanceState> {
        self.compiled.script.new_locals().map_err(|failure| self.fail(*failure)).ok()
    }

    /// Those of the last callback. Return the list with [`give_back`](Self::give_back).
    pub(crate) fn take_commands(&mut self) -> Vec<Command> {
        self.compiled.script.take_commands(&mut self.scratch.commands);
        std::mem::take(&mut self.scratch.commands)
    }

    pub(crate) fn give_back(&mut self, emptied: Vec<Command>) {
        self.scratch.commands = emptied;
    }

    pub(crate) fn admit_event(&mut self) -> bool {
        let limit = self.services.limits.events as usize;
        if self.events == limit {
            self.warn(&format!("the effect is over the `events` limit of {limit}, and the rest are dropped"));
        }
        self.events += 1;
        self.events <= limit
    }

    pub(crate) fn report_shortfalls(&mut self) {
        let happened = std::mem::take(&mut self.services.particle_budget.shortfalls);
        for shortfall in Shortfall::ALL.into_iter().filter(|&shortfall| happened[shortfall as usize]) {
            if std::mem::replace(&mut self.errors.reported_shortfalls[shortfall as usize], true) {
                continue;
            }
            let full = format!("the `particles` limit of {} is reached", self.services.limits.particles);
            self.warn(&match shortfall {
                Shortfall::Thinned => format!("{full}, so its rates are thinned"),
                Shortfall::Dropped => format!("{full}, so some of its spawns are dropped"),
                Shortfall::Evicted => format!("{full}, so its oldest particles make way for other effects"),
                Shortfall::TooManyDelayed => {
                    format!(
                        "an emitter can have {MAX_DELAYED} delayed `fx:emit` calls waiting, and the rest are dropped"
                    )
                }
                Shortfall::TooManyBatches => {
                    format!("an emitter can have {MAX_BATCHES} batches of spawns alive, and the rest are dropped")
                }
            });
        }
    }
}
