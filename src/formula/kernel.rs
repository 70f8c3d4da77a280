//! Cuts out of a graph what some outputs need, less what is worked out once a frame.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::graph::{Action, Graph, NodeId, Term};
use super::inputs::Rate;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Literal(u32),
    /// A place in the instance's row of once-a-frame values.
    Row(u32),
    Step(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub action: Action,
    pub args: [Operand; 3],
}

impl Step {
    pub(crate) fn args(&self) -> &[Operand] {
        &self.args[..self.action.arity()]
    }
}

/// Steps from inputs to any number of outputs.
#[derive(Default)]
pub(crate) struct Kernel {
    pub steps: Vec<Step>,
    pub outputs: Vec<Operand>,
    pub literals: Vec<f32>,
    /// The once-a-frame nodes that it reads.
    pub row: Vec<NodeId>,
    /// Equal for kernels that differ in their literals alone, which share a shader.
    pub shape: u64,
}

impl Kernel {
    pub(crate) fn new(graph: &Graph, outputs: &[Term]) -> Kernel {
        let mut kernel = Kernel::default();
        let mut placed: HashMap<NodeId, Operand> = HashMap::new();
        let mut known: HashMap<Step, Operand> = HashMap::new();
        let needed = graph.reach(outputs.iter().copied());
        for (id, node) in graph.nodes().iter().enumerate() {
            if needed[id] && node.rate > Rate::Frame {
                let mut step = Step { action: node.action, args: [Operand::Literal(0); 3] };
                for (arg, &term) in step.args.iter_mut().zip(node.args()) {
                    *arg = kernel.operand(term, &mut placed);
                }
                let result = *known.entry(step).or_insert_with(|| {
                    kernel.steps.push(step);
                    Operand::Step(kernel.steps.len() as u32 - 1)
                });
                placed.insert(id as NodeId, result);
            }
        }
        kernel.outputs = outputs.iter().map(|&term| kernel.operand(term, &mut placed)).collect();

        let mut hasher = DefaultHasher::new();
        (&kernel.steps, &kernel.outputs).hash(&mut hasher);
        kernel.shape = hasher.finish();
        kernel
    }

    pub(crate) fn cost(&self) -> usize {
        self.steps.iter().map(|step| step.action.cost()).sum()
    }

    fn operand(&mut self, term: Term, placed: &mut HashMap<NodeId, Operand>) -> Operand {
        match term {
            // Equal literals are kept apart, since an edit may change one of them.
            Term::Plain(value) => {
                self.literals.push(value as f32);
                Operand::Literal(self.literals.len() as u32 - 1)
            }
            Term::Node(id) => *placed.entry(id).or_insert_with(|| {
                self.row.push(id);
                Operand::Row(self.row.len() as u32 - 1)
            }),
        }
    }
}
