//! A particle function, traced: a kernel for each primitive that it draws.

mod bend;
mod canvas;
pub(crate) mod paint;
mod row;
pub(crate) mod simulation;

use std::sync::Arc;

use crate::formula::graph::{Action, Graph, NodeId, Term};
use crate::formula::inputs::{CORNER_LEN, Lookup, Own, Rate};
use crate::formula::kernel::Kernel;
use crate::formula::schedule::Schedule;
use crate::primitive::{FIELDS, Style};
pub(crate) use bend::Bend;
pub(crate) use canvas::{Canvas, MOST_STYLES};
use paint::{DEAREST_PIXEL, Paint};
pub(crate) use row::Row;
use simulation::Simulation;

/// A particle counts once against the limit for each so much of its cost.
const COST_PER_WEIGHT: usize = 4096;
/// A driver may take minutes to compile a dearer kernel.
const DEAREST_SHADER: usize = 6000;
/// A shader may work out so many corners, to find which way a bent primitive runs.
const NEIGHBOURS: usize = 4;
/// On the CPU, a painted primitive has at least about so many corners, in the room of so many plain ones.
const PAINTED_CORNERS: usize = 12;
const PAINTED_ROOM: usize = 3;

/// A `line` or `quad` call as a script made it.
#[derive(Clone, Copy)]
pub(crate) struct Sketch {
    pub style: Style,
    pub fields: [Term; FIELDS],
    /// One of its corners, if it bends.
    pub bend: Option<[Term; CORNER_LEN]>,
    /// What its texture function returns.
    pub paint: Option<[Term; 4]>,
}

/// What one call does for each particle.
#[cfg_attr(not(gpu), expect(dead_code))]
pub(crate) struct Call {
    pub style: Style,
    /// Its outputs are the fields, and then what is carried to the paint and to the corners.
    pub kernel: Kernel,
    pub bend: Option<Bend>,
    pub paint: Option<Paint>,
    /// Where the kernel's values start in an instance's row.
    pub row_start: usize,
    pub fits_shader: bool,
}

pub(crate) struct Trace {
    pub calls: Vec<Arc<Call>>,
    /// All the calls as one, for the CPU, with a stage for each.
    pub schedule: Schedule,
    /// Of one particle on the CPU.
    pub cost: usize,
    pub primitives: usize,
    /// Whether its births must keep the instance's pose.
    pub reads_pose: bool,
    pub reads_drift: bool,
    /// Each call's part starts on a whole RGBA texel.
    pub row: Row,
    /// If its particles have state.
    pub simulation: Option<Arc<Simulation>>,
}

impl Sketch {
    /// All that it works out.
    pub(crate) fn terms(&self) -> impl Iterator<Item = Term> + use<> {
        let (bend, paint) = (self.bend.into_iter().flatten(), self.paint.into_iter().flatten());
        self.fields.into_iter().take(self.style.kind.len()).chain(bend).chain(paint)
    }
}

impl Call {
    /// `row` gains the nodes that its kernels read, and `outputs` those of the particle's kernel.
    fn new(graph: &Graph, sketch: &Sketch, row: &mut Vec<NodeId>, outputs: &mut Vec<Term>) -> Call {
        let mut add_to_row = |kernel: &Kernel| {
            let start = row.len();
            row.extend(&kernel.row);
            // Padded with any node that has a value.
            row.resize(row.len().next_multiple_of(4), row.first().copied().unwrap_or_default());
            start
        };
        let pixel = sketch.paint.map(|color| Kernel::new(graph, &color, Rate::Pixel));
        let corner = sketch.bend.map(|corner| Kernel::new(graph, &corner, Rate::Corner));
        let first = outputs.len();
        outputs.extend(&sketch.fields[..sketch.style.kind.len()]);
        outputs.extend(pixel.iter().chain(&corner).flat_map(|faster| &faster.carried));
        let kernel = Kernel::new(graph, &outputs[first..], Rate::Particle);
        let row_start = add_to_row(&kernel);
        let paint = pixel.map(|pixel| (add_to_row(&pixel), pixel)).map(|(start, pixel)| Paint::new(pixel, start));
        let bend = corner.map(|corner| (add_to_row(&corner), corner)).map(|(start, corner)| Bend::new(corner, start));
        let vertex_cost = kernel.cost() + bend.as_ref().map_or(0, |bend| bend.kernel.cost() * NEIGHBOURS);
        let fits_shader =
            vertex_cost <= DEAREST_SHADER && paint.as_ref().is_none_or(|paint| paint.cost <= DEAREST_PIXEL);
        Call { style: sketch.style, kernel, bend, paint, row_start, fits_shader }
    }

    /// How many of the values that its particle carries are for the paint. Those for the corners follow.
    pub(crate) fn carried_to_paint(&self) -> usize {
        self.paint.as_ref().map_or(0, |paint| paint.kernel.carried.len())
    }

    fn cells(&self) -> usize {
        self.style.segments.map_or(1, |segments| (segments.columns * segments.rows) as usize)
    }

    fn cost_of_corners(&self) -> usize {
        self.bend.as_ref().map_or(0, |bend| bend.kernel.cost() * self.style.corner_count())
    }

    fn cost_of_paint(&self) -> usize {
        self.paint.as_ref().map_or(0, |paint| paint.cost * PAINTED_CORNERS.max(self.style.corner_count()))
    }
}

impl Trace {
    pub(crate) fn new(graph: &Graph, sketches: &[Sketch]) -> Trace {
        let (mut row, mut outputs) = (Vec::new(), Vec::new());
        let calls: Vec<_> =
            sketches.iter().map(|sketch| Arc::new(Call::new(graph, sketch, &mut row, &mut outputs))).collect();
        let stages: Vec<usize> = calls.iter().map(|call| call.kernel.outputs.len()).collect();
        let whole = Kernel::new(graph, &outputs, Rate::Particle);
        let (row, place_in_row) = Row::new(graph, &sketches.iter().flat_map(Sketch::terms).collect::<Vec<_>>(), &row);
        let room = |call: &Arc<Call>| call.cells().max(if call.paint.is_some() { PAINTED_ROOM } else { 1 });
        Trace {
            cost: whole.cost() + calls.iter().map(|call| call.cost_of_corners() + call.cost_of_paint()).sum::<usize>(),
            primitives: calls.iter().map(room).sum(),
            reads_pose: whole.does(|action| matches!(action, Action::Own(Own::Pose(_)))),
            reads_drift: graph.nodes().iter().any(|node| matches!(node.action, Action::Lookup(Lookup::Drift(_)))),
            schedule: Schedule::new(whole, &stages, place_in_row),
            calls,
            row,
            simulation: None,
        }
    }

    /// It must have been [laid out](Simulation::lay_out) for the graph that this was made of.
    pub(crate) fn with_simulation(self, simulation: Simulation) -> Trace {
        Trace { reads_pose: self.reads_pose || simulation.reads_pose(), simulation: Some(Arc::new(simulation)), ..self }
    }

    /// How many particles of the limit each of these counts as, so that the limit bounds work.
    pub(crate) fn weight(&self) -> u64 {
        let cells: usize = self.calls.iter().map(|call| call.cells()).sum();
        let cost: usize = self.calls.iter().map(|call| call.kernel.cost() + call.cost_of_corners()).sum();
        let simulated = self.simulation.as_ref().map_or(0, |simulation| simulation.weight());
        cells.div_ceil(4).max(cost.div_ceil(COST_PER_WEIGHT)).max(simulated).max(1) as u64
    }
}
