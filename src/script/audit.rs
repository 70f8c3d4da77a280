//! Finds the mistakes in a particle function that Lua lets pass in silence.

use glam::DVec3;

use super::explain::{BRANCH_HINT, words_of};
use super::site::Site;
use super::sources::Sources;
use super::state::{Mode, State};
use super::{Outcome, Script};
use crate::diagnostic::Diagnostic;
use crate::formula::exact::{Sample, Scope};
use crate::formula::graph::Term;
use crate::formula::inputs::SharedValues;

pub(super) const NOT_FINITE: &str = "a field is NaN or infinite, so nothing is drawn";
pub(super) const NOT_FINITE_HINT: &str = "look for 0 / 0, the root of a negative number, or an overflow";
const SILENT_TEST: &str = "`if` and `==` cannot look inside a formula, so every particle takes the same branch";
const TESTS: [&str; 9] = ["if", "elseif", "while", "until", "and", "or", "not", "==", "~="];
const SAMPLES: u32 = 16;
/// Seconds, for an endless life.
const MAX_AGE: f64 = 1000.0;
const TOLERANCE: f64 = 2e-3;
/// Lines after a `local` in which a test of it is looked for.
const REACH: usize = 40;

fn silent_test() -> Diagnostic {
    Diagnostic::warning("", SILENT_TEST).hint(BRANCH_HINT.to_owned())
}

/// Lua tests a formula without telling it, so one that was made for a test is never seen again.
pub(super) fn note_unread_formulas(state: &mut State, sources: &Sources) {
    let mut unread: Vec<&Site> =
        state.tracing.formulas.iter().filter(|(_, read)| !read).map(|(site, _)| site).collect();
    unread.sort_by_key(|site| (&site.file, site.line));
    unread.dedup();
    for site in unread.into_iter().take(64) {
        if let Some(line) = line_that_tests(site, sources) {
            state.notes.warn(Site { line, ..site.clone() }, SILENT_TEST, silent_test);
        }
    }
}

fn line_that_tests(site: &Site, sources: &Sources) -> Option<u32> {
    let mut lines = sources.lines_from(site).take(REACH);
    let (line, text) = lines.next()?;
    let words = words_of(&text);
    // A formula before a lone `or` is its result, so that is no reason for one to go unread.
    if words.iter().any(|word| *word != "or" && TESTS.contains(word)) {
        return Some(line);
    }
    let ["local", name, "=", ..] = words[..] else { return None };
    let tests = |pair: &[&str]| {
        (TESTS.contains(&pair[0]) && pair[1] == name) || (pair[0] == name && TESTS[4..].contains(&pair[1]))
    };
    lines.find(|(_, text)| words_of(text).windows(2).any(tests)).map(|(line, _)| line)
}

impl Script {
    /// Runs a particle function on sample particles with plain numbers, and warns where that
    /// differs from its trace or where the trace is not finite.
    pub(crate) fn audit(&self, emitter: usize, shared: &SharedValues, params: &[DVec3]) -> Outcome<()> {
        self.budget.start();
        self.trace_simulation(emitter, params)?;
        self.run_particle_function(emitter, params, Mode::Trace)?;
        let declared = &self.declaration.emitters[emitter];
        let (traced, world, explained) = {
            let state = &mut *self.state.lock();
            let explained = state
                .tracing
                .formulas
                .iter()
                .any(|(site, read)| !read && line_that_tests(site, &self.sources).is_some());
            let traced = std::mem::take(&mut state.tracing);
            (state.tracing.generation, state.shared) = (traced.generation, *shared);
            (traced, state.world.clone(), explained)
        };
        let scope = Scope { shared, params, world: &world };
        for index in 0..SAMPLES {
            let life = f64::from(declared.life[1]);
            let age = life.min(MAX_AGE) * (f64::from(index * 7 % SAMPLES) + 0.37) / f64::from(SAMPLES);
            let sample = Sample { age, life, index, origin: DVec3::new(0.31, 0.17, 0.73), attrs: declared.defaults };
            let [exact, raised, ruffled] = [[0.0; 3], [1.0, 0.7, 0.2], [-1.0, 0.9, -0.4]].map(|errors| {
                let mut values = Vec::new();
                for (node, error) in traced.graph.nodes().iter().zip(errors.into_iter().cycle()) {
                    values.push(scope.evaluate(node, &values, &sample) * (1.0 + error * f64::from(f32::EPSILON)));
                }
                values
            });
            let read = |values: &[f64], term: Term| match term {
                Term::Plain(value) => value,
                Term::Node(id) => values[id as usize],
            };
            let value = |term| read(&exact, term);
            // Plain Lua's vectors are f32, so a field that rounding alone can move proves nothing.
            let is_steady = |term| {
                let moved = [&raised, &ruffled].map(|values| (read(values, term) - value(term)).abs());
                moved[0].max(moved[1]) < TOLERANCE / 16.0 * value(term).abs().max(1.0)
            };

            self.state.lock().tracing.sample = sample;
            self.budget.start();
            let ran = self.run_particle_function(emitter, params, Mode::Sample);
            let state = &mut *self.state.lock();
            let plain = &state.tracing.calls;
            let mut differs = ran.is_ok() && plain.len() != traced.calls.len();
            for (call, (traced_call, site)) in traced.calls.iter().zip(&traced.call_sites).enumerate() {
                if traced_call.terms().any(|field| !(value(field) as f32).is_finite()) {
                    state.notes.warn(site.clone(), NOT_FINITE, || {
                        Diagnostic::warning("", NOT_FINITE).hint(NOT_FINITE_HINT.to_owned())
                    });
                }
                differs |= plain.get(call).is_some_and(|plain| {
                    plain.style != traced_call.style
                        || traced_call
                            .terms()
                            .zip(plain.terms())
                            .any(|(a, b)| is_steady(a) && disagree(value(a), b.plain()))
                });
            }
            if differs && !explained {
                state.notes.warn(declared.site.clone(), SILENT_TEST, silent_test);
            }
        }
        Ok(())
    }
}

/// Plain Lua has NaN where formulas give 0.
fn disagree(traced: f64, plain: Option<f64>) -> bool {
    plain.is_some_and(|plain| plain.is_finite() && (traced - plain).abs() > TOLERANCE * traced.abs().max(1.0))
}
