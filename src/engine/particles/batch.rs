//! Particles that were spawned at even intervals along a straight line.

use glam::Vec3;

use crate::formula::random::{LIFE_KEY, combine, draw};
use crate::frame::Span;

/// Seconds. Times closer than this are the same moment.
pub(crate) const TOLERANCE: f64 = 1e-6;
/// Metres. How far from its true origin a particle may be put to extend a batch.
const ORIGIN_TOLERANCE: f32 = 1e-4;
const MAX_BATCH_LEN: u32 = 1 << 22;
/// Of a larger batch, so many are asked whether they still live.
const MAX_SAMPLED: u32 = 4096;

#[derive(Clone, Copy)]
pub(super) struct SpawnBatch {
    /// When the first was spawned, in the instance's time.
    pub time: f64,
    pub spacing: f64,
    pub index: u32,
    pub count: u32,
    pub origin: [f32; 3],
    pub step: [f32; 3],
    pub life: [f32; 2],
}

impl SpawnBatch {
    pub(super) fn origin_of(&self, place: u32) -> Vec3 {
        Vec3::from(self.origin) + Vec3::from(self.step) * place as f32
    }

    pub(super) fn continues_into(&self, next: &SpawnBatch) -> bool {
        let on_line = |place| self.origin_of(self.count + place).abs_diff_eq(next.origin_of(place), ORIGIN_TOLERANCE);
        self.spacing == next.spacing
            && self.spacing > 0.0
            && self.life == next.life
            && self.index.wrapping_add(self.count) == next.index
            && self.count.saturating_add(next.count) <= MAX_BATCH_LEN
            && (self.time + self.spacing * f64::from(self.count) - next.time).abs() < TOLERANCE / 4.0
            && on_line(0)
            && on_line(next.count - 1)
    }

    pub(super) fn last_death(&self) -> f64 {
        self.time + self.spacing * f64::from(self.count.saturating_sub(1)) + f64::from(self.life[1])
    }

    /// How many at the front have certainly died.
    pub(super) fn dead_by(&self, now: f64) -> u32 {
        self.older_than(now, self.life[1])
    }

    pub(super) fn spawned_before(&self, time: f64) -> u32 {
        self.older_than(time - 2.0 * TOLERANCE, 0.0)
    }

    /// Those from `first` on, as they are `now`. `state` is where the batch starts in its group's columns.
    pub(super) fn span(&self, first: u32, now: f64, template: Span, state: usize) -> Span {
        Span {
            age: (now - self.time - self.spacing * f64::from(first)) as f32,
            age_step: self.spacing as f32,
            life: self.life[0],
            life_spread: self.life[1] - self.life[0],
            index: self.index.wrapping_add(first),
            count: self.count - first,
            origin: self.origin_of(first).into(),
            step: self.step,
            state: (state as u32).wrapping_sub(self.index),
            ..template
        }
    }

    pub(super) fn drop_first(&mut self, count: u32) {
        self.origin = self.origin_of(count).into();
        self.time += self.spacing * f64::from(count);
        self.index = self.index.wrapping_add(count);
        self.count -= count;
    }

    fn older_than(&self, now: f64, age: f32) -> u32 {
        let overdue = now + TOLERANCE - f64::from(age) - self.time;
        if overdue < 0.0 {
            0
        } else if self.spacing == 0.0 {
            self.count
        } else {
            ((overdue / self.spacing) as u32).saturating_add(1).min(self.count)
        }
    }

    pub(super) fn lives(&self, place: u32, now: f64, seed: u32) -> bool {
        let share = draw(combine(seed, self.index.wrapping_add(place)), LIFE_KEY);
        ((now - self.time - self.spacing * f64::from(place)) as f32)
            < self.life[0] + (self.life[1] - self.life[0]) * share
    }

    pub(super) fn count_living(&self, now: f64, seed: u32) -> u64 {
        // Those before have certainly died, and those after certainly live.
        let (first, end) = (self.dead_by(now), self.older_than(now, self.life[0]));
        let lives = |place: &u32| self.lives(*place, now, seed);
        let sampled = (first..end).step_by((end - first).div_ceil(MAX_SAMPLED).max(1) as usize);
        let living =
            sampled.clone().filter(lives).count() as u64 * u64::from(end - first) / sampled.len().max(1) as u64;
        living + u64::from(self.count - end)
    }
}
