//! A particle function, traced: a kernel for each primitive that it draws.

mod canvas;
pub(crate) mod paint;
mod row;

use std::sync::Arc;

use crate::formula::graph::{Action, Graph, Term};
use crate::formula::inputs::{Lookup, Own, Rate};
use crate::formula::kernel::Kernel;
use crate::formula::schedule::Schedule;
use crate::primitive::{FIELDS, Style, Topology};
pub(crate) use canvas::{Canvas, MOST_STYLES};
use paint::{DEAREST_PIXEL, Paint};
pub(crate) use row::Row;

/// A particle counts once against the limit for each so much of its cost.
const COST_PER_WEIGHT: usize = 4096;
/// A driver may take minutes to compile a dearer kernel.
const DEAREST_SHADER: usize = 6000;
/// On the CPU, a painted primitive has at least about so many corners, in the room of so many plain ones.
const PAINTED_CORNERS: usize = 12;
const PAINTED_ROOM: usize = 3;

/// A `line` or `quad` call as a script made it.
#[derive(Clone, Copy)]
pub(crate) struct Sketch {
    pub style: Style,
    pub fields: [Term; FIELDS],
    /// What its texture function returns.
    pub paint: Option<[Term; 4]>,
}

/// What one call does for each particle.
#[cfg_attr(not(gpu), expect(dead_code))]
pub(crate) struct Call {
    pub style: Style,
    pub topology: Topology,
    /// Its outputs are the fields, and then what is carried to the paint.
    pub kernel: Kernel,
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
}

impl Trace {
    pub(crate) fn new(graph: &Graph, sketches: &[Sketch]) -> Trace {
        let (mut calls, mut row, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        let mut add_to_row = |kernel: &Kernel| {
            let start = row.len();
            row.extend(&kernel.row);
            // Padded with any node that has a value.
            row.resize(row.len().next_multiple_of(4), row.first().copied().unwrap_or_default());
            start
        };
        for &Sketch { style, ref fields, paint } in sketches {
            let (pixel, first) = (paint.map(|color| Kernel::new(graph, &color, Rate::Pixel)), outputs.len());
            outputs.extend(&fields[..style.kind.len()]);
            outputs.extend(pixel.iter().flat_map(|pixel| &pixel.carried));
            let kernel = Kernel::new(graph, &outputs[first..], Rate::Particle);
            let row_start = add_to_row(&kernel);
            let paint = pixel.map(|pixel| (add_to_row(&pixel), pixel)).map(|(start, pixel)| Paint::new(pixel, start));
            let fits_shader =
                kernel.cost() <= DEAREST_SHADER && paint.as_ref().is_none_or(|paint| paint.cost <= DEAREST_PIXEL);
            calls.push(Arc::new(Call { style, topology: Topology::QUAD, kernel, paint, row_start, fits_shader }));
        }
        let stages: Vec<usize> = calls.iter().map(|call| call.kernel.outputs.len()).collect();
        let whole = Kernel::new(graph, &outputs, Rate::Particle);
        let paints = calls.iter().filter_map(|call| call.paint.as_ref());
        outputs.extend(sketches.iter().filter_map(|sketch| sketch.paint).flatten());
        let (row, place_in_row) = Row::new(graph, &outputs, &row);
        Trace {
            cost: whole.cost() + paints.clone().map(|paint| paint.cost * PAINTED_CORNERS).sum::<usize>(),
            primitives: calls.len() + paints.count() * (PAINTED_ROOM - 1),
            reads_pose: whole.does(|action| matches!(action, Action::Own(Own::Pose(_)))),
            reads_drift: graph.nodes().iter().any(|node| matches!(node.action, Action::Lookup(Lookup::Drift(_)))),
            schedule: Schedule::new(whole, &stages, place_in_row),
            calls,
            row,
        }
    }

    /// How many particles of the limit each of these counts as, so that the limit bounds work.
    pub(crate) fn weight(&self) -> u64 {
        let cost: usize = self.calls.iter().map(|call| call.kernel.cost()).sum();
        self.calls.len().div_ceil(4).max(cost.div_ceil(COST_PER_WEIGHT)).max(1) as u64
    }
}
