//! The states of one emitter's particles, in columns. Each has a place for every particle of every batch, in turn.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use multiversion::multiversion;

use crate::formula::inputs::StateValue;
use crate::script::Emit;
use crate::sound::voice::{Settings, Start};
use crate::trace::simulation::Simulation;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    Alive,
    /// It has had the last step of its life.
    Expired,
    /// It is killed at the next tick.
    Dying,
    Killed,
}

/// What a step of `update` asked for, which happens at the end of that step.
pub(crate) enum PendingAction {
    Emit(Emit),
    Event { name: Arc<str>, pos: Option<[f32; 3]> },
    Sound(Start),
}

/// The next tick, which the states have already been carried to, so that drawing can interpolate.
#[derive(Clone, Copy)]
pub(crate) struct NextTick {
    pub number: i64,
    pub time: f64,
    /// Seconds from one tick to the next.
    pub tick: f64,
}

impl NextTick {
    pub(super) fn back(self, ticks: i64) -> NextTick {
        NextTick { number: self.number - ticks, time: self.time - ticks as f64 * self.tick, ..self }
    }
}

pub(crate) struct StateColumns {
    pub simulation: Arc<Simulation>,
    /// For `init` and for `update`, as of the last tick. `None` if they must be worked out afresh.
    pub instances: Option<[Vec<f32>; 2]>,
    /// Each with its time.
    pub pending: Vec<(f64, PendingAction)>,
    /// For each number of the state: at the last tick, and at the next.
    pub(super) earlier: Vec<Vec<f32>>,
    pub(super) later: Vec<Vec<f32>>,
    /// For each number, a ring of knots. It is empty if nothing looks back at that one.
    pub(super) rings: Vec<Vec<Vec<f32>>>,
    /// How many have had their `init`, and so the length of the columns above.
    pub(super) started: usize,
    pub(super) statuses: Vec<Status>,
    pub(super) generations: Vec<u8>,
    pub(super) dying: usize,
    /// Since they were last sifted, and in all.
    pub(super) newly_killed: usize,
    pub(super) killed: usize,
}

/// Doubling a long column would waste more memory than a particle may take.
pub(super) fn grow<T: Copy>(column: &mut Vec<T>, len: usize, value: T) {
    if len > column.capacity() {
        column.reserve_exact(len + len / 16 + 16 - column.len());
    }
    column.resize(len, value);
}

/// `kept` must rise.
fn keep<T: Copy>(column: &mut Vec<T>, kept: &[Range<usize>]) {
    let mut len = 0;
    for range in kept {
        let range = range.start.min(column.len())..range.end.min(column.len());
        column.copy_within(range.clone(), len);
        len += range.len();
    }
    column.truncate(len);
    if column.capacity() > 4 * len + 1024 {
        column.shrink_to(2 * len);
    }
}

impl StateColumns {
    pub(super) fn new(simulation: Arc<Simulation>, len: usize) -> StateColumns {
        let numbers = simulation.is_position.len();
        let knots =
            |slot| if simulation.shown.contains(&StateValue::Then(slot as u8)) { simulation.history.knots } else { 0 };
        StateColumns {
            instances: None,
            pending: Vec::new(),
            earlier: vec![Vec::new(); numbers],
            later: vec![Vec::new(); numbers],
            rings: (0..numbers).map(|slot| vec![Vec::new(); knots(slot)]).collect(),
            started: 0,
            statuses: vec![Status::Alive; len],
            generations: vec![0; len],
            dying: 0,
            newly_killed: 0,
            killed: 0,
            simulation,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.statuses.len()
    }

    pub(super) fn add(&mut self, count: u32, generation: u8) {
        let len = self.len() + count as usize;
        grow(&mut self.statuses, len, Status::Alive);
        grow(&mut self.generations, len, generation);
    }

    /// Every column that holds the number at `slot`.
    pub(super) fn columns_of(&mut self, slot: usize) -> impl Iterator<Item = &mut Vec<f32>> {
        [&mut self.earlier[slot], &mut self.later[slot]].into_iter().chain(&mut self.rings[slot])
    }

    pub(super) fn keep(&mut self, kept: &[Range<usize>]) {
        for slot in 0..self.later.len() {
            self.columns_of(slot).for_each(|column| keep(column, kept));
        }
        keep(&mut self.statuses, kept);
        keep(&mut self.generations, kept);
        self.started = kept.iter().map(|range| range.end.min(self.started).saturating_sub(range.start)).sum();
        [self.dying, self.killed] =
            [Status::Dying, Status::Killed].map(|one| self.statuses.iter().filter(|status| **status == one).count());
        self.newly_killed = 0;
    }

    /// Call it as a tick comes, for the places from `first` on.
    pub(crate) fn kill_dying_from(&mut self, first: usize) {
        if self.dying > 0 {
            for status in self.statuses[first..].iter_mut().filter(|status| **status == Status::Dying) {
                *status = Status::Killed;
                self.dying -= 1;
                self.killed += 1;
                self.newly_killed += 1;
            }
        }
    }

    /// Notes the states from `first` on, which are those of tick `number`, if that is a knot.
    pub(super) fn record(&mut self, number: i64, first: usize) {
        let every = i64::from(self.simulation.history.every);
        for (ring, now) in self.rings.iter_mut().zip(&self.later).filter(|(ring, _)| !ring.is_empty()) {
            if number % every == 0 {
                let knot = (number / every).rem_euclid(ring.len() as i64) as usize;
                ring[knot][first..].copy_from_slice(&now[first..]);
            }
        }
    }

    pub(super) fn shift(&mut self, by: DVec3) {
        let simulation = self.simulation.clone();
        for entry in simulation.entries.iter().filter(|entry| entry.kind.is_vector()) {
            for (slot, by) in entry.slots().zip(by.to_array()).filter(|(slot, _)| simulation.is_position[*slot]) {
                self.columns_of(slot).flatten().for_each(|value| *value = (f64::from(*value) + by) as f32);
            }
        }
        for (_, action) in &mut self.pending {
            match action {
                PendingAction::Emit(Emit { pos: Some(pos), .. })
                | PendingAction::Sound(Start { settings: Settings { pos: Some(pos), .. }, .. }) => *pos += by,
                PendingAction::Event { pos: Some(pos), .. } => {
                    *pos = (Vec3::from(*pos).as_dvec3() + by).as_vec3().into()
                }
                _ => {}
            }
        }
        self.instances = None;
    }

    /// For an entry that only the particle function shows to be a position.
    pub(super) fn shift_vector(&mut self, first_slot: usize, by: DVec3) {
        for (slot, by) in (first_slot..self.later.len()).zip(by.to_array()) {
            self.columns_of(slot).flatten().for_each(|value| *value = (f64::from(*value) + by) as f32);
        }
    }

    /// Takes over what `old` held, for the entries that match. `init` must have filled in as many as it had.
    pub(super) fn inherit(&mut self, mut old: StateColumns) {
        let (was, now) = (old.simulation.clone(), self.simulation.clone());
        for entry in &now.entries {
            let same = was.entries.iter().find(|was| was.name == entry.name && was.kind.slots() == entry.kind.slots());
            for (slot, old_slot) in entry.slots().zip(same.into_iter().flat_map(|same| same.slots())) {
                self.columns_of(slot).for_each(|column| column.clone_from(&old.later[old_slot]));
                std::mem::swap(&mut self.earlier[slot], &mut old.earlier[old_slot]);
                if was.history == now.history && self.rings[slot].len() == old.rings[old_slot].len() {
                    std::mem::swap(&mut self.rings[slot], &mut old.rings[old_slot]);
                }
            }
        }
    }

    /// Adds its part of one of the columns that a frame shows.
    pub(crate) fn show(&self, (kept, knot): (StateValue, usize), now: f64, next_tick: NextTick, out: &mut Vec<f32>) {
        let (every, end) = (i64::from(self.simulation.history.every.max(1)), out.len() + self.len());
        let newest = next_tick.back(1 + (next_tick.number - 1).rem_euclid(every));
        match (kept, knot) {
            (StateValue::Alive, _) => {
                out.extend(self.statuses.iter().map(|status| f32::from(*status != Status::Killed)))
            }
            (StateValue::Lead, _) => out.resize(end, (now - newest.time).max(0.0) as f32),
            (StateValue::Now(slot) | StateValue::Then(slot), 0) => {
                let share = (1.0 - (next_tick.time - now) / next_tick.tick).clamp(0.0, 1.0) as f32;
                interpolate(&self.earlier[usize::from(slot)], &self.later[usize::from(slot)], share, out);
            }
            (StateValue::Now(slot) | StateValue::Then(slot), _) => {
                let ring = &self.rings[usize::from(slot)];
                out.extend(&ring[(newest.number / every + 1 - knot as i64).rem_euclid(ring.len() as i64) as usize]);
            }
        }
        // Any that have yet to start are not drawn.
        out.resize(end, f32::NAN);
    }
}

#[multiversion(targets("x86_64+avx+avx2", "x86+avx+avx2"))]
fn interpolate(earlier: &[f32], later: &[f32], share: f32, out: &mut Vec<f32>) {
    out.extend(earlier.iter().zip(later).map(|(earlier, later)| earlier + (later - earlier) * share));
}
