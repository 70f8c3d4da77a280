//! An emitter's `init` and `update`, traced, and what its particle function reads of their results.

use std::ops::Range;
use std::sync::Arc;

use super::{Row, Sketch};
use crate::formula::graph::{Action, Graph, Term, ZERO};
use crate::formula::inputs::{Kept, Own, Rate, Recall};
use crate::formula::kernel::Kernel;
use crate::formula::op::Op;
use crate::formula::schedule::Schedule;
use crate::primitive::Kind;
use crate::primitive::field::{ALPHA, ALPHA_TO};

/// A particle counts once against the limit for each so much of its cost on a tick, or so many numbers that it holds.
const COST_PER_WEIGHT: usize = 256;
const NUMBERS_PER_WEIGHT: usize = 32;
/// A history has at most so many spans, of a whole number of ticks each.
const MOST_SPANS: f64 = 32.0;

/// One of `p.state`.
#[derive(Clone, PartialEq)]
pub(crate) struct Entry {
    pub name: Arc<str>,
    pub slot: usize,
    pub is_vector: bool,
}

impl Entry {
    pub(crate) fn slots(&self) -> Range<usize> {
        self.slot..self.slot + if self.is_vector { 3 } else { 1 }
    }
}

/// What `update` asks for besides a new state. Each starts with a number that is 0 where it does not happen.
#[derive(Clone)]
pub(crate) enum Deed {
    /// Then a position, two lives, a delay and the attrs.
    Emit {
        emitter: usize,
        has_pos: bool,
    },
    /// Then a position.
    Event {
        name: Arc<str>,
        has_pos: bool,
    },
    Kill,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct History {
    /// Ticks from one knot to the next.
    pub every: u32,
    pub knots: usize,
}

impl History {
    pub(crate) fn new(seconds: f64, tick: f64) -> History {
        let every = (seconds / tick / MOST_SPANS).ceil().max(1.0);
        History { every: every as u32, knots: (seconds / tick / every) as usize + 2 }
    }
}

/// Its outputs are the state's numbers, and then those of each deed.
pub(crate) struct Program {
    pub schedule: Schedule,
    pub row: Row,
    /// Each with its outputs.
    pub deeds: Vec<(Deed, Range<usize>)>,
    /// Whether it needs its particles' ages, lives or random numbers.
    pub is_personal: bool,
    reads_pose: bool,
    cost: usize,
}

impl Program {
    pub(crate) fn new(graph: &Graph, mut outputs: Vec<Term>, given: Vec<(Deed, Vec<Term>)>) -> Program {
        let mut deeds = Vec::new();
        for (deed, terms) in given {
            deeds.push((deed, outputs.len()..outputs.len() + terms.len()));
            outputs.extend(terms);
        }
        let kernel = Kernel::new(graph, &outputs, Rate::Particle);
        let is_personal =
            |action| matches!(action, Action::Own(Own::Age | Own::Life) | Action::Random | Action::FreshRandom);
        Program {
            schedule: Schedule::of_one(&kernel, 0),
            row: Row::new(graph, &outputs, &kernel.row).0,
            is_personal: kernel.does(is_personal) || !deeds.is_empty(),
            reads_pose: kernel.does(|action| matches!(action, Action::Own(Own::Pose(_)))),
            cost: kernel.cost(),
            deeds,
        }
    }
}

pub(crate) struct Simulation {
    pub entries: Vec<Entry>,
    /// For each of their numbers, whether it moves when the host shifts its origin.
    pub is_position: Vec<bool>,
    pub init: Program,
    pub update: Program,
    pub history: History,
    /// What the particle function reads, in the order of its columns.
    pub shown: Vec<Kept>,
}

impl Simulation {
    /// Notes what a particle function reads, and has it read that from columns.
    pub(crate) fn lay_out(&mut self, graph: &mut Graph, sketches: &mut [Sketch]) {
        if self.update.deeds.iter().any(|(deed, _)| matches!(deed, Deed::Kill)) {
            let alive = graph.recall(Recall::Kept(Kept::Alive), ZERO, false);
            for Sketch { style, fields, .. } in sketches.iter_mut() {
                let alphas: &[usize] = if style.kind == Kind::Line { &[ALPHA, ALPHA_TO] } else { &[ALPHA] };
                alphas.iter().for_each(|&alpha| fields[alpha] = graph.apply(Op::Select, [alive, fields[alpha], ZERO]));
            }
        }
        for node in graph.behind(sketches.iter().flat_map(Sketch::terms)) {
            if let Action::Recall(Recall::Kept(kept)) = node.action
                && !self.shown.contains(&kept)
            {
                self.shown.push(kept);
            }
        }
        graph.rename_recalls(|recall| {
            let Recall::Kept(kept) = recall else { return recall };
            let before = self.shown.iter().take_while(|other| **other != kept);
            Recall::Column(before.map(|&other| self.columns_of(other)).sum::<usize>() as u16)
        });
    }

    pub(crate) fn columns_of(&self, kept: Kept) -> usize {
        if let Kept::Then(_) = kept { self.history.knots + 1 } else { 1 }
    }

    pub(crate) fn column_count(&self) -> usize {
        self.shown.iter().map(|&kept| self.columns_of(kept)).sum()
    }

    pub(super) fn reads_pose(&self) -> bool {
        self.init.reads_pose || self.update.reads_pose
    }

    pub(super) fn weight(&self) -> usize {
        let numbers = 2 * self.is_position.len() + self.column_count();
        self.init.cost.max(self.update.cost).div_ceil(COST_PER_WEIGHT).max(numbers.div_ceil(NUMBERS_PER_WEIGHT))
    }
}
