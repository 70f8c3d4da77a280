//! Prepares a program for the column evaluator. Unlike a shader this is rebuilt at every save, so
//! it may look at the literals.

use super::graph::Action;
use super::op::Op;
use super::program::{Operand, Step};
use crate::primitive::FIELDS;

/// Steps in which [`Operand::Step`] names a register. Registers are reused, to stay in the cache.
pub(super) struct Schedule {
    pub steps: Vec<(Step, u32)>,
    pub outputs: [Operand; FIELDS],
    pub registers: usize,
}

impl Schedule {
    pub(super) fn new(steps: &[Step], outputs: &[Operand; FIELDS], literals: &[f32]) -> Self {
        let (mut steps, outputs) = simplify(steps, outputs, literals);
        fuse(&mut steps, &outputs);
        allocate(&steps, &outputs)
    }
}

fn renamed(operand: Operand, names: &[Operand]) -> Operand {
    match operand {
        Operand::Step(index) => names[index as usize],
        other => other,
    }
}

/// Bypasses steps that change nothing, such as the sums with the zeros of `vec3(0, y, 0)`.
fn simplify(steps: &[Step], outputs: &[Operand; FIELDS], literals: &[f32]) -> (Vec<Step>, [Operand; FIELDS]) {
    let mut names = Vec::with_capacity(steps.len());
    let mut steps = steps.to_vec();
    for (index, step) in steps.iter_mut().enumerate() {
        step.args = step.args.map(|arg| renamed(arg, &names));
        let [a, b, c] = step.args;
        let literal = |operand| match operand {
            Operand::Literal(at) => literals.get(at as usize).copied(),
            _ => None,
        };
        names.push(match (step.action, literal(a), literal(b)) {
            (Action::Op(Op::Add | Op::Sub), _, Some(0.0)) | (Action::Op(Op::Mul | Op::Div), _, Some(1.0)) => a,
            (Action::Op(Op::Add), Some(0.0), _) | (Action::Op(Op::Mul), Some(1.0), _) => b,
            (Action::Op(Op::Select), Some(0.0), _) => c,
            (Action::Op(Op::Select), Some(_), _) => b,
            (action, _, power) => {
                if action == Action::Op(Op::Pow) && power == Some(2.0) {
                    *step = Step { action: Action::Op(Op::Mul), args: [a, a, c] };
                }
                Operand::Step(index as u32)
            }
        });
    }
    (steps, outputs.map(|output| renamed(output, &names)))
}

/// How many times each step is read by the outputs or by steps that lead to them.
fn count_uses(steps: &[Step], outputs: &[Operand]) -> Vec<u32> {
    let mut uses = vec![0; steps.len()];
    let count = |operands: &[Operand], uses: &mut [u32]| {
        for operand in operands {
            if let Operand::Step(index) = operand {
                uses[*index as usize] += 1;
            }
        }
    };
    count(outputs, &mut uses);
    for (index, step) in steps.iter().enumerate().rev() {
        if uses[index] > 0 {
            count(step.args(), &mut uses);
        }
    }
    uses
}

/// Joins a product to the sum that alone reads it, which saves a pass over the column.
fn fuse(steps: &mut [Step], outputs: &[Operand]) {
    let uses = count_uses(steps, outputs);
    for index in 0..steps.len() {
        let Step { action: Action::Op(Op::Add), args: [a, b, _] } = steps[index] else { continue };
        for (product, addend) in [(a, b), (b, a)] {
            if let Operand::Step(at) = product
                && let Step { action: Action::Op(Op::Mul), args: [x, y, _] } = steps[at as usize]
                && uses[at as usize] == 1
            {
                steps[index] = Step { action: Action::Op(Op::MulAdd), args: [x, y, addend] };
            }
        }
    }
}

fn allocate(steps: &[Step], outputs: &[Operand; FIELDS]) -> Schedule {
    let mut uses = count_uses(steps, outputs);
    let mut names = vec![Operand::Literal(0); steps.len()];
    let (mut scheduled, mut free, mut registers) = (Vec::new(), Vec::new(), 0);
    for (index, step) in steps.iter().enumerate() {
        if uses[index] == 0 {
            continue;
        }
        // Taken before the operands are freed, so a step never writes what it reads.
        let register = free.pop().unwrap_or_else(|| {
            registers += 1;
            registers - 1
        });
        names[index] = Operand::Step(register);
        let mut args = [Operand::Literal(0); 3];
        for (out, &arg) in args.iter_mut().zip(step.args()) {
            *out = renamed(arg, &names);
            if let (Operand::Step(source), Operand::Step(held)) = (arg, *out) {
                uses[source as usize] -= 1;
                if uses[source as usize] == 0 {
                    free.push(held);
                }
            }
        }
        scheduled.push((Step { action: step.action, args }, register));
    }
    Schedule { steps: scheduled, outputs: outputs.map(|output| renamed(output, &names)), registers: registers as usize }
}
