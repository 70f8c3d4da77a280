//! Interval arithmetic: the range that a formula keeps to, for every particle at every age.

use std::f64::consts::PI;

use super::graph::{Action, Graph, Term};
use super::inputs::{Lookup, Varying};
use super::op::Op;

/// What a [`Bound`] is measured from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Anchor {
    Zero,
    /// One axis of a point on the instance's path.
    Instance(u8),
    /// Where the air was at some time. Only the difference of two has a bound.
    Air,
}

#[derive(Clone, Copy)]
pub(crate) struct Bound {
    pub anchor: Anchor,
    pub low: f64,
    pub high: f64,
    /// Seconds of the wind that may be added to it, or taken away.
    pub blown: f64,
}

impl Bound {
    pub(crate) const ANY: Bound = Bound::between(f64::NEG_INFINITY, f64::INFINITY);
    pub(crate) const ZERO: Bound = Bound::between(0.0, 0.0);
    pub(crate) const SHARE: Bound = Bound::between(0.0, 1.0);
    pub(crate) const UNIT: Bound = Bound::between(-1.0, 1.0);

    pub(crate) const fn between(low: f64, high: f64) -> Bound {
        Bound { anchor: Anchor::Zero, low, high, blown: 0.0 }
    }

    fn around(values: [f64; 4]) -> Bound {
        if values.iter().any(|value| value.is_nan()) {
            return Bound::ANY;
        }
        Bound::between(values.into_iter().fold(f64::INFINITY, f64::min), values.into_iter().fold(f64::MIN, f64::max))
    }

    /// How far it may be from its anchor, in a calm.
    pub(crate) fn largest(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    fn is_plain(self) -> bool {
        self.anchor == Anchor::Zero && self.blown == 0.0
    }

    /// As a range of numbers alone.
    pub(crate) fn plain(self) -> Bound {
        if self.is_plain() { self } else { Bound::ANY }
    }

    fn add(self, other: Bound) -> Bound {
        let anchor = match (self.anchor, other.anchor) {
            (anchor, Anchor::Zero) | (Anchor::Zero, anchor) => anchor,
            _ => return Bound::ANY,
        };
        Bound { anchor, low: self.low + other.low, high: self.high + other.high, blown: self.blown + other.blown }
    }

    fn negated(self) -> Bound {
        if self.anchor == Anchor::Zero { Bound { low: -self.high, high: -self.low, ..self } } else { Bound::ANY }
    }

    fn times(self, other: Bound) -> Bound {
        let (value, factor) = if other.is_plain() { (self, other) } else { (other, self.plain()) };
        let product = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        match (factor.low, factor.high) {
            (0.0, 0.0) => Bound::ZERO,
            (1.0, 1.0) => value,
            _ if value.anchor != Anchor::Zero => Bound::ANY,
            (low, high) => {
                let ends = [(value.low, low), (value.low, high), (value.high, low), (value.high, high)];
                Bound {
                    blown: product(value.blown, factor.largest()),
                    ..Bound::around(ends.map(|(a, b)| product(a, b)))
                }
            }
        }
    }

    /// `pick` chooses between the low ends, and between the high ones.
    fn either(self, other: Bound, pick: [fn(f64, f64) -> f64; 2]) -> Bound {
        let (a, b) = if self.anchor == other.anchor { (self, other) } else { (self.plain(), other.plain()) };
        Bound {
            anchor: a.anchor,
            low: pick[0](a.low, b.low),
            high: pick[1](a.high, b.high),
            blown: a.blown.max(b.blown),
        }
    }
}

fn apply(op: Op, [a, b, c]: [Bound; 3]) -> Bound {
    let (x, y) = (a.plain(), b.plain());
    let at_ends = || {
        let ends = [[x.low, y.low], [x.low, y.high], [x.high, y.low], [x.high, y.high]];
        Bound::around(ends.map(|[x, y]| op.exact([x, y, 0.0])))
    };
    match op {
        Op::Add => a.add(b),
        Op::Sub => a.add(b.negated()),
        Op::Neg => a.negated(),
        Op::Mul => a.times(b),
        Op::MulAdd => a.times(b).add(c),
        Op::Div if y.low > 0.0 || y.high < 0.0 => a.times(Bound::between(y.high.recip(), y.low.recip())),
        Op::Mod if y.low >= 0.0 => Bound::between(0.0, y.high),
        Op::Pow if x.low >= 0.0 && (x.low > 0.0 || y.low > 0.0) => at_ends(),
        Op::Pow if y.low > 0.0 => {
            let largest = x.largest().powf(y.low).max(x.largest().powf(y.high));
            Bound::between(-largest, largest)
        }
        Op::Min => a.either(b, [f64::min; 2]),
        Op::Max => a.either(b, [f64::max; 2]),
        Op::Select => b.either(c, [f64::min, f64::max]),
        Op::Abs => Bound::between(x.low.max(-x.high).max(0.0), x.largest()),
        Op::Floor | Op::Ceil | Op::Round | Op::Saturate | Op::Ease | Op::Sqrt | Op::Exp | Op::Sign => at_ends(),
        Op::Log if x.low > 0.0 => at_ends(),
        Op::Below | Op::Equal | Op::Hash => Bound::SHARE,
        Op::Sin | Op::Cos | Op::Noise1 | Op::Noise3 => Bound::UNIT,
        Op::Atan2 | Op::Asin | Op::Acos | Op::Atan => Bound::between(-PI, PI),
        Op::Div | Op::Mod | Op::Pow | Op::Log | Op::Tan => Bound::ANY,
    }
}

/// The part of a graph that some outputs need.
pub(crate) struct BoundsFormula {
    /// A [`Term::Node`] is a place among these.
    steps: Vec<(Action, [Term; 3])>,
    outputs: Vec<Term>,
}

impl BoundsFormula {
    pub(crate) fn new(graph: &Graph, outputs: &[Term]) -> BoundsFormula {
        let (mut steps, mut places) = (Vec::new(), vec![0; graph.nodes().len()]);
        let renamed = |term: Term, places: &[u32]| match term {
            Term::Node(id) => Term::Node(places[id as usize]),
            plain => plain,
        };
        for (id, _) in graph.reach(outputs.iter().copied()).into_iter().enumerate().filter(|(_, is_needed)| *is_needed)
        {
            let node = &graph.nodes()[id];
            places[id] = steps.len() as u32;
            steps.push((node.action, node.args.map(|arg| renamed(arg, &places))));
        }
        BoundsFormula { steps, outputs: outputs.iter().map(|&output| renamed(output, &places)).collect() }
    }

    /// For particles that live at most `life` seconds. `shared` bounds a slot's axis.
    pub(crate) fn evaluate(&self, life: f64, shared: impl Fn(usize, u8) -> Bound) -> Vec<Bound> {
        let mut bounds: Vec<Bound> = Vec::with_capacity(self.steps.len());
        let read = |term: Term, bounds: &[Bound]| match term {
            Term::Plain(value) => Bound::between(value, value),
            Term::Node(at) => bounds[at as usize],
        };
        let is = |term: Term, own| matches!(term, Term::Node(at) if self.steps[at as usize].0 == Action::Varying(own));
        for &(action, terms) in &self.steps {
            let args = terms.map(|term| read(term, &bounds));
            let bound = match action {
                Action::Op(Op::Div) if is(terms[0], Varying::Age) && is(terms[1], Varying::Life) => Bound::SHARE,
                Action::Op(Op::Sub) if args[0].anchor == Anchor::Air && args[1].anchor == Anchor::Air => {
                    Bound { blown: life, ..Bound::ZERO }
                }
                Action::Op(op) => apply(op, args),
                Action::Lookup(Lookup::Drift(_)) => Bound { anchor: Anchor::Air, ..Bound::ZERO },
                Action::Lookup(Lookup::Indoors | Lookup::Zone) | Action::Random | Action::Channel(_) => Bound::SHARE,
                Action::Varying(Varying::Age | Varying::Life) => Bound::between(0.0, life),
                Action::Varying(Varying::Index) => Bound::between(0.0, f64::INFINITY),
                Action::Varying(Varying::Origin(axis)) => Bound { anchor: Anchor::Instance(axis), ..Bound::ZERO },
                Action::Varying(Varying::Pose(0..6)) => Bound::UNIT,
                Action::Varying(Varying::Corner(0..2)) => Bound::SHARE,
                Action::Shared { slot, axis } => shared(slot.into(), axis),
                _ => Bound::ANY,
            };
            bounds.push(if bound.low <= bound.high { bound } else { Bound::ANY });
        }
        self.outputs.iter().map(|&output| read(output, &bounds)).collect()
    }

    /// The slots of the shared values that it reads.
    pub(crate) fn slots(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().filter_map(|step| match step.0 {
            Action::Shared { slot, .. } => Some(slot.into()),
            _ => None,
        })
    }
}
