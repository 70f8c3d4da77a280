//! Works formulas out one node at a time, in f64.

use glam::DVec3;

use super::graph::{Action, Graph, Node, NodeId, Term};
use super::inputs::{Own, Pixel, Rate, SharedValues, World};
use super::random;

/// The once-a-frame nodes that some outputs need.
pub(crate) struct Prologue {
    nodes: Vec<(NodeId, Node)>,
    graph_len: usize,
}

impl Prologue {
    pub(crate) fn new(graph: &Graph, outputs: &[Term]) -> Prologue {
        let needed = graph.reach(outputs.iter().copied());
        let nodes = (0..).zip(graph.nodes().iter().copied());
        Prologue {
            nodes: nodes.filter(|(id, node)| needed[*id as usize] && node.rate == Rate::Frame).collect(),
            graph_len: graph.nodes().len(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Leaves each node's value at its id in `values`.
    pub(crate) fn run(&self, scope: &Scope, values: &mut Vec<f64>) {
        values.resize(values.len().max(self.graph_len), 0.0);
        let particle = Sample::default();
        for (id, node) in &self.nodes {
            values[*id as usize] = scope.evaluate(node, values, &particle);
        }
    }
}

/// All that a formula can read, apart from the particle.
pub(crate) struct Scope<'a> {
    pub shared: &'a SharedValues,
    pub params: &'a [DVec3],
    pub world: &'a World,
}

/// One particle and one of its pixels, for running a formula or a particle function in f64.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    pub age: f64,
    pub life: f64,
    pub index: u32,
    pub origin: DVec3,
    pub attrs: [f32; super::inputs::ATTR_SLOTS],
}

impl Sample {
    /// Every channel of every picture.
    pub(crate) const TEXEL: f64 = 0.61;

    pub(crate) fn own(&self, own: Own) -> f64 {
        match own {
            Own::Age => self.age,
            Own::Life => self.life,
            Own::Index => self.index.into(),
            Own::Origin(axis) => self.origin[axis.into()],
            Own::Attr(slot) => self.attrs[usize::from(slot)].into(),
            Own::Pose(slot) => [0.0, 0.0, -1.0, 0.0, 1.0, 0.0, 0.3, 0.1, -0.7][usize::from(slot)],
            Own::Pixel(Pixel::SceneSky, _) => (self.index % 2).into(),
            Own::Pixel(part, axis) => self.random(part as u32 * 3 + u32::from(axis)),
            // It exists in kernels alone.
            Own::Carried(_) => 0.0,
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
            Action::Fetch(_) | Action::Channel(_) => Sample::TEXEL,
            Action::Own(own) => particle.own(own),
            Action::Shared { slot, axis } => self.shared.slot(self.params, slot.into())[axis.into()],
        }
    }
}
