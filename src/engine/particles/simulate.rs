//! Runs an emitter's `init` and `update` over its particles' states, a block at a time.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::state::{Fate, Horizon, Memory, Wish, grow};
use super::{Births, MOST_RUNS, TOLERANCE};
use crate::evaluate::lineup::Lineup;
use crate::evaluate::tables::Tables;
use crate::formula::columns::{Inputs, Machine};
use crate::formula::inputs::{ATTR_SLOTS, ENDLESS, LONGEST_LIFE, Own, World};
use crate::formula::op::{LANES, Lanes};
use crate::frame::Span;
use crate::script::{Emit, LONGEST_DELAY};
use crate::trace::simulation::{Deed, Program, Simulation};

/// Seconds: the most that is simulated for a prewarm or a skip.
pub(crate) const LONGEST_CATCH_UP: f64 = 60.0;

/// Kept for reuse.
#[derive(Default)]
pub(crate) struct Simulator {
    machine: Machine,
    lineup: Lineup,
    spans: Vec<Span>,
}

/// What a simulation of one emitter works with.
pub(crate) struct Workshop<'a> {
    pub simulator: &'a mut Simulator,
    pub world: &'a World,
    pub seed: u32,
    pub horizon: Horizon,
}

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Init,
    /// For a whole tick.
    Step,
    /// For particles that may have been born during the tick.
    FirstSteps,
}

impl Births {
    /// Follows the trace, which may have changed. The states pass to the new one in [`catch_up`](Self::catch_up).
    pub(crate) fn remember(&mut self, simulation: Option<&Arc<Simulation>>) {
        let Some(simulation) = simulation else {
            self.sift_memory(f64::NEG_INFINITY, 1);
            (self.memory, self.outdated) = (None, None);
            return;
        };
        if self.memory.as_ref().is_some_and(|memory| Arc::ptr_eq(&memory.simulation, simulation)) {
            return;
        }
        self.sift_memory(f64::NEG_INFINITY, 1);
        let mut fresh = Box::new(Memory::new(simulation.clone(), self.runs.iter().map(|run| run.count as usize).sum()));
        if let Some(mut old) = self.memory.take() {
            std::mem::swap(&mut fresh.fates, &mut old.fates);
            std::mem::swap(&mut fresh.generations, &mut old.generations);
            fresh.dying = old.dying;
            fresh.wishes = std::mem::take(&mut old.wishes);
            self.outdated.get_or_insert(old);
        }
        self.memory = Some(fresh);
    }

    /// Starts those that are new, and carries them to the horizon. It leaves out steps once `has_time` says no.
    pub(crate) fn catch_up(&mut self, shop: &mut Workshop, mut has_time: impl FnMut() -> bool) {
        let Some(mut memory) = self.memory.take() else { return };
        if let Some(old) = self.outdated.take() {
            self.start(&mut memory, old.started, shop);
            memory.inherit(*old);
        }
        let (first, len, horizon) = (memory.started, memory.len(), shop.horizon);
        if first < len {
            self.start(&mut memory, len, shop);
            let oldest = shop.simulator.spans.iter().map(|span| f64::from(span.age)).fold(0.0, f64::max);
            let steps = ((oldest.min(LONGEST_CATCH_UP) - TOLERANCE) / horizon.tick).ceil() as i64;
            for back in (0..steps).rev().filter(|&back| back < 2 || has_time()) {
                memory.record(horizon.back(back + 1).number, first);
                for (earlier, later) in memory.earlier.iter_mut().zip(&memory.later) {
                    earlier[first..].copy_from_slice(&later[first..]);
                }
                self.simulate(&mut memory, Work::FirstSteps, first..len, horizon.back(back), shop);
                if back > 0 {
                    memory.bury_from(first);
                }
            }
        }
        self.memory = Some(memory);
    }

    /// Carries those that have started on by one tick, to the horizon.
    pub(crate) fn step(&mut self, shop: &mut Workshop) {
        let Some(mut memory) = self.memory.take() else { return };
        memory.record(shop.horizon.number - 1, 0);
        std::mem::swap(&mut memory.earlier, &mut memory.later);
        let started = 0..memory.started;
        self.simulate(&mut memory, Work::Step, started, shop.horizon, shop);
        self.memory = Some(memory);
    }

    fn start(&self, memory: &mut Memory, end: usize, shop: &mut Workshop) {
        let first = std::mem::replace(&mut memory.started, end);
        for slot in 0..memory.later.len() {
            memory.columns_of(slot).for_each(|column| grow(column, end, 0.0));
        }
        self.simulate(memory, Work::Init, first..end, shop.horizon, shop);
    }

    /// The particles at `places` that are alive at some time in the tick before `until`, with their ages then.
    fn list(&self, work: Work, places: Range<usize>, until: Horizon, seed: u32, spans: &mut Vec<Span>) {
        spans.clear();
        let mut end = 0;
        for (number, run) in self.runs.iter().enumerate() {
            let start = end;
            end += run.count as usize;
            let within = |place: usize| (place.clamp(start, end) - start) as u32;
            let (mut first, mut last) = (within(places.start), within(places.end));
            if work != Work::Init && first < last {
                first = first.max(run.dead_by(until.time - until.tick));
                last = if work == Work::Step { last } else { last.min(run.born_before(until.time)) };
            }
            if first < last {
                let (attrs, state) = ((number * self.stride + self.pose_len) / 4, start);
                let span = run.span(first, until.time, Span { seed, attrs: attrs as u32, ..Span::default() }, state);
                spans.push(Span { count: last - first, ..span });
            }
        }
    }

    fn simulate(&self, memory: &mut Memory, work: Work, places: Range<usize>, until: Horizon, shop: &mut Workshop) {
        let Simulator { machine, lineup, spans } = &mut *shop.simulator;
        self.list(work, places, until, shop.seed, spans);
        let (simulation, Some(rows)) = (memory.simulation.clone(), memory.rows.take()) else { return };
        let (program, row) =
            if work == Work::Init { (&simulation.init, &rows[0]) } else { (&simulation.update, &rows[1]) };
        let tables = Tables { data: row, rows: 0, row_len: 0, past: program.row.past(), states: &[], column_len: 0 };
        machine.begin(&program.schedule, row, &[(0, LANES)]);
        let mut steps = [until.tick as f32; LANES];
        lineup.each_block(spans, |lineup| {
            if program.is_personal || work == Work::FirstSteps {
                lineup.describe();
                settle_ages(lineup, work, until.tick as f32, &mut steps);
            }
            let fill = |own, out: &mut [f32]| match own {
                Own::Step => out.copy_from_slice(&steps[..out.len()]),
                Own::State(slot) => {
                    let column = &memory.earlier[usize::from(slot)];
                    pieces(lineup).for_each(|(lanes, places)| out[lanes].copy_from_slice(&column[places]));
                }
                _ => lineup.fill(own, &self.attrs, out),
            };
            let inputs = Inputs {
                len: lineup.len,
                identity: &lineup.particles.identity,
                tick: until.number as u32,
                fill: &fill,
                fetch: &|_, _, _| (),
                recall: &|recall, knots, out| lineup.recall(&tables, recall, knots, out),
                world: shop.world,
            };
            let outputs = machine.run(&program.schedule, 0, &inputs);
            for (slot, values) in outputs.take(memory.later.len()).enumerate() {
                store(memory, slot, values, lineup, work, (&steps, until.tick as f32));
            }
            if !program.deeds.is_empty() {
                note_deeds(memory, program, |output| machine.output(&program.schedule, output), lineup, until.time);
            }
        });
        memory.rows = Some(rows);
    }
}

/// The lanes of each span in the block, and its places in the columns.
fn pieces(lineup: &Lineup) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    lineup.spans.iter().scan(0, |lane, span| {
        let (count, first) = (span.count as usize, span.first_state());
        *lane += count;
        Some((*lane - count..*lane, first..first + count))
    })
}

/// Finds how long each one's step is, and stops its age at the end of its life.
fn settle_ages(lineup: &mut Lineup, work: Work, tick: f32, steps: &mut [f32; LANES]) {
    /// Ages are rounded, and a life must end on the same step as its run does.
    const NEARLY: [f32; 2] = [1e-4, 1e-6];
    let particles = &mut *lineup.particles;
    let ages = &mut particles.age.0[..lineup.len];
    match work {
        Work::Init => return ages.fill(0.0),
        Work::FirstSteps => steps.iter_mut().zip(&*ages).for_each(|(step, age)| *step = age.min(tick)),
        Work::Step => {}
    }
    for (age, &life) in ages.iter_mut().zip(&particles.life.0) {
        *age = if *age + NEARLY[0] + life * NEARLY[1] >= life { life } else { *age };
    }
}

fn store(memory: &mut Memory, slot: usize, values: Lanes, lineup: &Lineup, work: Work, (steps, tick): (&[f32], f32)) {
    for (lanes, places) in pieces(lineup) {
        let put = |column: &mut Vec<f32>| match values {
            Lanes::Same(value) => column[places.clone()].fill(value),
            Lanes::Each(values) => column[places.clone()].copy_from_slice(&values[lanes.clone()]),
        };
        if work == Work::Init {
            memory.columns_of(slot).for_each(put);
            continue;
        }
        put(&mut memory.later[slot]);
        if work == Work::FirstSteps {
            // As if it had moved so for the whole tick, so that one share interpolates them all.
            let states = memory.earlier[slot][places.clone()].iter_mut().zip(&memory.later[slot][places]);
            for ((earlier, later), step) in states.zip(&steps[lanes]) {
                *earlier =
                    if *step < tick && *step > 0.0 { later + (*earlier - later) * (tick / step) } else { *earlier };
            }
        }
    }
}

fn note_deeds<'a>(
    memory: &mut Memory,
    program: &Program,
    output: impl Fn(usize) -> Lanes<'a>,
    lineup: &Lineup,
    time: f64,
) {
    let mut happens = [false; LANES];
    for (_, outputs) in &program.deeds {
        let tests = output(outputs.start);
        happens.iter_mut().enumerate().for_each(|(lane, happens)| *happens |= tests.at(lane) != 0.0);
    }
    let particles = &lineup.particles;
    for (lane, place) in pieces(lineup).flat_map(|(lanes, places)| lanes.zip(places)) {
        if memory.fates[place] != Fate::Alive {
            continue;
        }
        if particles.age.0[lane] == particles.life.0[lane] {
            memory.fates[place] = Fate::Spent;
        }
        for (deed, outputs) in program.deeds.iter().filter(|_| happens[lane]) {
            if output(outputs.start).at(lane).abs() > 0.0 {
                let mut numbers = [0.0; EMIT_LEN];
                numbers.iter_mut().zip(outputs.clone()).for_each(|(number, at)| *number = output(at).at(lane));
                note_deed(memory, deed, numbers, place, time);
            }
        }
    }
}

/// The most numbers that a deed has.
const EMIT_LEN: usize = 7 + ATTR_SLOTS;

fn note_deed(memory: &mut Memory, deed: &Deed, numbers: [f32; EMIT_LEN], place: usize, time: f64) {
    let [count, x, y, z, shortest, longest, delay, attrs @ ..] = numbers;
    let wish = match deed {
        Deed::Kill => {
            memory.dying += usize::from(std::mem::replace(&mut memory.fates[place], Fate::Dying) != Fate::Dying);
            return;
        }
        // One more than an emitter can hold, so that the limit is told.
        _ if memory.wishes.len() > MOST_RUNS || numbers.iter().any(|number| !number.is_finite()) => return,
        Deed::Event { name, has_pos } => Wish::Event { name: name.clone(), pos: has_pos.then_some([x, y, z]) },
        Deed::Emit { .. } if count < 1.0 => return,
        &Deed::Emit { emitter, has_pos } => Wish::Emit(Emit {
            emitter,
            count: count as u32,
            pos: has_pos.then(|| Vec3::new(x, y, z).as_dvec3()),
            life: [shortest, longest].map(|life| if life == ENDLESS { life } else { life.clamp(0.0, LONGEST_LIFE) }),
            delay: f64::from(delay).clamp(0.0, LONGEST_DELAY),
            attrs,
            generation: memory.generations[place] + 1,
        }),
    };
    memory.wishes.push((time, wish));
}
