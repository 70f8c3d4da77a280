use glam::{UVec2, Vec2};

use super::vertex::{Sink, Strip, Vertex};

/// Its corners are counted row by row, from `first`.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub first: usize,
    pub cells: UVec2,
    pub depth: f32,
}

impl Grid {
    /// From 0 to 1.
    pub(crate) fn corners(self) -> impl Iterator<Item = Vec2> {
        let cells = self.cells;
        (0..=cells.y).flat_map(move |y| (0..=cells.x).map(move |x| UVec2::new(x, y).as_vec2() / cells.as_vec2()))
    }

    pub(crate) fn row_len(self) -> usize {
        self.cells.x as usize + 1
    }

    /// Each corner that has one below it, and that one.
    pub(crate) fn pairs(self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        (self.first..self.first + self.row_len() * self.cells.y as usize).map(move |at| (at, at + self.row_len()))
    }

    pub(crate) fn end(self) -> usize {
        self.first + (self.cells + 1).element_product() as usize
    }

    /// Leaves out those that are wholly transparent, or have a corner whose alpha is NaN.
    pub(crate) fn add_cells(self, corners: &[Vertex], sink: &mut Sink) {
        let rows = corners[self.first..self.end()].chunks(self.row_len());
        for (top, bottom) in rows.clone().zip(rows.skip(1)) {
            let mut is_joined = false;
            for (top, bottom) in top.windows(2).zip(bottom.windows(2)) {
                let shows = top[0].color[3] + top[1].color[3] + bottom[0].color[3] + bottom[1].color[3] > 0.0;
                let was_joined = std::mem::replace(&mut is_joined, shows);
                if is_joined && !was_joined {
                    sink.vertices.extend([top[0], bottom[0]]);
                }
                if is_joined {
                    sink.strips.push(Strip { first: sink.vertices.len() as u32 - 2, depth: self.depth });
                    sink.vertices.extend([top[1], bottom[1]]);
                }
            }
        }
    }
}
