//! The draw list for renderers with no shaders.

use super::draw::{MizzleTexture, Uploads, blend_code};
use super::view::{MizzlePart, MizzleView, frame_of};
use super::{MizzleEngine, with};
use crate::{PixelMesh, PixelVertex, Texture};

/// A corner on the screen, laid out as SDL 2's `SDL_Vertex` is. Multiply its colour by the texel.
#[repr(C)]
pub struct MizzlePixelVertex {
    /// Physical pixels from the view's top left corner.
    pub position: [f32; 2],
    /// Red, green, blue and straight alpha.
    pub color: [u8; 4],
    /// Within 0..1.
    pub uv: [f32; 2],
}

const _: () = assert!(size_of::<MizzlePixelVertex>() == size_of::<PixelVertex>());

/// Triangles that are drawn alike. Blend `MIZZLE_BLEND_ALPHA` with (SRC_ALPHA, ONE_MINUS_SRC_ALPHA), `MIZZLE_BLEND_ADD`
/// with (SRC_ALPHA, ONE), and `MIZZLE_BLEND_MULTIPLY` with (DST_COLOR, ONE_MINUS_SRC_ALPHA): SDL's BLEND, ADD and MUL.
#[repr(C)]
pub struct MizzlePixelBatch {
    /// A texture's id, or 0 for plain white. It never needs to repeat.
    pub texture: u64,
    pub first_vertex: u32,
    /// At most 65,535.
    pub vertex_count: u32,
    /// Its indices count from its first vertex.
    pub first_index: u32,
    pub index_count: u32,
    pub blend: u32,
    pub depth_test: bool,
}

/// As a `MizzleDrawList`, cut to the view and in pixels. Later versions may add to its end.
#[repr(C)]
pub struct MizzlePixelList {
    /// The library's `sizeof(MizzlePixelList)`.
    pub size: u32,
    pub vertices: *const MizzlePixelVertex,
    /// Two for each vertex: its projected z and the reciprocal of its w, as Direct3D's XYZRHW has them.
    pub depths: *const f32,
    pub vertex_count: usize,
    pub indices: *const u16,
    pub index_count: usize,
    pub batches: *const MizzlePixelBatch,
    pub batch_count: usize,
    pub new_textures: *const MizzleTexture,
    pub new_texture_count: usize,
    pub freed_textures: *const u64,
    pub freed_texture_count: usize,
}

#[derive(Default)]
pub(super) struct Lists {
    pub mesh: PixelMesh,
    list: Option<MizzlePixelList>,
    batches: Vec<MizzlePixelBatch>,
    uploads: Uploads,
}

impl Lists {
    fn describe(&mut self) -> *const MizzlePixelList {
        let mesh = &self.mesh;
        self.batches.clear();
        self.batches.extend(mesh.batches().iter().map(|batch| MizzlePixelBatch {
            texture: batch.texture.as_deref().map_or(0, Texture::id),
            first_vertex: batch.vertices.start,
            vertex_count: batch.vertices.len() as u32,
            first_index: batch.indices.start,
            index_count: batch.indices.len() as u32,
            blend: blend_code(batch.blend),
            depth_test: batch.depth_test,
        }));
        let textures = self.uploads.describe(mesh.new_textures());
        self.list.insert(MizzlePixelList {
            size: size_of::<MizzlePixelList>() as u32,
            vertices: mesh.vertices().as_ptr().cast(),
            depths: mesh.depths().as_ptr().cast(),
            vertex_count: mesh.vertices().len(),
            indices: mesh.indices().as_ptr(),
            index_count: mesh.indices().len(),
            batches: self.batches.as_ptr(),
            batch_count: self.batches.len(),
            new_textures: textures.as_ptr(),
            new_texture_count: textures.len(),
            freed_textures: mesh.freed_textures().as_ptr(),
            freed_texture_count: mesh.freed_textures().len(),
        })
    }
}

/// What `view` shows now, for SDL's renderer, Direct3D 9 and their like. A null `part` is all of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_draw_pixels(
    engine: *mut MizzleEngine,
    view: *const MizzleView,
    part: *const MizzlePart,
) -> *const MizzlePixelList {
    unsafe {
        with(engine, |engine| {
            frame_of(engine, view, part)?.tessellate_in_pixels(&mut engine.pixel_lists.mesh);
            Ok(engine.pixel_lists.describe())
        })
    }
}
