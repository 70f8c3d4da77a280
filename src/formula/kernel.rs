//! Cuts out of a graph what some outputs need, at one rate. Slower values are its inputs.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::graph::{Action, Graph, NodeId, Term};
use super::inputs::{Rate, TextureSource, Varying};
use super::op::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Literal(u32),
    /// A place in the instance's data of once-a-frame values.
    InstanceData(u32),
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
#[derive(Clone, Default)]
pub(crate) struct Kernel {
    pub steps: Vec<Step>,
    pub outputs: Vec<Operand>,
    pub literals: Vec<f32>,
    /// The once-a-frame nodes that it reads.
    pub instance_data: Vec<NodeId>,
    /// What a corner's or a pixel's kernel reads of its particle, as [`Varying::Carried`].
    pub carried: Vec<Term>,
    /// The effect's textures that it fetches from, and whether each is a sheet.
    pub textures: Vec<(u16, bool)>,
    /// Equal for kernels that differ in their literals alone, which share a shader.
    pub shape: u64,
}

impl Kernel {
    pub(crate) fn new(graph: &Graph, outputs: &[Term], rate: Rate) -> Kernel {
        let mut kernel = Kernel::default();
        let mut placed: Vec<Option<Operand>> = vec![None; graph.nodes().len()];
        let mut known: FxHashMap<Step, Operand> = FxHashMap::default();
        let needed = graph.reach(outputs.iter().copied());
        for (id, node) in graph.nodes().iter().enumerate() {
            if needed[id] && node.rate == rate {
                let mut step = Step { action: kernel.own_action(node.action), args: [Operand::Literal(0); 3] };
                for (arg, &term) in step.args.iter_mut().zip(node.args()) {
                    *arg = kernel.operand(graph, term, &mut placed);
                }
                placed[id] = Some(*known.entry(step).or_insert_with(|| kernel.push(step)));
            }
        }
        kernel.outputs = outputs.iter().map(|&term| kernel.operand(graph, term, &mut placed)).collect();

        let mut hasher = DefaultHasher::new();
        (&kernel.steps, &kernel.outputs).hash(&mut hasher);
        kernel.shape = hasher.finish();
        kernel
    }

    pub(crate) fn cost(&self) -> usize {
        self.steps.iter().map(|step| step.action.cost()).sum()
    }

    pub(crate) fn does(&self, test: impl Fn(Action) -> bool) -> bool {
        self.steps.iter().any(|step| test(step.action))
    }

    /// An output's value, if it follows from that of one input alone. Other values are taken to be finite.
    pub(crate) fn output_given(&self, output: usize, input: Varying, value: f64) -> Option<f64> {
        let read = |operand, known: &[Option<f64>]| match operand {
            Operand::Literal(at) => Some(self.literals.get(at as usize).map_or(0.0, |&literal| literal.into())),
            Operand::InstanceData(_) => None,
            Operand::Step(at) => known[at as usize],
        };
        let mut known = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            known.push(match (step.action, step.args.map(|arg| read(arg, &known))) {
                (Action::Varying(own), _) if own == input => Some(value),
                (Action::Op(Op::Mul), [Some(0.0), ..] | [_, Some(0.0), _]) => Some(0.0),
                (Action::Op(Op::Select), [Some(test), yes, no]) => {
                    if test != 0.0 {
                        yes
                    } else {
                        no
                    }
                }
                (Action::Op(Op::Select), [None, yes, no]) if yes == no => yes,
                (Action::Op(op), [Some(a), Some(b), Some(c)]) => Some(op.exact([a, b, c])),
                _ => None,
            });
        }
        read(self.outputs[output], &known)
    }

    fn push(&mut self, step: Step) -> Operand {
        self.steps.push(step);
        Operand::Step(self.steps.len() as u32 - 1)
    }

    fn own_action(&mut self, action: Action) -> Action {
        let Action::Fetch(TextureSource::Texture { index, is_sheet }) = action else { return action };
        let place = self.textures.iter().position(|known| known.0 == index).unwrap_or(self.textures.len());
        if place == self.textures.len() {
            self.textures.push((index, is_sheet));
        }
        Action::Fetch(TextureSource::Texture { index: place as u16, is_sheet })
    }

    fn operand(&mut self, graph: &Graph, term: Term, placed: &mut [Option<Operand>]) -> Operand {
        match term {
            // Equal literals are kept apart, since an edit may change one of them.
            Term::Plain(value) => {
                self.literals.push(value as f32);
                Operand::Literal(self.literals.len() as u32 - 1)
            }
            Term::Node(id) if graph.rate(term) > Rate::Frame => *placed[id as usize].get_or_insert_with(|| {
                let action = Action::Varying(Varying::Carried(self.carried.len() as u16));
                self.carried.push(term);
                self.push(Step { action, args: [Operand::Literal(0); 3] })
            }),
            Term::Node(id) => *placed[id as usize].get_or_insert_with(|| {
                self.instance_data.push(id);
                Operand::InstanceData(self.instance_data.len() as u32 - 1)
            }),
        }
    }
}
