//! Runs a schedule on the CPU: each step over a whole column of values, in vector instructions.

use glam::Vec3;
use multiversion::multiversion;

use super::graph::Action;
use super::inputs::{Lookup, TableRead, TextureSource, Varying, World};
use super::kernel::Operand;
use super::op::{LANES, Lanes};
use super::random::{combine, draw};
use super::rays;
use super::schedule::Schedule;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Column(pub [f32; LANES]);

impl Default for Column {
    fn default() -> Self {
        Column([0.0; LANES])
    }
}

/// Leaves the four bytes of a colour in the bits of each lane.
pub(crate) type Fetch<'a> = dyn Fn(TextureSource, [Lanes; 3], &mut [f32]) + 'a;

/// What the lanes stand for.
pub(crate) struct Inputs<'a> {
    pub len: usize,
    /// What `random` draws from.
    pub identity: &'a [u32; LANES],
    /// What tells one tick's fresh draws from another's.
    pub tick: u32,
    pub fill: &'a dyn Fn(Varying, &mut [f32]),
    pub fetch: &'a Fetch<'a>,
    /// It is given the knots.
    pub read_table: &'a dyn Fn(TableRead, Lanes, &mut [f32]),
    pub world: &'a World,
}

/// The once-a-frame values, which differ between lanes where those belong to several instances.
#[derive(Default)]
struct InstanceValues {
    same: Vec<Option<f32>>,
    columns: Vec<Column>,
}

impl InstanceValues {
    #[inline(always)]
    fn get(&self, at: u32) -> Lanes<'_> {
        match self.same[at as usize] {
            Some(value) => Lanes::Same(value),
            None => Lanes::Each(&self.columns[at as usize].0),
        }
    }
}

/// The evaluator's registers, kept for reuse.
#[derive(Default)]
pub(crate) struct Machine {
    registers: Vec<Column>,
    instances: InstanceValues,
    /// For raycasts.
    vectors: Vec<Vec3>,
}

impl Machine {
    /// `owners` gives where each instance's data starts in `data`, and how many lanes in turn are its own.
    pub(crate) fn begin(&mut self, schedule: &Schedule, data: &[f32], owners: &[(usize, usize)]) {
        self.registers.resize(self.registers.len().max(schedule.registers), Column::default());
        let InstanceValues { same, columns } = &mut self.instances;
        same.clear();
        for (at, place) in schedule.instance_data.iter().enumerate() {
            let first = data[owners[0].0 + place];
            if owners[1..].iter().all(|(instance_data, _)| data[instance_data + place].to_bits() == first.to_bits()) {
                same.push(Some(first));
                continue;
            }
            same.push(None);
            columns.resize(columns.len().max(at + 1), Column::default());
            let mut start = 0;
            for (instance_data, count) in owners {
                columns[at].0[start..start + count].fill(data[instance_data + place]);
                start += count;
            }
        }
    }

    /// Runs a stage, after all those before it, and returns its outputs.
    pub(crate) fn run<'a>(
        &'a mut self,
        schedule: &'a Schedule,
        stage: usize,
        inputs: &Inputs,
    ) -> impl Iterator<Item = Lanes<'a>> + use<'a> {
        self.vectors.clear();
        run_steps(schedule, stage, inputs, &self.instances, (&mut self.registers, &mut self.vectors));
        schedule.stages[stage].outputs.iter().map(|&operand| self.read(schedule, operand))
    }

    /// One of the first stage's, after it has run.
    pub(crate) fn output(&self, schedule: &Schedule, output: usize) -> Lanes<'_> {
        self.read(schedule, schedule.stages[0].outputs[output])
    }

    fn read(&self, schedule: &Schedule, operand: Operand) -> Lanes<'_> {
        match operand {
            Operand::Literal(at) => Lanes::Same(schedule.literals[at as usize]),
            Operand::InstanceData(at) => self.instances.get(at),
            Operand::Step(at) => Lanes::Each(&self.registers[at as usize].0),
        }
    }
}

#[multiversion(targets("x86_64+avx+avx2", "x86_64+sse4.1", "x86+avx+avx2", "x86+sse4.1"))]
fn run_steps(
    schedule: &Schedule,
    stage: usize,
    inputs: &Inputs,
    instances: &InstanceValues,
    scratch: (&mut [Column], &mut Vec<Vec3>),
) {
    let (registers, vectors) = scratch;
    for (step, register) in &schedule.steps[schedule.stages[stage].steps.clone()] {
        let (before, rest) = registers.split_at_mut(*register as usize);
        let Some((out, after)) = rest.split_first_mut() else { continue };
        // Rounded up to whole vectors: the spare lanes cost less than a scalar tail.
        let out = &mut out.0[..inputs.len.next_multiple_of(8)];
        let read = |operand| match operand {
            Operand::Literal(at) => Lanes::Same(schedule.literals.get(at as usize).copied().unwrap_or(0.0)),
            Operand::InstanceData(at) => instances.get(at),
            Operand::Step(at) if at < *register => Lanes::Each(&before[at as usize].0),
            Operand::Step(at) => Lanes::Each(&after[(at - register - 1) as usize].0),
        };
        let args = [read(step.args[0]), read(step.args[1]), read(step.args[2])];
        match step.action {
            Action::Op(op) => op.columns(out, args),
            Action::Random => {
                let key = args[0].at(0) as u32;
                for (out, &identity) in out.iter_mut().zip(inputs.identity) {
                    *out = draw(identity, key);
                }
            }
            Action::FreshRandom => {
                let key = args[0].at(0) as u32;
                for (out, &identity) in out.iter_mut().zip(inputs.identity) {
                    *out = draw(combine(identity, inputs.tick), key);
                }
            }
            Action::Lookup(lookup) => look_up(inputs.world, lookup, args, out),
            Action::Ray(step) => rays::run(step, args, &inputs.world.terrain, vectors, &mut out[..inputs.len]),
            Action::Fetch(source) => (inputs.fetch)(source, args, out),
            Action::Channel(channel) => {
                let Lanes::Each(colors) = args[0] else { continue };
                for (out, color) in out.iter_mut().zip(colors) {
                    *out = (color.to_bits() >> (8 * channel) & 0xFF) as i32 as f32 * (1.0 / 255.0);
                }
            }
            Action::Varying(own) => (inputs.fill)(own, out),
            Action::TableRead(read_table) => (inputs.read_table)(read_table, args[0], out),
            // What is shared reaches a kernel through its instance data.
            Action::Shared { .. } => {}
        }
    }
}

#[inline(always)]
fn look_up(world: &World, lookup: Lookup, args: [Lanes; 3], out: &mut [f32]) {
    match (args, lookup.arity()) {
        _ if let Some(answer) = world.constant(lookup) => out.fill(answer),
        ([Lanes::Same(a), Lanes::Same(b), Lanes::Same(c)], _) => out.fill(world.look_up(lookup, [a, b, c])),
        ([Lanes::Each(a), ..], 1) => world.look_up_each(lookup, [a, a, a], out),
        ([Lanes::Each(a), Lanes::Each(b), _], 2) => world.look_up_each(lookup, [a, b, b], out),
        ([Lanes::Each(a), Lanes::Each(b), Lanes::Each(c)], _) => world.look_up_each(lookup, [a, b, c], out),
        _ => {
            let [a, b, c]: [[f32; LANES]; 3] = args.map(|arg| std::array::from_fn(|lane| arg.at(lane)));
            world.look_up_each(lookup, [&a, &b, &c], out)
        }
    }
}
