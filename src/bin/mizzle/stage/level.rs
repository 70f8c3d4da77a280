//! An artist's own scene, from a glTF file, as triangles in the world.

mod geometry;
mod material;
mod renderer;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{Mat4, Vec3, Vec3Swizzles};
use image::RgbaImage;
use mizzle::gltf_file::{Document, check_size};
use mizzle::{SceneryKind, Triangles};

use crate::images::decode_image;
use geometry::Geometry;
use material::Material;
pub use renderer::LevelRenderer;

/// Pixels a side.
const LARGEST_TEXTURE: u32 = 2048;
/// For the buffers together, and for the textures' pixels together.
const MAX_MIB: usize = 1024;

pub struct Level {
    /// One for each material and kind.
    parts: Vec<Part>,
    /// By their number in the file.
    pictures: BTreeMap<usize, RgbaImage>,
    low: Vec3,
    high: Vec3,
    pub camera: Option<LevelCamera>,
}

struct Part {
    kind: SceneryKind,
    material: Material,
    geometry: Geometry,
}

#[derive(Clone, Copy)]
pub struct LevelCamera {
    pub eye: Vec3,
    pub forward: Vec3,
    /// Vertical, in degrees.
    pub fov: f32,
}

impl Level {
    /// `folder` holds the files that it names.
    pub fn load(bytes: &[u8], folder: &Path) -> Result<Level> {
        let read = |name: &str| crate::files::read(&folder.join(name));
        let document = Document::open(bytes, &read, MAX_MIB)?;
        let nodes = document.placed_nodes()?;
        let primitives = || {
            let meshes = nodes.iter().filter_map(|(node, placing)| Some((node.mesh()?, node, *placing)));
            meshes.flat_map(|(mesh, node, placing)| {
                mesh.primitives().map(move |primitive| (primitive, node, placing, mesh.index()))
            })
        };
        check_size(primitives().map(|(primitive, ..)| primitive), geometry::MAX_TRIANGLES)?;

        let mut parts = BTreeMap::new();
        for (primitive, node, placing, mesh) in primitives() {
            let material = primitive.material();
            let is_water =
                [node.name(), material.name()].into_iter().flatten().any(|name| name.to_lowercase().contains("water"));
            let kind = if is_water { SceneryKind::Water } else { SceneryKind::Solid };
            let new_part = || Part { kind, material: Material::of(&material), geometry: Geometry::default() };
            let part = parts.entry((material.index(), is_water)).or_insert_with(new_part);
            let added = part.geometry.add(&document, &primitive, placing, &part.material);
            added.with_context(|| format!("mesh {mesh} is damaged"))?;
        }
        let parts: Vec<Part> = parts.into_values().filter(|part| !part.geometry.indices.is_empty()).collect();
        ensure!(!parts.is_empty(), "its scene has no triangles");

        let corners = || parts.iter().flat_map(|part| part.geometry.triangles()).flatten();
        Ok(Level {
            pictures: read_pictures(&document, parts.iter().flat_map(|part| part.material.pictures()).collect())?,
            low: corners().fold(Vec3::MAX, Vec3::min),
            high: corners().fold(Vec3::MIN, Vec3::max),
            camera: nodes.iter().find_map(|(node, placing)| camera_of(node, *placing)),
            parts,
        })
    }

    /// For the engine.
    pub fn triangles(&self) -> Result<Vec<(Triangles, SceneryKind)>, mizzle::Error> {
        self.parts.iter().map(|part| Ok((part.geometry.for_engine()?, part.kind))).collect()
    }

    /// A place to stand, as seen from above: the world's origin if the level lies about it.
    pub fn start(&self) -> Vec3 {
        let holds_origin = self.low.xz().max_element() <= 0.0 && self.high.xz().min_element() >= 0.0;
        if holds_origin { Vec3::ZERO } else { self.low.midpoint(self.high) }
    }
}

fn read_pictures(document: &Document, wanted: BTreeSet<usize>) -> Result<BTreeMap<usize, RgbaImage>> {
    let (mut pictures, mut total) = (BTreeMap::new(), 0);
    for number in wanted {
        let picture = decode_image(&document.image(number)?, None, LARGEST_TEXTURE)
            .with_context(|| format!("image {number} cannot be read"))?;
        total += picture.len();
        ensure!(total <= MAX_MIB << 20, "its textures are over the limit of {MAX_MIB} MiB");
        pictures.insert(number, picture);
    }
    Ok(pictures)
}

fn camera_of(node: &gltf::Node, placing: Mat4) -> Option<LevelCamera> {
    let camera = node.camera()?;
    let gltf::camera::Projection::Perspective(lens) = camera.projection() else { return None };
    let forward = placing.transform_vector3(Vec3::NEG_Z).try_normalize()?;
    let eye = placing.transform_point3(Vec3::ZERO);
    geometry::is_within_reach(eye).then(|| LevelCamera {
        eye,
        forward,
        fov: lens.yfov().to_degrees().clamp(1.0, 150.0),
    })
}
