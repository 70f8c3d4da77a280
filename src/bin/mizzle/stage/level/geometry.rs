//! A level's triangles, placed in the world.

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3};
use gltf::Primitive;
use mizzle::gltf_file::Document;

use super::material::Material;

/// And as many vertices, counting a mesh each time that it is placed.
pub const MAX_TRIANGLES: usize = 5_000_000;
/// Metres from the origin.
const FURTHEST: f32 = 1e6;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    position: Vec3,
    /// Zero for flat shading.
    normal: Vec3,
    uv: Vec2,
    /// sRGB.
    color: [u8; 4],
}

impl Vertex {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 4] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4];
}

#[derive(Default)]
pub struct Geometry {
    pub vertices: Vec<Vertex>,
    /// Anticlockwise as seen from the front.
    pub indices: Vec<u32>,
}

pub fn is_within_reach(position: Vec3) -> bool {
    position.abs().cmple(Vec3::splat(FURTHEST)).all()
}

impl Geometry {
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let triangles = self.indices.as_chunks::<3>().0.iter();
        triangles.map(|indices| indices.map(|index| self.vertices[index as usize].position))
    }

    pub fn for_engine(&self) -> Result<mizzle::Triangles, mizzle::Error> {
        mizzle::Triangles::new(
            self.vertices.iter().map(|vertex| vertex.position.into()).collect(),
            self.indices.clone(),
        )
    }

    pub fn add(
        &mut self,
        document: &Document,
        primitive: &Primitive,
        placing: Mat4,
        material: &Material,
    ) -> Result<()> {
        let triangles = document.triangles(primitive, placing, material.uv_set)?;
        let reader = primitive.reader(|buffer| document.buffer(buffer));
        let mut normals = reader.read_normals().into_iter().flatten();
        let mut uvs = reader.read_tex_coords(material.uv_set).into_iter().flat_map(|uvs| uvs.into_f32());
        let mut colors = reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgb_f32());
        let turn_normal = Mat3::from_mat4(placing).inverse().transpose();

        let first = self.vertices.len() as u32;
        for position in reader.read_positions().context("it has no positions")? {
            let position = placing.transform_point3(position.into());
            ensure!(is_within_reach(position), "a position is not a number, or over {FURTHEST} m away");
            let [r, g, b] = colors.next().unwrap_or([1.0; 3]).map(egui::ecolor::gamma_u8_from_linear_f32);
            self.vertices.push(Vertex {
                position,
                normal: (turn_normal * Vec3::from(normals.next().unwrap_or_default())).normalize_or_zero(),
                uv: material.uv_transform.transform_point2(uvs.next().unwrap_or_default().into()),
                color: [r, g, b, u8::MAX],
            });
        }

        self.indices.extend(triangles.into_iter().flatten().map(|corner| first + corner));
        Ok(())
    }
}
