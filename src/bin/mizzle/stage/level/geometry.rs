//! A level's triangles, placed in the world.

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3};
use gltf::accessor::DataType::{F32, U8, U16, U32};
use gltf::accessor::Dimensions;
use gltf::mesh::Mode;
use gltf::{Primitive, Semantic};

use super::document::{Document, check_accessor};
use super::material::Material;

/// And as many vertices, counting a mesh each time that it is placed.
const MAX_TRIANGLES: usize = 5_000_000;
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

/// Refuses a level that is too large, before any of it is read.
pub fn check_size<'a>(primitives: impl Iterator<Item = Primitive<'a>>) -> Result<()> {
    let mut vertices: usize = 0;
    let mut triangles: usize = 0;
    for primitive in primitives {
        let positions = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
        let corners = primitive.indices().map_or(positions, |indices| indices.count());
        vertices = vertices.saturating_add(positions.max(1));
        triangles = triangles.saturating_add(if primitive.mode() == Mode::Triangles { corners / 3 } else { corners });
        ensure!(
            vertices.max(triangles) <= MAX_TRIANGLES,
            "it is over the limit of {MAX_TRIANGLES} triangles or vertices"
        );
    }
    Ok(())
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
        check_accessors(primitive, material.uv_set)?;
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

        let count = self.vertices.len() as u32 - first;
        let corners: Vec<u32> = match reader.read_indices() {
            Some(indices) => indices.into_u32().collect(),
            None => (0..count).collect(),
        };
        ensure!(corners.iter().all(|&corner| corner < count), "a triangle names a vertex that is missing");
        let is_mirrored = placing.determinant() < 0.0;
        for [a, b, c] in join(&corners, primitive.mode()) {
            self.indices.extend(if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| first + corner));
        }
        Ok(())
    }
}

fn check_accessors(primitive: &Primitive, uv_set: u32) -> Result<()> {
    let expected = [
        (primitive.get(&Semantic::Positions), &[Dimensions::Vec3][..], &[F32][..]),
        (primitive.get(&Semantic::Normals), &[Dimensions::Vec3], &[F32]),
        (primitive.get(&Semantic::TexCoords(uv_set)), &[Dimensions::Vec2], &[U8, U16, F32]),
        (primitive.get(&Semantic::Colors(0)), &[Dimensions::Vec3, Dimensions::Vec4], &[U8, U16, F32]),
        (primitive.indices(), &[Dimensions::Scalar], &[U8, U16, U32]),
    ];
    for (accessor, dimensions, types) in expected {
        accessor.map_or(Ok(()), |accessor| check_accessor(&accessor, dimensions, types))?;
    }
    Ok(())
}

/// Points and lines make none.
fn join(corners: &[u32], mode: Mode) -> Vec<[u32; 3]> {
    let threes = corners.array_windows::<3>();
    match mode {
        Mode::Triangles => corners.as_chunks().0.to_vec(),
        Mode::TriangleFan => threes.map(|&[_, b, c]| [corners[0], b, c]).collect(),
        Mode::TriangleStrip => {
            threes.enumerate().map(|(number, &[a, b, c])| if number % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
        }
        _ => Vec::new(),
    }
}
