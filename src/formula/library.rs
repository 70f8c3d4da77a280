//! The scripts' maths, built from the few operations. The same code serves plain values and
//! formulas, because a [`Graph`] works out at once whatever is plain.

use glam::DVec3;

use super::graph::{Graph, Term, ZERO};
use super::inputs::{POSE, TableRead};
use super::op::Op;
use crate::past::{MAX_AGO, PAST_SPANS};

pub(crate) type Triple = [Term; 3];

/// A script's number or vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Val {
    Number(Term),
    /// A `vec2`.
    Pair([Term; 2]),
    Vector(Triple),
}

/// The type of an attr, or of an entry of some state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ValKind {
    Number,
    /// It is stored as the number 0 or 1.
    Boolean,
    Pair,
    Vector,
}

impl ValKind {
    pub(crate) fn is_vector(self) -> bool {
        matches!(self, ValKind::Pair | ValKind::Vector)
    }

    pub(crate) fn axes(self) -> usize {
        match self {
            ValKind::Number | ValKind::Boolean => 1,
            ValKind::Pair => 2,
            ValKind::Vector => 3,
        }
    }

    /// How many numbers are stored. A pair has room for a z, which an edit may give it.
    pub(crate) fn slots(self) -> usize {
        if self.is_vector() { 3 } else { 1 }
    }

    pub(crate) fn val(self, mut on_axis: impl FnMut(usize) -> Term) -> Val {
        match self {
            ValKind::Number | ValKind::Boolean => Val::Number(on_axis(0)),
            ValKind::Pair => Val::Pair([0, 1].map(on_axis)),
            ValKind::Vector => Val::Vector([0, 1, 2].map(on_axis)),
        }
    }

    pub(crate) fn phrase(self) -> &'static str {
        match self {
            ValKind::Number => "a number",
            ValKind::Boolean => "true or false",
            ValKind::Pair => "a `vec2`",
            ValKind::Vector => "a vector",
        }
    }
}

impl From<f64> for Val {
    fn from(value: f64) -> Self {
        Val::Number(value.into())
    }
}

impl From<DVec3> for Val {
    fn from(value: DVec3) -> Self {
        Val::Vector(value.to_array().map(Term::Plain))
    }
}

impl Val {
    pub(crate) fn kind(self) -> ValKind {
        match self {
            Val::Number(_) => ValKind::Number,
            Val::Pair(_) => ValKind::Pair,
            Val::Vector(_) => ValKind::Vector,
        }
    }

    /// The kind that arithmetic on them all gives.
    pub(crate) fn widest(vals: &[Val]) -> ValKind {
        vals.iter().map(|val| val.kind()).max_by_key(|kind| kind.axes()).unwrap_or(ValKind::Number)
    }

    /// A number stands for itself on every axis, and a pair's z is 0.
    pub(crate) fn spread(self) -> Triple {
        match self {
            Val::Number(term) => [term; 3],
            Val::Pair([x, y]) => [x, y, ZERO],
            Val::Vector(terms) => terms,
        }
    }

    pub(crate) fn plain(self) -> Option<DVec3> {
        let [x, y, z] = self.spread().map(Term::plain);
        Some(DVec3::new(x?, y?, z?))
    }
}

/// A ramp whose ends meet becomes this steep, which makes it a step.
const STEP: f64 = 1e30;

/// Radians a metre, a direction to push at right angles to, and a phase. No two are in step, so the sum never repeats.
const CURL_WAVES: [([f64; 3], [f64; 3], f64); 9] = [
    ([1.31, 0.47, -0.53], [0.0, 0.0, 1.0], 0.7),
    ([-0.59, 1.51, 0.43], [1.0, 0.0, 0.0], 2.9),
    ([0.61, -0.41, 1.67], [0.0, 1.0, 0.0], 5.3),
    ([-1.73, -0.79, -0.97], [0.0, 1.0, 0.0], 1.3),
    ([1.03, 1.81, 1.13], [0.0, 0.0, 1.0], 4.1),
    ([-1.09, 1.01, 2.11], [1.0, 0.0, 0.0], 3.7),
    ([2.39, -1.37, 0.71], [0.0, 0.0, 1.0], 5.9),
    ([0.29, 2.57, -1.79], [1.0, 0.0, 0.0], 0.2),
    ([-2.03, -0.31, 2.83], [0.0, 1.0, 0.0], 2.3),
];
/// It makes the sum's mean square 1.
const CURL_PUSH: f64 = 0.4714;

impl Graph {
    /// Runs `f` once if all of `args` are numbers, and otherwise for each axis.
    pub(crate) fn each<const N: usize>(
        &mut self,
        args: [Val; N],
        mut f: impl FnMut(&mut Self, [Term; N]) -> Term,
    ) -> Val {
        Val::widest(&args).val(|axis| f(self, args.map(|arg| arg.spread()[axis])))
    }

    pub(crate) fn map(&mut self, op: Op, a: Val) -> Val {
        self.each([a], |graph, [a]| graph.unary(op, a))
    }

    pub(crate) fn zip(&mut self, op: Op, a: Val, b: Val) -> Val {
        self.each([a, b], |graph, [a, b]| graph.binary(op, a, b))
    }

    pub(crate) fn mix(&mut self, [a, b, t]: Triple) -> Term {
        let span = self.binary(Op::Sub, b, a);
        let part = self.binary(Op::Mul, span, t);
        self.binary(Op::Add, a, part)
    }

    pub(crate) fn clamp(&mut self, [x, low, high]: Triple) -> Term {
        let raised = self.binary(Op::Max, x, low);
        self.binary(Op::Min, raised, high)
    }

    pub(crate) fn fract(&mut self, [x]: [Term; 1]) -> Term {
        let x = self.within_period(x, 1.0.into());
        let whole = self.unary(Op::Floor, x);
        self.binary(Op::Sub, x, whole)
    }

    /// 0 at `start` and 1 at `end`. The division involves the ends alone, so it is seldom left to
    /// the particles.
    fn ramp(&mut self, start: Term, end: Term, x: Term) -> Term {
        let span = self.binary(Op::Sub, end, start);
        let inverse = self.binary(Op::Div, 1.0.into(), span);
        let slope = self.apply(Op::Select, [span, inverse, STEP.into()]);
        let past = self.binary(Op::Sub, x, start);
        self.binary(Op::Mul, past, slope)
    }

    pub(crate) fn smoothstep(&mut self, [start, end, x]: Triple) -> Term {
        let t = self.ramp(start, end, x);
        self.unary(Op::Ease, t)
    }

    /// `keys` are in order of time, and there is at least one.
    pub(crate) fn curve(&mut self, t: Term, keys: &[(Term, Val)]) -> Val {
        let mut sum = keys[0].1;
        for pair in keys.windows(2) {
            let ((start, from), (end, to)) = (pair[0], pair[1]);
            let ramp = self.ramp(start, end, t);
            let weight = self.unary(Op::Saturate, ramp);
            let rise = self.zip(Op::Sub, to, from);
            let part = self.zip(Op::Mul, rise, Val::Number(weight));
            sum = self.zip(Op::Add, sum, part);
        }
        sum
    }

    pub(crate) fn dot(&mut self, a: Triple, b: Triple) -> Term {
        let [x, y, z] = [0, 1, 2].map(|axis| self.binary(Op::Mul, a[axis], b[axis]));
        let sum = self.binary(Op::Add, x, y);
        self.binary(Op::Add, sum, z)
    }

    pub(crate) fn cross(&mut self, a: Triple, b: Triple) -> Triple {
        [(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
            let (left, right) = (self.binary(Op::Mul, a[i], b[j]), self.binary(Op::Mul, a[j], b[i]));
            self.binary(Op::Sub, left, right)
        })
    }

    pub(crate) fn length(&mut self, v: Val) -> Term {
        match v {
            Val::Number(term) => self.unary(Op::Abs, term),
            _ => {
                let square = self.dot(v.spread(), v.spread());
                self.unary(Op::Sqrt, square)
            }
        }
    }

    pub(crate) fn normalize(&mut self, v: Val) -> Val {
        let length = self.length(v);
        self.zip(Op::Div, v, Val::Number(length))
    }

    /// Rodrigues' formula: anticlockwise, seen with the axis pointing at the viewer.
    pub(crate) fn rotate(&mut self, v: Triple, axis: Triple, angle: Term) -> Val {
        let axis = self.normalize(Val::Vector(axis));
        let (sin, cos) = (self.unary(Op::Sin, angle), self.unary(Op::Cos, angle));
        let reach = self.dot(axis.spread(), v);
        let along = self.zip(Op::Mul, axis, Val::Number(reach));
        let across = self.cross(axis.spread(), v);
        let turned = self.each([along, Val::Vector(v), Val::Number(cos)], Self::mix);
        let aside = self.zip(Op::Mul, Val::Vector(across), Val::Number(sin));
        self.zip(Op::Add, turned, aside)
    }

    /// `shift` is the sum of the host's origin shifts along this axis.
    pub(crate) fn wrap(&mut self, [pos, centre, size, shift]: [Term; 4]) -> Term {
        let half = self.binary(Op::Mul, size, 0.5.into());
        let low = self.binary(Op::Sub, centre, half);
        let missing = self.anchors(centre) - self.anchors(pos);
        let carried = self.binary(Op::Mul, shift, missing.into());
        // Folded here, usually in f64, a far centre costs the particles no precision.
        let offset = self.binary(Op::Sub, carried, low);
        let offset = self.binary(Op::Mod, offset, size);
        let moved = self.binary(Op::Add, pos, offset);
        let inside = self.binary(Op::Mod, moved, size);
        let folded = self.binary(Op::Add, low, inside);
        self.apply(Op::Select, [size, folded, pos])
    }

    pub(crate) fn noise(&mut self, at: Val) -> Term {
        match at {
            Val::Number(x) => self.apply(Op::Noise1, [x, ZERO, ZERO]),
            _ => self.apply(Op::Noise3, at.spread()),
        }
    }

    /// As [`Past::write_table`](crate::past::Past::write_table) lays it out.
    pub(crate) fn past(&mut self, seconds: Term) -> [Val; 4] {
        let share = self.binary(Op::Mul, seconds, MAX_AGO.recip().into());
        let share = self.unary(Op::Saturate, share);
        let root = self.unary(Op::Sqrt, share);
        let place = self.binary(Op::Mul, root, (PAST_SPANS as f64).into());
        let knot = self.unary(Op::Floor, place);
        let knot = self.binary(Op::Min, knot, (PAST_SPANS as f64 - 1.0).into());
        let (next, t) = (self.binary(Op::Add, knot, 1.0.into()), self.binary(Op::Sub, place, knot));
        std::array::from_fn(|part| {
            Val::Vector([0, 1, 2].map(|axis| {
                let (read_table, is_position) = (TableRead::Past(3 * part as u8 + axis), POSE[part].is_position());
                let [from, to] = [knot, next].map(|knot| self.read_table(read_table, knot, is_position));
                self.mix([from, to, t])
            }))
        })
    }

    /// Where to look in a history whose newest knot is `lead` old: the knot before, and how far on to the next.
    /// `ago` must be within the history and the particle's `age`.
    pub(crate) fn find_knot(&mut self, [ago, age, lead]: Triple, spacing: f64) -> (Term, Term) {
        let beyond = self.binary(Op::Sub, ago, lead);
        let place = self.apply(Op::MulAdd, [beyond, spacing.recip().into(), 1.0.into()]);
        let knot = self.unary(Op::Floor, place);
        let knot = self.binary(Op::Max, knot, ZERO);
        let older = self.apply(Op::MulAdd, [knot, spacing.into(), lead]);
        let newer = self.binary(Op::Sub, older, spacing.into());
        // The first knot is now, and one from before the spawn holds the state at spawn.
        let (newer, older) = (self.binary(Op::Max, newer, ZERO), self.binary(Op::Min, older, age));
        let (gone, span) = (self.binary(Op::Sub, ago, newer), self.binary(Op::Sub, older, newer));
        let share = self.binary(Op::Div, gone, span);
        (knot, self.unary(Op::Saturate, share))
    }

    /// A sum of waves that each push across the way they travel, so that it has no divergence at all. That takes a
    /// quarter of the operations that differences of `noise` would.
    pub(crate) fn curl(&mut self, pos: Triple) -> Val {
        let mut sum = Val::from(DVec3::ZERO);
        for (wave, push, phase) in CURL_WAVES {
            let along = self.dot(pos, wave.map(Term::Plain));
            let angle = self.binary(Op::Add, along, phase.into());
            let swing = self.unary(Op::Sin, angle);
            let across = DVec3::from(wave).cross(push.into()).normalize() * CURL_PUSH;
            let part = self.zip(Op::Mul, across.into(), Val::Number(swing));
            sum = self.zip(Op::Add, sum, part);
        }
        sum
    }
}
