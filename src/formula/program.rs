//! Cuts a graph into the part that runs once for each instance and frame, in f64, and one
//! [`Program`] for each primitive call.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use glam::DVec3;

use super::graph::{Action, Graph, Node, NodeId, Term};
use super::inputs::{Own, SharedValues, World};
use super::random;
use super::schedule::Schedule;
use crate::primitive::{FIELDS, Style};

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

/// What one `line` or `quad` call does for each particle.
pub(crate) struct Program {
    pub style: Style,
    pub steps: Vec<Step>,
    #[cfg_attr(not(feature = "render"), expect(dead_code))]
    pub outputs: [Operand; FIELDS],
    pub literals: Vec<f32>,
    /// Equal for programs that differ in their literals alone, which share a shader.
    #[cfg_attr(not(feature = "render"), expect(dead_code))]
    pub shape: u64,
    /// The nodes whose values make up the row.
    row: Vec<NodeId>,
    pub(super) schedule: Schedule,
}

impl Program {
    fn new(graph: &Graph, style: Style, fields: [Term; FIELDS]) -> Self {
        let (mut steps, mut literals, mut row) = (Vec::new(), Vec::new(), Vec::new());
        let mut placed: HashMap<NodeId, Operand> = HashMap::new();
        let mut operand = |term: Term, placed: &mut HashMap<NodeId, Operand>| match term {
            // Equal literals are kept apart, since an edit may change one of them.
            Term::Plain(value) => {
                literals.push(value as f32);
                Operand::Literal(literals.len() as u32 - 1)
            }
            Term::Node(id) => *placed.entry(id).or_insert_with(|| {
                row.push(id);
                Operand::Row(row.len() as u32 - 1)
            }),
        };
        let mut known: HashMap<Step, Operand> = HashMap::new();
        let needed = graph.reach(fields);
        for (id, node) in graph.nodes().iter().enumerate() {
            if needed[id] && node.per_particle {
                let mut step = Step { action: node.action, args: [Operand::Literal(0); 3] };
                for (arg, &term) in step.args.iter_mut().zip(node.args()) {
                    *arg = operand(term, &mut placed);
                }
                let result = *known.entry(step).or_insert_with(|| {
                    steps.push(step);
                    Operand::Step(steps.len() as u32 - 1)
                });
                placed.insert(id as NodeId, result);
            }
        }
        let outputs = fields.map(|term| operand(term, &mut placed));

        let mut hasher = DefaultHasher::new();
        (&steps, &outputs).hash(&mut hasher);
        let schedule = Schedule::new(&steps, &outputs, &literals);
        Program { style, steps, outputs, literals, shape: hasher.finish(), row, schedule }
    }

    /// How many numbers a row holds: a whole number of RGBA texels.
    pub(crate) fn row_len(&self) -> usize {
        self.row.len().next_multiple_of(4)
    }

    /// Fills `row` from the values that [`Trace::evaluate_shared`] left.
    pub(crate) fn write_row(&self, values: &[f64], row: &mut [f32]) {
        for (out, &id) in row.iter_mut().zip(&self.row) {
            *out = values[id as usize] as f32;
        }
    }
}

/// A traced particle function.
pub(crate) struct Trace {
    pub programs: Vec<Program>,
    /// The once-a-frame nodes that the programs need.
    shared: Vec<(NodeId, Node)>,
    node_count: usize,
}

impl Trace {
    pub(crate) fn new(graph: &Graph, calls: &[(Style, [Term; FIELDS])]) -> Self {
        let needed = graph.reach(calls.iter().flat_map(|call| call.1));
        let shared = (0..).zip(graph.nodes().iter().copied());
        Trace {
            programs: calls.iter().map(|&(style, fields)| Program::new(graph, style, fields)).collect(),
            shared: shared.filter(|(id, node)| needed[*id as usize] && !node.per_particle).collect(),
            node_count: graph.nodes().len(),
        }
    }

    /// How many particles of the limit each of these counts as, so that the limit bounds work.
    pub(crate) fn weight(&self) -> u64 {
        let steps: usize = self.programs.iter().map(|program| program.steps.len()).sum();
        self.programs.len().div_ceil(4).max(steps.div_ceil(1024)).max(1) as u64
    }

    /// How many operations [`evaluate_shared`](Self::evaluate_shared) takes.
    pub(crate) fn shared_len(&self) -> usize {
        self.shared.len()
    }

    pub(crate) fn evaluate_shared(&self, scope: &Scope, values: &mut Vec<f64>) {
        values.resize(values.len().max(self.node_count), 0.0);
        for (id, node) in &self.shared {
            values[*id as usize] = scope.evaluate(node, values, &Sample::default());
        }
    }
}

/// All that a formula can read, apart from the particle.
pub(crate) struct Scope<'a> {
    pub shared: &'a SharedValues,
    pub params: &'a [DVec3],
    pub world: &'a World,
}

/// One particle, for running a formula or a particle function in f64.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    pub age: f64,
    pub life: f64,
    pub index: u32,
    pub origin: DVec3,
    pub attrs: [f32; super::inputs::ATTR_SLOTS],
}

impl Sample {
    pub(crate) fn own(&self, own: Own) -> f64 {
        match own {
            Own::Age => self.age,
            Own::Life => self.life,
            Own::Index => self.index.into(),
            Own::Origin(axis) => self.origin[axis.into()],
            Own::Attr(slot) => self.attrs[usize::from(slot)].into(),
        }
    }

    pub(crate) fn random(&self, key: u32) -> f64 {
        random::draw(random::combine(0, self.index), key).into()
    }
}

impl Scope<'_> {
    /// The value of `node`, given those of the nodes before it.
    pub(crate) fn evaluate(&self, node: &Node, values: &[f64], particle: &Sample) -> f64 {
        let args = node.args.map(|arg| match arg {
            Term::Plain(value) => value,
            Term::Node(id) => values[id as usize],
        });
        match node.action {
            Action::Op(op) => op.exact(args),
            Action::Lookup(lookup) => self.world.look_up(lookup, args[0] as f32, args[1] as f32).into(),
            Action::Random => particle.random(args[0] as u32),
            Action::Own(own) => particle.own(own),
            Action::Shared { slot, axis } => self.shared.slot(self.params, slot.into())[axis.into()],
        }
    }
}
