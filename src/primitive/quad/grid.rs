//! A quad with `segments`. `grid.wgsl` makes the same vertices on the GPU.

use glam::{UVec2, Vec2};

use crate::primitive::field::UV;
use crate::primitive::geometry::{Grid, Projector, SegmentMesh, Segmented, project_corners};

pub(super) fn add_vertices(
    mesh: &mut SegmentMesh,
    segmented: Segmented,
    projector: &Projector,
    (start, extent): (Vec2, Vec2),
) {
    let Some(segments) = projector.style.segments else { return };
    project_corners(segmented, projector, &mut mesh.vertices);
    let grid = Grid { first: 0, cells: UVec2::new(segments.columns, segments.rows), depth: 0.0 };
    let [low, high] = [UV, UV + 2].map(|at| segmented.primitive.vec2(at).clamp(Vec2::ZERO, Vec2::ONE));
    for (vertex, place) in mesh.vertices.iter_mut().zip(grid.corners()) {
        vertex.uv = (start + extent * (low + (high - low) * place)).into();
    }
}
