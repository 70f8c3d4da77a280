//! Lets go of particles that have died, or must make way.

use std::ops::Range;

use super::Births;
use super::batch::Run;
use super::state::Fate;
use crate::engine::budget::particles::Capacity;
use crate::formula::inputs::ENDLESS;

/// States are moved up when one place in so many is wasted.
const MOST_WASTE: usize = 8;
/// So many killed in a row are worth cutting a run in two for.
const WIDEST_HOLE: usize = 16;

impl Births {
    pub(crate) fn retire(&mut self, now: f64, capacity: &mut Capacity) {
        let alive = if self.memory.is_some() { self.retire_with_states(now) } else { self.drop_dead_runs(now) };
        capacity.remove_alive(std::mem::replace(&mut self.alive, alive).saturating_sub(alive) * self.weight);
    }

    /// Returns how many are left.
    fn drop_dead_runs(&mut self, now: f64) -> u64 {
        let (mut read, mut kept, mut alive) = (0, 0, 0);
        let (attrs, stride) = (&mut self.attrs, self.stride);
        self.runs.retain(|run| {
            let left = run.count - run.dead_by(now);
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

    /// Dead runs stay until it is worth moving every column.
    fn retire_with_states(&mut self, now: f64) -> u64 {
        let count = |runs: &[Run]| runs.iter().map(|run| (run.count - run.dead_by(now)) as usize).sum::<usize>();
        let alive = count(&self.runs);
        let Some(memory) = &self.memory else { return alive as u64 };
        let waste = memory.len() - alive + memory.newly_killed;
        if waste > 0 && (waste * MOST_WASTE > memory.len() || memory.killed >= alive) {
            self.sift_memory(now, WIDEST_HOLE);
            return count(&self.runs) as u64;
        }
        alive as u64
    }

    /// Drops the dead, and the killed wherever they are at the end of a run or `hole` of them are in a row.
    pub(super) fn sift_memory(&mut self, now: f64, hole: usize) {
        let Some(memory) = &mut self.memory else { return };
        let fates = if memory.killed > 0 { memory.fates.clone() } else { Vec::new() };
        self.sift(|run, start, parts| {
            let living = start + run.dead_by(now) as usize..start + run.count as usize;
            if fates.is_empty() {
                return parts.push(living);
            }
            for place in living.filter(|&place| fates[place] != Fate::Killed) {
                match parts.last_mut() {
                    Some(last) if place - last.end < hole => last.end = place + 1,
                    _ => parts.push(place..place + 1),
                }
            }
        });
    }

    /// Keeps the parts of each run that `choose` lists. It is told the place of the run's first particle.
    fn sift(&mut self, mut choose: impl FnMut(&Run, usize, &mut Vec<Range<usize>>)) {
        let (runs, attrs) = (std::mem::take(&mut self.runs), std::mem::take(&mut self.attrs));
        let (mut start, mut parts, mut kept) = (0, Vec::new(), Vec::<Range<usize>>::new());
        for (number, run) in runs.iter().enumerate() {
            choose(run, start, &mut parts);
            for part in parts.drain(..).filter(|part| !part.is_empty()) {
                let mut rest = *run;
                rest.drop_first((part.start - start) as u32);
                self.runs.push(Run { count: part.len() as u32, ..rest });
                self.attrs.extend_from_slice(&attrs[number * self.stride..][..self.stride]);
                match kept.last_mut() {
                    Some(last) if last.end == part.start => last.end = part.end,
                    _ => kept.push(part),
                }
            }
            start += run.count as usize;
        }
        self.memory.iter_mut().chain(&mut self.outdated).for_each(|memory| memory.keep(&kept));
    }

    /// Ends those that live until the instance's end.
    pub(crate) fn end_endless(&mut self) {
        if std::mem::take(&mut self.has_endless) {
            self.runs.iter_mut().filter(|run| run.life[1] == ENDLESS).for_each(|run| run.life = [0.0; 2]);
        }
    }

    /// Ends up to `most` of the oldest. Returns their weight.
    pub(crate) fn cut_short(&mut self, now: f64, most: u64, capacity: &mut Capacity) -> u64 {
        let (before, mut left) = (self.alive, most);
        if left > 0 {
            self.sift(|run, start, parts| {
                let dead = run.dead_by(now);
                let cut = u64::from(run.count - dead).min(left);
                left -= cut;
                parts.push(start + dead as usize + cut as usize..start + run.count as usize);
            });
        }
        self.retire(now, capacity);
        (before - self.alive) * self.weight
    }
}
