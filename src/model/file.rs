//! Reads a glTF file as one model: the triangles of its scene, with their base colours, textures and vertex colours.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use glam::{Affine2, Mat3, Mat4, Vec2, Vec3, Vec4};

use super::{MAX_TRIANGLES, Model, ModelCorner};
use crate::gltf_file::{Document, check_size};
use crate::limits::Limits;
use crate::pack::Pack;
use crate::srgb::to_srgb;
use crate::texture::{self, Texture};

pub(crate) const MAX_FILE_MIB: usize = 32;
/// Pixels a side.
const LARGEST_TEXTURE: u32 = 4096;
const MAX_TEXTURES: usize = 8;

/// One primitive's triangles, and the number of its image.
type Part = (Vec<[ModelCorner; 3]>, Option<usize>);

/// `path` is within `assets/`.
pub(crate) fn load(path: &str, bytes: &[u8], pack: &Pack, limits: &Limits) -> Result<Model, String> {
    if !matches!(path.rsplit('.').next().map(str::to_lowercase).as_deref(), Some("glb" | "gltf")) {
        return Err("a model must be glTF: export it as a .glb or .gltf file".into());
    }
    let folder = path.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder);
    let read = |name: &str| pack.read(&beside(folder, name), MAX_FILE_MIB << 20);
    let read_all = || {
        let document = Document::open(bytes, &read, MAX_FILE_MIB)?;
        let parts = read_parts(&document)?;
        let mut textures = BTreeMap::new();
        for image in parts.iter().filter_map(|part| part.1) {
            let has_room = textures.len() < MAX_TEXTURES;
            if let Entry::Vacant(entry) = textures.entry(image) {
                anyhow::ensure!(has_room, "it has more than {MAX_TEXTURES} textures");
                entry.insert(
                    read_texture(path, &document.image(image)?, limits).with_context(|| format!("image {image}"))?,
                );
            }
        }
        Ok((parts, textures))
    };
    let (mut parts, mut textures) = read_all().map_err(|error: anyhow::Error| format!("{error:#}"))?;
    // A mesh is one draw, with one texture. Several are baked into the corners' colours.
    let is_shared = parts.iter().all(|part| part.1 == parts[0].1);
    for (triangles, image) in parts.iter_mut().filter(|_| !is_shared) {
        let Some(texture) = image.and_then(|image| textures.get(&image)) else { continue };
        for corner in triangles.as_flattened_mut() {
            let texel = Vec4::from(texture.sample(Vec2::new(corner.u, corner.v), Vec2::ZERO).map(f32::from)) / 255.0;
            (corner.color, corner.alpha) = (corner.color * texel.truncate(), corner.alpha * texel.w);
        }
    }
    let texture = textures.pop_first().filter(|_| is_shared).map(|(_, texture)| texture);
    Model::new(path, parts.into_iter().flat_map(|part| part.0).collect(), texture)
}

/// The path in the pack of a file that a model in `folder` names.
fn beside(folder: &str, name: &str) -> String {
    let mut parts = vec!["assets"];
    for part in folder.split(['/', '\\']).chain(name.split('/')).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.len() > 1 { _ = parts.pop() } else { parts.push(part) }
    }
    parts.join("/")
}

fn read_texture(path: &str, bytes: &[u8], limits: &Limits) -> Result<Arc<Texture>> {
    let limits = Limits { texture_size: limits.texture_size.min(LARGEST_TEXTURE), ..limits.clone() };
    let texture = texture::measure(path, bytes, &limits).and_then(|_| Texture::repeating(path, bytes));
    texture.map(Arc::new).map_err(|why| anyhow!(why))
}

fn read_parts(document: &Document) -> Result<Vec<Part>> {
    let nodes = document.placed_nodes()?;
    let primitives = || {
        let meshes = nodes.iter().filter_map(|(node, placing)| Some((node.mesh()?, *placing)));
        meshes.flat_map(|(mesh, placing)| mesh.primitives().map(move |primitive| (primitive, placing, mesh.index())))
    };
    check_size(primitives().map(|(primitive, ..)| primitive), 3 * MAX_TRIANGLES)
        .map_err(|_| anyhow!("it is over the limit of {MAX_TRIANGLES} triangles"))?;
    let read = |(primitive, placing, mesh)| {
        read_part(document, &primitive, placing).with_context(|| format!("mesh {mesh} is damaged"))
    };
    primitives().map(read).collect()
}

fn read_part(document: &Document, primitive: &gltf::Primitive, placing: Mat4) -> Result<Part> {
    let material = primitive.material();
    let surface = material.pbr_metallic_roughness();
    let map = surface.base_color_texture();
    let transform = map.as_ref().and_then(|map| map.texture_transform());
    let uv_set = transform
        .as_ref()
        .and_then(|transform| transform.tex_coord())
        .or(map.as_ref().map(|map| map.tex_coord()))
        .unwrap_or(0);
    let to_uv = transform.map_or(Affine2::IDENTITY, |transform| {
        Affine2::from_scale_angle_translation(
            transform.scale().into(),
            -transform.rotation(),
            transform.offset().into(),
        )
    });
    let triangles = document.triangles(primitive, placing, uv_set)?;

    let reader = primitive.reader(|buffer| document.buffer(buffer));
    let mut normals = reader.read_normals().into_iter().flatten();
    let mut uvs = reader.read_tex_coords(uv_set).into_iter().flat_map(|uvs| uvs.into_f32());
    let mut colors = reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgba_f32());
    let turn_normal = Mat3::from_mat4(placing).inverse().transpose();
    let corner = |pos: [f32; 3]| {
        let color = Vec4::from(surface.base_color_factor()) * colors.next().map_or(Vec4::ONE, Vec4::from);
        let uv = to_uv.transform_point2(uvs.next().unwrap_or_default().into());
        ModelCorner {
            pos: placing.transform_point3(pos.into()),
            normal: (turn_normal * Vec3::from(normals.next().unwrap_or_default())).normalize_or_zero(),
            color: color.truncate().clamp(Vec3::ZERO, Vec3::ONE).map(to_srgb),
            alpha: if material.alpha_mode() == gltf::material::AlphaMode::Opaque { 1.0 } else { color.w },
            u: uv.x,
            v: uv.y,
        }
    };
    let corners: Vec<ModelCorner> = reader.read_positions().into_iter().flatten().map(corner).collect();
    let fronts = triangles.iter().map(|triangle| triangle.map(|index| corners[index as usize]));
    let back = |[a, b, c]: [ModelCorner; 3]| [a, c, b].map(|corner| ModelCorner { normal: -corner.normal, ..corner });
    let backs = fronts.clone().filter(|_| material.double_sided()).map(back);
    Ok((fronts.chain(backs).collect(), map.map(|map| map.texture().source().index())))
}
