//! Runs particle functions and texture functions with formulas, and refuses what no renderer could draw.

use glam::DVec3;
use mlua::{Function, IntoLuaMulti};

use super::api_error::ApiError;
use super::site::Site;
use super::state::State;
use super::{Outcome, Script};
use crate::diagnostic::Diagnostic;
use crate::formula::graph::{Term, ZERO};
use crate::formula::inputs::Rate;
use crate::primitive::{FIELDS, Style};
use crate::trace::procedural::{MAX_CARRIED, MAX_PIXEL_COST, MAX_SAMPLED, MAX_SHADER_PIXEL_COST};
use crate::trace::{TopLevelProcedural, Trace, TracedCall};

const COSTS: &str =
    "`noise` of a vector costs as much as 70 operations, `sample` 60 and `sin` 8; a loop repeats them at every turn";

impl Script {
    /// Traces each emitter, and each texture function of the top level. Only the boolean and choice `params` matter.
    pub(crate) fn trace_all(&self, params: &[DVec3]) -> Outcome<(Vec<Trace>, Vec<TopLevelProcedural>)> {
        let Some(runtime) = &self.runtime else { return Ok(Default::default()) };
        // They share one budget, as the file's top level has one.
        self.budget.start();
        self.go_on(&runtime.start_passes)?;
        let traced = self.trace_each(params)?;
        if self.go_on(&runtime.end_pass)?.as_boolean() == Some(true) {
            self.state.lock().is_repeating = true;
            let repeated = self.trace_each(params);
            self.state.lock().is_repeating = false;
            repeated.and_then(|_| self.go_on(&runtime.end_pass))?;
        }
        Ok(traced)
    }

    fn trace_each(&self, params: &[DVec3]) -> Outcome<(Vec<Trace>, Vec<TopLevelProcedural>)> {
        let trace_emitter = |emitter: usize| {
            let simulation = self.trace_simulation(emitter, params)?;
            self.run_particle_function(emitter, params)?;
            let Some(mut simulation) = simulation else { return self.finish_trace() };
            {
                let tracing = &mut self.state.lock().tracing;
                simulation.lay_out(&mut tracing.graph, &mut tracing.calls);
            }
            Ok(self.finish_trace()?.with_simulation(simulation))
        };
        let traces = (0..self.functions.particles.len()).map(trace_emitter).collect::<Outcome<_>>()?;
        let count = self.functions.procedurals.len() as u8;
        Ok((traces, (0..count).map(|procedural| self.trace_procedural(procedural, params)).collect::<Outcome<_>>()?))
    }

    /// On what is left of the budget.
    pub(super) fn run_traced(&self, function: &Function, args: impl IntoLuaMulti) -> Outcome<()> {
        let Some(runtime) = &self.runtime else { return Ok(()) };
        self.go_on((&runtime.trace, function, args))?;
        let checked = self.state.lock().check_conditions();
        checked.map_err(|error| self.explain(&error.at(Site::of(function)).into()))
    }

    pub(super) fn run_particle_function(&self, emitter: usize, params: &[DVec3]) -> Outcome<()> {
        self.state.lock().begin_tracing(Some(emitter), params);
        self.run_traced(&self.functions.particles[emitter], (&self.particle, &self.fx))?;
        let untraced = |state: &State| {
            state.tracing.calls.iter().find_map(|call| call.style.procedural.filter(|_| call.procedural.is_none()))
        };
        loop {
            let Some(procedural) = untraced(&self.state.lock()) else { return Ok(()) };
            let color = self.run_texture_function(procedural)?;
            let calls = &mut self.state.lock().tracing.calls;
            calls
                .iter_mut()
                .filter(|call| call.style.procedural == Some(procedural))
                .for_each(|call| call.procedural = Some(color));
        }
    }

    fn run_texture_function(&self, procedural: u8) -> Outcome<[Term; 4]> {
        // Every call that used those made so far has its own copy.
        self.state.lock().tracing.procedurals.clear();
        self.run_traced(&self.make_texture, &self.functions.procedurals[usize::from(procedural)])?;
        Ok(self.state.lock().tracing.procedurals[0])
    }

    fn trace_procedural(&self, procedural: u8, params: &[DVec3]) -> Outcome<TopLevelProcedural> {
        self.state.lock().begin_tracing(None, params);
        let color = self.run_texture_function(procedural)?;
        {
            let state = &mut *self.state.lock();
            state.tracing.calls.push(TracedCall {
                style: Style::default(),
                fields: [ZERO; FIELDS],
                corner_function: None,
                procedural: Some(color),
            });
            state.tracing.call_sites.push(Site::of(&self.functions.procedurals[usize::from(procedural)]));
        }
        let trace = self.finish_trace()?;
        let reads_scene =
            trace.calls[0].procedural.as_ref().is_some_and(|own| own.reads_scenery || own.reads_scene_color);
        if reads_scene && self.declaration.cached.iter().any(|cached| cached.procedural == procedural) {
            let error = ApiError::new("a cached texture cannot read `px.scene`, since it lies nowhere");
            let site = Site::of(&self.functions.procedurals[usize::from(procedural)]);
            return Err(self.explain(&error.hint("work from `px.uv`").at(site).into()));
        }
        Ok(TopLevelProcedural::new(std::mem::take(self.state.lock().graph()), color))
    }

    fn finish_trace(&self) -> Outcome<Trace> {
        let checked = {
            let state = &mut *self.state.lock();
            check_procedurals(state).and_then(|()| {
                let trace = Trace::new(&state.tracing.graph, &state.tracing.calls);
                check_calls(state, &trace).map(|()| trace)
            })
        };
        checked.map_err(|error| self.explain(&error.into()))
    }
}

/// Refuses what a pixel has no way to read.
fn check_procedurals(state: &State) -> Result<(), ApiError> {
    for (traced_call, site) in state.tracing.calls.iter().zip(&state.tracing.call_sites) {
        for node in traced_call.procedural.iter().flat_map(|&color| state.tracing.graph.behind(color)) {
            if node.rate == Rate::Corner {
                let error = ApiError::new(
                    "a texture function uses a corner's value, which only a ribbon or grid's functions have",
                );
                return Err(error.hint("`px.uv` runs over the primitive in the same way").at(site.clone()));
            }
        }
    }
    Ok(())
}

fn check_calls(state: &mut State, trace: &Trace) -> Result<(), ApiError> {
    for (call, site) in trace.calls.iter().zip(&state.tracing.call_sites) {
        let (cost, carried, sampled) = call.procedural.as_ref().map_or((0, 0, 0), |procedural| {
            (procedural.cost, procedural.kernel.carried.len(), procedural.kernel.textures.len())
        });
        let refuse = |message: String, hint| Err(ApiError::new(message).hint(hint).at(site.clone()));
        if cost > MAX_PIXEL_COST {
            return refuse(
                format!("the texture function costs {cost} operations a pixel, and the limit is {MAX_PIXEL_COST}"),
                COSTS,
            );
        }
        if carried > MAX_CARRIED {
            let message = format!(
                "the texture function uses {carried} of its particle's numbers, and the limit is {MAX_CARRIED}"
            );
            return refuse(message, "a vector is three; combine them before they meet a value of `px`");
        }
        if sampled > MAX_SAMPLED {
            let message = format!("the texture function samples {sampled} textures, and the limit is {MAX_SAMPLED}");
            return refuse(message, "put several images in one sheet, and choose by the frame");
        }
        let message = match call.fits_shader {
            true => continue,
            false if cost > MAX_SHADER_PIXEL_COST => {
                format!(
                    "the texture function costs {cost} operations, and a pixel can have {MAX_SHADER_PIXEL_COST}, so it is drawn coarsely"
                )
            }
            false => {
                "this is too much maths for a shader, so it runs on the CPU, for fewer particles if need be".into()
            }
        };
        state.notes.warn(site.clone(), "dear", || Diagnostic::warning("", &message).hint(COSTS.to_owned()));
    }
    Ok(())
}
