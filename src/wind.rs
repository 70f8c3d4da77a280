//! The wind's history, from which a particle learns how far it has drifted.

use std::collections::VecDeque;

use glam::{DVec3, Vec3};

/// The wind is taken as steady within cells of time. They lie on a fixed grid, so the drift is the
/// same at any frame rate.
pub(crate) const CELLS_PER_SECOND: f64 = 16.0;
const MAX_CELLS: usize = 4096;

pub(crate) struct WindHistory {
    /// The newest first. Before the oldest, the wind is taken to have been as it was then.
    cells: VecDeque<Vec3>,
    /// The number of the newest cell.
    cell: u64,
}

impl WindHistory {
    pub(crate) fn new() -> Self {
        WindHistory { cells: VecDeque::with_capacity(MAX_CELLS), cell: 0 }
    }

    /// Forgets the past, so that the next wind recorded seems always to have blown.
    pub(crate) fn forget(&mut self) {
        self.cells.clear();
    }

    pub(crate) fn advance(&mut self, time: f64, wind_at: impl Fn(f64) -> DVec3) {
        let cell = (time * CELLS_PER_SECOND) as u64;
        let first = if self.cells.is_empty() { self.cell } else { self.cell + 1 };
        for next in first.max(cell.saturating_sub(MAX_CELLS as u64))..=cell {
            let wind = wind_at(next as f64 / CELLS_PER_SECOND).as_vec3();
            // A wind that has never changed needs one cell.
            if self.cells.len() != 1 || self.cells[0] != wind {
                self.cells.truncate(MAX_CELLS - 1);
                self.cells.push_front(wind);
            }
        }
        self.cell = cell;
    }

    /// The drift over at least the last `reach` seconds before `time`.
    pub(crate) fn drift(&self, time: f64, reach: f64) -> Drift {
        let cells = (reach * CELLS_PER_SECOND).min(MAX_CELLS as f64) as usize + 2;
        let mut sum = DVec3::ZERO;
        let sums = self.cells.iter().take(cells).map(|wind| {
            sum += wind.as_dvec3() / CELLS_PER_SECOND;
            sum.as_vec3().extend(0.0).to_array()
        });
        let table = std::iter::once([0.0; 4]).chain(sums).collect();
        Drift { table, ahead: ((self.cell + 1) as f64 - time * CELLS_PER_SECOND) as f32 }
    }
}

/// How far the air has moved since each cell began, measured to the end of the present cell.
#[derive(Clone, Default)]
pub(crate) struct Drift {
    pub table: Vec<[f32; 4]>,
    /// The part of the present cell that is still to come.
    pub ahead: f32,
}

impl Drift {
    /// Beyond either end of the table the nearest wind carries on.
    #[inline]
    pub(crate) fn at(&self, axis: usize, seconds_ago: f32) -> f32 {
        let Some(last) = self.table.len().checked_sub(2) else { return 0.0 };
        let place = seconds_ago * CELLS_PER_SECOND as f32 + self.ahead;
        let cell = (place as usize).min(last);
        let (near, far) = (self.table[cell][axis], self.table[cell + 1][axis]);
        near + (far - near) * (place - cell as f32)
    }
}
