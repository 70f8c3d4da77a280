//! Triangles for a renderer with no shaders.

mod clipping;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4Swizzles};

use super::mesh::{Batch, Mesh};
use crate::frame::Frame;
use crate::primitive::Blend;
use crate::recycle::recycle;
use crate::texture::Texture;
use clipping::{Corner, Polygon};

/// The most tiles that repeating textures are cut into for one frame. The rest are left out.
const MAX_TILES: u32 = 1 << 17;

/// A corner on the screen, laid out as SDL 2's `SDL_Vertex` is. Multiply its colour by the texel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PixelVertex {
    /// Physical pixels from the view's top left corner.
    pub position: [f32; 2],
    /// sRGB, with straight alpha.
    pub color: [u8; 4],
    /// Within 0..1.
    pub uv: [f32; 2],
}

/// Triangles of a [`PixelMesh`] that are drawn alike.
///
/// | Blend | Source factor | Target factor |
/// |---|---|---|
/// | Alpha | `SRC_ALPHA` | `ONE_MINUS_SRC_ALPHA` |
/// | Add | `SRC_ALPHA` | `ONE` |
/// | Multiply | `DST_COLOR` | `ONE_MINUS_SRC_ALPHA` |
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PixelBatch {
    /// A range of [`PixelMesh::vertices`], of at most 65,535.
    pub vertices: Range<u32>,
    /// A range of [`PixelMesh::indices`], which count from the first of those.
    pub indices: Range<u32>,
    /// `None` stands for plain white. It never needs to repeat.
    pub texture: Option<Arc<Texture>>,
    /// How it joins the image.
    pub blend: Blend,
    /// Whether the scenery hides it, in a host that has depth.
    pub depth_test: bool,
}

/// The triangles of a frame, cut to the view and in pixels, from [`Frame::tessellate_in_pixels`]. Keep it, as a [`Mesh`].
#[derive(Debug, Default)]
pub struct PixelMesh {
    vertices: Vec<PixelVertex>,
    depths: Vec<[f32; 2]>,
    indices: Vec<u16>,
    batches: Vec<PixelBatch>,
    size: Vec2,
    tiles: u32,
    /// It also keeps track of the textures.
    whole: Mesh,
}

impl Frame {
    /// Replaces the contents of `mesh` with this frame's triangles, for SDL's renderer, Direct3D 9 and their like.
    pub fn tessellate_in_pixels(&self, mesh: &mut PixelMesh) {
        let mut whole = std::mem::take(&mut mesh.whole);
        whole.make(self);
        // No blend factor can multiply by both the target and an alpha.
        for batch in whole.batches.iter_mut().filter(|batch| batch.blend == Blend::Multiply) {
            batch.texture = batch.texture.as_ref().map(|texture| texture.premultiplied().clone());
        }
        whole.note_textures(self);

        recycle(&mut mesh.vertices);
        recycle(&mut mesh.depths);
        recycle(&mut mesh.indices);
        mesh.batches.clear();
        mesh.size = self.view.size;
        mesh.tiles = 0;
        for batch in whole.batches() {
            mesh.open(batch);
            // A mesh is made of quads, each of four vertices in a row.
            for quad in whole.indices[batch.indices.start as usize..batch.indices.end as usize].chunks(6) {
                let first = quad.iter().min().map_or(0, |&first| first as usize);
                mesh.add_quad([0, 1, 3, 2].map(|corner| Corner::of(&whole.vertices[first + corner])), batch);
            }
        }
        mesh.batches.retain(|batch| !batch.indices.is_empty());
        mesh.whole = whole;
    }
}

impl PixelMesh {
    /// The corners.
    pub fn vertices(&self) -> &[PixelVertex] {
        &self.vertices
    }

    /// For each corner, its z after the projection and the reciprocal of its w, as Direct3D's `XYZRHW` has them.
    pub fn depths(&self) -> &[[f32; 2]] {
        &self.depths
    }

    /// Three for each triangle.
    pub fn indices(&self) -> &[u16] {
        &self.indices
    }

    /// In the order to draw them.
    pub fn batches(&self) -> &[PixelBatch] {
        &self.batches
    }

    /// As [`Mesh::new_textures`].
    pub fn new_textures(&self) -> &[Arc<Texture>] {
        self.whole.new_textures()
    }

    /// As [`Mesh::freed_textures`].
    pub fn freed_textures(&self) -> &[u64] {
        self.whole.freed_textures()
    }

    /// As [`Mesh::forget_textures`].
    pub fn forget_textures(&mut self) {
        self.whole.forget_textures();
    }

    fn open(&mut self, batch: &Batch) {
        let (vertex, index) = (self.vertices.len() as u32, self.indices.len() as u32);
        self.batches.push(PixelBatch {
            vertices: vertex..vertex,
            indices: index..index,
            texture: batch.texture.clone(),
            blend: batch.blend,
            depth_test: batch.depth_test,
        });
    }

    /// The corners go round it.
    fn add_quad(&mut self, corners: [Corner; 4], batch: &Batch) {
        let repeats = batch.texture.as_ref().is_some_and(|texture| texture.repeats());
        // From the second, so that the fan has the mesh's own diagonal.
        let [a, b, c, d] = corners;
        if !repeats && corners.iter().all(Corner::is_in_view) {
            return self.add_fan(&[b, c, d, a], batch);
        }
        let pieces: &[&[Corner]] = if repeats { &[&corners] } else { &[&[a, b, d], &[b, c, d]] };
        for polygon in pieces.iter().map(|piece| Polygon::new(piece).in_view()) {
            if !repeats {
                self.add_fan(polygon.corners(), batch);
                continue;
            }
            let room = MAX_TILES - self.tiles;
            for tile in polygon.tiles().take(room as usize) {
                self.tiles += 1;
                self.add_fan(tile.corners(), batch);
            }
        }
    }

    fn add_fan(&mut self, corners: &[Corner], batch: &Batch) {
        if corners.len() < 3 {
            return;
        }
        if self.batches.last().is_some_and(|last| last.vertices.len() + corners.len() > u16::MAX.into()) {
            self.open(batch);
        }
        let Some(last) = self.batches.last_mut() else { return };
        let first = last.vertices.len() as u16;
        self.indices.extend((first + 2..first + corners.len() as u16).flat_map(|end| [first, end - 1, end]));
        for corner in corners {
            let projected = corner.clip.xyz() / corner.clip.w;
            let (rgb, alpha) = (corner.color.xyz().min(Vec3::ONE), corner.color.w);
            let rgb = if batch.blend == Blend::Multiply { rgb * alpha } else { rgb };
            let place = Vec2::new(projected.x + 1.0, 1.0 - projected.y) / 2.0;
            self.vertices.push(PixelVertex {
                position: (place.clamp(Vec2::ZERO, Vec2::ONE) * self.size).into(),
                color: (rgb.extend(alpha) * 255.0 + 0.5).to_array().map(|part| part as u8),
                uv: corner.uv.clamp(Vec2::ZERO, Vec2::ONE).into(),
            });
            self.depths.push([projected.z, corner.clip.w.recip()]);
        }
        last.vertices.end = self.vertices.len() as u32;
        last.indices.end = self.indices.len() as u32;
    }
}
