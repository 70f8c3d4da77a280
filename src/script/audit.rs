//! Tries a trace on sample particles, for what no load can know: a NaN, and an index that is not in its array.

use glam::DVec3;

use super::declaration::{EmitterDeclaration, SpawnRate};
use super::state::{Index, Phase, State};
use super::{Outcome, Script};
use crate::diagnostic::{Diagnostic, number_text};
use crate::formula::exact::{Sample, Scope};
use crate::formula::graph::{Action, Graph, Term};
use crate::formula::inputs::{SharedValues, Varying};

pub(super) const NOT_FINITE: &str = "a field is NaN or infinite, so nothing is drawn";
pub(super) const NOT_FINITE_HINT: &str = "look for 0 / 0, the root of a negative number, or an overflow";
const SAMPLES: u32 = 64;
/// Seconds, for an endless life.
const MAX_AGE: f64 = 1000.0;

impl Script {
    pub(crate) fn audit(&self, emitter: usize, shared: &SharedValues, params: &[DVec3]) -> Outcome<()> {
        let declared = &self.declaration.emitters[emitter];
        let inspect = || inspect(&mut self.state.lock(), declared, shared, params);
        self.budget.start();
        if self.trace_simulation(emitter, params)?.is_some() {
            inspect();
            self.trace_phase(emitter, params, Phase::Init)?;
            inspect();
        }
        self.run_particle_function(emitter, params)?;
        inspect();
        Ok(())
    }
}

/// Of the last trace.
fn inspect(state: &mut State, emitter: &EmitterDeclaration, shared: &SharedValues, params: &[DVec3]) {
    let State { tracing, notes, world, .. } = state;
    let scope = Scope { shared, params, world };
    let is_known = |index: &&Index| follows_from_sample(&tracing.graph, index, emitter);
    let indices: Vec<&Index> = tracing.indices.iter().filter(is_known).collect();
    for sample in (0..SAMPLES).map(|number| sample(emitter, number)) {
        let mut values = Vec::new();
        for node in tracing.graph.nodes() {
            values.push(scope.evaluate(node, &values, &sample));
        }
        let value = |term: Term| match term {
            Term::Plain(value) => value,
            Term::Node(id) => values[id as usize],
        };
        for (call, site) in tracing.calls.iter().zip(&tracing.call_sites) {
            let is_hidden = call.style.kind.spec().alphas.iter().all(|&alpha| value(call.fields[alpha]) == 0.0);
            if !is_hidden && call.terms().any(|field| !(value(field) as f32).is_finite()) {
                let warning = || Diagnostic::warning("", NOT_FINITE).hint(NOT_FINITE_HINT.to_owned());
                notes.warn(site.clone(), NOT_FINITE, warning);
            }
        }
        for Index { index, keys, site, .. } in indices.iter().filter(|index| value(index.is_used) != 0.0) {
            if !keys.contains(&value(*index)) {
                notes.warn(site.clone(), "index", || missing_entry(value(*index)));
            }
        }
    }
}

fn sample(emitter: &EmitterDeclaration, number: u32) -> Sample {
    let life = f64::from(emitter.life[1]);
    let age = life.min(MAX_AGE) * (f64::from(number * 7 % SAMPLES) + 0.37) / f64::from(SAMPLES);
    let index = if has_rate(emitter) { number } else { number % emitter.burst.max(1) };
    Sample { age, life, index, origin: DVec3::new(0.31, 0.17, 0.73), attrs: emitter.defaults }
}

fn has_rate(emitter: &EmitterDeclaration) -> bool {
    emitter.rate != SpawnRate::PerSecond(0.0)
}

/// A sample's attrs, state and images are made up, so they say nothing of an index.
fn follows_from_sample(graph: &Graph, index: &Index, emitter: &EmitterDeclaration) -> bool {
    graph.behind([index.index, index.is_used]).all(|node| match node.action {
        Action::Varying(Varying::Attr(_) | Varying::State(_) | Varying::Corner(_) | Varying::Step) => false,
        Action::TableRead(_) | Action::Fetch(_) => false,
        Action::Varying(Varying::Age | Varying::Life) => has_rate(emitter) || emitter.burst > 0,
        _ => true,
    })
}

fn missing_entry(index: f64) -> Diagnostic {
    let index = number_text((index * 1000.0).round() / 1000.0);
    Diagnostic::warning("", &format!("the array has no entry {index}, so the nearest one is used"))
        .hint("arrays count from 1, in whole numbers: write `list[math.floor(x) % #list + 1]`".to_owned())
}
