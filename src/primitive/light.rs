//! `light`: a point that lights what is around it. `light.wgsl` draws it on the scenery.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::field::{ALPHA, COLOR, LIGHT_POS, RADIUS, STRENGTH};
use super::geometry::{Projector, Sink, Vertex, WIDTH, Wide};
use super::spec::KindSpec;
use super::{Primitive, Style};
use crate::srgb::{to_linear, to_srgb};
use crate::terrain::Terrain;
use crate::texture::Sheet;
use crate::view::Viewpoint;
use crate::view::lamps::Lamp;

const STRONGEST: f32 = 1000.0;
/// What the ground's colour is taken to be, where it cannot be read.
const ALBEDO: f32 = 0.25;
/// Its pool on the ground has so many cells a side.
const CELLS: usize = 10;
/// It is measured as even over this share of its radius, with this share of its strength.
const MEASURED_REACH: f32 = 0.45;
const MEASURED_LIGHT: f32 = 0.1;

pub(super) const SPEC: KindSpec = KindSpec {
    name: "light",
    quoted: "`light`",
    is_full_screen: false,
    has_width: false,
    alphas: &[ALPHA],
    centre: |light| light.vec3(LIGHT_POS),
    options: &["fog"],
    tessellate: |columns, _, view, sink| {
        for lane in (0..columns.len).filter(|&lane| columns.living.at(lane) >= 0.0) {
            let light = columns.primitive(lane);
            let Some(lamp) = lamp(&light, view) else { continue };
            sink.add_outline(view.outline(lamp.pos, lamp.radius * MEASURED_REACH), mean_color(&light));
        }
    },
    wgsl: include_str!("light/light.wgsl"),
    segments: None,
};

/// With the instance's opacity.
pub(crate) fn strength(light: &Primitive) -> f32 {
    light.fields[STRENGTH].clamp(0.0, STRONGEST) * light.fields[ALPHA]
}

fn linear_color(light: &Primitive) -> Vec3 {
    light.vec3(COLOR).clamp(Vec3::ZERO, Vec3::ONE).map(to_linear) * strength(light)
}

/// `None` if it gives no light.
pub(crate) fn lamp(light: &Primitive, view: &Viewpoint) -> Option<Lamp> {
    let (pos, radius) = (light.vec3(LIGHT_POS) - view.eye, light.fields[RADIUS]);
    (light.is_finite() && radius > 1e-3 && strength(light) > 0.0).then(|| Lamp {
        pos,
        radius,
        color: linear_color(light),
        unused: 0.0,
    })
}

/// sRGB: about what it adds to the scenery, for the flash limit.
pub(crate) fn mean_color(light: &Primitive) -> Vec3 {
    (linear_color(light) * MEASURED_LIGHT).min(Vec3::ONE).map(to_srgb)
}

/// For want of the scenery's depth, it is a pool that lies on the surface below.
pub(crate) fn add_pool(light: &Primitive, terrain: &Terrain, view: &Viewpoint, smoothness: f32, sink: &mut Sink) {
    let Some(lamp) = lamp(light, view).filter(|lamp| view.outline(lamp.pos, lamp.radius).is_some()) else { return };
    let pos = light.vec3(LIGHT_POS);
    let reach = (lamp.radius.powi(2) - (pos.y - terrain.surface_below(pos)).powi(2)).sqrt();
    if reach.is_nan() {
        return;
    }
    let style = Style { orientation: super::Orientation::Ground, ..light.style };
    let (projector, [one, none]) =
        (Projector::new(&style, view, &Sheet::WHOLE), [1.0, 0.0].map(|all| Wide([all; WIDTH])));
    let fogged = projector.shade(Vec3::ONE.into(), one, lamp.pos.into(), none, one).at(0);
    // An even number, so that a corner lies under the light.
    let cells = ((CELLS as f32 * smoothness / 2.0).ceil() as usize * 2).clamp(4, CELLS);
    let corner = |column: usize, row: usize| {
        // The cells are finest in the middle, where the light changes fastest.
        let across = Vec2::new(column as f32, row as f32) * (2.0 / cells as f32) - 1.0;
        let spot = pos.xz() + across * across.abs().map(f32::sqrt) * reach;
        let height = terrain.surface_below(Vec3::new(spot.x, pos.y + 0.25 * lamp.radius.min(4.0), spot.y));
        let point = Vec3::new(spot.x, height + 0.03, spot.y) - view.eye;
        let color = (lamp.light_at(point, Some(Vec3::Y)) * ALBEDO).map(to_srgb);
        let position = projector.rows.map(|row| glam::Vec4::from(row).dot(point.extend(1.0)));
        Vertex { position, color: color.extend(fogged.color[3]).into(), ..Vertex::default() }
    };
    let mut strip = [Vertex::default(); 2 * (CELLS + 1)];
    for row in 0..=cells {
        for (column, pair) in strip.chunks_mut(2).take(cells + 1).enumerate() {
            (pair[0], pair[1]) = (pair[1], corner(column, row));
        }
        if row > 0 {
            sink.add_strip(&strip[..2 * (cells + 1)], lamp.pos.dot(view.forward));
        }
    }
}
