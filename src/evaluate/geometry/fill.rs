use glam::{Vec2, Vec3};

use super::vertex::{Sink, Vertex};
use crate::primitive::Primitive;
use crate::primitive::field::{ALPHA, COLOR, FRAME, OFFSET, TILE};
use crate::texture::Sheet;
use crate::view::Viewpoint;

/// `place` runs from −1 to 1, with y up.
pub(crate) fn fill_corner(fill: &Primitive, place: Vec2, view: &Viewpoint) -> Vertex {
    let color = fill.vec3(COLOR).clamp(Vec3::ZERO, Vec3::ONE) * if fill.style.lit { view.ambient } else { Vec3::ONE };
    let z = if fill.style.depth_test { view.rays.sky_z } else { 0.5 };
    Vertex { position: [place.x, place.y, z, 1.0], color: color.extend(fill.fields[ALPHA]).into(), ..Vertex::default() }
}

pub(crate) fn add_fill(fill: &Primitive, sheet: &Sheet, view: &Viewpoint, sink: &mut Sink) {
    let (screen, offset) = (view.size / view.scale_factor, fill.vec2(OFFSET));
    let (start, extent) = sheet.rectangle(fill.fields[FRAME]);
    let tile = fill.vec2(TILE).max(Vec2::splat(0.01));
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| {
        let (point, uv) = match (fill.style.is_tiled(), fill.style.texture) {
            (true, _) => (corner * screen, (corner * screen - offset.rem_euclid(tile)) / tile),
            (false, Some(_)) => (corner * screen + offset, start + extent * corner),
            (false, None) => (corner * screen, corner),
        };
        let across = point * view.scale_factor / view.size * 2.0 - 1.0;
        Vertex { uv: uv.into(), ..fill_corner(fill, Vec2::new(across.x, -across.y), view) }
    });
    if bytemuck::cast_slice::<_, f32>(&corners).iter().all(|part| part.is_finite()) {
        sink.add(corners, 0.0);
    }
}
