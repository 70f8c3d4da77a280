//! Reads a binary glTF file's triangles and their colours.

use anyhow::{Context, Result};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    color: [f32; 3],
}

/// Every three vertices are a triangle.
#[derive(Default)]
pub struct Level {
    pub solid: Vec<Vertex>,
    pub water: Vec<Vertex>,
}

pub fn read(path: &str) -> Result<Level> {
    let file = gltf::Gltf::open(path)?;
    let mut level = Level::default();
    let mut nodes: Vec<_> =
        file.scenes().take(1).flat_map(|scene| scene.nodes()).map(|node| (node, Mat4::IDENTITY)).collect();
    while let Some((node, parent)) = nodes.pop() {
        let placing = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        nodes.extend(node.children().map(|child| (child, placing)));
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let (reader, material) = (primitive.reader(|_| file.blob.as_deref()), primitive.material());
            let positions: Vec<_> = reader.read_positions().context("a mesh has no positions in the file")?.collect();
            let colors: Vec<_> = reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgb_f32()).collect();
            let tint = Vec3::from_slice(&material.pbr_metallic_roughness().base_color_factor());
            let vertex = |index: u32| Vertex {
                position: placing.transform_point3(positions[index as usize].into()).into(),
                color: (tint * colors.get(index as usize).map_or(Vec3::ONE, |&color| color.into())).into(),
            };
            let list = if material.name() == Some("water") { &mut level.water } else { &mut level.solid };
            match reader.read_indices() {
                Some(indices) => list.extend(indices.into_u32().map(vertex)),
                None => list.extend((0..positions.len() as u32).map(vertex)),
            }
        }
    }
    Ok(level)
}
