//! The particles of one emitter of one instance.
//!
//! Particles that [`spawn`] at even intervals are stored as one [`batch`], so a steady rate costs the same whatever it is.
//! Nothing else is stored, unless they are stateful: then [`state`] holds their numbers and [`simulate`] steps them.

mod batch;
mod expire;
mod path;
mod simulate;
mod spawn;
mod state;

use std::collections::VecDeque;

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::budget::particles::{ParticleBudget, ParticleUsage};
use crate::formula::inputs::{ATTR_SLOTS, ENDLESS, POSE_SLOTS};
use crate::formula::random::{derive, unit};
use crate::frame::Span;
use crate::prefetch::prefetch;
use crate::script::{Attr, Declaration, Emit, EmitterDeclaration, StoredPositions};
use batch::SpawnBatch;
pub(crate) use batch::TOLERANCE;
pub(crate) use path::Path;
pub(crate) use simulate::{MAX_CATCH_UP, SimulationContext, Simulator};
use spawn::RateIntegral;
use state::Status;
pub(crate) use state::{NextTick, PendingAction, StateColumns};

pub(crate) const MAX_BATCHES: usize = 1 << 17;
pub(crate) const MAX_DELAYED: usize = 1 << 13;

#[derive(Default)]
pub(crate) struct Particles {
    /// Most have one, which then costs a crowd no trip to memory.
    batches: SmallVec<[SpawnBatch; 1]>,
    /// `stride` numbers for each batch, of which the first `pose_len` are its pose.
    attrs: Vec<f32>,
    stride: usize,
    pose_len: usize,
    next_index: u32,
    pub alive: u64,
    /// What each counts as against the limit.
    pub weight: u64,
    /// Whether they need the wind's history.
    pub drifts: bool,
    has_endless: bool,
    stream: RateIntegral,
    /// Spawns a second, before the quality and the limit thin them.
    pub wanted_rate: f64,
    /// This emitter's part of the demand on the particle budget.
    demand: f64,
    /// What thinning owes to the one-off spawns to come; never above 0.
    owed: f64,
    /// In order of time.
    delayed: VecDeque<(f64, Emit)>,
    /// If they have states.
    pub states: Option<Box<StateColumns>>,
    /// Their states under an earlier trace, until the new `init` has run.
    outdated: Option<Box<StateColumns>>,
    /// Seconds, of any that it has had.
    pub longest_life: f32,
    pub detail: EmitterDetail,
}

/// How much of one emitter the views show. The times are the instance's.
pub(crate) struct EmitterDetail {
    /// What its alphas are multiplied by, in the frame that is being made.
    pub fade: f32,
    pub shown_at: f64,
    /// Whether its states have been dropped, since no view shows them.
    pub is_suspended: bool,
    /// It fades in from then.
    pub resumed_at: f64,
}

impl Default for EmitterDetail {
    fn default() -> Self {
        EmitterDetail { fade: 1.0, shown_at: f64::NEG_INFINITY, is_suspended: false, resumed_at: f64::NEG_INFINITY }
    }
}

impl Particles {
    /// Its stream starts at `now`, or a lifetime earlier if it is prewarmed.
    pub(crate) fn new(emitter: &EmitterDeclaration, now: f64, seed: u64) -> Particles {
        let time = if emitter.prewarm { now - f64::from(emitter.life[1]) } else { now };
        let owed = if emitter.stagger { unit(derive(seed ^ emitter.stream, b"stagger") as u32).into() } else { 0.0 };
        let stream = RateIntegral::new(time, owed);
        Particles {
            stride: stride_of(&emitter.attrs),
            weight: 1,
            stream,
            longest_life: emitter.life[1],
            ..Particles::default()
        }
    }

    pub(crate) fn prefetch(&self) {
        if self.batches.spilled() {
            prefetch(&self.batches);
        }
        self.states.iter().for_each(|states| prefetch(std::slice::from_ref(&**states)));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.alive == 0
            && self.delayed.is_empty()
            && self.states.as_ref().is_none_or(|states| states.pending.is_empty())
    }

    fn thinned_rate(&self, emitter: &EmitterDeclaration, particle_budget: &ParticleBudget) -> f64 {
        self.wanted_rate * if emitter.essential { 1.0 } else { particle_budget.quality }
    }

    pub(crate) fn particle_usage(&self) -> ParticleUsage {
        ParticleUsage { alive: (self.alive + self.delayed.len() as u64) * self.weight, demand: self.demand }
    }

    /// Adds this emitter to a budget that was just reset.
    pub(crate) fn declare(&mut self, emitter: &EmitterDeclaration, particle_budget: &mut ParticleBudget) {
        particle_budget.add_alive(self.particle_usage().alive);
        self.demand = 0.0;
        self.set_rate(self.wanted_rate, emitter, particle_budget);
    }

    pub(crate) fn set_rate(&mut self, rate: f64, emitter: &EmitterDeclaration, particle_budget: &mut ParticleBudget) {
        self.wanted_rate = rate;
        let demand =
            particle_budget.demand_of(self.thinned_rate(emitter, particle_budget), emitter.life[1], self.weight);
        particle_budget.add_demand(demand - std::mem::replace(&mut self.demand, demand));
    }

    /// As against `alive`, which counts each until the longest life of its range is over.
    pub(crate) fn count_living(&self, now: f64, seed: u32) -> u64 {
        let Some(states) = self.states.as_ref().filter(|states| states.killed > 0) else {
            return self.batches.iter().map(|batch| batch.count_living(now, seed)).sum();
        };
        let places = self.batches.iter().flat_map(|batch| (0..batch.count).map(move |place| (batch, place)));
        places
            .zip(&states.statuses)
            .filter(|((batch, place), status)| **status != Status::Killed && batch.lives(*place, now, seed))
            .count() as u64
    }

    /// When the last of those that are alive or delayed will have died, in the instance's time.
    pub(crate) fn last_death(&self) -> f64 {
        let delayed = self.delayed.iter().filter(|(_, emit)| emit.life[1] < ENDLESS);
        let delayed = delayed.map(|(time, emit)| time + f64::from(emit.life[1]));
        self.batches.iter().map(SpawnBatch::last_death).chain(delayed).fold(0.0, f64::max)
    }

    /// How far back the wind may matter to them: the longest that any has lived.
    pub(crate) fn oldest_age(&self, now: f64) -> f64 {
        if self.has_endless && !self.drifts {
            return 0.0;
        }
        self.batches.first().map_or(0.0, |batch| now - batch.time - batch.spacing * f64::from(batch.dead_by(now)))
    }

    /// `template` gives the seed, slot and opacity, and `first_state` its place in its group's columns.
    pub(crate) fn write_spans(
        &self,
        now: f64,
        template: Span,
        mut first_state: usize,
        spans: &mut Vec<Span>,
        all_attrs: &mut Vec<f32>,
    ) {
        let first_attrs = (all_attrs.len() + self.pose_len) / 4;
        if self.stride > 0 {
            all_attrs.extend_from_slice(&self.attrs);
        }
        for (number, batch) in self.batches.iter().enumerate() {
            let (dead, attrs) = (batch.dead_by(now), (first_attrs + number * self.stride / 4) as u32);
            if dead < batch.count {
                spans.push(batch.span(dead, now, Span { attrs, ..template }, first_state));
            }
            first_state += batch.count as usize;
        }
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        for batch in &mut self.batches {
            batch.origin = (Vec3::from(batch.origin).as_dvec3() + by).as_vec3().into();
        }
        self.delayed.iter_mut().filter_map(|(_, emit)| emit.pos.as_mut()).for_each(|pos| *pos += by);
        self.states.iter_mut().chain(&mut self.outdated).for_each(|states| states.shift(by));
    }

    /// Starts or stops keeping the pose of each spawn. Those that are alive already take `path`'s.
    pub(crate) fn keep_poses(&mut self, keeps: bool, path: &Path) {
        let pose = &path.pose()[..if keeps { POSE_SLOTS } else { 0 }];
        if pose.len() != self.pose_len {
            let attrs = |batch: usize| &self.attrs[batch * self.stride..][self.pose_len..self.stride];
            self.attrs = (0..self.batches.len()).flat_map(|batch| [pose, attrs(batch)].concat()).collect();
            (self.stride, self.pose_len) = (self.stride - self.pose_len + pose.len(), pose.len());
        }
    }

    /// Moves the attrs and the entries of the state that are positions. `stored` is for each of the effect's emitters.
    pub(crate) fn shift_stored(&mut self, by: DVec3, stored: &[StoredPositions], emitter: usize) {
        let shift = |attrs: &mut [f32], emitter: usize| {
            for &slot in stored.get(emitter).map_or(&[][..], |stored| &stored.attrs) {
                (Vec3::from_slice(&attrs[slot..]).as_dvec3() + by).as_vec3().write_to_slice(&mut attrs[slot..]);
            }
        };
        self.attrs.chunks_mut(self.stride.max(1)).for_each(|attrs| shift(&mut attrs[self.pose_len..], emitter));
        self.delayed.iter_mut().for_each(|(_, emit)| shift(&mut emit.attrs, emitter));
        let Some(states) = &mut self.states else { return };
        stored[emitter].states.iter().for_each(|&slot| states.shift_vector(slot, by));
        for (_, action) in &mut states.pending {
            if let PendingAction::Emit(emit) = action {
                shift(&mut emit.attrs, emit.emitter);
            }
        }
    }

    /// Carries attrs over to a reloaded emitter, by name and type. Each emitter comes with its effect.
    pub(crate) fn adopted(
        mut self,
        (old, old_effect): (&EmitterDeclaration, &Declaration),
        (new, new_effect): (&EmitterDeclaration, &Declaration),
    ) -> Particles {
        let convert = |values: &[f32]| convert_attrs(values, old, new);
        let (count, mut attrs) = (stride_of(&new.attrs), Vec::new());
        for batch in 0..self.batches.len() {
            let (pose, values) = self.attrs[batch * self.stride..].split_at(self.pose_len);
            attrs.extend(pose.iter().chain(&convert(values)[..count]));
        }
        (self.attrs, self.stride) = (attrs, self.pose_len + count);
        self.delayed.iter_mut().for_each(|(_, emit)| emit.attrs = convert(&emit.attrs));
        // They name emitters by their places in the old script.
        let follow = |(_, action): &mut (f64, PendingAction)| {
            let PendingAction::Emit(emit) = action else { return true };
            let was = &old_effect.emitters[emit.emitter];
            let Some(place) = new_effect.emitters.iter().position(|emitter| emitter.name == was.name) else {
                return false;
            };
            (emit.emitter, emit.attrs) = (place, convert_attrs(&emit.attrs, was, &new_effect.emitters[place]));
            true
        };
        self.states.iter_mut().for_each(|states| states.pending.retain_mut(follow));
        self
    }
}

fn convert_attrs(values: &[f32], old: &EmitterDeclaration, new: &EmitterDeclaration) -> [f32; ATTR_SLOTS] {
    let mut converted = new.defaults;
    for attr in &new.attrs {
        if let Some(was) = old.attrs.iter().find(|was| was.name == attr.name && was.kind.slots() == attr.kind.slots()) {
            converted[attr.slots()].copy_from_slice(&values[was.slots()]);
        }
    }
    converted
}

/// A whole number of RGBA texels.
fn stride_of(attrs: &[Attr]) -> usize {
    attrs.last().map_or(0, |last| last.slots().end).next_multiple_of(4)
}
