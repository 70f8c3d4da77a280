//! What ribbons and grids share on the way from their corners to vertices.

use glam::{UVec2, Vec3, Vec4, Vec4Swizzles};
use multiversion::multiversion;

use super::grid::Grid;
use super::projector::Projector;
use super::vertex::Vertex;
use super::wide::{WIDTH, Wide, Wide3};
use crate::primitive::field::{ALPHA, COLOR, FRAME, GLOW, SOFT};
use crate::primitive::{Corner, Primitive};
use crate::texture::Sheet;
use crate::view::Viewpoint;

/// One ribbon or grid.
#[derive(Clone, Copy)]
pub(crate) struct Segmented<'a> {
    /// Its alpha multiplies those of the corners.
    pub primitive: &'a Primitive,
    pub corners: &'a [Corner],
}

impl Segmented<'_> {
    fn finite_corners(&self) -> impl DoubleEndedIterator<Item = &Corner> + Clone {
        self.corners.iter().filter(|corner| corner.is_finite())
    }

    pub(crate) fn centre(&self) -> Vec3 {
        let add = |(sum, count), corner: &Corner| (sum + corner.pos, count + 1.0);
        let (sum, count) = self.finite_corners().fold((Vec3::ZERO, 0.0), add);
        sum / f32::max(count, 1.0)
    }

    /// The straight primitive that stands for it in a list. `None` if no corner shows.
    pub(crate) fn summary(&self) -> Option<Primitive> {
        let alpha = |corner: &Corner| corner.alpha.clamp(0.0, 1.0) * self.primitive.fields[ALPHA];
        let corners = self.finite_corners();
        let (first, last) = (corners.clone().next()?, corners.clone().next_back()?);
        let boldest =
            corners.rev().max_by(|a, b| alpha(a).total_cmp(&alpha(b))).filter(|corner| alpha(corner) > 0.0)?;
        let mut summary = *self.primitive;
        summary.set(COLOR, boldest.color.as_ref());
        summary.set(ALPHA, &[alpha(boldest)]);
        summary.set(GLOW, &[boldest.glow]);
        let ends = [first, last].map(|end| Corner { alpha: alpha(end), ..*end });
        (summary.style.kind.spec().segments.as_ref()?.summarise)(&mut summary, self.centre(), ends);
        Some(summary)
    }
}

/// One primitive's vertices, row by row. A line's rows are its rails. The alpha of one that is not finite is NaN.
#[derive(Default)]
pub(crate) struct SegmentMesh {
    pub vertices: Vec<Vertex>,
    /// Scratch space for a ribbon's middle.
    pub spine: Vec<Vertex>,
}

impl SegmentMesh {
    /// `None` if it is out of view.
    pub(crate) fn lay(&mut self, segmented: Segmented, sheet: &Sheet, view: &Viewpoint) -> Option<Grid> {
        let (style, segments) = (&segmented.primitive.style, segmented.primitive.style.segments?);
        let (projector, frame) =
            (Projector::new(style, view, sheet), sheet.rectangle(segmented.primitive.fields[FRAME]));
        self.vertices.clear();
        (style.kind.spec().segments.as_ref()?.add_vertices)(self, segmented, &projector, frame);
        let rows = self.vertices.len() as u32 / (segments.columns + 1) - 1;
        let depth = (segmented.centre() - projector.eye).dot(projector.forward) + 0.0;
        let grid = Grid { first: 0, cells: UVec2::new(segments.columns, rows), depth };
        let mut beyond = 0b1111;
        for vertex in &mut self.vertices {
            let position = Vec4::from(vertex.position);
            if !(position + Vec4::from(vertex.color)).is_finite() {
                *vertex = Vertex { color: [0.0, 0.0, 0.0, f32::NAN], ..Vertex::default() };
                continue;
            }
            beyond &= (position.xyxy() * Vec4::new(1.0, 1.0, -1.0, -1.0)).cmpgt(position.wwww()).bitmask();
        }
        (beyond == 0).then_some(grid)
    }
}

#[inline(always)]
fn gather(corners: &[Corner], value: impl Fn(&Corner) -> f32) -> Wide {
    let mut out = Wide::ZERO;
    for (out, corner) in out.0.iter_mut().zip(corners) {
        *out = value(corner);
    }
    out
}

#[inline(always)]
fn gather_vector(corners: &[Corner], value: impl Fn(&Corner) -> Vec3) -> Wide3 {
    Wide3 {
        x: gather(corners, |corner| value(corner).x),
        y: gather(corners, |corner| value(corner).y),
        z: gather(corners, |corner| value(corner).z),
    }
}

/// Projects, lights and fogs each corner.
#[multiversion(targets("x86_64+avx+avx2", "x86_64+sse4.1", "x86+avx+avx2", "x86+sse4.1"))]
pub(crate) fn project_corners(segmented: Segmented, projector: &Projector, out: &mut Vec<Vertex>) {
    let fields = &segmented.primitive.fields;
    for corners in segmented.corners.chunks(WIDTH) {
        let point = gather_vector(corners, |corner| corner.pos) - projector.eye.into();
        let (color, glow) = (gather_vector(corners, |corner| corner.color), gather(corners, |corner| corner.glow));
        let alpha = gather(corners, |corner| corner.alpha).saturate() * fields[ALPHA];
        let (shade, clip) = (projector.shade(color, alpha, point, fields[SOFT].into(), glow), projector.project(point));
        out.extend(corners.iter().enumerate().map(|(lane, corner)| {
            let position = [clip[0].0[lane], clip[1].0[lane], clip[2].0[lane], clip[3].0[lane]];
            Vertex { position: if corner.is_finite() { position } else { [f32::NAN; 4] }, ..shade.at(lane) }
        }));
    }
}
