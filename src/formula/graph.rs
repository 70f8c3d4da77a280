//! The record of a trace: an arena of scalar nodes. Vectors are taken apart as they come in.

use super::inputs::{Lookup, Rate, RayStep, Shared, TableRead, TextureSource, Varying};
use super::op::Op;

pub(crate) type NodeId = u32;

/// A number, known now or computed later.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Term {
    Plain(f64),
    Node(NodeId),
}

impl From<f64> for Term {
    fn from(value: f64) -> Self {
        Term::Plain(value)
    }
}

impl Term {
    pub(crate) fn plain(self) -> Option<f64> {
        match self {
            Term::Plain(value) => Some(value),
            Term::Node(_) => None,
        }
    }
}

/// What a node does with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    Op(Op),
    Lookup(Lookup),
    /// Only in an emitter's `init` and `update`.
    Ray(RayStep),
    /// Of a key.
    Random,
    /// The same, but another number on each tick.
    FreshRandom,
    /// Its value is a whole colour, which only [`Action::Channel`] can read.
    Fetch(TextureSource),
    Channel(u8),
    Varying(Varying),
    TableRead(TableRead),
    Shared {
        slot: u16,
        axis: u8,
    },
}

impl Action {
    /// Roughly, in operations.
    pub(crate) fn cost(self) -> usize {
        match self {
            Action::Op(op) => op.cost(),
            Action::Lookup(Lookup::Ground | Lookup::SurfaceBelow) => 24,
            Action::Ray(RayStep::Cast) => 400,
            Action::Ray(_) => 1,
            Action::Lookup(_) => 10,
            Action::Random | Action::FreshRandom | Action::TableRead(_) => 4,
            Action::Fetch(_) => 60,
            Action::Channel(_) | Action::Varying(_) | Action::Shared { .. } => 1,
        }
    }

    pub(crate) fn arity(self) -> usize {
        match self {
            Action::Op(op) => op.arity(),
            Action::Lookup(lookup) => lookup.arity(),
            Action::Fetch(_) | Action::Ray(RayStep::Point) => 3,
            Action::Ray(RayStep::Cast) => 2,
            Action::Ray(RayStep::Result(_)) => 1,
            Action::Random | Action::FreshRandom | Action::Channel(_) | Action::TableRead(_) => 1,
            Action::Varying(_) | Action::Shared { .. } => 0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub action: Action,
    pub args: [Term; 3],
    /// The slowest at which it can be worked out.
    pub rate: Rate,
    /// How many times a shift of the host's origin is added to it: 1 for a position, 0 for an
    /// offset. `wrap` makes up the difference, so that nothing jumps.
    pub(super) anchors: f64,
    /// Whether it is a sum or a multiple of `fx.time`, and so outgrows f32.
    pub(super) grows: bool,
}

impl Node {
    pub(crate) fn args(&self) -> &[Term] {
        &self.args[..self.action.arity()]
    }
}

#[derive(Clone, Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
}

pub(crate) const ZERO: Term = Term::Plain(0.0);

impl Graph {
    pub(crate) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub(crate) fn input(&mut self, action: Action, is_position: bool) -> Term {
        self.push(action, [ZERO; 3], is_position.into())
    }

    pub(crate) fn random(&mut self, key: u32, is_fresh: bool) -> Term {
        self.push(
            if is_fresh { Action::FreshRandom } else { Action::Random },
            [Term::Plain(key.into()), ZERO, ZERO],
            0.0,
        )
    }

    pub(crate) fn rename_table_reads(&mut self, rename: impl Fn(TableRead) -> TableRead) {
        for node in &mut self.nodes {
            if let Action::TableRead(read_table) = &mut node.action {
                *read_table = rename(*read_table);
            }
        }
    }

    pub(crate) fn look_up(&mut self, lookup: Lookup, args: [Term; 3]) -> Term {
        self.push(Action::Lookup(lookup), args, lookup.is_height().into())
    }

    /// Whether it hit, where it ends, and the normal there.
    pub(crate) fn raycast(&mut self, ends: [[Term; 3]; 2]) -> (Term, [Term; 3], [Term; 3]) {
        let [from, to] = ends.map(|end| self.push(Action::Ray(RayStep::Point), end, 0.0));
        let cast = self.push(Action::Ray(RayStep::Cast), [from, to, ZERO], 0.0);
        let mut result =
            |part: u8| self.push(Action::Ray(RayStep::Result(part)), [cast, ZERO, ZERO], (part < 3).into());
        (result(6), [0, 1, 2].map(&mut result), [3, 4, 5].map(&mut result))
    }

    pub(crate) fn read_table(&mut self, read_table: TableRead, knot: Term, is_position: bool) -> Term {
        self.push(Action::TableRead(read_table), [knot, ZERO, ZERO], is_position.into())
    }

    /// Red, green, blue and alpha.
    pub(crate) fn fetch(&mut self, source: TextureSource, args: [Term; 3]) -> [Term; 4] {
        let color = self.push(Action::Fetch(source), args, 0.0);
        [0, 1, 2, 3].map(|channel| self.push(Action::Channel(channel), [color, ZERO, ZERO], 0.0))
    }

    /// Works the result out at once if every operand is plain.
    pub(crate) fn apply(&mut self, op: Op, args: [Term; 3]) -> Term {
        if let [Term::Plain(a), Term::Plain(b), Term::Plain(c)] = args {
            return Term::Plain(op.exact([a, b, c]));
        }
        let first = match op {
            Op::Sin | Op::Cos | Op::Tan => self.within_period(args[0], std::f64::consts::TAU.into()),
            Op::Mod => self.within_period(args[0], args[1]),
            _ => args[0],
        };
        let args = [first, args[1], args[2]];
        let [a, b, c] = args.map(|arg| self.anchors(arg));
        let anchors = match (op, args[0].plain(), args[1].plain()) {
            (Op::Add, ..) => a + b,
            (Op::Sub, ..) => a - b,
            (Op::Neg, ..) => -a,
            (Op::Mul, Some(factor), _) => factor * b,
            (Op::Mul, _, Some(factor)) => a * factor,
            (Op::Div, _, Some(divisor)) if divisor != 0.0 => a / divisor,
            (Op::Min | Op::Max, ..) => a.max(b),
            (Op::Select, ..) => b.max(c),
            _ => 0.0,
        };
        self.push(Action::Op(op), args, if anchors.is_finite() { anchors } else { 0.0 })
    }

    pub(crate) fn unary(&mut self, op: Op, a: Term) -> Term {
        self.apply(op, [a, ZERO, ZERO])
    }

    pub(crate) fn binary(&mut self, op: Op, a: Term, b: Term) -> Term {
        self.apply(op, [a, b, ZERO])
    }

    pub(crate) fn anchors(&self, term: Term) -> f64 {
        match term {
            Term::Plain(_) => 0.0,
            Term::Node(id) => self.nodes[id as usize].anchors,
        }
    }

    pub(crate) fn rate(&self, term: Term) -> Rate {
        match term {
            Term::Plain(_) => Rate::Frame,
            Term::Node(id) => self.nodes[id as usize].rate,
        }
    }

    fn push(&mut self, action: Action, args: [Term; 3], anchors: f64) -> Term {
        let own = match action {
            Action::Varying(Varying::Pixel(..)) | Action::Fetch(_) => Rate::Pixel,
            Action::Varying(Varying::Corner(_)) => Rate::Corner,
            Action::Varying(_) | Action::Random | Action::FreshRandom | Action::TableRead(_) | Action::Ray(_) => {
                Rate::Particle
            }
            _ => Rate::Frame,
        };
        let rate = args.iter().map(|&arg| self.rate(arg)).fold(own, Rate::max);
        let grows = match action {
            Action::Shared { slot, .. } => usize::from(slot) == Shared::Time as usize,
            Action::Op(Op::Add | Op::Sub | Op::Neg | Op::Mul) => args.iter().any(|&arg| self.grows(arg)),
            Action::Op(Op::Div) => self.grows(args[0]),
            _ => false,
        };
        self.nodes.push(Node { action, args, rate, anchors, grows });
        Term::Node(self.nodes.len() as NodeId - 1)
    }

    /// The nodes that `roots` depend on.
    pub(crate) fn behind(&self, roots: impl IntoIterator<Item = Term>) -> impl Iterator<Item = &Node> {
        self.nodes.iter().zip(self.reach(roots)).filter(|(_, is_needed)| *is_needed).map(|(node, _)| node)
    }

    /// Marks every node that `roots` depend on.
    pub(super) fn reach(&self, roots: impl IntoIterator<Item = Term>) -> Vec<bool> {
        let mut needed = vec![false; self.nodes.len()];
        let mut pending: Vec<Term> = roots.into_iter().collect();
        while let Some(term) = pending.pop() {
            if let Term::Node(id) = term
                && !std::mem::replace(&mut needed[id as usize], true)
            {
                pending.extend(self.nodes[id as usize].args());
            }
        }
        needed
    }
}
