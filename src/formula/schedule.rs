//! Prepares a kernel for the column evaluator. Unlike a shader this is rebuilt at every save, so
//! it may look at the literals.

use std::collections::HashMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::graph::{Action, NodeId};
use super::kernel::{Kernel, Operand, Step};
use super::op::Op;

/// Steps in which [`Operand::Step`] names a register. Registers are reused, to stay in the cache.
#[derive(Default)]
pub(crate) struct Schedule {
    pub(super) steps: Vec<(Step, u32)>,
    pub(super) stages: Vec<Stage>,
    pub(super) registers: usize,
    pub(super) literals: Vec<f32>,
    /// Where each [`Operand::InstanceData`] is found in an instance's data.
    pub(super) instance_data: Vec<usize>,
}

/// Steps after which some of the outputs are ready. They last until the next stage runs.
pub(super) struct Stage {
    pub steps: Range<usize>,
    pub outputs: Vec<Operand>,
}

impl Schedule {
    /// `stages` says how many of the kernel's outputs each has. What several need is worked out once.
    pub(crate) fn new(kernel: Kernel, stages: &[usize], place_in_instance: impl Fn(NodeId) -> usize) -> Schedule {
        let mut instance_data: Vec<usize> = kernel.instance_data.iter().map(|&node| place_in_instance(node)).collect();
        let places = instance_data.clone();
        instance_data.sort_unstable();
        instance_data.dedup();
        let names: Vec<u32> =
            places.iter().map(|place| instance_data.partition_point(|other| other < place) as u32).collect();
        let (mut steps, outputs) = simplify(&kernel, &names);
        fuse(&mut steps, &outputs);
        Schedule { literals: kernel.literals, instance_data, ..allocate(&steps, &outputs, stages) }
    }

    /// With one stage, for a kernel whose values lie in their own order from `instance_offset`.
    pub(crate) fn of_one(kernel: &Kernel, instance_offset: usize) -> Schedule {
        let places: HashMap<NodeId, usize> = kernel.instance_data.iter().copied().zip(instance_offset..).collect();
        Schedule::new(kernel.clone(), &[kernel.outputs.len()], |node| places[&node])
    }
}

fn renamed(operand: Operand, names: &[Operand]) -> Operand {
    match operand {
        Operand::Step(index) => names[index as usize],
        other => other,
    }
}

/// Bypasses steps that repeat another or change nothing, such as the operations with the zeros of `vec3(0, y, 0)`.
/// `instance_names` has one number for all the values of the instance data that are equal.
fn simplify(Kernel { steps, outputs, literals, .. }: &Kernel, instance_names: &[u32]) -> (Vec<Step>, Vec<Operand>) {
    let renamed = |operand, names: &[Operand]| match operand {
        Operand::InstanceData(at) => Operand::InstanceData(instance_names[at as usize]),
        other => renamed(other, names),
    };
    let mut names = Vec::with_capacity(steps.len());
    let (mut steps, mut known, mut first_of_value) = (steps.clone(), FxHashMap::default(), HashMap::new());
    for (index, step) in steps.iter_mut().enumerate() {
        let arity = step.action.arity();
        for arg in &mut step.args[..arity] {
            *arg = match *arg {
                Operand::Literal(at) => *first_of_value.entry(literals[at as usize].to_bits()).or_insert(*arg),
                other => renamed(other, &names),
            };
        }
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
                *known.entry(*step).or_insert(Operand::Step(index as u32))
            }
        });
    }
    (steps, outputs.iter().map(|&output| renamed(output, &names)).collect())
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

struct Registers {
    /// For each step: the reads still to come, and its register.
    uses: Vec<u32>,
    names: Vec<Operand>,
    free: Vec<u32>,
}

impl Registers {
    /// Frees an operand's register after its last read.
    fn read(&mut self, operand: Operand) -> Operand {
        let name = renamed(operand, &self.names);
        if let (Operand::Step(source), Operand::Step(held)) = (operand, name) {
            self.uses[source as usize] -= 1;
            if self.uses[source as usize] == 0 {
                self.free.push(held);
            }
        }
        name
    }
}

fn allocate(steps: &[Step], mut outputs: &[Operand], stages: &[usize]) -> Schedule {
    let names = vec![Operand::Literal(0); steps.len()];
    let mut registers = Registers { uses: count_uses(steps, outputs), names, free: Vec::new() };
    let (mut schedule, mut next) = (Schedule::default(), 0);
    for &count in stages {
        let own = outputs.split_off(..count).unwrap_or_default();
        let after = |output: &Operand| if let Operand::Step(index) = output { *index as usize + 1 } else { 0 };
        let (first, end) = (schedule.steps.len(), own.iter().map(after).fold(next, usize::max));
        for (index, step) in steps.iter().enumerate().take(end).skip(next) {
            if registers.uses[index] == 0 {
                continue;
            }
            // Taken before the operands are freed, so a step never writes what it reads.
            let register = registers.free.pop().unwrap_or(schedule.registers as u32);
            schedule.registers = schedule.registers.max(register as usize + 1);
            registers.names[index] = Operand::Step(register);
            let mut args = [Operand::Literal(0); 3];
            for (out, &arg) in args.iter_mut().zip(step.args()) {
                *out = registers.read(arg);
            }
            schedule.steps.push((Step { action: step.action, args }, register));
        }
        next = end;
        let outputs = own.iter().map(|&output| registers.read(output)).collect();
        schedule.stages.push(Stage { steps: first..schedule.steps.len(), outputs });
    }
    schedule
}
