//! Runs an emitter's `init` and `update` over its particles' states, a block at a time.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::state::{NextTick, PendingAction, StateColumns, Status, grow};
use super::{MAX_BATCHES, Particles, TOLERANCE};
use crate::evaluate::block_builder::BlockBuilder;
use crate::evaluate::tables::Tables;
use crate::formula::columns::{Inputs, Machine};
use crate::formula::inputs::{ATTR_SLOTS, ENDLESS, MAX_LIFE, Varying, World};
use crate::formula::op::{LANES, Lanes};
use crate::frame::Span;
use crate::script::{Emit, MAX_DELAY};
use crate::sound::voice::{LOUDEST, PITCHES, Settings, Start};
use crate::trace::simulation::{ParticleAction, Program, Simulation};

/// Seconds: the most that is simulated for a prewarm or a skip.
pub(crate) const MAX_CATCH_UP: f64 = 60.0;

/// Kept for reuse.
#[derive(Default)]
pub(crate) struct Simulator {
    machine: Machine,
    builder: BlockBuilder,
    spans: Vec<Span>,
}

/// What a simulation of one emitter works with.
pub(crate) struct SimulationContext<'a> {
    pub simulator: &'a mut Simulator,
    pub world: &'a World,
    pub seed: u32,
    pub next_tick: NextTick,
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Init,
    /// For a whole tick.
    Step,
    /// For particles that may have been spawned during the tick.
    FirstSteps,
}

impl Particles {
    /// Follows the trace, which may have changed. The states pass to the new one in [`catch_up`](Self::catch_up).
    pub(crate) fn set_simulation(&mut self, simulation: Option<&Arc<Simulation>>) {
        let Some(simulation) = simulation else {
            self.compact_states(f64::NEG_INFINITY, 1);
            (self.states, self.outdated) = (None, None);
            return;
        };
        if self.states.as_ref().is_some_and(|states| Arc::ptr_eq(&states.simulation, simulation)) {
            return;
        }
        self.compact_states(f64::NEG_INFINITY, 1);
        let mut fresh = Box::new(StateColumns::new(
            simulation.clone(),
            self.batches.iter().map(|batch| batch.count as usize).sum(),
        ));
        if let Some(mut old) = self.states.take() {
            std::mem::swap(&mut fresh.statuses, &mut old.statuses);
            std::mem::swap(&mut fresh.generations, &mut old.generations);
            fresh.dying = old.dying;
            fresh.pending = std::mem::take(&mut old.pending);
            self.outdated.get_or_insert(old);
        }
        self.states = Some(fresh);
    }

    /// Whether [`catch_up`](Self::catch_up) has anything to do.
    pub(crate) fn is_behind(&self) -> bool {
        let is_behind = |states: &StateColumns| states.started < states.len() || states.instances.is_none();
        self.outdated.is_some() || self.states.as_deref().is_some_and(is_behind)
    }

    pub(crate) fn suspend(&mut self) {
        self.set_simulation(None);
        self.detail.is_suspended = true;
    }

    /// The living are simulated again from their spawns, in [`catch_up`](Self::catch_up).
    pub(crate) fn resume(&mut self, now: f64, simulation: Option<&Arc<Simulation>>) {
        self.batches.iter_mut().for_each(|batch| batch.drop_first(batch.dead_by(now)));
        self.detail.is_suspended = false;
        self.set_simulation(simulation);
    }

    /// Starts those that are new, and carries them to the next tick. It leaves out steps once `has_time` says no.
    pub(crate) fn catch_up(&mut self, context: &mut SimulationContext, mut has_time: impl FnMut() -> bool) {
        let Some(mut states) = self.states.take() else { return };
        if let Some(old) = self.outdated.take() {
            self.start(&mut states, old.started, context);
            states.inherit(*old);
        }
        let (first, len, next_tick) = (states.started, states.len(), context.next_tick);
        if first < len {
            self.start(&mut states, len, context);
            let oldest = context.simulator.spans.iter().map(|span| f64::from(span.age)).fold(0.0, f64::max);
            let steps = ((oldest.min(MAX_CATCH_UP) - TOLERANCE) / next_tick.tick).ceil() as i64;
            for back in (0..steps).rev().filter(|&back| back < 2 || has_time()) {
                states.record(next_tick.back(back + 1).number, first);
                for (earlier, later) in states.earlier.iter_mut().zip(&states.later) {
                    earlier[first..].copy_from_slice(&later[first..]);
                }
                self.simulate(&mut states, Pass::FirstSteps, first..len, next_tick.back(back), context);
                if back > 0 {
                    states.kill_dying_from(first);
                }
            }
        }
        self.states = Some(states);
    }

    /// Carries those that have started on by one tick, to the next tick.
    pub(crate) fn step(&mut self, context: &mut SimulationContext) {
        let Some(mut states) = self.states.take() else { return };
        states.record(context.next_tick.number - 1, 0);
        std::mem::swap(&mut states.earlier, &mut states.later);
        let started = 0..states.started;
        self.simulate(&mut states, Pass::Step, started, context.next_tick, context);
        self.states = Some(states);
    }

    fn start(&self, states: &mut StateColumns, end: usize, context: &mut SimulationContext) {
        let first = std::mem::replace(&mut states.started, end);
        for slot in 0..states.later.len() {
            states.columns_of(slot).for_each(|column| grow(column, end, 0.0));
        }
        self.simulate(states, Pass::Init, first..end, context.next_tick, context);
    }

    /// The particles at `places` that are alive at some time in the tick before `until`, with their ages then.
    fn list(&self, pass: Pass, places: Range<usize>, until: NextTick, seed: u32, spans: &mut Vec<Span>) {
        spans.clear();
        let mut end = 0;
        for (number, batch) in self.batches.iter().enumerate() {
            let start = end;
            end += batch.count as usize;
            let within = |place: usize| (place.clamp(start, end) - start) as u32;
            let (mut first, mut last) = (within(places.start), within(places.end));
            if pass != Pass::Init && first < last {
                first = first.max(batch.dead_by(until.time - until.tick));
                last = if pass == Pass::Step { last } else { last.min(batch.spawned_before(until.time)) };
            }
            if first < last {
                let (attrs, state) = ((number * self.stride + self.pose_len) / 4, start);
                let span = batch.span(first, until.time, Span { seed, attrs: attrs as u32, ..Span::default() }, state);
                spans.push(Span { count: last - first, ..span });
            }
        }
    }

    fn simulate(
        &self,
        states: &mut StateColumns,
        pass: Pass,
        places: Range<usize>,
        until: NextTick,
        context: &mut SimulationContext,
    ) {
        let Simulator { machine, builder, spans } = &mut *context.simulator;
        self.list(pass, places, until, context.seed, spans);
        let (simulation, Some(instances)) = (states.simulation.clone(), states.instances.take()) else { return };
        let (program, instance_data) =
            if pass == Pass::Init { (&simulation.init, &instances[0]) } else { (&simulation.update, &instances[1]) };
        let tables = Tables {
            data: instance_data,
            instances: 0,
            instance_len: 0,
            past: program.instance_data.past(),
            states: &[],
            column_len: 0,
        };
        machine.begin(&program.schedule, instance_data, &[(0, LANES)]);
        let (mut steps, mut overshoots) = ([until.tick as f32; LANES], [0.0; LANES]);
        builder.each_block(spans, |builder| {
            if program.is_personal || pass == Pass::FirstSteps {
                builder.describe();
                settle_ages(builder, pass, until.tick as f32, &mut steps, &mut overshoots);
            }
            let fill = |own, out: &mut [f32]| match own {
                Varying::Step => out.copy_from_slice(&steps[..out.len()]),
                Varying::State(slot) => {
                    let column = &states.earlier[usize::from(slot)];
                    pieces(builder).for_each(|(lanes, places)| out[lanes].copy_from_slice(&column[places]));
                }
                _ => builder.fill(own, &self.attrs, out),
            };
            let inputs = Inputs {
                len: builder.len,
                identity: &builder.particles.identity,
                tick: until.number as u32,
                fill: &fill,
                fetch: &|_, _, _| (),
                read_table: &|read_table, knots, out| builder.read_table(&tables, read_table, knots, out),
                world: context.world,
            };
            let outputs = machine.run(&program.schedule, 0, &inputs);
            for (slot, values) in outputs.take(states.later.len()).enumerate() {
                store(states, slot, values, builder, pass, (&steps, &overshoots, until.tick as f32));
            }
            if !program.actions.is_empty() {
                queue_actions(
                    states,
                    program,
                    |output| machine.output(&program.schedule, output),
                    builder,
                    |lane| until.time - f64::from(overshoots[lane]),
                );
            }
        });
        states.instances = Some(instances);
    }
}

/// The lanes of each span in the block, and its places in the columns.
fn pieces(builder: &BlockBuilder) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    builder.spans.iter().scan(0, |lane, span| {
        let (count, first) = (span.count as usize, span.first_state());
        *lane += count;
        Some((*lane - count..*lane, first..first + count))
    })
}

/// Finds how long each one's step is. One whose life ends in the tick stops there, `overshoots` before the tick's end.
fn settle_ages(
    builder: &mut BlockBuilder,
    pass: Pass,
    tick: f32,
    steps: &mut [f32; LANES],
    overshoots: &mut [f32; LANES],
) {
    /// Ages are rounded, and a life must end on the same step as its batch does.
    const NEARLY: [f32; 2] = [1e-4, 1e-6];
    let particles = &mut *builder.particles;
    let ages = &mut particles.age.0[..builder.len];
    if pass == Pass::Init {
        return ages.fill(0.0);
    }
    for (((age, &life), step), overshoot) in ages.iter_mut().zip(&particles.life.0).zip(steps).zip(overshoots) {
        let (whole, nearly) =
            (if pass == Pass::FirstSteps { age.min(tick) } else { tick }, NEARLY[0] + life * NEARLY[1]);
        *overshoot = if *age - life > nearly { (*age - life).min(whole) } else { 0.0 };
        *step = whole - *overshoot;
        *age = if *age + nearly >= life { life } else { *age };
    }
}

fn store(
    states: &mut StateColumns,
    slot: usize,
    values: Lanes,
    builder: &BlockBuilder,
    pass: Pass,
    (steps, overshoots, tick): (&[f32], &[f32], f32),
) {
    for (lanes, places) in pieces(builder) {
        let put = |column: &mut Vec<f32>| match values {
            Lanes::Same(value) => column[places.clone()].fill(value),
            Lanes::Each(values) => column[places.clone()].copy_from_slice(&values[lanes.clone()]),
        };
        if pass == Pass::Init {
            states.columns_of(slot).for_each(put);
            continue;
        }
        put(&mut states.later[slot]);
        if pass == Pass::FirstSteps || overshoots[lanes.clone()].iter().fold(false, |any, &one| any | (one > 0.0)) {
            // As if it had moved so for the whole tick, so that one share interpolates them all.
            let both = states.earlier[slot][places.clone()].iter_mut().zip(&mut states.later[slot][places]);
            for (((earlier, later), &step), &overshoot) in both.zip(&steps[lanes.clone()]).zip(&overshoots[lanes]) {
                if step < tick && step > 0.0 {
                    let back = *earlier - *later;
                    *later -= back * (overshoot / step);
                    *earlier = *later + back * (tick / step);
                }
            }
        }
    }
}

fn queue_actions<'a>(
    states: &mut StateColumns,
    program: &Program,
    output: impl Fn(usize) -> Lanes<'a>,
    builder: &BlockBuilder,
    time_of: impl Fn(usize) -> f64,
) {
    let mut happens = [false; LANES];
    for (_, outputs) in &program.actions {
        let tests = output(outputs.start);
        happens.iter_mut().enumerate().for_each(|(lane, happens)| *happens |= tests.at(lane) != 0.0);
    }
    let particles = &builder.particles;
    for (lane, place) in pieces(builder).flat_map(|(lanes, places)| lanes.zip(places)) {
        if states.statuses[place] != Status::Alive {
            continue;
        }
        if particles.age.0[lane] == particles.life.0[lane] {
            states.statuses[place] = Status::Expired;
        }
        for (particle_action, outputs) in program.actions.iter().filter(|_| happens[lane]) {
            if output(outputs.start).at(lane).abs() > 0.0 {
                let mut numbers = [0.0; EMIT_LEN];
                numbers.iter_mut().zip(outputs.clone()).for_each(|(number, at)| *number = output(at).at(lane));
                queue_action(states, particle_action, numbers, place, time_of(lane));
            }
        }
    }
}

/// The most numbers that an action has.
const EMIT_LEN: usize = 7 + ATTR_SLOTS;

fn queue_action(
    states: &mut StateColumns,
    particle_action: &ParticleAction,
    numbers: [f32; EMIT_LEN],
    place: usize,
    time: f64,
) {
    let [count, x, y, z, shortest, longest, delay, attrs @ ..] = numbers;
    let action = match particle_action {
        ParticleAction::Kill => {
            states.dying += usize::from(std::mem::replace(&mut states.statuses[place], Status::Dying) != Status::Dying);
            return;
        }
        // One more than an emitter can hold, so that the limit is told.
        _ if states.pending.len() > MAX_BATCHES || numbers.iter().any(|number| !number.is_finite()) => return,
        ParticleAction::Event { name, has_pos } => {
            PendingAction::Event { name: name.clone(), pos: has_pos.then_some([x, y, z]) }
        }
        ParticleAction::Sound { path } => {
            let [volume, pitch] =
                [f64::from(shortest).clamp(0.0, LOUDEST), f64::from(longest).clamp(PITCHES[0], PITCHES[1])].map(Some);
            let settings = Settings { pos: Some(Vec3::new(x, y, z).as_dvec3()), volume, pitch, ..Settings::default() };
            PendingAction::Sound(Start { path: path.clone(), settings, delay: 0.0, is_looping: false, follows: false })
        }
        ParticleAction::Emit { .. } if count < 1.0 => return,
        &ParticleAction::Emit { emitter } => PendingAction::Emit(Emit {
            emitter,
            count: count as u32,
            pos: Some(Vec3::new(x, y, z).as_dvec3()),
            life: [shortest, longest].map(|life| if life == ENDLESS { life } else { life.clamp(0.0, MAX_LIFE) }),
            delay: f64::from(delay).clamp(0.0, MAX_DELAY),
            attrs,
            generation: states.generations[place] + 1,
        }),
    };
    states.pending.push((time, action));
}
