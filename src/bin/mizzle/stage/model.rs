//! Flat-shaded triangles, and the few shapes that the stage is made of.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::gpu::Pipeline;

/// How `stage.wgsl` shades a triangle.
#[derive(Clone, Copy)]
pub enum Shading {
    Plain,
    Glowing,
    /// Its vertices are moved to where the figure stands.
    Figure,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    normal: [f32; 3],
    color: [f32; 3],
    shading: f32,
}

/// One of the stage's pipelines, changed to draw a [`Model`].
pub fn for_models<'a>(fragment: &'a str, stage: &Pipeline<'a>) -> Pipeline<'a> {
    const ATTRIBUTES: [wgpu::VertexAttribute; 3] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4];
    let vertices = Some((size_of::<Vertex>(), &ATTRIBUTES[..]));
    Pipeline { vertex: "solid", fragment, vertices, cull: Some(wgpu::Face::Back), ..stage.clone() }
}

#[derive(Clone, Copy)]
pub struct Paint(pub Vec3, pub Shading);

#[derive(Default)]
pub struct Model {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// How many of the indices, from the first, are the ground's.
    pub ground_indices: u32,
    /// The indices of the pavilion and the tree.
    pub shelters: std::ops::Range<u32>,
}

/// A number in 0..1 that depends only on its arguments.
pub fn scatter(a: u32, b: u32) -> f32 {
    let bits = (a.wrapping_mul(0x9E37_79B9) ^ b.wrapping_mul(0x85EB_CA6B)).wrapping_add(0x1234_5677);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x2C1B_3C6D);
    ((bits ^ (bits >> 13)).wrapping_mul(0x297A_2D39) >> 8) as f32 / 16_777_216.0
}

impl Model {
    /// Water out to the horizon.
    pub fn sea(height: f32) -> Model {
        let mut model = Model::default();
        let corners =
            [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(x, z)| Vec3::new(x * 3e3, height, z * 3e3));
        model.face(corners, Paint(Vec3::new(0.16, 0.36, 0.46), Shading::Plain));
        model
    }

    /// Those of a range of its indices, for the engine.
    pub fn triangles(&self, indices: std::ops::Range<u32>) -> Result<mizzle::Triangles, mizzle::Error> {
        let corners = self.indices[indices.start as usize..indices.end as usize].iter();
        mizzle::Triangles::new(corners.map(|&index| self.vertices[index as usize].position).collect(), Vec::new())
    }

    /// Its corners go anticlockwise as seen from outside.
    fn face(&mut self, corners: [Vec3; 4], paint: Paint) {
        self.polygon(&corners, (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or(Vec3::Y), paint);
    }

    /// A triangle with two sides, lit as the ground is.
    pub fn leaf(&mut self, [a, b, c]: [Vec3; 3], paint: Paint) {
        self.polygon(&[a, b, c], Vec3::Y, paint);
        self.polygon(&[b, a, c], Vec3::Y, paint);
    }

    fn polygon(&mut self, corners: &[Vec3], normal: Vec3, Paint(color, shading): Paint) {
        let first = self.vertices.len() as u32;
        let vertex = |corner: &Vec3| Vertex {
            position: (*corner).into(),
            normal: normal.into(),
            color: color.into(),
            shading: shading as u8 as f32,
        };
        self.vertices.extend(corners.iter().map(vertex));
        self.indices.extend((2..corners.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]));
    }

    /// Joins rings of `sides` corners, each a centre and a radius. `stretch` widens them along x.
    pub fn loft(&mut self, rings: &[(Vec3, f32)], sides: u32, stretch: f32, roughness: f32, paint: Paint) {
        let salt = rings[0].0.x.to_bits() ^ rings[0].0.z.to_bits().rotate_left(7);
        let corner = |ring: usize, side: u32| {
            let (side, (centre, radius)) = (side % sides, rings[ring]);
            let jolt = |axis: u32| (scatter(salt.wrapping_add(axis), ring as u32 * 64 + side) - 0.5) * roughness;
            let angle = (side as f32 + 0.5 + jolt(0)) * TAU / sides as f32;
            centre + Vec3::new(angle.sin() * stretch, jolt(1), angle.cos()) * radius * (1.0 + jolt(2))
        };
        for ring in 1..rings.len() {
            for side in 0..sides {
                let corners =
                    [corner(ring - 1, side), corner(ring - 1, side + 1), corner(ring, side + 1), corner(ring, side)];
                let shade = 1.0 + (scatter(salt, ring as u32 * 977 + side) - 0.5) * roughness * 0.45;
                self.face(corners, Paint(paint.0 * shade, paint.1));
            }
        }
    }

    /// An upright box that stands on `base`.
    pub fn block(&mut self, base: Vec3, size: Vec3, paint: Paint) {
        let (top, radius) = (base + Vec3::Y * size.y, size.z * std::f32::consts::FRAC_1_SQRT_2);
        self.loft(&[(base, 0.0), (base, radius), (top, radius), (top, 0.0)], 4, size.x / size.z, 0.0, paint);
    }

    /// A rough ball.
    pub fn blob(&mut self, centre: Vec3, radius: f32, height: f32, roughness: f32, paint: Paint) {
        let rings = [0, 1, 2, 3, 4, 5].map(|ring| {
            let (sin, cos) = (ring as f32 * TAU / 10.0).sin_cos();
            (centre - Vec3::Y * cos * height, sin.max(0.0) * radius)
        });
        self.loft(&rings, 9, 1.0, roughness, paint);
    }

    /// Ground with a vertex every metre over `cells` about the origin, thinning out to the horizon.
    pub fn terrain(&mut self, cells: [u32; 2], height: impl Fn(f32, f32) -> f32) {
        const MAX_CELLS: u32 = 512;
        const HORIZON: f32 = 3000.0;
        let [columns, rows] = cells.map(|cells| {
            let (half, steps) = (cells as f32 / 2.0, cells.clamp(1, MAX_CELLS));
            let beyond: Vec<f32> = std::iter::successors(Some(1.0), |far| Some(far * 1.22 + 1.0))
                .take_while(|far| *far < HORIZON)
                .collect();
            let within = (0..=steps).map(|step| step as f32 * cells as f32 / steps as f32 - half);
            beyond
                .iter()
                .rev()
                .map(|far| -half - far)
                .chain(within)
                .chain(beyond.iter().map(|far| half + far))
                .collect::<Vec<f32>>()
        });
        let first = self.vertices.len() as u32;
        for at in rows.iter().flat_map(|&z| columns.iter().map(move |&x| Vec3::new(x, 0.0, z))) {
            let rise = |along: Vec3| height((at + along).x, (at + along).z) - height((at - along).x, (at - along).z);
            let normal = Vec3::new(-rise(Vec3::X / 2.0), 1.0, -rise(Vec3::Z / 2.0)).normalize();
            let position = at.with_y(height(at.x, at.z)).into();
            self.vertices.push(Vertex { position, normal: normal.into(), color: [1.0; 3], shading: 0.0 });
        }
        let width = columns.len() as u32;
        for corner in
            (0..rows.len() as u32 - 1).flat_map(|row| (0..width - 1).map(move |column| first + row * width + column))
        {
            self.indices.extend([corner, corner + width, corner + 1, corner + 1, corner + width, corner + width + 1]);
        }
        self.ground_indices = self.indices.len() as u32;
    }
}
