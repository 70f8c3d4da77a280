//! Runs a program on the CPU: each step over a whole batch of particles, in vector instructions.

use multiversion::multiversion;

use super::graph::Action;
use super::inputs::{Own, World};
use super::kernels::pick;
use super::op::Lanes;
use super::program::{Operand, Program};
use super::random::{KEY_MASK, LIFE_KEY, combine, draw};
use crate::frame::Span;
use crate::primitive::{FIELDS, Primitive, Style};

/// Particles in a batch. A dozen or two columns of this length fit the first-level cache.
const LANES: usize = 512;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Column([f32; LANES]);

/// What every program may ask about the particles of a batch.
#[repr(align(32))]
struct Particles {
    identity: [u32; LANES],
    age: [f32; LANES],
    life: [f32; LANES],
    /// Each one's index, or −1 if it is dead.
    living: [f32; LANES],
}

impl Default for Particles {
    fn default() -> Self {
        Particles { identity: [0; LANES], age: [0.0; LANES], life: [0.0; LANES], living: [0.0; LANES] }
    }
}

/// Where a [`Block`] keeps one field.
#[derive(Clone, Copy)]
enum Stored {
    Same(f32),
    /// A column that starts here in [`Columns::output`].
    At(usize),
}

/// The primitives of one batch.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    len: usize,
    /// The instance's, which has yet to be applied.
    opacity: f32,
    fields: [Stored; FIELDS],
    indices: usize,
}

/// The evaluator's registers and results, kept for reuse.
#[derive(Default)]
pub(crate) struct Columns {
    particles: Box<Particles>,
    registers: Vec<Column>,
    output: Vec<f32>,
    batch: Vec<Span>,
}

/// What a program runs over.
pub(crate) struct Job<'a> {
    pub program: &'a Program,
    pub spans: &'a [Span],
    /// The frame's rows and attrs.
    pub data: &'a [f32],
    /// Where this program's first row starts in `data`.
    pub rows: usize,
    pub world: &'a World,
}

impl Columns {
    /// Forgets the results of every block so far.
    pub(crate) fn clear(&mut self) {
        self.output.clear();
    }

    pub(crate) fn run(&mut self, job: &Job, mut finished: impl FnMut(Block)) {
        let registers = job.program.schedule.registers;
        self.registers.resize(self.registers.len().max(registers), Column([0.0; LANES]));
        let mut len = 0;
        for &whole in job.spans {
            let mut taken = 0;
            while taken < whole.count {
                if len == LANES || self.batch.first().is_some_and(|first| first.slot != whole.slot) {
                    finished(self.flush(job, std::mem::take(&mut len)));
                }
                let part = whole.part(taken, (LANES - len) as u32);
                self.batch.push(part);
                taken += part.count;
                len += part.count as usize;
            }
        }
        if len > 0 {
            finished(self.flush(job, len));
        }
    }

    fn flush(&mut self, job: &Job, len: usize) -> Block {
        let block = run_batch(job, &self.batch, len, &mut self.particles, &mut self.registers, &mut self.output);
        self.batch.clear();
        block
    }

    /// Turns a block's columns into rows, which replace what `out` holds.
    pub(crate) fn unpack(&self, block: &Block, style: Style, out: &mut Vec<Primitive>) {
        let same = |stored| if let Stored::Same(value) = stored { value } else { 0.0 };
        out.clear();
        out.resize(block.len, Primitive { style, fields: block.fields.map(same) });
        for (field, stored) in block.fields.iter().enumerate() {
            if let &Stored::At(start) = stored {
                for (primitive, &value) in out.iter_mut().zip(&self.output[start..]) {
                    primitive.fields[field] = value;
                }
            }
        }
        out.iter_mut().for_each(|primitive| primitive.fade(block.opacity));
    }

    /// Each particle's index, or `None` if it is dead.
    pub(crate) fn indices(&self, block: &Block) -> impl Iterator<Item = Option<u32>> {
        self.output[block.indices..][..block.len].iter().map(|&index| (index >= 0.0).then_some(index as u32))
    }
}

/// Fills `out` with `value(span, place in the span)` for each particle of the batch.
#[inline(always)]
fn gather<T>(batch: &[Span], mut out: &mut [T], value: impl Fn(&Span, i32) -> T) {
    for span in batch {
        let (part, rest) = out.split_at_mut(span.count as usize);
        for (place, out) in (0..).zip(part) {
            *out = value(span, place);
        }
        out = rest;
    }
}

#[inline(always)]
fn index(span: &Span, place: i32) -> f32 {
    (span.index.wrapping_add(place as u32) & KEY_MASK) as i32 as f32
}

#[multiversion(targets("x86_64+avx+avx2", "x86_64+sse4.1"))]
fn run_batch(
    job: &Job,
    batch: &[Span],
    len: usize,
    particles: &mut Particles,
    registers: &mut [Column],
    output: &mut Vec<f32>,
) -> Block {
    let Job { program, data, world, .. } = *job;
    let row = &data[job.rows + batch[0].slot as usize * program.row_len()..];

    let Particles { identity, age, life, living } = particles;
    let mut start = 0;
    for span in batch {
        let lanes = start..start + span.count as usize;
        start = lanes.end;
        let (identity, age) = (&mut identity[lanes.clone()], &mut age[lanes.clone()]);
        let (life, living) = (&mut life[lanes.clone()], &mut living[lanes]);
        for place in 0..identity.len() {
            identity[place] = combine(span.seed, span.index.wrapping_add(place as u32));
            age[place] = span.age - span.age_step * place as i32 as f32;
            age[place] = pick(age[place] > 0.0, age[place], 0.0);
            life[place] = span.life;
            if span.life_spread > 0.0 {
                life[place] += span.life_spread * draw(identity[place], LIFE_KEY);
            }
            living[place] = pick(age[place] < life[place], index(span, place as i32), -1.0);
        }
    }

    for (step, register) in &program.schedule.steps {
        let (before, rest) = registers.split_at_mut(*register as usize);
        let Some((out, after)) = rest.split_first_mut() else { continue };
        // Rounded up to whole vectors: the spare lanes cost less than a scalar tail.
        let out = &mut out.0[..len.next_multiple_of(8)];
        let read = |operand| match operand {
            Operand::Literal(at) => Lanes::Same(program.literals.get(at as usize).copied().unwrap_or(0.0)),
            Operand::Row(at) => Lanes::Same(row[at as usize]),
            Operand::Step(at) if at < *register => Lanes::Each(&before[at as usize].0),
            Operand::Step(at) => Lanes::Each(&after[(at - register - 1) as usize].0),
        };
        let args = [read(step.args[0]), read(step.args[1]), read(step.args[2])];
        let at = |lanes, lane: usize| match lanes {
            Lanes::Same(value) => value,
            Lanes::Each(column) => column[lane],
        };
        match step.action {
            Action::Op(op) => op.columns(out, args),
            Action::Random => {
                let key = at(args[0], 0) as u32;
                for (out, &identity) in out.iter_mut().zip(&*identity) {
                    *out = draw(identity, key);
                }
            }
            Action::Lookup(lookup) => {
                for (lane, out) in out.iter_mut().enumerate() {
                    *out = world.look_up(lookup, at(args[0], lane), at(args[1], lane));
                }
            }
            Action::Own(Own::Age) => out.copy_from_slice(&age[..out.len()]),
            Action::Own(Own::Life) => out.copy_from_slice(&life[..out.len()]),
            Action::Own(Own::Index) => gather(batch, out, index),
            Action::Own(Own::Origin(axis)) => {
                let axis = usize::from(axis);
                gather(batch, out, |span, place| span.origin[axis] + span.step[axis] * place as f32);
            }
            Action::Own(Own::Attr(slot)) => {
                gather(batch, out, |span, _| data[span.attrs as usize * 4 + usize::from(slot)]);
            }
            // What is shared reaches a program through its row.
            Action::Shared { .. } => {}
        }
    }

    let mut store = |column: &[f32]| {
        output.extend_from_slice(&column[..len]);
        output.len() - len
    };
    let indices = store(living);
    let mut fields = [Stored::Same(0.0); FIELDS];
    let outputs = &program.schedule.outputs;
    for (field, &operand) in outputs.iter().enumerate() {
        fields[field] = match operand {
            Operand::Literal(at) => Stored::Same(program.literals[at as usize]),
            Operand::Row(at) => Stored::Same(row[at as usize]),
            // Fields often repeat, as a square's two sizes do.
            Operand::Step(at) => match outputs[..field].iter().position(|&other| other == operand) {
                Some(earlier) => fields[earlier],
                None => Stored::At(store(&registers[at as usize].0)),
            },
        };
    }
    Block { len, fields, indices, opacity: batch[0].opacity }
}
