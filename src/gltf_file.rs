//! A glTF file and the files that it names. The gltf crate panics on much that is damaged, so that is checked here.
//!
//! It is public for the `mizzle` program alone, and may change in any release.

#![allow(missing_docs, missing_debug_implementations, reason = "it is not part of the documented interface")]

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use glam::Mat4;
use gltf::accessor::DataType::{F32, U8, U16, U32};
use gltf::accessor::{DataType, Dimensions};
use gltf::json::validation::Checked::Valid;
use gltf::mesh::Mode;
use gltf::{Accessor, Glb, Node, Primitive, Semantic, buffer, json};

/// Reads a file that it names.
pub type Reader<'a> = &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>;

pub struct Document<'a> {
    gltf: gltf::Document,
    buffers: Vec<Vec<u8>>,
    read: Reader<'a>,
}

impl<'a> Document<'a> {
    /// `most_mib` is for its buffers together.
    pub fn open(bytes: &[u8], read: Reader<'a>, most_mib: usize) -> Result<Document<'a>> {
        let (root, mut blob) = parse(bytes)?;
        let gltf = validate(root)?;
        let mut buffers = Vec::new();
        let mut total = 0;
        for buffer in gltf.buffers() {
            let data = match buffer.source() {
                buffer::Source::Bin => blob.take().context("its binary part is missing")?,
                buffer::Source::Uri(uri) => read_uri(uri, read)?,
            };
            ensure!(data.len() >= buffer.length(), "buffer {} is cut short", buffer.index());
            total += data.len();
            ensure!(total <= most_mib << 20, "its buffers are over the limit of {most_mib} MiB");
            buffers.push(data);
        }
        for view in gltf.views() {
            let fits = view.offset().saturating_add(view.length()) <= view.buffer().length();
            ensure!(fits, "buffer view {} reaches past its buffer", view.index());
        }
        Ok(Document { gltf, buffers, read })
    }

    pub fn buffer(&self, buffer: gltf::Buffer) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(Vec::as_slice)
    }

    /// Each node of its scene, and where that is in the world.
    pub fn placed_nodes(&self) -> Result<Vec<(Node<'_>, Mat4)>> {
        let mut scenes = self.gltf.default_scene().into_iter().chain(self.gltf.scenes());
        let scene = scenes.find(|scene| scene.nodes().len() > 0).context("it has no scene with anything in it")?;
        let mut placed: Vec<_> = scene.nodes().map(|node| place(node, Mat4::IDENTITY)).collect();
        let mut seen = BTreeSet::new();
        let mut next = 0;
        while let Some((node, placing)) = placed.get(next).cloned() {
            ensure!(seen.insert(node.index()), "node {} is in the scene twice, or inside itself", node.index());
            placed.extend(node.children().map(|child| place(child, placing)));
            next += 1;
        }
        Ok(placed)
    }

    /// The file of one of its images.
    pub fn image(&self, number: usize) -> Result<Vec<u8>> {
        match self.gltf.images().nth(number).context("an image is missing")?.source() {
            gltf::image::Source::Uri { uri, .. } => read_uri(uri, self.read),
            gltf::image::Source::View { view, .. } => {
                Ok(self.buffers[view.buffer().index()][view.offset()..][..view.length()].to_vec())
            }
        }
    }

    /// Each names three of the primitive's vertices, anticlockwise from its front once it has been placed. It also checks
    /// the accessors, so call it before reading them.
    pub fn triangles(&self, primitive: &Primitive, placing: Mat4, uv_set: u32) -> Result<Vec<[u32; 3]>> {
        check_accessors(primitive, uv_set)?;
        let reader = primitive.reader(|buffer| self.buffer(buffer));
        let count = reader.read_positions().context("it has no positions")?.len() as u32;
        let corners: Vec<u32> = match reader.read_indices() {
            Some(indices) => indices.into_u32().collect(),
            None => (0..count).collect(),
        };
        ensure!(corners.iter().all(|&corner| corner < count), "a triangle names a vertex that is missing");
        let mut triangles = join(&corners, primitive.mode());
        if placing.determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        Ok(triangles)
    }
}

fn place(node: Node, parent: Mat4) -> (Node, Mat4) {
    let placing = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
    (node, placing)
}

/// The JSON, and the binary part.
fn parse(bytes: &[u8]) -> Result<(json::Root, Option<Vec<u8>>)> {
    const DAMAGED: &str = "it is damaged, or not glTF 2";
    const HEADER: usize = 12;
    if let [b'g', b'l', b'T', b'F', version, _, _, _, a, b, c, d, ..] = *bytes {
        ensure!(version == 2, "it is glTF {version}, and only glTF 2 can be read");
        let length = u32::from_le_bytes([a, b, c, d]) as usize;
        ensure!(
            (HEADER..=bytes.len()).contains(&length),
            "it is cut short or damaged: it should be {length} bytes long"
        );
    }
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    let binary = bytes.starts_with(b"glTF").then(|| Glb::from_slice(bytes)).transpose().context(DAMAGED)?;
    let text = binary.as_ref().map_or(bytes, |binary| &binary.json);
    let mut root: serde_json::Value = serde_json::from_slice(text).context(DAMAGED)?;
    // glTF lets a scene leave its nodes out, and the crate does not.
    let scenes = root.get_mut("scenes").and_then(|scenes| scenes.as_array_mut()).into_iter().flatten();
    for scene in scenes.filter_map(|scene| scene.as_object_mut()) {
        scene.entry("nodes").or_insert(serde_json::json!([]));
    }
    Ok((serde_json::from_value(root).context(DAMAGED)?, binary.and_then(|binary| binary.bin).map(Into::into)))
}

fn validate(mut root: json::Root) -> Result<gltf::Document> {
    // Neither its lights nor its motion are used.
    root.extensions_required.retain(|name| name != "KHR_lights_punctual");
    root.animations.clear();
    // Nor are the bounds used, which some exporters leave out.
    for accessor in &mut root.accessors {
        accessor.min = Some([0; 3].into());
        accessor.max = Some([0; 3].into());
    }
    let is_known = |name: &&String| json::extensions::ENABLED_EXTENSIONS.contains(&name.as_str());
    if let Some(extension) = root.extensions_required.iter().find(|name| !is_known(name)) {
        bail!("it needs the extension {extension}, which is not supported: export it without that");
    }
    for (number, mesh) in root.meshes.iter().enumerate() {
        let mut accessors = mesh.primitives.iter().flat_map(|primitive| primitive.attributes.values());
        ensure!(accessors.all(|index| root.get(*index).is_some()), "mesh {number} names an accessor that is missing");
    }
    for (number, image) in root.images.iter().enumerate() {
        let is_whole = if image.buffer_view.is_some() { image.mime_type.is_some() } else { image.uri.is_some() };
        ensure!(is_whole, "image {number} has no `uri`, or no `mimeType` for its buffer view");
    }
    for (number, camera) in root.cameras.iter().enumerate() {
        let is_perspective = camera.type_ == Valid(json::camera::Type::Perspective);
        let has_lens = if is_perspective { camera.perspective.is_some() } else { camera.orthographic.is_some() };
        ensure!(has_lens, "camera {number} is not of the type that it names");
    }
    match gltf::Document::from_json(root) {
        Err(gltf::Error::Validation(faults)) if !faults.is_empty() => {
            bail!("{} is damaged: {}", faults[0].0, faults[0].1)
        }
        result => Ok(result?),
    }
}

fn read_uri(uri: &str, read: Reader) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let decoded =
            data.split_once(";base64,").and_then(|(_, text)| base64::prelude::BASE64_STANDARD.decode(text).ok());
        return decoded.context("its embedded data is damaged");
    }
    let name = urlencoding::decode(uri).unwrap_or(uri.into()).replace('\\', "/");
    read(&name).with_context(|| format!("it needs {name}, which cannot be read"))
}

/// That it holds what is expected, and lies within its views.
fn check_accessor(accessor: &Accessor, dimensions: &[Dimensions], types: &[DataType]) -> Result<()> {
    let number = accessor.index();
    let is_expected = dimensions.contains(&accessor.dimensions()) && types.contains(&accessor.data_type());
    ensure!(is_expected, "accessor {number} has the wrong type");
    let fits = |view: buffer::View, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let last = count.saturating_sub(1).saturating_mul(stride).saturating_add(offset);
        count > 0 && stride >= size && last.saturating_add(size) <= view.length()
    };
    let size = accessor.size();
    let dense_fits = accessor.view().is_none_or(|view| fits(view, accessor.offset(), accessor.count(), size));
    let sparse_fits = accessor.sparse().is_none_or(|sparse| {
        let (indices, values) = (sparse.indices(), sparse.values());
        fits(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
            && fits(values.view(), values.offset(), sparse.count(), size)
    });
    ensure!(dense_fits && sparse_fits, "accessor {number} is empty, or reaches past its buffer view");
    Ok(())
}

/// Refuses more than `most` triangles or vertices, before any of it is read.
pub fn check_size<'a>(primitives: impl Iterator<Item = Primitive<'a>>, most: usize) -> Result<()> {
    let mut vertices: usize = 0;
    let mut triangles: usize = 0;
    for primitive in primitives {
        let positions = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
        let corners = primitive.indices().map_or(positions, |indices| indices.count());
        vertices = vertices.saturating_add(positions.max(1));
        triangles = triangles.saturating_add(if primitive.mode() == Mode::Triangles { corners / 3 } else { corners });
        ensure!(vertices.max(triangles) <= most, "it is over the limit of {most} triangles or vertices");
    }
    Ok(())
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
