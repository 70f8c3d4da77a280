//! `fill`: a colour or a texture over the whole view. `fill.wgsl` makes the same corners on the GPU.

use glam::{Vec2, Vec3};

use super::field::{ALPHA, COLOR, FRAME, OFFSET, TILE};
use super::geometry::{Sink, Vertex};
use super::spec::KindSpec;
use super::{Kind, Primitive, Style};
use crate::texture::Sheet;
use crate::view::Viewpoint;

pub(super) const SPEC: KindSpec = KindSpec {
    name: "fill",
    quoted: "`fill`",
    is_full_screen: true,
    has_width: false,
    alphas: &[ALPHA],
    centre: |_| Vec3::ZERO,
    options: &["texture", "blend", "space", "depth_test", "lit"],
    tessellate: |columns, sheet, view, sink| {
        (0..columns.len).for_each(|lane| add_fill(&columns.primitive(lane), sheet, view, sink));
    },
    wgsl: include_str!("fill/fill.wgsl"),
    segments: None,
};

impl Style {
    pub(crate) fn is_tiled(&self) -> bool {
        self.kind == Kind::Fill && self.has(TILE)
    }
}

/// `place` runs from −1 to 1, with y up.
pub(crate) fn fill_corner(fill: &Primitive, place: Vec2, view: &Viewpoint) -> Vertex {
    let color = fill.vec3(COLOR).clamp(Vec3::ZERO, Vec3::ONE) * if fill.style.lit { view.ambient } else { Vec3::ONE };
    let z = if fill.style.depth_test { view.rays.sky_z } else { 0.5 };
    Vertex { position: [place.x, place.y, z, 1.0], color: color.extend(fill.fields[ALPHA]).into(), ..Vertex::default() }
}

fn add_fill(fill: &Primitive, sheet: &Sheet, view: &Viewpoint, sink: &mut Sink) {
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
