//! A frame as triangles, for any renderer.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};

use super::{MOST_PRIMITIVES, Primitives, geometry};
use crate::frame::Frame;
use crate::primitive::field::FRAME;
use crate::primitive::{Blend, Kind, Primitive};
use crate::texture::{Sheet, Texture};

/// A corner of a triangle, already projected, lit and fogged.
///
/// One shader draws them all:
///
/// ```glsl
/// vec4 texel = texture(picture, uv);          // white where the batch has no texture
/// vec3 rgb = texel.rgb * color.rgb + haze;    // sRGB: convert it if the target is linear
/// float alpha = texel.a * color.a;
/// out_color = vec4(rgb * alpha, alpha);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In the clip space of the view's projection.
    pub position: [f32; 4],
    /// (0, 0) is the texture's top left.
    pub uv: [f32; 2],
    /// sRGB, with straight alpha.
    pub color: [f32; 4],
    /// The fog's part of the colour.
    pub haze: [f32; 3],
    /// Metres over which to fade into the scenery, or 0. A host may ignore it.
    pub soft: f32,
}

/// Triangles that are drawn alike. Cull neither side, and write no depth.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// A range of [`Mesh::indices`].
    pub indices: Range<u32>,
    /// `None` stands for plain white.
    pub texture: Option<Arc<Texture>>,
    /// How it joins the picture.
    pub blend: Blend,
    /// Whether the scenery hides it.
    pub depth_test: bool,
    pub(crate) soft: bool,
}

/// The triangles of a frame, from [`Frame::tessellate`].
///
/// Keep one for each set of uploaded textures. Besides reusing its memory, it remembers which
/// textures it has handed out, and reports only the changes.
#[derive(Debug, Default)]
pub struct Mesh {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    pub(crate) batches: Vec<Batch>,
    new_textures: Vec<Arc<Texture>>,
    freed_textures: Vec<u64>,
    known_textures: BTreeMap<u64, Weak<Texture>>,
    primitives: Primitives,
}

impl Frame {
    /// Replaces the contents of `mesh` with this frame's triangles.
    pub fn tessellate(&self, mesh: &mut Mesh) {
        mesh.clear();
        let share = self.share_within(MOST_PRIMITIVES, 0..self.draws.len());
        (0..self.draws.len()).for_each(|draw| mesh.add(self, draw, share));

        let gone = mesh.known_textures.extract_if(.., |_, texture| texture.strong_count() == 0);
        mesh.freed_textures.extend(gone.map(|(id, _)| id));
        for texture in mesh.batches.iter().filter_map(|batch| batch.texture.as_ref()) {
            if mesh.known_textures.insert(texture.id(), Arc::downgrade(texture)).is_none() {
                mesh.new_textures.push(texture.clone());
            }
        }
    }
}

impl Mesh {
    /// The corners.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Three for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// In the order to draw them.
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// Textures to upload before drawing, which this mesh has not used before.
    pub fn new_textures(&self) -> &[Arc<Texture>] {
        &self.new_textures
    }

    /// The ids of textures that will never be used again.
    pub fn freed_textures(&self) -> &[u64] {
        &self.freed_textures
    }

    /// For a host that has lost its device: the next frame reports every texture as new.
    pub fn forget_textures(&mut self) {
        self.known_textures.clear();
    }

    pub(crate) fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.batches.clear();
        self.new_textures.clear();
        self.freed_textures.clear();
    }

    /// Adds one of the frame's draws, with `share` of its particles.
    pub(crate) fn add(&mut self, frame: &Frame, draw: usize, share: f32) {
        let Mesh { vertices, indices, batches, primitives, .. } = self;
        let source = &frame.draws[draw].source;
        primitives.stream(frame, draw, share, |primitive| {
            let Primitive { style, fields } = primitive;
            let texture = source
                .texture(style)
                .map(|texture| if style.is_tiled() { texture.tile(fields[FRAME]) } else { texture });
            let texture = texture.or_else(|| (style.kind == Kind::Line).then(Texture::line_edges));
            let start = indices.len() as u32;
            geometry::build(
                primitive,
                texture.map_or(&Sheet::WHOLE, |texture| &texture.sheet),
                &frame.view,
                vertices,
                indices,
            );
            let end = indices.len() as u32;

            let id = |texture: Option<&Arc<Texture>>| texture.map(|texture| texture.id());
            let look = (id(texture), style.blend, style.depth_test, style.soft);
            match batches.last_mut() {
                _ if start == end => {}
                Some(last) if (id(last.texture.as_ref()), last.blend, last.depth_test, last.soft) == look => {
                    last.indices.end = end
                }
                _ => batches.push(Batch {
                    indices: start..end,
                    texture: texture.cloned(),
                    blend: look.1,
                    depth_test: look.2,
                    soft: look.3,
                }),
            }
        });
    }
}
