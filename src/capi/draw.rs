//! The draw list.

use super::{MizzleEngine, MizzleVec3, check_reserved, with};
use crate::{Blend, Error, Fog, Frame, Mesh, Texture, Vertex, View};

/// A camera and the light that it sees, in the host's space. Zero it first: a field left at 0 takes its default.
#[repr(C)]
pub struct MizzleView {
    /// World to camera, column by column, as OpenGL has it. A 2D game leaves both matrices at 0.
    pub view: [f32; 16],
    /// Camera to clip space, with Y up and any depth range.
    pub projection: [f32; 16],
    /// The viewport, in physical pixels.
    pub width: u32,
    pub height: u32,
    /// Physical pixels to each logical pixel. 1 by default.
    pub scale_factor: f32,
    /// A 2D game's offset in logical pixels.
    pub scroll: [f32; 2],
    /// The middle of the action, if `has_focus`. By default it is 8 m ahead of the camera.
    pub focus: MizzleVec3,
    /// The sRGB colour that lit primitives are multiplied by, if `has_ambient`. White by default.
    pub ambient: MizzleVec3,
    /// Fog is exponential if `fog_density` is above 0, and else linear if `fog_end` is.
    pub fog_color: MizzleVec3,
    pub fog_start: f32,
    pub fog_end: f32,
    pub fog_density: f32,
    pub has_focus: bool,
    pub has_ambient: bool,
    /// Tells the views of one frame apart, since each has its own flash limit.
    pub id: u8,
    /// Must be 0.
    pub reserved: [u32; 8],
}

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

/// Triangles that are drawn alike. Cull neither side, and write no depth.
#[repr(C)]
pub struct MizzleBatch {
    /// A texture's id, or 0 for plain white.
    pub texture: u64,
    pub first_index: u32,
    pub index_count: u32,
    /// One of the `MIZZLE_BLEND_` values.
    pub blend: u32,
    pub depth_test: bool,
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
    textures: Vec<MizzleTexture>,
    levels: Vec<Vec<MizzleLevel>>,
}

impl MizzleView {
    fn to_view(&self) -> View {
        let (size, columns) = ([self.width, self.height], |matrix| bytemuck::cast::<[f32; 16], [[f32; 4]; 4]>(matrix));
        let is_flat = self.view == [0.0; 16] && self.projection == [0.0; 16];
        let mut view =
            if is_flat { View::flat(size) } else { View::new(columns(self.view), columns(self.projection), size) };
        (view.scale_factor, view.scroll, view.id) = (self.scale_factor, self.scroll, self.id);
        view.focus = self.has_focus.then(|| self.focus.into());
        view.ambient = if self.has_ambient { self.ambient.into() } else { view.ambient };
        let linear = (self.fog_end > 0.0).then(|| Fog::linear(self.fog_color.into(), self.fog_start, self.fog_end));
        view.fog =
            (self.fog_density > 0.0).then(|| Fog::exponential(self.fog_color.into(), self.fog_density)).or(linear);
        view
    }
}

/// `MizzleView` has no room for it.
pub(super) struct Sun {
    direction: [f32; 3],
    light: [f32; 3],
}

/// Sets the direction towards the sun, or the moon, and the sRGB colour of its light under a clear sky, for every view.
/// At first it is high in the south-west, and a warm white.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_sun(engine: *mut MizzleEngine, direction: MizzleVec3, light: MizzleVec3) {
    let set = |engine: &mut MizzleEngine| {
        engine.sun = Some(Sun { direction: direction.into(), light: light.into() });
        Ok(())
    };
    unsafe { with(engine, set) }
}

pub(super) unsafe fn frame_of(engine: &mut MizzleEngine, view: *const MizzleView) -> Result<Frame, Error> {
    let given = unsafe { view.as_ref() }.ok_or_else(|| Error::invalid("the view is null"))?;
    check_reserved(&mut engine.engine, "MizzleView", &given.reserved);
    let mut view = given.to_view();
    if let Some(sun) = &engine.sun {
        (view.sun, view.sunlight) = (Some(sun.direction), sun.light);
    }
    Ok(engine.engine.frame(&view))
}

impl Lists {
    fn describe(&mut self, mesh: &Mesh) -> *const MizzleDrawList {
        self.batches.clear();
        self.batches.extend(mesh.batches().iter().map(|batch| MizzleBatch {
            texture: batch.texture.as_deref().map_or(0, Texture::id),
            first_index: batch.indices.start,
            index_count: batch.indices.len() as u32,
            blend: match batch.blend {
                Blend::Alpha => MIZZLE_BLEND_ALPHA,
                Blend::Add => MIZZLE_BLEND_ADD,
                Blend::Multiply => MIZZLE_BLEND_MULTIPLY,
            },
            depth_test: batch.depth_test,
        }));
        let level =
            |([width, height], pixels): ([u32; 2], &[u8])| MizzleLevel { pixels: pixels.as_ptr(), width, height };
        self.levels = mesh.new_textures().iter().map(|texture| texture.levels().map(level).collect()).collect();
        let describe = |(texture, levels): (&std::sync::Arc<Texture>, &Vec<MizzleLevel>)| MizzleTexture {
            id: texture.id(),
            levels: levels.as_ptr(),
            level_count: levels.len() as u32,
            nearest: texture.nearest(),
            repeats: texture.repeats(),
        };
        self.textures = mesh.new_textures().iter().zip(&self.levels).map(describe).collect();
        self.list.insert(MizzleDrawList {
            vertices: mesh.vertices().as_ptr().cast(),
            vertex_count: mesh.vertices().len(),
            indices: mesh.indices().as_ptr(),
            index_count: mesh.indices().len(),
            batches: self.batches.as_ptr(),
            batch_count: self.batches.len(),
            new_textures: self.textures.as_ptr(),
            new_texture_count: self.textures.len(),
            freed_textures: mesh.freed_textures().as_ptr(),
            freed_texture_count: mesh.freed_textures().len(),
        })
    }
}

/// What `view` shows now, as triangles. Returns null if the engine or the view is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_draw(engine: *mut MizzleEngine, view: *const MizzleView) -> *const MizzleDrawList {
    unsafe {
        with(engine, |engine| {
            frame_of(engine, view)?.tessellate(&mut engine.mesh);
            Ok(engine.draw_lists.describe(&engine.mesh))
        })
    }
}

/// Tells the engine that the host has lost its textures, so that the next draw list brings them all again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_forget_textures(engine: *mut MizzleEngine) {
    let forget = |engine: &mut MizzleEngine| {
        engine.mesh.forget_textures();
        Ok(())
    };
    unsafe { with(engine, forget) }
}
