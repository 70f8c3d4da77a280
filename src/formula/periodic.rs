//! Keeps `sin(fx.time + phase)` smooth after weeks, when f32 can no longer hold the sum.
//!
//! The large part of the time is split off while it is still in f64, and only what is left of it after whole periods
//! meets the particle's numbers.

use super::graph::{Action, Graph, Term, ZERO};
use super::inputs::Rate;
use super::op::Op;

/// A value is split at a multiple of this. Below it, nothing changes.
const LAP: f64 = 256.0;
/// Operations that are looked through.
const MAX_DEPTH: usize = 6;

impl Graph {
    pub(super) fn grows(&self, term: Term) -> bool {
        matches!(term, Term::Node(id) if self.nodes()[id as usize].grows)
    }

    /// A term that differs from `term` by whole periods, and stays small.
    pub(super) fn within_period(&mut self, term: Term, period: Term) -> Term {
        if !self.grows(term) || self.rate(term).max(self.rate(period)) == Rate::Frame {
            return term;
        }
        let [small, large] = self.split(term, MAX_DEPTH);
        let rest = self.binary(Op::Mod, large, period);
        self.binary(Op::Add, small, rest)
    }

    /// Two terms that add up to it, of which the second changes only once in a lap.
    fn split(&mut self, term: Term, depth: usize) -> [Term; 2] {
        let Term::Node(id) = term else { return [term, ZERO] };
        let node = self.nodes()[id as usize];
        let ([a, b, _], deeper) = (node.args, depth.saturating_sub(1));
        match node.action {
            _ if !node.grows => [term, ZERO],
            _ if node.rate == Rate::Frame => {
                let (size, sign) = (self.unary(Op::Abs, term), self.unary(Op::Sign, term));
                let rest = self.binary(Op::Mod, size, LAP.into());
                let small = self.binary(Op::Mul, rest, sign);
                let large = self.binary(Op::Sub, term, small);
                // Rounding ends the growth, so that this is not split again.
                [small, self.unary(Op::Round, large)]
            }
            _ if depth == 0 => [term, ZERO],
            Action::Op(op @ (Op::Add | Op::Sub | Op::Neg)) => {
                let (a, b) = (self.split(a, deeper), self.split(b, deeper));
                [0, 1].map(|part| self.binary(op, a[part], b[part]))
            }
            Action::Op(op @ (Op::Mul | Op::Div)) if !self.grows(b) => {
                self.split(a, deeper).map(|part| self.binary(op, part, b))
            }
            Action::Op(Op::Mul) if !self.grows(a) => self.split(b, deeper).map(|part| self.binary(Op::Mul, a, part)),
            _ => [term, ZERO],
        }
    }
}
