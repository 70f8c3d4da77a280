//! Finds by trial what moves when the host shifts its origin, since a formula such as a Bézier curve does not show it.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::graph::{Action, Graph, Term};
use super::random::{combine, draw};

/// Every position moves by this on every axis.
const SHIFT: f64 = 8.0;
const TRIALS: u32 = 4;
const TOLERANCE: f64 = 1e-7;

/// A graph's values for some made-up inputs, before and after a shift.
pub(crate) struct ShiftTrial(Vec<[Vec<f64>; 2]>);

impl ShiftTrial {
    /// The inputs that are known to be positions move, and so do those that `also_moves`.
    pub(crate) fn new(graph: &Graph, also_moves: impl Fn(Action) -> bool) -> ShiftTrial {
        ShiftTrial(
            (0..TRIALS).map(|trial| [0.0, SHIFT].map(|shift| evaluate(graph, trial, shift, &also_moves))).collect(),
        )
    }

    /// In how many of the trials `term` moves as a position does, or else not at all.
    pub(crate) fn agreement(&self, term: Term, is_position: bool) -> usize {
        let wanted = if is_position { SHIFT } else { 0.0 };
        let agrees =
            |[before, after]: &&[Vec<f64>; 2]| (read(after, term) - read(before, term) - wanted).abs() < TOLERANCE;
        self.0.iter().filter(agrees).count()
    }

    pub(crate) fn is_position(&self, term: Term) -> bool {
        self.agreement(term, true) == self.0.len()
    }
}

fn read(values: &[f64], term: Term) -> f64 {
    match term {
        Term::Plain(value) => value,
        Term::Node(id) => values[id as usize],
    }
}

fn evaluate(graph: &Graph, trial: u32, shift: f64, also_moves: &impl Fn(Action) -> bool) -> Vec<f64> {
    let mut values = Vec::with_capacity(graph.nodes().len());
    for node in graph.nodes() {
        values.push(match node.action {
            Action::Op(op) => op.exact(node.args.map(|arg| read(&values, arg))),
            input => {
                let name = FxBuildHasher.hash_one((input, node.args[0].plain().map(f64::to_bits)));
                let moves = node.anchors > 0.5 || also_moves(input);
                0.1 + f64::from(draw(combine(trial, name as u32), 0)) + if moves { shift } else { 0.0 }
            }
        });
    }
    values
}
