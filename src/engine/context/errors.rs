//! What has gone wrong with the version of an effect that is playing.

use crate::diagnostic::Diagnostic;
use crate::engine::budget::particles::Shortfall;
use crate::engine::diagnostics::{Log, Problems};
use crate::script::{Cause, ScriptError};

/// Runaways after which no callback of the effect runs until it is saved.
const MAX_RUNAWAYS: u32 = 3;

#[derive(Default)]
pub(crate) struct ErrorState {
    pub problems: Problems,
    pub has_failed: bool,
    runaways: u32,
    pub out_of_memory: bool,
    /// Told once, and standing only while `is_overloaded`.
    overload: Option<Diagnostic>,
    /// In updates, and in frames.
    pub is_overloaded: [bool; 2],
    pub reported_shortfalls: [bool; Shortfall::ALL.len()],
}

impl ErrorState {
    pub(crate) fn is_halted(&self) -> bool {
        self.runaways >= MAX_RUNAWAYS || self.out_of_memory
    }

    pub(crate) fn halt(&mut self) {
        self.runaways = MAX_RUNAWAYS;
    }

    pub(crate) fn fail(&mut self, failure: ScriptError, log: &mut Log) {
        self.has_failed = true;
        self.runaways += u32::from(failure.cause != Cause::Mistake);
        self.out_of_memory |= failure.cause == Cause::Memory;
        // A runaway may be stopped on any line of its loop.
        let is_repeat = failure.cause != Cause::Mistake
            && self.problems.0.iter().any(|known| known.message == failure.diagnostic.message);
        if !is_repeat {
            self.problems.report(failure.diagnostic, log);
        }
    }

    pub(crate) fn report_overload(&mut self, warning: impl FnOnce() -> Diagnostic, log: &mut Log) {
        if self.overload.is_none() {
            log.push(self.overload.insert(warning()).clone());
        }
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        let overload = if self.is_overloaded.contains(&true) { self.overload.as_ref() } else { None };
        self.problems.0.iter().chain(overload)
    }
}
