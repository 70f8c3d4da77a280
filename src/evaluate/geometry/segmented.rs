//! The vertices of a ribbon or grid. `bent_line.wgsl` and `bent_quad.wgsl` make the same on the GPU.

use glam::{UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use multiversion::multiversion;

use super::grid::Grid;
use super::line::{EDGE_TEXELS, NEAREST};
use super::projector::Projector;
use super::vertex::Vertex;
use super::wide::{WIDTH, Wide, Wide3};
use crate::evaluate::segments::Segmented;
use crate::primitive::field::{ALPHA, FRAME, PIXELS, SOFT, UV};
use crate::primitive::{Corner, Kind};
use crate::texture::Sheet;
use crate::view::Viewpoint;

/// At a joint, a line is at most 1 over this times as wide.
const SHARPEST_JOINT: f32 = 0.8;
/// Ends meet if they are nearer than this share of the first segment.
const CLOSED: f32 = 0.01;

/// One primitive's vertices, row by row. A line's rows are its rails. The alpha of one that is not finite is NaN.
#[derive(Default)]
pub(crate) struct SegmentMesh {
    pub vertices: Vec<Vertex>,
    /// A line's middle.
    spine: Vec<Vertex>,
}

impl SegmentMesh {
    /// `None` if it is out of view.
    pub(in crate::evaluate) fn lay(&mut self, segmented: Segmented, sheet: &Sheet, view: &Viewpoint) -> Option<Grid> {
        let (style, segments) = (&segmented.primitive.style, segmented.primitive.style.segments?);
        let (projector, frame) =
            (Projector::new(style, view, sheet), sheet.rectangle(segmented.primitive.fields[FRAME]));
        self.vertices.clear();
        if style.kind == Kind::Line {
            self.spine.clear();
            place(segmented, &projector, &mut self.spine);
            self.widen(segmented, &projector, frame);
        } else {
            place(segmented, &projector, &mut self.vertices);
        }
        let rows = self.vertices.len() as u32 / (segments.columns + 1) - 1;
        let depth = (segmented.centre() - projector.eye).dot(projector.forward) + 0.0;
        let grid = Grid { first: 0, cells: UVec2::new(segments.columns, rows), depth };
        if style.kind == Kind::Quad {
            let [low, high] = [UV, UV + 2].map(|at| segmented.primitive.vec2(at).clamp(Vec2::ZERO, Vec2::ONE));
            for (vertex, place) in self.vertices.iter_mut().zip(grid.corners()) {
                vertex.uv = (frame.0 + frame.1 * (low + (high - low) * place)).into();
            }
        }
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

    fn widen(&mut self, segmented: Segmented, projector: &Projector, (start, extent): (Vec2, Vec2)) {
        let (spine, corners, Projector { style, view, .. }) = (&self.spine, segmented.corners, projector);
        let (count, last) = (spine.len(), spine.len() - 1);
        let nearest = NEAREST * Vec3::from_slice(&projector.rows[3]).length();
        let depth = |at: usize| spine[at].position[3].max(nearest);
        let is_in_pixels = style.screen || style.has(PIXELS);
        let width = |at: usize| {
            corners[at].width.max(0.0)
                * if is_in_pixels { view.scale_factor } else { view.pixels_per_metre / depth(at) }
        };
        let is_thin = !style.is_textured() && (0..count).all(|at| width(at) <= 1.0);
        let rails: &[usize] = if is_thin { &[0, 3] } else { &[0, 1, 2, 3] };
        self.vertices.resize(rails.len() * count, Vertex::default());

        let heading = |from: usize| heading(&spine[from], &spine[from + 1], view.size);
        let is_closed = corners[0].pos.distance(corners[last].pos) < CLOSED * corners[0].pos.distance(corners[1].pos);
        let [mut into, onward] = if is_closed { [heading(last - 1), heading(0)] } else { [Vec2::ZERO; 2] };
        for (at, middle) in spine.iter().enumerate() {
            let out = if at < last { heading(at) } else { onward };
            let along = (into + out).normalize_or(out);
            let across = along.perp() / along.dot(into).max(along.dot(out)).max(SHARPEST_JOINT);
            into = out;
            let (pixels, to_clip) = (width(at), across * 2.0 / view.size * depth(at));
            let half = pixels.max(1.0) / 2.0;
            for (row, &rail) in rails.iter().enumerate() {
                let offset = [half + 0.5, half - 0.5, 0.5 - half, -0.5 - half][rail];
                let mut vertex = *middle;
                vertex.position = (Vec4::from(middle.position) + (to_clip * offset).extend(0.0).extend(0.0)).into();
                vertex.color[3] *= pixels.min(1.0);
                vertex.uv = [0.5, EDGE_TEXELS[rail]];
                if style.is_textured() {
                    vertex.uv =
                        (start + extent * Vec2::new(at as f32 / last as f32, 0.5 - offset / (2.0 * half + 1.0))).into();
                    vertex.color[3] *= f32::from(rail == 1 || rail == 2);
                }
                self.vertices[row * count + at] = vertex;
            }
        }
    }
}

/// Which way a segment runs on the screen, even if it passes behind the camera. It is zero where it has no length.
fn heading(from: &Vertex, to: &Vertex, size: Vec2) -> Vec2 {
    let (from, step) = (Vec4::from(from.position), Vec4::from(to.position) - Vec4::from(from.position));
    ((step.xy() * from.w - from.xy() * step.w) * size).normalize_or_zero()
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
fn place(segmented: Segmented, projector: &Projector, out: &mut Vec<Vertex>) {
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
