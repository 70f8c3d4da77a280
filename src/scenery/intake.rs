//! Takes triangles into the index in small steps, so that no update is slow, however large the level is.
//!
//! It places the vertices, sorts the triangles into the cells of a grid by counting, and cuts that order into chunks.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use glam::{DAffine3, Vec3, Vec3Swizzles};

use super::index::{Chunk, Part, SceneryIndex};
use super::{Bounds, SceneryId, SceneryKind, Triangles, Work};

/// Metres from the origin. Further out, 32 bits cannot tell a floor from its ceiling.
pub(crate) const FURTHEST: f32 = 1e6;
/// Vertices or triangles in one step.
const STEP: usize = 1024;
const MAX_GRID_BITS: u32 = 7;
/// Of one vertex or triangle.
const PLACE_WORK: Work = 1;
const SORT_WORK: Work = 3;
const CHUNK_WORK: Work = 20;

pub(crate) struct Intake {
    pub id: SceneryId,
    stage: Stage,
    /// How many vertices or triangles this stage has dealt with.
    done: usize,
    /// The usable triangles, cell by cell.
    order: Vec<u32>,
}

enum Stage {
    Place(Unsorted, DAffine3),
    Count(Unsorted),
    Scatter(Unsorted),
    Cut(Arc<Part>, usize),
}

struct Unsorted {
    part: Part,
    /// How many triangles each cell has, and then where its next one goes.
    cells: Vec<u32>,
    /// Seen from above: the area of what faces down and up, and the lowest point of each.
    facing: [(f64, f32); 2],
    out_of_range: usize,
}

pub(crate) struct Taken {
    pub bounds: Bounds,
    /// How many triangles were left out for a vertex that is not finite, or too far away.
    pub out_of_range: usize,
}

impl Intake {
    /// `transform` leads to the index's space.
    pub(crate) fn new(id: SceneryId, triangles: Triangles, transform: DAffine3, kind: SceneryKind) -> Intake {
        let bits = ((triangles.count() / 256).max(1).ilog2().div_ceil(2)).min(MAX_GRID_BITS);
        let is_flipped = transform.matrix3.determinant() < 0.0;
        let part = Part { id, triangles, kind, is_flipped, bounds: Bounds::EMPTY, lowest: f32::INFINITY };
        let unsorted =
            Unsorted { part, cells: vec![0; 1 << (2 * bits)], facing: [(0.0, f32::INFINITY); 2], out_of_range: 0 };
        Intake { id, stage: Stage::Place(unsorted, transform), done: 0, order: Vec::new() }
    }

    /// Breaks with what it has taken, once it is all in.
    pub(crate) fn step(mut self, index: &mut SceneryIndex, work: &mut Work) -> ControlFlow<Taken, Intake> {
        let (total, each) = match &self.stage {
            Stage::Place(unsorted, _) => (unsorted.part.triangles.vertices.len(), PLACE_WORK),
            Stage::Count(unsorted) | Stage::Scatter(unsorted) => (unsorted.part.triangles.count(), SORT_WORK),
            Stage::Cut(..) => (self.order.len(), CHUNK_WORK),
        };
        let range = self.done..total.min(self.done + STEP);
        *work += (range.len() + 1) * each;
        self.done = range.end;
        match &mut self.stage {
            Stage::Place(unsorted, transform) => unsorted.place(range, transform),
            Stage::Count(unsorted) => unsorted.count(range),
            Stage::Scatter(unsorted) => unsorted.scatter(range, &mut self.order),
            Stage::Cut(..) if range.is_empty() => {}
            Stage::Cut(part, _) => index.insert(Chunk::new(part.clone(), &self.order[range])),
        }
        if self.done == total {
            self.done = 0;
            self.stage = match self.stage {
                Stage::Place(unsorted, _) => Stage::Count(unsorted),
                Stage::Count(mut unsorted) => {
                    self.order = vec![0; unsorted.find_starts()];
                    Stage::Scatter(unsorted)
                }
                Stage::Scatter(unsorted) => {
                    let out_of_range = unsorted.out_of_range;
                    Stage::Cut(Arc::new(unsorted.finish()), out_of_range)
                }
                Stage::Cut(part, out_of_range) => {
                    return ControlFlow::Break(Taken { bounds: part.bounds, out_of_range });
                }
            };
        }
        ControlFlow::Continue(self)
    }
}

impl Unsorted {
    fn place(&mut self, range: Range<usize>, transform: &DAffine3) {
        for vertex in &mut self.part.triangles.vertices[range] {
            *vertex = transform.transform_point3(vertex.as_dvec3()).as_vec3();
            if vertex.abs().cmple(Vec3::splat(FURTHEST)).all() {
                self.part.bounds = self.part.bounds.with(*vertex);
            } else {
                *vertex = Vec3::NAN;
            }
        }
    }

    /// Cells are numbered along a Z curve, so that a run of them lies together. `None` if it is of no use.
    fn cell_of(&self, [a, b, c]: [Vec3; 3]) -> Option<usize> {
        let has_area = (b - a).cross(c - a).length_squared() > 0.0;
        let (Bounds { low, high }, side) = (self.part.bounds, 1_u32 << (self.cells.len().ilog2() / 2));
        let place = ((a + b + c) / 3.0 - low).xz() / (high - low).xz().max_element() * side as f32;
        let cell = place.as_uvec2().min(glam::UVec2::splat(side - 1));
        has_area.then(|| (spread_bits(cell.x) | spread_bits(cell.y) << 1) as usize)
    }

    fn count(&mut self, range: Range<usize>) {
        for triangle in range {
            let corners @ [a, b, c] = self.part.triangles.corners(triangle as u32);
            self.out_of_range += usize::from((a + b + c).is_nan());
            let Some(cell) = self.cell_of(corners) else { continue };
            self.cells[cell] += 1;
            let upward = (b - a).cross(c - a).y;
            if upward != 0.0 {
                let (area, lowest) = &mut self.facing[usize::from(upward > 0.0)];
                (*area, *lowest) = (*area + f64::from(upward.abs()), lowest.min(a.y).min(b.y).min(c.y));
            }
        }
    }

    /// Returns how many triangles are usable.
    fn find_starts(&mut self) -> usize {
        self.cells.iter_mut().fold(0, |start, cell| start + std::mem::replace(cell, start)) as usize
    }

    fn scatter(&mut self, range: Range<usize>, order: &mut [u32]) {
        for triangle in range.start as u32..range.end as u32 {
            let Some(cell) = self.cell_of(self.part.triangles.corners(triangle)) else { continue };
            order[self.cells[cell] as usize] = triangle;
            self.cells[cell] += 1;
        }
    }

    fn finish(mut self) -> Part {
        // A closed solid shows as much from below as from above. What mostly faces down is land wound the other way.
        let [(down, _), (up, _)] = self.facing;
        if (up - down).abs() > 0.2 * (up + down) {
            self.part.is_flipped = down > up;
        }
        if self.part.kind == SceneryKind::Solid {
            self.part.lowest = self.facing[usize::from(!self.part.is_flipped)].1;
        }
        self.part
    }
}

/// Puts a zero after each of the low eight bits.
fn spread_bits(bits: u32) -> u32 {
    let bits = (bits | bits << 4) & 0x0F0F;
    let bits = (bits | bits << 2) & 0x3333;
    (bits | bits << 1) & 0x5555
}
