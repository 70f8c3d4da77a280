//! The corners of each primitive. `render/particles.wgsl` makes the same on the GPU.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::mesh::Vertex;
use crate::primitive::field::*;
use crate::primitive::{Blend, Kind, Orientation, Primitive, Style};
use crate::texture::Sheet;
use crate::view::Viewpoint;

/// Lines are cut off this many metres in front of the camera, where projecting them still works.
const NEAREST: f32 = 0.01;
/// A mitre reaches at most twice the line's half width.
const SHARPEST_MITRE: f32 = 0.5;
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
pub(crate) const QUAD_INDICES: [u32; 6] = [0, 1, 2, 2, 1, 3];

pub(super) fn build(
    primitive: &Primitive,
    sheet: &Sheet,
    view: &Viewpoint,
    vertices: &mut Vec<Vertex>,
    indices: &mut Vec<u32>,
) {
    let first = vertices.len() as u32;
    let strips: u32 = match primitive.style.kind {
        Kind::Quad => quad(primitive, sheet, view, vertices).into(),
        Kind::Fill => add_finite(&fill(primitive, sheet, view), vertices).into(),
        Kind::Line => match line(primitive, sheet, view) {
            None => 0,
            // It has no middle, and the texture makes both edges.
            Some(corners) if primitive.style.texture.is_none() && corners[2..4] == corners[4..6] => {
                add_finite(&[corners[0], corners[1], corners[6], corners[7]], vertices).into()
            }
            // A soft edge, the solid middle and the other edge.
            Some(corners) => 3 * u32::from(add_finite(&corners, vertices)),
        },
    };
    for strip in 0..strips {
        indices.extend(QUAD_INDICES.map(|corner| first + 2 * strip + corner));
    }
}

/// Returns whether the corners were finite, and so added.
#[inline]
fn add_finite(corners: &[Vertex], vertices: &mut Vec<Vertex>) -> bool {
    let finite = bytemuck::cast_slice::<_, f32>(corners).iter().fold(true, |finite, part| finite & part.is_finite());
    if finite {
        vertices.extend_from_slice(corners);
    }
    finite
}

/// `point` is relative to the eye, or in logical pixels.
#[inline(always)]
fn project(point: Vec3, style: &Style, view: &Viewpoint) -> Vec4 {
    if !style.screen {
        let (point, is_flat) = (point.extend(1.0), style.orientation == Orientation::Ground);
        let clip = view.clip * point;
        return if is_flat { clip.with_z(view.lifted_depth.dot(point)) } else { clip };
    }
    let across = point.truncate() * view.scale_factor / view.size * 2.0 - 1.0;
    Vec4::new(across.x, -across.y, 0.5, 1.0)
}

fn relative(primitive: &Primitive, at: usize, view: &Viewpoint) -> Vec3 {
    if primitive.style.screen { primitive.vec3(at) } else { primitive.vec3(at) - view.eye }
}

/// A vertex with no position yet, lit and fogged as at `point`.
#[inline(always)]
fn shade(primitive: &Primitive, color: Vec4, point: Vec3, view: &Viewpoint) -> Vertex {
    let style = &primitive.style;
    let (mut rgb, mut alpha, mut haze) = (color.xyz().clamp(Vec3::ZERO, Vec3::ONE), color.w, Vec3::ZERO);
    if style.lit {
        rgb *= view.ambient;
    }
    if style.fog {
        let distance = point.length();
        let clear = (1.0 - ((distance - view.fog.x) * view.fog.y).clamp(0.0, 1.0)) * (-view.fog.z * distance).exp();
        if style.blend == Blend::Alpha {
            (rgb, haze) = (rgb * clear, view.fog_color * (1.0 - clear));
        } else {
            alpha *= clear;
        }
    }
    let soft = if style.soft { primitive.fields[SOFT] } else { 0.0 };
    Vertex { color: rgb.extend(alpha).into(), haze: haze.into(), soft, ..Vertex::default() }
}

fn color_at(primitive: &Primitive, at: usize) -> Vec4 {
    Vec4::from_slice(&primitive.fields[at..])
}

/// The directions of the picture's right and up, before it is rotated.
fn axes(primitive: &Primitive, view: &Viewpoint) -> (Vec3, Vec3) {
    let style = &primitive.style;
    let (right, up) = match style.orientation {
        _ if style.screen => (Vec3::X, Vec3::NEG_Y),
        Orientation::Camera => (view.right, view.up),
        Orientation::Upright => (view.right.with_y(0.0).normalize_or(Vec3::X), Vec3::Y),
        Orientation::Ground => (Vec3::X, Vec3::NEG_Z),
        Orientation::Normal => {
            let normal = primitive.vec3(FACING).normalize_or(Vec3::Z);
            let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
            (right, normal.cross(right))
        }
    };
    if !style.has(UP) {
        return (right, up);
    }
    let wanted = primitive.vec3(UP);
    let turn = Vec2::new(wanted.dot(right), wanted.dot(up)).normalize_or(Vec2::Y);
    (right * turn.y - up * turn.x, right * turn.x + up * turn.y)
}

/// As [`add_finite`]. Quads are most of the work, so their corners go straight from registers to `vertices`.
fn quad(primitive: &Primitive, sheet: &Sheet, view: &Viewpoint, vertices: &mut Vec<Vertex>) -> bool {
    let (pos, size, pivot) = (relative(primitive, POS, view), primitive.vec2(SIZE), primitive.vec2(PIVOT));
    let ((right, up), (sin, cos)) = (axes(primitive, view), primitive.fields[ROTATION].sin_cos());
    let (right, down) = ((right * cos + up * sin) * size.x, (right * sin - up * cos) * size.y);
    let (start, extent) = sheet.rectangle(primitive.fields[FRAME]);
    let [uv_min, uv_max] = [UV, UV + 2].map(|at| primitive.vec2(at).clamp(Vec2::ZERO, Vec2::ONE));
    let shaded = shade(primitive, color_at(primitive, COLOR), pos, view);
    let first = pos - right * pivot.x - down * pivot.y;
    let place = |point| project(point, &primitive.style, view);
    let places = [place(first), place(first + right), place(first + down), place(first + right + down)];
    let sum = places[0].abs() + places[1].abs() + places[2].abs() + places[3].abs();
    if !(sum + Vec4::from(shaded.color)).is_finite() {
        return false;
    }
    for (place, corner) in places.iter().zip(CORNERS) {
        let uv = start + extent * (uv_min + (uv_max - uv_min) * corner);
        vertices.push(Vertex { position: place.to_array(), uv: uv.into(), ..shaded });
    }
    true
}

fn fill(primitive: &Primitive, sheet: &Sheet, view: &Viewpoint) -> [Vertex; 4] {
    let (screen, offset) = (view.size / view.scale_factor, primitive.vec2(OFFSET));
    let shaded = shade(primitive, color_at(primitive, COLOR), Vec3::ZERO, view);
    let (start, extent) = sheet.rectangle(primitive.fields[FRAME]);
    let tile = primitive.vec2(TILE).max(Vec2::splat(0.01));
    CORNERS.map(|corner| {
        let (point, uv) = match (primitive.style.is_tiled(), primitive.style.texture) {
            (true, _) => (corner * screen, (corner * screen - offset.rem_euclid(tile)) / tile),
            (false, Some(_)) => (corner * screen + offset, start + extent * corner),
            (false, None) => (corner * screen, corner),
        };
        Vertex { position: project(point.extend(0.0), &primitive.style, view).into(), uv: uv.into(), ..shaded }
    })
}

/// Four pairs of corners, from one edge of the line to the other. The line is widened on the
/// screen, and fades over one pixel at each edge: by [`Texture::line_edges`], unless it has a texture
/// of its own.
///
/// [`Texture::line_edges`]: crate::texture::Texture::line_edges
fn line(primitive: &Primitive, sheet: &Sheet, view: &Viewpoint) -> Option<[Vertex; 8]> {
    let Primitive { style, fields } = primitive;
    let points = [FROM, TO].map(|at| relative(primitive, at, view));
    let clips = points.map(|point| project(point, style, view));
    let nearest = NEAREST * view.clip.row(3).xyz().length() * f32::from(!style.screen);
    if clips[0].w.max(clips[1].w) <= nearest {
        return None;
    }
    let crossing = (nearest - clips[0].w) / (clips[1].w - clips[0].w);
    let along = [0, 1].map(|end| if clips[end].w < nearest { crossing } else { end as f32 });
    let to_pixels = |clip: Vec4| clip.xy() / clip.w * view.size / 2.0;
    let ends = along.map(|t| clips[0].lerp(clips[1], t));
    let normal = (to_pixels(ends[1]) - to_pixels(ends[0])).try_normalize()?.perp();
    let widths = [0, 1].map(|end| {
        let unit =
            if style.has(PIXELS) || style.screen { view.scale_factor } else { view.pixels_per_metre / ends[end].w };
        (fields[WIDTH] + (fields[WIDTH_TO] - fields[WIDTH]) * along[end]).max(0.0) * unit
    });
    let (start, extent) = sheet.rectangle(fields[FRAME]);

    let mut corners = [Vertex::default(); 8];
    for (end, (has_joint, joint)) in [(style.has(BEFORE), BEFORE), (style.has(AFTER), AFTER)].into_iter().enumerate() {
        let (t, clip) = (along[end], ends[end]);
        let (centre, mut across) = (to_pixels(clip), normal);
        let neighbour = project(relative(primitive, joint, view), style, view);
        if has_joint && neighbour.w > nearest && clips[end].w >= nearest {
            let onward = (to_pixels(neighbour) - centre) * (end as f32 * 2.0 - 1.0);
            let mitre = (normal + onward.normalize_or_zero().perp()).normalize_or(normal);
            across = mitre / mitre.dot(normal).max(SHARPEST_MITRE);
        }
        let half = widths[end].max(1.0) / 2.0;
        // An end thinner than a pixel is drawn a pixel wide, and dimmed so that the whole line keeps its light.
        let dimming = 3.0 * (1.0 - widths[end]).max(0.0) / (widths[0].max(widths[1]).max(1.0) + 2.0);
        let color = color_at(primitive, COLOR).lerp(color_at(primitive, COLOR_TO), t);
        let shaded = shade(primitive, color.with_w(color.w * (1.0 - dimming)), points[0].lerp(points[1], t), view);

        for (rail, offset) in [half + 0.5, half - 0.5, 0.5 - half, -half - 0.5].into_iter().enumerate() {
            let corner = &mut corners[rail * 2 + end];
            let place = (centre + across * offset) / view.size * 2.0;
            *corner = Vertex { position: [place.x, place.y, clip.z / clip.w, 1.0], ..shaded };
            if style.texture.is_some() {
                corner.uv = (start + extent * Vec2::new(t, 0.5 - offset / (2.0 * half + 1.0))).into();
                corner.color[3] *= f32::from(rail == 1 || rail == 2);
            } else {
                corner.uv = [0.5, [0.5, 1.5, 1.5, 2.5][rail] / 3.0];
            }
        }
    }
    Some(corners)
}
