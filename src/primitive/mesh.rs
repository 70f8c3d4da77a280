//! `mesh`: a model, placed, turned and scaled. `mesh.wgsl` makes the same corners on the GPU.

use glam::{Mat3, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::field::{ALPHA, COLOR, FORWARD, FRAME, GLOW, MESH_POS, MESH_SIZE, MESH_UP, SOFT};
use super::geometry::{Projector, Sink, Vertex, WIDTH, Wide, Wide3};
use super::spec::KindSpec;
use super::{Blend, Primitive};
use crate::model::Model;
use crate::texture::Sheet;
use crate::view::Viewpoint;

/// The shares of the ambient light that come from all round and from above, and the sun's.
const ALL_ROUND: f32 = 0.42;
const FROM_ABOVE: f32 = 0.16;
const SUN: f32 = 0.55;

pub(super) const SPEC: KindSpec = KindSpec {
    name: "mesh",
    quoted: "`mesh`",
    is_full_screen: false,
    has_width: false,
    alphas: &[ALPHA],
    centre: |mesh| mesh.vec3(MESH_POS),
    options: &["model", "texture", "blend", "depth_test", "lit", "fog"],
    tessellate: |_, _, _, _| (),
    wgsl: include_str!("mesh/mesh.wgsl"),
    segments: None,
};

/// A corner of a triangle that faces the camera, before it is lit.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    /// From the eye.
    pub point: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub color: Vec4,
}

/// As in glTF, a model faces along its +Z.
fn axes(mesh: &Primitive) -> Mat3 {
    let forward = mesh.vec3(FORWARD).normalize_or(Vec3::Z);
    let left =
        mesh.vec3(MESH_UP).cross(forward).normalize_or(Vec3::new(forward.z, 0.0, -forward.x).normalize_or(Vec3::X));
    Mat3::from_cols(left, forward.cross(left), forward)
}

/// How far it reaches from its position, in metres.
pub(crate) fn reach(mesh: &Primitive, model: &Model) -> f32 {
    model.radius * mesh.vec3(MESH_SIZE).abs().max_element()
}

/// Adds three corners for each triangle that faces the camera.
pub(crate) fn place(mesh: &Primitive, model: &Model, view: &Viewpoint, out: &mut Vec<Placed>) {
    let (centre, size, axes) = (mesh.vec3(MESH_POS) - view.eye, mesh.vec3(MESH_SIZE), axes(mesh));
    if view.outline(centre, reach(mesh, model)).is_none() {
        return;
    }
    // A normal scales by the other two sizes, which a flat mesh has too.
    let (tint, hand) = (mesh.vec3(COLOR).extend(mesh.fields[ALPHA]), size.element_product().signum());
    let normal_scale = Vec3::new(size.y * size.z, size.z * size.x, size.x * size.y) * hand;
    for corners in &model.triangles {
        let [a, b, c] = corners.map(|corner| centre + axes * (corner.pos * size));
        if (b - a).cross(c - a).dot(view.ray_to(a)) * hand >= 0.0 {
            continue;
        }
        out.extend(corners.iter().zip([a, b, c]).map(|(corner, point)| Placed {
            point,
            normal: (axes * (corner.normal * normal_scale)).normalize_or(Vec3::Y),
            uv: Vec2::new(corner.u, corner.v),
            color: tint.clamp(Vec4::ZERO, Vec4::ONE) * corner.color.extend(corner.alpha),
        }));
    }
}

fn light_on(corner: &Placed, view: &Viewpoint) -> Vec3 {
    let sun = corner.normal.dot(view.sun).max(0.0) * (view.sun.y * 8.0 + 1.0).clamp(0.0, 1.0);
    let lamps: Vec3 = view.lamps().map(|lamp| lamp.light_at(corner.point, Some(corner.normal))).sum();
    let ambient = view.ambient * view.ambient * (ALL_ROUND + FROM_ABOVE * corner.normal.y);
    (ambient + view.sunlight * view.sunlight * (SUN * sun) + lamps).map(f32::sqrt)
}

/// Lights and projects the corners that [`place`] made.
pub(crate) fn add(mesh: &Primitive, corners: &[Placed], sheet: Option<&Sheet>, view: &Viewpoint, sink: &mut Sink) {
    let (projector, is_solid) = (Projector::new(&mesh.style, view, &Sheet::WHOLE), mesh.style.blend == Blend::Solid);
    let (start, extent) = sheet.map_or((Vec2::ZERO, Vec2::ONE), |sheet| sheet.rectangle(mesh.fields[FRAME]));
    let [soft, glow] = [SOFT, GLOW].map(|field| Wide([mesh.fields[field]; WIDTH]));
    // Two triangles fill six of the lanes.
    for pair in corners.chunks(6) {
        let wide = |value: &dyn Fn(&Placed) -> Vec3| {
            let values: [Vec3; WIDTH] = std::array::from_fn(|lane| pair.get(lane).map_or(Vec3::ZERO, value));
            let [x, y, z] = [0, 1, 2].map(|axis| Wide(values.map(|value| value[axis])));
            Wide3 { x, y, z }
        };
        let (color, point) = (wide(&|corner| corner.color.xyz()), wide(&|corner| corner.point));
        let alpha = wide(&|corner| corner.color.www()).x;
        let shade = match is_solid && mesh.style.lit {
            true => projector.shade_in(wide(&|corner| light_on(corner, view)), (color, alpha), point, soft, glow),
            false => projector.shade(color, alpha, point, soft, glow),
        };
        for (first, own) in (0..).step_by(3).zip(pair.chunks(3)) {
            if is_solid && own.iter().map(|corner| corner.color.w).sum::<f32>() < 1.5 {
                continue;
            }
            let vertex = |corner: usize| {
                let (Placed { point, uv, .. }, mut vertex) = (own[corner], shade.at(first + corner));
                vertex.color[3] = if is_solid { 1.0 } else { vertex.color[3] };
                Vertex { position: (view.clip * point.extend(1.0)).into(), uv: (start + extent * uv).into(), ..vertex }
            };
            let vertices = [0, 1, 2, 2].map(vertex);
            if bytemuck::cast_slice::<_, f32>(&vertices).iter().all(|number| number.is_finite()) {
                sink.add(vertices, own.iter().map(|corner| corner.point.dot(view.forward)).sum::<f32>() / 3.0);
            }
        }
    }
}
