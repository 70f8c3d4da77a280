//! A particle function, traced: a kernel for each primitive that it draws.

use std::collections::HashMap;
use std::sync::Arc;

use crate::formula::exact::{Prologue, Scope};
use crate::formula::graph::{Action, Graph, NodeId, Term};
use crate::formula::inputs::Own;
use crate::formula::kernel::Kernel;
use crate::formula::schedule::Schedule;
use crate::primitive::{FIELDS, Style, Topology};

/// A particle counts once against the limit for each so much of its cost.
const COST_PER_WEIGHT: usize = 4096;
/// A driver may take minutes to compile a dearer kernel.
const DEAREST_SHADER: usize = 6000;

/// A `line` or `quad` call as a script made it.
#[derive(Clone, Copy)]
pub(crate) struct Sketch {
    pub style: Style,
    pub fields: [Term; FIELDS],
}

impl Sketch {
    fn outputs(&self) -> &[Term] {
        &self.fields[..self.style.kind.len()]
    }
}

/// What one call does for each particle.
#[cfg_attr(not(gpu), expect(dead_code))]
pub(crate) struct Call {
    pub style: Style,
    pub topology: Topology,
    /// Its outputs are the fields.
    pub kernel: Kernel,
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
    /// Whether its births must keep the instance's pose.
    pub reads_pose: bool,
    prologue: Prologue,
    /// The nodes whose values make up an instance's row. Each call's start on a whole RGBA texel.
    row: Vec<Option<NodeId>>,
}

impl Trace {
    pub(crate) fn new(graph: &Graph, sketches: &[Sketch]) -> Trace {
        let (mut calls, mut row) = (Vec::new(), Vec::new());
        for sketch in sketches {
            let (kernel, row_start) = (Kernel::new(graph, sketch.outputs()), row.len());
            row.extend(kernel.row.iter().copied().map(Some));
            row.resize(row.len().next_multiple_of(4), None);
            let fits_shader = kernel.cost() <= DEAREST_SHADER;
            calls.push(Arc::new(Call {
                style: sketch.style,
                topology: Topology::QUAD,
                kernel,
                row_start,
                fits_shader,
            }));
        }
        let outputs: Vec<Term> = sketches.iter().flat_map(Sketch::outputs).copied().collect();
        let stages: Vec<usize> = sketches.iter().map(|sketch| sketch.outputs().len()).collect();
        let places: HashMap<Option<NodeId>, usize> = row.iter().copied().zip(0..).collect();
        let whole = Kernel::new(graph, &outputs);
        let cost = whole.cost();
        let reads_pose = whole.steps.iter().any(|step| matches!(step.action, Action::Own(Own::Pose(_))));
        let schedule = Schedule::new(whole, &stages, |node| places[&Some(node)]);
        Trace { calls, schedule, cost, reads_pose, prologue: Prologue::new(graph, &outputs), row }
    }

    /// How many particles of the limit each of these counts as, so that the limit bounds work.
    pub(crate) fn weight(&self) -> u64 {
        let cost: usize = self.calls.iter().map(|call| call.kernel.cost()).sum();
        self.calls.len().div_ceil(4).max(cost.div_ceil(COST_PER_WEIGHT)).max(1) as u64
    }

    pub(crate) fn row_len(&self) -> usize {
        self.row.len()
    }

    /// How many operations [`write_row`](Self::write_row) takes.
    pub(crate) fn row_cost(&self) -> usize {
        self.prologue.len()
    }

    /// `values` is scratch space.
    pub(crate) fn write_row(&self, scope: &Scope, values: &mut Vec<f64>, row: &mut [f32]) {
        self.prologue.run(scope, values);
        for (out, node) in row.iter_mut().zip(&self.row) {
            *out = node.map_or(0.0, |id| values[id as usize] as f32);
        }
    }
}
