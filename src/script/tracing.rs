//! Runs particle functions and texture functions with formulas, and refuses what no renderer could draw.

use glam::DVec3;

use super::fault::Fault;
use super::site::Site;
use super::state::{Mode, State};
use super::{Outcome, Script, audit};
use crate::diagnostic::Diagnostic;
use crate::formula::graph::{Term, ZERO};
use crate::formula::inputs::Rate;
use crate::primitive::{FIELDS, Style};
use crate::trace::paint::{DEAREST_PAINT, DEAREST_PIXEL, MOST_CARRIED, MOST_SAMPLED};
use crate::trace::{Canvas, Sketch, Trace};

const COSTS: &str =
    "`noise` of a vector costs as much as 70 sums, `sample` 60 and `sin` 8; a loop repeats them at every turn";

impl Script {
    /// Traces each emitter, and each texture function of the top level. Only the boolean and choice `params` matter.
    pub(crate) fn trace_all(&self, params: &[DVec3]) -> Outcome<(Vec<Trace>, Vec<Canvas>)> {
        // They share one budget, as the file's top level has one.
        self.budget.start();
        let trace_emitter = |emitter: usize| {
            let simulation = self.trace_simulation(emitter, params)?;
            self.run_particle_function(emitter, params, Mode::Trace)?;
            let Some(mut simulation) = simulation else { return self.finish_trace() };
            {
                let tracing = &mut self.state.lock().tracing;
                simulation.lay_out(&mut tracing.graph, &mut tracing.calls);
            }
            Ok(self.finish_trace()?.with_simulation(simulation))
        };
        let traces = (0..self.functions.particles.len()).map(trace_emitter).collect::<Outcome<_>>()?;
        let count = self.state.lock().paints.len() as u8;
        Ok((traces, (0..count).map(|paint| self.trace_canvas(paint, params)).collect::<Outcome<_>>()?))
    }

    /// On what is left of the budget.
    pub(super) fn run_particle_function(&self, emitter: usize, params: &[DVec3], mode: Mode) -> Outcome<()> {
        self.state.lock().begin_tracing(mode, Some(emitter), params);
        self.go_on((&self.functions.particles[emitter], &self.particle, &self.fx))?;
        let unpainted = |state: &State| {
            state.tracing.calls.iter().find_map(|call| call.style.paint.filter(|_| call.paint.is_none()))
        };
        loop {
            let Some(paint) = unpainted(&self.state.lock()) else { return Ok(()) };
            let color = self.run_texture_function(paint)?;
            let calls = &mut self.state.lock().tracing.calls;
            calls.iter_mut().filter(|call| call.style.paint == Some(paint)).for_each(|call| call.paint = Some(color));
        }
    }

    fn run_texture_function(&self, paint: u8) -> Outcome<[Term; 4]> {
        let function = {
            let state = &mut *self.state.lock();
            // Every call that used those made so far has its own copy.
            state.tracing.paints.clear();
            state.paints[usize::from(paint)].clone()
        };
        self.go_on((&self.make_texture, function))?;
        Ok(self.state.lock().tracing.paints[0])
    }

    fn trace_canvas(&self, paint: u8, params: &[DVec3]) -> Outcome<Canvas> {
        self.state.lock().begin_tracing(Mode::Trace, None, params);
        let color = self.run_texture_function(paint)?;
        {
            let state = &mut *self.state.lock();
            state.tracing.calls.push(Sketch {
                style: Style::default(),
                fields: [ZERO; FIELDS],
                bend: None,
                paint: Some(color),
            });
            state.tracing.call_sites.push(Site::of(&state.paints[usize::from(paint)]));
        }
        self.finish_trace()?;
        Ok(Canvas::new(std::mem::take(self.state.lock().graph()), color))
    }

    fn finish_trace(&self) -> Outcome<Trace> {
        let checked = {
            let state = &mut *self.state.lock();
            audit::note_unread_formulas(state, &self.sources);
            check_paints(state).and_then(|()| {
                let trace = Trace::new(&state.tracing.graph, &state.tracing.calls);
                check_calls(state, &trace).map(|()| trace)
            })
        };
        checked.map_err(|fault| self.explain(&fault.into()))
    }
}

/// Refuses what a pixel has no way to read.
fn check_paints(state: &State) -> Result<(), Fault> {
    for (sketch, site) in state.tracing.calls.iter().zip(&state.tracing.call_sites) {
        for node in sketch.paint.iter().flat_map(|&color| state.tracing.graph.behind(color)) {
            if node.rate == Rate::Corner {
                let fault = Fault::new(
                    "a texture function uses a corner's value, which only a bent primitive's functions have",
                );
                return Err(fault.hint("`px.uv` runs over the primitive in the same way").at(site.clone()));
            }
        }
    }
    Ok(())
}

fn check_calls(state: &mut State, trace: &Trace) -> Result<(), Fault> {
    for (call, site) in trace.calls.iter().zip(&state.tracing.call_sites) {
        let (cost, carried, sampled) = call
            .paint
            .as_ref()
            .map_or((0, 0, 0), |paint| (paint.cost, paint.kernel.carried.len(), paint.kernel.textures.len()));
        let refuse = |message: String, hint| Err(Fault::new(message).hint(hint).at(site.clone()));
        if cost > DEAREST_PAINT {
            return refuse(
                format!("the texture function costs {cost} sums a pixel, and the limit is {DEAREST_PAINT}"),
                COSTS,
            );
        }
        if carried > MOST_CARRIED {
            let message = format!(
                "the texture function uses {carried} of its particle's numbers, and the limit is {MOST_CARRIED}"
            );
            return refuse(message, "a vector is three; combine them before they meet a value of `px`");
        }
        if sampled > MOST_SAMPLED {
            let message = format!("the texture function samples {sampled} textures, and the limit is {MOST_SAMPLED}");
            return refuse(message, "put several pictures in one sheet, and choose by the frame");
        }
        let message = match call.fits_shader {
            true => continue,
            false if cost > DEAREST_PIXEL => {
                format!(
                    "the texture function costs {cost} sums, and a pixel can have {DEAREST_PIXEL}, so it is drawn coarsely"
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
