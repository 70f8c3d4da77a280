//! The wind's history, from which a particle learns how far it has drifted.

use std::collections::VecDeque;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use crate::whole::{clamp_to_whole, to_index};

/// The wind is taken as steady within cells of time. They lie on a fixed grid, so the drift is the
/// same at any frame rate.
pub(crate) const CELLS_PER_SECOND: f64 = 16.0;
const MAX_CELLS: usize = 4096;
/// Seconds.
const MEMORY: f64 = MAX_CELLS as f64 / CELLS_PER_SECOND;

#[derive(Default)]
pub(crate) struct WindHistory {
    /// The newest first.
    cells: VecDeque<Vec3>,
    /// The wind before the oldest cell: a running mean of those that were dropped.
    earlier: DVec3,
    /// What one dropped cell counts for in that mean.
    weight: f64,
    /// The number of the newest cell.
    cell: u64,
}

impl WindHistory {
    pub(crate) fn new() -> Self {
        WindHistory { cells: VecDeque::with_capacity(MAX_CELLS), earlier: DVec3::ZERO, weight: 0.0, cell: 0 }
    }

    /// Forgets the past, so that the next wind recorded seems always to have blown.
    pub(crate) fn forget(&mut self) {
        self.cells.clear();
    }

    /// Has the next advance work out all the past that is kept, as after a jump of its clock.
    pub(crate) fn restart(&mut self) {
        self.cells.clear();
        self.cell = 0;
    }

    /// `oldest_age` gives the seconds that the oldest particle has lived.
    pub(crate) fn advance(&mut self, time: f64, wind_at: impl Fn(f64) -> DVec3, oldest_age: impl FnOnce() -> f64) {
        let cell = (time * CELLS_PER_SECOND) as u64;
        let first = if self.cells.is_empty() { self.cell } else { self.cell + 1 };
        for next in first.max(cell.saturating_sub(MAX_CELLS as u64))..=cell {
            let wind = wind_at(next as f64 / CELLS_PER_SECOND).as_vec3();
            if self.cells.is_empty() {
                self.earlier = wind.as_dvec3();
            } else if self.cells.len() == MAX_CELLS {
                self.earlier = self.next_earlier();
                self.cells.pop_back();
            }
            // A wind that has never changed needs one cell.
            if self.cells.len() != 1 || self.cells[0] != wind {
                self.cells.push_front(wind);
            }
        }
        // A mean over less than a particle's age would move it faster than any wind.
        if cell != self.cell && self.cells.len() == MAX_CELLS {
            self.weight = (oldest_age().max(MEMORY) * CELLS_PER_SECOND).recip();
        }
        self.cell = cell;
    }

    /// What `earlier` will be once the oldest cell has been dropped.
    fn next_earlier(&self) -> DVec3 {
        self.cells.back().map_or(self.earlier, |oldest| self.earlier.lerp(oldest.as_dvec3(), self.weight))
    }

    /// The drift over at least the last `reach` seconds before `time`.
    pub(crate) fn drift(&self, time: f64, reach: f64) -> Drift {
        let count = (reach * CELLS_PER_SECOND).min(MAX_CELLS as f64) as usize + 2;
        let ahead = (self.cell + 1) as f64 - time * CELLS_PER_SECOND;
        // The oldest cell melts into the mean over its last moments, so that nothing jumps when it goes.
        let earlier =
            if self.cells.len() == MAX_CELLS { self.next_earlier().lerp(self.earlier, ahead) } else { self.earlier };
        let (mut cells, mut sum) = (Vec::with_capacity(count.min(self.cells.len() + 1)), DVec3::ZERO);
        for (place, wind) in self.cells.iter().take(count).enumerate() {
            let wind = if place == MAX_CELLS - 1 { earlier.lerp(wind.as_dvec3(), ahead) } else { wind.as_dvec3() };
            let start = sum.as_vec3();
            sum += wind / CELLS_PER_SECOND;
            cells.push(Cell::new(start, sum.as_vec3() - start));
        }
        // The difference of two operations is too coarse to carry on for minutes.
        if reach > MEMORY - 1.0 {
            cells.push(Cell::new(sum.as_vec3(), (earlier / CELLS_PER_SECOND).as_vec3()));
        }
        Drift { cells, ahead: ahead as f32 }
    }
}

/// Two RGBA texels.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Cell {
    /// How far the air has moved since the cell ended, measured to the end of the present cell.
    since: [f32; 4],
    during: [f32; 4],
}

impl Cell {
    fn new(since: Vec3, during: Vec3) -> Cell {
        Cell { since: since.extend(0.0).into(), during: during.extend(0.0).into() }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Drift {
    /// The newest first.
    pub cells: Vec<Cell>,
    /// The part of the present cell that is still to come.
    pub ahead: f32,
}

impl Drift {
    /// Beyond either end of the cells the nearest wind carries on.
    pub(crate) fn at(&self, axis: usize, seconds_ago: f32) -> f32 {
        let mut out = [0.0];
        self.along(axis, &[seconds_ago], &mut out);
        out[0]
    }

    #[inline(always)]
    pub(crate) fn along(&self, axis: usize, seconds_ago: &[f32], out: &mut [f32]) {
        const BATCH: usize = 64;
        let Some(last) = self.cells.len().checked_sub(1) else { return out.fill(0.0) };
        let (axis, mut cells) = (axis % 4, [0; BATCH]);
        for (out, seconds_ago) in out.chunks_mut(BATCH).zip(seconds_ago.chunks(BATCH)) {
            for ((within, cell), seconds_ago) in out.iter_mut().zip(&mut cells).zip(seconds_ago) {
                let place = seconds_ago * CELLS_PER_SECOND as f32 + self.ahead;
                let whole = clamp_to_whole(place, last as f32);
                (*cell, *within) = (to_index(whole), place - whole);
            }
            for (out, &cell) in out.iter_mut().zip(&cells) {
                let cell = &self.cells[(cell as usize).min(last)];
                *out = cell.since[axis] + cell.during[axis] * *out;
            }
        }
    }
}
