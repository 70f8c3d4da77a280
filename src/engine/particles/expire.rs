//! Removes particles that have died, or that the particle limit evicts.

use std::ops::Range;

use super::Particles;
use super::batch::SpawnBatch;
use super::state::Status;
use crate::engine::budget::particles::ParticleBudget;
use crate::formula::inputs::ENDLESS;

/// States are moved up when one place in so many is wasted.
const MAX_WASTE: usize = 8;
/// So many killed in a row are worth cutting a batch in two for.
const MAX_HOLE: usize = 16;

impl Particles {
    pub(crate) fn expire(&mut self, now: f64, particle_budget: &mut ParticleBudget) {
        if self.batches.is_empty() && self.alive == 0 {
            return;
        }
        let alive = if self.states.is_some() { self.expire_with_states(now) } else { self.drop_dead_batches(now) };
        particle_budget.remove_alive(std::mem::replace(&mut self.alive, alive).saturating_sub(alive) * self.weight);
    }

    /// Returns how many are left.
    fn drop_dead_batches(&mut self, now: f64) -> u64 {
        if let [only] = &self.batches[..]
            && let left @ 1.. = only.count - only.dead_by(now)
        {
            return left.into();
        }
        let (mut read, mut kept, mut alive) = (0, 0, 0);
        let (attrs, stride) = (&mut self.attrs, self.stride);
        self.batches.retain(|batch| {
            let left = batch.count - batch.dead_by(now);
            let lives = left > 0;
            alive += u64::from(left);
            if lives && stride > 0 && read != kept {
                attrs.copy_within(read * stride..(read + 1) * stride, kept * stride);
            }
            (read, kept) = (read + 1, kept + usize::from(lives));
            lives
        });
        attrs.truncate(kept * stride);
        alive
    }

    /// Dead batches stay until it is worth moving every column.
    fn expire_with_states(&mut self, now: f64) -> u64 {
        let count = |batches: &[SpawnBatch]| {
            batches.iter().map(|batch| (batch.count - batch.dead_by(now)) as usize).sum::<usize>()
        };
        let alive = count(&self.batches);
        let Some(states) = &self.states else { return alive as u64 };
        let waste = states.len() - alive + states.newly_killed;
        if waste > 0 && (waste * MAX_WASTE > states.len() || states.killed >= alive) {
            self.compact_states(now, MAX_HOLE);
            return count(&self.batches) as u64;
        }
        alive as u64
    }

    /// Drops the dead, and the killed wherever they are at the end of a batch or `hole` of them are in a row.
    pub(super) fn compact_states(&mut self, now: f64, hole: usize) {
        let Some(states) = &mut self.states else { return };
        let statuses = if states.killed > 0 { states.statuses.clone() } else { Vec::new() };
        self.retain_ranges(|batch, start, parts| {
            let living = start + batch.dead_by(now) as usize..start + batch.count as usize;
            if statuses.is_empty() {
                return parts.push(living);
            }
            for place in living.filter(|&place| statuses[place] != Status::Killed) {
                match parts.last_mut() {
                    Some(last) if place - last.end < hole => last.end = place + 1,
                    _ => parts.push(place..place + 1),
                }
            }
        });
    }

    /// Keeps the parts of each batch that `choose` lists. It is told the place of the batch's first particle.
    fn retain_ranges(&mut self, mut choose: impl FnMut(&SpawnBatch, usize, &mut Vec<Range<usize>>)) {
        let (batches, attrs) = (std::mem::take(&mut self.batches), std::mem::take(&mut self.attrs));
        let (mut start, mut parts, mut kept) = (0, Vec::new(), Vec::<Range<usize>>::new());
        for (number, batch) in batches.iter().enumerate() {
            choose(batch, start, &mut parts);
            for part in parts.drain(..).filter(|part| !part.is_empty()) {
                let mut rest = *batch;
                rest.drop_first((part.start - start) as u32);
                self.batches.push(SpawnBatch { count: part.len() as u32, ..rest });
                self.attrs.extend_from_slice(&attrs[number * self.stride..][..self.stride]);
                match kept.last_mut() {
                    Some(last) if last.end == part.start => last.end = part.end,
                    _ => kept.push(part),
                }
            }
            start += batch.count as usize;
        }
        self.states.iter_mut().chain(&mut self.outdated).for_each(|states| states.keep(&kept));
    }

    /// Ends those that live until the instance's end.
    pub(crate) fn end_endless(&mut self) {
        if std::mem::take(&mut self.has_endless) {
            self.batches.iter_mut().filter(|batch| batch.life[1] == ENDLESS).for_each(|batch| batch.life = [0.0; 2]);
        }
    }

    /// Ends up to `most` of the oldest. Returns their weight.
    pub(crate) fn evict_oldest(&mut self, now: f64, most: u64, particle_budget: &mut ParticleBudget) -> u64 {
        let (before, mut left) = (self.alive, most);
        if left > 0 {
            self.retain_ranges(|batch, start, parts| {
                let dead = batch.dead_by(now);
                let cut = u64::from(batch.count - dead).min(left);
                left -= cut;
                parts.push(start + dead as usize + cut as usize..start + batch.count as usize);
            });
        }
        self.expire(now, particle_budget);
        (before - self.alive) * self.weight
    }
}
