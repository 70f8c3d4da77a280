//! The draw list.

use std::sync::Arc;

use super::view::{MizzlePart, MizzleView, frame_of};
use super::{MizzleEngine, with};
use crate::{Blend, Mesh, Texture, Vertex};

/// A corner of a triangle, already projected, lit and fogged. With `texel` white where the batch has no texture:
///
/// `rgb = texel.rgb * color.rgb + haze; alpha = texel.a * color.a; out = vec4(rgb * alpha, alpha);`
#[repr(C)]
pub struct MizzleVertex {
    /// In clip space.
    pub position: [f32; 4],
    /// (0, 0) is the first texel.
    pub uv: [f32; 2],
    /// sRGB, with straight alpha.
    pub color: [f32; 4],
    pub haze: [f32; 3],
    /// Metres over which to fade into the scenery, or 0. A host may ignore it.
    pub soft: f32,
}

const _: () = assert!(size_of::<MizzleVertex>() == size_of::<Vertex>());

/// Blend with (ONE, ONE_MINUS_SRC_ALPHA).
pub const MIZZLE_BLEND_ALPHA: u32 = 0;
/// Blend with (ONE, ONE).
pub const MIZZLE_BLEND_ADD: u32 = 1;
/// Blend with (DST_COLOR, ONE_MINUS_SRC_ALPHA).
pub const MIZZLE_BLEND_MULTIPLY: u32 = 2;

/// Triangles that are drawn alike. Cull neither side.
#[repr(C)]
pub struct MizzleBatch {
    /// A texture's id, or 0 for plain white.
    pub texture: u64,
    pub first_index: u32,
    pub index_count: u32,
    /// One of the `MIZZLE_BLEND_` values.
    pub blend: u32,
    pub depth_test: bool,
    /// Whether it is of solid meshes, which should write depth. They come far to near, so a host need not.
    pub is_solid: bool,
}

/// One mip level: RGBA8, sRGB values, straight alpha, rows from the top.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MizzleLevel {
    pub pixels: *const u8,
    pub width: u32,
    pub height: u32,
}

/// A texture to upload. Its pixels never change: saving its file makes a new one.
#[repr(C)]
pub struct MizzleTexture {
    pub id: u64,
    /// From the largest. The chain may stop before 1 x 1.
    pub levels: *const MizzleLevel,
    pub level_count: u32,
    /// Whether to take the nearest texel, and not to filter linearly.
    pub nearest: bool,
    /// Whether coordinates repeat, and do not clamp to the edge.
    pub repeats: bool,
}

/// All that one view shows. Upload the new textures, draw the batches in order, and delete the freed textures.
#[repr(C)]
pub struct MizzleDrawList {
    pub vertices: *const MizzleVertex,
    pub vertex_count: usize,
    pub indices: *const u32,
    pub index_count: usize,
    pub batches: *const MizzleBatch,
    pub batch_count: usize,
    pub new_textures: *const MizzleTexture,
    pub new_texture_count: usize,
    pub freed_textures: *const u64,
    pub freed_texture_count: usize,
}

#[derive(Default)]
pub(super) struct Lists {
    list: Option<MizzleDrawList>,
    batches: Vec<MizzleBatch>,
    uploads: Uploads,
}

#[derive(Default)]
pub(super) struct Uploads {
    textures: Vec<MizzleTexture>,
    levels: Vec<Vec<MizzleLevel>>,
}

pub(super) fn blend_code(blend: Blend) -> u32 {
    match blend {
        Blend::Alpha | Blend::Solid => MIZZLE_BLEND_ALPHA,
        Blend::Add => MIZZLE_BLEND_ADD,
        Blend::Multiply => MIZZLE_BLEND_MULTIPLY,
    }
}

impl Uploads {
    pub(super) fn describe(&mut self, textures: &[Arc<Texture>]) -> &[MizzleTexture] {
        let level =
            |([width, height], pixels): ([u32; 2], &[u8])| MizzleLevel { pixels: pixels.as_ptr(), width, height };
        self.levels = textures.iter().map(|texture| texture.levels().map(level).collect()).collect();
        let describe = |(texture, levels): (&Arc<Texture>, &Vec<MizzleLevel>)| MizzleTexture {
            id: texture.id(),
            levels: levels.as_ptr(),
            level_count: levels.len() as u32,
            nearest: texture.nearest(),
            repeats: texture.repeats(),
        };
        self.textures = textures.iter().zip(&self.levels).map(describe).collect();
        &self.textures
    }
}

impl Lists {
    fn describe(&mut self, mesh: &Mesh) -> *const MizzleDrawList {
        self.batches.clear();
        self.batches.extend(mesh.batches().iter().map(|batch| MizzleBatch {
            texture: batch.texture.as_deref().map_or(0, Texture::id),
            first_index: batch.indices.start,
            index_count: batch.indices.len() as u32,
            blend: blend_code(batch.blend),
            depth_test: batch.depth_test,
            is_solid: batch.is_solid,
        }));
        let textures = self.uploads.describe(mesh.new_textures());
        self.list.insert(MizzleDrawList {
            vertices: mesh.vertices().as_ptr().cast(),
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

/// What `view` shows now, as triangles. Returns null if the engine or the view is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_draw(engine: *mut MizzleEngine, view: *const MizzleView) -> *const MizzleDrawList {
    unsafe { mizzle_draw_part(engine, view, std::ptr::null()) }
}

/// The same for one part, or with null for all. The two functions share one list, so draw each part before the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_draw_part(
    engine: *mut MizzleEngine,
    view: *const MizzleView,
    part: *const MizzlePart,
) -> *const MizzleDrawList {
    unsafe {
        with(engine, |engine| {
            frame_of(engine, view, part)?.tessellate(&mut engine.mesh);
            Ok(engine.draw_lists.describe(&engine.mesh))
        })
    }
}

/// Tells the engine that the host has lost its textures, so that the next draw list brings them all again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_forget_textures(engine: *mut MizzleEngine) {
    let forget = |engine: &mut MizzleEngine| {
        engine.mesh.forget_textures();
        engine.pixel_lists.mesh.forget_textures();
        Ok(())
    };
    unsafe { with(engine, forget) }
}
