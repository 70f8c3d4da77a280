//! Spawns particles: by rate, by `burst`, and by `fx:emit` or `p:emit`, at once or after a delay.

use glam::DVec3;

use super::batch::SpawnBatch;
use super::{MAX_BATCHES, MAX_DELAYED, Particles, Path, TOLERANCE};
use crate::engine::budget::particles::{ParticleBudget, Shortfall};
use crate::formula::inputs::{ATTR_SLOTS, ENDLESS, POSE_SLOTS};
use crate::script::{Emit, EmitterDeclaration};

/// The integral of a rate. It is measured from the rate's last change, not summed step by step, so
/// every frame rate gives the same spawns.
#[derive(Default)]
pub(super) struct RateIntegral {
    rate: f64,
    since: f64,
    /// The part of a spawn that was owed at `since`.
    owed: f64,
    spawned: f64,
    /// How far it has been carried.
    time: f64,
}

impl RateIntegral {
    pub(super) fn new(time: f64, owed: f64) -> RateIntegral {
        RateIntegral { since: time, time, owed, ..RateIntegral::default() }
    }
}

impl Particles {
    /// Makes the spawns, by rate and by delay, up to `now`. The rate stops at `end`.
    pub(crate) fn advance(
        &mut self,
        now: f64,
        end: f64,
        path: &Path,
        emitter: &EmitterDeclaration,
        particle_budget: &mut ParticleBudget,
    ) {
        while let Some((time, emit)) = self.delayed.pop_front_if(|(time, _)| *time <= now + TOLERANCE) {
            self.spawn_by_rate(time.min(end), now, path, emitter, particle_budget);
            self.add(time, path, &emit, particle_budget);
        }
        self.spawn_by_rate(now.min(end), now, path, emitter, particle_budget);
        self.stream.time = now;
    }

    fn spawn_by_rate(
        &mut self,
        until: f64,
        now: f64,
        path: &Path,
        emitter: &EmitterDeclaration,
        particle_budget: &mut ParticleBudget,
    ) {
        if until <= self.stream.time || (self.wanted_rate == 0.0 && self.stream.rate == 0.0) {
            return;
        }
        let rate =
            particle_budget.allow_rate(self.thinned_rate(emitter, particle_budget), emitter.life[1], self.weight);
        let stream = &mut self.stream;
        if rate != stream.rate {
            let owed = stream.owed + (stream.time - stream.since) * stream.rate - stream.spawned;
            *stream = RateIntegral { rate, since: stream.time, owed: owed.min(1.0), spawned: 0.0, time: stream.time };
        }
        stream.time = until;
        let spawned_by = |time: f64| (stream.owed + (time + TOLERANCE - stream.since) * rate).floor();
        let (total, dead) = (spawned_by(until), spawned_by(now - f64::from(emitter.life[1])));
        if rate == 0.0 || total <= stream.spawned {
            return;
        }
        // After a skip most are dead already, and only use up their indices.
        let passed = dead.clamp(stream.spawned, total);
        self.next_index = self.next_index.wrapping_add((passed - stream.spawned) as u64 as u32);
        stream.spawned = total;
        let time = stream.since + (passed + 1.0 - stream.owed) / rate;

        let wanted = (total - passed) as u64;
        if wanted > particle_budget.room(self.weight) {
            self.expire(until, particle_budget);
        }
        let count = wanted.min(particle_budget.room(self.weight));
        if count < wanted {
            particle_budget.note(Shortfall::Thinned);
        }
        if count > 0 {
            let spacing = wanted as f64 / count as f64 / rate;
            let (first, last) = (path.at(time), path.at(time + spacing * (count - 1) as f64));
            let step = if count > 1 { (last - first) / (count - 1) as f64 } else { DVec3::ZERO };
            let (origin, step) = (first.as_vec3().into(), step.as_vec3().into());
            let batch = SpawnBatch { time, spacing, index: 0, count: count as u32, origin, step, life: emitter.life };
            self.push(batch, path, (&emitter.defaults, 0), particle_budget);
        }
    }

    /// A burst or an `fx:emit`.
    pub(crate) fn emit(
        &mut self,
        now: f64,
        path: &Path,
        mut emit: Emit,
        emitter: &EmitterDeclaration,
        particle_budget: &mut ParticleBudget,
    ) {
        if !emitter.essential && particle_budget.quality < 1.0 {
            // Rounded up, so that thinning keeps an emitter's first particle.
            self.owed += f64::from(emit.count) * particle_budget.quality;
            emit.count = (self.owed - TOLERANCE).ceil() as u32;
            self.owed -= f64::from(emit.count);
        }
        if emit.count == 0 {
            return;
        }
        if emit.delay == 0.0 {
            self.add(now, path, &emit, particle_budget);
        } else if self.delayed.len() >= MAX_DELAYED {
            particle_budget.note(Shortfall::TooManyDelayed);
        } else if particle_budget.spare_room(self.weight) > 0 {
            let time = now + emit.delay;
            self.delayed.insert(self.delayed.partition_point(|waiting| waiting.0 <= time), (time, emit));
            particle_budget.add_alive(self.weight);
        } else {
            particle_budget.note(Shortfall::Dropped);
        }
    }

    fn add(&mut self, time: f64, path: &Path, emit: &Emit, particle_budget: &mut ParticleBudget) {
        if u64::from(emit.count) > particle_budget.spare_room(self.weight) {
            particle_budget.note(Shortfall::Dropped);
            return;
        }
        let origin = emit.pos.unwrap_or_else(|| path.at(time)).as_vec3().into();
        let batch =
            SpawnBatch { time, spacing: 0.0, index: 0, count: emit.count, origin, step: [0.0; 3], life: emit.life };
        self.push(batch, path, (&emit.attrs, emit.generation), particle_budget);
    }

    fn push(
        &mut self,
        mut batch: SpawnBatch,
        path: &Path,
        (attrs, generation): (&[f32; ATTR_SLOTS], u8),
        particle_budget: &mut ParticleBudget,
    ) {
        batch.index = self.next_index;
        self.has_endless |= batch.life[1] == ENDLESS;
        let mut kept = [0.0; POSE_SLOTS + ATTR_SLOTS];
        if self.pose_len > 0 {
            kept[..POSE_SLOTS].copy_from_slice(&path.pose());
        }
        kept[self.pose_len..][..ATTR_SLOTS].copy_from_slice(attrs);
        let (attrs, full) = (&kept[..self.stride], self.batches.len() >= MAX_BATCHES);
        match self.batches.last_mut() {
            Some(last) if last.continues_into(&batch) && self.attrs.ends_with(attrs) => last.count += batch.count,
            _ if full => {
                particle_budget.note(Shortfall::TooManyBatches);
                return;
            }
            _ => {
                // Doubling a long list would waste more memory than a particle may take.
                if self.batches.len() == self.batches.capacity() && self.batches.len() >= 1024 {
                    self.batches.reserve_exact(self.batches.len() / 8);
                }
                self.batches.push(batch);
                self.attrs.extend_from_slice(attrs);
            }
        }
        self.next_index = self.next_index.wrapping_add(batch.count);
        self.longest_life = self.longest_life.max(batch.life[1]);
        self.states.iter_mut().for_each(|states| states.add(batch.count, generation));
        self.alive += u64::from(batch.count);
        particle_budget.add_alive(u64::from(batch.count) * self.weight);
    }
}
