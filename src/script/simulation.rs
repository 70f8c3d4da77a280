//! Traces an emitter's `init` and `update`.

use std::sync::Arc;

use glam::DVec3;

use super::particle_state::val_of;
use super::state::{Mode, Phase};
use super::{Outcome, Script, audit};
use crate::formula::graph::{Action, Term};
use crate::formula::inputs::Varying;
use crate::formula::library::Val;
use crate::trace::simulation::{Entry, History, Program, Simulation};

fn numbers_of(entries: &[(Arc<str>, Val)]) -> Vec<Term> {
    let numbers =
        |&(_, val): &(Arc<str>, Val)| val.spread().into_iter().take(if let Val::Vector(_) = val { 3 } else { 1 });
    entries.iter().flat_map(numbers).collect()
}

impl Script {
    /// On what is left of the budget. It leaves the entries for the particle function to find.
    pub(super) fn trace_simulation(&self, emitter: usize, params: &[DVec3]) -> Outcome<Option<Simulation>> {
        {
            let state = &mut *self.state.lock();
            state.entries.clear();
            state.is_position.clear();
        }
        let declared = &self.declaration.emitters[emitter];
        if !declared.is_stateful {
            return Ok(None);
        }
        let init = self.trace_phase(emitter, params, Phase::Init)?;
        let update = self.trace_phase(emitter, params, Phase::Update)?;
        let history = declared.history.map(|seconds| History::new(seconds, self.declaration.tick)).unwrap_or_default();
        let state = self.state.lock();
        let (entries, is_position) = (state.entries.clone(), state.is_position.clone());
        Ok(Some(Simulation { entries, is_position, init, update, history, shown: Vec::new() }))
    }

    fn trace_phase(&self, emitter: usize, params: &[DVec3], phase: Phase) -> Outcome<Program> {
        let dt = {
            let state = &mut *self.state.lock();
            state.begin_tracing(Mode::Trace, Some(emitter), params);
            state.tracing.phase = phase;
            for entry in &state.entries {
                let input = |slot| {
                    state.tracing.graph.input(Action::Varying(Varying::State(slot as u8)), state.is_position[slot])
                };
                let val = val_of(entry, input);
                state.tracing.state.push((entry.name.clone(), val));
            }
            let dt = Val::Number(state.varying(Varying::Step));
            let dt = state.give(&self.lua, dt);
            state.excuse_last_formulas(1);
            dt
        };
        let dt = dt.map_err(|error| self.explain(&error))?;
        match &self.functions.simulations[emitter] {
            [Some(init), _] if phase == Phase::Init => _ = self.go_on((init, &self.particle, &self.fx))?,
            [_, Some(update)] if phase == Phase::Update => _ = self.go_on((update, &self.particle, &self.fx, dt))?,
            _ => {}
        }

        let state = &mut *self.state.lock();
        audit::note_unread_formulas(state, &self.sources);
        for (name, val) in state.tracing.state.iter().skip(state.entries.len()) {
            let slot = state.entries.last().map_or(0, |last| last.slots().end);
            state.entries.push(Entry { name: name.clone(), slot, is_vector: matches!(val, Val::Vector(_)) });
        }
        let outputs = numbers_of(&state.tracing.state);
        state.is_position.resize(outputs.len(), false);
        for (is_position, &output) in state.is_position.iter_mut().zip(&outputs) {
            *is_position |= state.tracing.graph.anchors(output) > 0.5;
        }
        Ok(Program::new(&state.tracing.graph, outputs, std::mem::take(&mut state.tracing.actions)))
    }
}
