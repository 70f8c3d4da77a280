//! `quad`: a billboard or a flat rectangle, or with `segments` a grid of any shape.

mod geometry;
mod grid;

use super::field::{ALPHA, POS};
use super::geometry::tessellate;
use super::spec::{KindSpec, SegmentSpec};

pub(super) const SPEC: KindSpec = KindSpec {
    name: "quad",
    quoted: "`quad`",
    is_full_screen: false,
    has_width: false,
    alphas: &[ALPHA],
    centre: |quad| quad.vec3(POS),
    options: &["texture", "blend", "space", "depth_test", "lit", "fog", "segments"],
    tessellate: tessellate::<geometry::QuadGeometry>,
    wgsl: include_str!("quad/quad.wgsl"),
    segments: Some(SegmentSpec {
        is_ribbon: false,
        per_corner: &["color", "alpha", "glow"],
        replaced: &["size", "pivot", "rotation", "up"],
        ramps: &[],
        add_vertices: grid::add_vertices,
        summarise: |quad, centre, _| quad.set(POS, centre.as_ref()),
        wgsl: include_str!("quad/grid.wgsl"),
    }),
};
