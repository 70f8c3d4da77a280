//! Spawns particles: by rate, by `burst`, and by `fx:emit` or `p:emit`, at once or after a delay.

use glam::DVec3;

use super::batch::Run;
use super::{Births, MOST_DELAYED, MOST_RUNS, Path, TOLERANCE};
use crate::engine::budget::particles::{Capacity, Shortfall};
use crate::formula::inputs::{ATTR_SLOTS, ENDLESS, POSE_SLOTS};
use crate::script::{Emit, EmitterDeclaration};

/// The integral of a rate. It is measured from the rate's last change, not summed step by step, so
/// every frame rate gives the same births.
#[derive(Default)]
pub(super) struct Stream {
    rate: f64,
    since: f64,
    /// The part of a birth that was owed at `since`.
    owed: f64,
    born: f64,
    /// How far it has been carried.
    time: f64,
}

impl Stream {
    pub(super) fn new(time: f64, owed: f64) -> Stream {
        Stream { since: time, time, owed, ..Stream::default() }
    }
}

impl Births {
    /// Makes the births, by rate and by delay, up to `now`. The rate stops at `end`.
    pub(crate) fn advance(
        &mut self,
        now: f64,
        end: f64,
        path: &Path,
        emitter: &EmitterDeclaration,
        capacity: &mut Capacity,
    ) {
        while let Some((time, emit)) = self.delayed.pop_front_if(|(time, _)| *time <= now + TOLERANCE) {
            self.flow(time.min(end), now, path, emitter, capacity);
            self.add(time, path, &emit, capacity);
        }
        self.flow(now.min(end), now, path, emitter, capacity);
        self.stream.time = now;
    }

    fn flow(&mut self, until: f64, now: f64, path: &Path, emitter: &EmitterDeclaration, capacity: &mut Capacity) {
        if until <= self.stream.time {
            return;
        }
        let rate = capacity.allow_rate(self.thinned_rate(emitter, capacity), emitter.life[1], self.weight);
        let stream = &mut self.stream;
        if rate != stream.rate {
            let owed = stream.owed + (stream.time - stream.since) * stream.rate - stream.born;
            *stream = Stream { rate, since: stream.time, owed: owed.min(1.0), born: 0.0, time: stream.time };
        }
        stream.time = until;
        let born_by = |time: f64| (stream.owed + (time + TOLERANCE - stream.since) * rate).floor();
        let (total, dead) = (born_by(until), born_by(now - f64::from(emitter.life[1])));
        if rate == 0.0 || total <= stream.born {
            return;
        }
        // After a skip most are dead already, and only use up their indices.
        let passed = dead.clamp(stream.born, total);
        self.next_index = self.next_index.wrapping_add((passed - stream.born) as u64 as u32);
        stream.born = total;
        let time = stream.since + (passed + 1.0 - stream.owed) / rate;

        let wanted = (total - passed) as u64;
        if wanted > capacity.room(self.weight) {
            self.retire(until, capacity);
        }
        let count = wanted.min(capacity.room(self.weight));
        if count < wanted {
            capacity.note(Shortfall::Thinned);
        }
        if count > 0 {
            let spacing = wanted as f64 / count as f64 / rate;
            let (first, last) = (path.at(time), path.at(time + spacing * (count - 1) as f64));
            let step = if count > 1 { (last - first) / (count - 1) as f64 } else { DVec3::ZERO };
            let (origin, step) = (first.as_vec3().into(), step.as_vec3().into());
            let run = Run { time, spacing, index: 0, count: count as u32, origin, step, life: emitter.life };
            self.push(run, path, (&emitter.defaults, 0), capacity);
        }
    }

    /// A burst or an `fx:emit`.
    pub(crate) fn emit(
        &mut self,
        now: f64,
        path: &Path,
        mut emit: Emit,
        emitter: &EmitterDeclaration,
        capacity: &mut Capacity,
    ) {
        if !emitter.essential && capacity.quality < 1.0 {
            // Rounded up, so that thinning keeps an emitter's first particle.
            self.owed += f64::from(emit.count) * capacity.quality;
            emit.count = (self.owed - TOLERANCE).ceil() as u32;
            self.owed -= f64::from(emit.count);
        }
        if emit.count == 0 {
            return;
        }
        if emit.delay == 0.0 {
            self.add(now, path, &emit, capacity);
        } else if self.delayed.len() >= MOST_DELAYED {
            capacity.note(Shortfall::TooManyDelayed);
        } else if capacity.spare_room(self.weight) > 0 {
            let time = now + emit.delay;
            self.delayed.insert(self.delayed.partition_point(|waiting| waiting.0 <= time), (time, emit));
            capacity.add_alive(self.weight);
        } else {
            capacity.note(Shortfall::Refused);
        }
    }

    fn add(&mut self, time: f64, path: &Path, emit: &Emit, capacity: &mut Capacity) {
        if u64::from(emit.count) > capacity.spare_room(self.weight) {
            capacity.note(Shortfall::Refused);
            return;
        }
        let origin = emit.pos.unwrap_or_else(|| path.at(time)).as_vec3().into();
        let run = Run { time, spacing: 0.0, index: 0, count: emit.count, origin, step: [0.0; 3], life: emit.life };
        self.push(run, path, (&emit.attrs, emit.generation), capacity);
    }

    fn push(
        &mut self,
        mut run: Run,
        path: &Path,
        (attrs, generation): (&[f32; ATTR_SLOTS], u8),
        capacity: &mut Capacity,
    ) {
        run.index = self.next_index;
        self.has_endless |= run.life[1] == ENDLESS;
        let mut kept = [0.0; POSE_SLOTS + ATTR_SLOTS];
        if self.pose_len > 0 {
            kept[..POSE_SLOTS].copy_from_slice(&path.pose());
        }
        kept[self.pose_len..][..ATTR_SLOTS].copy_from_slice(attrs);
        let (attrs, full) = (&kept[..self.stride], self.runs.len() >= MOST_RUNS);
        match self.runs.last_mut() {
            Some(last) if last.continues_into(&run) && self.attrs.ends_with(attrs) => last.count += run.count,
            _ if full => {
                capacity.note(Shortfall::TooManyRuns);
                return;
            }
            _ => {
                // Doubling a long list would waste more memory than a particle may take.
                if self.runs.len() == self.runs.capacity() && self.runs.len() >= 1024 {
                    self.runs.reserve_exact(self.runs.len() / 8);
                }
                self.runs.push(run);
                self.attrs.extend_from_slice(attrs);
            }
        }
        self.next_index = self.next_index.wrapping_add(run.count);
        self.longest_life = self.longest_life.max(run.life[1]);
        self.memory.iter_mut().for_each(|memory| memory.add(run.count, generation));
        self.alive += u64::from(run.count);
        capacity.add_alive(u64::from(run.count) * self.weight);
    }
}
