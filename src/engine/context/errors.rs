//! What has gone wrong with the version of an effect that is playing.

use crate::diagnostic::Diagnostic;
use crate::engine::budget::particles::Shortfall;
use crate::engine::diagnostics::{Log, Problems};
use crate::script::{Cause, Failure};

/// Runaways after which no callback of the effect runs until it is saved.
const STRIKES: u32 = 3;

#[derive(Default)]
pub(crate) struct Health {
    pub problems: Problems,
    strikes: u32,
    pub out_of_memory: bool,
    /// Told once, and standing only while `is_overloaded`.
    overload: Option<Diagnostic>,
    /// In updates, and in frames.
    pub is_overloaded: [bool; 2],
    pub told_of_shortfalls: [bool; Shortfall::ALL.len()],
}

impl Health {
    pub(crate) fn is_halted(&self) -> bool {
        self.strikes >= STRIKES || self.out_of_memory
    }

    pub(crate) fn halt(&mut self) {
        self.strikes = STRIKES;
    }

    pub(crate) fn fail(&mut self, failure: Failure, log: &mut Log) {
        self.strikes += u32::from(failure.cause != Cause::Mistake);
        self.out_of_memory |= failure.cause == Cause::Memory;
        // A runaway may be stopped on any line of its loop.
        let is_told = failure.cause != Cause::Mistake
            && self.problems.0.iter().any(|known| known.message == failure.diagnostic.message);
        if !is_told {
            self.problems.report(failure.diagnostic, log);
        }
    }

    pub(crate) fn tell_of_overload(&mut self, warning: impl FnOnce() -> Diagnostic, log: &mut Log) {
        if self.overload.is_none() {
            log.push(self.overload.insert(warning()).clone());
        }
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        let overload = if self.is_overloaded.contains(&true) { self.overload.as_ref() } else { None };
        self.problems.0.iter().chain(overload)
    }
}
