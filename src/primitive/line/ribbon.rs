//! A line with `segments`. `ribbon.wgsl` makes the same vertices on the GPU.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::geometry::{EDGE_TEXELS, NEAREST};
use crate::primitive::field::{ALPHA_TO, COLOR_TO, FROM, PIXELS, TO, WIDTH, WIDTH_TO};
use crate::primitive::geometry::{Projector, SegmentMesh, Segmented, Vertex, project_corners};
use crate::primitive::{Corner, Primitive};

/// At a joint, a line is at most 1 over this times as wide.
const SHARPEST_JOINT: f32 = 0.8;
/// Pixels that are left on the inside of even the sharpest joint.
const LEAST_ROOM: f32 = 4.0;
/// Ends meet if they are nearer than this share of the first segment.
const CLOSED: f32 = 0.01;

pub(super) fn add_vertices(
    mesh: &mut SegmentMesh,
    segmented: Segmented,
    projector: &Projector,
    (start, extent): (Vec2, Vec2),
) {
    mesh.spine.clear();
    project_corners(segmented, projector, &mut mesh.spine);
    let (spine, corners, Projector { style, view, .. }) = (&mesh.spine, segmented.corners, projector);
    let (count, last) = (spine.len(), spine.len() - 1);
    let nearest = NEAREST * Vec3::from_slice(&projector.rows[3]).length();
    let depth = |at: usize| spine[at].position[3].max(nearest);
    let is_in_pixels = style.screen || style.has(PIXELS);
    let width = |at: usize| {
        corners[at].width.max(0.0) * if is_in_pixels { view.scale_factor } else { view.pixels_per_metre / depth(at) }
    };
    let is_thin = !style.is_textured() && (0..count).all(|at| width(at) <= 1.0);
    let rails: &[usize] = if is_thin { &[0, 3] } else { &[0, 1, 2, 3] };
    mesh.vertices.resize(rails.len() * count, Vertex::default());

    let heading = |from: usize| heading(&spine[from], &spine[from + 1], view.size);
    let is_closed = corners[0].pos.distance(corners[last].pos) < CLOSED * corners[0].pos.distance(corners[1].pos);
    let [mut into, onward] = if is_closed { [heading(last - 1), heading(0)] } else { [Vec2::ZERO; 2] };
    for (at, middle) in spine.iter().enumerate() {
        let out = if at < last { heading(at) } else { onward };
        let along = (into + out).normalize_or(out);
        let across = along.perp() / along.dot(into).max(along.dot(out)).max(SHARPEST_JOINT);
        let room = match (at, is_closed) {
            (0, true) => room_inside([&spine[last - 1], middle, &spine[1]], [into, out], view.size),
            (_, true) if at == last => room_inside([&spine[at - 1], middle, &spine[1]], [into, out], view.size),
            _ => {
                room_inside([&spine[at.saturating_sub(1)], middle, &spine[(at + 1).min(last)]], [into, out], view.size)
            }
        };
        into = out;
        let (pixels, to_clip) = (width(at), across * 2.0 / view.size * depth(at));
        let half = pixels.max(1.0) / 2.0;
        for (row, &rail) in rails.iter().enumerate() {
            let offset = [half + 0.5, half - 0.5, 0.5 - half, -0.5 - half][rail].clamp(-room[1], room[0]);
            let mut vertex = *middle;
            vertex.position = (Vec4::from(middle.position) + (to_clip * offset).extend(0.0).extend(0.0)).into();
            vertex.color[3] *= pixels.min(1.0);
            vertex.uv = [0.5, EDGE_TEXELS[rail]];
            if style.is_textured() {
                vertex.uv =
                    (start + extent * Vec2::new(at as f32 / last as f32, 0.5 - offset / (2.0 * half + 1.0))).into();
                vertex.color[3] *= f32::from(rail == 1 || rail == 2);
            }
            mesh.vertices[row * count + at] = vertex;
        }
    }
}

/// Pixels to the left and to the right of a joint. Past the centre of its turn, the inner edge would fold over itself.
fn room_inside(points: [&Vertex; 3], [into, out]: [Vec2; 2], size: Vec2) -> [f32; 2] {
    let [before, at, after] = points.map(|point| Vec4::from(point.position));
    let on_screen = |clip: Vec4| clip.xy() / clip.w * size / 2.0;
    let turn = into.perp_dot(out);
    if turn.abs() < 1e-4 || before.w.min(at.w).min(after.w) <= 0.0 {
        return [f32::MAX; 2];
    }
    let length = on_screen(before).distance(on_screen(at)) + on_screen(at).distance(on_screen(after));
    let radius = (length * (1.0 + into.dot(out)) / (4.0 * turn.abs())).max(LEAST_ROOM);
    if turn > 0.0 { [radius, f32::MAX] } else { [f32::MAX, radius] }
}

/// Which way a segment runs on the screen, even if it passes behind the camera. It is zero where it has no length.
fn heading(from: &Vertex, to: &Vertex, size: Vec2) -> Vec2 {
    let (from, step) = (Vec4::from(from.position), Vec4::from(to.position) - Vec4::from(from.position));
    ((step.xy() * from.w - from.xy() * step.w) * size).normalize_or_zero()
}

pub(super) fn summarise(line: &mut Primitive, _: Vec3, [first, last]: [Corner; 2]) {
    line.set(FROM, first.pos.as_ref());
    line.set(WIDTH, &[first.width]);
    line.set(PIXELS, &[first.width]);
    line.set(TO, last.pos.as_ref());
    line.set(WIDTH_TO, &[last.width]);
    line.set(COLOR_TO, last.color.as_ref());
    line.set(ALPHA_TO, &[last.alpha]);
}
