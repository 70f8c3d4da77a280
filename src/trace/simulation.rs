//! An emitter's `init` and `update`, traced, and what its particle function reads of their results.

use std::ops::Range;
use std::sync::Arc;

use super::{InstanceData, TracedCall};
use crate::formula::graph::{Action, Graph, Term, ZERO};
use crate::formula::inputs::{Rate, StateValue, TableRead, Varying};
use crate::formula::kernel::Kernel;
use crate::formula::library::ValKind;
use crate::formula::op::Op;
use crate::formula::schedule::Schedule;

/// A particle counts once against the limit for each so much of its cost on a tick, or so many numbers that it holds.
const COST_PER_WEIGHT: usize = 256;
const NUMBERS_PER_WEIGHT: usize = 32;
/// A history has at most so many spans, of a whole number of ticks each.
const MAX_SPANS: f64 = 32.0;

/// One of `p.state`.
#[derive(Clone, PartialEq)]
pub(crate) struct Entry {
    pub name: Arc<str>,
    pub slot: usize,
    pub kind: ValKind,
}

impl Entry {
    pub(crate) fn slots(&self) -> Range<usize> {
        self.slot..self.slot + self.kind.slots()
    }
}

/// What `update` asks for besides a new state. Each starts with a number that is 0 where it does not happen.
#[derive(Clone)]
pub(crate) enum ParticleAction {
    /// Then a position, two lives, a delay and the attrs.
    Emit {
        emitter: usize,
    },
    /// Then a position.
    Event {
        name: Arc<str>,
        has_pos: bool,
    },
    /// Then a position, a volume and a pitch.
    Sound {
        path: Arc<str>,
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
        let every = (seconds / tick / MAX_SPANS).ceil().max(1.0);
        History { every: every as u32, knots: (seconds / tick / every) as usize + 2 }
    }
}

/// Its outputs are the state's numbers, and then those of each action.
pub(crate) struct Program {
    pub schedule: Schedule,
    pub instance_data: InstanceData,
    /// Each with its outputs.
    pub actions: Vec<(ParticleAction, Range<usize>)>,
    /// Whether it needs its particles' ages, lives or random numbers.
    pub is_personal: bool,
    /// How often it asks about the place, raycasts aside.
    pub lookups: usize,
    reads_pose: bool,
    cost: usize,
}

impl Program {
    pub(crate) fn new(graph: &Graph, mut outputs: Vec<Term>, given: Vec<(ParticleAction, Vec<Term>)>) -> Program {
        let mut actions = Vec::new();
        for (particle_action, terms) in given {
            actions.push((particle_action, outputs.len()..outputs.len() + terms.len()));
            outputs.extend(terms);
        }
        let kernel = Kernel::new(graph, &outputs, Rate::Particle);
        let is_personal = |action| {
            matches!(action, Action::Varying(Varying::Age | Varying::Life) | Action::Random | Action::FreshRandom)
        };
        Program {
            schedule: Schedule::of_one(&kernel, 0),
            instance_data: InstanceData::new(graph, &outputs, &kernel.instance_data).0,
            is_personal: kernel.does(is_personal) || !actions.is_empty(),
            reads_pose: kernel.does(|action| matches!(action, Action::Varying(Varying::Pose(_)))),
            lookups: kernel.steps.iter().filter(|step| matches!(step.action, Action::Lookup(_))).count(),
            cost: kernel.cost(),
            actions,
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
    pub shown: Vec<StateValue>,
}

impl Simulation {
    /// Notes what a particle function reads, and has it read that from columns.
    pub(crate) fn lay_out(&mut self, graph: &mut Graph, traced_calls: &mut [TracedCall]) {
        if self.update.actions.iter().any(|(particle_action, _)| matches!(particle_action, ParticleAction::Kill)) {
            let alive = graph.read_table(TableRead::StateValue(StateValue::Alive), ZERO, false);
            for TracedCall { style, fields, .. } in traced_calls.iter_mut() {
                style
                    .kind
                    .spec()
                    .alphas
                    .iter()
                    .for_each(|&alpha| fields[alpha] = graph.apply(Op::Select, [alive, fields[alpha], ZERO]));
            }
        }
        for node in graph.behind(traced_calls.iter().flat_map(TracedCall::terms)) {
            if let Action::TableRead(TableRead::StateValue(kept)) = node.action
                && !self.shown.contains(&kept)
            {
                self.shown.push(kept);
            }
        }
        graph.rename_table_reads(|read_table| {
            let TableRead::StateValue(kept) = read_table else { return read_table };
            let before = self.shown.iter().take_while(|other| **other != kept);
            TableRead::Column(before.map(|&other| self.columns_of(other)).sum::<usize>() as u16)
        });
    }

    pub(crate) fn columns_of(&self, kept: StateValue) -> usize {
        if let StateValue::Then(_) = kept { self.history.knots + 1 } else { 1 }
    }

    pub(crate) fn column_count(&self) -> usize {
        self.shown.iter().map(|&kept| self.columns_of(kept)).sum()
    }

    /// Whether its particles only move and die, so that nothing is lost while they are not simulated.
    pub(crate) fn is_silent(&self) -> bool {
        let mut actions = self.init.actions.iter().chain(&self.update.actions);
        actions.all(|(particle_action, _)| matches!(particle_action, ParticleAction::Kill))
    }

    pub(super) fn reads_pose(&self) -> bool {
        self.init.reads_pose || self.update.reads_pose
    }

    pub(super) fn weight(&self) -> usize {
        let numbers = 2 * self.is_position.len() + self.column_count();
        self.init.cost.max(self.update.cost).div_ceil(COST_PER_WEIGHT).max(numbers.div_ceil(NUMBERS_PER_WEIGHT))
    }
}
