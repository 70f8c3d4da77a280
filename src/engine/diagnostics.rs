//! Diagnostics: told once, and remembered until they are fixed.

use std::collections::VecDeque;

use crate::diagnostic::{Diagnostic, Severity};

/// What the host has yet to take.
#[derive(Default)]
pub(crate) struct Log(pub VecDeque<Diagnostic>);

impl Log {
    const MOST: usize = 512;

    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        if self.0.len() >= Self::MOST {
            let print = self.0.iter().position(|old| old.severity == Severity::Print);
            self.0.remove(print.unwrap_or(0));
        }
        self.0.push_back(diagnostic);
    }
}

/// What is wrong with one thing now.
#[derive(Default)]
pub(crate) struct Problems(pub Vec<Diagnostic>);

impl Problems {
    const MOST: usize = 48;

    pub(crate) fn report(&mut self, diagnostic: Diagnostic, log: &mut Log) {
        let same = |known: &Diagnostic| {
            let same_place = (&known.file, known.line) == (&diagnostic.file, diagnostic.line);
            // Many instances may fail on one line, each with its own numbers.
            let both_fail = known.severity == Severity::Error && diagnostic.severity == Severity::Error;
            same_place && (known.message == diagnostic.message || (both_fail && known.line.is_some()))
        };
        if diagnostic.severity == Severity::Print {
            log.push(diagnostic);
        } else if self.0.len() < Self::MOST && !self.0.iter().any(same) {
            log.push(diagnostic.clone());
            self.0.push(diagnostic);
        }
    }

    /// Logs only those that are new.
    pub(crate) fn replace(&mut self, mut now: Vec<Diagnostic>, log: &mut Log) {
        now.truncate(Self::MOST);
        now.iter().filter(|problem| !self.0.contains(problem)).for_each(|problem| log.push(problem.clone()));
        self.0 = now;
    }
}
