//! `line`: a stroke between two points, or with `segments` a ribbon through many.

mod geometry;
mod ribbon;

use super::field::{ALPHA, ALPHA_TO, COLOR, COLOR_TO, FROM, TO, WIDTH, WIDTH_TO};
use super::geometry::tessellate;
use super::spec::{KindSpec, SegmentSpec};

pub(super) const SPEC: KindSpec = KindSpec {
    name: "line",
    quoted: "`line`",
    is_full_screen: false,
    has_width: true,
    alphas: &[ALPHA, ALPHA_TO],
    centre: |line| line.vec3(FROM).midpoint(line.vec3(TO)),
    options: &["texture", "blend", "space", "depth_test", "lit", "fog", "segments", "pos"],
    tessellate: tessellate::<geometry::LineGeometry>,
    wgsl: include_str!("line/line.wgsl"),
    segments: Some(SegmentSpec {
        is_ribbon: true,
        per_corner: &["color", "alpha", "glow", "width", "pixels"],
        replaced: &["from", "to", "before", "after"],
        ramps: &[(COLOR, COLOR_TO, 3), (ALPHA, ALPHA_TO, 1), (WIDTH, WIDTH_TO, 1)],
        add_vertices: ribbon::add_vertices,
        summarise: ribbon::summarise,
        wgsl: include_str!("line/ribbon.wgsl"),
    }),
};
