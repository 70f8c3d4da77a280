//! Traces an emitter's `init` and `update`.

use glam::DVec3;

use super::particle_state::partly_set;
use super::site::Site;
use super::state::{Phase, State, StateSlot};
use super::{Outcome, Script};
use crate::formula::condition::Condition;
use crate::formula::graph::{Action, Term};
use crate::formula::inputs::Varying;
use crate::formula::library::Val;
use crate::formula::shifting::ShiftTrial;
use crate::trace::simulation::{Entry, History, Program, Simulation};

pub(super) fn numbers_of(slots: &[StateSlot]) -> Vec<Term> {
    slots.iter().flat_map(|slot| slot.val.spread().into_iter().take(slot.kind.slots())).collect()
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
        self.trace_phase(emitter, params, Phase::Init)?;
        let init = make_program(&mut self.state.lock());
        // A `vec2` that `update` makes three-dimensional is that from the start of every tick.
        let update = loop {
            self.trace_phase(emitter, params, Phase::Update)?;
            let state = &mut *self.state.lock();
            let before = state.entries.clone();
            let update = make_program(state);
            if state.entries == before {
                break update;
            }
        };
        let history = declared.history.map(|seconds| History::new(seconds, self.declaration.tick)).unwrap_or_default();
        let state = self.state.lock();
        let (entries, is_position) = (state.entries.clone(), state.is_position.clone());
        Ok(Some(Simulation { entries, is_position, init, update, history, shown: Vec::new() }))
    }

    pub(super) fn trace_phase(&self, emitter: usize, params: &[DVec3], phase: Phase) -> Outcome<()> {
        let dt = {
            let state = &mut *self.state.lock();
            state.begin_tracing(Some(emitter), params);
            state.tracing.phase = phase;
            for Entry { name, slot, kind } in state.entries.iter().filter(|_| phase == Phase::Update).cloned() {
                let val = kind.val(|axis| {
                    let input = Action::Varying(Varying::State((slot + axis) as u8));
                    state.tracing.graph.input(input, state.is_position[slot + axis])
                });
                state.tracing.state.push(StateSlot {
                    name,
                    kind,
                    val,
                    set_for: Condition::ALWAYS,
                    site: Site::default(),
                });
            }
            let dt = Val::Number(state.varying(Varying::Step));
            state.give(&self.lua, dt)
        };
        let dt = dt.map_err(|error| self.explain(&error))?;
        match &self.functions.simulations[emitter] {
            [Some(init), _] if phase == Phase::Init => self.run_traced(init, (&self.particle, &self.fx))?,
            [_, Some(update)] if phase == Phase::Update => self.run_traced(update, (&self.particle, &self.fx, dt))?,
            _ => {}
        }
        let unset =
            self.state.lock().tracing.state.iter().find(|slot| slot.set_for != Condition::ALWAYS).map(partly_set);
        unset.map_or(Ok(()), |error| Err(self.explain(&error.into())))
    }
}

/// Of the last trace, whose entries become the emitter's.
fn make_program(state: &mut State) -> Program {
    state.entries.clear();
    for StateSlot { name, kind, .. } in &state.tracing.state {
        let slot = state.entries.last().map_or(0, |last| last.slots().end);
        state.entries.push(Entry { name: name.clone(), slot, kind: *kind });
    }
    let outputs = numbers_of(&state.tracing.state);
    state.is_position.resize(outputs.len(), false);
    let trial = ShiftTrial::new(&state.tracing.graph, |_| false);
    for (is_position, &output) in state.is_position.iter_mut().zip(&outputs) {
        *is_position |= state.tracing.graph.anchors(output) > 0.5 || trial.is_position(output);
    }
    Program::new(&state.tracing.graph, outputs, std::mem::take(&mut state.tracing.actions))
}
