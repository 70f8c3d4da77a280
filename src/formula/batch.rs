//! Works out a [`Prologue`] for many instances at once. What is the same for them all is worked out once, and the rest a
//! column at a time. The results are exactly those of [`Prologue::run`].

use glam::DVec3;
use multiversion::multiversion;

use super::exact::Prologue;
use super::graph::Action;
use super::inputs::{SharedValues, World};
use super::op::Op;

/// Instances in a column.
pub(crate) const BATCH: usize = 32;
type Column = [f64; BATCH];

/// The shared values that some prologues read, with a row for each instance.
#[derive(Default)]
pub(crate) struct InputRows {
    /// A slot and an axis for each place in a row, in order.
    inputs: Vec<(u16, u8)>,
    numbers: Vec<f64>,
    /// The bits in which some row differs from the first.
    differences: Vec<u64>,
}

impl InputRows {
    /// `inputs` must be in order.
    pub(crate) fn begin(&mut self, inputs: &[(u16, u8)]) {
        self.inputs.clear();
        self.inputs.extend(inputs);
        self.numbers.clear();
        self.differences.clear();
        self.differences.resize(inputs.len(), 0);
    }

    pub(crate) fn push(&mut self, shared: &SharedValues, params: &[DVec3]) {
        let start = self.numbers.len();
        self.numbers.extend(self.inputs.iter().map(|&(slot, axis)| shared.number(params, slot.into(), axis.into())));
        for ((difference, first), own) in self.differences.iter_mut().zip(&self.numbers).zip(&self.numbers[start..]) {
            *difference |= first.to_bits() ^ own.to_bits();
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Value {
    Same(f64),
    /// A place among the columns.
    Each(u32),
}

#[derive(Clone, Copy)]
enum Step {
    /// From this place in each row.
    Input(usize),
    Apply(Action, [u32; 3]),
}

/// Kept for reuse.
#[derive(Default)]
pub(crate) struct Batch {
    /// For each of the prologue's places.
    pub values: Vec<Value>,
    /// Where each that is the same for all has been spread over a column, if it has.
    spread: Vec<Option<u32>>,
    /// Each with the column that it fills, which is after those that it reads.
    steps: Vec<(Step, u32)>,
    pub columns: Vec<Column>,
    used: u32,
}

impl Batch {
    /// Works out all that is the same for every row.
    pub(crate) fn begin(&mut self, prologue: &Prologue, rows: &InputRows, world: &World) {
        self.values.clear();
        self.values.extend(prologue.constants.iter().map(|&constant| Value::Same(constant)));
        self.spread.clear();
        self.spread.resize(prologue.constants.len() + prologue.steps.len(), None);
        self.steps.clear();
        self.used = 0;
        for &(action, places) in &prologue.steps {
            let args = places.map(|place| self.values[place as usize]);
            let value = match (action, args) {
                (Action::Shared { slot, axis }, _) => match rows.inputs.binary_search(&(slot, axis)) {
                    Ok(place) if rows.differences[place] != 0 => self.add(Step::Input(place)),
                    Ok(place) => Value::Same(rows.numbers[place]),
                    Err(_) => Value::Same(0.0),
                },
                (Action::Op(Op::Select), [Value::Same(test), yes, no]) => [no, yes][usize::from(test != 0.0)],
                (Action::Op(op), [Value::Same(a), Value::Same(b), Value::Same(c)]) => Value::Same(op.exact([a, b, c])),
                (Action::Lookup(lookup), _) if let Some(answer) = world.constant(lookup) => Value::Same(answer.into()),
                _ => {
                    let columns = places.map(|place| self.column_of(place as usize));
                    self.add(Step::Apply(action, columns))
                }
            };
            self.values.push(value);
        }
    }

    /// Fills the columns for up to [`BATCH`] of the rows.
    pub(crate) fn run(&mut self, rows: &InputRows, chosen: &[usize], world: &World) {
        run_steps(&self.steps, &mut self.columns, rows, chosen, world);
    }

    fn new_column(&mut self) -> u32 {
        self.used += 1;
        self.columns.resize(self.columns.len().max(self.used as usize), [0.0; BATCH]);
        self.used - 1
    }

    fn add(&mut self, step: Step) -> Value {
        let column = self.new_column();
        self.steps.push((step, column));
        Value::Each(column)
    }

    fn column_of(&mut self, place: usize) -> u32 {
        match (self.values[place], self.spread[place]) {
            (Value::Each(column), _) | (_, Some(column)) => column,
            (Value::Same(value), None) => {
                let column = self.new_column();
                self.columns[column as usize] = [value; BATCH];
                *self.spread[place].insert(column)
            }
        }
    }
}

#[multiversion(targets("x86_64+avx+avx2", "x86_64+sse4.1"))]
fn run_steps(steps: &[(Step, u32)], columns: &mut [Column], rows: &InputRows, chosen: &[usize], world: &World) {
    for &(step, column) in steps {
        let (before, [out, ..]) = columns.split_at_mut(column as usize) else { continue };
        match step {
            Step::Input(place) => {
                for (out, row) in out.iter_mut().zip(chosen) {
                    *out = rows.numbers[row * rows.inputs.len() + place];
                }
            }
            Step::Apply(Action::Op(op), args) => op.exact_each(out, args.map(|arg| &before[arg as usize])),
            Step::Apply(Action::Lookup(lookup), args) => {
                for (lane, out) in out.iter_mut().enumerate().take(chosen.len()) {
                    *out = world.look_up(lookup, args.map(|arg| before[arg as usize][lane] as f32)).into();
                }
            }
            // Nothing else is worked out once a frame.
            Step::Apply(..) => {}
        }
    }
}
