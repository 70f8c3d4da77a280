//! Sets of particles, as the tests of a traced function divide them.
//!
//! Each is a binary decision diagram over those tests, so a set that is empty, or that lies within another, is known to.

use rustc_hash::FxHashMap;

use super::graph::{Graph, NodeId, Term, ZERO};
use super::op::Op;

/// The diagrams recurse once for each test.
pub(crate) const MAX_TESTS: usize = 1024;
pub(crate) const MAX_CONDITIONS: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Condition(u32);

impl Condition {
    pub(crate) const NEVER: Condition = Condition(0);
    pub(crate) const ALWAYS: Condition = Condition(1);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Default for Condition {
    fn default() -> Self {
        Condition::ALWAYS
    }
}

impl From<bool> for Condition {
    fn from(holds: bool) -> Self {
        Condition(holds.into())
    }
}

/// The newest test comes first, so narrowing a set by a new test adds one of these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Decision {
    test: NodeId,
    yes: Condition,
    no: Condition,
}

#[derive(Default)]
pub(crate) struct Conditions {
    /// Of every condition after the two constants.
    decisions: Vec<Decision>,
    unique: FxHashMap<Decision, Condition>,
    chosen: FxHashMap<[Condition; 3], Condition>,
    simplified: FxHashMap<[Condition; 2], Condition>,
    terms: FxHashMap<Condition, Term>,
    /// What each node of [`select`](Self::select) chooses between.
    selects: FxHashMap<NodeId, (Condition, Term, Term)>,
    tests: usize,
}

impl Conditions {
    /// Results mean nothing from then on.
    pub(crate) fn is_over_limit(&self) -> bool {
        self.tests > MAX_TESTS || self.chosen.len() + self.simplified.len() + self.tests >= MAX_CONDITIONS - 2
    }

    pub(crate) fn with_index(&self, index: usize) -> Option<Condition> {
        (index < self.decisions.len() + 2).then_some(Condition(index as u32))
    }

    /// Where `term`, which is 0 or 1, is 1.
    pub(crate) fn test(&mut self, term: Term) -> Condition {
        match term {
            Term::Plain(value) => (value != 0.0).into(),
            Term::Node(test) => {
                let before = self.decisions.len();
                let condition = self.decide(Decision { test, yes: Condition::ALWAYS, no: Condition::NEVER });
                self.tests += self.decisions.len() - before;
                condition
            }
        }
    }

    pub(crate) fn and(&mut self, a: Condition, b: Condition) -> Condition {
        self.choose([a, b, Condition::NEVER])
    }

    pub(crate) fn or(&mut self, a: Condition, b: Condition) -> Condition {
        self.choose([a, Condition::ALWAYS, b])
    }

    pub(crate) fn not(&mut self, a: Condition) -> Condition {
        self.choose([a, Condition::NEVER, Condition::ALWAYS])
    }

    /// A condition that agrees with `condition` within `care`, and has fewer tests if it can.
    pub(crate) fn simplify(&mut self, condition: Condition, care: Condition) -> Condition {
        let (Some(own), Some(outer)) = (self.decision(condition), self.decision(care)) else { return condition };
        if let Some(&known) = self.simplified.get(&[condition, care]) {
            return known;
        }
        if self.is_over_limit() {
            return condition;
        }
        let simpler = match self.sides(care, own.test) {
            _ if outer.test > own.test => {
                let either = self.or(outer.yes, outer.no);
                self.simplify(condition, either)
            }
            [Condition::NEVER, care] => self.simplify(own.no, care),
            [care, Condition::NEVER] => self.simplify(own.yes, care),
            [yes, no] => {
                let (yes, no) = (self.simplify(own.yes, yes), self.simplify(own.no, no));
                self.decide(Decision { test: own.test, yes, no })
            }
        };
        self.simplified.insert([condition, care], simpler);
        simpler
    }

    /// 1 where it holds, and otherwise 0.
    pub(crate) fn term(&mut self, graph: &mut Graph, condition: Condition) -> Term {
        let Some(Decision { test, yes, no }) = self.decision(condition) else { return f64::from(condition.0).into() };
        if (yes, no) == (Condition::ALWAYS, Condition::NEVER) {
            return Term::Node(test);
        }
        if let Some(&known) = self.terms.get(&condition) {
            return known;
        }
        let args = [Term::Node(test), self.term(graph, yes), self.term(graph, no)];
        *self.terms.entry(condition).or_insert(graph.apply(Op::Select, args))
    }

    /// Equal numbers are not folded, since an edit may change one of them.
    pub(crate) fn select(&mut self, graph: &mut Graph, condition: Condition, yes: Term, no: Term) -> Term {
        let otherwise = self.not(condition);
        let (yes, no) = (self.narrow(yes, condition), self.narrow(no, otherwise));
        match condition {
            Condition::ALWAYS => return yes,
            Condition::NEVER => return no,
            _ if yes == no && yes.plain().is_none() => return yes,
            _ => {}
        }
        let test = self.term(graph, condition);
        let selected = graph.apply(Op::Select, [test, yes, no]);
        if let Term::Node(id) = selected {
            self.selects.insert(id, (condition, yes, no));
        }
        selected
    }

    /// `term` where `condition` holds, and otherwise 0.
    pub(crate) fn only(&mut self, graph: &mut Graph, condition: Condition, term: Term) -> Term {
        self.select(graph, condition, term, ZERO)
    }

    /// What `term` is for the particles in `mask`, which may be a plain number again.
    pub(crate) fn narrow(&mut self, mut term: Term, mask: Condition) -> Term {
        while let Term::Node(id) = term
            && let Some(&(condition, yes, no)) = self.selects.get(&id)
        {
            term = match self.and(mask, condition) {
                Condition::NEVER => no,
                shared if shared == mask => yes,
                _ => break,
            };
        }
        term
    }

    fn decision(&self, condition: Condition) -> Option<Decision> {
        condition.index().checked_sub(2).map(|at| self.decisions[at])
    }

    /// What is left of `condition` where `test` holds, and where it does not. It must have no newer test.
    fn sides(&self, condition: Condition, test: NodeId) -> [Condition; 2] {
        match self.decision(condition) {
            Some(decision) if decision.test == test => [decision.yes, decision.no],
            _ => [condition; 2],
        }
    }

    fn decide(&mut self, decision: Decision) -> Condition {
        if decision.yes == decision.no {
            return decision.yes;
        }
        *self.unique.entry(decision).or_insert_with(|| {
            self.decisions.push(decision);
            Condition(self.decisions.len() as u32 + 1)
        })
    }

    /// If the first, then the second, else the third.
    fn choose(&mut self, parts: [Condition; 3]) -> Condition {
        match parts {
            [Condition::ALWAYS, chosen, _] | [Condition::NEVER, _, chosen] => return chosen,
            [test, Condition::ALWAYS, Condition::NEVER] => return test,
            [_, yes, no] if yes == no || self.is_over_limit() => return yes,
            _ => {}
        }
        if let Some(&known) = self.chosen.get(&parts) {
            return known;
        }
        let test =
            parts.iter().filter_map(|&part| self.decision(part)).map(|decision| decision.test).max().unwrap_or(0);
        let [yes, no] = [0, 1].map(|side| self.choose(parts.map(|part| self.sides(part, test)[side])));
        let chosen = self.decide(Decision { test, yes, no });
        self.chosen.insert(parts, chosen);
        chosen
    }
}
